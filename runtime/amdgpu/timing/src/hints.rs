//! The compiler's pass that tells the hardware what is coming: `s_clause` and `s_delay_alu`. Neither changes a result.

use opsmith_amdgpu_isa::bits::DelayFields;
use opsmith_amdgpu_isa::op;
use opsmith_amdgpu_isa::table::{ClauseKind, DelayedUnit};

use crate::counters::Filler;
use crate::flow::{Code, Edit, Edits};
use crate::kinds::{Classifier, Kinds, PlaceSet, WRITES};
use crate::prepared::Footprint;
use crate::{Prepared, Rules};

#[derive(Debug)]
pub(crate) struct HintRules {
    clauses: Vec<(Kinds, usize)>,
    units: Vec<UnitRule>,
    /// The registers that pass between the units.
    registers: PlaceSet,
}

#[derive(Clone, Copy, Debug)]
struct UnitRule {
    unit: DelayedUnit,
    kind: Kinds,
    consumers: Kinds,
    drained_by: Kinds,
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
        };
        let units = DelayedUnit::on(subtarget).map(unit).collect();
        Self {
            clauses,
            units,
            registers: DelayedUnit::on(subtarget).fold(0, |all, unit| all | classifier.places(Some(unit.registers))),
        }
    }
}

pub(crate) fn insert(rules: &Rules, code: &mut Code) {
    let HintRules { clauses, units, .. } = &rules.hints;
    if clauses.is_empty() && units.is_empty() {
        return;
    }
    let in_clauses = clauses.iter().fold(Kinds::default(), |all, (kind, _)| all | *kind);
    let (listing, mut edits, mut delays) = (&*code.listing, Edits::new(code.listing), Delays::new(&rules.hints));
    for block in 0..listing.blocks.len() {
        let (range, edits) = (listing.range(block), edits.restart(block));
        // A hint need only be likely, so what the block above has left in flight stands for every way in.
        if block > 0 && !listing.blocks[block - 1].successors.contains(&(block as u32)) {
            delays.units.iter_mut().for_each(|unit| unit.done = unit.taken);
        }
        delays.half_used = None;
        let mut clause_end = 0;
        for (index, inst) in range.clone().zip(&code.prepared[range.clone()]).filter(|(_, inst)| !inst.is_second_half())
        {
            if inst.kinds.meets(in_clauses)
                && index >= clause_end
                && let Some(&(kind, longest)) = clauses.iter().find(|(kind, _)| inst.kinds.meets(*kind))
            {
                let length =
                    code.prepared[index..range.end].iter().take(longest).take_while(|it| it.kinds.meets(kind)).count();
                clause_end = index + length;
                if length > 1 {
                    edits.push(Edit::Insert(index, Filler::new(op::S_CLAUSE, length as u32 - 1)));
                    delays.issued += 1;
                }
            }
            if !units.is_empty() {
                delays.issue(code.word(index), index, edits);
            }
        }
    }
    code.prepared.clear();
    edits.apply(rules, code);
}

struct Unit {
    rule: UnitRule,
    /// How many instructions it has taken, and how many of them are known to be done.
    taken: u32,
    done: u32,
    /// What the last few of them write and when that is ready, by their number.
    recent: [(Footprint, u32); RECENT],
}

/// No code of `s_delay_alu` reaches further back.
const RECENT: usize = 4;

struct Delays {
    units: Vec<Unit>,
    registers: PlaceSet,
    /// How many words have been issued, and how many cycles they took.
    issued: u32,
    now: u32,
    /// The edit of an `s_delay_alu` that has room for a second delay, and when its first is.
    half_used: Option<(usize, u32, DelayFields)>,
}

impl Delays {
    fn new(rules: &HintRules) -> Self {
        let units =
            rules.units.iter().map(|&rule| Unit { rule, taken: 0, done: 0, recent: Default::default() }).collect();
        Self { units, registers: rules.registers, issued: 0, now: 0, half_used: None }
    }

    /// Moves past one instruction or a pair.
    #[inline]
    fn issue(&mut self, word: &[Prepared], index: usize, edits: &mut Vec<Edit>) {
        let (kinds, now, mut codes) = (word[0].kinds, self.now, [0; 2]);
        let (mut read, mut written) = (Footprint::default(), Footprint::default());
        for inst in word {
            for access in inst.accesses.iter().filter(|access| access.places & self.registers != 0) {
                (if access.places & WRITES != 0 { &mut written } else { &mut read }).add(access.reg);
            }
        }
        for unit in &mut self.units {
            let UnitRule { unit: row, kind, consumers, drained_by } = unit.rule;
            if unit.done < unit.taken && kinds.meets(consumers) {
                for number in (unit.done.max(unit.taken.saturating_sub(row.codes))..unit.taken).rev() {
                    let (result, ready) = unit.recent[number as usize % RECENT];
                    if ready > now && result.meets(read) {
                        let distance = if row.counts_cycles { ready - now } else { unit.taken - number };
                        codes[usize::from(codes[0] != 0)] = row.first_code + distance - 1;
                    } else if ready > now {
                        continue;
                    }
                    // A unit finishes its instructions in order.
                    unit.done = number + 1;
                    break;
                }
            }
            if kinds.meets(kind) {
                unit.recent[unit.taken as usize % RECENT] = (written, now + row.cycles);
                unit.taken += 1;
            } else if kinds.meets(drained_by) {
                unit.done = unit.taken;
            }
        }
        if codes[0] != 0 {
            self.announce(codes, index, edits);
        }
        (self.issued, self.now) = (self.issued + 1, now + u32::from(word[0].states));
    }

    fn announce(&mut self, [first, second]: [u32; 2], index: usize, edits: &mut Vec<Edit>) {
        let edit = |at, fields: DelayFields| Edit::Insert(at, Filler::new(op::S_DELAY_ALU, fields.0.into()));
        match self.half_used.take() {
            Some((earlier, issued, mut fields)) if second == 0 && self.issued - issued <= FURTHEST_SECOND => {
                fields.set_skip(self.issued - issued);
                fields.set_second(first);
                edits[earlier] = edit(edits[earlier].place(), fields);
            }
            _ => {
                let mut fields = DelayFields::default();
                fields.set_first(first);
                fields.set_second(second);
                self.half_used = (second == 0).then_some((edits.len(), self.issued, fields));
                edits.push(edit(index, fields));
            }
        }
    }
}

/// How many instructions the second delay of an `s_delay_alu` may come after its first.
const FURTHEST_SECOND: u32 = 5;
