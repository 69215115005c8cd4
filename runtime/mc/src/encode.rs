//! Instructions to bytes, with every check on the way.

use crate::encoding::Resolved;
use crate::error::Problem;
use crate::tables::{Field, ModifierSlot, Place, Slot};
use crate::{Accepts, Error, Inst, Operand, Reg, Subtarget};

/// A label or a symbol whose value is still to be filled in. Its bits are left zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixup {
    /// The byte of the instruction at which its field, or the literal word, starts.
    pub offset: usize,
    /// The label or symbol.
    pub operand: Operand,
    /// It is a branch's target and not the literal word: see [`Subtarget::with_branch_distance`].
    pub is_branch: bool,
}

/// An instruction's bits, as far as they have been worked out.
#[derive(Clone, Copy, Default)]
pub(crate) struct Word {
    bits: u128,
    /// The bits that several operands have, and that one of them has set.
    claimed: u128,
    size: u8,
    literal: Option<u32>,
    fixup: Option<Fixup>,
}

impl Word {
    pub fn len(&self) -> usize {
        usize::from(self.size) + if self.literal.is_some() { 4 } else { 0 }
    }

    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) -> Option<Fixup> {
        let end = out.len() + usize::from(self.size);
        out.extend_from_slice(&self.bits.to_le_bytes());
        out.truncate(end);
        if let Some(literal) = self.literal {
            out.extend_from_slice(&literal.to_le_bytes());
        }
        self.fixup
    }

    #[inline(always)]
    fn put(&mut self, field: &Field, value: u64, per_lane: bool) -> Result<(), Problem> {
        if let Some((at, from)) = field.simple {
            self.bits |= u128::from((value & field.mask) >> from) << (at & 127);
            return Ok(());
        }
        self.put_pieces(field, value, per_lane)
    }

    fn put_pieces(&mut self, field: &Field, value: u64, per_lane: bool) -> Result<(), Problem> {
        for piece in field.pieces.iter().filter(|piece| per_lane || !piece.if_per_lane) {
            let mask = !(!0u64 << piece.width);
            let bits = u128::from((if piece.inverted { !value } else { value }) >> piece.from & mask) << piece.at;
            if piece.shared {
                let place = u128::from(mask) << piece.at;
                if (self.bits ^ bits) & place & self.claimed != 0 {
                    return Err(Problem::Rule(if piece.if_per_lane {
                        "this operand must be in the same register file as the instruction's other data"
                    } else {
                        "one of the two results must be in an even register and the other in an odd one"
                    }));
                }
                self.claimed |= place;
            }
            self.bits |= bits;
        }
        Ok(())
    }

    fn put_literal(&mut self, word: u32, symbol: Option<Operand>) -> Result<(), Problem> {
        let fixup = symbol.map(|operand| Fixup { offset: self.size.into(), operand, is_branch: false });
        if self.literal.is_some() && (self.literal, self.fixup) != (Some(word), fixup) {
            return Err(Problem::Rule("an instruction has room for only one literal value"));
        }
        (self.literal, self.fixup) = (Some(word), fixup);
        Ok(())
    }
}

const UNFIT_LITERAL: Problem = Problem::Rule("a literal cannot give this operand this value");

impl Subtarget {
    /// Checks everything that the hardware requires of an instruction.
    pub fn check(&self, inst: &Inst) -> Result<(), Error> {
        self.word(inst, &mut Word::default())
    }

    /// How many bytes an instruction takes, if it passes [`check`](Self::check).
    pub fn size(&self, inst: &Inst) -> Result<usize, Error> {
        let mut word = Word::default();
        self.word(inst, &mut word).map(|()| word.len())
    }

    /// Checks an instruction and appends its bytes.
    pub fn encode(&self, inst: &Inst, out: &mut Vec<u8>) -> Result<Option<Fixup>, Error> {
        let mut word = Word::default();
        self.word(inst, &mut word).map(|()| word.append_to(out))
    }

    /// The same for two instructions that share a word.
    pub fn encode_pair(&self, first: &Inst, second: &Inst, out: &mut Vec<u8>) -> Result<Option<Fixup>, Error> {
        let partner = self.isa.forms.get(usize::from(first.form.0)).and_then(|form| form.partner);
        if partner.is_none_or(|(form, _)| form != second.form) {
            return Err(Error::rule(None, "these two forms do not share a word"));
        }
        let (mut half, mut word) = (Word::default(), Word::default());
        self.fit(first, None, &mut half)?;
        self.fit(second, Some(&half), &mut word)?;
        self.isa.dialect.check(self, first, Some(second))?;
        Ok(word.append_to(out))
    }

    #[inline(always)]
    fn word(&self, inst: &Inst, word: &mut Word) -> Result<(), Error> {
        // Most instructions fit their first encoding.
        let first = self.encodings(inst.opcode, inst.form).next();
        if first.is_none_or(|resolved| self.fit_in(resolved, inst, word).is_err()) {
            *word = Word::default();
            self.fit(inst, None, word)?;
        }
        if self.isa.is_half_of_pair(inst.form) {
            return Err(Error::rule(None, "this form is only half of an instruction"));
        }
        self.isa.dialect.check(self, inst, None)
    }

    /// The first encoding that the instruction fits. `word`, which is empty, gets its bits and those of `first_half`.
    #[inline(never)]
    pub(crate) fn fit(&self, inst: &Inst, first_half: Option<&Word>, word: &mut Word) -> Result<Resolved, Error> {
        let mut last = None;
        for resolved in self.encodings(inst.opcode, inst.form) {
            if last.is_some() || first_half.is_some() {
                *word = first_half.copied().unwrap_or_default();
            }
            match self.fit_in(resolved, inst, word) {
                Ok(()) => return Ok(resolved),
                Err(error) => last = Some(error),
            }
        }
        Err(last.unwrap_or_else(|| self.unsupported(inst.opcode, inst.form)))
    }

    pub(crate) fn fit_in(&self, resolved: Resolved, inst: &Inst, word: &mut Word) -> Result<(), Error> {
        let (format, pattern) = (resolved.format(), resolved.pattern());
        if inst.operands.len() != resolved.slots().len() {
            return Err(Error::new(Problem::OperandCount(resolved.slots().len())));
        }
        word.size = format.size;
        word.bits |= pattern.bits;
        let number = resolved.encoding.number().into();
        word.put(format.opcode, number, false).map_err(Error::new)?;
        for (index, (slot, operand)) in resolved.slots().zip(inst.operands.iter()).enumerate() {
            match self.plain_bits(slot, operand, inst) {
                Some(bits) => word.bits |= bits,
                None => {
                    self.put_operand(resolved, slot, inst, index, word).map_err(|it| Error::at_operand(index, it))?
                }
            }
        }
        if inst.modifiers.bits() == 0 && pattern.quiet.is_some() {
            return Ok(());
        }
        for slot in
            resolved.modifiers().filter(|slot| slot.quiet.is_none() || !inst.modifiers.is_default(slot.modifier))
        {
            self.put_modifier(slot, inst, word).map_err(|problem| Error::at_modifier(slot.modifier, problem))?;
        }
        let stray = inst.modifiers.bits() & !pattern.allowed;
        if stray != 0 {
            let place = stray.trailing_zeros() as u8;
            let mut rows = self.isa.modifiers.iter();
            let row = rows.find(|row| place.wrapping_sub(row.modifier.shift) < row.modifier.width);
            return Err(Error::new(Problem::StrayModifier(row.map_or("a modifier", |row| row.name))));
        }
        Ok(())
    }

    /// The bits of the usual operands, if they are right: a numbered register or a small integer in a plain field, and
    /// what has no bits at all.
    #[inline(always)]
    fn plain_bits(&self, slot: &Slot, operand: &Operand, inst: &Inst) -> Option<u128> {
        let Some(plain) = &slot.plain else {
            let is_right = match (slot.place, *operand) {
                (Place::Implied, Operand::Reg(reg)) => {
                    reg.unit == slot.info.fixed?.unit && reg.size == self.size_in(slot, inst.modifiers)
                }
                (Place::Tied, Operand::Reg(reg)) => inst.operands.get(usize::from(slot.info.tied_to?))?.reg()? == reg,
                (Place::Absent(_), Operand::None) => true,
                _ => false,
            };
            return is_right.then_some(0);
        };
        let code = match *operand {
            Operand::Reg(reg) if reg.size == self.plain_size(plain) => {
                let (file, code) = self.plain_code(reg)?;
                (slot.info.files.contains(file) && code & !plain.mask == slot.implied).then_some(code)?
            }
            Operand::Imm(value @ -128..128) if slot.info.accepts.has(Accepts::INLINE) => {
                let constants = self.constants_of(&slot.info);
                constants.integer_code(value).filter(|_| constants.width >= 8)?
            }
            _ => return None,
        };
        Some(u128::from((code & plain.mask) >> (plain.from & 15)) << (plain.at & 127))
    }

    #[inline]
    fn put_modifier(&self, slot: &ModifierSlot, inst: &Inst, word: &mut Word) -> Result<(), Problem> {
        let value = inst.modifiers.get(slot.modifier);
        let unusual = value != i64::from(slot.unwritten);
        if unusual && value as u32 & slot.forced_mask & !slot.forced != 0 {
            return Err(Problem::StrayModifier(self.isa.modifiers[usize::from(slot.modifier.id)].name));
        }
        let field = slot.field;
        if (unusual || slot.required) && field.mask != 0 {
            if slot.modifier.signed || !slot.is_by_operand(field) {
                field.admit(value)?;
            }
            if slot.mark.is_none() && self.spelling(slot.spellings, value, inst.modifiers).is_none() {
                return Err(Problem::Rule("the modifier has no such value on this processor"));
            }
        }
        word.put(field, (value as u64 | u64::from(slot.forced)) & u64::from(slot.used), false)
    }

    #[inline(never)]
    fn put_operand(
        &self,
        resolved: Resolved,
        slot: &'static Slot,
        inst: &Inst,
        index: usize,
        word: &mut Word,
    ) -> Result<(), Problem> {
        let (operand, info) = (inst.operands[index], &slot.info);
        let size = self.size_in(slot, inst.modifiers);
        let expected = Problem::Expected { isa: self.isa, info, size };
        let field = match slot.place {
            Place::Field(field) => field,
            Place::Literal => return self.put_literal(slot, operand, word).unwrap_or(Err(expected)),
            Place::Absent(_) if operand == Operand::None => return Ok(()),
            Place::Implied if operand.reg() == info.fixed.map(|reg| Reg::new(reg.unit, size)) => return Ok(()),
            Place::Tied if info.tied_to.is_some_and(|result| inst.operands[usize::from(result)] == operand) => {
                return Ok(());
            }
            Place::Tied => return Err(Problem::Rule("this operand must be the same register as its result")),
            Place::Absent(_) | Place::Implied => return Err(expected),
        };
        let half_bit = slot.half_bit.zip(resolved.format().halves);
        let high = half_bit.is_some_and(|(_, (by, _))| inst.modifiers.bit(by, info.modifier_bit.into()));
        let code = match operand {
            Operand::Reg(reg) => {
                let (file, mut code) = self.register_code(reg)?;
                if !info.files.contains(file) || !self.is_tuple(file, reg, size)? {
                    return Err(expected);
                }
                let per_lane = self.isa.file(file).per_lane;
                if let Some((bit, _)) = half_bit.filter(|_| per_lane) {
                    if code >> bit & 1 != 0 {
                        return Err(Problem::Rule("this encoding reaches only the first half of the registers"));
                    }
                    code |= u16::from(high) << bit;
                }
                if u64::from(code) & !field.mask != u64::from(slot.implied) {
                    return Err(expected);
                }
                if per_lane {
                    return word.put(field, code.into(), true);
                }
                code
            }
            Operand::Imm(value) if info.accepts.has(Accepts::IMMEDIATE) => {
                // A negative word may come zero-extended.
                let value = u32::try_from(value).ok().filter(|_| field.signed).map_or(value, |it| (it as i32).into());
                field.admit(value)?;
                return word.put(field, value as u64, false);
            }
            Operand::Label(_) | Operand::Symbol(_) if info.accepts.has(Accepts::LABEL) => {
                let offset = field.pieces.iter().map(|piece| usize::from(piece.at / 8)).min().unwrap_or(0);
                word.fixup = Some(Fixup { offset, operand, is_branch: true });
                return Ok(());
            }
            _ => self.put_constant(slot, operand, word).unwrap_or(Err(expected))?,
        };
        if high {
            return Err(Problem::Rule("this encoding can pick the high half only of a vector register"));
        }
        word.put(field, code.into(), false)
    }

    /// A constant's code, or nothing if the operand is not a constant that the slot takes.
    #[inline]
    fn put_constant(&self, slot: &Slot, operand: Operand, word: &mut Word) -> Option<Result<u16, Problem>> {
        let accepts = slot.info.accepts;
        if let Operand::Imm(value) = operand
            && accepts.has(Accepts::INLINE)
            && let Some((code, _)) = self.inline(self.constants_of(&slot.info), value)
        {
            return Some(Ok(code));
        }
        if !accepts.has(Accepts::LITERAL) {
            let is_literal = matches!(operand, Operand::Imm(_) | Operand::Literal(_) | Operand::Symbol(_));
            let refusal = Problem::Rule("this is not an inline constant, and this encoding cannot have a literal here");
            return (is_literal && accepts.has(Accepts::INLINE)).then_some(Err(refusal));
        }
        Some(self.put_literal(slot, operand, word)?.map(|()| self.constants_of(&slot.info).literal_code))
    }

    fn put_literal(&self, slot: &Slot, operand: Operand, word: &mut Word) -> Option<Result<(), Problem>> {
        let constants = self.constants_of(&slot.info);
        let literal = match operand {
            Operand::Imm(value) => constants.literal_word(value),
            Operand::Literal(value) => constants.forced_word(value),
            Operand::Symbol(_) => return Some(word.put_literal(0, Some(operand))),
            _ => return None,
        };
        Some(literal.ok_or(UNFIT_LITERAL).and_then(|literal| word.put_literal(literal, None)))
    }

    fn branch_slot(&self, inst: &Inst) -> Option<(usize, &'static Slot)> {
        let resolved = self.encodings(inst.opcode, inst.form).next()?;
        resolved.slots().enumerate().find(|(_, slot)| slot.info.accepts.has(Accepts::LABEL))
    }

    /// How many bytes from its own start an instruction branches, if it has a target and that is a number.
    pub fn branch_distance(&self, inst: &Inst) -> Option<i64> {
        let (index, slot) = self.branch_slot(inst)?;
        let steps = inst.operands.get(index)?.imm()?;
        steps.checked_mul(slot.immediate.step.into())?.checked_add(slot.immediate.origin.into())
    }

    /// The same branch with its target so many bytes from its own start, if it reaches that far.
    pub fn with_branch_distance(&self, inst: &Inst, bytes: i64) -> Result<Inst, Error> {
        let found = self.branch_slot(inst).filter(|(index, _)| *index < inst.operands.len());
        let (index, slot) = found.ok_or(Error::rule(None, "the instruction has no branch target"))?;
        let (beyond, step) = (bytes.saturating_sub(slot.immediate.origin.into()), i64::from(slot.immediate.step));
        if beyond % step != 0 {
            return Err(Error::rule(Some(index), "the branch's target is not aligned"));
        }
        let reaches = |field: &Field| field.admit(beyond / step).is_ok();
        if !matches!(slot.place, Place::Field(field) if reaches(field)) {
            return Err(Error::rule(Some(index), "the branch's target is out of reach"));
        }
        let mut inst = *inst;
        inst.operands[index] = Operand::Imm(beyond / step);
        Ok(inst)
    }
}

impl ModifierSlot {
    /// The bits of its value that the text has.
    #[inline]
    pub(crate) fn listed(&self) -> u32 {
        self.used | self.echo.map_or(0, |(tied, _)| 1 << tied)
    }

    /// It has bits that this instruction has no operand for, which keep their defaults.
    fn is_by_operand(&self, field: &Field) -> bool {
        u64::from(self.used) != field.mask || self.modifier.default != 0
    }
}
