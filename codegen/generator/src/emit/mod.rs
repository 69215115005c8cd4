//! The model as Rust: a module for each kind of table or code.
