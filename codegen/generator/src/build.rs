//! What a target's `build.rs` calls.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use opsmith_tablegen::{Error, Loader};

use crate::model::Target;
use crate::{Output, emit};

/// Generates every part of the target whose top file is `top`, within the folder `definitions`.
///
/// It is the whole of a build script's `main`, and so the one function here that prints: instructions to Cargo, and
/// any fault in the definitions. `include_target!` then finds the parts in this crate. If the crate has a `links`
/// key, its dependents find the folder in `DEP_<LINKS>_GENERATED`, and the definitions are evaluated only once.
#[must_use]
pub fn build(definitions: &Path, top: &str) -> ExitCode {
    match run(definitions, top) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(definitions: &Path, top: &str) -> Result<(), Error> {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").ok_or_else(|| Error::new("OUT_DIR is not set"))?);
    let records = Loader::new().include_dir(definitions).load(definitions.join(top))?;
    records.files().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));

    let name = Path::new(top).file_stem().unwrap_or_default().to_string_lossy();
    let is_on = |feature: &str| {
        std::env::var_os(format!("CARGO_FEATURE_{}", feature.to_uppercase().replace('-', "_"))).is_some()
    };
    let mut output = Output::default();
    emit::all(&Target::new(&records)?, &name, &is_on, &mut output)?;
    output.write(&folder).map_err(|error| Error::new(format!("cannot write to {}: {error}", folder.display())))?;
    println!("cargo::rustc-env=OPSMITH_GENERATED={}", folder.display());
    println!("cargo::metadata=generated={}", folder.display());
    Ok(())
}
