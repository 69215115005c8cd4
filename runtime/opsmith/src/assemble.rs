//! Hands assembly, or an object, to the target that it is for.

use opsmith_amdgpu_object::{Environment, TargetOptions, assembly};
use opsmith_riscv as riscv;

use crate::compile::DEFAULT_TRIPLE;
use crate::{Compiled, Diagnostic, Error, FileType, Options, Warning};

/// Assembles a file in LLVM's syntax, for `amdgcn` or `riscv64`.
///
/// Of the options it reads the file's name, the triple, the processor, the features, the ABI's version and the file
/// type. [`FileType::Assembly`] gives the text as it was understood. The source can include no other file.
///
/// ```
/// let mut options = opsmith::Options::default();
/// options.cpu = "gfx900".into();
/// options.file_type = opsmith::FileType::Relocatable;
/// let object = opsmith::assemble("v_add_f32 v0, v1, v2", &options)?;
/// assert!(opsmith::disassemble(&object.bytes)?.contains("v_add_f32_e32 v0, v1, v2"));
/// # Ok::<(), opsmith::Error>(())
/// ```
///
/// # Errors
/// If the options are wrong, or at the first line that is.
pub fn assemble(source: &str, options: &Options) -> Result<Compiled, Error> {
    let (cpu, features, file_type) = (&*options.cpu, &*options.features, options.file_type);
    let triple = if options.triple.is_empty() { DEFAULT_TRIPLE } else { &options.triple };
    let mut settings = assembly::Options::default();
    (settings.file_name, settings.list) = (&options.file_name, file_type == FileType::Assembly);
    let refused = |cause: &dyn std::fmt::Display| Error::Options(cause.to_string());
    let assembled = match triple.split('-').next() {
        Some("amdgcn") => {
            let target = TargetOptions { triple, cpu, features, version: options.abi_version, module_version: None };
            assembly::assemble(&Environment::new(&target).map_err(|error| refused(&error))?, source, &settings)
        }
        Some("riscv64") if file_type == FileType::Loadable => return Err(refused(&"only amdgcn needs no linker")),
        Some("riscv64") => {
            let subtarget = riscv::isa::subtarget(cpu, features).map_err(|error| refused(&error))?;
            riscv::assembler::assemble(&subtarget, source, &settings)
        }
        _ => return Err(refused(&format_args!("there is no assembler for '{triple}', only for amdgcn and riscv64"))),
    };

    let mut compiled = Compiled::default();
    for found in assembled.diagnostics {
        let assembly::Diagnostic { file, line, column, text, message, is_warning, .. } = found;
        let diagnostic = Diagnostic::new(file, [line, column], message, text);
        if !is_warning {
            return Err(Error::Input(Box::new(diagnostic)));
        }
        compiled.warnings.push(Warning::new(diagnostic.to_string(), 0));
    }
    compiled.bytes = match file_type {
        FileType::Relocatable => assembled.object.to_relocatable().map_err(|error| Error::Output(error.to_string()))?,
        FileType::Loadable => assembly::link(assembled.object).map_err(|error| Error::Output(error.to_string()))?,
        _ => assembled.listing.into_bytes(),
    };
    Ok(compiled)
}

/// An ELF file for `amdgcn` or `riscv64`, as assembly. The file says which processor it is for.
///
/// # Errors
/// [`Error::Object`], if it is no such file.
pub fn disassemble(object: &[u8]) -> Result<String, Error> {
    if riscv::is_object(object) {
        riscv::assembler::disassemble(object, false).map_err(|error| Error::Object(error.to_string()))
    } else {
        assembly::disassemble(object, "", false).map_err(|error| Error::Object(error.to_string()))
    }
}
