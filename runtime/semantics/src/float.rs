//! Floating-point arithmetic.
//!
//! A narrow type is computed in `f64` and rounded again. For the basic operations that equals rounding once, because
//! `f64` has more than twice the precision.

use crate::format::{add_rounding_to_odd, scale, split};
use crate::{Context, Denormals, Mode, Type};

/// The sum.
#[inline(always)]
pub fn fadd(cx: Context, a: u64, b: u64) -> u64 {
    match cx.result {
        Type::F32 => single(cx.mode, a, b, 0, |a, b, _| a + b),
        _ => binary(cx, a, b, |a, b| a + b),
    }
}

/// The difference.
#[inline(always)]
pub fn fsub(cx: Context, a: u64, b: u64) -> u64 {
    match cx.result {
        Type::F32 => single(cx.mode, a, b, 0, |a, b, _| a - b),
        _ => binary(cx, a, b, |a, b| a - b),
    }
}

/// The product.
#[inline(always)]
pub fn fmul(cx: Context, a: u64, b: u64) -> u64 {
    match cx.result {
        Type::F32 => single(cx.mode, a, b, 0, |a, b, _| a * b),
        _ => binary(cx, a, b, |a, b| a * b),
    }
}

/// The quotient.
#[inline]
pub fn fdiv(cx: Context, a: u64, b: u64) -> u64 {
    binary(cx, a, b, |a, b| a / b)
}

/// The remainder, with the sign of `a`.
pub fn frem(cx: Context, a: u64, b: u64) -> u64 {
    binary(cx, a, b, |a, b| a % b)
}

/// `a * b + c`, rounded once.
#[inline(always)]
pub fn fma(cx: Context, a: u64, b: u64, c: u64) -> u64 {
    let Context { result: ty, mode, .. } = cx;
    if ty == Type::F32 {
        return single(mode, a, b, c, f32::mul_add);
    }
    let (a, b, c) = (mode.read(ty, a), mode.read(ty, b), mode.read(ty, c));
    mode.write(ty, if ty == Type::F64 { a.mul_add(b, c) } else { add_rounding_to_odd(a * b, c) })
}

/// `a * b + c`, rounded twice, with denormals flushed whatever the mode says.
#[inline(always)]
pub fn fmad_ftz(cx: Context, a: u64, b: u64, c: u64) -> u64 {
    let cx = Context { mode: Mode { f32: Denormals::FLUSH, others: Denormals::FLUSH, ..cx.mode }, ..cx };
    fadd(cx, fmul(cx, a, b), c)
}

/// The square root.
#[inline]
pub fn sqrt(cx: Context, a: u64) -> u64 {
    unary(cx, a, f64::sqrt)
}

/// Rounds down to an integer.
#[inline]
pub fn floor(cx: Context, a: u64) -> u64 {
    unary(cx, a, f64::floor)
}

/// Rounds up to an integer.
#[inline]
pub fn ceil(cx: Context, a: u64) -> u64 {
    unary(cx, a, f64::ceil)
}

/// Rounds to the nearest integer, ties away from zero.
#[inline]
pub fn round(cx: Context, a: u64) -> u64 {
    unary(cx, a, f64::round)
}

/// Rounds to the nearest integer, ties to even.
#[inline]
pub fn roundeven(cx: Context, a: u64) -> u64 {
    unary(cx, a, f64::round_ties_even)
}

/// Rounds toward zero to an integer.
#[inline]
pub fn ftrunc(cx: Context, a: u64) -> u64 {
    unary(cx, a, f64::trunc)
}

/// Quiets a NaN, and flushes a denormal if the mode says so.
#[inline]
pub fn canonicalize(cx: Context, a: u64) -> u64 {
    unary(cx, a, |a| a)
}

/// `a` less its floor, kept below one.
pub fn fract(cx: Context, a: u64) -> u64 {
    let part = unary(cx, a, |a| a - a.floor());
    if part == cx.result.one() { part - 1 } else { part }
}

/// Clamps to [0, 1]. A NaN becomes zero under [`Mode::dx10_clamp`].
#[inline]
pub fn saturate(cx: Context, a: u64) -> u64 {
    let ty = cx.result;
    match a {
        _ if ty.is_nan(a) && !cx.mode.dx10_clamp => a,
        _ if ty.is_nan(a) || a & ty.sign_bit() != 0 => 0,
        _ => a.min(ty.one()),
    }
}

/// The lesser, or the one that is not a NaN; but see [`Mode::ieee`].
#[inline]
pub fn minnum(cx: Context, a: u64, b: u64) -> u64 {
    if signals(cx, a, b) { cx.result.nan() } else { minimumnum(cx, a, b) }
}

/// The greater, or the one that is not a NaN; but see [`Mode::ieee`].
#[inline]
pub fn maxnum(cx: Context, a: u64, b: u64) -> u64 {
    if signals(cx, a, b) { cx.result.nan() } else { maximumnum(cx, a, b) }
}

/// The lesser, or a NaN if either is one. -0 is less than +0.
#[inline]
pub fn minimum(cx: Context, a: u64, b: u64) -> u64 {
    if cx.result.is_nan(a) || cx.result.is_nan(b) { cx.result.nan() } else { extreme(cx, a, b, true) }
}

/// The greater, or a NaN if either is one. +0 is greater than -0.
#[inline]
pub fn maximum(cx: Context, a: u64, b: u64) -> u64 {
    if cx.result.is_nan(a) || cx.result.is_nan(b) { cx.result.nan() } else { extreme(cx, a, b, false) }
}

/// The lesser, or the one that is not a NaN.
#[inline]
pub fn minimumnum(cx: Context, a: u64, b: u64) -> u64 {
    extreme(cx, a, b, true)
}

/// The greater, or the one that is not a NaN.
#[inline]
pub fn maximumnum(cx: Context, a: u64, b: u64) -> u64 {
    extreme(cx, a, b, false)
}

/// `a` times two to the signed `exponent`.
pub fn ldexp(cx: Context, a: u64, exponent: u64) -> u64 {
    unary(cx, a, |a| scale(a, cx.operand.signed(exponent)))
}

/// The significand, in [0.5, 1). A zero, an infinity or a NaN is its own.
pub fn frexp_mantissa(cx: Context, a: u64) -> u64 {
    unary(cx, a, |a| split(a).0)
}

/// The exponent that goes with [`frexp_mantissa`].
pub fn frexp_exponent(cx: Context, a: u64) -> u64 {
    split(cx.mode.read(cx.operand, a)).1 as u64 & cx.result.mask()
}

/// Flips the sign bit.
#[inline]
pub fn fneg(cx: Context, a: u64) -> u64 {
    a ^ cx.result.sign_bit()
}

/// Clears the sign bit.
#[inline]
pub fn fabs(cx: Context, a: u64) -> u64 {
    cx.result.magnitude(a)
}

/// The magnitude of `a` with the sign of `b`.
#[inline]
pub fn copysign(cx: Context, a: u64, b: u64) -> u64 {
    cx.result.magnitude(a) | (b & cx.result.sign_bit())
}

/// Zero, of the same sign, in place of a denormal.
#[inline]
pub fn flush_denormal(cx: Context, a: u64) -> u64 {
    cx.result.flush_unless(false, a)
}

#[inline(always)]
pub(crate) fn unary(cx: Context, a: u64, operation: impl Fn(f64) -> f64) -> u64 {
    cx.mode.write(cx.result, operation(cx.mode.read(cx.result, a)))
}

#[inline(always)]
fn binary(cx: Context, a: u64, b: u64, operation: impl Fn(f64, f64) -> f64) -> u64 {
    cx.mode.write(cx.result, operation(cx.mode.read(cx.result, a), cx.mode.read(cx.result, b)))
}

/// Arithmetic that stays in 32 bits, so that a loop over lanes fills the host's vectors.
#[inline(always)]
fn single(mode: Mode, a: u64, b: u64, c: u64, operation: impl Fn(f32, f32, f32) -> f32) -> u64 {
    let flush = |bits: u32, keep: bool| {
        let lost = if bits & Type::F32.infinity() as u32 == 0 && !keep { u32::MAX >> 1 } else { 0 };
        bits & !lost
    };
    let read = |bits: u64| f32::from_bits(flush(bits as u32, mode.f32.inputs));
    let result = operation(read(a), read(b), read(c));
    flush(if result.is_nan() { Type::F32.nan() as u32 } else { result.to_bits() }, mode.f32.outputs).into()
}

#[inline(always)]
fn signals(cx: Context, a: u64, b: u64) -> bool {
    cx.mode.ieee && (cx.result.is_signalling(a) || cx.result.is_signalling(b))
}

#[inline(always)]
fn extreme(cx: Context, a: u64, b: u64, least: bool) -> u64 {
    let Context { result: ty, mode, .. } = cx;
    // Unsigned integers that sort as the floats do, with -0 before +0.
    let key = |bits: u64| if bits & ty.sign_bit() == 0 { bits | ty.sign_bit() } else { !bits & ty.mask() };
    let (a, b) = (mode.input(ty, a), mode.input(ty, b));
    let chosen = match (ty.is_nan(a), ty.is_nan(b)) {
        (true, true) => ty.nan(),
        (true, false) => b,
        (false, true) => a,
        (false, false) if (key(a) < key(b)) == least => a,
        (false, false) => b,
    };
    mode.output(ty, chosen)
}
