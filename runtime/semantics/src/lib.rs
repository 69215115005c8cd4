//! What each primitive operation computes. The constant folder, the emulators and the rule checker all call it.
//!
//! A primitive is a function named as its record in the definitions is. Values are bit patterns, zero-extended to
//! 64 bits, and a [`Context`] gives their types and the floating-point mode. Every primitive is total.
//!
//! ```
//! use opsmith_semantics::{Context, Mode, Type, add, primitive};
//!
//! let byte = Context::new(Type::Int(8), &[], Mode::IEEE);
//! assert_eq!(add(byte, 200, 100), 44);
//! assert_eq!(primitive("smin").map(|smin| smin(byte, &[200, 100])), Some(200));
//! ```

mod compare;
mod context;
mod convert;
mod division;
mod float;
mod format;
mod integer;
pub mod lanes;
pub mod launch;
mod packed;
mod table;
mod transcendental;

pub use compare::*;
pub use context::{Context, Denormals, Mode, Type};
pub use convert::*;
pub use division::*;
pub use float::*;
pub use integer::*;
pub use packed::*;
pub use table::{Function, by_slice, primitive};
pub use transcendental::*;
