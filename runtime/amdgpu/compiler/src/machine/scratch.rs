//! Private memory: setting it up as a function starts, and reaching spill slots in it.

use opsmith_amdgpu_isa::table::{CallingConvention, FlatScratchSetup};
use opsmith_amdgpu_isa::{form, modifier, op, reg};
use opsmith_amdgpu_object::{FunctionKind, Input, InputLayout, ScratchSource};
use opsmith_mc::{Inst, Operand, Reg};

use super::emit::Emitter;
use super::registers::DESCRIPTOR;

impl Emitter<'_> {
    pub(super) fn prologue(&mut self, layout: Option<&InputLayout>) {
        let input = |input| layout?.register(input);
        if let Some(wave_offset) = input(Input::PrivateSegmentWaveOffset) {
            if let Some(init) = input(Input::FlatScratchInit) {
                self.set_up_flat_scratch(init, wave_offset);
            }
            self.add_word(DESCRIPTOR, DESCRIPTOR, wave_offset);
        }
        self.move_descriptor(self.places.descriptor, DESCRIPTOR);
        if self.places.kind == FunctionKind::Callable {
            self.with_lane_vgprs(Self::store_word);
        }
    }

    /// What a callable function does before it returns.
    pub(super) fn epilogue(&mut self) {
        self.with_lane_vgprs(Self::load_word);
        self.move_descriptor(DESCRIPTOR, self.places.descriptor);
    }

    fn move_descriptor(&mut self, to: Reg, from: Reg) {
        let is_kept = self.places.uses_scratch || self.places.kind == FunctionKind::Callable;
        if to != from && is_kept && self.places.scratch == ScratchSource::UserSgprs {
            [0, 2]
                .into_iter()
                .for_each(|half| self.push(op::S_MOV_B64, &[to.part(half, 2).into(), from.part(half, 2).into()]));
        }
    }

    /// Saves or restores the VGPRs that hold spilled SGPRs, whose inactive lanes are the caller's.
    fn with_lane_vgprs(&mut self, access: fn(&mut Self, Reg, u32)) {
        if self.places.lane_vgprs.is_empty() {
            return;
        }
        let [exec, saved] = self.exec_and_save();
        self.push(self.for_wave(op::S_OR_SAVEEXEC_B32, op::S_OR_SAVEEXEC_B64), &[saved, Operand::Imm(-1)]);
        for (&vgpr, offset) in self.places.lane_vgprs.iter().zip((self.places.lanes_offset..).step_by(4)) {
            access(self, vgpr, offset);
        }
        self.push(self.for_wave(op::S_MOV_B32, op::S_MOV_B64), &[exec, saved]);
    }

    /// Adds a word to the first two units of `from`.
    fn add_word(&mut self, to: Reg, from: Reg, word: Reg) {
        self.push(op::S_ADD_U32, &[to.part(0, 1).into(), from.part(0, 1).into(), word.into()]);
        self.push(op::S_ADDC_U32, &[to.part(1, 1).into(), from.part(1, 1).into(), Operand::Imm(0)]);
    }

    fn set_up_flat_scratch(&mut self, init: Reg, wave_offset: Reg) {
        let setup = FlatScratchSetup::of(self.subtarget);
        let [low, high] = [0, 1].map(|half| Operand::Reg(init.part(half, 1)));
        if let Some(shift) = setup.offset_shift {
            self.push(op::S_MOV_B32, &[reg::FLAT_SCRATCH_LO.into(), high]);
            self.push(op::S_ADD_I32, &[low, low, wave_offset.into()]);
            self.push(op::S_LSHR_B32, &[reg::FLAT_SCRATCH_HI.into(), low, Operand::Imm(shift.into())]);
        } else if setup.hardware_registers.is_empty() {
            self.add_word(reg::FLAT_SCRATCH, init, wave_offset);
        } else {
            self.add_word(init, init, wave_offset);
            for (&register, half) in setup.hardware_registers.iter().zip([low, high]) {
                self.push(op::S_SETREG_B32, &[Operand::Imm(register.into()), half]);
            }
        }
    }

    pub(super) fn load_word(&mut self, to: Reg, offset: u32) {
        self.access_word(to, offset, false);
    }

    pub(super) fn store_word(&mut self, from: Reg, offset: u32) {
        self.access_word(from, offset, true);
    }

    fn access_word(&mut self, data: Reg, offset: u32, stores: bool) {
        let is_callable = self.places.kind == FunctionKind::Callable;
        let stack =
            is_callable.then(|| Operand::Reg(reg::sgpr(CallingConvention::of(self.subtarget).stack_pointer, 1)));
        let is_buffer = self.places.scratch == ScratchSource::UserSgprs;
        let (opcode, near, far) = match (is_buffer, stores, is_callable) {
            (true, false, _) => (op::BUFFER_LOAD_DWORD, form::OFFSET, form::OFFEN),
            (true, true, _) => (op::BUFFER_STORE_DWORD, form::OFFSET, form::OFFEN),
            (false, false, false) => (op::SCRATCH_LOAD_DWORD, form::OFFSET, form::VADDR),
            (false, true, false) => (op::SCRATCH_STORE_DWORD, form::OFFSET, form::VADDR),
            (false, false, true) => (op::SCRATCH_LOAD_DWORD, form::SADDR, form::BOTH),
            (false, true, true) => (op::SCRATCH_STORE_DWORD, form::SADDR, form::BOTH),
        };
        let (form, address, offset) = if self.subtarget.fits(opcode, near, modifier::OFFSET, offset.into()) {
            (near, Operand::None, offset)
        } else {
            let address = self.places.vector_temps[2].into();
            self.push(op::V_MOV_B32, &[address, Operand::Imm(offset.into())]);
            (far, address, 0)
        };
        let inst = match (is_buffer, stores) {
            (true, _) => Inst::new(
                opcode,
                form,
                &[data.into(), address, self.places.descriptor.into(), stack.unwrap_or(Operand::Imm(0))],
            ),
            (false, false) => Inst::new(opcode, form, &[data.into(), address, stack.unwrap_or_default()]),
            (false, true) => Inst::new(opcode, form, &[address, data.into(), stack.unwrap_or_default()]),
        };
        self.insts.push(inst.with(modifier::OFFSET, offset.into()));
    }
}
