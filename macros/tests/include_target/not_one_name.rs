opsmith_macros::include_target!();
opsmith_macros::include_target!("isa");
opsmith_macros::include_target!(isa, semantics);

fn main() {}
