//! What a GPU's transcendental unit gives. Its weaknesses are kept, so that code which ignores them goes wrong here.

use std::f64::consts::TAU;

use crate::float::unary;
use crate::format::{scale, split};
use crate::{Context, Denormals, Mode, Type};

/// The first 1201 bits of the fraction of 2/pi.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// The reciprocal. An `f32` denormal counts as zero, and an `f64` result has only the precision of an `f32`.
pub fn rcp(cx: Context, a: u64) -> u64 {
    // Newton's steps never reach the reciprocal of a significand of all ones from below, yet hardware divides right.
    let fraction = (1 << 52) - 1;
    if cx.result == Type::F64 && a & fraction == fraction {
        return unary(cx, a, f64::recip);
    }
    approximate(cx, a, f64::recip)
}

/// The square root, with the limits of [`rcp`].
pub fn approx_sqrt(cx: Context, a: u64) -> u64 {
    approximate(cx, a, f64::sqrt)
}

/// The reciprocal of the square root, with the limits of [`rcp`].
pub fn approx_rsq(cx: Context, a: u64) -> u64 {
    approximate(cx, a, |a| a.sqrt().recip())
}

/// Two to the power of `a`, with the limits of [`rcp`].
pub fn approx_exp2(cx: Context, a: u64) -> u64 {
    approximate(cx, a, f64::exp2)
}

/// The logarithm to base two, with the limits of [`rcp`].
pub fn approx_log2(cx: Context, a: u64) -> u64 {
    approximate(cx, a, f64::log2)
}

/// The sine of an angle in whole turns.
pub fn sin_turns(cx: Context, a: u64) -> u64 {
    unary(cx, a, |turns| {
        // Folding into a quarter of a turn makes the zeros exact.
        let part = if turns == 0.0 { turns } else { turns - turns.round() };
        (TAU * if part.abs() > 0.25 { 0.5f64.copysign(part) - part } else { part }).sin()
    })
}

/// The cosine of an angle in whole turns.
pub fn cos_turns(cx: Context, a: u64) -> u64 {
    unary(cx, a, |turns| (TAU * (0.25 - (turns - turns.round()).abs())).sin())
}

/// A segment of 53 bits of 2/pi, at its true weight, past those bits that only add whole turns to `angle`.
pub fn amdgcn_trig_preop(cx: Context, angle: u64, segment: u64) -> u64 {
    let exponent = Type::F64.biased_exponent(angle);
    let skipped = (segment & 31) as usize * 53 + (exponent - 1077).max(0) as usize;
    let word = |at: usize| u128::from(TWO_OVER_PI.get(at).copied().unwrap_or(0));
    let window = ((word(skipped / 64) << 64) | word(skipped / 64 + 1)) << (skipped % 64);
    // The caller scales a huge angle down by as much, to keep the products in range.
    let lift = if exponent >= 1968 { 128 } else { 0 };
    cx.mode.write(Type::F64, scale((window >> 75) as f64, lift - 53 - skipped as i64))
}

#[inline(always)]
fn approximate(cx: Context, a: u64, function: impl Fn(f64) -> f64) -> u64 {
    let cx = Context { mode: Mode { f32: Denormals::FLUSH, ..cx.mode }, ..cx };
    if cx.result != Type::F64 {
        return unary(cx, a, function);
    }
    unary(cx, a, |a| {
        let (significand, exponent) = split(function(a));
        scale((significand as f32).into(), exponent.into())
    })
}
