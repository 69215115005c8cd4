//! A fast compiler from LLVM IR to AMD GPU code, generated from TableGen.

mod compile;

pub use compile::compile;
pub use opsmith_amdgpu_emulator as emulator;
pub use opsmith_engine::{Compiled, Error, FileType, Options, Warning};
pub use opsmith_ir::Diagnostic;
pub use opsmith_tablegen as tablegen;
