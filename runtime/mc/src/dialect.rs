//! What a target says in Rust, because tables cannot.

use crate::tables::Part;
use crate::{Cursor, Error, Inst, Mismatch, Subtarget};

/// A target's own rules and syntaxes. A routine is given by its index among the `Routine` records.
pub trait Dialect: Sync {
    /// Checks the rules that span operands. `partner` is the second half of the word, if it has two.
    fn check(&self, subtarget: &Subtarget, inst: &Inst, partner: Option<&Inst>) -> Result<(), Error>;

    /// Writes an immediate.
    fn print(&self, routine: usize, parts: Parts<'_>, value: u32, out: &mut String);

    /// Reads an immediate.
    fn parse(&self, routine: usize, parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<i64, Mismatch>;
}

/// For a target that has no such rules and no routines.
impl Dialect for () {
    fn check(&self, _: &Subtarget, _: &Inst, _: Option<&Inst>) -> Result<(), Error> {
        Ok(())
    }

    fn print(&self, _: usize, _: Parts<'_>, value: u32, out: &mut String) {
        crate::spelling::push_decimal(out, value.into());
    }

    fn parse(&self, _: usize, _: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<i64, Mismatch> {
        cursor.integer_in(0, u32::MAX.into())
    }
}

/// The parts that a routine's number has on one subtarget.
#[derive(Clone, Copy, Debug)]
pub struct Parts<'a> {
    pub(crate) subtarget: &'a Subtarget,
    pub(crate) parts: &'static [Part],
}

impl<'a> Parts<'a> {
    fn present(self) -> impl Iterator<Item = &'static Part> + use<'a> {
        self.parts.iter().filter(move |part| self.subtarget.meets(part.when))
    }

    fn pieces(self, name: &str) -> impl Iterator<Item = &'static Part> {
        self.present().filter(move |part| part.name == name)
    }

    /// Their names, in order.
    pub fn names(self) -> impl Iterator<Item = &'static str> + use<'a> {
        let mut last = "";
        self.present().map(|part| part.name).filter(move |&name| std::mem::replace(&mut last, name) != name)
    }

    /// Whether there is a part of this name.
    pub fn has(self, name: &str) -> bool {
        self.pieces(name).next().is_some()
    }

    /// The greatest value that a part holds: 0 if there is no such part.
    pub fn max(self, name: &str) -> u32 {
        self.get(name, u32::MAX)
    }

    /// The word in which every part is at its greatest.
    pub fn all_ones(self) -> u32 {
        self.present().fold(0, |word, part| word | !(!0 << part.width) << part.low)
    }

    /// A part of `word`.
    pub fn get(self, name: &str, word: u32) -> u32 {
        let step = |(value, at), part: &Part| (value | (word >> part.low & !(!0 << part.width)) << at, at + part.width);
        self.pieces(name).fold((0, 0), step).0
    }

    /// `word` with a part changed to as much of `value` as it holds.
    #[must_use]
    pub fn with(self, name: &str, word: u32, value: u32) -> u32 {
        let step = |(word, value): (u32, u32), part: &Part| {
            let mask = !(!0 << part.width);
            (word & !(mask << part.low) | (value & mask) << part.low, value >> part.width)
        };
        self.pieces(name).fold((word, value), step).0
    }

    /// The names that a part has for its values.
    pub fn values(self, name: &str) -> impl Iterator<Item = (&'static str, u32)> {
        let names = self.pieces(name).flat_map(|part| part.names);
        names.filter(move |row| self.subtarget.meets(row.2)).map(|row| (row.0, row.1))
    }

    /// The name that is printed for a part's value.
    pub fn name_of(self, name: &str, value: u32) -> Option<&'static str> {
        self.values(name).find(|row| row.1 == value).map(|row| row.0)
    }

    /// Reads a part's value: one of its names, or a number that it holds.
    pub fn parse(self, name: &str, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
        let word = cursor.peek_word();
        if let Some((_, value)) = self.values(name).find(|row| !word.is_empty() && row.0 == word) {
            cursor.word();
            return Ok(value);
        }
        let elsewhere = self.parts.iter().flat_map(|part| part.names).any(|row| !word.is_empty() && row.0 == word);
        if elsewhere {
            return Err(cursor.mismatch("this name cannot be used here on this processor"));
        }
        cursor.integer_in(0, self.max(name).into()).map(|value| value as u32)
    }
}
