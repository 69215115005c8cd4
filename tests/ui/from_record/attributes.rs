use opsmith_tablegen::FromRecord;

#[derive(FromRecord)]
struct UnknownOnField {
    #[record(renam = "Size")]
    size: u8,
}

#[derive(FromRecord)]
#[record(rename = "Other")]
struct UnknownOnStruct {}

#[derive(FromRecord)]
#[record(rename_all = "snake_case")]
struct UnknownCase {}

#[derive(FromRecord)]
struct TwoSources {
    #[record(name, rename = "Name")]
    name: String,
}

#[derive(FromRecord)]
struct DefaultName {
    #[record(name, default)]
    name: String,
}

fn main() {}
