//! Links the binary at a fixed address, on Linux.
//!
//! The generated tables hold some 40,000 pointers. Relocating them at each start costs more than compiling a kernel.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("TARGET").is_ok_and(|target| target.ends_with("-linux-gnu"))
        && std::env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| !features.contains("crt-static"))
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}
