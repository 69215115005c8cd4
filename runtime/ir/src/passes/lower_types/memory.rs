//! Loads and stores, split into the accesses that an address space allows.

use smallvec::SmallVec;

use super::bits::{Packer, field};
use super::{Lowering, is_whole, piece_type};
use crate::edges::Values;
use crate::{Access, Error, Extension, Function, Inst, Known, Op, Result, Type, Value};

/// The narrow loads whose sign some user extends.
pub(super) fn signed_loads(function: &Function) -> Vec<bool> {
    let mut signed = Vec::new();
    if function.may_contain(Op::SEXT) || function.may_contain(Op::SITOFP) {
        for value in function.placed().filter(|&value| matches!(function[value].op, Op::SEXT | Op::SITOFP)) {
            let origin = function.arg(value, 0);
            if function[origin].op == Op::LOAD && matches!(function.ty(origin), Type::I8 | Type::I16) {
                signed.resize(function.value_count(), false);
                signed[origin.index()] = true;
            }
        }
    }
    signed
}

impl Lowering<'_> {
    /// The parts that an access is made in, each with its offset.
    fn parts(&self, inst: &Inst, address: Value) -> Result<SmallVec<[(u32, Access); 2]>> {
        let mut access = inst.access();
        access.align = access.align.max(1 << self.b.known(address).trailing_zeros().min(6));
        let missing = || Error::new(inst.source, format!("address space {} is not supported here", access.space));
        let space = self.context.target.space(access.space).ok_or_else(missing)?;
        let (mut parts, mut offset) = (SmallVec::new(), 0);
        while offset < access.bytes {
            let (left, align) = (access.bytes - offset, access.part(offset, 0).align);
            let bytes = match left {
                _ if space.allows(left, align) => left,
                _ => [64, 32, 16, 12, 8, 4, 2]
                    .into_iter()
                    .find(|&size| size <= left && space.allows(size, align))
                    .unwrap_or(1),
            };
            parts.push((offset, access.part(offset, bytes)));
            offset += bytes;
        }
        if parts.len() > 1 && access.ordering != crate::Ordering::NotAtomic {
            return Err(Error::new(
                inst.source,
                format!("an atomic access of {} bytes is not supported", access.bytes),
            ));
        }
        Ok(parts)
    }

    /// Whether a value is the data of an access just as it is.
    fn moves_whole(&self, ty: Type) -> bool {
        is_whole(ty) && (ty.bits() < 64 || self.context.target.wide_scalar_access)
    }

    pub(super) fn load(&mut self, value: Value) -> Result<Values> {
        let inst = &self.old[value];
        let address = self.piece(inst.inline[0], 0);
        let parts = self.parts(inst, address)?;
        let signed = self.signed_loads.get(value.index()) == Some(&true) && parts.len() == 1;
        let pieces = if parts.len() == 1 && self.moves_whole(inst.ty) {
            Values::from_slice(&[self.b.build(
                Op::LOAD,
                piece_type(inst.ty),
                &[address],
                inst.flags,
                parts[0].1.pack(),
            )])
        } else {
            let mut packer = Packer::default();
            for (offset, mut part) in parts {
                if part.bytes < 4 {
                    part.extension = if signed { Extension::Sign } else { Extension::Zero };
                }
                let (address, count) = (self.b.offset(address, offset.into()), part.bytes.div_ceil(4));
                let loaded = self.b.build(Op::LOAD, Type::I32.vector(count), &[address], inst.flags, part.pack());
                for index in 0..count {
                    let word = self.b.extract(loaded, index);
                    packer.push(&mut self.b, word, part.bytes.min(4) * 8);
                }
            }
            self.unpack(value, packer.words)
        };
        if let [only] = pieces[..]
            && !self.b.is_leaf(only)
        {
            let known = self.old.known(value);
            self.b.assume(only, if is_whole(inst.ty) { known } else { Known { sign_bits: 1, ..known } });
        }
        Ok(pieces)
    }

    pub(super) fn store(&mut self, value: Value) -> Result<()> {
        let inst = &self.old[value];
        let ([address, data, _], ty) = (inst.inline, self.old.ty(inst.inline[1]));
        let address = self.piece(address, 0);
        let parts = self.parts(inst, address)?;
        if parts.len() == 1 && self.moves_whole(ty) {
            let data = self.piece(data, 0);
            self.b.store(address, data, parts[0].1);
            return Ok(());
        }
        let mut words = self.pack(data);
        if let Some(last) = words.last_mut().filter(|_| !ty.bits().is_multiple_of(8)) {
            *last = self.b.binary_with(Op::AND, *last, (1 << (ty.bits() % 32)) - 1);
        }
        for (offset, part) in parts {
            let word = |index| field(&mut self.b, &words, offset * 8 + index * 32, part.bytes.min(4) * 8);
            let data: Values = (0..part.bytes.div_ceil(4)).map(word).collect();
            let (address, data) = (self.b.offset(address, offset.into()), self.b.vector(&data));
            self.b.store(address, data, part);
        }
        Ok(())
    }
}
