//! One machine instruction.

use std::fmt;
use std::ops::{Deref, DerefMut};

use crate::{Modifier, Modifiers, Reg};

/// One instruction with one meaning, on every generation and in every form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Opcode(pub u16);

/// The pseudo-instructions that every target has. Their operands are given by use, not by the tables.
impl Opcode {
    /// Copies a register or a constant.
    pub const COPY: Self = Self(0);
    /// Chooses a value by predecessor.
    pub const PHI: Self = Self(1);
    /// Defines a register with no particular value.
    pub const UNDEF: Self = Self(2);
    /// Builds a tuple from its pieces.
    pub const PACK: Self = Self(3);
    /// Defines the pieces of a tuple.
    pub const SPLIT: Self = Self(4);
    /// Defines a function's inputs.
    pub const ENTRY: Self = Self(5);
    /// Stores a register to a spill slot.
    pub const SPILL: Self = Self(6);
    /// Loads a register from a spill slot.
    pub const RELOAD: Self = Self(7);

    /// The opcode as an index into a table.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// One of the ways to write an instruction: a shorter encoding, say, or an addressing mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(pub u8);

impl Form {
    /// The form of pseudo-instructions, and of instructions that have only one.
    pub const PLAIN: Self = Self(0);
}

/// How a symbol's address enters an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Relocation(pub u8);

impl Relocation {
    /// The symbol's value, written with no specifier.
    pub const PLAIN: Self = Self(0);
}

/// A value that the assembler or the linker fills in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol {
    /// An index into the owner's table of symbols or expressions.
    pub id: u32,
    /// Which part of the address, and relative to what.
    pub relocation: Relocation,
    /// Added to the address.
    pub addend: i32,
}

/// An operand of a machine instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Left out, as the address register of a form that has none.
    #[default]
    None,
    /// A register or a tuple of them.
    Reg(Reg),
    /// A constant's bits as the instruction sees them, sign- or zero-extended. The encoder picks the shortest way.
    Imm(i64),
    /// The same, but in the literal word even if a shorter way exists.
    Literal(i64),
    /// A block of the [`Listing`](crate::Listing), or a label of the assembler.
    Label(u32),
    /// A symbol's address, in the literal word.
    Symbol(Symbol),
}

impl Operand {
    /// The register, if it is one.
    pub const fn reg(self) -> Option<Reg> {
        match self {
            Self::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    /// The constant's bits, if it is one.
    pub const fn imm(self) -> Option<i64> {
        match self {
            Self::Imm(value) | Self::Literal(value) => Some(value),
            _ => None,
        }
    }
}

impl From<Reg> for Operand {
    fn from(reg: Reg) -> Self {
        Self::Reg(reg)
    }
}

impl From<i64> for Operand {
    fn from(value: i64) -> Self {
        Self::Imm(value)
    }
}

/// The most operands that a real instruction may have.
pub const MAX_OPERANDS: usize = 6;

/// An instruction's operands, results first. It dereferences to a slice.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Operands {
    items: [Operand; MAX_OPERANDS],
    len: u8,
}

impl Operands {
    /// Appends an operand.
    ///
    /// # Panics
    /// If there are [`MAX_OPERANDS`] already.
    pub fn push(&mut self, operand: Operand) {
        self.items[usize::from(self.len)] = operand;
        self.len += 1;
    }
}

impl Deref for Operands {
    type Target = [Operand];

    fn deref(&self) -> &[Operand] {
        &self.items[..usize::from(self.len)]
    }
}

impl DerefMut for Operands {
    fn deref_mut(&mut self) -> &mut [Operand] {
        &mut self.items[..usize::from(self.len)]
    }
}

impl FromIterator<Operand> for Operands {
    fn from_iter<I: IntoIterator<Item = Operand>>(operands: I) -> Self {
        let mut list = Self::default();
        operands.into_iter().for_each(|operand| list.push(operand));
        list
    }
}

impl fmt::Debug for Operands {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// A machine instruction on physical registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    /// What it does.
    pub opcode: Opcode,
    /// How it is written.
    pub form: Form,
    /// Its results and then its inputs: the same list in every form.
    pub operands: Operands,
    /// Everything else that varies.
    pub modifiers: Modifiers,
    /// The rule that selected it.
    pub origin: Origin,
}

/// The index of the rule that selected an instruction, if one did. It is no part of the instruction, so all compare equal.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Origin(u16);

impl Origin {
    /// The rule with this index.
    pub const fn rule(index: u16) -> Self {
        Self(index + 1)
    }

    /// The rule's index.
    pub fn index(self) -> Option<usize> {
        usize::from(self.0).checked_sub(1)
    }
}

impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::hash::Hash for Origin {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Inst {
    /// An instruction with no modifiers.
    ///
    /// # Panics
    /// If there are more than [`MAX_OPERANDS`] operands.
    pub fn new(opcode: Opcode, form: Form, operands: &[Operand]) -> Self {
        let operands = operands.iter().copied().collect();
        Self { opcode, form, operands, modifiers: Modifiers::default(), origin: Origin::default() }
    }

    /// The same instruction with one modifier changed.
    #[must_use]
    pub fn with(mut self, modifier: Modifier, value: i64) -> Self {
        self.modifiers.set(modifier, value);
        self
    }
}
