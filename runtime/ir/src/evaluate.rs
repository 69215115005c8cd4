//! Computes an operation on constants.

use opsmith_semantics as semantics;

use crate::{Denormals, Op, OpInfo, Type};

pub(crate) fn semantic_type(ty: Type) -> semantics::Type {
    match ty {
        Type::F16 => semantics::Type::F16,
        Type::BF16 => semantics::Type::BF16,
        Type::F32 => semantics::Type::F32,
        Type::F64 => semantics::Type::F64,
        _ => semantics::Type::Int(ty.bits() as u8),
    }
}

/// The bits of an operation's result, given the type and the bits of each operand.
///
/// Where the operation leaves the result open, this is one right answer. There is none for a division by zero, for
/// types wider than a constant, or if the definitions do not say what the operation computes.
pub fn evaluate(op: Op, info: &OpInfo, ty: Type, operands: &[(Type, u64)], denormals: Denormals) -> Option<u64> {
    let scalar = |ty: Type| ty.fits_u64() && ty != Type::VOID;
    if !scalar(ty) || operands.len() != info.operands.len() || !operands.iter().all(|&(ty, _)| scalar(ty)) {
        return None;
    }
    let function = match (op, operands) {
        (Op::UDIV, &[(_, a), (_, b)]) => return a.checked_div(b),
        (Op::UREM, &[(_, a), (_, b)]) => return a.checked_rem(b),
        (Op::SDIV, &[(_, a), (_, b)]) => return Some(ty.signed(a).checked_div(ty.signed(b))? as u64 & ty.mask()),
        (Op::SREM, &[(_, a), (_, b)]) => return Some(ty.signed(a).checked_rem(ty.signed(b))? as u64 & ty.mask()),
        (Op::PTRADD, _) => semantics::by_slice::add,
        (Op::FREEZE, _) => semantics::by_slice::bitcast,
        (Op::CTLZ_NONZERO, _) => semantics::by_slice::ctlz,
        (Op::CTTZ_NONZERO, _) => semantics::by_slice::cttz,
        (Op::FMULADD, _) => semantics::by_slice::fma,
        _ => info.fold?,
    };
    let types: smallvec::SmallVec<[_; 4]> = operands.iter().map(|&(ty, _)| semantic_type(ty)).collect();
    let bits: smallvec::SmallVec<[_; 4]> = operands.iter().map(|&(_, bits)| bits).collect();
    let flushed = |flush| if flush { semantics::Denormals::FLUSH } else { semantics::Denormals::KEEP };
    let (f32, others) = (flushed(denormals.flush_f32), flushed(denormals.flush_others));
    let mode = semantics::Mode { f32, others, ..semantics::Mode::IEEE };
    Some(function(semantics::Context::new(semantic_type(ty), &types, mode), &bits) & ty.mask())
}
