//! The compiler's pass that keeps hazardous pairs of instructions apart.

use opsmith_amdgpu_isa::table::Cure;
use opsmith_amdgpu_isa::{ISA, op, reg};
use opsmith_mc::Inst;

use crate::counters::Filler;
use crate::flow::{Code, Edit, edit_forwards};
use crate::hazards::{Breach, Hazards};
use crate::{Prepared, Rules};

pub(crate) fn insert(rules: &Rules, code: &mut Code) {
    let present = rules.find_beginnings(&mut code.prepared, false);
    if rules.dependencies.is_empty() && code.prepared.iter().all(|inst| inst.begins == 0) {
        return;
    }
    let mut entry = Hazards::new(rules);
    if present.meets(rules.kinds.returns) {
        entry.assume_preludes(rules);
    }
    edit_forwards(rules, code, entry, |code, _, range, hazards, edits| {
        for (index, prepared) in range.clone().zip(&code.prepared[range]) {
            // Nothing can come between the halves of a pair, so the second is made safe with the first.
            if hazards.may_concern(prepared) && !prepared.is_second_half() {
                for (inst, half) in code.listing.insts[index..].iter().zip(code.word(index)) {
                    make_safe(rules, hazards, inst, half, &mut |cure| edits.push(Edit::Insert(index, cure)));
                }
            }
            hazards.step(rules, prepared, 0);
        }
    });
}

fn make_safe(rules: &Rules, hazards: &mut Hazards, inst: &Inst, prepared: &Prepared, insert: &mut dyn FnMut(Filler)) {
    while let Some(cure) = cure(rules, hazards, inst, prepared) {
        let prepared = &rules.describe(&cure.inst());
        // A cure that reads a register can meet a hazard of its own.
        if !prepared.accesses.is_empty() {
            make_safe(rules, hazards, &cure.inst(), prepared, insert);
        }
        hazards.step(rules, prepared, 0);
        insert(cure);
    }
}

/// An instruction that brings `inst` nearer to being safe, or `None` if it is.
#[inline]
fn cure(rules: &Rules, hazards: &Hazards, inst: &Inst, prepared: &Prepared) -> Option<Filler> {
    let (mut states, mut chosen) = (0, None::<Filler>);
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
                other.immediate &= cure.immediate;
            }
            (Some(cure), chosen) => *chosen = Some(instruction(cure, inst)),
        }
    });
    let nop = || Filler::new(op::S_NOP, states.min(rules.longest_nop.into()) - 1);
    chosen.or_else(|| (states > 0).then(nop))
}

fn instruction(cure: Cure, victim: &Inst) -> Filler {
    let source = || victim.operands.get(ISA.def_count(victim.opcode))?.reg();
    let register = cure.register.or_else(source).unwrap_or(reg::NULL);
    Filler { opcode: cure.instruction, immediate: cure.immediate, register }
}
