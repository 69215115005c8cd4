//! ELF files of every target: disassembled, loaded, and run for a few steps.

#![no_main]

use libfuzzer_sys::fuzz_target;
use opsmith::emulator::{Argument, Launch, Program};
use opsmith_amdgpu_object::{ArgumentKind, CodeObject, LoadedKernel, assembly};
use opsmith_riscv::emulator::Emulator;

const STEPS: u64 = 300;
const BUFFER_BYTES: usize = 4096;

fuzz_target!(|bytes: &[u8]| {
    amdgpu(bytes);
    riscv(bytes);
    r600(bytes);
});

fn amdgpu(bytes: &[u8]) {
    let _ = assembly::disassemble(bytes, "", true);
    let (Ok(object), Ok(program)) = (CodeObject::load(bytes, 0), Program::load(bytes)) else { return };
    object.functions();
    let Some(kernel) = object.kernels.first() else { return };
    // Up to the emulator's limit, more scratch memory is only slower to fill.
    if (1 << 12..1 << 26).contains(&kernel.scratch_bytes) {
        return;
    }
    let mut launch = Launch::new([2, 1, 1], kernel.launch.required_size.unwrap_or([33, 1, 1]));
    (launch.kernel, launch.max_steps, launch.trace) = (Some(&*kernel.name), STEPS, bytes.len() % 8 == 1);
    if let Err(error) = program.run(&launch, &mut arguments(kernel)) {
        drop(error.to_string());
    }
}

fn arguments(kernel: &LoadedKernel) -> Vec<Argument> {
    let arguments = kernel.arguments.iter().flatten().filter_map(|parameter| match parameter.kind {
        ArgumentKind::Hidden(_) | ArgumentKind::Unused => None,
        ArgumentKind::Buffer(_) | ArgumentKind::DynamicLds { .. } => Some(Argument::Buffer(vec![0; BUFFER_BYTES])),
        _ => Some(Argument::Value((0..parameter.size.min(256)).map(|at| if at == 0 { 40 } else { 0 }).collect())),
    });
    arguments.collect()
}

fn riscv(bytes: &[u8]) {
    let Ok(mut emulator) = Emulator::load(bytes) else { return };
    let _ = opsmith_riscv::assembler::disassemble(bytes, true);
    emulator.max_steps = STEPS;
    let buffer = emulator.add_buffer(vec![0; BUFFER_BYTES]);
    let _ = emulator.call("main", &[buffer, 8], &mut |_| ());
}

fn r600(bytes: &[u8]) {
    let mut launch = opsmith_r600::Launch::new([2, 1, 1], [3, 1, 1]);
    (launch.max_steps, launch.trace) = (STEPS, true);
    let mut buffer = [0; BUFFER_BYTES];
    let mut arguments = [opsmith_r600::Argument::Buffer(&mut buffer), opsmith_r600::Argument::Value(vec![1; 4])];
    let _ = opsmith_r600::run(bytes, &launch, &mut arguments, &mut |_| ());
}
