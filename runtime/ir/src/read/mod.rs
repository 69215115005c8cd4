//! The reader of LLVM's textual IR. It checks types, phis and dominance, so what it returns is well formed.

mod aliases;
mod attributes;
mod body;
mod calls;
mod cursor;
mod globals;
mod initializers;
mod instructions;
mod intrinsics;
mod literals;
mod memory;
mod metadata;
mod operands;
mod switch;
mod types;
mod validate;

use cursor::Cursor;

use crate::function::MOST_GROWTH;
use crate::{Error, Module, Result, Target};

const DEEPEST_NESTING: u32 = 64;
const LARGEST_TEXT: usize = 256 << 20;
/// A short mention of a node, a group or a type may stand for much, and be repeated.
const MOST_COPIED: usize = 512 << 20;

struct Reader<'a> {
    text: &'a [u8],
    cursor: Cursor<'a>,
    target: &'a Target,
    module: Module,
    types: types::Types<'a>,
    symbols: globals::Symbols<'a>,
    groups: attributes::Groups,
    metadata: metadata::Metadata<'a>,
    body: body::Body<'a>,
    /// Where the instruction or the definition being read starts.
    source: u32,
    depth: u32,
    /// How many more values the functions may have.
    room: usize,
    /// The bytes of the initialisers so far.
    data_bytes: u64,
    copied_bytes: usize,
}

/// Reads a module from LLVM's textual IR.
///
/// # Errors
/// If the text is not valid IR, or uses something that is not supported. [`Error::locate`] gives the line.
pub fn read(text: &[u8], target: &Target) -> Result<Module> {
    let mut reader = Reader {
        text,
        cursor: start_of(text)?,
        target,
        module: Module::default(),
        types: Default::default(),
        symbols: Default::default(),
        groups: Default::default(),
        metadata: Default::default(),
        body: Default::default(),
        source: 0,
        depth: 0,
        data_bytes: 0,
        copied_bytes: 0,
        room: MOST_GROWTH + text.len() / 4,
    };
    while !reader.cursor.rest().is_empty() {
        reader.source = reader.cursor.offset();
        reader.entity()?;
    }
    reader.check_symbols()?;
    reader.resolve_aliases()?;
    reader.apply_groups()?;
    reader.apply_metadata()?;
    Ok(reader.module)
}

/// The `target triple` of a module, which says what [`Target`] to read it for.
pub fn triple_of(text: &[u8]) -> Option<String> {
    memchr::memmem::find_iter(text, b"triple").find_map(|at| {
        let before = text[..at].trim_ascii_end().strip_suffix(b"target")?;
        let indent = before.iter().rev().take_while(|byte| b" \t".contains(byte)).count();
        let line_start = matches!(&before[..before.len() - indent], [] | [.., b'\n'] | [0xef, 0xbb, 0xbf]);
        let mut cursor = Cursor::new(text, u32::try_from(at).ok()?);
        (line_start && cursor.eat_word("triple") && cursor.eat(b'=')).then(|| cursor.text().ok())?.map(Into::into)
    })
}

fn start_of(text: &[u8]) -> Result<Cursor<'_>> {
    let problem = match text {
        [b'B', b'C', 0xc0, 0xde, ..] | [0xde, 0xc0, 0x17, 0x0b, ..] => {
            "this is LLVM bitcode, and only textual IR is read; convert it with llvm-dis"
        }
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "this text is UTF-16; save it as UTF-8",
        _ if text.len() > LARGEST_TEXT => "the text is larger than the limit of 256 MiB",
        _ => {
            std::str::from_utf8(text).map_err(|bad| Error::new(bad.valid_up_to() as u32, "this text is not UTF-8"))?;
            return Ok(Cursor::new(text, if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 }));
        }
    };
    Err(Error::new(0, problem))
}

impl Reader<'_> {
    /// An error at the start of the current instruction or definition.
    #[cold]
    fn error_here(&self, message: impl Into<String>) -> Error {
        Error::new(self.source, message)
    }

    /// Counts the bytes that the mention at `at` stands for.
    fn count_copy(&mut self, at: u32, bytes: usize) -> Result<()> {
        self.copied_bytes += bytes;
        if self.copied_bytes > MOST_COPIED {
            let most = MOST_COPIED >> 20;
            return Err(Error::new(at, format!("metadata, attributes and results take over {most} MiB written out")));
        }
        Ok(())
    }

    /// Reads something that may contain its own kind, within a limit that protects the stack.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST_NESTING {
            return Err(self.cursor.error(format!("types and constants may nest at most {DEEPEST_NESTING} deep")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// Reads items with commas between them, and then `close`.
    #[inline]
    fn list(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        let mut more = self.cursor.peek() != close;
        while more {
            item(self)?;
            more = self.cursor.eat(b',');
        }
        self.cursor.expect(close)
    }
}
