//! Expands the pseudo-instructions that selection leaves.

mod control_flow;
mod trap;

use opsmith_amdgpu_isa::table::MaskSet;
use opsmith_amdgpu_isa::{TrapType, op};
use opsmith_engine::mir::{BlockId, Builder, Function, Inst, Operand, Section};
use opsmith_mc::{Flag, Opcode};

pub use self::trap::Traps;
use crate::lowering::{Inserter, insert};
use crate::select::{Entry, mask_set};

struct Expander<'a> {
    b: Builder<'a>,
    masks: MaskSet,
    traps: &'a Traps<'a>,
    entry: &'a mut Entry,
    /// For each lane mask whose inactive lanes are zero: the block in which that holds.
    masked_in: Vec<Option<BlockId>>,
}

/// Replaces each instruction that has `usesCustomInserter`, and defines the function's inputs.
pub fn expand(function: &mut Function, entry: &mut Entry, traps: &Traps) {
    let subtarget = traps.env.subtarget();
    let is_pseudo = |inst: &Inst| subtarget.isa().is(inst.opcode, Flag::USES_CUSTOM_INSERTER);
    let masked_in = vec![None; function.vregs.len()];
    let mut expander =
        Expander { b: Builder::new(function, subtarget), masks: mask_set(subtarget), traps, entry, masked_in };
    let mut rest = Vec::new();
    for block in expander.b.function.block_ids() {
        for section in [Section::Body, Section::Tail] {
            expander.b.move_to(block, section);
            let Some(first) = expander.b.insts().iter().position(is_pseudo) else { continue };
            if expander.b.insts()[first..].iter().any(|inst| inst.opcode == op::SI_IF_BREAK) {
                expander.note_masked_results();
            }
            rest.extend(expander.b.insts().drain(first..));
            for inst in rest.drain(..) {
                if !insert(&mut expander, &inst) {
                    expander.b.push(inst);
                }
            }
        }
    }
    expander.entry.finish(&mut expander.b);
}

impl Expander<'_> {
    fn note_masked_results(&mut self) {
        let (block, isa) = (self.b.block, self.b.subtarget.isa());
        for inst in &self.b.function[block].body {
            for (info, operand) in
                isa.operands(inst.opcode).iter().zip(&inst.operands).take_while(|(info, _)| info.is_def)
            {
                if let Some(mask) = operand.vreg().filter(|_| info.masked_by_exec) {
                    self.masked_in[mask.index()] = Some(block);
                }
            }
        }
    }

    /// Whether a lane mask is the result of a vector instruction in this block that clears the inactive lanes.
    fn is_masked_by_exec(&self, mask: Operand) -> bool {
        mask.vreg().is_some_and(|mask| self.masked_in.get(mask.index()) == Some(&Some(self.b.block)))
    }

    fn emit(&mut self, opcode: Opcode, result: impl Into<Operand>, sources: &[Operand]) {
        self.b.emit(opcode, &[result.into()], sources);
    }
}

impl Inserter for Expander<'_> {
    fn insert_s_trap_pseudo(&mut self, kind: TrapType) {
        match kind {
            TrapType::LlvmTrap => self.trap(),
            TrapType::LlvmDebugTrap | TrapType::HsaDebugTrap | TrapType::Breakpoint => self.debug_trap(),
        }
    }

    fn insert_si_if(&mut self, saved: Operand, condition: Operand, skip: Operand) {
        self.emit(self.masks.narrow_exec, saved, &[condition]);
        self.skip_if_no_lanes(skip);
    }

    fn insert_si_else(&mut self, saved: Operand, condition: Operand, skip: Operand) {
        self.emit(self.masks.without, self.masks.exec, &[saved, condition]);
        self.skip_if_no_lanes(skip);
    }

    fn insert_si_if_break(&mut self, result: Operand, condition: Operand, left: Operand) {
        self.add_breaking_lanes(result, condition, left);
    }

    fn insert_si_leave(&mut self, left: Operand, skip: Operand) {
        self.switch_off(left);
        self.skip_if_no_lanes(skip);
    }

    fn insert_si_loop(&mut self, left: Operand, header: Operand) {
        self.switch_off(left);
        self.repeat_if_any_lane(header);
    }

    fn insert_si_end_cf(&mut self, lanes: Operand, skip: Operand) {
        self.emit(self.masks.copy, self.masks.exec, &[lanes]);
        self.skip_if_no_lanes(skip);
    }
}
