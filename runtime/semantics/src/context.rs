//! What a primitive knows besides its operands.

/// The type of a scalar value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// An integer of 1 to 64 bits.
    Int(u8),
    /// IEEE 754 binary16.
    F16,
    /// The upper half of a binary32.
    BF16,
    /// IEEE 754 binary32.
    F32,
    /// IEEE 754 binary64.
    F64,
}

impl Type {
    /// The size in bits.
    #[inline(always)]
    pub const fn bits(self) -> u32 {
        match self {
            Type::Int(bits) => bits as u32,
            Type::F16 | Type::BF16 => 16,
            Type::F32 => 32,
            Type::F64 => 64,
        }
    }

    /// A one in each bit that a value of this type has.
    #[inline(always)]
    pub const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The highest bit.
    #[inline(always)]
    pub const fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    /// Reads a value of this type as a two's complement integer.
    #[inline(always)]
    pub const fn signed(self, value: u64) -> i64 {
        let unused = 64 - self.bits();
        ((value << unused) as i64) >> unused
    }
}

/// Whether denormals are kept, or flushed to a zero of the same sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Denormals {
    /// Denormal operands are kept.
    pub inputs: bool,
    /// Denormal results are kept.
    pub outputs: bool,
}

impl Denormals {
    /// As IEEE 754 has it.
    pub const KEEP: Denormals = Denormals { inputs: true, outputs: true };
    /// Flushed on the way in and on the way out.
    pub const FLUSH: Denormals = Denormals { inputs: false, outputs: false };
}

/// The floating-point mode. Rounding is always to nearest, ties to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mode {
    /// Denormals of `f32` and `bf16`.
    pub f32: Denormals,
    /// Denormals of `f16` and `f64`.
    pub others: Denormals,
    /// `minnum` and `maxnum` give a NaN when an operand is a signalling NaN.
    pub ieee: bool,
    /// `saturate` turns a NaN into zero.
    pub dx10_clamp: bool,
}

impl Mode {
    /// Keeps every denormal and heeds signalling NaNs.
    pub const IEEE: Mode = Mode { f32: Denormals::KEEP, others: Denormals::KEEP, ieee: true, dx10_clamp: true };

    /// What happens to the denormals of a type.
    #[inline(always)]
    pub const fn denormals(self, ty: Type) -> Denormals {
        match ty {
            Type::F32 | Type::BF16 => self.f32,
            _ => self.others,
        }
    }
}

/// The types and the mode under which a primitive is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Context {
    /// The type of the result.
    pub result: Type,
    /// The type of the first operand that is not of the result's type, if there is one; else the result's.
    pub operand: Type,
    /// The floating-point mode.
    pub mode: Mode,
}

impl Context {
    /// The context of an operation with these types.
    pub fn new(result: Type, operands: &[Type], mode: Mode) -> Context {
        Context { result, operand: operands.iter().copied().find(|&ty| ty != result).unwrap_or(result), mode }
    }
}
