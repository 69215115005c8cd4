//! Assembly: assembled, listed, written and linked. The first byte chooses the target.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use opsmith_amdgpu_object::assembly::{self, Options};
use opsmith_fuzz::{GPUS, split_target};

fuzz_target!(|input: &[u8]| {
    let Some((target, text)) = split_target(input) else { return };
    let Ok(source) = str::from_utf8(text) else { return };
    // Whatever it includes is the file itself.
    let options = Options { list: true, show_encoding: true, include: &|_| Ok(text.into()), ..Options::default() };
    let assembled = match GPUS.get(target) {
        Some(gpu) => assembly::assemble(gpu, source, &options),
        None => opsmith_riscv::assembler::assemble(&opsmith_riscv::isa::everything(), source, &options),
    };
    assembled.diagnostics.iter().for_each(|diagnostic| drop(diagnostic.to_string()));
    if assembled.succeeded() {
        let _ = assembled.object.to_relocatable();
        let _ = assembly::link(assembled.object);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    opsmith_fuzz::mutate::text(data, size, max, seed, 1)
});
