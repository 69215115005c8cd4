//! Constants that are wider than an immediate.

use opsmith_mc::{Form, Inst, Opcode, Reg};

use crate::isa::{op, reg};

/// A value's low 12 bits, with their sign extended.
pub fn low(value: i64) -> i64 {
    value << 52 >> 52
}

/// The 20 bits above them, rounded so that adding [`low`] gives the value back.
pub fn high(value: i64) -> i64 {
    value.wrapping_sub(low(value)) >> 12 & 0xfffff
}

/// The instructions that put a value in a register: at most eight.
pub fn load(result: Reg, value: i64) -> Vec<Inst> {
    let step = |opcode: Opcode, source: Reg, immediate: i64| {
        Inst::new(opcode, Form::PLAIN, &[result.into(), source.into(), immediate.into()])
    };
    let (mut steps, add) = if value == low(value) {
        return vec![step(op::ADDI, reg::ZERO, value)];
    } else if i32::try_from(value).is_ok() {
        // The rounding may carry into the sign, which only a sum of words undoes.
        (vec![Inst::new(op::LUI, Form::PLAIN, &[result.into(), high(value).into()])], op::ADDIW)
    } else {
        let rest = value.wrapping_sub(low(value));
        let mut steps = load(result, rest >> rest.trailing_zeros());
        steps.push(step(op::SLLI, result, rest.trailing_zeros().into()));
        (steps, op::ADDI)
    };
    steps.extend((low(value) != 0).then(|| step(add, result, low(value))));
    steps
}
