//! Generates the generic operations from `defs/core`.

use std::path::PathBuf;

use opsmith_generator::{Output, emit};
use opsmith_tablegen::Loader;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let defs = opsmith_defs::folder();
    let records = Loader::new().include_dir(defs).load(defs.join("core/core.td"))?;
    records.files().for_each(|file| println!("cargo::rerun-if-changed={}", file.display()));
    let mut output = Output::default();
    emit::operations::generic(&records, output.part("operations"))?;
    Ok(output.write(&PathBuf::from(std::env::var("OUT_DIR")?))?)
}
