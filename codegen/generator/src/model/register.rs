//! Register files, and the codes that operands have for their registers.

use opsmith_tablegen::{Error, Record, Records};

use super::subtarget::{Condition, Subtargets};
use super::target::Numbered;

/// A `RegisterCodes` record.
pub(crate) struct Codes {
    pub file: usize,
    pub unit: u16,
    pub count: u16,
    pub code: u16,
    pub when: Condition,
}

pub(crate) struct Registers<'a> {
    /// The allocatable ones come first.
    pub files: Numbered<'a>,
    pub codes: Vec<Codes>,
    /// The width of the widest unit.
    pub unit_bits: u32,
    pub extends_narrow: bool,
}

impl<'a> Registers<'a> {
    pub fn read(records: &'a Records, subtargets: &Subtargets<'a>) -> Result<Self, Error> {
        let (mut files, mut unit_bits, mut extends_narrow) = (Vec::new(), 1, false);
        for record in records.defs_of("RegisterFile") {
            unit_bits = unit_bits.max(record.get("unitBits")?);
            extends_narrow |= record.get::<bool>("extendsNarrow")?;
            let (first, count): (u16, u16) = (record.get("first")?, record.get("count")?);
            let units = u32::from(first)..u32::from(first) + u32::from(count);
            let overlaps = |other: &std::ops::Range<u32>| other.start < units.end && units.start < other.end;
            if let Some((other, ..)) = files.iter().find(|(_, other, _)| overlaps(other)) {
                return Err(record.error(format!("{record} overlaps {other}")).with_label(*other, "defined here"));
            }
            files.push((record, units, record.get::<bool>("allocatable")?));
        }
        files.sort_by_key(|&(_, _, allocatable)| !allocatable);
        let files = Numbered::new(files.into_iter().map(|(record, ..)| record), 16, "register files")?;

        records.defs_of("Register").try_for_each(|record| check_within_file(record, "size"))?;
        let mut codes = Vec::new();
        for record in records.defs_of("RegisterCodes") {
            check_within_file(record, "count")?;
            codes.push(Codes {
                file: files.number(record.get("file")?),
                unit: record.get("unit")?,
                count: record.get("count")?,
                code: record.get("value")?,
                when: subtargets.condition(record.get("when")?)?,
            });
        }
        Ok(Self { files, codes, unit_bits, extends_narrow })
    }

    /// The first code of each run of a file's registers.
    pub fn first_codes(&self, file: usize) -> impl Iterator<Item = u16> {
        self.codes.iter().filter(move |codes| codes.file == file).map(|codes| codes.code)
    }
}

fn check_within_file(record: Record<'_>, length: &str) -> Result<(), Error> {
    let file: Record = record.get("file")?;
    let start = record.get::<i64>("unit")? - file.get::<i64>("first")?;
    match start >= 0 && start + record.get::<i64>(length)? <= file.get("count")? {
        true => Ok(()),
        false => Err(record.error(format!("these units are not all in {file}"))),
    }
}
