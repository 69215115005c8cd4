//! What makes definitions easy to edit: it checks them without rustc, explains an instruction, writes a reference,
//! and starts a new target. It names no target.
//!
//! ```
//! use opsmith_tools::Definitions;
//!
//! let riscv = Definitions::load(&opsmith_defs::folder().join("riscv/riscv.td"), &[])?;
//! assert!(riscv.explain("addi")?.contains("ADDI"));
//! println!("{}", riscv.check()?);
//! # Ok::<(), opsmith_tablegen::Error>(())
//! ```

mod check;
mod model;
mod reference;
mod scaffold;

use std::path::Path;

pub use check::Report;
pub use model::Definitions;
pub use scaffold::{Dependency, scaffold};

/// A path as it is shown: one of opsmith's own definitions starts at `defs`.
fn short_path(path: &Path) -> String {
    let within = path.strip_prefix(opsmith_defs::folder()).map(|within| Path::new("defs").join(within));
    within.as_deref().unwrap_or(path).display().to_string()
}

/// The items with commas between them, in indented lines of about a hundred columns.
fn wrap<'i>(items: impl Iterator<Item = &'i str>, indent: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.len() + item.len() < 100) {
            Some(line) => line.extend([", ", item]),
            None => lines.push(format!("{indent}{item}")),
        }
    }
    lines.join(",\n")
}
