//! The TableGen definitions that opsmith's targets are generated from.
//!
//! ```
//! assert!(opsmith_defs::folder().join("core").is_dir());
//! ```

use std::path::Path;

/// The folder that holds `core/` and a folder for each target: the include path for a `build.rs`.
///
/// The files are not embedded, so that an edit to one rebuilds only the crates that read it.
/// If `OPSMITH_DEFS` is set during the build, it is the absolute path of a copy to use instead.
pub fn folder() -> &'static Path {
    Path::new(option_env!("OPSMITH_DEFS").unwrap_or(env!("CARGO_MANIFEST_DIR")))
}
