//! Turns the TableGen definitions of an instruction set into Rust. It names no target.
//!
//! [`model`] turns records into checked structs, and [`emit`] turns those into the parts of an [`Output`].

pub mod emit;
pub mod model;
mod output;

pub use output::{Output, Part};
