//! A list scheduler that packs bundles, forms clauses and allocates registers, all at once.
//!
//! It runs ALU instructions while any is ready, so that the fetches and stores that wait for them can go together.
//! Those keep their order.

use std::cmp::Reverse;

use opsmith_engine::mir;
use opsmith_mc::{Form, Inst};
use smallvec::SmallVec;

use super::graph::{Graph, Node, WordId};
use super::registers::{ALL_CHANNELS, Channels, Registers};
use crate::bundle::{Bundle, MOST_LITERALS, SLOTS, TRANS, choose_swizzles, constants_fit, forwarded, locate};
use crate::isa::table::{Fact, InlineConstant};
use crate::isa::{ISA, file, flag, form, modifier, op};
use crate::program::{Control, Program};

/// How far past the oldest unscheduled instruction to look, and whether to be frugal with tuples. Each attempt needs
/// fewer registers than the one before.
const ATTEMPTS: [(usize, bool); 3] = [(64, false), (16, true), (1, true)];

/// The program and the number of rows that it uses, unless there are too few.
pub fn schedule(code: &mir::Function) -> Option<(Program, u32)> {
    ATTEMPTS.into_iter().find_map(|(window, frugal)| Scheduler::new(&Graph::new(code, frugal), window).run())
}

struct Scheduler<'a> {
    graph: &'a Graph,
    registers: Registers<'a>,
    window: usize,
    /// For each node, the length of the longest chain that waits for it.
    heights: Vec<u32>,
    /// The nodes whose results can be read.
    done: Vec<bool>,
    oldest: usize,
    controls: Vec<Control>,
    /// The words that the last ALU clause can still take. It is 0 once something follows that.
    room: usize,
    /// What the last bundle of the clause computed in each slot.
    previous: [Option<WordId>; SLOTS],
}

/// A bundle that is being filled.
#[derive(Default)]
struct Packing {
    /// Each with its slot.
    insts: SmallVec<[(usize, Inst); SLOTS]>,
    literals: SmallVec<[u32; MOST_LITERALS]>,
    nodes: [Option<usize>; SLOTS],
}

impl<'a> Scheduler<'a> {
    fn new(graph: &'a Graph, window: usize) -> Self {
        let (mut heights, mut next_access) = (vec![0; graph.nodes.len()], 0);
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            if !node.is_alu() {
                heights[index] = heights[index].max(next_access);
                next_access = heights[index];
            }
            for producer in node.reads().filter_map(|word| graph.words[word].producer) {
                heights[producer] = heights[producer].max(heights[index] + 1);
            }
        }
        Scheduler {
            graph,
            registers: Registers::new(graph),
            window,
            heights,
            done: graph.nodes.iter().map(|node| graph.is_dead(node)).collect(),
            oldest: 0,
            controls: Vec::new(),
            room: 0,
            previous: [None; SLOTS],
        }
    }

    fn run(mut self) -> Option<(Program, u32)> {
        let mut ready = Vec::new();
        while let Some(skipped) = self.done[self.oldest..].iter().position(|&done| !done) {
            self.oldest += skipped;
            ready.clear();
            ready.extend(self.waiting().filter(|&index| self.graph.nodes[index].is_alu() && self.is_ready(index)));
            ready.sort_by_key(|&index| Reverse(self.heights[index]));
            if ready.is_empty() { self.accesses()? } else { self.bundle(&ready)? }
        }
        Some((Program::lay_out(self.controls), self.registers.rows))
    }

    fn waiting(&self) -> impl Iterator<Item = usize> {
        (self.oldest..self.done.len().min(self.oldest + self.window)).filter(|&index| !self.done[index])
    }

    fn is_ready(&self, index: usize) -> bool {
        self.graph.nodes[index].reads().filter_map(|word| self.graph.words[word].producer).all(|it| self.done[it])
    }

    /// A node's instruction, with the registers of its inputs.
    fn with_inputs(&self, node: &Node) -> Inst {
        let mut inst = node.inst;
        for (operand, words) in inst.operands.iter_mut().rev().zip(node.inputs.iter().rev()) {
            if !words.is_empty() {
                let slot = self.previous.iter().position(|&it| node.is_alu() && it == Some(words[0]));
                *operand = slot.map_or(self.registers.of(words), forwarded).into();
            }
        }
        inst
    }

    /// Schedules the next fetches as one clause, or the next stores, as far as they are ready.
    fn accesses(&mut self) -> Option<()> {
        let nodes = &self.graph.nodes;
        let kind = nodes[self.oldest].inst.form;
        let group: SmallVec<[usize; 16]> = (self.waiting().filter(|&index| !nodes[index].is_alu()))
            .take_while(|&index| nodes[index].inst.form == kind && self.is_ready(index))
            .take(Fact::FetchClauseLength.value as usize)
            .collect();
        let mut clause = Control::new(Inst::new(op::TEX, Form::PLAIN, &[]));
        for index in group {
            let (node, mut inst) = (&nodes[index], self.with_inputs(&nodes[index]));
            node.reads().for_each(|word| self.registers.read(word));
            if kind == form::FETCH {
                node.results.iter().try_for_each(|&word| self.registers.allocate(word, ALL_CHANNELS).map(drop))?;
                inst.operands[0] = self.registers.of(&node.results).into();
                node.results.iter().for_each(|&word| self.registers.release_if_unread(word));
                clause.fetches.push(inst);
            } else {
                self.controls.push(Control::new(inst));
            }
            self.done[index] = true;
        }
        self.controls.extend((kind == form::FETCH).then_some(clause));
        self.room = 0;
        Some(())
    }

    /// Schedules as many of these nodes as one bundle takes, the first for certain.
    fn bundle(&mut self, ready: &[usize]) -> Option<()> {
        if self.room < SLOTS + MOST_LITERALS / 2 {
            self.controls.push(Control::new(Inst::new(op::ALU, Form::PLAIN, &[])));
            (self.room, self.previous) = (Fact::AluClauseWords.value as usize, [None; SLOTS]);
        }
        let mut packing = Packing::default();
        for &index in ready {
            let node = &self.graph.nodes[index];
            let Some((is_trans, channels)) =
                packing.admit(self.with_inputs(node), self.registers.channels(node.results[0]))
            else {
                continue;
            };
            node.reads().for_each(|word| self.registers.read(word));
            let channel = self.registers.allocate(node.results[0], channels)?;
            let (slot, inst) = packing.insts.last_mut()?;
            *slot = if is_trans { TRANS } else { channel.into() };
            inst.operands[0] = self.registers.of(&node.results).into();
            packing.nodes[*slot] = Some(index);
        }
        packing.nodes.iter().flatten().for_each(|&index| self.done[index] = true);
        self.previous = packing.nodes.map(|index| Some(self.graph.nodes[index?].results[0]));

        packing.insts.sort_unstable_by_key(|&(slot, _)| slot);
        packing.insts.last_mut()?.1.modifiers.set(modifier::LAST, 1);
        let bundle =
            Bundle { insts: packing.insts.iter().map(|&(_, inst)| inst).collect(), literals: packing.literals };
        let clause = self.controls.last_mut()?;
        if bundle.sources().any(|source| matches!(locate(source), Some((file::KC0, _)))) {
            clause.inst.modifiers.set(modifier::KC0_LINES, Fact::WindowLines.value.into());
        }
        self.room -= bundle.words();
        clause.bundles.push(bundle);
        Some(())
    }
}

impl Packing {
    /// Adds an instruction if there is room. Says whether it is in the transcendental slot, and in which of `channels`
    /// its result may then be.
    fn admit(&mut self, mut inst: Inst, channels: Channels) -> Option<(bool, Channels)> {
        let taken = (0..TRANS).filter(|&slot| self.nodes[slot].is_some()).fold(0, |all, slot| all | 1 << slot);
        let (trans_only, vector_only) = (ISA.is(inst.opcode, flag::TRANS_ONLY), ISA.is(inst.opcode, flag::VECTOR_ONLY));
        let in_vector = if trans_only { 0 } else { channels & !taken };
        // The hardware sends any other instruction there only if the slot of its channel is taken.
        let in_trans = match self.nodes[TRANS] {
            None if trans_only => channels,
            None if !vector_only => channels & taken,
            _ => 0,
        };
        if in_vector | in_trans == 0 {
            return None;
        }

        let mut literals = self.literals.clone();
        for source in &mut inst.operands[1..] {
            let is_inline = |bits: &u32| InlineConstant::ALL.iter().any(|inline| inline.image == *bits);
            if let Some(bits) = source.imm().map(|bits| bits as u32).filter(|bits| !is_inline(bits)) {
                let place = literals.iter().position(|&known| known == bits).unwrap_or(literals.len());
                literals.extend((place == literals.len()).then_some(bits));
                *source = ISA.file(file::LITERAL).reg(place as u16, 1).into();
            }
        }
        let sources = self.insts.iter().map(|(_, other)| other).chain([&inst]).flat_map(|it| &it.operands[1..]);
        if literals.len() > MOST_LITERALS || !constants_fit(sources.copied()) {
            return None;
        }

        // The vector slots all read alike, so the first stands for whichever the result's channel picks.
        for (slot, channels) in [(0, in_vector), (TRANS, in_trans)].into_iter().filter(|&(_, channels)| channels != 0) {
            let mut insts = self.insts.clone();
            insts.push((slot, inst));
            if choose_swizzles(&mut insts) {
                (self.insts, self.literals) = (insts, literals);
                return Some((slot == TRANS, channels));
            }
        }
        None
    }
}
