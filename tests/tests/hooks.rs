//! An emulator that lacks a hook of the definitions does not compile. `TRYBUILD=overwrite` refreshes the expected error.

#[test]
fn a_missing_hook_is_a_compile_error() {
    trybuild::TestCases::new().compile_fail("ui/hooks/*.rs");
}
