//! Bytes to instructions.

use crate::encoding::Resolved;
use crate::print::Printer;
use crate::search::first_bits;
use crate::tables::{Encoding, Field, Format, Place, Slot};
use crate::{Accepts, Form, Inst, Modifiers, Opcode, Operand, Operands, Reg, Subtarget};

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
        let mut reader = Reader { subtarget: self, only: None, bytes, word: first_bits(bytes), size: 0 };
        let (start, mut size, mut separator) = (out.len(), 0, None);
        loop {
            let own_start = out.len();
            let found = reader.find(separator.is_some(), |reader, resolved, modifiers| {
                out.truncate(own_start);
                let printer = Printer::new(self, resolved, modifiers, &(), out);
                printer.print(|slot, _, modifiers| reader.operand(resolved, slot, modifiers))
            });
            let form = found.inspect_err(|_| out.truncate(start))?;
            size = size.max(reader.size);
            let partner = self.isa.forms[usize::from(form.0)].partner.filter(|_| separator.is_none());
            let Some((_, text)) = partner else { return Ok(size) };
            out.extend([" ", *separator.insert(text), " "]);
        }
    }
}

impl Reader<'_> {
    fn instruction(&mut self, is_second: bool) -> Result<Inst, DecodeError> {
        let mut inst = Inst::new(Opcode::UNDEF, Form::PLAIN, &[]);
        inst.form = self.find(is_second, |reader, resolved, modifiers| {
            (inst.opcode, inst.operands, inst.modifiers) = (resolved.encoding.opcode(), Operands::default(), modifiers);
            for slot in resolved.slots() {
                inst.operands.push(reader.operand(resolved, slot, &mut inst.modifiers)?);
            }
            Some(())
        })?;
        Ok(inst)
    }

    /// Offers each encoding that the bits may be to `read`, until it can read the operands. Gives that one's form.
    #[inline(always)]
    fn find(
        &mut self,
        is_second: bool,
        mut read: impl FnMut(&mut Self, Resolved, Modifiers) -> Option<()>,
    ) -> Result<Form, DecodeError> {
        let (subtarget, word, mut error) = (self.subtarget, self.word, DecodeError::Invalid);
        for (row, pattern) in subtarget.candidates(word, is_second) {
            if word & pattern.mask != pattern.bits {
                continue;
            }
            let (row, resolved) = (Encoding(*row), Resolved::new(subtarget.isa, Encoding(*row)));
            let format = resolved.format();
            if !subtarget.meets(row.when()) || format.opcode.bits(word) != row.number().into() {
                continue;
            }
            let stands_apart = subtarget.isa.forms[usize::from(row.form().0)].stands_apart;
            if !is_second && self.only.map_or(stands_apart, |only| only != row.form()) {
                continue;
            }
            let is_quiet = pattern.quiet.is_some_and(|modifiers| word & modifiers == 0);
            let modifiers = if is_quiet { Some(Modifiers::NONE) } else { self.modifiers(resolved) };
            self.size = format.size.into();
            match modifiers.and_then(|modifiers| read(self, resolved, modifiers)) {
                Some(()) if self.size <= self.bytes.len() => return Ok(row.form()),
                Some(()) => error = DecodeError::Truncated,
                None => {}
            }
        }
        Err(error)
    }

    fn modifiers(&self, resolved: Resolved) -> Option<Modifiers> {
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
        let subtarget = self.subtarget;
        if let Some(plain) = &slot.plain {
            let code = ((self.word >> (plain.at & 127)) as u16) << (plain.from & 15) & plain.mask | slot.implied;
            if let Some((file, reg)) = subtarget.plain_register(code, subtarget.plain_size(plain)) {
                return slot.info.files.contains(file).then_some(reg.into());
            }
        }
        self.any_operand(resolved, slot, modifiers)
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
    /// The operand that encodes as this literal word: a plain constant, unless that would be encoded otherwise.
    pub(crate) fn literal_operand(&self, slot: &Slot, word: u32) -> Operand {
        let constants = self.constants_of(&slot.info);
        let value = constants.widen(word);
        let inline = slot.info.accepts.has(Accepts::INLINE) && self.inline(constants, value).is_some();
        if inline || constants.literal_word(value).is_none() { Operand::Literal(value) } else { Operand::Imm(value) }
    }
}
