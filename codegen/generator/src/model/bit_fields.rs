//! `BitFields` records: words made of named fields.

use heck::{ToSnakeCase, ToUpperCamelCase};
use opsmith_tablegen::{Error, Record, Records};

/// A word and its fields.
pub struct BitFields<'a> {
    /// The `BitFields` record.
    pub record: Record<'a>,
    /// The Rust type's name.
    pub name: String,
    /// What the word is, for the documentation.
    pub summary: &'a str,
    /// Its width: 8, 16, 32 or 64.
    pub size: u32,
    /// Its fields, in order of definition.
    pub fields: Vec<BitField<'a>>,
}

/// A run of bits in a word.
pub struct BitField<'a> {
    /// The `BitField` record.
    pub record: Record<'a>,
    /// The accessor's name.
    pub name: String,
    /// Its highest bit.
    pub high: u32,
    /// Its lowest bit.
    pub low: u32,
    /// The `When` record that says where it exists.
    pub when: Record<'a>,
}

impl<'a> BitFields<'a> {
    /// Reads and checks every word.
    pub fn all(records: &'a Records) -> Result<Vec<Self>, Error> {
        records.defs_of("BitFields").map(|record| Self::read(records, record)).collect()
    }

    fn read(records: &'a Records, record: Record<'a>) -> Result<Self, Error> {
        let (size, prefix): (u32, &str) = (record.get("size")?, record.get("prefix")?);
        if ![8, 16, 32, 64].contains(&size) {
            return Err(record.error(format!("a word has 8, 16, 32 or 64 bits, not {size}")));
        }
        let mut fields: Vec<BitField> = Vec::new();
        for def in records.defs_of("BitField") {
            if def.get::<Record>("word")? != record {
                continue;
            }
            let name = def.name().strip_prefix(prefix);
            let name = name.ok_or_else(|| def.error(format!("a field of {record} is named {prefix}SOMETHING")))?;
            let (high, low) = (def.get("high")?, def.get("low")?);
            let field = BitField { record: def, name: name.to_snake_case(), high, low, when: def.get("when")? };
            if low > high || high >= size {
                return Err(def.error(format!("bits {high} to {low} are not within the {size} bits of {record}")));
            }
            for other in fields.iter().filter(|other| other.low <= high && low <= other.high) {
                if !excludes(other.when, field.when)? && !excludes(field.when, other.when)? {
                    return Err(def.error(format!("{def} overlaps {} where both exist", other.record)));
                }
            }
            fields.push(field);
        }
        Ok(Self { record, name: record.name().to_upper_camel_case(), summary: record.get("summary")?, size, fields })
    }
}

/// Whether `first` rules out, by a feature or by where its generations lie, every subtarget of `second`.
fn excludes<'a>(first: Record<'a>, second: Record<'a>) -> Result<bool, Error> {
    let (with, without): (Vec<Record>, Vec<Record>) = (second.get("with")?, first.get("without")?);
    if without.iter().any(|feature| with.contains(feature)) {
        return Ok(true);
    }
    let (from, until): (Vec<Record>, Vec<Record>) = (first.get("from")?, first.get("until")?);
    let starts: Vec<Record> = second.get("from")?;
    let apart = |start: &Record<'a>| {
        until.iter().any(|end| descends(*start, *end))
            || (!from.is_empty() && from.iter().all(|own| !descends(*start, *own) && !descends(*own, *start)))
    };
    Ok(!starts.is_empty() && starts.iter().all(apart))
}

fn descends<'a>(generation: Record<'a>, ancestor: Record<'a>) -> bool {
    std::iter::successors(Some(generation), |child| child.get::<Vec<Record>>("parent").ok()?.pop())
        .any(|step| step == ancestor)
}
