//! The builder: it folds each instruction, reuses an equal one, or else adds it to the current block.

use std::ops::{Deref, DerefMut};

use super::numbering::Numbering;
use crate::{Access, Block, DomTree, Flags, Function, Inst, Known, Op, Traits, Type, Value};

/// Folds may build further instructions, which fold in turn, down to this depth.
const DEEPEST_FOLD: u32 = 8;
/// Adds instructions to a function during a [`rewrite`](crate::rewrite). It dereferences to the function.
///
/// What it returns computes what was asked for, but may be a constant, an older value or another operation.
/// Constants go to the right of commutative operations and comparisons.
pub struct Builder<'a> {
    pub(super) function: &'a mut Function,
    /// An instruction may be reused in the blocks below its own in this tree.
    pub(super) scopes: &'a DomTree,
    numbering: Numbering,
    /// The block of each value placed so far.
    homes: Vec<Block>,
    block: Block,
    phis: Vec<Value>,
    body: Vec<Value>,
    depth: u32,
    pub(super) keep_operations: bool,
    /// The instruction being visited, if it needs neither folding nor numbering.
    pub(super) unchanged: Value,
    /// The source offset that new instructions get.
    pub source: u32,
}

impl<'a> Builder<'a> {
    /// The caller must fill the blocks in dominator order.
    pub(crate) fn new(function: &'a mut Function, scopes: &'a DomTree, expected: usize) -> Builder<'a> {
        Builder {
            homes: vec![Block::NONE; function.value_count().max(expected) + 64],
            function,
            scopes,
            numbering: Numbering::new(expected),
            block: Function::ENTRY,
            phis: Vec::new(),
            body: Vec::with_capacity(expected.min(1024) + 32),
            depth: 0,
            keep_operations: false,
            unchanged: Value::NONE,
            source: 0,
        }
    }

    /// Starts to fill a block anew, and gives what it held.
    pub(crate) fn enter(&mut self, block: Block) -> Vec<Value> {
        self.block = block;
        std::mem::take(&mut self.function[block].insts)
    }

    /// Finishes the block, in the vector that `enter` gave.
    pub(crate) fn leave(&mut self, mut insts: Vec<Value>) {
        insts.clear();
        insts.reserve(self.phis.len() + self.body.len());
        if !self.phis.is_empty() {
            insts.append(&mut self.phis);
        }
        insts.append(&mut self.body);
        self.function[self.block].insts = insts;
    }

    /// The block being filled.
    pub fn block(&self) -> Block {
        self.block
    }

    /// The block that this rewrite has put a value in. A leaf has none.
    #[inline]
    pub fn home(&self, value: Value) -> Option<Block> {
        self.homes.get(value.index()).and_then(|home| home.some())
    }

    /// Adds an instruction to the block just as it is.
    #[inline(always)]
    pub fn place(&mut self, value: Value) -> Value {
        if self.function[value].op != Op::PHI {
            return self.place_in_body(value);
        }
        self.phis.push(value);
        self.house(value)
    }

    #[inline(always)]
    fn place_in_body(&mut self, value: Value) -> Value {
        self.body.push(value);
        self.house(value)
    }

    #[inline(always)]
    fn house(&mut self, value: Value) -> Value {
        match self.homes.get_mut(value.index()) {
            Some(home) => *home = self.block,
            None => self.house_beyond(value),
        }
        value
    }

    #[cold]
    fn house_beyond(&mut self, value: Value) {
        self.homes.resize(value.index() * 2 + 1, Block::NONE);
        self.homes[value.index()] = self.block;
    }

    #[inline(always)]
    fn remember(&mut self, slot: usize, value: Value) {
        if self.numbering.set(slot, value) {
            self.numbering = self.numbering.grown(self.function);
        }
    }

    /// Adds an existing instruction, other than a phi, to the block; or gives the value that replaces it.
    #[inline(always)]
    pub fn keep(&mut self, value: Value) -> Value {
        if value == self.unchanged { self.place_in_body(value) } else { self.keep_changed(value) }
    }

    /// Whether [`Builder::keep`] would leave the instruction being visited just as it was.
    #[inline]
    pub fn is_unchanged(&self, value: Value) -> bool {
        value == self.unchanged
    }

    fn keep_changed(&mut self, value: Value) -> Value {
        let inst = self.function[value];
        if inst.count > 3 { self.settle_long(value) } else { self.settle(inst, value) }
    }

    /// Builds any instruction but a phi or a leaf.
    #[inline]
    pub fn build(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags, payload: u64) -> Value {
        if args.len() > 3 {
            let value = self.function.create(op, ty, args, flags, payload, self.source);
            return self.settle_long(value);
        }
        let inline = std::array::from_fn(|index| args.get(index).copied().unwrap_or(Value::NONE));
        self.settle(Inst { op, flags, ty, count: args.len() as u32, inline, source: self.source, payload }, Value::NONE)
    }

    /// Whether a fold may make an operation of a kind that was not there.
    #[inline]
    pub(super) fn may_invent(&self) -> bool {
        !self.keep_operations
    }

    /// Folds, numbers and places `inst`, under the id `value` if that is one.
    fn settle(&mut self, mut inst: Inst, value: Value) -> Value {
        let info = self.function.operations.info(inst.op);
        let pure = !info.traits.intersects(Traits::IMPURE);
        if pure && inst.count > 0 && self.depth < DEEPEST_FOLD {
            self.depth += 1;
            let folded = self.fold(&mut inst, info);
            self.depth -= 1;
            if let Some(folded) = folded {
                return folded;
            }
        }
        let mut known = value.some().map_or(Known::NOTHING, |value| self.function.known(value));
        if inst.ty.fits_u64() && (inst.ty.is_int() || inst.ty.is_pointer()) {
            known = known.both(Known::of(self.function, &inst));
            if pure && known.is_constant(inst.ty) {
                return self.function.constant(inst.ty, known.ones);
            }
        }
        self.number(&inst, value, known, info.traits)
    }

    /// Adds an instruction of at most three operands that is known not to fold, or gives an equal one.
    #[inline]
    pub(crate) fn adopt(&mut self, inst: &Inst, known: Known) -> Value {
        self.number(inst, Value::NONE, known, self.function.operations.info(inst.op).traits)
    }

    #[inline(always)]
    fn number(&mut self, inst: &Inst, mut value: Value, known: Known, traits: Traits) -> Value {
        let args = &inst.inline[..inst.count as usize];
        let mut slot = None;
        if !traits.intersects(Traits::IMPURE)
            || (inst.op == Op::LOAD && inst.access().unclobbered && inst.access().is_simple())
        {
            let (found, equal) = self.numbering.find(self.function, inst, args);
            if let Some(equal) = equal.filter(|&equal| self.reuse(equal, inst.flags, traits)) {
                return equal;
            }
            slot = Some(found);
        }
        if value == Value::NONE {
            value = self.function.push(*inst, known);
        } else {
            self.function.set_op(value, inst.op);
            (self.function[value], self.function.known[value.index()]) = (*inst, known);
        }
        if let Some(slot) = slot {
            self.remember(slot, value);
        }
        self.place_in_body(value)
    }

    /// The same for an instruction whose operands are in the pool.
    fn settle_long(&mut self, value: Value) -> Value {
        let (inst, traits) = (self.function[value], self.function.info(value).traits);
        if inst.op == Op::BUILD_VECTOR
            && let Some(whole) = self.fold_build_vector(inst.ty, &crate::edges::Values::from_slice(self.args(value)))
        {
            return whole;
        }
        if !traits.intersects(Traits::IMPURE) {
            let (slot, equal) = self.numbering.find(self.function, &inst, self.function.args(value));
            if let Some(equal) = equal.filter(|&equal| self.reuse(equal, inst.flags, traits)) {
                return equal;
            }
            self.remember(slot, value);
        }
        self.place_in_body(value)
    }

    /// Whether an equal instruction can serve here. If so it keeps only the promises that both made.
    #[inline]
    fn reuse(&mut self, equal: Value, flags: Flags, traits: Traits) -> bool {
        let home = self.homes[equal.index()];
        // A vector is built beside its user, so that it never needs a phi or a long life in adjacent registers.
        let local = traits.contains(Traits::CONVERGENT) || self.function[equal].op == Op::BUILD_VECTOR;
        let usable = home == self.block || (!local && self.scopes.dominates(home, self.block));
        if usable {
            self.function[equal].flags &= flags;
        }
        usable
    }

    /// Builds an instruction with no flags and no payload.
    #[inline]
    pub fn op(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.build(op, ty, args, Flags::empty(), 0)
    }

    /// Builds an instruction with no payload.
    #[inline]
    pub fn flagged(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags) -> Value {
        self.build(op, ty, args, flags, 0)
    }

    /// Builds an operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.ty(a), &[a, b])
    }

    /// The same with a constant on the right: an `i32` for a shift, else of the first operand's type.
    pub fn binary_with(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let ty = if matches!(op, Op::SHL | Op::LSHR | Op::ASHR) { Type::I32 } else { self.ty(a) };
        let b = self.constant(ty, bits);
        self.binary(op, a, b)
    }

    /// Builds a comparison of two scalars.
    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, Type::I1, &[a, b])
    }

    /// The same with a constant on the right.
    pub fn compare_with(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let b = self.function.constant(self.function.ty(a), bits);
        self.compare(op, a, b)
    }

    /// Builds a `select`.
    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.op(Op::SELECT, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Flips every bit.
    pub fn not(&mut self, value: Value) -> Value {
        self.binary_with(Op::XOR, value, u64::MAX)
    }

    /// Reads a value's bits as another type of the same width.
    pub fn bitcast(&mut self, value: Value, ty: Type) -> Value {
        if self.ty(value) == ty { value } else { self.op(Op::BITCAST, ty, &[value]) }
    }

    /// Makes an integer of another width: by `trunc`, or by `extend`, which is `zext` or `sext`.
    pub fn resize(&mut self, value: Value, ty: Type, extend: Op) -> Value {
        match self.ty(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.op(extend, ty, &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.op(Op::TRUNC, ty, &[value]),
        }
    }

    /// Takes an element out of a vector. A scalar is its own element 0.
    pub fn extract(&mut self, vector: Value, index: u32) -> Value {
        if !self.ty(vector).is_vector() {
            return vector;
        }
        let index = self.constant(Type::I32, index.into());
        self.op(Op::EXTRACT_ELEMENT, self.ty(vector).element(), &[vector, index])
    }

    /// Makes a vector of one or more elements.
    pub fn vector(&mut self, elements: &[Value]) -> Value {
        match *elements {
            [only] => only,
            _ => self.op(Op::BUILD_VECTOR, self.ty(elements[0]).vector(elements.len() as u32), elements),
        }
    }

    /// Builds a load.
    pub fn load(&mut self, ty: Type, address: Value, access: Access) -> Value {
        self.build(Op::LOAD, ty, &[address], Flags::empty(), access.pack())
    }

    /// Builds a store.
    pub fn store(&mut self, address: Value, data: Value, access: Access) -> Value {
        self.build(Op::STORE, Type::VOID, &[address, data], Flags::empty(), access.pack())
    }

    /// The address of a later part of what `address` points to: a pointer, or an integer once types are lowered.
    pub fn offset(&mut self, address: Value, bytes: u64) -> Value {
        let ty = self.ty(address);
        // A wider pointer is a descriptor with a 32-bit offset.
        let offset = self.constant(if ty.fits_u64() { ty.as_int() } else { Type::I32 }, bytes);
        let op = if ty.is_pointer() { Op::PTRADD } else { Op::ADD };
        if bytes == 0 { address } else { self.flagged(op, ty, &[address, offset], Flags::INBOUNDS | Flags::NUW) }
    }
}

impl Deref for Builder<'_> {
    type Target = Function;

    #[inline]
    fn deref(&self) -> &Function {
        self.function
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Function {
        self.function
    }
}
