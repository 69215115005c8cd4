//! Unrolls the loops that run a small, constant number of times, so that their indices become constants.

use super::Context;
use super::canonical::{canonicalize_loops, has_cycle};
use super::close_loops::close_loops;
use crate::edges::Values;
use crate::inst::Unroll;
use crate::{Block, BlockData, DomTree, Function, Loop, LoopForest, Op, Value, evaluate};

/// The most instructions that a loop may become: any loop, one that indexes a slot, and one that asks for it.
const BUDGETS: [usize; 3] = [256, 2048, 16384];
const MOST_TRIPS: usize = 256;

/// Unrolls one level of each nest completely. Returns whether it did, and then [`simplify`](super::simplify) must
/// follow, to fold the exit tests and remove the loop that is left.
pub fn unroll_loops(_: &Context, function: &mut Function) -> bool {
    if !has_cycle(function) {
        return false;
    }
    let (dominators, loops) = canonicalize_loops(function);
    let mut holds_another = vec![false; loops.iter().len()];
    let mut chosen = Vec::new();
    for this in loops.iter().rev() {
        let trips = (!holds_another[this.index()]).then(|| trips(function, &dominators, &loops, this)).flatten();
        chosen.extend(trips.map(|trips| (this, trips)));
        if let Some(parent) = loops.parent(this) {
            holds_another[parent.index()] |= holds_another[this.index()] || trips.is_some();
        }
    }
    if chosen.is_empty() {
        return false;
    }
    close_loops(function, &dominators, &loops);
    let mut copies: Vec<Value> = (0..function.value_count() as u32).map(Value).collect();
    for (this, trips) in chosen {
        let mut entrance = loops.preheader(function, this);
        for _ in 0..trips {
            entrance = peel(function, &loops, this, entrance, &mut copies);
        }
    }
    true
}

/// How often the header runs at most, if that is known and the loop is worth unrolling.
fn trips(function: &Function, dominators: &DomTree, loops: &LoopForest, this: Loop) -> Option<usize> {
    let (header, latch, blocks) = (loops.header(this), loops.latch(function, this), loops.blocks(this));
    if blocks.len() > BUDGETS[2] / 16 {
        return None;
    }
    let own = || blocks.iter().copied().filter(|&block| loops.of(block) == Some(this));
    let asks = |wish: Unroll| own().any(|block| function[function.terminator(block)].payload == wish as u64);
    let insts = || blocks.iter().flat_map(|&block| &function[block].insts[function.phis(block).len()..]);
    let budget = match () {
        _ if asks(Unroll::Never) => return None,
        _ if asks(Unroll::Fully) => BUDGETS[2],
        _ if insts().any(|&value| indexes_slot(function, value)) => BUDGETS[1],
        _ if own().count() == blocks.len() => BUDGETS[0],
        _ => return None,
    };
    let most = (budget / insts().count() + 1).min(MOST_TRIPS + 1);
    let back = function.pred_index(latch, header);
    let count = |block: Block, counter: Value| {
        let stays = |condition: u64| loops.contains(this, function[block].succs[usize::from(condition == 0)]);
        let mut state = function.as_constant(function.arg(counter, 1 - back))?;
        for trips in 1..=most {
            if !stays(value_at(function, function.condition(block)?, counter, state, 0)?) {
                return Some(trips);
            }
            state = value_at(function, function.arg(counter, back), counter, state, 0)?;
        }
        None
    };
    let leaves = |&block: &Block| function[block].succs.iter().any(|&succ| !loops.contains(this, succ));
    let mut tests = own().filter(leaves).filter(|&block| dominators.dominates(block, latch));
    tests.find_map(|block| function.phis(header).iter().find_map(|&counter| count(block, counter)))
}

fn indexes_slot(function: &Function, value: Value) -> bool {
    let step = |&pointer: &Value| {
        matches!(function[pointer].op, Op::PTRADD | Op::ADDRSPACECAST).then(|| function.arg(pointer, 0))
    };
    function[value].op == Op::PTRADD
        && function.as_constant(function.arg(value, 1)).is_none()
        && std::iter::successors(Some(value), step).take(8).any(|base| function[base].op == Op::ALLOCA)
}

/// What a value is when `counter` is `state`, if it depends on nothing else.
fn value_at(function: &Function, value: Value, counter: Value, state: u64, depth: u32) -> Option<u64> {
    match function[value].op {
        _ if value == counter => Some(state),
        Op::CONSTANT => Some(function[value].payload),
        op if depth < 4 && op != Op::PHI => {
            let operand = |&arg: &Value| Some((function.ty(arg), value_at(function, arg, counter, state, depth + 1)?));
            let operands: smallvec::SmallVec<[_; 3]> =
                function.args(value).iter().map(operand).collect::<Option<_>>()?;
            evaluate(op, function.info(value), function.ty(value), &operands, function.denormals)
        }
        _ => None,
    }
}

/// Puts a copy of a closed loop's body between `entrance` and the loop, and gives the block that now leads into it.
///
/// `copies` maps the values of other loops, and of none, to themselves, as far as this loop can see them.
fn peel(function: &mut Function, loops: &LoopForest, this: Loop, entrance: Block, copies: &mut Vec<Value>) -> Block {
    let (header, blocks, first) = (loops.header(this), loops.blocks(this), function.blocks.len() as u32);
    let copy_of = |block: Block| Block(first + loops.position(block) - loops.position(header));
    let (way_in, phis) = (function.pred_index(entrance, header), Values::from_slice(function.phis(header)));
    let latch = function[header].preds[1 - way_in];
    copies.extend((copies.len() as u32..function.value_count() as u32).map(Value));
    phis.iter().for_each(|&phi| copies[phi.index()] = function.arg(phi, way_in));
    for &block in blocks {
        let BlockData { insts, preds, succs } = function[block].clone();
        let copy = |&value: &Value| {
            copies[value.index()] = function.duplicate(value);
            copies[value.index()]
        };
        let insts = insts[if block == header { phis.len() } else { 0 }..].iter().map(copy).collect();
        let preds = if block == header { [entrance][..].into() } else { preds.into_iter().map(copy_of).collect() };
        let inside = |succ: Block| if succ != header && loops.contains(this, succ) { copy_of(succ) } else { succ };
        function.blocks.push(BlockData { insts, preds, succs: succs.into_iter().map(inside).collect() });
    }
    for &block in blocks {
        for value in function[copy_of(block)].insts.clone() {
            function.args_mut(value).iter_mut().for_each(|arg| *arg = copies[arg.index()]);
        }
        for exit in function[block].succs.clone().into_iter().filter(|&succ| !loops.contains(this, succ)) {
            function.add_pred_like(block, copy_of(block), exit, |arg| copies[arg.index()]);
        }
    }
    for phi in phis {
        function.args_mut(phi)[way_in] = copies[function.arg(phi, 1 - way_in).index()];
    }
    function.replace_succ(entrance, header, copy_of(header));
    function[header].preds[way_in] = copy_of(latch);
    copy_of(latch)
}
