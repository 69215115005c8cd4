//! The steps that AMD's GPUs put around a Newton-Raphson iteration to make a correctly rounded division.

use crate::format::{power_of_two, scale};
use crate::{Context, Denormals, Mode, Type, fma};

/// The power of two by which operands are moved away from the ends of the range.
fn step(ty: Type) -> i64 {
    if ty == Type::F64 { 128 } else { 64 }
}

/// By how many steps the denominator and the numerator are scaled, so that no intermediate overflows or is denormal.
fn scaling(ty: Type, mode: Mode, denominator: u64, numerator: u64) -> (i64, i64) {
    let (d, n) = (mode.read(ty, denominator).abs(), mode.read(ty, numerator).abs());
    let least_normal = power_of_two(1 - ty.bias());
    let huge_gap = if ty == Type::F64 { 768 } else { 96 };
    if ty.biased_exponent(numerator) - ty.biased_exponent(denominator) >= huge_gap {
        return (1, 0);
    }
    match (d.recip() < least_normal, n / d < least_normal) {
        _ if d < least_normal => (1, 1),
        (true, true) => (-1, 0),
        (true, false) => (-1, -1),
        (false, true) => (0, 1),
        (false, false) if ty.biased_exponent(numerator) <= ty.fraction_bits() as i32 + 1 => (1, 1),
        (false, false) => (0, 0),
    }
}

fn either_is_zero(ty: Type, mode: Mode, a: u64, b: u64) -> bool {
    mode.read(ty, a) == 0.0 || mode.read(ty, b) == 0.0
}

/// `a`, which is the denominator or the numerator, scaled for the iteration.
pub fn div_scale(cx: Context, a: u64, denominator: u64, numerator: u64) -> u64 {
    let Context { result: ty, mode, .. } = cx;
    if either_is_zero(ty, mode, denominator, numerator) {
        return ty.nan();
    }
    let (below, above) = scaling(ty, mode, denominator, numerator);
    let steps = if a == denominator { below } else { above };
    mode.write(ty, scale(mode.read(ty, a), steps * step(ty)))
}

/// Whether [`div_scale`] changes the quotient, so that [`amdgcn_div_fmas`] must scale it back.
pub fn div_scale_flag(cx: Context, _: u64, denominator: u64, numerator: u64) -> u64 {
    let (below, above) = scaling(cx.operand, cx.mode, denominator, numerator);
    (below != above && !either_is_zero(cx.operand, cx.mode, denominator, numerator)).into()
}

/// `a * b + quotient`, scaled away from one if `rescale` is set, and rounded once. Operands are never flushed.
pub fn amdgcn_div_fmas(cx: Context, a: u64, b: u64, quotient: u64, rescale: u64) -> u64 {
    let Context { result: ty, mode, .. } = cx;
    let sum =
        fma(Context { mode: Mode { f32: Denormals::KEEP, others: Denormals::KEEP, ..mode }, ..cx }, a, b, quotient);
    if rescale == 0 {
        return mode.output(ty, sum);
    }
    let sum = ty.to_f64(sum);
    if ty.biased_exponent(quotient) >= ty.bias() {
        return mode.write(ty, scale(sum, step(ty)));
    }
    // A denormal result is rounded a second time. Where that meets a tie, what the first rounding lost decides.
    let rounded = ty.nearest(scale(sum, -step(ty)));
    let dropped = sum - scale(ty.to_f64(rounded), step(ty));
    let lost = ty.to_f64(a).mul_add(ty.to_f64(b), ty.to_f64(quotient) - sum);
    let is_tie = dropped.abs() == scale(ty.to_f64(1), step(ty) - 1);
    let result = match is_tie && lost != 0.0 && (lost > 0.0) == (dropped > 0.0) {
        true if (dropped > 0.0) == (sum > 0.0) => rounded + 1,
        true => rounded - 1,
        false => rounded,
    };
    mode.output(ty, result)
}

/// The quotient with its right sign, or the result that zeros, infinities, NaNs and the ends of the range call for.
pub fn amdgcn_div_fixup(cx: Context, quotient: u64, denominator: u64, numerator: u64) -> u64 {
    let Context { result: ty, mode, .. } = cx;
    let (d, n) = (mode.read(ty, denominator), mode.read(ty, numerator));
    if [d, n].iter().any(|&operand| operand == 0.0 || !operand.is_finite()) {
        return ty.nearest(n / d);
    }
    let gap = ty.biased_exponent(numerator) - ty.biased_exponent(denominator);
    let magnitude = if gap < -(ty.bias() + ty.fraction_bits() as i32) {
        0
    } else {
        // The iteration makes a NaN of finite operands only by overflowing.
        ty.magnitude(quotient).min(ty.infinity())
    };
    mode.output(ty, magnitude | ((denominator ^ numerator) & ty.sign_bit()))
}
