//! Disassembling bytes that are written as numbers.

use std::io::{self, BufRead, Read, Write};

use opsmith_mc::{DecodeError, Subtarget};

use crate::diagnostic::Diagnostics;
use crate::instruction::write_encoding;
use crate::limits::HELD_TEXT;
use crate::{Conventions, Diagnostic, Options};

/// How much text is read at a time, to the end of a line. It stays in the cache, where a whole dump would not.
const CHUNK: usize = 1 << 16;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Disassembles text such as `0x00,0x00,0x81,0xbf`, in which `#` starts a comment.
///
/// Bytes that are no instruction get a warning and are passed over. In a `[...]` group they are an error, and the rest
/// of the group is dropped.
pub fn disassemble_hex(
    subtarget: &Subtarget,
    conventions: &Conventions,
    input: &mut dyn BufRead,
    options: &Options,
    sink: &mut dyn Write,
) -> io::Result<Vec<Diagnostic>> {
    let mut reader = Reader {
        subtarget,
        conventions,
        options,
        bytes: Vec::new(),
        places: Vec::new(),
        line: Line::first(1),
        first_line: 1,
        group: None,
        out: String::new(),
        diagnostics: Diagnostics::default(),
    };
    let mut source = Vec::new();
    let mut is_last = false;
    while !is_last && !reader.diagnostics.is_full {
        let start = source.len();
        is_last = input.take(CHUNK as u64).read_to_end(&mut source)? < CHUNK
            || input.take((HELD_TEXT - start) as u64).read_until(b'\n', &mut source)? == 0;
        if source.len() > HELD_TEXT {
            let message = format!("a line, or a run of bytes outside brackets, is longer than {} MiB", HELD_TEXT >> 20);
            reader.report(&source, start, &message, false);
            break;
        }
        let has_mark = reader.first_line == 1 && start == 0 && source.starts_with(BYTE_ORDER_MARK);
        reader.read(&source, if has_mark { BYTE_ORDER_MARK.len() } else { start });
        if is_last {
            reader.decode(&source);
            if let Some(at) = reader.group {
                reader.report(&source, at, "this group has no end", false);
            }
        }
        sink.write_all(reader.out.as_bytes())?;
        reader.out.clear();
        // The text is kept for as long as a diagnostic may have to show it.
        if reader.bytes.is_empty() && reader.group.is_none() {
            reader.first_line += count_lines(&source);
            reader.line = Line::first(reader.first_line);
            source.clear();
        }
    }
    Ok(reader.diagnostics.list)
}

fn count_lines(text: &[u8]) -> u32 {
    // Sums of bytes are vectorised far better than wider ones.
    text.chunks(128).map(|chunk| u32::from(chunk.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>())).sum()
}

struct Reader<'a> {
    subtarget: &'a Subtarget,
    conventions: &'a Conventions,
    options: &'a Options<'a>,
    /// The bytes that await decoding, and for each run of them its first's index and where in the source that is.
    bytes: Vec<u8>,
    places: Vec<(usize, usize)>,
    /// The line of the last diagnostic.
    line: Line,
    /// The number of the first line of the text that is still kept.
    first_line: u32,
    /// Where the group that is open starts.
    group: Option<usize>,
    out: String,
    diagnostics: Diagnostics,
}

#[derive(Clone, Copy)]
struct Line {
    start: usize,
    number: u32,
    /// It does not end before this.
    seen: usize,
}

impl Line {
    fn first(number: u32) -> Self {
        Self { start: 0, number, seen: 0 }
    }
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b',' | b'[' | b']' | b'#')
}

/// The value of each hexadecimal digit, and more than a word holds for anything else.
static DIGITS: [u64; 256] = {
    let (mut digits, mut byte) = ([1 << 32; 256], 0);
    while byte < 128 {
        if let Some(digit) = (byte as u8 as char).to_digit(16) {
            digits[byte] = digit as u64;
        }
        byte += 1;
    }
    digits
};

/// How far apart bytes are that are written as most are: `0x7f`, and then a comma or a bracket.
const STRIDE: usize = 5;

/// Appends the bytes written in that way that `text` starts with, four at a time, and gives their text's length.
#[inline(always)]
fn usual_numbers(text: &[u8], bytes: &mut Vec<u8>) -> usize {
    const FRAME: u128 = u128::from_le_bytes(*b"0x\0\0,0x\0\0,0x\0\0,0");
    const IN_FRAME: u128 = u128::from_le_bytes(*b"\xff\xff\0\0\xff\xff\xff\0\0\xff\xff\xff\0\0\xff\xff");
    let mut length = 0;
    while let Some(four @ &[ref head @ .., b'x', _, _, end @ (b',' | b']')]) =
        text[length..].first_chunk::<{ 4 * STRIDE }>()
    {
        let digit = |at: usize| DIGITS[usize::from(four[at])];
        let byte = |index: usize| (digit(STRIDE * index + 2) << 4 | digit(STRIDE * index + 3)) << (8 * index);
        let word = u32::try_from(byte(0) | byte(1) | byte(2) | byte(3));
        let (Ok(word), FRAME) = (word, u128::from_le_bytes(*head) & IN_FRAME) else { break };
        bytes.extend_from_slice(&word.to_le_bytes());
        length += 4 * STRIDE;
        if end == b']' {
            return length - 1;
        }
    }
    length
}

/// The byte that `text` starts with, if it does, and the length of its first word.
#[inline]
fn number(text: &[u8]) -> (Option<u8>, usize) {
    let word = &text[..text.iter().position(|&byte| is_separator(byte)).unwrap_or(text.len())];
    let (digits, radix) = match word {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', b'b' | b'B', digits @ ..] => (digits, 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    (str::from_utf8(digits).ok().and_then(|digits| u8::from_str_radix(digits, radix).ok()), word.len())
}

impl Reader<'_> {
    /// Disassembles the lines from `at` on that are each one instruction in a group, and gives where they end.
    fn usual_lines(&mut self, text: &[u8], mut at: usize) -> usize {
        while text.get(at) == Some(&b'[') && self.group.is_none() && self.bytes.is_empty() {
            let (end, printed) = (at + 1 + usual_numbers(&text[at + 1..], &mut self.bytes), self.out.len());
            let is_usual = text[end..].starts_with(b"]\n") && self.instruction(0) == Ok(self.bytes.len());
            self.bytes.clear();
            if !is_usual {
                self.out.truncate(printed);
                break;
            }
            at = end + 2;
        }
        at
    }

    /// Prints the instruction at this index of the bytes, and gives its size.
    #[inline(always)]
    fn instruction(&mut self, at: usize) -> Result<usize, DecodeError> {
        self.out.push('\t');
        let size = self.subtarget.disassemble(&self.bytes[at..], &mut self.out).inspect_err(|_| _ = self.out.pop())?;
        if self.options.show_encoding {
            write_encoding(&self.bytes[at..at + size], self.conventions.comment, &mut self.out);
        }
        self.out.push('\n');
        Ok(size)
    }

    fn read(&mut self, text: &[u8], mut at: usize) {
        loop {
            at = self.usual_lines(text, at);
            let Some(&byte) = text.get(at).filter(|_| !self.diagnostics.is_full) else { return };
            let (first, mut length) = (self.bytes.len(), 1);
            match byte {
                b'#' => length = text[at..].iter().position(|byte| b"\n\r".contains(byte)).unwrap_or(text.len() - at),
                b'[' | b']' => {
                    if !self.bytes.is_empty() {
                        self.decode(text);
                    }
                    if self.group.is_some() == (byte == b'[') {
                        self.report(text, at, "the brackets do not match", false);
                    }
                    self.group = (byte == b'[').then_some(at);
                }
                _ if is_separator(byte) => {}
                _ => 'number: {
                    length = usual_numbers(&text[at..], &mut self.bytes);
                    if length != 0 {
                        self.places.push((first, at));
                        break 'number;
                    }
                    let value;
                    (value, length) = number(&text[at..]);
                    if let Some(value) = value {
                        self.places.push((first, at));
                        self.bytes.push(value);
                    } else {
                        self.decode(text);
                        let is_text = str::from_utf8(&text[at..at + length]).is_ok();
                        let message = if is_text { "expected a byte, such as 0x7f" } else { "the text is not UTF-8" };
                        self.report(text, at, message, false);
                    }
                }
            }
            at += length;
        }
    }

    fn decode(&mut self, text: &[u8]) {
        let (mut at, in_group) = (0, self.group.is_some());
        while at < self.bytes.len() && !self.diagnostics.is_full {
            match self.instruction(at) {
                Ok(size) => at += size,
                Err(error) => {
                    let (first, place) = self.places[self.places.partition_point(|run| run.0 <= at) - 1];
                    self.report(text, place + STRIDE * (at - first), &error.to_string(), !in_group);
                    at = if in_group { self.bytes.len() } else { at + self.conventions.instruction_align as usize };
                }
            }
        }
        self.bytes.clear();
        self.places.clear();
    }

    fn report(&mut self, source: &[u8], at: usize, message: &str, is_warning: bool) {
        /// A dump may be one long line, which is not worth repeating for each fault in it.
        const LONGEST_SHOWN: usize = 200;
        let Line { mut start, number: mut line, seen } =
            if at < self.line.start { Line::first(self.first_line) } else { self.line };
        for end in memchr::memchr_iter(b'\n', &source[seen.min(at)..at]) {
            (start, line) = (seen + end + 1, line + 1);
        }
        self.line = Line { start, number: line, seen: at.max(seen) };
        let rest = &source[start..];
        let end = rest.iter().copied().chain(*b"\n").take(LONGEST_SHOWN).position(|byte| byte == b'\n');
        let (file, text) = (
            self.options.file_name.to_owned(),
            String::from_utf8_lossy(&rest[..end.unwrap_or(0)]).trim_end().to_owned(),
        );
        self.diagnostics.push(Diagnostic {
            file,
            line,
            column: (at - start + 1) as u32,
            text,
            message: message.into(),
            is_warning,
        });
    }
}
