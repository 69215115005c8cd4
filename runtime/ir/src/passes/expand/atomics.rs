//! Atomic updates as loops around a compare-and-exchange.

use crate::passes::Context;
use crate::passes::splice::Writer;
use crate::{Access, Error, Flags, Function, HasAtomic, Inst, Op, Result, Type, Value};

/// Whether an atomic operation may stay as it is.
pub(super) fn is_native(context: &Context, inst: &Inst, has_atomic: HasAtomic) -> bool {
    let ty = if inst.ty.is_pointer() { inst.ty.as_int() } else { inst.ty };
    let is_odd = ty.is_vector() || ty.bits() < 32 || (inst.op == Op::ATOMIC_XCHG && ty.is_float());
    !is_odd && !context.target.is_private(inst.access().space) && has_atomic(inst.op, ty, inst.access())
}

/// Whether an atomic operation may reach private memory in a way that the target cannot follow.
pub(super) fn may_miss_private(context: &Context, function: &Function, inst: &Inst) -> bool {
    let target = context.target;
    let exposes =
        |&value: &Value| function[value].op == Op::ADDRSPACECAST && target.is_private(function[value].cast_spaces().0);
    inst.ty.bits() > u32::BITS
        && Some(inst.access().space) == target.generic_space
        && (!context.is_kernel || function.blocks.iter().flat_map(|block| &block.insts).any(exposes))
}

/// Does it in private memory if the pointer is found to point there, and otherwise as before.
pub(super) fn divert_private(context: &Context, w: &mut Writer, value: Value, is_private: Op) -> Value {
    let (inst, args, space) = (w[value], w.args(value).to_vec(), context.target.stack_space);
    let (private, unknown) = (w.op(is_private, Type::I1, &args[..1]), w.undef(inst.ty));
    let own = w.when(private, |w| {
        let pointer = context.target.pointer(space).expect("allocas are in one of the target's spaces");
        let spaces = Inst::cast_payload(inst.access().space, space);
        let address = w.build(Op::ADDRSPACECAST, pointer, &args[..1], Flags::empty(), spaces);
        w.access(inst.op, inst.ty, &[&[address], &args[1..]].concat(), Access { space, ..inst.access() })
    });
    let (own, others) = (w.op(Op::PHI, inst.ty, &[unknown, own]), w.binary_with(Op::XOR, private, 1));
    let shared = w.when(others, |w| w.build(inst.op, inst.ty, &args, inst.flags, inst.payload));
    w.op(Op::PHI, inst.ty, &[own, shared])
}

/// Gives what the memory held before.
pub(super) fn expand(context: &Context, w: &mut Writer, value: Value, has_atomic: HasAtomic) -> Result<Value> {
    let inst = w[value];
    let (ty, bits, [mut address, data, _]) = (inst.ty, Type::int(inst.ty.bits()), inst.inline);
    let plain =
        |access: Access| Access { volatile: access.volatile, ..Access::new(access.space, access.bytes, access.align) };
    if context.target.is_private(inst.access().space) {
        // No other thread can see it.
        let old = w.access(Op::LOAD, ty, &[address], plain(inst.access()));
        let new = updated(w, &inst, old);
        w.access(Op::STORE, Type::VOID, &[address, new], plain(inst.access()));
        return Ok(old);
    }
    if inst.op == Op::ATOMIC_XCHG && bits.bits() >= 32 && has_atomic(inst.op, bits, inst.access()) {
        let data = w.op(Op::BITCAST, bits, &[data]);
        let old = w.access(inst.op, bits, &[address, data], inst.access());
        return Ok(w.op(Op::BITCAST, ty, &[old]));
    }
    let word = Type::int(bits.bits().max(32));
    let access = Access { bytes: word.bytes(), align: inst.access().align.max(4), ..inst.access() };
    if !has_atomic(Op::ATOMIC_CMPXCHG, word, access) {
        let message = format!("an atomic operation on {ty} is not supported in address space {}", access.space);
        return Err(Error::new(inst.source, message));
    }
    // A narrow value is a field of the word around it.
    let mut shift = w.constant(word, 0);
    if inst.access().align < 4 {
        let pointer = w.ty(address);
        let number = w.op(Op::BITCAST, pointer.as_int(), &[address]);
        // A wider pointer has its offset in its lowest bits.
        let low = Type::int(pointer.bits().min(64));
        let number = w.resize(number, low);
        let (zero, excess) = (w.constant(low, 0), w.binary_with(Op::AND, number, 3));
        let back = w.binary(Op::SUB, zero, excess);
        let back = w.resize(back, pointer.as_int());
        address = w.binary(Op::PTRADD, address, back);
        let excess = w.resize(excess, word);
        shift = w.binary_with(Op::SHL, excess, 3);
    }
    let guess = w.access(Op::LOAD, word, &[address], plain(access));
    let mut old = Value::NONE;
    w.repeat(guess, |w, guess| {
        let lowered = w.binary(Op::LSHR, guess, shift);
        let field = w.resize(lowered, bits);
        old = w.op(Op::BITCAST, ty, &[field]);
        let new = updated(w, &inst, old);
        let mut new = w.op(Op::BITCAST, bits, &[new]);
        if bits != word {
            let changes = w.binary(Op::XOR, new, field);
            let changes = w.resize(changes, word);
            let changes = w.binary(Op::SHL, changes, shift);
            new = w.binary(Op::XOR, guess, changes);
        }
        let found = w.access(Op::ATOMIC_CMPXCHG, word, &[address, guess, new], access);
        (found, w.compare(Op::ICMP_NE, found, guess))
    });
    Ok(old)
}

/// What an atomic operation leaves in memory that held `old`.
fn updated(w: &mut Writer, inst: &Inst, old: Value) -> Value {
    let [_, data, replacement] = inst.inline;
    let op = match inst.op {
        Op::ATOMIC_XCHG => return data,
        Op::ATOMIC_CMPXCHG => {
            let equal = w.compare(Op::ICMP_EQ, old, data);
            return w.select(equal, replacement, old);
        }
        Op::ATOMIC_NAND => {
            let both = w.binary(Op::AND, old, data);
            return w.binary_with(Op::XOR, both, u64::MAX);
        }
        Op::ATOMIC_UINC_WRAP => {
            let (below, next) = (w.compare(Op::ICMP_ULT, old, data), w.binary_with(Op::ADD, old, 1));
            let zero = w.constant(inst.ty, 0);
            return w.select(below, next, zero);
        }
        Op::ATOMIC_UDEC_WRAP => {
            let previous = w.binary_with(Op::SUB, old, 1);
            return w.binary(Op::UMIN, previous, data);
        }
        Op::ATOMIC_USUB_COND => {
            let (short, rest) = (w.compare(Op::ICMP_ULT, old, data), w.binary(Op::SUB, old, data));
            return w.select(short, old, rest);
        }
        Op::ATOMIC_ADD => Op::ADD,
        Op::ATOMIC_SUB => Op::SUB,
        Op::ATOMIC_AND => Op::AND,
        Op::ATOMIC_OR => Op::OR,
        Op::ATOMIC_XOR => Op::XOR,
        Op::ATOMIC_MAX => Op::SMAX,
        Op::ATOMIC_MIN => Op::SMIN,
        Op::ATOMIC_UMAX => Op::UMAX,
        Op::ATOMIC_UMIN => Op::UMIN,
        Op::ATOMIC_USUB_SAT => Op::USUB_SAT,
        Op::ATOMIC_FADD => Op::FADD,
        Op::ATOMIC_FSUB => Op::FSUB,
        Op::ATOMIC_FMAX => Op::MAXNUM,
        Op::ATOMIC_FMIN => Op::MINNUM,
        Op::ATOMIC_FMAXIMUM => Op::MAXIMUM,
        Op::ATOMIC_FMINIMUM => Op::MINIMUM,
        other => unreachable!("{other:?} is atomic in the definitions, but has no meaning here"),
    };
    w.binary(op, old, data)
}
