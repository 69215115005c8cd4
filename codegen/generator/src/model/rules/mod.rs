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
    /// Other operations.
    Expansion,
    /// A register that all lanes share.
    Scalar,
    /// A register with a value for each lane.
    Vector,
    /// The target's condition flag.
    Flag,
}

impl Goal {
    /// Each, in order.
    pub const ALL: [Goal; 4] = [Goal::Expansion, Goal::Scalar, Goal::Vector, Goal::Flag];
}

/// The way from the root to a value: a hexadecimal digit a step, the first lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub u32);

impl Path {
    /// The value that the rule replaces.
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
    /// The value's operation.
    Op(OperationId),
    /// Its type.
    Type(Type),
    /// What it does to memory.
    Access {
        /// The address space.
        space: u8,
        /// How many bytes it moves.
        bytes: u32,
        /// Whether a load fills the rest of its result with the sign.
        extends_sign: bool,
    },
}

/// An operand in a result or a guard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arg<'a> {
    /// A value of the source.
    At(Path),
    /// One of the values that the guards have found.
    Found(u8, Type),
    /// A step, and which of its results.
    Result(u8, u8),
    /// A constant, by its bits.
    Constant(Type, u64),
    /// A physical register.
    Register(Record<'a>),
    /// An operand that is left out.
    None,
}

/// What the tree leaves to be checked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Check<'a> {
    /// The value is this constant.
    Bits(Path, u64),
    /// The two are one value.
    Same(Path, Path),
    /// The value may be folded into its user's instruction.
    Absorbable(Path),
    /// A guard, its arguments, and whether it must hold or must not.
    Guard(Record<'a>, Vec<Arg<'a>>, bool),
}

/// An instruction in a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Emission<'a> {
    /// Its index among the target's instructions.
    pub opcode: u16,
    /// Its form, if the rule names one.
    pub form: Option<Record<'a>>,
    /// Its inputs.
    pub args: Vec<Arg<'a>>,
    /// The modifiers that the rule sets.
    pub modifiers: Vec<(Record<'a>, Arg<'a>)>,
    /// The registers that it reads by itself, and what to put in each.
    pub implicit: Vec<(Record<'a>, Arg<'a>)>,
}

/// One step of a result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// An operation, with its type and its operands.
    Op(OperationId, Type, Vec<Arg<'a>>),
    /// An instruction.
    Inst(Emission<'a>),
}

/// One way for a rule to match: a record gives several if it is commutative or serves several address spaces.
#[derive(Clone, Debug)]
pub struct Rule<'a> {
    /// The rule's record, or that of the instruction whose meaning it comes from.
    pub record: Record<'a>,
    /// What it makes of the value.
    pub goal: Goal,
    /// Each after those that make its path valid. The first is of the root's operation.
    pub tests: Vec<(Path, Key)>,
    /// What must hold once the tests have passed.
    pub checks: Vec<Check<'a>>,
    /// Features and generations that the processor must have, or lack.
    pub needs: Vec<(Record<'a>, bool)>,
    /// What it builds, in order.
    pub steps: Vec<Step<'a>>,
    /// What replaces the root.
    pub result: Arg<'a>,
    /// The higher is preferred.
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
