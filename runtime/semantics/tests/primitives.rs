//! The primitives against known values and against the host's own arithmetic.

use opsmith_semantics::Type::{BF16, F16, F32, F64, Int};
use opsmith_semantics::*;

fn context(result: Type, operand: Type) -> Context {
    Context { result, operand, mode: Mode::IEEE }
}

#[track_caller]
fn check(name: &str, result: Type, operand: Type, operands: &[u64], expected: u64) {
    let got = primitive(name).unwrap()(context(result, operand), operands);
    assert_eq!(got, expected, "{name} {operands:x?} gave {got:#x}");
}

fn random(state: &mut u64) -> u64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    *state ^ (*state >> 29)
}

#[test]
fn byte_arithmetic_equals_the_hosts() {
    let (byte, flag) = (context(Int(8), Int(8)), context(Int(1), Int(8)));
    for (a, b) in (0..=255u8).flat_map(|a| (0..=255u8).map(move |b| (a, b))) {
        let (x, y, sa, sb) = (u64::from(a), u64::from(b), a as i8, b as i8);
        assert_eq!(sadd_sat(byte, x, y), u64::from(sa.saturating_add(sb) as u8));
        assert_eq!(ssub_sat(byte, x, y), u64::from(sa.saturating_sub(sb) as u8));
        assert_eq!(uadd_sat(byte, x, y), u64::from(a.saturating_add(b)));
        assert_eq!(smulh(byte, x, y), u64::from(((i16::from(sa) * i16::from(sb)) >> 8) as u8));
        assert_eq!(fshl(byte, x, x, y), u64::from(a.rotate_left(b.into())));
        assert_eq!(fshr(byte, x, x, y), u64::from(a.rotate_right(b.into())));
        assert_eq!(ashr_masked(byte, x, y), u64::from(sa.wrapping_shr(b.into()) as u8));
        assert_eq!(uadd_overflow(flag, x, y) == 1, a.checked_add(b).is_none());
        assert_eq!(sadd_overflow(flag, x, y) == 1, sa.checked_add(sb).is_none());
        assert_eq!(ssub_overflow(flag, x, y) == 1, sa.checked_sub(sb).is_none());
        assert_eq!(umul_overflow(flag, x, y) == 1, a.checked_mul(b).is_none());
        assert_eq!(smul_overflow(flag, x, y) == 1, sa.checked_mul(sb).is_none());
    }
}

#[test]
fn fields_and_bytes() {
    let word = Int(32);
    check("extract_signed", word, word, &[0xf00, 8, 4], 0xffff_ffff);
    check("extract_signed", word, word, &[0xf00, 8, 0], 0);
    check("extract_signed", word, word, &[0x8000_0000, 28, 8], 0xffff_fff8);
    check("extract_unsigned", Int(64), word, &[u64::MAX, 60, 127], 0xf);
    check("amdgcn_perm", word, word, &[0x8877_6655, 0x4433_2211, 0x0b0c_0400], 0xff00_5511);
    check("whole_quads", word, word, &[0x0201], 0x0f0f);
    check("dot_fields", Int(64), word, &[0xff02, 0x0303, 8, 1], 3);
}

#[test]
fn every_half_survives_a_round_trip_and_ties_go_to_even() {
    for bits in 0..0x7c00 {
        let (value, next) = (F16.to_f64(bits), if bits == 0x7bff { 65536.0 } else { F16.to_f64(bits + 1) });
        let middle = (value + next) / 2.0;
        assert_eq!(F16.nearest(value), bits);
        assert_eq!(F16.nearest(middle), bits + (bits & 1));
        assert_eq!(F16.nearest(-middle.next_up()), 0x8000 + bits + 1);
        assert_eq!(fptrunc_toward_zero(context(F16, F64), middle.next_up().to_bits()), bits);
    }
}

#[test]
fn nothing_is_rounded_twice() {
    check("uitofp", F32, Int(64), &[(1 << 63) + (1 << 39) + 1], 0x5f00_0001);
    check("sitofp", BF16, Int(64), &[(1 << 62) + (1 << 54) + 1], 0x5e81);
    check("ldexp", F64, Int(32), &[0x3ff0_0000_0000_0001, -1075i32 as u32 as u64], 1);
    // 1.5 * 1.0078125 is a tie in bf16, which the tiny addend breaks.
    check("fma", BF16, BF16, &[0x3fc0, 0x3f81, 0x8080], 0x3fc1);
}

#[test]
fn the_mode_is_obeyed() {
    let flushing = Context { mode: Mode { f32: Denormals::FLUSH, ieee: false, ..Mode::IEEE }, ..context(F32, F32) };
    let (one, signalling) = (0x3f80_0000, 0x7f80_0001);
    assert_eq!(fadd(context(F32, F32), 1, 1), 2);
    assert_eq!(fadd(flushing, 1, 1), 0);
    assert_eq!(minnum(flushing, signalling, one), one);
    check("minnum", F32, F32, &[signalling, one], 0x7fc0_0000);
    check("minnum", F32, F32, &[0, 0x8000_0000], 0x8000_0000);
    check("fmad_ftz", F32, F32, &[1, one, 0], 0);
    check("rcp", F32, F32, &[0x0040_0000], 0x7f80_0000);
    check("fract", F32, F32, &[0x8000_0001], one - 1);
    check("amdgcn_trig_preop", F64, Int(32), &[0, 0], 0x3fe4_5f30_6dc9_c882);
}

/// The sequence that compilers emit for a correctly rounded division.
fn divide(ty: Type, n: u64, d: u64) -> u64 {
    let cx = context(ty, ty);
    let (below, above) = (div_scale(cx, d, d, n), div_scale(cx, n, d, n));
    let minus = fneg(cx, below);
    let refine = |r| fma(cx, fma(cx, minus, r, ty.nearest(1.0)), r, r);
    let r = refine(rcp(cx, below));
    let r = if ty == F64 { refine(r) } else { r };
    let q = fmul(cx, above, r);
    let q = if ty == F64 { q } else { fma(cx, fma(cx, minus, q, above), r, q) };
    let q = amdgcn_div_fmas(cx, fma(cx, minus, q, above), r, q, div_scale_flag(context(Int(1), ty), n, d, n));
    amdgcn_div_fixup(cx, q, d, n)
}

#[test]
fn the_division_steps_round_correctly() {
    let mut state = 1;
    for ty in [F32, F64] {
        let infinity = ty.nearest(f64::INFINITY);
        let edges = [0, 1, 3, infinity, infinity - 1, infinity + 1, ty.nearest(1.0), ty.nearest(2.0), ty.nearest(-3.0)];
        let mut pick = || match random(&mut state) % 8 {
            0 => edges[random(&mut state) as usize % edges.len()],
            1 => (random(&mut state) & ty.mask()) >> (random(&mut state) % 16),
            _ => random(&mut state) & ty.mask(),
        };
        for _ in 0..200_000 {
            let (n, d) = (pick(), pick());
            assert_eq!(divide(ty, n, d), fdiv(context(ty, ty), n, d), "{n:#x} / {d:#x}");
        }
    }
}
