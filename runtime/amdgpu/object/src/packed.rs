//! Little-endian structures whose fields are runs of bits.

/// `N` bytes. No field crosses an eight-byte boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Packed<const N: usize>(pub [u8; N]);

impl<const N: usize> Packed<N> {
    pub const ZERO: Self = Self([0; N]);

    fn word(&self, low: u32) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[low as usize / 64])
    }

    pub fn bits(&self, low: u32, width: u32) -> u64 {
        self.word(low) >> (low % 64) & mask(width)
    }

    pub fn set_bits(&mut self, low: u32, width: u32, value: u64) {
        let word = self.word(low) & !(mask(width) << (low % 64)) | (value & mask(width)) << (low % 64);
        self.0.as_chunks_mut().0[low as usize / 64] = word.to_le_bytes();
    }
}

pub(crate) fn mask(width: u32) -> u64 {
    u64::MAX >> (64 - width)
}
