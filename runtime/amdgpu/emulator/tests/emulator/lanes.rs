//! Instructions that reach other lanes, or registers by number.

use crate::on;

const OLD: u32 = 0x777;

#[track_caller]
fn dpp(cpu: &str, control: &str, source: impl Fn(u32) -> Option<u32>) {
    on(cpu, &format!("v_mov_b32 v1, {OLD}; s_nop 4; v_mov_b32_dpp v1, v0 {control}"))
        .gives(|lane| source(lane).unwrap_or(OLD));
}

#[test]
fn dpp_patterns() {
    dpp("gfx900", "quad_perm:[1,1,3,0]", |lane| Some(lane / 4 * 4 + [1, 1, 3, 0][lane as usize % 4]));
    dpp("gfx900", "row_shr:3", |lane| (lane % 16 >= 3).then(|| lane - 3));
    dpp("gfx900", "row_shl:2 bound_ctrl:1", |lane| Some(if lane % 16 < 14 { lane + 2 } else { 0 }));
    dpp("gfx900", "row_ror:1", |lane| Some(if lane % 16 == 0 { lane + 15 } else { lane - 1 }));
    dpp("gfx900", "wave_shr:1", |lane| lane.checked_sub(1));
    dpp("gfx900", "row_mirror", |lane| Some(lane / 16 * 16 + 15 - lane % 16));
    dpp("gfx900", "row_bcast:15 row_mask:0xa", |lane| [None, Some(15), None, Some(47)][lane as usize / 16]);
    dpp("gfx900", "row_bcast:31 row_mask:0xc bank_mask:0x1", |lane| (lane >= 32 && lane % 16 < 4).then_some(31));
    dpp("gfx1030", "row_share:5", |lane| Some(lane / 16 * 16 + 5));
    dpp("gfx1030", "row_xmask:9", |lane| Some(lane ^ 9));
    dpp("gfx1030", "dpp8:[7,6,5,4,3,2,1,0]", |lane| Some(lane ^ 7));
}

#[test]
fn dpp_reads_an_inactive_lane_only_when_told() {
    let kernel = |more: &str| {
        format!(
            "v_mov_b32 v1, {OLD}; s_mov_b32 exec_lo, 1; v_mov_b32_dpp v1, v0 row_shl:1 {more}; s_mov_b32 exec_lo, -1"
        )
    };
    on("gfx1030", &kernel("")).gives_all(OLD);
    on("gfx1030", &kernel("fi:1")).gives(|lane| if lane == 0 { 1 } else { OLD });
}

#[test]
fn single_lanes() {
    on("gfx900", "v_readlane_b32 s2, v15, 37; v_mov_b32 v1, v0; v_writelane_b32 v1, s2, 3")
        .gives(|lane| if lane == 3 { 148 } else { lane });
    on("gfx900", "s_mov_b64 exec, 48; v_readfirstlane_b32 s2, v0; s_mov_b64 exec, -1; v_mov_b32 v1, s2").gives_all(4);
    on("gfx900", "s_mov_b32 s2, 0x55555555; v_mbcnt_lo_u32_b32 v1, s2, 0; v_mbcnt_hi_u32_b32 v1, s2, v1")
        .gives(|lane| lane.div_ceil(2));
}

#[test]
fn permutes() {
    on("gfx900", "ds_bpermute_b32 v1, v15, v0 offset:8").gives(|lane| (lane + 2) % 64);
    on("gfx900", "ds_permute_b32 v1, v15, v0 offset:8").gives(|lane| (lane + 62) % 64);
    on("gfx1030", "ds_bpermute_b32 v1, v15, v0 offset:8")
        .with("wavefront_size32 0")
        .items(64)
        .gives(|lane| lane / 32 * 32 + (lane + 2) % 32);
    on("gfx900", "ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,4)").gives(|lane| lane ^ 4);
    on("gfx900", "ds_swizzle_b32 v1, v0 offset:swizzle(QUAD_PERM,3,2,1,0)").gives(|lane| lane ^ 3);
    on("gfx1030", "s_mov_b32 s2, 0x89abcdef; s_mov_b32 s3, 0x01234567; v_permlanex16_b32 v1, v0, s2, s3")
        .gives(|lane| 31 - lane);
    on("gfx1100", "v_permlane64_b32 v1, v0").with("wavefront_size32 0").items(64).gives(|lane| lane ^ 32);
}

#[test]
fn registers_by_number() {
    on("gfx803", "s_mov_b32 m0, 13; v_movrels_b32 v1, v2").gives(|lane| 4 * lane);
    on("gfx803", "s_mov_b32 m0, 1; v_movreld_b32 v0, v15").gives(|lane| 4 * lane);
    on("gfx803", "s_mov_b32 s15, 6; s_mov_b32 m0, 3; s_nop 0; s_movrels_b32 s2, s12; v_mov_b32 v1, s2").gives_all(6);
    on("gfx900", "s_set_gpr_idx_on 13, gpr_idx(SRC1); v_add_u32 v1, v0, v2; s_set_gpr_idx_off").gives(|lane| 5 * lane);
}

#[test]
fn exchanges() {
    let swapped = "v_mov_b32 v1, v0; v_mov_b32 v2, v15; s_nop 4; v_permlane16_swap_b32 v1, v2";
    on("gfx950", swapped).gives(|lane| if lane & 16 == 0 { lane } else { 4 * (lane - 16) });
    on("gfx1030", "v_mov_b32 v5, 9; s_mov_b32 m0, 0x30001; v_swaprel_b32 v2, v0").gives_all(9);
}
