//! Metadata as YAML, in the dialect that LLVM's assembler reads.

use rmpv::Value;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::{DEPTH, Map};

/// The column, counted from a key's start, in which its value begins.
const VALUE_COLUMN: usize = 17;

pub(crate) fn write(document: &Value, out: &mut String) {
    out.push_str("---\n");
    write_block(document, 0, false, out);
    out.push_str("...\n");
}

fn is_block(value: &Value) -> bool {
    value.as_map().is_some_and(|map| !map.is_empty()) || value.as_array().is_some_and(|items| !items.is_empty())
}

fn pad(count: usize, out: &mut String) {
    out.extend(std::iter::repeat_n(' ', count));
}

/// Writes whole lines. If `indented`, the first has its indentation already.
fn write_block(value: &Value, indent: usize, mut indented: bool, out: &mut String) {
    let mut begin_line = |out: &mut String| pad(if std::mem::take(&mut indented) { 0 } else { indent }, out);
    match value {
        Value::Map(entries) if is_block(value) => {
            for (key, value) in entries {
                begin_line(out);
                let start = out.len();
                write_scalar(key, out);
                out.push(':');
                if is_block(value) {
                    out.push('\n');
                } else {
                    pad(VALUE_COLUMN.saturating_sub(out.len() - start).max(1), out);
                }
                write_block(value, indent + 2, !is_block(value), out);
            }
        }
        Value::Array(items) if is_block(value) => {
            for item in items {
                begin_line(out);
                out.push_str("- ");
                write_block(item, indent + 2, true, out);
            }
        }
        _ => {
            write_scalar(value, out);
            out.push('\n');
        }
    }
}

fn write_scalar(value: &Value, out: &mut String) {
    match value.as_str() {
        Some(text) => write_text(text, out),
        // Numbers, booleans and empty collections are displayed as YAML spells them.
        None => out.push_str(&value.to_string()),
    }
}

fn write_text(text: &str, out: &mut String) {
    // LLVM guesses the type even of a quoted scalar, so one that looks like another type needs a tag.
    let words = ["y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan", ".inf", ".nan"];
    let numeric = text.trim_start_matches(['.', ' ']).starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    if text.is_empty() || numeric || words.iter().any(|word| text.eq_ignore_ascii_case(word)) {
        out.push_str("!str ");
    }
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-' | ' ');
    // The assembler's lexer sees the text first, and would take these for the start of a comment or a string.
    let is_literal = |c: char| !c.is_control() && !matches!(c, '"' | '\'' | '\\' | ';' | '/' | '#');
    if !text.is_empty() && !numeric && text.trim() == text && text.chars().all(is_plain) {
        out.push_str(text);
    } else if text.chars().all(is_literal) {
        out.extend(["'", text, "'"]);
    } else {
        out.push('"');
        for c in text.chars() {
            if is_literal(c) { out.push(c) } else { out.push_str(&format!("\\x{:02x}", u32::from(c))) }
        }
        out.push('"');
    }
}

/// Reads the first document. Aliases are refused, since a few lines of them can fill memory.
pub(crate) fn parse(text: &str) -> Result<Value, String> {
    let mut parser = Parser::new_from_str(text);
    let mut open: Vec<Vec<Value>> = Vec::new();
    loop {
        let value = match parser.next_token().map_err(|error| error.to_string())?.0 {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == DEPTH => {
                return Err("it nests too deeply".into());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd => Value::Array(open.pop().unwrap_or_default()),
            Event::MappingEnd => {
                let mut items = open.pop().unwrap_or_default().into_iter();
                Map(std::iter::from_fn(|| Some((register_number(items.next()?), items.next()?))).collect()).finish()
            }
            Event::Scalar(text, TScalarStyle::Plain, _, None) => scalar(&text),
            Event::Scalar(text, ..) => text.into(),
            Event::Alias(_) => return Err("aliases are not supported".into()),
            Event::StreamEnd => return Err("the document is empty".into()),
            _ => continue,
        };
        match open.last_mut() {
            Some(items) => items.push(value),
            None => return Ok(value),
        }
    }
}

fn scalar(text: &str) -> Value {
    let unsigned = text.strip_prefix("0x").map_or_else(|| text.parse(), |digits| u64::from_str_radix(digits, 16));
    unsigned.map(Value::from).unwrap_or_else(|_| match Yaml::from_str(text) {
        Yaml::Integer(number) => number.into(),
        Yaml::Boolean(flag) => flag.into(),
        Yaml::Null => Value::Nil,
        other => other.as_f64().map_or_else(|| text.into(), Value::from),
    })
}

/// LLVM writes a PAL register's number with its name, as `0x2e12 (COMPUTE_PGM_RSRC1)`.
fn register_number(key: Value) -> Value {
    let digits = key.as_str().and_then(|text| text.strip_prefix("0x")?.split_once(" (")).map(|(digits, _)| digits);
    digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map_or(key, Value::from)
}
