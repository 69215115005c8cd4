//! The driver that passes stand on: one walk in dominator order, which rebuilds every block.

use crate::{Block, Builder, DomTree, Function, Inst, Known, Op, Value};

/// The options of a [`rewrite`].
#[derive(Clone, Copy, Default)]
pub struct Rewrite<'a> {
    /// The function's dominator tree, if the caller has it already.
    pub dominators: Option<&'a DomTree>,
    /// For each block, the nearest dominator whose values it may reuse; `Block::NONE` for its immediate one.
    pub numbering_parents: Option<&'a [Block]>,
    /// Keep a phi even if its operands are all the same value, as loop-closed form needs.
    pub keep_phis: bool,
    /// Folds make no operation of a kind that was not there, so legal code stays legal.
    pub keep_operations: bool,
    /// A branch on a constant becomes a jump, and blocks that this cuts off are emptied and unlinked.
    pub prune_branches: bool,
    /// An instruction whose operands stay the same is neither folded nor numbered, which takes far less time.
    pub only_changes: bool,
}

/// Calls `visit` on each instruction of each reachable block, with its operands already replaced.
///
/// `visit` may build instructions, which go before the one it was given. If it returns a value, that replaces the
/// instruction. If not, the instruction stays, folded and numbered. It must keep terminators. The operands of a phi
/// that come by back edges are replaced only at the end.
pub fn rewrite(function: &mut Function, options: Rewrite, mut visit: impl FnMut(&mut Builder, Value) -> Option<Value>) {
    let (computed, narrowed);
    let dominators = match options.dominators {
        Some(given) => given,
        None => {
            computed = DomTree::new(function);
            &computed
        }
    };
    let scopes = match options.numbering_parents {
        Some(parents) => {
            narrowed = DomTree::from_parents(parents.len(), dominators.preorder(), |block| {
                parents[block.index()].some().or(dominators.parent(block)).unwrap_or(Function::ENTRY)
            });
            &narrowed
        }
        None => dominators,
    };
    // The spare entry stands for absent operands and for new values, which are never replaced.
    let spare = function.value_count();
    let mut forward = vec![Value::NONE; spare + 1];
    let mut pending = Vec::new();
    let expected = function.blocks.iter().map(|block| block.insts.len()).sum::<usize>()
        >> if options.only_changes { 2 } else { 0 };
    let mut b = Builder::new(function, scopes, expected);
    b.keep_operations = options.keep_operations;
    for &block in dominators.preorder() {
        if options.prune_branches && is_cut_off(&b, dominators, block) {
            b[block].insts.clear();
            std::mem::take(&mut b[block].succs).into_iter().for_each(|succ| b.remove_pred(block, succ));
            continue;
        }
        let insts = b.enter(block);
        for &value in &insts {
            let Inst { source, count, inline, .. } = b[value];
            let stays = |all: u32, arg: &Value| all & forward[arg.index().min(spare)].0;
            let may_change = count > 3 || inline.iter().fold(Value::NONE.0, stays) != Value::NONE.0;
            let changed = may_change && b.forward_args(value, &mut forward) || !options.only_changes;
            b.source = source;
            b.unchanged = if changed { Value::NONE } else { value };
            let result = match visit(&mut b, value) {
                Some(replacement) => replacement,
                None if !changed => b.place(value),
                None if b[value].op == Op::PHI => b.keep_phi(value, options.keep_phis),
                None => b.keep(value),
            };
            if result != value {
                forward[value.index()] = result;
            }
        }
        b.leave(insts);
        if b[block].preds.iter().any(|&pred| dominators.position(pred) >= dominators.position(block)) {
            pending.push(block);
        }
        if options.prune_branches {
            prune(&mut b, block);
        }
    }
    for block in pending {
        for at in 0..function.phis(block).len() {
            let phi = function[block].insts[at];
            function.forward_args(phi, &mut forward);
        }
    }
}

fn is_cut_off(function: &Function, dominators: &DomTree, block: Block) -> bool {
    dominators.parent(block).is_some_and(|parent| {
        function[parent].insts.is_empty() || function[block].preds.iter().all(|&pred| dominators.dominates(block, pred))
    })
}

fn prune(function: &mut Function, block: Block) {
    let Some(condition) = function.condition(block) else { return };
    let inst = function[condition];
    if matches!(inst.op, Op::CONSTANT | Op::UNDEF) {
        let taken = usize::from(inst.payload == 0);
        let (kept, dropped) = (function[block].succs[taken], function[block].succs[1 - taken]);
        function.set_jump(block, kept);
        function.remove_pred(block, dropped);
    }
}

impl Builder<'_> {
    /// Adds a phi to the block, or gives the one value that it can have.
    pub(crate) fn keep_phi(&mut self, phi: Value, always: bool) -> Value {
        let (mut only, mut several, mut undefined) = (None, false, false);
        let mut known: Option<Known> = None;
        for &arg in self.args(phi).iter().filter(|&&arg| arg != phi) {
            known = Some(known.map_or(self.known(arg), |known| known.either(self.known(arg))));
            if self[arg].op == Op::UNDEF {
                undefined = true;
            } else {
                several |= only.replace(arg).is_some_and(|other| other != arg);
            }
        }
        let ty = self.ty(phi);
        match only {
            None => return self.undef(ty),
            Some(_) if several => {}
            Some(only) if self.is_leaf(only) => return only,
            Some(_) if always => {}
            Some(only) => {
                let above = |home| home != self.block() && (!undefined || self.scopes.dominates(home, self.block()));
                if self.home(only).is_some_and(above) {
                    return only;
                }
            }
        }
        self.assume(phi, known.unwrap_or(Known::NOTHING));
        self.place(phi)
    }
}
