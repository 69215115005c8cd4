use opsmith::emulator::Error;

use crate::harness::*;

const TRAP: &str = "define amdgpu_kernel void @k() {\n call void @llvm.trap()\n ret void\n}";
const DEBUG_TRAP: &str = "define amdgpu_kernel void @k() {\n call void @llvm.debugtrap()\n ret void\n}";

fn guarded(intrinsic: &str) -> String {
    kernel(&format!(
        "%bad = icmp eq i32 %x, %n
         br i1 %bad, label %stop, label %go
       stop:
         call void @llvm.{intrinsic}()
         br label %go
       go:
         %y = add i32 %x, %id
         store i32 %y, ptr addrspace(1) %address"
    ))
}

#[test]
fn both_traps_select_to_the_one_pseudo() {
    assert_in_order(&printed_after("select", TRAP, "gfx900"), &["S_TRAP_PSEUDO 1"]);
    assert_in_order(&printed_after("select", DEBUG_TRAP, "gfx900 -trap-handler"), &["S_TRAP_PSEUDO 2"]);
}

#[test]
fn the_shipped_abi_has_the_numbers_of_todays_runtimes() {
    assert_in_order(&assembly(TRAP, "gfx900"), &["!v0", "!s[0:1]", "s_trap 2", "TRAP_HANDLER: 0"]);
    assert_in_order(&assembly(DEBUG_TRAP, "gfx803"), &["!s[0:1]", "s_trap 3"]);
}

#[test]
fn the_legacy_abi_sets_v0_and_then_the_queue() {
    let before = ["enable_trap_handler = 1", "v_mov_b32_e32 v0, 1", "s_mov_b64 s[0:1], s[4:5]"];
    assert_in_order(&assembly(TRAP, ""), &[&before[..], &["s_trap 1"]].concat());
    assert_in_order(&assembly(DEBUG_TRAP, "gfx900 +legacy-trap-abi v2"), &[&before[..], &["s_trap 2"]].concat());
}

#[test]
fn before_gfx9_the_handler_gets_the_queue() {
    assert_in_order(&assembly(TRAP, "gfx803"), &["s_load_dwordx2", "0xc8", "s_trap 2", "hidden_queue_ptr"]);
    assert_in_order(&assembly(TRAP, "gfx803 v2"), &["enable_sgpr_queue_ptr = 1", "s[0:1], s[4:5]", "s_trap 2"]);
}

#[test]
fn without_a_handler_a_trap_ends_the_wave_and_a_debug_trap_warns() {
    for target in ["gfx900 -trap-handler", "gfx900 amdgcn-unknown-mesa3d +trap-handler", "gfx900 amdgcn--amdpal"] {
        assert_in_order(&assembly(TRAP, target), &["k:", "!s_trap"]);
        assert_in_order(&assembly(DEBUG_TRAP, target), &["k:", "!s_trap", "s_nop", "s_endpgm"]);
        let warnings = compile(DEBUG_TRAP, &options(target)).warnings;
        let messages: Vec<_> = warnings.iter().map(|warning| &warning.message).collect();
        assert_eq!(messages, ["<unknown>:0:0: in function k void (): debugtrap handler not supported"]);
    }
}

#[test]
fn unreachable_traps_only_on_request() {
    let ir = "define amdgpu_kernel void @k() {\n unreachable\n}";
    assert_in_order(&assembly(ir, "gfx900"), &["!s_trap"]);
    assert_in_order(&assembly(ir, "gfx900 trap-unreachable"), &["s_trap 2"]);
}

#[test]
fn gfx110x_halts_after_its_trap() {
    assert_in_order(&assembly(TRAP, "gfx1100"), &["s_trap 2", "MSG_RTN_GET_DOORBELL", "MSG_INTERRUPT", "s_sethalt 5"]);
    assert_in_order(&assembly(TRAP, "gfx1151"), &["s_trap 2", "!s_sethalt"]);
}

#[test]
fn a_trap_stops_the_kernel_only_if_a_lane_reaches_it() {
    for target in ALL.into_iter().chain(["gfx803 v2", "gfx700 v2 +legacy-trap-abi"]) {
        assert_eq!(run(&guarded("trap"), target, &[5, 6, 7], 9), [5, 7, 9]);
        let outcome = try_run(&guarded("trap"), target, 3, &[5, 6, 7], 6);
        assert!(matches!(&outcome, Err(Error::Trap { cause, .. }) if cause == "llvm.trap"), "{target}: {outcome:?}");
    }
}

#[test]
fn a_debug_trap_resumes_with_every_value_intact() {
    for target in ALL.into_iter().chain(["gfx803 v2 +legacy-trap-abi", "gfx900 +legacy-trap-abi"]) {
        assert_eq!(run(&guarded("debugtrap"), target, &[5, 6, 7], 6), [5, 7, 9], "{target}");
    }
}

#[test]
fn a_warning_is_placed_at_the_text_of_its_function() {
    let compiled =
        compile(&format!("{}\n{DEBUG_TRAP}", TRAP.replace("@k", "@first")), &options("gfx900 -trap-handler"));
    let (before, after) = str::from_utf8(&compiled.bytes).unwrap().split_at(compiled.warnings[0].output_offset);
    assert_in_order(before, &["first:", "s_endpgm", "!\nk:"]);
    assert_in_order(after, &["\nk:", "s_nop"]);
}

#[test]
fn a_handlers_sgprs_come_out_of_the_budget() {
    let reads: String = (0..90).map(|n| format!("%s{n} = call i32 @llvm.amdgcn.s.getreg(i32 63489)\n")).collect();
    let writes: String = (0..90).map(|n| format!("store volatile i32 %s{n}, ptr addrspace(1) %address\n")).collect();
    let ir = format!(r#"{}attributes #0 = {{ "amdgpu-waves-per-eu"="8" }}"#, kernel(&(reads + &writes)));
    let sgprs = |target| {
        let text = assembly(&ir, target);
        text.split(".amdhsa_next_free_sgpr ").nth(1).unwrap().lines().next().unwrap().parse::<u32>().unwrap()
    };
    let (with, without) = (sgprs("gfx900"), sgprs("gfx900 -trap-handler"));
    assert!(with <= 80 && without > 80, "{with} and {without}");
}
