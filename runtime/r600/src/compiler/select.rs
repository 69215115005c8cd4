//! What the engine's selector needs to know.

use opsmith_engine::mir::{self, BlockId, Builder, Class};
use opsmith_engine::rules::{Bound, Guards, Match, Matcher, Subject};
use opsmith_engine::select::{Selector, Target};
use opsmith_engine::structure::Structure;
use opsmith_ir::{Function, Op, Result, Type, Value};
use opsmith_mc::{Modifiers, OperandInfo, Scalar, Subtarget};

use super::lowering::{Guard, ask};
use crate::isa::{file, modifier};

/// A function has no state of its own here. With no branches its lanes never part, so it is selected as if it had one.
pub struct Vliw;

pub fn select(ir: &Function, structure: &Structure, matcher: &Matcher, subtarget: &Subtarget) -> Result<mir::Function> {
    let (mut code, uses) = (mir::Function::default(), ir.use_counts());
    code.new_block();
    let b = Builder::new(&mut code, subtarget);
    Selector::new(ir, &uses, &structure.uniformity, matcher, Vliw, b).select_block(Function::ENTRY, BlockId::ENTRY)?;
    Ok(code)
}

impl Guard for Vliw {}

impl Guards for Vliw {
    fn ask(&self, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool {
        ask(self, guard, subject, args, found)
    }
}

impl Target for Vliw {
    const UNIT_BITS: u32 = 32;

    fn class(&self, ty: Type, _: bool) -> Class {
        Class::new(file::GPR, ty.bits().div_ceil(Self::UNIT_BITS) as u8)
    }

    fn fold_source(function: &Function, operand: &OperandInfo, mut value: Value, modifiers: &mut Modifiers) -> Value {
        let bit = usize::from(operand.modifier_bit);
        if operand.ty.scalar != Scalar::Float {
            return value;
        }
        loop {
            match function[value].op {
                Op::FNEG if modifiers.bit(modifier::ABS, bit) => {}
                Op::FNEG => modifiers.set_bit(modifier::NEG, bit, !modifiers.bit(modifier::NEG, bit)),
                Op::FABS if operand.takes(modifier::ABS) => modifiers.set_bit(modifier::ABS, bit, true),
                _ => break,
            }
            value = function.arg(value, 0);
        }
        value
    }
}
