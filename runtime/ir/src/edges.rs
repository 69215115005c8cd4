//! Edits to the control-flow graph that keep phis, predecessors and successors in step.

use smallvec::SmallVec;

use crate::{Block, BlockData, Flags, Function, Op, Type, Value};

/// A short list of operands.
pub(crate) type Values = SmallVec<[Value; 8]>;

impl Function {
    /// Adds an empty block.
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default());
        Block(self.blocks.len() as u32 - 1)
    }

    /// The phis of a block.
    pub fn phis(&self, block: Block) -> &[Value] {
        let insts = &self[block].insts;
        &insts[..insts.iter().take_while(|&&value| self[value].op == Op::PHI).count()]
    }

    /// The last instruction of a block.
    pub fn terminator(&self, block: Block) -> Value {
        self[block].insts.last().copied().unwrap_or(Value::NONE)
    }

    /// The condition of a block that ends in `br_if`.
    pub fn condition(&self, block: Block) -> Option<Value> {
        (self[block].succs.len() == 2).then(|| self.arg(self.terminator(block), 0))
    }

    /// Which predecessor of `to` the block `from` is, and so which operand of its phis comes from there.
    ///
    /// # Panics
    /// If there is no such edge.
    pub fn pred_index(&self, from: Block, to: Block) -> usize {
        self[to].preds.iter().position(|&pred| pred == from).expect("the edge exists")
    }

    /// Adds a phi to a block, with an operand for each predecessor.
    pub fn add_phi(&mut self, block: Block, ty: Type, args: &[Value]) -> Value {
        let source = self[block].insts.first().map_or(0, |&first| self[first].source);
        let phi = self.create(Op::PHI, ty, args, Flags::empty(), 0, source);
        self[block].insts.insert(0, phi);
        phi
    }

    /// Ends a block with `br`. The phis of `to` are the caller's to extend.
    pub fn jump(&mut self, from: Block, to: Block) {
        self.append(from, Op::BR, Type::VOID, &[]);
        self.link(from, to);
    }

    /// Ends a block with `br_if` to two different blocks. Their phis are the caller's to extend.
    pub fn branch(&mut self, from: Block, condition: Value, if_true: Block, if_false: Block) {
        self.append(from, Op::BR_IF, Type::VOID, &[condition]);
        self.link(from, if_true);
        self.link(from, if_false);
    }

    pub(crate) fn link(&mut self, from: Block, to: Block) {
        self[from].succs.push(to);
        self[to].preds.push(from);
    }

    /// Makes `new` a predecessor of `to`, whose phis take from it a `translation` of what they take from `model`.
    pub(crate) fn add_pred_like(&mut self, model: Block, new: Block, to: Block, translation: impl Fn(Value) -> Value) {
        let index = self.pred_index(model, to);
        for phi in Values::from_slice(self.phis(to)) {
            let mut args = Values::from_slice(self.args(phi));
            args.push(translation(args[index]));
            self.set_args(phi, &args);
        }
        self[to].preds.push(new);
    }

    /// Makes `to` forget its predecessor `from`, in its phis too. The successors of `from` stay as they are.
    pub fn remove_pred(&mut self, from: Block, to: Block) {
        let index = self.pred_index(from, to);
        self[to].preds.swap_remove(index);
        for at in 0..self.phis(to).len() {
            let phi = self[to].insts[at];
            let args = self.args_mut(phi);
            let last = args.len() - 1;
            args.swap(index, last);
            if last > 3 {
                self[phi].count -= 1;
            } else {
                let kept = Values::from_slice(&args[..last]);
                self.set_args(phi, &kept);
            }
        }
    }

    /// Turns the terminator of a block into `br`, with `to` as its only successor. No predecessor list changes.
    pub(crate) fn set_jump(&mut self, block: Block, to: Block) {
        let terminator = self.terminator(block);
        self.set_op(terminator, Op::BR);
        self.set_args(terminator, &[]);
        self[block].succs.clear();
        self[block].succs.push(to);
    }

    pub(crate) fn replace_pred(&mut self, block: Block, old: Block, new: Block) {
        let index = self.pred_index(old, block);
        self[block].preds[index] = new;
    }

    pub(crate) fn replace_succ(&mut self, block: Block, old: Block, new: Block) {
        self[block].succs.iter_mut().filter(|succ| **succ == old).for_each(|succ| *succ = new);
    }

    /// Puts a new block on an edge.
    pub fn split_edge(&mut self, from: Block, to: Block) -> Block {
        let middle = self.add_block();
        self.append(middle, Op::BR, Type::VOID, &[]);
        self[middle].preds.push(from);
        self[middle].succs.push(to);
        self.replace_succ(from, to, middle);
        self.replace_pred(to, from, middle);
        middle
    }

    /// Leads the edges into `to` from the predecessors that are `chosen` through one new block.
    pub fn merge_edges(&mut self, to: Block, chosen: impl Fn(Block) -> bool) -> Block {
        let middle = self.add_block();
        let preds = std::mem::take(&mut self[to].preds);
        for at in 0..self.phis(to).len() {
            let phi = self[to].insts[at];
            let (mut moved, mut kept) = (Values::new(), Values::new());
            for (&pred, &arg) in preds.iter().zip(self.args(phi)) {
                if chosen(pred) { moved.push(arg) } else { kept.push(arg) }
            }
            let same = moved.first().copied().filter(|&first| moved.iter().all(|&arg| arg == first));
            kept.push(same.unwrap_or_else(|| self.append(middle, Op::PHI, self.ty(phi), &moved)));
            self.set_args(phi, &kept);
        }
        for pred in preds {
            if chosen(pred) {
                self.replace_succ(pred, to, middle);
                self[middle].preds.push(pred);
            } else {
                self[to].preds.push(pred);
            }
        }
        self.jump(middle, to);
        middle
    }

    /// Makes the edges that leave `old` leave `new`, which has none, instead.
    pub(crate) fn move_succs(&mut self, old: Block, new: Block) {
        let succs = std::mem::take(&mut self[old].succs);
        succs.iter().for_each(|&succ| self.replace_pred(succ, old, new));
        self[new].succs = succs;
    }

    /// Keeps the blocks of `order`, and numbers them so. No edge may lead to one that is left out.
    pub fn reorder_blocks(&mut self, order: &[Block]) {
        let mut renumbered = vec![Block::NONE; self.blocks.len()];
        for (new, old) in order.iter().enumerate() {
            renumbered[old.index()] = Block(new as u32);
        }
        for block in self.block_ids().filter(|block| renumbered[block.index()] == Block::NONE) {
            for succ in std::mem::take(&mut self[block].succs) {
                if renumbered[succ.index()] != Block::NONE {
                    self.remove_pred(block, succ);
                }
            }
        }
        self.blocks = order.iter().map(|&old| std::mem::take(&mut self[old])).collect();
        for block in &mut self.blocks {
            block.preds.iter_mut().chain(&mut block.succs).for_each(|edge| *edge = renumbered[edge.index()]);
        }
    }

    /// Replaces the operands of one instruction, and says whether any changed.
    #[inline]
    pub(crate) fn forward_args(&mut self, value: Value, forward: &mut [Value]) -> bool {
        let is_replaced = |arg: &Value| forward.get(arg.index()).is_some_and(|&next| next != Value::NONE);
        let inst = &self[value];
        let changes = if inst.count <= 3 {
            inst.inline.iter().any(is_replaced)
        } else {
            self.args(value).iter().any(is_replaced)
        };
        if changes {
            self.args_mut(value).iter_mut().for_each(|arg| *arg = resolve(forward, *arg));
            self.unsettle(value);
        }
        changes
    }

    /// Replaces each operand `v` by `forward[v]`, and so on, until that is `Value::NONE` or beyond the table.
    pub fn forward_operands(&mut self, forward: &mut [Value]) {
        for block in self.block_ids() {
            let insts = std::mem::take(&mut self[block].insts);
            for &value in &insts {
                self.forward_args(value, forward);
            }
            self[block].insts = insts;
        }
    }
}

/// Follows a chain of replacements to its end, and shortens it.
#[inline]
pub(crate) fn resolve(forward: &mut [Value], value: Value) -> Value {
    let mut end = value;
    while let Some(next) = forward.get(end.index()).and_then(|next| next.some()) {
        end = next;
    }
    let mut link = value;
    while link != end {
        link = std::mem::replace(&mut forward[link.index()], end);
    }
    end
}
