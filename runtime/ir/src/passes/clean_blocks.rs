//! Tidies the control-flow graph: no unreachable blocks, no empty steps, no jumps that could be fallen through.

use crate::{Block, Function, Value, reverse_postorder};

/// Returns whether anything changed. If so, the blocks are numbered anew.
pub(crate) fn clean_blocks(function: &mut Function) -> bool {
    let order = reverse_postorder(function);
    let mut changed = order.len() < function.blocks.len();
    if changed {
        function.reorder_blocks(&order);
    }
    let mut emptied = false;
    for block in function.block_ids().rev() {
        emptied |= bypass(function, block);
    }
    let mut forward = Vec::new();
    for block in function.block_ids() {
        while absorb_successor(function, block, &mut forward) {
            emptied = true;
        }
    }
    if !forward.is_empty() {
        function.forward_operands(&mut forward);
    }
    if emptied {
        let kept: Vec<Block> = function.block_ids().filter(|&block| !function[block].insts.is_empty()).collect();
        function.reorder_blocks(&kept);
        changed = true;
    }
    changed
}

/// Removes a block that only jumps on, if it has one way in. With more it is where lanes meet again, and stays.
fn bypass(function: &mut Function, block: Block) -> bool {
    let data = &function[block];
    let (&[_], &[from], &[to]) = (&data.insts[..], &data.preds[..], &data.succs[..]) else { return false };
    if function[from].succs.contains(&to) {
        let (direct, through) = (function.pred_index(from, to), function.pred_index(block, to));
        if function.phis(to).iter().any(|&phi| function.arg(phi, direct) != function.arg(phi, through)) {
            return false;
        }
        function.remove_pred(block, to);
        function.set_jump(from, to);
    } else {
        function.replace_succ(from, block, to);
        function.replace_pred(to, block, from);
    }
    function[block] = Default::default();
    true
}

/// Appends the block that `block` jumps to, if nothing else leads there.
pub(super) fn absorb_successor(function: &mut Function, block: Block, forward: &mut Vec<Value>) -> bool {
    let [next] = function[block].succs[..] else { return false };
    if function[next].preds.len() != 1 {
        return false;
    }
    let phis = function.phis(next);
    for &phi in phis {
        forward.resize(function.value_count(), Value::NONE);
        forward[phi.index()] = function.arg(phi, 0);
    }
    let skipped = phis.len();
    function.move_succs(next, block);
    let absorbed = std::mem::take(&mut function[next]);
    function[block].insts.pop();
    function[block].insts.extend_from_slice(&absorbed.insts[skipped..]);
    true
}
