//! Operations on the fields of a word.

use crate::{Context, Type};

const LOW_BIT_OF_EACH_QUAD: u64 = 0x1111_1111_1111_1111;

/// Sets each group of four bits in which any is set.
#[inline]
pub fn whole_quads(_: Context, a: u64) -> u64 {
    any_in_quad(a) * 0xf
}

/// One bit for each group of four, set if any of them is.
pub fn quad_mask(_: Context, a: u64) -> u64 {
    (0..16).map(|quad| ((any_in_quad(a) >> (4 * quad)) & 1) << quad).sum()
}

/// Makes each byte as the selector in its place says: 0 to 7 take a byte of `high:low`, 8 to 11 the sign of one of
/// its halfwords, 12 gives zeros and the rest give ones.
pub fn amdgcn_perm(_: Context, high: u64, low: u64, selectors: u64) -> u64 {
    let source = (high << 32) | low;
    let pick = |selector| match selector {
        0..8 => byte(source, selector),
        8..12 => (byte(source, 2 * (selector - 8) + 1) >> 7) * 0xff,
        12 => 0,
        _ => 0xff,
    };
    (0..4).map(|at| pick(byte(selectors, at)) << (8 * at)).sum()
}

/// The mean of each pair of bytes, rounded up where the low bit of that byte of `rounding` is set.
pub fn amdgcn_lerp(_: Context, a: u64, b: u64, rounding: u64) -> u64 {
    (0..4).map(|at| ((byte(a, at) + byte(b, at) + (byte(rounding, at) & 1)) >> 1) << (8 * at)).sum()
}

/// `sum` plus the distances between the bytes of `a` and `b`.
pub fn amdgcn_sad_u8(cx: Context, a: u64, b: u64, sum: u64) -> u64 {
    (0..4).fold(sum, |sum, at| sum + byte(a, at).abs_diff(byte(b, at))) & cx.result.mask()
}

/// As [`amdgcn_sad_u8`], leaving out the places where `reference` has a zero.
pub fn amdgcn_msad_u8(cx: Context, a: u64, reference: u64, sum: u64) -> u64 {
    let counted = (0..4).filter(|&at| byte(reference, at) != 0);
    counted.fold(sum, |sum, at| sum + byte(a, at).abs_diff(byte(reference, at))) & cx.result.mask()
}

/// The sum of the products of the fields of two words. Bits 0 and 1 of `signs` make those of `a` and `b` signed.
pub fn dot_fields(_: Context, a: u64, b: u64, width: u64, signs: u64) -> u64 {
    let ty = Type::Int(width.clamp(1, 32) as u8);
    let field = |word: u64, at: u32, sign: u64| {
        let bits = (word >> (at * ty.bits())) & ty.mask();
        if signs & sign == 0 { bits } else { ty.signed(bits) as u64 }
    };
    (0..32 / ty.bits()).fold(0, |sum: u64, at| sum.wrapping_add(field(a, at, 1).wrapping_mul(field(b, at, 2))))
}

#[inline(always)]
fn any_in_quad(a: u64) -> u64 {
    (a | (a >> 1) | (a >> 2) | (a >> 3)) & LOW_BIT_OF_EACH_QUAD
}

#[inline(always)]
fn byte(word: u64, at: u64) -> u64 {
    (word >> (8 * at)) & 0xff
}
