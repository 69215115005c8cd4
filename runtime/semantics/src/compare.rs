//! Comparisons, which give 1 or 0.

use crate::Context;

#[inline(always)]
fn unsigned(_: Context, bits: u64) -> u64 {
    bits
}

#[inline(always)]
fn signed(cx: Context, bits: u64) -> i64 {
    cx.operand.signed(bits)
}

#[inline(always)]
fn float(cx: Context, bits: u64) -> f64 {
    cx.mode.read(cx.operand, bits)
}

macro_rules! comparisons {
    ($($name:ident: $read:ident |$a:ident, $b:ident| $test:expr;)*) => {$(
        #[doc = concat!("Whether `", stringify!($test), "`, for ", stringify!($read), " operands.")]
        #[inline]
        #[allow(clippy::neg_cmp_op_on_partial_ord, clippy::double_comparisons, reason = "a NaN is unordered")]
        pub fn $name(cx: Context, $a: u64, $b: u64) -> u64 {
            let ($a, $b) = ($read(cx, $a), $read(cx, $b));
            u64::from($test)
        }
    )*};
}

comparisons! {
    icmp_eq: unsigned |a, b| a == b;
    icmp_ne: unsigned |a, b| a != b;
    icmp_ult: unsigned |a, b| a < b;
    icmp_ule: unsigned |a, b| a <= b;
    icmp_ugt: unsigned |a, b| a > b;
    icmp_uge: unsigned |a, b| a >= b;
    icmp_slt: signed |a, b| a < b;
    icmp_sle: signed |a, b| a <= b;
    icmp_sgt: signed |a, b| a > b;
    icmp_sge: signed |a, b| a >= b;
    fcmp_oeq: float |a, b| a == b;
    fcmp_one: float |a, b| a < b || a > b;
    fcmp_olt: float |a, b| a < b;
    fcmp_ole: float |a, b| a <= b;
    fcmp_ogt: float |a, b| a > b;
    fcmp_oge: float |a, b| a >= b;
    fcmp_ord: float |a, b| !a.is_nan() && !b.is_nan();
    fcmp_ueq: float |a, b| !(a < b || a > b);
    fcmp_une: float |a, b| a != b;
    fcmp_ult: float |a, b| !(a >= b);
    fcmp_ule: float |a, b| !(a > b);
    fcmp_ugt: float |a, b| !(a <= b);
    fcmp_uge: float |a, b| !(a < b);
    fcmp_uno: float |a, b| a.is_nan() || b.is_nan();
}

/// Whether the bit of `classes` for the class of `a` is set. From bit 0: a signalling NaN, a quiet NaN, then negative
/// infinity, normal, denormal and zero, then positive zero, denormal, normal and infinity.
pub fn is_fpclass(cx: Context, a: u64, classes: u64) -> u64 {
    let ty = cx.operand;
    let rank = match ty.magnitude(a) {
        0 => 0,
        magnitude if magnitude == ty.infinity() => 3,
        _ if ty.biased_exponent(a) == 0 => 1,
        _ => 2,
    };
    let class = match a {
        _ if ty.is_signalling(a) => 0,
        _ if ty.is_nan(a) => 1,
        _ if a & ty.sign_bit() != 0 => 5 - rank,
        _ => 6 + rank,
    };
    (classes >> class) & 1
}
