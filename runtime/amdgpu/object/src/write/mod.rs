//! Writing a module, as assembly or as ELF. An assembler makes the same bytes of the first as are in the second.

mod binary;
mod text;

pub use binary::{write_relocatable, write_shared};
pub(crate) use text::preamble;
pub use text::{Assembly, write_assembly};

use crate::{Contents, Function, FunctionKind, Global};

/// The alignment of a function's first instruction.
fn code_align(function: &Function) -> u64 {
    if function.kind == FunctionKind::Callable { 4 } else { 256 }
}

/// The section of a global that the module defines, and its size.
fn place(global: &Global) -> Option<(&'static str, u64)> {
    match &global.contents {
        Contents::Omitted | Contents::External => None,
        Contents::Zeros(size) => Some((if global.constant { ".rodata" } else { ".bss" }, *size)),
        // The loader must be able to write the addresses.
        Contents::Bytes(bytes, addresses) => {
            Some((if global.constant && addresses.is_empty() { ".rodata" } else { ".data" }, bytes.len() as u64))
        }
    }
}
