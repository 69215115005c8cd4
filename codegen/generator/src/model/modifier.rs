//! Modifiers, and where each lies in an instruction's `Modifiers`.

use opsmith_tablegen::{Error, Record, Records};

/// How many bits `opsmith_mc::Modifiers` has.
const ROOM: u32 = 128;
/// How many modifiers an operand's description has bits for.
const PER_OPERAND: usize = 8;

pub(crate) struct Modifier<'a> {
    pub record: Record<'a>,
    pub id: usize,
    pub shift: u32,
    pub width: u32,
    pub signed: bool,
    pub default: u32,
    /// The operands that it has a bit for.
    pub operands: Vec<&'a str>,
    /// The variant of `Mark` with which it is written on an operand, and the call that does the same.
    pub mark: Option<(&'a str, &'a str)>,
}

impl<'a> Modifier<'a> {
    /// Every modifier, those that have a bit for each operand first.
    pub fn all(records: &'a Records) -> Result<Vec<Self>, Error> {
        let mut modifiers: Vec<Self> = Vec::new();
        let mut free = 0;
        for record in records.defs_of("Modifier") {
            let width: u32 = record.get("width")?;
            let (shift, end) = match record.get::<Option<Record>>("overlays")? {
                Some(under) => {
                    let under = modifiers.iter().find(|it| it.record == under);
                    let under = under.ok_or_else(|| record.error("a modifier cannot lie in its own bits"))?;
                    (under.shift + record.get::<u32>("overlayAt")?, under.shift + under.width)
                }
                // None may lie across the two words.
                None if free % 64 + width > 64 => (free.next_multiple_of(64), ROOM),
                None => (free, ROOM),
            };
            if !(1..=32).contains(&width) || shift + width > end {
                let rule = format!("a modifier has from 1 to 32 bits, and all together have at most {ROOM}");
                return Err(record.error(format!("there is no room for {record}")).with_note(rule));
            }
            free = free.max(shift + width);
            let mark = match record.value("mark") {
                Some(mark) => Some((mark.to::<Record>()?.name().trim_end_matches("Mark"), record.get("key")?)),
                None => None,
            };
            modifiers.push(Self {
                record,
                id: 0,
                shift,
                width,
                signed: record.get("signed")?,
                default: record.get("default")?,
                operands: record.get("operands")?,
                // A suffix belongs to the register's name, and the format says where it can be written.
                mark: mark.filter(|&(mark, _)| mark != "Suffix"),
            });
        }
        modifiers.sort_by_key(|modifier| modifier.operands.is_empty());
        for (id, modifier) in modifiers.iter_mut().enumerate() {
            if id >= PER_OPERAND && !modifier.operands.is_empty() {
                return Err(modifier.record.error(format!("at most {PER_OPERAND} modifiers can list operands")));
            }
            modifier.id = id;
        }
        Ok(modifiers)
    }

    /// The bits of its value.
    pub fn mask(&self) -> u32 {
        u32::MAX >> (32 - self.width)
    }
}
