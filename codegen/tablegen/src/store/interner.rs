//! The table that finds a value by its hash.
//!
//! Lookups wait on memory, so this probes one flat array: a general hash table keeps its tags apart from its entries,
//! and misses the cache twice.

use super::Val;

#[derive(Clone, Copy)]
struct Slot {
    /// Zero if the slot is free. With the hash at hand, growing does not visit the nodes.
    hash: u32,
    value: Val,
}

const FREE: Slot = Slot { hash: 0, value: Val::UNSET };

pub struct Interner {
    /// A power of two of them, of which a quarter at least are free.
    slots: Vec<Slot>,
    used: usize,
}

impl Interner {
    pub fn new() -> Self {
        Interner { slots: vec![FREE; 1 << 12], used: 0 }
    }

    /// The high bits of a hash pick its slot, so growing reads and writes in order.
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    #[inline]
    pub fn find(&self, hash: u32, is_equal: impl Fn(Val) -> bool) -> Option<Val> {
        let (hash, mut index) = (hash | 1, self.home(hash));
        loop {
            match self.slots[index] {
                Slot { hash: 0, .. } => return None,
                slot if slot.hash == hash && is_equal(slot.value) => return Some(slot.value),
                _ => index = (index + 1) & (self.slots.len() - 1),
            }
        }
    }

    /// Adds a value that is not there yet.
    #[inline]
    pub fn insert(&mut self, hash: u32, value: Val) {
        self.used += 1;
        if self.used > self.slots.len() / 4 * 3 {
            self.grow();
        }
        self.place(Slot { hash: hash | 1, value });
    }

    #[inline]
    fn place(&mut self, slot: Slot) {
        let mut index = self.home(slot.hash);
        while self.slots[index].hash != 0 {
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.slots[index] = slot;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![FREE; self.slots.len() * 2];
        let old = std::mem::replace(&mut self.slots, larger);
        old.into_iter().filter(|slot| slot.hash != 0).for_each(|slot| self.place(slot));
    }
}
