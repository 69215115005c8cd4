//! Making instructions: the folding builder, and the driver that passes use it through.

mod builder;
mod fold;
mod fold_integer;
mod numbering;
mod rewrite;

pub use builder::Builder;
pub(crate) use numbering::Numbering;
pub use rewrite::{Rewrite, rewrite};
