//! The patterns of `ds_swizzle_b32`, as in `offset:swizzle(SWAP,4)`.
//!
//! In the mode BITMASK_PERM, a lane reads from `(lane & and | or) ^ xor`. SWAP, REVERSE and BROADCAST are cases of it.

use std::fmt::Write;

use opsmith_mc::{Cursor, Mismatch, Parts};

/// The bits that select a mode, if the processor has it.
fn mode(parts: Parts<'_>, name: &str) -> Option<u32> {
    parts.values(name).next().map(|(_, bits)| parts.with(name, 0, bits))
}

fn with_masks(parts: Parts<'_>, and: u32, or: u32, xor: u32) -> u32 {
    parts.with("and", parts.with("or", parts.with("xor", 0, xor), or), and)
}

pub fn print(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    let is = |name| mode(parts, name).is_some_and(|bits| parts.get(name, bits) == parts.get(name, value));
    let get = |name| parts.get(name, value);
    let has_only = |name, rest: &[&str]| {
        is(name) && rest.iter().fold(parts.with(name, value, 0), |left, part| parts.with(part, left, 0)) == 0
    };
    if is("QUAD_PERM") {
        let [a, b, c, d] = [0, 2, 4, 6].map(|at| get("lanes") >> at & 3);
        return write!(out, "swizzle(QUAD_PERM,{a},{b},{c},{d})");
    } else if has_only("ROTATE", &["direction", "distance"]) {
        return write!(out, "swizzle(ROTATE,{},{})", get("direction"), get("distance"));
    } else if has_only("FFT", &["pattern"]) {
        return write!(out, "swizzle(FFT,{})", get("pattern"));
    } else if !is("BITMASK_PERM") {
        return write!(out, "{value}");
    }
    let (and, or, xor, all) = (get("and"), get("or"), get("xor"), parts.max("and"));
    let group = all - and + 1;
    if and == all && or == 0 && xor.is_power_of_two() {
        write!(out, "swizzle(SWAP,{xor})")
    } else if and == all && or == 0 && xor > 0 && (xor + 1).is_power_of_two() {
        write!(out, "swizzle(REVERSE,{})", xor + 1)
    } else if group > 1 && group.is_power_of_two() && or < group && xor == 0 {
        write!(out, "swizzle(BROADCAST,{group},{or})")
    } else if or & (and | xor) != 0 || xor & !and != 0 {
        // Letters would give the same lanes, but other bits.
        write!(out, "{value}")
    } else {
        // What each bit of the lane's number becomes: 0, itself, its inverse or 1.
        let letter =
            |bit| ['0', 'p', 'i', '1'][((((or ^ xor) >> bit & 1) << 1) | ((and | or) ^ xor) >> bit & 1) as usize];
        write!(out, "swizzle(BITMASK_PERM,\"{}\")", (0..all.count_ones()).rev().map(letter).collect::<String>())
    }
}

/// Reads what follows `swizzle(`.
pub fn parse(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let (at, name, all) = (cursor.position(), cursor.word(), parts.max("and"));
    let value = match (name, mode(parts, name)) {
        ("QUAD_PERM", Some(bits)) => {
            (0..4).try_fold(bits, |bits, lane| Ok(bits | argument(cursor, 0, 3)? << (2 * lane)))?
        }
        ("ROTATE", Some(bits)) => {
            let bits = parts.with("direction", bits, argument(cursor, 0, 1)?);
            parts.with("distance", bits, argument(cursor, 0, parts.max("distance"))?)
        }
        ("FFT", Some(bits)) => parts.with("pattern", bits, argument(cursor, 0, parts.max("pattern"))?),
        ("BITMASK_PERM", _) => parse_letters(parts, cursor)?,
        ("SWAP", _) => with_masks(parts, all, 0, group_size(cursor, 1, all.div_ceil(2))?),
        ("REVERSE", _) => with_masks(parts, all, 0, group_size(cursor, 2, all + 1)? - 1),
        ("BROADCAST", _) => {
            let group = group_size(cursor, 2, all + 1)?;
            with_masks(parts, all + 1 - group, argument(cursor, 0, group - 1)?, 0)
        }
        _ => return Err(Mismatch::at(at, "the processor has no such swizzle mode")),
    };
    cursor.expect(')').map(|()| value)
}

fn argument(cursor: &mut Cursor<'_>, least: u32, most: u32) -> Result<u32, Mismatch> {
    cursor.expect(',')?;
    cursor.integer_in(least.into(), most.into()).map(|value| value as u32)
}

fn group_size(cursor: &mut Cursor<'_>, least: u32, most: u32) -> Result<u32, Mismatch> {
    let (at, size) = (cursor.position(), argument(cursor, least, most)?);
    if size.is_power_of_two() { Ok(size) } else { Err(Mismatch::at(at, "a group's size must be a power of two")) }
}

fn parse_letters(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    cursor.expect(',')?;
    let (at, letters) = (cursor.position(), cursor.quoted()?);
    if letters.len() != parts.max("and").count_ones() as usize || !letters.chars().all(|it| "01pi".contains(it)) {
        return Err(Mismatch::at(at, "a mask has five characters, each 0, 1, p or i"));
    }
    let bits = |wanted: &str| letters.chars().fold(0, |bits, letter| bits << 1 | u32::from(wanted.contains(letter)));
    Ok(with_masks(parts, bits("pi"), bits("1"), bits("i")))
}
