//! Brings the constant part of an address to the outside, where an access can take it as its offset.
//!
//! Then `a[i - 1]`, `a[i]` and `a[i + 1]` share one computation, and are seen to be neighbours.

use crate::{Builder, Extension, Flags, Function, Op, Type, Value};

/// How far into an index a constant is looked for.
const DEEPEST_TERM: u32 = 5;
/// A larger constant is seldom an access's own offset, and is cheaper to add to a 32-bit offset than to an address.
const LARGEST_OFFSET: u64 = 4095;

/// Rebuilds a `ptradd` whose pointer or offset has a constant term, as a `ptradd` of that constant.
pub(super) fn separate_constant(b: &mut Builder, value: Value) -> Option<Value> {
    let (ty, flags, [pointer, offset, _]) = (b.ty(value), b[value].flags, b[value].inline);
    if ty.is_vector() || b[offset].op == Op::CONSTANT {
        return None;
    }
    let (base, outer) = b.made_with(Op::PTRADD, pointer).unwrap_or((pointer, 0));
    let inner = constant_term(b, offset, Extension::None, 0);
    let largest = if b.known(offset).unsigned_bits(ty) <= 32 { LARGEST_OFFSET } else { i32::MAX as u64 };
    let inner = if ty.bits() == 64 && (inner as i64).unsigned_abs() > largest { 0 } else { inner & ty.mask() };
    if outer == 0 && inner == 0 {
        return None;
    }
    let rest = if inner == 0 { offset } else { without_constant(b, offset, Extension::None, ty.as_int(), 0) };
    // Steps that are all forward may be taken in any order.
    let forward = inner == 0 || (b.known(rest).is_non_negative(ty) && ty.signed(inner) > 0);
    let both = if outer == 0 { flags } else { flags & b[pointer].flags };
    let flags = if forward && both.contains(Flags::NUW) { both } else { Flags::empty() };
    let (moved, constant) =
        (b.flagged(Op::PTRADD, ty, &[base, rest], flags), b.constant(ty.as_int(), outer.wrapping_add(inner)));
    Some(b.flagged(Op::PTRADD, ty, &[moved, constant], flags))
}

/// A constant's bits in the width of the address.
fn extended(ty: Type, bits: u64, how: Extension) -> u64 {
    if how == Extension::Sign { ty.signed(bits) as u64 } else { bits }
}

/// Whether extending an operation's result is the same as extending its operands.
pub(super) fn distributes(function: &Function, value: Value, how: Extension) -> bool {
    let inst = &function[value];
    let most = |index: usize| u128::from(function.known(inst.inline[index]).max(inst.ty));
    let limit = u128::from(inst.ty.mask() >> u32::from(how == Extension::Sign));
    match (inst.op, how) {
        (Op::OR, _) => inst.flags.contains(Flags::DISJOINT),
        (_, Extension::None) => true,
        (_, Extension::Zero) if inst.flags.contains(Flags::NUW) => true,
        (_, Extension::Sign) if inst.flags.contains(Flags::NSW) => true,
        (Op::ADD, _) => most(0) + most(1) <= limit,
        (Op::MUL, _) => most(0) * most(1) <= limit,
        (Op::SHL, _) => most(0) << function[inst.inline[1]].payload.min(63) <= limit,
        _ => false,
    }
}

/// The constant that can be taken out of a value which is then extended so.
fn constant_term(function: &Function, value: Value, how: Extension, depth: u32) -> u64 {
    let (inst, [x, y, _]) = (&function[value], function[value].inline);
    let term = |value: Value, how| constant_term(function, value, how, depth + 1);
    match inst.op {
        Op::CONSTANT => extended(inst.ty, inst.payload, how),
        _ if depth == DEEPEST_TERM || !inst.ty.fits_u64() => 0,
        Op::ZEXT if how != Extension::Sign => term(x, Extension::Zero),
        Op::SEXT if how != Extension::Zero => term(x, Extension::Sign),
        Op::SHL | Op::MUL if function[y].op != Op::CONSTANT => 0,
        Op::ADD | Op::OR | Op::SUB | Op::SHL | Op::MUL if distributes(function, value, how) => match inst.op {
            Op::SHL => term(x, how) << function[y].payload.min(63),
            Op::MUL => term(x, how).wrapping_mul(term(y, how)),
            Op::SUB => term(x, how).wrapping_sub(term(y, how)),
            _ => term(x, how).wrapping_add(term(y, how)),
        },
        _ => 0,
    }
}

/// The rest of that value, extended to `wide`.
fn without_constant(b: &mut Builder, value: Value, how: Extension, wide: Type, depth: u32) -> Value {
    let (inst, [x, y, _]) = (b[value], b[value].inline);
    let rest = |b: &mut Builder, value: Value, how| without_constant(b, value, how, wide, depth + 1);
    match inst.op {
        Op::CONSTANT => b.constant(wide, 0),
        _ if constant_term(b, value, how, depth) == 0 => {
            b.resize(value, wide, if how == Extension::Sign { Op::SEXT } else { Op::ZEXT })
        }
        Op::ZEXT => rest(b, x, Extension::Zero),
        Op::SEXT => rest(b, x, Extension::Sign),
        Op::SHL | Op::MUL => {
            let x = rest(b, x, how);
            b.binary_with(inst.op, x, extended(b.ty(y), b[y].payload, how))
        }
        _ => {
            let (x, y) = (rest(b, x, how), rest(b, y, how));
            join(b, if inst.op == Op::SUB { Op::SUB } else { Op::ADD }, x, y)
        }
    }
}

/// Adds or subtracts two extended values, before they are extended if that gives the same.
fn join(b: &mut Builder, op: Op, x: Value, y: Value) -> Value {
    let (wide, extension) = (b.ty(x), b[x].op);
    if op == Op::ADD && extension == Op::ZEXT && b[y].op == Op::ZEXT {
        let [x, y] = [x, y].map(|extended| b.arg(extended, 0));
        let ty = b.ty(x);
        if ty == b.ty(y) && b.known(x).max(ty) + b.known(y).max(ty) <= ty.mask() {
            let sum = b.flagged(op, ty, &[x, y], Flags::NUW);
            return b.op(extension, wide, &[sum]);
        }
    }
    b.binary(op, x, y)
}
