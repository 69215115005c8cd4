//! What an operand may be: by its class alone, and then in one format.

use opsmith_tablegen::{Error, Record, Value};

use super::Target;
use super::format::{Field, Format, Group};
use super::instruction::Operand;
use super::operation::Type;

/// The bits of `opsmith_mc::Accepts`.
mod accepts {
    pub const INLINE: u8 = 1;
    pub const LITERAL: u8 = 2;
    pub const IMMEDIATE: u8 = 4;
    pub const LABEL: u8 = 8;
    pub const NONE: u8 = 16;
}
use accepts::{IMMEDIATE, INLINE, LABEL, LITERAL, NONE};

/// An `opsmith_mc::OperandInfo`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OperandInfo<'a> {
    pub name: &'a str,
    pub is_def: bool,
    pub ty: Type,
    pub size: u8,
    /// In the order of the class's list.
    pub files: Vec<usize>,
    pub accepts: u8,
    pub fixed: Option<(u16, u8)>,
    pub tied_to: Option<usize>,
    pub early_clobber: bool,
    pub masked_by_exec: bool,
    pub modifier_bit: usize,
    pub modifiers: u8,
    pub constants: Option<Record<'a>>,
}

impl<'a> OperandInfo<'a> {
    /// All that the operand's class allows.
    pub fn read(target: &Target<'a>, operand: &Operand<'a>) -> Result<Self, Error> {
        let class = operand.class;
        let mut accepts = 0;
        for (field, bit) in
            [("takesInline", INLINE), ("takesLiteral", LITERAL), ("takesImmediate", IMMEDIATE), ("takesLabel", LABEL)]
        {
            accepts |= if class.get(field)? { bit } else { 0 };
        }
        let has_type =
            |constants: &Record| constants.get::<Vec<Record>>("types").is_ok_and(|it| it.contains(&operand.ty));
        let constants =
            class.get::<Option<Record>>("constants")?.or_else(|| target.constants.iter().copied().find(has_type));
        if constants.is_none() && accepts & (INLINE | LITERAL) != 0 {
            return Err(class.error(format!("no `Constants` record lists the type {}", operand.ty)));
        }
        let modifiers = class.get::<Vec<Record>>("modifiers")?.into_iter().map(|it| target.modifier(it));
        let modifiers = modifiers.filter(|modifier| modifier.operands.contains(&operand.name));
        let mut lists = target.modifiers.iter().map(|modifier| &modifier.operands);
        Ok(Self {
            name: operand.name,
            is_def: operand.is_def,
            ty: Type::from_record(operand.ty)?,
            size: class.get("size")?,
            files: class.get::<Vec<Record>>("files")?.into_iter().map(|it| target.registers.files.number(it)).collect(),
            accepts,
            fixed: None,
            tied_to: operand.tied_to,
            early_clobber: class.get("earlyClobber")?,
            masked_by_exec: class.get("maskedByExec")?,
            modifier_bit: lists.find_map(|names| names.iter().position(|name| *name == operand.name)).unwrap_or(0),
            modifiers: modifiers.fold(0, |all, modifier| all | 1 << modifier.id),
            constants,
        })
    }
}

/// Where an operand is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place<'a> {
    Field(Field),
    Literal,
    Implied { shown: bool },
    Tied,
    Absent(&'a str),
}

/// An `opsmith_mc::tables::Slot`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot<'a> {
    pub info: OperandInfo<'a>,
    /// It says how an immediate is written.
    pub class: Record<'a>,
    pub wide_wave_size: u8,
    pub place: Place<'a>,
    pub implied: u16,
    pub is_half: bool,
    pub half_bit: Option<u8>,
    /// A modifier's id, and a list of ints.
    pub growth: Option<(usize, Value<'a>)>,
    /// The `When` under which the text may leave it out.
    pub omissible: Option<Record<'a>>,
}

impl<'a> Slot<'a> {
    /// The operand in a format. `group` has the format's items about it; a tied operand needs none.
    pub fn new(
        target: &Target<'a>,
        operand: &Operand<'a>,
        format: &Format<'a>,
        group: Option<&Group<'a, &'a str>>,
    ) -> Result<Self, Error> {
        let mut slot = Self {
            info: OperandInfo::read(target, operand)?,
            class: operand.class,
            wide_wave_size: 0,
            place: Place::Tied,
            implied: 0,
            is_half: false,
            half_bit: None,
            growth: None,
            omissible: None,
        };
        match group.filter(|_| operand.tied_to.is_none()) {
            None => {}
            Some(group) if group.item.is_a("Field") => slot.put_in_field(target, format, group)?,
            Some(Group { item, .. }) if item.is_a("Implied") => {
                let register: Record = item.get("register")?;
                slot.info.files = vec![target.registers.files.number(register.get("file")?)];
                slot.omissible = item.get("omissible")?;
                slot.info.fixed = Some(target.register(register)?);
                (slot.info.accepts, slot.place) = (0, Place::Implied { shown: item.get("shown")? });
            }
            Some(Group { item, .. }) => {
                slot.info.files.clear();
                (slot.info.accepts, slot.place) = match item.is_a("Absent") {
                    true => (NONE, Place::Absent(item.get("text")?)),
                    false => (slot.info.accepts & LITERAL, Place::Literal),
                };
            }
        }
        slot.wide_wave_size = match (operand.class.get("wideWaveSize")?, slot.info.size) {
            (0, 0) => 2,
            (0, size) | (size, _) => size,
        };
        Ok(slot)
    }

    /// Its field, if that has a code in one simple piece, and no modifier changes what the code means.
    pub fn plain_field(&self) -> Option<&Field> {
        let Place::Field(field) = &self.place else { return None };
        let is_code = self.info.accepts & IMMEDIATE == 0 && field.mask() <= u16::MAX.into();
        (is_code && field.simple().is_some() && self.half_bit.is_none() && self.growth.is_none()).then_some(field)
    }

    /// Whether no value at all is left to it.
    pub fn is_impossible(&self) -> bool {
        self.info.files.is_empty() && self.info.accepts == 0
    }

    fn put_in_field(&mut self, target: &Target<'a>, format: &Format, group: &Group<'a, &'a str>) -> Result<(), Error> {
        let (item, registers, info) = (group.item, &target.registers, &mut self.info);
        let limit: Record = item.get("limit")?;
        if let Some(files) = limit.get::<Option<Vec<Record>>>("files")? {
            info.files.retain(|&file| files.contains(&registers.files.record(file)));
        }
        for (field, bits) in [("takesInline", INLINE), ("takesLiteral", LITERAL), ("takesImmediate", IMMEDIATE | LABEL)]
        {
            info.accepts &= if limit.get(field)? { !0 } else { !bits };
        }
        if !format.takes_literal {
            info.accepts &= !LITERAL;
        }
        info.size = Some(limit.get("size")?).filter(|&size| size != 0).unwrap_or(info.size);

        // The first file decides the bits of a code that the field has no room for. What has others is out of reach.
        let mask = group.field.mask();
        let missing = !(mask | ((mask & mask.wrapping_neg()) - 1)) as u16;
        let implied = info.files.first().and_then(|&file| registers.first_codes(file).next()).unwrap_or(0) & missing;
        info.files.retain(|&file| registers.first_codes(file).any(|code| code & missing == implied));
        if let Some(constants) = info.constants
            && constants.get::<u16>("literalCode")? & missing != implied
        {
            info.accepts &= !(INLINE | LITERAL);
        }
        if info.accepts & IMMEDIATE != 0 && (!info.files.is_empty() || info.accepts & (INLINE | LITERAL) != 0) {
            let message = format!("in {}, the bits of ${} could be a number or a code", format.name, info.name);
            return Err(format.record.error(message).with_help("give the field a `Limit`"));
        }

        let mut per_lane = info.files.iter().map(|&file| registers.files.record(file).get::<bool>("perLane"));
        self.is_half = format.halves.is_some() && self.class.get("isHalf")? && per_lane.any(|it| it.is_ok_and(|it| it));
        self.half_bit = u8::try_from(item.get::<i64>("halfBit")?).ok().filter(|_| self.is_half);
        if let Some(by) = item.get::<Option<Record>>("growsWith")? {
            self.growth = Some((target.modifier(by).id, item.get("growth")?));
        }
        if info.accepts & IMMEDIATE != 0 {
            self.omissible = self.class.get("omissible")?;
        }
        self.implied = implied;
        let signed = group.field.signed || self.class.get("signed")?;
        self.place = Place::Field(Field { signed, ..group.field.clone() });
        Ok(())
    }
}
