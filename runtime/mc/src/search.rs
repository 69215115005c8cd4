//! The tables that find an encoding quickly: from its bits, from its instruction, and from its mnemonic.

use crate::tables::{Encoding, Pattern, RegisterCodes};
use crate::{Isa, Opcode, Subtarget};

/// An instruction's bytes, with room after them so that eight can be read from anywhere.
pub(crate) struct Bits([u8; 24]);

impl Bits {
    /// The first 16 of `bytes`, or all of them and then zeros.
    #[inline]
    pub fn new(bytes: &[u8]) -> Self {
        let mut padded = [0; 24];
        // Copies of a length that is known here are a move or two.
        match bytes.len() {
            4 => padded[..4].copy_from_slice(bytes),
            8 => padded[..8].copy_from_slice(bytes),
            16.. => padded[..16].copy_from_slice(&bytes[..16]),
            length => padded[..length].copy_from_slice(bytes),
        }
        Self(padded)
    }

    /// At least 57 bits, from this one up.
    #[inline]
    pub fn from(&self, bit: u8) -> u64 {
        let start = usize::from(bit / 8 % 16);
        u64::from_le_bytes(self.0[start..start + 8].try_into().unwrap_or_default()) >> (bit % 8)
    }

    #[inline]
    pub fn word(&self) -> u128 {
        u128::from_le_bytes(self.0[..16].try_into().unwrap_or_default())
    }
}

/// A node of a decoding tree. Its low 20 bits are where its words start.
///
/// A leaf has this bit, and in the 11 below it how many words it has: each the index of a pattern and, below that, of
/// an encoding. Any other node has the place of some bits of the instruction (7 bits) and their number (4). It has a
/// word for each value of them, which is the next node.
const LEAF: u32 = 1 << 31;

impl Isa {
    #[inline]
    fn search_word(&self, index: u32) -> u32 {
        u32::from_le_bytes(self.search[index as usize])
    }

    /// The index of a mnemonic, in any letter case.
    #[inline]
    pub(crate) fn find_mnemonic(&self, written: &[u8]) -> Option<usize> {
        let table = self.list(self.mnemonic_table);
        let hash = written.iter().fold(0u32, |hash, byte| hash.rotate_left(5) ^ u32::from(byte | 0x20));
        let mut at = (hash.wrapping_mul(0x9e37_79b1) >> 16) as usize;
        loop {
            let index = usize::from(table[at & (table.len() - 1)].checked_sub(1)?);
            let mnemonic = &self.text.as_bytes()[self.mnemonics[index].0.range()];
            if mnemonic == written || mnemonic.eq_ignore_ascii_case(written) {
                return Some(index);
            }
            at += 1;
        }
    }
}

impl Subtarget {
    /// The encodings of this processor that the bits may be, most specific first, each with its pattern.
    #[inline]
    pub(crate) fn candidates(
        &self,
        bits: &Bits,
        is_second: bool,
    ) -> impl Iterator<Item = (&'static u128, &'static Pattern)> + use<> {
        let isa = self.isa;
        let mut node = isa.generations[usize::from(self.generation.0)].trees[usize::from(is_second)];
        while node & LEAF == 0 {
            let value = bits.from((node >> 24) as u8) as u32 & !(!0 << (node >> 20 & 0xf));
            node = isa.search_word((node & 0xf_ffff) + value);
        }
        let leaf = &isa.search[(node & 0xf_ffff) as usize..][..(node >> 20 & 0x7ff) as usize];
        leaf.iter()
            .map(|&entry| u32::from_le_bytes(entry) as usize)
            .map(move |it| (&isa.encodings[it & 0xffff], &isa.patterns[it >> 16]))
    }

    /// The rows of registers' codes from the first that may have this number as a code, and as a unit.
    #[inline]
    pub(crate) fn register_rows(&self, number: u16) -> [&'static [RegisterCodes]; 2] {
        let words = self.isa.generations[usize::from(self.generation.0)].registers;
        let word = if number < words.1 { self.isa.search_word(words.0 + u32::from(number)) } else { u32::MAX };
        [word & 0xffff, word >> 16].map(|first| self.isa.register_codes.get(first as usize..).unwrap_or_default())
    }

    /// An instruction's encodings on this processor, by form, and within each in the order in which to try them.
    #[inline]
    pub(crate) fn rows(&self, opcode: Opcode) -> impl Iterator<Item = Encoding> + Clone + use<'_> {
        let (isa, mut rows, mut mask) = (self.isa, &[][..], 0);
        if let Some(row) = isa.opcodes.get(opcode.index()) {
            let at = isa.generations[usize::from(self.generation.0)].masks + 2 * u32::from(opcode.0);
            rows = &isa.encodings[row.encodings.range()];
            mask = u64::from(isa.search_word(at)) | u64::from(isa.search_word(at + 1)) << 32;
        }
        let next = move || {
            let row = rows.get(mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(Encoding(*row))
        };
        std::iter::from_fn(next).filter(|row| row.when().1.is_none_or(|feature| self.has(feature)))
    }
}
