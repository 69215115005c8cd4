//! Turns the TableGen definitions of an instruction set into Rust. It names no target.
//!
//! [`model`] turns records into checked structs, and [`emit`] turns those into the parts of an [`Output`].
//! A target's build script calls [`build()`], which does both.

mod build;
pub mod emit;
pub mod model;
mod output;

pub use build::build;
pub use output::{Output, Part};
