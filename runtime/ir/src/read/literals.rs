//! Integer and floating-point literals.

use smallvec::{SmallVec, smallvec};

use super::Reader;
use crate::evaluate::semantic_type;
use crate::{Result, Type};

/// An integer in two's complement, lowest word first. The last word stands for all above it.
pub(super) type Words = SmallVec<[u64; 2]>;

/// Enough for the widest integer and its sign.
const MOST_WORDS: usize = 18;

impl Reader<'_> {
    /// Reads a number, `true`, `false` or `null`, if one is next and the type is a scalar that fits a constant.
    #[inline]
    pub(super) fn literal(&mut self, ty: Type) -> Result<Option<u64>> {
        let first = self.cursor.peek();
        let negative = first == b'-';
        if !ty.fits_u64() {
            return Ok(None);
        }
        if ty.is_int()
            && let Some((value, length)) = self.cursor.digits(negative.into())
        {
            self.cursor.advance(length + usize::from(negative));
            return Ok(Some(if negative { value.wrapping_neg() } else { value } & ty.mask()));
        }
        Ok(match first {
            b'0'..=b'9' | b'-' | b'+' if ty.is_float() => Some(self.float_literal(ty)?),
            _ if ty.is_int() && self.at_integer() => Some(self.integer_literal()?[0] & ty.mask()),
            _ if ty == Type::I1 && self.cursor.eat_word("true") => Some(1),
            _ if ty == Type::I1 && self.cursor.eat_word("false") => Some(0),
            _ if ty.is_pointer() && self.cursor.eat_word("null") => Some(0),
            _ => None,
        })
    }

    pub(super) fn at_integer(&self) -> bool {
        matches!(self.cursor.rest(), [b'0'..=b'9' | b'-', ..] | [b'u' | b's', b'0', b'x', ..])
    }

    pub(super) fn integer_literal(&mut self) -> Result<Words> {
        let start = self.cursor;
        let text = self.cursor.numeral();
        let (digits, radix) = match text.as_bytes() {
            [b'u' | b's', b'0', b'x', ..] => (&text[3..], 16),
            _ => (text.strip_prefix('-').unwrap_or(text), 10),
        };
        if digits.is_empty() {
            return Err(start.expected("an integer"));
        }
        let mut words: Words = smallvec![0];
        for digit in digits.chars() {
            let mut carry = u128::from(digit.to_digit(radix).ok_or_else(|| start.expected("an integer"))?);
            for word in &mut words {
                carry += u128::from(*word) * u128::from(radix);
                (*word, carry) = (carry as u64, carry >> 64);
            }
            if words.last() != Some(&0) && words.len() < MOST_WORDS {
                words.push(0);
            }
        }
        if text.starts_with('s') {
            // As LLVM reads it, the highest set bit is the sign.
            if let Some(top) = words.iter().rposition(|&word| word != 0) {
                words[top] |= !0 << words[top].ilog2();
                words[top + 1..].fill(!0);
            }
        } else if text.starts_with('-') {
            let mut carry = true;
            words.iter_mut().for_each(|word| (*word, carry) = (!*word).overflowing_add(carry.into()));
        }
        Ok(words)
    }

    fn float_literal(&mut self, ty: Type) -> Result<u64> {
        let start = self.cursor;
        let text = self.cursor.numeral();
        let bad = || start.error(format!("`{text}` is not a constant of type {ty}"));
        let hexadecimal = |digits| u64::from_str_radix(digits, 16).map_err(|_| bad());
        let double = match text.as_bytes() {
            [b'0', b'x', b'H', ..] if ty == Type::F16 && text.len() <= 7 => return hexadecimal(&text[3..]),
            [b'0', b'x', b'R', ..] if ty == Type::BF16 && text.len() <= 7 => return hexadecimal(&text[3..]),
            [b'0', b'x', ..] => f64::from_bits(hexadecimal(&text[2..])?),
            _ if text.contains(['.', 'e', 'E']) => text.parse().map_err(|_| bad())?,
            _ => return Err(bad()),
        };
        if ty == Type::F64 {
            return Ok(double.to_bits());
        }
        if double.is_nan() {
            // A NaN is written with its payload in the top of a double's, and must not be quieted.
            let fraction = ty.fraction_bits();
            let payload = (double.to_bits() << 12 >> (64 - fraction)).max(1);
            return Ok((double.to_bits() >> 63) << (ty.bits() - 1)
                | (ty.mask() >> 1 >> fraction << fraction)
                | payload);
        }
        let format = semantic_type(ty);
        let bits = format.nearest(double);
        if format.to_f64(bits) == double {
            Ok(bits)
        } else {
            Err(start.error(format!("{ty} cannot hold {text} exactly")))
        }
    }
}
