//! Puts constants and addresses in registers, where an instruction takes nothing else.

use opsmith_engine::mir::{self, Builder, Class, Inst, Operand, Section, VReg};
use opsmith_mc::{Flag, Subtarget};

use crate::Machine;

pub fn class<M: Machine>() -> Class {
    Class::new(M::DESCRIPTION.file, 1)
}

/// Whether a `COPY` can have an operand as its source. It carries 32 bits of a constant, and extends their sign.
pub fn is_copyable(operand: Operand) -> bool {
    !matches!(operand, Operand::Imm(bits) if i32::try_from(bits).is_err())
}

/// A virtual register that holds an operand's value.
pub fn to_virtual<M: Machine>(b: &mut Builder, operand: Operand) -> VReg {
    match operand {
        Operand::Use(source) => source.reg,
        // Even an undefined narrow value must be properly extended.
        Operand::Undef => b.copy(class::<M>(), 0),
        _ if is_copyable(operand) => b.copy(class::<M>(), operand),
        _ => {
            let result = b.new_vreg(class::<M>());
            b.emit(M::DESCRIPTION.constant, &[result.into()], &[operand]);
            result
        }
    }
}

pub fn legalize<M: Machine>(function: &mut mir::Function, subtarget: &Subtarget) {
    let mut b = Builder::new(function, subtarget);
    for id in b.function.block_ids() {
        b.move_to(id, Section::Body);
        for mut inst in std::mem::take(b.insts()) {
            legalize_inst::<M>(&mut b, &mut inst);
            b.push(inst);
        }
        let mut tail = std::mem::take(&mut b.function[id].tail);
        tail.iter_mut().for_each(|inst| legalize_inst::<M>(&mut b, inst));
        b.function[id].tail = tail;
    }
}

fn legalize_inst<M: Machine>(b: &mut Builder, inst: &mut Inst) {
    let isa = b.subtarget.isa();
    if (isa.is(inst.opcode, Flag::MAY_LOAD) || isa.is(inst.opcode, Flag::MAY_STORE))
        && let [_, base, Operand::Imm(offset)] = &mut inst.operands[..]
        && let Operand::Slot(start) = *base
    {
        (*base, *offset) = (M::DESCRIPTION.stack_pointer.into(), *offset + i64::from(start));
    }
    for (operand, info) in inst.operands.iter_mut().zip(isa.operands(inst.opcode)) {
        *operand = match *operand {
            _ if info.files.is_empty() => continue,
            Operand::Imm(0) | Operand::Undef => M::DESCRIPTION.zero.into(),
            Operand::Imm(_) | Operand::Slot(_) | Operand::Symbol(_) => to_virtual::<M>(b, *operand).into(),
            _ => continue,
        };
    }
}
