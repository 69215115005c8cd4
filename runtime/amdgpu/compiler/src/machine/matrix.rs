//! Where the operands of matrix products may be.

use opsmith_amdgpu_isa::SUMS;
use opsmith_amdgpu_isa::file::{AGPR, VGPR};
use opsmith_amdgpu_isa::{ISA, flag};
use opsmith_engine::mir::{Class, Function, Inst, Operand, VReg, VRegInfo, Virtual};
use opsmith_mc::{RegisterFile, Subtarget};

#[inline]
pub(super) fn is_product(inst: &Inst) -> bool {
    ISA.is(inst.opcode, flag::MFMA) || ISA.is(inst.opcode, flag::WMMA)
}

/// A product takes many cycles, and writes its result while it reads. Only the sums may be in the result's registers,
/// and then in exactly those.
pub(super) fn constrain(inst: &mut Inst) {
    if let Operand::Def(result) = &mut inst.operands[0] {
        result.early_clobber = true;
    }
    let is_tied = ISA.operands(inst.opcode).iter().any(|info| info.tied_to.is_some());
    if let Some(Operand::Use(sums)) = inst.operands.get_mut(SUMS).filter(|_| !is_tied) {
        sums.accumulates = true;
    }
}

/// Where products add only in AGPRs, moves their sums there, with the phis that carry them round loops.
pub(super) fn move_sums_to_agprs(function: &mut Function, subtarget: &Subtarget) {
    let wants_agprs =
        |inst: &Inst| is_product(inst) && !subtarget.operand(inst.opcode, inst.form, 0).files.contains(VGPR);
    let Function { blocks, vregs, .. } = function;
    let mut is_sum = vec![false; vregs.len()];
    for inst in blocks.iter().flat_map(|block| &block.body).rev() {
        if wants_agprs(inst) {
            inst.defs().for_each(|result| vregs[result.reg.index()].class.file = AGPR);
            inst.operands[SUMS].vreg().into_iter().for_each(|sums| is_sum[sums.index()] = true);
        } else if inst.is_move() && inst.defs().any(|result| is_sum[result.reg.index()]) {
            for result in inst.defs().filter(|result| is_sum[result.reg.index()]) {
                let file = &mut vregs[result.reg.index()].class.file;
                *file = if *file == VGPR { AGPR } else { *file };
            }
            inst.uses().for_each(|source| is_sum[source.reg.index()] = true);
        }
    }
    if !is_sum.contains(&true) && vregs.iter().all(|info| info.class.file != AGPR) {
        return;
    }
    // Any choice is right, for copies mend the rest. Going up finds the phis of outer loops from those of inner ones.
    for phi in blocks.iter().rev().flat_map(|block| &block.phis) {
        let Some(result) = phi.defs().next().filter(|result| vregs[result.reg.index()].class.file == VGPR) else {
            continue;
        };
        if is_sum[result.reg.index()] {
            vregs[result.reg.index()].class.file = AGPR;
            phi.uses().for_each(|source| is_sum[source.reg.index()] = true);
        }
    }
    for block in blocks {
        for insts in [&mut block.body, &mut block.tail] {
            for mut inst in std::mem::take(insts) {
                let (is_move, is_product) = (inst.is_move(), wants_agprs(&inst));
                for (index, operand) in inst.operands.iter_mut().enumerate() {
                    let Operand::Use(source) = operand else { continue };
                    let file = vregs[source.reg.index()].class.file;
                    if is_product && index == SUMS && file != AGPR {
                        insts.push(copy_to(AGPR, source, vregs));
                    } else if !is_product && file == AGPR && !is_move {
                        insts.push(copy_to(VGPR, source, vregs));
                    }
                }
                insts.push(inst);
            }
        }
    }
}

/// Makes `source` read a new register of `file`, and returns the copy that fills it.
fn copy_to(file: RegisterFile, source: &mut Virtual, vregs: &mut Vec<VRegInfo>) -> Inst {
    let (Virtual { reg, offset, size, .. }, copy) = (*source, VReg(vregs.len() as u32));
    let class = Class::new(file, if size == 0 { vregs[reg.index()].class.size } else { size });
    vregs.push(VRegInfo { class, hint: None });
    *source = Virtual { reg: copy, offset: 0, size: 0, ..*source };
    Inst::copy(copy, reg.part(offset, size))
}
