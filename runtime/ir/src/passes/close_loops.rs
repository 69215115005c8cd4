//! Loop-closed SSA form: a value leaves the loop that made it only through a phi.
//!
//! A block sees the same instance of a value as its immediate dominator does, unless that dominator is in a loop with
//! the definition and the block is not. Only at such a *gate* can a phi be needed.

use rustc_hash::FxHashMap;

use crate::edges::Values;
use crate::{Block, DomTree, Flags, Function, Loop, LoopForest, Op, Value};

struct Closer<'a> {
    dominators: &'a DomTree,
    loops: &'a LoopForest,
    /// The block of each value that is made in a loop.
    placement: Vec<Block>,
    /// For each block the nearest gate that dominates it, with the outermost loop that is left there.
    gates: Vec<(Block, Loop)>,
    phis: FxHashMap<(Value, Block), Value>,
    /// Each new phi, with its block and the value that it carries.
    made: Vec<(Value, Block, Value)>,
}

pub(super) fn close_loops(function: &mut Function, dominators: &DomTree, loops: &LoopForest) {
    if loops.is_empty() {
        return;
    }
    let mut gates = vec![(Block::NONE, Loop::NONE); function.blocks.len()];
    for &block in dominators.preorder() {
        let Some(parent) = dominators.parent(block) else { continue };
        let around = std::iter::successors(loops.of(parent), |&inner| loops.parent(inner));
        let left = around.take_while(|&this| !loops.contains(this, block)).last();
        gates[block.index()] = left.map_or(gates[parent.index()], |left| (block, left));
    }
    let mut placement = vec![Block::NONE; function.value_count()];
    for block in function.block_ids().filter(|&block| loops.of(block).is_some()) {
        function[block].insts.iter().for_each(|value| placement[value.index()] = block);
    }
    let mut closer = Closer { dominators, loops, placement, gates, phis: FxHashMap::default(), made: Vec::new() };
    for &block in dominators.preorder() {
        // The operands of a header's phis come from below it, and so perhaps from behind a gate.
        let behind_gate = closer.gates[block.index()].0 != Block::NONE;
        let count = if behind_gate { function[block].insts.len() } else { function.phis(block).len() };
        for at in 0..count {
            let value = function[block].insts[at];
            for index in 0..function.args(value).len() {
                let used_in = if function[value].op == Op::PHI { function[block].preds[index] } else { block };
                let arg = function.arg(value, index);
                if closer.placement[arg.index()] != Block::NONE {
                    function.args_mut(value)[index] = closer.seen_from(function, arg, used_in);
                }
            }
        }
    }
    let mut done = 0;
    while let Some(&(phi, block, value)) = closer.made.get(done) {
        let preds = function[block].preds.clone();
        let args: Values = preds.into_iter().map(|pred| closer.seen_from(function, value, pred)).collect();
        function.set_args(phi, &args);
        done += 1;
    }
    closer.made.sort_by_key(|&(_, block, _)| block);
    for run in closer.made.chunk_by(|a, b| a.1 == b.1) {
        function[run[0].1].insts.splice(0..0, run.iter().map(|&(phi, ..)| phi));
    }
}

impl Closer<'_> {
    /// What stands for `value` in `block`.
    fn seen_from(&mut self, function: &mut Function, value: Value, block: Block) -> Value {
        let Some(home) = self.placement[value.index()].some() else { return value };
        if self.loops.of(home).is_none_or(|around| self.loops.contains(around, block)) {
            return value;
        }
        let (mut gate, mut left) = self.gates[block.index()];
        while !self.loops.contains(left, home) {
            let Some(above) = self.dominators.parent(gate) else { return value };
            (gate, left) = self.gates[above.index()];
        }
        *self.phis.entry((value, gate)).or_insert_with(|| {
            let phi = function.create(Op::PHI, function.ty(value), &[], Flags::empty(), 0, function[value].source);
            function.assume(phi, function.known(value));
            self.made.push((phi, gate, value));
            phi
        })
    }
}
