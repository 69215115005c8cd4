//! Inline constants and literals.

use crate::tables::{Constants, Widening};
use crate::{OperandInfo, Scalar, Subtarget, ValueType};

impl Constants {
    /// `value` sign-extended from the operand's width, if it has no more bits than that either way.
    #[inline]
    fn narrow(&self, value: i64) -> Option<i64> {
        let spare = 64 - u32::from(self.width);
        let extended = value << spare >> spare;
        (extended == value || ((value as u64) << spare >> spare) as i64 == value).then_some(extended)
    }

    #[inline]
    pub(crate) fn integer_code(&self, value: i64) -> Option<u16> {
        self.integers.iter().find_map(|&(first, step, count, code)| {
            let index = value.wrapping_sub(first).wrapping_mul(step);
            (0..i64::from(count)).contains(&index).then(|| code + index as u16)
        })
    }

    /// The word that gives the operand this value.
    pub(crate) fn literal_word(&self, value: i64) -> Option<u32> {
        match (self.width, self.widening) {
            (64, Widening::ZeroExtended) => u32::try_from(value).ok(),
            (64, Widening::SignExtended) => i32::try_from(value).ok().map(|word| word as u32),
            (64, Widening::InHighBits) => (value as u32 == 0).then_some((value >> 32) as u32),
            (width, _) => self.narrow(value).map(|value| value as u32 & !0 >> (32 - width)),
        }
    }

    /// The same for a literal that was asked for, which may have bits that a narrow operand ignores.
    pub(crate) fn forced_word(&self, value: i64) -> Option<u32> {
        self.literal_word(value).or_else(|| u32::try_from(value).ok().filter(|_| self.width < 32))
    }

    /// The value that a literal word gives the operand.
    pub(crate) fn widen(&self, word: u32) -> i64 {
        match (self.width, self.widening) {
            (64, Widening::SignExtended) => (word as i32).into(),
            (64, Widening::InHighBits) => i64::from(word) << 32,
            _ => word.into(),
        }
    }

    /// The bits of the float nearest to `number`, unless it overflows or vanishes.
    pub(crate) fn round(&self, number: f64) -> Option<i64> {
        // An inline constant's text stands for it even if another float is nearer.
        if let Some(inline) = self.floats.iter().find(|float| float.0.parse() == Ok(number)) {
            return Some(inline.1);
        }
        let (bits, rounded) = match self.float_type {
            (Scalar::BFloat, _) => (half::bf16::from_f64(number).to_bits().into(), half::bf16::from_f64(number).into()),
            (_, 16) => (half::f16::from_f64(number).to_bits().into(), half::f16::from_f64(number).into()),
            (_, 32) => ((number as f32).to_bits().into(), f64::from(number as f32)),
            _ => (number.to_bits() as i64, number),
        };
        (rounded.is_finite() && (rounded != 0.0 || number == 0.0)).then_some(bits)
    }
}

impl Subtarget {
    #[inline]
    pub(crate) fn constants_of(&self, info: &OperandInfo) -> &'static Constants {
        &self.isa.constants[usize::from(info.constants)]
    }

    /// The code of an inline constant, and its text if it is a float.
    #[inline]
    pub(crate) fn inline(&self, constants: &Constants, value: i64) -> Option<(u16, Result<i64, &'static str>)> {
        let narrow = constants.narrow(value);
        if let Some((code, integer)) = narrow.and_then(|value| Some((constants.integer_code(value)?, value))) {
            return Some((code, Ok(integer)));
        }
        let spare = 64 - u32::from(constants.width);
        let bits = if narrow.is_some() { ((value as u64) << spare >> spare) as i64 } else { value };
        let float = constants.floats.iter().find(|float| float.1 == bits && self.meets(float.3))?;
        Some((float.2, Err(float.0)))
    }

    /// The value of the inline constant that an integer in the text stands for, if it stands for one.
    pub(crate) fn inline_in_text(&self, constants: &Constants, integer: i64) -> Option<i64> {
        if constants.reads_words && (0..=0xffff).contains(&integer) {
            return constants.integer_code(integer).map(|_| integer);
        }
        // A double's high word stands for the double.
        let widened = u32::try_from(integer).ok().filter(|_| constants.widening == Widening::InHighBits);
        let mut values = [integer].into_iter().chain(widened.map(|word| constants.widen(word)));
        values.find(|&value| self.inline(constants, value).is_some())
    }

    /// The value of the inline constant with this code.
    pub(crate) fn inline_value(&self, constants: &Constants, code: u16) -> Option<i64> {
        let integer = constants.integers.iter().find_map(|&(first, step, count, first_code)| {
            let index = code.wrapping_sub(first_code);
            (index < count).then(|| first + step * i64::from(index))
        });
        integer.or_else(|| constants.floats.iter().find(|float| float.2 == code && self.meets(float.3)).map(|it| it.1))
    }

    /// Whether an operand of this type can have these bits without a literal.
    pub fn is_inline_constant(&self, ty: ValueType, bits: i64) -> bool {
        let constants = self.isa.constants.iter().find(|constants| constants.types.contains(&ty));
        constants.is_some_and(|constants| self.inline(constants, bits).is_some())
    }

    /// Whether these bits are an inline constant of this operand's kind.
    #[inline]
    pub fn is_inline_for(&self, info: &OperandInfo, bits: i64) -> bool {
        self.isa.constants.get(usize::from(info.constants)).is_some_and(|it| self.inline(it, bits).is_some())
    }

    /// Whether a literal word can give this operand these bits.
    pub fn is_literal_for(&self, info: &OperandInfo, bits: i64) -> bool {
        self.isa.constants.get(usize::from(info.constants)).is_some_and(|it| it.literal_word(bits).is_some())
    }
}
