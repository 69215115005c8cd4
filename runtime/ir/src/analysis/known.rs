//! What is known of a value's bits. It is worked out once, from the operands, as each value is made.

use crate::types::low_bits;
use crate::{Extension, Function, Inst, Op, Type, Value};

/// Facts about an integer or pointer of at most 64 bits. None rests on a flag, since flags may be dropped.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Known {
    /// The bits of its type that are zero.
    pub zeros: u64,
    /// The bits that are one.
    pub ones: u64,
    /// How many of its top bits equal its sign: at least 1.
    pub sign_bits: u32,
}

impl Known {
    /// No facts.
    pub const NOTHING: Known = Known { zeros: 0, ones: 0, sign_bits: 1 };

    #[inline]
    fn new(ty: Type, zeros: u64, ones: u64, sign_bits: u32) -> Known {
        let (zeros, ones) = (zeros & ty.mask(), ones & ty.mask());
        let unused = 64u32.saturating_sub(ty.element_bits()) & 63;
        let leading = (zeros << unused).leading_ones().max((ones << unused).leading_ones());
        Known { zeros, ones, sign_bits: sign_bits.max(leading).min(ty.element_bits()).max(1) }
    }

    /// All the bits.
    pub fn constant(ty: Type, bits: u64) -> Known {
        Known::new(ty, !bits, bits, 1)
    }

    /// That the value, unsigned, is less than `limit`.
    pub fn below(ty: Type, limit: u64) -> Known {
        Known::at_most(ty, limit.saturating_sub(1))
    }

    fn at_most(ty: Type, most: u64) -> Known {
        Known::new(ty, !low_bits(64 - most.leading_zeros()), 0, 1)
    }

    /// That the value is a multiple of a power of two.
    pub fn multiple_of(power: u64) -> Known {
        Known { zeros: low_bits(power.max(1).trailing_zeros()), ..Known::NOTHING }
    }

    /// That the value is in the half-open range, which may wrap, as `!range` gives it.
    pub fn range(ty: Type, start: u64, end: u64) -> Known {
        let (first, last) = (start & ty.mask(), end.wrapping_sub(1) & ty.mask());
        let (low, high) = (Known::constant(ty, first), Known::constant(ty, last));
        if first <= last {
            let common = !low_bits(64 - (first ^ last).leading_zeros());
            Known::new(ty, !first & common, first & common, 1)
        } else if ty.signed(first) <= ty.signed(last) {
            Known { sign_bits: low.sign_bits.min(high.sign_bits), ..Known::NOTHING }
        } else {
            Known::NOTHING
        }
    }

    /// The facts of both, which describe one value.
    #[inline]
    pub fn both(self, other: Known) -> Known {
        Known {
            zeros: self.zeros | other.zeros,
            ones: self.ones | other.ones,
            sign_bits: self.sign_bits.max(other.sign_bits),
        }
    }

    /// The facts that hold of a value which is one or the other.
    #[inline]
    pub fn either(self, other: Known) -> Known {
        Known {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            sign_bits: self.sign_bits.min(other.sign_bits),
        }
    }

    /// The most that the value can be, unsigned. The least is `ones`.
    #[inline]
    pub fn max(self, ty: Type) -> u64 {
        !self.zeros & ty.mask()
    }

    /// The least and the most that the value can be, signed.
    pub fn signed_range(self, ty: Type) -> (i64, i64) {
        let sign = 1 << (ty.element_bits() - 1);
        let least = ty.signed(self.ones | (sign & !self.zeros));
        let most = ty.signed(self.max(ty) & (!sign | self.ones));
        let bound = low_bits(self.signed_bits(ty) - 1) as i64;
        (least.max(!bound), most.min(bound))
    }

    /// How many bits hold the value, unsigned.
    #[inline]
    pub fn unsigned_bits(self, ty: Type) -> u32 {
        64 - self.max(ty).leading_zeros()
    }

    /// How many bits hold the value, signed.
    #[inline]
    pub fn signed_bits(self, ty: Type) -> u32 {
        ty.element_bits().saturating_sub(self.sign_bits) + 1
    }

    /// Whether the sign bit is zero.
    #[inline]
    pub fn is_non_negative(self, ty: Type) -> bool {
        self.zeros >> ((ty.element_bits() - 1) & 63) & 1 != 0
    }

    /// How many of the lowest bits are zero.
    #[inline]
    pub fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    /// Whether every bit is known.
    #[inline]
    pub(crate) fn is_constant(self, ty: Type) -> bool {
        self.zeros | self.ones == ty.mask()
    }

    fn not(self) -> Known {
        Known { zeros: self.ones, ones: self.zeros, ..self }
    }

    /// A bit of the sum is known if both addends' are, and the carry is the same for the least and the most sum.
    fn sum(ty: Type, a: Known, b: Known, carry: u64) -> Known {
        let most = (!a.zeros).wrapping_add(!b.zeros).wrapping_add(carry);
        let least = a.ones.wrapping_add(b.ones).wrapping_add(carry);
        let carry_known = !(most ^ a.zeros ^ b.zeros) | (least ^ a.ones ^ b.ones);
        let known = (a.zeros | a.ones) & (b.zeros | b.ones) & carry_known;
        Known::new(ty, !least & known, least & known, a.sign_bits.min(b.sign_bits) - 1)
    }

    fn product(ty: Type, a: Known, b: Known) -> Known {
        let high = a.max(ty).checked_mul(b.max(ty)).map_or(0, |most| Known::at_most(ty, most).zeros);
        let signs = (ty.bits() + 1).saturating_sub(a.signed_bits(ty) + b.signed_bits(ty));
        Known::new(ty, high | low_bits(a.trailing_zeros() + b.trailing_zeros()), 0, signs)
    }

    fn shifted(op: Op, ty: Type, a: Known, amount: Known, amount_ty: Type) -> Known {
        let (least, exact) = (amount.ones.min(63) as u32, amount.is_constant(amount_ty));
        let arithmetic = |bits| (ty.signed(bits) >> least) as u64;
        match op {
            _ if least >= ty.bits() => Known::NOTHING,
            Op::SHL if exact => {
                Known::new(ty, a.zeros << least | low_bits(least), a.ones << least, a.sign_bits.saturating_sub(least))
            }
            Op::SHL => {
                let reach = a.unsigned_bits(ty) + amount.max(amount_ty).min(64) as u32;
                Known::new(ty, low_bits(a.trailing_zeros() + least) | !low_bits(reach), 0, 1)
            }
            Op::LSHR if exact => Known::new(ty, !(a.max(ty) >> least), a.ones >> least, 1),
            Op::LSHR => Known::at_most(ty, a.max(ty) >> least),
            _ if exact => Known::new(ty, arithmetic(a.zeros), arithmetic(a.ones), a.sign_bits + least),
            _ => Known { sign_bits: (a.sign_bits + least).min(ty.bits()), ..Known::NOTHING },
        }
    }

    fn resized(op: Op, ty: Type, a: Known, from: Type) -> Known {
        match op {
            _ if !from.fits_u64() || from.is_float() => Known::NOTHING,
            Op::ZEXT => Known::new(ty, !a.max(from), a.ones, 1),
            Op::SEXT => {
                let signs = a.sign_bits + ty.bits() - from.bits();
                Known::new(ty, from.signed(a.zeros) as u64, from.signed(a.ones) as u64, signs)
            }
            Op::HIGH_HALF => Known::new(ty, a.zeros >> 32, a.ones >> 32, a.sign_bits),
            _ => Known::new(ty, a.zeros, a.ones, (a.sign_bits + ty.bits()).saturating_sub(from.bits())),
        }
    }

    /// What follows from the operands of an instruction whose result is a scalar integer or pointer.
    #[inline]
    pub(crate) fn of(function: &Function, inst: &Inst) -> Known {
        let (ty, [x, y, z]) = (inst.ty, inst.inline);
        let known = |value: Value| function.known(value);
        let signs = |sign_bits: u32| Known::new(ty, 0, 0, sign_bits);
        let fewer_signs = || known(x).sign_bits.min(known(y).sign_bits);
        match inst.op {
            Op::ADD | Op::PTRADD => Known::sum(ty, known(x), known(y), 0),
            Op::SUB => Known::sum(ty, known(x), known(y).not(), 1),
            Op::MUL => Known::product(ty, known(x), known(y)),
            Op::AND => Known::new(ty, known(x).zeros | known(y).zeros, known(x).ones & known(y).ones, fewer_signs()),
            Op::OR => Known::new(ty, known(x).zeros & known(y).zeros, known(x).ones | known(y).ones, fewer_signs()),
            Op::XOR => {
                let (a, b) = (known(x), known(y));
                Known::new(ty, a.zeros & b.zeros | a.ones & b.ones, a.zeros & b.ones | a.ones & b.zeros, fewer_signs())
            }
            Op::SHL | Op::LSHR | Op::ASHR => Known::shifted(inst.op, ty, known(x), known(y), function.ty(y)),
            Op::ZEXT | Op::SEXT | Op::TRUNC | Op::BITCAST | Op::HIGH_HALF => {
                Known::resized(inst.op, ty, known(x), function.ty(x))
            }
            Op::JOIN_HALVES => {
                let (low, high) = (known(x), known(y));
                Known::new(ty, low.zeros | high.zeros << 32, low.ones | high.ones << 32, high.sign_bits)
            }
            Op::SELECT => known(y).either(known(z)),
            Op::UMIN => known(x).either(known(y)).both(Known::at_most(ty, known(x).max(ty).min(known(y).max(ty)))),
            Op::SMAX if known(x).is_non_negative(ty) || known(y).is_non_negative(ty) => {
                let most = known(x).signed_range(ty).1.max(known(y).signed_range(ty).1);
                known(x).either(known(y)).both(Known::at_most(ty, most as u64))
            }
            Op::UMAX | Op::SMIN | Op::SMAX => known(x).either(known(y)),
            Op::UMULH => {
                let most = u128::from(known(x).max(ty)) * u128::from(known(y).max(ty));
                Known::at_most(ty, (most >> ty.bits()) as u64)
            }
            Op::UDIV => Known::at_most(ty, known(x).max(ty) / known(y).ones.max(1)),
            Op::UREM => Known::at_most(ty, known(x).max(ty).min(known(y).max(ty).saturating_sub(1))),
            Op::SDIV => signs(known(x).sign_bits - 1),
            Op::SREM => signs(known(x).sign_bits.max(known(y).sign_bits)),
            Op::ABS if known(x).sign_bits > 1 => Known::at_most(ty, 1 << (known(x).signed_bits(ty) - 1)),
            Op::USUB_SAT => Known::at_most(ty, known(x).max(ty)),
            Op::CTPOP | Op::CTLZ | Op::CTTZ => Known::at_most(ty, ty.bits().into()),
            Op::LOAD => match inst.access().extension {
                Extension::None => Known::NOTHING,
                Extension::Zero => Known::at_most(ty, low_bits(inst.access().bytes * 8)),
                Extension::Sign => signs(ty.bits() + 1 - inst.access().bytes * 8),
            },
            _ => Known::NOTHING,
        }
    }
}
