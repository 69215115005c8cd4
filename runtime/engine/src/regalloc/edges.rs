//! Puts on each edge the copies that bring values and phi operands to where its target expects them.

use opsmith_mc::Opcode;

use super::assign::Assigner;
use crate::mir::{Block, BlockId, Edges, Function, Graph, Inst, LaneBranch, Operand, Virtual, refill};

/// The most units that a forward edge copies before the branch, at the expense of the other way, to save a jump.
const WORTH_A_JUMP: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    results: Vec<Operand>,
    sources: Vec<Operand>,
    /// For each unit, the last question in which it was found to be needed.
    needed: Vec<u32>,
    question: u32,
    /// The copies that need a block of their own: on which edge, and in which graph.
    splits: Vec<(BlockId, BlockId, Graph, Inst)>,
}

impl Assigner<'_> {
    pub(super) fn resolve_edges(&mut self, function: &mut Function) {
        refill(&mut self.state.edges.needed, self.budget.units(), 0);
        self.state.edges.question = 0;
        for id in function.block_ids() {
            for graph in [Graph::Lane, Graph::Wave] {
                self.resolve_successors(function, id, graph);
            }
        }
        let mut splits = std::mem::take(&mut self.state.edges.splits);
        splits.sort_by_key(|split| (split.0, split.1));
        let mut last = None;
        for (from, to, graph, copy) in splits.drain(..) {
            if last.replace((from, to)) != Some((from, to)) {
                split_edge(function, from, to);
            }
            let block = &mut function.blocks.last_mut().expect("the edge was just split");
            if graph == Graph::Lane { &mut block.body } else { &mut block.tail }.push(copy);
        }
        self.state.edges.splits = splits;
    }

    fn resolve_successors(&mut self, function: &mut Function, id: BlockId, graph: Graph) {
        let succs = Edges::from_slice(function[id].succs_in(graph));
        if succs.iter().all(|&succ| function[succ].preds_in(graph).len() == 1) {
            return;
        }
        self.restore_exit(id, graph);
        let mut hoisted = false;
        for &succ in &succs {
            let Some(copy) = self.edge_copy(&function[succ], id, succ, graph) else { continue };
            let divergent = graph == Graph::Lane && function[id].lane_branch != LaneBranch::Uniform;
            let units = || copy.defs().map(|result| usize::from(self.size_of(result))).sum::<usize>();
            let pays = divergent || succ <= id || units() <= WORTH_A_JUMP;
            if succs.len() == 1 || !hoisted && pays && self.harms_no_other_edge(function, id, succ, graph, &copy) {
                hoisted = true;
                let block = &mut function[id];
                match graph {
                    Graph::Lane => block.body.push(copy),
                    Graph::Wave => block.tail.insert(block.first_branch(self.isa), copy),
                }
            } else if divergent {
                function[id].lane_copies.push((succ, copy));
            } else {
                self.state.edges.splits.push((id, succ, graph, copy));
            }
        }
    }

    /// The phis of `graph` in `block`, each with its operand for the edge from `pred`, at the place that it has now.
    fn phi_moves<'b>(
        &'b self,
        block: &'b Block,
        pred: BlockId,
        graph: Graph,
    ) -> impl Iterator<Item = (Virtual, Operand)> + 'b {
        let index = if block.phis.is_empty() { None } else { find(block.preds_in(graph), pred) };
        block.phis.iter().filter_map(move |phi| {
            let result = phi.defs().next().filter(|result| self.liveness[result.reg].graph == graph && !result.last)?;
            match phi.operands[1 + index?] {
                Operand::Use(source) => {
                    let unit = self.state.values[source.reg.index()].place + u16::from(source.offset);
                    Some((result, Operand::Use(Virtual { unit, ..source })))
                }
                Operand::Undef => None,
                other => Some((result, other)),
            }
        })
    }

    fn edge_copy(&mut self, block: &Block, pred: BlockId, succ: BlockId, graph: Graph) -> Option<Inst> {
        let mut results = std::mem::take(&mut self.state.edges.results);
        let mut sources = std::mem::take(&mut self.state.edges.sources);
        if self.state.moved {
            let entry = &self.state.borders[self.state.border_starts[succ.index()][0] as usize..];
            for (&reg, &unit) in self.liveness[succ].live_in.iter().zip(entry) {
                let from = self.state.values[reg.index()].place;
                if self.liveness[reg].graph == graph && from != unit {
                    results.push(Operand::Def(Virtual { unit, ..Virtual::whole(reg) }));
                    sources.push(Operand::Use(Virtual { unit: from, ..Virtual::whole(reg) }));
                }
            }
        }
        for (result, source) in self.phi_moves(block, pred, graph) {
            if !matches!(source, Operand::Use(source) if source.unit == result.unit) {
                results.push(Operand::Def(result));
                sources.push(source);
            }
        }
        let copy =
            (!results.is_empty()).then(|| Inst::pseudo(Opcode::COPY, results.drain(..).chain(sources.drain(..))));
        (self.state.edges.results, self.state.edges.sources) = (results, sources);
        copy
    }

    /// Whether `copy`, which is for the edge to `succ`, writes nothing that the branch or another successor reads.
    fn harms_no_other_edge(
        &mut self,
        function: &Function,
        id: BlockId,
        succ: BlockId,
        graph: Graph,
        copy: &Inst,
    ) -> bool {
        self.state.edges.question += 1;
        let question = self.state.edges.question;
        let mut needed = std::mem::take(&mut self.state.edges.needed);
        let mut need = |unit: u16, size: u8| needed[usize::from(unit)..][..usize::from(size)].fill(question);
        let block = &function[id];
        let after = if graph == Graph::Lane { 0 } else { block.first_branch(self.isa) };
        block.tail[after..].iter().flat_map(Inst::uses).for_each(|source| need(source.unit, self.size_of(source)));
        for &other in block.succs_in(graph).iter().filter(|&&other| other != succ) {
            for &reg in self.liveness[other].live_in.iter().filter(|&&reg| self.liveness[reg].graph == graph) {
                need(self.state.values[reg.index()].place, self.liveness[reg].size);
            }
            for (_, source) in self.phi_moves(&function[other], id, graph) {
                if let Operand::Use(source) = source {
                    need(source.unit, self.size_of(source));
                }
            }
        }
        let harmless = copy
            .defs()
            .all(|result| !needed[usize::from(result.unit)..][..usize::from(self.size_of(result))].contains(&question));
        self.state.edges.needed = needed;
        harmless
    }
}

/// The index of `pred` among a block's predecessors. They are usually in order, and may be thousands.
fn find(preds: &[BlockId], pred: BlockId) -> Option<usize> {
    preds.binary_search(&pred).ok().or_else(|| preds.iter().position(|&other| other == pred))
}

/// Appends a block on the wave edge from `from` to `to`, and on the lane edge too if the lanes go with the wave.
/// It has no branch: the target ends it with a jump to its successor.
fn split_edge(function: &mut Function, from: BlockId, to: BlockId) {
    let middle = function.new_block();
    let replace =
        |edges: &mut Edges, old: BlockId| edges.iter_mut().filter(|edge| **edge == old).for_each(|edge| *edge = middle);
    let block = &mut function[from];
    let with_lanes =
        block.lane_branch == LaneBranch::Uniform && block.lane_succs.len() > 1 && block.lane_succs.contains(&to);
    replace(&mut block.succs, to);
    for operand in block.tail.iter_mut().flat_map(|inst| &mut inst.operands) {
        if *operand == Operand::Block(to) {
            *operand = Operand::Block(middle);
        }
    }
    replace(&mut function[to].preds, from);
    function[middle].preds.push(from);
    function[middle].succs.push(to);
    if with_lanes {
        replace(&mut function[from].lane_succs, to);
        replace(&mut function[to].lane_preds, from);
        function[middle].lane_preds.push(from);
        function[middle].lane_succs.push(to);
    }
}
