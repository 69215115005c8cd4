//! The target-independent half of a back end.

mod job;
mod legalize;
pub mod mir;
pub mod parallel;
pub mod regalloc;
pub mod rules;
pub mod schedule;
pub mod select;
pub mod structure;
mod trace;

pub use job::{Compiled, Error, FileType, Options, Warning};
pub use legalize::legalize;
pub use trace::{Trace, Watch};
