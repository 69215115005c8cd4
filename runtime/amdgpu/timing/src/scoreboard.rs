//! What is in flight, and which registers must wait for it.

use opsmith_amdgpu_isa::reg;
use opsmith_amdgpu_isa::table::Event;
use opsmith_mc::Reg;

use crate::counters::COUNTERS;
use crate::flow::State;
use crate::kinds::{Kinds, READS, WRITES};
use crate::prepared::Footprint;
use crate::rules::{DrainRule, EventRule};
use crate::{Counter, Prepared, Rules, Waits};

/// A register that an event in flight holds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pending {
    pub reg: Reg,
    pub event: Event,
    pub counter: Counter,
    /// The largest count that proves the event done: how many of its stream have come since.
    pub count: u8,
    /// Where the instruction that began it is, for the emulator's messages.
    pub origin: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scoreboard {
    pending: Vec<Pending>,
    /// Of at least the pending registers.
    footprint: Footprint,
    /// For each counter, the most that it can be.
    in_flight: [u8; COUNTERS],
    /// Whether VCCZ may differ from what VCC holds.
    pub stale_vccz: bool,
}

impl Scoreboard {
    /// The state in which a caller leaves a function: it has waited for all but its stores.
    pub fn after_call(rules: &Rules) -> Self {
        let mut board = Self::default();
        if rules.counters.real(Counter::Store) == Counter::Store {
            board.in_flight[Counter::Store as usize] = u8::MAX;
        }
        board
    }

    /// Whether an instruction may touch a register that is pending.
    #[inline]
    pub fn may_conflict(&self, inst: &Prepared) -> bool {
        self.footprint.meets(inst.footprint)
    }

    /// The events that an instruction cannot start before.
    #[inline]
    pub fn conflicts(&self, rules: &Rules, inst: &Prepared, reaches_lds: bool, mut found: impl FnMut(&Pending)) {
        if !self.may_conflict(inst) {
            return;
        }
        for access in inst.accesses.iter().filter(|access| access.places & (READS | WRITES) != 0) {
            for pending in self.pending.iter().filter(|pending| pending.reg.overlaps(access.reg)) {
                let event = pending.event;
                let follows = || rules.events_of(inst.kinds, reaches_lds).all(|own| own.event.stream == event.stream);
                let in_order =
                    || event.may_be_overwritten_in_stream && inst.kinds.meets(rules.kinds.counted) && follows();
                if if access.places & WRITES != 0 { !in_order() } else { event.blocks_reads } {
                    found(pending);
                }
            }
        }
    }

    /// The event that keeps `reg` from being read, or from being written.
    pub fn holder(&self, reg: Reg, writes: bool) -> Option<&Pending> {
        self.pending.iter().find(|pending| pending.reg.overlaps(reg) && (writes || pending.event.blocks_reads))
    }

    /// The drains that an instruction needs and has not had.
    pub fn drains<'a>(&'a self, rules: &'a Rules, kinds: Kinds) -> impl Iterator<Item = (&'a DrainRule, Waits)> {
        let applies = move |rule: &&DrainRule| {
            kinds.meets(rule.kind) && rule.drain.only_for.is_none_or(|event| self.awaits(event))
        };
        rules
            .drains
            .iter()
            .filter(applies)
            .map(|rule| (rule, self.useful(rule.waits)))
            .filter(|(_, waits)| *waits != Waits::NONE)
    }

    pub fn awaits(&self, event: Event) -> bool {
        self.pending.iter().any(|pending| pending.event == event)
    }

    /// Those of `waits` that there is anything to wait for.
    pub fn useful(&self, waits: Waits) -> Waits {
        waits.iter().filter(|&(counter, count)| count < self.in_flight[counter as usize]).collect()
    }

    pub fn wait(&mut self, waits: Waits) {
        for (counter, count) in waits.iter() {
            self.in_flight[counter as usize] = self.in_flight[counter as usize].min(count);
        }
        self.pending.retain(|pending| waits.get(pending.counter).is_none_or(|count| count > pending.count));
        self.footprint = Footprint::of(self.pending.iter().map(|pending| pending.reg));
    }

    /// Whether an instruction has none of the registers that matter here.
    #[inline]
    pub fn ignores(&self, rules: &Rules, inst: &Prepared) -> bool {
        !(self.may_conflict(inst) || (rules.vccz_by_halves && inst.footprint.meets(Footprint::of([reg::VCC]))))
    }

    /// Records what an instruction begins.
    #[inline]
    pub fn issue(&mut self, rules: &Rules, inst: &Prepared, reaches_lds: bool, origin: u64) {
        if inst.kinds.meets(rules.kinds.counted) {
            rules.events_of(inst.kinds, reaches_lds).for_each(|rule| self.begin(rules, rule, inst, origin));
            self.stale_vccz |= rules.vccz_event.is_some_and(|event| self.awaits(event));
        }
        if rules.vccz_by_halves && inst.footprint.meets(Footprint::of([reg::VCC])) {
            for written in inst.among(WRITES).filter(|written| written.overlaps(reg::VCC)) {
                self.stale_vccz =
                    !written.contains(reg::VCC) || rules.vccz_event.is_some_and(|event| self.awaits(event));
            }
        }
    }

    fn begin(&mut self, rules: &Rules, rule: &EventRule, inst: &Prepared, origin: u64) {
        let EventRule { event, counter, .. } = *rule;
        let largest = rules.counters.largest[counter as usize];
        self.in_flight[counter as usize] = self.in_flight[counter as usize].saturating_add(1).min(largest);
        if event.stream.is_some() {
            let earlier = self.pending.iter_mut().filter(|pending| pending.event.stream == event.stream);
            earlier.for_each(|pending| pending.count = (pending.count + 1).min(largest - 1));
        }
        for reg in inst.among(rule.holds) {
            if self.footprint.meets(Footprint::of([reg])) {
                self.pending.retain(|pending| pending.event != event || !reg.contains(pending.reg));
            }
            self.footprint.add(reg);
            self.pending.push(Pending { reg, event, counter, count: 0, origin });
        }
    }
}

impl State for Scoreboard {
    fn merge(&mut self, other: &Self) -> bool {
        let before = (self.in_flight, self.stale_vccz);
        self.in_flight = std::array::from_fn(|index| self.in_flight[index].max(other.in_flight[index]));
        self.stale_vccz |= other.stale_vccz;
        let mut changed = before != (self.in_flight, self.stale_vccz);
        for new in &other.pending {
            self.footprint.add(new.reg);
            match self.pending.iter_mut().find(|old| (old.reg, old.event) == (new.reg, new.event)) {
                Some(old) if old.count <= new.count => continue,
                Some(old) => old.count = new.count,
                None => self.pending.push(*new),
            }
            changed = true;
        }
        changed
    }

    fn widen(&mut self, before: &Self) {
        // A loop that stores and never waits would otherwise be walked once for each count.
        for (count, before) in self.in_flight.iter_mut().zip(before.in_flight) {
            *count = if *count > before { u8::MAX } else { *count };
        }
    }
}
