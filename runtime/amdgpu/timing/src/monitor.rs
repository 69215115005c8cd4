//! Checking the rules along the path that a wave takes, and counting its time.

use std::collections::VecDeque;
use std::fmt;

use opsmith_amdgpu_isa::ISA;
use opsmith_amdgpu_isa::table::{Cure, Kind};
use opsmith_mc::Reg;

use crate::counters::COUNTERS;
use crate::flow::State;
use crate::hazards::{Breach, Hazards};
use crate::rules::SpecialKinds;
use crate::scoreboard::{Pending, Scoreboard};
use crate::{Prepared, Rules, Waits};

/// An instruction came too soon. Hardware would get it wrong, but only sometimes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The name of the rule's record.
    pub rule: String,
    /// The address of the earlier instruction, if one is to blame.
    pub origin: Option<u64>,
    message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (rule {})", self.message, self.rule)
    }
}

impl std::error::Error for Violation {}

/// Watches one wave.
#[derive(Clone, Debug)]
pub struct Monitor {
    tracker: Tracker,
    /// For each counter, when its events in flight end, soonest first.
    ends: [VecDeque<u64>; COUNTERS],
    instructions: u64,
    cycles: u64,
}

impl Monitor {
    /// The monitor of a wave that has just started.
    pub fn new(rules: &Rules) -> Self {
        Self { tracker: Tracker::new(rules), ends: Default::default(), instructions: 0, cycles: 0 }
    }

    /// Checks that an instruction may run now, and records that it does. `pc` is its address.
    ///
    /// A FLAT instruction with a lane in the LDS needs [`Self::issue_reaching_lds`] instead.
    #[inline]
    pub fn issue(&mut self, rules: &Rules, prepared: &Prepared, pc: u64) -> Result<(), Violation> {
        if self.tracker.ignores(rules, prepared) {
            self.count(rules, prepared);
            return Ok(());
        }
        self.issue_reaching_lds(rules, prepared, pc, false)
    }

    /// The same as [`Self::issue`], saying whether any active lane of a FLAT instruction reaches the LDS.
    pub fn issue_reaching_lds(
        &mut self,
        rules: &Rules,
        prepared: &Prepared,
        pc: u64,
        reaches_lds: bool,
    ) -> Result<(), Violation> {
        let kinds = &prepared.kinds;
        self.count(rules, prepared);
        self.tracker.check(rules, prepared, reaches_lds)?;
        self.tracker.step(rules, prepared, pc, reaches_lds);
        if let Some(waits) = prepared.waits {
            self.wait(waits);
        }
        if kinds.meets(rules.kinds.counted) {
            for rule in rules.events_of(*kinds, reaches_lds) {
                let (ends, end) = (&mut self.ends[rule.counter as usize], self.cycles + u64::from(rule.event.cycles));
                while ends.front().is_some_and(|&first| first <= self.cycles) {
                    ends.pop_front();
                }
                match ends.back() {
                    Some(&last) if last > end => ends.insert(ends.partition_point(|&other| other <= end), end),
                    _ => ends.push_back(end),
                }
            }
        }
        Ok(())
    }

    /// Checks a register that an instruction reaches by an index, so that [`Self::issue`] cannot see it.
    pub fn check_register(&self, rules: &Rules, reg: Reg, writes: bool) -> Result<(), Violation> {
        self.tracker.board.holder(reg, writes).map_or(Ok(()), |pending| Err(missing_wait(rules, pending)))
    }

    /// How many instructions have run, less those that only pass time.
    pub fn instructions(&self) -> u64 {
        self.instructions
    }

    /// How long they took: a cycle each, and a wait until what it awaits is ready.
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    #[inline]
    fn count(&mut self, rules: &Rules, prepared: &Prepared) {
        self.cycles += u64::from(!prepared.is_second_half());
        self.instructions += u64::from(!prepared.is_second_half() && !prepared.kinds.meets(rules.kinds.idle));
    }

    fn wait(&mut self, waits: Waits) {
        for (counter, count) in waits.iter() {
            let ends = &mut self.ends[counter as usize];
            self.cycles = ends.drain(..ends.len().saturating_sub(count.into())).fold(self.cycles, u64::max);
        }
    }
}

/// All that is in flight or too near, at one point of a program.
#[derive(Clone, Debug)]
pub(crate) struct Tracker {
    board: Scoreboard,
    hazards: Hazards,
}

impl State for Tracker {
    fn merge(&mut self, other: &Self) -> bool {
        self.board.merge(&other.board) | self.hazards.merge(&other.hazards)
    }

    fn widen(&mut self, before: &Self) {
        self.board.widen(&before.board);
    }
}

impl Tracker {
    /// Whether an instruction can neither break a rule now nor change what is tracked, as most cannot.
    #[inline]
    fn ignores(&self, rules: &Rules, inst: &Prepared) -> bool {
        let SpecialKinds { counted, draining, branch_on_vcc, returns, dependent, .. } = rules.kinds;
        !inst.kinds.meets(counted | draining | branch_on_vcc | returns | dependent)
            && inst.waits.is_none()
            && inst.begins == 0
            && self.hazards.has_no_window()
            && self.board.ignores(rules, inst)
    }

    pub fn new(rules: &Rules) -> Self {
        Self { board: Scoreboard::default(), hazards: Hazards::new(rules) }
    }

    pub fn return_from_call(&mut self, rules: &Rules) {
        *self = Self { board: Scoreboard::after_call(rules), hazards: Hazards::new(rules) };
    }

    #[inline]
    pub fn step(&mut self, rules: &Rules, prepared: &Prepared, pc: u64, reaches_lds: bool) {
        match prepared.waits {
            Some(waits) => self.board.wait(waits),
            None => self.board.issue(rules, prepared, reaches_lds, pc),
        }
        self.hazards.step(rules, prepared, pc);
    }

    #[inline]
    pub fn check(&self, rules: &Rules, prepared: &Prepared, reaches_lds: bool) -> Result<(), Violation> {
        let kinds = prepared.kinds;
        let mut conflict = None;
        self.board.conflicts(rules, prepared, reaches_lds, |pending| conflict = Some(*pending));
        if let Some(pending) = conflict {
            return Err(missing_wait(rules, &pending));
        }
        if kinds.meets(rules.kinds.draining)
            && let Some((rule, waits)) = self.board.drains(rules, kinds).find(|(rule, _)| rule.drain.checked)
        {
            let counters: Vec<_> =
                waits.iter().map(|(counter, _)| format!("{}(0)", rules.counters.name(counter))).collect();
            let message = format!("a wait for {} is missing: {}", counters.join(" "), rule.drain.reason);
            return Err(Violation { rule: format!("Drain{:?}", rule.drain), origin: None, message });
        }
        if self.board.stale_vccz && kinds.meets(rules.kinds.branch_on_vcc) {
            let message = "VCCZ may be stale: all of VCC must be written again, with no scalar load in flight".into();
            return Err(Violation { rule: "StaleVccz".into(), origin: None, message });
        }
        let mut broken = None;
        self.hazards.check(rules, prepared, |breach| match breach {
            Breach::Dependency(dependency) if !dependency.checked => {}
            _ => broken = Some(breach),
        });
        broken.map_or(Ok(()), |breach| Err(hazard(breach)))
    }
}

#[cold]
fn missing_wait(rules: &Rules, pending: &Pending) -> Violation {
    let Pending { reg, event, counter, count, origin } = *pending;
    let doing = if event.blocks_reads { "being written" } else { "being read" };
    let (name, counter) = (register_name(reg), rules.counters.name(counter));
    let message =
        format!("{name} is still {doing} by the instruction at {origin:#x}: a wait for {counter}({count}) is missing");
    Violation { rule: format!("Event{event:?}"), origin: Some(origin), message }
}

#[cold]
fn hazard(breach: Breach) -> Violation {
    let needs = |cure: Cure| format!("{} must come between", ISA.name(cure.instruction).to_lowercase());
    match breach {
        Breach::Hazard { hazard, missing, origin } => {
            let need = match hazard.cure {
                Cure::Nop if hazard.counting == Kind::Any => {
                    format!("{missing} more wait state{} must come between", if missing == 1 { "" } else { "s" })
                }
                cure => needs(cure),
            };
            let message = format!("a hazard with the instruction at {origin:#x}: {need}");
            Violation { rule: format!("Hazard{hazard:?}"), origin: Some(origin), message }
        }
        Breach::Dependency(dependency) => {
            let message =
                format!("a hazard with an earlier instruction: {}", dependency.cure.map(needs).unwrap_or_default());
            Violation { rule: format!("Dependency{dependency:?}"), origin: None, message }
        }
    }
}

fn register_name(reg: Reg) -> String {
    let Some(file) = ISA.file_of(reg).map(|file| ISA.file(file)) else { return "a register".into() };
    match (reg.unit - file.first, reg.size) {
        _ if file.prefix.is_empty() => file.description.into(),
        (first, 1) => format!("{}{first}", file.prefix),
        (first, size) => format!("{}[{first}:{}]", file.prefix, first + u16::from(size) - 1),
    }
}
