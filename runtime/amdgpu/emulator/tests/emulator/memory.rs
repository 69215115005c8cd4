//! Addressing, narrow accesses and atomics.

use crate::on;

const LDS: &str = "group_segment_fixed_size 1024";

#[test]
fn narrow_loads() {
    // The word at offset 0 is 1000, or 0x3e8.
    let load = |cpu, instruction: &str, expected| {
        on(cpu, &format!("v_mov_b32 v1, 0x11112222; v_mov_b32 v2, 0; {instruction} v1, v2, s[8:9]"))
            .gives_all(expected);
    };
    load("gfx900", "global_load_ubyte", 0xe8);
    load("gfx900", "global_load_sbyte", 0xffff_ffe8);
    load("gfx900", "global_load_sbyte_d16", 0x1111_ffe8);
    load("gfx900", "global_load_short_d16_hi", 0x03e8_2222);
    // With error correction, which may be on here, the other half is lost.
    load("gfx906", "global_load_short_d16_hi", 0x03e8_0000);
    on("gfx1200", "s_load_i8 s2, s[8:9], 0; s_wait_kmcnt 0; v_mov_b32 v1, s2").gives_all(0xffff_ffe8);
}

#[test]
fn a_descriptor_bounds_its_buffer_word_by_word() {
    let body = "s_mov_b32 s10, 40; s_mov_b32 s11, 0xf000; buffer_load_dwordx2 v[2:3], v15, s[8:11], 0 offen; s_waitcnt 0; v_add_u32 v1, v2, v3";
    let word = |index| if index < 10 { 1000 + index } else { 0 };
    on("gfx900", body).gives(|lane| word(lane) + word(lane + 1));
}

#[test]
fn two_offsets() {
    let body = "ds_write2st64_b32 v15, v0, v15 offset0:1 offset1:2; ds_read2_b32 v[2:3], v15 offset0:128 offset1:64; s_waitcnt 0; v_sub_u32 v1, v2, v3";
    on("gfx900", body).with(LDS).gives(|lane| 3 * lane);
}

#[test]
fn atomics_go_lane_by_lane() {
    let zero = "v_mov_b32 v2, 0; v_mov_b32 v3, 1; ds_write_b32 v2, v2";
    on("gfx900", &format!("{zero}; ds_add_rtn_u32 v1, v2, v3")).with(LDS).gives(|lane| lane);
    // gfx11 swaps the two operands.
    on("gfx900", &format!("{zero}; ds_cmpst_rtn_b32 v1, v2, v2, v3")).with(LDS).gives(|lane| lane.min(1));
    on("gfx1100", &format!("{zero}; ds_cmpstore_rtn_b32 v1, v2, v3, v2")).with(LDS).gives(|lane| lane.min(1));
    let swap = "v_mov_b32 v2, 5; v_mov_b32 v3, 1002; global_atomic_cmpswap v15, v[2:3], s[8:9]; s_waitcnt 0; global_load_dword v1, v15, s[8:9]";
    on("gfx900", swap).gives(|lane| if lane == 2 { 5 } else { 1000 + lane });
}

#[test]
fn a_flat_access_reaches_each_lanes_own_aperture() {
    let body = "s_mov_b64 s[2:3], src_shared_base; s_mov_b64 s[4:5], src_private_base
        v_mov_b32 v2, 0; v_mov_b32 v3, s5; v_cmp_gt_u32 vcc_lo, 1, v0; v_cndmask_b32 v3, v3, s3, vcc_lo
        v_mov_b32 v4, 9; scratch_store_b32 off, v0, off; ds_store_b32 v15, v4; s_wait_idle; flat_load_b32 v1, v[2:3]";
    on("gfx1100", body)
        .with("group_segment_fixed_size 128; private_segment_fixed_size 4")
        .gives(|lane| if lane == 0 { 9 } else { lane });
}

#[test]
fn waves_meet_at_a_barrier() {
    let body = "ds_write_b32 v15, v0; s_waitcnt 0; s_barrier; v_sub_u32 v2, 1020, v15; ds_read_b32 v1, v2";
    on("gfx900", body).with(LDS).items(256).gives(|item| 255 - item);
}

#[test]
fn a_wave_can_spin_until_a_later_one_writes() {
    let body = "v_mov_b32 v2, 0; v_mov_b32 v3, 42; v_readfirstlane_b32 s2, v0; s_cmp_eq_u32 s2, 0; s_cbranch_scc1 spin; ds_write_b32 v2, v3
        spin: ds_read_b32 v1, v2; s_waitcnt 0; v_cmp_ne_u32 vcc, 42, v1; s_cbranch_vccnz spin";
    on("gfx900", body).with(LDS).items(128).gives_all(42);
}

#[test]
fn lanes_may_read_different_buffers() {
    // The odd lanes read the kernarg segment, which starts with the buffer's address.
    let body = "v_and_b32 v4, 1, v0; v_cmp_eq_u32 vcc_lo, 1, v4; v_mov_b32 v2, s8; v_mov_b32 v3, s9
        v_cndmask_b32 v2, v2, s0, vcc_lo; v_cndmask_b32 v3, v3, s1, vcc_lo; global_load_dword v2, v[2:3], off
        s_waitcnt 0; v_cndmask_b32 v4, 0, s8, vcc_lo; v_sub_nc_u32 v1, v2, v4";
    on("gfx1030", body).gives(|lane| if lane % 2 == 0 { 1000 } else { 0 });
}

#[test]
fn addresses_made_from_m0() {
    let start = "s_mov_b32 m0, 16; s_nop 0";
    on("gfx942", &format!("{start}; global_load_lds_dword v15, s[8:9]; s_waitcnt 0; ds_read_b32 v1, v15 offset:16"))
        .with(LDS)
        .gives(|lane| 1000 + lane);
    on("gfx900", &format!("{start}; ds_write_addtid_b32 v0 offset:4; ds_read_b32 v1, v15 offset:20"))
        .with(LDS)
        .gives(|lane| lane);
    on("gfx900", &format!("{start}; v_mov_b32 v2, 16; ds_write_b32 v2, v2; ds_append v3; ds_consume v1"))
        .with(LDS)
        .gives_all(80);
}

#[test]
fn a_64_bit_buffer_address_wraps_at_48_bits() {
    let body = "s_mov_b64 s[4:5], -4; s_mov_b32 s6, 0; s_mov_b32 s7, 0xf000; v_mov_b32 v2, s8; v_mov_b32 v3, s9
        buffer_load_dword v1, v[2:3], s[4:7], 0 addr64 offset:12";
    on("gfx600", body).gives_all(1002);
}
