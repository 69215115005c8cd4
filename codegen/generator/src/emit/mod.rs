//! The model as Rust: a module for each kind of table or code.

pub mod bit_fields;
pub mod operations;
pub mod table;
