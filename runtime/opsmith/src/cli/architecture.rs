//! Which target's tools a command uses.

use opsmith_mc::Isa;
use opsmith_object::elf;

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
        const E_MACHINE: usize = 18;
        match bytes.get(E_MACHINE..).and_then(|rest| rest.first_chunk()).map(|&field| u16::from_le_bytes(field)) {
            Some(elf::EM_RISCV) => Architecture::Riscv,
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
