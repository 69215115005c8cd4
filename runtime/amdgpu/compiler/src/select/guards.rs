//! The target's guards: the function's mode, and the parts that an address falls into.

use opsmith_amdgpu_isa::table::{AddressSpace, BufferFormat, Quirk};
use opsmith_amdgpu_isa::{feature, form, modifier, op, reg};
use opsmith_amdgpu_object::{Denormals, Environment, Mode, Os};
use opsmith_engine::rules::guards::is_uniform;
use opsmith_engine::rules::{Bound, Guards, Match, Subject};
use opsmith_ir::{Flags, Op, Type, Value};
use opsmith_mc::{Form, Inst, Opcode, Operand, Subtarget};

use crate::description::MOST_ACCESS;
use crate::lowering::{self, Guard};

const WORD: i64 = 4;

/// What guards know beside the function's code.
#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub env: &'a Environment,
    pub mode: Mode,
}

impl Guards for Facts<'_> {
    #[inline]
    fn ask(&self, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool {
        lowering::ask(self, guard, subject, args, found)
    }
}

/// An access's address as a value and a constant.
#[derive(Clone, Copy)]
struct Sum {
    whole: Value,
    /// There is none if the address is a constant.
    base: Option<Value>,
    offset: i64,
}

impl Sum {
    #[inline]
    fn of(subject: &Subject, access: Value) -> Sum {
        Sum::split(subject, subject.arg(access, 0))
    }

    #[inline]
    fn split(subject: &Subject, whole: Value) -> Sum {
        let constant = |value| subject.as_constant(value).map(|bits| subject.ty(value).signed(bits));
        let is_sum =
            subject[whole].op == Op::ADD || (subject[whole].op == Op::OR && has_disjoint_operands(subject, whole));
        match is_sum.then(|| constant(subject.arg(whole, 1))).flatten() {
            Some(offset) => Sum { whole, base: Some(subject.arg(whole, 0)), offset },
            None => constant(whole).map_or(Sum::plain(whole), |offset| Sum { whole, base: None, offset }),
        }
    }

    fn plain(whole: Value) -> Sum {
        Sum { whole, base: Some(whole), offset: 0 }
    }

    /// The same address with no offset, unless this one will do.
    #[inline]
    fn keep_if(self, will_do: impl FnOnce(Sum) -> bool) -> Sum {
        if self.offset == 0 || will_do(self) { self } else { Sum::plain(self.whole) }
    }

    fn base(self) -> Bound {
        self.base.map_or(Bound::Int(0), Bound::Value)
    }

    /// Whether the base is in bounds by itself, for hardware that checks it before adding the offset.
    fn has_unsigned_base(self, subject: &Subject) -> bool {
        let is_unsigned = |base: Value| subject.known(base).is_non_negative(subject.ty(base));
        self.offset >= 0 && (subject[self.whole].flags.contains(Flags::NUW) || self.base.is_none_or(is_unsigned))
    }
}

fn has_disjoint_operands(subject: &Subject, or: Value) -> bool {
    let [a, b] = [0, 1].map(|index| subject.known(subject.arg(or, index)).zeros);
    subject[or].flags.contains(Flags::DISJOINT) || a | b == subject.ty(or).mask()
}

/// The operands of a sum, each way round.
fn addends(subject: &Subject, sum: Option<Value>) -> impl Iterator<Item = (Value, Value)> {
    let pair = sum.filter(|&sum| subject[sum].op == Op::ADD).map(|sum| (subject.arg(sum, 0), subject.arg(sum, 1)));
    pair.into_iter().flat_map(|(a, b)| [(a, b), (b, a)])
}

/// A scalar, and a word that is added to it unsigned.
fn base_and_index(subject: &Subject, sum: Option<Value>) -> Option<(Value, Value)> {
    let is_word = |wide: Value| subject[wide].op == Op::ZEXT && subject.ty(subject.arg(wide, 0)) == Type::I32;
    let (base, index) = addends(subject, sum).find(|&(base, index)| subject.is_scalar(base) && is_word(index))?;
    Some((base, subject.arg(index, 0)))
}

/// Whether an offset fits in a scalar load.
pub fn fits_scalar_load(subtarget: &Subtarget, offset: i64) -> bool {
    const ALWAYS_FITS: i64 = 1 << 10;
    let load = || {
        Inst::new(
            op::S_LOAD_DWORD,
            form::OFFSET,
            &[reg::sgpr(0, 1).into(), reg::sgpr(0, 2).into(), Operand::Imm(offset)],
        )
    };
    offset >= 0 && offset % WORD == 0 && (offset < ALWAYS_FITS || subtarget.check(&load()).is_ok())
}

impl Facts<'_> {
    fn fits(&self, opcode: Opcode, form: Form, offset: i64) -> bool {
        self.env.subtarget().fits(opcode, form, modifier::OFFSET, offset)
    }

    fn has(&self, quirk: Quirk) -> bool {
        quirk.when.holds(self.env.subtarget())
    }

    fn local(&self, subject: &Subject, access: Value, fits: impl FnOnce(i64) -> bool) -> Sum {
        let is_safe = |sum: Sum| !self.has(Quirk::UnsignedLdsBase) || sum.has_unsigned_base(subject);
        Sum::of(subject, access).keep_if(|sum| fits(sum.offset) && is_safe(sum))
    }

    /// An LDS access as `count` parts whose offsets count in parts, if it is aligned to just one part.
    fn local_parts(&self, subject: &Subject, access: Value, count: u32) -> Option<(Bound, i64)> {
        let size = subject[access].access().bytes / count;
        (subject[access].access().align == size).then(|| {
            let (size, last) = (i64::from(size), i64::from(count - 1));
            let fits = |offset: i64| offset >= 0 && offset % size == 0 && modifier::OFFSET0.holds(offset / size + last);
            let sum = self.local(subject, access, fits);
            (sum.base(), sum.offset / size)
        })
    }

    fn private(&self, subject: &Subject, access: Value) -> Sum {
        Sum::of(subject, access).keep_if(|sum| match self.env.subtarget().has(feature::ARCHITECTED_FLAT_SCRATCH) {
            true => sum.has_unsigned_base(subject) && self.fits(op::SCRATCH_LOAD_DWORD, form::VADDR, sum.offset),
            false => {
                (!self.has(Quirk::UnsignedBufferScratchBase) || sum.has_unsigned_base(subject))
                    && self.fits(op::BUFFER_LOAD_DWORD, form::OFFEN, sum.offset)
            }
        })
    }

    /// The address of a load that the scalar cache may serve.
    fn scalar_load(&self, subject: &Subject, load: Value) -> Option<Sum> {
        let access = subject[load].access();
        let is_unchanged = access.unclobbered || access.space == AddressSpace::Constant.number;
        let address = subject.arg(load, 0);
        // No vector load is so wide, so its address is read from a lane if need be.
        let is_scalar =
            subject.is_scalar(address) || (access.bytes > MOST_ACCESS.widest && is_uniform(subject, address));
        (is_unchanged && access.is_simple() && is_scalar).then(|| Sum::of(subject, load))
    }

    fn aligned_scalar_load(&self, subject: &Subject, load: Value) -> Option<Sum> {
        self.scalar_load(subject, load).filter(|_| i64::from(subject[load].access().align) >= WORD)
    }
}

impl Guard for Facts<'_> {
    fn keeps_denormals(&self, _: &Subject) -> bool {
        self.mode.f32_denormals == Denormals::KEEP
    }

    fn flushes_denormals(&self, _: &Subject) -> bool {
        self.mode.f32_denormals == Denormals::FLUSH
    }

    fn scalar_base_and_index(&self, subject: &Subject, access: Value) -> Option<(Bound, Bound, i64)> {
        let sum = Sum::of(subject, access).keep_if(|sum| self.fits(op::GLOBAL_LOAD_DWORD, form::SADDR, sum.offset));
        if sum.base.is_none_or(|base| subject.is_scalar(base)) {
            return Some((sum.base(), Bound::Int(0), sum.offset));
        }
        let (base, index) = base_and_index(subject, sum.base)?;
        Some((Bound::Value(base), Bound::Value(index), sum.offset))
    }

    fn vector_base(&self, subject: &Subject, access: Value) -> Option<(Bound, i64)> {
        let sum = Sum::of(subject, access).keep_if(|sum| self.fits(op::GLOBAL_LOAD_DWORD, form::VADDR, sum.offset));
        Some((sum.base(), sum.offset))
    }

    /// The base alone decides which memory a generic address is in.
    fn flat_base(&self, subject: &Subject, access: Value) -> Option<(Bound, i64)> {
        let sum = Sum::of(subject, access).keep_if(|sum| {
            let stays = subject[sum.whole].flags.intersects(Flags::INBOUNDS | Flags::NUW);
            let has_offsets = self.env.subtarget().has(feature::FLAT_INST_OFFSETS)
                && !self.env.subtarget().has(feature::FLAT_SEGMENT_OFFSET_BUG);
            stays && has_offsets && sum.offset > 0 && self.fits(op::FLAT_LOAD_DWORD, form::VADDR, sum.offset)
        });
        Some((sum.base(), sum.offset))
    }

    fn buffer_bases(&self, subject: &Subject, access: Value) -> Option<(Bound, Bound, i64, i64)> {
        let sum = Sum::of(subject, access).keep_if(|sum| self.fits(op::BUFFER_LOAD_DWORD, form::ADDR64, sum.offset));
        // The descriptor has only 48 bits for its base, so that must be the pointer and not the distance.
        let is_pointer = |&(base, _): &(Value, Value)| {
            sum.base.is_some_and(|add| subject[add].flags.contains(Flags::INBOUNDS) && subject.arg(add, 0) == base)
        };
        let (base, index) =
            match addends(subject, sum.base).find(is_pointer).filter(|&(base, _)| subject.is_scalar(base)) {
                Some((base, index)) => (Bound::Value(base), Bound::Value(index)),
                None => (Bound::Int(0), sum.base()),
            };
        let format = if self.env.os() == Os::Hsa { BufferFormat::Hsa } else { BufferFormat::Plain };
        Some((base, index, format.value.into(), sum.offset))
    }

    fn buffer_offset(&self, subject: &Subject, offset: Value) -> Option<(Bound, i64)> {
        let fits =
            |sum: Sum| sum.has_unsigned_base(subject) && self.fits(op::BUFFER_LOAD_DWORD, form::OFFEN, sum.offset);
        let sum = Sum::split(subject, offset).keep_if(fits);
        Some((sum.base(), sum.offset))
    }

    fn local_base(&self, subject: &Subject, access: Value) -> Option<(Bound, i64)> {
        let sum = self.local(subject, access, |offset| self.fits(op::DS_READ_B32, Form::PLAIN, offset));
        Some((sum.base(), sum.offset))
    }

    fn local_halves(&self, subject: &Subject, access: Value) -> Option<(Bound, i64)> {
        self.local_parts(subject, access, 2)
    }

    fn local_quarters(&self, subject: &Subject, access: Value) -> Option<(Bound, i64)> {
        self.local_parts(subject, access, 4)
    }

    fn private_base(&self, subject: &Subject, access: Value) -> Option<(Bound, i64)> {
        let sum = self.private(subject, access);
        Some((sum.base(), sum.offset))
    }

    fn private_constant(&self, subject: &Subject, access: Value) -> Option<(i64,)> {
        let sum = self.private(subject, access);
        sum.base.is_none().then_some((sum.offset,))
    }

    /// There is room in the offset for the last word, as three words may be loaded as two and one.
    fn scalar_load_base(&self, subject: &Subject, load: Value) -> Option<(Bound, i64)> {
        let fits =
            |sum: Sum| sum.offset >= 0 && fits_scalar_load(self.env.subtarget(), sum.offset.saturating_add(2 * WORD));
        let sum = self.aligned_scalar_load(subject, load)?.keep_if(fits);
        Some((sum.base(), sum.offset))
    }

    fn scalar_load_indexed(&self, subject: &Subject, load: Value) -> Option<(Bound, Bound, i64)> {
        let subtarget = self.env.subtarget();
        let fits =
            |sum: Sum| subtarget.supports_form(op::S_LOAD_DWORD, form::BOTH) && fits_scalar_load(subtarget, sum.offset);
        let sum = self.aligned_scalar_load(subject, load)?.keep_if(fits);
        let (base, index) = base_and_index(subject, sum.base)?;
        // The hardware drops the low bits of each part.
        let will_do = subject.is_scalar(index) && subject.known(index).trailing_zeros() >= WORD.ilog2();
        will_do.then_some((Bound::Value(base), Bound::Value(index), sum.offset))
    }

    fn scalar_load_word(&self, subject: &Subject, load: Value) -> Option<(Bound, i64, i64)> {
        let (sum, access) = (self.scalar_load(subject, load)?, subject[load].access());
        let is_aligned = sum.base.is_none_or(|base| subject.known(base).trailing_zeros() >= WORD.ilog2());
        let byte = sum.offset.rem_euclid(WORD);
        if is_aligned
            && byte + i64::from(access.bytes) <= WORD
            && fits_scalar_load(self.env.subtarget(), sum.offset - byte)
        {
            return Some((sum.base(), sum.offset - byte, byte * 8));
        }
        (i64::from(access.align) >= WORD).then_some((Bound::Value(sum.whole), 0, 0))
    }
}
