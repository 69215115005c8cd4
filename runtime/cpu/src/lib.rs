//! The engine's pipeline for 64-bit CPUs: all that a back end with calls and a stack needs, and no target's name.
//!
//! A target fills in the records of `defs/core/cpu.td`, implements [`Machine`], and calls [`compile`].
//! `pipeline.rs` lists the passes.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! // RISC-V's `compile` is this crate's, for its `Machine`.
//! let ir = b"define i64 @sum(i64 %x, i64 %y) { %z = add i64 %x, %y  ret i64 %z }";
//! let assembly = opsmith_riscv::compile(ir, &opsmith_engine::Options::default())?.bytes;
//! assert!(String::from_utf8(assembly)?.contains("add a0, a0, a1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abi;
mod emit;
mod layout;
mod machine;
mod operands;
mod pipeline;
mod select;
mod text;

pub use machine::{Code, Description, Machine};
pub use pipeline::compile;

/// The width of a register, and of a place on the stack, in bytes.
const WORD: u32 = 8;
