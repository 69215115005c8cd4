//! Errors and warnings. They carry a byte offset, which becomes a line and a column only when one is shown.

use std::fmt;

/// What is wrong, and where in the IR's text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error(Box<(String, u32)>);

/// A value, or an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error at a byte offset, such as an [`Inst::source`](crate::Inst::source).
    #[cold]
    pub fn new(source: u32, message: impl Into<String>) -> Error {
        Error(Box::new((message.into(), source)))
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.0.0
    }

    /// The byte offset.
    pub fn offset(&self) -> u32 {
        self.0.1
    }

    /// Finds the line and column in the text that was read.
    pub fn locate(&self, file: &str, text: &[u8]) -> Diagnostic {
        let (before, after) = text.split_at(text.len().min(self.offset() as usize));
        let start = before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1);
        let end = before.len() + after.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(after.len());
        let readable = |bytes| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned();
        Diagnostic {
            file: file.to_owned(),
            line: before.iter().filter(|&&byte| byte == b'\n').count() as u32 + 1,
            column: readable(&before[start..]).chars().count() as u32 + 1,
            message: self.message().to_owned(),
            line_text: readable(&text[start..end]),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// An error in a text, with its place. It displays as `file:line:column: message`.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The file's name.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column in characters, from 1.
    pub column: u32,
    /// The cause.
    pub message: String,
    /// The text of the line.
    pub line_text: String,
}

impl Diagnostic {
    #[doc(hidden)]
    pub fn new(file: String, [line, column]: [u32; 2], message: String, line_text: String) -> Self {
        Diagnostic { file, line, column, message, line_text }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

impl std::error::Error for Diagnostic {}
