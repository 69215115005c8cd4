//! The passes that need no knowledge of an instruction set. Each returns at once if it has nothing to do.

mod address_spaces;
mod arguments;
mod canonical;
mod clean_blocks;
mod close_loops;
mod dead_code;
mod expand;
mod forward_loads;
mod inline;
mod invariant_loads;
mod lower_types;
mod merge_accesses;
mod offsets;
mod optimize;
mod promote;
mod reducible;
mod rotate;
mod short_division;
mod simplify;
mod speculate;
mod splice;
mod thread;
mod unroll;

pub use address_spaces::infer_address_spaces;
pub use arguments::load_arguments;
pub use canonical::{canonicalize_control_flow, trap_before_unreachable};
pub use dead_code::remove_dead_code;
pub use expand::expand_memory_operations;
pub use forward_loads::forward_loads;
pub use inline::inline;
pub use invariant_loads::mark_invariant_loads;
pub use lower_types::lower_types;
pub use merge_accesses::merge_accesses;
pub use optimize::{OPTIMIZATIONS, optimize};
pub use promote::{promote_allocas, spread_indexed_accesses};
pub use rotate::rotate_loops;
pub use short_division::shorten_divisions;
pub use simplify::simplify;
pub use speculate::{may_speculate, speculate};
pub use thread::thread_branches;
pub use unroll::unroll_loops;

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
