//! The passes that need no knowledge of an instruction set. Each returns at once if it has nothing to do.

mod arguments;
mod canonical;
mod clean_blocks;
mod close_loops;
mod dead_code;
mod lower_types;
mod reducible;
mod simplify;

pub use arguments::load_arguments;
pub use canonical::{canonicalize_control_flow, trap_before_unreachable};
pub use dead_code::remove_dead_code;
pub use lower_types::lower_types;
pub use simplify::simplify;

use crate::{Header, Module, Target};

/// What a pass may know beside the function that it works on.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    /// The module, as it was read.
    pub module: &'a Module,
    /// The function's header.
    pub header: &'a Header,
    /// The target.
    pub target: &'a Target,
    /// Whether the function is a kernel: nothing of the program runs before it, or beside it but its other lanes.
    pub is_kernel: bool,
}
