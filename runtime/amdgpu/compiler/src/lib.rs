//! The AMD GPU back end of opsmith. `pipeline.rs` lists its passes.

mod abi;
mod builders;
mod description;
mod environment;
mod lowering;
#[doc(hidden)]
pub mod machine;
mod module;
mod operands;
mod pipeline;
mod pseudos;
mod select;

pub use module::compile;
