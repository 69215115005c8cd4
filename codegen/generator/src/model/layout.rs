//! One list of operands and options, laid out in one format.

use opsmith_tablegen::{Error, Record, Value};

use super::Target;
use super::format::{Field, Format, Group, describe_bits};
use super::instruction::Instruction;
use super::slot::{Place, Slot};

/// An `opsmith_mc::tables::ModifierSlot`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ModifierSlot<'a> {
    pub modifier: usize,
    pub field: Field,
    pub used: u32,
    pub is_marked: bool,
    /// A list of `Spelling`s.
    pub spellings: Value<'a>,
    pub unwritten: u32,
    pub forced_mask: u32,
    pub forced: u32,
    pub always_shown: bool,
    pub required: bool,
    /// The bit of a tied operand, which is only shown, and that of its result.
    pub echo: Option<(usize, usize)>,
}

impl ModifierSlot<'_> {
    /// Its bits, if zeros in them mean that there is nothing to set or to print.
    pub fn quiet(&self, target: &Target<'_>) -> Option<u128> {
        let has_value = target.modifiers[self.modifier].default | self.unwritten | self.forced_mask != 0;
        (!has_value && !self.always_shown && !self.required).then(|| self.field.place(self.used.into()))
    }
}

/// The text before each operand that is shown with the operand's index, and the text after the last.
pub(crate) type Syntax = (Vec<(String, usize)>, String);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Layout<'a> {
    /// The index of its format.
    pub format: usize,
    pub slots: Vec<Slot<'a>>,
    pub modifiers: Vec<ModifierSlot<'a>>,
    /// The bits that are the same in every such instruction, the opcode apart, and what they are.
    pub mask: u128,
    pub bits: u128,
    /// The bits of `Modifiers` that may be set.
    pub allowed: u128,
    /// The bits that modifiers have, if zeros in all of them mean that there is nothing to set or to print.
    pub quiet: Option<u128>,
    pub syntax: Syntax,
}

impl<'a> Layout<'a> {
    /// Lays out an instruction with the `options` that hold, unless the format is not for such operands.
    pub fn new(
        target: &Target<'a>,
        instruction: &Instruction<'a>,
        options: &[Record<'a>],
        (index, format): (usize, &Format<'a>),
    ) -> Result<Option<Self>, Error> {
        let Some(mut slots) = place_operands(target, instruction, format)? else { return Ok(None) };
        let mut modifiers = Vec::new();
        for group in &format.modifiers {
            modifiers.extend(place_modifier(target, &slots, options, group)?);
        }

        let mut allowed = 0;
        for slot in &modifiers {
            let modifier = &target.modifiers[slot.modifier];
            let bits = if modifier.signed && slot.used != 0 {
                modifier.mask()
            } else {
                (slot.used | slot.forced) & modifier.mask()
            };
            allowed |= u128::from(bits) << modifier.shift;
        }
        for slot in &mut slots {
            let bit = slot.info.modifier_bit;
            let marks = modifiers.iter().filter(|it| it.is_marked && it.used >> bit & 1 != 0);
            slot.info.modifiers &= marks.fold(0, |all, it| all | 1 << it.modifier);
            slot.growth = slot.growth.filter(|(by, _)| modifiers.iter().any(|it| it.modifier == *by));
            if let Some((by, _)) = format.halves.filter(|_| slot.is_half) {
                slot.is_half =
                    slot.half_bit.is_some() || modifiers.iter().any(|it| it.modifier == by && it.used >> bit & 1 != 0);
                slot.info.modifiers |= u8::from(slot.is_half) << by;
                allowed |= u128::from(slot.is_half) << (target.modifiers[by].shift + bit as u32);
            }
        }

        let claimed = claimed_bits(target, instruction, format, &slots, &modifiers)?;
        let (mut mask, mut bits) = (format.all_bits() & !claimed, format.otherwise & !claimed | format.fixed_bits);
        mask |= format.fixed_mask;
        for slot in &modifiers {
            mask |= slot.field.place(slot.forced_mask.into());
            bits |= slot.field.place(slot.forced.into());
        }
        let quiet = modifiers.iter().try_fold(0, |bits, slot| Some(bits | slot.quiet(target)?));
        let syntax = read_syntax(instruction, &slots)?;
        Ok(Some(Self { format: index, slots, modifiers, mask, bits, allowed, quiet, syntax }))
    }
}

fn place_operands<'a>(
    target: &Target<'a>,
    instruction: &Instruction<'a>,
    format: &Format<'a>,
) -> Result<Option<Vec<Slot<'a>>>, Error> {
    let operands = &instruction.operands;
    let widest =
        operands.iter().try_fold(0, |widest, operand| operand.class.get::<u8>("size").map(|it| it.max(widest)))?;
    if widest > format.widest_operand
        || format.only_if_widest && widest < format.widest_operand
        || format.refuses_tied && operands.iter().any(|operand| operand.tied_to.is_some())
        || !(format.only_with.is_empty() || operands.iter().any(|operand| operand.name == format.only_with))
    {
        return Ok(None);
    }
    let mut slots = Vec::new();
    for operand in operands {
        let group = format.operands.iter().find(|group| group.key == operand.name);
        if group.is_none() && operand.tied_to.is_none() {
            let message =
                format!("the format {} has no place for ${} of {}", format.name, operand.name, instruction.name);
            return Err(instruction.record.error(message).with_label(format.record, "the format"));
        }
        slots.push(Slot::new(target, operand, format, group)?);
    }
    Ok((!slots.iter().any(Slot::is_impossible)).then_some(slots))
}

/// A modifier of the format, if the instruction has a use for it.
fn place_modifier<'a>(
    target: &Target<'a>,
    slots: &[Slot<'a>],
    options: &[Record<'a>],
    group: &Group<'a, usize>,
) -> Result<Option<ModifierSlot<'a>>, Error> {
    let (item, modifier) = (group.item, &target.modifiers[group.key]);
    let mut slot = ModifierSlot {
        modifier: modifier.id,
        field: group.field.clone(),
        used: group.field.mask() as u32,
        is_marked: modifier.mark.is_some(),
        spellings: modifier.record.get("spellings")?,
        unwritten: modifier.default,
        forced_mask: 0,
        forced: 0,
        always_shown: modifier.record.get("alwaysShown")?,
        required: false,
        echo: None,
    };
    if item.is_a("Understood") {
        let forced = item.get("value")?;
        let required = forced != modifier.default;
        if !item.get::<Vec<Record>>("shownAs")?.is_empty() {
            (slot.spellings, slot.always_shown) = (item.get("shownAs")?, true);
        }
        return Ok(Some(ModifierSlot { forced_mask: modifier.mask(), forced, required, ..slot }));
    }

    let option = options.iter().copied().find(|it| it.get::<Record>("modifier").is_ok_and(|it| it == modifier.record));
    let operand: &str = item.get("withOperand")?;
    if option.is_none() && !item.get::<bool>("always")?
        || !(operand.is_empty() || slots.iter().any(|slot| slot.info.name == operand))
    {
        return Ok(None);
    }
    for source in [item].into_iter().chain(option) {
        if !source.get::<Vec<Record>>("spellings")?.is_empty() {
            (slot.spellings, slot.is_marked) = (source.get("spellings")?, false);
        }
    }
    if let Some(option) = option {
        (slot.forced_mask, slot.forced) = (option.get("forcedMask")?, option.get("forced")?);
    }
    slot.unwritten = item.get::<Option<u32>>("unwritten")?.unwrap_or(slot.unwritten);
    slot.required = item.get("required")?;
    if !modifier.operands.is_empty() {
        let takes = |it: &&Slot| match slot.is_marked {
            true => it.info.modifiers >> modifier.id & 1 != 0,
            false => modifier.operands.contains(&it.info.name),
        };
        let present = slots.iter().filter(takes).fold(0, |used, slot| used | 1 << slot.info.modifier_bit);
        slot.used &= option.map_or(Ok(None), |option| option.get("operandBits"))?.unwrap_or(present);
        let tied = slots.iter().filter(takes).find_map(|it| Some((it, &slots[it.info.tied_to?])));
        if let Some((tied, result)) = tied.filter(|(_, result)| result.is_half) {
            slot.used &= !(1 << tied.info.modifier_bit);
            slot.echo = Some((tied.info.modifier_bit, result.info.modifier_bit));
        }
    }
    Ok((slot.used != 0).then_some(slot))
}

/// The bits that something fills. No two things may fill the same one, unless both say that they share it.
fn claimed_bits(
    target: &Target<'_>,
    instruction: &Instruction<'_>,
    format: &Format<'_>,
    slots: &[Slot<'_>],
    modifiers: &[ModifierSlot<'_>],
) -> Result<u128, Error> {
    let mut claims = vec![
        ("a fixed value", format.fixed_mask, false),
        ("the opcode", format.opcode.place(!0), false),
        ("the other half of the pair", format.partner_mask, false),
    ];
    for slot in slots {
        if let Place::Field(field) = &slot.place {
            claims.extend(field.pieces.iter().map(|piece| (slot.info.name, piece.place(!0), piece.shared)));
        }
    }
    for slot in modifiers {
        claims.push((target.modifiers[slot.modifier].record.name(), slot.field.place(slot.used.into()), false));
    }
    let mut claimed = 0;
    for (index, &(name, bits, shared)) in claims.iter().enumerate() {
        if claimed & bits != 0
            && let Some((other, theirs, _)) = claims[..index].iter().find(|it| it.1 & bits != 0 && !(shared && it.2))
        {
            let (bits, format_name) = (describe_bits(bits & theirs), format.name);
            let message = format!("{} has both {other} and {name} in {bits} of {format_name}", instruction.name);
            return Err(instruction.record.error(message).with_label(format.record, "the format"));
        }
        claimed |= bits;
    }
    Ok(claimed)
}

fn read_syntax(instruction: &Instruction<'_>, slots: &[Slot<'_>]) -> Result<Syntax, Error> {
    let record = instruction.record;
    let is_shown =
        |slot: &Slot| !matches!(slot.place, Place::Tied | Place::Implied { shown: false } | Place::Absent(""));
    let mut operands = Vec::new();
    let text: &str = record.get("syntax")?;
    if text.is_empty() {
        for (index, slot) in slots.iter().enumerate().filter(|(_, slot)| is_shown(slot)) {
            let spellings: Vec<Record> = slot.class.get("spellings")?;
            let has_key = spellings.first().is_some_and(|it| it.get::<&str>("key").is_ok_and(|key| !key.is_empty()));
            operands.push((if operands.is_empty() || has_key { " " } else { ", " }.to_owned(), index));
        }
        return Ok((operands, String::new()));
    }

    if !text.is_ascii() {
        return Err(record.error(format!("the syntax of {record} is not ASCII")));
    }
    let mut pieces = text.split('$');
    let mut before = format!(" {}", pieces.next().unwrap_or_default());
    for piece in pieces {
        let (name, after) =
            piece.split_at(piece.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(piece.len()));
        let index = slots.iter().position(|slot| slot.info.name == name);
        let index =
            index.ok_or_else(|| record.error(format!("the syntax of {record} names ${name}, which it lacks")))?;
        operands.push((std::mem::replace(&mut before, after.to_owned()), index));
    }
    match slots.iter().enumerate().find(|&(index, slot)| is_shown(slot) && operands.iter().all(|it| it.1 != index)) {
        Some((_, slot)) => Err(record.error(format!("the syntax of {record} leaves out ${}", slot.info.name))),
        None => Ok((operands, before)),
    }
}
