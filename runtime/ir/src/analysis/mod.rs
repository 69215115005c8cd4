//! What can be worked out about a function without changing it.

mod dominators;
mod known;
mod loops;
mod origins;
mod regions;

pub use dominators::{DomTree, reverse_postorder};
pub use known::Known;
pub use loops::LoopForest;
pub(crate) use origins::{Origin, origins, pointer_operands};
pub(crate) use regions::{Aliasing, Regions, SYNCHRONISES};
