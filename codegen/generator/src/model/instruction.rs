//! Instructions: their operands, their properties, and what their entries come to on each generation.

use opsmith_tablegen::{Dag, Error, Kind, Record, Value};

use super::Target;

/// The fields that are `opsmith_mc::Flag`s, in its order.
pub(crate) const FLAG_FIELDS: [&str; 9] = [
    "isPseudo",
    "isTerminator",
    "isBranch",
    "noFallthrough",
    "mayLoad",
    "mayStore",
    "hasSideEffects",
    "isCommutative",
    "usesCustomInserter",
];

/// `opsmith_mc::MAX_OPERANDS`.
const MAX_OPERANDS: usize = 6;

/// A result or an input of an instruction.
#[derive(Clone, Debug)]
pub struct Operand<'a> {
    /// Its name, without the `$`.
    pub name: &'a str,
    /// Whether it is a result.
    pub is_def: bool,
    /// Its `Type`.
    pub ty: Record<'a>,
    /// Its `OperandClass`.
    pub class: Record<'a>,
    /// For an input, the index of the result that shares its register.
    pub tied_to: Option<usize>,
}

/// What a list of entries comes to on one generation.
#[derive(Clone, Debug)]
pub(crate) struct Entry<'a> {
    pub generation: usize,
    pub number: u32,
    pub mnemonic: String,
    pub family: Record<'a>,
    pub feature: Option<usize>,
    pub without: Vec<Record<'a>>,
}

/// One instruction, whatever the generation and form.
#[derive(Clone, Debug)]
pub struct Instruction<'a> {
    /// Its record.
    pub record: Record<'a>,
    /// Its record's name.
    pub name: &'a str,
    /// Its place among the target's instructions.
    pub opcode: u16,
    /// Its results and then its inputs.
    pub operands: Vec<Operand<'a>>,
    /// The `Register`s that it reads without naming them, those in its meaning included.
    pub uses: Vec<Record<'a>>,
    /// The same for those that it writes.
    pub defs: Vec<Record<'a>>,
    pub(crate) flags: u64,
    pub(crate) entries: Vec<Entry<'a>>,
}

impl<'a> Instruction<'a> {
    pub(super) fn read(target: &Target<'a>, record: Record<'a>, opcode: u16) -> Result<Self, Error> {
        if record.is_anonymous() {
            return Err(record.error("an instruction needs a name"));
        }
        let mut instruction = Self {
            record,
            name: record.name(),
            opcode,
            operands: read_operands(record)?,
            uses: record.get("uses")?,
            defs: record.get("defs")?,
            flags: 0,
            entries: Vec::new(),
        };
        let steps: Vec<Dag> = record.get("meaning")?;
        steps.iter().for_each(|&step| instruction.find_registers(step, true));
        for (bit, field) in FLAG_FIELDS.into_iter().enumerate() {
            let is_set = record.get::<bool>(field)? || field == "isCommutative" && instruction.is_symmetric(&steps);
            instruction.flags |= u64::from(is_set) << bit;
        }
        for flag in record.get::<Vec<Record>>("flags")? {
            instruction.flags |= 1 << (FLAG_FIELDS.len() + target.flags.number(flag));
        }

        instruction.follow(target, record.get("encodings")?)?;
        for entries in record.get::<Vec<Vec<Record>>>("moreEncodings")? {
            instruction.follow(target, entries)?;
        }
        match (record.get::<bool>("isPseudo")?, instruction.entries.is_empty()) {
            (true, false) => Err(record.error("a pseudo-instruction cannot have an encoding")),
            (false, true) => Err(record.error(format!("{record} has no encoding on any generation"))),
            (false, false) if instruction.operands.len() > MAX_OPERANDS => {
                Err(record.error(format!("an instruction with an encoding has at most {MAX_OPERANDS} operands")))
            }
            _ => Ok(instruction),
        }
    }

    /// A bit for each generation that has it, and whether any of them asks for a feature as well.
    /// Every generation has a pseudo-instruction.
    pub fn availability(&self) -> (u64, bool) {
        let generations = self.entries.iter().map(|entry| 1 << entry.generation).reduce(|all, one| all | one);
        (generations.unwrap_or(u64::MAX), self.entries.iter().any(|entry| entry.feature.is_some()))
    }

    /// Carries a list of entries down the tree of generations.
    fn follow(&mut self, target: &Target<'a>, list: Vec<Record<'a>>) -> Result<(), Error> {
        let (record, subtargets) = (self.record, &target.subtargets);
        let mut own = vec![None; subtargets.parents.len()];
        for entry in &list {
            let generation: Record = entry.get("generation")?;
            if own[subtargets.generations.number(generation)].replace(*entry).is_some() {
                return Err(record.error(format!("{record} has two entries for {generation}")));
            }
        }
        let mnemonic = match record.get::<&str>("mnemonic")? {
            "" => self.name.to_lowercase(),
            given => given.to_owned(),
        };
        let (prefix, root): (&str, _) = (record.get("mnemonicPrefix")?, (mnemonic, record.get("family")?, None));
        // A mnemonic and a family outlive a removal, so they are kept apart from the entry in force.
        let mut states: Vec<(String, Option<Record>, Option<Record>)> = Vec::new();
        for (generation, parent) in subtargets.parents.iter().enumerate() {
            let (mut mnemonic, mut family, mut current) = parent.map_or(&root, |parent| &states[parent]).clone();
            match own[generation] {
                Some(entry) if entry.is_a("From") => {
                    let (name, given): (&str, Record) = (entry.get("mnemonic")?, entry.get("family")?);
                    mnemonic = if name.is_empty() { mnemonic } else { format!("{prefix}{name}") };
                    family = if given.name() == "SameFamily" { family } else { Some(given) };
                    current = Some(entry);
                }
                Some(_) if current.is_none() => {
                    let generation = subtargets.generations.record(generation);
                    return Err(record.error(format!("{record} is removed from {generation}, which does not have it")));
                }
                Some(_) => current = None,
                None => {}
            }
            let has_formats = family.is_none_or(|family| target.families[&family] >> generation & 1 != 0);
            if let Some(entry) = current.filter(|_| has_formats) {
                let feature = match entry.get::<Vec<Record>>("features")?[..] {
                    [] => None,
                    [feature] => Some(subtargets.features.number(feature)),
                    _ => return Err(record.error("an entry can ask for one feature at most")),
                };
                self.entries.push(Entry {
                    generation,
                    number: entry.get("number")?,
                    mnemonic: mnemonic.clone(),
                    family: family.ok_or_else(|| record.error(format!("{record} has no family of formats")))?,
                    feature,
                    without: entry.get("without")?,
                });
            }
            states.push((mnemonic, family, current));
        }
        Ok(())
    }

    /// Adds the registers that a meaning names to those that are read and written.
    fn find_registers(&mut self, dag: Dag<'a>, is_step: bool) {
        for (index, (_, value)) in dag.args().enumerate() {
            match value.kind() {
                Kind::Dag(inner) => self.find_registers(inner, false),
                Kind::Record(register) if register.is_a("Register") => {
                    let list = if is_step && index == 0 { &mut self.defs } else { &mut self.uses };
                    if !list.contains(&register) {
                        list.push(register);
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether the meaning is the same with the first two inputs exchanged.
    fn is_symmetric(&self, steps: &[Dag<'a>]) -> bool {
        let mut inputs = self.operands.iter().filter(|operand| !operand.is_def);
        let (Some(first), Some(second)) = (inputs.next(), inputs.next()) else { return false };
        let saturated = self.record.value("saturated").filter(|value| !value.is_unset());
        let mut values = steps.iter().map(|step| step.value()).chain(saturated);
        first.class == second.class
            && !steps.is_empty()
            && values.all(|value| mirrors((None, value), (None, value), [first.name, second.name]))
    }
}

type Argument<'a> = (Option<&'a str>, Value<'a>);

/// Whether `left` is `right` with two names exchanged, give or take the order of commutative operands.
fn mirrors(left: Argument<'_>, right: Argument<'_>, names: [&str; 2]) -> bool {
    let (Kind::Dag(left), Kind::Dag(right)) = (left.1.kind(), right.1.kind()) else {
        let exchanged = right.0.map(|name| names.iter().position(|it| *it == name).map_or(name, |at| names[1 - at]));
        return left.0 == exchanged && left.1 == right.1;
    };
    let same = |order: fn(usize) -> usize| {
        let mut pairs = left.args().enumerate().map(|(index, argument)| (argument, right.args().nth(order(index))));
        pairs.all(|(argument, other)| other.is_some_and(|other| mirrors(argument, other, names)))
    };
    let commutes = || left.operator().to::<Record>().is_ok_and(|it| it.value("commutative").is_some_and(is_true));
    left.operator() == right.operator()
        && left.args().len() == right.args().len()
        && (same(|index| index) || commutes() && same(|index| if index < 2 { 1 - index } else { index }))
}

fn is_true(value: Value<'_>) -> bool {
    value.kind() == Kind::Bit(true)
}

fn read_operands(record: Record<'_>) -> Result<Vec<Operand<'_>>, Error> {
    let mut operands: Vec<Operand> = Vec::new();
    for (field, is_def) in [("results", true), ("inputs", false)] {
        for (name, value) in record.get::<Dag>(field)?.args() {
            let class = value.to::<Record>().ok().filter(|class| class.is_a("OperandClass"));
            let (Some(name), Some(class)) = (name, class) else {
                return Err(value.mismatch("an operand class with a name, such as `Class:$name`"));
            };
            if operands.iter().any(|other| other.name == name) {
                return Err(record.error(format!("{record} has two operands called ${name}")));
            }
            let tied_to = match class.get::<&str>("tiedTo")? {
                "" => None,
                result => {
                    let found = operands.iter().position(|other| other.is_def && other.name == result);
                    Some(
                        found
                            .ok_or_else(|| record.error(format!("${name} is tied to ${result}, which is no result")))?,
                    )
                }
            };
            operands.push(Operand { name, is_def, ty: class.get("type")?, class, tied_to });
        }
    }
    Ok(operands)
}
