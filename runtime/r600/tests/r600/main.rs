//! Compiles kernels and runs them.

mod faults;
mod memory;
mod operations;
mod random;
mod scope;
mod text;

use opsmith_engine::{Error, FileType, Options};
use opsmith_r600::{Argument, Launch, RunError, compile, run};

/// A kernel `@k` with a buffer `%out` and these further parameters.
fn kernel(parameters: &str, body: &str) -> String {
    format!("define amdgpu_kernel void @k(ptr addrspace(1) %out{parameters}) {{\n{body}\nret void\n}}\n")
}

fn build(ir: &str, file_type: FileType) -> Result<Vec<u8>, Error> {
    let mut options = Options::default();
    (options.file_type, options.verify) = (file_type, true);
    compile(ir.as_bytes(), &options).map(|compiled| compiled.bytes)
}

fn object(ir: &str) -> Vec<u8> {
    build(ir, FileType::Relocatable).unwrap_or_else(|error| panic!("{error}\n{ir}"))
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// Runs an object whose first argument is a buffer of so many words, and gives those.
fn try_run(object: &[u8], launch: &Launch, words: usize, more: Vec<Argument>) -> Result<Vec<u32>, RunError> {
    let mut out = vec![0; words * 4];
    let mut arguments: Vec<_> = more;
    arguments.insert(0, Argument::Buffer(&mut out));
    run(object, launch, &mut arguments, &mut |_| ())?;
    Ok(out.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect())
}

fn one_item() -> Launch<'static> {
    Launch::new([1; 3], [1; 3])
}

/// Runs `body` for each row of inputs. It reads the words `%x0` and up, and gives `%y0` and up.
fn map_rows<const N: usize>(body: &str, rows: &[[u32; N]], outputs: usize) -> Vec<u32> {
    const BLOCK: usize = 100;
    let mut text = format!(
        "%item = call i32 @llvm.r600.read.tidig.x()\n%group = call i32 @llvm.r600.read.tgid.x()\n\
         %first = mul i32 %group, {BLOCK}\n%id = add i32 %first, %item\n"
    );
    for index in 0..N {
        text += &format!("%from{index} = getelementptr [{N} x i32], ptr addrspace(1) %in, i32 %id, i32 {index}\n");
        text += &format!("%x{index} = load i32, ptr addrspace(1) %from{index}\n");
    }
    text += body;
    for index in 0..outputs {
        text += &format!("\n%to{index} = getelementptr [{outputs} x i32], ptr addrspace(1) %out, i32 %id, i32 {index}");
        text += &format!("\nstore i32 %y{index}, ptr addrspace(1) %to{index}");
    }
    let (groups, mut input) = (rows.len().div_ceil(BLOCK), bytes(rows.as_flattened()));
    input.resize(groups * BLOCK * N * 4, 0);
    let (ir, launch) =
        (kernel(", ptr addrspace(1) %in", &text), Launch::new([groups as u32, 1, 1], [BLOCK as u32, 1, 1]));
    let out = try_run(&object(&ir), &launch, groups * BLOCK * outputs, vec![Argument::Buffer(&mut input)]);
    out.unwrap_or_else(|error| panic!("{error}\n{ir}"))[..rows.len() * outputs].into()
}
