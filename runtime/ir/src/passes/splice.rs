//! Replaces single instructions by code that may have blocks of its own.

use std::ops::{Deref, DerefMut};

use crate::{Access, Block, Flags, Function, Op, Result, Type, Value};

/// Appends instructions just as they are given. It dereferences to the function.
pub(super) struct Writer<'a> {
    function: &'a mut Function,
    /// The block being filled, which has no terminator yet.
    pub block: Block,
    /// The source offset that new instructions get.
    pub source: u32,
    forward: Vec<Value>,
}

/// Calls `expand` in place of each instruction that is `wanted`, in the blocks that it adds too.
///
/// What followed the instruction goes into the block that `expand` leaves the writer in.
pub(super) fn splice(
    function: &mut Function,
    wanted: impl Fn(&Function, Value) -> bool,
    mut expand: impl FnMut(&mut Writer, Value) -> Result<()>,
) -> Result<()> {
    let mut w = Writer { function, block: Function::ENTRY, source: 0, forward: Vec::new() };
    let mut block = Function::ENTRY;
    while block.index() < w.blocks.len() {
        if w[block].insts.iter().any(|&value| wanted(&w, value)) {
            let succs = std::mem::take(&mut w[block].succs);
            w.block = block;
            for value in std::mem::take(&mut w[block].insts) {
                if wanted(&w, value) {
                    w.source = w[value].source;
                    expand(&mut w, value)?;
                } else {
                    w.function[w.block].insts.push(value);
                }
            }
            succs.iter().for_each(|&succ| w.function.replace_pred(succ, block, w.block));
            w.function[w.block].succs = succs;
        }
        block.0 += 1;
    }
    if !w.forward.is_empty() {
        w.function.forward_operands(&mut w.forward);
    }
    Ok(())
}

impl Writer<'_> {
    /// Makes the users of `old` use `new`.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.forward.resize(self.function.value_count(), Value::NONE);
        self.forward[old.index()] = new;
    }

    pub fn build(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags, payload: u64) -> Value {
        let value = self.function.create(op, ty, args, flags, payload, self.source);
        self.function[self.block].insts.push(value);
        value
    }

    pub fn op(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.build(op, ty, args, Flags::empty(), 0)
    }

    /// An operation whose result has the type of its first operand.
    pub fn binary(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, self.ty(a), &[a, b])
    }

    /// The same with a constant of that type on the right.
    pub fn binary_with(&mut self, op: Op, a: Value, bits: u64) -> Value {
        let b = self.function.constant(self.function.ty(a), bits);
        self.binary(op, a, b)
    }

    pub fn compare(&mut self, op: Op, a: Value, b: Value) -> Value {
        self.op(op, Type::I1, &[a, b])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.op(Op::SELECT, self.ty(if_true), &[condition, if_true, if_false])
    }

    /// Makes an unsigned integer of another width.
    pub fn resize(&mut self, value: Value, ty: Type) -> Value {
        match self.ty(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.op(Op::ZEXT, ty, &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.op(Op::TRUNC, ty, &[value]),
        }
    }

    /// An address some bytes further into its object.
    pub fn offset(&mut self, address: Value, bytes: Value) -> Value {
        let bytes = self.resize(bytes, self.ty(address).as_int());
        self.build(Op::PTRADD, self.ty(address), &[address, bytes], Flags::INBOUNDS | Flags::NUW, 0)
    }

    pub fn access(&mut self, op: Op, ty: Type, args: &[Value], access: Access) -> Value {
        self.build(op, ty, args, Flags::empty(), access.pack())
    }

    /// Writes a loop that runs at least once. `body` takes the state, and gives the next one and whether to go on.
    pub fn repeat(&mut self, first: Value, body: impl FnOnce(&mut Self, Value) -> (Value, Value)) -> Value {
        let (header, after) = (self.add_block(), self.add_block());
        self.function.jump(self.block, header);
        self.block = header;
        let state = self.op(Op::PHI, self.ty(first), &[]);
        let (next, again) = body(self, state);
        self.set_args(state, &[first, next]);
        self.function.branch(self.block, again, header, after);
        self.block = after;
        next
    }

    /// Writes code that runs only under a condition. The block after it has the edge that skips it first.
    pub fn when<T>(&mut self, condition: Value, body: impl FnOnce(&mut Self) -> T) -> T {
        let (then, after) = (self.add_block(), self.add_block());
        self.function.branch(self.block, condition, then, after);
        self.block = then;
        let result = body(self);
        self.function.jump(self.block, after);
        self.block = after;
        result
    }
}

impl Deref for Writer<'_> {
    type Target = Function;

    fn deref(&self) -> &Function {
        self.function
    }
}

impl DerefMut for Writer<'_> {
    fn deref_mut(&mut self) -> &mut Function {
        self.function
    }
}
