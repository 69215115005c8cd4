//! Operations between lanes, and accesses to the LDS.

use crate::harness::*;

fn computing(body: &str) -> String {
    kernel(&format!("{body}\n store i32 %r, ptr addrspace(1) %address"))
}

#[track_caller]
fn check(cpus: &[&str], body: &str, expected: [u32; 4]) {
    cpus.iter().for_each(|cpu| assert_eq!(run(&computing(body), cpu, &[10, 21, 30, 41], 2), expected, "{cpu}"));
}

#[test]
fn lanes_are_read_and_written() {
    check(&ALL, "%r = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)", [10; 4]);
    check(&ALL, "%r = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 %n)", [30; 4]);
    let write = "%v = mul i32 %n, 100\n %r = call i32 @llvm.amdgcn.writelane.i32(i32 %v, i32 %n, i32 %x)";
    check(&ALL, write, [10, 21, 200, 41]);
    let long =
        "%w = zext i32 %x to i64\n %up = shl i64 %w, 31\n %s = call i64 @llvm.amdgcn.readlane.i64(i64 %up, i32 1)
                %down = lshr i64 %s, 31\n %r = trunc i64 %down to i32";
    check(&ALL, long, [21; 4]);
}

#[test]
fn a_ballot_has_only_the_active_lanes() {
    let ballot = "%odd = trunc i32 %x to i1\n %even = xor i1 %odd, true
                  %all = call i64 @llvm.amdgcn.ballot.i64(i1 %even)\n %low = trunc i64 %all to i32\n";
    check(&ALL, &format!("{ballot}%r = add i32 %low, 0"), [0b0101; 4]);
    check(&ALL, &format!("{ballot}%r = call i32 @llvm.amdgcn.mbcnt.lo(i32 %low, i32 0)"), [0, 1, 1, 2]);
}

#[test]
fn lanes_are_permuted() {
    let reverse =
        "%from = xor i32 %id, 3\n %at = shl i32 %from, 2\n %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %at, i32 %x)";
    check(&ALL[2..], reverse, [41, 30, 21, 10]);
    let shift = "%r = call i32 @llvm.amdgcn.update.dpp.i32(i32 %n, i32 %x, i32 273, i32 15, i32 15, i1 false)";
    check(&ALL[2..], shift, [2, 10, 21, 30]);
}

#[test]
fn the_lds_takes_four_words_at_any_alignment() {
    for align in [1, 4, 8, 16] {
        let body = format!(
            "%skew = mul i32 %id, 32
             %own = getelementptr inbounds i8, ptr addrspace(3) @shared, i32 %skew
             %at = getelementptr inbounds i8, ptr addrspace(3) %own, i32 {align}
             %words = insertelement <4 x i32> <i32 1, i32 2, i32 0, i32 4>, i32 %x, i32 2
             store <4 x i32> %words, ptr addrspace(3) %at, align {align}
             call void @llvm.amdgcn.s.barrier()
             %back = load <4 x i32>, ptr addrspace(3) %at, align {align}
             %weighed = mul <4 x i32> %back, <i32 1000, i32 10000, i32 1, i32 100>
             %r = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %weighed)"
        );
        let ir = format!("@shared = addrspace(3) global [64 x i8] poison, align {align}\n{}", computing(&body));
        ALL.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[10, 21], 0), [21410, 21421], "{align} {cpu}"));
    }
}

#[test]
fn the_first_lane_is_read_anew_as_lanes_leave_a_loop() {
    let waterfall = "br label %loop
        loop:
          %round = phi i32 [ 0, %entry ], [ %r, %loop ]
          %r = add i32 %round, 1
          %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %x)
          %served = icmp eq i32 %first, %x
          %stuck = icmp eq i32 %r, 9
          %leaves = or i1 %served, %stuck
          br i1 %leaves, label %exit, label %loop
        exit:";
    check(&ALL, waterfall, [1, 2, 3, 4]);
}

#[test]
fn the_waves_size_is_a_constant() {
    let size = "%r = call i32 @llvm.amdgcn.wavefrontsize()";
    check(&["gfx900", "gfx1100 +wavefrontsize64"], size, [64; 4]);
    check(&["gfx1100"], size, [32; 4]);
}

#[test]
fn a_matrix_product_takes_factors_of_two_words() {
    let product =
        "%sums = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v2i32(i1 0, <2 x i32> splat (i32 16843009),
                       i1 0, <2 x i32> splat (i32 33686018), <8 x i32> zeroinitializer, i1 0)
                   %r = extractelement <8 x i32> %sums, i32 3";
    assert_eq!(run(&computing(product), "gfx1200", &[0; 32], 0), [32; 32]);
}
