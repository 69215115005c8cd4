use opsmith_tablegen::FromRecord;

#[derive(FromRecord)]
enum Choice {
    A,
}

#[derive(FromRecord)]
struct Tuple(u8);

#[derive(FromRecord)]
struct TwoLifetimes<'a, 'b> {
    first: &'a str,
    second: &'b str,
}

fn main() {}
