//! Conversions between types.

use smallvec::SmallVec;

use super::Evaluator;
use crate::store::{Op, Shape, Ty, Val};

type BitBuffer = SmallVec<[Val; 64]>;

/// Whether `n` fits in `width` bits, as either a signed or an unsigned number.
fn fits(n: i64, width: u32) -> bool {
    width >= 64 || n >> width == 0 || width > 0 && n >> (width - 1) == -1
}

impl Evaluator<'_> {
    /// `value` as a `ty`, if that takes no knowledge that is still missing.
    pub(super) fn convert(&mut self, value: Val, ty: Ty) -> Option<Val> {
        let (op, from) = (self.store.op(value), self.store.ty(value));
        if from == ty || value == Val::UNSET {
            return Some(value);
        }
        match (op, self.store.types.shape(ty)) {
            (Op::Bit | Op::Bits, Shape::Int) => self.store.to_int(value).map(|n| self.store.int(n)),
            (Op::Bits, Shape::Bit) => <[Val; 1]>::try_from(self.store.items(value)).ok().map(|[bit]| bit),
            (Op::Int, Shape::Bit) => self.store.as_int(value).filter(|n| (0..=1).contains(n)).map(|n| Val::bit(n == 1)),
            (Op::Int, Shape::Bits(width)) => {
                let n = self.store.as_int(value).filter(|&n| fits(n, width))?;
                let bits: BitBuffer = (0..width).map(|index| Val::bit(index < 64 && n >> index & 1 != 0)).collect();
                Some(self.store.sequence(Op::Bits, ty, &bits, 0))
            }
            (Op::List, Shape::List(element)) => {
                let positions = self.store.node(value).range();
                self.store.steps += positions.len();
                let convert = |position| self.convert(self.store.operand_at(position), element);
                let items: SmallVec<[Val; 16]> = positions.map(convert).collect::<Option<_>>()?;
                Some(if *items == *self.store.items(value) {
                    value
                } else {
                    self.store.sequence(Op::List, ty, &items, 0)
                })
            }
            (_, Shape::Bits(1)) if from == Ty::BIT => Some(self.store.bits(&[value])),
            _ => self.store.is_subtype(from, ty).then_some(value),
        }
    }

    /// `value` as a `ty`, with a `!cast` if the conversion has to wait. `None` means that the types do not agree.
    pub(super) fn coerce(&mut self, value: Val, ty: Ty, at: u32) -> Option<Val> {
        let from = self.store.ty(value);
        if self.store.is_subtype(from, ty) {
            return Some(value);
        }
        self.convert(value, ty).or_else(|| {
            self.store
                .is_convertible(from, ty)
                .then(|| self.store.operation(Op::Cast, ty, [value, Val::UNSET, Val::UNSET], at))
        })
    }

    /// `value` as a field of type `ty` holds it. A `bits<n>` field is always spelt out bit by bit.
    #[inline]
    pub(super) fn coerce_for_field(&mut self, value: Val, ty: Ty, at: u32) -> Option<Val> {
        let node = self.store.node(value);
        if node.ty == ty && node.is_concrete && node.op != Op::Cond {
            Some(value)
        } else {
            self.adapt_for_field(value, ty, at)
        }
    }

    fn adapt_for_field(&mut self, value: Val, ty: Ty, at: u32) -> Option<Val> {
        let value = self.coerce(value, ty, at)?;
        match self.store.types.shape(ty) {
            Shape::Bits(width) if self.store.op(value) != Op::Bits => {
                let bits: BitBuffer = (0..width as usize).map(|index| self.bit_of(value, index)).collect();
                Some(self.store.sequence(Op::Bits, ty, &bits, 0))
            }
            _ => Some(value),
        }
    }

    /// One bit of a value whose type allows it.
    pub(super) fn bit_of(&mut self, value: Val, index: usize) -> Val {
        let known = match self.store.op(value) {
            Op::Unset => Some(value),
            Op::Int => self.store.as_int(value).map(|n| Val::bit(n.wrapping_shr(index as u32) & 1 != 0)),
            Op::Bits => self.store.items(value).get(index).copied(),
            // LLVM prints these two with their `{0}`.
            Op::Cond | Op::Foldl => None,
            _ => (self.store.ty(value) == Ty::BIT).then_some(value),
        };
        known.unwrap_or_else(|| {
            let index = self.store.int(index as i64);
            self.store.operation(Op::BitOf, Ty::BIT, [value, index, Val::UNSET], 0)
        })
    }

    /// Whether a default argument has no `?` in it. One that has is no default.
    pub(super) fn is_fully_set(&self, value: Val) -> bool {
        match self.store.op(value) {
            Op::Unset => false,
            Op::Bits | Op::List | Op::Cond => self.store.items(value).iter().all(|&item| self.is_fully_set(item)),
            _ => true,
        }
    }
}
