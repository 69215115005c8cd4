//! Tests that span opsmith's crates.
