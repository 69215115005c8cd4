//! An SSA IR, its reader for LLVM's textual IR, and the passes that need no knowledge of an instruction set.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_ir::passes::{Context, simplify};
//! use opsmith_ir::{Target, read};
//!
//! let text = b"define i32 @f(i32 %x) { %y = mul i32 %x, 8  %z = lshr i32 %y, 3  ret i32 %z }";
//! let target = &Target::default();
//! let module = &read(text, target).map_err(|error| error.locate("f.ll", text))?;
//! let symbol = module.defined[0];
//! let (header, mut function) = (module.header(symbol).unwrap(), module.body(symbol).unwrap().clone());
//! simplify(&Context { module, header, target, is_kernel: false }, &mut function);
//! assert_eq!(function.to_string(), "b0:\n  %0 = and i32 arg0, 536870911\n  ret %0\n");
//! # Ok::<(), opsmith_ir::Diagnostic>(())
//! ```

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
