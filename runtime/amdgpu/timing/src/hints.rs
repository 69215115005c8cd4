//! The compiler's pass that tells the hardware what is coming: `s_clause` and `s_delay_alu`. Neither changes a result.

use opsmith_amdgpu_isa::bits::DelayFields;
use opsmith_amdgpu_isa::table::{ClauseKind, DelayedUnit};
use opsmith_amdgpu_isa::{op, reg};
use opsmith_mc::{Listing, Reg};
use smallvec::SmallVec;

use crate::counters::with_immediate;
use crate::flow::{Edit, Edits};
use crate::kinds::{Classifier, Kinds, PlaceSet};
use crate::{Prepared, Rules};

#[derive(Debug)]
pub(crate) struct HintRules {
    clauses: Vec<(Kinds, usize)>,
    units: Vec<UnitRule>,
}

#[derive(Debug)]
struct UnitRule {
    unit: DelayedUnit,
    kind: Kinds,
    consumers: Kinds,
    drained_by: Kinds,
    results: PlaceSet,
    inputs: PlaceSet,
}

impl HintRules {
    pub fn new(subtarget: &opsmith_mc::Subtarget, classifier: &mut Classifier) -> Self {
        let clauses =
            ClauseKind::on(subtarget).map(|row| (classifier.kinds([row.kind]), row.longest as usize)).collect();
        let unit = |unit: DelayedUnit| UnitRule {
            unit,
            kind: classifier.kinds([unit.kind]),
            consumers: classifier.kinds([unit.consumers]),
            drained_by: classifier.kinds(unit.drained_by.iter().copied()),
            results: classifier.places(Some(unit.results)),
            inputs: classifier.places(Some(unit.inputs)),
        };
        Self { clauses, units: DelayedUnit::on(subtarget).map(unit).collect() }
    }
}

/// Groups runs of memory instructions into clauses, and announces where an ALU instruction will wait for another.
///
/// It comes after [`insert_hazard_waits`](crate::insert_hazard_waits), since nothing may be put into a clause.
pub fn insert_hints(rules: &Rules, listing: &mut Listing) {
    if rules.hints.clauses.is_empty() && rules.hints.units.is_empty() {
        return;
    }
    let (mut edits, mut code, mut delays) = (Edits::new(listing), Vec::new(), Delays::default());
    for block in 0..listing.blocks.len() {
        code.clear();
        code.extend(listing.block(block).iter().map(|inst| rules.describe(inst)));
        let (first, edits) = (listing.range(block).start, edits.restart(block));
        // A hint need only be likely, so what the block above has left in flight stands for every way in.
        if block > 0 && !listing.blocks[block - 1].successors.contains(&(block as u32)) {
            delays.results.clear();
        }
        delays.half_used = None;
        let mut clause_end = 0;
        for (index, inst) in code.iter().enumerate().filter(|(_, inst)| !inst.is_second_half()) {
            if index >= clause_end
                && let Some(&(kind, longest)) = rules.hints.clauses.iter().find(|(kind, _)| inst.kinds.meets(*kind))
            {
                let length = code[index..].iter().take(longest).take_while(|inst| inst.kinds.meets(kind)).count();
                clause_end = index + length;
                if length > 1 {
                    edits.push(Edit::Insert(first + index, with_immediate(op::S_CLAUSE, length as u32 - 1, reg::NULL)));
                    delays.issued += 1;
                }
            }
            let halves = if code.get(index + 1).is_some_and(Prepared::is_second_half) { 2 } else { 1 };
            delays.issue(&rules.hints.units, &code[index..][..halves], first + index, edits);
        }
    }
    edits.apply(&rules.subtarget, listing);
}

/// A register that an ALU is still computing.
#[derive(Clone, Copy)]
struct InFlight {
    reg: Reg,
    unit: usize,
    /// How many instructions the unit has taken, this one included.
    age: u32,
    cycles_left: u32,
}

#[derive(Default)]
struct Delays {
    results: SmallVec<[InFlight; 16]>,
    /// How many words have been issued.
    issued: u32,
    /// The edit of an `s_delay_alu` that has room for a second delay, and when its first is.
    half_used: Option<(usize, u32, DelayFields)>,
}

impl Delays {
    /// Moves past one instruction or a pair.
    #[inline]
    fn issue(&mut self, units: &[UnitRule], word: &[Prepared], index: usize, edits: &mut Vec<Edit>) {
        let (kinds, mut codes) = (word[0].kinds, SmallVec::<[u32; 4]>::new());
        for (unit, rule) in units.iter().enumerate().filter(|(_, rule)| kinds.meets(rule.consumers)) {
            let is_read = |reg: Reg| word.iter().any(|inst| inst.among(rule.inputs).any(|input| input.overlaps(reg)));
            if let Some(&newest) = self.results.iter().rfind(|result| result.unit == unit && is_read(result.reg)) {
                codes.push(
                    rule.unit.first_code + if rule.unit.counts_cycles { newest.cycles_left } else { newest.age } - 1,
                );
                // A unit finishes its instructions in order.
                self.results.retain(|result| result.unit != unit || result.age < newest.age);
            }
        }
        self.announce(&codes, index, edits);

        self.issued += 1;
        self.results.retain(|result| {
            let rule = &units[result.unit];
            result.age += u32::from(kinds.meets(rule.kind));
            result.cycles_left = result.cycles_left.saturating_sub(word[0].states.into());
            result.cycles_left > 0 && result.age <= rule.unit.codes && !kinds.meets(rule.drained_by)
        });
        if let Some(unit) = units.iter().position(|rule| kinds.meets(rule.kind)) {
            let cycles_left = units[unit].unit.cycles - 1;
            for reg in word.iter().flat_map(|inst| inst.among(units[unit].results)) {
                self.results.push(InFlight { reg, unit, age: 1, cycles_left });
            }
        }
    }

    fn announce(&mut self, codes: &[u32], index: usize, edits: &mut Vec<Edit>) {
        let edit =
            |at, fields: DelayFields| Edit::Insert(at, with_immediate(op::S_DELAY_ALU, fields.0.into(), reg::NULL));
        let Some(&first) = codes.first() else { return };
        match self.half_used.take() {
            Some((earlier, issued, mut fields)) if codes.len() == 1 && self.issued - issued <= FURTHEST_SECOND => {
                fields.set_skip(self.issued - issued);
                fields.set_second(first);
                edits[earlier] = edit(edits[earlier].place(), fields);
            }
            _ => {
                let mut fields = DelayFields::default();
                fields.set_first(first);
                fields.set_second(codes.get(1).copied().unwrap_or(0));
                self.half_used = (codes.len() == 1).then_some((edits.len(), self.issued, fields));
                edits.push(edit(index, fields));
            }
        }
    }
}

/// How many instructions the second delay of an `s_delay_alu` may come after its first.
const FURTHEST_SECOND: u32 = 5;
