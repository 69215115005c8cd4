//! A fast compiler from LLVM IR to AMD GPU code, generated from TableGen.
//!
//! ```
//! use opsmith::emulator::{Argument, Launch, Program};
//!
//! let ir = r#"
//!     define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
//!       store i32 42, ptr addrspace(1) %out
//!       ret void
//!     }"#;
//! let mut options = opsmith::Options::default();
//! options.cpu = "gfx1100".into();
//! options.file_type = opsmith::FileType::Loadable;
//! let compiled = opsmith::compile(ir, &options)?;
//!
//! let mut arguments = [Argument::Buffer(vec![0; 4])];
//! Program::load(&compiled.bytes)?.run(&Launch::new([1, 1, 1], [1, 1, 1]), &mut arguments)?;
//! assert_eq!(arguments[0].buffer(), Some(&42u32.to_le_bytes()[..]));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod compile;

pub use compile::compile;
pub use opsmith_amdgpu_emulator as emulator;
pub use opsmith_engine::{Compiled, Error, FileType, Options, Warning};
pub use opsmith_ir::Diagnostic;
pub use opsmith_tablegen as tablegen;
