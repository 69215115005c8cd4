//! Why an instruction cannot be encoded.

use std::fmt;

use crate::{Accepts, Isa, Modifier, OperandInfo};

/// A rule that an instruction breaks. It is cheap to make, so it is fine to try an encoding and fail.
#[derive(Clone, Copy, Debug)]
pub struct Error {
    operand: Option<u8>,
    pub(crate) modifier: Option<Modifier>,
    pub(crate) problem: Problem,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Problem {
    Rule(&'static str),
    Unsupported { name: &'static str, form: &'static str, processor: &'static str },
    OperandCount(usize),
    Expected { isa: &'static Isa, info: &'static OperandInfo, size: u8 },
    NoSuchRegister(&'static str),
    Misaligned(u8),
    OutOfRange { least: i64, most: i64, step: i64 },
    StrayModifier(&'static str),
    MissingModifier(&'static str),
    ExpectedWord(&'static str),
}

impl Error {
    /// A rule of the target's own, broken by the operand of this index or by the instruction as a whole.
    pub fn rule(operand: Option<usize>, rule: &'static str) -> Self {
        Self { operand: operand.map(|index| index as u8), modifier: None, problem: Problem::Rule(rule) }
    }

    pub(crate) fn new(problem: Problem) -> Self {
        Self { operand: None, modifier: None, problem }
    }

    pub(crate) fn at_operand(index: usize, problem: Problem) -> Self {
        Self { operand: Some(index as u8), modifier: None, problem }
    }

    pub(crate) fn at_modifier(modifier: Modifier, problem: Problem) -> Self {
        Self { operand: None, modifier: Some(modifier), problem }
    }

    /// The index of the operand at fault, if one is.
    pub fn operand(&self) -> Option<usize> {
        self.operand.map(usize::from)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(index) = self.operand {
            write!(f, "operand {index}: ")?;
        }
        self.problem.fmt(f)
    }
}

impl std::error::Error for Error {}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rule(rule) => f.write_str(rule),
            Self::Unsupported { name, form, processor } => write!(f, "{processor} has no {name} in the form {form}"),
            Self::OperandCount(count) => write!(f, "the instruction takes {count} operands"),
            Self::Expected { isa, info, size } => write_expected(f, isa, info, size),
            Self::NoSuchRegister(processor) => write!(f, "{processor} has no such register"),
            Self::Misaligned(by) => write!(f, "this tuple must start at a register whose number is a multiple of {by}"),
            Self::OutOfRange { least, most, step: 1 } => write!(f, "the value must be from {least} to {most}"),
            Self::OutOfRange { least, most, step } => {
                write!(f, "the value must be a multiple of {step} from {least} to {most}")
            }
            Self::StrayModifier(name) => write!(f, "the instruction cannot have '{name}' here"),
            Self::MissingModifier(name) => write!(f, "with these operands the instruction needs '{name}'"),
            Self::ExpectedWord(word) => write!(f, "expected '{word}'"),
        }
    }
}

fn write_expected(f: &mut fmt::Formatter<'_>, isa: &Isa, info: &OperandInfo, size: u8) -> fmt::Result {
    if let Some(fixed) = info.fixed {
        let name = isa.named(crate::Reg::new(fixed.unit, size)).map_or("its fixed register", |row| row.names[0]);
        return write!(f, "expected {name}");
    }
    // Naming every special register would bury the usual choices.
    let usual = info.files.iter().any(|file| isa.file(file).allocatable);
    let files = info.files.iter().map(|file| isa.file(file)).filter(|file| file.allocatable || !usual);
    let tuple = if size > 1 { format!(" tuple of {size}") } else { String::new() };
    let mut choices: Vec<String> = files.map(|file| format!("{}{tuple}", file.description)).collect();
    let constants = [
        (Accepts::LABEL, "a label"),
        (Accepts::IMMEDIATE, "a number"),
        (Accepts::LITERAL, "a constant"),
        (Accepts::INLINE, "an inline constant"),
        (Accepts::NONE, "no operand"),
    ];
    choices.extend(constants.iter().find(|(kind, _)| info.accepts.has(*kind)).map(|(_, text)| text.to_string()));
    match choices.split_last() {
        Some((last, [])) if info.ty == crate::ValueType::I1 => {
            write!(f, "expected {last}, for a mask of {} lanes", 32 * u32::from(size))
        }
        Some((last, [])) => write!(f, "expected {last}"),
        Some((last, rest)) => write!(f, "expected {} or {last}", rest.join(", ")),
        None => f.write_str("no operand is possible here"),
    }
}
