//! Expansion and selection rules, each as the tests that find it and the steps that it takes.

mod derived;
mod order;
mod result;
mod source;
pub mod tree;
mod written;

use opsmith_tablegen::{Error, Record};

pub use self::result::RENAMING;
pub use self::written::Written;
use super::Target;
use super::operation::{OperationId, Operations, Type};

/// What a rule makes of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Goal {
    Expansion,
    Scalar,
    Vector,
    Flag,
}

impl Goal {
    pub const ALL: [Goal; 4] = [Goal::Expansion, Goal::Scalar, Goal::Vector, Goal::Flag];
}

/// The way from the root to a value: a hexadecimal digit a step, the first lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub u32);

impl Path {
    pub const ROOT: Path = Path(0);

    /// The path to an operand, unless that is too deep.
    fn operand(self, index: usize) -> Option<Path> {
        let depth = (32 - self.0.leading_zeros()).div_ceil(4);
        (depth < 8 && index < 15).then(|| Path(self.0 | (index as u32 + 1) << (4 * depth)))
    }
}

/// An answer that the decision tree can switch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Op(OperationId),
    Type(Type),
    Access { space: u8, bytes: u32, extends_sign: bool },
}

/// An operand in a result or a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg<'a> {
    At(Path),
    Found(u8, Type),
    Result(u8, u8),
    Constant(Type, u64),
    Register(Record<'a>),
    None,
}

/// What the tree leaves to be checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Check<'a> {
    Bits(Path, u64),
    Same(Path, Path),
    Absorbable(Path),
    Guard(Record<'a>, Vec<Arg<'a>>, bool),
}

/// An instruction in a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emission<'a> {
    /// Its index among the target's instructions.
    pub opcode: u16,
    pub form: Option<Record<'a>>,
    pub args: Vec<Arg<'a>>,
    pub modifiers: Vec<(Record<'a>, Arg<'a>)>,
    pub implicit: Vec<(Record<'a>, Arg<'a>)>,
}

/// One step of a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Op(OperationId, Type, Vec<Arg<'a>>),
    Inst(Emission<'a>),
}

/// One way for a rule to match: a record gives several if it is commutative or serves several address spaces.
#[derive(Clone, Debug)]
pub struct Rule<'a> {
    /// The rule's record, or that of the instruction whose meaning it comes from.
    pub record: Record<'a>,
    pub goal: Goal,
    /// Each after those that make its path valid. The first is of the root's operation.
    pub tests: Vec<(Path, Key)>,
    pub checks: Vec<Check<'a>>,
    /// Features and generations that the processor must have, or lack.
    pub needs: Vec<(Record<'a>, bool)>,
    pub steps: Vec<Step<'a>>,
    pub result: Arg<'a>,
    pub priority: i64,
    /// For a rule derived from a meaning: how much more its instruction does than the rule needs.
    pub waste: Option<usize>,
}

/// What the rules of a target are read with.
#[derive(Clone, Copy)]
struct Context<'a, 'b> {
    target: &'b Target<'a>,
    operations: &'b Operations<'a>,
    flag: Option<Record<'a>>,
}

/// Reads and checks all of a target's rules. The one to prefer comes first.
pub fn read<'a>(target: &Target<'a>, operations: &Operations<'a>) -> Result<Vec<Rule<'a>>, Error> {
    let flag = target.records.defs_of("ConditionFlag").next().map(|flag| flag.get("register")).transpose()?;
    let cx = Context { target, operations, flag };
    let (mut rules, mut errors) = (Vec::new(), Vec::new());
    let written = target.records.defs_of("Rule").map(|record| written::read(cx, record));
    for outcome in written.chain(target.instructions.iter().map(|instruction| derived::read(cx, instruction))) {
        match outcome {
            Ok(ways) => rules.extend(ways),
            Err(error) => errors.push(error),
        }
    }
    Error::join_all(errors)?;
    order::sort(&mut rules);
    order::check_reachable(target, &rules)?;
    Ok(rules)
}
