//! Generates every part of the R600 target.

fn main() -> std::process::ExitCode {
    opsmith_generator::build(opsmith_defs::folder(), "r600/r600.td")
}
