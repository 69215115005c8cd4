//! Each fault, beside the nearest code that is right.

use opsmith_amdgpu_emulator::{Argument, Error, Event, Fault, Launch};

use crate::on;

const LDS: &str = "group_segment_fixed_size 256";
const SCRATCH: &str =
    "private_segment_fixed_size 16; user_sgpr_private_segment_buffer 1; system_sgpr_private_segment_wavefront_offset 1";

#[test]
fn a_result_must_be_waited_for() {
    let load = "global_load_dword v2, v15, s[8:9]";
    on("gfx900", &format!("{load}; s_waitcnt vmcnt(0); v_mov_b32 v1, v2")).gives(|lane| 1000 + lane);
    let site = on("gfx900", &format!("{load}; v_mov_b32 v1, v2")).faults(Fault::Timing, "test+0x14");
    assert_eq!(site.to_string(), "  at test+0x1c: v_mov_b32_e32 v1, v2\n  in workgroup 0,0,0, wave 0, lane 0");
    on("gfx900", &format!("{load}; s_waitcnt vmcnt(1); v_mov_b32 v1, v2")).faults(Fault::Timing, "vmcnt(0)");
    on("gfx900", "s_load_dword s2, s[8:9], 0; v_mov_b32 v1, s2").faults(Fault::Timing, "lgkmcnt(0)");
    on("gfx1200", "global_load_b32 v2, v15, s[8:9]; s_wait_dscnt 0; v_mov_b32 v1, v2").faults(Fault::Timing, "loadcnt");
}

#[test]
fn an_indexed_register_must_be_waited_for_too() {
    let load = "global_load_dword v5, v15, s[8:9]";
    on("gfx1030", &format!("{load}; s_mov_b32 m0, 3; v_movrels_b32 v1, v2")).faults(Fault::Timing, "v5");
    on("gfx900", &format!("{load}; s_set_gpr_idx_on 3, gpr_idx(SRC0); v_mov_b32 v1, v2")).faults(Fault::Timing, "v5");
}

#[test]
fn a_hazard_needs_its_wait_states() {
    let kernel = |nops: u32| {
        format!("v_mov_b32 v2, s8; v_readfirstlane_b32 s8, v2; s_nop {nops}; global_load_dword v1, v15, s[8:9]")
    };
    on("gfx900", &kernel(4)).gives(|lane| 1000 + lane);
    on("gfx900", &kernel(3)).faults(Fault::Timing, "hazard");
}

#[test]
fn an_access_outside_a_buffer_names_its_lane() {
    let site = on("gfx900", "global_load_dword v1, v15, s[8:9] offset:1")
        .faults(Fault::Access, "offset 253 is outside argument 0");
    assert_eq!(site.lane, Some(63));
    let site = on("gfx900", "global_store_byte v15, v1, s[8:9] offset:-1")
        .faults(Fault::Access, "a write of 1 byte at offset -1");
    assert_eq!(site.lane, Some(0));
    on("gfx900", "v_mov_b32 v2, 0; v_mov_b32 v3, 0; flat_load_dword v1, v[2:3]")
        .faults(Fault::Access, "outside every buffer");
    on("gfx900", "s_load_dword s2, s[8:9], 256").faults(Fault::Access, "outside argument 0");
    on("gfx900", "s_load_dwordx2 s[2:3], s[8:9], 252").faults(Fault::Access, "outside argument 0");
}

#[test]
fn inactive_lanes_access_nothing() {
    on(
        "gfx900",
        "v_mov_b32 v1, 7; s_mov_b64 exec, 1; global_load_dword v1, v15, s[8:9] offset:252; s_mov_b64 exec, -1",
    )
    .gives(|lane| if lane == 0 { 1063 } else { 7 });
}

#[test]
fn a_lost_carry_leaves_the_buffer() {
    let load = "v_add_u32 v2, s8, v15; v_mov_b32 v3, s9; global_load_dword v1, v[2:3], off";
    on("gfx900", load).items(256).faults(Fault::Access, "outside argument 0");
}

#[test]
fn the_kernarg_segment_is_padded_and_read_only() {
    on("gfx900", "s_load_dword s2, s[0:1], 60; v_mov_b32 v1, 0").gives_all(0);
    on("gfx900", "s_load_dword s2, s[0:1], 64").faults(Fault::Access, "outside the kernarg segment");
    on("gfx900", "v_mov_b32 v2, 0; global_store_dword v2, v1, s[0:1]").faults(Fault::Access, "read-only");
}

#[test]
fn the_lds_has_the_descriptors_size() {
    on("gfx900", "ds_write_b32 v15, v0; ds_read_b32 v1, v15").with(LDS).gives(|lane| lane);
    on("gfx900", "ds_write_b32 v15, v0 offset:4")
        .with(LDS)
        .faults(Fault::Access, "outside the workgroup's LDS, which has 256");
}

#[test]
fn old_processors_limit_lds_addresses() {
    on("gfx803", "s_mov_b32 m0, -1; ds_write_b32 v15, v0; ds_read_b32 v1, v15").with(LDS).gives(|lane| lane);
    on("gfx803", "ds_write_b32 v15, v0").with(LDS).faults(Fault::Access, "not below M0");
    on("gfx803", "s_mov_b32 m0, -1; v_mov_b32 v2, 4; ds_read_b64 v[2:3], v2")
        .with(LDS)
        .faults(Fault::Access, "multiple of 8");
    let negative = "s_mov_b32 m0, -1; v_mov_b32 v2, -4; ds_write_b32 v2, v2 offset:4; ds_read_b32 v1, v2 offset:4";
    on("gfx700", negative).with(LDS).gives_all(-4i32 as u32);
    on("gfx600", negative).with(LDS).faults(Fault::Access, "negative");
}

#[test]
fn scratch_has_the_descriptors_size_and_must_be_set_up() {
    let set_up = "s_add_u32 s0, s0, s7; s_addc_u32 s1, s1, 0";
    let store = |offset: u32| {
        format!(
            "buffer_store_dword v0, off, s[0:3], 0 offset:{offset}; buffer_load_dword v1, off, s[0:3], 0 offset:{offset}"
        )
    };
    on("gfx900", &format!("{set_up}; {}", store(12))).with(SCRATCH).items(128).gives(|item| item);
    on("gfx900", &format!("{set_up}; {}", store(16)))
        .with(SCRATCH)
        .faults(Fault::Access, "outside the lane's scratch memory");
    on("gfx900", &store(0)).with(SCRATCH).faults(Fault::Access, "this wave's scratch memory");
    on("gfx900", "s_mov_b32 s2, 0; scratch_store_dword off, v0, s2")
        .with(SCRATCH)
        .faults(Fault::Access, "FLAT_SCRATCH");
    let negative = format!("{set_up}; v_mov_b32 v2, -4; buffer_store_dword v0, v2, s[0:3], 0 offen offset:4");
    on("gfx803", &negative).with(SCRATCH).faults(Fault::Access, "negative");
}

#[test]
fn a_flat_offset_cannot_change_the_aperture() {
    let body = "s_mov_b64 s[2:3], src_shared_base; s_sub_u32 s3, s3, 1; v_mov_b32 v2, -4; v_mov_b32 v3, s3; flat_load_dword v1, v[2:3] offset:4";
    on("gfx900", body).with(LDS).faults(Fault::Access, "aperture");
}

#[test]
fn misaligned_accesses_that_hardware_gets_wrong() {
    on("gfx900", "s_load_dword s2, s[8:9], 2").faults(Fault::Access, "aligned");
    on("gfx900", "v_mov_b32 v2, 2; global_atomic_add v2, v0, s[8:9]").faults(Fault::Access, "multiple of 4");
    let load = "s_mov_b32 s10, -1; s_mov_b32 s11, 0xf000; buffer_load_dword v1, off, s[8:11], 0 offset:2";
    on("gfx700", load).gives_all(1001 << 16);
    on("gfx600", load).faults(Fault::Access, "multiple of 4");
}

#[test]
fn a_descriptor_needs_a_format() {
    on("gfx700", "s_mov_b32 s10, -1; s_mov_b32 s11, 0; buffer_load_dword v1, off, s[8:11], 0")
        .faults(Fault::Access, "no data format");
}

#[test]
fn the_scalar_cache_does_not_see_vector_stores() {
    let kernel = |between: &str| {
        format!(
            "global_store_dword v15, v0, s[8:9]; s_waitcnt 0; {between}; s_load_dword s2, s[8:9], 12; s_waitcnt 0; v_mov_b32 v1, s2"
        )
    };
    on("gfx900", &kernel("s_dcache_inv")).gives_all(3);
    on("gfx900", &kernel("")).faults(Fault::Access, "scalar cache");
}

#[test]
fn registers_end_where_the_descriptor_says() {
    let few = "next_free_vgpr 16; next_free_sgpr 10";
    on("gfx900", "v_mov_b32 v16, 0").with(few).faults(Fault::Register, "v16 is beyond the 16 registers");
    on("gfx900", "s_mov_b32 s16, 0").with(few).faults(Fault::Register, "s16");
    on("gfx90a", "v_accvgpr_write_b32 a32, 0").faults(Fault::Register, "a32");
    on("gfx803", "s_mov_b32 m0, 14; v_movrels_b32 v1, v2").with(few).faults(Fault::Register, "v16");
    on("gfx900", "s_set_gpr_idx_on 14, gpr_idx(DST); v_mov_b32 v2, 0").with(few).faults(Fault::Register, "v16");
}

#[test]
fn registers_and_memory_start_as_junk() {
    let is_junk = |words: Vec<u32>| words.iter().all(|&word| word != 0) && words[0] != words[1];
    assert!(is_junk(on("gfx900", "").run().unwrap()));
    assert!(is_junk(on("gfx900", "ds_read_b32 v1, v15").with(LDS).run().unwrap()));
    assert!(is_junk(
        on("gfx1100", "scratch_load_b32 v1, off, off").with("private_segment_fixed_size 4").run().unwrap()
    ));
    assert_ne!(on("gfx900", "v_mov_b32 v1, s20").run().unwrap()[0], 0);
}

#[test]
fn what_is_no_instruction() {
    let site = on("gfx900", ".long 0xffffffff").faults(Fault::Instruction, "cannot decode 0xffffffff");
    assert_eq!((site.place.as_str(), site.instruction.as_str()), ("test+0x14", ""));
    on("gfx900", "s_branch 1; v_mov_b32 v1, 0x7e000280").faults(Fault::Instruction, "middle of an instruction");
    on("gfx900", "s_branch 1000").faults(Fault::Instruction, "left the code");
    // v_add_f32_e64 v1, s2, s3
    on("gfx900", ".long 0xd1010001, 0x00000602").faults(Fault::Instruction, "constant bus");
}

#[test]
fn what_the_emulator_cannot_run() {
    on("gfx900", "buffer_load_format_x v1, off, s[8:11], 0").faults(Fault::Unsupported, "cannot run");
    on("gfx900", "ds_read_b32 v1, v15 gds").faults(Fault::Unsupported, "cannot run");
    on("gfx1030", "s_round_mode 1").faults(Fault::Unsupported, "rounds only to the nearest");
    on("gfx900", "s_getreg_b32 s2, hwreg(HW_REG_HW_ID)").faults(Fault::Unsupported, "hardware register");
}

#[test]
fn a_barrier_must_be_able_to_complete() {
    on("gfx1200", "s_barrier_signal -1; s_barrier_wait -1; v_mov_b32 v1, 1").items(64).gives_all(1);
    let only_first_signals =
        "v_readfirstlane_b32 s2, v0; s_cmp_eq_u32 s2, 0; s_cbranch_scc0 1; s_barrier_signal -1; s_barrier_wait -1";
    assert_eq!(on("gfx1200", only_first_signals).items(64).faults(Fault::Barrier, "cannot complete").wave, 1);
    on("gfx1200", "s_barrier_signal -1; s_barrier_signal -1").items(64).faults(Fault::Barrier, "again");
}

#[test]
fn a_barrier_does_not_wait_for_a_wave_that_has_ended() {
    on(
        "gfx900",
        "v_readfirstlane_b32 s2, v0; s_cmp_eq_u32 s2, 0; s_cbranch_scc1 1; s_endpgm; s_barrier; v_mov_b32 v1, 1",
    )
    .items(128)
    .gives(|item| if item < 64 { 1 } else { 1000 + item });
}

#[test]
fn an_endless_loop_meets_the_step_limit() {
    on("gfx900", "s_branch -1").faults(Fault::StepLimit, "100000 steps");
}

#[test]
fn a_trap_stops_the_kernel() {
    let cause = |cpu, body| match on(cpu, body).run() {
        Err(Error::Trap { cause, .. }) => cause,
        other => panic!("{other:?}"),
    };
    assert_eq!(cause("gfx900", "s_trap 2"), "llvm.trap");
    assert_eq!(cause("gfx900", "s_trap 9"), "trap number 9");
    assert_eq!(cause("gfx1100", "s_trap 2; s_sethalt 5"), "llvm.trap");
}

#[test]
fn a_trap_must_follow_the_handlers_abi() {
    on("gfx803", "s_trap 2").faults(Fault::TrapAbi, "queue pointer");
    on("gfx1100", "s_trap 2").faults(Fault::TrapAbi, "halt itself");
}

#[test]
fn a_debug_trap_is_reported_and_the_wave_goes_on() {
    let (mut arguments, mut seen) = ([Argument::Buffer(vec![0; 4])], Vec::new());
    let mut observer = |event: Event<'_>| {
        if let Event::DebugTrap(site) = event {
            seen.push(site.instruction.clone());
        }
    };
    let program = on("gfx900", "s_trap 3; v_mov_b32 v1, 7").program();
    program.run_observed(&Launch::new([1; 3], [1; 3]), &mut arguments, &mut observer).unwrap();
    assert_eq!((seen, arguments[0].buffer()), (vec!["s_trap 3".to_owned()], Some(&[7, 0, 0, 0][..])));
}

#[test]
fn a_wide_flat_atomic_cannot_reach_scratch() {
    let body =
        "s_mov_b64 s[2:3], src_private_base; v_mov_b32 v2, 0; v_mov_b32 v3, s3; flat_atomic_add_u64 v[2:3], v[2:3]";
    on("gfx1100", body).with("private_segment_fixed_size 8").faults(Fault::Access, "64 bits");
}
