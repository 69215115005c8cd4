//! Generates the machine that the cases in `ui/hooks` emulate.

fn main() -> std::process::ExitCode {
    opsmith_generator::build(opsmith_defs::folder(), concat!(env!("CARGO_MANIFEST_DIR"), "/ui/hooks/machine.td"))
}
