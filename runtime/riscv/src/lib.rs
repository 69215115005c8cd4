//! 64-bit RISC-V: a compiler, an assembler and an emulator, which hold only what `defs/riscv` cannot say.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_engine::{FileType, Options};
//! use opsmith_riscv::emulator::{Emulator, Outcome};
//!
//! let mut options = Options::default();
//! options.file_type = FileType::Relocatable;
//! let ir = "define i64 @square(i64 %x) { %y = mul i64 %x, %x  ret i64 %y }";
//! let object = opsmith_riscv::compile(ir.as_bytes(), &options)?;
//! let outcome = Emulator::load(&object.bytes)?.call("square", &[12], &mut |_| ())?;
//! assert_eq!(outcome, Outcome::Returned(144));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod assembler;
mod compiler;
mod constant;
pub mod emulator;
mod loader;

pub use compiler::compile;

/// Whether bytes begin as an ELF file for RISC-V does.
pub fn is_object(bytes: &[u8]) -> bool {
    const E_MACHINE: usize = 18;
    bytes.get(E_MACHINE..).is_some_and(|rest| rest.starts_with(&opsmith_object::elf::EM_RISCV.to_le_bytes()))
}

/// The instruction set: its opcodes, registers and features, and the tables that `opsmith-mc` runs on.
pub mod isa {
    static DIALECT: () = ();

    opsmith_macros::include_target!(isa);

    /// A processor, or with no name the first, with features such as `+zbb,-m`.
    pub fn subtarget(cpu: &str, features: &str) -> Result<opsmith_mc::Subtarget, opsmith_mc::SubtargetError> {
        let first = ISA.processor_names().next().filter(|_| cpu.is_empty());
        opsmith_mc::Subtarget::new(&ISA, first.map_or(cpu, |(name, _)| name), features)
    }

    /// The first processor, with every feature on.
    pub fn everything() -> opsmith_mc::Subtarget {
        let features: Vec<_> = ISA.feature_names().map(|(name, _)| name).collect();
        subtarget("", &features.join(",")).expect("the names are the ISA's own")
    }
}

#[allow(dead_code)]
mod builders {
    use opsmith_engine::mir::Shape;
    use opsmith_mc::Opcode;

    use crate::isa::op;

    opsmith_macros::include_target!(builders);
}

#[allow(dead_code, unused_imports)]
mod lowering {
    use crate::isa::{feature, form};

    opsmith_macros::include_target!(lowering);
}

#[allow(dead_code)]
mod semantics {
    opsmith_macros::include_target!(semantics);
}
