//! Physical registers.

use std::ops::Range;

/// A register, or a tuple of neighbours. Units are numbered in one space for all files and generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg {
    /// Its first unit.
    pub unit: u16,
    /// How many units it covers.
    pub size: u8,
}

impl Reg {
    /// `size` units, from `unit` on.
    pub const fn new(unit: u16, size: u8) -> Self {
        Self { unit, size }
    }

    /// The unit after its last.
    pub const fn end(self) -> u16 {
        self.unit + self.size as u16
    }

    /// The units that it covers.
    pub const fn units(self) -> Range<u16> {
        self.unit..self.end()
    }

    /// `size` of its units, skipping `offset`.
    #[must_use]
    pub const fn part(self, offset: u8, size: u8) -> Self {
        Self { unit: self.unit + offset as u16, size }
    }

    /// Whether they share a unit.
    pub const fn overlaps(self, other: Self) -> bool {
        self.unit < other.end() && other.unit < self.end()
    }

    /// Whether it covers all of `other`.
    pub const fn contains(self, other: Self) -> bool {
        self.unit <= other.unit && other.end() <= self.end()
    }
}

/// A run of units that operands take or refuse as a whole. The allocatable files have the lowest numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegisterFile(pub u8);

/// A set of register files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FileSet(pub u16);

impl FileSet {
    /// Whether `file` is in the set.
    pub const fn contains(self, file: RegisterFile) -> bool {
        self.0 >> file.0 & 1 != 0
    }

    /// Whether there is no file in it.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Its files, lowest number first.
    pub fn iter(self) -> impl Iterator<Item = RegisterFile> {
        (0..u16::BITS as u8).map(RegisterFile).filter(move |&file| self.contains(file))
    }
}

/// What a register file is like.
#[derive(Clone, Copy, Debug)]
pub struct RegisterFileInfo {
    /// Its record's name.
    pub name: &'static str,
    /// What a message calls one of its registers, with the article.
    pub description: &'static str,
    /// What its registers' numbers follow in assembly; empty if they only have names.
    pub prefix: &'static str,
    /// Another prefix that is read, but never printed.
    pub other_prefix: &'static str,
    /// Its first unit.
    pub first: u16,
    /// How many units it has on the generation with the most.
    pub count: u16,
    /// Each lane has its own value.
    pub per_lane: bool,
    /// The register allocator hands it out.
    pub allocatable: bool,
    /// A tuple starts at a multiple of its size rounded up to a power of two, or of this if it is less.
    pub alignment: u8,
    /// With this feature, that other limit holds instead.
    pub stricter_alignment: Option<(crate::Feature, u8)>,
}

impl RegisterFileInfo {
    /// The tuple of `size` registers from number `index` on.
    pub const fn reg(&self, index: u16, size: u8) -> Reg {
        Reg { unit: self.first + index, size }
    }

    /// Whether the register starts in this file.
    pub const fn contains(&self, reg: Reg) -> bool {
        reg.unit.wrapping_sub(self.first) < self.count
    }
}
