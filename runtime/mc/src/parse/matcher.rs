//! Reading a statement as one particular encoding.

use crate::cursor::is_same;
use crate::encode::Word;
use crate::encoding::Resolved;
use crate::error::Problem;
use crate::tables::{ModifierSlot, Notation, Place, Spelling};
use crate::{Cursor, Error, Inst, MAX_OPERANDS, Mismatch, Operand, Reg, Subtarget};

/// The most modifiers whose places are remembered for messages.
const REMEMBERED: usize = 8;
pub(super) const NO_SUCH_MODIFIER: &str = "the instruction has no such modifier on this processor";

/// Where the parts of an instruction were written.
#[derive(Clone, Copy)]
pub(super) struct Places {
    mnemonic: usize,
    operands: [usize; MAX_OPERANDS],
    modifiers: [(u8, u32); REMEMBERED],
    modifier_count: usize,
}

impl Places {
    pub fn locate(&self, error: Error) -> Mismatch {
        let modifiers = &self.modifiers[..self.modifier_count];
        let at_modifier = error.modifier.and_then(|modifier| modifiers.iter().find(|(id, _)| *id == modifier.id));
        let at_operand = error.operand().and_then(|index| self.operands.get(index).copied());
        Mismatch::new(at_operand.or(at_modifier.map(|it| it.1 as usize)).unwrap_or(self.mnemonic), error.problem)
    }
}

pub(super) struct Match {
    pub inst: Inst,
    pub word: Word,
    pub places: Places,
}

pub(super) struct Matcher<'a, 'text> {
    pub subtarget: &'a Subtarget,
    pub resolved: Resolved,
    pub cursor: &'a mut Cursor<'text>,
    pub inst: Inst,
    /// The operands that may be left out are taken to be.
    pub is_terse: bool,
    places: Places,
}

impl<'a, 'text> Matcher<'a, 'text> {
    pub fn new(subtarget: &'a Subtarget, resolved: Resolved, cursor: &'a mut Cursor<'text>, mnemonic: usize) -> Self {
        let blanks = &[Operand::None; MAX_OPERANDS][..resolved.slots().len()];
        let inst = Inst::new(resolved.encoding.opcode(), resolved.encoding.form(), blanks);
        let places =
            Places { mnemonic, operands: [mnemonic; MAX_OPERANDS], modifiers: [(0, 0); REMEMBERED], modifier_count: 0 };
        Self { subtarget, resolved, cursor, inst, is_terse: false, places }
    }

    /// A failure also says whether the whole statement could be read, and it was a rule that it broke.
    pub fn run(mut self, mut word: Word) -> Result<Match, (Mismatch, bool)> {
        self.read().map_err(|mismatch| (mismatch, false))?;
        let (subtarget, inst, places) = (self.subtarget, self.inst, self.places);
        let broken = |error| (places.locate(error), true);
        subtarget.fit_in(self.resolved, &inst, &mut word).map_err(broken)?;
        if !subtarget.isa.is_half_of_pair(inst.form) {
            subtarget.isa.dialect.check(subtarget, &inst, None).map_err(broken)?;
        }
        Ok(Match { inst, word, places })
    }

    fn read(&mut self) -> Result<(), Mismatch> {
        for slot in self.resolved.modifiers().filter(|slot| slot.unwritten != slot.modifier.default) {
            let unwritten = slot.unwritten & slot.used | slot.modifier.default & !slot.used;
            self.inst.modifiers.set(slot.modifier, unwritten.into());
        }
        let syntax = self.resolved.syntax();
        for &(before, index) in syntax.operands {
            let (index, slot) = (usize::from(index), self.resolved.slot(index.into()));
            if self.is_terse && self.subtarget.may_omit(slot) {
                self.inst.operands[index] = if slot.place == Place::Implied { Operand::None } else { Operand::Imm(0) };
                continue;
            }
            if slot.immediate.optional {
                self.inst.operands[index] = Operand::Imm(0);
                if self.is_at_end() || !self.spellings(slot.immediate.spellings)[0].key.is_empty() {
                    continue;
                }
            }
            self.punctuation(before)?;
            if self.is_at_end() {
                return Err(self.cursor.mismatch("the instruction takes more operands"));
            }
            self.places.operands[index] = self.cursor.position();
            self.inst.operands[index] = self.operand(slot)?;
        }
        self.punctuation(syntax.tail)?;
        self.modifiers()?;
        for (index, slot) in self.resolved.slots().enumerate() {
            match (slot.place, slot.info.tied_to, slot.info.fixed) {
                (Place::Tied, Some(result), _) => self.inst.operands[index] = self.inst.operands[usize::from(result)],
                (Place::Implied, _, Some(fixed)) if self.inst.operands[index] == Operand::None => {
                    let size = self.subtarget.size_in(slot, self.inst.modifiers);
                    self.inst.operands[index] = Reg::new(fixed.unit, size).into();
                }
                _ => {}
            }
        }
        Ok(())
    }

    pub fn spellings(&self, index: u16) -> &'static [Spelling] {
        self.subtarget.isa.spellings[usize::from(index)]
    }

    fn is_at_end(&self) -> bool {
        match self.subtarget.isa.forms[usize::from(self.inst.form.0)].partner {
            Some((_, separator)) if self.cursor.rest().starts_with(separator) => true,
            _ => self.cursor.peek().is_none(),
        }
    }

    /// Passes over the text between two operands, whose commas may be left out.
    fn punctuation(&mut self, text: &str) -> Result<(), Mismatch> {
        for mark in text.bytes().map(char::from) {
            match mark {
                ' ' => {}
                ',' => drop(self.cursor.eat(',')),
                _ => self.cursor.expect(mark)?,
            }
        }
        Ok(())
    }

    fn modifiers(&mut self) -> Result<(), Mismatch> {
        let mut seen = 0u64;
        let mut conditional = None;
        while !self.is_at_end() {
            if self.cursor.eat(',') && self.is_at_end() {
                break;
            }
            let at = self.cursor.position();
            let key = self.cursor.word();
            if self.keyed_operand(key)? {
                continue;
            }
            let (index, slot, spelling, value) = self.modifier(key, at)?;
            if seen >> index & 1 != 0 {
                return Err(Mismatch::at(at, "this modifier has been given already"));
            }
            seen |= 1 << index;
            conditional = spelling.only_if.map(|condition| (at, condition)).or(conditional);
            self.set(slot, value, at)?;
        }
        if let Some((at, (other, value))) = conditional
            && self.inst.modifiers.get(other) != value.into()
        {
            return Err(Mismatch::at(at, "this value does not go with the instruction's other modifiers"));
        }
        if self.resolved.pattern().quiet.is_some() {
            return Ok(());
        }
        for (index, slot) in self.resolved.modifiers().enumerate() {
            let is_forced = self.inst.modifiers.get(slot.modifier) as u32 & slot.forced_mask == slot.forced;
            if slot.required && seen >> index & 1 == 0 || !is_forced {
                let name = self.subtarget.isa.modifiers[usize::from(slot.modifier.id)].name;
                let problem = match slot.required || slot.forced != 0 {
                    true => Problem::MissingModifier(name),
                    false => Problem::StrayModifier(name),
                };
                return Err(Mismatch::new(self.cursor.position(), problem));
            }
        }
        Ok(())
    }

    /// Reads an operand that is written as a modifier is, if `key` is one's.
    fn keyed_operand(&mut self, key: &str) -> Result<bool, Mismatch> {
        for (index, slot) in self.resolved.slots().enumerate().filter(|(_, slot)| slot.immediate.optional) {
            // The last spelling is the most general.
            let mut spellings = self.spellings(slot.immediate.spellings).iter();
            if let Some(spelling) = spellings.rfind(|spelling| !key.is_empty() && spelling.key == key) {
                self.places.operands[index] = self.cursor.position();
                self.inst.operands[index] = Operand::Imm(self.subtarget.read_spelt(spelling, !0, self.cursor)?);
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Reads the modifier that `key` begins, and gives its slot's index, the slot, its spelling and its value.
    fn modifier(
        &mut self,
        key: &str,
        at: usize,
    ) -> Result<(usize, &'static ModifierSlot, &'static Spelling, i64), Mismatch> {
        let after_key = self.cursor.position();
        let mut failure = None;
        for (index, slot) in self.resolved.modifiers().enumerate().filter(|(_, slot)| slot.mark.is_none()) {
            for spelling in self.spellings(slot.spellings) {
                if is_same(spelling.key, key) && self.subtarget.meets(spelling.when) {
                    self.cursor.rewind(after_key);
                    match self.subtarget.read_spelt(spelling, slot.listed(), self.cursor) {
                        Ok(value) => return Ok((index, slot, spelling, value)),
                        Err(mismatch) => failure = Some(mismatch),
                    }
                } else if spelling.notation == Notation::Keyword && key.strip_prefix("no") == Some(spelling.key) {
                    return Ok((index, slot, spelling, 0));
                }
            }
        }
        let is_word = key.starts_with(|first: char| first.is_ascii_alphabetic()) && self.register_at(at).is_none();
        Err(failure.unwrap_or_else(|| match is_word {
            true => Mismatch::at(at, NO_SUCH_MODIFIER),
            false => Mismatch::at(at, "the instruction takes fewer operands"),
        }))
    }

    fn register_at(&mut self, at: usize) -> Option<Reg> {
        self.cursor.rewind(at);
        self.register().ok().flatten()
    }

    fn set(&mut self, slot: &ModifierSlot, mut value: i64, at: usize) -> Result<(), Mismatch> {
        let (modifier, used) = (slot.modifier, i64::from(slot.used));
        if self.spellings(slot.spellings).iter().all(|spelling| spelling.notation == Notation::Array(1)) {
            // A half that is named on its register stays picked.
            let is_half = self.resolved.format().halves.is_some_and(|(by, _)| by == modifier);
            value = value & used | self.inst.modifiers.get(modifier) & if is_half { !0 } else { !used };
        } else if used != 0 {
            let field = slot.field;
            field.admit(value).map_err(|problem| Mismatch::new(at, problem))?;
        }
        self.inst.modifiers.set(modifier, value);
        if !modifier.holds(value) {
            return Err(Mismatch::at(at, "the modifier has no such value"));
        }
        if let Some(place) = self.places.modifiers.get_mut(self.places.modifier_count) {
            *place = (modifier.id, at as u32);
            self.places.modifier_count += 1;
        }
        Ok(())
    }
}
