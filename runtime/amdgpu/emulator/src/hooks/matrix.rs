//! The matrix cores. Each element of a product is summed in `f64` and rounded once.

use opsmith_amdgpu_isa::modifier;
use opsmith_amdgpu_isa::table::Quirk;
use opsmith_semantics::lanes::{LANES, Row};

use super::numbers::{Elements, Number, Slot};
use super::{Machine, Outcome};
use crate::error::Fault;
use crate::semantics::hook;

/// The two factors. A lane of the left one has part of a row, and a lane of the right one the same part of a column.
struct Factors {
    left: Elements,
    right: Elements,
    /// If the left one is sparse, two bits for each of its elements: its place among four of the right one's.
    places: Option<Row>,
}

impl Factors {
    /// Adds the products of two lanes' elements to `sum`. `sign` gives each one's by its place.
    fn accumulate(&self, sum: f64, left: usize, right: usize, sign: impl Fn(usize) -> f64) -> f64 {
        let length = self.right.len();
        (0..self.left.len()).fold(sum, |sum, item| {
            let other = self.places.as_ref().map_or(item, |row| item / 2 * 4 + (row[left] >> (2 * item) & 3) as usize);
            // A right factor with fewer elements in a lane goes on in the other half of the wave.
            let slot = if other < length { (right, other) } else { (right ^ 32, other - length) };
            (sign(item) * self.left.get((left, item))).mul_add(self.right.get(slot), sum)
        })
    }
}

fn sign(negates: bool) -> f64 {
    if negates { -1.0 } else { 1.0 }
}

impl Machine<'_, '_> {
    /// The register `index` holds several sets of places, and `set` picks one.
    fn factors(&self, operands: [Option<u8>; 2], numbers: [Number; 2], index: Option<u8>, set: usize) -> Factors {
        let [left, right] = [0, 1].map(|side| self.elements(operands[side], None, numbers[side]));
        let places = index.map(|_| self.row(index, 0).map(|word| word >> (set * 2 * left.len() % 32)));
        Factors { left, right, places }
    }

    pub(super) fn run_mfma(&mut self, hook: &hook::Mfma) -> Outcome {
        let [cbsz, abid, blgp] =
            [modifier::CBSZ, modifier::ABID, modifier::BLGP].map(|it| self.inst.modifiers.get(it) as usize);
        let numbers = [hook.left, hook.right].map(|format| self.number(format));
        let factors = self.factors([hook.src0, hook.src1], numbers, hook.index, if cbsz == 0 { abid } else { 0 });
        let mut sums = self.elements(hook.src2, hook.vdst, self.number(hook.sums));
        let size = hook.size as usize;
        let blocks = sums.len() * LANES / (size * size);

        // The `f64` products have no broadcasts, and BLGP holds a negation for each source.
        let is_double = sums.number.bits() == 64;
        let negates = |source: usize| is_double && blgp >> source & 1 != 0;
        let (shared_blocks, pattern) = if is_double { (0, 0) } else { (((1 << cbsz) - 1) % blocks, blgp) };
        let broadcast = |lane: usize| match pattern {
            0 => lane,
            1 | 2 => lane % 32 + 32 * (pattern - 1),
            3 => (lane + 16) % LANES,
            _ => lane % 16 + 16 * (pattern - 4),
        };
        // A lane holds runs of four rows. The lanes of a register hold as many runs, and then blocks, as fit.
        let blocks_across = (LANES * 4).div_ceil(size * size);
        let runs_across = LANES / blocks_across / size;
        let slot = |block: usize, i: usize, j: usize| -> Slot {
            if is_double {
                return (j + size * (block + blocks * (i % 4)), i / 4);
            }
            let run = i / (4 * runs_across) + size / (4 * runs_across) * (block / blocks_across);
            (j + size * (i / 4 % runs_across + runs_across * (block % blocks_across)), i % 4 + 4 * run)
        };
        for (block, i, j) in (0..blocks * size * size).map(|at| (at / (size * size), at / size % size, at % size)) {
            let left_block = block & !shared_blocks | abid & shared_blocks;
            let total =
                (0..LANES).step_by(size * blocks).fold(sign(negates(2)) * sums.get(slot(block, i, j)), |sum, first| {
                    let (left, right) = (first + size * left_block + i, broadcast(first + size * block + j));
                    factors.accumulate(sum, left, right, |_| sign(negates(0) != negates(1)))
                });
            sums.set(slot(block, i, j), total, None);
        }
        self.write_rows(hook.vdst, 0, &sums.rows, u64::MAX);
        Ok(())
    }

    pub(super) fn run_wmma(&mut self, hook: &hook::Wmma) -> Outcome {
        let (lanes, all_lanes) = (self.wave.registers.lanes, self.wave.registers.all_lanes());
        if self.wave.registers.exec() != all_lanes {
            return Err(Fault::Instruction.because("a WMMA needs every lane to be active"));
        }
        let modifiers = self.inst.modifiers;
        let numbers = [(hook.left, 0), (hook.right, 1)].map(|(format, source)| match self.number(format) {
            Number::Integer { bits, .. } => Number::Integer { bits, signed: modifiers.bit(modifier::NEG, source) },
            float => float,
        });
        let factors =
            self.factors([hook.src0, hook.src1], numbers, hook.index, modifiers.get(modifier::INDEX_KEY) as usize);
        let addend = self.elements(hook.src2, hook.vdst, self.number(hook.sums));
        let mut result = self.elements(hook.vdst, None, addend.number);
        let (is_float, is_narrow) = (addend.number.is_float(), addend.number.bits() == 16);
        let negates =
            |source: usize, item: usize| is_float && modifiers.bit([modifier::NEG, modifier::NEG_HI][item % 2], source);

        let (size, is_repeated) = (hook.size as usize, self.setup.has(Quirk::RepeatedFactors));
        let groups = lanes / size;
        // A factor too small to give every lane a word is in the first lanes.
        let depth_in_lane = factors.left.len() << usize::from(hook.index.is_some());
        let used_groups = hook.depth as usize / depth_in_lane;
        for (i, j) in (0..size * size).map(|at| (at / size, at % size)) {
            let (group, item) = match groups {
                // A 16-bit sum has a register to itself, and OP_SEL picks the half.
                _ if is_repeated && is_narrow => {
                    (i % groups, i / groups * 2 + usize::from(modifiers.bit(modifier::OP_SEL, 2)))
                }
                _ if is_repeated => (i % groups, i / groups),
                2 => (i / 8, i % 8),
                _ => (i / 8 + i / 4 % 2 * 2, i % 4),
            };
            let slot = (j + size * group, item);
            let start = if negates(2, 1) { addend.get(slot).abs() } else { addend.get(slot) };
            let parts = if is_repeated { group..group + 1 } else { 0..used_groups };
            let total = parts.fold(sign(negates(2, 0)) * start, |sum, part| {
                factors.accumulate(sum, size * part + i, size * part + j, |item| {
                    sign(negates(0, item) != negates(1, item))
                })
            });
            let saturates = !is_float && modifiers.has(modifier::CLAMP);
            result.set(slot, if saturates { (total as i32).into() } else { total }, None);
        }
        self.write_rows(hook.vdst, 0, &result.rows, all_lanes);
        Ok(())
    }
}
