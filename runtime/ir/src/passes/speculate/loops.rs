//! Loop-invariant code motion.

use super::{forget_promises, is_movable, may_speculate};
use crate::analysis::{Aliasing, Regions, SYNCHRONISES};
use crate::passes::Context;
use crate::passes::canonical::{canonicalize_loops, has_cycle};
use crate::{Block, Function, Loop, LoopForest, Op, Value};

/// The most loops that an instruction leaves, which keeps the time linear however deep they nest.
const MOST_LEVELS: usize = 16;

pub(super) fn hoist_invariants(context: &Context, function: &mut Function) {
    if !has_cycle(function) {
        return;
    }
    let (_, loops) = canonicalize_loops(function);
    let mut placement = function.placement();
    let mut writes = None;
    for &block in loops.layout() {
        let Some(innermost) = loops.of(block) else { continue };
        // Whether the loop cannot be entered without reaching this point.
        let mut certain = loops.header(innermost) == block;
        let mut insts = std::mem::take(&mut function[block].insts);
        let mut moves = Vec::new();
        for &value in &insts {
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
                    if writes.is_none() {
                        function[block].insts.clone_from(&insts);
                        writes = Some(Writes::new(context, function, &loops));
                    }
                    if writes.as_ref().is_some_and(|writes| writes.may_change(context, function, this, value)) {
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
        insts.retain(|value| placement[value.index()] == block);
        function[block].insts = insts;
    }
}

/// What each loop may change.
struct Writes {
    aliasing: Aliasing,
    of_loop: Vec<Regions>,
}

impl Writes {
    fn new(context: &Context, function: &Function, loops: &LoopForest) -> Writes {
        let aliasing = Aliasing::new(context, function);
        let mut of_loop = vec![0; loops.iter().len()];
        for (block, this) in function.block_ids().filter_map(|block| Some((block, loops.of(block)?))) {
            for &value in &function[block].insts {
                of_loop[this.index()] |= aliasing.changed(function, context.target, value);
            }
        }
        for (inner, outer) in loops.iter().rev().filter_map(|inner| Some((inner, loops.parent(inner)?))) {
            of_loop[outer.index()] |= of_loop[inner.index()];
        }
        Writes { aliasing, of_loop }
    }

    fn may_change(&self, context: &Context, function: &Function, this: Loop, load: Value) -> bool {
        self.of_loop[this.index()] & (self.aliasing.touched(function, context.target, load) | SYNCHRONISES) != 0
    }
}
