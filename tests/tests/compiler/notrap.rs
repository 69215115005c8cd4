use opsmith::emulator::{Error, Fault};

use crate::harness::*;

fn promising(promise: &str, body: &str) -> String {
    format!("{}attributes #0 = {{ \"{promise}\" }}", kernel(body))
}

const DIVIDES_IN_A_LOOP: &str = "br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %latch ]
      %sum = phi i32 [ 0, %entry ], [ %more, %latch ]
      call void @llvm.amdgcn.s.sleep(i32 1)
      %safe = icmp ne i32 %x, 0
      br i1 %safe, label %divide, label %latch
    divide:
      %quotient = udiv i32 100, %x
      br label %latch
    latch:
      %term = phi i32 [ %quotient, %divide ], [ 1, %loop ]
      %more = add i32 %sum, %term
      %next = add i32 %i, 1
      %again = icmp ult i32 %next, %n
      br i1 %again, label %loop, label %exit
    exit:
      store i32 %more, ptr addrspace(1) %address";

const LOADS_IF_NOT_ZERO: &str = "%wanted = icmp ne i32 %x, 0
      %far = getelementptr i32, ptr addrspace(1) %data, i32 %n
      br i1 %wanted, label %read, label %join
    read:
      %value = load i32, ptr addrspace(1) %far
      br label %join
    join:
      %r = phi i32 [ %value, %read ], [ 9, %entry ]
      store i32 %r, ptr addrspace(1) %address";

#[test]
fn a_division_leaves_its_loop_only_under_a_promise() {
    for (promise, moves) in [("none", false), ("nomemtrap", false), ("nodivtrap", true), ("notrap", true)] {
        let ir = promising(promise, DIVIDES_IN_A_LOOP);
        assert_in_order(&assembly(&ir, "gfx900"), &if moves { ["v_rcp", "s_sleep"] } else { ["s_sleep", "v_rcp"] });
        GCN.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[0, 7, 50], 3), [3, 42, 6], "{promise} {cpu}"));
    }
}

#[test]
fn a_load_is_speculated_only_under_a_promise() {
    let (careful, bold) = (promising("nodivtrap", LOADS_IF_NOT_ZERO), promising("nomemtrap", LOADS_IF_NOT_ZERO));
    assert_in_order(&assembly(&careful, "gfx900"), &["saveexec"]);
    assert_in_order(&assembly(&bold, "gfx900"), &["!exec", "v_cndmask", "!exec", "s_endpgm"]);
    for cpu in GCN {
        assert_eq!(run(&bold, cpu, &[0, 4, 5], 2), [9, 5, 5]);
        assert_eq!(run(&careful, cpu, &[0, 0], 1 << 20), [9, 9]);
        let outcome = try_run(&bold, cpu, 2, &[0, 0], 1 << 20);
        assert!(matches!(outcome, Err(Error::Fault { kind: Fault::Access, .. })), "{cpu}: {outcome:?}");
    }
}

#[test]
fn floats_trap_only_under_the_feature_and_without_the_promise() {
    let body = "%a = bitcast i32 %x to float
          %small = icmp ult i32 %id, %n
          br i1 %small, label %square, label %join
        square:
          %product = fmul float %a, %a
          br label %join
        join:
          %r = phi float [ %product, %square ], [ 0.0, %entry ]
          store float %r, ptr addrspace(1) %address";
    let (plain, promised) = (promising("none", body), promising("nofptrap", body));
    assert_in_order(&assembly(&plain, "gfx900"), &["!exec", "s_endpgm", "ieee_overflow 0"]);
    assert_in_order(&assembly(&plain, "gfx900 +fp-exceptions"), &["saveexec", "v_mul_f32", "ieee_overflow 1"]);
    assert_in_order(&assembly(&promised, "gfx900 +fp-exceptions"), &["!exec", "s_endpgm", "ieee_overflow 0"]);
    assert_eq!(run(&promised, "gfx900 +fp-exceptions", &[3f32.to_bits(); 2], 1), [9f32.to_bits(), 0]);
}

#[test]
fn a_store_is_never_speculated() {
    let body = "%small = icmp ult i32 %id, %n
          br i1 %small, label %write, label %done
        write:
          store i32 7, ptr addrspace(1) %address
          br label %done
        done:";
    GCN.into_iter().for_each(|cpu| assert_eq!(run(&promising("notrap", body), cpu, &[1, 2], 1), [7, 2]));
}

#[test]
fn a_promise_survives_inlining_and_does_not_spread() {
    let caller = kernel(&DIVIDES_IN_A_LOOP.replace("udiv i32 100, %x", "call i32 @share(i32 %x)"));
    let callee =
        |attribute| format!("define i32 @share(i32 %x) {attribute} {{\n %q = udiv i32 100, %x\n ret i32 %q\n}}");
    assert_in_order(&assembly(&format!("{caller}{}", callee("\"notrap\"")), "gfx900"), &["v_rcp", "s_sleep"]);
    let own = kernel(&DIVIDES_IN_A_LOOP.replace("call void @llvm.amdgcn.s.sleep(i32 1)", "call void @nap()"));
    let nap = "define void @nap() \"notrap\" {\n call void @llvm.amdgcn.s.sleep(i32 1)\n ret void\n}";
    assert_in_order(&assembly(&format!("{own}{nap}"), "gfx900"), &["s_sleep", "v_rcp"]);
}
