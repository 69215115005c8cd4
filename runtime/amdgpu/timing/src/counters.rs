//! The wait counters, and the instructions that wait on them.

use opsmith_amdgpu_isa::table::{SharedCounter, WaitField};
use opsmith_amdgpu_isa::{ISA, reg};
use opsmith_mc::{Accepts, Inst, Opcode, Operand, Reg, Subtarget};

use crate::Counter;
use crate::kinds::immediate;

pub(crate) const COUNTERS: usize = Counter::ALL.len();

/// For each counter, how many of its events may still be in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Waits([u8; COUNTERS]);

impl Waits {
    /// No wait at all.
    pub const NONE: Self = Self([u8::MAX; COUNTERS]);
    /// A wait for everything.
    pub const ALL: Self = Self([0; COUNTERS]);

    /// The same, but leaving no more than `count` events of `counter` in flight.
    #[must_use]
    pub fn with(mut self, counter: Counter, count: u8) -> Self {
        self.0[counter as usize] = self.0[counter as usize].min(count);
        self
    }

    /// The count for a counter, if it is waited on.
    pub fn get(self, counter: Counter) -> Option<u8> {
        Some(self.0[counter as usize]).filter(|&count| count != u8::MAX)
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index].min(other.0[index])))
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = (Counter, u8)> {
        Counter::ALL.iter().filter_map(move |&counter| Some((counter, self.get(counter)?)))
    }
}

impl FromIterator<(Counter, u8)> for Waits {
    fn from_iter<I: IntoIterator<Item = (Counter, u8)>>(counts: I) -> Self {
        counts.into_iter().fold(Self::NONE, |waits, (counter, count)| waits.with(counter, count))
    }
}

/// The counters of one subtarget.
#[derive(Debug)]
pub(crate) struct Counters {
    /// The hardware counter that does each one's work.
    real: [Counter; COUNTERS],
    /// The count that waits for nothing.
    pub largest: [u8; COUNTERS],
    fields: Vec<&'static WaitField>,
}

fn mask(field: &WaitField) -> u32 {
    (1 << (field.high - field.low + 1)) - 1
}

impl Counters {
    pub fn new(subtarget: &Subtarget) -> Self {
        let mut real = std::array::from_fn(|index| Counter::ALL[index]);
        SharedCounter::on(subtarget).for_each(|row| real[row.missing as usize] = row.stand_in);
        let fields: Vec<_> = WaitField::on(subtarget).collect();
        let mut largest = [0; COUNTERS];
        fields.iter().for_each(|field| largest[field.counter as usize] |= (mask(field) << field.at) as u8);
        Self { real, largest, fields }
    }

    pub fn real(&self, counter: Counter) -> Counter {
        self.real[counter as usize]
    }

    /// What a counter is called in assembly.
    pub fn name(&self, counter: Counter) -> &'static str {
        if self.real(Counter::Scalar) == Counter::Scalar { counter.split_name } else { counter.name }
    }

    fn fields_of(&self, opcode: Opcode) -> impl Iterator<Item = &'static WaitField> + Clone {
        self.fields.iter().copied().filter(move |field| field.instruction == opcode)
    }

    /// What an instruction waits for, or `None` if it is no wait that we follow.
    pub fn decode(&self, inst: &Inst) -> Option<Waits> {
        let mut counts: [Option<u8>; COUNTERS] = [None; COUNTERS];
        let bits = immediate(inst);
        for field in self.fields_of(inst.opcode) {
            *counts[field.counter as usize].get_or_insert(0) |= ((bits >> field.low & mask(field)) << field.at) as u8;
        }
        let count = |&counter: &Counter| {
            Some((counter, counts[counter as usize].filter(|&n| n < self.largest[counter as usize])?))
        };
        // A register's value adds to the count, so such a wait promises nothing.
        let is_constant =
            inst.operands.iter().all(|operand| operand.reg().is_none_or(|reg| reg.unit == reg::NULL.unit));
        (is_constant && counts != [None; COUNTERS]).then(|| Counter::ALL.iter().filter_map(count).collect())
    }

    /// Gives the fewest instructions that wait for `waits`.
    pub fn encode(&self, waits: Waits, mut out: impl FnMut(Filler)) {
        let mut left: Waits = waits.iter().map(|(counter, count)| (self.real(counter), count)).collect();
        while let Some((counter, _)) = left.iter().next() {
            let candidates = self.fields.iter().filter(|field| field.counter == counter).map(|field| field.instruction);
            let covered =
                |opcode| left.iter().filter(|(own, _)| self.fields_of(opcode).any(|f| f.counter == *own)).count();
            let Some(opcode) = candidates.min_by_key(|&opcode| std::cmp::Reverse(covered(opcode))) else { return };
            let bits = self.fields_of(opcode).fold(0, |bits, field| {
                let largest = self.largest[field.counter as usize];
                let count = left.get(field.counter).map_or(largest, |count| count.min(largest - 1));
                bits | (u32::from(count) >> field.at & mask(field)) << field.low
            });
            out(Filler::new(opcode, bits));
            left = left.iter().filter(|(own, _)| self.fields_of(opcode).all(|field| field.counter != *own)).collect();
        }
    }
}

/// An instruction of the simple kind that the passes insert.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Filler {
    pub opcode: Opcode,
    /// Each operand that cannot be `register`, and each source if that is null.
    pub immediate: u32,
    pub register: Reg,
}

impl Filler {
    pub fn new(opcode: Opcode, immediate: u32) -> Self {
        Self { opcode, immediate, register: reg::NULL }
    }

    #[inline]
    pub fn inst(self) -> Inst {
        let Self { opcode, immediate, register } = self;
        let mut inst = Inst::new(opcode, ISA.default_form(opcode), &[]);
        for info in ISA.operands(opcode) {
            let is_constant = info.files.is_empty() || (register == reg::NULL && info.accepts.has(Accepts::INLINE));
            inst.operands.push(if is_constant { Operand::Imm(immediate.into()) } else { Operand::Reg(register) });
        }
        inst
    }
}
