//! The target, as the reader and the passes over the IR see it.

use opsmith_amdgpu_isa::table::{AddressSpace, Quirk};
use opsmith_amdgpu_isa::{feature, op};
use opsmith_amdgpu_object::{Environment, Os};
use opsmith_ir::{Space, Target, TrapClass, Traps};

use crate::lowering::operation::OPERATIONS;

/// A divergent branch saves `exec`, narrows it, tests it and restores it, and keeps the scheduler from its sides.
const BRANCH_COST: u32 = 8;
const WORD: u32 = 4;
pub const WIDEST_ACCESS: u32 = 4 * WORD;
const WIDEST_SCALAR_LOAD: u32 = 16 * WORD;

/// What all processors share, which is all that the reader needs.
pub fn common() -> Target {
    let space = |row: &AddressSpace| Space {
        number: row.number,
        pointer_bits: row.pointer_bits,
        memories: row.memories,
        constant: *row == AddressSpace::Constant,
        flat_addresses: row.pointer_bits == AddressSpace::Generic.pointer_bits,
        widest_access: WIDEST_ACCESS,
        widest_uniform_access: if row.has_scalar_loads { WIDEST_SCALAR_LOAD } else { WIDEST_ACCESS },
        three_words: false,
        enough_alignment: WORD,
    };
    Target {
        operations: OPERATIONS,
        spaces: AddressSpace::ALL.iter().map(space).collect(),
        stack_space: AddressSpace::Private.number,
        generic_space: Some(AddressSpace::Generic.number),
        kernel_pointer_space: Some(AddressSpace::Global.number),
        wide_int_align: 8,
        unclobbered_metadata: "amdgpu.noclobber",
        traps: Traps::of(&[TrapClass::Division, TrapClass::Memory]),
        promises: Traps::of(&[TrapClass::Division, TrapClass::Memory, TrapClass::Float]),
        wide_scalar_access: true,
        branch_cost: BRANCH_COST,
    }
}

/// The description of one processor.
pub fn of(env: &Environment) -> Target {
    let (subtarget, mut target) = (env.subtarget(), common());
    if subtarget.has(feature::FP_EXCEPTIONS) {
        target.traps = target.promises;
    }
    for (space, &row) in target.spaces.iter_mut().zip(AddressSpace::ALL) {
        match row {
            AddressSpace::Private if !subtarget.has(feature::ARCHITECTED_FLAT_SCRATCH) => {
                // The lanes' words are interleaved in the buffer.
                (space.widest_access, space.widest_uniform_access) = (WORD, WORD);
            }
            AddressSpace::Local if !subtarget.supports(op::DS_READ_B128) => {
                (space.widest_access, space.widest_uniform_access) = (2 * WORD, 2 * WORD);
            }
            AddressSpace::Local => {}
            _ => space.three_words = subtarget.supports(op::FLAT_LOAD_DWORDX3),
        }
        // Only HSA promises to run kernels in the mode that allows it.
        if row.memories == AddressSpace::Global.memories
            && env.os() == Os::Hsa
            && !Quirk::AlignedGlobal.when.holds(subtarget)
        {
            space.enough_alignment = 1;
        }
    }
    target
}
