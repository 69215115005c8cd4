//! Bytes to instructions.

use crate::encoding::Resolved;
use crate::print::Printer;
use crate::search::first_bits;
use crate::tables::{Encoding, Field, Format, Pattern, Place, Slot};
use crate::{Accepts, Form, Inst, Modifiers, Operand, Reg, Subtarget};

/// An instruction that was read from bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoded {
    /// The instruction.
    pub inst: Inst,
    /// The second instruction of a word that has two.
    pub partner: Option<Inst>,
    /// How many bytes they took.
    pub size: usize,
}

/// Why bytes are not an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// They begin as one, and end too soon.
    #[error("the instruction is cut short")]
    Truncated,
    /// No instruction of the processor has this encoding.
    #[error("invalid instruction encoding")]
    Invalid,
}

struct Reader<'a> {
    subtarget: &'a Subtarget,
    /// The form that was asked for, if one was.
    only: Option<Form>,
    bytes: &'a [u8],
    word: u128,
    /// How many bytes the candidate takes so far.
    size: usize,
}

impl Subtarget {
    /// Reads the instruction that `bytes` start with.
    ///
    /// Bits that the instruction has no use for must be as an assembler leaves them. Rules that span operands are
    /// not checked: [`check`](Self::check) does that.
    pub fn decode(&self, bytes: &[u8]) -> Result<Decoded, DecodeError> {
        self.decode_among(None, bytes)
    }

    /// The same where only one form can be, which is the only way to read a form that stands apart.
    pub fn decode_as(&self, form: Form, bytes: &[u8]) -> Result<Decoded, DecodeError> {
        self.decode_among(Some(form), bytes)
    }

    fn decode_among(&self, only: Option<Form>, bytes: &[u8]) -> Result<Decoded, DecodeError> {
        let mut reader = Reader { subtarget: self, only, bytes, word: first_bits(bytes), size: 0 };
        let inst = reader.instruction(false)?;
        let size = reader.size;
        let has_partner = self.isa.forms[usize::from(inst.form.0)].partner.is_some();
        let partner = if has_partner { Some(reader.instruction(true)?) } else { None };
        Ok(Decoded { inst, partner, size: size.max(reader.size) })
    }

    /// Appends the text of the instruction that `bytes` start with, and gives its size. It is quicker than
    /// [`decode`](Self::decode) and then [`print`](Self::print), since it prints each operand as it reads it.
    pub fn disassemble(&self, bytes: &[u8], out: &mut String) -> Result<usize, DecodeError> {
        let start = out.len();
        self.print_first_match(bytes, out).map_or_else(|| self.decode_and_print(bytes, out, start), Ok)
    }

    /// Nearly every word is one instruction, in the first encoding that its bits match. Other words leave part of a text.
    #[inline(always)]
    fn print_first_match(&self, bytes: &[u8], out: &mut String) -> Option<usize> {
        let word = first_bits(bytes);
        let (resolved, pattern) = self.matches(word, false).next()?;
        let form = &self.isa.forms[usize::from(resolved.encoding.form().0)];
        if form.stands_apart || form.partner.is_some() {
            return None;
        }
        let mut reader = Reader { subtarget: self, only: None, bytes, word, size: resolved.format().size.into() };
        let modifiers = reader.modifiers(resolved, pattern)?;
        Printer::new(self, resolved, modifiers, &(), out).print(
            |slot, _| self.plain_operand(word, slot),
            |slot, _, modifiers| reader.any_operand(resolved, slot, modifiers),
        )?;
        (reader.size <= bytes.len()).then_some(reader.size)
    }

    #[cold]
    fn decode_and_print(&self, bytes: &[u8], out: &mut String, start: usize) -> Result<usize, DecodeError> {
        out.truncate(start);
        let Decoded { inst, partner, size } = self.decode(bytes)?;
        match partner {
            Some(partner) => self.print_pair(&inst, &partner, &(), out),
            None => self.print(&inst, &(), out),
        }
        Ok(size)
    }

    /// The encodings of this processor whose opcode and fixed bits are those of `word`, most specific first.
    #[inline(always)]
    fn matches(&self, word: u128, is_second: bool) -> impl Iterator<Item = (Resolved, &'static Pattern)> + use<'_> {
        let mut candidates = self.candidates(word, is_second);
        std::iter::from_fn(
            #[inline(always)]
            move || loop {
                let (&row, pattern) = candidates.next()?;
                if word & pattern.mask == pattern.bits {
                    let (row, resolved) = (Encoding(row), Resolved::new(self.isa, Encoding(row)));
                    if self.meets(row.when()) && resolved.format().opcode.bits(word) == row.number().into() {
                        return Some((resolved, pattern));
                    }
                }
            },
        )
    }
}

impl Reader<'_> {
    /// Reads the first encoding that the bits match and whose operands are valid.
    fn instruction(&mut self, is_second: bool) -> Result<Inst, DecodeError> {
        let (subtarget, mut error) = (self.subtarget, DecodeError::Invalid);
        for (resolved, pattern) in subtarget.matches(self.word, is_second) {
            let form = resolved.encoding.form();
            let stands_apart = subtarget.isa.forms[usize::from(form.0)].stands_apart;
            if !is_second && self.only.map_or(stands_apart, |only| only != form) {
                continue;
            }
            match self.read_as(resolved, pattern) {
                Some(inst) if self.size <= self.bytes.len() => return Ok(inst),
                Some(_) => error = DecodeError::Truncated,
                None => {}
            }
        }
        Err(error)
    }

    #[inline(always)]
    fn read_as(&mut self, resolved: Resolved, pattern: &Pattern) -> Option<Inst> {
        let mut inst = Inst::new(resolved.encoding.opcode(), resolved.encoding.form(), &[]);
        (self.size, inst.modifiers) = (resolved.format().size.into(), self.modifiers(resolved, pattern)?);
        for slot in resolved.slots() {
            inst.operands.push(self.operand(resolved, slot, &mut inst.modifiers)?);
        }
        Some(inst)
    }

    #[inline(always)]
    fn modifiers(&self, resolved: Resolved, pattern: &Pattern) -> Option<Modifiers> {
        let is_quiet = pattern.quiet.is_some_and(|modifiers| self.word & modifiers == 0);
        if is_quiet { Some(Modifiers::NONE) } else { self.any_modifiers(resolved) }
    }

    fn any_modifiers(&self, resolved: Resolved) -> Option<Modifiers> {
        let mut modifiers = Modifiers::NONE;
        for slot in resolved.modifiers().filter(|slot| slot.quiet.is_none_or(|bits| self.word & bits != 0)) {
            let field = slot.field;
            let bits = field.bits(self.word) as u32 & slot.used | slot.modifier.default & !slot.used | slot.forced;
            if bits == slot.modifier.default && !slot.required {
                continue;
            }
            let value = field.extend(bits.into());
            modifiers.set(slot.modifier, value);
            if slot.mark.is_none() && (bits != slot.unwritten || slot.required) {
                self.subtarget.spelling(slot.spellings, value, modifiers)?;
            }
        }
        Some(modifiers)
    }

    #[inline(always)]
    fn operand(&mut self, resolved: Resolved, slot: &Slot, modifiers: &mut Modifiers) -> Option<Operand> {
        match self.subtarget.plain_operand(self.word, slot) {
            Some(reg) => Some(reg.into()),
            None => self.any_operand(resolved, slot, modifiers),
        }
    }

    #[inline(never)]
    fn any_operand(&mut self, resolved: Resolved, slot: &Slot, modifiers: &mut Modifiers) -> Option<Operand> {
        match slot.place {
            Place::Field(field) => self.read_field(resolved, slot, field, modifiers),
            Place::Literal => Some(self.read_literal(resolved.format(), slot)),
            Place::Implied => Some(Reg::new(slot.info.fixed?.unit, self.subtarget.size_in(slot, *modifiers)).into()),
            Place::Tied => self.operand(resolved, resolved.slot(slot.info.tied_to?.into()), modifiers),
            Place::Absent(_) => Some(Operand::None),
        }
    }

    #[inline]
    fn read_field(
        &mut self,
        resolved: Resolved,
        slot: &Slot,
        field: &Field,
        modifiers: &mut Modifiers,
    ) -> Option<Operand> {
        let (subtarget, info) = (self.subtarget, &slot.info);
        let bits = field.bits(self.word);
        if info.accepts.has(Accepts::IMMEDIATE) {
            return Some(Operand::Imm(field.extend(bits)));
        }
        let size = subtarget.size_in(slot, *modifiers);
        let code = bits as u16 | slot.implied;
        if let Some(bit) = slot.half_bit
            && let Some((by, _)) = resolved.format().halves
            && let Some((file, reg)) = subtarget.register_with_code(code & !(1 << bit), size)
            && subtarget.isa.file(file).per_lane
        {
            modifiers.set_bit(by, info.modifier_bit.into(), code >> bit & 1 != 0);
            return Some(reg.into());
        }
        match subtarget.register_with_code(code, size) {
            Some((file, reg)) => info.files.contains(file).then_some(reg.into()),
            None => self.read_constant(resolved, slot, field, code),
        }
    }

    #[inline]
    fn read_constant(&mut self, resolved: Resolved, slot: &Slot, field: &Field, code: u16) -> Option<Operand> {
        let (subtarget, info) = (self.subtarget, &slot.info);
        if !info.accepts.has(Accepts::INLINE) && !info.accepts.has(Accepts::LITERAL) {
            return None;
        }
        let per_lane_only = field.pieces.iter().filter(|piece| piece.if_per_lane);
        let code = per_lane_only.fold(code, |code, piece| code & !(!(!0 << piece.width) << piece.from));
        let constants = subtarget.constants_of(info);
        if code == constants.literal_code {
            return info.accepts.has(Accepts::LITERAL).then(|| self.read_literal(resolved.format(), slot));
        }
        subtarget.inline_value(constants, code).filter(|_| info.accepts.has(Accepts::INLINE)).map(Operand::Imm)
    }

    fn read_literal(&mut self, format: &Format, slot: &Slot) -> Operand {
        let start = usize::from(format.size);
        self.size = start + 4;
        let word = self.bytes.get(start..).and_then(|rest| rest.first_chunk()).map_or(0, |it| u32::from_le_bytes(*it));
        self.subtarget.literal_operand(slot, word)
    }
}

impl Subtarget {
    /// An operand that is as most are: a numbered register, whose code is in one piece.
    #[inline(always)]
    fn plain_operand(&self, word: u128, slot: &Slot) -> Option<Reg> {
        let plain = slot.plain.as_ref()?;
        let code = ((word >> (plain.at & 127)) as u16) << (plain.from & 15) & plain.mask | slot.implied;
        let (file, reg) = self.plain_register(code, self.plain_size(plain))?;
        slot.info.files.contains(file).then_some(reg)
    }

    /// The operand that encodes as this literal word: a plain constant, unless that would be encoded otherwise.
    pub(crate) fn literal_operand(&self, slot: &Slot, word: u32) -> Operand {
        let constants = self.constants_of(&slot.info);
        let value = constants.widen(word);
        let inline = slot.info.accepts.has(Accepts::INLINE) && self.inline(constants, value).is_some();
        if inline || constants.literal_word(value).is_none() { Operand::Literal(value) } else { Operand::Imm(value) }
    }
}
