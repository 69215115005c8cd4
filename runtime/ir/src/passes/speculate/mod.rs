//! Runs instructions where the source would not have: before their loop, or on both sides of a branch.

mod branches;
mod loops;
mod strides;

use super::Context;
use crate::{Flags, Function, Known, Op, Traits, TrapClass, Value};

/// Moves invariant code out of loops, steps their addresses, and replaces short branches by selects.
///
/// It must come before the arguments become loads, since it reads their attributes.
pub fn speculate(context: &Context, function: &mut Function) {
    if function.blocks.len() == 1 {
        return;
    }
    loops::hoist_invariants(context, function);
    branches::convert_branches(context, function);
}

/// Whether an instruction may run, with any operands, on a path that does not have it.
///
/// A load must also not be moved past anything that may change what it reads. That is the caller's to check.
pub fn may_speculate(context: &Context, function: &Function, value: Value) -> bool {
    let (inst, trap) = (&function[value], function.info(value).trap);
    is_movable(function, value)
        && (!context.target.traps.contains(trap)
            || inst.flags.contains(Flags::NOTRAP)
            || match trap {
                TrapClass::Never => true,
                TrapClass::Division => divides_safely(function, value),
                TrapClass::Memory => is_within_object(context, function, value),
                TrapClass::Float => false,
            })
}

/// Whether an instruction does nothing but give its result, or trap.
#[inline]
fn is_movable(function: &Function, value: Value) -> bool {
    let pinned = Traits::IMPURE | Traits::CONVERGENT;
    match function[value].op {
        Op::PHI | Op::CALL_RESULT => false,
        Op::LOAD => function[value].access().is_simple(),
        _ => !function.info(value).traits.intersects(pinned),
    }
}

fn divides_safely(function: &Function, division: Value) -> bool {
    let divisor = function.known(function.arg(division, 1));
    divisor.ones != 0 && (divisor.zeros != 0 || matches!(function[division].op, Op::UDIV | Op::UREM))
}

/// Whether a load is at a constant place in memory of a known size.
fn is_within_object(context: &Context, function: &Function, load: Value) -> bool {
    let address = function.arg(load, 0);
    let (base, offset) = function.made_with(Op::PTRADD, address).unwrap_or((address, 0));
    let (inst, access) = (&function[base], function[load].access());
    let (bytes, align) = match inst.op {
        Op::ALLOCA => (function.slots[inst.payload as usize].bytes.into(), function.slots[inst.payload as usize].align),
        Op::GLOBAL_ADDRESS if context.module[inst.symbol()].linkage != crate::Linkage::Weak => {
            context.module.variable(inst.symbol()).map_or((0, 1), |variable| (variable.bytes, variable.align))
        }
        Op::ARGUMENT => {
            let param = context.header.param_of(function, base);
            (param.dereferenceable, param.pointee_align.unwrap_or(1))
        }
        _ => return false,
    };
    offset.saturating_add(access.bytes.into()) <= bytes
        && (offset | u64::from(align)).is_multiple_of(access.align.into())
}

/// What metadata promised of a load's result held only where the load was.
fn forget_promises(function: &mut Function, value: Value) {
    if function[value].op == Op::LOAD {
        function.known[value.index()] = Known::NOTHING;
    }
}
