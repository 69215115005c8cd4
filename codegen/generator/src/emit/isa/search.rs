//! What finds an encoding quickly: from its bits, from its instruction, and from its mnemonic.
//!
//! `opsmith_mc::search` reads these words, and says what they mean.

use std::cmp::Reverse;

use opsmith_tablegen::Error;
use rustc_hash::FxHashMap;

use crate::model::Target;
use crate::model::encoding::Encodings;

const LEAF: u32 = 1 << 31;
/// The most bits that one node of a decoding tree looks at.
const WIDEST_NODE: u32 = 10;

/// An encoding, with the bits that its format and its opcode fix, and what they are.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    mask: u128,
    bits: u128,
    /// Its index, and above that its pattern's.
    word: u32,
    fixed_bits: u32,
    generations: u32,
    is_second: bool,
}

/// `patterns` has the index of each row's pattern.
pub(super) fn candidates(target: &Target<'_>, encodings: &Encodings<'_, '_>, patterns: &[usize]) -> Vec<Candidate> {
    let partners: Vec<&str> = target.forms.iter().filter_map(|(_, form)| form.get("partner").ok()).collect();
    let is_second: Vec<bool> = target.forms.iter().map(|(_, form)| partners.contains(&form.name())).collect();
    let rows = encodings.rows.iter().zip(patterns).enumerate().map(|(index, (row, pattern))| {
        let format = &encodings.formats[encodings.format_of(row)];
        Candidate {
            mask: format.fixed_mask | format.opcode.place(!0),
            bits: format.fixed_bits | format.opcode.place(row.number.into()),
            word: (pattern << 16 | index) as u32,
            fixed_bits: format.fixed_mask.count_ones(),
            generations: row.when.generations,
            is_second: is_second[row.form],
        }
    });
    let mut rows: Vec<Candidate> = rows.collect();
    // A special case of a format must be tried before the format.
    rows.sort_by_key(|row| Reverse(row.fixed_bits));
    rows
}

#[derive(Default)]
pub(super) struct Search {
    pub words: Vec<u32>,
    known: FxHashMap<Vec<u32>, u32>,
}

impl Search {
    fn intern(&mut self, words: Vec<u32>) -> u32 {
        *self.known.entry(words).or_insert_with_key(|words| {
            self.words.extend(words);
            (self.words.len() - words.len()) as u32
        })
    }

    /// The roots of a generation's trees: for whole instructions and first halves, and for second halves.
    pub fn trees(&mut self, candidates: &[Candidate], generation: usize) -> Result<[u32; 2], Error> {
        let mut halves = [Vec::new(), Vec::new()];
        for row in candidates.iter().filter(|row| row.generations >> generation & 1 != 0) {
            halves[usize::from(row.is_second)].push(row);
        }
        Ok([self.tree(&halves[0])?, self.tree(&halves[1])?])
    }

    fn tree(&mut self, rows: &[&Candidate]) -> Result<u32, Error> {
        let Some(first) = rows.first() else { return Ok(LEAF) };
        let (mut common, mut differing) = (u128::MAX, 0);
        for row in rows {
            common &= row.mask;
            differing |= row.bits ^ first.bits;
        }
        let (node, start) = if let Some(high) = (common & differing).checked_ilog2() {
            let reach = (common << (127 - high)).leading_ones().min(WIDEST_NODE);
            let low = high + 1 - reach + (differing >> (high + 1 - reach)).trailing_zeros();
            let mut children = vec![Vec::new(); 2 << (high - low)];
            let mask = children.len() - 1;
            rows.iter().for_each(|&row| children[(row.bits >> low) as usize & mask].push(row));
            let children = children.iter().map(|rows| self.tree(rows)).collect::<Result<_, _>>()?;
            (low << 24 | (high - low + 1) << 20, self.intern(children))
        } else if rows.len() < 1 << 11 {
            (LEAF | (rows.len() as u32) << 20, self.intern(rows.iter().map(|row| row.word).collect()))
        } else {
            return Err(Error::new(format!("no bit that they all fix tells {} encodings apart", rows.len())));
        };
        if start < 1 << 20 { Ok(node | start) } else { Err(Error::new("the decoder's tables are too large")) }
    }

    /// Where a generation's registers start. There are three words for each number that is a code or a unit.
    ///
    /// The first's halves have the first row of `RegisterCodes` with such a code, and with such a unit. The second has,
    /// for the register with that code, how many units there are from it on, its file and its unit. That count is 0
    /// unless it goes by a number and asks for no feature. The third has the same for that unit, with the code.
    pub fn registers(&mut self, target: &Target<'_>, generation: usize) -> Result<u32, Error> {
        let mut words = vec![[0xffff, 0xffff, 0, 0]; register_words(target)];
        let rows = (0..).zip(&target.registers.codes).filter(|(_, row)| row.when.includes(generation));
        for (index, row) in rows.collect::<Vec<_>>().into_iter().rev() {
            let prefix: &str = target.registers.files.record(row.file).get("prefix")?;
            let is_plain = !prefix.is_empty() && row.when.feature.is_none();
            for offset in 0..usize::from(row.count) {
                let (code, unit) = (usize::from(row.code) + offset, usize::from(row.unit) + offset);
                (words[code][0], words[unit][1]) = (index, index);
                let left = if is_plain { (usize::from(row.count) - offset).min(0xff) } else { 0 };
                words[code][2] = (left << 24 | row.file << 16 | unit) as u32;
                words[unit][3] = (left << 24 | row.file << 16 | code) as u32;
            }
        }
        Ok(self.intern(
            words
                .into_iter()
                .flat_map(|[code, unit, by_code, by_unit]| [unit << 16 | code, by_code, by_unit])
                .collect(),
        ))
    }

    /// Where a generation's masks start: two words for each opcode, with a bit for each of its encodings that holds.
    pub fn masks(
        &mut self,
        target: &Target<'_>,
        encodings: &Encodings<'_, '_>,
        generation: usize,
    ) -> Result<u32, Error> {
        let mut words = vec![0; 2 * target.instructions.len()];
        for rows in encodings.rows.chunk_by(|one, other| one.opcode == other.opcode) {
            if rows.len() > 64 {
                return Err(target.instructions[rows[0].opcode]
                    .record
                    .error("an instruction has at most 64 encodings"));
            }
            for (index, row) in rows.iter().enumerate() {
                words[2 * row.opcode + index / 32] |= u32::from(row.when.includes(generation)) << (index % 32);
            }
        }
        Ok(self.intern(words))
    }
}

/// One more than the highest code or unit of a register.
pub(super) fn register_words(target: &Target<'_>) -> usize {
    let ends = target.registers.codes.iter().map(|row| usize::from(row.code.max(row.unit)) + usize::from(row.count));
    ends.max().unwrap_or(0)
}

/// An open-addressed table of one more than each mnemonic's index, with zeros for gaps.
pub(super) fn mnemonic_table<'n>(mnemonics: impl ExactSizeIterator<Item = &'n str>) -> Vec<usize> {
    let mut table = vec![0; (2 * mnemonics.len() + 1).next_power_of_two()];
    for (index, mnemonic) in mnemonics.enumerate() {
        let hash = mnemonic.bytes().fold(0u32, |hash, byte| hash.rotate_left(5) ^ u32::from(byte | 0x20));
        let mut at = (hash.wrapping_mul(0x9e37_79b1) >> 16) as usize % table.len();
        while table[at] != 0 {
            at = (at + 1) % table.len();
        }
        table[at] = index + 1;
    }
    table
}
