//! The compiler's pass that keeps hazardous pairs of instructions apart.

use opsmith_amdgpu_isa::table::Cure;
use opsmith_amdgpu_isa::{ISA, op, reg};
use opsmith_mc::{Inst, Listing, Operand};

use crate::counters::with_immediate;
use crate::flow::{Edit, edit_forwards};
use crate::hazards::{Breach, Hazards};
use crate::kinds::immediate;
use crate::{Prepared, Rules};

/// Inserts the `s_nop`s, and on newer processors the other instructions, that a function's hazards need.
///
/// Waits count as wait states, so it comes after [`insert_waits`](crate::insert_waits).
pub fn insert_hazard_waits(rules: &Rules, listing: &mut Listing) {
    let code = rules.prepare_for(&listing.insts, false);
    if rules.dependencies.is_empty() && code.iter().all(|inst| inst.begins == 0) {
        return;
    }
    let mut entry = Hazards::new(rules);
    if code.iter().any(|inst| inst.kinds.meets(rules.kinds.returns)) {
        entry.assume_preludes(rules);
    }
    edit_forwards(&rules.subtarget, listing, entry, |listing, block, hazards, edits| {
        for index in listing.range(block) {
            // Nothing can come between the halves of a pair, so the second is made safe with the first.
            if !code[index].is_second_half() {
                let halves = if code.get(index + 1).is_some_and(Prepared::is_second_half) { 2 } else { 1 };
                for (inst, prepared) in listing.insts[index..].iter().zip(&code[index..]).take(halves) {
                    make_safe(rules, hazards, inst, prepared, &mut |cure| edits.push(Edit::Insert(index, cure)));
                }
            }
            hazards.step(rules, &code[index], 0);
        }
    });
}

#[inline]
fn make_safe(rules: &Rules, hazards: &mut Hazards, inst: &Inst, prepared: &Prepared, insert: &mut dyn FnMut(Inst)) {
    while let Some(cure) = cure(rules, hazards, inst, prepared) {
        let prepared = rules.describe(&cure);
        // A cure that reads a register can meet a hazard of its own.
        if !prepared.accesses.is_empty() {
            make_safe(rules, hazards, &cure, &prepared, insert);
        }
        hazards.step(rules, &prepared, 0);
        insert(cure);
    }
}

/// An instruction that brings `inst` nearer to being safe, or `None` if it is.
#[inline]
fn cure(rules: &Rules, hazards: &Hazards, inst: &Inst, prepared: &Prepared) -> Option<Inst> {
    let (mut states, mut chosen) = (0, None::<Inst>);
    hazards.check(rules, prepared, |breach| {
        let (cure, missing) = match breach {
            Breach::Hazard { hazard, missing, .. } => (Some(hazard.cure), missing),
            Breach::Dependency(dependency) => (dependency.cure, 1),
        };
        match (cure, &mut chosen) {
            (None, _) => {}
            (Some(Cure::Nop), _) => states = states.max(u32::from(missing)),
            // One instruction can wait for several of the dependency counters.
            (Some(cure), Some(other)) if [cure.instruction, other.opcode] == [op::S_WAITCNT_DEPCTR; 2] => {
                other.operands[0] = Operand::Imm((immediate(other) & cure.immediate).into());
            }
            (Some(cure), chosen) => *chosen = Some(instruction(cure, inst)),
        }
    });
    let nop = || with_immediate(op::S_NOP, states.min(rules.longest_nop.into()) - 1, reg::NULL);
    chosen.or_else(|| (states > 0).then(nop))
}

fn instruction(cure: Cure, victim: &Inst) -> Inst {
    let source = || victim.operands.get(ISA.def_count(victim.opcode))?.reg();
    with_immediate(cure.instruction, cure.immediate, cure.register.or_else(source).unwrap_or(reg::NULL))
}
