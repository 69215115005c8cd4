//! The lexer. It makes no tokens: it rests at the start of the next one, and the parser asks for what it expects.

use std::borrow::Cow;

use crate::{Error, Result};

const KEYWORD: u8 = 1;
const NAME: u8 = 2;
const SPACE: u8 = 4;
/// What may start something that `skip_space` skips.
const SKIPPED: u8 = 8;
/// What `skip_brackets` must stop at.
const BRACKETING: u8 = 16;

static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => KEYWORD | NAME,
            b'.' | b'-' | b'$' => NAME,
            b' ' | b'\t' | b'\r' | b'\n' => SPACE | SKIPPED,
            b';' => SKIPPED | BRACKETING,
            b'/' => SKIPPED,
            b'(' | b')' | b'{' | b'}' | b'"' => BRACKETING,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// What follows a `%`, or stands before the colon of a label.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl std::fmt::Display for Name<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Name::Number(number) => write!(out, "{number}"),
            Name::Text(text) => out.write_str(&String::from_utf8_lossy(text)),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    bytes: &'a [u8],
    /// The part of `bytes` that is still to be read.
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], offset: u32) -> Cursor<'a> {
        let mut cursor = Cursor { bytes, rest: &bytes[offset as usize..] };
        cursor.skip_space();
        cursor
    }

    /// A cursor elsewhere in the same text.
    pub fn moved_to(&self, offset: u32) -> Cursor<'a> {
        Cursor::new(self.bytes, offset)
    }

    #[inline]
    pub fn offset(&self) -> u32 {
        (self.bytes.len() - self.rest.len()) as u32
    }

    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The next byte, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.peek_at(0)
    }

    #[inline]
    pub fn peek_at(&self, ahead: usize) -> u8 {
        self.rest.get(ahead).copied().unwrap_or(0)
    }

    /// Steps over `count` bytes that are known to be there, and the space after them.
    #[inline(always)]
    pub fn advance(&mut self, count: usize) {
        let skipped = |byte: u8| CLASSES[usize::from(byte)] & SKIPPED != 0;
        if let Some(&[first, second]) = self.rest.get(count..count + 2) {
            let is_blank = first == b' ';
            if !skipped(if is_blank { second } else { first }) {
                return self.skip(count + usize::from(is_blank));
            }
        }
        self.skip(count.min(self.rest.len()));
        self.skip_space();
    }

    #[inline(always)]
    fn skip(&mut self, count: usize) {
        self.rest = &self.rest[count..];
    }

    #[inline(never)]
    fn skip_space(&mut self) {
        if let [b'\n', b' ', b' ', b'%' | b'a'..=b'z', ..] = self.rest {
            return self.skip(3);
        }
        loop {
            self.skip(self.run(0, SPACE));
            let comment = match self.rest() {
                [b';', ..] => memchr::memchr2(b'\n', b'\r', self.rest()),
                [b'/', b'*', rest @ ..] => memchr::memmem::find(rest, b"*/").map(|end| end + 4),
                _ => return,
            };
            self.skip(comment.unwrap_or(self.rest.len()));
        }
    }

    /// How many bytes of a class there are, from `ahead` bytes on.
    #[inline]
    fn run(&self, ahead: usize, class: u8) -> usize {
        let rest = self.rest.get(ahead..).unwrap_or_default();
        rest.iter().position(|&byte| CLASSES[usize::from(byte)] & class == 0).unwrap_or(rest.len())
    }

    #[inline(always)]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, byte: u8) -> Result<()> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected_token(&[byte])) }
    }

    /// The keyword that is next, which may be empty.
    #[inline]
    pub fn peek_word(&self) -> &'a [u8] {
        &self.rest()[..self.run(0, KEYWORD)]
    }

    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.rest().starts_with(word.as_bytes()) && CLASSES[usize::from(self.peek_at(word.len()))] & KEYWORD == 0
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance(word.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_token(word.as_bytes())) }
    }

    /// Takes a comma, unless metadata follows it.
    #[inline]
    pub fn eat_operand_comma(&mut self) -> bool {
        let start = self.rest;
        let found = self.eat(b',') && self.peek() != b'!';
        if !found {
            self.rest = start;
        }
        found
    }

    /// The value and length of the digits from `ahead` bytes on, if there are some and they fit.
    #[inline(always)]
    pub fn digits(&self, ahead: usize) -> Option<(u64, usize)> {
        const EACH: u64 = u64::MAX / 0xff;
        // Eight bytes at once: find the first that is no digit, and add up pairs, then fours, then all.
        let Some(&chunk) = self.rest.get(ahead..).and_then(|rest| rest.first_chunk()) else {
            return self.many_digits(ahead);
        };
        let values = u64::from_le_bytes(chunk) ^ (EACH * u64::from(b'0'));
        let others = (values | values.wrapping_add(EACH * 0x76)) & (EACH * 0x80);
        if others == 0 {
            return self.many_digits(ahead);
        }
        let length = others.trailing_zeros() as usize / 8;
        if length == 0 || CLASSES[usize::from(chunk[length])] & NAME != 0 {
            return None;
        }
        let pairs = (values << (64 - 8 * length)).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
        let fours = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
        Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32, length))
    }

    fn many_digits(&self, ahead: usize) -> Option<(u64, usize)> {
        let (mut value, mut length) = (0u64, 0);
        while let digit @ b'0'..=b'9' = self.peek_at(ahead + length) {
            value = value.checked_mul(10)?.checked_add(u64::from(digit - b'0'))?;
            length += 1;
        }
        (length > 0 && CLASSES[usize::from(self.peek_at(ahead + length))] & NAME == 0).then_some((value, length))
    }

    /// A number that is not negative, of any type that holds it.
    #[inline]
    pub fn number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        let (value, length) = self.digits(0).ok_or_else(|| self.expected("a number"))?;
        let value = T::try_from(value).map_err(|_| self.error(format!("{value} is too large here")))?;
        self.advance(length);
        Ok(value)
    }

    /// A number in parentheses.
    #[inline]
    pub fn enclosed_number<T: TryFrom<u64>>(&mut self) -> Result<T> {
        self.expect(b'(')?;
        let value = self.number()?;
        self.expect(b')')?;
        Ok(value)
    }

    /// The characters of a number in any notation.
    pub fn numeral(&mut self) -> &'a str {
        let rest = self.rest();
        let length = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte)).count();
        self.advance(length);
        std::str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    /// A quoted string, with its escapes undone.
    pub fn string(&mut self) -> Result<Cow<'a, [u8]>> {
        let [b'"', rest @ ..] = self.rest() else { return Err(self.expected("a string")) };
        let text = &rest[..memchr::memchr(b'"', rest).ok_or_else(|| self.error("this string does not end"))?];
        self.advance(text.len() + 2);
        if !text.contains(&b'\\') {
            return Ok(Cow::Borrowed(text));
        }
        let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
        let hex = |digit: u8| (digit as char).to_digit(16).map(|value| value as u8);
        while let [first, ..] = *rest {
            let (byte, length) = match *rest {
                [b'\\', b'\\', ..] => (first, 2),
                [b'\\', high, low, ..] => {
                    hex(high).zip(hex(low)).map_or((first, 1), |(high, low)| (high << 4 | low, 3))
                }
                _ => (first, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
        Ok(Cow::Owned(bytes))
    }

    /// A string as text.
    pub fn text(&mut self) -> Result<Cow<'a, str>> {
        Ok(match self.string()? {
            Cow::Borrowed(bytes) => {
                std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from)
            }
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        })
    }

    /// The name that starts `ahead` bytes on: 1 after a sigil, 0 in a label.
    #[inline]
    pub fn name(&mut self, ahead: usize) -> Result<Name<'a>> {
        if let Some((number, length)) = self.digits(ahead)
            && let Ok(number) = u32::try_from(number)
        {
            self.advance(ahead + length);
            return Ok(Name::Number(number));
        }
        self.spelt_name(ahead).map(Name::Text)
    }

    /// The same, with a number as its digits.
    pub fn spelt_name(&mut self, ahead: usize) -> Result<Cow<'a, [u8]>> {
        if self.peek_at(ahead) == b'"' {
            self.skip(ahead);
            return self.string();
        }
        let length = self.run(ahead, NAME);
        if length == 0 {
            return Err(self.expected("a name"));
        }
        let name = &self.rest()[ahead..][..length];
        self.advance(ahead + length);
        Ok(Cow::Borrowed(name))
    }

    /// Whether a label is next.
    #[inline]
    pub fn at_label(&self) -> bool {
        self.peek() == b'"' || self.peek_at(self.run(0, NAME)) == b':'
    }

    /// Steps over a `(` or `{` and everything up to the one that closes it.
    pub fn skip_brackets(&mut self) -> Result<()> {
        if !matches!(self.peek(), b'(' | b'{') {
            return Err(self.expected("`(` or `{`"));
        }
        let (start, mut depth) = (self.offset(), 0u32);
        loop {
            let next = self.rest().iter().position(|&byte| CLASSES[usize::from(byte)] & BRACKETING != 0);
            self.skip(next.ok_or_else(|| Error::new(start, "this bracket is never closed"))?);
            match self.peek() {
                b'"' => drop(self.string()?),
                b';' => self.skip_space(),
                bracket => {
                    self.advance(1);
                    depth = if matches!(bracket, b'(' | b'{') { depth + 1 } else { depth - 1 };
                    if depth == 0 {
                        return Ok(());
                    }
                }
            }
        }
    }

    #[cold]
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(self.offset(), message)
    }

    #[cold]
    fn expected_token(&self, token: &[u8]) -> Error {
        self.expected(&format!("`{}`", token.escape_ascii()))
    }

    /// An error that says what should be next, and what is.
    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let rest = String::from_utf8_lossy(&self.rest()[..self.rest().len().min(64)]);
        let Some(first) = rest.chars().next() else { return self.error(format!("expected {what}, but the file ends")) };
        let whole = first.is_ascii_alphanumeric() || "%@!#-_".contains(first);
        let length = if whole { 1 + self.run(1, NAME).min(60) } else { first.len_utf8() };
        self.error(format!("expected {what}, found `{}`", rest[..length].escape_debug()))
    }
}
