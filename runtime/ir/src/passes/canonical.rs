//! Brings control flow into the form that uniformity analysis and structuring rely on.

use super::clean_blocks::clean_blocks;
use super::close_loops::close_loops;
use super::reducible::add_headers;
use super::remove_dead_code;
use crate::edges::Values;
use crate::{Block, DomTree, Function, LoopForest, Op, Type};

/// Makes `unreachable` trap first, as `-trap-unreachable` asks.
pub fn trap_before_unreachable(function: &mut Function) {
    for block in function.block_ids() {
        let end = function.terminator(block);
        let traps = matches!(function[block].insts[..], [.., before, _] if function[before].op == Op::TRAP);
        if function[end].op == Op::UNREACHABLE && !traps {
            function.set_op(end, Op::TRAP);
            function.append(block, Op::UNREACHABLE, Type::VOID, &[]);
        }
    }
}

/// Afterwards:
///
/// - The graph is reducible, and every loop has a preheader and one latch.
/// - One block returns, it is the last, and every other reaches it. So `unreachable` jumps there, and an endless loop
///   has an exit that is never taken.
/// - A value made in a loop is used outside it only by phis on the loop's exits.
/// - The blocks are numbered so that those of a loop are together, and only back edges lead to a lower number.
pub fn canonicalize_control_flow(function: &mut Function) {
    drop_impossible_edges(function);
    let exit = unify_exits(function);
    if function.blocks.len() == 1 {
        return;
    }
    let (mut dominators, mut loops) = canonicalize_loops(function);
    if add_exits(function, &loops, exit) {
        dominators = DomTree::new(function);
        loops = LoopForest::new(function, &dominators);
    }
    close_loops(function, &dominators, &loops);
    let order: Vec<Block> = loops.layout().iter().copied().filter(|&block| block != exit).chain([exit]).collect();
    function.reorder_blocks(&order);
}

/// A branch never goes to a bare `unreachable`. This waits until [`trap_before_unreachable`] has had its turn.
fn drop_impossible_edges(function: &mut Function) {
    if !function.may_contain(Op::UNREACHABLE) {
        return;
    }
    for block in function.block_ids() {
        let [yes, no] = function[block].succs[..] else { continue };
        let is_bare = |&(to, _): &(Block, Block)| function[function[to].insts[0]].op == Op::UNREACHABLE;
        if let Some((dropped, kept)) = [(yes, no), (no, yes)].into_iter().find(is_bare) {
            function.set_jump(block, kept);
            function.remove_pred(block, dropped);
        }
    }
    if clean_blocks(function) {
        remove_dead_code(function);
    }
}

/// False only if the function has no cycle.
pub(super) fn has_cycle(function: &Function) -> bool {
    function.block_ids().any(|block| function[block].succs.iter().any(|&succ| succ <= block))
}

/// Makes the graph reducible, gives each loop a preheader and one latch, and returns the analyses of the result.
pub(super) fn canonicalize_loops(function: &mut Function) -> (DomTree, LoopForest) {
    loop {
        let dominators = DomTree::new(function);
        let loops = LoopForest::new(function, &dominators);
        let before = function.blocks.len();
        if !loops.is_reducible() {
            add_headers(function, &dominators);
            continue;
        }
        for this in loops.iter() {
            let header = loops.header(this);
            let inside = |pred: Block| loops.contains(this, pred);
            // A latch that is in an inner loop would leave that loop and repeat this one in a single step.
            let latches = function[header].preds.iter().filter(|&&pred| inside(pred));
            let one_latch = latches.map(|&latch| loops.of(latch)).eq([Some(this)]);
            let entrances = function[header].preds.iter().filter(|&&pred| !inside(pred));
            if !entrances.map(|&pred| function[pred].succs.len()).eq([1]) {
                function.merge_edges(header, |pred| !inside(pred));
            }
            if !one_latch {
                function.merge_edges(header, inside);
            }
        }
        if function.blocks.len() == before {
            return (dominators, loops);
        }
    }
}

/// Returns the one block that ends in `ret`, which nothing reaches if the function only loops.
fn unify_exits(function: &mut Function) -> Block {
    let ends: Vec<Block> = function.block_ids().filter(|&block| function[block].succs.is_empty()).collect();
    let returns = |function: &Function, block: Block| function[function.terminator(block)].op == Op::RET;
    let model = ends.iter().find(|&&block| returns(function, block)).map(|&block| function.terminator(block));
    if let [only] = ends[..] {
        function.set_op(function.terminator(only), Op::RET);
        if has_no_endless_loop(function, only) {
            return only;
        }
    }
    let exit = function.add_block();
    let mut results = Values::new();
    for index in 0..model.map_or(0, |model| function.args(model).len()) {
        let ty = model.map_or(Type::VOID, |model| function.ty(function.arg(model, index)));
        let undef = function.undef(ty);
        let result = |&end: &Block| function.args(function.terminator(end)).get(index).copied().unwrap_or(undef);
        let args: Values = ends.iter().map(result).collect();
        results.push(function.append(exit, Op::PHI, ty, &args));
    }
    function.append(exit, Op::RET, Type::VOID, &results);
    for end in ends {
        function.set_jump(end, exit);
        function[exit].preds.push(end);
    }
    exit
}

/// Whether every block reaches `exit`.
fn has_no_endless_loop(function: &Function, exit: Block) -> bool {
    let mut reaches = vec![false; function.blocks.len()];
    let mut work = vec![exit];
    while let Some(block) = work.pop() {
        if !std::mem::replace(&mut reaches[block.index()], true) {
            work.extend(&function[block].preds);
        }
    }
    !reaches.contains(&false)
}

/// Gives each loop that has no exit one to `exit`, which holds only phis and `ret`. Returns whether there was one.
fn add_exits(function: &mut Function, loops: &LoopForest, exit: Block) -> bool {
    let before = function.blocks.len();
    // An endless loop never reaches the latch of another, so it is outermost.
    for this in loops.iter().filter(|&this| loops.parent(this).is_none()) {
        if loops.blocks(this).iter().any(|&block| function[block].succs.iter().any(|&to| !loops.contains(this, to))) {
            continue;
        }
        let latch = function.split_edge(loops.latch(function, this), loops.header(this));
        let (branch, always) = (function.terminator(latch), function.constant(Type::I1, 1));
        function.set_op(branch, Op::BR_IF);
        function.set_args(branch, &[always]);
        function.link(latch, exit);
        for phi in Values::from_slice(function.phis(exit)) {
            let mut args = Values::from_slice(function.args(phi));
            args.push(function.undef(function.ty(phi)));
            function.set_args(phi, &args);
        }
    }
    function.blocks.len() > before
}
