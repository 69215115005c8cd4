//! The layouts of floats, and moving values between them and `f64`, which holds any of them exactly.

use crate::{Mode, Type};

impl Type {
    /// The bits of a float's significand, less the hidden one.
    #[inline(always)]
    pub(crate) const fn fraction_bits(self) -> u32 {
        match self {
            Type::F16 => 10,
            Type::BF16 => 7,
            Type::F32 => 23,
            Type::F64 => 52,
            Type::Int(_) => 0,
        }
    }

    #[inline(always)]
    pub(crate) const fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_bits())
    }

    #[inline(always)]
    pub(crate) const fn quiet_bit(self) -> u64 {
        (1 << self.fraction_bits()) >> 1
    }

    /// The NaN that arithmetic gives. It has no sign or payload, so that results do not depend on the host.
    #[inline(always)]
    pub(crate) const fn nan(self) -> u64 {
        self.infinity() | self.quiet_bit()
    }

    #[inline(always)]
    pub(crate) const fn one(self) -> u64 {
        (self.bias() as u64) << self.fraction_bits()
    }

    #[inline(always)]
    pub(crate) const fn bias(self) -> i32 {
        (self.infinity() >> self.fraction_bits() >> 1) as i32
    }

    #[inline(always)]
    pub(crate) const fn magnitude(self, bits: u64) -> u64 {
        bits & (self.sign_bit() - 1)
    }

    #[inline(always)]
    pub(crate) const fn biased_exponent(self, bits: u64) -> i32 {
        (self.magnitude(bits) >> self.fraction_bits()) as i32
    }

    #[inline(always)]
    pub(crate) const fn is_nan(self, bits: u64) -> bool {
        self.magnitude(bits) > self.infinity()
    }

    #[inline(always)]
    pub(crate) const fn is_signalling(self, bits: u64) -> bool {
        self.is_nan(bits) && bits & self.quiet_bit() == 0
    }

    #[inline(always)]
    pub(crate) const fn flush_unless(self, keep: bool, bits: u64) -> u64 {
        if !keep && bits & self.infinity() == 0 { bits & self.sign_bit() } else { bits }
    }

    /// The value of a float of this type.
    #[inline(always)]
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            Type::F64 => f64::from_bits(bits),
            Type::F32 => f64::from(f32::from_bits(bits as u32)),
            Type::BF16 => f64::from(f32::from_bits((bits as u32) << 16)),
            _ => widen_f16(bits),
        }
    }

    /// The bits of the float of this type that is nearest to `value`.
    #[inline(always)]
    pub fn nearest(self, value: f64) -> u64 {
        match self {
            _ if value.is_nan() => self.nan(),
            Type::F64 => value.to_bits(),
            Type::F32 => u64::from((value as f32).to_bits()),
            _ => self.narrow(value, false),
        }
    }

    /// Rounds a value that is not a NaN to a type narrower than `f64`.
    pub(crate) fn narrow(self, value: f64, toward_zero: bool) -> u64 {
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        let least = 1 - self.bias();
        let exponent = (Type::F64.biased_exponent(value.to_bits()) - Type::F64.bias()).max(least);
        if exponent > self.bias() {
            return sign | (self.infinity() - u64::from(toward_zero && value.is_finite()));
        }
        let units = value.abs() * power_of_two(self.fraction_bits() as i32 - exponent);
        let significand = if toward_zero { units } else { units.round_ties_even() } as u64;
        // The hidden bit, or a carry out of the significand, adds to the exponent field.
        sign | ((((exponent - least) as u64) << self.fraction_bits()) + significand)
    }
}

fn widen_f16(bits: u64) -> f64 {
    let ty = Type::F16;
    let (exponent, fraction) = (ty.biased_exponent(bits), bits & 0x3ff);
    let magnitude = match exponent {
        0 => fraction as f64 * power_of_two(-24),
        31 if fraction == 0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (fraction | 0x400) as f64 * power_of_two(exponent - 25),
    };
    if bits & ty.sign_bit() == 0 { magnitude } else { -magnitude }
}

impl Mode {
    /// An operand's bits as arithmetic sees them.
    #[inline(always)]
    pub(crate) const fn input(self, ty: Type, bits: u64) -> u64 {
        ty.flush_unless(self.denormals(ty).inputs, bits)
    }

    /// A rounded result's bits as they are delivered.
    #[inline(always)]
    pub(crate) const fn output(self, ty: Type, bits: u64) -> u64 {
        ty.flush_unless(self.denormals(ty).outputs, bits)
    }

    #[inline(always)]
    pub(crate) fn read(self, ty: Type, bits: u64) -> f64 {
        ty.to_f64(self.input(ty, bits))
    }

    #[inline(always)]
    pub(crate) fn write(self, ty: Type, value: f64) -> u64 {
        self.output(ty, ty.nearest(value))
    }
}

/// For an exponent from -1022 to 1023.
#[inline(always)]
pub(crate) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A significand in [0.5, 1) and an exponent. A zero, an infinity or a NaN is its own significand.
pub(crate) fn split(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let (normal, shift) = if value.is_normal() { (value, 0) } else { (value * power_of_two(64), 64) };
    let bits = normal.to_bits();
    let significand = f64::from_bits(bits & !Type::F64.infinity() | 0.5f64.to_bits());
    (significand, Type::F64.biased_exponent(bits) - 1022 - shift)
}

/// `value` times two to the `exponent`, rounded once.
pub(crate) fn scale(value: f64, exponent: i64) -> f64 {
    let (significand, own) = split(value);
    let total = exponent.saturating_add(own.into()).clamp(-1200, 1200) as i32;
    significand * power_of_two(total / 2) * power_of_two(total - total / 2)
}

/// The sum, with its last bit set if it is inexact, so that rounding it again to a narrower type rounds only once.
pub(crate) fn add_rounding_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    let b_part = sum - a;
    let error = (a - (sum - b_part)) + (b - b_part);
    if !sum.is_finite() || error == 0.0 || sum.to_bits() & 1 == 1 {
        sum
    } else if error > 0.0 {
        sum.next_up()
    } else {
        sum.next_down()
    }
}
