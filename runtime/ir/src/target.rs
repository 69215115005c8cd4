//! What the reader and the passes need to know of a target.

use crate::{Access, Op, Operations, TrapClass, Type};

/// An address space.
#[derive(Clone, Copy, Debug)]
pub struct Space {
    /// Its number in the IR.
    pub number: u8,
    /// The width of its pointers: 32 or 64. A target lowers the accesses and offsets of wider ones itself.
    pub pointer_bits: u32,
    /// A bit for each kind of memory that it reaches. Spaces with no bit in common never alias.
    pub memories: u8,
    /// Nothing writes to it while a kernel runs.
    pub constant: bool,
    /// A cast between two such spaces keeps a pointer's bits.
    pub flat_addresses: bool,
    /// A null pointer that is cast to it becomes zero, and not all ones.
    pub null_is_zero: bool,
    /// The most bytes that one access moves: a power of two, at least 4.
    pub widest_access: u32,
    /// The same for an unclobbered load of aligned words, from an address that all lanes agree on.
    pub widest_uniform_access: u32,
    /// Whether one access can move 12 bytes.
    pub three_words: bool,
    /// An access needs the alignment of its size, rounded up to a power of two, or this if that is less.
    pub enough_alignment: u32,
}

impl Space {
    /// Whether one access can move so many bytes from an address so aligned.
    pub fn allows(&self, bytes: u32, align: u32) -> bool {
        (bytes.is_power_of_two() || (bytes == 12 && self.three_words))
            && bytes <= self.widest_access
            && align >= bytes.next_power_of_two().min(self.enough_alignment)
    }
}

/// A set of [`TrapClass`]es.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct Traps(u8);

impl Traps {
    /// The set of these.
    pub fn of(classes: &[TrapClass]) -> Traps {
        Traps(classes.iter().fold(0, |set, &class| set | 1 << class as u8))
    }

    /// Whether a class is in the set.
    pub fn contains(self, class: TrapClass) -> bool {
        self.0 >> class as u8 & 1 != 0
    }
}

/// A target, as the reader and the passes see it.
///
/// The reader uses only what all of a target's processors share: its operations, its data layout
/// and its promises. So each function may then be compiled by the description of its own processor.
#[derive(Clone, Debug)]
pub struct Target {
    /// Its own operations.
    pub operations: Operations,
    /// Its address spaces. A pointer into any other is an error.
    pub spaces: Vec<Space>,
    /// The space that allocas are in.
    pub stack_space: u8,
    /// The space whose pointers may point into the others, if there is one.
    pub generic_space: Option<u8>,
    /// The space that a kernel's generic pointer arguments point into.
    pub kernel_pointer_space: Option<u8>,
    /// If an atomic operation of 64 bits cannot reach private memory through a generic pointer: the operation that
    /// says whether one points there.
    pub private_test: Option<Op>,
    /// The alignment of integers wider than 64 bits.
    pub wide_int_align: u32,
    /// The name of the metadata by which LLVM marks this target's unclobbered loads, or nothing.
    pub unclobbered_metadata: &'static str,
    /// The traps that may happen, and so forbid speculation.
    pub traps: Traps,
    /// The traps that a program may promise not to cause. Another promise is ignored, with a warning.
    pub promises: Traps,
    /// Whether a load or store can have an `i64` or `f64` as its data. If not, that is a `<2 x i32>`.
    pub wide_scalar_access: bool,
    /// How many cheap instructions are worth running in vain to be rid of a branch.
    pub branch_cost: u32,
}

/// A 64-bit machine with one address space and no operations of its own, on which division and memory trap.
impl Default for Target {
    fn default() -> Target {
        let memory = Space {
            number: 0,
            pointer_bits: 64,
            memories: 1,
            constant: false,
            flat_addresses: true,
            null_is_zero: true,
            widest_access: 8,
            widest_uniform_access: 8,
            three_words: false,
            enough_alignment: 8,
        };
        let traps = Traps::of(&[TrapClass::Division, TrapClass::Memory]);
        Target {
            operations: Operations::default(),
            spaces: vec![memory],
            stack_space: 0,
            generic_space: None,
            kernel_pointer_space: None,
            private_test: None,
            wide_int_align: 16,
            unclobbered_metadata: "",
            traps,
            promises: traps,
            wide_scalar_access: true,
            branch_cost: 4,
        }
    }
}

impl Target {
    /// An address space.
    #[inline]
    pub fn space(&self, number: u8) -> Option<&Space> {
        self.spaces.iter().find(|space| space.number == number)
    }

    /// The type of a pointer into an address space.
    pub fn pointer(&self, space: u8) -> Option<Type> {
        self.space(space).map(|found| Type::pointer(space, found.pointer_bits))
    }

    /// Whether a space is a stack that is apart from the memory that threads share.
    pub(crate) fn is_private(&self, space: u8) -> bool {
        space == self.stack_space && self.spaces.iter().any(|other| !self.may_alias(space, other.number))
    }

    /// Whether a pointer into one space may address the same memory as one into another.
    pub fn may_alias(&self, a: u8, b: u8) -> bool {
        self.space(a).zip(self.space(b)).is_none_or(|(a, b)| a.memories & b.memories != 0)
    }
}

/// Says whether a target has an instruction for an atomic operation on a type, with this access.
pub type HasAtomic<'a> = &'a dyn Fn(Op, Type, Access) -> bool;
