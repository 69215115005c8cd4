//! Generates every part of the AMDGPU target, for this crate and for those that depend on it.

fn main() -> std::process::ExitCode {
    opsmith_generator::build(opsmith_defs::folder(), "amdgpu/amdgpu.td")
}
