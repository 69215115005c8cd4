//! The hazards that are open at one point of a program.

use opsmith_amdgpu_isa::table::{Dependency, Hazard, MatrixPasses, Relation};
use opsmith_mc::{Opcode, Reg};
use smallvec::{SmallVec, smallvec};

use crate::flow::State;
use crate::kinds::{Kinds, PlaceSet, set_bits};
use crate::rules::HazardRule;
use crate::{Prepared, Rules};

/// Stands for the registers of a rule that names none.
const EVERY_REGISTER: Reg = Reg::new(0, 0);
/// The bits of a hardware register operand that say which register.
const HARDWARE_REGISTER_ID: u16 = 0x3f;

/// A hazard whose first instruction has come.
#[derive(Clone, Copy, Debug)]
struct Window {
    rule: u8,
    reg: Reg,
    opcode: Opcode,
    hardware_register: u8,
    /// The wait states that are still missing, by the rule's first way of counting and by its other.
    left: [u8; 2],
    origin: u64,
}

/// A rule that an instruction would break.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Breach {
    Hazard { hazard: Hazard, missing: u8, origin: u64 },
    Dependency(Dependency),
}

#[derive(Clone, Debug)]
pub(crate) struct Hazards {
    windows: SmallVec<[Window; 8]>,
    /// For each dependency, a bit for each scalar register that it has marked.
    marks: SmallVec<[u128; 0]>,
    /// At least the kinds that can meet an open window.
    watched: Kinds,
}

impl Hazards {
    pub fn new(rules: &Rules) -> Self {
        Self { windows: SmallVec::new(), marks: smallvec![0; rules.dependencies.len()], watched: Kinds::default() }
    }

    /// Assumes that every hazard of three instructions has had its first, as it may have in a caller.
    pub fn assume_preludes(&mut self, rules: &Rules) {
        for (marks, rule) in self.marks.iter_mut().zip(&rules.dependencies) {
            *marks = if rule.dependency.second.is_none() { u128::MAX } else { 0 };
        }
    }

    #[inline]
    pub fn has_no_window(&self) -> bool {
        self.windows.is_empty()
    }

    /// Whether [`Self::check`] could find anything.
    #[inline]
    pub fn may_concern(&self, inst: &Prepared) -> bool {
        inst.kinds.meets(self.watched) || !self.marks.is_empty()
    }

    /// Reports the rules that an instruction would break if it came next.
    #[inline]
    pub fn check(&self, rules: &Rules, inst: &Prepared, mut found: impl FnMut(Breach)) {
        if !self.may_concern(inst) {
            return;
        }
        for window in &self.windows {
            let rule = &rules.hazards[usize::from(window.rule)];
            if inst.kinds.meets(rule.second) && window.is_met_by(rule, inst) {
                found(Breach::Hazard { hazard: rule.hazard, missing: window.left[0], origin: window.origin });
            }
        }
        for (&marks, rule) in self.marks.iter().zip(&rules.dependencies).filter(|(marks, _)| **marks != 0) {
            let meets = inst.kinds.meets(rule.second) && marks & scalar_bits(inst, rule.second_places) != 0;
            if meets || (inst.kinds.meets(rules.kinds.returns) && rule.dependency.before_return) {
                found(Breach::Dependency(rule.dependency));
            }
        }
    }

    /// Moves past an instruction, which is at `origin`.
    #[inline]
    pub fn step(&mut self, rules: &Rules, inst: &Prepared, origin: u64) {
        if inst.begins != 0 || !self.windows.is_empty() {
            self.step_windows(rules, inst, origin);
        }
        if !self.marks.is_empty() {
            self.step_marks(rules, inst);
        }
    }

    fn step_windows(&mut self, rules: &Rules, inst: &Prepared, origin: u64) {
        if !self.windows.is_empty() {
            self.windows.retain(|window| {
                let rule = &rules.hazards[usize::from(window.rule)];
                for (left, counting) in window.left.iter_mut().zip([rule.counting, rule.also_counting]) {
                    *left = left.saturating_sub(if inst.kinds.meets(counting) { inst.states } else { 0 });
                }
                !window.left.contains(&0) && !inst.kinds.meets(rule.ending)
            });
        }
        if self.windows.is_empty() {
            self.watched = Kinds::default();
        }
        set_bits(inst.begins).for_each(|index| self.open(rules, index, inst, origin));
    }

    fn step_marks(&mut self, rules: &Rules, inst: &Prepared) {
        // A prelude comes before its rules, since one instruction can read a register and then write it.
        for (index, rule) in rules.dependencies.iter().enumerate() {
            if inst.kinds.meets(rule.ending) {
                self.marks[index] = 0;
            }
            if inst.kinds.meets(rule.first) {
                let bits =
                    scalar_bits(inst, rule.first_places) & rule.among.map_or(u128::MAX, |prelude| self.marks[prelude]);
                self.marks[index] |= if rule.dependency.by_pairs { whole_pairs(bits) } else { bits };
            }
        }
    }

    fn open(&mut self, rules: &Rules, index: usize, inst: &Prepared, origin: u64) {
        let HazardRule { hazard, first_places, second, .. } = rules.hazards[index];
        self.watched = self.watched | second;
        let passes = || MatrixPasses::on(&rules.subtarget).find(|row| row.instructions.contains(&inst.opcode));
        let passes = if hazard.plus_passes { passes().map_or(0, |row| row.passes) } else { 0 };
        let left =
            [(hazard.states + i64::from(passes)).max(0) as u8, hazard.or_after.map_or(1, |distance| distance.count)];
        let (opcode, hardware_register) = (inst.opcode, hardware_register(inst));
        let mut add = |reg| {
            self.add(Window { rule: index as u8, reg, opcode, hardware_register, left, origin });
        };
        match first_places {
            _ if left[0] == 0 => {}
            0 => add(EVERY_REGISTER),
            places => inst.among(places).for_each(add),
        }
    }

    /// Returns whether the window was news.
    fn add(&mut self, new: Window) -> bool {
        let key = |window: &Window| (window.rule, window.reg, window.opcode, window.hardware_register);
        let Some(old) = self.windows.iter_mut().find(|old| key(old) == key(&new)) else {
            self.windows.push(new);
            return true;
        };
        let left = [old.left[0].max(new.left[0]), old.left[1].max(new.left[1])];
        old.origin = new.origin;
        std::mem::replace(&mut old.left, left) != left
    }
}

impl Window {
    fn is_met_by(&self, rule: &HazardRule, inst: &Prepared) -> bool {
        let related = |reg: Reg| match rule.hazard.relation {
            Relation::Always => true,
            Relation::SameRegisters => reg == self.reg,
            Relation::OtherRegisters => reg != self.reg,
            Relation::OtherOpcode => inst.opcode != self.opcode,
            Relation::SameHardwareRegister => hardware_register(inst) == self.hardware_register,
        };
        let overlaps = |reg: Reg| self.reg == EVERY_REGISTER || reg.overlaps(self.reg);
        match rule.second_places {
            0 => related(EVERY_REGISTER),
            places => inst.among(places).any(|reg| overlaps(reg) && related(reg)),
        }
    }
}

impl State for Hazards {
    fn merge(&mut self, other: &Self) -> bool {
        self.watched = self.watched | other.watched;
        let mut changed = other.windows.iter().fold(false, |changed, window| self.add(*window) | changed);
        for (marks, more) in self.marks.iter_mut().zip(&other.marks) {
            changed |= more & !*marks != 0;
            *marks |= more;
        }
        changed
    }
}

fn hardware_register(inst: &Prepared) -> u8 {
    (inst.immediate & HARDWARE_REGISTER_ID) as u8
}

/// A bit for each unit of the places, which are all among the first 128. With no places, all of them.
#[inline]
fn scalar_bits(inst: &Prepared, places: PlaceSet) -> u128 {
    let bits = |reg: Reg| ((1u128 << reg.size) - 1).checked_shl(reg.unit.into()).unwrap_or(0);
    match places {
        0 => u128::MAX,
        _ if inst.places & places == 0 => 0,
        _ => inst.among(places).fold(0, |all, reg| all | bits(reg)),
    }
}

fn whole_pairs(bits: u128) -> u128 {
    const EVEN: u128 = u128::MAX / 3;
    ((bits | bits >> 1) & EVEN) * 3
}
