//! The tables of instructions, their encodings and their layouts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use opsmith_tablegen::{Error, Record, Value};
use rustc_hash::FxHashMap;

use super::machine::{mark, reg, value_type};
use super::pool::{Tables, feature, joined, optional, try_joined};
use super::search::{self, Search};
use super::spellings;
use crate::model::Target;
use crate::model::encoding::Encodings;
use crate::model::format::{Field, Piece};
use crate::model::instruction::Instruction;
use crate::model::layout::{Layout, ModifierSlot};
use crate::model::slot::{OperandInfo, Place, Slot};
use crate::rust::identifier;

/// `enabled` has a bit for each generation whose encodings are built in.
pub(super) fn fill<'a>(
    target: &Target<'a>,
    encodings: &mut Encodings<'a, '_>,
    enabled: u32,
    tables: &mut Tables,
) -> Result<(), Error> {
    let default_forms = default_forms(target, encodings)?;
    let former = former_names(target, encodings)?;
    encodings.rows.retain(|row| row.when.generations & enabled != 0);
    let mut writer = Writer {
        target,
        tables,
        signatures: FxHashMap::default(),
        slots: FxHashMap::default(),
        modifier_slots: FxHashMap::default(),
        spellings: FxHashMap::default(),
    };
    let mnemonics = writer.mnemonics(&former)?;
    let mut layouts = vec![None; encodings.layouts.len()];
    let (mut first, mut patterns) = (0, Vec::new());
    for (instruction, default_form) in target.instructions.iter().zip(default_forms) {
        let rows = encodings.rows[first..].iter().take_while(|row| row.opcode == usize::from(instruction.opcode));
        let start = first;
        for row in rows {
            let (layout, pattern) = match layouts[row.layout] {
                Some(index) => index,
                None => *layouts[row.layout].insert(writer.layout(&encodings.layouts[row.layout])?),
            };
            let needs = row.when.feature.map_or(0, |feature| feature + 1);
            let form = row.form | usize::from(row.shows_suffix) << 7;
            let (number, generations, mnemonic, opcode) =
                (row.number, row.when.generations, mnemonics[row.mnemonic], row.opcode);
            writer.tables.push(
                "encodings",
                format_args!(
                    "0x{number:x}_{generations:08x}_{needs:02x}_{form:02x}_{mnemonic:04x}_{layout:04x}_{opcode:04x}"
                ),
            );
            patterns.push(pattern);
            first += 1;
        }
        let row = format!(
            "OpcodeRow {{ name: {}, flags: {:#x}, signature: {}, default_form: Form({default_form}), encodings: Span({start}, {}) }}",
            writer.tables.text(instruction.name),
            instruction.flags,
            writer.signature(instruction)?,
            first - start,
        );
        writer.tables.push("opcodes", row);
        writer.tables.note("opcodes", format_args!("{} {}", instruction.name, instruction.record.location()));
    }
    writer.formats(encodings);
    writer.generations(encodings, &patterns, enabled)
}

/// Each instruction's most general form.
fn default_forms(target: &Target<'_>, encodings: &Encodings<'_, '_>) -> Result<Vec<usize>, Error> {
    let generality = target.forms.iter().map(|(_, form)| form.get("generality")).collect::<Result<Vec<i64>, _>>()?;
    let mut best = vec![0; target.instructions.len()];
    for rows in encodings.rows.chunk_by(|one, other| one.opcode == other.opcode) {
        best[rows[0].opcode] =
            rows.iter().map(|row| row.form).min_by_key(|&form| Reverse(generality[form])).unwrap_or(0);
    }
    Ok(best)
}

/// For each mnemonic, the instructions that have others too: each one's opcode, whether it is so called as half of a
/// pair, and the generations on which it is. An alias is on all.
type FormerNames = BTreeMap<String, BTreeMap<(usize, bool), u32>>;

fn former_names(target: &Target<'_>, encodings: &Encodings<'_, '_>) -> Result<FormerNames, Error> {
    let partners = target.forms.iter().map(|(_, form)| form.get("partner")).collect::<Result<Vec<&str>, _>>()?;
    let is_half = |form: usize| !partners[form].is_empty() || partners.contains(&target.forms.record(form).name());
    let mut names = FormerNames::new();
    for rows in encodings.rows.chunk_by(|one, other| one.opcode == other.opcode) {
        let opcode = rows[0].opcode;
        let mut add = |name: &str, is_half, generations: u32| {
            *names.entry(name.into()).or_default().entry((opcode, is_half)).or_default() |= generations;
        };
        let aliases: Vec<&str> = target.instructions[opcode].record.get("aliases")?;
        aliases.into_iter().for_each(|alias| add(alias, false, u32::MAX));
        if rows.iter().any(|row| row.mnemonic != rows[0].mnemonic) {
            rows.iter().for_each(|row| add(row.mnemonic, is_half(row.form), row.when.generations));
        }
    }
    Ok(names)
}

/// An instruction's results and inputs, and the registers that it reads and writes without naming them.
type Signature<'a, 'w> = ([Value<'a>; 2], &'w [Record<'a>], &'w [Record<'a>]);

/// The maps only save writing a row again in order to find it.
struct Writer<'a, 'w> {
    target: &'w Target<'a>,
    tables: &'w mut Tables,
    signatures: FxHashMap<Signature<'a, 'w>, usize>,
    slots: FxHashMap<&'w Slot<'a>, usize>,
    modifier_slots: FxHashMap<&'w ModifierSlot<'a>, usize>,
    spellings: FxHashMap<Value<'a>, usize>,
}

impl<'a, 'w> Writer<'a, 'w> {
    /// Writes the mnemonics in order, and gives each one's index.
    fn mnemonics(&mut self, former: &FormerNames) -> Result<FxHashMap<&'w str, usize>, Error> {
        let mut opcodes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for instruction in &self.target.instructions {
            let mut names: Vec<&str> = instruction.entries.iter().map(|entry| entry.mnemonic.as_str()).collect();
            names.extend(instruction.record.get::<Vec<&str>>("aliases")?);
            names.sort_unstable();
            names.dedup();
            names.into_iter().for_each(|name| opcodes.entry(name).or_default().push(instruction.opcode.into()));
        }
        self.tables.mnemonic_table = self.tables.list(search::mnemonic_table(opcodes.keys().copied()));
        let indices = opcodes.keys().copied().zip(0..).collect();
        for (name, opcodes) in opcodes {
            let former = former.get(name).into_iter().flatten().flat_map(|(&(opcode, is_half), &generations)| {
                [opcode, is_half.into(), generations as usize & 0xffff, generations as usize >> 16]
            });
            let [opcodes, former] = [opcodes, former.collect()].map(|list| self.tables.list(list));
            let row = format!("Mnemonic({}, {opcodes}, {former})", self.tables.text(name));
            self.tables.push("mnemonics", row);
        }
        Ok(indices)
    }

    fn signature(&mut self, instruction: &'w Instruction<'a>) -> Result<usize, Error> {
        let (target, record) = (self.target, instruction.record);
        let key = ([record.get("results")?, record.get("inputs")?], &instruction.uses[..], &instruction.defs[..]);
        if let Some(&index) = self.signatures.get(&key) {
            return Ok(index);
        }
        let operands = instruction.operands.iter().map(|operand| Ok(self.info(&OperandInfo::read(target, operand)?)));
        let registers = |list: &[Record]| try_joined(list.iter().map(|&it| target.register(it).map(reg)));
        let (operands, uses, defs) = (try_joined(operands)?, registers(key.1)?, registers(key.2)?);
        let row = format!("Signature {{ operands: &[{operands}], uses: &[{uses}], defs: &[{defs}] }}");
        Ok(*self.signatures.entry(key).or_insert(self.tables.intern("signatures", row)))
    }

    fn info(&self, info: &OperandInfo<'a>) -> String {
        let OperandInfo { name, is_def, size, accepts, early_clobber, masked_by_exec, modifier_bit, modifiers, .. } =
            info;
        format!(
            "OperandInfo {{ name: {name:?}, is_def: {is_def}, ty: {}, size: {size}, files: FileSet({:#x}), \
             accepts: Accepts({accepts}), fixed: {}, tied_to: {:?}, early_clobber: {early_clobber}, \
             masked_by_exec: {masked_by_exec}, modifier_bit: {modifier_bit}, modifiers: {modifiers}, constants: {} }}",
            value_type(info.ty),
            info.files.iter().fold(0, |set, file| set | 1 << file),
            optional(info.fixed.map(reg)),
            info.tied_to,
            self.target.constants.iter().position(|&it| Some(it) == info.constants).unwrap_or(u8::MAX.into()),
        )
    }

    /// The index of a layout, and of its pattern.
    fn layout(&mut self, layout: &'w Layout<'a>) -> Result<(usize, usize), Error> {
        let slots = layout.slots.iter().map(|slot| self.slot(slot)).collect::<Result<Vec<_>, _>>()?;
        let modifiers = layout.modifiers.iter().map(|slot| self.modifier_slot(slot)).collect::<Result<Vec<_>, _>>()?;
        let [slots, modifiers] = [slots, modifiers].map(|list| list.len() << 24 | self.tables.list_start(list));
        let Layout { format, mask, bits, allowed, quiet, syntax: (operands, tail), .. } = layout;
        let pattern = self.tables.intern(
            "patterns",
            format!("Pattern {{ mask: {mask:#x}, bits: {bits:#x}, allowed: {allowed:#x}, quiet: {quiet:?} }}"),
        );
        let syntax = self.tables.intern("syntaxes", format!("Syntax {{ operands: &{operands:?}, tail: {tail:?} }}"));
        let row = format!("0x{modifiers:08x}_{slots:08x}_0000_{syntax:04x}_{pattern:04x}_{format:04x}");
        Ok((self.tables.intern("layouts", row), pattern))
    }

    /// A reference to a field.
    fn field(&mut self, field: &Field) -> String {
        let simple = field.simple().map(|piece| (piece.at, piece.from));
        // The model's pieces have the same fields as the tables'.
        let (pieces, mask, signed, scale) = (&field.pieces, field.mask(), field.signed, field.scale);
        let row = format!(
            "Field {{ pieces: &{pieces:?}, simple: {simple:?}, mask: {mask:#x}, signed: {signed}, scale: {scale} }}"
        );
        format!("&FIELDS[{}]", self.tables.intern("fields", row))
    }

    fn spellings(&mut self, list: Value<'a>) -> Result<usize, Error> {
        if let Some(&index) = self.spellings.get(&list) {
            return Ok(index);
        }
        let index = self.tables.intern("spellings", spellings::list(self.target, list)?);
        Ok(*self.spellings.entry(list).or_insert(index))
    }

    fn immediate(&mut self, class: Record<'a>) -> Result<usize, Error> {
        if class.get::<Vec<Record>>("spellings")?.is_empty() || class.get::<i8>("step")? == 0 {
            return Err(class.error("an operand class needs a spelling, and a step other than 0"));
        }
        let row = format!(
            "Immediate {{ spellings: {}, wraps: {}, optional: {}, origin: {}, step: {} }}",
            self.spellings(class.get("spellings")?)?,
            class.get::<bool>("wraps")?,
            class.get::<bool>("optional")?,
            class.get::<i8>("origin")?,
            class.get::<i8>("step")?,
        );
        Ok(self.tables.intern("immediates", row))
    }

    fn slot(&mut self, slot: &'w Slot<'a>) -> Result<usize, Error> {
        if let Some(&index) = self.slots.get(slot) {
            return Ok(index);
        }
        let place = match &slot.place {
            Place::Field(field) => format!("Field({})", self.field(field)),
            Place::Implied { .. } => "Implied".into(),
            other => format!("{other:?}"),
        };
        let growth = match slot.growth {
            Some((by, list)) => format!("Some(({}, &[{}]))", self.modifier(by), joined(list.to::<Vec<i8>>()?)),
            None => "None".into(),
        };
        let omissible = slot.omissible.map(|when| self.target.subtargets.condition(when)).transpose()?;
        if omissible.is_some_and(|when| when.feature.is_some()) {
            return Err(slot.class.error("whether an operand may be left out cannot depend on a feature"));
        }
        let omissible = omissible.map_or(0, |when| when.generations);
        let sizes = [slot.info.size.max(1), slot.wide_wave_size];
        let plain = optional(slot.plain_field().map(|field| {
            let (Piece { at, from, .. }, mask) = (field.pieces[0], field.mask());
            format!("Plain {{ at: {at}, from: {from}, mask: {mask:#x}, sizes: {sizes:?} }}")
        }));
        let Slot { wide_wave_size, implied, is_half, half_bit, .. } = slot;
        let row = format!(
            "Slot {{ info: {}, wide_wave_size: {wide_wave_size}, place: Place::{place}, implied: {implied}, \
             is_half: {is_half}, half_bit: {half_bit:?}, growth: {growth}, omissible: {omissible:#x}, plain: {plain}, immediate: &IMMEDIATES[{}] }}",
            self.info(&slot.info),
            self.immediate(slot.class)?,
        );
        Ok(*self.slots.entry(slot).or_insert(self.tables.intern("slots", row)))
    }

    fn modifier(&self, id: usize) -> String {
        format!("modifier::{}", identifier(self.target.modifiers[id].record.name()))
    }

    fn modifier_slot(&mut self, slot: &'w ModifierSlot<'a>) -> Result<usize, Error> {
        if let Some(&index) = self.modifier_slots.get(slot) {
            return Ok(index);
        }
        let quiet = slot.quiet(self.target);
        let ModifierSlot { used, unwritten, forced_mask, forced, always_shown, required, echo, .. } = slot;
        let row = format!(
            "ModifierSlot {{ modifier: {}, field: {}, used: {used:#x}, mark: {}, spellings: {}, unwritten: {unwritten}, \
             forced_mask: {forced_mask}, forced: {forced}, always_shown: {always_shown}, required: {required}, \
             echo: {echo:?}, quiet: {quiet:?} }}",
            self.modifier(slot.modifier),
            self.field(&slot.field),
            if slot.is_marked { mark(&self.target.modifiers[slot.modifier]) } else { "None".into() },
            self.spellings(slot.spellings)?,
        );
        Ok(*self.modifier_slots.entry(slot).or_insert(self.tables.intern("modifier_slots", row)))
    }

    fn formats(&mut self, encodings: &Encodings<'a, '_>) {
        for format in &encodings.formats {
            let halves =
                format.halves.map(|(by, with)| format!("({}, {})", self.modifier(by), optional(with.map(feature))));
            let (size, opcode, halves) = (format.size, self.field(&format.opcode), optional(halves));
            self.tables.push("formats", format!("Format {{ size: {size}, opcode: {opcode}, halves: {halves} }}"));
            self.tables.note("formats", format_args!("{} {}", format.name, format.record.location()));
        }
    }

    fn generations(&mut self, encodings: &Encodings<'a, '_>, patterns: &[usize], enabled: u32) -> Result<(), Error> {
        let (target, mut search) = (self.target, Search::default());
        let candidates = search::candidates(target, encodings, patterns);
        for (number, record) in target.subtargets.generations.iter() {
            let is_enabled = enabled >> number & 1 != 0;
            let row = format!(
                "GenerationRow {{ name: {:?}, cargo_feature: {:?}, lineage: {:#x}, enabled: {is_enabled}, trees: {:?}, masks: {}, \
                 registers: Span({}, {}) }}",
                record.get::<&str>("name")?,
                record.get::<&str>("cargoFeature")?,
                target.subtargets.lineages[number],
                search.trees(if is_enabled { &candidates } else { &[] }, number)?,
                if is_enabled { search.masks(target, encodings, number)? } else { 0 },
                search.registers(target, number)?,
                search::register_words(target),
            );
            self.tables.push("generations", row);
        }
        self.tables.search = search.words;
        Ok(())
    }
}
