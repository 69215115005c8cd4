//! What can be worked out about a function without changing it.

mod dominators;
mod known;
mod loops;

pub use dominators::{DomTree, reverse_postorder};
pub use known::Known;
pub use loops::LoopForest;
