//! A short cut for 64-bit division, whose operands are mostly sizes and indices that fit a word.

use super::splice::{Writer, splice};
use crate::{Function, Op, Result, Type, Value};

/// Divides in 32 bits where both operands turn out to fit. It is for targets on which 64 bits take far longer.
///
/// It adds branches, so it comes after [`speculate`](super::speculate).
pub fn shorten_divisions(function: &mut Function) -> Result<()> {
    const DIVISIONS: [Op; 4] = [Op::UDIV, Op::UREM, Op::SDIV, Op::SREM];
    if !DIVISIONS.iter().any(|&op| function.may_contain(op)) {
        return Ok(());
    }
    let original = function.value_count();
    let wanted = |function: &Function, value: Value| {
        let (inst, [x, y, _]) = (&function[value], function[value].inline);
        DIVISIONS.contains(&inst.op)
            && inst.ty == Type::I64
            && value.index() < original
            && function[y].op != Op::CONSTANT
            && (function.known(x).ones | function.known(y).ones) >> 32 == 0
            && [x, y].iter().any(|&arg| function.known(arg).signed_bits(Type::I64) > 33)
    };
    // A quotient and its remainder share their work, so both are made at once. The unused one is dead code.
    let mut last = None;
    splice(function, wanted, |w, value| {
        let inst = w[value];
        let key = (matches!(inst.op, Op::SDIV | Op::SREM), inst.inline);
        let results = match last {
            Some((block, earlier, results)) if (block, earlier) == (w.block, key) => results,
            _ => divide(w, key.0, inst.inline[0], inst.inline[1]),
        };
        last = Some((w.block, key, results));
        w.replace(value, results[usize::from(matches!(inst.op, Op::UREM | Op::SREM))]);
        Ok(())
    })
}

fn divide(w: &mut Writer, signed: bool, x: Value, y: Value) -> [Value; 2] {
    let (either, zero) = (w.binary(Op::OR, x, y), w.constant(Type::I32, 0));
    let high = w.op(Op::HIGH_HALF, Type::I32, &[either]);
    let fits = w.compare(Op::ICMP_EQ, high, zero);
    let (before, [short, long, after]) = (w.block, [(); 3].map(|()| w.add_block()));
    w.branch(before, fits, short, long);
    w.block = short;
    let words = [x, y].map(|wide| w.resize(wide, Type::I32));
    let from_words = [Op::UDIV, Op::UREM].map(|op| {
        let word = w.op(op, Type::I32, &words);
        w.resize(word, Type::I64)
    });
    w.block = long;
    let in_full = if signed { [Op::SDIV, Op::SREM] } else { [Op::UDIV, Op::UREM] }.map(|op| w.binary(op, x, y));
    w.jump(short, after);
    w.jump(long, after);
    w.block = after;
    [0, 1].map(|index| w.op(Op::PHI, Type::I64, &[from_words[index], in_full[index]]))
}
