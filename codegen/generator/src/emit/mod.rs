//! The model as Rust: a module for each kind of table or code.

pub mod bit_fields;
mod builders;
mod expression;
mod isa;
mod lowering;
pub mod operations;
mod semantics;
pub mod table;

use opsmith_tablegen::Error;

use crate::Output;
use crate::model::Target;

/// Writes every part of the target called `name`. `is_on` says whether a generation's Cargo feature is.
pub fn all(target: &Target<'_>, name: &str, is_on: &dyn Fn(&str) -> bool, out: &mut Output) -> Result<(), Error> {
    isa::emit(target, name, is_on, out)?;
    table::emit(target.records, out)?;
    bit_fields::emit(target.records, out)?;
    semantics::emit(target, out)?;
    builders::emit(target, out)?;
    lowering::emit(target, out)?;
    Ok(())
}
