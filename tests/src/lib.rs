//! Tests that span opsmith's crates.

/// The hooks of `ui/hooks/machine.td`.
#[allow(dead_code, missing_docs)]
pub mod machine {
    opsmith_macros::include_target!(semantics);
}
