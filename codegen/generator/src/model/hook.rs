//! The hooks that instructions name: methods that an emulator implements by hand.

use std::collections::BTreeMap;

use opsmith_tablegen::{Error, Kind, Record, Records, Value};

use super::instruction::Instruction;
use super::operation::{OperationId, Operations, Type};

/// A constant argument of a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// A `bit`.
    Flag(bool),
    /// An `int`.
    Number(u32),
    /// A record of a subclass of `HookCase`.
    Case {
        /// The subclass.
        class: &'a str,
        /// The record.
        name: &'a str,
    },
    /// A type.
    Type(Type),
    /// An operation, on operands and a result of one type.
    Operation(OperationId, Type),
}

impl Argument<'_> {
    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Argument::Case { class, .. }, Argument::Case { class: other, .. }) => class == other,
            _ => std::mem::discriminant(&self) == std::mem::discriminant(&other),
        }
    }
}

/// One record of the class `Hook`.
#[derive(Clone, Debug)]
pub struct Hook<'a> {
    /// The record.
    pub record: Record<'a>,
    /// The method's name.
    pub method: &'a str,
    /// The names of the operands that the method looks for.
    pub operands: Vec<&'a str>,
    /// Its other fields.
    pub arguments: Vec<(&'a str, Argument<'a>)>,
}

impl<'a> Hook<'a> {
    fn new(operations: &Operations<'a>, record: Record<'a>) -> Result<Self, Error> {
        let fields = record.fields().filter(|(name, _)| !matches!(*name, "method" | "operandNames"));
        let arguments = fields.map(|(name, value)| Ok((name, read_argument(operations, record, value)?)));
        Ok(Hook {
            record,
            method: record.get("method")?,
            operands: record.get("operandNames")?,
            arguments: arguments.collect::<Result<_, Error>>()?,
        })
    }

    /// An instruction's hook, if it has one.
    pub fn of(operations: &Operations<'a>, instruction: &Instruction<'a>) -> Result<Option<Self>, Error> {
        let Some(record) = instruction.record.get::<Option<Record>>("hook")? else { return Ok(None) };
        let hook = Hook::new(operations, record)?;
        match instruction.operands.iter().find(|operand| !hook.operands.contains(&operand.name)) {
            Some(stray) => Err(instruction.record.error(format!(
                "the hook `{}` would not see ${}; it takes {:?}",
                hook.method, stray.name, hook.operands
            ))),
            None => Ok(Some(hook)),
        }
    }

    /// One hook for each method, by name. The others with that method have the same fields.
    pub fn methods(operations: &Operations<'a>, records: &'a Records) -> Result<Vec<Self>, Error> {
        let mut methods = BTreeMap::new();
        for record in records.defs_of("Hook") {
            let hook = Hook::new(operations, record)?;
            let first = methods.entry(hook.method).or_insert_with(|| hook.clone());
            let alike = first.operands == hook.operands
                && first.arguments.len() == hook.arguments.len()
                && first.arguments.iter().zip(&hook.arguments).all(|(a, b)| a.0 == b.0 && a.1.is_like(b.1));
            if !alike {
                let (method, place) = (hook.method, first.record.location());
                return Err(record.error(format!("the hook `{method}` has other fields or operands at {place}")));
            }
        }
        Ok(methods.into_values().collect())
    }
}

/// The subclass of `HookCase` that a record belongs to.
pub fn case_class(record: Record<'_>) -> Option<&str> {
    record.classes().filter(|&class| class != "HookCase").last().filter(|_| record.is_a("HookCase"))
}

fn read_argument<'a>(operations: &Operations<'a>, hook: Record<'a>, value: Value<'a>) -> Result<Argument<'a>, Error> {
    let refused = || hook.error(format!("a hook takes a bit, an int, a HookCase, a Type or an Operation, not {value}"));
    let record = match value.kind() {
        Kind::Bit(flag) => return Ok(Argument::Flag(flag)),
        Kind::Int(_) => return value.to().map(Argument::Number),
        Kind::Record(record) => record,
        _ => return Err(refused()),
    };
    if let Some(class) = case_class(record) {
        Ok(Argument::Case { class, name: record.name() })
    } else if record.is_a("Type") {
        Type::from_record(record).map(Argument::Type)
    } else {
        let operation = operations.id(record.name()).ok_or_else(refused)?;
        Ok(Argument::Operation(operation, Type::from_record(hook.get("type")?)?))
    }
}
