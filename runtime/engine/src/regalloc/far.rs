//! Takes values that lie idle across many blocks out of the allocator's sight, in a function that has too many.
//!
//! Every block lists the values that are live in it, so deep nesting would cost time in the square of its depth. Such
//! a value would be spilled anyway. Here it gets a slot of its own beforehand, is stored once, and is reloaded under a
//! new name in each block that reads it. Until [`Far::link`], a reload names the slot's register by an
//! [`Operand::Slot`], which liveness does not follow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use opsmith_mc::{Opcode, RegisterFile, Subtarget};
use rustc_hash::FxHashMap;

use super::Budget;
use crate::mir::{Bank, BlockId, Class, Function, Graph, Inst, LaneBranch, MAX_FILES, Operand, VReg, Virtual};

/// In fewer blocks than this no list can cost much.
const FEWEST_BLOCKS: usize = 128;
/// A value is far if it crosses this many blocks for each of its mentions, so the others' lists are of linear size.
const BLOCKS_PER_MENTION: u32 = 8;
/// With no more values than this live in the average block, there is no need to look for far ones.
const MOST_LIVE: usize = 32;

/// How long the lists of a function's blocks may be, in all, before [`Far::run`] is worth its time.
pub(super) fn most_live_entries(function: &Function) -> usize {
    if function.blocks.len() < FEWEST_BLOCKS { usize::MAX } else { function.blocks.len() * MOST_LIVE }
}

/// The blocks from a value's definition to the last that it is live in.
#[derive(Clone, Copy, Default)]
struct Span {
    first: u32,
    last: u32,
    mentions: u32,
}

#[derive(Debug, Default)]
pub(super) struct Far {
    /// The register of each slot, and its first unit among the far slots of its file.
    slots: FxHashMap<VReg, u32>,
    /// For each file, how many units those slots take, and how many are stored.
    units: [u32; MAX_FILES],
    stored: [u32; MAX_FILES],
}

impl Far {
    pub(super) fn units(&self, file: RegisterFile) -> u32 {
        self.units[usize::from(file.0)]
    }

    pub(super) fn stored(&self, file: RegisterFile) -> u32 {
        self.stored[usize::from(file.0)]
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// Moves the far values of each file of which the average block has more live units than there are registers.
    pub(super) fn run(&mut self, function: &mut Function, subtarget: &Subtarget) {
        let spans = find_spans(function, subtarget);
        let mut crossings = [0; MAX_FILES];
        for (span, info) in spans.iter().zip(&function.vregs) {
            crossings[usize::from(info.class.file.0)] += u64::from(span.last - span.first) * u64::from(info.class.size);
        }
        let is_far = |&reg: &VReg| {
            let (span, file) = (spans[reg.index()], function.class(reg).file);
            let room = function.blocks.len() as u64 * u64::from(subtarget.isa().file(file).count);
            crossings[usize::from(file.0)] > room && (span.last - span.first) / BLOCKS_PER_MENTION > span.mentions
        };
        let mut far: Vec<VReg> = (0..spans.len() as u32).map(VReg).filter(is_far).collect();
        if !far.is_empty() {
            far.sort_by_key(|reg| spans[reg.index()].first);
            let slots = self.make_slots(function, &far, &spans);
            rewrite(function, subtarget, &slots, &spans);
        }
    }

    /// Gives each value's slot, by its register. Values of one class whose spans do not meet share units.
    fn make_slots(&mut self, function: &mut Function, far: &[VReg], spans: &[Span]) -> Vec<Option<VReg>> {
        let mut slots = vec![None; spans.len()];
        let mut taken: FxHashMap<Class, BinaryHeap<Reverse<(u32, u32)>>> = FxHashMap::default();
        for &reg in far {
            let (class, span) = (function.class(reg), spans[reg.index()]);
            let (taken, file) = (taken.entry(class).or_default(), usize::from(class.file.0));
            let reused = taken.peek().filter(|earliest| earliest.0.0 < span.first).map(|earliest| earliest.0.1);
            let offset = reused.unwrap_or(self.units[file]);
            match reused {
                Some(_) => _ = taken.pop(),
                None => self.units[file] += u32::from(class.size),
            }
            taken.push(Reverse((span.last, offset)));
            self.stored[file] += u32::from(class.size);
            let slot = function.new_vreg(Class { spilled: true, ..class });
            self.slots.insert(slot, offset);
            slots[reg.index()] = Some(slot);
        }
        slots
    }

    /// Gives the stores and the reloads their units, which are the first of each file's slots.
    pub(super) fn link(&self, function: &mut Function, budget: &Budget) {
        let Function { blocks, vregs, .. } = function;
        let placed = |slot: VReg| {
            let first = budget.range(Bank::of(vregs[slot.index()].class)).start;
            Some(Virtual { unit: first + *self.slots.get(&slot)? as u16, ..Virtual::whole(slot) })
        };
        for inst in blocks.iter_mut().flat_map(|block| block.insts_mut()) {
            match (inst.opcode, &mut inst.operands[..]) {
                (Opcode::SPILL, [Operand::Def(slot), _]) => *slot = placed(slot.reg).unwrap_or(*slot),
                (Opcode::RELOAD, [_, source]) => {
                    if let Operand::Slot(slot) = *source {
                        *source = placed(VReg(slot)).map_or(*source, Operand::Use);
                    }
                }
                _ => {}
            }
        }
    }
}

fn find_spans(function: &Function, subtarget: &Subtarget) -> Vec<Span> {
    let mut spans = vec![Span::default(); function.vregs.len()];
    // The header and the latch of each loop that the block is in, outermost first.
    let mut loops: Vec<(u32, u32)> = Vec::new();
    let mut phi_uses = vec![Vec::new(); function.blocks.len()];
    for (block, id) in function.blocks.iter().zip(0..) {
        for result in block.insts().flat_map(Inst::defs) {
            spans[result.reg.index()] = Span { first: id, last: id, mentions: 1 };
        }
        for phi in &block.phis {
            let Some(result) = phi.defs().next() else { continue };
            let preds = block.preds_in(Graph::of(function.class(result.reg), subtarget));
            phi.operands[1..].iter().zip(preds).for_each(|(source, pred)| phi_uses[pred.index()].extend(source.vreg()));
        }
    }
    for ((block, phi_uses), id) in function.blocks.iter().zip(phi_uses).zip(0..) {
        while loops.pop_if(|open| open.1 < id).is_some() {}
        loops.extend(block.preds.iter().max().filter(|latch| latch.0 >= id).map(|latch| (id, latch.0)));
        let uses = block.body.iter().chain(&block.tail).flat_map(Inst::uses).chain(block.lane_condition());
        for reg in uses.map(|source| source.reg).chain(phi_uses) {
            let span = &mut spans[reg.index()];
            // It lives all through the loops that begin after its definition.
            let outermost = loops.get(loops.partition_point(|open| open.0 <= span.first));
            (span.last, span.mentions) = (span.last.max(outermost.map_or(id, |open| open.1)), span.mentions + 1);
        }
    }
    spans
}

/// Adds the stores and the reloads. In its own block a value is read as before.
fn rewrite(function: &mut Function, subtarget: &Subtarget, slots: &[Option<VReg>], spans: &[Span]) {
    let mut reloaded: FxHashMap<(BlockId, VReg), VReg> = FxHashMap::default();
    let mut reload = |function: &mut Function, block: BlockId, operand: &mut Operand, insts: &mut Vec<Inst>| {
        let Operand::Use(source) = operand else { return };
        let Some(&Some(slot)) = slots.get(source.reg.index()) else { return };
        if spans[source.reg.index()].first != block.0 {
            source.reg = *reloaded.entry((block, source.reg)).or_insert_with(|| {
                let copy = function.new_vreg(function.class(source.reg));
                insts.push(Inst { opcode: Opcode::RELOAD, ..Inst::copy(copy, Operand::Slot(slot.0)) });
                copy
            });
        }
    };
    let stores = |inst: &Inst| -> Vec<Inst> {
        let store = |result: Virtual| Some(Inst::copy(slots[result.reg.index()]?, result.reg));
        inst.defs().filter_map(store).map(|copy| Inst { opcode: Opcode::SPILL, ..copy }).collect()
    };
    // What is read at the end of a body is reloaded there, so the tails come last.
    let mut bodies: Vec<Vec<Inst>> = Vec::with_capacity(function.blocks.len());
    let pass = |function: &mut Function, id: BlockId, old: Vec<Inst>, insts: &mut Vec<Inst>, reload: &mut Reload| {
        for mut inst in old {
            inst.operands.iter_mut().for_each(|operand| reload(function, id, operand, insts));
            let stores = stores(&inst);
            insts.push(inst);
            insts.extend(stores);
        }
    };
    for id in function.block_ids() {
        let mut insts = function[id].phis.iter().flat_map(stores).collect();
        let body = std::mem::take(&mut function[id].body);
        pass(function, id, body, &mut insts, &mut reload);
        if let LaneBranch::Divergent { mut cond } = function[id].lane_branch {
            reload(function, id, &mut cond, &mut insts);
            function[id].lane_branch = LaneBranch::Divergent { cond };
        }
        bodies.push(insts);
    }
    for id in function.block_ids() {
        let mut phis = std::mem::take(&mut function[id].phis);
        for phi in &mut phis {
            let Some(result) = phi.defs().next() else { continue };
            let graph = Graph::of(function.class(result.reg), subtarget);
            for (edge, source) in phi.operands[1..].iter_mut().enumerate() {
                let pred = function[id].preds_in(graph)[edge];
                reload(function, pred, source, &mut bodies[pred.index()]);
            }
        }
        function[id].phis = phis;
    }
    for (id, body) in function.block_ids().zip(bodies) {
        let (tail, mut insts) = (std::mem::take(&mut function[id].tail), Vec::new());
        pass(function, id, tail, &mut insts, &mut reload);
        (function[id].body, function[id].tail) = (body, insts);
    }
}

/// Renames an operand in a block, and appends its reload if the block has none yet.
type Reload<'a> = dyn FnMut(&mut Function, BlockId, &mut Operand, &mut Vec<Inst>) + 'a;
