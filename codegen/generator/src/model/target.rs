//! All that is known of one instruction set.

use opsmith_tablegen::{Error, Record, Records};
use rustc_hash::FxHashMap;

use super::instruction::Instruction;
use super::modifier::Modifier;
use super::operation::Type;
use super::register::Registers;
use super::subtarget::Subtargets;

/// An instruction set's definitions, checked.
pub struct Target<'a> {
    /// The records that it was read from.
    pub records: &'a Records,
    /// Its instructions, by opcode.
    pub instructions: Vec<Instruction<'a>>,
    pub(crate) subtargets: Subtargets<'a>,
    pub(crate) registers: Registers<'a>,
    pub(crate) modifiers: Vec<Modifier<'a>>,
    pub(crate) constants: Vec<Record<'a>>,
    pub(crate) forms: Numbered<'a>,
    pub(crate) flags: Numbered<'a>,
    /// For each `Family`, a bit for each generation on which it has a format.
    pub(crate) families: FxHashMap<Record<'a>, u32>,
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Target<'a> {
    /// Reads the definitions, and reports every instruction that is at fault.
    pub fn new(records: &'a Records) -> Result<Self, Error> {
        let subtargets = Subtargets::read(records)?;
        let mut target = Self {
            records,
            instructions: Vec::new(),
            registers: Registers::read(records, &subtargets)?,
            modifiers: Modifier::all(records)?,
            constants: records.defs_of("Constants").collect(),
            forms: Numbered::new(records.defs_of("Form"), 128, "forms")?,
            flags: Numbered::new(records.defs_of("InstructionFlag"), 48, "instruction flags")?,
            families: records
                .defs_of("Family")
                .map(|it| Ok((it, reach(&subtargets, it)?)))
                .collect::<Result<_, Error>>()?,
            subtargets,
            by_name: FxHashMap::default(),
        };
        let mut errors = Vec::new();
        let instructions = Numbered::new(records.defs_of("Instruction"), 1 << 16, "instructions")?;
        for (opcode, record) in instructions.iter() {
            match Instruction::read(&target, record, opcode as u16) {
                Ok(instruction) => target.instructions.push(instruction),
                Err(error) => errors.push(error),
            }
            target.by_name.insert(record.name(), opcode);
        }
        Error::join_all(errors).map(|()| target)
    }

    /// The instruction whose record has this name.
    pub fn instruction(&self, name: &str) -> Option<&Instruction<'a>> {
        self.by_name.get(name).map(|&opcode| &self.instructions[opcode])
    }

    /// The first unit and the size of a `Register`.
    pub fn register(&self, record: Record<'_>) -> Result<(u16, u8), Error> {
        Ok((record.get("unit")?, record.get("size")?))
    }

    /// Whether registers keep a narrow integer with its sign extended, and a condition as 0 or 1.
    pub fn extends_narrow(&self) -> bool {
        self.registers.extends_narrow
    }

    /// Whether one register can stand for both types. A lane mask is as wide as the wave, so it passes for any.
    pub(crate) fn same_registers(&self, a: Type, b: Type) -> bool {
        let units = |ty: Type| ty.bits().div_ceil(self.registers.unit_bits);
        units(a) == units(b) || a == Type::I1 || b == Type::I1
    }

    /// The model of a `Modifier` record.
    pub(crate) fn modifier(&self, record: Record<'_>) -> &Modifier<'a> {
        self.modifiers.iter().find(|it| it.record.name() == record.name()).expect("every modifier has been read")
    }
}

fn reach<'a>(subtargets: &Subtargets<'a>, family: Record<'a>) -> Result<u32, Error> {
    let mut generations = 0;
    for way in family.get::<Vec<Record>>("forms")? {
        for format in way.get::<Vec<Record>>("formats")? {
            generations |= subtargets.condition(format.get("when")?)?.generations;
        }
    }
    Ok(generations)
}

/// The records of one class, each known in Rust by its place among them.
pub(crate) struct Numbered<'a> {
    records: Vec<Record<'a>>,
    numbers: FxHashMap<Record<'a>, usize>,
}

impl<'a> Numbered<'a> {
    /// `most` is what the tables have room for.
    pub fn new(records: impl IntoIterator<Item = Record<'a>>, most: usize, what: &str) -> Result<Self, Error> {
        let records: Vec<Record> = records.into_iter().collect();
        if let Some(extra) = records.get(most) {
            return Err(extra.error(format!("a target can have at most {most} {what}")));
        }
        Ok(Self { numbers: records.iter().copied().zip(0..).collect(), records })
    }

    /// # Panics
    /// If the record is of another class, which TableGen's own types rule out.
    pub fn number(&self, record: Record<'a>) -> usize {
        self.numbers[&record]
    }

    pub fn record(&self, number: usize) -> Record<'a> {
        self.records[number]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (usize, Record<'a>)> + use<'a, '_> {
        self.records.iter().copied().enumerate()
    }
}
