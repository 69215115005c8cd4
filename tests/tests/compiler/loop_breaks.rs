//! Each kernel keeps some lanes out of its loop. A break that is not masked by `exec` would switch them on.

use crate::harness::*;

/// The odd lanes run `inner`, which leaves for `%exit` with a `%result`. The even ones must keep their words.
fn for_odd_lanes(inner: &str) -> String {
    kernel(&format!(
        "%bit = and i32 %id, 1
         %odd = icmp ne i32 %bit, 0
         br i1 %odd, label %start, label %done
       start:
         br label %loop
       {inner}
         store volatile i32 %result, ptr addrspace(1) %address
         br label %done
       done:"
    ))
}

#[track_caller]
fn check(ir: &str, n: u32, expected: impl Fn(u32) -> u32) {
    let data: Vec<u32> = (0..64).map(|lane| lane * 7 % 13).collect();
    let expected: Vec<u32> =
        data.iter().zip(0..).map(|(&x, lane)| if lane % 2 == 1 { expected(x) } else { x }).collect();
    for target in ALL.into_iter().chain(["gfx1100 +wavefrontsize64"]) {
        assert_eq!(run(ir, target, &data, n), expected, "{target}");
    }
}

const COUNT: &str = "loop:
    %i = phi i32 [ 0, %start ], [ %next, %latch ]
    %next = add i32 %i, 1";

#[test]
fn a_compare_in_the_same_block_needs_no_and() {
    let ir = for_odd_lanes(
        "loop:
           %i = phi i32 [ 0, %start ], [ %next, %loop ]
           %next = add i32 %i, 3
           %stays = icmp ult i32 %next, %x
           br i1 %stays, label %loop, label %exit
         exit:
           %result = add i32 %next, 100",
    );
    assert_in_order(&assembly(&ir, "gfx900"), &["v_cmp_ge_u32", "!s_and_b64", "s_or_b64", "s_andn2_b64 exec, exec"]);
    check(&ir, 0, |x| x.max(1).next_multiple_of(3) + 100);
}

#[test]
fn a_condition_from_another_block_is_masked() {
    let ir = for_odd_lanes(&format!(
        "{COUNT}
           %stays = icmp ult i32 %next, %x
           br i1 %stays, label %work, label %latch
         work:
           store volatile i32 %next, ptr addrspace(1) %address
           br label %latch
         latch:
           br i1 %stays, label %loop, label %exit
         exit:
           %result = add i32 %next, 100"
    ));
    assert_in_order(
        &assembly(&ir, "gfx803"),
        &["s_xor_b64", ", -1", "s_and_b64", "exec", "s_or_b64", "s_andn2_b64 exec"],
    );
    check(&ir, 0, |x| x.max(1) + 100);
}

#[test]
fn scalar_logic_on_conditions_is_masked() {
    let ir = for_odd_lanes(&format!(
        "{COUNT}
           br label %latch
         latch:
           %reached = icmp uge i32 %next, %x
           %tired = icmp uge i32 %next, %n
           %leaves = or i1 %reached, %tired
           br i1 %leaves, label %exit, label %loop
         exit:
           %result = add i32 %next, 100"
    ));
    check(&ir, 5, |x| x.clamp(1, 5) + 100);
}

#[test]
fn a_break_from_an_else_is_masked() {
    let ir = for_odd_lanes(&format!(
        "{COUNT}
           %early = icmp ult i32 %next, %x
           br i1 %early, label %then, label %else
         then:
           store volatile i32 %next, ptr addrspace(1) %address
           br label %latch
         else:
           store volatile i32 0, ptr addrspace(1) %address
           %late = icmp uge i32 %next, %n
           %big = icmp ugt i32 %x, 9
           %leaves = or i1 %late, %big
           br i1 %leaves, label %exit, label %latch
         latch:
           br label %loop
         exit:
           %result = add i32 %next, 100"
    ));
    check(&ir, 6, |x| x.max(6) + 100);
}

#[test]
fn a_break_out_of_two_loops_is_masked() {
    let ir = for_odd_lanes(&format!(
        "{COUNT}
           br label %inner
         inner:
           %j = phi i32 [ 0, %loop ], [ %k, %more ]
           %k = add i32 %j, 1
           %product = mul i32 %next, %k
           %found = icmp ugt i32 %product, %x
           %gives_up = icmp ugt i32 %product, %n
           %leaves = or i1 %found, %gives_up
           br i1 %leaves, label %exit, label %more
         more:
           store volatile i32 %k, ptr addrspace(1) %address
           %again = icmp ult i32 %k, 3
           br i1 %again, label %inner, label %latch
         latch:
           br label %loop
         exit:
           %result = add i32 %product, 100"
    ));
    let products = || (1..).flat_map(|i| (1..=3).map(move |k| i * k));
    check(&ir, 8, |x| products().find(|&product| product > x.min(8)).unwrap() + 100);
}
