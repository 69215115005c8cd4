//! Finding an instruction's encodings, and what they allow.

use crate::error::Problem;
use crate::tables::{Encoding, Field, Format, Layout, ModifierSlot, Pattern, Plain, Slot, Syntax};
use crate::{Error, Form, Isa, Modifier, Modifiers, Opcode, OperandInfo, Reg, Subtarget};

/// An encoding with its layout looked up.
#[derive(Clone, Copy)]
pub(crate) struct Resolved {
    isa: &'static Isa,
    pub encoding: Encoding,
    layout: &'static u128,
}

impl Resolved {
    #[inline]
    pub fn new(isa: &'static Isa, encoding: Encoding) -> Self {
        Self { isa, encoding, layout: &isa.layouts[encoding.layout()] }
    }

    #[inline]
    pub fn format(self) -> &'static Format {
        &self.isa.formats[Layout(*self.layout).format()]
    }

    #[inline]
    pub fn pattern(self) -> &'static Pattern {
        &self.isa.patterns[Layout(*self.layout).pattern()]
    }

    #[inline]
    pub fn syntax(self) -> &'static Syntax {
        &self.isa.syntaxes[Layout(*self.layout).syntax()]
    }

    /// Where each operand's slot is in the table of them.
    #[inline]
    pub fn slot_numbers(self) -> &'static [u16] {
        self.isa.list(Layout(*self.layout).slots())
    }

    #[inline]
    pub fn slot(self, index: usize) -> &'static Slot {
        &self.isa.slots[usize::from(self.slot_numbers()[index])]
    }

    #[inline]
    pub fn slots(self) -> impl ExactSizeIterator<Item = &'static Slot> + Clone {
        self.slot_numbers().iter().map(move |&index| &self.isa.slots[usize::from(index)])
    }

    #[inline]
    pub fn modifiers(self) -> impl ExactSizeIterator<Item = &'static ModifierSlot> + Clone {
        self.isa
            .list(Layout(*self.layout).modifiers())
            .iter()
            .map(move |&index| &self.isa.modifier_slots[usize::from(index)])
    }
}

impl Field {
    /// The bit above its highest.
    #[inline]
    pub(crate) fn width(&self) -> u32 {
        u64::BITS - self.mask.leading_zeros()
    }

    /// Its bits in `word`, not sign-extended.
    #[inline]
    pub(crate) fn bits(&self, word: u128) -> u64 {
        if let Some((at, from)) = self.simple {
            return ((word >> (at & 127)) as u64) << from & self.mask;
        }
        self.pieces.iter().fold(0, |value, piece| {
            let bits = (word >> piece.at) as u64;
            value | ((if piece.inverted { !bits } else { bits }) & !(!0 << piece.width)) << piece.from
        })
    }

    /// The number that these bits of it stand for.
    #[inline]
    pub(crate) fn extend(&self, bits: u64) -> i64 {
        let spare = u64::BITS - self.width().max(1);
        if self.signed { (bits as i64) << spare >> spare } else { bits as i64 }
    }

    /// Whether it holds `value`, or else what it does hold.
    #[inline]
    pub(crate) fn admit(&self, value: i64) -> Result<(), Problem> {
        if self.extend(value as u64 & self.mask) == value {
            return Ok(());
        }
        let sign = if self.signed { 1 << (self.width() - 1) } else { 0 };
        let step = (self.mask & self.mask.wrapping_neg()).max(1) as i64;
        Err(Problem::OutOfRange { least: -sign, most: self.mask as i64 & !sign, step })
    }
}

impl Isa {
    /// An instruction's encodings on all generations.
    #[inline]
    pub(crate) fn encodings_of(&self, opcode: Opcode) -> impl Iterator<Item = Encoding> + use<> {
        let rows = self.opcodes.get(opcode.index()).map_or(&[][..], |row| &self.encodings[row.encodings.range()]);
        rows.iter().map(|&row| Encoding(row))
    }

    /// Every form.
    pub fn forms(&self) -> impl Iterator<Item = Form> + use<> {
        (0..self.forms.len() as u8).map(Form)
    }

    /// Every modifier, with its record's name.
    pub fn modifiers(&self) -> impl Iterator<Item = (&'static str, Modifier)> + use<> {
        self.modifiers.iter().map(|row| (row.record, row.modifier))
    }

    /// A form's name, as its constant has it.
    pub fn form_name(&self, form: Form) -> &'static str {
        self.forms.get(usize::from(form.0)).map_or("?", |row| row.name)
    }

    /// Whether a form is one half of a word that holds two instructions.
    #[inline]
    pub fn is_half_of_pair(&self, form: Form) -> bool {
        self.forms.get(usize::from(form.0)).is_some_and(|row| row.is_second || row.partner.is_some())
    }
}

impl Subtarget {
    /// The ways to encode an instruction in a form, in the order in which to try them.
    #[inline]
    pub(crate) fn encodings(&self, opcode: Opcode, form: Form) -> impl Iterator<Item = Resolved> + use<'_> {
        self.rows_in(opcode, Some(form)).map(|row| Resolved::new(self.isa, row))
    }

    pub(crate) fn unsupported(&self, opcode: Opcode, form: Form) -> Error {
        let name = self.isa.opcodes.get(opcode.index()).map_or("such instruction", |row| self.isa.text(row.name));
        Error::new(Problem::Unsupported { name, form: self.isa.form_name(form), processor: self.name() })
    }

    /// Whether the processor has an instruction in any form. No processor has a pseudo-instruction.
    pub fn supports(&self, opcode: Opcode) -> bool {
        self.rows(opcode).next().is_some()
    }

    /// Whether the processor has an instruction in this form.
    pub fn supports_form(&self, opcode: Opcode, form: Form) -> bool {
        self.encodings(opcode, form).next().is_some()
    }

    /// The forms in which the processor has an instruction, shortest first.
    pub fn forms(&self, opcode: Opcode) -> impl Iterator<Item = Form> + use<'_> {
        let mut last = None;
        let forms = self.rows(opcode).map(Encoding::form);
        forms.filter(move |&form| last.replace(form) != Some(form))
    }

    /// An instruction's mnemonic on this processor, without a suffix.
    pub fn mnemonic(&self, opcode: Opcode) -> Option<&'static str> {
        let row = self.rows(opcode).next()?;
        Some(self.isa.text(self.isa.mnemonics[row.mnemonic()].0))
    }

    /// How many units the operand in a slot has.
    #[inline]
    pub(crate) fn size_in(&self, slot: &Slot, modifiers: Modifiers) -> u8 {
        let size = if self.lane_mask_size() == 2 { slot.wide_wave_size } else { slot.info.size.max(1) };
        match slot.growth {
            Some((by, growth)) => size.wrapping_add_signed(growth.get(modifiers.get(by) as usize).map_or(0, |&n| n)),
            None => size,
        }
    }

    #[inline]
    pub(crate) fn plain_size(&self, plain: &Plain) -> u8 {
        plain.sizes[usize::from(self.lane_mask_size() == 2)]
    }

    /// What each operand may be in this form on this processor, lane masks and fixed registers sized for the wave.
    ///
    /// For a pseudo-instruction, or a form that the processor lacks, it is what the definition says.
    pub fn operands(&self, opcode: Opcode, form: Form) -> impl ExactSizeIterator<Item = OperandInfo> + use<'_> {
        // A form's last format is its most general.
        let resolved = self.encodings(opcode, form).last();
        self.isa.operands(opcode).iter().enumerate().map(move |(index, info)| self.sized(resolved, index, info))
    }

    /// One of [`operands`](Self::operands).
    ///
    /// # Panics
    /// If the instruction has no operand of this index.
    pub fn operand(&self, opcode: Opcode, form: Form, index: usize) -> OperandInfo {
        self.sized(self.encodings(opcode, form).last(), index, &self.isa.operands(opcode)[index])
    }

    fn sized(&self, resolved: Option<Resolved>, index: usize, general: &OperandInfo) -> OperandInfo {
        let (info, size) = match resolved.map(|resolved| resolved.slot(index)) {
            Some(slot) => (&slot.info, self.size_in(slot, Modifiers::NONE)),
            None if general.size == 0 => (general, self.lane_mask_size()),
            None => (general, general.size),
        };
        OperandInfo { size, fixed: info.fixed.map(|reg| Reg::new(reg.unit, size)), ..*info }
    }

    /// Whether an instruction can have a modifier in this form.
    pub fn takes(&self, opcode: Opcode, form: Form, modifier: Modifier) -> bool {
        self.encodings(opcode, form).any(|resolved| {
            resolved.modifiers().any(|slot| slot.modifier == modifier)
                || resolved.slots().any(|slot| slot.info.takes(modifier))
        })
    }

    /// Whether an instruction can have this value of a modifier in this form: an offset, say.
    pub fn fits(&self, opcode: Opcode, form: Form, modifier: Modifier, value: i64) -> bool {
        self.encodings(opcode, form).any(|resolved| match resolved.modifiers().find(|slot| slot.modifier == modifier) {
            Some(slot) => modifier.holds(value) && slot.field.admit(value).is_ok(),
            None => value == i64::from(modifier.default),
        })
    }
}
