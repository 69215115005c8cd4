//! What can go wrong.

use opsmith_mc::SubtargetError;

/// Why an environment cannot be made, or a code object cannot be written or loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The triple is for another architecture.
    #[error("the triple '{0}' is not for amdgcn")]
    Triple(String),
    /// The processor or a feature is unknown.
    #[error(transparent)]
    Subtarget(#[from] SubtargetError),
    /// The code object version is not one that we write or load.
    #[error("code object version {0} is not supported; use 2, 5 or 6")]
    Version(u32),
    /// A function cannot be written.
    #[error("in function {name}: {problem}")]
    Function {
        /// The function's name.
        name: String,
        /// What is wrong with it.
        problem: String,
    },
    /// The ELF file cannot be read, written or relocated.
    #[error(transparent)]
    Object(#[from] opsmith_object::Error),
    /// A global cannot be in the section that it asks for.
    #[error("`@{global}` cannot be in the section {section:?}, which {problem}")]
    Section {
        /// The global's name.
        global: String,
        /// The section's.
        section: String,
        /// What keeps it out.
        problem: &'static str,
    },
    /// The ELF file is sound, but no AMD GPU could run it.
    #[error("not a usable AMD GPU code object: {0}")]
    Unusable(String),
}

impl Error {
    pub(crate) fn in_function(name: &str, problem: impl ToString) -> Self {
        Self::Function { name: name.to_owned(), problem: problem.to_string() }
    }
}
