//! Which units hold values now, and which are wanted later.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Budget;
use crate::mir::refill;

/// The owner of a reservation that no value may cross.
pub(super) const NOBODY: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, Default)]
struct Unit {
    /// How many live values are in it. They are all copies of one another.
    users: u32,
    /// The position at which the last of them dies.
    busy_until: u32,
}

#[derive(Debug, Default)]
pub(super) struct Occupancy {
    units: Vec<Unit>,
    /// A bit for each unit that is allowed and has no users.
    free: Vec<u64>,
    allowed: Vec<u64>,
    /// For each unit, the positions from which it is wanted, and by which group.
    reservations: Vec<BinaryHeap<Reverse<(u32, u32)>>>,
    /// The units whose reservations may not be empty.
    reserved: Vec<u16>,
}

impl Occupancy {
    pub(super) fn reset(&mut self, budget: &Budget) {
        refill(&mut self.units, budget.units(), Unit::default());
        self.free.clone_from(&budget.allowed);
        self.allowed.clone_from(&budget.allowed);
        self.reserved.drain(..).for_each(|unit| self.reservations[usize::from(unit)].clear());
        if self.reservations.len() < budget.units() {
            self.reservations.resize_with(budget.units(), BinaryHeap::new);
        }
    }

    #[inline(always)]
    pub(super) fn occupy(&mut self, first: u16, size: u8, until: u32) {
        for_each_unit(first, size, |index| {
            let unit = &mut self.units[index];
            unit.busy_until = if unit.users == 0 { until } else { unit.busy_until.max(until) };
            unit.users += 1;
            self.free[index / 64] &= !(1 << (index % 64));
        });
    }

    #[inline(always)]
    pub(super) fn release(&mut self, first: u16, size: u8) {
        for_each_unit(first, size, |index| {
            self.units[index].users -= 1;
            if self.units[index].users == 0 {
                self.free[index / 64] |= self.allowed[index / 64] & 1 << (index % 64);
            }
        });
    }

    /// Whether nothing is in these units, be they allowed or not.
    #[inline]
    pub(super) fn is_empty(&self, first: u16, size: u8) -> bool {
        self.units[usize::from(first)..][..usize::from(size)].iter().all(|unit| unit.users == 0)
    }

    /// Whether a unit is allowed and empty.
    #[inline]
    pub(super) fn is_free(&self, unit: u16) -> bool {
        self.free.get(usize::from(unit / 64)).is_some_and(|word| word >> (unit % 64) & 1 != 0)
    }

    /// Whether a unit will be empty at `position`, as far as its present users go.
    #[inline]
    pub(super) fn is_empty_at(&self, unit: u16, position: u32) -> bool {
        let unit = self.units[usize::from(unit)];
        unit.users == 0 || unit.busy_until < position
    }

    /// The lowest free unit of `range`.
    #[inline(always)]
    pub(super) fn next_free(&self, range: Range<u16>) -> Option<u16> {
        let mut index = usize::from(range.start / 64);
        let mut word = self.free.get(index)? & u64::MAX << (range.start % 64);
        while word == 0 {
            index += 1;
            if index * 64 >= usize::from(range.end) {
                return None;
            }
            word = self.free[index];
        }
        Some((index * 64) as u16 + word.trailing_zeros() as u16).filter(|&unit| unit < range.end)
    }

    /// Notes that `owner` would like these units from `position` on.
    pub(super) fn reserve(&mut self, first: u16, size: u8, position: u32, owner: u32) {
        for unit in first..first + u16::from(size) {
            let Some(heap) = self.reservations.get_mut(usize::from(unit)) else { return };
            if heap.is_empty() {
                self.reserved.push(unit);
            }
            heap.push(Reverse((position, owner)));
        }
    }

    /// Whether another than `owner` is the next to want `unit`, at a position from `now` to `end`.
    #[inline(always)]
    pub(super) fn is_wanted(&mut self, unit: u16, now: u32, end: u32, owner: u32) -> bool {
        let heap = &mut self.reservations[usize::from(unit)];
        while let Some(&Reverse((position, wanted_by))) = heap.peek() {
            if position >= now {
                return position <= end && wanted_by != owner;
            }
            heap.pop();
        }
        false
    }
}

/// Most values have one unit, and this gets to it without setting up a loop.
#[inline(always)]
fn for_each_unit(first: u16, size: u8, mut visit: impl FnMut(usize)) {
    visit(first.into());
    (1..usize::from(size)).for_each(|offset| visit(usize::from(first) + offset));
}
