//! Operations, and what the definitions say about each.

use std::fmt;

use crate::{Type, primitives};

/// An operation. The generic ones are constants of this type, and a target's own continue their numbering.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u16);

bitflags::bitflags! {
    /// The properties of an operation.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Traits: u16 {
        /// The first two operands may change places.
        const COMMUTATIVE = 1;
        /// It involves other lanes, so the set of lanes that run it must not change.
        const CONVERGENT = 1 << 1;
        /// Its result may depend on memory.
        const READS_MEMORY = 1 << 2;
        /// It may change memory.
        const WRITES_MEMORY = 1 << 3;
        /// It does something that is neither its result nor a memory access.
        const SIDE_EFFECTS = 1 << 4;
        /// It takes any number of further operands.
        const VARIADIC = 1 << 5;
        /// It has no operands and is in no block.
        const LEAF = 1 << 6;
        /// It ends a block.
        const TERMINATOR = 1 << 7;
        /// Its payload is an [`Access`](crate::Access), and its first operand the address.
        const ACCESS = 1 << 8;
        /// An atomic read-modify-write, or a compare-and-exchange.
        const ATOMIC = 1 << 9;
    }
}

impl Traits {
    /// With any of these, an operation is more than a function of its operands.
    pub(crate) const IMPURE: Traits = Traits::READS_MEMORY.union(Traits::WRITES_MEMORY).union(Traits::SIDE_EFFECTS);
}

/// What the compiler must fear if it runs an operation where the source would not have.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TrapClass {
    /// Nothing.
    Never,
    /// A zero divisor, or a signed quotient that overflows.
    Division,
    /// An address that cannot be accessed.
    Memory,
    /// A floating-point exception.
    Float,
}

/// Whether the lanes of a wave agree on a result.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Uniformity {
    /// They do if they agree on the operands.
    LikeOperands,
    /// They do.
    AlwaysUniform,
    /// They may not.
    AlwaysDivergent,
}

/// A type in an operation's signature.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Signature {
    /// This type.
    Exactly(Type),
    /// An integer, or a vector of them. Equal numbers stand for equal types, here and below.
    Int(u8),
    /// A float, or a vector of them.
    Float(u8),
    /// A pointer.
    Pointer(u8),
    /// Any type.
    Any(u8),
}

/// What the definitions say about an operation.
#[derive(Debug)]
pub struct OpInfo {
    /// The name of its record.
    pub name: &'static str,
    /// Its name as an LLVM intrinsic, less the suffixes that name types; or empty.
    pub intrinsic: &'static str,
    /// Its properties.
    pub traits: Traits,
    /// How it may trap.
    pub trap: TrapClass,
    /// Whether lanes agree on its result.
    pub uniformity: Uniformity,
    /// About how many instructions it takes.
    pub cost: u8,
    /// The type of its result.
    pub result: Signature,
    /// The types of its operands.
    pub operands: &'static [Signature],
    /// For a comparison: the one that holds with the operands exchanged, and its negation.
    pub comparison: Option<(Op, Op)>,
    /// What it computes, or one right way to compute it if it leaves some results open.
    pub fold: Option<opsmith_semantics::Function>,
}

include!(concat!(env!("OUT_DIR"), "/operations.rs"));

/// The generic operations, followed by a target's own.
#[derive(Clone, Copy, Default, Debug)]
pub struct Operations(pub &'static [OpInfo]);

impl Operations {
    /// What is known of `op`.
    #[inline]
    pub fn info(self, op: Op) -> &'static OpInfo {
        let index = usize::from(op.0);
        GENERIC.get(index).unwrap_or_else(|| &self.0[index - GENERIC.len()])
    }

    /// Every operation.
    pub fn iter(self) -> impl Iterator<Item = (Op, &'static OpInfo)> {
        (0..).map(Op).zip(GENERIC.iter().chain(self.0))
    }
}

impl Op {
    /// The comparison that orders its operands as unsigned numbers, where this one takes them as signed.
    pub(crate) fn unsigned(self) -> Op {
        match self {
            Op::ICMP_SLT => Op::ICMP_ULT,
            Op::ICMP_SLE => Op::ICMP_ULE,
            Op::ICMP_SGT => Op::ICMP_UGT,
            Op::ICMP_SGE => Op::ICMP_UGE,
            _ => self,
        }
    }

    /// Whether it is one of the generic operations, not a target's.
    pub fn is_generic(self) -> bool {
        usize::from(self.0) < GENERIC.len()
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match GENERIC.get(usize::from(self.0)) {
            Some(info) => out.write_str(info.name),
            None => write!(out, "Op({})", self.0),
        }
    }
}
