//! Places phis for the cells, at the iterated dominance frontiers of their stores (Cytron and others, 1991).

use smallvec::SmallVec;

use super::cells::Cells;
use crate::{Block, DomTree, Flags, Function, Op, Value};

/// Adds the phis at the start of their blocks, with `pending` for each operand. Gives each block's, with their cells.
pub(super) fn place_phis(
    function: &mut Function,
    dominators: &DomTree,
    cells: &Cells,
    pending: Value,
) -> Vec<Vec<(Value, usize)>> {
    let placement = function.placement();
    // A cell needs no phi unless some block reads it before it writes it.
    let mut crosses = vec![false; cells.cells.len()];
    let mut writers = vec![SmallVec::<[Block; 4]>::new(); cells.cells.len()];
    // If the first store comes before every such read, then only the blocks that it dominates need a phi.
    let mut confined = vec![true; cells.cells.len()];
    for touch in &cells.touches {
        let block = placement[touch.inst.index()];
        for cell in touch.read.map_or(0..0, |place| cells.within(place, touch.bytes)) {
            crosses[cell] |= writers[cell].last() != Some(&block);
            confined[cell] &= writers[cell].first().is_some_and(|&first| dominators.dominates(first, block));
        }
        for cell in touch.written.map_or(0..0, |place| cells.within(place, touch.bytes)) {
            if writers[cell].last() != Some(&block) {
                writers[cell].push(block);
            }
        }
    }
    let frontiers = frontiers(function, dominators);
    let mut phis = vec![Vec::<(Value, usize)>::new(); function.blocks.len()];
    for (cell, mut work) in writers.into_iter().enumerate().filter(|&(cell, _)| crosses[cell]) {
        let scope = if confined[cell] { work[0] } else { Function::ENTRY };
        while let Some(block) = work.pop() {
            for &join in frontiers[block.index()].iter().filter(|&&it| it != scope && dominators.dominates(scope, it)) {
                if phis[join.index()].last().is_none_or(|&(_, other)| other != cell) {
                    let args = crate::edges::Values::from_elem(pending, function[join].preds.len());
                    let source = function[function[join].insts[0]].source;
                    let phi = function.create(Op::PHI, cells.cells[cell].ty, &args, Flags::empty(), 0, source);
                    phis[join.index()].push((phi, cell));
                    work.push(join);
                }
            }
        }
    }
    for (block, phis) in function.blocks.iter_mut().zip(&phis) {
        block.insts.splice(0..0, phis.iter().map(|&(phi, _)| phi));
    }
    phis
}

fn frontiers(function: &Function, dominators: &DomTree) -> Vec<SmallVec<[Block; 4]>> {
    let mut frontiers = vec![SmallVec::new(); function.blocks.len()];
    for &join in dominators.preorder().iter().filter(|&&join| function[join].preds.len() > 1) {
        for &pred in &function[join].preds {
            let above = std::iter::successors(Some(pred), |&block| dominators.parent(block));
            for block in above.take_while(|&block| Some(block) != dominators.parent(join)) {
                if frontiers[block.index()].last() == Some(&join) {
                    break;
                }
                frontiers[block.index()].push(join);
            }
        }
    }
    frontiers
}
