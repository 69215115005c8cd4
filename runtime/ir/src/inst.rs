//! Instructions, their flags and their payloads.

use crate::{Op, Type};

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub struct $name(pub u32);

        impl $name {
            /// Stands for none in a table.
            pub const NONE: $name = $name(u32::MAX);

            /// Its place in a table.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }

            /// `None` in place of [`Self::NONE`].
            #[inline]
            pub fn some(self) -> Option<$name> {
                (self != Self::NONE).then_some(self)
            }
        }
    };
}

id! {
    /// An instruction of a function, and its result.
    Value
}
id! {
    /// A basic block of a function.
    Block
}
id! {
    /// A function or global variable of a module.
    Symbol
}
id! {
    /// A loop of a [`LoopForest`](crate::LoopForest).
    Loop
}

bitflags::bitflags! {
    /// Promises about an instruction. Dropping one is always right.
    #[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
    pub struct Flags: u16 {
        /// No unsigned overflow.
        const NUW = 1;
        /// No signed overflow.
        const NSW = 1 << 1;
        /// A division or right shift drops no set bit.
        const EXACT = 1 << 2;
        /// The operands of an `or` have no set bit in common.
        const DISJOINT = 1 << 3;
        /// The operand of a `zext` or `uitofp` is not negative.
        const NNEG = 1 << 4;
        /// A pointer plus an offset stays within its object. The pointer is the first operand.
        const INBOUNDS = 1 << 5;
        /// No operand or result is a NaN.
        const NNAN = 1 << 6;
        /// No operand or result is infinite.
        const NINF = 1 << 7;
        /// The sign of a zero does not matter.
        const NSZ = 1 << 8;
        /// A division may multiply by the reciprocal.
        const ARCP = 1 << 9;
        /// It may be fused with a neighbour.
        const CONTRACT = 1 << 10;
        /// An approximation will do.
        const AFN = 1 << 11;
        /// It may be reassociated.
        const REASSOC = 1 << 12;
        /// `!fpmath` allows an error of 1 ulp.
        const ULP_1 = 1 << 13;
        /// `!fpmath` allows an error of 2.5 ulp. It comes with `ULP_1`.
        const ULP_2_5 = 1 << 14;
        /// It does not trap, whatever its operands.
        const NOTRAP = 1 << 15;
    }
}

/// One operation on its operands. Read those with [`Function::args`](crate::Function::args).
///
/// | Operation | Payload |
/// |---|---|
/// | `constant` | its bits, zero-extended |
/// | `argument` | an index into [`Function::arguments`](crate::Function::arguments) |
/// | `global_address` | [`Inst::symbol`] |
/// | `alloca` | an index into [`Function::slots`](crate::Function::slots) |
/// | loads, stores, atomics, `fence` | [`Inst::access`] |
/// | `addrspacecast` | [`Inst::cast_spaces`] |
/// | `call` | until types are lowered, 1 if the callee's type is variadic |
/// | `call_result` | which result it is |
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    /// What it does.
    pub op: Op,
    /// What it promises.
    pub flags: Flags,
    /// The type of its result.
    pub ty: Type,
    pub(crate) count: u32,
    /// Up to three operands, padded with `Value::NONE`; or the place of more in the function's pool.
    pub(crate) inline: [Value; 3],
    /// The byte offset of the text that it came from.
    pub source: u32,
    /// What the operation needs beside its operands.
    pub payload: u64,
}

impl Inst {
    /// The access of a load, store, atomic or fence.
    #[inline]
    pub fn access(&self) -> Access {
        Access::unpack(self.payload)
    }

    /// The symbol of a `global_address`.
    pub fn symbol(&self) -> Symbol {
        Symbol(self.payload as u32)
    }

    /// The address spaces that an `addrspacecast` goes from and to.
    pub fn cast_spaces(&self) -> (u8, u8) {
        (self.payload as u8, (self.payload >> 8) as u8)
    }

    /// The payload of an `addrspacecast`.
    pub fn cast_payload(from: u8, to: u8) -> u64 {
        u64::from(from) | u64::from(to) << 8
    }
}

/// What the source asks for the loop that a branch closes. It is the branch's payload, which is otherwise 0.
#[derive(Clone, Copy)]
pub(crate) enum Unroll {
    Never = 1,
    Fully,
}

/// How a value is widened.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub enum Extension {
    /// It is not, or the new bits may be anything.
    #[default]
    None,
    /// With zeros.
    Zero,
    /// With copies of the sign.
    Sign,
}

/// The ordering of an atomic access or a fence, as in LLVM.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
#[allow(missing_docs)]
pub enum Ordering {
    #[default]
    NotAtomic,
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

impl Ordering {
    /// Whether later accesses must stay after it.
    pub fn acquires(self) -> bool {
        matches!(self, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
    }

    /// Whether earlier accesses must stay before it.
    pub fn releases(self) -> bool {
        self >= Ordering::Release
    }
}

/// The threads that an atomic access or a fence synchronises with: LLVM's `syncscope`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Debug)]
#[allow(missing_docs)]
pub enum Scope {
    SingleThread,
    Wavefront,
    Workgroup,
    Agent,
    #[default]
    System,
}

/// How a load, store, atomic or fence touches memory.
///
/// A `memcpy` or `memmove` has the lesser of its two alignments, and its destination's address space.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Access {
    /// The address space.
    pub space: u8,
    /// How many bytes. Fewer than the value has make an extending load or a truncating store.
    pub bytes: u32,
    /// The address is a multiple of this power of two.
    pub align: u32,
    /// How a load of fewer bytes than its type fills the rest.
    pub extension: Extension,
    /// It must happen exactly as written.
    pub volatile: bool,
    /// The data is unlikely to be used again.
    pub nontemporal: bool,
    /// Nothing writes to the memory while the kernel runs.
    pub invariant: bool,
    /// Nothing has written to the memory since the kernel began, though something may later. `invariant` implies it.
    pub unclobbered: bool,
    /// The ordering. A compare-and-exchange has the stronger of its two.
    pub ordering: Ordering,
    /// Whom it synchronises with.
    pub scope: Scope,
    /// It orders only accesses to its own address space: a scope that ends in `one-as`.
    pub one_space: bool,
}

impl Access {
    /// A plain access.
    pub fn new(space: u8, bytes: u32, align: u32) -> Access {
        Access { space, bytes, align, ..Access::default() }
    }

    /// Whether it is neither volatile nor atomic.
    pub fn is_simple(self) -> bool {
        !self.volatile && self.ordering == Ordering::NotAtomic
    }

    /// The access to `bytes` of its bytes, from `offset` on.
    pub fn part(self, offset: u32, bytes: u32) -> Access {
        Access { bytes, align: 1 << (self.align | offset).trailing_zeros().min(31), ..self }
    }

    /// As an instruction's payload.
    #[inline]
    pub fn pack(self) -> u64 {
        u64::from(self.space)
            | u64::from(self.align.max(1).trailing_zeros()) << 8
            | (self.extension as u64) << 13
            | u64::from(self.volatile) << 15
            | u64::from(self.nontemporal) << 16
            | u64::from(self.invariant) << 17
            | u64::from(self.one_space) << 18
            | (self.ordering as u64) << 19
            | (self.scope as u64) << 22
            | u64::from(self.unclobbered || self.invariant) << 25
            | u64::from(self.bytes) << 32
    }

    #[inline]
    fn unpack(bits: u64) -> Access {
        use {Ordering::*, Scope::*};
        let field = |shift: u32, width: u32| (bits >> shift) as usize & ((1 << width) - 1);
        Access {
            space: bits as u8,
            align: 1 << field(8, 5),
            extension: [Extension::None, Extension::Zero, Extension::Sign, Extension::None][field(13, 2)],
            volatile: field(15, 1) != 0,
            nontemporal: field(16, 1) != 0,
            invariant: field(17, 1) != 0,
            unclobbered: field(25, 1) != 0,
            one_space: field(18, 1) != 0,
            ordering: [NotAtomic, Unordered, Monotonic, Acquire, Release, AcqRel, SeqCst, SeqCst][field(19, 3)],
            scope: [SingleThread, Wavefront, Workgroup, Agent, System, System, System, System][field(22, 3)],
            bytes: (bits >> 32) as u32,
        }
    }
}
