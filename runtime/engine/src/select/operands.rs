//! The operand that stands for a value. Many operations only name a register, or a part of one, and cost nothing.

use opsmith_ir::{Op, Type, Value};

use super::{Selector, Target};
use crate::mir::Operand;

impl<T: Target> Selector<'_, T> {
    /// How many register units hold a type.
    #[inline]
    pub(super) fn units(ty: Type) -> u8 {
        ty.bits().div_ceil(T::UNIT_BITS) as u8
    }

    /// The first unit of its operand that an operation names, if that is all it does.
    #[inline]
    pub(super) fn view(op: Op, ty: Type, index: impl FnOnce() -> Option<u64>) -> Option<u8> {
        let is_whole_units = ty.bits().is_multiple_of(T::UNIT_BITS);
        match op {
            Op::BITCAST | Op::FREEZE => Some(0),
            Op::TRUNC if ty != Type::I1 => Some(0),
            Op::HIGH_HALF if is_whole_units => Some(1),
            Op::EXTRACT_ELEMENT if is_whole_units => Some(index()? as u8 * Self::units(ty)),
            _ => None,
        }
    }

    /// The same for a value of the function.
    #[inline]
    fn view_of(&self, value: Value) -> Option<u8> {
        let (ir, inst) = (self.ir, &self.ir[value]);
        if !T::EXTENDS_NARROW || !matches!(inst.op, Op::TRUNC | Op::SEXT | Op::ZEXT) {
            return Self::view(inst.op, inst.ty, || ir.as_constant(ir.arg(value, 1)));
        }
        let (from, known) = (ir.ty(ir.arg(value, 0)), ir.known(ir.arg(value, 0)));
        let keeps_bits = match inst.op {
            Op::TRUNC if inst.ty == Type::I1 => known.unsigned_bits(from) <= 1,
            Op::TRUNC => known.signed_bits(from) <= inst.ty.bits(),
            Op::SEXT => from != Type::I1,
            _ => from == Type::I1 || known.is_non_negative(from),
        };
        (keeps_bits && Self::units(from) == Self::units(inst.ty)).then_some(0)
    }

    /// The operand for a constant's bits.
    #[inline]
    pub(super) fn immediate(ty: Type, bits: u64) -> Operand {
        Operand::Imm(if T::EXTENDS_NARROW && ty == Type::I1 { bits as i64 } else { ty.signed(bits) })
    }

    /// The operand that reads a value.
    #[inline(always)]
    pub fn operand(&mut self, value: Value) -> Operand {
        match self.registers[value.index()] {
            Operand::None => self.part(value, 0, Self::units(self.ir.ty(value))),
            register => register,
        }
    }

    /// The operand that reads some units of a value.
    pub fn part(&mut self, mut value: Value, mut offset: u8, size: u8) -> Operand {
        let ir = self.ir;
        loop {
            let inst = &ir[value];
            let whole = match inst.op {
                _ if self.bound[value.index()] => self.registers[value.index()],
                Op::UNDEF => return Operand::Undef,
                Op::CONSTANT => Self::immediate(inst.ty, inst.payload),
                op => {
                    if let Some(start) = self.view_of(value) {
                        (value, offset) = (ir.arg(value, 0), offset + start);
                        continue;
                    }
                    if let Some((piece, start)) = self.piece(value, offset, size) {
                        (value, offset) = (piece, start);
                        continue;
                    }
                    if op == Op::ZEXT && offset > 0 && Self::units(ir.ty(ir.arg(value, 0))) <= offset {
                        return Operand::Imm(0);
                    }
                    self.register(value)
                }
            };
            return if size == Self::units(inst.ty) { whole } else { whole.part(offset, size) };
        }
    }

    /// The operand of `value` that holds some of its units unchanged, and where in it they start.
    fn piece(&self, value: Value, offset: u8, size: u8) -> Option<(Value, u8)> {
        if !matches!(self.ir[value].op, Op::JOIN_HALVES | Op::BUILD_VECTOR | Op::ZEXT | Op::SEXT) {
            return None;
        }
        let pieces = self.ir.args(value);
        let ty = self.ir.ty(pieces[0]);
        let (index, start) = (offset / Self::units(ty), offset % Self::units(ty));
        let fits = ty.bits().is_multiple_of(T::UNIT_BITS) && start + size <= Self::units(ty);
        pieces.get(usize::from(index)).filter(|_| fits).map(|&piece| (piece, start))
    }

    /// A value's own register.
    #[inline(always)]
    pub fn register(&mut self, value: Value) -> Operand {
        if !self.is_used(value) {
            self.registers[value.index()] = self.b.new_vreg(self.class(value)).into();
        }
        self.registers[value.index()]
    }
}
