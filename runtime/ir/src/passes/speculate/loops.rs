//! Loop-invariant code motion.

use super::{forget_promises, is_movable, may_speculate};
use crate::analysis::{Aliasing, SYNCHRONISES};
use crate::passes::Context;
use crate::passes::canonical::{canonicalize_loops, has_cycle};
use crate::{Block, Function, Op};

/// The most loops that an instruction leaves, which keeps the time linear however deep they nest.
const MOST_LEVELS: usize = 16;

pub(super) fn hoist_invariants(context: &Context, function: &mut Function) {
    if !has_cycle(function) {
        return;
    }
    let (dominators, loops) = canonicalize_loops(function);
    let mut placement = function.placement();
    let mut writes = None;
    for &block in loops.layout() {
        let Some(innermost) = loops.of(block) else { continue };
        // Whether the loop cannot be entered without reaching this point.
        let mut certain = loops.header(innermost) == block;
        let mut moves = Vec::new();
        for &value in &function[block].insts {
            if !is_movable(function, value) {
                certain &= function[value].op == Op::PHI || function[value].op == Op::STORE;
                continue;
            }
            let mut outside = Block::NONE;
            for this in std::iter::successors(Some(innermost), |&inner| loops.parent(inner)).take(MOST_LEVELS) {
                if function.args(value).iter().any(|arg| loops.contains(this, placement[arg.index()]))
                    || !((certain && this == innermost) || may_speculate(context, function, value))
                {
                    break;
                }
                if function[value].op == Op::LOAD && !function[value].access().unclobbered {
                    let (aliasing, changed) = writes.get_or_insert_with(|| {
                        let aliasing = Aliasing::new(context, function);
                        let changed = aliasing.changed_in_loops(function, context.target, &loops);
                        (aliasing, changed)
                    });
                    if changed[this.index()] & (aliasing.touched(function, context.target, value) | SYNCHRONISES) != 0 {
                        break;
                    }
                }
                outside = loops.preheader(function, this);
            }
            if outside != Block::NONE {
                placement[value.index()] = outside;
                moves.push(value);
            }
        }
        for value in moves {
            let home = &mut function[placement[value.index()]].insts;
            home.insert(home.len() - 1, value);
            if loops.header(innermost) != block {
                forget_promises(function, value);
            }
        }
        function[block].insts.retain(|value| placement[value.index()] == block);
    }
    super::strides::step_addresses(function, &dominators, &loops, &placement);
}
