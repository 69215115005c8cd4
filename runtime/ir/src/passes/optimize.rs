//! The order of the passes that come before types are lowered.

use super::{
    Context, expand_memory_operations, infer_address_spaces, inline, mark_invariant_loads, promote_allocas, simplify,
    speculate,
};
use crate::{Function, HasAtomic, Result};

/// A slot whose address is kept in another is promoted a round later than that one.
const MOST_PROMOTIONS: usize = 12;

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
            observe($name, function);
            result
        }};
    }
    run!("inline", inline; ?);
    run!("promote-allocas", promote_allocas);
    run!("simplify", simplify);
    for _ in 0..MOST_PROMOTIONS {
        if !run!("promote-allocas", promote_allocas) {
            break;
        }
        run!("simplify", simplify);
    }
    let inferred = run!("infer-address-spaces", infer_address_spaces);
    if run!("expand-memory-operations", expand_memory_operations, has_atomic; ?) || inferred {
        run!("simplify", simplify);
    }
    run!("mark-invariant-loads", mark_invariant_loads);
    run!("speculate", speculate);
    Ok(())
}
