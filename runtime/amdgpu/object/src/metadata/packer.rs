//! Writing MessagePack piece by piece. Writing to a vector cannot fail.

use rmp::encode;

#[derive(Default)]
pub(super) struct Packer {
    pub bytes: Vec<u8>,
    /// How many keys the innermost map has so far.
    keys: u32,
}

impl Packer {
    pub fn map(&mut self, entries: impl FnOnce(&mut Self)) {
        let (start, outer) = (self.bytes.len(), std::mem::take(&mut self.keys));
        entries(self);
        // The length comes first, and its own size depends on it.
        let end = self.bytes.len();
        let _ = encode::write_map_len(&mut self.bytes, std::mem::replace(&mut self.keys, outer));
        let header = self.bytes.len() - end;
        self.bytes[start..].rotate_right(header);
    }

    pub fn array<T>(&mut self, items: impl Iterator<Item = T> + Clone, mut write: impl FnMut(&mut Self, T)) {
        let _ = encode::write_array_len(&mut self.bytes, items.clone().count() as u32);
        items.for_each(|item| write(self, item));
    }

    pub fn key(&mut self, key: &str) -> &mut Self {
        self.keys += 1;
        self.text(key);
        self
    }

    pub fn text(&mut self, text: &str) {
        let _ = encode::write_str(&mut self.bytes, text);
    }

    pub fn flag(&mut self, flag: bool) {
        let _ = encode::write_bool(&mut self.bytes, flag);
    }

    fn integer(&mut self, number: u32) {
        let _ = encode::write_uint(&mut self.bytes, number.into());
    }

    /// Writes an entry, if it has a value. So do the next two.
    pub fn number(&mut self, key: &str, number: impl Into<Option<u32>>) {
        if let Some(number) = number.into() {
            self.key(key).integer(number);
        }
    }

    pub fn numbers(&mut self, key: &str, numbers: Option<impl AsRef<[u32]>>) {
        if let Some(numbers) = numbers {
            self.key(key).array(numbers.as_ref().iter().copied(), Self::integer);
        }
    }

    pub fn name(&mut self, key: &str, name: Option<&str>) {
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            self.key(key).text(name);
        }
    }
}
