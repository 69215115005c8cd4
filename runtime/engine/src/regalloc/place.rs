//! Chooses a place for a value as it is defined.

use opsmith_mc::Opcode;

use super::affinity::{Member, pieces};
use super::assign::{Assigner, NOWHERE};
use crate::mir::{Inst, Life, Operand, VReg, Virtual};

/// How many of a group's later members are looked at, which keeps long chains linear.
const LOOKAHEAD: usize = 24;

/// For how many positions a value may hold a register that is given on request, for others will want it too.
const LONGEST_REQUEST: u32 = 96;

/// The widest group that is planned as a whole.
const WIDEST: usize = 32;

/// For each unit of a group, the positions from which and until which the group needs it.
pub(super) type Needs = [(u32, u32); WIDEST];

impl Assigner<'_> {
    /// Whether a value may start at `unit`, were its units empty.
    #[inline]
    fn suits(&self, life: &Life, unit: u16) -> bool {
        let range = self.budget.range(life.bank);
        unit >= range.start
            && u32::from(unit) + u32::from(life.size) <= u32::from(range.end)
            && (unit - range.start) & (u16::from(life.align) - 1) == 0
    }

    #[inline(always)]
    fn is_free(&self, life: &Life, unit: u16) -> bool {
        self.suits(life, unit) && (unit..unit + u16::from(life.size)).all(|unit| self.state.units.is_free(unit))
    }

    #[inline]
    fn owner(&self, reg: VReg) -> u32 {
        self.state.affinities.member(reg).map_or(reg.0, |member| member.root.0)
    }

    #[inline(always)]
    fn is_wanted(&mut self, reg: VReg, unit: u16) -> bool {
        let (life, owner) = (&self.liveness[reg], self.owner(reg));
        (unit..unit + u16::from(life.size)).any(|unit| self.state.units.is_wanted(unit, self.now, life.end, owner))
    }

    /// The places that the value's loop phi and its group have set aside for it.
    #[inline]
    fn planned(&self, reg: VReg) -> [u16; 2] {
        let state = &self.state;
        let of_phi = state.affinities.phi_of(reg).map_or(NOWHERE, |phi| state.values[phi.index()].place);
        let of_group = state
            .affinities
            .member(reg)
            .map_or(NOWHERE, |member| state.values[member.root.index()].plan.saturating_add(member.offset.into()));
        [of_phi, of_group]
    }

    /// A place that saves a copy or a long encoding, if one is free.
    #[inline]
    pub(super) fn preferred(&mut self, reg: VReg) -> Option<u16> {
        let life = &self.liveness[reg];
        // A reloaded value that returns to its old place needs no copy on a loop's edge.
        let [of_phi, of_group] = self.planned(reg);
        let places = [of_phi, of_group, self.state.values[reg.index()].place];
        if let Some(unit) = places.into_iter().find(|&unit| unit != NOWHERE && self.is_free(life, unit)) {
            return Some(unit);
        }
        let hint = self.state.values[reg.index()].hint;
        if hint == NOWHERE {
            return None;
        }
        let on_request = || {
            (hint..hint + u16::from(life.size)).all(|unit| self.budget.allows_on_request(unit))
                && life.end - self.now <= LONGEST_REQUEST
                && self.state.units.is_empty(hint, life.size)
                && self.state.affinities.member(reg).is_none()
        };
        ((self.is_free(life, hint) || on_request()) && !self.is_wanted(reg, hint)).then_some(hint)
    }

    /// A free place for an ordinary result.
    #[inline(always)]
    pub(super) fn choose(&mut self, reg: VReg) -> Option<u16> {
        let (state, life) = (&mut *self.state, &self.liveness[reg]);
        let value = &state.values[reg.index()];
        if (life.size == 1) & (value.place == NOWHERE) & (value.hint == NOWHERE) & state.affinities.is_alone(reg) {
            // What the search would find, as a rule.
            let lowest = state.units.next_free(self.budget.range(life.bank))?;
            if !state.units.is_wanted(lowest, self.now, life.end, reg.0) {
                return Some(lowest);
            }
        } else if let Some(unit) = self.preferred(reg) {
            return Some(unit);
        }
        self.search(reg, false)
    }

    /// A place for a phi, if its group or one of its operands has left one free.
    pub(super) fn inherited(&mut self, phi: &Inst, reg: VReg) -> Option<u16> {
        let life = &self.liveness[reg];
        if let Some(unit) = self.preferred(reg) {
            return Some(unit);
        }
        phi.uses().find_map(|source| {
            let unit = self.state.values[source.reg.index()].place.saturating_add(source.offset.into());
            (self.is_free(life, unit) && !self.is_wanted(reg, unit) && self.group_fits(reg, unit)).then_some(unit)
        })
    }

    /// The lowest free place, if possible one that nothing else wants and that leaves room for the value's group.
    pub(super) fn search(&mut self, reg: VReg, replan: bool) -> Option<u16> {
        let life = &self.liveness[reg];
        let range = self.budget.range(life.bank);
        if let Some(member) = self.state.affinities.member(reg)
            && (replan || self.state.values[member.root.index()].plan == NOWHERE)
            && self.find_needs(reg, member)
        {
            let mut from = range.start + u16::from(member.offset);
            while let Some(unit) = self.state.units.next_free(from..range.end) {
                if self.is_free(life, unit) && self.meets(member, unit) {
                    return Some(unit);
                }
                from = unit + 1;
            }
        }
        let (mut from, mut wanted) = (range.start, None);
        while let Some(unit) = self.state.units.next_free(from..range.end) {
            if life.size == 1 || self.is_free(life, unit) {
                let end = unit + u16::from(life.size);
                if wanted.is_some() && end > self.state.used[life.bank.index()].max(self.budget.comfortable(life.bank))
                {
                    break;
                }
                if !self.is_wanted(reg, unit) {
                    return Some(unit);
                }
                wanted = wanted.or(Some(unit));
            }
            from = unit + 1;
        }
        wanted
    }

    /// Works out what the rest of a value's group needs. Returns whether there is a rest, and it can be planned.
    fn find_needs(&mut self, reg: VReg, member: Member) -> bool {
        let width = usize::from(self.liveness[member.root].size);
        let later = self.state.affinities.later(reg, LOOKAHEAD);
        if width > WIDEST || later.is_empty() {
            return false;
        }
        let needs = &mut self.state.needs[..width];
        needs.fill((u32::MAX, 0));
        for other in later {
            for span in &mut needs[usize::from(other.offset)..][..usize::from(other.size)] {
                *span = (span.0.min(other.start), span.1.max(other.end));
            }
        }
        // The value's own units are the caller's business: it may be sharing them.
        let own = &mut needs[usize::from(member.offset)..][..usize::from(self.liveness[reg].size)];
        own.iter_mut().for_each(|span| *span = (u32::MAX, span.1.max(self.liveness[reg].end)));
        true
    }

    /// Whether the group will find its units free if `member` goes to `unit`.
    fn meets(&mut self, member: Member, unit: u16) -> bool {
        let (Some(base), root) = (unit.checked_sub(member.offset.into()), &self.liveness[member.root]) else {
            return false;
        };
        self.suits(root, base)
            && (base..).zip(&self.state.needs[..root.size.into()]).all(|(unit, &(start, end))| {
                self.budget.allows(unit)
                    && self.state.units.is_empty_at(unit, start)
                    && !self.state.units.is_wanted(unit, self.now, end, member.root.0)
            })
    }

    fn group_fits(&mut self, reg: VReg, unit: u16) -> bool {
        let Some(member) = self.state.affinities.member(reg) else { return true };
        !self.find_needs(reg, member) || self.meets(member, unit)
    }

    /// Sets units aside for the rest of a value's group, now that the value is at `unit`.
    /// A group follows its phis, and else keeps the first plan that was possible.
    #[inline(always)]
    pub(super) fn plan(&mut self, reg: VReg, unit: u16, is_phi: bool) {
        if let Some(member) = self.state.affinities.member(reg) {
            self.plan_group(reg, member, unit, is_phi);
        }
    }

    fn plan_group(&mut self, reg: VReg, member: Member, unit: u16, is_phi: bool) {
        let Some(base) = unit.checked_sub(member.offset.into()) else { return };
        let plan = self.state.values[member.root.index()].plan;
        let skip = if plan == base {
            LOOKAHEAD - 1
        } else if is_phi || plan == NOWHERE && self.group_fits(reg, unit) {
            self.state.values[member.root.index()].plan = base;
            0
        } else {
            return;
        };
        for other in self.state.affinities.later(reg, LOOKAHEAD).iter().skip(skip) {
            self.state.units.reserve(base + u16::from(other.offset), other.size, other.start, member.root.0);
        }
    }

    /// The source's own place, for the result of a copy that need not move anything.
    pub(super) fn shared(&mut self, reg: VReg, source: Virtual) -> Option<u16> {
        let (life, from) = (&self.liveness[reg], &self.liveness[source.reg]);
        // The phi will want the register to itself, and now is the cheapest time to copy.
        let outlives_phi = self.state.affinities.phi_of(reg).is_some_and(|phi| {
            let start = self.liveness[phi].start;
            start > self.now && from.end > start
        });
        let aligned = source.unit.wrapping_sub(self.budget.range(life.bank).start) & (u16::from(life.align) - 1) == 0;
        // A register given on request is not to be held for longer than was asked.
        let held = self.budget.allows(source.unit) || self.state.affinities.member(reg).is_none();
        (life.bank == from.bank && aligned && held && !outlives_phi).then_some(source.unit)
    }

    /// A place for the result of a `PACK`: the one where most of its pieces are already.
    pub(super) fn choose_tuple(&mut self, pack: &Inst, reg: VReg) -> Option<u16> {
        debug_assert_eq!(pack.opcode, Opcode::PACK);
        let life = &self.liveness[reg];
        let lies_at = |(offset, _, piece): (u8, u8, Operand)| match piece {
            Operand::Use(piece) if self.liveness[piece.reg].bank == life.bank => piece.unit.checked_sub(offset.into()),
            _ => None,
        };
        let units_in_place = |base: u16| {
            if !self.suits(life, base) {
                return None;
            }
            pieces(pack, self.liveness).try_fold(0, |count, piece @ (offset, size, _)| {
                let mut units = base + u16::from(offset)..base + u16::from(offset + size);
                if lies_at(piece) == Some(base) {
                    units.all(|unit| self.budget.allows(unit)).then_some(count + size)
                } else {
                    units.all(|unit| self.state.units.is_free(unit)).then_some(count)
                }
            })
        };
        // The plan wins a tie, and beats all if a phi would else have to copy the whole tuple.
        let bonus = if self.state.affinities.phi_of(reg).is_some() { life.size } else { 0 };
        let planned = self.planned(reg).into_iter().map(|base| (base, bonus));
        let mut best: Option<(u16, u8)> = None;
        for (base, bonus) in planned.chain(pieces(pack, self.liveness).filter_map(lies_at).map(|base| (base, 0))) {
            if best.is_none_or(|best| best.0 != base)
                && let Some(count) = units_in_place(base).map(|count| count.saturating_add(bonus))
                && best.is_none_or(|best| count > best.1)
            {
                best = Some((base, count));
            }
        }
        best.map(|best| best.0).or_else(|| self.choose(reg))
    }
}
