//! What `mir!` accepts, and how it refuses the rest.

#[test]
fn mistakes_are_compile_errors() {
    let cases = trybuild::TestCases::new();
    cases.pass("tests/mir_macro/right.rs");
    cases.compile_fail("tests/mir_macro/wrong_*.rs");
}
