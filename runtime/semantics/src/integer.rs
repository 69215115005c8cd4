//! Integer arithmetic and logic.

use crate::{Context, Type};

/// The sum, wrapping.
#[inline]
pub fn add(cx: Context, a: u64, b: u64) -> u64 {
    a.wrapping_add(b) & cx.result.mask()
}

/// The difference, wrapping.
#[inline]
pub fn sub(cx: Context, a: u64, b: u64) -> u64 {
    a.wrapping_sub(b) & cx.result.mask()
}

/// The low half of the product.
#[inline]
pub fn mul(cx: Context, a: u64, b: u64) -> u64 {
    a.wrapping_mul(b) & cx.result.mask()
}

/// The high half of the unsigned product.
#[inline]
pub fn umulh(cx: Context, a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> cx.result.bits()) as u64
}

/// The high half of the signed product.
#[inline]
pub fn smulh(cx: Context, a: u64, b: u64) -> u64 {
    ((wide(cx.result, a) * wide(cx.result, b)) >> cx.result.bits()) as u64 & cx.result.mask()
}

/// Bitwise and.
#[inline]
pub fn and(_: Context, a: u64, b: u64) -> u64 {
    a & b
}

/// Bitwise or.
#[inline]
pub fn or(_: Context, a: u64, b: u64) -> u64 {
    a | b
}

/// Bitwise exclusive or.
#[inline]
pub fn xor(_: Context, a: u64, b: u64) -> u64 {
    a ^ b
}

/// The lesser, unsigned.
#[inline]
pub fn umin(_: Context, a: u64, b: u64) -> u64 {
    a.min(b)
}

/// The greater, unsigned.
#[inline]
pub fn umax(_: Context, a: u64, b: u64) -> u64 {
    a.max(b)
}

/// The lesser, signed.
#[inline]
pub fn smin(cx: Context, a: u64, b: u64) -> u64 {
    if cx.result.signed(a) < cx.result.signed(b) { a } else { b }
}

/// The greater, signed.
#[inline]
pub fn smax(cx: Context, a: u64, b: u64) -> u64 {
    if cx.result.signed(a) > cx.result.signed(b) { a } else { b }
}

/// The magnitude. The most negative value is its own.
#[inline]
pub fn abs(cx: Context, a: u64) -> u64 {
    cx.result.signed(a).unsigned_abs()
}

/// Shifts left by the amount modulo the width.
#[inline]
pub fn shl_masked(cx: Context, a: u64, amount: u64) -> u64 {
    (a << reduce(cx.result, amount)) & cx.result.mask()
}

/// Shifts right by the amount modulo the width, bringing in zeros.
#[inline]
pub fn lshr_masked(cx: Context, a: u64, amount: u64) -> u64 {
    a >> reduce(cx.result, amount)
}

/// Shifts right by the amount modulo the width, bringing in the sign.
#[inline]
pub fn ashr_masked(cx: Context, a: u64, amount: u64) -> u64 {
    (cx.result.signed(a) >> reduce(cx.result, amount)) as u64 & cx.result.mask()
}

/// The high half of `high:low` shifted left by the amount modulo the width.
#[inline]
pub fn fshl(cx: Context, high: u64, low: u64, amount: u64) -> u64 {
    let amount = reduce(cx.result, amount);
    ((high << amount) | (low >> 1 >> (cx.result.bits() - 1 - amount))) & cx.result.mask()
}

/// The low half of `high:low` shifted right by the amount modulo the width.
#[inline]
pub fn fshr(cx: Context, high: u64, low: u64, amount: u64) -> u64 {
    let amount = reduce(cx.result, amount);
    ((high << 1 << (cx.result.bits() - 1 - amount)) | (low >> amount)) & cx.result.mask()
}

/// A bit field, zero-extended. The offset is taken modulo the width of `a`.
#[inline]
pub fn extract_unsigned(cx: Context, a: u64, offset: u64, width: u64) -> u64 {
    let field = lshr_masked(cx, a, offset);
    if width < 64 { field & ((1 << width) - 1) } else { field }
}

/// A bit field, sign-extended. Past its top, `a` goes on as its sign.
#[inline]
pub fn extract_signed(cx: Context, a: u64, offset: u64, width: u64) -> u64 {
    let field = cx.result.signed(a) >> reduce(cx.result, offset);
    let unused = 64 - width.min(64);
    if width == 0 { 0 } else { (field << unused >> unused) as u64 & cx.result.mask() }
}

/// The number of ones.
#[inline]
pub fn ctpop(_: Context, a: u64) -> u64 {
    a.count_ones().into()
}

/// The number of leading zeros.
#[inline]
pub fn ctlz(cx: Context, a: u64) -> u64 {
    (a.leading_zeros() - (64 - cx.result.bits())).into()
}

/// The number of trailing zeros.
#[inline]
pub fn cttz(cx: Context, a: u64) -> u64 {
    a.trailing_zeros().min(cx.result.bits()).into()
}

/// The bytes in reverse order.
#[inline]
pub fn bswap(cx: Context, a: u64) -> u64 {
    a.swap_bytes() >> (64 - cx.result.bits())
}

/// The bits in reverse order.
#[inline]
pub fn bitreverse(cx: Context, a: u64) -> u64 {
    a.reverse_bits() >> (64 - cx.result.bits())
}

/// The unsigned sum, saturating.
#[inline]
pub fn uadd_sat(cx: Context, a: u64, b: u64) -> u64 {
    a.saturating_add(b).min(cx.result.mask())
}

/// The unsigned difference, saturating.
#[inline]
pub fn usub_sat(_: Context, a: u64, b: u64) -> u64 {
    a.saturating_sub(b)
}

/// The signed sum, saturating.
#[inline]
pub fn sadd_sat(cx: Context, a: u64, b: u64) -> u64 {
    clamp_signed(cx.result, cx.result.signed(a).saturating_add(cx.result.signed(b)))
}

/// The signed difference, saturating.
#[inline]
pub fn ssub_sat(cx: Context, a: u64, b: u64) -> u64 {
    clamp_signed(cx.result, cx.result.signed(a).saturating_sub(cx.result.signed(b)))
}

/// Whether the unsigned sum wraps.
#[inline]
pub fn uadd_overflow(cx: Context, a: u64, b: u64) -> u64 {
    (a.wrapping_add(b) & cx.operand.mask() < a).into()
}

/// Whether the unsigned difference wraps.
#[inline]
pub fn usub_overflow(_: Context, a: u64, b: u64) -> u64 {
    (a < b).into()
}

/// Whether the unsigned product wraps.
#[inline]
pub fn umul_overflow(cx: Context, a: u64, b: u64) -> u64 {
    a.checked_mul(b).is_none_or(|product| product > cx.operand.mask()).into()
}

/// Whether the signed sum wraps.
#[inline]
pub fn sadd_overflow(cx: Context, a: u64, b: u64) -> u64 {
    (!(a ^ b) & (a ^ a.wrapping_add(b)) & cx.operand.sign_bit() != 0).into()
}

/// Whether the signed difference wraps.
#[inline]
pub fn ssub_overflow(cx: Context, a: u64, b: u64) -> u64 {
    ((a ^ b) & (a ^ a.wrapping_sub(b)) & cx.operand.sign_bit() != 0).into()
}

/// Whether the signed product wraps.
#[inline]
pub fn smul_overflow(cx: Context, a: u64, b: u64) -> u64 {
    let product = wide(cx.operand, a) * wide(cx.operand, b);
    (product != wide(cx.operand, product as u64)).into()
}

/// `a` if the condition is 1, and `b` if it is 0.
#[inline]
pub fn select(_: Context, condition: u64, a: u64, b: u64) -> u64 {
    if condition != 0 { a } else { b }
}

#[inline(always)]
fn wide(ty: Type, value: u64) -> i128 {
    ty.signed(value).into()
}

#[inline(always)]
fn reduce(ty: Type, amount: u64) -> u32 {
    (amount % u64::from(ty.bits())) as u32
}

#[inline(always)]
pub(crate) fn clamp_signed(ty: Type, value: i64) -> u64 {
    let most = (ty.mask() >> 1) as i64;
    value.min(most).max(-most - 1) as u64 & ty.mask()
}

/// The unsigned quotient, or all ones if the divisor is zero.
#[inline(always)]
pub fn udiv_total(cx: Context, a: u64, b: u64) -> u64 {
    a.checked_div(b).unwrap_or(cx.result.mask())
}
