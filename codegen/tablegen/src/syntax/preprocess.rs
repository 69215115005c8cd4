//! Obeys `include` and the `#` directives, and drops comments and white space.
//!
//! The result is one text for all files. Lexical errors are found here, so the grammar meets none.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{File, Inclusion, Place};
use super::{Sources, code_length, is_word_byte, string_length};
use crate::error::Diagnostic;
use crate::limits;

/// Where files come from, and the macros that are defined at the start.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub include_dirs: Vec<PathBuf>,
    pub macros: Vec<String>,
    pub memory: FxHashMap<PathBuf, Arc<[u8]>>,
}

type Result<T> = std::result::Result<T, Box<Diagnostic>>;

pub fn preprocess(inputs: &Inputs, root: &Path) -> Result<(Sources, String)> {
    if let Some(name) = inputs.macros.iter().find(|name| name.is_empty() || macro_name(name) != *name) {
        return Err(Diagnostic::new(format!("`{name}` is not a valid macro name")).into());
    }
    let mut preprocessor = Preprocessor {
        inputs,
        sources: Sources::default(),
        output: String::new(),
        macros: inputs.macros.iter().cloned().collect(),
        file_ids: FxHashMap::default(),
        reading: Vec::new(),
        nesting: 0,
        statement_start: 0,
    };
    let unreadable = |error| Diagnostic::new(format!("cannot read `{}`: {error}", root.display()));
    let file = preprocessor.open(root).map_err(unreadable)?;
    preprocessor.read(file, None)?;
    Ok((preprocessor.sources, preprocessor.output))
}

struct Preprocessor<'i> {
    inputs: &'i Inputs,
    sources: Sources,
    output: String,
    macros: FxHashSet<String>,
    file_ids: FxHashMap<PathBuf, usize>,
    /// The files that are open, each with the number of macros when it was opened.
    reading: Vec<(usize, usize)>,
    /// Open brackets. The parser recurses on them, so they are bounded before it runs.
    nesting: usize,
    /// Where in `output` the latest `;` is.
    statement_start: usize,
}

/// A position in one reading of a file.
struct Reader {
    text: Arc<str>,
    inclusion: usize,
    at: usize,
    conditionals: Vec<Conditional>,
}

/// An `#ifdef` or `#ifndef` that has not met its `#endif`.
struct Conditional {
    start: usize,
    is_taken: bool,
    has_else: bool,
}

impl Reader {
    fn rest(&self) -> &[u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn place(&self, start: usize, length: usize) -> Place {
        Place { inclusion: self.inclusion, start, end: (start + length).min(self.text.len()) }
    }

    fn skip_line(&mut self) {
        self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    fn directive(&self) -> Option<&'static str> {
        ["#ifdef", "#ifndef", "#else", "#endif", "#define"].into_iter().find(|word| {
            let after = self.rest().strip_prefix(word.as_bytes());
            matches!(after, Some([] | [b' ' | b'\t' | b'\n' | b'\r', ..] | [b'/', b'/' | b'*', ..]))
        })
    }
}

fn macro_name(text: &str) -> &str {
    let length = text.bytes().take_while(|&byte| is_word_byte(byte)).count();
    if text.starts_with(|first: char| first.is_ascii_digit()) { "" } else { &text[..length] }
}

/// Reads no further than shows the file to be too large, since a device may have no end.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let (file, most) = (std::fs::File::open(path)?, limits::SOURCE_BYTES as u64 + 1);
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(most) as usize);
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

/// A file's text with no byte-order mark, and with LF for each CRLF, which a code block would keep.
fn plain_text(bytes: &[u8]) -> io::Result<Arc<str>> {
    if bytes.len() > limits::SOURCE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)));
    }
    let text = str::from_utf8(bytes).map_err(|error| {
        let line = memchr::memchr_iter(b'\n', &bytes[..error.valid_up_to()]).count() + 1;
        io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    Ok(if text.contains('\r') { text.replace("\r\n", "\n").into() } else { text.into() })
}

/// Whether two tokens that end and start with these bytes would read as one.
fn would_join(last: u8, next: u8) -> bool {
    (is_word_byte(last) || b"+-!$".contains(&last)) && is_word_byte(next)
        || matches!((last, next), (b'[', b'{') | (b'.', b'.'))
}

impl Preprocessor<'_> {
    fn error(&self, place: Place, message: impl Into<String>) -> Box<Diagnostic> {
        let mut diagnostic = Diagnostic::new(message);
        diagnostic.point_in_file(&self.sources, place, "");
        Box::new(diagnostic)
    }

    fn open(&mut self, path: &Path) -> io::Result<usize> {
        if let Some(&file) = self.file_ids.get(path) {
            return Ok(file);
        }
        let (text, is_on_disk) = match self.inputs.memory.get(path) {
            Some(bytes) => (plain_text(bytes)?, false),
            None => (plain_text(&read_file(path)?)?, true),
        };
        self.sources.files.push(File::new(path.to_path_buf(), text, is_on_disk));
        self.file_ids.insert(path.to_path_buf(), self.sources.files.len() - 1);
        Ok(self.sources.files.len() - 1)
    }

    fn read(&mut self, file: usize, included_at: Option<Place>) -> Result<()> {
        let (text, inclusion) = (self.sources.files[file].text.clone(), self.sources.inclusions.len());
        self.sources.inclusions.push(Inclusion { file, included_at });
        self.reading.push((file, self.macros.len()));
        let mut reader = Reader { text, inclusion, at: 0, conditionals: Vec::new() };
        let mut starts_line = true;
        loop {
            starts_line |= self.skip_trivia(&mut reader)?;
            match reader.rest() {
                [] => break,
                [b'#', ..] if starts_line && reader.directive().is_some() => self.directives(&mut reader)?,
                rest if starts_line && matches!(rest.strip_prefix(b"#include"), Some([b' ' | b'"', ..])) => {
                    return Err(self.error(reader.place(reader.at, 8), "`include` is written with no `#`"));
                }
                rest if rest.starts_with(b"include") && !rest.get(7).copied().is_some_and(is_word_byte) => {
                    self.include(&mut reader)?
                }
                _ => self.copy_tokens(&mut reader)?,
            }
            starts_line = false;
        }
        self.reading.pop();
        match reader.conditionals.last() {
            Some(open) => Err(self.error(reader.place(open.start, 6), "this conditional has no `#endif` in its file")),
            None => Ok(()),
        }
    }

    /// Skips white space and comments, and says whether a line ended.
    fn skip_trivia(&self, reader: &mut Reader) -> Result<bool> {
        let mut has_newline = false;
        loop {
            reader.at += reader.rest().iter().take_while(|&&byte| byte == b' ').count();
            match reader.rest() {
                [b'\t', ..] => reader.at += 1,
                [b'\n' | b'\r', ..] => (reader.at, has_newline) = (reader.at + 1, true),
                [b'/', b'/', ..] => reader.skip_line(),
                [b'/', b'*', ..] => self.skip_block_comment(reader)?,
                _ => return Ok(has_newline),
            }
        }
    }

    fn skip_block_comment(&self, reader: &mut Reader) -> Result<()> {
        let (start, mut depth) = (reader.at, 0);
        loop {
            match reader.rest() {
                [] => return Err(self.error(reader.place(start, 2), "this comment has no closing `*/`")),
                [b'/', b'*', ..] => (reader.at, depth) = (reader.at + 2, depth + 1),
                [b'*', b'/', ..] => (reader.at, depth) = (reader.at + 2, depth - 1),
                _ => reader.at += 1,
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Copies tokens up to the next white space, comment or `include`.
    fn copy_tokens(&mut self, reader: &mut Reader) -> Result<()> {
        let (start, bytes) = (reader.at, reader.text.as_bytes());
        let mut at = start;
        while let Some(&byte) = bytes.get(at) {
            match byte {
                _ if is_word_byte(byte) => {
                    let length = bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                    if &bytes[at..at + length] == b"include" && !b"$!".contains(&bytes[at - 1]) {
                        break;
                    }
                    at += length;
                }
                b' ' | b'\t' | b'\n' | b'\r' => break,
                b'/' if matches!(bytes.get(at + 1), Some(b'/' | b'*')) => break,
                b';' => (self.statement_start, at) = (self.check_statement(reader, at)?, at + 1),
                b',' | b':' | b'=' | b'.' | b'#' | b'$' | b'!' | b'?' | b'-' | b'+' => at += 1,
                b'"' => at += self.string(reader, at)?,
                b'[' if bytes.get(at + 1) == Some(&b'{') => {
                    let unclosed = || self.error(reader.place(at, 2), "this code block has no closing `}]`");
                    at += code_length(&bytes[at..]).ok_or_else(unclosed)?;
                }
                b'(' | b'[' | b'{' | b'<' if self.nesting == limits::NESTING => {
                    let message = format!("brackets are nested more than {} deep", limits::NESTING);
                    return Err(self.error(reader.place(at, 1), message));
                }
                b'(' | b'[' | b'{' | b'<' => (at, self.nesting) = (at + 1, self.nesting + 1),
                b')' | b']' | b'}' | b'>' => (at, self.nesting) = (at + 1, self.nesting.saturating_sub(1)),
                _ => return Err(self.stray_character(reader, at)),
            }
        }
        self.check_statement(reader, at)?;
        if self.output.len() > limits::SOURCE_BYTES {
            let message = format!("the source has more than {} bytes", limits::SOURCE_BYTES);
            return Err(self.error(reader.place(start, 1), message));
        }
        if self.output.as_bytes().last().is_some_and(|&last| would_join(last, bytes[start])) {
            self.output.push(' ');
        }
        let copied_to = self.output.len() as u32;
        if self.sources.runs.last().is_none_or(|run| run.1 as usize != reader.inclusion) {
            self.sources.runs.push((copied_to, reader.inclusion as u32));
        }
        self.sources.pieces.push((copied_to, start as u32));
        self.output.push_str(&reader.text[start..at]);
        reader.at = at;
        Ok(())
    }

    /// `at` is in the run of tokens that is being copied.
    fn check_statement(&self, reader: &Reader, at: usize) -> Result<usize> {
        let end = self.output.len() + at - reader.at;
        if end - self.statement_start > limits::STATEMENT_BYTES {
            let message = format!("this statement is longer than the limit of {} MiB", limits::STATEMENT_BYTES >> 20);
            return Err(self.error(reader.place(reader.at, 1), message));
        }
        Ok(end)
    }

    fn stray_character(&self, reader: &Reader, at: usize) -> Box<Diagnostic> {
        let character = reader.text[at..].chars().next().unwrap_or_default();
        let shown = if character == '\'' { "'".to_string() } else { character.escape_debug().to_string() };
        let mut error = self.error(reader.place(at, character.len_utf8()), format!("unexpected character `{shown}`"));
        match character {
            '\u{feff}' => error.help("a byte-order mark may stand only at the start of a file"),
            '\0' => error.help("the file must be text in UTF-8"),
            '\'' | '“' | '”' => error.help("strings take plain double quotes"),
            _ if character.is_whitespace() => error.help("only spaces, tabs and line ends may part tokens"),
            _ if character.is_alphabetic() => error.help("a name is made of ASCII letters, digits and `_`"),
            '*' | '/' | '&' | '|' | '^' | '~' | '%' => {
                error.help("operators are written as calls, such as `!mul(a, b)`")
            }
            _ => {}
        }
        error
    }

    fn string(&self, reader: &Reader, start: usize) -> Result<usize> {
        let bytes = &reader.text.as_bytes()[start..];
        string_length(bytes).map_err(|fault| {
            if bytes.get(fault) != Some(&b'\\') {
                return self.error(reader.place(start, fault), "this string has no closing quote on its line");
            }
            let mut error = self.error(reader.place(start + fault, 2), "unknown escape in a string");
            error.help(r#"the escapes are \\, \', \", \t and \n"#);
            error
        })
    }

    fn include(&mut self, reader: &mut Reader) -> Result<()> {
        let keyword = reader.place(reader.at, "include".len());
        reader.at = keyword.end;
        self.skip_trivia(reader)?;
        if !reader.rest().starts_with(b"\"") {
            return Err(self.error(keyword, "expected a file name in quotes after `include`"));
        }
        let place = reader.place(reader.at, self.string(reader, reader.at)?);
        reader.at = place.end;
        let mut name = String::new();
        super::unescape(&reader.text[place.start..place.end], &mut name);
        let file = self.find(&name, place)?;
        // With no new macro since the file was opened, it would take the same path again.
        if self.reading.contains(&(file, self.macros.len())) {
            let mut error = self.error(place, format!("`{name}` includes itself"));
            error.help("guard it with `#ifndef`, `#define` and `#endif`");
            return Err(error);
        }
        if self.reading.len() > limits::INCLUDE_DEPTH {
            return Err(self.error(place, format!("includes are nested more than {} deep", limits::INCLUDE_DEPTH)));
        }
        if self.sources.inclusions.len() > limits::INCLUDES {
            return Err(self.error(place, format!("there are more than {} includes", limits::INCLUDES)));
        }
        self.read(file, Some(place))
    }

    fn find(&mut self, name: &str, place: Place) -> Result<usize> {
        let folders = &self.inputs.include_dirs;
        for path in [PathBuf::from(name)].into_iter().chain(folders.iter().map(|folder| folder.join(name))) {
            match self.open(&path) {
                Ok(file) => return Ok(file),
                Err(error)
                    if matches!(
                        error.kind(),
                        ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::IsADirectory
                    ) => {}
                Err(error) => return Err(self.error(place, format!("cannot read `{}`: {error}", path.display()))),
            }
        }
        let mut error = self.error(place, format!("cannot find `{name}`"));
        let searched: String = folders.iter().map(|folder| format!(", {}", folder.display())).collect();
        error.note(format!("looked in the working folder{searched}"));
        if let Some(folder) = self.sources.file(place).path.parent().filter(|folder| folder.join(name).is_file()) {
            error.help(format!("it is in {}, which is not an include folder", folder.display()));
        }
        Err(error)
    }

    /// Obeys the directive that the reader stands at, and skips what it turns off.
    fn directives(&mut self, reader: &mut Reader) -> Result<()> {
        let mut is_live = true;
        loop {
            if let Some(directive) = reader.directive().filter(|&directive| is_live || directive != "#define") {
                self.directive(reader, directive)?;
                is_live = reader.conditionals.iter().all(|conditional| conditional.is_taken);
            }
            if is_live || reader.rest().is_empty() {
                return Ok(());
            }
            reader.skip_line();
            self.skip_trivia(reader)?;
        }
    }

    fn directive(&mut self, reader: &mut Reader, directive: &str) -> Result<()> {
        let place = reader.place(reader.at, directive.len());
        reader.at = place.end;
        match (directive, reader.conditionals.last_mut()) {
            ("#else" | "#endif", None) => {
                return Err(self.error(place, format!("`{directive}` has no `#ifdef` before it")));
            }
            ("#else", Some(open)) if open.has_else => {
                return Err(self.error(place, "this conditional already has an `#else`"));
            }
            ("#else", Some(open)) => (open.is_taken, open.has_else) = (!open.is_taken, true),
            ("#endif", _) => drop(reader.conditionals.pop()),
            _ => {
                reader.at += reader.rest().iter().take_while(|byte| b" \t".contains(byte)).count();
                let name = macro_name(&reader.text[reader.at..]);
                reader.at += name.len();
                if name.is_empty() {
                    return Err(self.error(place, format!("expected a macro name after `{directive}`")));
                } else if directive == "#define" {
                    self.macros.insert(name.to_string());
                } else {
                    let is_taken = self.macros.contains(name) == (directive == "#ifdef");
                    reader.conditionals.push(Conditional { start: place.start, is_taken, has_else: false });
                }
            }
        }
        loop {
            match reader.rest() {
                [] | [b'\n' | b'\r', ..] => return Ok(()),
                [b' ' | b'\t', ..] => reader.at += 1,
                [b'/', b'/', ..] => reader.skip_line(),
                [b'/', b'*', ..] => self.skip_block_comment(reader)?,
                _ => {
                    return Err(self.error(
                        reader.place(reader.at, 1),
                        format!("only a comment may follow `{directive}` on its line"),
                    ));
                }
            }
        }
    }
}
