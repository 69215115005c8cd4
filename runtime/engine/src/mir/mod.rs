//! Machine IR: a target's instructions on virtual registers.

mod builder;
mod function;
mod inst;
mod liveness;
mod operand;
mod parse;
mod print;
mod verify;

pub use builder::{Builder, Results, Section, Shape};
pub use function::{Block, BlockId, Edges, Frame, Function, Graph, LaneBranch};
pub use inst::{Inst, Operands, insert_all};
pub(crate) use liveness::refill;
pub use liveness::{Bank, BlockLiveness, Life, Liveness, MAX_FILES, Pressure};
pub use operand::{Class, Operand, VReg, VRegInfo, Virtual};
pub use parse::{ParseError, parse};
pub use print::display;
pub use verify::{VerifyError, verify};
