//! Turns `while` into `if` and `do while`, which takes one branch a trip and has a body that is sure to run.

use rustc_hash::FxHashMap;

use super::Context;
use super::canonical::{canonicalize_loops, has_cycle};
use super::close_loops::close_loops;
use crate::edges::Values;
use crate::{Block, Function, Loop, LoopForest, Op, Traits, Value};

/// The most instructions that are duplicated for a loop.
const LONGEST_TEST: usize = 16;
/// Each loop of a nest is walked for each around it, so only those this near the inside are rotated.
const MOST_LEVELS: u32 = 4;

/// Copies the test at the top of a loop to before it, and leaves the original at the bottom. Returns whether it did.
pub fn rotate_loops(_: &Context, function: &mut Function) -> bool {
    if !has_cycle(function) {
        return false;
    }
    let (dominators, loops) = canonicalize_loops(function);
    let mut heights = vec![0; loops.iter().len()];
    for (inner, outer) in loops.iter().rev().filter_map(|inner| Some((inner, loops.parent(inner)?))) {
        heights[outer.index()] = heights[outer.index()].max(heights[inner.index()] + 1);
    }
    let wanted = |&this: &Loop| heights[this.index()] < MOST_LEVELS && tests_first(function, &loops, this);
    let chosen: Vec<Loop> = loops.iter().filter(wanted).collect();
    if !chosen.is_empty() {
        close_loops(function, &dominators, &loops);
        chosen.iter().for_each(|&this| rotate(function, &loops, this));
    }
    !chosen.is_empty()
}

fn tests_first(function: &Function, loops: &LoopForest, this: Loop) -> bool {
    let header = loops.header(this);
    let test = &function[header].insts[function.phis(header).len()..];
    let inside: smallvec::SmallVec<[_; 2]> =
        function[header].succs.iter().filter(|&&to| loops.contains(this, to)).collect();
    matches!(inside[..], [&body] if function[header].succs.len() == 2 && function[body].preds.len() == 1 && function[body].insts.len() > 1)
        && function[loops.latch(function, this)].succs.len() == 1
        && test.len() <= LONGEST_TEST
        && test.iter().all(|&value| !function.info(value).traits.contains(Traits::CONVERGENT))
}

/// No block is added or removed, and a value still leaves its loop only through phis, so the forest serves for the next.
fn rotate(function: &mut Function, loops: &LoopForest, this: Loop) {
    let (header, entrance) = (loops.header(this), loops.preheader(function, this));
    let (way_in, succs) = (function.pred_index(entrance, header), function[header].succs.clone());
    let body = succs[usize::from(!loops.contains(this, succs[0]))];
    // What each value of the header is the first time.
    let mut first: FxHashMap<Value, Value> = FxHashMap::default();
    function[entrance].insts.pop();
    for value in function[header].insts.clone() {
        if function[value].op == Op::PHI {
            first.insert(value, function.arg(value, way_in));
            continue;
        }
        let copy = function.duplicate(value);
        function.args_mut(copy).iter_mut().for_each(|arg| *arg = *first.get(arg).unwrap_or(arg));
        function[entrance].insts.push(copy);
        first.insert(value, copy);
    }
    function.remove_pred(entrance, header);
    // The body is the new header, and merges the first value with the later ones.
    let mut merged: FxHashMap<Value, Value> = FxHashMap::default();
    let mut added = Vec::new();
    let mut update = |function: &mut Function, user: Value, index: usize| {
        let arg = function.arg(user, index);
        let Some(&initial) = first.get(&arg) else { return };
        function.args_mut(user)[index] = *merged.entry(arg).or_insert_with(|| {
            added.push(function.create(
                Op::PHI,
                function.ty(arg),
                &[arg, initial],
                Default::default(),
                0,
                function[arg].source,
            ));
            added[added.len() - 1]
        });
    };
    for &block in &loops.blocks(this)[1..] {
        for user in Values::from_slice(&function[block].insts[function.phis(block).len()..]) {
            (0..function.args(user).len()).for_each(|index| update(function, user, index));
        }
        for succ in function[block].succs.clone() {
            let index = function.pred_index(block, succ);
            Values::from_slice(function.phis(succ)).into_iter().for_each(|phi| update(function, phi, index));
        }
    }
    succs.iter().for_each(|&succ: &Block| {
        function.add_pred_like(header, entrance, succ, |arg| *first.get(&arg).unwrap_or(&arg))
    });
    function[entrance].succs = succs;
    function[body].insts.splice(0..0, added);
}
