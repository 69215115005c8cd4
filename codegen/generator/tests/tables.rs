//! `Table` and `BitFields` records, and the mistakes in them that fail the build.

use opsmith_generator::{Output, emit};
use opsmith_tablegen::{Error, Loader};

const PRELUDE: &str = r#"
include "core/core.td"
def OLD : Generation<"old">;
def NEW : Generation<"new", [OLD]>;
def FeatureWide : SubtargetFeature<"wide", "">;
def WORD : BitFields<8, "W_", "A word">;
class Limit_<When when_, int most_> { When when = when_; int most = most_; list<bits<8>> sizes = []; }
"#;

fn generate(source: &str) -> Result<String, Error> {
    let loader = Loader::new().include_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../defs"));
    let records = loader.file("test.td", format!("{PRELUDE}{source}")).load("test.td")?;
    let mut output = Output::default();
    emit::table::emit(&records, &mut output)?;
    emit::bit_fields::emit(&records, &mut output)?;
    Ok(output.part("isa").text().to_owned())
}

/// The generated code, or else the error, must have each of `expected`.
#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let text = generate(source).unwrap_or_else(|error| error.to_string());
    for part in expected {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[test]
fn named_rows_make_an_enum() {
    check(
        r#"def : Table<"Limit_", "">; def Limit_Wide : Limit_<Having<FeatureWide>, ?>; def Limit_Other : Limit_<Everywhere, 2>;"#,
        &[
            "&[Self::Wide, Self::Other]",
            "most: Option<u32>",
            "most: Some(2)",
            "sizes: &'static [u8]",
            "feature::WIDE",
            "fn of(",
        ],
    );
}

#[test]
fn anonymous_rows_make_a_struct() {
    check(
        r#"def : Table<"Limit_", ""> { let signed = ["most"]; } def : Limit_<Since<NEW>, -1>;"#,
        &["pub struct Limit_ {", "pub most: i64", "most: -1", "from: &[super::generation::NEW]"],
    );
}

#[test]
fn a_table_refuses_what_it_cannot_hold() {
    check(r#"def : Table<"Limit_", "">; def : Limit_<Everywhere, -1>;"#, &["-1 is no u32", "test.td"]);
    check(r#"def : Table<"Limit_", "">;"#, &["no record is of the class Limit_"]);
    check(r#"class Row { Type type = i32; } def : Row; def : Table<"Row", "">;"#, &["the field type is a Type"]);
}

#[test]
fn fields_overlap_only_on_different_subtargets() {
    let fields =
        |when| format!("def W_MODE : BitField<WORD, 3, 1, Before<NEW>>; def W_FAST : BitField<WORD, 3, 3, {when}>;");
    check(&fields("Since<NEW>"), &["fn mode(self) -> u32 { ((self.0 & 0xe) >> 1)", "fn fast(self) -> bool"]);
    check(&fields("Having<FeatureWide>"), &["W_FAST overlaps W_MODE"]);
    check("def W_FAR : BitField<WORD, 8, 8>;", &["not within the 8 bits of WORD"]);
}
