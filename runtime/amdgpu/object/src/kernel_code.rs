//! `amd_kernel_code_t`, the header of a kernel in code object version 2 and on mesa3d.

use std::fmt::Write;

use opsmith_amdgpu_isa::bits::{CodeProperties, ComputePgmRsrc1, ComputePgmRsrc2, KernelCodeFlags};
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::{KernelCodeKey, KernelCodeWord as Word};

use crate::packed::Packed;
use crate::program::{Program, Summary};
use crate::{Environment, Function};

pub(crate) const SIZE: usize = 256;
/// The ELF symbol type of a kernel that begins with this header.
pub(crate) const SYMBOL_KIND: u8 = 10;
/// Scratch memory is interleaved by dwords, which this stands for.
const DWORD_ELEMENTS: u32 = 1;

pub(crate) struct KernelCode(pub Packed<SIZE>);

impl KernelCode {
    /// The header of a kernel about which nothing has been said.
    pub fn initial(environment: &Environment) -> Self {
        let mut header = Self(Packed::ZERO);
        KernelCodeKey::ALL.iter().for_each(|key| header.0.set_bits(key.low, key.width, key.initial as u64));
        for (word, &number) in [Word::Major, Word::Minor, Word::Stepping].into_iter().zip(environment.machine.version) {
            header.set(word, number);
        }
        header.set(Word::WaveSize, environment.wave_size().ilog2());
        header.set_program(&Program::new(environment.subtarget()));
        header
    }

    pub fn new(environment: &Environment, function: &Function, summary: &Summary) -> Self {
        let mut header = Self::initial(environment);
        header.set_program(&summary.program);
        let mut flags = KernelCodeFlags::default();
        flags.set_private_element_size(DWORD_ELEMENTS);
        flags.set_ptr64(true);
        flags.set_xnack(environment.subtarget().has(feature::XNACK));
        header.set(Word::Flags, flags.0.into());
        header.set(Word::Sgprs, summary.sgprs);
        header.set(Word::Vgprs, summary.vgprs);
        let least = header.get(Word::KernargAlign) as u32;
        header.set(Word::KernargAlign, function.arguments.segment_align().ilog2().max(least));
        header
    }

    pub fn get(&self, word: Word) -> u64 {
        self.0.bits(word.offset * 8, word.bytes * 8)
    }

    fn set(&mut self, word: Word, value: u32) {
        self.0.set_bits(word.offset * 8, word.bytes * 8, value.into());
    }

    fn set_program(&mut self, program: &Program) {
        self.set(Word::Rsrc1, program.rsrc1.0);
        self.set(Word::Rsrc2, program.rsrc2.0);
        self.set(Word::Properties, program.properties.0.into());
        self.set(Word::ScratchBytes, program.scratch_bytes);
        self.set(Word::LdsBytes, program.lds_bytes);
        self.set(Word::KernargBytes, program.kernarg_bytes);
    }

    pub fn program(&self) -> Program {
        let get = |word| self.get(word) as u32;
        let mut program = Program {
            rsrc1: ComputePgmRsrc1(get(Word::Rsrc1)),
            rsrc2: ComputePgmRsrc2(get(Word::Rsrc2)),
            properties: CodeProperties(get(Word::Properties) as u16),
            lds_bytes: get(Word::LdsBytes),
            scratch_bytes: get(Word::ScratchBytes),
            kernarg_bytes: get(Word::KernargBytes),
            ..Program::default()
        };
        // The header has no RSRC3, so it leaves no room for AGPRs.
        program.rsrc3.set_accum_offset(u32::MAX);
        program
    }

    pub fn write_directives(&self, out: &mut String) {
        out.push_str("\t.amd_kernel_code_t\n");
        for key in KernelCodeKey::ALL {
            let (value, spare) = (self.0.bits(key.low, key.width) as i64, 64 - key.width);
            let value = if key.initial < 0 { value << spare >> spare } else { value };
            let _ = writeln!(out, "\t\t{} = {value}", key.name);
        }
        out.push_str("\t.end_amd_kernel_code_t\n");
    }
}
