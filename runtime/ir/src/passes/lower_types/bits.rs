//! Values as strings of bits, packed into 32-bit words with element 0 lowest: for bitcasts and for memory.

use super::{Lowering, limbs, piece_type};
use crate::edges::Values;
use crate::{Builder, Op, Type, Value};

/// How many bits of the value each of its pieces holds.
pub(super) fn piece_widths(ty: Type) -> impl Iterator<Item = u32> {
    let of_element = (0..limbs(ty) as u32).map(move |limb| (ty.element_bits() - limb * 64).min(64));
    std::iter::repeat_n(of_element, ty.lanes() as usize).flatten()
}

/// Words being filled from the lowest bit up. What lies above the last field may be anything.
#[derive(Default)]
pub(crate) struct Packer {
    pub words: Values,
    length: u32,
}

impl Packer {
    /// Appends the low `width` bits of a word.
    pub fn push(&mut self, b: &mut Builder, field: Value, width: u32) {
        let used = self.length % 32;
        self.length += width;
        let Some(last) = self.words.last_mut().filter(|_| used != 0) else { return self.words.push(field) };
        let (kept, shifted) =
            (b.binary_with(Op::AND, *last, (1 << used) - 1), b.binary_with(Op::SHL, field, used.into()));
        *last = b.binary(Op::OR, kept, shifted);
        if used + width > 32 {
            self.words.push(b.binary_with(Op::LSHR, field, (32 - used).into()));
        }
    }

    /// Appends the low `width` bits of a scalar of any lowered type.
    pub fn push_piece(&mut self, b: &mut Builder, piece: Value, width: u32) {
        let bits = b.bitcast(piece, b.ty(piece).as_int());
        let low = b.resize(bits, Type::I32, Op::ZEXT);
        self.push(b, low, width.min(32));
        if width > 32 {
            let high = b.op(Op::HIGH_HALF, Type::I32, &[bits]);
            self.push(b, high, width - 32);
        }
    }
}

/// A word whose low `width` bits are those of `words` from `position` on.
pub(crate) fn field(b: &mut Builder, words: &[Value], position: u32, width: u32) -> Value {
    let (index, skipped) = (position as usize / 32, position % 32);
    let low = b.binary_with(Op::LSHR, words[index], skipped.into());
    if skipped + width <= 32 {
        return low;
    }
    let high = b.binary_with(Op::SHL, words[index + 1], (32 - skipped).into());
    b.binary(Op::OR, low, high)
}

/// The same as a scalar of a lowered type.
pub(crate) fn piece_at(b: &mut Builder, words: &[Value], position: u32, width: u32, ty: Type) -> Value {
    let low = field(b, words, position, width.min(32));
    let bits = match ty.bits() {
        1 => return lowest_bit(b, low),
        64 if width > 32 => {
            let high = field(b, words, position + 32, width - 32);
            b.op(Op::JOIN_HALVES, Type::I64, &[low, high])
        }
        _ => b.resize(low, ty.as_int(), Op::ZEXT),
    };
    b.bitcast(bits, ty)
}

/// Bit 0 of an integer, as an `i1`.
pub(super) fn lowest_bit(b: &mut Builder, value: Value) -> Value {
    let word = b.resize(value, Type::I32, Op::ZEXT);
    let bit = b.binary_with(Op::AND, word, 1);
    b.compare_with(Op::ICMP_NE, bit, 0)
}

impl Lowering<'_> {
    /// The words of an old value.
    pub(super) fn pack(&mut self, value: Value) -> Values {
        if let Some(words) = self.words.get(&value) {
            return words.clone();
        }
        let mut packer = Packer::default();
        for (index, width) in piece_widths(self.old.ty(value)).enumerate() {
            let piece = self.piece(value, index);
            packer.push_piece(&mut self.b, piece, width);
        }
        packer.words
    }

    /// The pieces of an old value that has these words.
    pub(super) fn unpack(&mut self, value: Value, words: Values) -> Values {
        let ty = self.old.ty(value);
        let mut position = 0;
        let pieces = piece_widths(ty).map(|width| {
            position += width;
            piece_at(&mut self.b, &words, position - width, width, piece_type(ty))
        });
        let pieces = pieces.collect();
        if ty.is_vector() && ty.element_bits() != 32 {
            self.words.insert(value, words);
        }
        pieces
    }

    pub(super) fn bitcast(&mut self, value: Value) -> Values {
        let (ty, origin) = (self.old.ty(value), self.old.arg(value, 0));
        let (to, from) = (piece_type(ty), piece_type(self.old.ty(origin)));
        if ty.lanes() == self.old.ty(origin).lanes() && to.bits() == from.bits() {
            return self.all_pieces(origin).into_iter().map(|piece| self.b.bitcast(piece, to)).collect();
        }
        let words = self.pack(origin);
        self.unpack(value, words)
    }
}
