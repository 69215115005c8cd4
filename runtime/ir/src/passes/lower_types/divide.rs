//! Division. By a constant it is a multiplication by a scaled reciprocal (Granlund and Montgomery, 1994).

use crate::{Builder, Flags, Op, Type, Value};

/// Builds a quotient or a remainder of `i32` or `i64` operands.
pub(super) fn build(b: &mut Builder, op: Op, x: Value, y: Value, flags: Flags) -> Value {
    let (ty, known) = (b.ty(x), [b.known(x), b.known(y)]);
    let signed = matches!(op, Op::SDIV | Op::SREM) && !known.iter().all(|known| known.is_non_negative(ty));
    let remainder = matches!(op, Op::UREM | Op::SREM);
    let op = [[Op::UDIV, Op::UREM], [Op::SDIV, Op::SREM]][usize::from(signed)][usize::from(remainder)];
    // The least signed word over -1 would overflow, so signed operands need a bit to spare.
    let fits_word =
        |known: &crate::Known| if signed { known.signed_bits(ty) < 32 } else { known.unsigned_bits(ty) <= 32 };
    if ty == Type::I64 && known.iter().all(fits_word) {
        let [x, y] = [x, y].map(|wide| b.op(Op::TRUNC, Type::I32, &[wide]));
        let word = build(b, op, x, y, flags);
        return b.op(if signed { Op::SEXT } else { Op::ZEXT }, ty, &[word]);
    }
    let quotient = match b.as_constant(y) {
        Some(0) => return b.undef(ty),
        Some(divisor) if signed => signed_quotient(b, x, ty.signed(divisor)),
        Some(divisor) if !divisor.is_power_of_two() => unsigned_quotient(b, x, divisor),
        _ => return b.flagged(op, ty, &[x, y], flags),
    };
    if !remainder {
        return quotient;
    }
    let multiple = b.binary(Op::MUL, quotient, y);
    let rest = b.binary(Op::SUB, x, multiple);
    if !signed && !b.is_leaf(rest) {
        b.assume(rest, crate::Known::below(ty, known[1].ones));
    }
    rest
}

/// The least `shift` from `least` on, with its `factor`, for which `x * factor >> shift` is `x / divisor` up to `most`.
fn reciprocal(divisor: u64, most: u64, least: u32) -> (u128, u32) {
    let divisor = u128::from(divisor);
    let at = |shift: u32| ((1u128 << shift).div_ceil(divisor), shift);
    let exact = |&(factor, shift): &(u128, u32)| (factor * divisor - (1 << shift)) * u128::from(most) < 1 << shift;
    (least..127).map(at).find(exact).unwrap_or_else(|| at(127))
}

fn unsigned_quotient(b: &mut Builder, x: Value, divisor: u64) -> Value {
    let ty = b.ty(x);
    let (width, most) = (ty.bits(), b.known(x).max(ty));
    if divisor > most / 2 {
        let once = b.compare_with(Op::ICMP_UGE, x, divisor);
        return b.op(Op::ZEXT, ty, &[once]);
    }
    if most <= ty.mask() >> (width / 2) {
        let (factor, shift) = reciprocal(divisor, most, 0);
        if factor * u128::from(most) <= ty.mask().into() {
            let product = b.binary_with(Op::MUL, x, factor as u64);
            return b.binary_with(Op::LSHR, product, shift.into());
        }
    }
    let (factor, shift) = reciprocal(divisor, most, width);
    let fits = factor <= ty.mask().into();
    if !fits && divisor.is_multiple_of(2) {
        let halved = b.binary_with(Op::LSHR, x, divisor.trailing_zeros().into());
        return unsigned_quotient(b, halved, divisor >> divisor.trailing_zeros());
    }
    let high = b.binary_with(Op::UMULH, x, factor as u64);
    if fits {
        return b.binary_with(Op::LSHR, high, (shift - width).into());
    }
    // The factor's top bit adds x itself, and halving first keeps that sum from overflowing.
    let excess = b.binary(Op::SUB, x, high);
    let half = b.binary_with(Op::LSHR, excess, 1);
    let sum = b.binary(Op::ADD, half, high);
    b.binary_with(Op::LSHR, sum, (shift - width - 1).into())
}

fn signed_quotient(b: &mut Builder, x: Value, divisor: i64) -> Value {
    let ty = b.ty(x);
    let (width, magnitude) = (u64::from(ty.bits()), divisor.unsigned_abs());
    let quotient = if magnitude == 1 {
        x
    } else if magnitude.is_power_of_two() {
        // A shift rounds down, so a negative dividend is first raised by one less than the divisor.
        let (shift, sign) = (u64::from(magnitude.trailing_zeros()), b.binary_with(Op::ASHR, x, width - 1));
        let bias = b.binary_with(Op::LSHR, sign, width - shift);
        let raised = b.binary(Op::ADD, x, bias);
        b.binary_with(Op::ASHR, raised, shift)
    } else {
        let most = 1 << (b.known(x).signed_bits(ty) - 1);
        let (factor, shift) = reciprocal(magnitude, most, ty.bits());
        let mut high = b.binary_with(Op::SMULH, x, factor as u64);
        if ty.signed(factor as u64) < 0 {
            high = b.binary(Op::ADD, high, x);
        }
        let (floor, negative) =
            (b.binary_with(Op::ASHR, high, u64::from(shift) - width), b.binary_with(Op::LSHR, x, width - 1));
        b.binary(Op::ADD, floor, negative)
    };
    let zero = b.constant(ty, 0);
    if divisor < 0 { b.binary(Op::SUB, zero, quotient) } else { quotient }
}
