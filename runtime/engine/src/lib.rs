//! The target-independent half of a back end.
//!
//! A target's pipeline finds the [`structure`] of the control flow, calls [`legalize`] and [`select`] with its generated
//! [`rules`], and takes the resulting [`mir`] through [`schedule`] and [`regalloc`].
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! // RISC-V's pipeline is made of this crate's passes.
//! let mut options = opsmith_engine::Options::default();
//! options.print_after = vec!["select".into()];
//! let ir = b"define i64 @product(i64 %x, i64 %y) { %z = mul i64 %x, %y  ret i64 %z }";
//! assert!(opsmith_riscv::compile(ir, &options)?.trace.contains("MUL"));
//! # Ok::<(), opsmith_engine::Error>(())
//! ```

mod job;
mod legalize;
pub mod mir;
pub mod parallel;
pub mod regalloc;
pub mod rules;
pub mod schedule;
pub mod select;
pub mod structure;
mod trace;

pub use job::{Compiled, Error, FileType, Options, Warning};
pub use legalize::legalize;
pub use trace::{Trace, Watch};
