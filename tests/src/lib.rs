//! Tests that span opsmith's crates.

/// The hooks of `ui/hooks/machine.td`.
#[allow(dead_code)]
pub mod machine {
    opsmith_macros::include_target!(semantics);
}
