//! Instructions that have a meaning. A form wraps the generated core: it fetches and adjusts the inputs, and then
//! scales, clamps and merges the outputs.

mod dpp;
mod plan;

use std::ops::Range;

use opsmith_mc::Reg;
use opsmith_semantics::lanes::{Core, INPUT_ROWS, LANES, OUTPUT_ROWS, Outputs, Row};
use opsmith_semantics::{self as sem, Context, Denormals, Mode, Type};
use smallvec::SmallVec;

use self::dpp::Gather;
pub use self::plan::Role;
use crate::wave::{Registers, Word, ballot, each_lane};

/// Room for a core's outputs, and for those of its inputs that are not VGPRs as they stand.
#[repr(align(64))]
pub struct Frame {
    inputs: [Row; INPUT_ROWS],
    outputs: Outputs,
}

impl Default for Frame {
    fn default() -> Frame {
        Frame { inputs: [[0; LANES]; INPUT_ROWS], outputs: [[0; LANES]; OUTPUT_ROWS] }
    }
}

/// All that is known of an ALU instruction before it runs.
pub struct Plan {
    core: Core,
    /// One for each of the core's input rows.
    inputs: SmallVec<[Word; 4]>,
    /// A bit for each of those that the core reads from the frame.
    staged: u8,
    /// The rows that come from other lanes.
    gather: Option<Box<(Range<usize>, Gather)>>,
    /// In order, each with its row.
    adjustments: Vec<(usize, Adjustment)>,
    finish: Option<Box<Finish>>,
    /// Each with its first row.
    outputs: SmallVec<[(usize, Destination); 2]>,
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
        self.adjust(&mut frame.inputs, 1, mode);
        (self.core)(&frame.inputs.each_ref(), &mut frame.outputs, 1, mode);
        self.finish(&mut frame.outputs, 1, mode);
        self.commit(registers, frame, 0);
    }

    /// Computes the outputs in the frame, and returns the lanes that have any.
    #[inline(always)]
    pub fn compute(&self, registers: &Registers, mode: Mode, frame: &mut Frame) -> u64 {
        let mut lanes = registers.exec();
        let count = [8, 32].into_iter().find(|count| lanes >> count == 0).unwrap_or(LANES);
        if self.staged != 0 {
            lanes = self.stage(registers, &mut frame.inputs, count, mode);
        }
        let mut inputs = frame.inputs.each_ref();
        for (index, (input, &word)) in inputs.iter_mut().zip(&self.inputs).enumerate() {
            if let (Word::Vector(row), 0) = (word, self.staged >> index & 1) {
                *input = &registers.vectors[usize::from(row)];
            }
        }
        (self.core)(&inputs, &mut frame.outputs, count, mode);
        self.finish(&mut frame.outputs, count, mode);
        lanes
    }

    /// Returns the lanes that DPP leaves on.
    #[inline(never)]
    fn stage(&self, registers: &Registers, rows: &mut [Row; INPUT_ROWS], count: usize, mode: Mode) -> u64 {
        each_lane(self.staged.into()).for_each(|index| registers.fetch(self.inputs[index], &mut rows[index]));
        let active = registers.exec();
        let lanes =
            self.gather.as_deref().map_or(active, |(moved, gather)| gather.apply(&mut rows[moved.clone()], active));
        self.adjust(rows, count, mode);
        lanes
    }

    #[inline]
    fn adjust(&self, rows: &mut [Row; INPUT_ROWS], count: usize, mode: Mode) {
        self.adjustments.iter().for_each(|&(row, adjustment)| adjustment.apply(&mut rows[row][..count], mode));
    }

    #[inline]
    fn finish(&self, outputs: &mut Outputs, count: usize, mode: Mode) {
        if let Some(finish) = &self.finish {
            finish.apply(outputs, count, mode);
        }
    }

    /// Writes the outputs of some lanes to their registers.
    #[inline(always)]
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
    fn apply(&self, outputs: &mut Outputs, count: usize, mode: Mode) {
        let ty = self.element;
        let scale = self.scale.filter(|_| !(self.heeds_mode && (mode.ieee || mode.denormals(ty).outputs)));
        let flushed = Denormals { inputs: true, outputs: false };
        let context = Context::new(ty, &[], Mode { f32: flushed, others: flushed, ..mode });
        let [low, high, ..] = outputs;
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
