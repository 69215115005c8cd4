fn main() -> std::process::ExitCode {
    opsmith_generator::build(opsmith_defs::folder(), concat!(env!("CARGO_MANIFEST_DIR"), "/toy.td"))
}
