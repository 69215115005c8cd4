//! Numbers as text, both ways.

use crate::error::Problem;
use crate::tables::{Notation, Spelling};
use crate::{Cursor, Mismatch, Modifiers, Parts, Subtarget};

/// Each number below 256 in four bytes: its digits, and then spaces.
const SMALL: &str = {
    const BYTES: [u8; 1024] = {
        let (mut bytes, mut number) = ([b' '; 1024], 0);
        while number < 256 {
            let (mut rest, mut at) = (number, digit_count(number));
            while at > 0 {
                at -= 1;
                bytes[4 * number + at] = b'0' + (rest % 10) as u8;
                rest /= 10;
            }
            number += 1;
        }
        bytes
    };
    match str::from_utf8(&BYTES) {
        Ok(text) => text,
        Err(_) => unreachable!(),
    }
};

const fn digit_count(small: usize) -> usize {
    1 + (small >= 10) as usize + (small >= 100) as usize
}

// Printing is mostly numbers, and these are several times as fast as `write!`.
#[inline]
pub(crate) fn push_decimal(out: &mut String, value: i64) {
    if let 0..10 = value {
        return out.push(char::from(b'0' + value as u8));
    }
    let Ok(small) = u8::try_from(value).map(usize::from) else { return push_digits::<10>(out, value, "") };
    let end = out.len() + digit_count(small);
    out.push_str(&SMALL[4 * small..4 * small + 4]);
    out.truncate(end);
}

pub(crate) fn push_hex(out: &mut String, value: i64) {
    push_digits::<16>(out, value, "0x");
}

fn push_digits<const RADIX: u64>(out: &mut String, value: i64, prefix: &str) {
    let mut digits = [0; 20];
    let (mut rest, mut start) = (value.unsigned_abs(), digits.len());
    loop {
        start -= 1;
        digits[start] = b"0123456789abcdef"[(rest % RADIX) as usize];
        rest /= RADIX;
        if rest == 0 {
            break;
        }
    }
    if value < 0 {
        out.push('-');
    }
    out.push_str(prefix);
    digits[start..].iter().for_each(|&digit| out.push(char::from(digit & 0x7f)));
}

/// Appends text that is mostly a byte or two, for which a call to copy it would cost the most.
#[inline(always)]
pub(crate) fn push_short(out: &mut String, text: &str) {
    // Few enough cases that they become comparisons, which are predicted better than a jump through a table.
    match text {
        " " => out.push(' '),
        ", " => out.push_str(", "),
        _ => push_any(out, text),
    }
}

#[inline(never)]
fn push_any(out: &mut String, text: &str) {
    out.push_str(text);
}

/// The places of an array's elements, given the bits that are in use.
fn elements(used: u32, width: u8) -> impl Iterator<Item = u32> {
    let mut left = u64::from(used);
    std::iter::from_fn(move || {
        let at = (left != 0).then(|| left.trailing_zeros())?;
        left &= !0 << (at + u32::from(width));
        Some(at)
    })
}

impl Spelling {
    fn covers(&self, value: i64) -> bool {
        self.count == 0 || (0..i64::from(self.count)).contains(&value.wrapping_sub(self.first.into()))
    }

    /// The bits of `used` that an array lists.
    fn listed(&self, used: u32) -> u32 {
        if self.count == 0 { used } else { used & (self.count as u32 - 1) }
    }
}

impl Subtarget {
    /// The spelling that a value is printed with.
    #[inline]
    pub(crate) fn spelling(&self, spellings: u16, value: i64, modifiers: Modifiers) -> Option<&'static Spelling> {
        self.isa.spellings[usize::from(spellings)].iter().find(|spelling| {
            spelling.covers(value)
                && self.meets(spelling.when)
                && spelling.only_if.is_none_or(|(other, is)| modifiers.get(other) == is.into())
        })
    }

    fn parts(&self, routine: u8) -> Parts<'_> {
        Parts { subtarget: self, parts: self.isa.routines[usize::from(routine)] }
    }

    /// Appends a value with its key. `used` has the bits of it that exist.
    pub(crate) fn spell(&self, spelling: &Spelling, value: i64, used: u32, out: &mut String) {
        out.push_str(spelling.key);
        if !spelling.key.is_empty() && spelling.notation != Notation::Keyword {
            out.push(':');
        }
        let number = value.wrapping_sub((spelling.first - spelling.base).into());
        match spelling.notation {
            Notation::Keyword => {}
            Notation::Name(name) => out.push_str(name),
            Notation::Decimal => push_decimal(out, number),
            Notation::Either if self.isa.constants.iter().any(|it| it.integer_code(number).is_some()) => {
                push_decimal(out, number);
            }
            Notation::Hex => push_hex(out, number),
            Notation::Either => push_hex(out, number & i64::from(used)),
            Notation::Array(width) => {
                for (index, at) in elements(spelling.listed(used) | !(!0 << spelling.base), width).enumerate() {
                    out.push(if index == 0 { '[' } else { ',' });
                    push_decimal(out, value.wrapping_sub(spelling.first.into()) >> at & !(!0 << width));
                }
                out.push(']');
            }
            Notation::Routine(id) => self.isa.dialect.print(id.into(), self.parts(id), value as u32, out),
        }
    }

    /// Reads a value in one spelling, the cursor being past its key.
    pub(crate) fn read_spelt(&self, spelling: &Spelling, used: u32, cursor: &mut Cursor<'_>) -> Result<i64, Mismatch> {
        if !spelling.key.is_empty() && spelling.notation != Notation::Keyword {
            cursor.expect(':')?;
        }
        let first = i64::from(spelling.first);
        match spelling.notation {
            Notation::Keyword => Ok(first),
            Notation::Name(name) if cursor.eat_word(name) => Ok(first),
            Notation::Name(_) => Err(cursor.mismatch("the modifier has no such value")),
            Notation::Decimal | Notation::Hex | Notation::Either if spelling.count == 0 => cursor.integer(),
            Notation::Decimal | Notation::Hex | Notation::Either => {
                let base = i64::from(spelling.base);
                Ok(cursor.integer_in(base, base + i64::from(spelling.count) - 1)? - base + first)
            }
            Notation::Array(width) => {
                cursor.expect('[')?;
                let (mut value, mut places) = (0, elements(spelling.listed(used), width));
                loop {
                    let at = cursor.position();
                    let element = cursor.integer_in(0, !(!0 << width))?;
                    match places.next() {
                        Some(place) => value |= element << place,
                        None if element == 0 && width == 1 => {}
                        None => return Err(Mismatch::new(at, Problem::Rule("the list has too many elements"))),
                    }
                    if !cursor.eat(',') {
                        break;
                    }
                }
                if width > 1 && places.next().is_some() {
                    return Err(cursor.mismatch("the list has too few elements"));
                }
                cursor.expect(']')?;
                Ok(value + first)
            }
            Notation::Routine(id) => self.isa.dialect.parse(id.into(), self.parts(id), cursor),
        }
    }
}
