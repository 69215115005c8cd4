//! The registers and spill slots that the allocator may hand out.

use std::ops::Range;

use opsmith_mc::{Reg, RegisterFile, Subtarget};

use crate::mir::{Bank, Graph, MAX_FILES};

/// The registers and spill slots that the allocator may hand out. At first there are none.
///
/// Spill slots are numbered as units after the machine's own, so that one number says where any value is.
#[derive(Clone, Debug)]
pub struct Budget {
    subtarget: Subtarget,
    /// The stretch of each bank that holds its allowed units, from the bank's first unit on.
    ranges: [Range<u16>; Bank::COUNT],
    /// A bit for each unit that any value may take.
    pub(super) allowed: Vec<u64>,
    on_request: Vec<Reg>,
    counts: [u32; MAX_FILES],
    runs: [u32; MAX_FILES],
    comfortable: [u16; Bank::COUNT],
    units: u16,
}

impl Budget {
    /// An empty budget.
    pub fn new(subtarget: &Subtarget) -> Self {
        let isa = subtarget.isa();
        let units = isa.unit_count() as u16;
        let mut ranges = std::array::from_fn(|_| 0..0);
        for file in isa.files().filter(|&file| isa.file(file).allocatable) {
            ranges[Bank::registers(file).index()] = isa.file(file).first..isa.file(file).first;
        }
        Self {
            subtarget: *subtarget,
            ranges,
            allowed: vec![0; usize::from(units).div_ceil(64)],
            on_request: Vec::new(),
            counts: [0; MAX_FILES],
            runs: [0; MAX_FILES],
            comfortable: [u16::MAX; Bank::COUNT],
            units,
        }
    }

    /// Adds a run of registers, given by their numbers in `file`. Runs must not touch.
    pub fn allow(&mut self, file: RegisterFile, numbers: Range<u16>) {
        if numbers.is_empty() {
            return;
        }
        let range = &mut self.ranges[Bank::registers(file).index()];
        let units = range.start + numbers.start..range.start + numbers.end;
        range.end = range.end.max(units.end);
        self.counts[usize::from(file.0)] += numbers.len() as u32;
        self.runs[usize::from(file.0)] += 1;
        self.mark(units);
    }

    /// Adds a register that a value takes only when its hint names it.
    pub fn allow_on_request(&mut self, reg: Reg) {
        self.on_request.push(reg);
    }

    /// Gives `file` its spill slots. Returns false if there are too many to number.
    #[must_use]
    pub fn allow_slots(&mut self, file: RegisterFile, count: u32) -> bool {
        let end = u16::try_from(count).ok().and_then(|count| self.units.checked_add(count));
        let Some(end) = end.filter(|&end| end < u16::MAX - u16::from(u8::MAX)) else { return false };
        self.ranges[Bank::slots(file).index()] = self.units..end;
        self.allowed.resize(usize::from(end).div_ceil(64), 0);
        self.mark(self.units..end);
        self.units = end;
        true
    }

    /// Takes the first `count` spill slots of `file` out of its range.
    pub(super) fn withhold_slots(&mut self, file: RegisterFile, count: u32) {
        let range = &mut self.ranges[Bank::slots(file).index()];
        range.start += count.min(range.len() as u32) as u16;
    }

    /// Says that registers of `file` past the first `count` have a price, so that a copy may be better than one more.
    pub fn prefer_at_most(&mut self, file: RegisterFile, count: u16) {
        let bank = Bank::registers(file).index();
        self.comfortable[bank] = self.ranges[bank].start + count;
    }

    fn mark(&mut self, units: Range<u16>) {
        for word in units.start / 64..units.end.div_ceil(64) {
            let below =
                |unit: u16| 1u64.checked_shl(unit.saturating_sub(64 * word).into()).map_or(u64::MAX, |bit| bit - 1);
            self.allowed[usize::from(word)] |= below(units.end) & !below(units.start);
        }
    }

    /// The processor.
    #[inline]
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    /// A bank's units, from its first to the last that is allowed.
    #[inline]
    pub fn range(&self, bank: Bank) -> Range<u16> {
        self.ranges[bank.index()].clone()
    }

    /// One more than the highest unit, spill slots included.
    pub fn units(&self) -> usize {
        usize::from(self.units)
    }

    /// Whether any value of its bank may take `unit`.
    #[inline]
    pub fn allows(&self, unit: u16) -> bool {
        self.allowed.get(usize::from(unit / 64)).is_some_and(|word| word >> (unit % 64) & 1 != 0)
    }

    #[inline]
    pub(super) fn allows_on_request(&self, unit: u16) -> bool {
        self.on_request.iter().any(|reg| reg.units().contains(&unit))
    }

    #[inline]
    pub(super) fn comfortable(&self, bank: Bank) -> u16 {
        self.comfortable[bank.index()]
    }

    /// The graph on which a unit's contents flow.
    pub(super) fn graph_of(&self, unit: u16) -> Graph {
        let isa = self.subtarget.isa();
        let backed = || isa.files().take(MAX_FILES).find(|&file| self.range(Bank::slots(file)).contains(&unit));
        let file = isa.file_of(Reg::new(unit, 1)).or_else(backed);
        if file.is_some_and(|file| isa.file(file).per_lane) { Graph::Lane } else { Graph::Wave }
    }

    /// The pressure up to which `file`'s values can be packed, whatever alignment and gaps waste.
    pub fn capacity(&self, file: RegisterFile) -> u32 {
        const LOST_TO_A_GAP: u32 = 3;
        let index = usize::from(file.0);
        let padding = 2 * (u32::from(self.subtarget.alignment(file, 64)) - 1);
        self.counts[index].saturating_sub(padding + LOST_TO_A_GAP * self.runs[index].saturating_sub(1))
    }
}
