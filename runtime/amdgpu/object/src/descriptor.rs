//! The kernel descriptor of code object versions 3 and later.

use std::fmt::Write;

use opsmith_amdgpu_isa::bits::{CodeProperties, ComputePgmRsrc1, ComputePgmRsrc2, ComputePgmRsrc3};
use opsmith_amdgpu_isa::table::{DescriptorWord as Word, Directive, ElfRelocation, RegisterUse};
use opsmith_mc::Subtarget;
use opsmith_object::{Relocation, Section};

use crate::packed::Packed;
use crate::program::{Program, RegisterUses};

pub(crate) const SIZE: usize = 64;
/// What follows a kernel's name in the name of its descriptor.
pub(crate) const SUFFIX: &str = ".kd";

/// The offset, the type and the addend of the relocation that points a descriptor at its kernel's code.
pub(crate) fn entry_relocation() -> (u64, u32, i64) {
    // The entry is counted from the descriptor's start, and the relocation from the field's.
    let field = Word::EntryOffset.offset;
    (field.into(), ElfRelocation::Rel64.number, field.into())
}

#[derive(Clone, Copy)]
pub(crate) struct Descriptor(pub Packed<SIZE>);

impl Descriptor {
    pub fn new(program: &Program) -> Self {
        let mut descriptor = Self(Packed::ZERO);
        descriptor.set_program(program);
        descriptor
    }

    pub fn get(&self, word: Word) -> u64 {
        self.0.bits(word.offset * 8, word.bytes * 8)
    }

    pub fn set_program(&mut self, program: &Program) {
        let words = [
            (Word::LdsBytes, program.lds_bytes),
            (Word::ScratchBytes, program.scratch_bytes),
            (Word::KernargBytes, program.kernarg_bytes),
            (Word::Rsrc1, program.rsrc1.0),
            (Word::Rsrc2, program.rsrc2.0),
            (Word::Rsrc3, program.rsrc3.0),
            (Word::Properties, program.properties.0.into()),
        ];
        for (word, value) in words {
            self.0.set_bits(word.offset * 8, word.bytes * 8, value.into());
        }
    }

    pub fn program(&self) -> Program {
        let get = |word| self.get(word) as u32;
        Program {
            rsrc1: ComputePgmRsrc1(get(Word::Rsrc1)),
            rsrc2: ComputePgmRsrc2(get(Word::Rsrc2)),
            rsrc3: ComputePgmRsrc3(get(Word::Rsrc3)),
            properties: CodeProperties(get(Word::Properties) as u16),
            lds_bytes: get(Word::LdsBytes),
            scratch_bytes: get(Word::ScratchBytes),
            kernarg_bytes: get(Word::KernargBytes),
        }
    }

    /// Appends the descriptor to a section, pointing at the code that the symbol `kernel` names.
    pub fn append_to(&self, section: &mut Section, kernel: u32) {
        let (field, kind, addend) = entry_relocation();
        section.relocations.push(Relocation { offset: section.size() + field, symbol: Some(kernel), kind, addend });
        section.data.extend_from_slice(&self.0.0);
    }

    /// Writes the lines between `.amdhsa_kernel` and `.end_amdhsa_kernel`.
    pub fn write_directives(&self, subtarget: &Subtarget, uses: &RegisterUses, out: &mut String) {
        // The target id already says whether there is an XNACK_MASK.
        for line in Directive::on(subtarget).filter(|line| line.describes != Some(RegisterUse::XnackMask)) {
            let value =
                line.describes.map_or_else(|| self.0.bits(line.low, line.width), |which| uses.get(which).into());
            let _ = writeln!(out, "\t\t{} {value}", line.name);
        }
    }

    /// Writes the descriptor as plain data, for when it has a bit that no directive sets.
    pub fn write_data(&self, kernel: &str, own_name: &str, out: &mut String) {
        for offset in (0..SIZE as u32).step_by(8) {
            let _ = if offset == Word::EntryOffset.offset {
                writeln!(out, "\t.quad\t{kernel}@rel64-{own_name}")
            } else {
                writeln!(out, "\t.quad\t{:#x}", self.0.bits(offset * 8, 64))
            };
        }
    }
}
