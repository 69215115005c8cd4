//! The target, as the reader and the passes over the IR see it.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::{AccessLimit, AddressSpace, Quirk};
use opsmith_amdgpu_object::{Environment, Os};
use opsmith_ir::{Space, Target, TrapClass, Traps};

use crate::lowering::operation::{AMDGCN_IS_PRIVATE, OPERATIONS};

/// A divergent branch saves `exec`, narrows it, tests it and restores it, and keeps the scheduler from its sides.
const BRANCH_COST: u32 = 8;
const WORD: u32 = 4;
/// The limit where no processor or space has a lower one.
pub const MOST_ACCESS: &AccessLimit = &AccessLimit::ALL[AccessLimit::ALL.len() - 1];

/// The row of an address space that the reader has accepted.
pub fn address_space(number: u8) -> AddressSpace {
    AddressSpace::ALL.iter().copied().find(|row| row.number == number).unwrap_or(AddressSpace::Generic)
}

fn space(row: AddressSpace, limit: &AccessLimit) -> Space {
    Space {
        number: row.number,
        pointer_bits: row.pointer_bits,
        memories: row.memories,
        constant: row.is_constant,
        flat_addresses: row.pointer_bits == AddressSpace::Generic.pointer_bits,
        null_is_zero: row.null_is_zero,
        widest_access: limit.widest,
        widest_uniform_access: if row.has_scalar_loads { limit.widest_scalar } else { limit.widest },
        three_words: limit.three_words,
        enough_alignment: WORD,
    }
}

/// What all processors share, which is all that the reader needs.
pub fn common() -> Target {
    Target {
        operations: OPERATIONS,
        spaces: AddressSpace::ALL.iter().map(|&row| space(row, MOST_ACCESS)).collect(),
        stack_space: AddressSpace::Private.number,
        generic_space: Some(AddressSpace::Generic.number),
        kernel_pointer_space: Some(AddressSpace::Global.number),
        private_test: Some(AMDGCN_IS_PRIVATE),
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
    for (own, &row) in target.spaces.iter_mut().zip(AddressSpace::ALL) {
        let limit = AccessLimit::on(subtarget).find(|limit| limit.spaces.is_empty() || limit.spaces.contains(&row));
        *own = space(row, limit.unwrap_or(MOST_ACCESS));
        // Only HSA promises to run kernels in the mode that allows it.
        if row.memories == AddressSpace::Global.memories
            && env.os() == Os::Hsa
            && !Quirk::AlignedGlobal.when.holds(subtarget)
        {
            own.enough_alignment = 1;
        }
        // A generic access that lands in the LDS is under its rules, and has no form for two separate words.
        let is_wide_strict = Quirk::AlignedWideLds.when.holds(subtarget) && !subtarget.has(feature::CUMODE);
        if row == AddressSpace::Generic && (Quirk::AlignedLds.when.holds(subtarget) || is_wide_strict) {
            own.enough_alignment = own.widest_access;
        }
    }
    target
}
