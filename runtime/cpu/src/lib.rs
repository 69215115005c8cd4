//! The engine's pipeline for 64-bit CPUs: all that a back end with calls and a stack needs, and no target's name.
//!
//! A target fills in the records of `defs/core/cpu.td`, implements [`Machine`], and calls [`compile`].
//! `pipeline.rs` lists the passes.
#![warn(missing_docs)]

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
