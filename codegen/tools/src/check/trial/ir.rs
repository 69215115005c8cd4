//! What LLVM IR says of the operations that are not primitives, and of the guards that are about values.

use opsmith_semantics::{self as sem, Context, Function, Type};

use super::program::Partial;

/// The operation of this name, as far as the IR defines it.
pub fn operation(name: &str) -> Option<Partial> {
    Some(match name {
        "shl" => |cx, v| is_shift(cx, v[1]).then(|| v[0] << v[1]),
        "lshr" => |cx, v| is_shift(cx, v[1]).then(|| v[0] >> v[1]),
        "ashr" => |cx, v| is_shift(cx, v[1]).then(|| (cx.result.signed(v[0]) >> v[1]) as u64),
        "udiv" => |_, v| v[0].checked_div(v[1]),
        "urem" => |_, v| v[0].checked_rem(v[1]),
        "sdiv" => |cx, v| divisible(cx.result, v).map(|(a, b)| (a / b) as u64),
        "srem" => |cx, v| divisible(cx.result, v).map(|(a, b)| (a % b) as u64),
        "ctlz_nonzero" => |cx, v| (v[0] != 0).then(|| sem::ctlz(cx, v[0])),
        "cttz_nonzero" => |cx, v| (v[0] != 0).then(|| sem::cttz(cx, v[0])),
        "fptoui" => |cx, v| whole_number(cx, v[0], 0.0),
        "fptosi" => |cx, v| whole_number(cx, v[0], -(cx.result.sign_bit() as f64)),
        "freeze" => |_, v| Some(v[0]),
        "fmad" => |cx, v| Some(sem::fmad_ftz(cx, v[0], v[1], v[2])),
        "exp" => |cx, v| real(cx, v[0], f64::exp),
        "exp2" => |cx, v| real(cx, v[0], f64::exp2),
        "exp10" => |cx, v| real(cx, v[0], |a| 10f64.powf(a)),
        "log" => |cx, v| real(cx, v[0], f64::ln),
        "log2" => |cx, v| real(cx, v[0], f64::log2),
        "log10" => |cx, v| real(cx, v[0], f64::log10),
        "sin" => |cx, v| real(cx, v[0], f64::sin),
        "cos" => |cx, v| real(cx, v[0], f64::cos),
        _ => return None,
    })
}

fn is_shift(cx: Context, amount: u64) -> bool {
    amount < cx.result.bits().into()
}

fn divisible(ty: Type, operands: &[u64]) -> Option<(i64, i64)> {
    let (a, b) = (ty.signed(operands[0]), ty.signed(operands[1]));
    (b != 0 && (operands[0], b) != (ty.sign_bit(), -1)).then_some((a, b))
}

fn whole_number(cx: Context, float: u64, least: f64) -> Option<u64> {
    let whole = cx.operand.to_f64(float).trunc();
    (least..least + 2.0 * cx.result.sign_bit() as f64).contains(&whole).then_some(whole as i128 as u64)
}

fn real(cx: Context, operand: u64, function: fn(f64) -> f64) -> Option<u64> {
    let operand = if cx.mode.denormals(cx.result).inputs { operand } else { sem::flush_denormal(cx, operand) };
    Some(cx.result.nearest(function(cx.result.to_f64(operand))))
}

/// The reciprocal of `v[0]`, rounded either way as `v[1]` says: all that an integer result may rely on.
pub fn faithful_reciprocal(cx: Context, v: &[u64]) -> u64 {
    let nearest = sem::rcp(cx, v[0]);
    let (exact, rounded) = (cx.result.to_f64(v[0]).recip().abs(), cx.result.to_f64(nearest).abs());
    match v[1] & 1 != 0 && cx.result != Type::F64 && rounded.is_normal() {
        true if rounded < exact => nearest + 1,
        true if rounded > exact => nearest - 1,
        _ => nearest,
    }
}

/// What a built-in guard asks of its operands. The context's result is the type of the first.
pub fn condition(guard: &str) -> Option<Function> {
    Some(match guard {
        "fitsUnsigned" => |_, v| (u64::from(64 - v[0].leading_zeros()) <= v[1]).into(),
        "fitsSigned" => |cx, v| (v[1] > 0 && matches!(cx.result.signed(v[0]) >> (v[1] - 1).min(63), 0 | -1)).into(),
        "within" => |_, v| (v[1]..=v[2]).contains(&v[0]).into(),
        "lowMask" => |_, v| (v[0] != 0 && v[0] & v[0].wrapping_add(1) == 0).into(),
        _ => return None,
    })
}

/// What a flag of an operation promises of its operands.
pub fn promise(guard: &str, operation: &str) -> Option<Function> {
    Some(match (guard, operation) {
        ("noUnsignedWrap", "add") => |cx, v| (v[0] <= cx.result.mask() - v[1]).into(),
        ("noUnsignedWrap", "sub") => |_, v| (v[0] >= v[1]).into(),
        ("noUnsignedWrap", "mul") => |cx, v| (sem::umulh(cx, v[0], v[1]) == 0).into(),
        ("noUnsignedWrap", "shl") => |cx, v| (sem::ctlz(cx, v[0]) >= v[1]).into(),
        ("isDisjoint", "or") => |_, v| (v[0] & v[1] == 0).into(),
        _ => return None,
    })
}
