//! The emulator has no caches, so these hold the text against what llc writes for the same accesses.

use crate::harness::*;

#[track_caller]
fn check(body: &str, rows: &[(&str, &[&str])]) {
    let ir = format!("define amdgpu_kernel void @k(ptr addrspace(1) %p) {{\n {body}\n ret void\n}}");
    rows.iter().for_each(|(target, pieces)| assert_in_order(&assembly(&ir, target), pieces));
}

#[test]
fn an_acquire_bypasses_the_caches_waits_and_invalidates() {
    check(
        r#"%v = load atomic i32, ptr addrspace(1) %p syncscope("agent") acquire, align 4"#,
        &[
            ("gfx600", &["buffer_load_dword", "glc", "vmcnt(0)", "buffer_wbinvl1\n"]),
            ("gfx900", &["global_load_dword", "glc", "vmcnt(0)", "buffer_wbinvl1_vol"]),
            ("gfx942", &["global_load_dword", "!sc0", "sc1", "vmcnt(0)", "buffer_inv sc1"]),
            ("gfx1030", &["global_load_dword", "glc dlc", "vmcnt(0)", "buffer_gl1_inv", "buffer_gl0_inv"]),
            ("gfx1200", &["global_load_b32", "SCOPE_DEV", "s_wait_loadcnt", "global_inv scope:SCOPE_DEV"]),
        ],
    );
}

#[test]
fn a_release_writes_back_and_waits() {
    check(
        "store volatile i8 0, ptr addrspace(1) null\n store atomic i32 1, ptr addrspace(1) %p release, align 4",
        &[
            ("gfx90a", &["store_byte", "buffer_wbl2", "vmcnt(0)", "global_store_dword"]),
            ("gfx942", &["store_byte", "buffer_wbl2 sc0 sc1", "vmcnt(0)", "global_store_dword", "sc0 sc1"]),
            ("gfx1100", &["store_b8", "s_waitcnt_vscnt", "global_store_b32"]),
            ("gfx1200", &["store_b8", "global_wb scope:SCOPE_SYS", "storecnt", "global_store_b32", "SCOPE_SYS"]),
        ],
    );
}

#[test]
fn a_workgroup_needs_less_where_it_shares_a_cache() {
    check(
        "store i32 1, ptr addrspace(1) %p\n fence syncscope(\"workgroup\") acq_rel",
        &[
            ("gfx900", &["global_store", "!vmcnt", "!wbinvl1"]),
            ("gfx90a +tgsplit", &["global_store", "vmcnt(0)", "buffer_wbinvl1_vol"]),
            ("gfx1030", &["global_store", "s_waitcnt_vscnt", "buffer_gl0_inv"]),
            ("gfx1030 +cumode", &["global_store", "!gl0_inv"]),
        ],
    );
}

#[test]
fn volatile_and_nontemporal_accesses_have_their_bits() {
    check("%v = load volatile i32, ptr addrspace(1) %p", &[("gfx900", &["global_load_dword", "glc", "vmcnt(0)"])]);
    let streaming = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {
                       store i32 0, ptr addrspace(1) %p, !nontemporal !0
                       ret void
                     }
                     !0 = !{i32 1}";
    assert_in_order(&assembly(streaming, "gfx900"), &["global_store_dword", "glc slc"]);
}

#[test]
fn atomics_compute_with_an_instruction_or_a_loop() {
    let cases = [("add", 19), ("sub", 1), ("and", 2), ("nand", !2), ("or", 11), ("min", 3), ("umax", 10), ("xchg", 3)];
    for (operation, expected) in cases {
        let ir = kernel(&format!("%old = atomicrmw {operation} ptr addrspace(1) %data, i32 %n seq_cst"));
        ALL.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[10, 0, 0], 3)[0], expected, "{operation} {cpu}"));
    }
    let floats = kernel("%old = atomicrmw fadd ptr addrspace(1) %data, float 1.5 monotonic");
    ALL.into_iter().for_each(|cpu| assert_eq!(run(&floats, cpu, &[0; 4], 0)[0], 6f32.to_bits(), "{cpu}"));
}

#[test]
fn a_wide_atomic_through_a_generic_pointer_reaches_private_memory() {
    let ir = kernel(
        "%slot = alloca i64, addrspace(5)
         %private = addrspacecast ptr addrspace(5) %slot to ptr
         %own = getelementptr i64, ptr addrspace(3) @shared, i32 %id
         %local = addrspacecast ptr addrspace(3) %own to ptr
         %odd = trunc i32 %id to i1
         %p = select i1 %odd, ptr %private, ptr %local
         %long = zext i32 %x to i64
         store i64 %long, ptr %p
         %a = atomicrmw add ptr %p, i64 10 seq_cst
         %b = atomicrmw nand ptr %p, i64 -1 seq_cst
         %flipped = xor i64 %b, -1
         cmpxchg ptr %p, i64 %flipped, i64 100 seq_cst seq_cst
         %c = load i64, ptr %p
         %ab = add i64 %a, %b
         %sum = add i64 %ab, %c
         %word = trunc i64 %sum to i32
         store i32 %word, ptr addrspace(1) %address",
    );
    let ir = format!("@shared = addrspace(3) global [4 x i64] poison\n{ir}");
    ALL[1..].iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 2, 3, 4], 0), [112, 114, 116, 118], "{cpu}"));
}
