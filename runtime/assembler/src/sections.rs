//! Choosing the section, and the subsection, that is being filled.
//!
//! A subsection is filled as if all before it were there already, so that its labels and alignments need no mending.
//! Where it starts comes from the last reading of the file, which is read again until that stays the same.

use std::collections::BTreeMap;

use opsmith_object::{Section, elf};
use rustc_hash::FxHashMap;

use crate::limits::LARGEST_SECTION;
use crate::{Assembler, Cursor, Problem};

/// How many subsections other than 0 a file may have.
pub(crate) const MOST_SUBSECTIONS: usize = 32;

/// A section's index, and the number of one of its subsections.
type Part = (usize, u32);

/// Where each subsection other than 0 starts in its section.
pub(crate) type Starts = BTreeMap<Part, u64>;

#[derive(Debug, Default)]
pub(crate) struct Sections {
    subsection: u32,
    by_name: FxHashMap<String, usize>,
    /// Where `.previous` and `.popsection` go back to.
    previous: Option<Part>,
    stack: Vec<(Part, Option<Part>)>,
    /// The contents of the subsections other than 0. The current one has changed places with its section's 0.
    aside: BTreeMap<Part, Section>,
    pub starts: Starts,
}

impl Assembler {
    /// Carries out a directive, or returns `None` if it is not one of these.
    pub(crate) fn section_directive(&mut self, name: &str, cursor: &mut Cursor) -> Option<Result<(), Problem>> {
        let here = (self.section, self.sections.subsection);
        Some(match name {
            ".text" | ".data" | ".bss" | ".rodata" => {
                self.enter(name);
                self.subsection(cursor)
            }
            ".section" => self.named_section(cursor),
            ".subsection" => {
                self.sections.previous = Some(here);
                self.subsection(cursor)
            }
            ".pushsection" => {
                self.sections.stack.push((here, self.sections.previous));
                self.named_section(cursor)
            }
            ".popsection" => {
                let popped =
                    self.sections.stack.pop().ok_or_else(|| cursor.problem("there is no .pushsection to undo"));
                popped.map(|(part, previous)| {
                    self.go_to(part);
                    self.sections.previous = previous;
                })
            }
            ".previous" => {
                let previous = self.sections.previous.replace(here);
                previous.map(|part| self.go_to(part)).ok_or_else(|| cursor.problem("there is no previous section"))
            }
            _ => return None,
        })
    }

    fn go_to(&mut self, part: Part) {
        self.exchange_contents();
        (self.section, self.sections.subsection) = part;
        self.exchange_contents();
    }

    fn exchange_contents(&mut self) {
        if let Some(aside) = self.sections.aside.get_mut(&(self.section, self.sections.subsection)) {
            let section = &mut self.object.sections[self.section];
            std::mem::swap(&mut section.data, &mut aside.data);
            std::mem::swap(&mut section.zeros, &mut aside.zeros);
        }
    }

    /// The index of the section with this name, which is added if there is none.
    pub(crate) fn section_named(&mut self, name: &str) -> usize {
        *self.sections.by_name.entry(name.into()).or_insert_with(|| self.object.section_named(name))
    }

    /// Returns whether the section is new.
    fn enter(&mut self, name: &str) -> bool {
        let (count, section) = (self.object.sections.len(), self.section_named(name));
        self.sections.previous = Some((self.section, self.sections.subsection));
        self.go_to((section, 0));
        section == count
    }

    /// Goes to the subsection whose number is at the cursor, or to 0 if none is.
    fn subsection(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let start = *cursor;
        let number = if cursor.is_at_end() { 0 } else { self.constant(cursor)? };
        let part = (self.section, number.try_into().map_err(|_| start.problem("no subsection has this number"))?);
        if number != 0 && !self.sections.aside.contains_key(&part) {
            if self.sections.aside.len() == MOST_SUBSECTIONS {
                return Err(start.problem(format!("a file has at most {MOST_SUBSECTIONS} subsections")));
            }
            let mut contents = Section { kind: self.current().kind, ..Section::default() };
            contents.grow(self.sections.starts.get(&part).copied().unwrap_or(0));
            self.sections.aside.insert(part, contents);
        }
        self.go_to(part);
        Ok(())
    }

    /// Appends the subsections to their sections, if each started where it should have. If not, it corrects the
    /// starts for another reading, and returns `Ok(false)`.
    pub(crate) fn join_subsections(&mut self) -> Result<bool, String> {
        self.go_to((self.section, 0));
        let assumed = std::mem::take(&mut self.sections.starts);
        for (part, contents) in std::mem::take(&mut self.sections.aside) {
            let (section, start) = (&mut self.object.sections[part.0], assumed.get(&part).copied().unwrap_or(0));
            self.sections.starts.insert(part, section.size());
            section.data.extend_from_slice(contents.data.get(start as usize..).unwrap_or_default());
            section.zeros += contents.zeros.saturating_sub(start);
        }
        if self.sections.starts.values().sum::<u64>() > LARGEST_SECTION {
            return Err("the sections that have subsections are too large".into());
        }
        Ok(self.sections.starts == assumed)
    }

    /// `.section name, "flags", @type, entry size`, or `.section name, #alloc, #write`.
    fn named_section(&mut self, cursor: &mut Cursor) -> Result<(), Problem> {
        let name = if cursor.peek() == Some(b'"') {
            cursor.text()?
        } else {
            cursor.rest().split([',', ' ', '\t']).next().unwrap_or("").into()
        };
        if name.is_empty() || name.contains('\0') {
            return Err(cursor.problem("expected a section's name"));
        }
        cursor.eat(&name);
        let is_new = self.enter(&name);
        let (mut flags, mut kind, mut entry_size) = (0, None, 0);
        while cursor.eat(",") {
            let start = *cursor;
            if cursor.peek() == Some(b'"') {
                for letter in cursor.string()? {
                    flags |= section_flag(letter)
                        .ok_or_else(|| start.problem(format!("unknown section flag `{}`", char::from(letter))))?;
                }
            } else if cursor.eat("#") {
                let letter = [("alloc", b'a'), ("write", b'w'), ("execinstr", b'x')]
                    .into_iter()
                    .find(|(word, _)| cursor.eat(word));
                flags |= letter
                    .and_then(|(_, letter)| section_flag(letter))
                    .ok_or_else(|| start.problem("unknown section flag"))?;
            } else if cursor.eat("@") || cursor.eat("%") {
                kind = Some(match cursor.word() {
                    "progbits" => elf::SHT_PROGBITS,
                    "nobits" => elf::SHT_NOBITS,
                    "note" => elf::SHT_NOTE,
                    "init_array" => elf::SHT_INIT_ARRAY,
                    "fini_array" => elf::SHT_FINI_ARRAY,
                    _ => return Err(start.problem("unknown section type")),
                });
            } else if flags == 0 && cursor.peek().is_some_and(|byte| byte.is_ascii_digit()) {
                self.subsection(cursor)?;
            } else if flags & elf::SHF_MERGE != 0 && entry_size == 0 {
                entry_size = self.constant(cursor)? as u64;
            } else {
                // A group's name and its linkage, or `unique` and a number.
                if cursor.name()? == "unique" && cursor.eat(",") {
                    self.constant(cursor)?;
                }
            }
        }
        if is_new {
            let section = self.current();
            (section.flags, section.kind, section.entry_size) =
                (section.flags | flags, kind.unwrap_or(section.kind), entry_size);
        }
        Ok(())
    }
}

fn section_flag(letter: u8) -> Option<u32> {
    Some(match letter {
        b'a' => elf::SHF_ALLOC,
        b'w' => elf::SHF_WRITE,
        b'x' => elf::SHF_EXECINSTR,
        b'M' => elf::SHF_MERGE,
        b'S' => elf::SHF_STRINGS,
        b'e' => elf::SHF_EXCLUDE,
        // Groups are not written. Their symbols are weak, so a linker still keeps one definition.
        b'G' => 0,
        _ => return None,
    })
}
