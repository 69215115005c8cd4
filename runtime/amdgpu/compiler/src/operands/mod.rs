//! Makes every operand one that its instruction can take: of the right register file, within the constant bus, and a
//! literal only where there is room for one.

mod moves;

use opsmith_amdgpu_isa::file::{SGPR, VGPR};
use opsmith_amdgpu_isa::{ISA, feature, flag, form, modifier, op, reg};
use opsmith_engine::mir::{Function, Graph, Inst, Operand, Section};
use opsmith_mc::{Accepts, Flag, Modifiers, Opcode, OperandInfo, RegisterFile, Subtarget};
use smallvec::SmallVec;

use self::moves::Moves;
use crate::builders::commuted;

/// Inserts the copies that it takes.
pub fn legalize(function: &mut Function, subtarget: &Subtarget) {
    let blocks = function.block_ids();
    let mut legalizer = Legalizer { subtarget, moves: Moves::new(function, subtarget) };
    for block in blocks.clone() {
        legalizer.moves.enter(block);
        for section in [Section::Body, Section::Tail] {
            let mut insts = legalizer.moves.take(section);
            for (index, inst) in insts.iter_mut().enumerate() {
                legalizer.moves.stand_before(section, index);
                legalizer.instruction(inst);
                legalizer.moves.note(inst);
            }
            legalizer.moves.put_back(section, insts);
        }
    }
    blocks.for_each(|block| legalizer.moves.match_phis(block));
    legalizer.moves.finish();
}

struct Legalizer<'a> {
    subtarget: &'a Subtarget,
    moves: Moves<'a>,
}

/// The scalars and the literal that an instruction reads.
struct Bus {
    room: usize,
    sources: SmallVec<[Operand; 3]>,
}

impl Bus {
    fn admits(&mut self, source: Operand) -> bool {
        let is_there = source != Operand::Undef && self.sources.contains(&source);
        let fits = self.sources.len() < self.room;
        if fits && !is_there {
            self.sources.push(source);
        }
        fits || is_there
    }

    /// There is one word for a literal, which operands may share.
    fn admits_literal(&mut self, literal: Operand) -> bool {
        self.sources.iter().all(|&source| source == literal || !matches!(source, Operand::Imm(_)))
            && self.admits(literal)
    }
}

impl Legalizer<'_> {
    #[inline]
    fn instruction(&mut self, inst: &mut Inst) {
        let isa = self.subtarget.isa();
        if matches!(inst.opcode, Opcode::COPY | Opcode::PACK) {
            return self.copy(inst);
        }
        let infos = isa.operands(inst.opcode);
        if isa.is(inst.opcode, flag::VMEM) {
            self.replace_constant_offset(inst, infos);
        }
        let mut scalars = 0;
        let is_settled = |(info, operand): (&OperandInfo, &Operand)| match *operand {
            Operand::Use(v) => {
                let file = self.moves.file(v.reg);
                scalars += usize::from(file == SGPR);
                info.files.contains(file)
            }
            Operand::Imm(bits) => self.is_free(info, bits),
            Operand::Undef => info.files.contains(VGPR),
            _ => true,
        };
        if !infos.iter().zip(&inst.operands).all(is_settled) || scalars > 0 && scalars > self.room_on_bus(inst) {
            self.fix(inst);
        }
    }

    /// How many scalars and literals an instruction can name.
    #[inline]
    fn room_on_bus(&self, inst: &Inst) -> usize {
        if !ISA.is(inst.opcode, flag::VALU) {
            return usize::MAX;
        }
        let has_two = self.subtarget.has(feature::TWO_CONSTANT_BUS) && !ISA.is(inst.opcode, flag::ONE_SCALAR_SOURCE);
        let unnamed = ISA.implicit_uses(inst.opcode).iter().filter(|used| !used.overlaps(reg::EXEC)).count();
        (1 + usize::from(has_two)).saturating_sub(unnamed)
    }

    /// From gfx12 a buffer's scalar offset cannot be a constant.
    fn replace_constant_offset(&mut self, inst: &mut Inst, infos: &[OperandInfo]) {
        for (index, info) in infos.iter().enumerate().filter(|(_, info)| info.accepts.has(Accepts::INLINE)) {
            if let Operand::Imm(bits) = inst.operands[index]
                && !self.subtarget.operand(inst.opcode, inst.form, index).accepts.has(Accepts::INLINE)
            {
                inst.operands[index] =
                    if bits == 0 { reg::NULL.into() } else { self.moves.copy(Operand::Imm(bits), SGPR, info.size) };
            }
        }
    }

    fn is_free(&self, info: &OperandInfo, bits: i64) -> bool {
        info.accepts.has(Accepts::IMMEDIATE)
            || (info.accepts.has(Accepts::INLINE) && self.subtarget.is_inline_for(info, bits))
    }

    /// What is copied to a scalar register is the same in every lane.
    fn copy(&mut self, inst: &mut Inst) {
        if inst.operands[0].vreg().is_some_and(|result| self.moves.file(result) == SGPR) {
            for source in inst.operands.iter_mut().skip(1) {
                if self.moves.graph(*source) == Some(Graph::Lane) {
                    *source = self.moves.copy(*source, SGPR, 0);
                }
            }
        }
    }

    #[inline(never)]
    fn fix(&mut self, inst: &mut Inst) {
        let (subtarget, isa) = (self.subtarget, self.subtarget.isa());
        let mut bus = Bus { room: self.room_on_bus(inst), sources: SmallVec::new() };
        if isa.is(inst.opcode, flag::VALU) && !subtarget.has(feature::VOP3_LITERAL) {
            self.shorten_for_literal(inst);
        }
        let infos = isa.operands(inst.opcode);
        self.fold_signs(inst, infos);
        // Those that must be scalar come first.
        for takes_vgpr in [false, true] {
            for (index, info) in
                infos.iter().enumerate().filter(|(_, info)| !info.is_def && info.files.contains(VGPR) == takes_vgpr)
            {
                inst.operands[index] = self.source(inst, index, info, &mut bus);
            }
        }
    }

    /// Applies `abs` and `neg` to a double that is no inline constant. LLVM's assembler takes neither on its literal.
    fn fold_signs(&self, inst: &mut Inst, infos: &[OperandInfo]) {
        for (operand, info) in inst.operands.iter_mut().zip(infos).filter(|(_, info)| info.ty.bits == 64) {
            let Operand::Imm(bits) = operand else { continue };
            if !self.is_free(info, *bits) {
                let mut take = |modifier| {
                    let is_set = info.takes(modifier) && inst.modifiers.bit(modifier, info.modifier_bit.into());
                    if is_set {
                        inst.modifiers.set_bit(modifier, info.modifier_bit.into(), false);
                    }
                    i64::from(is_set) << 63
                };
                *bits = *bits & !take(modifier::ABS) ^ take(modifier::NEG);
            }
        }
    }

    fn source(&mut self, inst: &Inst, index: usize, info: &OperandInfo, bus: &mut Bus) -> Operand {
        let source = inst.operands[index];
        let exact = || self.subtarget.operand(inst.opcode, inst.form, index);
        let (file, size) = match source {
            Operand::Imm(bits) if self.is_free(info, bits) => return source,
            Operand::Imm(bits) => {
                let exact = exact();
                // Some halves are read from a whole word, where LLVM's assembler wants zeros above them.
                let literal = if (exact.ty.bits, exact.ty.count) == (16, 1) { bits & 0xffff } else { bits };
                if exact.accepts.has(Accepts::LITERAL)
                    && self.subtarget.is_literal_for(&exact, literal)
                    && bus.admits_literal(Operand::Imm(literal))
                {
                    return Operand::Imm(literal);
                }
                (None, exact.size)
            }
            Operand::Use(v) => (Some(self.moves.file(v.reg)), 0),
            Operand::Undef if !info.files.contains(VGPR) => (Some(SGPR), 0),
            _ => return source,
        };
        let takes = |file: RegisterFile| info.files.contains(file);
        match file {
            Some(SGPR) if takes(SGPR) && bus.admits(source) => source,
            Some(file) if file != SGPR && takes(file) => source,
            Some(SGPR) if source == Operand::Undef => source,
            _ if takes(SGPR) && bus.sources.len() < bus.room && (file.is_none() || !takes(VGPR)) => {
                let scalar = self.moves.copy(source, SGPR, size);
                bus.admits(scalar);
                scalar
            }
            _ if !takes(VGPR) && self.subtarget.isa().is(inst.opcode, flag::FREE_LANE_SELECT) => {
                self.through_m0(source)
            }
            _ => self.moves.copy(source, info.files.iter().find(|&file| file != SGPR).unwrap_or(VGPR), size),
        }
    }

    /// M0 selects a lane without using the constant bus.
    fn through_m0(&mut self, lane: Operand) -> Operand {
        let lane = if self.moves.graph(lane) == Some(Graph::Lane) { self.moves.copy(lane, SGPR, 1) } else { lane };
        let set = |value| Inst::new(self.subtarget.isa(), op::S_MOV_B32, [Operand::Write(reg::M0), value]);
        self.moves.insert(set(lane), 0);
        if self.subtarget.has(feature::LDS_REQUIRES_M0) {
            self.moves.insert(set(Operand::Imm(-1)), 1);
        }
        reg::M0.into()
    }

    /// Before gfx10 only the short encoding has a literal, as its first source, and a VGPR as its second.
    fn shorten_for_literal(&self, inst: &mut Inst) {
        let (subtarget, isa) = (self.subtarget, self.subtarget.isa());
        let (infos, first) = (isa.operands(inst.opcode), isa.def_count(inst.opcode));
        let is_literal = |index: usize| matches!(inst.operands.get(index), Some(&Operand::Imm(bits)) if !self.is_free(&infos[index], bits));
        let is_vgpr = |index: usize| {
            inst.operands.get(index).is_none_or(|&it| it.vreg().is_some_and(|reg| self.moves.file(reg) == VGPR))
        };
        let is_plain =
            inst.form == form::E64 && inst.modifiers == Modifiers::NONE && !infos.iter().any(OperandInfo::is_lane_mask);
        let (opcode, swaps) = match () {
            () if !is_plain || inst.operands.len() != infos.len() => return,
            () if is_literal(first) && is_vgpr(first + 1) => (Some(inst.opcode), false),
            () if !is_literal(first + 1) || !is_vgpr(first) => return,
            () if isa.is(inst.opcode, Flag::COMMUTATIVE) => (Some(inst.opcode), true),
            () => (commuted(inst.opcode), true),
        };
        if let Some(opcode) = opcode.filter(|&opcode| subtarget.supports_form(opcode, form::E32)) {
            (inst.opcode, inst.form) = (opcode, form::E32);
            if swaps {
                inst.operands.swap(first, first + 1);
            }
        }
    }
}
