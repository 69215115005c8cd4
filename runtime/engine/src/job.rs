//! What a compilation is asked for and what it gives, on any target.

use std::fmt;
use std::time::Duration;

use opsmith_ir::Diagnostic;

/// The kind of file that a compilation writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileType {
    /// Assembly text, in LLVM's syntax.
    #[default]
    Assembly,
    /// A relocatable ELF object.
    Relocatable,
    /// An ELF file that a loader takes as it is, with no linker.
    Loadable,
}

/// How to compile a module. Start from the default, and set what differs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What errors call the input.
    pub file_name: String,
    /// The target triple. If it is empty, the module's is taken.
    pub triple: String,
    /// The processor. If it is empty, the module's is taken.
    pub cpu: String,
    /// Features to switch on or off, as in `+cumode,-trap-handler`.
    pub features: String,
    /// The kind of output.
    pub file_type: FileType,
    /// Leave out the passes that only make the code better.
    pub unoptimized: bool,
    /// Verify the machine code between passes, and prove the register allocation.
    pub verify: bool,
    /// Trap at `unreachable`.
    pub trap_unreachable: bool,
    /// The version of the system's ABI, where it has several, if not the module's.
    pub abi_version: Option<u32>,
    /// In assembly, mark each instruction with the line of the definitions that selected it.
    pub explain: bool,
    /// The passes after which each function is printed into [`Compiled::trace`]. `all` names every pass.
    pub print_after: Vec<String>,
    /// Measure each pass, for [`Compiled::times`].
    pub time_passes: bool,
    /// The most threads to use, or 0 for as many as there are cores and work for. The output does not depend on it.
    pub threads: usize,
}

/// A compiled module.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Compiled {
    /// The file.
    pub bytes: Vec<u8>,
    /// The warnings, in the order of their places in the file.
    pub warnings: Vec<Warning>,
    /// What [`Options::print_after`] asked for.
    pub trace: String,
    /// What [`Options::time_passes`] asked for: the time in each pass, over all functions.
    pub times: Vec<(&'static str, Duration)>,
}

/// Something that was compiled, but perhaps not as its author meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Its place in the source, and its cause.
    pub message: String,
    /// In assembly text, the byte at which the function that it is about begins. Otherwise 0.
    pub output_offset: usize,
}

impl Warning {
    #[doc(hidden)]
    pub fn new(message: String, output_offset: usize) -> Self {
        Warning { message, output_offset }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Why a module was not compiled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is invalid at this place, or uses what is not supported.
    #[error(transparent)]
    Input(Box<Diagnostic>),
    /// The options name no target, processor, feature, version or pass that we have.
    #[error("{0}")]
    Options(String),
    /// The bytes are no object file of a target that we have.
    #[error("{0}")]
    Object(String),
    /// The code does not fit the kind of file.
    #[error("{0}")]
    Output(String),
}
