//! Lowers `switch` to branches: a chain with one test for each destination, under a binary search if there are many.

use rustc_hash::FxHashMap;

use crate::{Block, Function, Op, Type, Value};

/// The most ranges that one chain tests.
const LONGEST_CHAIN: usize = 6;

pub(super) struct Switch {
    pub block: Block,
    pub default: Block,
    /// In unsigned order.
    pub cases: Vec<(u64, Block)>,
}

/// Neighbouring cases with one destination.
struct Range {
    first: u64,
    last: u64,
    to: Block,
}

pub(super) fn lower(function: &mut Function, Switch { block, mut default, cases }: Switch) {
    let Some(terminator) = function[block].insts.pop() else { return };
    let value = function.arg(terminator, 0);
    // If no other value can occur, the last case needs no test.
    let covered = function.known(value).max(function.ty(value)).checked_add(1) == Some(cases.len() as u64);
    if let Some(&(last, to)) = cases.last()
        && covered
        && last + 1 == cases.len() as u64
    {
        default = to;
    }
    let mut ranges: Vec<Range> = Vec::new();
    for (case, to) in cases.into_iter().filter(|&(_, to)| to != default) {
        match ranges.last_mut() {
            Some(range) if range.to == to && range.last + 1 == case => range.last = case,
            _ => ranges.push(Range { first: case, last: case, to }),
        }
    }
    // Each destination is reached through a block of its own, so its phis stay as they are.
    let mut landings = FxHashMap::default();
    for to in std::mem::take(&mut function[block].succs) {
        let landing = function.split_edge(block, to);
        function[landing].preds.clear();
        landings.insert(to, landing);
    }
    let mut work = vec![(block, &ranges[..])];
    while let Some((mut at, ranges)) = work.pop() {
        if ranges.len() > LONGEST_CHAIN {
            let (low, high) = ranges.split_at(ranges.len() / 2);
            let below = compare(function, at, Op::ICMP_ULT, value, high[0].first);
            let halves = [function.add_block(), function.add_block()];
            function.branch(at, below, halves[0], halves[1]);
            work.extend(halves.into_iter().zip([low, high]));
            continue;
        }
        for (index, range) in ranges.iter().enumerate() {
            if ranges[..index].iter().any(|earlier| earlier.to == range.to) {
                continue;
            }
            let mut hit = test(function, at, value, range);
            for other in ranges[index + 1..].iter().filter(|other| other.to == range.to) {
                let also = test(function, at, value, other);
                hit = function.append(at, Op::OR, Type::I1, &[hit, also]);
            }
            let next = function.add_block();
            function.branch(at, hit, landings[&range.to], next);
            at = next;
        }
        function.jump(at, landings[&default]);
    }
}

fn compare(function: &mut Function, block: Block, op: Op, value: Value, bits: u64) -> Value {
    let constant = function.constant(function.ty(value), bits);
    function.append(block, op, Type::I1, &[value, constant])
}

fn test(function: &mut Function, block: Block, value: Value, range: &Range) -> Value {
    if range.first == range.last {
        return compare(function, block, Op::ICMP_EQ, value, range.first);
    }
    let ty = function.ty(value);
    let first = function.constant(ty, range.first);
    let distance = function.append(block, Op::SUB, ty, &[value, first]);
    compare(function, block, Op::ICMP_ULE, distance, range.last - range.first)
}
