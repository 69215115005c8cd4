//! The tools, on the definitions that `opsmith new` writes and on opsmith's own.
//!
//! `UPDATE_EXPECT=1` rewrites the `.out` files.

use std::fs;
use std::path::Path;

use opsmith_tablegen::Error;
use opsmith_tools::{Definitions, Dependency, scaffold};

const SEPARATOR: &str = "// --- ";

/// What `tool` says of the starting definitions and then `more`, with the temporary folder left out.
fn run(more: &str, tool: impl Fn(&Definitions) -> Result<String, Error>) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    let files = scaffold("toy", &Dependency::default()).unwrap();
    let (_, toy) = files.iter().find(|(path, _)| path.ends_with("toy.td")).unwrap();
    fs::write(folder.path().join("toy.td"), toy).unwrap();
    fs::write(folder.path().join("case.td"), format!("include \"toy.td\"\n{more}")).unwrap();
    let tidy = |text: String| text.replace(&format!("{}/", folder.path().display()), "");
    let outcome = Definitions::load(&folder.path().join("case.td"), &[]).and_then(|definitions| tool(&definitions));
    outcome.map(tidy).map_err(|error| tidy(error.to_string()))
}

fn check(definitions: &Definitions) -> Result<String, Error> {
    definitions.check().map(|report| report.to_string())
}

#[track_caller]
fn expect(name: &str, actual: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(name);
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        fs::write(&path, actual).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap();
    for (actual, expected) in actual.split(SEPARATOR).zip(expected.split(SEPARATOR)) {
        assert!(actual == expected, "{name}\nexpected: {expected}\nactual: {actual}");
    }
    assert_eq!(actual.len(), expected.len(), "{name}: the number of cases changed");
}

#[test]
fn each_mistake_has_its_diagnostic() {
    let mut actual = String::new();
    for case in include_str!("mistakes.td").split(SEPARATOR).skip(1) {
        let (title, text) = case.split_once('\n').unwrap();
        actual += &format!("{SEPARATOR}{title}\n{}\n", run(text, check).expect_err(title));
    }
    expect("mistakes.out", &actual);
}

#[test]
fn sound_definitions_get_a_report() {
    expect("sound.out", &run(include_str!("sound.td"), check).unwrap());
}

#[test]
fn our_own_definitions_are_sound() {
    let targets = Definitions::built_in();
    assert!(targets.iter().any(|(name, _)| name == "amdgpu"));
    for (_, file) in targets {
        let report = Definitions::load(&file, &[]).unwrap().check().unwrap().to_string();
        assert!(!report.contains("too few") && !report.contains("which Rust answers"), "{report}");
    }
}

#[test]
fn an_operation_that_has_only_immediate_or_word_forms_is_listed() {
    let gaps = |deleted: &[&str]| {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("riscv")).unwrap();
        for file in fs::read_dir(opsmith_defs::folder().join("riscv")).unwrap().map(Result::unwrap) {
            let text = fs::read_to_string(file.path()).unwrap();
            let is_kept = |line: &&str| !deleted.iter().any(|name| line.starts_with(&format!("def {name} ")));
            let kept: Vec<_> = text.lines().filter(is_kept).collect();
            fs::write(folder.path().join("riscv").join(file.file_name()), kept.join("\n")).unwrap();
        }
        let report = check(&Definitions::load(&folder.path().join("riscv/riscv.td"), &[]).unwrap()).unwrap();
        report.split([' ', ',', '\n']).filter(|word| word.contains(".i")).map(str::to_owned).collect::<Vec<_>>()
    };
    assert_eq!(gaps(&[]), [""; 0]);
    // What needs only a constant shift still has one.
    assert_eq!(gaps(&["SRL"]), ["fshl.i64", "fshr.i64", "lshr.i64.i32"]);
    let lacking = gaps(&["DIVU", "MUL"]);
    for (name, is_listed) in [("udiv.i64", true), ("udiv.i32", false), ("mul.i64", true), ("mul.i32", false)] {
        assert_eq!(lacking.iter().any(|it| it == name), is_listed, "{name}");
    }
}

#[test]
fn an_instruction_is_explained_by_any_of_its_names() {
    let more = r#"
def V2 : Generation<"v2", [V1]>;
def Split : Word<[
    Fixed<15, 13, 1>, Field<"imm", 12, 11, at = 4>, Op<10, 10>, Field<"imm", 9, 6>, Field<"dst", 5, 3>, Field<"a", 2, 0>]>;
def XORI : Encoded<(outs Reg:$dst), (ins Reg:$a, Signed:$imm), RRI, 1> {
  let encodings = [From<V1, 1>, From<V2, 1, "flip", Only<Split>>];
  let meaning = [(set $dst, (xor $a, $imm))];
}
def : Pat<(xor i32:$a, -1), (XORI $a, -1)>;"#;
    for name in ["XORI", "xori", "flip"] {
        expect("explain.out", &run(more, |definitions| definitions.explain(name)).unwrap());
    }
    let error = run(more, |definitions| definitions.explain("xory")).unwrap_err();
    assert!(error.contains("no instruction `xory`") && error.contains("did you mean `XOR"), "{error}");
}

#[test]
fn an_instruction_with_no_meaning_is_marked_and_listed() {
    let more = "def MYSTERY : Encoded<(outs Reg:$dst), (ins Reg:$a, Signed:$imm), RRI, 1>;";
    let text = run(more, |definitions| definitions.explain("mystery")).unwrap();
    assert!(text.contains("Meaning       none is defined, so the emulator cannot run it\n"), "{text}");
    let page = run(more, Definitions::document).unwrap();
    let (_, list) = page.split_once("<footer>").unwrap();
    assert!(list.contains("<a href=\"#MYSTERY\">") && !list.contains("#ADD\"") && !list.contains("#COPY\""), "{list}");
}

#[test]
fn text_from_the_definitions_stays_text_in_the_page() {
    let more = r#"
def V2 : Generation<"</option><img>", [V1]>;
def Odd : Format<"<img>", 2, Everywhere, [Fixed<15, 13, 1>, Op<12, 0>]>;
def "\"><img>" : Encoded<(outs), (ins), Odd, 0> { let mnemonic = "&amp;<img>"; let syntax = "<img>"; }"#;
    let page = run(more, Definitions::document).unwrap();
    assert!(!page.contains("<img"));
    assert!(page.contains("<details id=\"&quot;&gt;&lt;img&gt;\" data-mnemonics=\"&amp;amp;&lt;img&gt;\">"));
    assert!(page.contains("<i class=o style=--bits:6 data-high=11 data-low=6>imm</i>"));
}

#[test]
fn a_new_crate_takes_its_name_and_its_source() {
    let manifest = |name, source| scaffold(name, &source).map(|files| files[1].1.clone());
    let text = manifest("my-CRATE", Dependency::Git("file:///PACKAGE/\"a\"".into())).unwrap();
    assert!(text.contains("name = \"my-CRATE\""));
    assert!(text.contains(r#"opsmith-mc = { git = "file:///PACKAGE/\u0022a\u0022" }"#));
    for name in ["", "1st", "a b", "fn", "opsmith-mc"] {
        assert!(manifest(name, Dependency::default()).is_err(), "{name}");
    }
}

#[test]
fn the_reference_names_every_core_class() {
    let page = fs::read_to_string(opsmith_defs::folder().join("../docs/classes.md")).unwrap();
    let files = fs::read_dir(opsmith_defs::folder().join("core")).unwrap().map(|entry| entry.unwrap().path());
    let text: String = files.filter(|path| path.is_file()).map(|path| fs::read_to_string(path).unwrap()).collect();
    let classes: Vec<_> =
        text.lines().filter_map(|line| line.strip_prefix("class ")?.split(['<', ' ', ';']).next()).collect();
    let is_named = |class: &&str| page.contains(&format!("`{class}`")) || page.contains(&format!("`{class}<"));
    assert!(classes.contains(&"Instruction"));
    assert_eq!(
        Vec::from_iter(classes.into_iter().filter(|class| !is_named(class))),
        [""; 0],
        "docs/classes.md lacks these"
    );
}
