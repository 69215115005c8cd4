//! Generates the RISC-V target from its definitions.

fn main() -> std::process::ExitCode {
    opsmith_generator::build(opsmith_defs::folder(), "riscv/riscv.td")
}
