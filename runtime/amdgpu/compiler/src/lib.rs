//! The AMD GPU back end of opsmith.

mod builders;
pub mod machine;
