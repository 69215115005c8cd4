//! The definitions as checked structs: a module for each kind of record.
