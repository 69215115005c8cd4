//! Whether a result is near enough to what the source gives.

use opsmith_generator::model::operation::{Element, Type};

use super::samples::least_normal;

/// How near a float must be. An integer is always exact.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Tolerance {
    /// The same bits, even of a NaN.
    Bits,
    /// So many representable values away. Any NaN stands for any other, and with 0 a zero keeps its sign.
    Ulps(u64),
    /// Right to about three digits, on operands of an ordinary size.
    Roughly,
}

#[derive(Clone, Copy)]
pub struct Judge {
    pub ty: Type,
    pub tolerance: Tolerance,
    /// A denormal stands for zero.
    pub flushes: bool,
}

impl Judge {
    pub fn accepts(self, expected: u64, actual: u64) -> bool {
        let element = |whole: u64, index: u32| whole >> (index * self.ty.element.bits()) & self.ty.element.mask();
        let is_near = |index| self.is_near(element(expected, index), element(actual, index));
        expected == actual || self.ty.is_float() && (0..self.ty.count.into()).all(is_near)
    }

    fn is_near(self, expected: u64, actual: u64) -> bool {
        let ty = self.ty.element;
        let flushed = |bits: u64| match self.flushes && bits & !ty.sign_bit() < least_normal(ty) {
            true => bits & ty.sign_bit(),
            false => bits,
        };
        let rank = |bits: u64| i128::from(bits & !ty.sign_bit()) * if bits & ty.sign_bit() == 0 { 1 } else { -1 };
        let is_within = |ulps: u64| {
            let pairs = [(expected, actual), (flushed(expected), flushed(actual))];
            pairs.into_iter().any(|(a, b)| rank(a).abs_diff(rank(b)) <= ulps.into())
        };
        let (wanted, got) = (ty.to_f64(expected), ty.to_f64(actual));
        match self.tolerance {
            Tolerance::Bits => expected == actual,
            _ if wanted.is_nan() || got.is_nan() => wanted.is_nan() && got.is_nan(),
            Tolerance::Ulps(0) => flushed(expected) == flushed(actual),
            Tolerance::Ulps(ulps) => is_within(ulps),
            Tolerance::Roughly => is_within(2) || (wanted - got).abs() <= wanted.abs().max(1.0) / 1024.0,
        }
    }
}

/// The value, with each signalling NaN in it made quiet.
pub fn quieted(ty: Type, bits: u64) -> u64 {
    let shifts = (0..u32::from(ty.count)).map(|index| index * ty.element.bits());
    let nans = shifts.filter(|shift| ty.is_float() && ty.element.to_f64(bits >> shift & ty.element.mask()).is_nan());
    nans.fold(bits, |bits, shift| bits | least_normal(ty.element) >> 1 << shift)
}

/// A value as a number and as bits.
pub fn show(ty: Type, bits: u64) -> String {
    match ty.element {
        _ if ty.count > 1 => format!("{bits:#x}"),
        Element::Int(1) => bits.to_string(),
        Element::Int(_) if bits < 10 => bits.to_string(),
        element @ Element::Int(_) => format!("{} ({bits:#x})", element.signed(bits)),
        Element::F64 => format!("{:?} ({bits:#x})", f64::from_bits(bits)),
        element => format!("{:?} ({bits:#x})", element.to_f64(bits) as f32),
    }
}
