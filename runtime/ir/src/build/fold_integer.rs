//! Identities of integer arithmetic and comparison, on scalars of at most 64 bits.

use crate::types::low_bits;
use crate::{Builder, Flags, Inst, Op, Type, Value};

impl Builder<'_> {
    pub(super) fn fold_integer(&mut self, inst: &mut Inst) -> Option<Value> {
        let ([x, y, z], ty) = (inst.inline, inst.ty);
        match inst.op {
            Op::ADD | Op::PTRADD => self.fold_add(inst),
            Op::SUB => self.fold_sub(inst),
            Op::MUL => self.fold_mul(inst),
            Op::AND | Op::OR | Op::XOR => self.fold_logic(inst),
            Op::SHL | Op::LSHR | Op::ASHR => self.fold_shift(inst),
            Op::UDIV | Op::UREM | Op::SDIV | Op::SREM => self.fold_division(inst),
            Op::UMIN | Op::UMAX | Op::SMIN | Op::SMAX => {
                let signed = matches!(inst.op, Op::SMIN | Op::SMAX);
                let (a, b) = (self.range(x, signed), self.range(y, signed));
                let (lesser, greater) = match () {
                    _ if x == y || a.1 <= b.0 => (x, y),
                    _ if b.1 <= a.0 => (y, x),
                    _ => return None,
                };
                Some(if matches!(inst.op, Op::UMIN | Op::SMIN) { lesser } else { greater })
            }
            Op::FSHL if self.as_constant(z)? % u64::from(ty.bits()) == 0 => Some(x),
            Op::FSHR if self.as_constant(z)? % u64::from(ty.bits()) == 0 => Some(y),
            _ => None,
        }
    }

    fn fold_add(&mut self, inst: &Inst) -> Option<Value> {
        let ([x, y, _], ty) = (inst.inline, inst.ty);
        let Some(constant) = self.as_constant(y) else {
            if inst.op == Op::PTRADD {
                return None;
            }
            for (a, b) in [(x, y), (y, x)] {
                match self[a].op {
                    Op::UNDEF => return Some(a),
                    Op::CONSTANT if self[a].payload == 0 => return Some(b),
                    Op::SUB if self.arg(a, 1) == b => return Some(self.arg(a, 0)),
                    Op::SUB if self.may_invent() && self.as_constant(self.arg(a, 0)) == Some(0) => {
                        return Some(self.binary(Op::SUB, b, self.arg(a, 1)));
                    }
                    _ => {}
                }
            }
            return None;
        };
        if constant == 0 || self[x].op == Op::UNDEF {
            return Some(x);
        }
        let (base, earlier) = self.made_with(inst.op, x)?;
        let sum = constant.wrapping_add(earlier);
        let mut flags = inst.flags & self[x].flags;
        if ty.signed(constant).checked_add(ty.signed(earlier)) != Some(ty.signed(sum)) {
            flags -= Flags::NSW | Flags::INBOUNDS;
        }
        let sum = self.constant(ty.as_int(), sum);
        Some(self.flagged(inst.op, ty, &[base, sum], flags))
    }

    fn fold_sub(&mut self, inst: &Inst) -> Option<Value> {
        let ([x, y, _], ty) = (inst.inline, inst.ty);
        match (self.as_constant(y), self.made_by(Op::ADD, x)) {
            (Some(0), _) => Some(x),
            _ if x == y => Some(self.constant(ty, 0)),
            (_, Some([a, b, _])) if a == y || b == y => Some(if a == y { b } else { a }),
            (Some(constant), _) if self.may_invent() => {
                let negated = self.constant(ty, constant.wrapping_neg());
                let kept = if negated == y { Flags::empty() } else { Flags::NSW };
                Some(self.flagged(Op::ADD, ty, &[x, negated], inst.flags & kept))
            }
            _ => self.made_by(Op::SUB, y).filter(|inner| inner[0] == x).map(|inner| inner[1]),
        }
    }

    fn fold_mul(&mut self, inst: &Inst) -> Option<Value> {
        let ([x, y, _], ty) = (inst.inline, inst.ty);
        match self.as_constant(y)? {
            0 => Some(y),
            1 => Some(x),
            _ if !self.may_invent() => None,
            factor if factor.is_power_of_two() => {
                let kept = if ty.signed(factor) < 0 { Flags::NUW } else { Flags::NUW | Flags::NSW };
                let amount = self.constant(Type::I32, factor.trailing_zeros().into());
                Some(self.flagged(Op::SHL, ty, &[x, amount], inst.flags & kept))
            }
            factor if factor == ty.mask() => {
                let zero = self.constant(ty, 0);
                Some(self.binary(Op::SUB, zero, x))
            }
            factor => {
                let (base, earlier) = self.made_with(Op::MUL, x)?;
                Some(self.binary_with(Op::MUL, base, factor.wrapping_mul(earlier)))
            }
        }
    }

    fn fold_logic(&mut self, inst: &mut Inst) -> Option<Value> {
        let ([x, y, _], op, ty) = (inst.inline, inst.op, inst.ty);
        if x == y {
            return Some(if op == Op::XOR { self.constant(ty, 0) } else { x });
        }
        for (a, b) in [(x, y), (y, x)] {
            let (this, other) = (self.known(a), self.known(b));
            let changes = match op {
                Op::AND => this.max(ty) & !other.ones,
                Op::OR => other.max(ty) & !this.ones,
                _ => other.max(ty),
            };
            if changes == 0 || self[b].op == Op::UNDEF {
                return Some(a);
            }
            if let Some([p, q, _]) = self.made_by(op, a).filter(|inner| inner[..2].contains(&b)) {
                return Some(if op != Op::XOR {
                    a
                } else if p == b {
                    q
                } else {
                    p
                });
            }
        }
        if op == Op::OR && self.known(x).max(ty) & self.known(y).max(ty) == 0 {
            inst.flags |= Flags::DISJOINT;
        }
        let constant = self.as_constant(y)?;
        let inner = self[x];
        if let Some((base, earlier)) = self.made_with(op, x) {
            let merged = match op {
                Op::AND => constant & earlier,
                Op::OR => constant | earlier,
                _ => constant ^ earlier,
            };
            return Some(self.binary_with(op, base, merged));
        }
        if op == Op::AND && matches!(inner.op, Op::OR | Op::XOR) {
            let [p, q, _] = inner.inline;
            let (kept, _) = [(p, q), (q, p)].into_iter().find(|&(_, gone)| self.known(gone).max(ty) & constant == 0)?;
            return Some(self.binary(Op::AND, kept, y));
        }
        // A comparison from another block stays as it is, so that its operands need not live on.
        let (_, inverse) = self.info(x).comparison?;
        (op == Op::XOR && self.may_invent() && self.home(x) == Some(self.block()))
            .then(|| self.flagged(inverse, ty, &inner.inline[..2], inner.flags))
    }

    fn fold_shift(&mut self, inst: &mut Inst) -> Option<Value> {
        let ([x, y, _], op, ty) = (inst.inline, inst.op, inst.ty);
        let width = u64::from(ty.bits());
        if op == Op::ASHR && self.known(x).sign_bits == ty.bits() {
            return Some(x);
        }
        if op == Op::ASHR && self.may_invent() && self.known(x).is_non_negative(ty) {
            return Some(self.flagged(Op::LSHR, ty, &[x, y], inst.flags));
        }
        let amount = self.as_constant(y)?;
        if amount == 0 {
            return Some(x);
        }
        if amount >= width || self[x].op == Op::UNDEF {
            return Some(self.constant(ty, 0));
        }
        if self.ty(y) != Type::I32 && self.may_invent() {
            inst.inline[1] = self.constant(Type::I32, amount);
        }
        let inner = self[x];
        if !matches!(inner.op, Op::SHL | Op::LSHR | Op::ASHR) {
            return None;
        }
        let (base, earlier) = self.made_with(inner.op, x).filter(|&(_, earlier)| earlier < width)?;
        if inner.op == op {
            let total = if op == Op::ASHR { (amount + earlier).min(width - 1) } else { amount + earlier };
            if total >= width {
                return Some(self.constant(ty, 0));
            }
            let total = self.function.constant(self.function.ty(inst.inline[1]), total);
            return Some(self.flagged(op, ty, &[base, total], inst.flags & inner.flags));
        }
        let mask = match (inner.op, op) {
            _ if amount != earlier => return None,
            (Op::SHL, Op::ASHR) => return (u64::from(self.known(base).sign_bits) > amount).then_some(base),
            (Op::SHL, _) => ty.mask() >> amount,
            (_, Op::SHL) => !low_bits(amount as u32),
            _ => return None,
        };
        self.may_invent().then(|| self.binary_with(Op::AND, base, mask))
    }

    fn fold_division(&mut self, inst: &Inst) -> Option<Value> {
        let ([x, y, _], op, ty) = (inst.inline, inst.op, inst.ty);
        let (a, b) = (self.known(x), self.known(y));
        let quotient = matches!(op, Op::UDIV | Op::SDIV);
        if self.as_constant(y) == Some(1) {
            return Some(if quotient { x } else { self.constant(ty, 0) });
        }
        if !self.may_invent() {
            return None;
        }
        if matches!(op, Op::SDIV | Op::SREM) {
            let unsigned = if quotient { Op::UDIV } else { Op::UREM };
            return (a.is_non_negative(ty) && b.is_non_negative(ty))
                .then(|| self.flagged(unsigned, ty, &[x, y], inst.flags));
        }
        if a.max(ty) < b.ones {
            return Some(if quotient { self.constant(ty, 0) } else { x });
        }
        let divisor = self.as_constant(y).filter(|divisor| divisor.is_power_of_two())?;
        Some(match quotient {
            true => self.binary_with(Op::LSHR, x, divisor.trailing_zeros().into()),
            false => self.binary_with(Op::AND, x, divisor - 1),
        })
    }

    /// The least and the most that a value can be.
    fn range(&self, value: Value, signed: bool) -> (i128, i128) {
        let (known, ty) = (self.known(value), self.ty(value));
        if signed {
            let (least, most) = known.signed_range(ty);
            (least.into(), most.into())
        } else {
            (known.ones.into(), known.max(ty).into())
        }
    }

    /// The result of a comparison, if the operands' known bits settle it.
    fn decide(&self, op: Op, x: Value, y: Value) -> Option<bool> {
        let less = |a: Value, b: Value, signed: bool| {
            let (left, right) = (self.range(a, signed), self.range(b, signed));
            if a == b || left.0 >= right.1 { Some(false) } else { (left.1 < right.0).then_some(true) }
        };
        match op {
            Op::ICMP_EQ | Op::ICMP_NE => {
                let (a, b) = (self.known(x), self.known(y));
                (x == y || a.ones & b.zeros | a.zeros & b.ones != 0).then_some((x == y) == (op == Op::ICMP_EQ))
            }
            Op::ICMP_ULT | Op::ICMP_SLT => less(x, y, op == Op::ICMP_SLT),
            Op::ICMP_UGT | Op::ICMP_SGT => less(y, x, op == Op::ICMP_SGT),
            Op::ICMP_UGE | Op::ICMP_SGE => less(x, y, op == Op::ICMP_SGE).map(|holds| !holds),
            _ => less(y, x, op == Op::ICMP_SLE).map(|holds| !holds),
        }
    }

    pub(super) fn fold_comparison(&mut self, inst: &Inst) -> Option<Value> {
        let ([x, y, _], op) = (inst.inline, inst.op);
        if let Some(holds) = self.decide(op, x, y) {
            return Some(self.constant(Type::I1, holds.into()));
        }
        if !self.may_invent() {
            return None;
        }
        let inner = self[x];
        let [p, q, r] = inner.inline;
        // A comparison of a constant with a choice between two others is that choice, or its opposite.
        let arms = match inner.op {
            _ if self[y].op != Op::CONSTANT => None,
            Op::SELECT => Some((p, q, r)),
            Op::ZEXT | Op::SEXT if self.ty(p) == Type::I1 => {
                let set = if inner.op == Op::ZEXT { 1 } else { u64::MAX };
                Some((p, self.constant(inner.ty, set), self.constant(inner.ty, 0)))
            }
            _ if inner.ty == Type::I1 => Some((x, self.constant(Type::I1, 1), self.constant(Type::I1, 0))),
            _ => None,
        };
        if let Some((condition, if_true, if_false)) = arms
            && self[if_true].op == Op::CONSTANT
            && self[if_false].op == Op::CONSTANT
        {
            let (if_true, if_false) = (self.compare(op, if_true, y), self.compare(op, if_false, y));
            return Some(self.select(condition, if_true, if_false));
        }
        match inner.op {
            Op::XOR | Op::SUB if matches!(op, Op::ICMP_EQ | Op::ICMP_NE) && self.as_constant(y) == Some(0) => {
                Some(self.compare(op, p, q))
            }
            Op::SHL if matches!(op, Op::ICMP_EQ | Op::ICMP_NE) => {
                let (amount, bits) = (self.as_constant(q)?, self.as_constant(y)?);
                let keeps_all = u64::from(self.known(p).unsigned_bits(inner.ty)) + amount <= inner.ty.bits().into();
                (keeps_all || inner.flags.contains(Flags::NUW)).then(|| self.compare_with(op, p, bits >> amount))
            }
            Op::ZEXT if self.ty(p) == Type::I1 && matches!(op, Op::ICMP_EQ | Op::ICMP_NE) => {
                let [other, ..] = self.made_by(Op::ZEXT, y).filter(|other| self.ty(other[0]) == Type::I1)?;
                Some(self.compare(op, p, other))
            }
            Op::ZEXT | Op::SEXT if self.ty(p) == Type::I32 => self.narrow_comparison(op, inner.op, p, y),
            _ => None,
        }
    }

    /// Compares words, where `extend` has widened `word` and `other` is no wider.
    fn narrow_comparison(&mut self, op: Op, extend: Op, word: Value, other: Value) -> Option<Value> {
        let (known, ty) = (self.known(other), self.ty(other));
        let needed = if extend == Op::ZEXT { known.unsigned_bits(ty) } else { known.signed_bits(ty) };
        if needed > 32 || !matches!(self[other].op, Op::CONSTANT | Op::ZEXT | Op::SEXT) {
            return None;
        }
        let op = if extend == Op::SEXT { op } else { op.unsigned() };
        let other = self.op(Op::TRUNC, Type::I32, &[other]);
        Some(self.compare(op, word, other))
    }
}
