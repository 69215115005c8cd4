//! An operation on constants, which the compiler folds, gives what its instructions compute from the same values.

use std::fmt::Write;

use crate::harness::*;

/// Each is defined for the operands that it is tried on. `T` is the type, and `A` and `B` are the operands.
const INTEGER: &str = "add T A, B; sub T A, B; mul T A, B; and T A, B; or T A, B; xor T A, B; \
    udiv T A, B; sdiv T A, B; urem T A, B; srem T A, B; shl T A, B; lshr T A, B; ashr T A, B; \
    call T @llvm.smin(T A, T B); call T @llvm.umax(T A, T B); call T @llvm.sadd.sat(T A, T B); \
    call T @llvm.ssub.sat(T A, T B); call T @llvm.uadd.sat(T A, T B); call T @llvm.usub.sat(T A, T B); \
    call T @llvm.fshl(T A, T B, T A); call T @llvm.fshr(T A, T B, T B); call T @llvm.ctpop(T A); \
    call T @llvm.ctlz(T A, i1 0); call T @llvm.cttz(T A, i1 0); call T @llvm.abs(T A, i1 0); \
    call T @llvm.bitreverse(T A); call T @llvm.scmp(T A, T B)";
const FLOAT: &str = "fadd T A, B; fsub T A, B; fmul T A, B; fdiv T A, B; fneg T A; call T @llvm.fma(T A, T B, T A); \
    call T @llvm.sqrt(T A); call T @llvm.floor(T A); call T @llvm.ceil(T A); call T @llvm.trunc(T A); \
    call T @llvm.round(T A); call T @llvm.roundeven(T A); call T @llvm.copysign(T A, T B); \
    call T @llvm.minimum(T A, T B); call T @llvm.maximum(T A, T B)";
const TYPES: [(&str, u32); 8] =
    [("i8", 8), ("i16", 16), ("i24", 24), ("i32", 32), ("i64", 64), ("half", 16), ("float", 32), ("double", 64)];
const PAIRS: usize = 6;

/// Often a number at the edge of a range.
fn bits(random: &mut Random, width: u32) -> u64 {
    let (any, power) = (u64::from(random.word()) << 32 | u64::from(random.word()), 1 << random.below(width as usize));
    let sign = 1 << (width - 1);
    [any, any, any, power, power - 1, !power, 0, sign, sign - 1][random.below(9)] & u64::MAX >> (64 - width)
}

fn operands(random: &mut Random, operation: &str, width: u32) -> [u64; 2] {
    let [a, b] = [bits(random, width), bits(random, width)];
    match operation.split(' ').next() {
        Some("shl" | "lshr" | "ashr") => [a, b % u64::from(width)],
        Some("udiv" | "sdiv" | "urem" | "srem") if b == 0 || b.count_ones() == width => [a, 7],
        _ => [a, b],
    }
}

/// Lines that store the result of an operation on two `i64`s in place of `%data[2 * case]`.
fn compute(operation: &str, (ty, width): (&str, u32), [a, b]: [String; 2], case: usize) -> String {
    let mut lines = String::new();
    for (name, source) in [('a', a), ('b', b)] {
        let narrowing = if width < 64 { "trunc" } else { "bitcast" };
        writeln!(lines, "%{name}.bits# = {narrowing} i64 {source} to i{width}").unwrap();
        writeln!(lines, "%{name}# = bitcast i{width} %{name}.bits# to {ty}").unwrap();
    }
    writeln!(lines, "%r# = {}", operation.replace('T', ty).replace('A', "%a#").replace('B', "%b#")).unwrap();
    if ty.starts_with('i') {
        writeln!(lines, "store {ty} %r#, ptr addrspace(1) %at#").unwrap();
    } else {
        // The bits of a NaN are left open.
        writeln!(lines, "%nan# = fcmp uno {ty} %r#, %r#\n%s# = select i1 %nan#, {ty} 3.0, {ty} %r#").unwrap();
        writeln!(lines, "store {ty} %s#, ptr addrspace(1) %at#").unwrap();
    }
    lines.replace('#', &case.to_string())
}

#[test]
fn folding_agrees_with_executing() {
    let mut random = Random(1);
    for (ty, width) in TYPES {
        let operations = if ty.starts_with('i') { INTEGER } else { FLOAT }.split("; ");
        let cases: Vec<_> =
            operations.flat_map(|it| [it; PAIRS]).map(|it| (it, operands(&mut random, it, width))).collect();
        let data: Vec<u32> =
            cases.iter().flat_map(|case| case.1).flat_map(|it| [it as u32, (it >> 32) as u32]).collect();
        let (mut folded, mut executed) = (String::new(), String::new());
        for (case, (operation, values)) in cases.iter().enumerate() {
            let at = |base| format!("%at{case} = getelementptr <2 x i64>, ptr addrspace(1) {base}, i32 {case}\n");
            folded += &(at("%data") + &compute(operation, (ty, width), values.map(|it| (it as i64).to_string()), case));
            executed += &at("%address");
            writeln!(executed, "%pair{case} = load <2 x i64>, ptr addrspace(1) %at{case}, align 8").unwrap();
            for lane in 0..2 {
                writeln!(executed, "%in{case}.{lane} = extractelement <2 x i64> %pair{case}, i32 {lane}").unwrap();
            }
            executed += &compute(operation, (ty, width), [0, 1].map(|lane| format!("%in{case}.{lane}")), case);
        }
        let target = ["gfx900", "gfx1100"][random.below(2)];
        let [folded, executed] = [folded, executed].map(|body| try_run(&kernel(&body), target, 1, &data, 0).unwrap());
        for ((case, folded), executed) in cases.iter().zip(folded.chunks(4)).zip(executed.chunks(4)) {
            assert_eq!(folded, executed, "{ty} on {target}: {case:x?}");
        }
    }
}

#[test]
fn trailing_zero_elements_are_counted() {
    let ir = kernel(
        "%bytes = bitcast i32 %x to <4 x i8>
         %marks = icmp ugt <4 x i8> %bytes, splat (i8 1)
         %of.bytes = call i32 @llvm.experimental.cttz.elts.i32.v4i8(<4 x i8> %bytes, i1 false)
         %of.marks = call i64 @llvm.experimental.cttz.elts.i64.v4i1(<4 x i1> %marks, i1 false)
         %tens = mul i32 %of.bytes, 10
         %ones = trunc i64 %of.marks to i32
         %both = add i32 %tens, %ones
         store i32 %both, ptr addrspace(1) %address",
    );
    for target in ["gfx600", "gfx1100"] {
        assert_eq!(run(&ir, target, &[0, 2, 0x0200_0100, 0x0001_0000, 0x0909_0000], 0), [44, 0, 13, 24, 22]);
    }
}
