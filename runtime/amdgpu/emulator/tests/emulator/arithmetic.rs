//! What the forms and modifiers do around a core.

use crate::on;

/// The result in `v1` of an instruction on `v2`, `v3` and `v4`. `v1` starts as 0xaaaabbbb.
fn with_inputs(instruction: &str, inputs: &[u32]) -> String {
    let moves: String =
        inputs.iter().zip(2..).map(|(value, number)| format!("v_mov_b32 v{number}, {value:#x};")).collect();
    format!("v_mov_b32 v1, 0xaaaabbbb; {moves} s_nop 4; {instruction}")
}

#[track_caller]
fn check(cpu: &str, instruction: &str, inputs: &[u32], expected: u32) {
    on(cpu, &with_inputs(instruction, inputs)).gives_all(expected);
}

fn single(value: f32) -> u32 {
    value.to_bits()
}

#[test]
fn source_modifiers() {
    check("gfx900", "v_add_f32 v1, -|v2|, |v3|", &[single(3.0), single(-1.0)], single(-2.0));
    check("gfx900", "v_add_f64 v[2:3], -v[2:3], 1.0; v_mov_b32 v1, v3", &[0, 0x4008_0000], 0xc000_0000);
    check("gfx900", "s_mov_b64 s[2:3], -1; v_cndmask_b32 v1, v2, -v3, s[2:3]", &[0, 1], 0x8000_0001);
}

#[test]
fn clamp_saturates_floats_and_integers() {
    check("gfx900", "v_add_f32 v1, v2, v2 clamp", &[single(0.75)], single(1.0));
    check("gfx900", "v_add_u32 v1, v2, v2 clamp", &[0x9000_0000], u32::MAX);
    check("gfx900", "v_pk_add_f16 v1, v2, v2 clamp", &[0x3c00_bc00], 0x3c00_0000);
    check("gfx900", "v_pk_mad_u16 v1, v2, v2, v3 clamp", &[0x0100_0002, 0x0001_0001], 0xffff_0005);
    check("gfx900", "v_pk_mad_i16 v1, v2, v3, v3 clamp", &[0x0100_0002, 0xff00_ffff], 0x8000_fffd);
}

#[test]
fn the_mode_decides_whether_the_output_modifier_counts() {
    let body = with_inputs("v_add_f32 v1, v2, v2 mul:4", &[single(1.0)]);
    on("gfx900", &body).with("ieee_mode 0; float_denorm_mode_32 0").gives_all(single(8.0));
    on("gfx900", &body).with("ieee_mode 1; float_denorm_mode_32 0").gives_all(single(2.0));
    on("gfx900", &body).with("ieee_mode 0").gives_all(single(2.0));
}

#[test]
fn denormals_follow_the_descriptor_and_the_mode_register() {
    let double = with_inputs("v_add_f32 v1, v2, v2", &[1]);
    on("gfx900", &double).gives_all(2);
    on("gfx900", &double).with("float_denorm_mode_32 0").gives_all(0);
    on("gfx900", &format!("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 0; {double}")).gives_all(0);
    on("gfx1030", &format!("s_denorm_mode 3; {double}")).with("float_denorm_mode_32 0").gives_all(2);
}

#[test]
fn a_16_bit_result_clears_or_keeps_the_other_half() {
    check("gfx803", "v_add_f16 v1, v2, v2", &[0x3c00], 0x4000);
    check("gfx803", "v_fma_f16 v1, v2, v2, v2", &[0x3c00], 0x4000);
    check("gfx900", "v_add_f16 v1, v2, v2", &[0x3c00], 0x4000);
    check("gfx900", "v_add_u16_e64 v1, v2, v2", &[1], 2);
    check("gfx900", "v_fma_f16 v1, v2, v2, v2", &[0x3c00], 0xaaaa_4000);
    check("gfx900", "v_madak_f16 v1, v2, v2, 0x3c00", &[0x3c00], 0xaaaa_4000);
    check("gfx1030", "v_add_f16 v1, v2, v2", &[0x3c00], 0xaaaa_4000);
}

#[test]
fn halves_of_registers() {
    check("gfx900", "v_mad_u16 v1, v2, v2, v2 op_sel:[1,0,1,1]", &[0x0005_0003], 0x0014_bbbb);
    check("gfx1100", "v_add_f16 v1.h, v2.h, v2.l", &[0x4000_3c00], 0x4200_bbbb);
    check("gfx1100", "v_fmac_f16 v2.h, v2.l, v2.l; v_mov_b32 v1, v2", &[0x4000_3c00], 0x4200_3c00);
    check("gfx1100", "v_swap_b16 v1.l, v1.h", &[], 0xbbbb_aaaa);
}

#[test]
fn sdwa() {
    let add = |selects: &str| format!("v_add_u32_sdwa v1, sext(v2), v3 {selects} src0_sel:BYTE_1 src1_sel:WORD_1");
    let inputs = [0x0000_f000, 0x0001_ffff];
    check("gfx900", &add("dst_sel:DWORD"), &inputs, -15i32 as u32);
    check("gfx900", &add("dst_sel:BYTE_1 dst_unused:UNUSED_PAD"), &inputs, 0xf100);
    check("gfx900", &add("dst_sel:BYTE_1 dst_unused:UNUSED_SEXT"), &inputs, 0xffff_f100);
    check("gfx900", &add("dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE"), &inputs, 0xaaaa_f1bb);
}

#[test]
fn packed_arithmetic() {
    check("gfx900", "v_pk_add_u16 v1, v2, v3 op_sel:[1,0] op_sel_hi:[0,0]", &[0x0020_0010, 0x0002_0001], 0x0011_0021);
    check("gfx900", "v_pk_add_f16 v1, v2, 1.0 op_sel_hi:[1,0] neg_hi:[1,0]", &[0x4000_4000], 0xbc00_4200);
    let swapped = "v_pk_add_f32 v[2:3], v[2:3], 1.0 op_sel:[1,0] op_sel_hi:[0,0] neg_lo:[1,0]; v_sub_f32 v1, v2, v3";
    check("gfx90a", swapped, &[single(2.0), single(8.0)], single(-10.0));
}

#[test]
fn mixed_precision() {
    let inputs = [0x4000_3c00, single(3.0)];
    check("gfx906", "v_fma_mix_f32 v1, -v2, v3, 1.0 op_sel:[1,0,0] op_sel_hi:[1,0,0]", &inputs, single(-5.0));
    check("gfx906", "v_fma_mix_f32 v1, v2, v3, 1.0 op_sel_hi:[1,0,1]", &inputs, single(4.0));
    check("gfx906", "v_fma_mixlo_f16 v1, v3, v3, 0", &inputs, 0xaaaa_4880);
    check("gfx906", "v_fma_mixhi_f16 v1, v3, v3, 0 clamp", &inputs, 0x3c00_bbbb);
}

#[test]
fn dot_products() {
    check("gfx906", "v_dot4_i32_i8 v1, v2, v3, 1", &[0xff02_0304, 0x0101_0101], 9);
    check("gfx1100", "v_dot4_i32_iu8 v1, v2, v2, 1 neg_lo:[1,0,0]", &[0xff00_0002], -250i32 as u32);
    check("gfx906", "v_dot2_f32_f16 v1, v2, v2, v3 neg_hi:[1,0,0]", &[0x4000_3c00, single(10.0)], single(7.0));
}

#[test]
fn lane_masks_are_zero_for_inactive_lanes() {
    let body =
        "s_mov_b64 vcc, -1; s_mov_b64 exec, 0xf0; v_cmp_gt_u32 vcc, 6, v0; s_mov_b64 exec, -1; v_mov_b32 v1, vcc_lo";
    on("gfx900", body).gives_all(0x30);
    // A wave of 32 lanes leaves the high half alone.
    on("gfx1030", "s_mov_b32 vcc_hi, 9; v_cmp_gt_u32 vcc_lo, 6, v0; v_mov_b32 v1, vcc_hi").gives_all(9);
}

#[test]
fn a_pair_reads_before_it_writes() {
    check("gfx1100", "v_dual_mov_b32 v2, v3 :: v_dual_mov_b32 v3, v2; v_sub_nc_u32 v1, v2, v3", &[1, 10], 9);
}

#[test]
fn null_reads_as_zero_whatever_is_written() {
    on("gfx1030", "s_mov_b64 null, -1; v_add_co_u32 v1, null, -1, v0; v_mov_b32 v1, null").gives_all(0);
}

#[test]
fn floats_of_a_byte() {
    // gfx942 has a bias of one more than gfx950 and gfx12.
    check("gfx942", "v_cvt_f32_fp8_sdwa v1, v2 src0_sel:BYTE_2", &[0x00c4_0000], single(-1.5));
    check("gfx1200", "v_cvt_f32_fp8 v1, v2 byte_sel:2", &[0x00c4_0000], single(-3.0));
    check("gfx1200", "v_cvt_pk_bf8_f32 v1, v2, -v3 op_sel:[0,0,1]", &[single(1.0), single(1e9)], 0xfc3c_bbbb);
    check("gfx1200", "v_cvt_sr_fp8_f32 v1, v2, v3 byte_sel:1", &[single(1.03125), 0xc000_0000], 0xaaaa_39bb);
    check("gfx1200", "v_dot4_f32_fp8_bf8 v1, v2, v3, 1.0", &[0x3840, 0x3c40], single(6.0));
    check("gfx950", "v_cvt_scalef32_pk_f16_fp4 v1, v2, 4.0 op_sel:[1,0,0]", &[0xf100], 0xce00_4000);
}

#[test]
fn sliding_sums_of_differences() {
    let body = "v_mov_b32 v10, 100; v_mqsad_u32_u8 v[16:19], v[2:3], v4, v[8:11]; v_mov_b32 v1, v18";
    check("gfx900", body, &[0x0403_0201, 0x0807_0605, 0x0100_0101], 100 + 2 + 3 + 5);
}
