//! Operations on integers that are narrower than the pieces that hold them.

use super::bits::lowest_bit;
use super::{Lowering, divide, piece_type};
use crate::types::low_bits;
use crate::{Flags, Inst, Op, Traits, Type, Value};

pub(super) fn is_signed(op: Op) -> bool {
    matches!(op, Op::ICMP_SLT | Op::ICMP_SLE | Op::ICMP_SGT | Op::ICMP_SGE | Op::SEXT | Op::ASHR | Op::SDIV | Op::SREM)
        || matches!(op, Op::SMIN | Op::SMAX | Op::ABS | Op::SITOFP | Op::SADD_SAT | Op::SSUB_SAT | Op::SMUL_OVERFLOW)
}

impl Lowering<'_> {
    /// A piece with all above its low `bits` filled with zeros or with the sign. An `i1` becomes a word.
    pub(super) fn extended(&mut self, piece: Value, bits: u32, signed: bool) -> Value {
        let ty = self.b.ty(piece);
        let spare = u64::from(ty.bits() - bits);
        match signed {
            _ if ty == Type::I1 => self.b.op(if signed { Op::SEXT } else { Op::ZEXT }, Type::I32, &[piece]),
            _ if spare == 0 => piece,
            false => self.b.binary_with(Op::AND, piece, low_bits(bits)),
            true if self.b.known(piece).signed_bits(ty) <= bits => piece,
            true => {
                let raised = self.b.binary_with(Op::SHL, piece, spare);
                self.b.binary_with(Op::ASHR, raised, spare)
            }
        }
    }

    /// Builds one element of an operation, or gives `None` if it is not one that can be promoted.
    pub(super) fn narrow(&mut self, inst: &Inst, args: &mut [Value]) -> Option<Value> {
        let (op, ty, from) = (inst.op, piece_type(inst.ty), self.old.ty(inst.inline[0]).element());
        let result = match op {
            Op::SELECT | Op::FREEZE => return Some(self.plain(inst, args)),
            Op::ADD | Op::SUB | Op::ICMP_NE if from == Type::I1 => return Some(self.b.op(Op::XOR, ty, args)),
            Op::ICMP_EQ if from == Type::I1 => {
                let differ = self.b.op(Op::XOR, ty, args);
                return Some(self.b.not(differ));
            }
            Op::TRUNC => args[0],
            Op::ZEXT | Op::SEXT => {
                let extended = self.extended(args[0], from.bits(), op == Op::SEXT);
                return Some(self.b.resize(extended, ty, op));
            }
            Op::UITOFP | Op::SITOFP => {
                let extended = self.extended(args[0], from.bits(), op == Op::SITOFP);
                return Some(self.b.flagged(op, ty, &[extended], inst.flags));
            }
            Op::LDEXP => {
                args[1] = self.extended(args[1], self.old.ty(inst.inline[1]).element_bits(), true);
                return Some(self.plain(inst, args));
            }
            _ if self.old.operations.info(op).traits.contains(Traits::ATOMIC) => {
                return Some(self.b.build(op, ty, args, inst.flags, inst.payload));
            }
            _ if from.is_float() => self.narrow_from_float(inst, args[0])?,
            _ => {
                if matches!(op, Op::SHL | Op::LSHR | Op::ASHR) {
                    let amount = self.extended(args[1], self.old.ty(inst.inline[1]).element_bits(), false);
                    args[1] = self.b.resize(amount, Type::I32, Op::ZEXT);
                }
                for arg in args.iter_mut().filter(|_| from == Type::I1) {
                    *arg = self.b.resize(*arg, Type::I32, Op::ZEXT);
                }
                self.narrow_integer(inst, from.bits(), args)?
            }
        };
        Some(match self.b.ty(result) {
            made if made == ty => result,
            _ if ty == Type::I1 => lowest_bit(&mut self.b, result),
            _ => self.b.resize(result, ty, Op::SEXT),
        })
    }

    fn narrow_from_float(&mut self, inst: &Inst, x: Value) -> Option<Value> {
        let bits = inst.ty.element_bits();
        let ty = if bits <= 32 || inst.op == Op::FREXP_EXPONENT { Type::I32 } else { Type::I64 };
        let whole = self.b.flagged(inst.op, ty, &[x], inst.flags);
        Some(match inst.op {
            Op::FPTOUI | Op::FPTOSI | Op::FREXP_EXPONENT => whole,
            Op::FPTOUI_SAT => self.b.binary_with(Op::UMIN, whole, low_bits(bits)),
            Op::FPTOSI_SAT => {
                let capped = self.b.binary_with(Op::SMIN, whole, low_bits(bits - 1));
                self.b.binary_with(Op::SMAX, capped, !low_bits(bits - 1))
            }
            _ => return None,
        })
    }

    fn narrow_integer(&mut self, inst: &Inst, bits: u32, args: &mut [Value]) -> Option<Value> {
        let (op, x, ty) = (inst.op, args[0], self.b.ty(args[0]));
        let spare = u64::from(ty.bits() - bits);
        let signed = is_signed(op);
        Some(match op {
            Op::ADD | Op::SUB | Op::MUL | Op::XOR => {
                // A small negative constant is cheaper than the large positive one with the same low bits.
                if self.b[args[1]].op == Op::CONSTANT && (op != Op::XOR || self.b[args[1]].payload == low_bits(bits)) {
                    args[1] = self.extended(args[1], bits, true);
                }
                self.b.op(op, ty, args)
            }
            Op::AND | Op::OR | Op::SHL => self.b.op(op, ty, args),
            Op::LSHR | Op::ASHR | Op::ABS | Op::CTPOP => {
                args[0] = self.extended(x, bits, signed);
                self.b.op(op, ty, args)
            }
            Op::CTLZ | Op::CTLZ_NONZERO => {
                let x = self.extended(x, bits, false);
                let count = self.b.op(op, ty, &[x]);
                self.b.binary_with(Op::SUB, count, spare)
            }
            Op::CTTZ | Op::CTTZ_NONZERO => {
                let stopped = self.b.binary_with(Op::OR, x, 1 << bits);
                self.b.op(Op::CTTZ_NONZERO, ty, &[stopped])
            }
            Op::BSWAP | Op::BITREVERSE => {
                let reversed = self.b.op(op, ty, &[x]);
                self.b.binary_with(Op::LSHR, reversed, spare)
            }
            Op::FSHL | Op::FSHR => self.narrow_funnel(op, bits, args),
            // In the top bits of their pieces the operands overflow just when they would in their own type.
            Op::UADD_SAT | Op::USUB_SAT | Op::SADD_SAT | Op::SSUB_SAT => {
                args.iter_mut().for_each(|arg| *arg = self.b.binary_with(Op::SHL, *arg, spare));
                let raised = self.b.op(op, ty, args);
                self.b.binary_with(if signed { Op::ASHR } else { Op::LSHR }, raised, spare)
            }
            Op::UADD_OVERFLOW | Op::USUB_OVERFLOW | Op::SADD_OVERFLOW | Op::SSUB_OVERFLOW => {
                args.iter_mut().for_each(|arg| *arg = self.b.binary_with(Op::SHL, *arg, spare));
                self.b.op(op, Type::I1, args)
            }
            Op::UMUL_OVERFLOW | Op::SMUL_OVERFLOW => {
                let factors = [self.b.binary_with(Op::SHL, x, spare), self.extended(args[1], bits, signed)];
                self.b.op(op, Type::I1, &factors)
            }
            Op::UDIV | Op::UREM | Op::SDIV | Op::SREM => {
                let [x, y] = [x, args[1]].map(|arg| self.extended(arg, bits, signed));
                divide::build(&mut self.b, op, x, y, inst.flags & Flags::NOTRAP)
            }
            Op::UMIN | Op::UMAX | Op::SMIN | Op::SMAX => {
                let [x, y] = [x, args[1]].map(|arg| self.extended(arg, bits, signed));
                self.b.binary(op, x, y)
            }
            _ => {
                self.old.operations.info(op).comparison?;
                // Extending the sign keeps the unsigned order too, so it serves wherever it is free.
                let free = |arg: &Value| self.b[*arg].op == Op::CONSTANT || self.b.known(*arg).signed_bits(ty) <= bits;
                let signed = signed || args.iter().all(free);
                let [x, y] = [x, args[1]].map(|arg| self.extended(arg, bits, signed));
                self.b.compare(op, x, y)
            }
        })
    }

    fn narrow_funnel(&mut self, op: Op, bits: u32, args: &[Value]) -> Value {
        let (amount, low) = (self.extended(args[2], bits, false), self.extended(args[1], bits, false));
        let ty = self.b.ty(amount);
        let modulus = self.b.constant(ty, bits.into());
        let amount = divide::build(&mut self.b, Op::UREM, amount, modulus, Flags::empty());
        let (amount, width) = (self.b.resize(amount, Type::I32, Op::ZEXT), self.b.constant(Type::I32, bits.into()));
        let rest = self.b.binary(Op::SUB, width, amount);
        let (up, down) = if op == Op::FSHL { (amount, rest) } else { (rest, amount) };
        let (high, low) = (self.b.binary(Op::SHL, args[0], up), self.b.binary(Op::LSHR, low, down));
        self.b.binary(Op::OR, high, low)
    }
}
