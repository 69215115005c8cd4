//! Errors in assembly.

use std::fmt;

use crate::limits::{DIAGNOSTIC_BYTES, DIAGNOSTICS};

/// What is wrong with the statement that is being read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The offset in the statement's line.
    pub at: usize,
    /// The cause.
    pub message: String,
}

/// A line of a file. What a macro makes is located where the macro was used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Location {
    pub(crate) file: u32,
    pub(crate) line: u32,
}

/// An error or a warning. It displays with its place, its line and a caret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// The file's name.
    pub file: String,
    /// The line, counted from 1.
    pub line: u32,
    /// The column, counted from 1.
    pub column: u32,
    /// The statement, after macros have been expanded. It is empty for what is found only at the end.
    pub text: String,
    /// The cause.
    pub message: String,
    /// Whether the object is good all the same.
    pub is_warning: bool,
}

/// The errors and warnings so far. One too many becomes the error that says so, and any after it is dropped.
#[derive(Debug, Default)]
pub(crate) struct Diagnostics {
    pub list: Vec<Diagnostic>,
    bytes: usize,
    pub is_full: bool,
}

impl Diagnostics {
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if self.is_full {
            return;
        }
        self.bytes += diagnostic.file.len() + diagnostic.text.len() + diagnostic.message.len();
        self.is_full = self.list.len() == DIAGNOSTICS || (self.bytes > DIAGNOSTIC_BYTES && !self.list.is_empty());
        if self.is_full {
            let message = "there are too many errors and warnings to go on".into();
            diagnostic = Diagnostic { message, text: String::new(), is_warning: false, ..diagnostic };
        }
        self.list.push(diagnostic);
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, line, column, text, message, is_warning } = self;
        write!(f, "{file}:{line}:{column}: {}: {message}", if *is_warning { "warning" } else { "error" })?;
        if !text.is_empty() {
            let before = text.char_indices().take_while(|(at, _)| *at + 1 < *column as usize);
            let indent: String = before.map(|(_, c)| if c == '\t' { c } else { ' ' }).collect();
            write!(f, "\n{text}\n{indent}^")?;
        }
        Ok(())
    }
}
