//! Instructions that move values between lanes, or between registers that they pick by number.

use opsmith_amdgpu_isa::bits::{GprIndex, RelativeDistances, SwizzleMasks};
use opsmith_amdgpu_isa::table::Quirk;
use opsmith_amdgpu_isa::{modifier, reg};
use opsmith_mc::Operand;
use opsmith_semantics::lanes::{LANES, Row};

use super::address::join;
use super::{Machine, Outcome};
use crate::error::{Fault, Stop};
use crate::semantics::hook;
use crate::wave::{Word, each_lane, row_of};

impl Machine<'_, '_> {
    /// An operand's words, with zero for the inactive lanes.
    fn active_row(&self, operand: Option<u8>) -> Row {
        let (row, active) = (self.row(operand, 0), self.wave.registers.exec());
        std::array::from_fn(|lane| if active >> lane & 1 != 0 { row[lane] } else { 0 })
    }

    /// Sets a scalar result to one lane of an operand.
    pub(super) fn copy_lane(&mut self, result: Option<u8>, source: Option<u8>, lane: u32) -> Outcome {
        let registers = &self.wave.registers;
        let word = registers.word(Word::of(self.operand(source), 0), lane as usize % registers.lanes);
        self.set_scalar(result, word.into())
    }

    pub(super) fn run_write_lane(&mut self, hook: &hook::WriteLane) -> Outcome {
        let lane = self.scalar(hook.src1) as usize % self.wave.registers.lanes;
        self.write_rows(hook.vdst, 0, &[[self.scalar(hook.src0); LANES]], 1 << lane);
        Ok(())
    }

    pub(super) fn run_count_lanes_below(&mut self, hook: &hook::CountLanesBelow) -> Outcome {
        self.require_plain_form()?;
        let (masks, sums) = (self.row(hook.src0, 0), self.row(hook.src1, 0));
        let below = |lane: usize| (((1u64 << lane) - 1) >> hook.first_lane) as u32;
        self.set_lanes(hook.vdst, |lane| (masks[lane] & below(lane)).count_ones().wrapping_add(sums[lane]))
    }

    pub(super) fn run_permute(&mut self, hook: &hook::Permute) -> Outcome {
        let reach = if self.setup.has(Quirk::PermutesByHalves) { 32 } else { self.wave.registers.lanes };
        let addresses = self.row(hook.vaddr, 0);
        let data = if hook.reads_inactive { self.row(hook.vdata, 0) } else { self.active_row(hook.vdata) };
        let offset = self.inst.modifiers.get(modifier::OFFSET) as u32;
        let other = |lane: usize| lane - lane % reach + (addresses[lane].wrapping_add(offset) / 4) as usize % reach;
        if hook.pulls {
            return self.set_lanes(hook.vdst, |lane| data[other(lane)]);
        }
        let mut pushed = [0; LANES];
        each_lane(self.wave.registers.exec()).for_each(|lane| pushed[other(lane)] = data[lane]);
        self.set_lanes(hook.vdst, |lane| pushed[lane])
    }

    pub(super) fn run_swizzle(&mut self, hook: &hook::Swizzle) -> Outcome {
        let (data, masks) =
            (self.active_row(hook.vaddr), SwizzleMasks(self.inst.modifiers.get(modifier::OFFSET) as u16));
        if !masks.not_masks() {
            let within = |lane: usize| ((lane as u32 & masks.and() | masks.or()) ^ masks.xor()) as usize;
            return self.set_lanes(hook.vdst, |lane| data[lane & 32 | within(lane)]);
        }
        if masks.0.leading_ones() > 1 {
            return Err(Fault::Unsupported.because("the emulator does not have the rotations and FFT patterns"));
        }
        self.set_lanes(hook.vdst, |lane| data[lane & !3 | usize::from(masks.0) >> (lane % 4 * 2) & 3])
    }

    pub(super) fn run_permute_row(&mut self, hook: &hook::PermuteRow) -> Outcome {
        let [reads_inactive, zeroes] = [0, 1].map(|bit| self.inst.modifiers.bit(modifier::OP_SEL, bit));
        let (data, old, active) = (self.row(hook.src0, 0), self.row(hook.vdst_in, 0), self.wave.registers.exec());
        let (low, high) = (self.row(hook.src1, 0), self.row(hook.src2, 0));
        self.set_lanes(hook.vdst, |lane| {
            // With one selector, each lane has its own. With two, they hold four bits for each lane of a row.
            let column =
                if hook.src2.is_some() { join(low[lane], high[lane]) >> (lane % 16 * 4) } else { low[lane].into() };
            let from = (lane & !15 | column as usize & 15) ^ if hook.from_other_row { 16 } else { 0 };
            match reads_inactive || active >> from & 1 != 0 {
                true => data[from],
                false if zeroes => 0,
                false => old[lane],
            }
        })
    }

    pub(super) fn run_swap_halves(&mut self, hook: &hook::SwapHalves) -> Outcome {
        let data = self.row(hook.src0, 0);
        // A wave of 32 lanes does nothing.
        if self.wave.registers.lanes == LANES { self.set_lanes(hook.vdst, |lane| data[lane ^ 32]) } else { Ok(()) }
    }

    pub(super) fn run_swap_runs(&mut self, hook: &hook::SwapRuns) -> Outcome {
        let (run, active) = (hook.lanes as usize, self.wave.registers.exec());
        let [reads_inactive, zeroes] = [modifier::FI, modifier::BOUND_CTRL].map(|it| self.inst.modifiers.has(it));
        let rows = [hook.vdst, hook.src0].map(|operand| self.row(operand, 0));
        for (index, (result, changed)) in [(hook.vdst, run), (hook.src0, 0)].into_iter().enumerate() {
            self.set_lanes(result, |lane| match reads_inactive || active >> (lane ^ run) & 1 != 0 {
                true if lane & run == changed => rows[1 - index][lane ^ run],
                false if lane & run == changed && zeroes => 0,
                _ => rows[index][lane],
            })?;
        }
        Ok(())
    }

    pub(super) fn run_move_relative(&mut self, hook: &hook::MoveRelative) -> Outcome {
        self.require_plain_form()?;
        let m0 = RelativeDistances(self.wave.registers.m0());
        let distances = if hook.has_two_distances { [m0.source(), m0.result()] } else { [m0.0; 2] };
        let indexed = |operand: Operand, distance: Option<u32>, writes: bool| match operand.reg().zip(distance) {
            Some((register, distance)) => {
                let register = self.code.indexed(register, distance)?;
                self.wave.monitor.check_register(&self.code.rules, register, writes)?;
                Ok::<_, Stop>(Operand::Reg(register))
            }
            None => Ok(operand),
        };
        let source = indexed(self.operand(hook.src0), hook.indexes_source.then_some(distances[0]), false)?;
        let result = indexed(self.operand(hook.vdst.or(hook.sdst)), hook.indexes_result.then_some(distances[1]), true)?;
        let registers = &mut self.wave.registers;
        let [from, to] = [source, result].map(|operand| operand.reg().and_then(row_of));
        if let Some(to) = to {
            let (mut values, old) = ([0; LANES], registers.vectors[to]);
            registers.fetch(Word::of(source, 0), &mut values);
            registers.merge(to, &values, registers.exec());
            if let Some(from) = from.filter(|_| hook.src0_in.is_some()) {
                registers.merge(from, &old, registers.exec());
            }
        } else if let Operand::Reg(result) = result {
            let words = [0, result.size - 1].map(|index| registers.word(Word::of(source, index), 0));
            registers.set_scalars(result, words);
        }
        Ok(())
    }

    /// Changes the fields of M0 that indexing reads.
    pub(super) fn change_index(&mut self, distance: Option<u8>, operands: Option<u8>) -> Outcome {
        let mut index = GprIndex(self.wave.registers.m0());
        if distance.is_some() {
            index.set_distance(self.scalar(distance));
        }
        if operands.is_some() {
            index.set_operands(self.scalar(operands));
        }
        self.wave.registers.set_scalar(reg::M0, index.0.into());
        Ok(())
    }
}
