//! Branches, traps, barriers, messages and hardware registers.

use opsmith_amdgpu_isa::bits::{ApertureBases, HwregSelector, ModeRegister};
use opsmith_amdgpu_isa::table::{WaveMessage, WaveRegister};
use opsmith_amdgpu_isa::{feature, reg};
use opsmith_mc::Reg;

use super::{Machine, Outcome};
use crate::error::{Fault, Stop};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::semantics::hook::{self, BranchCondition};
use crate::wave::{State, Word, each_lane, mode_of};

const TRAP: &str = "llvm.trap";
/// The number of the barrier that a whole workgroup shares.
const WORKGROUP_BARRIER: i16 = -1;

impl Machine<'_, '_> {
    fn register(&self, register: Reg) -> u32 {
        self.wave.registers.scalars[usize::from(register.unit)]
    }

    fn branch_target(&self) -> Option<u64> {
        self.setup
            .kernel
            .subtarget
            .branch_distance(self.inst)
            .map(|distance| self.address.wrapping_add_signed(distance))
    }

    pub(super) fn run_branch(&mut self, hook: &hook::Branch) -> Outcome {
        let is_zero = |mask: Reg| self.wave.registers.mask(mask.unit as u8) == 0;
        let is_taken = match hook.condition {
            BranchCondition::Always => true,
            BranchCondition::IfSccClear => self.register(reg::SCC) == 0,
            BranchCondition::IfSccSet => self.register(reg::SCC) != 0,
            BranchCondition::IfVccZero => is_zero(reg::VCC),
            BranchCondition::IfVccNonzero => !is_zero(reg::VCC),
            BranchCondition::IfExecZero => is_zero(reg::EXEC),
            BranchCondition::IfExecNonzero => !is_zero(reg::EXEC),
        };
        if is_taken {
            self.wave.pc = self.branch_target().unwrap_or(self.wave.pc);
        }
        Ok(())
    }

    pub(super) fn run_jump(&mut self, hook: &hook::Jump) -> Outcome {
        let next = self.wave.pc;
        self.wave.pc =
            if hook.src0.is_some() { self.scalar64(hook.src0) } else { self.branch_target().unwrap_or(next) };
        self.set_scalar(hook.sdst, next)
    }

    pub(super) fn run_end_program(&mut self) -> Outcome {
        if self.wave.trap_pending {
            return Err(Fault::TrapAbi
                .because("a trap can act as a no-op on this processor, so the wave must halt itself after one"));
        }
        self.wave.state = State::Ended;
        Ok(())
    }

    pub(super) fn run_halt(&mut self, hook: &hook::Halt) -> Outcome {
        match self.scalar(hook.imm) {
            0 => Ok(()),
            _ if self.wave.trap_pending => Err(Stop::trap(TRAP)),
            _ => Err(Stop::trap("the wave halted itself")),
        }
    }

    pub(super) fn run_trap(&mut self, hook: &hook::Trap) -> Outcome {
        let (kernel, number) = (self.setup.kernel, self.scalar(hook.imm));
        let abi = kernel.trap_abi;
        let takes_queue = match Some(number) {
            number if number == abi.trap => abi.trap_takes_queue,
            number if number == abi.debug_trap => abi.debug_trap_takes_queue,
            _ => return Err(Stop::trap(format_args!("trap number {number}"))),
        };
        let queue = super::address::join(self.register(reg::sgpr(0, 1)), self.register(reg::sgpr(1, 1)));
        if takes_queue.is_some_and(|when| when.holds(&kernel.subtarget)) && queue != self.setup.queue {
            return Err(Fault::TrapAbi.because("the trap handler expects the queue pointer in s[0:1]"));
        }
        let (registers, first) = (&self.wave.registers, Word::of(reg::vgpr(0, 1).into(), 0));
        if let Some(code) = abi.v0
            && let Some(lane) = each_lane(registers.exec()).find(|&lane| registers.word(first, lane) != code)
        {
            return Err(Fault::TrapAbi.because(format_args!("the trap handler expects {code} in v0")).in_lane(lane));
        }
        if Some(number) == abi.debug_trap {
            self.debug_trapped = true;
        } else if kernel.subtarget.has(feature::PRIV_ENABLED_TRAP2_NOP_BUG) {
            self.wave.trap_pending = true;
        } else {
            return Err(Stop::trap(TRAP));
        }
        Ok(())
    }

    pub(super) fn run_send_message(&mut self, hook: &hook::SendMessage) -> Outcome {
        let number = self.scalar(hook.imm);
        match WaveMessage::on(&self.setup.kernel.subtarget).find(|message| message.id == number) {
            Some(WaveMessage::Interrupt | WaveMessage::FreeVgprs) => Ok(()),
            Some(WaveMessage::GetDoorbell) => self.set_scalar(hook.sdst, 0),
            Some(WaveMessage::GetTime) => self.set_scalar(hook.sdst, self.wave.monitor.cycles()),
            None => Err(Fault::Unsupported.because("the emulator does not answer this message")),
        }
    }

    pub(super) fn run_barrier(&mut self, hook: &hook::Barrier) -> Outcome {
        let number = hook.src0.or(hook.imm);
        if number.is_some() && self.scalar(number) as i16 != WORKGROUP_BARRIER {
            return Err(Fault::Unsupported.because("the emulator has only the workgroup's barrier, -1"));
        }
        if hook.signals {
            if self.wave.signalled > self.wave.awaited {
                return Err(Fault::Barrier.because("the wave signals the barrier again before it has waited for it"));
            }
            self.wave.signalled += 1;
        }
        if hook.waits {
            self.wave.awaited += 1;
            self.wave.state = State::Waiting(self.address);
        }
        Ok(())
    }

    /// A hardware register, and the mask and the shift of the bits that an operand picks.
    fn select_bits(&self, operand: Option<u8>) -> Result<(WaveRegister, u32, u32), Stop> {
        let selector = HwregSelector(self.scalar(operand) as u16);
        let register = WaveRegister::on(&self.setup.kernel.subtarget).find(|register| register.id == selector.id());
        let register =
            register.ok_or_else(|| Fault::Unsupported.because("the emulator does not have this hardware register"))?;
        Ok((register, u32::MAX >> (31 - selector.size_less_one()) << selector.offset(), selector.offset()))
    }

    fn hardware_register(&self, register: WaveRegister) -> u32 {
        match register {
            WaveRegister::Mode => self.wave.mode_register.0,
            WaveRegister::Apertures => {
                let mut bases = ApertureBases::default();
                bases.set_private((PRIVATE_APERTURE >> 48) as u32);
                bases.set_shared((SHARED_APERTURE >> 48) as u32);
                bases.0
            }
            WaveRegister::FlatScratchLo => self.register(reg::FLAT_SCRATCH_LO),
            WaveRegister::FlatScratchHi => self.register(reg::FLAT_SCRATCH_HI),
            WaveRegister::Cycles => self.wave.monitor.cycles() as u32,
            WaveRegister::CyclesHi => (self.wave.monitor.cycles() >> 32) as u32,
        }
    }

    pub(super) fn run_get_hardware_register(&mut self, hook: &hook::GetHardwareRegister) -> Outcome {
        let (register, mask, shift) = self.select_bits(hook.imm)?;
        self.set_scalar(hook.sdst, ((self.hardware_register(register) & mask) >> shift).into())
    }

    pub(super) fn run_set_hardware_register(&mut self, hook: &hook::SetHardwareRegister) -> Outcome {
        let (register, mask, shift) = self.select_bits(hook.imm)?;
        self.set_bits(register, mask, self.scalar(hook.src0) << shift)
    }

    pub(super) fn set_bits(&mut self, register: WaveRegister, mask: u32, bits: u32) -> Outcome {
        let value = self.hardware_register(register) & !mask | bits & mask;
        match register {
            WaveRegister::Mode if ModeRegister(value).rounding() != 0 => {
                return Err(Fault::Unsupported.because("the emulator rounds only to the nearest"));
            }
            WaveRegister::Mode if ModeRegister(value).clamps_overflow() => {
                return Err(Fault::Unsupported.because("the emulator does not clamp a narrow float that overflows"));
            }
            WaveRegister::Mode => {
                self.wave.mode_register = ModeRegister(value);
                self.wave.mode = mode_of(ModeRegister(value), &self.setup.kernel.subtarget);
            }
            WaveRegister::FlatScratchLo => self.wave.registers.set_scalar(reg::FLAT_SCRATCH_LO, value.into()),
            WaveRegister::FlatScratchHi => self.wave.registers.set_scalar(reg::FLAT_SCRATCH_HI, value.into()),
            WaveRegister::Apertures | WaveRegister::Cycles | WaveRegister::CyclesHi => {
                return Err(Fault::Instruction.because("this hardware register is read-only"));
            }
        }
        Ok(())
    }
}
