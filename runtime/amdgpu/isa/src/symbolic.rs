//! Immediates that are written in parts, with names. Each may also be written as a number.

use std::fmt::Write;

use opsmith_mc::{Cursor, Mismatch, Parts};

use crate::{Routine, buffer_format, swizzle};

pub fn print(routine: Routine, parts: Parts<'_>, value: u32, out: &mut String) {
    // Writing to a string cannot fail.
    let _ = match routine {
        Routine::WaitCounts | Routine::DependencyCounts if value & !parts.all_ones() != 0 => write!(out, "{value:#x}"),
        Routine::WaitCounts | Routine::DependencyCounts => print_counters(parts, value, out),
        Routine::AluDelay => print_delay(parts, value, out),
        Routine::HardwareRegister => print_hardware_register(parts, value, out),
        Routine::Message => print_message(parts, value, out),
        Routine::IndexedOperands => print_indexed_operands(parts, value, out),
        Routine::MicrocodeVersion => print_version(parts, value, out),
        Routine::BufferFormat => buffer_format::print(parts, value, out),
        Routine::SwizzlePattern => swizzle::print(parts, value, out),
    };
}

pub fn parse(routine: Routine, parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<i64, Mismatch> {
    let value = match routine {
        Routine::WaitCounts | Routine::DependencyCounts if cursor.is_at_call() => parse_counters(parts, cursor)?,
        Routine::AluDelay if cursor.is_at_call() => parse_delay(parts, cursor)?,
        Routine::HardwareRegister if cursor.eat_call("hwreg") => parse_hardware_register(parts, cursor)?,
        Routine::HardwareRegister if cursor.eat('{') => parse_hardware_register_fields(parts, cursor)?,
        Routine::Message if cursor.eat_call("sendmsg") => parse_message(parts, cursor)?,
        Routine::IndexedOperands if cursor.eat_call("gpr_idx") => parse_indexed_operands(parts, cursor)?,
        Routine::MicrocodeVersion => return parse_version(parts, cursor),
        Routine::SwizzlePattern if cursor.eat_call("swizzle") => swizzle::parse(parts, cursor)?,
        Routine::BufferFormat if cursor.eat('[') => buffer_format::parse(parts, cursor)?,
        _ => return cursor.integer(),
    };
    Ok(value.into())
}

/// A counter at its greatest is not waited for, and is left out unless all are.
fn print_counters(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    let is_idle = value & parts.all_ones() == parts.all_ones();
    let shown = parts.names().filter(|name| is_idle || parts.get(name, value) != parts.max(name));
    for (index, name) in shown.enumerate() {
        write!(out, "{}{name}({})", if index == 0 { "" } else { " " }, parts.get(name, value))?;
    }
    Ok(())
}

fn parse_counters(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let mut value = parts.all_ones();
    loop {
        let (at, word) = (cursor.position(), cursor.word());
        let (name, saturates) = word.strip_suffix("_sat").map_or((word, false), |name| (name, true));
        if !parts.has(name) {
            return Err(Mismatch::at(at, "the processor has no such counter"));
        }
        cursor.expect('(')?;
        let most = parts.max(name).into();
        let count = cursor.integer_in(0, if saturates { i64::MAX } else { most })?;
        cursor.expect(')')?;
        value = parts.with(name, value, count.min(most) as u32);
        if !cursor.eat('&') && !cursor.eat(',') && cursor.peek_word().is_empty() {
            return Ok(value);
        }
    }
}

fn print_delay(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    let is_named = |part| parts.name_of(part, parts.get(part, value)).is_some();
    if value == 0 || value & !parts.all_ones() != 0 || !parts.names().all(is_named) {
        return write!(out, "{value}");
    }
    for (index, part) in parts.names().filter(|part| parts.get(part, value) != 0).enumerate() {
        let name = parts.name_of(part, parts.get(part, value)).unwrap_or_default();
        write!(out, "{}{part}({name})", if index == 0 { "" } else { " | " })?;
    }
    Ok(())
}

fn parse_delay(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let mut value = 0;
    loop {
        let (at, part) = (cursor.position(), cursor.word());
        if !parts.has(part) {
            return Err(Mismatch::at(at, "a delay has no such part"));
        }
        cursor.expect('(')?;
        value = parts.with(part, value, parts.parse(part, cursor)?);
        cursor.expect(')')?;
        if !cursor.eat('|') {
            return Ok(value);
        }
    }
}

fn print_hardware_register(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    let [id, offset, size] = ["hwreg", "offset", "size"].map(|part| parts.get(part, value));
    match parts.name_of("hwreg", id) {
        Some(name) => write!(out, "hwreg({name}")?,
        None => write!(out, "hwreg({id}")?,
    }
    if offset != 0 || size != parts.max("size") {
        write!(out, ", {offset}, {}", size + 1)?;
    }
    out.write_char(')')
}

fn parse_size(parts: Parts<'_>, value: u32, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let size = cursor.integer_in(1, i64::from(parts.max("size")) + 1)?;
    Ok(parts.with("size", value, size as u32 - 1))
}

fn parse_hardware_register(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let mut value = parts.with("hwreg", parts.with("size", 0, u32::MAX), parts.parse("hwreg", cursor)?);
    if cursor.eat(',') {
        value = parts.with("offset", value, parts.parse("offset", cursor)?);
        cursor.expect(',')?;
        value = parse_size(parts, value, cursor)?;
    }
    cursor.expect(')').map(|()| value)
}

/// `{id: 1, offset: 2, size: 3}`
fn parse_hardware_register_fields(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let mut value = parts.with("size", 0, u32::MAX);
    loop {
        let (at, field) = (cursor.position(), cursor.word());
        cursor.expect(':')?;
        value = match field {
            "id" => parts.with("hwreg", value, parts.parse("hwreg", cursor)?),
            "offset" => parts.with("offset", value, parts.parse("offset", cursor)?),
            "size" => parse_size(parts, value, cursor)?,
            _ => return Err(Mismatch::at(at, "expected id, offset or size")),
        };
        if !cursor.eat(',') {
            return cursor.expect('}').map(|()| value);
        }
    }
}

fn print_message(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    let [id, operation, stream] = ["sendmsg", "operation", "stream"].map(|part| parts.get(part, value));
    if value & !parts.all_ones() != 0 {
        return write!(out, "{value}");
    }
    let message = parts.name_of("sendmsg", id);
    match (message, message.and_then(|message| parts.name_of(message, operation))) {
        (Some(message), Some(operation)) if parts.has(operation) => {
            write!(out, "sendmsg({message}, {operation}, {stream})")
        }
        (Some(message), Some(operation)) if stream == 0 => write!(out, "sendmsg({message}, {operation})"),
        (Some(message), None) if !parts.has(message) && operation == 0 && stream == 0 => {
            write!(out, "sendmsg({message})")
        }
        _ => write!(out, "sendmsg({id}, {operation}, {stream})"),
    }
}

fn parse_message(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let written = cursor.peek_word();
    let id = parts.parse("sendmsg", cursor)?;
    let message = parts.name_of("sendmsg", id).unwrap_or_default();
    let (at, mut operation, mut stream) = (cursor.position(), None, None);
    if cursor.eat(',') {
        operation = Some(parts.parse(if parts.has(message) { message } else { "operation" }, cursor)?);
        if cursor.eat(',') {
            stream = Some(parts.parse("stream", cursor)?);
        }
    }
    // A message that is given by its number may have any operation and stream.
    if written == message {
        let name = operation.and_then(|operation| parts.name_of(message, operation));
        if parts.has(message) && name.is_none() {
            return Err(Mismatch::at(at, "the message needs one of its operations"));
        }
        if operation.is_some() && name.is_none() || stream.is_some() && !name.is_some_and(|name| parts.has(name)) {
            return Err(Mismatch::at(at, "the message takes fewer arguments"));
        }
    }
    cursor.expect(')')?;
    let value = parts.with("operation", parts.with("sendmsg", 0, id), operation.unwrap_or(0));
    Ok(parts.with("stream", value, stream.unwrap_or(0)))
}

fn print_indexed_operands(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    if value & !parts.all_ones() != 0 {
        return write!(out, "{value:#x}");
    }
    let names: Vec<&str> = parts.values("gpr_idx").filter(|(_, bit)| value >> bit & 1 != 0).map(|it| it.0).collect();
    write!(out, "gpr_idx({})", names.join(","))
}

fn parse_indexed_operands(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<u32, Mismatch> {
    let mut value = 0;
    while !cursor.eat(')') {
        if value != 0 {
            cursor.expect(',')?;
        }
        let (at, word) = (cursor.position(), cursor.word());
        let found = parts.values("gpr_idx").find(|&(name, bit)| name == word && value >> bit & 1 == 0);
        value |= 1 << found.ok_or(Mismatch::at(at, "expected an operand that has not been named yet"))?.1;
    }
    Ok(value)
}

fn print_version(parts: Parts<'_>, value: u32, out: &mut String) -> std::fmt::Result {
    if value & !parts.all_ones() != 0 {
        return write!(out, "{value:#x}");
    }
    let version = parts.get("version", value);
    match parts.name_of("version", version) {
        Some(name) => out.push_str(name),
        None => write!(out, "{version}")?,
    }
    parts.names().skip(1).filter(|bit| parts.get(bit, value) != 0).try_for_each(|bit| write!(out, "|{bit}"))
}

fn parse_version(parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<i64, Mismatch> {
    let mut value = 0;
    loop {
        value |= match cursor.peek_word() {
            bit if parts.has(bit) => parts.with(cursor.word(), 0, 1).into(),
            word if parts.values("version").any(|(name, _)| name == word) => parts.parse("version", cursor)?.into(),
            _ => cursor.integer_before_bar()?,
        };
        if !cursor.eat('|') {
            return Ok(value);
        }
    }
}
