//! `S_TRAP_PSEUDO`, by the subtarget's trap-handler ABI.

use opsmith_amdgpu_isa::file::{SGPR, VGPR};
use opsmith_amdgpu_isa::table::{HaltSequence, WaveMessage};
use opsmith_amdgpu_isa::{form, op, reg};
use opsmith_amdgpu_object::{Environment, FunctionKind, Input, Source};
use opsmith_engine::mir::{Class, Operand};
use opsmith_ir::passes::Context;
use opsmith_ir::{Error, Function, Op, Result, Value};
use opsmith_macros::mir;

use super::Expander;
use crate::abi::Interface;
use crate::select::fits_scalar_load;

/// The traps of one function, and what they need.
pub struct Traps<'a> {
    pub env: &'a Environment,
    /// Whether it has any, with a handler or without.
    pub any: bool,
    /// Where the queue pointer is among the kernel's arguments, if it is there and a handler wants it.
    queue_offset: Option<u32>,
    /// The debug traps that do nothing, for want of a handler.
    pub ignored: Vec<Value>,
}

impl<'a> Traps<'a> {
    pub fn find(context: &Context, function: &Function, interface: &mut Interface<'a>) -> Result<Self> {
        let env = interface.env;
        let mut traps = Traps { env, any: false, queue_offset: None, ignored: Vec::new() };
        if !function.may_contain(Op::TRAP) && !function.may_contain(Op::DEBUGTRAP) {
            return Ok(traps);
        }
        for value in function.placed().filter(|&value| matches!(function[value].op, Op::TRAP | Op::DEBUGTRAP)) {
            let is_debug = function[value].op == Op::DEBUGTRAP;
            traps.any = true;
            if is_debug && env.trap_abi().debug_trap.is_none() {
                traps.ignored.push(value);
            }
            match (env.trap_takes_queue_pointer(is_debug), interface.kind, env.queue_pointer()) {
                (true, FunctionKind::Shader(_), _) => {
                    return Err(Error::new(
                        function[value].source,
                        "a shader has no queue pointer for the trap handler",
                    ));
                }
                (true, _, Source::Hidden(argument)) => traps.queue_offset = interface.request(context, argument),
                _ => {}
            }
        }
        Ok(traps)
    }
}

impl Expander<'_> {
    pub(super) fn trap(&mut self) {
        let Some(number) = self.traps.env.trap_abi().trap else { return mir!(self.b, S_ENDPGM 0) };
        self.enter_handler(number, false);
        if let Some(sequence) = HaltSequence::on(self.b.subtarget).next() {
            self.halt(sequence);
        }
    }

    pub(super) fn debug_trap(&mut self) {
        match self.traps.env.trap_abi().debug_trap {
            Some(number) => self.enter_handler(number, true),
            None => mir!(self.b, S_NOP 0),
        }
    }

    /// What the handler reads are results in fixed registers. So the allocator keeps other values out of those, which
    /// matters because a debug trap resumes.
    fn enter_handler(&mut self, number: u32, is_debug: bool) {
        let queue = self.traps.env.trap_takes_queue_pointer(is_debug).then(|| self.queue_pointer());
        let mut passed = Vec::new();
        if let Some(value) = self.traps.env.trap_abi().v0 {
            let v0 = self.b.new_vreg(Class::new(VGPR, 1)).fixed(reg::vgpr(0, 1));
            mir!(self.b, v0 = V_MOV_B32 value);
            passed.push(v0);
        }
        if let Some(queue) = queue {
            let pair = self.b.new_vreg(Class::new(SGPR, 2)).fixed(reg::sgpr(0, 2));
            mir!(self.b, pair = S_MOV_B64 queue);
            passed.push(pair);
        }
        self.b.emit(op::S_TRAP, &[], &[number.into()]).operands.extend(passed);
    }

    fn queue_pointer(&mut self) -> Operand {
        let input = if self.traps.queue_offset.is_some() { Input::KernargSegmentPtr } else { Input::QueuePtr };
        let input = self.entry.read(&mut self.b, input).map_or(Operand::Undef, Operand::from);
        match self.traps.queue_offset {
            None => input,
            Some(offset) if fits_scalar_load(self.b.subtarget, offset.into()) => {
                mir!(self.b, S_LOAD_DWORDX2 input, offset).into()
            }
            Some(offset) => {
                let (queue, offset) = (self.b.new_vreg(Class::new(SGPR, 2)), self.b.copy(Class::new(SGPR, 1), offset));
                self.b.emit(op::S_LOAD_DWORDX2, &[queue.into()], &[input, offset.into()]).form = form::SOFFSET;
                queue.into()
            }
        }
    }

    /// Where `s_trap` may do nothing, the wave tells the runtime itself, and stops for good.
    fn halt(&mut self, sequence: &HaltSequence) {
        let kept_m0 = reg::ttmp(sequence.keeps_m0_in, 1);
        let doorbell = mir!(self.b, S_SENDMSG_RTN_B32 WaveMessage::GetDoorbell.id);
        mir!(self.b, kept_m0 = S_MOV_B32 reg::M0);
        let id = mir!(self.b, S_AND_B32 doorbell, sequence.doorbell_mask);
        let message = mir!(self.b, S_OR_B32 id, sequence.abort);
        mir!(self.b, reg::M0 = S_MOV_B32 message);
        mir!(self.b, S_SENDMSG WaveMessage::Interrupt.id);
        mir!(self.b, reg::M0 = S_MOV_B32 kept_m0);
        mir!(self.b, S_SETHALT sequence.halt);
        // A debugger may wake the wave, so go back two words, to the halt.
        mir!(self.b, S_BRANCH - 2);
    }
}
