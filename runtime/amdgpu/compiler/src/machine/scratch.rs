//! Private memory: setting it up as a function starts, and reaching spill slots in it.

use opsmith_amdgpu_isa::table::{CallingConvention, FlatScratchSetup, ScratchInputs, ScratchSgprs, ScratchShape};
use opsmith_amdgpu_isa::{form, modifier, op, reg, relocation};
use opsmith_amdgpu_object::{FunctionKind, Input, InputLayout, ScratchSource, ShaderStage};
use opsmith_mc::{Form, Inst, Opcode, Operand, Reg, Subtarget, Symbol};

use super::emit::Emitter;
use super::registers::DESCRIPTOR;

const FROM_MESA: Reg = reg::sgpr(ScratchSgprs::ALL[0].from_mesa, 2);

pub(super) fn scratch_inputs(kind: FunctionKind, subtarget: &Subtarget) -> &'static ScratchInputs {
    let is_own = |row: &&ScratchInputs| row.stage.is_none_or(|stage| kind == FunctionKind::Shader(stage));
    ScratchInputs::on(subtarget).find(is_own).unwrap_or(ScratchInputs::of(subtarget))
}

impl Emitter<'_> {
    pub(super) fn prologue(&mut self, layout: Option<&InputLayout>) {
        let input = |input| layout?.register(input);
        if !matches!(self.places.scratch, ScratchSource::UserSgprs | ScratchSource::Architected) {
            if self.places.uses_scratch {
                self.make_descriptor(input(Input::PrivateSegmentWaveOffset));
            }
        } else if let Some(wave_offset) = input(Input::PrivateSegmentWaveOffset) {
            if let Some(init) = input(Input::FlatScratchInit) {
                self.set_up_flat_scratch(init, wave_offset);
            }
            self.add_word(DESCRIPTOR, DESCRIPTOR, wave_offset);
        }
        self.move_descriptor(self.places.descriptor, DESCRIPTOR);
        if self.places.kind == FunctionKind::Callable {
            self.with_whole_wave(Self::store_word);
        }
    }

    /// What a callable function does before it returns.
    pub(super) fn epilogue(&mut self) {
        self.with_whole_wave(Self::load_word);
        self.move_descriptor(DESCRIPTOR, self.places.descriptor);
    }

    /// Makes the descriptor from what a graphics driver provides. `wave_offset` is a kernel's.
    fn make_descriptor(&mut self, wave_offset: Option<Reg>) {
        let (to, driver) = (self.places.descriptor, self.places.driver);
        let (inputs, base) = (scratch_inputs(self.places.kind, self.subtarget), Operand::from(to.part(0, 2)));
        let set = |this: &mut Self, word: u8, value| this.push(op::S_MOV_B32, &[to.part(word, 1).into(), value]);
        let word = |bits: u32| Operand::Imm((bits as i32).into());
        match self.places.scratch {
            ScratchSource::Pal => {
                match driver.table_high {
                    Some(high) => set(self, 1, word(high)),
                    None => self.push(op::S_GETPC_B64, &[base]),
                }
                set(self, 0, reg::sgpr(inputs.table, 1).into());
                self.push(op::S_LOAD_DWORDX4, &[to.into(), base, word(inputs.table_offset)]);
                if self.subtarget.lane_mask_size() == 1 {
                    let last = to.part(3, 1).into();
                    self.push(op::S_AND_B32, &[last, last, word(!(1 << inputs.wide_bit))]);
                }
            }
            ScratchSource::Mesa if self.places.kind == FunctionKind::Shader(ShaderStage::Compute) => {
                self.push(op::S_MOV_B64, &[base, FROM_MESA.into()]);
            }
            ScratchSource::Mesa => self.push(op::S_LOAD_DWORDX2, &[base, FROM_MESA.into(), word(0)]),
            _ => (0..2).for_each(|half| {
                let id = driver.first_symbol + u32::from(half);
                set(self, half, Operand::Symbol(Symbol { id, relocation: relocation::ABS32_LO, addend: 0 }));
            }),
        }
        if self.places.scratch != ScratchSource::Pal {
            ScratchShape::of(self.subtarget).words.iter().zip(2..).for_each(|(&bits, at)| set(self, at, word(bits)));
        }
        let in_shader = || reg::sgpr(inputs.wave_offset.unwrap_or(driver.argument_sgprs as u16), 1);
        self.add_word(to, to, wave_offset.unwrap_or_else(in_shader));
    }

    fn move_descriptor(&mut self, to: Reg, from: Reg) {
        let is_kept = self.places.uses_scratch || self.places.kind == FunctionKind::Callable;
        if to != from && is_kept && self.places.scratch == ScratchSource::UserSgprs {
            [0, 2]
                .into_iter()
                .for_each(|half| self.push(op::S_MOV_B64, &[to.part(half, 2).into(), from.part(half, 2).into()]));
        }
    }

    /// Saves or restores the VGPRs whose inactive lanes are the caller's.
    fn with_whole_wave(&mut self, access: fn(&mut Self, Reg, u32)) {
        if self.places.whole_wave_vgprs.is_empty() {
            return;
        }
        // A distant place is reached by moving the stack pointer, since its address would spoil a VGPR in every lane.
        let (count, start) = (self.places.whole_wave_vgprs.len() as u32, self.places.saved_offset);
        let (opcode, form, _) = self.word_access(true);
        let moved =
            if self.subtarget.fits(opcode, form, modifier::OFFSET, (start + 4 * count).into()) { 0 } else { start };
        self.move_stack_pointer(moved.into());
        let [exec, saved] = self.exec_and_save();
        self.push(self.for_wave(op::S_OR_SAVEEXEC_B32, op::S_OR_SAVEEXEC_B64), &[saved, Operand::Imm(-1)]);
        for (&vgpr, offset) in self.places.whole_wave_vgprs.iter().zip((start - moved..).step_by(4)) {
            access(self, vgpr, offset);
        }
        self.push(self.for_wave(op::S_MOV_B32, op::S_MOV_B64), &[exec, saved]);
        self.move_stack_pointer(-i64::from(moved));
    }

    /// Where scratch is a buffer, the stack pointer counts the bytes of all lanes.
    fn move_stack_pointer(&mut self, bytes: i64) {
        let pointer = reg::sgpr(CallingConvention::of(self.subtarget).stack_pointer, 1).into();
        let lanes = if self.is_buffer() { i64::from(self.subtarget.lane_mask_size()) * 32 } else { 1 };
        if bytes != 0 {
            self.push(op::S_ADD_I32, &[pointer, pointer, Operand::Imm(((bytes * lanes) as i32).into())]);
        }
    }

    fn is_buffer(&self) -> bool {
        self.places.scratch != ScratchSource::Architected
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

    /// The instruction, with its forms for an offset that fits in it and for one that does not.
    fn word_access(&self, stores: bool) -> (Opcode, Form, Form) {
        match (self.is_buffer(), stores, self.places.kind == FunctionKind::Callable) {
            (true, false, _) => (op::BUFFER_LOAD_DWORD, form::OFFSET, form::OFFEN),
            (true, true, _) => (op::BUFFER_STORE_DWORD, form::OFFSET, form::OFFEN),
            (false, false, false) => (op::SCRATCH_LOAD_DWORD, form::OFFSET, form::VADDR),
            (false, true, false) => (op::SCRATCH_STORE_DWORD, form::OFFSET, form::VADDR),
            (false, false, true) => (op::SCRATCH_LOAD_DWORD, form::SADDR, form::BOTH),
            (false, true, true) => (op::SCRATCH_STORE_DWORD, form::SADDR, form::BOTH),
        }
    }

    fn access_word(&mut self, data: Reg, offset: u32, stores: bool) {
        let is_callable = self.places.kind == FunctionKind::Callable;
        let stack =
            is_callable.then(|| Operand::Reg(reg::sgpr(CallingConvention::of(self.subtarget).stack_pointer, 1)));
        let (opcode, near, far) = self.word_access(stores);
        let (form, address, offset) = if self.subtarget.fits(opcode, near, modifier::OFFSET, offset.into()) {
            (near, Operand::None, offset)
        } else {
            let address = self.places.vector_temps[2].into();
            self.push(op::V_MOV_B32, &[address, Operand::Imm(offset.into())]);
            (far, address, 0)
        };
        let inst = match (self.is_buffer(), stores) {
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
