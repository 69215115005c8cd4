//! Every way to encode every instruction.

use opsmith_tablegen::{Error, Record, Value};
use rustc_hash::FxHashMap;

use super::Target;
use super::format::Format;
use super::instruction::{Entry, Instruction};
use super::layout::Layout;
use super::subtarget::Condition;

/// One instruction in one form and format, on some generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Encoding<'t> {
    pub opcode: usize,
    pub form: usize,
    /// Its format's place in its family. Of a form's encodings, the lowest is tried first.
    pub rank: usize,
    pub layout: usize,
    pub mnemonic: &'t str,
    pub shows_suffix: bool,
    pub number: u32,
    pub when: Condition,
}

/// A target's encodings, checked: each fits its format, and no two instructions have the same one.
pub(crate) struct Encodings<'a, 't> {
    /// By opcode, then form, then rank.
    pub rows: Vec<Encoding<'t>>,
    pub formats: Vec<Format<'a>>,
    pub layouts: Vec<Layout<'a>>,
}

/// One format of one form of a family.
#[derive(Clone, Copy)]
struct Choice<'a> {
    form: Record<'a>,
    format: usize,
    shows_suffix: bool,
    opcode_offset: u32,
}

/// All that a layout depends on in an instruction, but for which of its options hold.
type Shape<'a> = [Value<'a>; 4];

struct Builder<'a, 't> {
    target: &'t Target<'a>,
    done: Encodings<'a, 't>,
    formats: FxHashMap<Record<'a>, usize>,
    families: FxHashMap<Record<'a>, Vec<Choice<'a>>>,
    shapes: FxHashMap<Shape<'a>, usize>,
    /// By shape, a bit for each option that holds, and format.
    placed: FxHashMap<(usize, u64, usize), Option<usize>>,
    layouts: FxHashMap<Layout<'a>, usize>,
}

impl<'a, 't> Encodings<'a, 't> {
    pub fn new(target: &'t Target<'a>) -> Result<Self, Error> {
        let mut builder = Builder {
            target,
            done: Self { rows: Vec::new(), formats: Vec::new(), layouts: Vec::new() },
            formats: FxHashMap::default(),
            families: FxHashMap::default(),
            shapes: FxHashMap::default(),
            placed: FxHashMap::default(),
            layouts: FxHashMap::default(),
        };
        // Families come first, so that a fault in a format is reported once and not for each instruction.
        for entry in target.instructions.iter().flat_map(|instruction| &instruction.entries) {
            builder.read_family(entry.family)?;
        }
        let families = std::mem::take(&mut builder.families);
        Error::join_all(target.instructions.iter().filter_map(|it| builder.add(it, &families).err()))?;
        super::overlap::check(target, &builder.done)?;
        super::overlap::check_text(target, &builder.done)?;
        Ok(builder.done)
    }

    pub fn format_of(&self, row: &Encoding<'_>) -> usize {
        self.layouts[row.layout].format
    }
}

impl<'a, 't> Builder<'a, 't> {
    fn read_family(&mut self, family: Record<'a>) -> Result<(), Error> {
        if self.families.contains_key(&family) {
            return Ok(());
        }
        let mut choices = Vec::new();
        for way in family.get::<Vec<Record>>("forms")? {
            for record in way.get::<Vec<Record>>("formats")? {
                let format = *self.formats.entry(record).or_insert(self.done.formats.len());
                if format == self.done.formats.len() {
                    self.done.formats.push(Format::read(self.target, record)?);
                }
                let (shows_suffix, opcode_offset) = (way.get("showsSuffix")?, way.get("opcodeOffset")?);
                choices.push(Choice { form: way.get("form")?, format, shows_suffix, opcode_offset });
            }
        }
        self.families.insert(family, choices);
        Ok(())
    }

    fn add(
        &mut self,
        instruction: &'t Instruction<'a>,
        families: &FxHashMap<Record<'a>, Vec<Choice<'a>>>,
    ) -> Result<(), Error> {
        let (record, subtargets) = (instruction.record, &self.target.subtargets);
        let shape = [record.get("results")?, record.get("inputs")?, record.get("options")?, record.get("syntax")?];
        let next = self.shapes.len();
        let shape = *self.shapes.entry(shape).or_insert(next);
        let mut options = Vec::new();
        for option in record.get::<Vec<Record>>("options")? {
            let when = subtargets.condition(option.get("when")?)?;
            if when.feature.is_some() || options.len() == 64 {
                return Err(record.error("an instruction has at most 64 options, and none can ask for a feature"));
            }
            options.push((option, when));
        }
        let without: Vec<Record> = record.get("without")?;

        let mut rows: Vec<Encoding> = Vec::new();
        for entry in &instruction.entries {
            let holding =
                options.iter().zip(0..).map(|(it, bit)| u64::from(it.1.includes(entry.generation)) << bit).sum();
            let mut is_encoded = false;
            for (rank, choice) in families[&entry.family].iter().enumerate() {
                if !self.done.formats[choice.format].when.includes(entry.generation)
                    || without.contains(&choice.form)
                    || entry.without.contains(&choice.form)
                {
                    continue;
                }
                let Some(layout) = self.layout(instruction, &options, (shape, holding, choice.format))? else {
                    continue;
                };
                let row = self.row(instruction, entry, choice, rank, layout)?;
                let is_alike = |old: &&mut Encoding| {
                    old.layout == row.layout
                        && Encoding { when: Condition { feature: old.when.feature, ..row.when }, ..**old } == row
                };
                match rows.iter_mut().find(is_alike) {
                    Some(old) => old.when.generations |= row.when.generations,
                    None => rows.push(row),
                }
                is_encoded = true;
            }
            if !is_encoded {
                let generation = subtargets.generations.record(entry.generation);
                let error = record.error(format!("no format of its family can hold {record} on {generation}"));
                return Err(error.with_label(entry.family, "the family"));
            }
        }
        rows.sort_by_key(|row| (row.form, row.rank));
        self.done.rows.append(&mut rows);
        Ok(())
    }

    fn layout(
        &mut self,
        instruction: &Instruction<'a>,
        options: &[(Record<'a>, Condition)],
        key @ (_, holding, format): (usize, u64, usize),
    ) -> Result<Option<usize>, Error> {
        if let Some(&known) = self.placed.get(&key) {
            return Ok(known);
        }
        let options = options.iter().zip(0..).filter(|(_, bit)| holding >> bit & 1 != 0).map(|(option, _)| option.0);
        let options: Vec<Record> = options.collect();
        let layout = Layout::new(self.target, instruction, &options, (format, &self.done.formats[format]))?;
        let index = layout.map(|layout| {
            *self.layouts.entry(layout).or_insert_with_key(|layout| {
                self.done.layouts.push(layout.clone());
                self.done.layouts.len() - 1
            })
        });
        self.placed.insert(key, index);
        Ok(index)
    }

    fn row(
        &self,
        instruction: &Instruction<'a>,
        entry: &'t Entry<'a>,
        choice: &Choice<'a>,
        rank: usize,
        layout: usize,
    ) -> Result<Encoding<'t>, Error> {
        let (record, format) = (instruction.record, &self.done.formats[choice.format]);
        let number = entry.number.saturating_add(choice.opcode_offset);
        if u64::from(number) & !format.opcode.mask() != 0 {
            return Err(record.error(format!("the opcode {number:#x} of {record} does not fit in {}", format.name)));
        }
        if entry.feature.zip(format.when.feature).is_some_and(|(one, other)| one != other) {
            return Err(record.error(format!("{record} and the format {} ask for different features", format.name)));
        }
        Ok(Encoding {
            opcode: instruction.opcode.into(),
            form: self.target.forms.number(choice.form),
            rank,
            layout,
            mnemonic: &entry.mnemonic,
            shows_suffix: choice.shows_suffix,
            number,
            when: Condition { generations: 1 << entry.generation, feature: entry.feature.or(format.when.feature) },
        })
    }
}
