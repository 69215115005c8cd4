//! The AMD GPU back end of opsmith. `pipeline.rs` lists its passes.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! let mut options = opsmith_engine::Options::default();
//! options.cpu = "gfx900".into();
//! let ir = b"define amdgpu_kernel void @nothing() { ret void }";
//! let assembly = opsmith_amdgpu_compiler::compile(ir, "amdgcn-amd-amdhsa", &options)?.bytes;
//! assert!(String::from_utf8(assembly)?.contains("s_endpgm"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod abi;
mod builders;
mod description;
mod environment;
mod lowering;
mod machine;
mod module;
mod operands;
mod pipeline;
mod pseudos;
mod select;

pub use module::compile;
