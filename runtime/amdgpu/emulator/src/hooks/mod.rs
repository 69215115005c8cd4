//! The instructions that are carried out by hand. The definitions say which method each one calls.

mod address;
mod arithmetic;
mod control;
mod lanes;
mod matrix;
mod memory;
mod numbers;
mod quick;

use opsmith_amdgpu_isa::form;
use opsmith_amdgpu_isa::table::WaveRegister;
use opsmith_mc::{Inst, Operand};
use opsmith_semantics::lanes::{LANES, Row};

use self::address::{is_shared, join};
use crate::code::Code;
use crate::error::{Fault, Stop};
use crate::memory::Memory;
use crate::semantics::{Hook, Hooks, hook};
use crate::setup::Setup;
use crate::wave::{Wave, Word, each_lane, row_of};

type Outcome = Result<(), Stop>;

/// All that one instruction can reach.
pub struct Machine<'a, 'm> {
    pub setup: &'a Setup<'a>,
    pub code: &'a Code<'a>,
    pub memory: &'a mut Memory<'m>,
    pub lds: &'a mut [u8],
    /// Its `pc` is already past the instruction.
    pub wave: &'a mut Wave,
    pub inst: &'a Inst,
    /// The instruction's address.
    pub address: u64,
    /// Set by a debug trap, for the caller to report.
    pub debug_trapped: bool,
}

impl Machine<'_, '_> {
    /// Whether an active lane of a FLAT instruction has an address in the LDS.
    pub fn reaches_lds(&self, hook: &Hook) -> bool {
        let (Hook::Load(hook::Load { vaddr, .. })
        | Hook::Store(hook::Store { vaddr, .. })
        | Hook::Atomic(hook::Atomic { vaddr, .. })) = hook
        else {
            return false;
        };
        let high = self.row(*vaddr, 1);
        each_lane(self.wave.registers.exec()).any(|lane| is_shared(join(0, high[lane])))
    }

    /// The operand with this index. One that the instruction lacks reads as zero, and takes no writes.
    #[inline]
    fn operand(&self, index: Option<u8>) -> Operand {
        index.map_or(Operand::None, |index| self.inst.operands[usize::from(index)])
    }

    #[inline]
    fn scalar(&self, operand: Option<u8>) -> u32 {
        self.wave.registers.word(Word::of(self.operand(operand), 0), 0)
    }

    fn scalar64(&self, operand: Option<u8>) -> u64 {
        join(self.scalar(operand), self.wave.registers.word(Word::of(self.operand(operand), 1), 0))
    }

    fn set_scalar(&mut self, operand: Option<u8>, value: u64) -> Outcome {
        if let Operand::Reg(register) = self.operand(operand) {
            self.wave.registers.set_scalar(register, value);
        }
        Ok(())
    }

    /// One word of an operand that is in vector registers.
    #[inline]
    fn vector(&self, operand: Option<u8>, word: u8) -> Option<&Row> {
        self.wave.registers.vectors.get(row_of(self.operand(operand).reg()?)? + usize::from(word))
    }

    /// One word of an operand, for every lane.
    #[inline]
    fn row(&self, operand: Option<u8>, word: u8) -> Row {
        match Word::of(self.operand(operand), word) {
            Word::Vector(row) => self.wave.registers.vectors[usize::from(row)],
            word => [self.wave.registers.word(word, 0); LANES],
        }
    }

    /// Writes some lanes of a result's registers, from its word `first` on.
    fn write_rows(&mut self, result: Option<u8>, first: usize, rows: &[Row], lanes: u64) {
        if let Some(start) = self.operand(result).reg().and_then(row_of) {
            (start + first..).zip(rows).for_each(|(row, values)| self.wave.registers.merge(row, values, lanes));
        }
    }

    /// Sets the active lanes of a result.
    fn set_lanes(&mut self, result: Option<u8>, value: impl Fn(usize) -> u32) -> Outcome {
        self.write_rows(result, 0, &[std::array::from_fn(value)], self.wave.registers.exec());
        Ok(())
    }

    fn require_plain_form(&self) -> Outcome {
        if [form::PLAIN, form::E32, form::E64].contains(&self.inst.form) {
            return Ok(());
        }
        Err(Fault::Unsupported.because("the emulator cannot run this instruction with DPP or SDWA"))
    }
}

/// Methods of [`Hooks`] whose bodies are in the other files.
macro_rules! elsewhere {
    ($($method:ident($hook:ident) => $body:ident;)*) => {
        $(fn $method(&mut self, hook: &hook::$hook) -> Outcome {
            self.$body(hook)
        })*
    };
}

impl Hooks for Machine<'_, '_> {
    type Output = Outcome;

    elsewhere! {
        load(Load) => run_load;
        load_to_lds(LoadToLds) => run_load_to_lds;
        count_lanes(CountLanes) => run_count_lanes;
        store(Store) => run_store;
        atomic(Atomic) => run_atomic;
        load_pair(LoadPair) => run_load_pair;
        store_pair(StorePair) => run_store_pair;
        scalar_load(ScalarLoad) => run_scalar_load;

        write_lane(WriteLane) => run_write_lane;
        count_lanes_below(CountLanesBelow) => run_count_lanes_below;
        permute(Permute) => run_permute;
        swizzle(Swizzle) => run_swizzle;
        permute_row(PermuteRow) => run_permute_row;
        swap_halves(SwapHalves) => run_swap_halves;
        swap_runs(SwapRuns) => run_swap_runs;
        move_relative(MoveRelative) => run_move_relative;

        mixed_sign_dot(MixedSignDot) => run_mixed_sign_dot;
        wide_quad_sad(WideQuadSad) => run_wide_quad_sad;
        narrow_dot(NarrowDot) => run_narrow_dot;
        convert(Convert) => run_convert;
        mfma(Mfma) => run_mfma;
        wmma(Wmma) => run_wmma;

        branch(Branch) => run_branch;
        jump(Jump) => run_jump;
        trap(Trap) => run_trap;
        halt(Halt) => run_halt;
        send_message(SendMessage) => run_send_message;
        barrier(Barrier) => run_barrier;
        get_hardware_register(GetHardwareRegister) => run_get_hardware_register;
        set_hardware_register(SetHardwareRegister) => run_set_hardware_register;
    }

    fn read_lane(&mut self, hook: &hook::ReadLane) -> Outcome {
        self.copy_lane(hook.sdst, hook.src0, self.scalar(hook.src1))
    }

    fn read_first_lane(&mut self, hook: &hook::ReadFirstLane) -> Outcome {
        // With no lane active this is 64, which wraps to lane 0.
        self.copy_lane(hook.sdst, hook.src0, self.wave.registers.exec().trailing_zeros())
    }

    fn indexing_on(&mut self, hook: &hook::IndexingOn) -> Outcome {
        self.wave.indexing = true;
        self.change_index(hook.src0, hook.imm)
    }

    fn indexing_off(&mut self, _: &hook::IndexingOff) -> Outcome {
        self.wave.indexing = false;
        Ok(())
    }

    fn set_index(&mut self, hook: &hook::SetIndex) -> Outcome {
        self.change_index(hook.src0, hook.imm)
    }

    fn end_program(&mut self, _: &hook::EndProgram) -> Outcome {
        self.run_end_program()
    }

    fn illegal(&mut self, _: &hook::Illegal) -> Outcome {
        Err(Fault::Instruction.because("this instruction marks a place that no wave may reach"))
    }

    fn set_mode(&mut self, hook: &hook::SetMode) -> Outcome {
        self.set_bits(WaveRegister::Mode, 0xf << hook.first_bit, self.scalar(hook.imm) << hook.first_bit)
    }

    fn read_clock(&mut self, hook: &hook::ReadClock) -> Outcome {
        self.set_scalar(hook.sdst, self.wave.monitor.cycles())
    }

    fn invalidate_scalar_cache(&mut self, _: &hook::InvalidateScalarCache) -> Outcome {
        self.wave.written.clear();
        Ok(())
    }

    fn idle(&mut self, _: &hook::Idle) -> Outcome {
        Ok(())
    }

    fn no_effect(&mut self, _: &hook::NoEffect) -> Outcome {
        Ok(())
    }
}
