//! What `include_target!` refuses, and in which words. `TRYBUILD=overwrite` refreshes the expected errors.

#[test]
fn misuse_is_explained() {
    trybuild::TestCases::new().compile_fail("tests/include_target/*.rs");
}
