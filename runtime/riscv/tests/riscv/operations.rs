//! Every integer operation of the IR, at each width, against the constant folder.

use std::fmt::Write;

use opsmith_ir::{Op, OpInfo, Operations, Type, evaluate};

use crate::{FEATURE_SETS, call, load_ir};

const PLAIN: &str = "add sub mul and or xor shl lshr ashr udiv sdiv urem srem";
const INTRINSICS: &str = "umin umax smin smax abs fshl fshr ctpop ctlz cttz bswap bitreverse \
    uadd_sat sadd_sat usub_sat ssub_sat";
const OVERFLOWS: &str = "uadd_overflow sadd_overflow usub_overflow ssub_overflow umul_overflow smul_overflow";
const COMPARISONS: &str = "icmp_eq icmp_ne icmp_ult icmp_ule icmp_ugt icmp_uge icmp_slt icmp_sle icmp_sgt icmp_sge";

fn edges(ty: Type) -> Vec<u64> {
    let sign = 1 << (ty.bits() - 1);
    let values = [0, 1, 5, 31, 2047, 2048, 0xffff, !2047, 0x9e37_79b9_7f4a_7c15, sign - 1, sign, u64::MAX];
    let mut values = values.map(|value| value & ty.mask()).to_vec();
    values.sort_unstable();
    values.dedup();
    values
}

/// The lines that leave an operation's result in `%r`.
fn spell(name: &str, ty: Type, [a, b, c]: [&str; 3]) -> String {
    match name {
        _ if PLAIN.split(' ').any(|plain| plain == name) => format!("%r = {name} {ty} {a}, {b}"),
        _ if name.starts_with("icmp") => format!("%r = {} {ty} {a}, {b}", name.replace('_', " ")),
        _ if name.ends_with("overflow") => format!(
            "%p = call {{{ty}, i1}} @llvm.{}.{ty}({ty} {a}, {ty} {b})\n%r = extractvalue {{{ty}, i1}} %p, 1",
            name.replace('_', ".with.")
        ),
        "abs" | "ctlz" | "cttz" => format!("%r = call {ty} @llvm.{name}.{ty}({ty} {a}, i1 false)"),
        "ctpop" | "bswap" | "bitreverse" => format!("%r = call {ty} @llvm.{name}.{ty}({ty} {a})"),
        "fshl" | "fshr" => format!("%r = call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {c}, {ty} {b})"),
        _ => format!("%r = call {ty} @llvm.{}.{ty}({ty} {a}, {ty} {b})", name.replace('_', ".")),
    }
}

/// The result, unless the IR leaves it open.
fn expected(op: Op, info: &OpInfo, ty: Type, result: Type, [a, b, c]: [u64; 3]) -> Option<u64> {
    let is_open = match op {
        Op::SHL | Op::LSHR | Op::ASHR => b >= ty.bits().into(),
        Op::SDIV | Op::SREM => a == 1 << (ty.bits() - 1) && b == ty.mask(),
        _ => false,
    };
    let operands = if info.operands.len() == 3 { [a, c, b] } else { [a, b, c] }.map(|bits| (ty, bits));
    evaluate(op, info, result, &operands[..info.operands.len()], Default::default()).filter(|_| !is_open)
}

fn check(names: &str) {
    for (name, bits) in names.split_whitespace().flat_map(|name| [8, 16, 32, 64].map(|bits| (name, bits))) {
        let (op, info) = Operations::default().iter().find(|(_, info)| info.name == name).unwrap();
        let (ty, is_test) = (Type::int(bits), name.starts_with("icmp") || name.ends_with("overflow"));
        let result = if is_test { Type::I1 } else { ty };
        if (name, bits) == ("bswap", 8) {
            continue;
        }
        // The second operand is a register or each constant. A funnel shift's third is the first, or another.
        let seconds = [None].into_iter().chain(edges(ty).into_iter().map(Some).filter(|_| info.operands.len() > 1));
        let rotations = &[true, false][..if info.operands.len() == 3 { 2 } else { 1 }];
        let shapes: Vec<_> = seconds.flat_map(|b| rotations.iter().map(move |&rotates| (b, rotates))).collect();
        let mut ir = String::new();
        for (index, &(b, rotates)) in shapes.iter().enumerate() {
            let b = b.map_or("%b".into(), |b| ty.signed(b).to_string());
            let body = spell(name, ty, ["%a", &b, if rotates { "%a" } else { "%c" }]);
            let parameters = format!("({ty} %a, {ty} %b, {ty} %c)");
            let how = if is_test { "zeroext" } else { "signext" };
            writeln!(ir, "define {how} {result} @value{index}{parameters} {{\n{body}\nret {result} %r\n}}").unwrap();
            if is_test {
                let ends = "br i1 %r, label %yes, label %no\nyes: ret i64 1\nno: ret i64 0";
                writeln!(ir, "define i64 @branch{index}{parameters} {{\n{body}\n{ends}\n}}").unwrap();
            }
        }
        for features in FEATURE_SETS {
            let mut emulator = load_ir(&ir, features);
            for (index, &(fixed, rotates)) in shapes.iter().enumerate() {
                let seconds = fixed.map_or(edges(ty), |b| vec![b]);
                for (a, b) in edges(ty).into_iter().flat_map(|a| seconds.iter().map(move |&b| (a, b))) {
                    let operands = [a, b, if rotates { a } else { !a.rotate_left(3) & ty.mask() }];
                    let Some(bits) = expected(op, info, ty, result, operands) else { continue };
                    let wanted = if is_test { bits } else { ty.signed(bits) as u64 };
                    // With no `signext` on a parameter, the rest of its register may hold anything.
                    let arguments = operands.map(|bits| bits | 0x5a5a_5a5a_a5a5_a5a5 & !ty.mask());
                    for kind in &["value", "branch"][..1 + usize::from(is_test)] {
                        let got = call(&mut emulator, &format!("{kind}{index}"), &arguments);
                        assert_eq!(got, wanted, "{kind}{index}: {name} {ty} {operands:x?} with '{features}'");
                    }
                }
            }
        }
    }
}

#[test]
fn arithmetic() {
    check(PLAIN);
}

#[test]
fn intrinsics() {
    check(INTRINSICS);
}

#[test]
fn overflows() {
    check(OVERFLOWS);
}

#[test]
fn comparisons() {
    check(COMPARISONS);
}

#[test]
fn extended_conditions_compare() {
    for (predicate, if_same) in [("eq", 1), ("ne", 0)] {
        let ir = format!(
            "define i64 @f(i64 %a, i64 %b) {{
               %p = icmp ult i64 %a, 5
               %q = icmp ult i64 %b, 5
               %x = zext i1 %p to i64
               %y = zext i1 %q to i64
               %c = icmp {predicate} i64 %x, %y
               %r = zext i1 %c to i64
               ret i64 %r
             }}"
        );
        let mut emulator = load_ir(&ir, "");
        let found = [[0, 1], [9, 9], [0, 9], [9, 0]].map(|arguments| call(&mut emulator, "f", &arguments));
        assert_eq!(found, [if_same, if_same, 1 - if_same, 1 - if_same]);
    }
}
