//! Tests of the RISC-V target that need no other tool: its code runs in its emulator.

mod assembler;
mod calls;
mod emulator;
mod files;
mod operations;
mod refusals;

use opsmith_engine::{Error, FileType, Options};
use opsmith_riscv::assembler::assemble;
use opsmith_riscv::emulator::{Emulator, Outcome};
use opsmith_riscv::isa;

const FEATURE_SETS: [&str; 2] = ["", "+zba,+zbb"];

fn compile(ir: &str, features: &str, file_type: FileType) -> Result<Vec<u8>, Error> {
    let mut options = Options::default();
    (options.file_name, options.features) = ("test.ll".into(), features.into());
    (options.file_type, options.verify) = (file_type, true);
    opsmith_riscv::compile(ir.as_bytes(), &options).map(|compiled| compiled.bytes)
}

fn load_ir(ir: &str, features: &str) -> Emulator {
    Emulator::load(&compile(ir, features, FileType::Relocatable).unwrap_or_else(|error| panic!("{error}"))).unwrap()
}

fn object_of(assembly: &str) -> Vec<u8> {
    let assembled = assemble(&isa::everything(), assembly, &Default::default());
    assert!(assembled.succeeded(), "{:?}", assembled.diagnostics);
    assembled.object.to_relocatable().unwrap()
}

fn call(emulator: &mut Emulator, name: &str, arguments: &[u64]) -> u64 {
    match emulator.call(name, arguments, &mut |_| ()) {
        Ok(Outcome::Returned(value)) => value,
        other => panic!("{name}{arguments:x?}: {other:?}"),
    }
}
