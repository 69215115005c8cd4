//! Bytes to instructions.

use crate::encoding::Resolved;
use crate::tables::{Encoding, Format, Place, Slot};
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
        let mut padded = [0; 16];
        let length = bytes.len().min(16);
        padded[..length].copy_from_slice(&bytes[..length]);
        let mut reader = Reader { subtarget: self, bytes, word: u128::from_le_bytes(padded), size: 0 };
        let inst = reader.find(|form| !self.isa.forms[usize::from(form.0)].is_second)?;
        let mut size = reader.size;
        let partner = match self.isa.forms[usize::from(inst.form.0)].partner {
            Some((second, _)) => Some(reader.find(|form| form == second)?),
            None => None,
        };
        size = size.max(reader.size);
        Ok(Decoded { inst, partner, size })
    }
}

impl Reader<'_> {
    fn find(&mut self, wanted: impl Fn(Form) -> bool) -> Result<Inst, DecodeError> {
        let isa = self.subtarget.isa;
        let mut error = DecodeError::Invalid;
        for &format in isa.list(isa.generations[usize::from(self.subtarget.generation.0)].formats) {
            let format = &isa.formats[usize::from(format)];
            if self.word & format.mask != format.bits {
                continue;
            }
            let number = isa.fields[usize::from(format.opcode)].bits(self.word) as u32;
            let row = |index: &u16| Encoding(isa.encodings[usize::from(*index)]);
            let rows = isa.list(format.encodings);
            let rows = rows[rows.partition_point(|index| row(index).number() < number)..].iter().map(row);
            for row in rows.take_while(|row| row.number() == number) {
                if self.subtarget.meets(row.when())
                    && wanted(row.form())
                    && let Some(inst) = self.read(Resolved::new(isa, row))
                {
                    if self.size <= self.bytes.len() {
                        return Ok(inst);
                    }
                    error = DecodeError::Truncated;
                }
            }
        }
        Err(error)
    }

    fn read(&mut self, resolved: Resolved) -> Option<Inst> {
        let (subtarget, format, pattern) = (self.subtarget, resolved.format(), resolved.pattern());
        if self.word & pattern.0 != pattern.1 & pattern.0 {
            return None;
        }
        self.size = format.size.into();
        let mut inst = Inst::new(resolved.encoding.opcode(), resolved.encoding.form(), &[]);
        for slot in resolved.modifiers() {
            let field = &subtarget.isa.fields[usize::from(slot.field)];
            let used = u64::from(slot.used);
            let bits = field.bits(self.word) & used | u64::from(slot.modifier.default) & !used | u64::from(slot.forced);
            inst.modifiers.set(slot.modifier, field.extend(bits));
        }
        for slot in resolved.modifiers().filter(|slot| slot.mark.is_none()) {
            let value = inst.modifiers.get(slot.modifier);
            if value != i64::from(slot.unwritten) {
                subtarget.spelling(slot.spellings, value, inst.modifiers)?;
            }
        }
        for slot in resolved.slots() {
            let operand = match slot.place {
                Place::Field(field) => self.read_field(format, slot, field, &mut inst.modifiers)?,
                Place::Literal => self.read_literal(format, slot),
                Place::Implied => Reg::new(slot.info.fixed?.unit, subtarget.size_in(slot, inst.modifiers)).into(),
                Place::Tied => inst.operands[usize::from(slot.info.tied_to?)],
                Place::Absent(_) => Operand::None,
            };
            inst.operands.push(operand);
        }
        Some(inst)
    }

    fn read_field(&mut self, format: &Format, slot: &Slot, field: u16, modifiers: &mut Modifiers) -> Option<Operand> {
        let (subtarget, info) = (self.subtarget, &slot.info);
        let field = &subtarget.isa.fields[usize::from(field)];
        let bits = field.bits(self.word);
        if info.accepts.has(Accepts::IMMEDIATE) {
            return Some(Operand::Imm(field.extend(bits)));
        }
        let size = subtarget.size_in(slot, *modifiers);
        let code = bits as u16 | slot.implied;
        if let Some((bit, (by, _))) = slot.half_bit.zip(format.halves)
            && let Some((file, reg)) = subtarget.register_with_code(code & !(1 << bit), size)
            && subtarget.isa.file(file).per_lane
        {
            modifiers.set_bit(by, info.modifier_bit.into(), code >> bit & 1 != 0);
            return Some(reg.into());
        }
        if let Some((file, reg)) = subtarget.register_with_code(code, size) {
            return info.files.contains(file).then_some(reg.into());
        }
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
