//! The definitions as checked structs: a module for each kind of record.

pub mod bit_fields;
pub mod expr;
mod inference;
pub mod operation;
pub mod table;
