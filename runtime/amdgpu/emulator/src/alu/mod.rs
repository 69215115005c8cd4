//! Instructions that have a meaning. A form wraps the generated core: it fetches and adjusts the inputs, and then
//! scales, clamps and merges the outputs.

mod dpp;
mod plan;

use std::ops::Range;

use opsmith_mc::Reg;
use opsmith_semantics::lanes::{Core, Frame, LANES, Row};
use opsmith_semantics::{self as sem, Context, Denormals, Mode, Type};

use self::dpp::Gather;
pub use self::plan::Role;
use crate::wave::{Registers, Word, ballot};

/// All that is known of an ALU instruction before it runs.
pub struct Plan {
    core: Core,
    /// One for each of the core's input rows.
    inputs: Vec<Word>,
    /// The rows that come from other lanes.
    gather: Option<Box<(Range<usize>, Gather)>>,
    /// In order, each with its row.
    adjustments: Vec<(usize, Adjustment)>,
    finish: Option<Finish>,
    /// Each with its first row.
    outputs: Vec<(usize, Destination)>,
}

/// What a source modifier does to a word.
#[derive(Clone, Copy)]
enum Adjustment {
    Extract(Field, bool),
    /// Makes the two halves of the halves that are shifted so far.
    Halves([u32; 2]),
    /// From `f16` to `f32`.
    Widen,
    Sign {
        clear: u32,
        flip: u32,
    },
}

/// Some bits of a word.
#[derive(Clone, Copy)]
struct Field {
    shift: u32,
    bits: u32,
}

/// The output modifier and the clamp of a first result that is a float.
struct Finish {
    element: Type,
    elements: Range<u32>,
    scale: Option<f64>,
    /// Whether the mode can turn the scaling off.
    heeds_mode: bool,
    clamps: bool,
}

#[derive(Clone, Copy)]
enum Destination {
    Vector(usize),
    Part(usize, Field, Rest),
    Scalar(Reg),
    Mask(u8),
}

/// What becomes of the bits of a register that a narrow result does not fill.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rest {
    Cleared,
    SignExtended,
    Kept,
}

impl Plan {
    /// Runs an instruction of the scalar kind.
    #[inline]
    pub fn run_once(&self, registers: &mut Registers, mode: Mode, frame: &mut Frame) {
        for (&word, row) in self.inputs.iter().zip(&mut frame.inputs) {
            row[0] = registers.word(word, 0);
        }
        self.apply(frame, 1, mode);
        self.commit(registers, frame, 0);
    }

    /// Computes the outputs in the frame, and returns the lanes that have any.
    #[inline]
    pub fn compute(&self, registers: &Registers, mode: Mode, frame: &mut Frame) -> u64 {
        let mut lanes = registers.exec();
        for (&word, row) in self.inputs.iter().zip(&mut frame.inputs) {
            registers.fetch(word, row);
        }
        if let Some((rows, gather)) = self.gather.as_deref() {
            lanes = gather.apply(&mut frame.inputs[rows.clone()], lanes);
        }
        // Whole vectors of the host's, up to the last active lane.
        self.apply(frame, (LANES - lanes.leading_zeros() as usize).next_multiple_of(8), mode);
        lanes
    }

    #[inline]
    fn apply(&self, frame: &mut Frame, count: usize, mode: Mode) {
        for &(row, adjustment) in &self.adjustments {
            adjustment.apply(&mut frame.inputs[row][..count], mode);
        }
        (self.core)(frame, count, mode);
        if let Some(finish) = &self.finish {
            finish.apply(frame, count, mode);
        }
    }

    /// Writes the outputs of some lanes to their registers.
    #[inline]
    pub fn commit(&self, registers: &mut Registers, frame: &Frame, lanes: u64) {
        for &(index, destination) in &self.outputs {
            let values = &frame.outputs[index];
            match destination {
                Destination::Vector(row) => registers.merge(row, values, lanes),
                Destination::Part(row, field, rest) => {
                    let whole = field.insert(values, &registers.vectors[row], rest);
                    registers.merge(row, &whole, lanes);
                }
                Destination::Scalar(register) => {
                    registers.set_scalars(register, frame.outputs[index..].iter().map(|row| row[0]))
                }
                Destination::Mask(unit) => registers.set_mask(unit, ballot(values) & lanes),
            }
        }
    }
}

impl Adjustment {
    fn apply(self, words: &mut [u32], mode: Mode) {
        fn each(words: &mut [u32], change: impl Fn(u32) -> u32) {
            words.iter_mut().for_each(|word| *word = change(*word));
        }
        match self {
            Adjustment::Extract(field, signed) => each(words, |word| field.extend(word >> field.shift, signed)),
            Adjustment::Halves([low, high]) => each(words, |word| word >> low & 0xffff | word >> high << 16),
            Adjustment::Widen => {
                let context = Context { result: Type::F32, operand: Type::F16, mode };
                each(words, |word| sem::fpext(context, u64::from(word & 0xffff)) as u32);
            }
            Adjustment::Sign { clear, flip } => each(words, |word| word & !clear ^ flip),
        }
    }
}

impl Field {
    /// Extends a value of the field's width to a word.
    #[inline]
    fn extend(self, value: u32, signed: bool) -> u32 {
        let spare = u32::BITS - self.bits;
        if signed { ((value << spare) as i32 >> spare) as u32 } else { value << spare >> spare }
    }

    fn insert(self, values: &Row, old: &Row, rest: Rest) -> Row {
        let kept = if rest == Rest::Kept { !(self.extend(u32::MAX, false) << self.shift) } else { 0 };
        std::array::from_fn(|lane| {
            self.extend(values[lane], rest == Rest::SignExtended) << self.shift | old[lane] & kept
        })
    }
}

impl Finish {
    fn apply(&self, frame: &mut Frame, count: usize, mode: Mode) {
        let ty = self.element;
        let scale = self.scale.filter(|_| !(self.heeds_mode && (mode.ieee || mode.denormals(ty).outputs)));
        let flushed = Denormals { inputs: true, outputs: false };
        let context = Context::new(ty, &[], Mode { f32: flushed, others: flushed, ..mode });
        let [low, high, ..] = &mut frame.outputs;
        for (low, high) in low.iter_mut().zip(high).take(count) {
            let mut pair = u64::from(*low) | u64::from(*high) << 32;
            for shift in self.elements.clone().map(|index| index * ty.bits()) {
                let mut value = pair >> shift & ty.mask();
                if let Some(scale) = scale {
                    // Adding zero drops the sign of a zero, as the hardware does.
                    value = sem::fadd(context, sem::fmul(context, value, ty.nearest(scale)), 0);
                }
                if self.clamps {
                    value = sem::saturate(context, value);
                }
                pair = pair & !(ty.mask() << shift) | value << shift;
            }
            (*low, *high) = (pair as u32, (pair >> 32) as u32);
        }
    }
}
