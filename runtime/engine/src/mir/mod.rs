//! Machine IR: a target's instructions on virtual registers.

mod builder;
mod function;
mod inst;
mod operand;

pub use builder::{Builder, Results, Section, Shape};
pub use function::{Block, BlockId, Edges, Frame, Function, Graph, LaneBranch};
pub use inst::{Inst, Operands};
pub use operand::{Class, Operand, VReg, VRegInfo, Virtual};
