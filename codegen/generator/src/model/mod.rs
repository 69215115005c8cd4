//! The definitions as checked structs: a module for each kind of record.

pub mod bit_fields;
pub(crate) mod encoding;
pub mod expr;
pub(crate) mod format;
pub mod hook;
mod inference;
pub mod instruction;
pub(crate) mod layout;
pub mod meaning;
pub(crate) mod modifier;
pub mod operation;
mod overlap;
mod register;
pub mod rules;
pub(crate) mod slot;
pub(crate) mod subtarget;
pub mod table;
mod target;
pub mod view;

pub use target::Target;
