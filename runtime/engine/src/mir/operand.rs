//! Virtual registers and operands.

use opsmith_mc::{Reg, RegisterFile, Symbol};

use super::BlockId;

/// A virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VReg(pub u32);

impl VReg {
    /// The register's position in [`Function::vregs`](super::Function::vregs).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// A use of `size` units of the register, starting `offset` units in.
    #[inline]
    pub fn part(self, offset: u8, size: u8) -> Operand {
        Operand::Use(Virtual { offset, size, ..Virtual::whole(self) })
    }

    /// The register, required to be in `reg` at this operand.
    #[inline]
    pub fn fixed(self, reg: Reg) -> Operand {
        Operand::Use(Virtual { unit: reg.unit, ..Virtual::whole(self) })
    }
}

/// What kind of place holds a virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class {
    /// The register file.
    pub file: RegisterFile,
    /// The number of consecutive units.
    pub size: u8,
    /// Whether the value is a spilled one, which lives in the slots that back `file`.
    pub spilled: bool,
}

impl Class {
    /// `size` consecutive units of `file`.
    pub const fn new(file: RegisterFile, size: u8) -> Self {
        Self { file, size, spilled: false }
    }
}

/// What a function knows about one of its virtual registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VRegInfo {
    /// Its file and size.
    pub class: Class,
    /// The first unit of a register that would be a good place for it.
    pub hint: Option<u16>,
}

/// One mention of a virtual register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Virtual {
    /// The register.
    pub reg: VReg,
    /// The first physical unit of this operand, or [`Virtual::ANYWHERE`]. The allocator honours it and fills it in.
    pub unit: u16,
    /// The first unit of `reg` that a use reads.
    pub offset: u8,
    /// How many units a use reads, or 0 for all of `reg`.
    pub size: u8,
    /// Set by liveness: nothing reads the value after this instruction.
    pub last: bool,
    /// The result must not overlap a source, though the instruction's table does not say so.
    pub early_clobber: bool,
    /// An early-clobber result may have exactly the registers of this source.
    pub accumulates: bool,
}

impl Virtual {
    /// The `unit` of an operand that has no fixed place.
    pub const ANYWHERE: u16 = u16::MAX;

    /// All of `reg`, anywhere.
    #[inline]
    pub const fn whole(reg: VReg) -> Self {
        Self { reg, unit: Self::ANYWHERE, offset: 0, size: 0, last: false, early_clobber: false, accumulates: false }
    }

    /// Whether the operand has its physical register.
    #[inline]
    pub fn is_fixed(self) -> bool {
        self.unit != Self::ANYWHERE
    }
}

/// An operand of a machine instruction. It says itself whether it is read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// An optional operand that is left out.
    None,
    /// Any register of the right class will do.
    Undef,
    /// Reads a virtual register, or a part of one.
    Use(Virtual),
    /// Writes a whole virtual register.
    Def(Virtual),
    /// Reads a reserved physical register.
    Read(Reg),
    /// Writes a reserved physical register, or clobbers allocatable ones.
    Write(Reg),
    /// A constant's bits.
    Imm(i64),
    /// A branch target.
    Block(BlockId),
    /// A relocated address.
    Symbol(Symbol),
    /// The address of this byte of the [`Frame`](super::Frame). Only `COPY` takes it.
    Slot(u32),
}

impl Operand {
    /// The same register as a result.
    #[inline]
    pub fn written(self) -> Self {
        match self {
            Self::Use(v) => Self::Def(v),
            Self::Read(reg) => Self::Write(reg),
            other => other,
        }
    }

    /// The virtual register that this reads or writes.
    #[inline]
    pub fn vreg(self) -> Option<VReg> {
        match self {
            Self::Use(v) | Self::Def(v) => Some(v.reg),
            _ => None,
        }
    }

    /// Whether this is a result.
    #[inline]
    pub fn is_def(self) -> bool {
        matches!(self, Self::Def(_) | Self::Write(_))
    }

    /// `size` units of a source, starting `offset` units in. A unit of a constant is 32 bits, sign-extended.
    pub fn part(self, offset: u8, size: u8) -> Self {
        match self {
            Self::Use(v) => Self::Use(Virtual { offset: v.offset + offset, size, unit: Virtual::ANYWHERE, ..v }),
            Self::Read(reg) => Self::Read(Reg { unit: reg.unit + u16::from(offset), size }),
            Self::Imm(bits) => {
                let rest = bits >> (32 * u32::from(offset)).min(63);
                Self::Imm(if size == 1 { i64::from(rest as i32) } else { rest })
            }
            other => other,
        }
    }
}

impl From<VReg> for Operand {
    #[inline]
    fn from(reg: VReg) -> Self {
        Self::Use(Virtual::whole(reg))
    }
}

impl From<Reg> for Operand {
    #[inline]
    fn from(reg: Reg) -> Self {
        Self::Read(reg)
    }
}

impl From<i64> for Operand {
    #[inline]
    fn from(bits: i64) -> Self {
        Self::Imm(bits)
    }
}

impl From<i32> for Operand {
    #[inline]
    fn from(bits: i32) -> Self {
        Self::Imm(bits.into())
    }
}

impl From<u32> for Operand {
    #[inline]
    fn from(bits: u32) -> Self {
        Self::Imm(bits.into())
    }
}

impl From<BlockId> for Operand {
    #[inline]
    fn from(block: BlockId) -> Self {
        Self::Block(block)
    }
}

impl From<Symbol> for Operand {
    #[inline]
    fn from(symbol: Symbol) -> Self {
        Self::Symbol(symbol)
    }
}
