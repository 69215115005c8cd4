//! How numbers are written.

use opsmith_tablegen::{Error, Record, Value};

use super::pool::{condition, optional, try_joined};
use crate::model::Target;
use crate::rust::identifier;

/// A list of `Spelling`s as a slice.
pub(super) fn list<'a>(target: &Target<'a>, list: Value<'a>) -> Result<String, Error> {
    Ok(format!("&[{}]", try_joined(list.to::<Vec<Record>>()?.into_iter().map(|it| spelling(target, it)))?))
}

fn spelling<'a>(target: &Target<'a>, record: Record<'a>) -> Result<String, Error> {
    let notation = match record.get::<Record>("notation")?.name().trim_start_matches("As") {
        "Name" => format!("Name({:?})", record.get::<&str>("name")?),
        "Array" => format!("Array({})", record.get::<u8>("elementWidth")?),
        "Routine" => {
            let index = target.records.defs_of("Routine").position(|routine| routine == record);
            format!("Routine({})", index.ok_or_else(|| record.error("only a `Routine` can have this notation"))?)
        }
        plain => plain.to_owned(),
    };
    let only_if = match record.get::<&str>("ifModifier")? {
        "" => None,
        name if target.modifiers.iter().any(|modifier| modifier.record.name() == name) => {
            Some(format!("(modifier::{}, {})", identifier(name), record.get::<i32>("ifValue")?))
        }
        name => return Err(record.error(format!("no modifier is called {name}"))),
    };
    Ok(format!(
        "Spelling {{ key: {:?}, notation: Notation::{notation}, first: {}, count: {}, base: {}, when: {}, only_if: {} }}",
        record.get::<&str>("key")?,
        record.get::<i32>("first")?,
        record.get::<i32>("count")?,
        record.get::<i32>("base")?,
        when(target, record)?,
        optional(only_if),
    ))
}

/// A routine's `Part`s as a slice.
pub(super) fn parts<'a>(target: &Target<'a>, routine: Record<'a>) -> Result<String, Error> {
    let parts = routine.get::<Vec<Record>>("parts")?.into_iter().map(|part| {
        let (name, high, low): (&str, u8, u8) = (part.get("name")?, part.get("high")?, part.get("low")?);
        if high < low || high >= 31 {
            return Err(routine.error(format!("the part '{name}' must lie within bits 30 to 0")));
        }
        let names = part.get::<Vec<Record>>("names")?.into_iter().map(|row| {
            Ok(format!("({:?}, {}, {})", row.get::<&str>("name")?, row.get::<u32>("value")?, when(target, row)?))
        });
        let (width, when, names) = (high - low + 1, when(target, part)?, try_joined(names)?);
        Ok(format!("Part {{ name: {name:?}, low: {low}, width: {width}, when: {when}, names: &[{names}] }}"))
    });
    Ok(format!("&[{}]", try_joined(parts)?))
}

fn when<'a>(target: &Target<'a>, record: Record<'a>) -> Result<String, Error> {
    target.subtargets.condition(record.get("when")?).map(condition)
}
