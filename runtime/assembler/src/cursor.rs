//! Reading the words of one statement.

use std::borrow::Cow;

use opsmith_mc::Isa;

use crate::Problem;

/// A place in a line.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    line: &'a str,
    pub(crate) at: usize,
}

pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$')
}

/// A symbol's name, in quotes if an assembler would not take it for one.
pub fn quoted(name: &str) -> Cow<'_, str> {
    let numeric = name.trim_start_matches(['.', '$']).bytes().next().is_none_or(|first| first.is_ascii_digit());
    if !numeric && name.bytes().all(is_word_byte) {
        return name.into();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r")).into()
}

/// The same for an instruction's operand, where a name must not look like a register's either.
pub fn quoted_operand<'a>(isa: &Isa, name: &'a str) -> Cow<'a, str> {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_numbered = !stem.is_empty() && isa.files().any(|file| isa.file(file).prefix == stem);
    if is_numbered || isa.register_named(name).is_some() { format!("\"{name}\"").into() } else { quoted(name) }
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(line: &'a str) -> Self {
        let mut cursor = Self { line, at: 0 };
        cursor.advance(0);
        cursor
    }

    /// The whole line, less its comments.
    pub fn line(&self) -> &'a str {
        self.line
    }

    /// What has not been read. It does not begin with a space.
    pub fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    pub(crate) fn peek(&self) -> Option<u8> {
        self.line.as_bytes().get(self.at).copied()
    }

    /// Passes over `count` bytes and the spaces after them.
    pub(crate) fn advance(&mut self, count: usize) {
        self.at += count;
        while self.peek().is_some_and(|byte| byte.is_ascii_whitespace()) {
            self.at += 1;
        }
    }

    /// Reads all that is left.
    pub fn take_rest(&mut self) -> &'a str {
        &self.line[std::mem::replace(&mut self.at, self.line.len())..]
    }

    /// A problem at this place.
    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { at: self.at, message: message.into() }
    }

    /// Reads `text` if it comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.rest().starts_with(text);
        if found {
            self.advance(text.len());
        }
        found
    }

    /// Reads `text`, which must come next.
    pub fn expect(&mut self, text: &str) -> Result<(), Problem> {
        if self.eat(text) { Ok(()) } else { Err(self.problem(format!("expected `{text}`"))) }
    }

    /// Whether the statement has ended.
    pub fn is_at_end(&self) -> bool {
        self.at == self.line.len()
    }

    /// Checks that the statement has ended.
    pub fn end(&self) -> Result<(), Problem> {
        if self.is_at_end() { Ok(()) } else { Err(self.problem("expected the end of the line")) }
    }

    /// Reads a run of letters, digits, `_`, `.` and `$`, which may be empty.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let word = &rest[..rest.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(rest.len())];
        self.advance(word.len());
        word
    }

    /// Reads a symbol's name, plain or in quotes.
    pub fn name(&mut self) -> Result<Cow<'a, str>, Problem> {
        match self.peek() {
            Some(b'"') => self.text().map(Cow::Owned),
            Some(byte) if is_word_byte(byte) && !byte.is_ascii_digit() => Ok(self.word().into()),
            _ => Err(self.problem("expected a name")),
        }
    }

    /// Reads a string that must be UTF-8.
    pub fn text(&mut self) -> Result<String, Problem> {
        let start = *self;
        String::from_utf8(self.string()?).map_err(|_| start.problem("the string is not UTF-8"))
    }

    /// Reads a string in double quotes, with the escapes of C.
    pub(crate) fn string(&mut self) -> Result<Vec<u8>, Problem> {
        let mut rest = self.rest().strip_prefix('"').ok_or_else(|| self.problem("expected a string"))?.as_bytes();
        let mut bytes = Vec::new();
        while rest.first() != Some(&b'"') {
            bytes.push(
                character(&mut rest).ok_or_else(|| self.problem("the string does not end, or has a bad escape"))?,
            );
        }
        self.advance(self.rest().len() - rest.len() + 1);
        Ok(bytes)
    }

    /// Reads a character in single quotes.
    pub(crate) fn character(&mut self) -> Result<u8, Problem> {
        let mut rest = &self.rest().as_bytes()[1..];
        let byte = character(&mut rest).filter(|_| rest.first() == Some(&b'\''));
        let byte = byte.ok_or_else(|| self.problem("expected one character in single quotes"))?;
        self.advance(self.rest().len() - rest.len() + 1);
        Ok(byte)
    }
}

/// Reads one byte of a string, which may be escaped.
fn character(rest: &mut &[u8]) -> Option<u8> {
    fn digits(rest: &mut &[u8], radix: u32, most: usize) -> Option<u8> {
        let values = rest.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let (count, value) =
            values.fold((0, 0u32), |(count, value), digit| (count + 1, (value * radix + digit) & 0xff));
        *rest = &rest[count..];
        (count > 0).then_some(value as u8)
    }
    let first = *rest.split_off_first()?;
    if first != b'\\' {
        return Some(first);
    }
    if rest.first()?.is_ascii_digit() {
        return digits(rest, 8, 3);
    }
    match *rest.split_off_first()? {
        b'x' | b'X' => digits(rest, 16, usize::MAX),
        b'b' => Some(8),
        b'f' => Some(12),
        b'n' => Some(b'\n'),
        b'r' => Some(b'\r'),
        b't' => Some(b'\t'),
        byte @ (b'"' | b'\'' | b'\\') => Some(byte),
        _ => None,
    }
}
