//! Instructions to text.

use crate::encode::Word;
use crate::encoding::Resolved;
use crate::spelling::{push_decimal, push_hex, push_short};
use crate::tables::{Field, Mark, Notation, Place, Slot};
use crate::{Accepts, Inst, Modifiers, Operand, Reg, Subtarget};

/// What labels and symbols are called.
pub trait Names {
    /// Appends a label's name.
    fn label(&self, label: u32, out: &mut String);
    /// Appends a symbol's name. The printer adds its relocation and addend.
    fn symbol(&self, symbol: u32, out: &mut String);
}

/// Calls them by their numbers.
impl Names for () {
    fn label(&self, label: u32, out: &mut String) {
        out.push_str(".L");
        push_decimal(out, label.into());
    }

    fn symbol(&self, symbol: u32, out: &mut String) {
        out.push_str("symbol");
        push_decimal(out, symbol.into());
    }
}

impl Subtarget {
    /// Appends an instruction's text, with no tab before it or newline after.
    ///
    /// One that cannot be encoded is printed as well as may be, so that a message can show it.
    pub fn print(&self, inst: &Inst, names: &dyn Names, out: &mut String) {
        let mut rows = self.rows(inst.opcode);
        let mut resolved = rows.find(|row| row.form() == inst.form).map(|row| Resolved::new(self.isa, row));
        if rows.next().is_some_and(|row| row.form() == inst.form) {
            resolved = self.fit(inst, None, &mut Word::default()).ok().or(resolved);
        }
        match resolved.filter(|resolved| resolved.slots().len() == inst.operands.len()) {
            Some(resolved) => {
                Printer::new(self, resolved, inst.modifiers, names, out)
                    .print(|_, index| inst.operands[index].reg(), |_, index, _| Some(inst.operands[index]));
            }
            None => self.print_plainly(inst, names, out),
        }
    }

    /// The same for two instructions that share a word.
    pub fn print_pair(&self, first: &Inst, second: &Inst, names: &dyn Names, out: &mut String) {
        let partner = self.isa.forms.get(usize::from(first.form.0)).and_then(|form| form.partner);
        self.print(first, names, out);
        out.extend([" ", partner.map_or(";", |(_, separator)| separator), " "]);
        self.print(second, names, out);
    }

    /// An instruction's text, with numbers for names.
    pub fn display(&self, inst: &Inst) -> String {
        let mut text = String::new();
        self.print(inst, &(), &mut text);
        text
    }

    fn print_plainly(&self, inst: &Inst, names: &dyn Names, out: &mut String) {
        out.push_str(self.isa.opcodes.get(inst.opcode.index()).map_or("?", |row| self.isa.text(row.name)));
        for (index, &operand) in inst.operands.iter().enumerate() {
            out.push_str(if index == 0 { " " } else { ", " });
            self.print_operand(operand, names, out);
        }
    }

    /// Appends an operand as it would be with nothing known of its place.
    fn print_operand(&self, operand: Operand, names: &dyn Names, out: &mut String) {
        match operand {
            Operand::None => out.push('_'),
            Operand::Reg(reg) => self.isa.print_register(reg, out),
            Operand::Imm(value) | Operand::Literal(value) => push_hex(out, value),
            Operand::Label(label) => names.label(label, out),
            Operand::Symbol(symbol) => {
                names.symbol(symbol.id, out);
                let specifier = self.isa.specifier(symbol.relocation);
                if !specifier.is_empty() {
                    out.extend(["@", specifier]);
                }
                if symbol.addend > 0 {
                    out.push('+');
                }
                if symbol.addend != 0 {
                    push_decimal(out, symbol.addend.into());
                }
            }
        }
    }
}

pub(crate) struct Printer<'a> {
    subtarget: &'a Subtarget,
    resolved: Resolved,
    modifiers: Modifiers,
    names: &'a dyn Names,
    out: &'a mut String,
    /// Some operand has a modifier written on it.
    is_marked: bool,
}

impl<'a> Printer<'a> {
    #[inline]
    pub fn new(
        subtarget: &'a Subtarget,
        resolved: Resolved,
        modifiers: Modifiers,
        names: &'a dyn Names,
        out: &'a mut String,
    ) -> Self {
        Self { subtarget, resolved, modifiers, names, out, is_marked: modifiers.bits() & subtarget.isa.marks != 0 }
    }

    /// `operand` gives the operand of a slot and an index, and may say in the modifiers which half of it is meant.
    /// `register` is asked first, and may answer for one that is a whole register.
    #[inline(always)]
    pub fn print(
        mut self,
        register: impl Fn(&Slot, usize) -> Option<Reg>,
        mut operand: impl FnMut(&Slot, usize, &mut Modifiers) -> Option<Operand>,
    ) -> Option<()> {
        let (isa, resolved, syntax) = (self.subtarget.isa, self.resolved, self.resolved.syntax());
        self.out.push_str(isa.text(isa.mnemonics[resolved.encoding.mnemonic()].0));
        if resolved.encoding.shows_suffix() {
            match isa.forms[usize::from(resolved.encoding.form().0)].suffix {
                // A copy whose length is known needs no call.
                suffix if suffix.len() == 4 => self.out.push_str(suffix),
                suffix => push_short(self.out, suffix),
            }
        }
        let (slots, is_marked) = (resolved.slot_numbers(), self.is_marked);
        for &(before, index) in syntax.operands {
            let slot = &isa.slots[usize::from(slots[usize::from(index)])];
            if let Some(reg) = register(slot, index.into()).filter(|_| !is_marked && !slot.is_half) {
                push_short(self.out, before);
                isa.print_register(reg, self.out);
                continue;
            }
            match operand(slot, index.into(), &mut self.modifiers)? {
                Operand::Imm(0) if slot.immediate.optional => {}
                operand => {
                    push_short(self.out, before);
                    if is_marked { self.marked(slot, operand) } else { self.operand(slot, operand) }
                }
            }
        }
        if !syntax.tail.is_empty() {
            push_short(self.out, syntax.tail);
        }
        if self.modifiers.bits() != 0 || resolved.pattern().quiet.is_none() {
            self.trailing_modifiers();
        }
        Some(())
    }

    fn trailing_modifiers(&mut self) {
        let (subtarget, modifiers) = (self.subtarget, self.modifiers);
        for slot in self.resolved.modifiers().filter(|slot| slot.mark.is_none()) {
            if slot.quiet.is_some() && modifiers.is_default(slot.modifier) {
                continue;
            }
            let value = modifiers.get(slot.modifier) | i64::from(slot.forced);
            let is_usual = (value as u32 ^ slot.unwritten) & (slot.used | slot.forced) == 0;
            if is_usual && !slot.always_shown && !slot.required {
                continue;
            }
            if let Some(spelling) = subtarget.spelling(slot.spellings, value, modifiers) {
                self.out.push(' ');
                let echoed = slot.echo.map_or(0, |(tied, result)| (value >> result & 1) << tied);
                subtarget.spell(spelling, value | echoed, slot.listed(), self.out);
            }
        }
    }

    /// An operand inside the marks of its modifiers.
    fn marked(&mut self, slot: &Slot, operand: Operand) {
        let bit = usize::from(slot.info.modifier_bit);
        let (mut minus, mut bars, mut call) = (None, false, None);
        let mut taken = slot.info.modifiers;
        while taken != 0 {
            let row = &self.subtarget.isa.modifiers[taken.trailing_zeros() as usize];
            taken &= taken - 1;
            match row.mark.filter(|_| self.modifiers.bit(row.modifier, bit)) {
                Some((Mark::Minus, key)) => minus = Some(key),
                Some((Mark::Bars, _)) => bars = true,
                Some((Mark::Call, key)) => call = Some(key),
                None => {}
            }
        }
        // A minus sign before a bare constant would be taken as part of it.
        let call = call.or(minus.filter(|_| !bars && operand.reg().is_none()));
        if let Some(key) = call {
            self.out.extend([key, "("]);
        } else if minus.is_some() {
            self.out.push('-');
        }
        if bars {
            self.out.push('|');
        }
        self.operand(slot, operand);
        if bars {
            self.out.push('|');
        }
        if call.is_some() {
            self.out.push(')');
        }
    }

    #[inline]
    fn operand(&mut self, slot: &Slot, operand: Operand) {
        let accepts = slot.info.accepts;
        match (operand, slot.place) {
            (Operand::Reg(reg), _) => self.subtarget.isa.print_register(reg, self.out),
            (Operand::None, Place::Absent(word)) => self.out.push_str(word),
            (Operand::Imm(value), Place::Field(field)) if accepts.has(Accepts::IMMEDIATE) => {
                self.immediate(slot, field, value);
            }
            (Operand::Imm(_) | Operand::Literal(_), _)
                if accepts.has(Accepts::INLINE) || accepts.has(Accepts::LITERAL) =>
            {
                self.constant(slot, operand);
            }
            _ => self.subtarget.print_operand(operand, self.names, self.out),
        }
        if slot.is_half
            && let Some((by, named_with)) = self.resolved.format().halves
            && let Some(file) = operand.reg().and_then(|reg| self.subtarget.isa.file_of(reg))
            && self.subtarget.isa.file(file).per_lane
        {
            let high = self.modifiers.bit(by, slot.info.modifier_bit.into());
            if named_with.is_none_or(|feature| self.subtarget.has(feature)) || high && slot.half_bit.is_some() {
                self.out.push('.');
                self.out.push(if high { 'h' } else { 'l' });
            }
        }
    }

    fn immediate(&mut self, slot: &Slot, field: &Field, value: i64) {
        let value = if field.signed { field.extend(value as u64 & field.mask) } else { value };
        match self.subtarget.spelling(slot.immediate.spellings, value, self.modifiers) {
            Some(spelling) => {
                let as_bits = slot.immediate.wraps && spelling.notation != Notation::Either;
                let shown = if as_bits { value & field.mask as i64 } else { value };
                self.subtarget.spell(spelling, shown >> field.scale, field.mask as u32, self.out);
            }
            None => push_decimal(self.out, value),
        }
    }

    fn constant(&mut self, slot: &Slot, operand: Operand) {
        let (subtarget, value) = (self.subtarget, operand.imm().unwrap_or(0));
        let constants = subtarget.constants_of(&slot.info);
        let forced = matches!(operand, Operand::Literal(_)) && slot.place != Place::Literal;
        let always_hex = slot.place == Place::Literal
            && subtarget.isa.spellings[usize::from(slot.immediate.spellings)][0].notation == Notation::Hex;
        match subtarget.inline(constants, value).filter(|_| !forced && !always_hex) {
            Some((_, Ok(integer))) => push_decimal(self.out, integer),
            Some((_, Err(float))) => self.out.push_str(float),
            None => {
                let word = constants.forced_word(value).map_or(value, i64::from);
                // Without `lit`, it would be read back as an inline constant, or be refused as too wide.
                let ambiguous = slot.place != Place::Literal && subtarget.inline_in_text(constants, word).is_some()
                    || constants.width < 32 && word >> constants.width != 0;
                if !ambiguous {
                    return push_hex(self.out, word);
                }
                self.out.push_str("lit(");
                push_hex(self.out, word);
                self.out.push(')');
            }
        }
    }
}
