//! Lowers the pressure on one register file, by evicting the value whose next use is furthest away.
//!
//! A value that is ever evicted is stored once, where it is defined, to a virtual register of a spilled class. A
//! reload defines the value again under its own name. Spill slots are then allocated just as registers are, and a phi
//! may have its result or any operand in a slot, so edges need no code of their own.

use std::ops::Range;

use opsmith_mc::{Isa, Opcode, RegisterFile};

use super::{Budget, Error};
use crate::mir::{Bank, Block, BlockId, Class, Function, Graph, Inst, Liveness, Operand, VReg, Virtual, insert_all};

/// How much further away a use is for being outside a loop.
const LOOP_EXIT: u64 = 1 << 32;
/// How many loops outwards a use is looked for.
const DEEPEST: u64 = 4;
const NEVER: u64 = u64::MAX;
/// How many instructions ahead a value may be reloaded from memory.
const RELOAD_WINDOW: usize = 64;

#[derive(Clone, Copy, Debug)]
struct Loop {
    start: u32,
    end: u32,
    parent: Option<usize>,
    pressure: u32,
}

#[derive(Clone, Debug, Default)]
struct Value {
    /// Its stretch of `Spiller::uses`.
    uses: Range<u32>,
    /// The constant that it is, which is cheaper to make again than to store.
    constant: Option<Operand>,
    slot: Option<VReg>,
    /// Whether it is a phi that is defined in its slot.
    born_in_slot: bool,
    /// Its index among the residents, while it is one.
    resident: Option<u32>,
}

impl Value {
    fn stretch(&self) -> Range<usize> {
        self.uses.start as usize..self.uses.end as usize
    }
}

struct Spiller<'a> {
    liveness: &'a Liveness,
    budget: &'a Budget,
    isa: &'static Isa,
    bank: Bank,
    graph: Graph,
    capacity: u32,
    values: Vec<Value>,
    /// For each value in turn, the positions of its uses in order.
    uses: Vec<u32>,
    /// The values that have slots, in the order of the slots' numbers, which start at `values.len()`.
    spilled: Vec<VReg>,
    loops: Vec<Loop>,
    /// The innermost loop of each block.
    innermost: Vec<Option<usize>>,
    block: BlockId,
    /// The values in registers, each with its next use.
    residents: Vec<(VReg, u64)>,
    pressure: u32,
    /// For each block, sorted: the live-in values that are in registers at its start, and the residents at its end.
    entries: Vec<Vec<VReg>>,
    exits: Vec<Vec<VReg>>,
}

/// Spills values of `file`, and returns how many units it stores.
pub(super) fn run(
    function: &mut Function,
    liveness: &Liveness,
    budget: &Budget,
    file: RegisterFile,
) -> Result<u32, Error> {
    let subtarget = budget.subtarget();
    let mut spiller = Spiller {
        liveness,
        budget,
        isa: subtarget.isa(),
        bank: Bank::registers(file),
        graph: Graph::of(Class::new(file, 1), subtarget),
        capacity: budget.capacity(file),
        values: vec![Value::default(); function.vregs.len()],
        uses: Vec::new(),
        spilled: Vec::new(),
        loops: Vec::new(),
        innermost: Vec::new(),
        block: BlockId::ENTRY,
        residents: Vec::new(),
        pressure: 0,
        entries: Vec::new(),
        exits: Vec::new(),
    };
    spiller.find_loops(function);
    spiller.find_uses(function);
    for id in function.block_ids() {
        spiller.visit(&mut function[id], id)?;
    }
    spiller.reconcile_edges(function);
    spiller.insert_stores(function);
    for &reg in &spiller.spilled {
        function.new_vreg(Class { spilled: true, ..function.class(reg) });
    }
    Ok(spiller.spilled.iter().map(|&reg| u32::from(liveness[reg].size)).sum())
}

impl Spiller<'_> {
    fn is_ours(&self, reg: VReg) -> bool {
        reg.index() < self.values.len() && self.liveness[reg].bank == self.bank
    }

    fn our_phi(&self, phi: &Inst) -> Option<VReg> {
        phi.defs().next().map(|result| result.reg).filter(|&reg| self.is_ours(reg))
    }

    fn find_loops(&mut self, function: &Function) {
        let mut current: Option<usize> = None;
        for id in function.block_ids() {
            let live = &self.liveness[id];
            while let Some(ended) = current.map(|index| self.loops[index]).filter(|inner| inner.end < live.start) {
                current = ended.parent;
            }
            if let Some(&latch) = function[id].preds_in(self.graph).iter().max().filter(|&&latch| latch >= id) {
                self.loops.push(Loop {
                    start: live.start,
                    end: self.liveness[latch].end,
                    parent: current,
                    pressure: 0,
                });
                current = Some(self.loops.len() - 1);
            }
            if let Some(index) = current {
                self.loops[index].pressure = self.loops[index].pressure.max(live.pressure[self.bank]);
            }
            self.innermost.push(current);
        }
        for index in (0..self.loops.len()).rev() {
            if let Loop { parent: Some(parent), pressure, .. } = self.loops[index] {
                self.loops[parent].pressure = self.loops[parent].pressure.max(pressure);
            }
        }
    }

    fn find_uses(&mut self, function: &Function) {
        let mut uses = Vec::new();
        for id in function.block_ids() {
            let block = &function[id];
            for phi in &block.phis {
                for (operand, &pred) in phi.operands[1..].iter().zip(block.preds_in(self.graph)) {
                    if let Some(reg) = operand.vreg().filter(|&reg| self.is_ours(reg)) {
                        uses.push((reg, self.liveness[pred].end));
                    }
                }
            }
            let first = self.liveness[id].start + 1;
            if let Some(cond) = block.lane_condition() {
                uses.push((cond.reg, first + 2 * block.body.len() as u32));
            }
            for (inst, position) in block.body.iter().chain(&block.tail).zip((first..).step_by(2)) {
                uses.extend(inst.uses().filter(|source| self.is_ours(source.reg)).map(|source| (source.reg, position)));
                if let (Opcode::COPY, &[Operand::Def(result), constant @ Operand::Imm(_)]) =
                    (inst.opcode, &inst.operands[..])
                {
                    self.values[result.reg.index()].constant = Some(constant);
                }
            }
        }
        uses.iter().for_each(|(reg, _)| self.values[reg.index()].uses.end += 1);
        let mut total = 0;
        for value in &mut self.values {
            (value.uses, total) = (total..total, total + value.uses.end);
        }
        self.uses.resize(uses.len(), 0);
        for (reg, position) in uses {
            let end = &mut self.values[reg.index()].uses.end;
            self.uses[*end as usize] = position;
            *end += 1;
        }
        self.values.iter().for_each(|value| self.uses[value.stretch()].sort_unstable());
    }

    /// When `reg` is next read from `position` on, taking loops to go round again rather than end.
    fn next_use(&self, reg: VReg, position: u32) -> u64 {
        let uses = &self.uses[self.values[reg.index()].stretch()];
        let first_from = |position: u32| uses.get(uses.partition_point(|&other| other < position)).copied();
        let next = first_from(position);
        let (mut around, mut penalty) = (self.innermost[self.block.index()], 0);
        while let Some(outer) = around.map(|index| self.loops[index]).filter(|_| penalty < DEEPEST * LOOP_EXIT) {
            if next.is_some_and(|next| next <= outer.end) {
                break;
            }
            let again =
                first_from(outer.start).filter(|&again| again < position && self.liveness[reg].start < outer.start);
            if let Some(again) = again {
                return penalty + u64::from(outer.end) + u64::from(again - outer.start);
            }
            (around, penalty) = (outer.parent, penalty + LOOP_EXIT);
        }
        next.map_or(NEVER, |next| penalty + u64::from(next))
    }

    fn admit(&mut self, reg: VReg, next_use: u64) {
        match self.values[reg.index()].resident {
            Some(index) => self.residents[index as usize].1 = next_use,
            None => {
                self.values[reg.index()].resident = Some(self.residents.len() as u32);
                self.residents.push((reg, next_use));
                self.pressure += self.liveness[reg].weight();
            }
        }
    }

    fn dismiss(&mut self, reg: VReg) {
        let Some(index) = self.values[reg.index()].resident.take() else { return };
        self.residents.swap_remove(index as usize);
        if let Some(&(other, _)) = self.residents.get(index as usize) {
            self.values[other.index()].resident = Some(index);
        }
        self.pressure -= self.liveness[reg].weight();
    }

    /// Evicts values until `extra` more units fit. Those that are read at `position` stay.
    fn make_room(&mut self, extra: u32, position: u32) -> Result<(), Error> {
        while self.pressure + extra > self.capacity {
            let furthest = self.residents.iter().max_by_key(|resident| resident.1);
            let furthest = furthest.filter(|resident| resident.1 > u64::from(position));
            self.dismiss(furthest.ok_or_else(|| Error::out_of(self.bank, self.budget.subtarget()))?.0);
        }
        Ok(())
    }

    fn slot(&mut self, reg: VReg) -> VReg {
        let next = VReg((self.values.len() + self.spilled.len()) as u32);
        *self.values[reg.index()].slot.get_or_insert_with(|| {
            self.spilled.push(reg);
            next
        })
    }

    /// Where a value that is not in a register can be had.
    fn source_of(&mut self, value: Virtual) -> Operand {
        match self.values[value.reg.index()].constant {
            Some(constant) if value.size == 0 => constant,
            Some(constant) => constant.part(value.offset, value.size),
            None => Operand::Use(Virtual { reg: self.slot(value.reg), ..value }),
        }
    }

    fn is_resident_after(&self, block: BlockId, reg: VReg) -> bool {
        self.exits[block.index()].binary_search(&reg).is_ok()
    }

    /// Chooses the values that are in registers as a block starts.
    fn enter(&mut self, block: &Block, id: BlockId) {
        let (live, preds) = (&self.liveness[id], block.preds_in(self.graph));
        let earlier = || preds.iter().copied().filter(|&pred| pred < id);
        let headed =
            self.innermost[id.index()].map(|index| self.loops[index]).filter(|inner| inner.start == live.start);
        let is_used_in_loop = |next_use: u64| headed.is_some() && next_use < LOOP_EXIT;
        // Each with whether it is idle throughout the loop, whether it must be loaded first, and its next use.
        let mut candidates = Vec::new();
        let mut excess = headed.map_or(0, |inner| inner.pressure.saturating_sub(self.capacity));
        for &reg in live.live_in.iter().filter(|&&reg| self.is_ours(reg)) {
            let next_use = self.next_use(reg, live.start);
            let arrives = earlier().all(|pred| self.is_resident_after(pred, reg));
            if arrives || is_used_in_loop(next_use) {
                candidates.push((headed.is_some() && !is_used_in_loop(next_use), !arrives, next_use, reg));
            } else {
                excess = excess.saturating_sub(self.liveness[reg].weight());
            }
        }
        for phi in &block.phis {
            let Some(reg) = self.our_phi(phi) else { continue };
            let arrives = phi.operands[1..]
                .iter()
                .zip(preds)
                .filter(|(_, pred)| **pred < id)
                .any(|(operand, &pred)| operand.vreg().is_none_or(|source| self.is_resident_after(pred, source)));
            if arrives || headed.is_some() {
                candidates.push((false, !arrives, self.next_use(reg, live.start), reg));
            }
        }
        candidates.sort_unstable();
        // What a loop would evict anyway had better not be brought back for each turn.
        while excess > 0
            && let Some((.., reg)) = candidates.pop_if(|candidate| candidate.0)
        {
            excess = excess.saturating_sub(self.liveness[reg].weight());
        }
        for (_, _, next_use, reg) in candidates {
            if self.pressure + self.liveness[reg].weight() <= self.capacity {
                self.admit(reg, next_use);
            }
        }
        let is_resident = |reg: &VReg| self.values[reg.index()].resident.is_some();
        self.entries.push(live.live_in.iter().copied().filter(is_resident).collect());
        for phi in &block.phis {
            let Some(reg) = self.our_phi(phi) else { continue };
            if self.values[reg.index()].resident.is_none() {
                self.values[reg.index()].born_in_slot = true;
                // Its operands need no register at the end of the loop.
                for (operand, &pred) in phi.operands[1..].iter().zip(preds) {
                    let Some(source) = operand.vreg() else { continue };
                    let uses = &mut self.uses[self.values[source.index()].stretch()];
                    if let Ok(index) = uses.binary_search(&self.liveness[pred].end) {
                        uses[index..].rotate_left(1);
                        self.values[source.index()].uses.end -= 1;
                    }
                }
            } else if phi.defs().all(|result| result.last) {
                self.dismiss(reg);
            }
        }
    }

    fn visit(&mut self, block: &mut Block, id: BlockId) -> Result<(), Error> {
        self.block = id;
        self.enter(block, id);
        let mut position = self.liveness[id].start + 1;
        let mut insts = Vec::with_capacity(block.body.len() * 5 / 4);
        let mut body = block.body.drain(..);
        while let Some(next) = body.as_slice().first() {
            if self.graph == Graph::Lane && next.uses().any(|source| self.is_in_memory(source.reg)) {
                self.reload_together(body.as_slice(), position, &mut insts);
            }
            body.next().map_or(Ok(()), |inst| self.visit_inst(inst, &mut position, &mut insts))?;
        }
        drop(body);
        if let Some(cond) = block.lane_condition().filter(|cond| self.is_ours(cond.reg)) {
            self.reload(&[cond], position, &mut insts)?;
            self.retire(&[cond], position - 1);
        }
        block.body = std::mem::take(&mut insts);
        for inst in block.tail.drain(..) {
            self.visit_inst(inst, &mut position, &mut insts)?;
        }
        block.tail = insts;
        let mut exit: Vec<_> = self.residents.drain(..).map(|resident| resident.0).collect();
        exit.iter().for_each(|reg| self.values[reg.index()].resident = None);
        exit.sort_unstable();
        self.exits.push(exit);
        self.pressure = 0;
        Ok(())
    }

    fn is_in_memory(&self, reg: VReg) -> bool {
        self.is_ours(reg) && self.values[reg.index()].resident.is_none() && self.values[reg.index()].constant.is_none()
    }

    /// Reloads what the next instructions read, so that the latencies overlap, as long as that evicts nothing that is
    /// needed sooner.
    fn reload_together(&mut self, ahead: &[Inst], position: u32, insts: &mut Vec<Inst>) {
        let mut room = self.capacity / 16;
        for (inst, needed) in ahead.iter().take(RELOAD_WINDOW).zip((position..).step_by(2)) {
            for source in inst.uses().filter(|_| !inst.is_move()) {
                let life = &self.liveness[source.reg];
                if life.start < position && self.is_in_memory(source.reg) {
                    if life.weight() > room || self.make_room(life.weight(), needed).is_err() {
                        return;
                    }
                    room -= life.weight();
                    self.admit(source.reg, needed.into());
                    insts.push(Inst { opcode: Opcode::RELOAD, ..Inst::copy(source.reg, self.slot(source.reg)) });
                }
            }
        }
    }

    fn reload(&mut self, sources: &[Virtual], position: u32, insts: &mut Vec<Inst>) -> Result<(), Error> {
        for source in sources {
            if self.values[source.reg.index()].resident.is_some() {
                self.admit(source.reg, position.into());
            }
        }
        for source in sources {
            if self.values[source.reg.index()].resident.is_none() {
                self.make_room(self.liveness[source.reg].weight(), position)?;
                self.admit(source.reg, position.into());
                let from = self.source_of(Virtual::whole(source.reg));
                let opcode = if from.vreg().is_some() { Opcode::RELOAD } else { Opcode::COPY };
                insts.push(Inst { opcode, ..Inst::copy(source.reg, from) });
            }
        }
        Ok(())
    }

    /// Looks up the next use of operands that are done with at `position`, and frees those that have none.
    fn retire(&mut self, operands: &[Virtual], position: u32) {
        operands.iter().for_each(|operand| self.admit(operand.reg, self.next_use(operand.reg, position + 1)));
        operands.iter().filter(|operand| operand.last).for_each(|operand| self.dismiss(operand.reg));
    }

    /// Lets a move take what is not in a register straight from its slot, so a tuple's pieces need no room of their own.
    fn read_from_slots(&mut self, inst: &mut Inst) {
        for operand in &mut inst.operands {
            let Operand::Use(source) = *operand else { continue };
            if !self.is_ours(source.reg) || source.is_fixed() {
                continue;
            }
            let value = &self.values[source.reg.index()];
            // In a `PACK` a constant stands for one unit.
            if value.resident.is_none() && (value.constant.is_none() || self.liveness[source.reg].size == 1) {
                *operand = self.source_of(source);
            }
        }
    }

    fn weight_of(&self, operands: impl Iterator<Item = Virtual>) -> u32 {
        operands.filter(|operand| self.is_ours(operand.reg)).map(|operand| self.liveness[operand.reg].weight()).sum()
    }

    /// Makes the copies of a wide `COPY` one by one, so that each result can be evicted before the next.
    fn visit_apart(&mut self, copy: &Inst, position: &mut u32, insts: &mut Vec<Inst>) -> Result<(), Error> {
        for (result, mut source) in copy.copied() {
            if let Operand::Use(source) = &mut source {
                source.last = false;
            }
            self.visit_inst(Inst::pseudo(Opcode::COPY, [result, source]), &mut position.clone(), insts)?;
        }
        copy.uses().filter(|source| source.last).for_each(|source| self.dismiss(source.reg));
        *position += 2;
        Ok(())
    }

    fn visit_inst(&mut self, mut inst: Inst, position: &mut u32, insts: &mut Vec<Inst>) -> Result<(), Error> {
        type Operands = smallvec::SmallVec<[Virtual; 8]>;
        let matters = |operand: &Operand| {
            matches!(operand, Operand::Write(_)) || operand.vreg().is_some_and(|reg| self.is_ours(reg))
        };
        if !inst.operands.iter().any(matters) {
            *position += 2;
            insts.push(inst);
            return Ok(());
        }
        if inst.opcode == Opcode::COPY && inst.operands.len() > 2 && self.weight_of(inst.defs()) > self.capacity / 2 {
            return self.visit_apart(&inst, position, insts);
        }
        if inst.is_move() {
            self.read_from_slots(&mut inst);
        }
        let (mut sources, mut results) = (Operands::new(), Operands::new());
        for operand in &inst.operands {
            match *operand {
                Operand::Use(source) if self.is_ours(source.reg) => sources.push(source),
                Operand::Def(result) if self.is_ours(result.reg) => results.push(result),
                _ => {}
            }
        }
        self.reload(&sources, *position, insts)?;

        let infos = self.isa.operands(inst.opcode);
        let weight = |operand: &Virtual| self.liveness[operand.reg].weight();
        let (mut duplicated, mut tied, mut clobbered) = (0, 0, 0);
        for (index, operand) in inst.operands.iter().enumerate() {
            match operand {
                Operand::Use(v) if !self.is_ours(v.reg) => {}
                Operand::Use(v) if v.is_fixed() => duplicated += weight(v),
                Operand::Use(v) if infos.get(index).is_some_and(|info| info.tied_to.is_some()) => tied += weight(v),
                Operand::Write(reg) if self.isa.file_of(*reg) == Some(self.bank.file()) => {
                    clobbered += reg.units().filter(|&unit| self.budget.allows(unit)).count() as u32;
                }
                _ => {}
            }
        }
        let written = self.weight_of(inst.defs());
        let is_early = infos.iter().any(|info| info.early_clobber) || results.iter().any(|v| v.early_clobber);
        let early = if is_early { written } else { tied };
        self.make_room(duplicated + early, *position)?;
        // A source that lives on may now be evicted too: the instruction can overwrite it.
        self.retire(&sources, *position);
        self.make_room(written + clobbered, *position)?;
        self.retire(&results, *position);
        *position += 2;
        insts.push(inst);
        Ok(())
    }

    /// Makes phis read and write slots where their values are not in registers, and adds a phi for each value that a
    /// block expects in a register though a predecessor has none for it.
    fn reconcile_edges(&mut self, function: &mut Function) {
        for id in function.block_ids() {
            let mut phis = std::mem::take(&mut function[id].phis);
            let preds = function[id].preds_in(self.graph);
            for &reg in &self.entries[id.index()] {
                if preds.iter().any(|&pred| !self.is_resident_after(pred, reg)) {
                    let sources = std::iter::repeat_n(Operand::from(reg), preds.len());
                    phis.push(Inst::pseudo(Opcode::PHI, [Operand::from(reg).written()].into_iter().chain(sources)));
                }
            }
            for phi in &mut phis {
                let Some(reg) = self.our_phi(phi) else { continue };
                // The phi may be one of those just added, for a value that was born elsewhere.
                let in_slot =
                    self.values[reg.index()].born_in_slot && self.liveness[reg].start == self.liveness[id].start;
                if in_slot {
                    phi.operands[0] = Operand::from(self.slot(reg)).written();
                }
                for (operand, &pred) in phi.operands[1..].iter_mut().zip(preds) {
                    let Operand::Use(source) = *operand else { continue };
                    let is_stored = self.values[source.reg.index()].slot.is_some();
                    if !self.is_resident_after(pred, source.reg) || in_slot && is_stored {
                        *operand = self.source_of(source);
                    }
                }
            }
            function[id].phis = phis;
        }
    }

    fn insert_stores(&mut self, function: &mut Function) {
        let store = |values: &mut [Value], result: Virtual| {
            let value = values.get_mut(result.reg.index()).filter(|value| !value.born_in_slot)?;
            Some(Inst { opcode: Opcode::SPILL, ..Inst::copy(value.slot.take()?, result.reg) })
        };
        for block in &mut function.blocks {
            let of_phis = block.phis.iter().flat_map(Inst::defs);
            let mut stores: Vec<_> = of_phis.filter_map(|result| Some((0, store(&mut self.values, result)?))).collect();
            for insts in [&mut block.body, &mut block.tail] {
                for (inst, after) in insts.iter().zip(1..) {
                    stores.extend(inst.defs().filter_map(|result| Some((after, store(&mut self.values, result)?))));
                }
                insert_all(insts, stores.drain(..));
            }
        }
    }
}
