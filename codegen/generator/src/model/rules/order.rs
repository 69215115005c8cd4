//! Which rule is preferred, and which would never be taken.

use std::cmp::Reverse;

use opsmith_tablegen::Error;

use super::{Check, Key, Rule, Step};
use crate::model::Target;

fn is_subset<T: PartialEq>(few: &[T], many: &[T]) -> bool {
    few.iter().all(|item| many.contains(item))
}

impl Rule<'_> {
    /// Whether it matches whatever `other` does, the processor aside.
    fn covers(&self, other: &Self) -> bool {
        self.goal == other.goal && is_subset(&self.tests, &other.tests) && is_subset(&self.checks, &other.checks)
    }

    fn rank(&self) -> impl Ord + use<> {
        let size = self.tests.iter().filter(|(_, key)| matches!(key, Key::Op(_))).count();
        let conditions = self.checks.iter().filter(|check| !matches!(check, Check::Absorbable(_))).count();
        (Reverse(self.priority), Reverse(size), conditions == 0, self.waste)
    }

    /// The generations that have all its instructions, and whether some processors among them may lack one.
    fn reach(&self, target: &Target) -> (u64, bool) {
        let emissions = self.steps.iter().filter_map(|step| if let Step::Inst(it) = step { Some(it) } else { None });
        emissions.fold((u64::MAX, false), |(generations, conditional), emission| {
            let (has, needs_feature) = target.instructions[usize::from(emission.opcode)].availability();
            (generations & has, conditional || needs_feature || emission.form.is_some())
        })
    }
}

/// Drops the ways of one record to match that repeat an earlier one.
pub fn distinct(rules: Vec<Rule<'_>>) -> Vec<Rule<'_>> {
    let mut kept: Vec<Rule> = Vec::new();
    for rule in rules {
        if !kept.iter().any(|earlier| earlier.covers(&rule)) {
            kept.push(rule);
        }
    }
    kept
}

/// Rules of equal rank keep the order of their definitions, and a written one comes before a derived one.
pub fn sort(rules: &mut [Rule<'_>]) {
    rules.sort_by_cached_key(|rule| (rule.goal, root(rule), rule.rank()));
}

fn root(rule: &Rule) -> u16 {
    if let Key::Op(operation) = rule.tests[0].1 { operation.0 } else { u16::MAX }
}

/// Refuses a written rule that another always beats. Instructions that mean the same are no fault.
pub fn check_reachable<'a>(target: &Target<'a>, rules: &[Rule<'a>]) -> Result<(), Error> {
    let (mut errors, mut reported) = (Vec::new(), Vec::new());
    for rivals in rules.chunk_by(|a, b| (a.goal, root(a)) == (b.goal, root(b))) {
        for (index, rule) in rivals.iter().enumerate().filter(|(_, rule)| rule.waste.is_none()) {
            let beats = |earlier: &&Rule<'a>| {
                earlier.record != rule.record && earlier.covers(rule) && is_subset(&earlier.needs, &rule.needs) && {
                    let (generations, conditional) = earlier.reach(target);
                    !conditional && rule.reach(target).0 & !generations == 0
                }
            };
            let Some(winner) = rivals[..index].iter().find(beats).filter(|_| !reported.contains(&rule.record)) else {
                continue;
            };
            reported.push(rule.record);
            errors.push(match winner.rank() == rule.rank() && rule.covers(winner) {
                true => {
                    (rule.record.error("this rule is ambiguous: another of the same rank matches just what it does"))
                        .with_label(winner.record, "the other rule")
                        .with_help("give one a guard, a `where` or a `priority`")
                }
                false => (rule.record.error("this rule is shadowed, and would never be taken"))
                    .with_label(winner.record, "this one matches all that it does, and comes first"),
            });
        }
    }
    Error::join_all(errors)
}
