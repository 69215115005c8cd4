//! The rules of one subtarget, in the shape that the trackers want.

use opsmith_amdgpu_isa::table::{Dependency, Drain, Event, Hazard, Kind, NopLimit, Relation, StaleVccz};
use opsmith_mc::{Inst, Subtarget};

use crate::counters::Counters;
use crate::hints::HintRules;
use crate::kinds::{Classifier, Kinds, PlaceSet};
use crate::{Counter, Waits};

/// The rules of timing that hold on one subtarget. Make it once and share it.
#[derive(Debug)]
pub struct Rules {
    pub(crate) subtarget: Subtarget,
    pub(crate) classifier: Classifier,
    pub(crate) counters: Counters,
    pub(crate) events: Vec<EventRule>,
    pub(crate) drains: Vec<DrainRule>,
    pub(crate) hazards: Vec<HazardRule>,
    pub(crate) dependencies: Vec<DependencyRule>,
    /// The event whose end can make VCCZ wrong, and whether writing half of VCC can.
    pub(crate) vccz_event: Option<Event>,
    pub(crate) vccz_by_halves: bool,
    pub(crate) kinds: SpecialKinds,
    pub(crate) longest_nop: u8,
    pub(crate) hints: HintRules,
}

/// The kinds that the trackers ask about themselves.
#[derive(Debug)]
pub(crate) struct SpecialKinds {
    pub idle: Kinds,
    pub wait_for_all: Kinds,
    pub calls: Kinds,
    pub returns: Kinds,
    pub branch_on_vcc: Kinds,
    /// All that begin an event.
    pub counted: Kinds,
    /// All that need a drain.
    pub draining: Kinds,
    /// All that have a part in a dependency.
    pub dependent: Kinds,
    /// All whose constant operand matters.
    pub with_immediate: Kinds,
}

#[derive(Debug)]
pub(crate) struct EventRule {
    pub event: Event,
    pub kind: Kinds,
    /// The hardware's counter.
    pub counter: Counter,
    pub holds: PlaceSet,
}

#[derive(Debug)]
pub(crate) struct DrainRule {
    pub drain: Drain,
    pub kind: Kinds,
    pub waits: Waits,
}

#[derive(Debug)]
pub(crate) struct HazardRule {
    pub hazard: Hazard,
    pub first: Kinds,
    pub first_places: PlaceSet,
    pub second: Kinds,
    pub second_places: PlaceSet,
    pub counting: Kinds,
    pub also_counting: Kinds,
    pub ending: Kinds,
}

#[derive(Debug)]
pub(crate) struct DependencyRule {
    pub dependency: Dependency,
    pub first: Kinds,
    pub first_places: PlaceSet,
    pub second: Kinds,
    pub second_places: PlaceSet,
    pub ending: Kinds,
    /// The index of the rule whose marks limit this one's.
    pub among: Option<usize>,
}

impl Rules {
    /// Gathers the rules. The feature `xnack` must be on if the code may run with it on.
    pub fn new(subtarget: &Subtarget) -> Self {
        let (mut classifier, counters) = (Classifier::new(subtarget), Counters::new(subtarget));
        let event = |event: Event| EventRule {
            event,
            kind: classifier.kinds([event.kind]),
            counter: counters.real(event.counter),
            holds: classifier.places(Some(event.holds)),
        };
        let events: Vec<_> = Event::on(subtarget).map(event).collect();
        let drain = |drain: Drain| DrainRule {
            drain,
            kind: classifier.kinds([drain.before]),
            waits: drain.counters.iter().map(|&counter| (counters.real(counter), 0)).collect(),
        };
        let drains: Vec<_> = Drain::on(subtarget).map(drain).collect();
        let hazard = |hazard: Hazard| HazardRule {
            hazard,
            first: classifier.kinds([hazard.first]),
            first_places: classifier.places(hazard.first_places),
            second: classifier.kinds([hazard.second]),
            second_places: classifier.places(hazard.second_places),
            counting: classifier.kinds([hazard.counting]),
            also_counting: classifier.kinds(hazard.or_after.map(|distance| distance.of)),
            ending: classifier.kinds(hazard.ended_by.iter().copied()),
        };
        let hazards: Vec<_> = Hazard::on(subtarget).map(hazard).collect();
        assert!(hazards.len() <= u64::BITS as usize, "the definitions have too many hazards on one subtarget");
        let dependency = |dependency: Dependency| DependencyRule {
            dependency,
            first: classifier.kinds([dependency.first]),
            first_places: classifier.places(dependency.first_places),
            second: classifier.kinds(dependency.second),
            second_places: classifier.places(dependency.second_places),
            ending: classifier.kinds(dependency.ended_by.iter().copied()),
            among: Dependency::on(subtarget).position(|other| Some(other) == dependency.among),
        };
        let dependencies: Vec<_> = Dependency::on(subtarget).map(dependency).collect();
        let idle = classifier.kinds([Kind::Idle]);
        let by_hardware_register = hazards.iter().filter(|rule| rule.hazard.relation == Relation::SameHardwareRegister);
        let kinds = SpecialKinds {
            idle,
            with_immediate: by_hardware_register.fold(idle, |all, rule| all | rule.first | rule.second),
            wait_for_all: classifier.kinds([Kind::WaitForAll]),
            calls: classifier.kinds([Kind::Call]),
            returns: classifier.kinds([Kind::Return]),
            branch_on_vcc: classifier.kinds([Kind::BranchOnVcc]),
            counted: events.iter().fold(Kinds::default(), |all, rule| all | rule.kind),
            draining: drains.iter().fold(Kinds::default(), |all, rule| all | rule.kind),
            dependent: dependencies
                .iter()
                .fold(Kinds::default(), |all, rule| all | rule.first | rule.second | rule.ending),
        };
        let vccz_event = StaleVccz::on(subtarget).find_map(|row| row.after_event);
        let vccz_by_halves = StaleVccz::on(subtarget).any(|row| row.after_event.is_none());
        let (longest_nop, hints) = (NopLimit::of(subtarget).states as u8, HintRules::new(subtarget, &mut classifier));
        Self {
            longest_nop,
            hints,
            subtarget: *subtarget,
            classifier,
            counters,
            events,
            drains,
            hazards,
            dependencies,
            vccz_event,
            vccz_by_halves,
            kinds,
        }
    }

    /// The instructions that wait for `waits`.
    ///
    /// Put them where a fence needs them. [`insert_timing`](crate::insert_timing) merges them with its
    /// own, and drops what has nothing to wait for.
    pub fn wait_instructions(&self, waits: Waits) -> Vec<Inst> {
        let mut insts = Vec::new();
        self.counters.encode(waits, |filler| insts.push(filler.inst()));
        insts
    }

    /// The events that an instruction begins.
    #[inline]
    pub(crate) fn events_of(&self, kinds: Kinds, reaches_lds: bool) -> impl Iterator<Item = &EventRule> + Clone {
        let begins = move |rule: &&EventRule| {
            kinds.meets(rule.kind) && rule.event.reaches_lds.is_none_or(|it| it == reaches_lds)
        };
        self.events.iter().filter(begins)
    }
}
