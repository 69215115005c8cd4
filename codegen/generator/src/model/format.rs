//! Formats: which bits hold the opcode, each operand and each modifier.

use opsmith_tablegen::{Error, Record};

use super::Target;
use super::subtarget::Condition;

/// Some bits of a value, and their place in an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Piece {
    pub at: u32,
    pub width: u32,
    pub from: u32,
    pub inverted: bool,
    pub shared: bool,
    pub if_per_lane: bool,
}

impl Piece {
    /// Its bits of `value`, in their place.
    pub fn place(self, value: u64) -> u128 {
        (u128::from(value >> self.from) & !(!0 << self.width)) << self.at
    }
}

/// Where a value lies in an instruction.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Field {
    pub pieces: Vec<Piece>,
    pub signed: bool,
    pub scale: u8,
}

impl Field {
    /// The bits of the value that it holds.
    pub fn mask(&self) -> u64 {
        self.pieces.iter().fold(0, |mask, piece| mask | (!(!0u128 << piece.width) << piece.from) as u64)
    }

    /// Its piece, if it has only one and that is as most are.
    pub fn simple(&self) -> Option<Piece> {
        match self.pieces[..] {
            [piece] if !piece.inverted && !piece.shared && !piece.if_per_lane => Some(piece),
            _ => None,
        }
    }

    /// The bits of `value` in their places.
    pub fn place(&self, value: u64) -> u128 {
        self.pieces.iter().fold(0, |bits, piece| bits | piece.place(value))
    }
}

/// The items of a format that are about one operand or modifier.
pub(crate) struct Group<'a, Key> {
    pub key: Key,
    /// The first of them, which has the settings of all.
    pub item: Record<'a>,
    pub field: Field,
}

pub(crate) struct Format<'a> {
    pub record: Record<'a>,
    pub name: &'a str,
    pub size: u32,
    pub when: Condition,
    pub fixed_mask: u128,
    pub fixed_bits: u128,
    /// What the bits hold that an instruction has no use for.
    pub otherwise: u128,
    pub partner_mask: u128,
    pub opcode: Field,
    /// By the operand's name.
    pub operands: Vec<Group<'a, &'a str>>,
    /// By the modifier's id.
    pub modifiers: Vec<Group<'a, usize>>,
    pub takes_literal: bool,
    pub widest_operand: u8,
    pub only_if_widest: bool,
    pub refuses_tied: bool,
    pub only_with: &'a str,
    /// The modifier that picks the half of a register, and the feature with which both halves are named.
    pub halves: Option<(usize, Option<usize>)>,
}

impl<'a> Format<'a> {
    pub fn read(target: &Target<'a>, record: Record<'a>) -> Result<Self, Error> {
        let names_halves = record.get::<Option<Record>>("namesHalves")?.map(|it| target.subtargets.features.number(it));
        let mut format = Self {
            record,
            name: record.get("name")?,
            size: record.get("size")?,
            when: target.subtargets.condition(record.get("when")?)?,
            fixed_mask: 0,
            fixed_bits: 0,
            otherwise: 0,
            partner_mask: 0,
            opcode: Field::default(),
            operands: Vec::new(),
            modifiers: Vec::new(),
            takes_literal: record.get("takesLiteral")?,
            widest_operand: record.get("widestOperand")?,
            only_if_widest: record.get("onlyIfWidest")?,
            refuses_tied: record.get("refusesTied")?,
            only_with: record.get("onlyWith")?,
            halves: record.get::<Option<Record>>("halves")?.map(|it| (target.modifier(it).id, names_halves)),
        };
        if !(1..=16).contains(&format.size) {
            return Err(record.error("a format has from 1 to 16 bytes"));
        }
        let mut covered = 0;
        for item in record.get::<Vec<Record>>("items")? {
            covered |= format.add(target, item)?;
        }
        match format.all_bits() & !covered {
            0 => Ok(format),
            unset => Err(record
                .error(format!("the format {} does not set {}", format.name, describe_bits(unset)))
                .with_help("give them a `Fixed` value, or mark them `Unused`")),
        }
    }

    pub fn all_bits(&self) -> u128 {
        u128::MAX >> (128 - 8 * self.size)
    }

    /// Takes in an item, and gives the bits that it covers.
    fn add(&mut self, target: &Target<'a>, item: Record<'a>) -> Result<u128, Error> {
        let piece = if item.is_a("Bits") { Some(self.piece(item)?) } else { None };
        if let Some(name) = item.value("operand") {
            join(&mut self.operands, name.to()?, item, piece)?;
        } else if let Some(modifier) = item.value("modifier") {
            join(&mut self.modifiers, target.modifier(modifier.to()?).id, item, piece)?;
        }
        let Some(piece) = piece else { return Ok(0) };
        let (mask, value) = (piece.place(!0), item.get::<u64>("otherwise")?);
        if u128::from(value) >> piece.width != 0 {
            return Err(self.record.error(format!(
                "{value:#x} does not fit in {} of {}",
                describe_bits(mask),
                self.name
            )));
        }
        self.otherwise |= u128::from(value) << piece.at;
        if item.is_a("Fixed") {
            if self.fixed_mask & mask != 0 {
                let twice = describe_bits(self.fixed_mask & mask);
                return Err(self.record.error(format!("the format {} fixes {twice} twice", self.name)));
            }
            self.fixed_mask |= mask;
            self.fixed_bits |= u128::from(value) << piece.at;
        } else if item.is_a("Op") {
            self.opcode.pieces.push(piece);
        } else if item.is_a("PartnerBits") {
            self.partner_mask |= mask;
        }
        Ok(mask)
    }

    fn piece(&self, item: Record<'a>) -> Result<Piece, Error> {
        let (high, low, from): (u32, u32, u32) = (item.get("high")?, item.get("low")?, item.get("from")?);
        if high < low || high >= 8 * self.size || from.saturating_add(high - low) >= 63 {
            let (size, name) = (8 * self.size, self.name);
            return Err(self
                .record
                .error(format!("bits {high} to {low} cannot be a field of the {size} bits of {name}")));
        }
        let flag = |field| item.value(field).map_or(Ok(false), |value| value.to());
        let (inverted, shared, if_per_lane) = (flag("inverted")?, flag("shared")?, flag("ifPerLane")?);
        Ok(Piece { at: low, width: high - low + 1, from, inverted, shared, if_per_lane })
    }
}

fn join<'a, Key: PartialEq>(
    groups: &mut Vec<Group<'a, Key>>,
    key: Key,
    item: Record<'a>,
    piece: Option<Piece>,
) -> Result<(), Error> {
    if let Some(group) = groups.iter_mut().find(|group| group.key == key) {
        group.field.pieces.extend(piece);
        return Ok(());
    }
    let signed = item.value("signed").map_or(Ok(false), |value| value.to())?;
    let scale = item.value("scale").map_or(Ok(0), |value| value.to())?;
    groups.push(Group { key, item, field: Field { pieces: Vec::from_iter(piece), signed, scale } });
    Ok(())
}

/// "bit 3", or "bits 15-8, 3".
pub(crate) fn describe_bits(mask: u128) -> String {
    let bits: Vec<u32> = (0..128).rev().filter(|bit| mask >> bit & 1 != 0).collect();
    let runs = bits.chunk_by(|high, low| *high == low + 1).map(|run| match run {
        [high, .., low] => format!("{high}-{low}"),
        _ => run[0].to_string(),
    });
    format!("{} {}", if bits.len() == 1 { "bit" } else { "bits" }, runs.collect::<Vec<_>>().join(", "))
}
