//! A compiler and an emulator for straight-line kernels on redwood, one of AMD's VLIW GPUs.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_engine::{FileType, Options};
//! use opsmith_r600::{Argument, Launch, compile, run};
//!
//! let ir = b"define amdgpu_kernel void @square(ptr addrspace(1) %out, i32 %x) {
//!              %y = mul i32 %x, %x
//!              store i32 %y, ptr addrspace(1) %out
//!              ret void
//!            }";
//! let mut options = Options::default();
//! options.file_type = FileType::Relocatable;
//! let object = compile(ir, &options)?.bytes;
//!
//! let mut out = [0; 4];
//! let mut arguments = [Argument::Buffer(&mut out), Argument::Value(12u32.to_le_bytes().into())];
//! run(&object, &Launch::new([1, 1, 1], [1, 1, 1]), &mut arguments, &mut |_| ())?;
//! assert_eq!(u32::from_le_bytes(out), 144);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bundle;
mod compiler;
mod elf;
mod emulator;
mod isa;
mod print;
mod program;

pub use compiler::compile;
pub use elf::is_object;
pub use emulator::{Argument, Event, RunError, Stats, run};
pub use isa::ISA;
pub use opsmith_semantics::launch::Launch;
