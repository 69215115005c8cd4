//! Each operation, on edge and random values, against Rust's.

use crate::map_rows;

const INTEGERS: &[u32] =
    &[0, 1, 2, 3, 31, 32, 33, 63, 255, 0xffff, 0x3f_ffff, 12_582_914, 0x7fff_ffff, 1 << 31, 0x8000_0001, !2, !1, !0];
const FLOATS: &[f32] = &[
    0.0,
    -0.0,
    1.0,
    -1.0,
    0.5,
    0.499_999_97,
    1.5,
    -2.5,
    3.0,
    3.999_999_8,
    1e-40,
    -1e-40,
    1.5e-38,
    8_388_607.5,
    2_147_483_648.0,
    -2_147_483_648.0,
    4_294_967_296.0,
    1e30,
    f32::MAX,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

/// Every pair of edges, and then random words of random lengths.
fn inputs(edges: &[u32]) -> Vec<[u32; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut rows = Vec::new();
    for &a in edges {
        rows.extend(edges.iter().map(|&b| [a, b, edges[random.usize(..edges.len())]]));
    }
    rows.extend(
        (0..1500).map(|index| [(); 3].map(|()| random.u32(..) >> if index < 500 { random.u32(..32) } else { 0 })),
    );
    rows
}

/// `expected` gives nothing where the IR leaves the result open.
#[track_caller]
fn check(body: &str, edges: &[u32], expected: impl Fn([u32; 3]) -> Option<u32>, same: fn(u32, u32) -> bool) {
    let rows = inputs(edges);
    let found = map_rows(&body.replace("; ", "\n"), &rows, 1);
    let wanted: Vec<_> =
        rows.iter().zip(found).filter_map(|(&row, found)| Some((row, found, expected(row)?))).collect();
    assert!(wanted.len() > 50, "{body} has too few defined results");
    for (row, found, wanted) in wanted {
        assert!(same(found, wanted), "{body} of {row:#x?} gives {found:#x}, not {wanted:#x}");
    }
}

#[track_caller]
fn integer<R: Into<Option<u32>>>(body: &str, expected: impl Fn(u32, u32, u32) -> R) {
    check(body, INTEGERS, |[a, b, c]| expected(a, b, c).into(), |a, b| a == b);
}

fn flush(x: f32) -> f32 {
    if x.is_subnormal() { 0f32.copysign(x) } else { x }
}

/// `body` reads the floats `%a`, `%b` and `%c`. `expected` is given them flushed.
#[track_caller]
fn from_floats(body: &str, expected: impl Fn(f32, f32, f32) -> Option<u32>, same: fn(u32, u32) -> bool) {
    let casts = "%a = bitcast i32 %x0 to float; %b = bitcast i32 %x1 to float; %c = bitcast i32 %x2 to float";
    let expected = |row: [u32; 3]| {
        let [a, b, c] = row.map(|bits| flush(f32::from_bits(bits)));
        expected(a, b, c)
    };
    check(&format!("{casts}; {body}"), &FLOATS.iter().map(|x| x.to_bits()).collect::<Vec<_>>(), expected, same);
}

#[track_caller]
fn float(body: &str, expected: impl Fn(f32, f32, f32) -> f32) {
    let same = |a, b| a == b || (f32::from_bits(a).is_nan() && f32::from_bits(b).is_nan());
    from_floats(
        &format!("{body}; %y0 = bitcast float %r to i32"),
        |a, b, c| Some(flush(expected(a, b, c)).to_bits()),
        same,
    );
}

fn signed(x: u32) -> i32 {
    x as i32
}

#[test]
fn integer_arithmetic() {
    let binary = |name: &str| format!("%y0 = {name} i32 %x0, %x1");
    integer(&binary("add"), |a, b, _| a.wrapping_add(b));
    integer(&binary("sub"), |a, b, _| a.wrapping_sub(b));
    integer(&binary("mul"), |a, b, _| a.wrapping_mul(b));
    integer(&binary("shl"), |a, b, _| a.checked_shl(b));
    integer(&binary("lshr"), |a, b, _| a.checked_shr(b));
    integer(&binary("ashr"), |a, b, _| Some(signed(a).checked_shr(b)? as u32));
    integer(&binary("udiv"), |a, b, _| a.checked_div(b));
    integer(&binary("urem"), |a, b, _| a.checked_rem(b));
    integer(&binary("sdiv"), |a, b, _| Some(signed(a).checked_div(signed(b))? as u32));
    integer(&binary("srem"), |a, b, _| Some(signed(a).checked_rem(signed(b))? as u32));
    integer("%y0 = udiv i32 %x0, 7", |a, _, _| a / 7);
    integer("%y0 = srem i32 %x0, -10", |a, _, _| (signed(a) % -10) as u32);
}

#[test]
fn division_is_right_on_both_sides_of_the_narrow_limits() {
    for bits in [8, 16, 22, 23, 24, 25] {
        let (mask, spare) = ((1u32 << bits) - 1, 32 - bits);
        let body = format!("%p = and i32 %x0, {mask}; %q = and i32 %x1, {mask}; %y0 = udiv i32 %p, %q");
        integer(&body, |a, b, _| (a & mask).checked_div(b & mask));
        let body = format!("%p = ashr i32 %x0, {spare}; %q = ashr i32 %x1, {spare}; %y0 = srem i32 %p, %q");
        integer(&body, |a, b, _| Some((signed(a) >> spare).checked_rem(signed(b) >> spare)? as u32));
    }
}

#[test]
fn integer_intrinsics() {
    let call = |name: &str, rest: &str| format!("%y0 = call i32 @llvm.{name}.i32(i32 %x0{rest})");
    let (two, three) = (", i32 %x1", ", i32 %x1, i32 %x2");
    let joined = |a, b| u64::from(a) << 32 | u64::from(b);
    integer(&call("ctpop", ""), |a, _, _| a.count_ones());
    integer(&call("bswap", ""), |a, _, _| a.swap_bytes());
    integer(&call("bitreverse", ""), |a, _, _| a.reverse_bits());
    integer(&call("ctlz", ", i1 0"), |a, _, _| a.leading_zeros());
    integer(&call("cttz", ", i1 0"), |a, _, _| a.trailing_zeros());
    integer(&call("abs", ", i1 0"), |a, _, _| signed(a).unsigned_abs());
    integer(&call("smin", two), |a, b, _| signed(a).min(signed(b)) as u32);
    integer(&call("umax", two), |a, b, _| a.max(b));
    integer(&call("uadd.sat", two), |a, b, _| a.saturating_add(b));
    integer(&call("ssub.sat", two), |a, b, _| signed(a).saturating_sub(signed(b)) as u32);
    integer(&call("fshl", three), |a, b, c| (joined(a, b) << (c % 32) >> 32) as u32);
    integer(&call("fshr", three), |a, b, c| (joined(a, b) >> (c % 32)) as u32);
}

#[test]
fn pairs_of_words() {
    let long = |body: &str, expected: fn(u64, u64) -> u64| {
        for shift in [0, 32] {
            let body = format!(
                "%l = zext i32 %x0 to i64; %h = zext i32 %x1 to i64; %u = shl i64 %h, 32; %a = or i64 %u, %l; \
                 %b = sext i32 %x2 to i64; %n = and i64 %b, 63; {body}; \
                 %s = lshr i64 %r, {shift}; %y0 = trunc i64 %s to i32"
            );
            integer(&body, |l, h, b| (expected(u64::from(h) << 32 | u64::from(l), signed(b) as u64) >> shift) as u32);
        }
    };
    long("%r = add i64 %a, %b", u64::wrapping_add);
    long("%r = sub i64 %a, %b", u64::wrapping_sub);
    long("%r = mul i64 %a, %b", u64::wrapping_mul);
    long("%r = shl i64 %a, %n", |a, b| a << (b % 64));
    long("%r = lshr i64 %a, %n", |a, b| a >> (b % 64));
    long("%r = ashr i64 %a, %n", |a, b| (a as i64 >> (b % 64)) as u64);
    long("%r = udiv i64 %a, 1000", |a, _| a / 1000);
    long("%r = call i64 @llvm.smax.i64(i64 %a, i64 %b)", |a, b| (a as i64).max(b as i64) as u64);
    long("%t = icmp ule i64 %a, %b; %r = sext i1 %t to i64", |a, b| u64::from(a <= b).wrapping_neg());
    long("%t = icmp ne i64 %a, %b; %r = zext i1 %t to i64", |a, b| (a != b).into());
}

#[test]
fn comparisons() {
    use std::cmp::Ordering::*;
    let orders = [
        ("eq", &[Equal][..]),
        ("ne", &[Less, Greater]),
        ("lt", &[Less]),
        ("le", &[Less, Equal]),
        ("gt", &[Greater]),
        ("ge", &[Greater, Equal]),
    ];
    for (name, holds) in orders {
        for sign in if name == "eq" || name == "ne" { ["", ""] } else { ["u", "s"] } {
            let order = |a, b: u32| if sign == "s" { signed(a).cmp(&signed(b)) } else { a.cmp(&b) };
            let body = format!("%t = icmp {sign}{name} i32 %x0, %x1; %y0 = zext i1 %t to i32");
            integer(&body, |a, b, _| u32::from(holds.contains(&order(a, b))));
            let body = format!("%t = icmp {sign}{name} i32 %x0, 0; %y0 = select i1 %t, i32 %x1, i32 %x2");
            integer(&body, |a, b, c| if holds.contains(&order(a, 0)) { b } else { c });
        }
        for kind in ["o", "u"] {
            let test = |a: f32, b| a.partial_cmp(&b).map_or(kind == "u", |order| holds.contains(&order));
            let body = format!("%t = fcmp {kind}{name} float %a, %b; %y0 = sext i1 %t to i32");
            from_floats(&body, |a, b, _| Some(u32::from(test(a, b)).wrapping_neg()), |a, b| a == b);
            let body = format!("%t = fcmp {kind}{name} float %a, 0.0; %r = select i1 %t, float 2.0, float -0.0");
            float(&body, |a, _, _| if test(a, 0.0) { 2.0 } else { -0.0 });
        }
    }
    let body = "%t = fcmp uno float %a, %b; %u = trunc i32 %x2 to i1; %v = xor i1 %t, %u; %y0 = zext i1 %v to i32";
    from_floats(
        body,
        |a, b, c| c.is_normal().then(|| u32::from(a.is_nan() || b.is_nan()) ^ c.to_bits() & 1),
        |a, b| a == b,
    );
}

#[test]
fn float_arithmetic_flushes() {
    let call = |name: &str| format!("%r = call float @llvm.{name}.f32(float %a)");
    float("%r = fadd float %a, %b", |a, b, _| a + b);
    float("%r = fsub float %a, %b", |a, b, _| a - b);
    float("%r = fmul float %a, %b", |a, b, _| a * b);
    float("%p = fmul float %a, %b; %r = fsub float %c, %p", |a, b, c| c - flush(a * b));
    float("%r = call float @llvm.fmuladd.f32(float %a, float %b, float %c)", |a, b, c| flush(a * b) + c);
    float("%p = call float @llvm.fabs.f32(float %a); %q = fneg float %p; %r = fsub float %b, %q", |a, b, _| {
        b + a.abs()
    });
    let body = "%p = call float @llvm.fabs.f32(float %a); %q = fmul float %p, %b; %r = fadd float %q, %c";
    float(body, |a, b, c| flush(a.abs() * b) + c);
    float(&call("floor"), |a, _, _| a.floor());
    float(&call("ceil"), |a, _, _| a.ceil());
    float(&call("trunc"), |a, _, _| a.trunc());
    float(&call("round"), |a, _, _| a.round());
    float(&call("roundeven"), |a, _, _| a.round_ties_even());
    float(&call("canonicalize"), |a, _, _| a);
}

#[test]
fn signs_keep_denormals() {
    let body = |operation| format!("%a = bitcast i32 %x0 to float; %r = {operation}; %y0 = bitcast float %r to i32");
    integer(&body("fneg float %a"), |a, _, _| a ^ 1 << 31);
    integer(&body("call float @llvm.fabs.f32(float %a)"), |a, _, _| a << 1 >> 1);
}

#[test]
fn quotients_and_roots_are_rounded_correctly() {
    float("%r = fdiv float %a, %b", |a, b, _| a / b);
    float("%r = fdiv float 1.0, %b", |_, b, _| 1.0 / b);
    float("%r = call float @llvm.sqrt.f32(float %a)", |a, _, _| a.sqrt());
}

#[test]
fn approximations_are_near() {
    let near = |operation: &str, expected: fn(f32, f32) -> f32| {
        let is_tame = |x: f32| (0.01..20.0).contains(&x);
        let body = format!("%r = {operation}; %y0 = bitcast float %r to i32");
        let same = |a, b| (f32::from_bits(a) - f32::from_bits(b)).abs() <= 1e-5 * f32::from_bits(b).abs().max(1.0);
        from_floats(
            &body,
            |a, b, _| (is_tame(a) && expected(a, b).is_normal()).then(|| expected(a, b).to_bits()),
            same,
        );
    };
    near("call afn float @llvm.sin.f32(float %a)", |a, _| a.sin());
    near("call afn float @llvm.cos.f32(float %a)", |a, _| a.cos());
    near("call afn float @llvm.exp.f32(float %a)", |a, _| a.exp());
    near("call afn float @llvm.log.f32(float %a)", |a, _| a.ln());
    near("call float @llvm.exp2.f32(float %a)", |a, _| a.exp2());
    near("fdiv afn float %a, %b", |a, b| a / b);
}

#[test]
fn conversions() {
    let convert =
        |body: &str, expected: fn(f32) -> Option<u32>| from_floats(body, |a, _, _| expected(a), |a, b| a == b);
    convert("%y0 = fptosi float %a to i32", |a| (a.abs() < 2e9).then_some(a as i32 as u32));
    convert("%y0 = fptoui float %a to i32", |a| (0.0..4e9).contains(&a).then_some(a as u32));
    convert("%y0 = call i32 @llvm.fptosi.sat.i32.f32(float %a)", |a| Some(a as i32 as u32));
    convert("%y0 = call i32 @llvm.fptoui.sat.i32.f32(float %a)", |a| Some(a as u32));
    integer("%r = sitofp i32 %x0 to float; %y0 = bitcast float %r to i32", |a, _, _| (signed(a) as f32).to_bits());
    integer("%r = uitofp i32 %x0 to float; %y0 = bitcast float %r to i32", |a, _, _| (a as f32).to_bits());
}

#[test]
fn a_branch_without_effects_becomes_a_choice() {
    let body = "%t = icmp ne i32 %x1, 0; br i1 %t, label %yes, label %no; yes:; %q = udiv i32 %x0, %x1; br label %end; \
                no:; %n = xor i32 %x2, -1; br label %end; end:; %y0 = phi i32 [%q, %yes], [%n, %no]";
    integer(body, |a, b, c| a.checked_div(b).unwrap_or(!c));
}
