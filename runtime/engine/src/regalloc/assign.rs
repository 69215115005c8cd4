//! Gives every operand its unit, in one walk over the blocks.
//!
//! A value keeps its name when it moves, and values that are copies of one another may lie in the same units. Each
//! block starts from the places at the end of one predecessor; `edges` reconciles the others afterwards.

use opsmith_mc::{Isa, Opcode};
use smallvec::SmallVec;

use super::affinity::Affinities;
use super::constraints::Constraints;
use super::occupancy::{NOBODY, Occupancy};
use super::place::Needs;
use super::{Budget, Error};
use crate::mir::{
    Bank, Block, BlockId, Function, Graph, Inst, LaneBranch, Liveness, MAX_FILES, Operand, Pressure, VReg, Virtual,
    insert_all,
};

pub(super) const NOWHERE: u16 = Virtual::ANYWHERE;

const DEAD: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    /// Where it is, or last was.
    pub place: u16,
    /// For the root of a group, the unit that the group is to start at.
    pub plan: u16,
    pub hint: u16,
    /// Its index among the live values, or `DEAD`.
    live_index: u32,
    /// The last block that it was live into.
    entered: u32,
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    pub affinities: Affinities,
    pub units: Occupancy,
    pub needs: Needs,
    pub values: Vec<Value>,
    /// The live values, in no order.
    pub live: Vec<VReg>,
    /// Those that a block needs and the block above it did not leave.
    arriving: Vec<VReg>,
    /// The places of each block's live-in and live-out values, and where in there each block's two lists start.
    pub borders: Vec<u16>,
    pub border_starts: Vec<[u32; 2]>,
    /// Whether any value has had two places.
    pub moved: bool,
    /// For each bank, the unit after the highest in use.
    pub used: [u16; Bank::COUNT],
    /// Copies to insert, each before the instruction of that index.
    copies: Vec<(usize, Inst)>,
    pub edges: super::edges::Buffers,
    pub constraints: Constraints,
}

pub(super) struct Assigner<'a> {
    pub state: &'a mut Buffers,
    pub liveness: &'a Liveness,
    pub budget: &'a Budget,
    pub isa: &'static Isa,
    /// The position at which the current instruction writes.
    pub now: u32,
}

impl Buffers {
    pub(super) fn run(
        &mut self,
        function: &mut Function,
        liveness: &Liveness,
        budget: &Budget,
    ) -> Result<Pressure, Error> {
        let isa = budget.subtarget().isa();
        self.constraints.find(function, liveness, budget);
        self.affinities.compute(function, liveness, &self.constraints, isa);
        self.units.reset(budget);
        let unplaced = Value { place: NOWHERE, plan: NOWHERE, hint: NOWHERE, live_index: DEAD, entered: DEAD };
        self.values.clear();
        self.values.extend(function.vregs.iter().map(|info| Value { hint: info.hint.unwrap_or(NOWHERE), ..unplaced }));
        self.live.clear();
        self.copies.clear();
        self.borders.clear();
        self.border_starts.clear();
        self.moved = false;
        self.used = [0; Bank::COUNT];
        let mut assigner = Assigner { state: self, liveness, budget, isa, now: 0 };
        assigner.reserve_fixed(function);
        for id in function.block_ids() {
            assigner.assign_block(&mut function[id], id)?;
        }
        assigner.resolve_edges(function);
        let mut used = Pressure::default();
        for bank in isa.files().take(MAX_FILES).flat_map(|file| [Bank::registers(file), Bank::slots(file)]) {
            used[bank] = self.used[bank.index()].saturating_sub(budget.range(bank).start).into();
        }
        Ok(used)
    }
}

impl Assigner<'_> {
    /// Keeps other values out of the way of fixed operands and clobbers, and draws a value to where it will be wanted.
    fn reserve_fixed(&mut self, function: &Function) {
        for index in 0..self.state.constraints.sites.len() {
            let site = self.state.constraints.sites[index];
            self.reserve_for(site.inst(function), site.position);
        }
    }

    fn reserve_for(&mut self, inst: &Inst, position: u32) {
        for operand in &inst.operands {
            let (Operand::Use(v) | Operand::Def(v)) = *operand else { continue };
            if v.is_fixed() {
                let owner = self.state.affinities.member(v.reg).map_or(v.reg, |member| member.root);
                self.state.units.reserve(v.unit, self.size_of(v), position + u32::from(operand.is_def()), owner.0);
                if v.size == 0 {
                    self.state.values[v.reg.index()].hint = v.unit;
                }
            }
        }
        for reg in inst.physical_defs(self.isa) {
            if reg.units().any(|unit| self.budget.allows(unit) || self.budget.allows_on_request(unit)) {
                self.state.units.reserve(reg.unit, reg.size, position + 1, NOBODY);
            }
        }
    }

    #[inline]
    pub(super) fn size_of(&self, operand: Virtual) -> u8 {
        if operand.size == 0 { self.liveness[operand.reg].size } else { operand.size }
    }

    /// Makes a value live in the place that it has.
    fn enter(&mut self, reg: VReg) {
        self.occupy(reg, self.state.values[reg.index()].place);
    }

    #[inline(always)]
    fn occupy(&mut self, reg: VReg, unit: u16) {
        let (life, state) = (&self.liveness[reg], &mut *self.state);
        state.values[reg.index()].live_index = state.live.len() as u32;
        state.units.occupy(unit, life.size, life.end);
        state.live.push(reg);
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, reg: VReg) {
        let state = &mut *self.state;
        let Value { place, live_index, .. } = state.values[reg.index()];
        let last = state.live[state.live.len() - 1];
        state.values[last.index()].live_index = live_index;
        state.values[reg.index()].live_index = DEAD;
        state.live.swap_remove(live_index as usize);
        state.units.release(place, self.liveness[reg].size);
    }

    /// Gives a value that is not live a place, and makes it live.
    #[inline(always)]
    pub(super) fn define(&mut self, reg: VReg, unit: u16) {
        let old = std::mem::replace(&mut self.state.values[reg.index()].place, unit);
        self.state.moved |= (old != NOWHERE) & (old != unit);
        self.note_used(self.liveness[reg].bank, unit, self.liveness[reg].size);
        self.occupy(reg, unit);
    }

    #[inline]
    pub(super) fn note_used(&mut self, bank: Bank, unit: u16, size: u8) {
        let used = &mut self.state.used[bank.index()];
        if unit + u16::from(size) > *used && unit < self.budget.range(bank).end {
            *used = unit + u16::from(size);
        }
    }

    /// Puts the values of `graph` back where they were at the end of `block`. One that has moved since is no longer live.
    pub(super) fn restore_exit(&mut self, block: BlockId, graph: Graph) {
        if !self.state.moved {
            return;
        }
        let first = self.state.border_starts[block.index()][1] as usize;
        for (&reg, border) in self.liveness[block].live_out.iter().zip(first..) {
            let (Value { place, live_index, .. }, unit) = (self.state.values[reg.index()], self.state.borders[border]);
            if place != unit && self.liveness[reg].graph == graph {
                if live_index != DEAD {
                    self.leave(reg);
                }
                self.state.values[reg.index()].place = unit;
            }
        }
    }

    fn record_border(&mut self, regs: &[VReg]) -> u32 {
        let state = &mut *self.state;
        state.borders.extend(regs.iter().map(|reg| state.values[reg.index()].place));
        (state.borders.len() - regs.len()) as u32
    }

    /// Makes a block's live-in values the live ones. Most of them are, since the block above left them.
    fn take_over(&mut self, block: &Block, id: BlockId) -> Result<(), Error> {
        for graph in [Graph::Wave, Graph::Lane] {
            if let Some(&pred) = block.preds_in(graph).iter().filter(|&&pred| pred < id).max()
                && pred.0 + 1 != id.0
            {
                self.restore_exit(pred, graph);
            }
        }
        let (state, live_in) = (&mut *self.state, &self.liveness[id].live_in);
        state.arriving.clear();
        for &reg in live_in {
            let value = &mut state.values[reg.index()];
            value.entered = id.0;
            if value.live_index == DEAD {
                state.arriving.push(reg);
            }
        }
        let (staying, mut index) = (live_in.len() - state.arriving.len(), state.live.len());
        while self.state.live.len() > staying {
            index -= 1;
            let reg = self.state.live[index];
            if self.state.values[reg.index()].entered != id.0 {
                self.leave(reg);
            }
        }
        while let Some(reg) = self.state.arriving.pop() {
            if self.state.values[reg.index()].place == NOWHERE {
                return Err(Error::Undefined(reg.0));
            }
            self.enter(reg);
        }
        Ok(())
    }

    fn assign_block(&mut self, block: &mut Block, id: BlockId) -> Result<(), Error> {
        let live = &self.liveness[id];
        self.take_over(block, id)?;
        self.now = live.start;
        self.assign_phis(&mut block.phis)?;
        let entry = self.record_border(&live.live_in);
        self.assign_insts(&mut block.body)?;
        if let LaneBranch::Divergent { cond: Operand::Use(cond) } = &mut block.lane_branch {
            cond.unit = self.state.values[cond.reg.index()].place + u16::from(cond.offset);
            if cond.last {
                self.leave(cond.reg);
            }
        }
        self.assign_insts(&mut block.tail)?;
        let exit = self.record_border(&live.live_out);
        self.state.border_starts.push([entry, exit]);
        Ok(())
    }

    fn assign_phis(&mut self, phis: &mut [Inst]) -> Result<(), Error> {
        let mut homeless = SmallVec::<[VReg; 16]>::new();
        for phi in phis.iter() {
            let Some(result) = phi.defs().next() else { continue };
            match self.inherited(phi, result.reg) {
                Some(unit) => {
                    self.define(result.reg, unit);
                    self.plan(result.reg, unit, true);
                }
                None => homeless.push(result.reg),
            }
        }
        for reg in homeless {
            match self.preferred(reg).or_else(|| self.search(reg, true)) {
                Some(unit) => self.define(reg, unit),
                // No copy is needed here: the edges into the block will make up for what moves.
                None => self.make_room_for(reg)?,
            }
            self.plan(reg, self.state.values[reg.index()].place, true);
        }
        for phi in phis {
            if let Some(Operand::Def(result)) = phi.operands.first_mut() {
                result.unit = self.state.values[result.reg.index()].place;
                if result.last {
                    self.leave(result.reg);
                }
            }
        }
        Ok(())
    }

    fn assign_insts(&mut self, insts: &mut Vec<Inst>) -> Result<(), Error> {
        for (index, inst) in insts.iter_mut().enumerate() {
            self.now += 2;
            if !self.state.constraints.take(self.now - 1) && self.assign_plain(inst) {
                continue;
            }
            let mut copy = None;
            if !self.try_assign(inst, &mut copy) {
                copy = self.shuffle(inst)?;
            }
            if let Some(copy) = copy {
                self.state.copies.push((index, copy));
            }
            for result in inst.defs() {
                self.plan(result.reg, result.unit, false);
                if result.last {
                    self.leave(result.reg);
                }
            }
        }
        if !self.state.copies.is_empty() {
            insert_all(insts, self.state.copies.drain(..));
        }
        Ok(())
    }

    /// The short way, for an instruction that has no constraints and at most one result, its first operand.
    /// If no place is free, it changes nothing and returns false.
    #[inline]
    fn assign_plain(&mut self, inst: &mut Inst) -> bool {
        for operand in &mut inst.operands {
            if let Operand::Use(source) = operand {
                source.unit = self.state.values[source.reg.index()].place + u16::from(source.offset);
                if source.last {
                    self.leave(source.reg);
                }
            }
        }
        let Some(Operand::Def(result)) = inst.operands.first_mut() else { return true };
        let Some(unit) = self.choose(result.reg) else {
            self.unassign(inst, 0);
            return false;
        };
        result.unit = unit;
        self.define(result.reg, unit);
        self.plan(result.reg, unit, false);
        if result.last {
            self.leave(result.reg);
        }
        true
    }

    /// Assigns an instruction without moving any live value, or changes nothing and returns false.
    fn try_assign(&mut self, inst: &mut Inst, copy: &mut Option<Inst>) -> bool {
        let mut constrained =
            self.isa.operands(inst.opcode).iter().any(|info| info.early_clobber || info.tied_to.is_some());
        // A bit for each operand that was fixed beforehand. Only pseudos have more, and those take the long way.
        let mut fixed = 0u64;
        for (index, operand) in inst.operands.iter().enumerate() {
            let (Operand::Use(v) | Operand::Def(v)) = *operand else { continue };
            constrained |= v.early_clobber || v.is_fixed();
            if v.is_fixed() {
                if index >= 64
                    || !operand.is_def() && v.unit != self.state.values[v.reg.index()].place + u16::from(v.offset)
                {
                    return false;
                }
                fixed |= 1 << index;
            }
        }
        for operand in &mut inst.operands {
            if let Operand::Use(source) = operand {
                source.unit = self.state.values[source.reg.index()].place + u16::from(source.offset);
                if source.last {
                    self.leave(source.reg);
                }
            }
        }
        let first_result = self.state.live.len();
        let clobbers_nothing =
            |this: &Self| inst.physical_defs(this.isa).all(|reg| this.state.units.is_empty(reg.unit, reg.size));
        if clobbers_nothing(self) && self.try_results(inst, constrained, copy) {
            return true;
        }
        while let Some(&reg) = self.state.live[first_result..].last() {
            self.leave(reg);
        }
        self.unassign(inst, fixed);
        false
    }

    /// Brings back the sources that died, and clears the unit of each operand that has no bit in `fixed`.
    #[cold]
    fn unassign(&mut self, inst: &mut Inst, fixed: u64) {
        for (index, operand) in inst.operands.iter_mut().enumerate() {
            if let Operand::Use(source @ Virtual { last: true, .. }) = *operand {
                self.enter(source.reg);
            }
            if let Operand::Use(v) | Operand::Def(v) = operand
                && (index >= 64 || fixed >> index & 1 == 0)
            {
                v.unit = NOWHERE;
            }
        }
    }

    /// Places the results, once the sources that die have left.
    #[inline]
    fn try_results(&mut self, inst: &mut Inst, constrained: bool, copy: &mut Option<Inst>) -> bool {
        if constrained {
            if !self.try_constrained_results(inst, copy) {
                return false;
            }
        } else if inst.opcode == Opcode::COPY {
            // First those that stay put, lest another result take their place.
            let count = inst.operands.len() / 2;
            for index in 0..count {
                if let (Operand::Def(result), Operand::Use(source)) =
                    (inst.operands[index], inst.operands[count + index])
                    && let Some(unit) = self.shared(result.reg, source)
                {
                    self.set_result(inst, index, unit);
                }
            }
        }
        for index in 0..inst.operands.len() {
            if let Operand::Def(result @ Virtual { unit: NOWHERE, .. }) = inst.operands[index] {
                let unit = match inst.opcode {
                    Opcode::PACK => self.choose_tuple(inst, result.reg),
                    _ => self.choose(result.reg),
                };
                let Some(unit) = unit else { return false };
                let place = opsmith_mc::Reg::new(unit, self.liveness[result.reg].size);
                if inst.physical_defs(self.isa).any(|reg| reg.overlaps(place)) {
                    return false;
                }
                self.set_result(inst, index, unit);
            }
        }
        true
    }

    #[inline]
    fn set_result(&mut self, inst: &mut Inst, index: usize, unit: u16) {
        if let Operand::Def(result) = &mut inst.operands[index] {
            result.unit = unit;
            self.define(result.reg, unit);
        }
    }

    /// Whether no other source of `inst` is in any of the units of `source`.
    fn is_read_once(&self, inst: &Inst, source: Virtual) -> bool {
        let place = |v: Virtual| opsmith_mc::Reg::new(v.unit, self.size_of(v));
        inst.uses().filter(|&other| place(other).overlaps(place(source))).count() == 1
    }

    /// Places the results that are fixed, tied or early clobbers.
    fn try_constrained_results(&mut self, inst: &mut Inst, copy: &mut Option<Inst>) -> bool {
        let infos = self.isa.operands(inst.opcode);
        let tied_source = |result: usize| infos.iter().position(|info| info.tied_to == Some(result as u8));
        let is_early =
            |index: usize, v: Virtual| v.early_clobber || infos.get(index).is_some_and(|info| info.early_clobber);
        for index in 0..inst.operands.len() {
            let Operand::Def(result @ Virtual { unit, .. }) = inst.operands[index] else { continue };
            if result.is_fixed() {
                if is_early(index, result)
                    || tied_source(index).is_some()
                    || !self.state.units.is_empty(unit, self.size_of(result))
                {
                    return false;
                }
                self.define(result.reg, unit);
            }
        }
        let mut tie = None;
        for index in 0..infos.len() {
            let Operand::Def(result @ Virtual { unit: NOWHERE, .. }) = inst.operands[index] else { continue };
            let source = tied_source(index).filter(|&source| inst.operands[source] != Operand::Undef);
            if source.is_none() && !is_early(index, result) {
                continue;
            }
            let accumulator =
                || inst.operands.iter().position(|operand| matches!(operand, Operand::Use(v) if v.accumulates));
            if let Some(Operand::Use(source)) = source.or_else(accumulator).map(|source| inst.operands[source])
                && (source.unit..source.unit + u16::from(self.size_of(result)))
                    .all(|unit| self.state.units.is_free(unit))
                && (!is_early(index, result) || self.is_read_once(inst, source))
            {
                self.set_result(inst, index, source.unit);
                continue;
            }
            // The result, or the copy into it, is written while the sources are still needed.
            let dying = || inst.uses().filter(|source| source.last).map(|source| source.reg);
            for reg in dying() {
                self.state.units.occupy(self.state.values[reg.index()].place, self.liveness[reg].size, self.now);
            }
            let unit = self.choose(result.reg);
            for reg in dying() {
                self.state.units.release(self.state.values[reg.index()].place, self.liveness[reg].size);
            }
            let Some(unit) = unit else { return false };
            if let Some(source) = source
                && tie.replace((index, source)).is_some()
            {
                return false;
            }
            self.set_result(inst, index, unit);
        }
        // Nothing may fail once an operand has been rewritten.
        if let Some((index, source)) = tie {
            let Operand::Def(result) = inst.operands[index] else { return false };
            if inst.defs().any(|other| !other.is_fixed()) {
                return false;
            }
            *copy = Some(Inst::pseudo(Opcode::COPY, [inst.operands[index], inst.operands[source]]));
            inst.operands[source] = Operand::Use(Virtual { last: false, ..result });
        }
        true
    }
}
