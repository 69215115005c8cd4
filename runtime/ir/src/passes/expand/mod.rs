//! Spells out the operations that take a loop or a run of accesses.

mod atomics;
mod blocks;
mod remainder;

use super::Context;
use super::splice::splice;
use crate::{Function, HasAtomic, Op, Result, Traits, Value};

/// Expands `memcpy`, `memmove`, `memset`, `frem`, and the atomics that the target has no instruction for.
///
/// `has_atomic` is asked only about scalars of 32 or 64 bits in memory that threads share. Returns whether anything changed.
///
/// # Errors
/// If an atomic operation needs a compare-and-exchange that the target does not have.
pub fn expand_memory_operations(context: &Context, function: &mut Function, has_atomic: HasAtomic) -> Result<bool> {
    // What takes the place of a diverted operation is not diverted again.
    let originals = function.value_count();
    let diversion = |function: &Function, value: Value| {
        let is_original = value.index() < originals;
        context
            .target
            .private_test
            .filter(|_| is_original && atomics::may_miss_private(context, function, &function[value]))
    };
    let wanted = |function: &Function, value: Value| match function[value].op {
        Op::MEMCPY | Op::MEMMOVE | Op::MEMSET | Op::FREM => true,
        _ => {
            function.info(value).traits.contains(Traits::ATOMIC)
                && (!atomics::is_native(context, &function[value], has_atomic) || diversion(function, value).is_some())
        }
    };
    let mut changed = false;
    splice(function, wanted, |w, value| {
        changed = true;
        let result = match w[value].op {
            Op::MEMCPY | Op::MEMMOVE | Op::MEMSET => {
                blocks::expand(context, w, value);
                return Ok(());
            }
            Op::FREM => remainder::expand(w, value),
            _ => match diversion(w, value) {
                Some(is_private) => atomics::divert_private(context, w, value, is_private),
                None => atomics::expand(context, w, value, has_atomic)?,
            },
        };
        w.replace(value, result);
        Ok(())
    })?;
    Ok(changed)
}
