//! The text form of types, values and records.

use std::fmt::{Result, Write};

use super::sorted_by_name;
use crate::store::{Op, RecordId, Shape, Store, Ty, Val};

pub fn write_all(store: &Store, out: &mut impl Write) -> Result {
    let sections = [
        (
            "------------- Classes -----------------\n",
            "class ",
            sorted_by_name(store, store.records.class_names.values()),
        ),
        ("------------- Defs -----------------\n", "def ", sorted_by_name(store, &store.records.defs)),
    ];
    let mut buffer = String::new();
    for (heading, keyword, records) in sections {
        out.write_str(heading)?;
        for (_, id) in records {
            buffer.clear();
            buffer.push_str(keyword);
            write_record(store, id, &mut buffer)?;
            out.write_str(&buffer)?;
        }
    }
    Ok(())
}

pub fn write_record(store: &Store, id: RecordId, out: &mut impl Write) -> Result {
    let record = &store.records[id];
    write_unquoted(store, record.name, out)?;
    if store.records.is_class(id) && !store.class(id).signature.parameters.is_empty() {
        for (index, parameter) in store.class(id).signature.parameters.iter().enumerate() {
            out.write_str(if index == 0 { "<" } else { ", " })?;
            write_declaration(store, parameter.ty, parameter.qualified, parameter.default, out)?;
        }
        out.write_char('>')?;
    }
    out.write_str(" {")?;
    for (index, class) in store.superclasses(id).enumerate() {
        out.write_str(if index == 0 { "\t// " } else { " " })?;
        out.write_str(store.text(store.records[class].name))?;
    }
    out.write_char('\n')?;
    for (is_lax, indent) in [(true, "  field "), (false, "  ")] {
        for (field, &value) in store.fields(id).iter().zip(&record.values).filter(|(field, _)| field.is_lax == is_lax) {
            out.write_str(indent)?;
            write_declaration(store, field.ty, field.name, value, out)?;
            out.write_str(";\n")?;
        }
    }
    out.write_str("}\n")
}

fn write_declaration(store: &Store, ty: Ty, name: Val, value: Val, out: &mut impl Write) -> Result {
    if store.op(value) == Op::Code {
        out.write_str("code")?;
    } else {
        write_type(store, ty, out)?;
    }
    out.write_char(' ')?;
    out.write_str(store.text(name))?;
    out.write_str(" = ")?;
    write_value(store, value, out)
}

pub fn write_type(store: &Store, ty: Ty, out: &mut impl Write) -> Result {
    match store.types.shape(ty) {
        Shape::None => out.write_char('?'),
        Shape::Bit => out.write_str("bit"),
        Shape::Int => out.write_str("int"),
        Shape::String => out.write_str("string"),
        Shape::Dag => out.write_str("dag"),
        Shape::Bits(width) => write!(out, "bits<{width}>"),
        Shape::List(_) => {
            let nested = std::iter::successors(Some(ty), |&ty| store.types.element(ty));
            let (depth, innermost) = nested.enumerate().last().unwrap_or((0, Ty::NONE));
            (0..depth).try_for_each(|_| out.write_str("list<"))?;
            write_type(store, innermost, out)?;
            (0..depth).try_for_each(|_| out.write_char('>'))
        }
        Shape::Record => match store.types.classes(ty) {
            &[class] => out.write_str(store.text(store.records[class].name)),
            classes => {
                let mut names: Vec<&str> = classes.iter().map(|&class| store.text(store.records[class].name)).collect();
                names.sort_unstable();
                write!(out, "{{{}}}", names.join(", "))
            }
        },
    }
}

pub fn write_unquoted(store: &Store, value: Val, out: &mut impl Write) -> Result {
    match store.as_text(value) {
        Some(text) => out.write_str(text),
        None => write_value(store, value, out),
    }
}

/// A part of a value's text that is still to be written.
#[derive(Clone, Copy)]
enum Piece<'s> {
    Text(&'s str),
    Value(Val),
    Type(Ty),
}

type Pieces<'s> = smallvec::SmallVec<[Piece<'s>; 32]>;

/// Keeps its own stack, since it runs on the caller's thread.
pub fn write_value(store: &Store, value: Val, out: &mut impl Write) -> Result {
    let mut pending = Pieces::new();
    pending.push(Piece::Value(value));
    while let Some(piece) = pending.pop() {
        match piece {
            Piece::Text(text) => out.write_str(text)?,
            Piece::Type(ty) => write_type(store, ty, out)?,
            Piece::Value(value) if store.op(value).is_leaf() => write_leaf(store, value, out)?,
            Piece::Value(value) => {
                let start = pending.len();
                spell(store, value, &mut pending);
                pending[start..].reverse();
            }
        }
    }
    Ok(())
}

fn write_leaf(store: &Store, value: Val, out: &mut impl Write) -> Result {
    let parts = match (store.op(value), store.as_def(value)) {
        (_, Some(id)) => return write_unquoted(store, store.records[id].name, out),
        (Op::Int, _) => return write!(out, "{}", store.as_int(value).unwrap_or_default()),
        (Op::Bit, _) => return out.write_char(if value == Val::TRUE { '1' } else { '0' }),
        (Op::String, _) => ["\"", store.text(value), "\""],
        (Op::Code, _) => ["[{", store.text(value), "}]"],
        _ => return out.write_char('?'),
    };
    parts.into_iter().try_for_each(|part| out.write_str(part))
}

/// Appends the pieces of a value that has operands, in reading order.
fn spell<'s>(store: &'s Store, value: Val, pieces: &mut Pieces<'s>) {
    use Piece::{Text, Type, Value};
    let (node, children) = (store.node(value), store.children(value));
    let name = |name: Val| Text(store.text(name));
    let pairs = children.as_chunks::<2>().0;
    match (node.op, children) {
        (Op::Bits, _) => list(pieces, "{ ", children.iter().rev().map(|&bit| [Value(bit)]), " }"),
        (Op::List, _) => list(pieces, "[", children.iter().map(|&item| [Value(item)]), "]"),
        (Op::Dag, _) => {
            for (index, &[argument, label]) in pairs.iter().enumerate() {
                pieces.extend([Text(["(", " ", ", "][index.min(2)]), Value(argument)]);
                if label != Val::UNSET {
                    pieces.extend([Text(":$"), name(label)]);
                }
            }
            pieces.push(Text(")"));
        }
        (Op::Instance, _) => {
            pieces.push(Type(node.ty));
            list(pieces, "<", pairs.iter().map(|&[argument, key]| [Value(key), Text(": "), Value(argument)]), ">");
        }
        (Op::Cond, _) => {
            list(pieces, "!cond(", pairs.iter().map(|&[when, then]| [Value(when), Text(": "), Value(then)]), ")")
        }
        (Op::Foldl, &[start, items, total, item, body]) => list(
            pieces,
            "!foldl(",
            [Value(start), Value(items), name(total), name(item), Value(body)].map(|piece| [piece]),
            ")",
        ),
        (Op::Variable | Op::AnonymousName, &[own, ..]) => pieces.push(name(own)),
        (Op::BitOf, &[whole, index, _]) => pieces.extend([Value(whole), Text("{"), Value(index), Text("}")]),
        (Op::Field, &[record, field, _]) => pieces.extend([Value(record), Text("."), name(field)]),
        (Op::Element | Op::Slice, &[items, index, _]) => {
            pieces.extend([Value(items), Text("["), Value(index), Text("]")])
        }
        (Op::ClosedRange, &[first, last, _]) => pieces.extend([Value(first), Text("..."), Value(last)]),
        (op, _) => {
            let bang = op.bang().expect("every other operation is a bang operator");
            pieces.extend([Text("!"), Text(bang.name)]);
            match op {
                Op::Cast | Op::GetDagArg => pieces.extend([Text("<"), Type(node.ty), Text(">")]),
                Op::Isa | Op::Exists | Op::Instances => {
                    pieces.extend([Text("<"), Type(store.ty(children[1])), Text(">")])
                }
                _ => {}
            }
            let count = if bang.operands.1 > 3 { 2 } else { bang.operands.1 };
            let binds = matches!(op, Op::Foreach | Op::Filter);
            let operand = |index: usize| if binds && index == 0 { name(children[0]) } else { Value(children[index]) };
            list(pieces, "(", (0..count).map(|index| [operand(index)]), ")");
        }
    }
}

fn list<'s, const N: usize>(
    pieces: &mut Pieces<'s>,
    open: &'s str,
    items: impl IntoIterator<Item = [Piece<'s>; N]>,
    close: &'s str,
) {
    pieces.push(Piece::Text(open));
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            pieces.push(Piece::Text(", "));
        }
        pieces.extend(item);
    }
    pieces.push(Piece::Text(close));
}

/// A writer that refuses to go past a length.
pub struct Bounded {
    pub text: String,
    pub limit: usize,
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> Result {
        let room = self.limit.saturating_sub(self.text.len());
        self.text.extend(text.chars().take(room));
        if text.len() > room { Err(std::fmt::Error) } else { Ok(()) }
    }
}

fn abridged(write: impl FnOnce(&mut Bounded) -> Result) -> String {
    let mut out = Bounded { text: String::new(), limit: 100 };
    let ending = if write(&mut out).is_err() { "..." } else { "" };
    out.text.replace('\n', " ") + ending
}

/// A value as a message shows it.
pub fn brief(store: &Store, value: Val) -> String {
    abridged(|out| write_value(store, value, out))
}

/// A record's name, complete or not, as a message shows it.
pub fn brief_name(store: &Store, record: RecordId) -> String {
    abridged(|out| write_unquoted(store, store.records[record].name, out))
}

/// A type as a message shows it.
pub fn brief_type(store: &Store, ty: Ty) -> String {
    if ty == Ty::ANY_RECORD { "record".to_string() } else { abridged(|out| write_type(store, ty, out)) }
}
