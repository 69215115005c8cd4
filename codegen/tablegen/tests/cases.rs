//! Each `.td` file under `right/` and `wrong/` holds small descriptions, each after a `// --- title` line.
//! The `.out` file beside it holds their records or their errors. `UPDATE_EXPECT=1` rewrites it.
//!
//! `tests/accept/accept tblgen-cases` holds the same descriptions against llvm-tblgen.

use std::fs;
use std::path::Path;

use opsmith_tablegen::Loader;

const SEPARATOR: &str = "// --- ";

fn check(input: &Path, expected: &Path, should_load: bool) {
    let mut actual = String::new();
    for case in fs::read_to_string(input).unwrap().split(SEPARATOR).skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        let outcome = Loader::new().file("case.td", text).load("case.td");
        assert_eq!(outcome.is_ok(), should_load, "{}: {title}: {outcome:?}", input.display());
        let output = outcome.map_or_else(|error| format!("{error}\n"), |records| records.to_string());
        actual += &format!("{SEPARATOR}{title}\n{output}");
    }
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(expected, &actual).unwrap();
    }
    let expected = fs::read_to_string(expected).unwrap();
    for (actual, expected) in actual.split(SEPARATOR).zip(expected.split(SEPARATOR)) {
        assert!(actual == expected, "{}\nexpected: {expected}\nactual: {actual}", input.display());
    }
    assert_eq!(actual.len(), expected.len(), "{}: the number of cases changed", input.display());
}

fn check_folder(name: &str, should_load: bool) {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name)).unwrap();
    let paths = files.map(|entry| entry.unwrap().path());
    let inputs: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "td")).collect();
    assert!(!inputs.is_empty());
    for input in inputs {
        check(&input, &input.with_extension("out"), should_load);
    }
}

#[test]
fn right_descriptions_give_their_records() {
    check_folder("right", true);
}

#[test]
fn wrong_descriptions_give_their_errors() {
    check_folder("wrong", false);
}
