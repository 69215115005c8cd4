//! Machine instructions as data, and the code that runs on an instruction set's generated tables.
//!
//! A target's crate exports one [`Isa`]. A [`Subtarget`] narrows it to a processor, and then checks, encodes,
//! decodes, prints and parses [`Inst`]s. Nothing here knows any target.
#![warn(missing_docs)]

mod inst;
mod isa;
mod listing;
mod modifier;
mod operand_info;
mod register;
mod subtarget;
pub mod tables;

pub use inst::{Form, Inst, MAX_OPERANDS, Opcode, Operand, Operands, Relocation, Symbol};
pub use isa::{Flag, Isa};
pub use listing::{Block, Listing};
pub use modifier::{Modifier, Modifiers};
pub use operand_info::{Accepts, OperandInfo, Scalar, ValueType};
pub use register::{FileSet, Reg, RegisterFile, RegisterFileInfo};
pub use subtarget::{Feature, FeatureSet, Generation, Processor, Subtarget, SubtargetError};
