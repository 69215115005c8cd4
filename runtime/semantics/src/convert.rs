//! Conversions, from the context's operand type to its result type.

use crate::format::add_rounding_to_odd;
use crate::integer::clamp_signed;
use crate::{Context, Type};

/// The low bits.
#[inline]
pub fn trunc(cx: Context, a: u64) -> u64 {
    a & cx.result.mask()
}

/// Extends with zeros.
#[inline]
pub fn zext(_: Context, a: u64) -> u64 {
    a
}

/// Extends with the sign.
#[inline]
pub fn sext(cx: Context, a: u64) -> u64 {
    cx.operand.signed(a) as u64 & cx.result.mask()
}

/// The same bits.
#[inline]
pub fn bitcast(_: Context, a: u64) -> u64 {
    a
}

/// The high word of a 64-bit integer.
#[inline]
pub fn high_half(_: Context, a: u64) -> u64 {
    a >> 32
}

/// A 64-bit integer made of two words.
#[inline]
pub fn join_halves(_: Context, low: u64, high: u64) -> u64 {
    low | (high << 32)
}

/// Widens a float.
#[inline]
pub fn fpext(cx: Context, a: u64) -> u64 {
    cx.mode.write(cx.result, cx.mode.read(cx.operand, a))
}

/// Narrows a float, to nearest.
#[inline]
pub fn fptrunc(cx: Context, a: u64) -> u64 {
    fpext(cx, a)
}

/// Narrows a float, toward zero.
pub fn fptrunc_toward_zero(cx: Context, a: u64) -> u64 {
    let value = cx.mode.read(cx.operand, a);
    if value.is_nan() { cx.result.nan() } else { cx.mode.output(cx.result, cx.result.narrow(value, true)) }
}

/// The float nearest to an unsigned integer.
#[inline]
pub fn uitofp(cx: Context, a: u64) -> u64 {
    from_integer(cx, a)
}

/// The float nearest to a signed integer.
#[inline]
pub fn sitofp(cx: Context, a: u64) -> u64 {
    let value = cx.operand.signed(a);
    from_integer(cx, value.unsigned_abs()) | if value < 0 { cx.result.sign_bit() } else { 0 }
}

/// Rounds toward zero and saturates to an unsigned integer. A NaN gives zero.
#[inline]
pub fn fptoui_sat(cx: Context, a: u64) -> u64 {
    (cx.mode.read(cx.operand, a) as u64).min(cx.result.mask())
}

/// Rounds toward zero and saturates to a signed integer. A NaN gives zero.
#[inline]
pub fn fptosi_sat(cx: Context, a: u64) -> u64 {
    clamp_signed(cx.result, cx.mode.read(cx.operand, a) as i64)
}

#[inline(always)]
fn from_integer(cx: Context, magnitude: u64) -> u64 {
    if cx.result == Type::F64 || cx.operand.bits() <= f64::MANTISSA_DIGITS {
        return cx.result.nearest(magnitude as f64);
    }
    let low = magnitude & u64::from(u32::MAX);
    cx.result.nearest(add_rounding_to_odd((magnitude - low) as f64, low as f64))
}
