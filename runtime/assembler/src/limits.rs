//! Bounds on what a small file can ask for. docs/limits.md states them.

// `cargo fuzz` sets `fuzzing`.
#![allow(unexpected_cfgs)]

use crate::Assembler;

/// A fuzzer's instrumented code is too slow to reach the real limits.
const fn scaled(limit: usize) -> usize {
    if cfg!(fuzzing) { limit >> 8 } else { limit }
}

/// Bytes of a section with contents, and of all of them.
pub(crate) const LARGEST_SECTION: u64 = scaled(1 << 28) as u64;
pub(crate) const LARGEST_CONTENTS: u64 = 2 * LARGEST_SECTION;
pub(crate) const LARGEST_ZEROS: u64 = 1 << 40;
/// How deeply macros, repeats and includes may nest.
pub(crate) const DEPTH: u32 = 100;
/// How many bytes and lines they may expand to in all.
pub(crate) const EXPANSION: usize = scaled(1 << 28);
pub(crate) const EXPANDED_LINES: usize = scaled(1 << 23);
/// Bytes that `.incbin` reads in all.
pub(crate) const INCLUDED_BYTES: u64 = 16 * LARGEST_SECTION;
/// Steps of working out expressions, in all.
pub(crate) const ALL_STEPS: u32 = scaled(1 << 27) as u32;
const SYMBOLS: usize = scaled(1 << 21);
/// Symbols together with the parts of expressions whose values come later.
const NAMES: usize = scaled(1 << 22);
/// Errors and warnings, and the bytes of their text.
pub(crate) const DIAGNOSTICS: usize = scaled(500_000);
pub(crate) const DIAGNOSTIC_BYTES: usize = scaled(1 << 27);
/// Only so many errors name the nearest mnemonic, whose search takes as long as thousands of good lines.
pub(crate) const SUGGESTIONS: usize = scaled(20);
/// Bytes of a dump that await the end of their line or of their instructions.
pub(crate) const HELD_TEXT: usize = 1 << 28;

impl Assembler {
    /// Fails once the file has grown too large to read on.
    #[inline]
    pub(crate) fn check_room(&self) -> Result<(), String> {
        if self.symbols.entries.len() > SYMBOLS {
            Err(format!("there are too many symbols: the limit is {SYMBOLS}"))
        } else if self.symbols.entries.len() + self.nodes.len() > NAMES {
            Err(format!("there are too many symbols and uses of them: the limit is {NAMES}"))
        } else if self.object.sections.len() > opsmith_object::MOST_SECTIONS {
            Err(format!("there are more than {} sections", opsmith_object::MOST_SECTIONS))
        } else {
            Ok(())
        }
    }

    /// Counts `bytes` that are about to be added to the current section, if there is room for them.
    pub(crate) fn reserve(&mut self, bytes: u64) -> Result<(), String> {
        let section = &self.object.sections[self.section];
        let has_contents = section.kind != opsmith_object::elf::SHT_NOBITS;
        let most = if has_contents { LARGEST_SECTION } else { LARGEST_ZEROS };
        if bytes > most.saturating_sub(section.size()) {
            return Err(format!("{} would be larger than {most} bytes", section.name));
        }
        let contents = self.contents + if has_contents { bytes } else { 0 };
        if contents > LARGEST_CONTENTS {
            return Err(format!("the sections would take more than {} MiB", LARGEST_CONTENTS >> 20));
        }
        self.contents = contents;
        Ok(())
    }
}
