//! The checks that need a whole function: phis against predecessors, and uses against definitions.

use super::body::Body;
use super::{Reader, switch};
use crate::edges::{Values, resolve};
use crate::{Block, DomTree, Error, Function, LoopForest, Op, Result, Traits, Value};

const NOT_DOMINATED: &str = "this uses a value that is not computed on every path to it";

impl Reader<'_> {
    pub(super) fn finish_function(&mut self) -> Result<()> {
        let body = &mut self.body;
        let function = &mut body.function;
        let entry = &mut function[Function::ENTRY].insts;
        entry.splice(entry.len() - 1..entry.len() - 1, body.hoisted.drain(..));
        let mut places = vec![usize::MAX; function.blocks.len()];
        body.repeated_edges.sort_unstable();
        for block in function.block_ids() {
            let repeats = &body.repeated_edges[body.repeated_edges.partition_point(|&to| to < block)..];
            let edges = function[block].preds.len() + repeats.partition_point(|&to| to == block);
            order_phis(function, block, edges, &body.incoming, &mut places, &mut body.forward)?;
        }
        let dominators = DomTree::new(function);
        check_dominance(function, &dominators, &mut body.forward)?;
        check_aggregates(body, &dominators)?;
        let function = &mut body.function;
        if !body.late_allocas.is_empty() {
            check_late_allocas(function, &dominators, &body.late_allocas)?;
        }
        if body.switches.is_empty() {
            function.reorder_blocks(dominators.preorder());
        } else {
            body.switches.drain(..).for_each(|switch| switch::lower(function, switch));
            function.reorder_blocks(&crate::reverse_postorder(function));
        }
        narrow_joins(function);
        Ok(())
    }
}

/// An edit to an edge takes time for each other edge into its block, so a crowd of them first meets in groups.
fn narrow_joins(function: &mut Function) {
    const LARGEST_GROUP: usize = 256;
    for block in function.block_ids() {
        if function[block].preds.len() > LARGEST_GROUP {
            let mut forward: Vec<Block> = function[block].preds.iter().copied().filter(|&pred| pred < block).collect();
            forward.sort_unstable();
            for group in forward.chunks_exact(LARGEST_GROUP) {
                function.merge_edges(block, |pred| (group[0]..=group[LARGEST_GROUP - 1]).contains(&pred));
            }
        }
    }
}

/// Puts the operands of a block's phis in the order of its predecessors.
fn order_phis(
    function: &mut Function,
    block: Block,
    edges: usize,
    incoming: &[Block],
    places: &mut [usize],
    forward: &mut [Value],
) -> Result<()> {
    for at in 0..function.phis(block).len() {
        let (phi, preds) = (function[block].insts[at], &function[block].preds);
        let problem = |message: &str| Err(Error::new(function[phi].source, format!("this phi {message}")));
        let from = &incoming[function[phi].payload as usize..][..function.args(phi).len()];
        if at == 0 {
            preds.iter().enumerate().for_each(|(place, pred)| places[pred.index()] = place);
        }
        let mut ordered = Values::from_elem(Value::NONE, preds.len());
        for (&arg, pred) in function.args(phi).iter().zip(from) {
            let (arg, place) = (resolve(forward, arg), places[pred.index()]);
            if preds.get(place) != Some(pred) {
                return problem("has a value for a block that does not branch to it");
            }
            // A constant that takes instructions is made anew each time that it is written.
            let made_for_it = |value: Value| function[value].source == function[phi].source && !function.is_leaf(value);
            if ordered[place].some().is_some_and(|other| other != arg && !(made_for_it(other) && made_for_it(arg))) {
                return problem("has two different values for one block");
            }
            ordered[place] = arg;
        }
        if ordered.contains(&Value::NONE) {
            return problem("lacks a value for a block that branches to it");
        }
        if from.len() != edges {
            return problem("must have one value for each edge into its block");
        }
        function[phi].payload = 0;
        function.set_args(phi, &ordered);
    }
    Ok(())
}

/// Replaces the stand-ins for values that were used early, and checks that each definition dominates its uses.
fn check_dominance(function: &mut Function, dominators: &DomTree, forward: &mut [Value]) -> Result<()> {
    let placement = function.placement();
    for &block in dominators.preorder() {
        for at in 0..function[block].insts.len() {
            let value = function[block].insts[at];
            let is_phi = function[value].op == Op::PHI;
            for index in 0..function.args(value).len() {
                let arg = resolve(forward, function.arg(value, index));
                function.args_mut(value)[index] = arg;
                let Some(home) = placement[arg.index()].some() else { continue };
                let used_in = if is_phi { function[block].preds[index] } else { block };
                // Within a block, values are numbered in the order of the text.
                let available = match home == used_in {
                    true => is_phi || arg < value,
                    false => dominators.dominates(home, used_in) || !dominators.is_reachable(used_in),
                };
                if !available {
                    return Err(Error::new(function[value].source, NOT_DOMINATED));
                }
            }
        }
    }
    Ok(())
}

/// An aggregate that no instruction gives is an argument, which is ready everywhere.
fn check_aggregates(body: &Body, dominators: &DomTree) -> Result<()> {
    for used in body.aggregate_uses.iter().filter(|used| dominators.is_reachable(used.block)) {
        if let Some(&(home, at)) = body.aggregates.get(&used.name)
            && !(if home == used.block { at < used.at } else { dominators.dominates(home, used.block) })
        {
            return Err(Error::new(used.source, NOT_DOMINATED));
        }
    }
    Ok(())
}

/// An alloca in a loop gives new memory each time. One slot will do if no address outlives its iteration.
fn check_late_allocas(function: &Function, dominators: &DomTree, allocas: &[(Value, Block)]) -> Result<()> {
    let loops = LoopForest::new(function, dominators);
    let mut origins = vec![Value::NONE; function.value_count()];
    for &(alloca, _) in allocas.iter().filter(|&&(_, block)| loops.of(block).is_some() || !loops.is_reducible()) {
        origins[alloca.index()] = alloca;
    }
    let in_order = || dominators.preorder().iter().flat_map(|&block| &function[block].insts).copied();
    let derives = |value: Value| {
        matches!(function[value].op, Op::PTRADD | Op::ADDRSPACECAST | Op::BITCAST) && function.ty(value).is_pointer()
    };
    for value in in_order().filter(|&value| derives(value)) {
        origins[value.index()] = origins[function.arg(value, 0).index()];
    }
    for value in in_order().filter(|&value| !derives(value)) {
        let addresses = match function[value].op {
            Op::MEMCPY | Op::MEMMOVE => 2,
            _ => usize::from(function.info(value).traits.contains(Traits::ACCESS)),
        };
        if let Some(alloca) = function.args(value)[addresses..].iter().find_map(|arg| origins[arg.index()].some()) {
            return Err(Error::new(
                function[alloca].source,
                "an alloca in a loop whose address is kept is not supported",
            ));
        }
    }
    Ok(())
}
