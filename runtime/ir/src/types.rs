//! The types of values. Aggregates are not among them: the reader splits those into their members.

use std::fmt;

/// What a scalar, or each element of a vector, is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// No value.
    Void,
    /// An integer of any width.
    Int,
    /// An IEEE float of 16, 32 or 64 bits.
    Float,
    /// The upper half of an `f32`.
    BFloat,
    /// A pointer, which knows its address space and its width.
    Pointer,
}

/// A scalar or vector type, packed into a word. A vector of one element is that element.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(u32);

const BITS_SHIFT: u32 = 3;
const SPACE_SHIFT: u32 = 14;
const LANES_SHIFT: u32 = 22;

#[allow(missing_docs)]
impl Type {
    pub const VOID: Type = Type(0);
    pub const I1: Type = Type::int(1);
    pub const I8: Type = Type::int(8);
    pub const I16: Type = Type::int(16);
    pub const I32: Type = Type::int(32);
    pub const I64: Type = Type::int(64);
    pub const F16: Type = Type::scalar(Kind::Float, 16);
    pub const BF16: Type = Type::scalar(Kind::BFloat, 16);
    pub const F32: Type = Type::scalar(Kind::Float, 32);
    pub const F64: Type = Type::scalar(Kind::Float, 64);
}

impl Type {
    /// The width of the widest integer.
    pub const MAX_BITS: u32 = (1 << (SPACE_SHIFT - BITS_SHIFT)) - 1;
    /// The length of the longest vector.
    pub const MAX_LANES: u32 = 1 << (32 - LANES_SHIFT);

    const fn scalar(kind: Kind, bits: u32) -> Type {
        debug_assert!(bits <= Type::MAX_BITS);
        Type(kind as u32 | bits << BITS_SHIFT)
    }

    /// The integer type of `bits` bits.
    pub const fn int(bits: u32) -> Type {
        Type::scalar(Kind::Int, bits)
    }

    /// A pointer of `bits` bits into an address space.
    pub const fn pointer(space: u8, bits: u32) -> Type {
        Type(Type::scalar(Kind::Pointer, bits).0 | (space as u32) << SPACE_SHIFT)
    }

    /// A vector of `lanes` elements of this type's element type.
    pub const fn vector(self, lanes: u32) -> Type {
        debug_assert!(lanes >= 1 && lanes <= Type::MAX_LANES);
        Type(self.element().0 | (lanes - 1) << LANES_SHIFT)
    }

    /// The type of a vector's elements, or the scalar itself.
    pub const fn element(self) -> Type {
        Type(self.0 & ((1 << LANES_SHIFT) - 1))
    }

    /// The number of elements: 1 for a scalar.
    pub const fn lanes(self) -> u32 {
        (self.0 >> LANES_SHIFT) + 1
    }

    /// What the scalar or each element is.
    pub const fn kind(self) -> Kind {
        match self.0 & 7 {
            1 => Kind::Int,
            2 => Kind::Float,
            3 => Kind::BFloat,
            4 => Kind::Pointer,
            _ => Kind::Void,
        }
    }

    /// The width of the scalar or of each element.
    pub const fn element_bits(self) -> u32 {
        self.0 >> BITS_SHIFT & Type::MAX_BITS
    }

    /// The width of the whole value.
    pub const fn bits(self) -> u32 {
        self.element_bits() * self.lanes()
    }

    /// The number of bytes that a store of this type writes.
    pub const fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    /// The address space of a pointer.
    pub const fn space(self) -> u8 {
        (self.0 >> SPACE_SHIFT) as u8
    }

    /// Whether it has more than one element.
    pub const fn is_vector(self) -> bool {
        self.0 >> LANES_SHIFT != 0
    }

    /// Whether it is an integer or a vector of them.
    pub const fn is_int(self) -> bool {
        self.0 & 7 == Kind::Int as u32
    }

    /// Whether it is a float of any format, or a vector of them.
    pub const fn is_float(self) -> bool {
        self.0 & 7 == Kind::Float as u32 || self.0 & 7 == Kind::BFloat as u32
    }

    /// Whether it is a pointer or a vector of them.
    pub const fn is_pointer(self) -> bool {
        self.0 & 7 == Kind::Pointer as u32
    }

    /// Whether it is a scalar of at most 64 bits, as constants are.
    pub const fn fits_u64(self) -> bool {
        self.0 & (u32::MAX << LANES_SHIFT | Type::MAX_BITS << BITS_SHIFT) <= 64 << BITS_SHIFT
    }

    /// The integer type of the same shape.
    pub const fn as_int(self) -> Type {
        Type::int(self.element_bits()).vector(self.lanes())
    }

    /// Ones in the bits of an element, or in all 64 if it is wider.
    pub const fn mask(self) -> u64 {
        low_bits(self.element_bits())
    }

    /// Reads an element's bits as a signed number.
    pub const fn signed(self, bits: u64) -> i64 {
        let unused = 64u32.saturating_sub(self.element_bits()) & 63;
        (bits << unused) as i64 >> unused
    }

    /// The width of a float's fraction.
    pub(crate) const fn fraction_bits(self) -> u32 {
        match (self.kind(), self.element_bits()) {
            (Kind::BFloat, _) => 7,
            (_, 16) => 10,
            (_, 32) => 23,
            _ => 52,
        }
    }

    /// A number that no other type has.
    pub const fn key(self) -> u32 {
        self.0
    }
}

/// Ones in the lowest `count` bits.
pub(crate) const fn low_bits(count: u32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// As LLVM spells it.
impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_vector() {
            return write!(out, "<{} x {}>", self.lanes(), self.element());
        }
        match (self.kind(), self.element_bits()) {
            (Kind::Void, _) => out.write_str("void"),
            (Kind::Int, bits) => write!(out, "i{bits}"),
            (Kind::Float, 16) => out.write_str("half"),
            (Kind::Float, 32) => out.write_str("float"),
            (Kind::Float, _) => out.write_str("double"),
            (Kind::BFloat, _) => out.write_str("bfloat"),
            (Kind::Pointer, _) if self.space() == 0 => out.write_str("ptr"),
            (Kind::Pointer, _) => write!(out, "ptr addrspace({})", self.space()),
        }
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
