//! Writing a module, as assembly or as ELF. An assembler makes the same bytes of the first as are in the second.

mod binary;
mod encoded;
mod sections;
mod text;

pub use binary::{write_relocatable, write_shared};
pub use encoded::Encoded;
pub(crate) use text::preamble;
pub use text::{Assembly, write_assembly};

use opsmith_amdgpu_isa::form;
use opsmith_mc::{Fixup, Inst, Subtarget};

use crate::{Function, FunctionKind};

/// Appends an instruction's bytes. The first half of a pair has all of them.
#[inline]
fn encode_at(
    subtarget: &Subtarget,
    insts: &[Inst],
    index: usize,
    out: &mut Vec<u8>,
) -> Result<Option<Fixup>, opsmith_mc::Error> {
    match &insts[index..] {
        [first, second, ..] if first.form == form::DUAL_X => subtarget.encode_pair(first, second, out),
        [second, ..] if second.form == form::DUAL_Y => Ok(None),
        _ => subtarget.encode(&insts[index], out),
    }
}

/// The alignment of a function's first instruction.
fn code_align(function: &Function) -> u64 {
    if function.kind == FunctionKind::Callable { 4 } else { 256 }
}
