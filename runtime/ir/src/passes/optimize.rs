//! The order of the passes that come before types are lowered.

use super::arguments::copy_arguments;
use super::{
    Context, expand_memory_operations, forward_loads, infer_address_spaces, inline, mark_invariant_loads,
    promote_allocas, remove_dead_code, rotate_loops, simplify, speculate, spread_indexed_accesses, thread_branches,
    unroll_loops,
};
use crate::{Function, HasAtomic, Result};

/// Each round unrolls a level of loops, or promotes the slots whose addresses or indices the last one uncovered.
const MOST_ROUNDS: usize = 12;

/// The names that [`optimize`] gives to its passes.
pub const OPTIMIZATIONS: &[&str] = &[
    "inline",
    "promote-allocas",
    "simplify",
    "unroll-loops",
    "thread-branches",
    "infer-address-spaces",
    "spread-indexed-accesses",
    "expand-memory-operations",
    "forward-loads",
    "rotate-loops",
    "mark-invariant-loads",
    "speculate",
];

/// Takes a function as it was read to one that has no calls, and is ready for [`lower_types`](super::lower_types).
///
/// `observe` is called after each pass, with its name.
///
/// # Errors
/// Those of [`inline`] and [`expand_memory_operations`].
pub fn optimize(
    context: &Context,
    function: &mut Function,
    has_atomic: HasAtomic,
    observe: &mut dyn FnMut(&'static str, &Function),
) -> Result<()> {
    macro_rules! run {
        ($name:literal, $pass:ident $(, $more:expr)? $(; $try:tt)?) => {{
            let result = $pass(context, function $(, $more)?) $($try)?;
            debug_assert!(OPTIMIZATIONS.contains(&$name));
            observe($name, function);
            result
        }};
    }
    copy_arguments(context, function);
    run!("inline", inline; ?);
    // Whatever has been through LLVM's optimiser has no such slot, and needs none of the passes that this guards.
    let unoptimised = run!("promote-allocas", promote_allocas);
    run!("simplify", simplify);
    for _ in 0..if unoptimised { MOST_ROUNDS } else { 0 } {
        if !run!("promote-allocas", promote_allocas) && !run!("unroll-loops", unroll_loops) {
            break;
        }
        run!("simplify", simplify);
    }
    let threaded = unoptimised && run!("thread-branches", thread_branches);
    if run!("infer-address-spaces", infer_address_spaces) || threaded {
        run!("simplify", simplify);
    }
    if run!("spread-indexed-accesses", spread_indexed_accesses) {
        run!("promote-allocas", promote_allocas);
        remove_dead_code(function);
    }
    let mut untidy = run!("expand-memory-operations", expand_memory_operations, has_atomic; ?);
    if unoptimised {
        untidy |= run!("forward-loads", forward_loads);
        untidy |= run!("rotate-loops", rotate_loops);
    }
    if untidy {
        run!("simplify", simplify);
    }
    run!("mark-invariant-loads", mark_invariant_loads);
    run!("speculate", speculate);
    Ok(())
}
