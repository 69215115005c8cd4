//! Relocations, and applying them once sections have addresses.

use crate::{Error, Object, Place, elf};

/// A place in a section that awaits an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    /// Where the place is in its section.
    pub offset: u64,
    /// The index of the symbol, if the relocation has one.
    pub symbol: Option<u32>,
    /// The target's relocation type.
    pub kind: u32,
    /// A constant to add.
    pub addend: i64,
}

/// What one of a target's relocation types computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RelocationRule {
    /// The target's relocation type.
    pub kind: u32,
    /// The 64-bit value.
    pub formula: Formula,
    /// How far the value is shifted right.
    pub shift: u8,
    /// How many of its bytes are then written, least significant first.
    pub bytes: u8,
}

/// The value of a relocation, in the usual notation: Symbol, Addend, Place, GOT entry and load Base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// S + A.
    Absolute,
    /// S + A - P.
    PcRelative,
    /// G + A - P.
    GotPcRelative,
    /// B + A.
    BaseRelative,
}

const POINTER_BYTES: u8 = 8;

impl RelocationRule {
    pub(crate) fn find(rules: &[Self], kind: u32) -> Result<Self, Error> {
        rules.iter().copied().find(|rule| rule.kind == kind).ok_or(Error::UnknownRelocation(kind))
    }

    /// The type that computes a whole value by `formula`.
    pub(crate) fn kind_of(rules: &[Self], formula: Formula, shift: u8, bytes: u8) -> Option<u32> {
        let wanted = |rule: &&Self| (rule.formula, rule.shift, rule.bytes) == (formula, shift, bytes);
        rules.iter().find(wanted).map(|rule| rule.kind)
    }

    pub(crate) fn writes_pointer(self) -> bool {
        self.shift == 0 && self.bytes == POINTER_BYTES
    }

    pub(crate) fn pointer_kind(rules: &[Self], formula: Formula) -> Option<u32> {
        Self::kind_of(rules, formula, 0, POINTER_BYTES)
    }
}

impl Object {
    /// Gives each symbol that is reached through the GOT an entry, and points its references there.
    pub(crate) fn build_got(&mut self, rules: &[RelocationRule]) -> Result<(), Error> {
        let mut entries: Vec<Option<u32>> = vec![None; self.symbols.len()];
        for section in 0..self.sections.len() {
            if !self.sections[section].is_loaded() {
                continue;
            }
            for index in 0..self.sections[section].relocations.len() {
                let relocation = self.sections[section].relocations[index];
                let rule = RelocationRule::find(rules, relocation.kind)?;
                if rule.formula != Formula::GotPcRelative {
                    continue;
                }
                let unknown = Error::UnknownRelocation(relocation.kind);
                let kind = RelocationRule::kind_of(rules, Formula::PcRelative, rule.shift, rule.bytes);
                let pointer = RelocationRule::pointer_kind(rules, Formula::Absolute);
                let slot = relocation.symbol.and_then(|symbol| entries.get_mut(symbol as usize));
                let (Some(kind), Some(pointer), Some(slot)) = (kind, pointer, slot) else { return Err(unknown) };
                let symbol = Some(*slot.get_or_insert_with(|| self.add_got_entry(relocation.symbol, pointer)));
                self.sections[section].relocations[index] = Relocation { symbol, kind, ..relocation };
            }
        }
        Ok(())
    }

    fn add_got_entry(&mut self, symbol: Option<u32>, kind: u32) -> u32 {
        let index = self.section_named(".got");
        let got = &mut self.sections[index];
        got.align_to(POINTER_BYTES.into(), &[]);
        let offset = got.size();
        got.relocations.push(Relocation { offset, symbol, kind, addend: 0 });
        got.grow(POINTER_BYTES.into());
        let place = Place::Section(index as u32);
        self.symbols.push(crate::Symbol { place, value: offset, binding: elf::STB_LOCAL, ..Default::default() });
        self.symbols.len() as u32 - 1
    }

    pub(crate) fn symbol_of(&self, relocation: &Relocation) -> Result<Option<&crate::Symbol>, Error> {
        let missing = || Error::Malformed("a relocation names no symbol".into());
        relocation.symbol.map(|index| self.symbols.get(index as usize).ok_or_else(missing)).transpose()
    }

    /// S + A.
    pub(crate) fn target_of(&self, relocation: &Relocation) -> Result<u64, Error> {
        let address = match self.symbol_of(relocation)? {
            None => 0,
            Some(symbol) => match self.address_of(symbol) {
                Some(address) => address,
                None if symbol.binding == elf::STB_WEAK => 0,
                None => return Err(Error::Undefined(symbol.name.clone())),
            },
        };
        Ok(address.wrapping_add_signed(relocation.addend))
    }

    /// Writes a relocation's value into its section.
    pub(crate) fn apply(
        &mut self,
        section: usize,
        relocation: &Relocation,
        rule: RelocationRule,
        base: u64,
    ) -> Result<(), Error> {
        let place = self.sections[section].address.wrapping_add(relocation.offset);
        let value = match rule.formula {
            Formula::Absolute => self.target_of(relocation)?,
            Formula::PcRelative => self.target_of(relocation)?.wrapping_sub(place),
            Formula::BaseRelative => base.wrapping_add_signed(relocation.addend),
            Formula::GotPcRelative => return Err(Error::UnknownRelocation(rule.kind)),
        };
        let bytes = usize::from(rule.bytes);
        let field = self.sections[section].data.get_mut(relocation.offset as usize..).and_then(|r| r.get_mut(..bytes));
        let field = field.ok_or_else(|| Error::Malformed("a relocation lies outside its section".into()))?;
        field.copy_from_slice(&(value >> rule.shift).to_le_bytes()[..bytes]);
        Ok(())
    }
}
