//! Moves between registers, lanes and scratch memory. None of them changes SCC.

use opsmith_amdgpu_isa::file::{AGPR, SGPR, VGPR};
use opsmith_amdgpu_isa::{ISA, op};
use opsmith_engine::mir;
use opsmith_engine::regalloc::{Move, ParallelCopy, Source, Step};
use opsmith_mc::{Opcode, Operand, Reg, ValueType};

use super::emit::Emitter;

/// Where one word is.
#[derive(Clone, Copy, Debug)]
enum Place {
    /// A scalar register or a constant.
    Scalar(Operand),
    Vector(Reg),
    Accumulator(Reg),
    /// One lane of a VGPR, holding a spilled SGPR.
    Lane(Reg, i64),
    /// One lane's word at this offset in the frame, holding a spilled SGPR.
    StoredLane(u32, i64),
    /// This offset in the frame.
    Scratch(u32),
}

impl Emitter<'_> {
    pub(super) fn copy(&mut self, inst: &mir::Inst, copy: &mut ParallelCopy) {
        // A special source such as an aperture is one operand however wide it is read, and has no second unit.
        if let (Opcode::COPY, &[mir::Operand::Def(to), mir::Operand::Read(from @ Reg { size: 2, .. })]) =
            (inst.opcode, &inst.operands[..])
            && self.function.class(to.reg).file == SGPR
        {
            return self.push(op::S_MOV_B64, &[Reg::new(to.unit, 2).into(), from.into()]);
        }
        let mut steps = copy.sequence(self.function, inst);
        while let [step, rest @ ..] = steps {
            steps = rest;
            match (*step, rest) {
                (Step::Move(low), [Step::Move(high), rest @ ..]) if self.move_pair(low, *high) => steps = rest,
                (Step::Move(Move { to, from }), _) => self.move_word(self.place(to), self.source(from)),
                (Step::Swap(a, b), _) => self.swap(self.place(a), self.place(b)),
            }
        }
    }

    fn place(&self, unit: u16) -> Place {
        let (reg, places) = (Reg::new(unit, 1), self.places);
        if ISA.file(VGPR).contains(reg) {
            Place::Vector(reg)
        } else if ISA.file(AGPR).contains(reg) {
            Place::Accumulator(reg)
        } else if places.accumulator_slots.contains(&unit) {
            Place::Accumulator(ISA.file(AGPR).reg(unit - places.accumulator_slots.start, 1))
        } else if places.scalar_slots.contains(&unit) {
            let (slot, lanes) = (unit - places.scalar_slots.start, u16::from(self.subtarget.lane_mask_size()) * 32);
            let (row, lane) = (usize::from(slot / lanes), (slot % lanes).into());
            match places.lane_vgprs.get(row) {
                Some(&vgpr) => Place::Lane(vgpr, lane),
                None => Place::StoredLane(places.lanes_offset + 4 * (row - places.lane_vgprs.len()) as u32, lane),
            }
        } else if places.memory_slots.contains(&unit) {
            Place::Scratch(places.spill_offset + 4 * u32::from(unit - places.memory_slots.start))
        } else {
            Place::Scalar(reg.into())
        }
    }

    fn source(&self, source: Source) -> Place {
        match source {
            Source::Unit(unit) => self.place(unit),
            Source::Constant(bits) | Source::Slot(bits) => Place::Scalar(Operand::Imm((bits as i32).into())),
            Source::Symbol(symbol) => Place::Scalar(Operand::Symbol(symbol)),
        }
    }

    /// Makes two moves with one instruction, if there is one.
    fn move_pair(&mut self, low: Move, high: Move) -> bool {
        if !low.to.is_multiple_of(2) || high.to != low.to + 1 {
            return false;
        }
        let from = match (low.from, high.from) {
            (Source::Unit(first), Source::Unit(second)) if first % 2 == 0 && second == first + 1 => {
                Reg::new(first, 2).into()
            }
            (Source::Constant(low), Source::Constant(high)) => Operand::Imm(i64::from(high) << 32 | i64::from(low)),
            _ => return false,
        };
        let opcode = match (self.place(low.to), self.source(low.from)) {
            (Place::Scalar(_), Place::Scalar(_)) => op::S_MOV_B64,
            (Place::Vector(_), Place::Scalar(_) | Place::Vector(_)) if self.subtarget.supports(op::V_MOV_B64) => {
                op::V_MOV_B64
            }
            _ => return false,
        };
        let fits = from.imm().is_none_or(|bits| self.subtarget.is_inline_constant(ValueType::I64, bits));
        if fits {
            self.push(opcode, &[Reg::new(low.to, 2).into(), from]);
        }
        fits
    }

    fn move_word(&mut self, to: Place, from: Place) {
        let is_inline = |from: Operand| {
            from.reg().is_some()
                || from.imm().is_some_and(|bits| self.subtarget.is_inline_constant(ValueType::I32, bits))
        };
        match (to, from) {
            (Place::Scalar(to), Place::Scalar(from)) => self.push(op::S_MOV_B32, &[to, from]),
            (Place::Scalar(to), Place::Vector(from)) => self.push(op::V_READFIRSTLANE_B32, &[to, from.into()]),
            (Place::Scalar(to), Place::Lane(from, lane)) => {
                self.push(op::V_READLANE_B32, &[to, from.into(), lane.into()])
            }
            (Place::Vector(to), Place::Scalar(from)) => self.push(op::V_MOV_B32, &[to.into(), from]),
            (Place::Vector(to), Place::Vector(from)) => self.push(op::V_MOV_B32, &[to.into(), from.into()]),
            (Place::Vector(to), Place::Scratch(offset)) => self.load_word(to, offset),
            (Place::Lane(to, lane), Place::Scalar(from)) if is_inline(from) => {
                self.push(op::V_WRITELANE_B32, &[to.into(), from, lane.into(), to.into()]);
            }
            (Place::Scratch(offset), Place::Vector(from)) => self.store_word(from, offset),
            (Place::Vector(to), Place::Accumulator(from)) => {
                self.push(op::V_ACCVGPR_READ_B32, &[to.into(), from.into()])
            }
            (Place::Accumulator(to), Place::Vector(from)) => {
                self.push(op::V_ACCVGPR_WRITE_B32, &[to.into(), from.into()])
            }
            (Place::Accumulator(to), Place::Scalar(from @ Operand::Imm(_))) if is_inline(from) => {
                self.push(op::V_ACCVGPR_WRITE_B32, &[to.into(), from]);
            }
            (Place::Accumulator(to), Place::Accumulator(from)) if self.subtarget.supports(op::V_ACCVGPR_MOV_B32) => {
                self.push(op::V_ACCVGPR_MOV_B32, &[to.into(), from.into()]);
            }
            (Place::StoredLane(offset, lane), _) => {
                let temp = self.places.vector_temps[0];
                self.move_word(Place::Lane(temp, lane), from);
                self.in_one_lane(lane, |this| this.store_word(temp, offset));
            }
            (_, Place::StoredLane(offset, lane)) => {
                let temp = self.places.vector_temps[1];
                self.in_one_lane(lane, |this| this.load_word(temp, offset));
                self.move_word(to, Place::Lane(temp, lane));
            }
            _ => {
                let temp = self.temp(if matches!(from, Place::Scalar(_)) { to } else { from }, 0);
                self.move_word(temp, from);
                self.move_word(to, temp);
            }
        }
    }

    fn in_one_lane(&mut self, lane: i64, access: impl FnOnce(&mut Self)) {
        let [exec, _] = self.exec_and_save();
        let saved = self.places.scalar_temp.part(2, self.subtarget.lane_mask_size()).into();
        let mov = self.for_wave(op::S_MOV_B32, op::S_MOV_B64);
        self.push(mov, &[saved, exec]);
        self.push(self.for_wave(op::S_BFM_B32, op::S_BFM_B64), &[exec, Operand::Imm(1), lane.into()]);
        access(self);
        self.push(mov, &[exec, saved]);
    }

    /// One of two free registers that can be moved to and from `place`.
    fn temp(&self, place: Place, index: u8) -> Place {
        match place {
            Place::Scalar(_) | Place::Lane(..) | Place::StoredLane(..) => {
                Place::Scalar(self.places.scalar_temp.part(index, 1).into())
            }
            _ => Place::Vector(self.places.vector_temps[usize::from(index)]),
        }
    }

    fn swap(&mut self, a: Place, b: Place) {
        match (a, b) {
            (Place::Vector(a), Place::Vector(b)) if self.subtarget.supports(op::V_SWAP_B32) => {
                self.push(op::V_SWAP_B32, &[a, b, a, b].map(Operand::Reg));
            }
            (Place::Vector(a), Place::Vector(b)) => {
                [a, b, a].into_iter().for_each(|to| self.push(op::V_XOR_B32, &[to, a, b].map(Operand::Reg)));
            }
            _ => {
                // The move from `b` may need the first temporary for itself.
                let temp = self.temp(a, 1);
                self.move_word(temp, a);
                self.move_word(a, b);
                self.move_word(b, temp);
            }
        }
    }
}
