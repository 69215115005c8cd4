//! Arguments, limits, statistics and traces.

use opsmith_amdgpu_emulator::{Argument, Error, Event, Launch, Program};

use crate::{code_object, on};

/// Copies its kernarg segment to its first argument, a word for each work-item.
fn copy_arguments() -> Program {
    let text = "
        .text
        .p2align 8
        copy:
          s_load_dwordx2 s[2:3], s[0:1], 0
          v_lshlrev_b32 v0, 2, v0
          global_load_dword v1, v0, s[0:1]
          s_waitcnt 0
          global_store_dword v0, v1, s[2:3]
          s_endpgm
        .rodata
        .p2align 6
        .amdhsa_kernel copy
          .amdhsa_group_segment_fixed_size 20
          .amdhsa_user_sgpr_kernarg_segment_ptr 1
          .amdhsa_next_free_vgpr 2
          .amdhsa_next_free_sgpr 4
        .end_amdhsa_kernel
        .amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: copy
    .symbol: copy.kd
    .max_flat_workgroup_size: 64
    .args:
      - { .name: out, .offset: 0, .size: 8, .value_kind: global_buffer, .address_space: global }
      - { .offset: 8, .size: 4, .value_kind: by_value }
      - { .offset: 12, .size: 4, .value_kind: dynamic_shared_pointer, .address_space: local, .pointee_align: 16 }
      - { .offset: 16, .size: 4, .value_kind: hidden_block_count_y }
      - { .offset: 20, .size: 4, .value_kind: hidden_dynamic_lds_size }
        .end_amdgpu_metadata
    ";
    Program::load(&code_object("gfx900", "", text)).unwrap()
}

fn usual_arguments() -> Vec<Argument> {
    vec![Argument::Buffer(vec![0; 24]), Argument::from(-2i32), Argument::from(100u32)]
}

#[track_caller]
fn refusal(launch: Launch<'_>, mut arguments: Vec<Argument>) -> String {
    match copy_arguments().run(&launch, &mut arguments) {
        Err(Error::Launch(message)) => message,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_metadata_places_the_arguments() {
    let mut arguments = usual_arguments();
    copy_arguments().run(&Launch::new([1, 3, 1], [6, 1, 1]), &mut arguments).unwrap();
    let words: Vec<i32> =
        arguments[0].buffer().unwrap().as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect();
    assert_eq!(words[2..], [-2, 32, 3, 112]);
}

#[test]
fn arguments_must_suit_the_parameters() {
    let changed = |index: usize, argument: Argument| {
        let mut arguments = usual_arguments();
        arguments[index] = argument;
        refusal(Launch::new([1; 3], [1; 3]), arguments)
    };
    assert_eq!(refusal(Launch::new([1; 3], [1; 3]), Vec::new()), "`copy` takes 3 arguments, not 0");
    assert_eq!(
        changed(0, 1.5f64.into()),
        "argument 0 (`out`) must be a buffer or an address, and is a value of 8 bytes"
    );
    assert_eq!(changed(1, 1u64.into()), "argument 1 must be a value of 4 bytes, and is an integer of 8 bytes");
    assert_eq!(changed(2, 65536u32.into()), "a workgroup needs 65568 bytes of LDS, and gfx900 has 65536");
    assert!(changed(0, Argument::Buffer(vec![0; Program::MAX_MEMORY + 1])).contains("the emulator takes at most"));
}

#[test]
fn a_launch_has_limits() {
    let refused = |grid, block| refusal(Launch::new(grid, block), usual_arguments());
    assert_eq!(refused([1, 0, 1], [1; 3]), "a grid or a block has a size of zero");
    assert_eq!(refused([1; 3], [13, 5, 1]), "the block has 65 work-items, and `copy` allows at most 64");
    assert!(refused([u32::MAX; 3], [1; 3]).contains("the emulator runs at most 16777216"));
    let mut launch = Launch::new([1; 3], [1; 3]);
    launch.kernel = Some("paste");
    assert_eq!(refusal(launch, usual_arguments()), "there is no kernel `paste`, only copy");
    let greedy = on("gfx1100", "").with("private_segment_fixed_size 0x7fffffff").run();
    assert!(matches!(greedy, Err(Error::Launch(message)) if message.contains("scratch memory")));
    assert!(matches!(Program::load(b"not a code object"), Err(Error::Object(_))));
}

#[test]
fn statistics_leave_out_waits_and_count_their_time() {
    let stats = copy_arguments().run(&Launch::new([2, 1, 1], [1; 3]), &mut usual_arguments()).unwrap();
    // The vector load issues in cycle 3, and two instructions follow the wait.
    assert_eq!((stats.instructions, stats.steps, stats.cycles), (2 * 5, 2 * 6, 2 * (3 + 400 + 2)));
}

#[test]
fn a_trace_shows_what_changes() {
    let mut launch = Launch::new([1; 3], [3, 1, 1]);
    launch.trace = true;
    let mut lines = Vec::new();
    let mut observer = |event: Event<'_>| {
        if let Event::Step { site, changes } = event {
            lines.push(format!("{}: {changes}", site.instruction));
        }
    };
    let program = on("gfx900", "s_and_b32 s20, 1, 2; s_mov_b64 exec, -1; v_mov_b32 v1, 5; s_mov_b64 exec, 1").program();
    program.run_observed(&launch, &mut [Argument::Buffer(vec![0; 4])], &mut observer).unwrap();
    assert_eq!(lines[4], "s_and_b32 s20, 1, 2: s20=0x0 scc=0x0");
    assert_eq!(lines[6], "v_mov_b32_e32 v1, 5: v1=[0x5*64]");
}

#[test]
fn ids_arrive_packed_or_apart() {
    let run = |cpu, body| {
        let mut arguments = [Argument::Buffer(vec![0; 4])];
        let program = on(cpu, body)
            .with("system_vgpr_workitem_id 2; system_sgpr_workgroup_id_y 1; system_sgpr_workgroup_id_z 1")
            .program();
        // Every work-item writes the same word, and the last one stays.
        program.run(&Launch::new([2, 3, 4], [2, 3, 5]), &mut arguments).unwrap();
        u32::from_le_bytes(arguments[0].buffer().unwrap().try_into().unwrap())
    };
    assert_eq!(run("gfx900", "v_mov_b32 v15, 0; v_lshl_add_u32 v1, v2, 4, v1; v_lshl_add_u32 v1, v1, 4, v0"), 0x421);
    assert_eq!(run("gfx1100", "v_mov_b32 v15, 0; v_mov_b32 v1, v0"), 4 << 20 | 2 << 10 | 1);
    assert_eq!(
        run("gfx900", "v_mov_b32 v15, 0; s_lshl4_add_u32 s3, s4, s3; s_lshl4_add_u32 s2, s3, s2; v_mov_b32 v1, s2"),
        0x321
    );
    assert_eq!(run("gfx1200", "v_mov_b32 v15, 0; s_lshl4_add_u32 s2, ttmp7, ttmp9; v_mov_b32 v1, s2"), 0x30_0021);
}
