//! Folding: constants, operand order, selects, casts, floats and vectors. Integer identities are next door.
//!
//! A fold gives the value that replaces an instruction. It may instead reorder the operands or add flags in place.

use crate::{Builder, Flags, Inst, Op, OpInfo, Traits, Type, Value};

impl Builder<'_> {
    pub(super) fn fold(&mut self, inst: &mut Inst, info: &OpInfo) -> Option<Value> {
        let [x, y, z] = inst.inline;
        match inst.op {
            Op::SELECT => return self.fold_select(inst),
            Op::BITCAST => return self.fold_bitcast(inst.ty, x),
            Op::FREEZE => return self.fold_freeze(inst.ty, x),
            Op::EXTRACT_ELEMENT => return self.fold_extract(inst.ty, x, y),
            Op::INSERT_ELEMENT => return self.fold_insert(x, y, z),
            Op::BUILD_VECTOR => return self.fold_build_vector(inst.ty, &inst.inline[..inst.count as usize]),
            Op::ADDRSPACECAST => return self.fold_space_cast(inst.ty, x),
            _ if !inst.ty.fits_u64() || !self.ty(x).fits_u64() => return None,
            _ => {}
        }
        if self[x].op == Op::CONSTANT
            && let Some(constant) = self.evaluate(inst, info)
        {
            return Some(constant);
        }
        // One order for each pair, so that numbering sees through it. A pointer stays left of its offset.
        if inst.count >= 2 && self.rank(x) > self.rank(y) && !inst.flags.contains(Flags::INBOUNDS) {
            if info.traits.contains(Traits::COMMUTATIVE) {
                inst.inline.swap(0, 1);
            } else if let Some((swapped, _)) = info.comparison
                && self[x].op == Op::CONSTANT
            {
                inst.inline.swap(0, 1);
                inst.op = swapped;
            }
        }
        match inst.op {
            Op::TRUNC | Op::ZEXT | Op::SEXT | Op::HIGH_HALF | Op::JOIN_HALVES => self.fold_resize(inst),
            _ if self.ty(x).is_float() => self.fold_float(inst),
            _ if info.comparison.is_some() => self.fold_comparison(inst),
            _ if inst.count >= 2 => self.fold_integer(inst),
            Op::ABS if self.known(x).is_non_negative(inst.ty) => Some(x),
            _ => None,
        }
    }

    #[inline]
    fn rank(&self, value: Value) -> u32 {
        if self[value].op == Op::CONSTANT { u32::MAX } else { value.0 }
    }

    fn evaluate(&mut self, inst: &Inst, info: &OpInfo) -> Option<Value> {
        let args = &inst.inline[..inst.count as usize];
        let mut operands = [(Type::VOID, 0); 3];
        for (operand, &arg) in operands.iter_mut().zip(args) {
            *operand = (self.ty(arg), self.as_constant(arg)?);
        }
        let bits = crate::evaluate(inst.op, info, inst.ty, &operands[..args.len()], self.denormals)?;
        Some(self.constant(inst.ty, bits))
    }

    fn fold_select(&mut self, inst: &mut Inst) -> Option<Value> {
        let [condition, x, y] = inst.inline;
        if let Some(holds) = self.as_constant(condition) {
            return Some(if holds != 0 { x } else { y });
        }
        if x == y || self[y].op == Op::UNDEF || self[condition].op == Op::UNDEF {
            return Some(x);
        }
        if self[x].op == Op::UNDEF {
            return Some(y);
        }
        if let Some((inverse, 1)) = self.made_with(Op::XOR, condition) {
            return Some(self.flagged(Op::SELECT, inst.ty, &[inverse, y, x], inst.flags));
        }
        for side in [1, 2] {
            if let Some(inner) = self.made_by(Op::SELECT, inst.inline[side]).filter(|inner| inner[0] == condition) {
                inst.inline[side] = inner[side];
            }
        }
        if !self.may_invent() || !inst.ty.is_int() || !inst.ty.fits_u64() {
            return None;
        }
        if inst.ty == Type::I1 {
            let (op, other, negate) = match (self.as_constant(x), self.as_constant(y)) {
                (_, Some(0)) => (Op::AND, x, false),
                (Some(1), _) => (Op::OR, y, false),
                (Some(_), _) => (Op::AND, y, true),
                (_, Some(_)) => (Op::OR, x, true),
                _ => return None,
            };
            let condition = if negate { self.not(condition) } else { condition };
            return Some(self.binary(op, condition, other));
        }
        let compare = self[condition];
        let (less, greater) = match compare.op {
            Op::ICMP_ULT | Op::ICMP_ULE => (Op::UMIN, Op::UMAX),
            Op::ICMP_UGT | Op::ICMP_UGE => (Op::UMAX, Op::UMIN),
            Op::ICMP_SLT | Op::ICMP_SLE => (Op::SMIN, Op::SMAX),
            Op::ICMP_SGT | Op::ICMP_SGE => (Op::SMAX, Op::SMIN),
            _ => return None,
        };
        match compare.inline {
            [a, b, _] if (a, b) == (x, y) => Some(self.binary(less, x, y)),
            [a, b, _] if (a, b) == (y, x) => Some(self.binary(greater, x, y)),
            _ => None,
        }
    }

    fn fold_freeze(&mut self, ty: Type, x: Value) -> Option<Value> {
        match self[x].op {
            Op::UNDEF if ty.fits_u64() => Some(self.constant(ty, 0)),
            Op::CONSTANT | Op::GLOBAL_ADDRESS | Op::ALLOCA | Op::FREEZE => Some(x),
            _ => None,
        }
    }

    fn fold_bitcast(&mut self, ty: Type, x: Value) -> Option<Value> {
        let inner = self[x];
        match inner.op {
            _ if inner.ty == ty => Some(x),
            Op::UNDEF => Some(self.undef(ty)),
            Op::CONSTANT if ty.fits_u64() => Some(self.constant(ty, inner.payload)),
            Op::BITCAST if self.may_invent() || self.ty(inner.inline[0]) == ty => {
                Some(self.bitcast(inner.inline[0], ty))
            }
            _ => None,
        }
    }

    fn fold_space_cast(&mut self, ty: Type, x: Value) -> Option<Value> {
        match self[x].op {
            Op::UNDEF => Some(self.undef(ty)),
            Op::ADDRSPACECAST if ty.is_pointer() && self.ty(x).bits() >= ty.bits() => {
                Some(self.arg(x, 0)).filter(|&origin| self.ty(origin) == ty)
            }
            _ => None,
        }
    }

    fn fold_resize(&mut self, inst: &mut Inst) -> Option<Value> {
        let ([x, y, _], ty) = (inst.inline, inst.ty);
        let (inner, known) = (self[x], self.known(x));
        let origin = inner.inline[0];
        match (inst.op, inner.op) {
            (Op::JOIN_HALVES, Op::TRUNC) => {
                self.made_by(Op::HIGH_HALF, y).map(|[of, ..]| of).filter(|&of| of == origin)
            }
            (Op::JOIN_HALVES, _) => (inner.op == Op::UNDEF && x == y).then(|| self.undef(ty)),
            (Op::TRUNC | Op::HIGH_HALF, Op::UNDEF) => Some(self.undef(ty)),
            (_, Op::UNDEF) => Some(self.constant(ty, 0)),
            (Op::HIGH_HALF, Op::JOIN_HALVES) => Some(inner.inline[1]),
            (Op::TRUNC, Op::JOIN_HALVES | Op::ZEXT | Op::SEXT) if self.ty(origin) == ty => Some(origin),
            _ if !self.may_invent() => None,
            (Op::HIGH_HALF, Op::SEXT) if self.ty(origin) == Type::I32 => Some(self.binary_with(Op::ASHR, origin, 31)),
            (Op::TRUNC, Op::TRUNC | Op::ZEXT | Op::SEXT) | (Op::ZEXT | Op::SEXT, Op::ZEXT) | (Op::SEXT, Op::SEXT) => {
                Some(self.resize(origin, ty, inner.op))
            }
            // The low word of a scaled index needs no wide arithmetic.
            (Op::TRUNC, Op::SHL | Op::MUL | Op::ADD) if ty == Type::I32 && self.is_widened_word(x, 0) => {
                let [x, y] = [origin, inner.inline[1]].map(|wide| self.resize(wide, ty, Op::ZEXT));
                Some(self.binary(inner.op, x, y))
            }
            (Op::SEXT, _) if known.is_non_negative(inner.ty) => Some(self.flagged(Op::ZEXT, ty, &[x], Flags::NNEG)),
            (Op::ZEXT | Op::SEXT, Op::TRUNC) if self.ty(origin) == ty => {
                let whole = self.known(origin);
                let needed = if inst.op == Op::ZEXT { whole.unsigned_bits(ty) } else { whole.signed_bits(ty) };
                if needed <= inner.ty.bits() {
                    return Some(origin);
                }
                // A word is cheaper to widen than its double is to mask.
                (inst.op == Op::ZEXT && inner.ty != Type::I32)
                    .then(|| self.binary_with(Op::AND, origin, inner.ty.mask()))
            }
            _ => None,
        }
    }

    /// Whether a value is a short sum of multiples of extended words.
    fn is_widened_word(&self, value: Value, depth: u32) -> bool {
        let [x, y, _] = self[value].inline;
        match self[value].op {
            Op::CONSTANT | Op::ZEXT | Op::SEXT => true,
            Op::SHL if depth < 3 => self.as_constant(y).is_some_and(|by| by < 32) && self.is_widened_word(x, depth + 1),
            Op::MUL | Op::ADD if depth < 3 => self.is_widened_word(x, depth + 1) && self.is_widened_word(y, depth + 1),
            _ => false,
        }
    }

    fn fold_float(&mut self, inst: &mut Inst) -> Option<Value> {
        let ([x, y, _], ty, flags) = (inst.inline, inst.ty, inst.flags);
        let (inner, sign) = (self[x], 1 << (self.ty(x).bits() - 1));
        let is_neutral = |bits: u64| bits == sign || (bits == 0 && flags.contains(Flags::NSZ));
        let right = y.some().and_then(|y| self.as_constant(y));
        match (inst.op, inner.op) {
            (Op::FNEG, Op::FNEG) => Some(inner.inline[0]),
            (Op::FABS, Op::FNEG | Op::FABS | Op::COPYSIGN) => {
                Some(self.flagged(Op::FABS, ty, &inner.inline[..1], flags))
            }
            (Op::FADD, _) if right.is_some_and(is_neutral) => Some(x),
            (Op::FSUB, _) if right.is_some_and(|bits| is_neutral(bits ^ sign)) => Some(x),
            (Op::FMUL | Op::FDIV, _) if right == Some(power_of_two(ty, 0)) => Some(x),
            _ if !self.may_invent() => None,
            (Op::FPTRUNC, Op::FPEXT) if self.ty(inner.inline[0]) == ty => Some(inner.inline[0]),
            (Op::FSUB, Op::CONSTANT) if is_neutral(inner.payload) => Some(self.flagged(Op::FNEG, ty, &[y], flags)),
            (Op::FMUL, _) if right == Some(power_of_two(ty, 0) | sign) => Some(self.flagged(Op::FNEG, ty, &[x], flags)),
            (Op::FADD | Op::FSUB, _) if self[y].op == Op::FNEG => {
                let op = if inst.op == Op::FADD { Op::FSUB } else { Op::FADD };
                Some(self.flagged(op, ty, &[x, self.arg(y, 0)], flags))
            }
            (Op::FADD, Op::FNEG) => Some(self.flagged(Op::FSUB, ty, &[y, inner.inline[0]], flags)),
            (Op::FDIV, _) => {
                let exponent = right.and_then(|bits| moderate_exponent(ty, bits))?;
                if right? & !sign != power_of_two(ty, exponent) && !flags.contains(Flags::ARCP) {
                    return None;
                }
                let one = self.constant(ty, power_of_two(ty, 0));
                let reciprocal = self.binary(Op::FDIV, one, y);
                Some(self.flagged(Op::FMUL, ty, &[x, reciprocal], flags))
            }
            _ => None,
        }
    }

    fn fold_extract(&mut self, ty: Type, mut vector: Value, index: Value) -> Option<Value> {
        let at = self.as_constant(index)?;
        // A long chain of insertions is left for type lowering, which sees through it in one step.
        for _ in 0..32 {
            let [below, element, place] = self[vector].inline;
            match self[vector].op {
                _ if at >= self.ty(vector).lanes().into() => return Some(self.undef(ty)),
                Op::UNDEF => return Some(self.undef(ty)),
                Op::BUILD_VECTOR => return Some(self.arg(vector, at as usize)),
                Op::INSERT_ELEMENT if self.as_constant(place)? == at => return Some(element),
                Op::INSERT_ELEMENT => vector = below,
                _ => break,
            }
        }
        None
    }

    fn fold_insert(&mut self, vector: Value, element: Value, index: Value) -> Option<Value> {
        let (ty, at) = (self.ty(vector), self.as_constant(index)?);
        let mut elements = match self[vector].op {
            _ if at >= ty.lanes().into() => return Some(self.undef(ty)),
            _ if ty.lanes() > 32 => return None,
            Op::UNDEF => smallvec::smallvec![self.undef(ty.element()); ty.lanes() as usize],
            Op::BUILD_VECTOR => crate::edges::Values::from_slice(self.args(vector)),
            _ => return None,
        };
        elements[at as usize] = element;
        Some(self.vector(&elements))
    }

    pub(super) fn fold_build_vector(&mut self, ty: Type, elements: &[Value]) -> Option<Value> {
        if elements.iter().all(|&element| self[element].op == Op::UNDEF) {
            return Some(self.undef(ty));
        }
        let (whole, _) = self.made_with(Op::EXTRACT_ELEMENT, elements[0])?;
        let in_place = |(&element, at)| self.made_with(Op::EXTRACT_ELEMENT, element) == Some((whole, at));
        (self.ty(whole) == ty && self.home(whole) == Some(self.block()) && elements.iter().zip(0..).all(in_place))
            .then_some(whole)
    }
}

/// The width of a float's fraction, and its exponent's bias.
fn format(ty: Type) -> (u32, i64) {
    let fraction = ty.fraction_bits();
    (fraction, (1 << (ty.bits() - fraction - 2)) - 1)
}

fn power_of_two(ty: Type, exponent: i64) -> u64 {
    let (fraction, bias) = format(ty);
    ((bias + exponent) as u64) << fraction
}

/// The exponent of a float, if both it and its reciprocal are normal numbers.
fn moderate_exponent(ty: Type, bits: u64) -> Option<i64> {
    let (fraction, bias) = format(ty);
    let exponent = ((bits & ty.mask() >> 1) >> fraction) as i64 - bias;
    (exponent.abs() < bias - 1).then_some(exponent)
}
