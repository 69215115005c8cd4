//! The target-independent half of a back end.

pub mod mir;
pub mod regalloc;
pub mod schedule;
