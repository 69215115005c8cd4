//! Text to instructions. Each encoding that goes by the mnemonic is tried in turn, shortest first.

mod matcher;
mod operand;

use std::ops::Range;

use crate::cursor::{Cause, is_same, is_word_byte};
use crate::encode::Word;
use crate::encoding::Resolved;
use crate::error::Problem;
use crate::subtarget::nearest;
use crate::tables::{Encoding, Slot};
use crate::{Cursor, Expressions, Fixup, Form, Inst, Mismatch, Opcode, Subtarget};
use matcher::{Match, Matcher, NO_SUCH_MODIFIER};

/// An instruction that was read from text, and has passed every check.
#[derive(Clone, Copy)]
pub struct Parsed {
    /// The instruction.
    pub inst: Inst,
    /// The second instruction of a word that has two.
    pub partner: Option<Inst>,
    word: Word,
}

impl Parsed {
    /// Appends its bytes, which the parser has worked out already.
    pub fn encode(&self, out: &mut Vec<u8>) -> Option<Fixup> {
        self.word.append_to(out)
    }
}

impl std::fmt::Debug for Parsed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Parsed").field("inst", &self.inst).field("partner", &self.partner).finish()
    }
}

/// Why a statement is not an instruction of the processor.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// The bytes of the statement that are at fault.
    pub span: Range<usize>,
    /// The cause.
    pub message: String,
}

/// A mnemonic as it was written.
#[derive(Clone, Copy)]
struct Name {
    /// Its index in the table.
    index: usize,
    suffix: &'static str,
}

/// How much a failure says: whether it read the whole statement, how far it got, whether it names a rule and not just
/// the operand that was expected, and whether it is the most general form's.
type Merit = (bool, usize, bool, bool);

/// How much of an unknown mnemonic is compared with the known ones.
const LONGEST_MNEMONIC: usize = 64;

impl Subtarget {
    /// Reads and checks one instruction. `text` has no label or comment in it.
    pub fn parse(&self, text: &str, expressions: &mut dyn Expressions) -> Result<Parsed, ParseError> {
        self.parse_statement(&mut Cursor::new(text, expressions)).map_err(|mismatch| {
            let start = mismatch.at.min(text.len());
            let length = text.bytes().skip(start).position(|byte| byte == b',' || byte.is_ascii_whitespace());
            ParseError { span: start..length.map_or(text.len(), |length| start + length), message: mismatch.message() }
        })
    }

    fn parse_statement(&self, cursor: &mut Cursor<'_>) -> Result<Parsed, Mismatch> {
        let first = self.parse_one(cursor, None, Word::default())?;
        let Some((form, separator)) = self.isa.forms[usize::from(first.inst.form.0)].partner else {
            return Ok(Parsed { inst: first.inst, partner: None, word: first.word });
        };
        if !separator.chars().all(|mark| cursor.eat(mark)) {
            return Err(Mismatch::new(cursor.position(), Problem::ExpectedWord(separator)));
        }
        let second = self.parse_one(cursor, Some(form), first.word)?;
        // A rule that spans the two is broken by the second.
        self.isa.dialect.check(self, &first.inst, Some(&second.inst)).map_err(|error| second.places.locate(error))?;
        Ok(Parsed { inst: first.inst, partner: Some(second.inst), word: second.word })
    }

    /// One instruction: the first of its word, or else the second in the form given.
    fn parse_one(&self, cursor: &mut Cursor<'_>, second: Option<Form>, word: Word) -> Result<Match, Mismatch> {
        let start = cursor.position();
        let rest = cursor.rest();
        let written = &rest[..rest.bytes().position(|byte| !is_word_byte(byte) && byte != b'.').unwrap_or(rest.len())];
        let fail = |text| Mismatch { at: start, cause: Cause::Text(text) };
        let name =
            self.find_mnemonic(written).ok_or_else(|| fail(self.unknown(written, cursor.wants_suggestions())))?;
        cursor.advance(written.len());
        let operands = cursor.position();

        let mut best: Option<(Mismatch, Merit)> = None;
        let here = self.isa.list(self.isa.mnemonics[name.index].1).iter().flat_map(|&opcode| self.rows(Opcode(opcode)));
        let is_current = here.clone().any(|row| row.mnemonic() == name.index);
        let rows = here.filter(|&row| {
            let form = &self.isa.forms[usize::from(row.form().0)];
            (name.suffix.is_empty() || is_same(form.suffix, name.suffix))
                && second.map_or(!form.is_second, |second| row.form() == second)
                && if is_current { row.mnemonic() == name.index } else { self.is_alias(name, row) }
        });
        for row in rows.clone() {
            cursor.rewind(operands);
            match Matcher::new(self, Resolved::new(self.isa, row), cursor, start).run(word) {
                Ok(found) => return Ok(found),
                Err((mismatch, is_whole)) => {
                    let is_specific = !matches!(mismatch.cause, Cause::Problem(Problem::Expected { .. }));
                    let merit = (is_whole, mismatch.at, is_specific, row.form() == self.isa.default_form(row.opcode()));
                    if best.as_ref().is_none_or(|(_, old)| merit > *old) {
                        best = Some((mismatch, merit));
                    }
                }
            }
        }
        let rows = rows.map(|row| Resolved::new(self.isa, row));
        for resolved in rows.clone() {
            cursor.rewind(operands);
            let mut matcher = Matcher::new(self, resolved, cursor, start);
            matcher.is_terse = resolved.slots().any(|slot| self.may_omit(slot));
            match matcher.is_terse.then(|| matcher.run(word)) {
                Some(Ok(found)) => return Ok(found),
                // Only a statement that could be read in no other way is blamed as this one.
                Some(Err((mismatch, true))) if best.as_ref().is_some_and(|(_, (is_whole, ..))| !is_whole) => {
                    best = Some((mismatch, (true, 0, false, false)));
                }
                _ => {}
            }
        }
        let Some((mismatch, _)) = best else { return Err(fail(self.unavailable(written, name, second.is_some()))) };
        // If some encoding has the modifier, the fault is in what that one does not take.
        if matches!(mismatch.cause, Cause::Problem(Problem::Rule(NO_SUCH_MODIFIER))) {
            cursor.rewind(mismatch.at);
            let key = cursor.word();
            if let Some(resolved) = rows.clone().find(|&resolved| self.has_modifier(resolved, key)) {
                cursor.rewind(operands);
                return Matcher::new(self, resolved, cursor, start).run(word).map_err(|(mismatch, _)| mismatch);
            }
        }
        Err(mismatch)
    }

    fn has_modifier(&self, resolved: Resolved, key: &str) -> bool {
        let mut spellings = resolved.modifiers().flat_map(|slot| self.isa.spellings[usize::from(slot.spellings)]);
        spellings.any(|spelling| is_same(spelling.key, key) && self.meets(spelling.when))
    }

    fn may_omit(&self, slot: &Slot) -> bool {
        slot.omissible >> self.generation.0 & 1 != 0
    }

    fn find_mnemonic(&self, written: &str) -> Option<Name> {
        let written = written.as_bytes();
        let with_suffix = self.isa.forms.iter().filter(|form| !form.suffix.is_empty()).find_map(|form| {
            let (base, end) = written.split_at(written.len().checked_sub(form.suffix.len())?);
            let index = end.eq_ignore_ascii_case(form.suffix.as_bytes()).then(|| self.isa.find_mnemonic(base))??;
            Some(Name { index, suffix: form.suffix })
        });
        with_suffix.or_else(|| Some(Name { index: self.isa.find_mnemonic(written)?, suffix: "" }))
    }

    /// All encodings of all instructions that go or went by a mnemonic.
    #[inline]
    fn rows_called(&self, name: Name) -> impl Iterator<Item = Encoding> + use<'_> {
        let opcodes = self.isa.list(self.isa.mnemonics[name.index].1);
        opcodes.iter().flat_map(|&opcode| self.isa.encodings_of(Opcode(opcode)))
    }

    /// Whether the mnemonic is one that an ancestor had for the row's instruction, or one of its aliases.
    fn is_alias(&self, name: Name, row: Encoding) -> bool {
        self.called_so_on(name, row) & self.isa.generations[usize::from(self.generation.0)].lineage != 0
    }

    /// The generations on which the row's instruction has this mnemonic among others: all of them, for an alias.
    fn called_so_on(&self, name: Name, row: Encoding) -> u32 {
        let wanted = [row.opcode().0, self.isa.is_half_of_pair(row.form()).into()];
        let mut former = self.isa.list(self.isa.mnemonics[name.index].2).as_chunks::<4>().0.iter();
        former.find(|it| it[..2] == wanted).map_or(0, |&[.., low, high]| u32::from(low) | u32::from(high) << 16)
    }

    fn unknown(&self, written: &str, suggest: bool) -> String {
        if written.is_empty() {
            return "expected an instruction".into();
        } else if !suggest {
            return format!("unknown instruction '{written}'");
        }
        let here = self.isa.encodings.iter().map(|&row| Encoding(row)).filter(|row| self.meets(row.when()));
        let mut indices: Vec<usize> = here.map(Encoding::mnemonic).collect();
        indices.dedup();
        let names = indices.into_iter().map(|index| self.isa.text(self.isa.mnemonics[index].0));
        let short = written.get(..LONGEST_MNEMONIC).unwrap_or(written).to_ascii_lowercase();
        match nearest(&short, names) {
            near if strsim::damerau_levenshtein(&short, near) * 3 <= short.len().max(near.len()) => {
                format!("unknown instruction '{written}'; the nearest is '{near}'")
            }
            _ => format!("unknown instruction '{written}'"),
        }
    }

    /// Says which processors have an instruction that this one lacks.
    fn unavailable(&self, written: &str, name: Name, is_second: bool) -> String {
        let is_wanted = |row: &Encoding| {
            let suffix = self.isa.forms[usize::from(row.form().0)].suffix;
            (row.mnemonic() == name.index || self.called_so_on(name, *row) == u32::MAX)
                && (name.suffix.is_empty() || suffix == name.suffix)
        };
        if self.rows_called(name).filter(is_wanted).any(|row| self.meets(row.when())) {
            let place = if is_second { "second" } else { "first" };
            return format!("'{written}' cannot be the {place} instruction of a pair");
        }
        let has = |processor: &crate::tables::ProcessorRow| {
            self.rows_called(name).filter(is_wanted).map(Encoding::when).any(|when| {
                when.0 >> processor.generation.0 & 1 != 0 && when.1.is_none_or(|it| processor.features.contains(it))
            })
        };
        let real: Vec<_> = self.isa.processors.iter().filter(|processor| !processor.is_stand_in).collect();
        let runs = real.chunk_by(|a, b| has(a) == has(b)).filter(|run| has(run[0]));
        let runs: Vec<String> = runs
            .map(|run| match run {
                [first, _, .., last] => format!("{} to {}", first.name, last.name),
                _ => run.iter().map(|processor| processor.name).collect::<Vec<_>>().join(", "),
            })
            .collect();
        match (
            runs.iter().all(|run| run == self.name()),
            self.rows_called(name).filter(is_wanted).find_map(|row| row.when().1),
        ) {
            (true, Some(feature)) => {
                format!("'{written}' needs -mattr=+{}", self.isa.features[usize::from(feature.0)].name)
            }
            // The generations that have it were left out of the build.
            (true, None) if name.suffix.is_empty() => format!("{} has no '{written}'", self.name()),
            (true, None) => format!("the instruction has no '{}' form", name.suffix),
            (false, _) => format!("{} has no '{written}', which is on {}", self.name(), runs.join(", ")),
        }
    }
}
