//! The exact remainder of two floats, by long division.

use crate::edges::Values;
use crate::evaluate::semantic_type;
use crate::passes::splice::Writer;
use crate::{Flags, Op, Type, Value};

pub(super) fn expand(w: &mut Writer, value: Value) -> Value {
    let (ty, flags, [x, y, _]) = (w.ty(value), w[value].flags, w[value].inline);
    if !ty.is_vector() {
        return scalar(w, x, y, flags);
    }
    let lane = |lane: u32| {
        let index = w.constant(Type::I32, lane.into());
        let [x, y] = [x, y].map(|vector| w.op(Op::EXTRACT_ELEMENT, ty.element(), &[vector, index]));
        scalar(w, x, y, flags)
    };
    let elements: Values = (0..ty.lanes()).map(lane).collect();
    w.op(Op::BUILD_VECTOR, ty, &elements)
}

fn scalar(w: &mut Writer, x: Value, y: Value, flags: Flags) -> Value {
    let ty = w.ty(x);
    if ty.bits() == 16 {
        let [x, y] = [x, y].map(|half| w.op(Op::FPEXT, Type::F32, &[half]));
        let rest = scalar(w, x, y, flags);
        return w.op(Op::FPTRUNC, ty, &[rest]);
    }
    if flags.contains(Flags::AFN) {
        let quotient = w.build(Op::FDIV, ty, &[x, y], flags, 0);
        let whole = w.op(Op::FTRUNC, ty, &[quotient]);
        let negated = w.op(Op::FNEG, ty, &[whole]);
        return w.build(Op::FMA, ty, &[negated, y, x], flags, 0);
    }
    let [zero, infinity, nan] = [0.0, f64::INFINITY, f64::NAN].map(|it| w.constant(ty, semantic_type(ty).nearest(it)));
    let [dividend, divisor] = [x, y].map(|signed| w.op(Op::FABS, ty, &[signed]));
    let (finite, divides) = (w.compare(Op::FCMP_OLT, dividend, infinity), w.compare(Op::FCMP_OGT, divisor, zero));
    let valid = w.binary(Op::AND, finite, divides);
    let dividend = w.select(valid, dividend, nan);
    let large = w.compare(Op::FCMP_OGE, dividend, divisor);
    let rest = w.when(large, |w| {
        let (fraction, exponent) = split(w, divisor);
        w.repeat(dividend, |w, rest| {
            // The largest power-of-two multiple of the divisor that fits is at least half, so the difference is exact.
            let (own_fraction, own_exponent) = split(w, rest);
            let short = w.compare(Op::FCMP_OLT, own_fraction, fraction);
            let (gap, short) = (w.binary(Op::SUB, own_exponent, exponent), w.resize(short, Type::I32));
            let power = w.binary(Op::SUB, gap, short);
            let multiple = w.binary(Op::LDEXP, divisor, power);
            let rest = w.binary(Op::FSUB, rest, multiple);
            (rest, w.compare(Op::FCMP_OGE, rest, divisor))
        })
    });
    let rest = w.op(Op::PHI, ty, &[dividend, rest]);
    w.binary(Op::COPYSIGN, rest, x)
}

fn split(w: &mut Writer, value: Value) -> (Value, Value) {
    (w.op(Op::FREXP_MANTISSA, w.ty(value), &[value]), w.op(Op::FREXP_EXPONENT, Type::I32, &[value]))
}
