//! What an instruction asks of each operand.

use crate::{FileSet, Modifier, Reg};

/// What a number's bits stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// An integer, or just bits.
    Int,
    /// An IEEE 754 number.
    Float,
    /// The high half of a 32-bit float.
    BFloat,
}

/// The type of an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ValueType {
    /// The kind of each element.
    pub scalar: Scalar,
    /// The width of each element.
    pub bits: u8,
    /// How many elements it has.
    pub count: u8,
}

#[allow(missing_docs)]
impl ValueType {
    pub const I1: Self = Self::new(Scalar::Int, 1, 1);
    pub const I16: Self = Self::new(Scalar::Int, 16, 1);
    pub const I32: Self = Self::new(Scalar::Int, 32, 1);
    pub const I64: Self = Self::new(Scalar::Int, 64, 1);
    pub const F16: Self = Self::new(Scalar::Float, 16, 1);
    pub const BF16: Self = Self::new(Scalar::BFloat, 16, 1);
    pub const F32: Self = Self::new(Scalar::Float, 32, 1);
    pub const F64: Self = Self::new(Scalar::Float, 64, 1);

    /// `count` elements of `bits` bits.
    pub const fn new(scalar: Scalar, bits: u8, count: u8) -> Self {
        Self { scalar, bits, count }
    }
}

/// What an operand may be, apart from a register.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Accepts(pub u8);

impl Accepts {
    /// One of the constants that have a code of their own.
    pub const INLINE: Self = Self(1);
    /// Any constant or symbol, in a word after the instruction.
    pub const LITERAL: Self = Self(2);
    /// A number, held in the operand's own field.
    pub const IMMEDIATE: Self = Self(4);
    /// A branch target.
    pub const LABEL: Self = Self(8);
    /// [`Operand::None`](crate::Operand::None).
    pub const NONE: Self = Self(16);

    /// Whether any of `other` is accepted.
    pub const fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// What one operand of an instruction is and may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandInfo {
    /// Its name in the definitions.
    pub name: &'static str,
    /// It is a result.
    pub is_def: bool,
    /// Its type. A lane mask is an `i1`.
    pub ty: ValueType,
    /// Its size in units. A lane mask's is 0 in the [`Isa`](crate::Isa), and the wave's from a
    /// [`Subtarget`](crate::Subtarget).
    pub size: u8,
    /// The files that its register may be in.
    pub files: FileSet,
    /// What else it may be.
    pub accepts: Accepts,
    /// The one register that it can be, if the encoding leaves no choice.
    pub fixed: Option<Reg>,
    /// For an input, the result that must be in the same register.
    pub tied_to: Option<u8>,
    /// The result is written before all inputs have been read.
    pub early_clobber: bool,
    /// The result is a lane mask whose inactive lanes are zero.
    pub masked_by_exec: bool,
    /// Which bit is this operand's in the modifiers that have one for each source.
    pub modifier_bit: u8,
    /// A bit for the id of each such modifier that it takes.
    pub modifiers: u8,
    /// Its index among the target's kinds of constant.
    pub constants: u8,
}

impl OperandInfo {
    /// Whether a modifier such as negation can be applied to it.
    pub const fn takes(&self, modifier: Modifier) -> bool {
        modifier.id < 8 && self.modifiers >> modifier.id & 1 != 0
    }

    /// Whether it is a bit for each lane.
    pub fn is_lane_mask(&self) -> bool {
        self.ty == ValueType::I1
    }
}
