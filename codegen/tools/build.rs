//! Embeds opsmith's own definitions if they are in Cargo's cache, which deletes what no build has used for a while.
//!
//! Those of a checkout are read when the tools run, so that an edit to them needs no rebuild.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        match entry?.path() {
            path if path.is_dir() => list(&path, files)?,
            path => files.extend(path.extension().is_some_and(|it| it == "td").then_some(path)),
        }
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let (folder, mut files, mut rows) = (opsmith_defs::folder(), Vec::new(), String::new());
    // Cargo puts the first in a package, and the second in its own copy of a repository.
    if ["Cargo.toml.orig", "../.cargo-ok"].iter().any(|mark| folder.join(mark).exists()) {
        list(folder, &mut files)?;
    }
    files.sort();
    for file in files {
        writeln!(rows, "({:?}, include_str!({file:?})),", file.strip_prefix(folder)?)?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("embedded.rs"), format!("&[\n{rows}]"))?)
}
