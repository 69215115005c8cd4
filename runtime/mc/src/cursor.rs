//! A place in one statement of assembly.

use crate::Symbol;
use crate::error::Problem;

/// What an expression comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    /// A number that is known now.
    Number(i64),
    /// Something to be filled in later. Its id is the caller's to choose.
    Symbol(Symbol),
}

/// Reads the expressions in operands. Plain numbers never reach it.
pub trait Expressions {
    /// Reads the expression that `text` starts with, and gives its value and its length in bytes.
    ///
    /// With `stop_at_bar`, a `|` outside parentheses ends it. The same text may be asked about more than once, as
    /// the parser tries one encoding after another.
    fn evaluate(&mut self, text: &str, stop_at_bar: bool) -> Result<(Value, usize), String>;

    /// Whether the error for an unknown mnemonic should name the nearest known one, which is slow to find.
    fn wants_suggestions(&self) -> bool {
        true
    }
}

/// Takes only plain numbers.
impl Expressions for () {
    fn evaluate(&mut self, _: &str, _: bool) -> Result<(Value, usize), String> {
        Err("expected a number".into())
    }
}

/// Why the text is not what was being read.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub(crate) at: usize,
    pub(crate) cause: Cause,
}

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Problem(Problem),
    Missing(char),
    Text(String),
}

impl Mismatch {
    pub(crate) fn new(at: usize, problem: Problem) -> Self {
        Self { at, cause: Cause::Problem(problem) }
    }

    /// A fault in the text that starts at this [position](Cursor::position).
    pub fn at(position: usize, message: &'static str) -> Self {
        Self::new(position, Problem::Rule(message))
    }

    pub(crate) fn message(self) -> String {
        match self.cause {
            Cause::Problem(problem) => problem.to_string(),
            Cause::Missing(punctuation) => format!("expected '{punctuation}'"),
            Cause::Text(text) => text,
        }
    }
}

/// A number as it was written.
pub(crate) enum Number {
    Value(Value),
    Float(f64),
}

/// A place in one statement of assembly. It is never at a space.
pub struct Cursor<'a> {
    text: &'a str,
    at: usize,
    expressions: &'a mut dyn Expressions,
}

#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Equality of short words, which mostly differ at once. It saves the call that `==` makes.
#[inline]
pub(crate) fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && one.bytes().zip(other.bytes()).all(|(one, other)| one == other)
}

impl<'a> Cursor<'a> {
    pub(crate) fn wants_suggestions(&self) -> bool {
        self.expressions.wants_suggestions()
    }

    pub(crate) fn new(text: &'a str, expressions: &'a mut dyn Expressions) -> Self {
        let mut cursor = Self { text, at: 0, expressions };
        cursor.advance(0);
        cursor
    }

    /// How many bytes of the statement lie behind.
    #[inline]
    pub fn position(&self) -> usize {
        self.at
    }

    /// Goes back to an earlier [position](Self::position).
    #[inline]
    pub fn rewind(&mut self, position: usize) {
        self.at = position;
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    #[inline]
    pub(crate) fn advance(&mut self, bytes: usize) {
        self.at += bytes;
        while self.peek().is_some_and(|byte| byte.is_ascii_whitespace()) {
            self.at += 1;
        }
    }

    /// A fault in the text here.
    pub fn mismatch(&self, message: &'static str) -> Mismatch {
        Mismatch::at(self.at, message)
    }

    /// Passes over a mark, if it is next.
    #[inline]
    pub fn eat(&mut self, punctuation: char) -> bool {
        let found = self.peek().map(char::from) == Some(punctuation);
        if found {
            self.advance(1);
        }
        found
    }

    /// Passes over a mark, which must be next.
    #[inline]
    pub fn expect(&mut self, punctuation: char) -> Result<(), Mismatch> {
        if self.eat(punctuation) { Ok(()) } else { Err(Mismatch { at: self.at, cause: Cause::Missing(punctuation) }) }
    }

    /// The letters, digits and underscores that are next.
    #[inline]
    pub fn peek_word(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.bytes().position(|byte| !is_word_byte(byte)).unwrap_or(rest.len())]
    }

    /// Passes over them.
    #[inline]
    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Passes over a word, if it is next.
    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let end = self.at + word.len();
        let found = self.text.get(self.at..end).is_some_and(|next| is_same(next, word))
            && !self.text.as_bytes().get(end).copied().is_some_and(is_word_byte);
        if found {
            self.advance(word.len());
        }
        found
    }

    /// Passes over `name(`, if it is next.
    #[inline]
    pub fn eat_call(&mut self, name: &str) -> bool {
        let start = self.at;
        let found = self.eat_word(name) && self.eat('(');
        if !found {
            self.at = start;
        }
        found
    }

    /// Whether a name and a `(` are next.
    pub fn is_at_call(&self) -> bool {
        let word = self.peek_word();
        !word.is_empty() && self.rest()[word.len()..].trim_ascii_start().starts_with('(')
    }

    /// Reads text in double quotes.
    pub fn quoted(&mut self) -> Result<&'a str, Mismatch> {
        let inside = self.rest().strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (text, _) = inside.ok_or_else(|| self.mismatch("expected text in double quotes"))?;
        self.advance(text.len() + 2);
        Ok(text)
    }

    /// Reads an expression whose value is known now.
    pub fn integer(&mut self) -> Result<i64, Mismatch> {
        self.known(false)
    }

    /// The same, ending at any `|` that is not in parentheses.
    pub fn integer_before_bar(&mut self) -> Result<i64, Mismatch> {
        self.known(true)
    }

    fn known(&mut self, stop_at_bar: bool) -> Result<i64, Mismatch> {
        let start = self.at;
        match self.number(stop_at_bar)? {
            Number::Value(Value::Number(value)) => Ok(value),
            _ => Err(Mismatch::at(start, "expected an integer whose value is known here")),
        }
    }

    /// The same, which must be from `least` to `most`.
    pub fn integer_in(&mut self, least: i64, most: i64) -> Result<i64, Mismatch> {
        let start = self.at;
        let value = self.integer()?;
        let range = Problem::OutOfRange { least, most, step: 1 };
        if (least..=most).contains(&value) { Ok(value) } else { Err(Mismatch::new(start, range)) }
    }

    /// Reads a float or an expression.
    pub(crate) fn number(&mut self, stop_at_bar: bool) -> Result<Number, Mismatch> {
        let start = self.at;
        if let Some(number) = self.plain_number() {
            let ends = match self.peek() {
                None | Some(b',' | b'(' | b')' | b']' | b'}' | b':') => true,
                Some(b'|') => stop_at_bar,
                Some(byte) => byte.is_ascii_alphabetic(),
            };
            if ends || matches!(number, Number::Float(_)) {
                return Ok(number);
            }
        }
        self.at = start;
        let (value, length) = (self.expressions.evaluate(self.rest(), stop_at_bar))
            .map_err(|message| Mismatch { at: start, cause: Cause::Text(message) })?;
        self.advance(length);
        Ok(Number::Value(value))
    }

    fn plain_number(&mut self) -> Option<Number> {
        // Most are one digit.
        if let Some(&[digit @ b'0'..=b'9', b',' | b']' | b' ' | b')' | b':', ..]) = self.text.as_bytes().get(self.at..)
        {
            self.advance(1);
            return Some(Number::Value(Value::Number((digit - b'0').into())));
        }
        let negative = self.eat('-');
        let (rest, word) = (self.rest(), self.peek_word());
        let (digits, radix) = match word.as_bytes() {
            [b'0', b'x' | b'X', ..] => (&word[2..], 16),
            [b'0', b'b' | b'B', _, ..] => (&word[2..], 2),
            [b'0', _, ..] => (word, 8),
            _ => (word, 10),
        };
        let has_point = rest.as_bytes().get(word.len()) == Some(&b'.');
        let Some(magnitude) = u64::from_str_radix(digits, radix).ok().filter(|_| !has_point).map(|it| it as i64) else {
            let (float, length) = hex_float(rest).or_else(|| float_prefix(rest))?;
            self.advance(length);
            return Some(Number::Float(if negative { -float } else { float }));
        };
        self.advance(word.len());
        Some(Number::Value(Value::Number(if negative { magnitude.wrapping_neg() } else { magnitude })))
    }
}

/// The float that `text` starts with, if it has a point or an exponent, and its length.
fn float_prefix(text: &str) -> Option<(f64, usize)> {
    let bytes = text.as_bytes();
    let digits_from = |start: usize| start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let whole = digits_from(0);
    let mut end = if bytes.get(whole) == Some(&b'.') { digits_from(whole + 1) } else { whole };
    if matches!(bytes.get(end), Some(b'e' | b'E')) {
        end = digits_from(end + 1 + usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-'))));
    }
    (end > whole).then(|| Some((text[..end].parse().ok()?, end))).flatten()
}

/// The float such as `0x1.8p-3` that `text` starts with, rounded to the nearest double, and its length.
#[doc(hidden)]
pub fn hex_float(text: &str) -> Option<(f64, usize)> {
    let (digits, rest) = text.strip_prefix("0x").or(text.strip_prefix("0X"))?.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let signs = usize::from(rest.starts_with(['+', '-']));
    let length = signs + rest.bytes().skip(signs).take_while(u8::is_ascii_digit).count();
    let written: i32 = rest[..length].parse().ok().filter(|_| whole.len() + fraction.len() > 0)?;
    let (mut bits, mut exponent) = (0u64, i64::from(written) - 4 * fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        // Of the digits that there is no room for, rounding asks only whether any is not zero.
        (bits, exponent) =
            if bits >> 60 == 0 { (bits << 4 | digit, exponent) } else { (bits | digit.min(1), exponent + 4) };
    }
    // Rounding is done here, at the last place that a double of this size has, so that the products are exact.
    let last_place = (exponent + i64::from(u64::BITS - bits.leading_zeros()) - 53).clamp(-1074, 1023);
    let dropped = (last_place - exponent).clamp(0, 127);
    let (wide, half) = (u128::from(bits), (1u128 << dropped) >> 1);
    let rounded = (wide + half.saturating_sub(1 - (wide >> dropped & 1))) >> dropped;
    let (scale, power) =
        ((exponent + dropped).clamp(-2000, 2000), |of: i64| f64::from_bits(((1023 + of) as u64) << 52));
    Some((rounded as f64 * power(scale / 2) * power(scale - scale / 2), text.len() - rest.len() + length))
}

#[cfg(test)]
mod tests {
    use super::hex_float;

    #[test]
    fn hex_floats_round_to_the_nearest_even() {
        let cases = [
            ("0x1.8p1", 3.0),
            ("0X.8P+0", 0.5),
            ("0x0p99999", 0.0),
            ("0x1.00000000000008p0", 1.0),
            ("0x1.000000000000080000001p0", 1.0 + f64::EPSILON),
            ("0x1.00000000000018p0", 1.0 + 2.0 * f64::EPSILON),
            ("0x1.fffffffffffffp1023", f64::MAX),
            ("0x1p1024", f64::INFINITY),
            ("0x1p-1075", 0.0),
            ("0x1.00000000000001p-1075", f64::from_bits(1)),
            ("0xffffffffffffffffp-99999", 0.0),
        ];
        for (text, value) in cases {
            assert_eq!(hex_float(&format!("{text}, p1")), Some((value, text.len())), "{text}");
        }
        assert_eq!(["0x1.8", "0x.p1", "0x1p", "0x1, p1", "1p1"].map(hex_float), [None; 5]);
    }
}
