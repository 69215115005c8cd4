//! The guards that `defs/core/rules.td` defines for every target.

use opsmith_ir::{Flags, Value};

use super::Subject;

/// The lanes agree on the value.
pub fn is_uniform(subject: &Subject, value: Value) -> bool {
    !subject.uniformity.is_divergent(value)
}

/// The value is computed once for the whole wave.
pub fn is_scalar(subject: &Subject, value: Value) -> bool {
    subject.is_scalar(value)
}

/// Only the match reads the value.
pub fn is_private(subject: &Subject, value: Value) -> bool {
    subject.private.get(value.index()).is_some_and(|&private| private)
}

/// Nothing reads the value.
pub fn is_unused(subject: &Subject, value: Value) -> bool {
    subject.uses.get(value.index()) == Some(&0)
}

/// The value is known to be an unsigned number of at most so many bits.
pub fn fits_unsigned(subject: &Subject, value: Value, bits: i64) -> bool {
    i64::from(subject.known(value).unsigned_bits(subject.ty(value))) <= bits
}

/// The value is known to be a signed number of at most so many bits.
pub fn fits_signed(subject: &Subject, value: Value, bits: i64) -> bool {
    i64::from(subject.known(value).signed_bits(subject.ty(value))) <= bits
}

/// The value is known to be in the range, as an unsigned number. Both ends are in it.
pub fn within(subject: &Subject, value: Value, least: i64, most: i64) -> bool {
    let known = subject.known(value);
    known.ones >= least as u64 && known.max(subject.ty(value)) <= most as u64
}

/// The number is ones from bit 0 up. Finds how many.
pub fn low_mask(_: &Subject, number: i64) -> Option<(i64,)> {
    (number > 0 && number & number.wrapping_add(1) == 0).then(|| (number.count_ones().into(),))
}

/// Fewer expansions than this are under way.
pub fn nested_less_than(subject: &Subject, limit: i64) -> bool {
    i64::from(subject.depth) < limit
}

macro_rules! flag_guards {
    ($($(#[$doc:meta])* $name:ident $flags:ident;)*) => {$(
        $(#[$doc])*
        pub fn $name(subject: &Subject, value: Value) -> bool {
            subject[value].flags.intersects(Flags::$flags)
        }
    )*};
}

flag_guards! {
    /// The operation does not overflow, unsigned.
    no_unsigned_wrap NUW;
    /// The operands of an `or` have no set bit in common.
    is_disjoint DISJOINT;
    /// The operation sees no NaN.
    no_nans NNAN;
    /// The operation may be fused with a neighbour.
    may_contract CONTRACT;
    /// An approximation of the operation will do.
    may_approximate AFN;
    /// The operation may be off by 1 ulp.
    allows_one_ulp ULP_1;
    /// The operation may be off by 2.5 ulp.
    allows_two_and_a_half_ulp ULP_2_5;
}
