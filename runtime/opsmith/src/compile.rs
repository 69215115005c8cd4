//! Hands a module to the back end that its triple names.

use crate::{Compiled, Error, Options};

/// The triple of a module that names none, if the options name none either.
pub(crate) const DEFAULT_TRIPLE: &str = "amdgcn-amd-amdhsa";

/// Compiles a module of LLVM IR text.
///
/// ```
/// let ir = r#"
///     define amdgpu_kernel void @answer(ptr addrspace(1) %out) {
///       store i32 42, ptr addrspace(1) %out
///       ret void
///     }"#;
/// let mut options = opsmith::Options::default();
/// options.cpu = "gfx900".into();
/// let assembly = String::from_utf8(opsmith::compile(ir, &options)?.bytes)?;
/// assert!(assembly.contains("global_store_dword"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the options are wrong, or the IR is invalid or uses what is not supported.
pub fn compile(ir: impl AsRef<[u8]>, options: &Options) -> Result<Compiled, Error> {
    let text = ir.as_ref();
    let own = if options.triple.is_empty() { opsmith_ir::triple_of(text) } else { Some(options.triple.clone()) };
    let triple = own.as_deref().filter(|triple| !triple.is_empty()).unwrap_or(DEFAULT_TRIPLE);
    match triple.split('-').next() {
        Some("amdgcn") => opsmith_amdgpu_compiler::compile(text, triple, options),
        Some("r600") => opsmith_r600::compile(text, options),
        Some("riscv64") => opsmith_riscv::compile(text, options),
        _ => Err(Error::Options(format!(
            "there is no back end for the triple '{triple}'; there is one each for amdgcn, r600 and riscv64"
        ))),
    }
}
