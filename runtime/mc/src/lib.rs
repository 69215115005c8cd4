//! Machine instructions as data, and the code that runs on an instruction set's generated tables.
//!
//! A target's crate exports one [`Isa`]. A [`Subtarget`] narrows it to a processor, and then checks, encodes,
//! decodes, prints and parses [`Inst`]s. Nothing here knows any target: what tables cannot say is in its [`Dialect`].
//!
//! ```
//! let processor = opsmith_mc::Subtarget::new(&opsmith_riscv::isa::ISA, "generic-rv64", "")?;
//! let add = processor.decode(&[0x33, 0x85, 0xc5, 0x00])?.inst;
//! assert_eq!(processor.display(&add), "add a0, a1, a2");
//!
//! let mut bytes = Vec::new();
//! processor.encode(&add, &mut bytes)?;
//! assert_eq!(bytes, [0x33, 0x85, 0xc5, 0x00]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constant;
mod cursor;
mod decode;
mod dialect;
mod encode;
mod encoding;
mod error;
mod inst;
mod isa;
mod listing;
mod modifier;
mod operand_info;
mod parse;
mod print;
mod register;
mod register_code;
mod search;
mod spelling;
mod subtarget;
#[doc(hidden)]
pub mod tables;

pub use cursor::{Cursor, Expressions, Mismatch, Value, hex_float};
pub use decode::{DecodeError, Decoded};
pub use dialect::{Dialect, Parts};
pub use encode::Fixup;
pub use error::Error;
pub use inst::{Form, Inst, MAX_OPERANDS, Opcode, Operand, Operands, Origin, Relocation, Symbol};
pub use isa::{Flag, Isa};
pub use listing::{Block, Listing};
pub use modifier::{Modifier, Modifiers};
pub use operand_info::{Accepts, OperandInfo, Scalar, ValueType};
pub use parse::{ParseError, Parsed};
pub use print::Names;
pub use register::{FileSet, Reg, RegisterFile, RegisterFileInfo};
pub use subtarget::{Feature, FeatureSet, Generation, Processor, Subtarget, SubtargetError, When};
