//! Registers as arrays of numbers, in the formats of matrices and of narrow conversions.

use opsmith_amdgpu_isa::table::Quirk;
use opsmith_semantics::Type;
use opsmith_semantics::lanes::{LANES, Row};

use super::Machine;
use crate::semantics::hook::NumberFormat;

/// How bits stand for a number. Every value of every format is exact as an `f64`.
#[derive(Clone, Copy)]
pub enum Number {
    Integer {
        bits: u8,
        signed: bool,
    },
    /// A float, less the bits of the mask, which are ignored.
    Float(Type, u64),
    Small(SmallFloat),
}

/// A float of at most 16 bits.
#[derive(Clone, Copy)]
pub struct SmallFloat {
    exponent: u32,
    fraction: u32,
    specials: Specials,
}

/// Which codes are no numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// Those with the highest exponent, as in IEEE 754.
    TopExponent,
    /// The highest of each sign is a NaN.
    TopCode,
    /// What would be -0 is a NaN, and the bias is one more.
    NegativeZero,
    None,
}

impl SmallFloat {
    fn sign(self) -> u64 {
        1 << (self.exponent + self.fraction)
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction)
    }

    fn largest(self) -> u64 {
        match self.specials {
            Specials::TopExponent => self.infinity() - 1,
            Specials::TopCode => self.sign() - 2,
            Specials::NegativeZero | Specials::None => self.sign() - 1,
        }
    }

    /// The value of the last bit of a denormal, as a power of two.
    fn least(self) -> i32 {
        2 - (1 << (self.exponent - 1)) - i32::from(self.specials == Specials::NegativeZero) - self.fraction as i32
    }

    fn decode(self, bits: u64) -> f64 {
        let code = bits & (self.sign() - 1);
        let binade = (code >> self.fraction).saturating_sub(1);
        let magnitude = match self.specials {
            Specials::NegativeZero if bits == self.sign() => f64::NAN,
            Specials::TopExponent if code == self.infinity() => f64::INFINITY,
            _ if code > self.largest() => f64::NAN,
            _ => (code - (binade << self.fraction)) as f64 * 2f64.powi(self.least() + binade as i32),
        };
        if bits & self.sign() == 0 { magnitude } else { -magnitude }
    }

    /// Rounds to the nearest, or else adds `random`, as a fraction of the last bit, and rounds toward zero.
    fn encode(self, value: f64, random: Option<u32>) -> u64 {
        let exponent = (value.abs().to_bits() >> (f64::MANTISSA_DIGITS - 1)) as i32 - f64::MAX_EXP + 1;
        let binade = (exponent - self.fraction as i32 - self.least()).clamp(0, 1 << self.exponent);
        let units = value.abs() / 2f64.powi(self.least() + binade);
        let rounded = random.map_or(units.round_ties_even(), |random| units + f64::from(random) / 2f64.powi(32));
        let code = ((binade as u64) << self.fraction).saturating_add(rounded as u64);
        let sign = if value.is_sign_negative() { self.sign() } else { 0 };
        match self.specials {
            Specials::NegativeZero if code == 0 && !value.is_nan() => 0,
            _ if code <= self.largest() && !value.is_nan() => sign | code,
            Specials::TopExponent if !value.is_nan() => sign | self.infinity(),
            Specials::NegativeZero => self.sign(),
            _ => sign | (self.sign() - 1),
        }
    }
}

impl Number {
    pub fn bits(self) -> usize {
        match self {
            Number::Integer { bits, .. } => bits.into(),
            Number::Float(ty, _) => ty.bits() as usize,
            Number::Small(small) => small.sign().ilog2() as usize + 1,
        }
    }

    pub fn is_float(self) -> bool {
        !matches!(self, Number::Integer { .. })
    }

    fn decode(self, bits: u64) -> f64 {
        match self {
            Number::Integer { bits: width, signed: true } => Type::Int(width).signed(bits) as f64,
            Number::Integer { .. } => bits as f64,
            Number::Float(ty, ignored) => ty.to_f64(bits & !ignored),
            Number::Small(small) => small.decode(bits),
        }
    }

    /// An integer wraps around.
    fn encode(self, value: f64, random: Option<u32>) -> u64 {
        match self {
            Number::Integer { .. } => value as i64 as u64,
            Number::Float(ty, _) => ty.nearest(value),
            Number::Small(small) => small.encode(value, random),
        }
    }
}

/// Where an element is: its lane, and its place among that lane's elements.
pub type Slot = (usize, usize);

/// A copy of an operand's registers.
pub struct Elements {
    pub rows: Vec<Row>,
    pub number: Number,
}

impl Elements {
    /// How many each lane has.
    pub fn len(&self) -> usize {
        self.rows.len() * 32 / self.number.bits()
    }

    fn mask(&self) -> u64 {
        u64::MAX >> (64 - self.number.bits())
    }

    pub fn get(&self, (lane, item): Slot) -> f64 {
        let bit = item * self.number.bits();
        let word = |index: usize| self.rows.get(index).map_or(0, |row| u64::from(row[lane]));
        self.number.decode((word(bit / 32) | word(bit / 32 + 1) << 32) >> (bit % 32) & self.mask())
    }

    /// With `random`, the rounding is stochastic.
    pub fn set(&mut self, (lane, item): Slot, value: f64, random: Option<u32>) {
        let bit = item * self.number.bits();
        let (mask, bits) = (self.mask() << (bit % 32), self.number.encode(value, random) << (bit % 32));
        for (row, shift) in self.rows.iter_mut().skip(bit / 32).zip([0, 32]) {
            row[lane] = row[lane] & !(mask >> shift) as u32 | ((bits & mask) >> shift) as u32;
        }
    }
}

impl Machine<'_, '_> {
    /// What a format is on this processor. Integers are signed.
    pub(super) fn number(&self, format: NumberFormat) -> Number {
        let small = |exponent, fraction, specials| Number::Small(SmallFloat { exponent, fraction, specials });
        let of_a_byte = |usual| if self.setup.has(Quirk::NegativeZeroIsNan) { Specials::NegativeZero } else { usual };
        match format {
            NumberFormat::Int4 => Number::Integer { bits: 4, signed: true },
            NumberFormat::Int8 => Number::Integer { bits: 8, signed: true },
            NumberFormat::Int32 => Number::Integer { bits: 32, signed: true },
            NumberFormat::Fp4 => small(2, 1, Specials::None),
            NumberFormat::Fp6 => small(2, 3, Specials::None),
            NumberFormat::Bf6 => small(3, 2, Specials::None),
            NumberFormat::Fp8 => small(4, 3, of_a_byte(Specials::TopCode)),
            NumberFormat::Bf8 => small(5, 2, of_a_byte(Specials::TopExponent)),
            NumberFormat::Fp16 => small(5, 10, Specials::TopExponent),
            NumberFormat::Bf16 => small(8, 7, Specials::TopExponent),
            NumberFormat::Xf32 => Number::Float(Type::F32, 0x1fff),
            NumberFormat::Fp32 => Number::Float(Type::F32, 0),
            NumberFormat::Fp64 => Number::Float(Type::F64, 0),
        }
    }

    /// A constant fills as many registers as `like` has, or one.
    pub(super) fn elements(&self, operand: Option<u8>, like: Option<u8>, number: Number) -> Elements {
        let size = self.operand(operand).reg().or(self.operand(like).reg()).map_or(1, |register| register.size);
        let row = |word: u8| match self.operand(operand).imm() {
            Some(bits) if number.bits() == 16 && like.is_some() => [u32::from(bits as u16) * 0x1_0001; LANES],
            Some(_) => self.row(operand, word % number.bits().div_ceil(32) as u8),
            None => self.row(operand, word),
        };
        Elements { rows: (0..size).map(row).collect(), number }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn small(exponent: u32, fraction: u32, specials: Specials) -> SmallFloat {
        SmallFloat { exponent, fraction, specials }
    }

    #[test]
    fn each_format_has_its_published_range() {
        let formats = [
            (small(2, 1, Specials::None), 0.5, 6.0),
            (small(2, 3, Specials::None), 0.125, 7.5),
            (small(3, 2, Specials::None), 0.0625, 28.0),
            (small(4, 3, Specials::TopCode), 2f64.powi(-9), 448.0),
            (small(5, 2, Specials::TopExponent), 2f64.powi(-16), 57344.0),
            (small(4, 3, Specials::NegativeZero), 2f64.powi(-10), 240.0),
            (small(5, 2, Specials::NegativeZero), 2f64.powi(-17), 57344.0),
        ];
        for (format, least, largest) in formats {
            assert_eq!([1, format.largest()].map(|code| format.decode(code)), [least, largest]);
            let is_number = |&code: &u64| !format.decode(code).is_nan();
            (0..2 * format.sign())
                .filter(is_number)
                .for_each(|code| assert_eq!(format.encode(format.decode(code), None), code));
        }
    }

    #[test]
    fn a_half_rounds_as_the_primitives_round_it() {
        let half = small(5, 10, Specials::TopExponent);
        for value in (0..0x4800_0000).step_by(0x1_1000).map(|bits| f64::from(f32::from_bits(bits))) {
            assert_eq!(half.encode(value, None), Type::F16.nearest(value), "{value}");
        }
    }
}
