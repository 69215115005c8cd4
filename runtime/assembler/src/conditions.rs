//! `.if` and its kin.

use crate::{Assembler, Cursor, Location, Problem};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Arm {
    Taken,
    /// No arm has been taken yet.
    Awaited,
    /// An earlier arm was taken, or the whole `.if` is being passed over.
    Done,
}

/// The `.if`s that are open, outermost first.
#[derive(Default)]
pub(crate) struct Conditions(Vec<(Arm, Location)>);

impl Conditions {
    #[inline]
    pub fn is_skipping(&self) -> bool {
        self.0.last().is_some_and(|(arm, _)| *arm != Arm::Taken)
    }

    pub fn unclosed(&self) -> Option<Location> {
        self.0.last().map(|(_, location)| *location)
    }

    /// Carries out a directive, or returns `None` if it is not one of these.
    pub fn directive(
        &mut self,
        assembler: &mut Assembler,
        name: &str,
        cursor: &mut Cursor,
    ) -> Option<Result<(), Problem>> {
        let test = match name {
            ".else" | ".elseif" | ".endif" if self.0.is_empty() => {
                return Some(Err(cursor.problem(format!("{name} has no .if"))));
            }
            ".endif" => {
                self.0.pop();
                return Some(Ok(()));
            }
            ".else" => (|_, _| Ok(true)) as Test,
            ".elseif" => test("")?,
            _ => {
                let test = test(name.strip_prefix(".if")?)?;
                self.0.push((if self.is_skipping() { Arm::Done } else { Arm::Awaited }, assembler.location));
                test
            }
        };
        let (arm, _) = self.0.last_mut()?;
        if std::mem::replace(arm, Arm::Done) != Arm::Awaited {
            cursor.take_rest();
            return Some(Ok(()));
        }
        Some(test(assembler, cursor).map(|holds| *arm = if holds { Arm::Taken } else { Arm::Awaited }))
    }
}

type Test = fn(&mut Assembler, &mut Cursor) -> Result<bool, Problem>;

/// The test of the directive that is `.if` and this suffix.
fn test(suffix: &str) -> Option<Test> {
    Some(match suffix {
        "" | "ne" => |assembler, cursor| Ok(assembler.constant(cursor)? != 0),
        "eq" => |assembler, cursor| Ok(assembler.constant(cursor)? == 0),
        "gt" => |assembler, cursor| Ok(assembler.constant(cursor)? > 0),
        "ge" => |assembler, cursor| Ok(assembler.constant(cursor)? >= 0),
        "lt" => |assembler, cursor| Ok(assembler.constant(cursor)? < 0),
        "le" => |assembler, cursor| Ok(assembler.constant(cursor)? <= 0),
        "def" => is_defined,
        "ndef" | "notdef" => |assembler, cursor| Ok(!is_defined(assembler, cursor)?),
        "b" => |_, cursor| Ok(cursor.take_rest().is_empty()),
        "nb" => |_, cursor| Ok(!cursor.take_rest().is_empty()),
        "c" | "eqs" => |_, cursor| are_same(cursor),
        "nc" | "nes" => |_, cursor| Ok(!are_same(cursor)?),
        _ => return None,
    })
}

fn is_defined(assembler: &mut Assembler, cursor: &mut Cursor) -> Result<bool, Problem> {
    Ok(assembler.symbols.find(&cursor.name()?).is_some_and(|symbol| assembler.is_defined(symbol)))
}

fn are_same(cursor: &mut Cursor) -> Result<bool, Problem> {
    if cursor.peek() == Some(b'"') {
        let first = cursor.string()?;
        cursor.expect(",")?;
        return Ok(first == cursor.string()?);
    }
    let (first, second) =
        cursor.rest().split_once(',').ok_or_else(|| cursor.problem("expected two texts with a comma between"))?;
    cursor.take_rest();
    Ok(first.trim() == second.trim())
}
