//! The shape of the generated tables.

use opsmith_ir::{Op, Type};
use opsmith_mc::{Feature, Form, Generation, Modifier, Opcode, Reg};

/// What a rule makes of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Other operations.
    Expansion,
    /// Instructions that compute it once for all lanes. On a machine without lanes, all do.
    Scalar,
    /// Instructions that compute it for each lane.
    Vector,
    /// Instructions that leave it in the condition flag.
    Flag,
}

/// The way from the root of a match to one of its values: a hexadecimal digit a step, the first lowest, each one more
/// than the operand's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path(pub u32);

/// What a node of the decision tree asks of a value.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// Its operation.
    Op,
    /// Its type.
    Type,
    /// Its [`access_key`].
    Access,
}

/// What patterns tell memory accesses apart by.
pub const fn access_key(space: u8, bytes: u32, extends_sign: bool) -> u32 {
    space as u32 | (extends_sign as u32) << 8 | bytes << 9
}

/// A node of the decision tree. Node 0 is `Fail`.
#[derive(Debug)]
pub enum Node {
    /// No rule applies.
    Fail,
    /// Goes to the node that stands beside the answer, or else to the last.
    Switch(Test, Path, &'static [(u32, u16)], u16),
    /// Takes the rule if the processor has it and its checks hold, or else goes to the node.
    Try(u16, u16),
}

/// What a rule asks of the processor, beside its instructions.
#[derive(Debug)]
pub enum Need {
    /// That it has a feature, or lacks it.
    Feature(Feature, bool),
    /// That it descends from a generation, or does not.
    Generation(Generation, bool),
}

/// What is left to check when the tree has led to a rule.
#[derive(Debug)]
pub enum Check {
    /// The constant has these bits.
    Bits(Path, u64),
    /// The two are one value.
    Same(Path, Path),
    /// Nothing is lost if the value is computed as part of the root.
    Absorbable(Path),
    /// The guard with this number gives this answer.
    Guard(u8, &'static [Arg], bool),
}

/// An operand in a rule's result or guards.
#[derive(Clone, Copy, Debug)]
pub enum Arg {
    /// A value of the match.
    At(Path),
    /// One of the things that the guards found, in their order, and its type if it is a number.
    Found(u8, Type),
    /// A result of an earlier step: which step, and which of its results.
    Result(u8, u8),
    /// A constant.
    Constant(Type, u64),
    /// A reserved register.
    Register(Reg),
    /// An operand that is left out.
    None,
}

/// One step of a rule's result.
#[derive(Debug)]
pub enum Step {
    /// An operation. Among instructions it names part of a register, joins registers, or computes a constant.
    Op(Op, Type, &'static [Arg]),
    /// An instruction.
    Inst {
        /// Its opcode.
        opcode: Opcode,
        /// Its form, if not the default.
        form: Option<Form>,
        /// Its inputs.
        args: &'static [Arg],
        /// Its modifiers.
        modifiers: &'static [(Modifier, Arg)],
        /// What it reads from registers that it does not name.
        implicit: &'static [(Reg, Arg)],
    },
}

/// A rule.
#[derive(Debug)]
pub struct Rule {
    /// The file and line that define it.
    pub source: &'static str,
    /// The mark of the instructions that it selects.
    pub origin: opsmith_mc::Origin,
    /// What it asks of the processor.
    pub needs: &'static [Need],
    /// What the tree has not checked.
    pub checks: &'static [Check],
    /// What it builds.
    pub steps: &'static [Step],
    /// What stands for the root afterwards.
    pub result: Arg,
}

/// All of a target's rules.
#[derive(Debug)]
pub struct Rules {
    /// For each [`Goal`], the first node for each operation.
    pub roots: [&'static [u16]; 4],
    /// The decision tree.
    pub nodes: &'static [Node],
    /// Its leaves.
    pub rules: &'static [Rule],
    /// The file and line that define each instruction, a line for each opcode.
    pub definitions: &'static str,
}

impl Rules {
    /// Gives each instruction of finished code a comment that says which line of the definitions it came from.
    pub fn explain(&self, listing: &mut opsmith_mc::Listing) {
        let definitions: Vec<&str> = self.definitions.lines().collect();
        let comment = |inst: &opsmith_mc::Inst| match inst.origin.index() {
            Some(rule) => format!("selected by {}", self.rules[rule].source),
            None => format!("no rule; defined at {}", definitions[inst.opcode.index()]),
        };
        listing.comments = listing.insts.iter().map(comment).collect();
    }
}
