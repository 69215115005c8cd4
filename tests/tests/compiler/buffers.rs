//! Accesses through a buffer's descriptor.

use crate::harness::*;

/// A kernel that also has `%buffer`, for the first `%n` bytes of its data, and `%at`, the offset of its word.
fn with_buffer(body: &str) -> String {
    kernel(&format!(
        "%size = zext i32 %n to i64
         %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %data, i16 0, i64 %size, i32 159744)
         %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
         %at = shl i32 %id, 2
         {}",
        body.replace("@raw.", "@llvm.amdgcn.raw.ptr.buffer.").replace("BUFFER", "ptr addrspace(8) %buffer")
    ))
}

#[test]
fn past_the_end_a_load_gives_zero_and_a_store_is_dropped() {
    let ir = with_buffer(
        "%ahead = add i32 %at, 4
         %next = call i32 @raw.load.i32(BUFFER, i32 %ahead, i32 0, i32 0)
         call void @raw.store.i32(i32 %next, BUFFER, i32 %at, i32 0, i32 0)",
    );
    ALL.iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 2, 3, 4], 12), [2, 3, 0, 4], "{cpu}"));
}

#[test]
fn a_promoted_variable_is_copied_to_and_from_a_buffer() {
    let ir = with_buffer(
        "%pair = alloca [2 x i32], addrspace(5)
         %second = getelementptr i32, ptr addrspace(5) %pair, i32 1
         %to = getelementptr i32, ptr addrspace(7) %fat, i32 2
         call void @llvm.memcpy(ptr addrspace(5) align 4 %pair, ptr addrspace(7) align 4 %fat, i32 8, i1 false)
         %old = load i32, ptr addrspace(5) %second
         %new = add i32 %old, 7
         store i32 %new, ptr addrspace(5) %second
         call void @llvm.memcpy(ptr addrspace(7) align 4 %to, ptr addrspace(5) align 4 %pair, i32 8, i1 false)",
    );
    ALL.iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 2, 3, 4], 16), [1, 2, 1, 9], "{cpu}"));
}

#[test]
fn any_type_is_moved_whole_and_no_further() {
    let types = [
        ("i8", 1),
        ("half", 2),
        ("i24", 3),
        ("float", 4),
        ("<3 x half>", 6),
        ("ptr", 8),
        ("<3 x i32>", 12),
        ("<2 x double>", 16),
        ("<7 x float>", 28),
    ];
    let data: Vec<u32> = (0..16).map(|word| 0x0403_0201 + word * 0x0404_0404).collect();
    for (ty, size) in types {
        let mut bytes: Vec<u8> = data.iter().flat_map(|word| word.to_le_bytes()).collect();
        bytes.copy_within(..size, 32);
        let expected: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        let by_intrinsic = format!(
            "%value = call {ty} @raw.load(BUFFER, i32 %at, i32 0, i32 0)
             call void @raw.store({ty} %value, BUFFER, i32 16, i32 16, i32 0)"
        );
        let by_pointer = format!(
            "%from = getelementptr i8, ptr addrspace(7) %fat, i32 %at
             %value = load {ty}, ptr addrspace(7) %from, align 2
             %beyond = getelementptr i8, ptr addrspace(7) %from, i32 40
             %to = getelementptr i8, ptr addrspace(7) %beyond, i32 -8
             store {ty} %value, ptr addrspace(7) %to, align 4"
        );
        let by_block = format!(
            "%to = getelementptr i8, ptr addrspace(7) %fat, i32 32
             call void @llvm.memcpy(ptr addrspace(7) %to, ptr addrspace(7) %fat, i32 {size}, i1 false)"
        );
        for (body, cpu) in [by_intrinsic, by_pointer, by_block].iter().flat_map(|body| ALL.map(|cpu| (body, cpu))) {
            assert_eq!(try_run(&with_buffer(body), cpu, 1, &data, 64).unwrap(), expected, "{cpu}:\n{body}");
        }
    }
}

#[test]
fn atomics_return_what_was_there() {
    let by_intrinsic = "%old = call i32 @raw.atomic.add.i32(i32 10, BUFFER, i32 %at, i32 0, i32 2)
        %expected = add i32 %old, 10
        %new = mul i32 %old, 7
        %seen = call i32 @raw.atomic.cmpswap.i32(i32 %new, i32 %expected, BUFFER, i32 %at, i32 0, i32 0)
        call i32 @raw.atomic.umin.i32(i32 %seen, BUFFER, i32 %at, i32 0, i32 0)";
    let by_pointer = "%p = getelementptr i32, ptr addrspace(7) %fat, i32 %id
        %old = atomicrmw add ptr addrspace(7) %p, i32 10 seq_cst
        %expected = add i32 %old, 10
        %new = mul i32 %old, 7
        %pair = cmpxchg ptr addrspace(7) %p, i32 %expected, i32 %new monotonic monotonic
        %seen = extractvalue { i32, i1 } %pair, 0
        %byte = trunc i32 %seen to i8
        atomicrmw umin ptr addrspace(7) %p, i8 %byte monotonic";
    for (body, cpu) in [by_intrinsic, by_pointer].iter().flat_map(|body| ALL.map(|cpu| (body, cpu))) {
        assert_eq!(run(&with_buffer(body), cpu, &[1, 2, 3], 12), [7, 12, 13], "{cpu}:\n{body}");
    }
}

#[test]
fn a_loop_steps_a_pointer_to_a_buffer() {
    let ir = with_buffer(
        "br label %loop
       loop:
         %p = phi ptr addrspace(7) [%fat, %entry], [%next, %loop]
         %sum = phi i32 [%x, %entry], [%more, %loop]
         %word = load i32, ptr addrspace(7) %p
         %more = add i32 %sum, %word
         %next = getelementptr inbounds i32, ptr addrspace(7) %p, i32 1
         %end = getelementptr i8, ptr addrspace(7) %fat, i32 %n
         %again = icmp ne ptr addrspace(7) %next, %end
         br i1 %again, label %loop, label %done
       done:
         store i32 %more, ptr addrspace(1) %address",
    );
    ALL.iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[1, 2, 4], 12), [8, 9, 11], "{cpu}"));
}

/// As llc 22 prints them.
#[test]
fn the_cache_policy_has_each_generations_bits() {
    let load = |policy: i32| with_buffer(&format!("call i32 @raw.load.i32(BUFFER, i32 %at, i32 0, i32 {policy})"));
    for (cpu, policy, bits) in [
        ("gfx600", 1, "offen glc\n"),
        ("gfx600", 4, "offen\n"),
        ("gfx90a", 16, "offen scc\n"),
        ("gfx942", 2, "offen nt\n"),
        ("gfx942", i32::MIN, "offen sc0 sc1\n"),
        ("gfx1030", 4, "offen dlc\n"),
        ("gfx1200", 4, "offen th:TH_LOAD_NT_RT\n"),
        ("gfx1200", 16, "offen scope:SCOPE_DEV\n"),
    ] {
        assert_in_order(&assembly(&load(policy), cpu), &["buffer_load", bits]);
    }
    let atomic = with_buffer(
        "%old = call i32 @raw.atomic.add.i32(i32 1, BUFFER, i32 %at, i32 0, i32 2)
         store i32 %old, ptr addrspace(1) %address",
    );
    assert_in_order(&assembly(&atomic, "gfx1200"), &["buffer_atomic_add_u32", "th:TH_ATOMIC_NT_RETURN"]);
}

#[test]
fn the_lanes_must_agree_on_the_descriptor() {
    let ir = kernel(
        "%own = load ptr addrspace(8), ptr addrspace(1) %address
         call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %own, i32 0, i32 0, i32 0)",
    );
    assert_in_order(&refusal(&ir, "gfx900"), &["test.ll:7:", "the same in every lane"]);
}
