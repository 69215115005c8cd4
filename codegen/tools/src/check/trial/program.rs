//! Straight-line code over 64-bit words, which is quick to run on many inputs.

use opsmith_generator::model::operation::Type;
use opsmith_semantics::{Context, Function};

use super::samples::Random;

/// A value: the line that computes it, and its type.
#[derive(Clone, Copy)]
pub struct Term {
    pub line: usize,
    pub ty: Type,
}

/// An operation that has no result for some operands.
pub type Partial = fn(Context, &[u64]) -> Option<u64>;

#[derive(Clone, Copy)]
pub enum Step {
    /// An input or a constant, whose value is in place.
    Given,
    /// Bits that nothing decides, such as those above a short value in its register.
    Junk,
    Total(Function, Context),
    /// Where it has no result it gives junk.
    Partial(Partial, Context),
    /// As the primitive, but what it does not choose may be undefined.
    Select,
}

#[derive(Clone, Copy)]
struct Line {
    step: Step,
    operands: [usize; 4],
    mask: u64,
}

#[derive(Default)]
pub struct Program {
    lines: Vec<Line>,
    values: Vec<u64>,
    /// Whether each value depends on one that its operation leaves open.
    undefined: Vec<bool>,
}

impl Program {
    /// Adds a step of at most four operands, whose type has from 1 to 64 bits.
    pub fn push(&mut self, step: Step, operands: &[Term], ty: Type) -> Term {
        let operands = std::array::from_fn(|index| operands.get(index).or(operands.first()).map_or(0, |it| it.line));
        self.lines.push(Line { step, operands, mask: u64::MAX >> (64 - ty.bits()) });
        self.values.push(0);
        self.undefined.push(false);
        Term { line: self.lines.len() - 1, ty }
    }

    pub fn constant(&mut self, bits: u64, ty: Type) -> Term {
        let term = self.push(Step::Given, &[], ty);
        self.set(term, bits);
        term
    }

    pub fn set(&mut self, term: Term, bits: u64) {
        self.values[term.line] = bits & self.lines[term.line].mask;
    }

    pub fn get(&self, term: Term) -> u64 {
        self.values[term.line]
    }

    pub fn is_undefined(&self, term: Term) -> bool {
        self.undefined[term.line]
    }

    pub fn run(&mut self, random: &mut Random) {
        for (index, line) in self.lines.iter().enumerate() {
            let [a, b, c, d] = line.operands;
            let operands = [self.values[a], self.values[b], self.values[c], self.values[d]];
            let inherited = self.undefined[a] | self.undefined[b] | self.undefined[c] | self.undefined[d];
            let (value, is_undefined) = match line.step {
                Step::Given => continue,
                Step::Junk => (random.next(), false),
                Step::Total(function, cx) => (function(cx, &operands), inherited),
                Step::Partial(function, cx) => {
                    function(cx, &operands).map_or_else(|| (random.next(), true), |value| (value, inherited))
                }
                Step::Select => {
                    let chosen = if operands[0] != 0 { b } else { c };
                    (self.values[chosen], self.undefined[a] | self.undefined[chosen])
                }
            };
            (self.values[index], self.undefined[index]) = (value & line.mask, is_undefined);
        }
    }
}
