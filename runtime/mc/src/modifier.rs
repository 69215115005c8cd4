//! The settings of an instruction that are not operands.

/// Where one setting lies in [`Modifiers`]. Targets export these as constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Modifier {
    /// Its index in the target's table.
    pub id: u8,
    /// Its lowest bit. It lies within one half of the 128.
    pub shift: u8,
    /// How many bits it has, at most 32.
    pub width: u8,
    /// Whether it may be negative.
    pub signed: bool,
    /// Its value when nothing is said.
    pub default: u32,
}

impl Modifier {
    const fn mask(self) -> u64 {
        (1 << self.width) - 1
    }

    const fn word(self) -> usize {
        (self.shift / 64 % 2) as usize
    }

    /// Whether [`Modifiers::set`] keeps this value whole.
    pub const fn holds(self, value: i64) -> bool {
        Modifiers::NONE.with(self, value).get(self) == value
    }
}

/// The values of all modifiers. The default is an instruction with nothing special about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers([u64; 2]);

impl Modifiers {
    /// Every modifier at its default.
    pub const NONE: Self = Self([0; 2]);

    // Two words and not a `u128`, whose alignment would pad every instruction.
    #[inline]
    pub(crate) const fn bits(self) -> u128 {
        self.0[0] as u128 | (self.0[1] as u128) << 64
    }

    /// A modifier's value.
    #[inline]
    pub const fn get(&self, modifier: Modifier) -> i64 {
        let value =
            ((self.0[modifier.word()] >> (modifier.shift % 64) & modifier.mask()) as u32 ^ modifier.default) as i64;
        let spare = 64 - modifier.width;
        if modifier.signed { value << spare >> spare } else { value }
    }

    #[inline]
    pub(crate) const fn is_default(&self, modifier: Modifier) -> bool {
        self.0[modifier.word()] >> (modifier.shift % 64) & modifier.mask() == 0
    }

    /// Whether a modifier is other than zero.
    #[inline]
    pub const fn has(&self, modifier: Modifier) -> bool {
        self.get(modifier) != 0
    }

    /// One bit of a modifier that has a bit for each source.
    #[inline]
    pub const fn bit(&self, modifier: Modifier, index: usize) -> bool {
        self.get(modifier) >> index & 1 != 0
    }

    /// Changes a modifier, dropping the bits of `value` that it has no room for.
    #[inline]
    pub const fn set(&mut self, modifier: Modifier, value: i64) {
        let stored = (value as u32 ^ modifier.default) as u64 & modifier.mask();
        let (word, shift) = (&mut self.0[modifier.word()], modifier.shift % 64);
        *word = *word & !(modifier.mask() << shift) | stored << shift;
    }

    /// Changes one bit of a modifier that has a bit for each source.
    #[inline]
    pub const fn set_bit(&mut self, modifier: Modifier, index: usize, on: bool) {
        self.set(modifier, self.get(modifier) & !(1 << index) | (on as i64) << index);
    }

    /// The same values with one changed.
    #[inline]
    #[must_use]
    pub const fn with(mut self, modifier: Modifier, value: i64) -> Self {
        self.set(modifier, value);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MASK: Modifier = Modifier { id: 0, shift: 64, width: 4, signed: false, default: 15 };
    const OFFSET: Modifier = Modifier { id: 1, shift: 68, width: 13, signed: true, default: 0 };

    #[test]
    fn nothing_set_means_the_default() {
        assert_eq!(Modifiers::default().get(MASK), 15);
        assert_eq!(Modifiers::NONE.with(MASK, 3).with(MASK, 15), Modifiers::NONE);
    }

    #[test]
    fn neighbours_keep_their_values() {
        let both = Modifiers::NONE.with(MASK, 6).with(OFFSET, -8);
        assert_eq!((both.get(MASK), both.get(OFFSET)), (6, -8));
        assert!(OFFSET.holds(-4096) && !OFFSET.holds(4096));
    }
}
