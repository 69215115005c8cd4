//! If-conversion: short sides of a branch run in any case, and selects choose among their results.

use super::{forget_promises, may_speculate};
use crate::edges::Values;
use crate::passes::Context;
use crate::passes::clean_blocks::{absorb_successor, clean_blocks};
use crate::{Block, Flags, Function, Op, Type, Value, reverse_postorder};

pub(super) fn convert_branches(context: &Context, function: &mut Function) {
    let (mut changed, mut forward) = (false, Vec::new());
    // Inner branches first, so that the block that they leave behind may be the side of an outer one.
    for block in reverse_postorder(function).into_iter().rev() {
        while convert(context, function, block) || join_conditions(context, function, block) {
            changed = true;
            // A long successor waits, or a row of branches would copy it again for each.
            if is_short(context, function, function[block].succs[0]) {
                absorb_successor(function, block, &mut forward);
            }
        }
    }
    if changed {
        function.forward_operands(&mut forward);
        clean_blocks(function);
    }
}

fn is_short(context: &Context, function: &Function, block: Block) -> bool {
    function[block].insts.len() <= 4 * context.target.branch_cost as usize
}

/// What it costs to run a block in vain, if only one edge leads there and nothing forbids it.
fn side_cost(context: &Context, function: &Function, side: Block) -> Option<u32> {
    let (_, body) = function[side].insts.split_last().filter(|_| function[side].preds.len() == 1)?;
    if !is_short(context, function, side) {
        return None;
    }
    let cost = |&value: &Value| {
        let lanes = if function[value].op == Op::LOAD { 1 } else { function.ty(value).lanes() };
        may_speculate(context, function, value).then(|| u32::from(function.info(value).cost) * lanes)
    };
    body.iter().map(cost).sum()
}

/// What it costs to choose between what two edges bring to the phis of `join`.
fn select_cost(function: &Function, join: Block, from: [Block; 2]) -> u32 {
    let [a, b] = from.map(|pred| function.pred_index(pred, join));
    let differs = |&&phi: &&Value| {
        let (x, y) = (function.arg(phi, a), function.arg(phi, b));
        x != y && function[x].op != Op::UNDEF && function[y].op != Op::UNDEF
    };
    // A phi needs a copy about as often as not.
    function.phis(join).iter().filter(differs).map(|&phi| function.ty(phi).bits().div_ceil(32)).sum::<u32>().div_ceil(2)
}

/// Flattens a triangle or a diamond.
fn convert(context: &Context, function: &mut Function, block: Block) -> bool {
    let [yes, no] = function[block].succs[..] else { return false };
    let next = |side: Block| {
        if let ([_], [to]) = (&function[side].preds[..], &function[side].succs[..]) { Some(*to) } else { None }
    };
    // The join, and the blocks that it is entered from if the condition holds and if it does not.
    let (join, from) = match (next(yes), next(no)) {
        (Some(join), _) if join == no => (join, [yes, block]),
        (_, Some(join)) if join == yes => (join, [block, no]),
        (Some(join), Some(other)) if join == other => (join, [yes, no]),
        _ => return false,
    };
    let sides = from.into_iter().filter(|&side| side != block);
    let cost: Option<u32> = sides.clone().map(|side| side_cost(context, function, side)).sum();
    if cost.is_none_or(|cost| cost + select_cost(function, join, from) > context.target.branch_cost) {
        return false;
    }
    let condition = function.arg(function.terminator(block), 0);
    sides.clone().for_each(|side| take_body(function, block, side));
    merge_edges(function, block, condition, join, from);
    function.set_jump(block, join);
    sides.for_each(|side| function[side] = Default::default());
    true
}

/// Turns `if a { if b { goto x } } goto y` into one branch.
fn join_conditions(context: &Context, function: &mut Function, block: Block) -> bool {
    let [yes, no] = function[block].succs[..] else { return false };
    let fits = |&(side, shared): &(Block, Block)| {
        function[side].succs.len() == 2
            && function[side].succs.contains(&shared)
            && side_cost(context, function, side).is_some_and(|cost| {
                cost + select_cost(function, shared, [block, side]) <= context.target.branch_cost / 2
            })
    };
    let Some((side, shared)) = [(yes, no), (no, yes)].into_iter().find(fits) else { return false };
    let [first, mut second] = [block, side].map(|of| function.arg(function.terminator(of), 0));
    let same_way = (function[side].succs[0] == shared) == (yes == shared);
    let other = function[side].succs[usize::from(function[side].succs[0] == shared)];
    take_body(function, block, side);
    merge_edges(function, block, first, shared, if side == yes { [side, block] } else { [block, side] });
    if !same_way {
        let one = function.constant(Type::I1, 1);
        second = add(function, block, Op::XOR, Type::I1, &[second, one]);
    }
    let both = add(function, block, if side == yes { Op::AND } else { Op::OR }, Type::I1, &[first, second]);
    function.set_args(function.terminator(block), &[both]);
    function.replace_succ(block, side, other);
    function.replace_pred(other, side, block);
    function[side] = Default::default();
    true
}

/// Moves all of `side` but its terminator to the end of `block`.
fn take_body(function: &mut Function, block: Block, side: Block) {
    let mut body = std::mem::take(&mut function[side].insts);
    body.pop();
    body.iter().for_each(|&value| forget_promises(function, value));
    let end = function[block].insts.len() - 1;
    function[block].insts.splice(end..end, body);
}

/// Replaces two edges into `join` by one from `block`, where selects stand in for the phis.
fn merge_edges(function: &mut Function, block: Block, condition: Value, join: Block, from: [Block; 2]) {
    let [yes, no] = from.map(|pred| function.pred_index(pred, join));
    for phi in Values::from_slice(function.phis(join)) {
        let (x, y) = (function.arg(phi, yes), function.arg(phi, no));
        let chosen = if x == y { x } else { add(function, block, Op::SELECT, function.ty(phi), &[condition, x, y]) };
        function.args_mut(phi)[yes] = chosen;
    }
    function.remove_pred(from[1], join);
    function.replace_pred(join, from[0], block);
}

fn add(function: &mut Function, block: Block, op: Op, ty: Type, args: &[Value]) -> Value {
    let value = function.create(op, ty, args, Flags::empty(), 0, function[function.terminator(block)].source);
    let end = function[block].insts.len() - 1;
    function[block].insts.insert(end, value);
    value
}
