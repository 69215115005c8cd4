//! Leads an edge past a branch whose outcome it decides, as the first half of `a && b` does when it fails.

use super::Context;
use crate::{Block, DomTree, Function, Op, reverse_postorder};

/// Bypasses the blocks that only branch on a phi, from where that is a constant. Returns whether there was one.
pub fn thread_branches(_: &Context, function: &mut Function) -> bool {
    let only_branches = |block: &Block| match function[*block].insts[..] {
        [phi, _] => function[phi].op == Op::PHI && function.condition(*block) == Some(phi),
        _ => false,
    };
    let mut blocks: Vec<Block> = function.block_ids().filter(only_branches).collect();
    if blocks.is_empty() {
        return false;
    }
    let (uses, dominators) = (function.use_counts(), DomTree::new(function));
    // Bypassing the header of a loop would give the loop a second entry.
    blocks.retain(|&block| {
        function[block].preds.iter().all(|&pred| dominators.position(pred) < dominators.position(block))
    });
    for block in blocks {
        let phi = function[block].insts[0];
        for pred in function[block].preds.clone().into_iter().filter(|_| uses[phi.index()] == 1) {
            let Some(holds) = function.as_constant(function.arg(phi, function.pred_index(pred, block))) else {
                continue;
            };
            let to = function[block].succs[usize::from(holds == 0)];
            if !function[pred].succs.contains(&to) {
                function.add_pred_like(block, pred, to, |arg| arg);
                function.remove_pred(pred, block);
                function.replace_succ(pred, block, to);
            }
        }
    }
    function.reorder_blocks(&reverse_postorder(function));
    true
}
