//! `memcpy`, `memmove` and `memset`: runs of accesses if they are short, and otherwise loops.

use crate::edges::Values;
use crate::passes::Context;
use crate::passes::splice::Writer;
use crate::{Access, Flags, Inst, Op, Type, Value};

/// The most bytes that one step moves. Type lowering splits it further if it must.
const STEP: u32 = 16;
/// The most steps that are written out.
const LONGEST_RUN: u32 = 16;

struct Transfer {
    to: Value,
    /// The source, or the word that fills.
    from: Value,
    store: Access,
    load: Option<Access>,
}

pub(super) fn expand(context: &Context, w: &mut Writer, value: Value) {
    let (op, [to, mut from, length], store) = (w[value].op, w[value].inline, w[value].access());
    let space = w.ty(from).space();
    let invariant = context.target.space(space).is_some_and(|space| space.constant);
    let load = (op != Op::MEMSET).then_some(Access { space, invariant, ..store });
    if op == Op::MEMSET {
        let byte = w.resize(from, Type::I32);
        from = w.binary_with(Op::MUL, byte, 0x0101_0101);
    }
    let transfer = Transfer { to, from, store, load };
    let overlaps = op == Op::MEMMOVE && context.target.may_alias(space, store.space);
    let bytes = w.as_constant(length);
    if let Some(bytes) = bytes.filter(|&bytes| bytes <= (STEP * LONGEST_RUN).into()) {
        let start = w.constant(Type::I32, 0);
        return transfer.run(w, start, bytes as u32, store.align);
    }
    let narrow = w.known(length).max(w.ty(length)) <= u32::MAX.into() || w.ty(to).bits() == 32;
    let length = w.resize(length, if narrow { Type::I32 } else { Type::I64 });
    let (ty, rest) = (w.ty(length), w.binary_with(Op::AND, length, (STEP - 1).into()));
    let (start, whole) = (w.constant(ty, 0), w.binary(Op::SUB, length, rest));
    let tail = |w: &mut Writer, downward| match bytes {
        Some(bytes) => transfer.run(w, whole, bytes as u32 % STEP, store.align.min(STEP)),
        None => transfer.sweep(w, whole, length, 1, downward),
    };
    let upward = |w: &mut Writer| {
        transfer.sweep(w, start, whole, STEP, false);
        tail(w, false);
    };
    if !overlaps {
        return upward(w);
    }
    let [to, from] = [[to, from], [from, to]].map(|[this, other]| comparable(context, w, this, other));
    let (below, above) = (w.compare(Op::ICMP_ULE, to, from), w.compare(Op::ICMP_UGT, to, from));
    w.when(below, upward);
    w.when(above, |w| {
        tail(w, true);
        transfer.sweep(w, start, whole, STEP, true);
    });
}

/// An address as a number that can be compared with the other one's.
fn comparable(context: &Context, w: &mut Writer, mut this: Value, other: Value) -> Value {
    let (own, others) = (w.ty(this), w.ty(other));
    if own != others && Some(others.space()) == context.target.generic_space {
        let spaces = Inst::cast_payload(own.space(), others.space());
        this = w.build(Op::ADDRSPACECAST, others, &[this], Flags::empty(), spaces);
    }
    let number = w.op(Op::BITCAST, w.ty(this).as_int(), &[this]);
    w.resize(number, Type::int(own.bits().max(others.bits())))
}

impl Transfer {
    /// Moves `bytes` from the offset `start` on, where both addresses have this alignment. It loads all of them first.
    fn run(&self, w: &mut Writer, start: Value, bytes: u32, align: u32) {
        let (mut parts, mut offset) = (Vec::new(), 0);
        while offset < bytes {
            let left = (bytes - offset).min(STEP);
            let size = if left >= 4 { left & !3 } else { left.min(2) };
            let ty = if size >= 4 { Type::I32.vector(size / 4) } else { Type::int(size * 8) };
            let data = match self.load {
                Some(load) => {
                    let address = address(w, self.from, start, offset);
                    w.access(Op::LOAD, ty, &[address], Access { align, ..load }.part(offset, size))
                }
                None if ty.is_vector() => w.op(Op::BUILD_VECTOR, ty, &Values::from_elem(self.from, size as usize / 4)),
                None => w.resize(self.from, ty),
            };
            parts.push((offset, size, data));
            offset += size;
        }
        for (offset, size, data) in parts {
            let address = address(w, self.to, start, offset);
            w.access(Op::STORE, Type::VOID, &[address, data], Access { align, ..self.store }.part(offset, size));
        }
    }

    /// Moves what lies between two offsets, in a loop.
    fn sweep(&self, w: &mut Writer, start: Value, end: Value, step: u32, downward: bool) {
        let (first, last) = if downward { (end, start) } else { (start, end) };
        let any = w.compare(Op::ICMP_NE, start, end);
        w.when(any, |w| {
            w.repeat(first, |w, at| {
                let next = w.binary_with(if downward { Op::SUB } else { Op::ADD }, at, step.into());
                self.run(w, if downward { next } else { at }, step, self.store.align.min(step));
                (next, w.compare(Op::ICMP_NE, next, last))
            })
        });
    }
}

fn address(w: &mut Writer, base: Value, start: Value, offset: u32) -> Value {
    let (base, offset) = (w.offset(base, start), w.constant(Type::I32, offset.into()));
    w.offset(base, offset)
}
