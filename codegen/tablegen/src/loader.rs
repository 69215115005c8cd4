//! The way in.

use std::path::{Path, PathBuf};

use crate::syntax::{Inputs, preprocess};
use crate::{Error, Records, eval, limits};

/// Says where `.td` files come from, and evaluates one.
#[derive(Clone, Debug, Default)]
pub struct Loader {
    inputs: Inputs,
}

impl Loader {
    /// A loader that looks for files in the working folder only.
    pub fn new() -> Loader {
        Loader::default()
    }

    /// Adds a folder in which `include` looks, after the working folder and those added before.
    #[must_use]
    pub fn include_dir(mut self, dir: impl AsRef<Path>) -> Loader {
        self.inputs.include_dirs.push(dir.as_ref().to_path_buf());
        self
    }

    /// Defines a macro for `#ifdef`.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>) -> Loader {
        self.inputs.macros.push(name.into());
        self
    }

    /// Supplies a file from memory, to be loaded or included. It hides a file of the same path on disk.
    #[must_use]
    pub fn file(mut self, name: impl AsRef<Path>, text: impl AsRef<[u8]>) -> Loader {
        self.inputs.memory.insert(PathBuf::from(name.as_ref()), text.as_ref().into());
        self
    }

    /// Evaluates the file at `path`. The error holds every independent fault that was found.
    ///
    /// The work is done on a thread of its own, so deep recursion in a description needs nothing of the caller's stack.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Records, Error> {
        let path = path.as_ref();
        let work = || {
            let (sources, text) = preprocess(&self.inputs, path).map_err(|diagnostic| *diagnostic)?;
            let (store, notes) = eval::evaluate(&sources, &text)?;
            Ok(Records { store, sources, notes })
        };
        std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work);
            let thread = thread.map_err(|error| Error::new(format!("cannot start the evaluator's thread: {error}")))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}
