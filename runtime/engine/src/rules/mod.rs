//! The expansion and selection rules of a target, as the generator writes them, and the walk that finds one.

pub mod guards;
mod matcher;
mod tables;

pub use matcher::{Bound, Guards, Match, Matcher, Subject};
pub use tables::{Arg, Check, Goal, Need, Node, Path, Rule, Rules, Step, Test, access_key};
