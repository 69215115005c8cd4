//! AMD GPU code objects: the ABI that a kernel is compiled for, and the files that carry it.
//!
//! An [`Environment`] answers the compiler's questions about the ABI. The compiler then describes
//! its result as a [`Module`], which is written by [`write_assembly`], [`write_relocatable`] or
//! [`write_shared`]. [`CodeObject::load`] reads a file back, whoever wrote it.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_amdgpu_object::{Environment, Input, InputNeeds, TargetOptions};
//!
//! let hsa = Environment::new(&TargetOptions { triple: "amdgcn-amd-amdhsa", cpu: "gfx900", ..Default::default() })?;
//! let used = [Input::KernargSegmentPtr].into_iter().collect();
//! let layout = hsa.input_layout(InputNeeds { used, scratch: true, flat_scratch: false, traps: false });
//! assert_eq!(layout.register(Input::KernargSegmentPtr), Some(opsmith_amdgpu_isa::reg::sgpr(4, 2)));
//! # Ok::<(), opsmith_amdgpu_object::Error>(())
//! ```

mod arguments;
pub mod assembly;
mod descriptor;
mod elf;
mod environment;
mod error;
mod graphics;
mod inputs;
mod kernel_code;
mod limits;
mod load;
mod metadata;
mod mode;
mod module;
mod packed;
mod program;
mod write;

pub use arguments::{Access, Argument, ArgumentKind, Arguments, HiddenUse};
pub use environment::{Aperture, Environment, ScratchSource, Source, TargetOptions};
pub use error::Error;
pub use inputs::{InputLayout, InputNeeds, Inputs};
pub use limits::Budget;
pub use load::{CodeObject, LoadedKernel, LoadedSymbol, Segment};
pub use mode::{Denormals, Mode};
pub use module::{Address, Contents, Function, FunctionKind, Global, Launch, Linkage, Module, Resources};
pub use opsmith_amdgpu_isa::table::{HiddenArgument, Input, Os, QueueField, ShaderStage, TrapAbi};
pub use write::{Assembly, Encoded, write_assembly, write_relocatable, write_shared};
