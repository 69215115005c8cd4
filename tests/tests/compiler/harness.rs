use opsmith::emulator::{self, Argument, Launch, Program};
use opsmith::{Compiled, FileType, Options};

pub const GCN: [&str; 4] = ["gfx600", "gfx700", "gfx803", "gfx900"];
pub const ALL: [&str; 9] =
    ["gfx600", "gfx700", "gfx803", "gfx900", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200"];

/// A target is a processor, then any of a triple, features, and `vN` for a code object version.
pub fn options(target: &str) -> Options {
    let mut options = Options::default();
    (options.file_name, options.verify) = ("test.ll".into(), true);
    for word in target.split_whitespace() {
        match word {
            "trap-unreachable" => options.trap_unreachable = true,
            "O0" => options.unoptimized = true,
            _ if word.starts_with("amdgcn") => options.triple = word.into(),
            _ if word.starts_with(['+', '-']) => options.features = word.into(),
            _ if word.starts_with('v') => options.abi_version = Some(word[1..].parse().unwrap()),
            _ => options.cpu = word.into(),
        }
    }
    options
}

#[track_caller]
pub fn compile(ir: &str, options: &Options) -> Compiled {
    opsmith::compile(ir, options).unwrap_or_else(|error| panic!("{error}\non {}:\n{ir}", options.cpu))
}

#[track_caller]
pub fn assembly(ir: &str, target: &str) -> String {
    String::from_utf8(compile(ir, &options(target)).bytes).unwrap()
}

#[track_caller]
pub fn printed_after(pass: &str, ir: &str, target: &str) -> String {
    let mut options = options(target);
    options.print_after = vec![pass.into()];
    compile(ir, &options).trace
}

#[track_caller]
pub fn refusal(ir: &str, target: &str) -> String {
    opsmith::compile(ir, &options(target)).expect_err("it should be refused").to_string()
}

/// Each piece must come after the one before. One that starts with `!` must not be between its neighbours.
#[track_caller]
pub fn assert_in_order(text: &str, pieces: &[&str]) {
    let (mut rest, mut banned) = (text, Vec::new());
    for piece in pieces {
        if let Some(absent) = piece.strip_prefix('!') {
            banned.push(absent);
            continue;
        }
        let (before, after) = rest.split_once(piece).unwrap_or_else(|| panic!("no `{piece}` in its place:\n{text}"));
        banned.drain(..).for_each(|absent| assert!(!before.contains(absent), "`{absent}` before `{piece}`:\n{text}"));
        rest = after;
    }
    banned.into_iter().for_each(|absent| assert!(!rest.contains(absent), "`{absent}` at the end:\n{text}"));
}

/// A kernel `k` whose body has the work-item's `%id`, its word `%x` of `%data`, that word's `%address`, and `%n`.
pub fn kernel(body: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) #0 {{
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %address = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %id
          %x = load i32, ptr addrspace(1) %address
          {body}
          ret void
        }}\n"
    )
}

/// Runs one workgroup of `lanes` work-items on the words of `data`, and gives them afterwards.
#[track_caller]
pub fn try_run(ir: &str, target: &str, lanes: u32, data: &[u32], n: u32) -> Result<Vec<u32>, emulator::Error> {
    let mut options = options(target);
    options.file_type = FileType::Loadable;
    run_object(&compile(ir, &options).bytes, lanes, data, n)
}

#[track_caller]
pub fn run_object(object: &[u8], lanes: u32, data: &[u32], n: u32) -> Result<Vec<u32>, emulator::Error> {
    let program = Program::load(object).unwrap();
    let mut arguments = [Argument::Buffer(data.iter().flat_map(|word| word.to_le_bytes()).collect()), n.into()];
    program.run(&Launch::new([1, 1, 1], [lanes, 1, 1]), &mut arguments)?;
    Ok(arguments[0].buffer().unwrap().chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect())
}

/// The same with a work-item for each word, where it must end well.
#[track_caller]
pub fn run(ir: &str, target: &str, data: &[u32], n: u32) -> Vec<u32> {
    try_run(ir, target, data.len() as u32, data, n).unwrap_or_else(|error| panic!("{error}\non {target}:\n{ir}"))
}

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn word(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as u32
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.word() as usize % limit
    }
}
