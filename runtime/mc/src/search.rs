//! The tables that find an encoding quickly: from its bits, from its instruction, and from its mnemonic.

use crate::tables::{Encoding, GenerationRow, Pattern, RegisterCodes};
use crate::{Form, Isa, Opcode, Reg, RegisterFile, Subtarget};

/// The first 16 of some bytes, or all of them and then zeros.
#[inline]
pub(crate) fn first_bits(bytes: &[u8]) -> u128 {
    if let Some(whole) = bytes.first_chunk() {
        return u128::from_le_bytes(*whole);
    }
    if let Ok(one) = bytes.try_into() {
        return u32::from_le_bytes(one).into();
    }
    if let Ok(two) = bytes.try_into() {
        return u64::from_le_bytes(two).into();
    }
    let (words, rest) = bytes.as_chunks();
    let rest = rest.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    words.iter().rev().fold(rest, |bits, &word| bits << 32 | u128::from(u32::from_le_bytes(word)))
}

/// A node of a decoding tree. Its low 20 bits are where its words start.
///
/// A leaf has this bit, and in the 11 below it how many words it has: each the index of a pattern and, below that, of
/// an encoding. Any other node has the place of some bits of the instruction (7 bits) and their number (4). It has a
/// word for each value of them, which is the next node.
const LEAF: u32 = 1 << 31;

/// One generation's parts of the tables, which are found once since every instruction needs them.
#[derive(Clone, Copy)]
pub(crate) struct Index {
    registers: &'static [[[u8; 4]; 3]],
    masks: &'static [[u8; 8]],
}

impl Index {
    pub fn new(isa: &'static Isa, generation: &GenerationRow) -> Self {
        let registers = isa.search[generation.registers.0 as usize..].as_chunks().0;
        let masks = isa.search[generation.masks as usize..].as_flattened().as_chunks().0;
        Self { registers: &registers[..generation.registers.1.into()], masks: &masks[..isa.opcodes.len()] }
    }
}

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
    #[inline(always)]
    pub(crate) fn candidates(
        &self,
        bits: u128,
        is_second: bool,
    ) -> impl Iterator<Item = (&'static u128, &'static Pattern)> + use<> {
        let isa = self.isa;
        let mut node = isa.generations[usize::from(self.generation.0)].trees[usize::from(is_second)];
        while node & LEAF == 0 {
            let value = (bits >> (node >> 24 & 0x7f)) as u32 & !(!0 << (node >> 20 & 0xf));
            node = isa.search_word((node & 0xf_ffff) + value);
        }
        let leaf = &isa.search[(node & 0xf_ffff) as usize..][..(node >> 20 & 0x7ff) as usize];
        leaf.iter()
            .map(|&entry| u32::from_le_bytes(entry) as usize)
            .map(move |it| (&isa.encodings[it & 0xffff], &isa.patterns[it >> 16]))
    }

    /// One of the three words about a number that may be a register's code or its unit.
    #[inline]
    fn register_word(&self, number: u16, which: usize) -> Option<u32> {
        self.index.registers.get(usize::from(number)).map(|words| u32::from_le_bytes(words[which]))
    }

    /// The register or aligned tuple that has this code, if it goes by a number and asks for no feature, as most do.
    #[inline(always)]
    pub(crate) fn plain_register(&self, code: u16, size: u8) -> Option<(RegisterFile, Reg)> {
        let word = self.register_word(code, 1)?;
        let reg = Reg::new(word as u16, size);
        Some((self.plain_file(word, reg)?, reg))
    }

    /// The file and the code of such a register or tuple.
    #[inline(always)]
    pub(crate) fn plain_code(&self, reg: Reg) -> Option<(RegisterFile, u16)> {
        let word = self.register_word(reg.unit, 2)?;
        Some((self.plain_file(word, reg)?, word as u16))
    }

    #[inline(always)]
    fn plain_file(&self, word: u32, reg: Reg) -> Option<RegisterFile> {
        let file = RegisterFile((word >> 16) as u8);
        let is_aligned = || (reg.unit - self.isa.file(file).first) & u16::from(self.alignment(file, reg.size) - 1) == 0;
        (reg.size.wrapping_sub(1) < (word >> 24) as u8 && (reg.size == 1 || is_aligned())).then_some(file)
    }

    /// The rows of registers' codes from the first that may have this number as a code, and as a unit.
    #[inline]
    pub(crate) fn register_rows(&self, number: u16) -> [&'static [RegisterCodes]; 2] {
        let word = self.register_word(number, 0).unwrap_or(u32::MAX);
        [word & 0xffff, word >> 16].map(|first| self.isa.register_codes.get(first as usize..).unwrap_or_default())
    }

    /// An instruction's encodings on this processor, by form, and within each in the order in which to try them.
    #[inline]
    pub(crate) fn rows(&self, opcode: Opcode) -> impl Iterator<Item = Encoding> + Clone + use<'_> {
        self.rows_in(opcode, None)
    }

    /// The same, or only those of one form.
    #[inline(always)]
    pub(crate) fn rows_in(
        &self,
        opcode: Opcode,
        form: Option<Form>,
    ) -> impl Iterator<Item = Encoding> + Clone + use<'_> {
        let (mut first, mut mask) = (0, 0);
        if let Some((row, bits)) = self.isa.opcodes.get(opcode.index()).zip(self.index.masks.get(opcode.index())) {
            (first, mask) = (row.encodings.0 as usize, u64::from_le_bytes(*bits));
        }
        std::iter::from_fn(move || {
            while mask != 0 {
                let row = Encoding(self.isa.encodings[first + mask.trailing_zeros() as usize]);
                mask &= mask - 1;
                if form.is_none_or(|form| row.form() == form) && row.when().1.is_none_or(|feature| self.has(feature)) {
                    return Some(row);
                }
            }
            None
        })
    }
}
