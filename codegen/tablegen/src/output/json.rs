//! The JSON form of records. It is streamed, since the tree of a large target would take gigabytes.

use std::collections::BTreeMap;
use std::io::{Result, Write};

use super::{sorted_by_name, text};
use crate::store::{Op, Store, Val};
use crate::{Record, Records};

pub fn write(records: &Records, out: &mut impl Write) -> Result<()> {
    let store = &records.store;
    let defs = sorted_by_name(store, &store.records.defs);
    let mut instances: BTreeMap<&str, Vec<&str>> =
        store.records.class_names.keys().map(|&name| (store.text(name), Vec::new())).collect();
    for &(name, id) in &defs {
        for class in records.record(id).classes() {
            instances.entry(class).or_default().push(name);
        }
    }
    out.write_all(b"{\"!instanceof\":")?;
    serde_json::to_writer(&mut *out, &instances)?;
    out.write_all(b",\"!tablegen_json_version\":1")?;
    for (name, id) in defs {
        key(name, out)?;
        write_def(records.record(id), out)?;
    }
    out.write_all(b"}\n")
}

/// Starts a member that is not the first of its object.
fn key(name: &str, out: &mut impl Write) -> Result<()> {
    out.write_all(b",")?;
    serde_json::to_writer(&mut *out, name)?;
    out.write_all(b":")
}

fn write_def(def: Record<'_>, out: &mut impl Write) -> Result<()> {
    let store = def.store();
    let fields = store.fields(def.id);
    let lax: Vec<&str> = fields.iter().filter(|field| field.is_lax).map(|field| store.text(field.name)).collect();
    let file_name = |path: &std::path::Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut places: Vec<String> =
        def.location().chain().map(|at| format!("{}:{}", file_name(at.file()), at.line())).collect();
    places.reverse();

    write!(out, "{{\"!anonymous\":{}", def.is_anonymous())?;
    key("!fields", out)?;
    serde_json::to_writer(&mut *out, &lax)?;
    key("!locs", out)?;
    serde_json::to_writer(&mut *out, &places)?;
    key("!name", out)?;
    serde_json::to_writer(&mut *out, def.name())?;
    key("!superclasses", out)?;
    serde_json::to_writer(&mut *out, &def.classes().collect::<Vec<_>>())?;

    let mut members: Vec<(&str, Val)> = fields
        .iter()
        .zip(&store.records[def.id].values)
        .map(|(field, &value)| (store.text(field.name), value))
        .collect();
    members.sort_unstable_by_key(|member| member.0);
    for (name, value) in members {
        key(name, out)?;
        write_value(store, value, out)?;
    }
    out.write_all(b"}")
}

/// A part of a value's JSON that is still to be written.
#[derive(Clone, Copy)]
enum Piece {
    Raw(&'static str),
    Value(Val),
    /// The value's text form, as a string.
    Printable(Val),
}

/// Keeps its own stack, since it runs on the caller's thread.
fn write_value(store: &Store, value: Val, out: &mut impl Write) -> Result<()> {
    let mut pending = vec![Piece::Value(value)];
    while let Some(piece) = pending.pop() {
        match piece {
            Piece::Raw(text) => out.write_all(text.as_bytes())?,
            Piece::Printable(value) => {
                let mut printed = String::new();
                text::write_value(store, value, &mut printed).map_err(std::io::Error::other)?;
                serde_json::to_writer(&mut *out, &printed)?;
            }
            Piece::Value(value) => match store.op(value) {
                Op::Unset => out.write_all(b"null")?,
                Op::Bit | Op::Int => serde_json::to_writer(&mut *out, &store.to_int(value))?,
                Op::String | Op::Code => serde_json::to_writer(&mut *out, store.text(value))?,
                _ => {
                    let start = pending.len();
                    spell(store, value, &mut pending);
                    pending[start..].reverse();
                }
            },
        }
    }
    Ok(())
}

/// Appends the pieces of an array or an object, in reading order and with sorted keys.
fn spell(store: &Store, value: Val, pieces: &mut Vec<Piece>) {
    use Piece::{Printable, Raw, Value};
    let comma = |index: usize| Raw(if index == 0 { "" } else { "," });
    let printable = [Raw(",\"printable\":"), Printable(value)];
    match (store.op(value), store.children(value)) {
        (Op::Bits | Op::List, items) => {
            pieces.push(Raw("["));
            pieces.extend(items.iter().enumerate().flat_map(|(index, &item)| [comma(index), Value(item)]));
            return pieces.push(Raw("]"));
        }
        (Op::Def, _) => {
            pieces.extend([Raw("{\"def\":"), Printable(value), Raw(",\"kind\":\"def\"")]);
            pieces.extend(printable);
        }
        (Op::Variable, _) => {
            pieces.push(Raw("{\"kind\":\"var\""));
            pieces.extend(printable.into_iter().chain([Raw(",\"var\":"), Printable(value)]));
        }
        (Op::BitOf, &[whole, index, _]) if store.op(whole) == Op::Variable => {
            pieces.extend([Raw("{\"index\":"), Value(index), Raw(",\"kind\":\"varbit\"")]);
            pieces.extend(printable.into_iter().chain([Raw(",\"var\":"), Printable(whole)]));
        }
        (Op::Dag, &[operator, name, ref arguments @ ..]) => {
            pieces.push(Raw("{\"args\":["));
            for (index, &[argument, label]) in arguments.as_chunks::<2>().0.iter().enumerate() {
                pieces.extend([comma(index), Raw("["), Value(argument), Raw(","), Value(label), Raw("]")]);
            }
            pieces.push(Raw("],\"kind\":\"dag\""));
            if name != Val::UNSET {
                pieces.extend([Raw(",\"name\":"), Value(name)]);
            }
            pieces.extend([Raw(",\"operator\":"), Value(operator)].into_iter().chain(printable));
        }
        _ => pieces.extend([Raw("{\"kind\":\"complex\"")].into_iter().chain(printable)),
    }
    pieces.push(Raw("}"));
}
