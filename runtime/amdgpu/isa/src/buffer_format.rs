//! The format of a typed buffer access: a layout of data and a kind of number, or one name for both.

use std::fmt::Write;

use opsmith_mc::{Cursor, Mismatch, Parts};

use crate::modifier::FORMAT;

const HALVES: [&str; 2] = ["data", "number"];

pub fn print(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    if parts.has("joint") {
        return match parts.name_of("joint", value) {
            Some(name) => write!(out, "[{name}]"),
            None => write!(out, "{value}"),
        };
    }
    let unusual = HALVES.into_iter().filter(|half| parts.get(half, value) != parts.get(half, FORMAT.default));
    let names: Vec<_> = unusual.filter_map(|half| parts.name_of(half, parts.get(half, value))).collect();
    write!(out, "[{}]", names.join(","))
}

/// Reads what follows the `[`.
pub fn parse(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let (start, first) = (cursor.position(), cursor.peek_word());
    if let Some((_, value)) = parts.values("joint").find(|(name, _)| *name == first) {
        cursor.word();
        return cursor.expect(']').map(|()| value);
    }
    let (mut value, mut given) = (FORMAT.default, None);
    loop {
        let (at, word) = (cursor.position(), cursor.word());
        let named = |half| parts.values(half).find(|(name, _)| *name == word).map(|(_, number)| (half, number));
        let found = HALVES.into_iter().filter(|&half| given != Some(half)).find_map(named);
        let (half, number) = found.ok_or(Mismatch::at(at, "expected a format of this processor"))?;
        value = parts.with(half, value, number);
        if given.replace(half).is_some() || !cursor.eat(',') {
            break;
        }
    }
    cursor.expect(']')?;
    if !parts.has("joint") {
        return Ok(value);
    }
    let [data, number] = HALVES.map(|half| parts.name_of(half, parts.get(half, value)).unwrap_or_default());
    let joint = data.replace("DATA_FORMAT", "FMT") + number.trim_start_matches("BUF_NUM_FORMAT");
    let found = parts.values("joint").find(|(name, _)| *name == joint);
    found.map(|(_, value)| value).ok_or(Mismatch::at(start, "the processor does not have these two formats together"))
}
