//! The mistakes in a target's definitions that fail the build.
//!
//! Each case of `mistakes/cases.td` is added to the toy target. `UPDATE_EXPECT=1` rewrites the expected errors.

use std::path::Path;

use opsmith_generator::model::Target;
use opsmith_generator::{Output, emit};
use opsmith_tablegen::{Error, Loader};

const CASE: &str = "// Case: ";

fn generate(root: &Path, case: &str) -> Result<(), Error> {
    let toy = std::fs::read_to_string(root.join("../../tests/toy/toy.td")).unwrap();
    let loader = Loader::new().include_dir(root.join("../../defs")).file("toy.td", toy);
    let records = loader.file("case.td", format!("include \"toy.td\"\n{case}")).load("case.td")?;
    emit::all(&Target::new(&records)?, "toy", &|_| true, &mut Output::default())
}

#[test]
fn each_mistake_is_explained() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    generate(root, "").unwrap();
    let cases = std::fs::read_to_string(root.join("tests/mistakes/cases.td")).unwrap();
    let mut actual = String::new();
    for case in cases.split(CASE).skip(1) {
        let (title, source) = case.split_once('\n').unwrap();
        actual += &format!("{CASE}{title}\n{}\n\n", generate(root, source).expect_err(title).to_string().trim_end());
    }
    let path = root.join("tests/mistakes/cases.out");
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&path, &actual).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == actual, "the errors have changed to:\n{actual}");
}
