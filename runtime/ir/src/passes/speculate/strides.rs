//! Strength reduction: an address that a loop works out from its counter becomes a pointer that steps along.

use crate::passes::offsets::distributes;
use crate::{Block, DomTree, Extension, Flags, Function, Loop, LoopForest, Op, Traits, Type, Value};

/// The most pointers that a loop gets, since each takes registers throughout.
const MOST_POINTERS: usize = 4;
const DEEPEST_TERM: u32 = 8;

/// The loops must be in canonical form, with their invariants hoisted.
pub(super) fn step_addresses(function: &mut Function, dominators: &DomTree, loops: &LoopForest, placement: &[Block]) {
    let mut forward = Vec::new();
    let mut is_outer = vec![false; loops.iter().len()];
    loops.iter().filter_map(|inner| loops.parent(inner)).for_each(|outer| is_outer[outer.index()] = true);
    for this in loops.iter().filter(|this| !is_outer[this.index()]) {
        let (header, latch) = (loops.header(this), loops.latch(function, this));
        let every_trip = |&&block: &&Block| dominators.dominates(block, latch);
        let insts = loops.blocks(this).iter().filter(every_trip).flat_map(|&block| &function[block].insts);
        let accesses = insts.filter(|&&value| function.info(value).traits.contains(Traits::ACCESS));
        let mut addresses: Vec<Value> = accesses.filter_map(|&access| costly_address(function, access)).collect();
        addresses.sort_unstable();
        addresses.dedup();
        let (back, entrance) = (function.pred_index(latch, header), loops.preheader(function, this));
        let mut walk = Walk { function, loops, placement, this, back, made: Vec::new() };
        let mut count = 0;
        for address in addresses {
            walk.made.clear();
            let Some(Some(step)) = walk.step(address, Extension::None, 0) else { continue };
            let (first, Walk { function, made, .. }) = (walk.first(address), &mut walk);
            let phi = function.add_phi(header, function.ty(address), &[first, first]);
            let next = function.create(
                Op::PTRADD,
                function.ty(phi),
                &[phi, step],
                Flags::empty(),
                0,
                function[address].source,
            );
            function.args_mut(phi)[back] = next;
            for (block, insts) in [(entrance, &made[..]), (latch, &[next])] {
                let end = function[block].insts.len() - 1;
                function[block].insts.splice(end..end, insts.iter().copied());
            }
            forward.resize(function.value_count(), Value::NONE);
            forward[address.index()] = phi;
            count += 1;
            if count == MOST_POINTERS {
                break;
            }
        }
    }
    if !forward.is_empty() {
        function.forward_operands(&mut forward);
    }
}

/// The address of an access, less its constant offset, if that takes 64-bit arithmetic.
fn costly_address(function: &Function, access: Value) -> Option<Value> {
    let address = function.arg(access, 0);
    let address = function.made_with(Op::PTRADD, address).map_or(address, |(base, _)| base);
    let [_, offset, _] = function.made_by(Op::PTRADD, address)?;
    (function.ty(offset) == Type::I64 && function.known(offset).unsigned_bits(Type::I64) > 32).then_some(address)
}

struct Walk<'a> {
    function: &'a mut Function,
    loops: &'a LoopForest,
    placement: &'a [Block],
    this: Loop,
    /// Which operand of the header's phis comes from the latch.
    back: usize,
    /// The instructions for the preheader.
    made: Vec<Value>,
}

impl Walk<'_> {
    fn is_invariant(&self, value: Value) -> bool {
        !self.loops.contains(self.this, self.placement[value.index()])
    }

    fn make(&mut self, op: Op, args: &[Value]) -> Value {
        let source = self.function[self.function.terminator(self.loops.header(self.this))].source;
        self.made.push(self.function.create(op, Type::I64, args, Flags::empty(), 0, source));
        self.made[self.made.len() - 1]
    }

    fn extended(&mut self, value: Value, how: Extension) -> Value {
        match how {
            _ if self.function.ty(value) == Type::I64 => value,
            Extension::Sign => self.make(Op::SEXT, &[value]),
            _ => self.make(Op::ZEXT, &[value]),
        }
    }

    /// How much a value, extended so, grows on each trip: `Some(None)` if not at all, and `None` if not evenly.
    fn step(&mut self, value: Value, how: Extension, depth: u32) -> Option<Option<Value>> {
        let (inst, [x, y, _]) = (self.function[value], self.function[value].inline);
        let inner = |walk: &mut Self, value: Value, how| walk.step(value, how, depth + 1);
        Some(match inst.op {
            _ if self.is_invariant(value) => None,
            _ if depth == DEEPEST_TERM || !inst.ty.fits_u64() => return None,
            Op::PHI if self.placement[value.index()] == self.loops.header(self.this) => {
                let next = inst.inline[self.back];
                let [a, b, _] =
                    self.function.made_by(Op::ADD, next).filter(|_| distributes(self.function, next, how))?;
                let (_, step) =
                    [(a, b), (b, a)].into_iter().find(|&(own, step)| own == value && self.is_invariant(step))?;
                Some(self.extended(step, how))
            }
            Op::ZEXT if inst.flags.contains(Flags::NNEG) => {
                inner(self, x, Extension::Sign).or_else(|| inner(self, x, Extension::Zero))?
            }
            Op::ZEXT => inner(self, x, Extension::Zero)?,
            Op::SEXT if how != Extension::Zero => inner(self, x, Extension::Sign)?,
            Op::SHL if self.function[y].op != Op::CONSTANT => return None,
            Op::PTRADD | Op::ADD | Op::OR | Op::SUB | Op::SHL | Op::MUL if distributes(self.function, value, how) => {
                match (inst.op, inner(self, x, how)?, inner(self, y, how)?) {
                    (Op::SHL, Some(step), _) => Some(self.make(Op::SHL, &[step, y])),
                    (Op::MUL, Some(step), None) | (Op::MUL, None, Some(step)) => {
                        let factor = [x, y].into_iter().find(|&factor| self.is_invariant(factor))?;
                        let factor = self.extended(factor, how);
                        Some(self.make(Op::MUL, &[step, factor]))
                    }
                    (Op::MUL, ..) => return None,
                    (Op::SUB, left, Some(right)) => {
                        let left = left.unwrap_or_else(|| self.function.constant(Type::I64, 0));
                        Some(self.make(Op::SUB, &[left, right]))
                    }
                    (_, Some(left), Some(right)) => Some(self.make(Op::ADD, &[left, right])),
                    (_, left, right) => left.or(right),
                }
            }
            _ => return None,
        })
    }

    /// What a value that has a step is on the first trip.
    fn first(&mut self, value: Value) -> Value {
        if self.is_invariant(value) {
            return value;
        }
        if self.function[value].op == Op::PHI {
            return self.function.arg(value, 1 - self.back);
        }
        let copy = self.function.duplicate(value);
        for index in 0..self.function.args(value).len() {
            self.function.args_mut(copy)[index] = self.first(self.function.arg(value, index));
        }
        self.made.push(copy);
        copy
    }
}
