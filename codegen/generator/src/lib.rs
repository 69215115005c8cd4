//! Turns the TableGen definitions of an instruction set into Rust. It names no target.
//!
//! A target's build script calls [`build()`], and needs nothing else. The rest serves opsmith's own tools, and may change in
//! any release: [`model`] turns records into checked structs, and [`emit`] turns those into the parts of an [`Output`].
//!
//! ```
//! use opsmith_generator::{Output, emit, model::Target};
//!
//! let definitions = opsmith_defs::folder();
//! let records = opsmith_tablegen::Loader::new().include_dir(definitions).load(definitions.join("riscv/riscv.td"))?;
//! let mut output = Output::default();
//! emit::all(&Target::new(&records)?, "riscv", &|_feature| true, &mut output)?;
//! assert!(output.part("isa").text().contains("ADDI"));
//! # Ok::<(), opsmith_tablegen::Error>(())
//! ```

mod build;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod model;
mod output;
mod rust;

pub use build::build;
pub use output::{Output, Part};
