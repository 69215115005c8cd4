//! Matrix products, against the layouts in AMD's manuals.

use opsmith_semantics::Type;

use crate::on;

/// Sets the VGPRs from `first` on to each lane's elements, which have so many bits.
fn fill(first: u32, lanes: u32, count: u32, bits: u32, element: impl Fn(u32, u32) -> u64) -> String {
    let word = |lane, index| {
        (0..32 / bits).map(|at| (element(lane, index * 32 / bits + at) & ((1 << bits) - 1)) << (at * bits)).sum::<u64>()
    };
    let write = |at: u32| {
        let (lane, register, value) = (at % lanes, first + at / lanes, word(at % lanes, at / lanes));
        match lanes {
            32 => format!("v_writelane_b32 v{register}, {value:#x}, {lane};"),
            _ => format!("s_mov_b32 s2, {value:#x}; v_writelane_b32 v{register}, s2, {lane};"),
        }
    };
    (0..lanes * count * bits / 32).map(write).collect()
}

fn left(i: u32, k: u32) -> i32 {
    ((i * 7 + k * 3) % 11) as i32 - 5
}

fn right(k: u32, j: u32) -> i32 {
    ((k * 5 + j * j) % 13) as i32 - 6
}

fn product(depth: u32, i: u32, j: u32) -> i32 {
    (0..depth).map(|k| left(i, k) * right(k, j)).sum()
}

fn half(value: i32) -> u64 {
    Type::F16.nearest(value.into())
}

/// Puts the factors in `v16` and `v24` on. `place` gives a lane's row or column, and the depth of its element.
fn factors(lanes: u32, count: u32, bits: u32, encode: fn(i32) -> u64, place: fn(u32, u32) -> (u32, u32)) -> String {
    let a = fill(16, lanes, count, bits, |lane, item| encode(left(place(lane, item).0, place(lane, item).1)));
    a + &fill(24, lanes, count, bits, |lane, item| encode(right(place(lane, item).1, place(lane, item).0)))
}

const WAIT: &str = "s_nop 7; s_nop 7; s_nop 7";

#[test]
fn mfma() {
    let halves = factors(64, 4, 16, half, |lane, item| (lane % 32, lane / 32 * 4 + item));
    let body = format!(
        "{halves} {WAIT}; v_mfma_f32_32x32x8f16 a[0:15], v[16:17], v[24:25], 1.0; {WAIT}; v_accvgpr_read_b32 v1, a6"
    );
    on("gfx90a", &body).gives(|lane| (product(8, 8 + lane / 32 * 4 + 2, lane % 32) as f32 + 1.0).to_bits());

    let bytes = factors(64, 8, 8, |value| value as u64, |lane, item| (lane % 16, lane / 16 * 8 + item));
    let body =
        format!("{bytes} {WAIT}; v_mfma_i32_16x16x32_i8 v[4:7], v[16:17], v[24:25], 0; {WAIT}; v_mov_b32 v1, v7");
    on("gfx942", &body).gives(|lane| product(32, lane / 16 * 4 + 3, lane % 16) as u32);
}

#[test]
fn wmma_with_repeated_factors() {
    let halves = factors(32, 16, 16, half, |lane, item| (lane % 16, item));
    let body = format!("{halves} v_wmma_f32_16x16x16_f16 v[32:39], v[16:23], v[24:31], 0; v_mov_b32 v1, v35");
    on("gfx1100", &body).gives(|lane| (product(16, 6 + lane / 16, lane % 16) as f32).to_bits());
    let body = format!(
        "{halves} v_mov_b32 v35, 7; v_wmma_f16_16x16x16_f16 v[32:39], v[16:23], v[24:31], 0 op_sel:[0,0,1]; v_mov_b32 v1, v35"
    );
    on("gfx1100", &body).gives(|lane| (half(product(16, 6 + lane / 16, lane % 16)) as u32) << 16 | 7);
}

#[test]
fn wmma_with_distributed_factors() {
    let bytes = factors(32, 8, 8, |value| value as u64, |lane, item| (lane % 16, lane / 16 * 8 + item));
    let body =
        format!("{bytes} v_wmma_i32_16x16x16_iu8 v[32:39], v[16:17], v[24:25], 2 neg_lo:[1,1,0]; v_mov_b32 v1, v35");
    on("gfx1200", &body).gives(|lane| (product(16, lane / 16 * 8 + 3, lane % 16) + 2) as u32);
}

#[test]
fn a_wmma_needs_the_whole_wave() {
    on("gfx1200", "s_mov_b32 exec_lo, 1; v_wmma_i32_16x16x16_iu8 v[32:39], v[16:17], v[24:25], 0")
        .faults(opsmith_amdgpu_emulator::Fault::Instruction, "every lane");
}
