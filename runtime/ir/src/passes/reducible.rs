//! Makes a graph reducible: a cycle with several entries gets one header, which passes control to the right one.
//!
//! No block is duplicated, and whatever dominated a block still does, so only the entries' phis need work.

use crate::edges::Values;
use crate::{Block, DomTree, Function, Op, Type, Value};

/// Gives a header to each of the outermost cycles that lack one. Those within them may need another call.
pub(super) fn add_headers(function: &mut Function, dominators: &DomTree) {
    let forward = |from: Block, to: Block| !dominators.dominates(to, from);
    // Kosaraju's algorithm, on the graph without the back edges of natural loops.
    let mut components = vec![Block::NONE; function.blocks.len()];
    let mut ranks = vec![0; function.blocks.len()];
    for (root, rank) in crate::reverse_postorder(function).into_iter().zip(0..) {
        ranks[root.index()] = rank;
        let mut work = vec![root];
        while let Some(block) = work.pop() {
            if components[block.index()] == Block::NONE {
                components[block.index()] = root;
                work.extend(function[block].preds.iter().filter(|&&pred| forward(pred, block)));
            }
        }
    }
    let is_entry = |&block: &Block| {
        let from_outside =
            |&pred: &Block| forward(pred, block) && components[pred.index()] != components[block.index()];
        function[block].preds.iter().any(from_outside)
    };
    let mut entries: Vec<Block> = function.block_ids().filter(is_entry).collect();
    entries.sort_by_key(|entry| components[entry.index()]);
    for entries in entries.chunk_by(|a, b| components[a.index()] == components[b.index()]).filter(|run| run.len() > 1) {
        let component = components[entries[0].index()];
        let old = |block: Block| block.index() < components.len();
        let mut ways = Vec::new();
        for &entry in entries {
            for inside in [false, true] {
                // An edge that goes on through the cycle can stay, so that one trip still passes several entries.
                let chosen = |pred: Block| {
                    old(pred)
                        && forward(pred, entry)
                        && (components[pred.index()] == component) == inside
                        && (!inside || ranks[pred.index()] > ranks[entry.index()])
                };
                if function[entry].preds.iter().any(|&pred| chosen(pred)) {
                    ways.push((function.merge_edges(entry, chosen), entry));
                }
            }
        }
        dispatch(function, entries, &ways);
    }
}

/// `ways` are the blocks that jump to the entries, each with its entry.
fn dispatch(function: &mut Function, entries: &[Block], ways: &[(Block, Block)]) {
    let header = function.add_block();
    let mut arrivals = Vec::new();
    for &entry in entries {
        let mut merged = Values::new();
        for phi in Values::from_slice(function.phis(entry)) {
            let undef = function.undef(function.ty(phi));
            let arg = |&(way, to): &(Block, Block)| match to == entry {
                true => function.arg(phi, function.pred_index(way, entry)),
                false => undef,
            };
            let args: Values = ways.iter().map(arg).collect();
            merged.push(function.append(header, Op::PHI, function.ty(phi), &args));
        }
        arrivals.push(merged);
    }
    let number = |function: &mut Function, entry: Block| function.constant(Type::I32, entry.0.into());
    let choices: Values = ways.iter().map(|&(_, entry)| number(function, entry)).collect();
    let choice = function.append(header, Op::PHI, Type::I32, &choices);
    for &(way, entry) in ways {
        function.remove_pred(way, entry);
        function[way].succs.clear();
        function.link(way, header);
    }
    let mut at = header;
    for (index, (&entry, merged)) in entries.iter().zip(arrivals).enumerate() {
        for (phi, arg) in Values::from_slice(function.phis(entry)).into_iter().zip(merged) {
            let args: Vec<Value> = function.args(phi).iter().copied().chain([arg]).collect();
            function.set_args(phi, &args);
        }
        if index + 1 == entries.len() {
            function.jump(at, entry);
        } else {
            let (wanted, next) = (number(function, entry), function.add_block());
            let hit = function.append(at, Op::ICMP_EQ, Type::I1, &[choice, wanted]);
            function.branch(at, hit, entry, next);
            at = next;
        }
    }
}
