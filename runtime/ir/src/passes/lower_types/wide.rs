//! Operations on integers of more than 64 bits, which are held in 64-bit limbs, the lowest first.

use super::bits::lowest_bit;
use super::narrow::is_signed;
use super::{Lowering, limbs, piece_type};
use crate::edges::Values;
use crate::{Inst, Op, Type, Value};

impl Lowering<'_> {
    /// Builds one element of an operation, or gives `None` if it is not one that can be split.
    pub(super) fn wide(&mut self, inst: &Inst, args: &[Values]) -> Option<Values> {
        let (op, x, from) = (inst.op, &args[0], self.old.ty(inst.inline[0]).element());
        let signed = is_signed(op);
        let one = |piece| Values::from_slice(&[piece]);
        Some(match op {
            Op::AND | Op::OR | Op::XOR => x.iter().zip(&args[1]).map(|(&x, &y)| self.b.binary(op, x, y)).collect(),
            Op::SELECT => self.choose(x[0], &args[1], &args[2]),
            Op::FREEZE => x.iter().map(|&limb| self.plain(inst, &mut [limb])).collect(),
            Op::TRUNC if inst.ty.element() == Type::I1 => one(lowest_bit(&mut self.b, x[0])),
            Op::TRUNC => x[..limbs(inst.ty)].iter().map(|&limb| self.b.resize(limb, piece_type(inst.ty), op)).collect(),
            Op::ZEXT | Op::SEXT => self.widened(x, from, limbs(inst.ty), signed),
            Op::ADD | Op::SUB => self.ripple(op, x, &args[1]),
            Op::MUL => self.product(x, &args[1]),
            Op::SHL | Op::LSHR | Op::ASHR => {
                let x = if op == Op::SHL { x.clone() } else { self.widened(x, from, x.len(), signed) };
                let amount = self.b.resize(args[1][0], Type::I32, Op::ZEXT);
                self.shifted(op, x, amount)
            }
            Op::UMIN | Op::UMAX | Op::SMIN | Op::SMAX => {
                let less = self.wide_comparison(if signed { Op::ICMP_SLT } else { Op::ICMP_ULT }, from, x, &args[1]);
                let (if_less, otherwise) =
                    if matches!(op, Op::UMIN | Op::SMIN) { (x, &args[1]) } else { (&args[1], x) };
                self.choose(less, if_less, otherwise)
            }
            Op::ABS => {
                let zero = Values::from_elem(self.b.constant(Type::I64, 0), x.len());
                let (negative, negated) =
                    (self.wide_comparison(Op::ICMP_SLT, from, x, &zero), self.ripple(Op::SUB, &zero, x));
                self.choose(negative, &negated, x)
            }
            Op::FSHL | Op::FSHR if from.bits().is_power_of_two() => {
                let amount = self.b.resize(args[2][0], Type::I32, Op::ZEXT);
                let amount = self.b.binary_with(Op::AND, amount, (from.bits() - 1).into());
                let both = args[1].iter().chain(x).copied().collect();
                let (shift, first) = if op == Op::FSHL { (Op::SHL, x.len()) } else { (Op::LSHR, 0) };
                Values::from_slice(&self.shifted(shift, both, amount)[first..][..x.len()])
            }
            Op::USUB_OVERFLOW => one(self.wide_comparison(Op::ICMP_ULT, from, x, &args[1])),
            Op::UADD_OVERFLOW => {
                let sum = self.ripple(Op::ADD, x, &args[1]);
                one(self.wide_comparison(Op::ICMP_ULT, from, &sum, x))
            }
            _ => {
                self.old.operations.info(op).comparison?;
                one(self.wide_comparison(op, from, x, &args[1]))
            }
        })
    }

    fn choose(&mut self, condition: Value, if_true: &[Value], if_false: &[Value]) -> Values {
        if_true.iter().zip(if_false).map(|(&x, &y)| self.b.select(condition, x, y)).collect()
    }

    /// An integer of type `from`, extended to fill `count` limbs.
    fn widened(&mut self, pieces: &[Value], from: Type, count: usize, signed: bool) -> Values {
        let mut limbs = Values::from_slice(pieces);
        let last = limbs.len() - 1;
        let top = self.extended(limbs[last], from.bits() - 64 * last as u32, signed);
        limbs[last] = self.b.resize(top, Type::I64, if signed { Op::SEXT } else { Op::ZEXT });
        let fill = if signed { self.b.binary_with(Op::ASHR, limbs[last], 63) } else { self.b.constant(Type::I64, 0) };
        limbs.resize(count, fill);
        limbs
    }

    /// Adds or subtracts, limb by limb.
    fn ripple(&mut self, op: Op, x: &[Value], y: &[Value]) -> Values {
        let mut carry = self.b.constant(Type::I1, 0);
        let mut step = |x: Value, y: Value| {
            let carry_in = self.b.op(Op::ZEXT, Type::I64, &[carry]);
            let partial = self.b.binary(op, x, y);
            let limb = self.b.binary(op, partial, carry_in);
            let pairs = if op == Op::ADD { [(partial, x), (limb, partial)] } else { [(x, y), (partial, carry_in)] };
            let [first, second] = pairs.map(|(less, more)| self.b.compare(Op::ICMP_ULT, less, more));
            carry = self.b.binary(Op::OR, first, second);
            limb
        };
        x.iter().zip(y).map(|(&x, &y)| step(x, y)).collect()
    }

    fn product(&mut self, x: &[Value], y: &[Value]) -> Values {
        let zero = self.b.constant(Type::I64, 0);
        let mut total = Values::from_elem(zero, x.len());
        for (row, &factor) in y.iter().enumerate() {
            for (op, first) in [(Op::MUL, row), (Op::UMULH, row + 1)] {
                let products: Values =
                    x[..x.len() - first].iter().map(|&limb| self.b.binary(op, limb, factor)).collect();
                let sum = self.ripple(Op::ADD, &total[first..], &products);
                total[first..].copy_from_slice(&sum);
            }
        }
        total
    }

    /// Moves whole limbs by each bit of the amount from 64 up, and then shifts by the rest.
    fn shifted(&mut self, op: Op, mut limbs: Values, amount: Value) -> Values {
        let count = limbs.len();
        let fill = match op {
            Op::ASHR => self.b.binary_with(Op::ASHR, limbs[count - 1], 63),
            _ => self.b.constant(Type::I64, 0),
        };
        // The limb that moves into a place from `distance` away.
        let source = |limbs: &[Value], place: usize, distance: usize| {
            let index = if op == Op::SHL { place.wrapping_sub(distance) } else { place + distance };
            limbs.get(index).copied().unwrap_or(fill)
        };
        for distance in (0..).map(|bit| 1 << bit).take_while(|&distance| distance < count) {
            let bit = self.b.binary_with(Op::AND, amount, 64 * distance as u64);
            let moves = self.b.compare_with(Op::ICMP_NE, bit, 0);
            let moved: Values = (0..count).map(|place| source(&limbs, place, distance)).collect();
            limbs = self.choose(moves, &moved, &limbs);
        }
        let (with, against) = if op == Op::SHL { (Op::SHL, Op::LSHR) } else { (Op::LSHR, Op::SHL) };
        let near = self.b.binary_with(Op::AND, amount, 63);
        let far = self.b.binary_with(Op::XOR, near, 63);
        let mut limb = |place: usize| {
            // In two steps, since one of 64 is not defined.
            let incoming = self.b.binary_with(against, source(&limbs, place, 1), 1);
            let (own, incoming) = (self.b.binary(with, limbs[place], near), self.b.binary(against, incoming, far));
            self.b.binary(Op::OR, own, incoming)
        };
        (0..count).map(&mut limb).collect()
    }

    /// The highest limb that differs decides.
    fn wide_comparison(&mut self, op: Op, ty: Type, x: &[Value], y: &[Value]) -> Value {
        let [x, y] = [x, y].map(|limbs| self.widened(limbs, ty, limbs.len(), is_signed(op)));
        let unsigned = op.unsigned();
        let mut holds = self.b.compare(unsigned, x[0], y[0]);
        for place in 1..x.len() {
            let here = self.b.compare(if place + 1 == x.len() { op } else { unsigned }, x[place], y[place]);
            let differs = self.b.compare(Op::ICMP_NE, x[place], y[place]);
            holds = self.b.select(differs, here, holds);
        }
        holds
    }
}
