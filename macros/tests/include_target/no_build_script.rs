opsmith_macros::include_target!(isa);

fn main() {}
