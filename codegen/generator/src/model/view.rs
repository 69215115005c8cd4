//! Processors and encodings, as the tools that show or test a target need them.

use opsmith_tablegen::{Error, Record};

use super::Target;
use super::encoding::{Encoding, Encodings};
use super::format::Field;
use super::instruction::Instruction;
use super::slot::Place;
use super::subtarget::Condition;

/// A processor with its default features.
#[derive(Clone, Copy)]
pub struct Processor<'a, 't> {
    /// Its record.
    pub record: Record<'a>,
    target: &'t Target<'a>,
    index: usize,
}

impl<'a> Processor<'a, '_> {
    /// Whether it has a feature, or is of a generation or one of its descendants.
    pub fn has(self, record: Record<'a>) -> bool {
        let (all, own) = (&self.target.subtargets, &self.target.subtargets.processors[self.index]);
        match record.is_a("Generation") {
            true => all.lineages[own.generation] >> all.generations.number(record) & 1 != 0,
            false => own.features.contains(&all.features.number(record)),
        }
    }

    /// Whether it has an instruction in some form.
    pub fn supports(self, instruction: &Instruction<'a>) -> bool {
        let own = &self.target.subtargets.processors[self.index];
        let mut entries = instruction.entries.iter();
        instruction.entries.is_empty()
            || entries.any(|entry| own.meets(Condition { generations: 1 << entry.generation, feature: entry.feature }))
    }
}

/// What some bits of an instruction hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<'a> {
    /// The same in every instance.
    Fixed,
    /// The opcode.
    Opcode,
    /// The operand of this name.
    Operand(&'a str),
    /// The modifier of this name.
    Modifier(&'a str),
    /// The other half of a pair.
    Partner,
}

/// Neighbouring bits of an instruction that hold neighbouring bits of one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run<'a> {
    /// What they hold.
    pub content: Content<'a>,
    /// The lowest of them.
    pub low: u32,
    /// How many there are.
    pub width: u32,
    /// Which bit of the operand or modifier the lowest is.
    pub from: u32,
}

/// One instruction in one form and format.
#[derive(Debug, PartialEq, Eq)]
pub struct Diagram<'a> {
    /// The instruction's place among the target's.
    pub opcode: u16,
    /// Its `Form`.
    pub form: Record<'a>,
    /// The format's name.
    pub format: &'a str,
    /// The generations that encode it so.
    pub generations: Vec<Record<'a>>,
    /// A feature that they need as well.
    pub feature: Option<Record<'a>>,
    /// The mnemonic as it is printed.
    pub mnemonic: String,
    /// What follows that, with `$name` for each operand.
    pub operands: String,
    /// The number in its opcode field.
    pub number: u32,
    /// The values of the fixed bits and the opcode, in their places.
    pub bits: u128,
    /// All its bits, from the lowest.
    pub runs: Vec<Run<'a>>,
    /// A literal word may follow.
    pub takes_literal: bool,
}

impl<'a> Target<'a> {
    /// Its processors, in order of definition.
    pub fn processors(&self) -> impl Iterator<Item = Processor<'a, '_>> {
        let all = self.subtargets.processors.iter().enumerate();
        all.map(|(index, processor)| Processor { record: processor.record, target: self, index })
    }

    /// Every encoding, by opcode and then by form.
    pub fn diagrams(&self) -> Result<Vec<Diagram<'a>>, Error> {
        let encodings = Encodings::new(self)?;
        let mut all = Vec::new();
        for rows in encodings.rows.chunk_by(|a, b| (a.opcode, a.form) == (b.opcode, b.form)) {
            // Encodings that differ only in what their operands may be look the same.
            let mut distinct: Vec<(Diagram, u32)> = Vec::new();
            for row in rows {
                let diagram = self.diagram(&encodings, row)?;
                match distinct.iter_mut().find(|(known, _)| *known == diagram) {
                    Some((_, generations)) => *generations |= row.when.generations,
                    None => distinct.push((diagram, row.when.generations)),
                }
            }
            distinct.sort_by_key(|(_, generations)| generations.trailing_zeros());
            all.extend(distinct.into_iter().map(|(diagram, mask)| {
                let generations = self.subtargets.generations.iter().filter(|(number, _)| mask >> number & 1 != 0);
                Diagram { generations: generations.map(|(_, record)| record).collect(), ..diagram }
            }));
        }
        Ok(all)
    }

    /// All but the generations.
    fn diagram(&self, encodings: &Encodings<'a, '_>, row: &Encoding<'_>) -> Result<Diagram<'a>, Error> {
        let layout = &encodings.layouts[row.layout];
        let (format, form) = (&encodings.formats[layout.format], self.forms.record(row.form));
        let mut owners: Vec<_> = (0..8 * format.size)
            .map(|bit| (if format.partner_mask >> bit & 1 != 0 { Content::Partner } else { Content::Fixed }, bit))
            .collect();
        let mut claim = |content, field: &Field| {
            for (piece, bit) in field.pieces.iter().flat_map(|piece| (0..piece.width).map(move |bit| (piece, bit))) {
                if layout.mask >> (piece.at + bit) & 1 == 0 || content == Content::Opcode {
                    owners[(piece.at + bit) as usize] = (content, piece.from + bit);
                }
            }
        };
        for slot in &layout.modifiers {
            claim(Content::Modifier(self.modifiers[slot.modifier].record.name()), &slot.field);
        }
        for slot in &layout.slots {
            if let Place::Field(field) = &slot.place {
                claim(Content::Operand(slot.info.name), field);
            }
        }
        claim(Content::Opcode, &format.opcode);

        let mut operands = String::new();
        for (before, index) in &layout.syntax.0 {
            operands += before;
            match layout.slots[*index].place {
                Place::Absent(word) => operands += word,
                _ => operands.extend(["$", layout.slots[*index].info.name]),
            }
        }
        Ok(Diagram {
            opcode: row.opcode as u16,
            form,
            format: format.name,
            generations: Vec::new(),
            feature: row.when.feature.map(|feature| self.subtargets.features.record(feature)),
            mnemonic: format!("{}{}", row.mnemonic, if row.shows_suffix { form.get("suffix")? } else { "" }),
            operands: operands + &layout.syntax.1,
            number: row.number,
            bits: layout.bits & !format.opcode.place(!0) | format.opcode.place(row.number.into()),
            runs: runs(&owners),
            takes_literal: format.takes_literal,
        })
    }
}

/// `owners` has, for each bit, what it holds and which bit of that.
fn runs<'a>(owners: &[(Content<'a>, u32)]) -> Vec<Run<'a>> {
    let groups = owners.chunk_by(|low, high| *high == (low.0, low.1 + 1));
    let run = |low: &mut u32, group: &[(Content<'a>, u32)]| {
        let ((content, from), width) = (group[0], group.len() as u32);
        Some(Run { content, low: std::mem::replace(low, *low + width), width, from })
    };
    groups.scan(0, run).collect()
}
