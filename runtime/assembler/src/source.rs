//! Splitting text into lines without their comments.

use std::borrow::Cow;

pub(crate) struct Lines<'a> {
    rest: &'a str,
    comment: u8,
    in_comment: bool,
    /// The line where the last block comment began.
    comment_start: u32,
    /// The number of the line that was returned last.
    pub number: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str, comment: u8) -> Self {
        Self { rest: text, comment, in_comment: false, comment_start: 0, number: 0 }
    }

    /// The line where the block comment began that is still open, if one is.
    pub fn open_comment(&self) -> Option<u32> {
        self.in_comment.then_some(self.comment_start)
    }

    /// The slow way, for a line with a string or a slash in it. A block comment turns into spaces.
    fn strip(&mut self, line: &'a str) -> Cow<'a, str> {
        let mut kept = String::with_capacity(line.len());
        let (mut chars, mut in_string) = (line.chars().peekable(), false);
        while let Some(c) = chars.next() {
            let next = chars.peek().copied();
            match c {
                '*' | '/'
                    if !in_string
                        && next == Some(if self.in_comment { '/' } else { '*' })
                        && (c == '*') == self.in_comment =>
                {
                    (self.in_comment, self.comment_start) = (!self.in_comment, self.number);
                    chars.next();
                    kept.push_str("  ");
                }
                _ if self.in_comment => kept.push(' '),
                '\\' if in_string => kept.extend([c].into_iter().chain(chars.next())),
                '"' => {
                    in_string = !in_string;
                    kept.push(c);
                }
                _ if !in_string && (c == self.comment.into() || (c, next) == ('/', Some('/'))) => break,
                _ => kept.push(c),
            }
        }
        kept.truncate(kept.trim_end().len());
        kept.into()
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Cow<'a, str>;

    #[inline]
    fn next(&mut self) -> Option<Cow<'a, str>> {
        if self.rest.is_empty() {
            return None;
        }
        let end = memchr::memchr2(b'\n', b'\r', self.rest.as_bytes()).unwrap_or(self.rest.len());
        let line = &self.rest[..end];
        self.rest = self.rest.get(end + 1 + usize::from(self.rest[end..].starts_with("\r\n"))..).unwrap_or("");
        self.number += 1;
        if !self.in_comment && line.trim_ascii_start().starts_with('#') {
            return Some("".into());
        }
        let special = memchr::memchr3(self.comment, b'"', b'/', line.as_bytes());
        Some(match special {
            _ if self.in_comment => self.strip(line),
            None => line.trim_ascii_end().into(),
            Some(at) if line.as_bytes()[at] == self.comment => line[..at].trim_ascii_end().into(),
            Some(_) => self.strip(line),
        })
    }
}
