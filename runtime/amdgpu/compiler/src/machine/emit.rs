//! Turns allocated machine IR into a listing of real instructions.

use opsmith_amdgpu_isa::file::{AGPR, SGPR, VGPR};
use opsmith_amdgpu_isa::{form, op, reg};
use opsmith_amdgpu_object::{FunctionKind, InputLayout};
use opsmith_engine::mir::{self, Block, BlockId, Function, LaneBranch};
use opsmith_engine::regalloc::{ParallelCopy, Source, for_each_move};
use opsmith_mc::{Flag, Inst, Listing, Opcode, Operand, Reg, Subtarget};

use super::branches::pc_relative;
use super::registers::{DESCRIPTOR, Places};
use super::shrink::Shrinker;
use crate::builders::opposite_branch;

#[derive(Debug, Default)]
pub(super) struct Buffers {
    copy: ParallelCopy,
    shrinker: Shrinker,
    /// For each block, the block of the listing that a jump to it arrives at.
    labels: Vec<u32>,
    kept: Vec<BlockId>,
}

pub(super) struct Emitter<'a> {
    pub function: &'a Function,
    pub subtarget: &'a Subtarget,
    pub places: &'a Places,
    pub insts: Vec<Inst>,
    labels: &'a [u32],
    shrinker: &'a mut Shrinker,
}

impl Buffers {
    pub(super) fn emit(
        &mut self,
        function: &Function,
        subtarget: &Subtarget,
        places: &Places,
        layout: Option<&InputLayout>,
    ) -> Listing {
        self.drop_empty_blocks(function);
        let count: usize = function.blocks.iter().map(|block| block.body.len() + block.tail.len()).sum();
        let mut emitter = Emitter {
            function,
            subtarget,
            places,
            // Copies, waits and hints add to them.
            insts: Vec::with_capacity(count * 3 / 2),
            labels: &self.labels,
            shrinker: &mut self.shrinker,
        };
        let mut blocks = Vec::with_capacity(self.kept.len());
        for (label, &id) in self.kept.iter().enumerate() {
            let block = &function[id];
            let mut successors: Vec<_> = block.succs.iter().map(|succ| self.labels[succ.index()]).collect();
            successors.dedup();
            blocks.push(opsmith_mc::Block { first: emitter.insts.len() as u32, successors });
            if id == BlockId::ENTRY {
                emitter.prologue(layout);
            }
            emitter.block(block, label as u32 + 1, &mut self.copy);
        }
        Listing { insts: emitter.insts, blocks, comments: Vec::new() }
    }

    /// Numbers the blocks that stay, and sends jumps to one that only jumps on straight to where it would.
    fn drop_empty_blocks(&mut self, function: &Function) {
        let is_idle = |inst: &mir::Inst| {
            let mut idle = inst.is_move() || matches!(inst.opcode, Opcode::UNDEF | op::S_BRANCH);
            if inst.is_move() {
                for_each_move(function, inst, |step| idle &= step.from == Source::Unit(step.to));
            }
            idle
        };
        self.kept.clear();
        self.labels.clear();
        for id in function.block_ids() {
            let block = &function[id];
            // A jump back is followed only to a block that stays, so that an empty endless loop keeps one.
            let leads_on =
                |succ: BlockId| succ > id || self.labels.get(succ.index()).is_some_and(|&label| label != u32::MAX);
            let jumps_on = id != BlockId::ENTRY
                && matches!(block.succs[..], [succ] if leads_on(succ))
                && block.lane_copies.is_empty();
            if jumps_on && block.tail.iter().chain(&block.body).all(is_idle) {
                self.labels.push(u32::MAX);
            } else {
                self.labels.push(self.kept.len() as u32);
                self.kept.push(id);
            }
        }
        for id in function.block_ids().rev() {
            if self.labels[id.index()] == u32::MAX {
                self.labels[id.index()] = self.labels[function[id].succs[0].index()];
            }
        }
    }
}

impl Emitter<'_> {
    /// Appends an instruction, in its shortest form.
    #[inline]
    pub(super) fn push(&mut self, opcode: Opcode, operands: &[Operand]) {
        let mut inst = Inst::new(opcode, self.subtarget.isa().default_form(opcode), operands);
        self.shrinker.shrink(&mut inst, self.subtarget);
        self.insts.push(inst);
    }

    /// Of two instructions on lane masks, the one for the wave's size.
    pub(super) fn for_wave(&self, narrow: Opcode, wide: Opcode) -> Opcode {
        if self.subtarget.lane_mask_size() == 1 { narrow } else { wide }
    }

    /// `exec`, and the register that it may be saved in.
    pub(super) fn exec_and_save(&self) -> [Operand; 2] {
        [reg::EXEC, self.places.scalar_temp].map(|reg| reg.part(0, self.subtarget.lane_mask_size()).into())
    }

    fn block(&mut self, block: &Block, next: u32, copy: &mut ParallelCopy) {
        block.body.iter().for_each(|inst| self.inst(inst, copy));
        for (succ, inst) in &block.lane_copies {
            self.narrowed(block, *succ, inst, copy);
        }
        let (before, branches) = block.tail.split_at(block.first_branch(self.subtarget.isa()));
        before.iter().for_each(|inst| self.inst(inst, copy));
        if block.succs.is_empty() && self.places.kind == FunctionKind::Callable {
            self.epilogue();
        }
        let first = self.insts.len();
        branches.iter().for_each(|inst| self.inst(inst, copy));
        if let ([], [succ]) = (branches, &block.succs[..]) {
            self.push(op::S_BRANCH, &[Operand::Label(self.labels[succ.index()])]);
        }
        self.fall_through(first, next);
    }

    /// Simplifies the branches from `first` on, given the label of the block that follows.
    fn fall_through(&mut self, first: usize, next: u32) {
        let next = Operand::Label(next);
        if let [conditional, jump] = &mut self.insts[first..]
            && jump.opcode == op::S_BRANCH
            && let Some(opposite) = opposite_branch(conditional.opcode)
        {
            if conditional.operands[0] == jump.operands[0] {
                self.insts.remove(first);
            } else if conditional.operands[0] == next {
                conditional.opcode = opposite;
                std::mem::swap(&mut conditional.operands[0], &mut jump.operands[0]);
            }
        }
        if self.insts[first..].last().is_some_and(|last| last.opcode == op::S_BRANCH && last.operands[0] == next) {
            self.insts.pop();
        }
    }

    /// Makes a copy in just the lanes that are about to leave for `succ`.
    fn narrowed(&mut self, block: &Block, succ: BlockId, inst: &mir::Inst, copy: &mut ParallelCopy) {
        let LaneBranch::Divergent { cond } = block.lane_branch else { return };
        let [exec, saved] = self.exec_and_save();
        let (cond, mov) = (self.operand(cond).unwrap_or(exec), self.for_wave(op::S_MOV_B32, op::S_MOV_B64));
        if succ == block.lane_succs[0] {
            self.push(self.for_wave(op::S_AND_SAVEEXEC_B32, op::S_AND_SAVEEXEC_B64), &[saved, cond]);
        } else {
            self.push(mov, &[saved, exec]);
            self.push(self.for_wave(op::S_ANDN2_B32, op::S_ANDN2_B64), &[exec, exec, cond]);
        }
        self.inst(inst, copy);
        self.push(mov, &[exec, saved]);
    }

    #[inline]
    fn inst(&mut self, inst: &mir::Inst, copy: &mut ParallelCopy) {
        let isa = self.subtarget.isa();
        if inst.is_move() {
            return self.copy(inst, copy);
        }
        if inst.opcode == op::SI_UPDATE_DPP {
            return self.inst(&mir::Inst { opcode: op::V_MOV_B32, form: form::DPP, ..inst.clone() }, copy);
        }
        if isa.is(inst.opcode, Flag::PSEUDO) {
            // The others only define registers, or keep the scheduler from moving code.
            if let (op::SI_PC_RELATIVE, &[result, mir::Operand::Symbol(low), mir::Operand::Symbol(high)]) =
                (inst.opcode, &inst.operands[..])
                && let Some(Operand::Reg(result)) = self.operand(result)
            {
                self.insts.extend(pc_relative(result, [low, high].map(Operand::Symbol), self.subtarget));
            } else {
                let is_marker = isa.operands(inst.opcode).is_empty();
                assert!(is_marker, "{} has not been expanded", isa.name(inst.opcode));
            }
            return;
        }
        let mut real =
            Inst { modifiers: inst.modifiers, origin: inst.origin, ..Inst::new(inst.opcode, inst.form, &[]) };
        for (operand, _) in inst.operands.iter().zip(isa.operands(inst.opcode)) {
            match *operand {
                mir::Operand::Use(ref v) | mir::Operand::Def(ref v) => {
                    real.operands.push(Reg::new(v.unit, self.function.size_of(*v)).into());
                }
                mir::Operand::Imm(bits) => real.operands.push(Operand::Imm(bits)),
                rare => real.operands.push(self.operand(rare).unwrap_or_else(|| self.any_register(&real))),
            }
        }
        self.shrinker.shrink(&mut real, self.subtarget);
        self.insts.push(real);
    }

    /// The final form of an operand, unless it is undefined.
    #[inline(never)]
    fn operand(&self, operand: mir::Operand) -> Option<Operand> {
        Some(match operand {
            mir::Operand::Use(v) | mir::Operand::Def(v) => Reg::new(v.unit, self.function.size_of(v)).into(),
            mir::Operand::Read(DESCRIPTOR) => self.places.descriptor.into(),
            mir::Operand::Read(reg) | mir::Operand::Write(reg) => reg.into(),
            mir::Operand::Imm(bits) => Operand::Imm(bits),
            mir::Operand::Slot(offset) => Operand::Imm(offset.into()),
            mir::Operand::Block(block) => Operand::Label(self.labels[block.index()]),
            mir::Operand::Symbol(symbol) => Operand::Symbol(symbol),
            mir::Operand::None => Operand::None,
            mir::Operand::Undef => return None,
        })
    }

    /// A register for the next operand of `inst`, which is undefined. A VGPR keeps off the constant bus.
    #[cold]
    fn any_register(&self, inst: &Inst) -> Operand {
        let info = self.subtarget.operand(inst.opcode, inst.form, inst.operands.len());
        let file =
            self.subtarget.isa().file([VGPR, AGPR].into_iter().find(|&file| info.files.contains(file)).unwrap_or(SGPR));
        info.tied_to
            .map_or(info.fixed.unwrap_or(file.reg(0, info.size)).into(), |result| inst.operands[usize::from(result)])
    }
}
