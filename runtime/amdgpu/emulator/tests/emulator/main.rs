//! Small kernels in assembly, with what they must compute or the fault that they must raise.

mod arithmetic;
mod faults;
mod lanes;
mod launch;
mod matrix;
mod memory;
mod random;

use opsmith_amdgpu_emulator::{Argument, Error, Fault, Launch, Program, Site};
use opsmith_amdgpu_object::assembly::{Options, assemble, link};
use opsmith_amdgpu_object::{Environment, TargetOptions};

/// A kernel with one buffer. Its body finds the buffer in `s[8:9]`, the work-item's id in `v0` and four times that in
/// `v15`. What it leaves in `v1` goes to the work-item's word of the buffer.
#[derive(Clone, Copy)]
struct Kernel<'a> {
    cpu: &'a str,
    body: &'a str,
    /// More lines of the descriptor, with `;` between them and without `.amdhsa_`.
    descriptor: &'a str,
    items: u32,
}

fn on<'a>(cpu: &'a str, body: &'a str) -> Kernel<'a> {
    let is_wave32 = generation(cpu) >= 10;
    Kernel { cpu, body, descriptor: "", items: if is_wave32 { 32 } else { 64 } }
}

fn generation(cpu: &str) -> u32 {
    cpu[3..cpu.len() - 2].parse().unwrap()
}

fn code_object(cpu: &str, features: &str, text: &str) -> Vec<u8> {
    let options = TargetOptions { triple: "amdgcn-amd-amdhsa", cpu, features, ..TargetOptions::default() };
    let assembled = assemble(&Environment::new(&options).unwrap(), text, &Options::default());
    assert!(assembled.succeeded(), "{:#?}", assembled.diagnostics);
    link(assembled.object).unwrap()
}

impl<'a> Kernel<'a> {
    fn with(self, descriptor: &'a str) -> Self {
        Kernel { descriptor, ..self }
    }

    fn items(self, items: u32) -> Self {
        Kernel { items, ..self }
    }

    fn program(self) -> Program {
        Program::load(&self.file()).unwrap()
    }

    fn file(self) -> Vec<u8> {
        let Kernel { cpu, body, descriptor, .. } = self;
        let (wait, store) = match generation(cpu) {
            ..8 => (
                "s_waitcnt 0",
                "s_mov_b32 s10, -1; s_mov_b32 s11, 0xf000; buffer_store_dword v1, v15, s[8:11], 0 offen",
            ),
            8 => (
                "s_waitcnt 0",
                "v_mov_b32 v3, s9; v_add_u32 v2, vcc, s8, v15; v_addc_u32 v3, vcc, 0, v3, vcc; flat_store_dword v[2:3], v1",
            ),
            9..11 => ("s_waitcnt 0", "global_store_dword v15, v1, s[8:9]"),
            _ => ("s_wait_idle", "global_store_b32 v15, v1, s[8:9]"),
        };
        let kernarg = if descriptor.contains("private_segment_buffer") { "s[4:5]" } else { "s[0:1]" };
        let load_pointer = if generation(cpu) < 11 { "s_load_dwordx2" } else { "s_load_b64" };
        let is_wave64 = descriptor.contains("wavefront_size32 0");
        let usual =
            ["user_sgpr_kernarg_segment_ptr 1", "next_free_vgpr 64", "next_free_sgpr 32", "float_denorm_mode_32 3"];
        let usual = usual.into_iter().chain(["gfx90a", "gfx942", "gfx950"].contains(&cpu).then_some("accum_offset 32"));
        let usual = usual.filter(|line| !descriptor.contains(line.split(' ').next().unwrap()));
        let lines: String =
            usual.chain(descriptor.split_terminator(';')).map(|line| format!(".amdhsa_{};", line.trim())).collect();
        let text = format!(
            ".text; .globl test; .p2align 8; .type test,@function; test:
             {load_pointer} s[8:9], {kernarg}, 0; v_lshlrev_b32 v15, 2, v0; {wait}; s_nop 7
             {body}
             {wait}; s_nop 7; {store}; s_endpgm
             .rodata; .p2align 6; .amdhsa_kernel test; {lines} .end_amdhsa_kernel;"
        );
        code_object(cpu, if is_wave64 { "+wavefrontsize64" } else { "" }, &text.replace(';', "\n"))
    }

    /// Word `n` of the buffer starts as `1000 + n`.
    fn run(self) -> Result<Vec<u32>, Error> {
        let mut arguments =
            [Argument::Buffer((0..self.items).flat_map(|index| (1000 + index).to_le_bytes()).collect())];
        let mut launch = Launch::new([1, 1, 1], [self.items, 1, 1]);
        launch.max_steps = 100_000;
        self.program().run(&launch, &mut arguments)?;
        Ok(arguments[0].buffer().unwrap().as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }

    #[track_caller]
    fn gives(self, expected: impl Fn(u32) -> u32) {
        let words = self.run().unwrap_or_else(|error| panic!("{error}\non {}: {}", self.cpu, self.body));
        let hex = |words: &[u32]| format!("{words:x?}");
        assert_eq!(
            hex(&words),
            hex(&(0..self.items).map(expected).collect::<Vec<_>>()),
            "on {}: {}",
            self.cpu,
            self.body
        );
    }

    #[track_caller]
    fn gives_all(self, expected: u32) {
        self.gives(|_| expected);
    }

    /// The message must contain `words`.
    #[track_caller]
    fn faults(self, expected: Fault, words: &str) -> Site {
        match self.run() {
            Err(Error::Fault { kind, message, site }) if kind == expected && message.contains(words) => *site,
            other => panic!("expected {expected:?} with `{words}` on {}: {}\nbut got {other:?}", self.cpu, self.body),
        }
    }
}
