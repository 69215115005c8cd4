//! Bytes to instructions.

use crate::encoding::Resolved;
use crate::search::first_bits;
use crate::tables::{Encoding, Field, Format, Place, Slot};
use crate::{Accepts, Form, Inst, Modifiers, Opcode, Operand, Reg, Subtarget};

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
        let blank = Inst::new(Opcode::UNDEF, Form::PLAIN, &[]);
        let mut decoded = Decoded { inst: blank, partner: None, size: 0 };
        reader.find(false, &mut decoded.inst)?;
        decoded.size = reader.size;
        if self.isa.forms[usize::from(decoded.inst.form.0)].partner.is_some() {
            reader.find(true, decoded.partner.insert(blank))?;
            decoded.size = decoded.size.max(reader.size);
        }
        Ok(decoded)
    }

    /// Appends the text of the instruction that `bytes` start with, and gives its size. It is quicker than
    /// [`decode`](Self::decode) and then [`print`](Self::print), which has to find the encoding again.
    pub fn disassemble(&self, bytes: &[u8], out: &mut String) -> Result<usize, DecodeError> {
        let mut reader = Reader { subtarget: self, only: None, bytes, word: first_bits(bytes), size: 0 };
        let mut inst = Inst::new(Opcode::UNDEF, Form::PLAIN, &[]);
        let resolved = reader.find(false, &mut inst)?;
        if self.isa.forms[usize::from(inst.form.0)].partner.is_none() {
            self.print_as(resolved, &inst, &(), out);
            return Ok(reader.size);
        }
        let pair = self.decode(bytes)?;
        pair.partner.iter().for_each(|second| self.print_pair(&pair.inst, second, &(), out));
        Ok(pair.size)
    }
}

impl Reader<'_> {
    /// Fills in a blank instruction, and gives its encoding.
    fn find(&mut self, is_second: bool, inst: &mut Inst) -> Result<Resolved, DecodeError> {
        let (subtarget, mut error) = (self.subtarget, DecodeError::Invalid);
        let word = self.word;
        for (&row, pattern) in subtarget.candidates(self.word, is_second) {
            if word & pattern.mask != pattern.bits {
                continue;
            }
            let (row, resolved) = (Encoding(row), Resolved::new(subtarget.isa, Encoding(row)));
            if !subtarget.meets(row.when()) || resolved.format().opcode.bits(self.word) != row.number().into() {
                continue;
            }
            let stands_apart = subtarget.isa.forms[usize::from(row.form().0)].stands_apart;
            if !is_second && self.only.map_or(stands_apart, |only| only != row.form()) {
                continue;
            }
            let is_quiet = pattern.quiet.is_some_and(|modifiers| word & modifiers == 0);
            (inst.opcode, inst.form) = (row.opcode(), row.form());
            let modifiers = if is_quiet { Some(()) } else { self.read_modifiers(resolved, &mut inst.modifiers) };
            match modifiers.and_then(|()| self.read_operands(resolved, inst)) {
                Some(()) if self.size <= self.bytes.len() => return Ok(resolved),
                Some(()) => error = DecodeError::Truncated,
                None => {}
            }
            *inst = Inst::new(Opcode::UNDEF, Form::PLAIN, &[]);
        }
        Err(error)
    }

    #[inline]
    fn read_modifiers(&self, resolved: Resolved, modifiers: &mut Modifiers) -> Option<()> {
        for slot in resolved.modifiers() {
            let field = slot.field;
            let bits = field.bits(self.word) as u32 & slot.used | slot.modifier.default & !slot.used | slot.forced;
            if bits == slot.modifier.default && !slot.required {
                continue;
            }
            let value = field.extend(bits.into());
            modifiers.set(slot.modifier, value);
            if slot.mark.is_none() && (bits != slot.unwritten || slot.required) {
                self.subtarget.spelling(slot.spellings, value, *modifiers)?;
            }
        }
        Some(())
    }

    #[inline]
    fn read_operands(&mut self, resolved: Resolved, inst: &mut Inst) -> Option<()> {
        let (subtarget, format) = (self.subtarget, resolved.format());
        self.size = format.size.into();
        // Each operand is written in its place: building it apart and then copying it stalls the processor.
        let Inst { operands, modifiers, .. } = inst;
        for (index, slot) in resolved.slots().enumerate() {
            operands.push(Operand::None);
            match slot.place {
                Place::Field(field) => self.read_field(format, slot, field, modifiers, &mut operands[index])?,
                Place::Literal => operands[index] = self.read_literal(format, slot),
                Place::Implied => {
                    operands[index] = Reg::new(slot.info.fixed?.unit, subtarget.size_in(slot, *modifiers)).into()
                }
                Place::Tied => operands[index] = operands[usize::from(slot.info.tied_to?)],
                Place::Absent(_) => {}
            }
        }
        Some(())
    }

    #[inline]
    fn read_field(
        &mut self,
        format: &Format,
        slot: &Slot,
        field: &Field,
        modifiers: &mut Modifiers,
        operand: &mut Operand,
    ) -> Option<()> {
        let (subtarget, info) = (self.subtarget, &slot.info);
        let bits = field.bits(self.word);
        if info.accepts.has(Accepts::IMMEDIATE) {
            *operand = Operand::Imm(field.extend(bits));
            return Some(());
        }
        let size = subtarget.size_in(slot, *modifiers);
        let code = bits as u16 | slot.implied;
        if let Some((bit, (by, _))) = slot.half_bit.zip(format.halves)
            && let Some((file, reg)) = subtarget.register_with_code(code & !(1 << bit), size)
            && subtarget.isa.file(file).per_lane
        {
            modifiers.set_bit(by, info.modifier_bit.into(), code >> bit & 1 != 0);
            *operand = reg.into();
        } else if let Some((file, reg)) = subtarget.register_with_code(code, size) {
            *operand = info.files.contains(file).then_some(reg)?.into();
        } else {
            *operand = self.read_constant(format, slot, field, code)?;
        }
        Some(())
    }

    #[inline]
    fn read_constant(&mut self, format: &Format, slot: &Slot, field: &Field, code: u16) -> Option<Operand> {
        let (subtarget, info) = (self.subtarget, &slot.info);
        if !info.accepts.has(Accepts::INLINE) && !info.accepts.has(Accepts::LITERAL) {
            return None;
        }
        let per_lane_only = field.pieces.iter().filter(|piece| piece.if_per_lane);
        let code = per_lane_only.fold(code, |code, piece| code & !(!(!0 << piece.width) << piece.from));
        let constants = subtarget.constants_of(info);
        if code == constants.literal_code {
            return info.accepts.has(Accepts::LITERAL).then(|| self.read_literal(format, slot));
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
