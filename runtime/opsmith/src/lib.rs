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

mod assemble;
mod compile;

pub use assemble::{assemble, disassemble};
pub use compile::compile;
pub use opsmith_amdgpu_emulator as emulator;
pub use opsmith_engine::{Compiled, Error, FileType, Options, Warning};
pub use opsmith_ir::Diagnostic;
pub use opsmith_tablegen as tablegen;

/// The emulator of R600.
///
/// ```
/// use opsmith::r600::{Argument, Launch, run};
///
/// let ir = "define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
///             store i32 42, ptr addrspace(1) %out
///             ret void
///           }";
/// let mut options = opsmith::Options::default();
/// options.triple = "r600".into();
/// options.file_type = opsmith::FileType::Relocatable;
/// let object = opsmith::compile(ir, &options)?.bytes;
///
/// let mut out = [0; 4];
/// run(&object, &Launch::new([1, 1, 1], [1, 1, 1]), &mut [Argument::Buffer(&mut out)], &mut |_| ())?;
/// assert_eq!(u32::from_le_bytes(out), 42);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod r600 {
    pub use opsmith_r600::{Argument, Launch, RunError as Error, Stats, run};
}

/// The emulator of RISC-V.
///
/// ```
/// use opsmith::riscv::{Emulator, Outcome};
///
/// let mut options = opsmith::Options::default();
/// options.triple = "riscv64".into();
/// options.file_type = opsmith::FileType::Relocatable;
/// let object = opsmith::assemble("square: mul a0, a0, a0\n ret", &options)?.bytes;
///
/// let outcome = Emulator::load(&object)?.call("square", &[12], &mut |_| ())?;
/// assert_eq!(outcome, Outcome::Returned(144));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod riscv {
    pub use opsmith_riscv::emulator::{Emulator, Error, Event, Outcome};
}
