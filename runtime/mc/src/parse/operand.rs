//! Reading one operand.

use super::matcher::Matcher;
use crate::cursor::{Number, is_same};
use crate::error::Problem;
use crate::tables::{Field, Mark, Notation, Place, Slot, Widening};
use crate::{Accepts, Mismatch, Operand, Reg, RegisterFileInfo, Value};

impl Matcher<'_, '_> {
    fn expected(&self, slot: &'static Slot, at: usize) -> Mismatch {
        let size = self.subtarget.size_in(slot, self.inst.modifiers);
        Mismatch::new(at, Problem::Expected { isa: self.subtarget.isa, info: &slot.info, size })
    }

    pub fn operand(&mut self, slot: &'static Slot) -> Result<Operand, Mismatch> {
        let at = self.cursor.position();
        match slot.place {
            Place::Absent(word) if self.cursor.eat_word(word) => Ok(Operand::None),
            Place::Absent(word) => Err(Mismatch::new(at, Problem::ExpectedWord(word))),
            Place::Field(field) if slot.info.accepts.has(Accepts::IMMEDIATE) => self.immediate(slot, field),
            _ => self.marked(slot, false, 0),
        }
    }

    /// An operand inside any marks. `outer` has a bit for each kind of mark that it is inside already.
    fn marked(&mut self, slot: &'static Slot, in_bars: bool, outer: u8) -> Result<Operand, Mismatch> {
        let at = self.cursor.position();
        if let Some(reg) = self.register()? {
            self.half(slot, reg)?;
            // Refusing here, and not when encoding, lets the encoding that got furthest give the message.
            let in_file = self.subtarget.isa.file_of(reg).is_some_and(|file| slot.info.files.contains(file));
            return if in_file { Ok(reg.into()) } else { Err(self.expected(slot, at)) };
        }
        let Some((mark, closing)) = self.opening_mark() else { return self.constant(slot, in_bars, 0) };
        let mut slots = self.resolved.modifiers();
        let taken = slots.find(|it| it.mark.is_some_and(|(its, _)| its == mark) && slot.info.takes(it.modifier));
        let Some(taken) = taken.filter(|_| outer >> mark as u8 == 0) else {
            let folded = self.signed_constant(slot, (mark, closing), outer);
            return folded.ok_or(Mismatch::at(at, "this operand cannot have this modifier here"));
        };
        self.inst.modifiers.set_bit(taken.modifier, slot.info.modifier_bit.into(), true);
        let operand = self.marked(slot, closing == Some('|'), outer | 1 << mark as u8)?;
        closing.map_or(Ok(()), |closing| self.cursor.expect(closing))?;
        Ok(operand)
    }

    /// A constant inside marks that this encoding has no bits for, with the sign that they give it.
    #[cold]
    fn signed_constant(&mut self, slot: &'static Slot, first: (Mark, Option<char>), outer: u8) -> Option<Operand> {
        let general = self.subtarget.isa.operands(self.inst.opcode).iter().find(|it| it.name == slot.info.name)?;
        let mut marks = 0u8;
        let openings = [Some(first), self.opening_mark()];
        for &(mark, _) in openings.iter().flatten() {
            let mut rows = self.subtarget.isa.modifiers.iter();
            let is_taken = rows.any(|row| row.mark.is_some_and(|it| it.0 == mark) && general.takes(row.modifier));
            (is_taken && mark != Mark::Call && (outer | marks) >> mark as u8 == 0).then_some(())?;
            marks |= 1 << mark as u8;
        }
        let mut closings = openings.iter().flatten().rev().filter_map(|opening| opening.1).peekable();
        let is_symbolic = self.register().ok()?.is_some() || slot.info.ty.count != 1;
        let constant = (!is_symbolic).then(|| self.constant(slot, closings.peek() == Some(&'|'), marks).ok())??;
        closings.all(|closing| self.cursor.eat(closing)).then_some(constant)
    }

    /// Passes over the start of a mark, if one is next, and gives what ends it.
    fn opening_mark(&mut self) -> Option<(Mark, Option<char>)> {
        let at = self.cursor.position();
        if self.cursor.eat('|') {
            return Some((Mark::Bars, Some('|')));
        }
        if self.cursor.eat('-') {
            let after = self.cursor.position();
            // Before a constant it is only a sign.
            let is_mark = self.cursor.peek() != Some(b'-')
                && (self.register().is_ok_and(|reg| reg.is_some()) || self.opening_mark().is_some());
            self.cursor.rewind(if is_mark { after } else { at });
            return is_mark.then_some((Mark::Minus, None));
        }
        if !self.cursor.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) {
            return None;
        }
        let mut marks = self.subtarget.isa.modifiers.iter().filter_map(|row| row.mark);
        marks.find(|(_, key)| self.cursor.eat_call(key)).map(|(mark, _)| (mark, Some(')')))
    }

    /// Reads `.l` or `.h` after a register.
    fn half(&mut self, slot: &Slot, reg: Reg) -> Result<(), Mismatch> {
        if self.cursor.peek() != Some(b'.') {
            return Ok(());
        }
        let at = self.cursor.position();
        let high = self.cursor.eat_word(".h");
        if !high && !self.cursor.eat_word(".l") {
            return Ok(());
        }
        let isa = self.subtarget.isa;
        let per_lane = isa.file_of(reg).is_some_and(|file| isa.file(file).per_lane);
        let halves = self.resolved.format().halves.filter(|_| slot.is_half && per_lane);
        let (by, _) = halves.ok_or(Mismatch::at(at, "this operand cannot be half of a register"))?;
        self.inst.modifiers.set_bit(by, slot.info.modifier_bit.into(), high);
        Ok(())
    }

    /// Reads a register, if one is next: `v1`, `v[2:3]`, `[v2, v3]` or a name.
    pub fn register(&mut self) -> Result<Option<Reg>, Mismatch> {
        let at = self.cursor.position();
        if !self.cursor.eat('[') {
            return self.single_register();
        }
        let Some(mut tuple) = self.single_register()? else {
            self.cursor.rewind(at);
            return Ok(None);
        };
        while self.cursor.eat(',') {
            let next_at = self.cursor.position();
            match self.single_register()? {
                Some(next) if next.unit == tuple.end() && next.size == 1 && tuple.size < u8::MAX => tuple.size += 1,
                _ => return Err(Mismatch::at(next_at, "the registers of a list must be neighbours, in order")),
            }
        }
        self.cursor.expect(']')?;
        Ok(Some(tuple))
    }

    fn single_register(&mut self) -> Result<Option<Reg>, Mismatch> {
        if !self.cursor.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) {
            return Ok(None);
        }
        let (isa, at, word) = (self.subtarget.isa, self.cursor.position(), self.cursor.peek_word());
        let (prefix, digits) = word.split_at(word.bytes().position(|it| it.is_ascii_digit()).unwrap_or(word.len()));
        let is_named = |file: &&RegisterFileInfo| is_same(file.prefix, prefix) || is_same(file.other_prefix, prefix);
        if let Some(file) = isa.register_files.iter().find(is_named)
            && digits.bytes().all(|byte| byte.is_ascii_digit())
        {
            self.cursor.advance(word.len());
            if !digits.is_empty() {
                let index =
                    digits.bytes().fold(0, |index: i64, digit| (10 * index + i64::from(digit - b'0')).min(1 << 32));
                return self.numbered(file, index, index, at).map(Some);
            }
            if self.cursor.eat('[') {
                let first = self.cursor.integer()?;
                let last = if self.cursor.eat(':') { self.cursor.integer()? } else { first };
                self.cursor.expect(']')?;
                return self.numbered(file, first, last, at).map(Some);
            }
            self.cursor.rewind(at);
        }
        let named = isa.registers.iter().find(|row| row.names.iter().any(|name| is_same(name, word)));
        if named.is_some() {
            self.cursor.advance(word.len());
        }
        Ok(named.map(|row| row.reg))
    }

    fn numbered(&self, file: &RegisterFileInfo, first: i64, last: i64, at: usize) -> Result<Reg, Mismatch> {
        if last < first {
            return Err(Mismatch::at(at, "a tuple's first register must not come after its last"));
        }
        if first < 0 || last >= file.count.into() || last - first >= u8::MAX.into() {
            return Err(Mismatch::new(at, Problem::NoSuchRegister(self.subtarget.name())));
        }
        Ok(file.reg(first as u16, (last - first + 1) as u8))
    }

    fn immediate(&mut self, slot: &'static Slot, field: &Field) -> Result<Operand, Mismatch> {
        let (subtarget, at) = (self.subtarget, self.cursor.position());
        let spelling = &self.spellings(slot.immediate.spellings)[0];
        let value = if matches!(spelling.notation, Notation::Routine(_) | Notation::Name(_) | Notation::Keyword) {
            let mut spellings = self.spellings(slot.immediate.spellings).iter().filter(|it| subtarget.meets(it.when));
            let mut last = Err(self.expected(slot, at));
            while let (Err(_), Some(spelling)) = (&last, spellings.next()) {
                self.cursor.rewind(at);
                last = subtarget.read_spelt(spelling, !0, self.cursor);
            }
            last?
        } else if self.register()?.is_some() {
            return Err(self.expected(slot, at));
        } else {
            match self.cursor.number(false)? {
                Number::Value(Value::Number(value)) => value,
                Number::Value(Value::Symbol(symbol)) if slot.info.accepts.has(Accepts::LABEL) => {
                    return Ok(Operand::Symbol(symbol));
                }
                _ => return Err(self.expected(slot, at)),
            }
        };
        let (half, step) = (1 << (field.width() - 1), 1 << field.scale);
        if slot.immediate.wraps && (-half..2 * half).contains(&value) {
            return Ok(Operand::Imm(field.extend(value as u64 & field.mask)));
        }
        field.admit(value.saturating_mul(step)).map_err(|problem| match problem {
            Problem::OutOfRange { least, most, step: by } => {
                Mismatch::new(at, Problem::OutOfRange { least: least / step, most: most / step, step: by / step })
            }
            _ => Mismatch::new(at, problem),
        })?;
        Ok(Operand::Imm(value * step))
    }

    /// `marks` has a bit for each kind of mark that is to change its sign.
    fn constant(&mut self, slot: &'static Slot, in_bars: bool, marks: u8) -> Result<Operand, Mismatch> {
        let (subtarget, at) = (self.subtarget, self.cursor.position());
        if !slot.info.accepts.has(Accepts::INLINE) && !slot.info.accepts.has(Accepts::LITERAL) {
            return Err(self.expected(slot, at));
        }
        let forced = self.cursor.eat_call("lit");
        let mut number = self.cursor.number(in_bars && !forced)?;
        if forced {
            self.cursor.expect(')')?;
        }
        let constants = subtarget.constants_of(&slot.info);
        if marks != 0 {
            number = with_sign(number, marks, constants.width).ok_or_else(|| self.expected(slot, at))?;
        }
        let is_inline = |value| !forced && slot.place != Place::Literal && subtarget.inline(constants, value).is_some();
        if let (Number::Value(Value::Number(value)), false) = (&number, forced || slot.place == Place::Literal) {
            let only_way = || Some(*value).filter(|&it| !slot.info.accepts.has(Accepts::LITERAL) && is_inline(it));
            if let Some(value) = subtarget.inline_in_text(constants, *value).or_else(only_way) {
                return Ok(Operand::Imm(value));
            }
        }
        let word = match number {
            Number::Value(Value::Symbol(symbol)) => return Ok(Operand::Symbol(symbol)),
            Number::Value(Value::Number(value @ -0x8000..0)) if constants.reads_words => Some(value as u32),
            // A number that fits in the literal word is that word, whatever a 64-bit operand makes of it.
            Number::Value(Value::Number(value)) if constants.width == 64 && (-1 << 31..1 << 32).contains(&value) => {
                Some(value as u32)
            }
            Number::Value(Value::Number(value)) if forced => constants.forced_word(value),
            Number::Value(Value::Number(value)) => constants.literal_word(value),
            Number::Float(number) => {
                let bits = constants.round(number).ok_or(Mismatch::at(at, "the operand's type cannot hold this"))?;
                match constants.widening {
                    _ if is_inline(bits) => return Ok(Operand::Imm(bits)),
                    // As in other assemblers, the low bits of a double are lost.
                    Widening::InHighBits => Some((bits >> 32) as u32),
                    _ if constants.width == 64 => None,
                    _ => constants.literal_word(bits),
                }
            }
        };
        let word = word.ok_or(Mismatch::at(at, "a literal cannot give this operand this value"))?;
        Ok(subtarget.literal_operand(slot, word))
    }
}

/// Applies bars and then a minus. An integer stands for the bits of a float, unless a literal holds only some of those.
fn with_sign(number: Number, marks: u8, width: u8) -> Option<Number> {
    let [clears, flips] = [Mark::Bars, Mark::Minus].map(|mark| u64::from(marks >> mark as u8 & 1));
    let signed = |bits: u64, width: u8| bits & !(clears << (width - 1)) ^ flips << (width - 1);
    match number {
        Number::Float(float) => Some(Number::Float(f64::from_bits(signed(float.to_bits(), 64)))),
        Number::Value(Value::Number(bits)) if width <= 32 && (-1 << (width - 1)..1 << width).contains(&bits) => {
            Some(Number::Value(Value::Number(signed(bits as u64 & !(!0 << width), width) as i64)))
        }
        Number::Value(_) => None,
    }
}
