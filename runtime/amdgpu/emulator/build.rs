//! Tells `include_target!` where the instruction set's crate has put the generated code.

fn main() -> Result<(), std::env::VarError> {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=OPSMITH_GENERATED={}", std::env::var("DEP_OPSMITH_AMDGPU_GENERATED")?);
    Ok(())
}
