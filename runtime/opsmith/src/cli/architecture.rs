//! Which target's tools a command uses.

use opsmith_mc::Isa;

/// Whatever names no other goes to AMDGPU's tools, which say what is wrong with it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Architecture {
    Amdgpu,
    R600,
    Riscv,
}

impl Architecture {
    pub fn of_triple(triple: &str) -> Architecture {
        match triple.split('-').next() {
            Some("r600") => Architecture::R600,
            Some("riscv64") => Architecture::Riscv,
            _ => Architecture::Amdgpu,
        }
    }

    pub fn of_elf(bytes: &[u8]) -> Architecture {
        match () {
            _ if opsmith_riscv::is_object(bytes) => Architecture::Riscv,
            _ if opsmith_r600::is_object(bytes) => Architecture::R600,
            _ => Architecture::Amdgpu,
        }
    }

    pub fn isa(self) -> &'static Isa {
        match self {
            Architecture::Amdgpu => &opsmith_amdgpu_isa::ISA,
            Architecture::R600 => &opsmith_r600::ISA,
            Architecture::Riscv => &opsmith_riscv::isa::ISA,
        }
    }
}
