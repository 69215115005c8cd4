//! An SSA IR, its reader for LLVM's textual IR, and the passes that need no knowledge of an instruction set.

mod analysis;
mod build;
mod edges;
mod error;
mod evaluate;
mod function;
mod inst;
mod module;
mod op;
pub mod passes;
mod print;
mod read;
mod target;
mod types;
mod verify;

pub use analysis::{DomTree, Known, LoopForest, reverse_postorder};
pub use build::{Builder, Rewrite, rewrite};
pub use error::{Diagnostic, Error, Result};
pub use evaluate::evaluate;
pub use function::{Argument, BlockData, Denormals, Function, Slot};
pub use inst::{Access, Block, Extension, Flags, Inst, Loop, Ordering, Scope, Symbol, Value};
pub use module::{
    Attributes, Datum, DebugPosition, Definition, Global, Header, Initializer, Linkage, Module, Param, Relocation,
    Variable, Visibility,
};
pub use op::{Op, OpInfo, Operations, Signature, Traits, TrapClass, Uniformity};
#[doc(hidden)]
pub use opsmith_semantics::by_slice as primitives;
pub use read::{read, triple_of};
pub use target::{HasAtomic, Space, Target, Traps};
pub use types::{Kind, Type};
pub use verify::verify;
