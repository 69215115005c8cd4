use crate::harness::*;

const ROUTES: [(&str, &str); 9] = [
    ("gfx600", "buffer"),
    ("pitcairn", "buffer"),
    ("gfx602 +flat-for-global", "buffer"),
    ("gfx700", "flat"),
    ("gfx700 -flat-for-global", "buffer"),
    ("gfx803", "flat"),
    ("gfx803 -flat-for-global", "flat"),
    ("gfx900", "global"),
    ("gfx900 -flat-for-global", "global"),
];

#[test]
fn each_processor_takes_its_route() {
    let ir = kernel("%y = add i32 %x, %n\n store i32 %y, ptr addrspace(1) %address");
    for (target, family) in ROUTES.into_iter().chain([("", "flat"), ("amdgcn-unknown-mesa3d", "buffer")]) {
        let text = assembly(&ir, target);
        assert_in_order(&text, &[&format!("{family}_load_dword"), &format!("{family}_store_dword")]);
        assert_eq!(text.contains("addr64"), family == "buffer", "{target}");
    }
    ROUTES.into_iter().for_each(|(target, _)| assert_eq!(run(&ir, target, &[1, 2], 10), [11, 12], "{target}"));
}

#[test]
fn every_route_takes_offsets_of_either_sign_bytes_and_atomics() {
    let ir = kernel(
        "%back = sub i32 0, %n
         %ahead = getelementptr inbounds i32, ptr addrspace(1) %address, i32 2000
         %home = getelementptr inbounds i32, ptr addrspace(1) %ahead, i32 %back
         %byte.at = getelementptr inbounds i8, ptr addrspace(1) %home, i32 -3
         %byte = load i8, ptr addrspace(1) %byte.at
         %signed = sext i8 %byte to i32
         %sum.at = getelementptr inbounds i32, ptr addrspace(1) %data, i32 1500
         %old = atomicrmw add ptr addrspace(1) %sum.at, i32 %signed monotonic
         store i32 %signed, ptr addrspace(1) %ahead",
    );
    let mut data = vec![0; 2002];
    data[..2].copy_from_slice(&[0x0500, 0xfe00]);
    for (target, _) in ROUTES {
        let after = try_run(&ir, target, 2, &data, 1999).unwrap();
        assert_eq!([after[1500], after[2000], after[2001]], [3, 5, -2i32 as u32], "{target}");
    }
}

#[test]
fn gfx6_takes_a_generic_pointer_only_if_its_space_can_be_found() {
    let found = kernel("%generic = addrspacecast ptr addrspace(1) %address to ptr\n store i32 %n, ptr %generic");
    assert_eq!(run(&found, "gfx600", &[0], 4), [4]);
    let atomic = "define void @f(ptr %p) {\n %old = atomicrmw fadd ptr %p, float 1.0 monotonic\n ret void\n}";
    assert_in_order(&refusal(atomic, "gfx600"), &["a generic pointer needs flat instructions"]);
    let lost = "define void @f(ptr %p) {\n  store i32 0, ptr %p\n  ret void\n}";
    assert_eq!(
        refusal(lost, "gfx600"),
        "test.ll:2:3: a generic pointer needs flat instructions, which gfx600 lacks; give the pointer an address space"
    );
}

#[test]
fn a_uniform_load_is_scalar_only_until_the_kernel_may_have_written_it() {
    let read = "%v = load i32, ptr addrspace(1) %data\n %w = add i32 %v, %x\n store i32 %w, ptr addrspace(1) %address";
    let written = kernel(&format!("store i32 %n, ptr addrspace(1) %address\n {read}"));
    for cpu in ALL {
        assert_eq!(run(&kernel(read), cpu, &[1, 2], 0), [2, 3], "{cpu}");
        assert_eq!(run(&written, cpu, &[1, 2], 10), [11, 12], "{cpu}");
    }
}

#[test]
fn a_wide_uniform_load_takes_an_address_that_the_vector_unit_computed() {
    let ir = kernel(
        "%float = bitcast i32 %n to float
         %index = fptoui float %float to i32
         %at = getelementptr inbounds i32, ptr addrspace(1) %data, i32 %index
         %words = load <8 x i32>, ptr addrspace(1) %at, align 4
         %sum = call i32 @llvm.vector.reduce.add.v8i32(<8 x i32> %words)
         store i32 %sum, ptr addrspace(1) %address",
    );
    let data: Vec<u32> = (0..10).collect();
    ALL.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &data, 2f32.to_bits()), [44; 10], "{cpu}"));
}

#[test]
fn old_ir_stores_to_a_buffer() {
    let ir = kernel(
        "%start = ptrtoint ptr addrspace(1) %data to i64
         %longs = insertelement <2 x i64> <i64 0, i64 263882790666264>, i64 %start, i32 0
         %buffer = bitcast <2 x i64> %longs to <4 x i32>
         %offset = mul i32 %id, 8
         call void @llvm.amdgcn.buffer.store.f32(float 2.0, <4 x i32> %buffer, i32 0, i32 %offset, i1 0, i1 0)",
    );
    // The descriptor covers 24 bytes.
    let two = 2f32.to_bits();
    GCN.into_iter().for_each(|cpu| assert_eq!(try_run(&ir, cpu, 3, &[0; 6], 0).unwrap(), [two, 0, two, 0, two, 0]));
}

#[test]
fn an_initialiser_that_comes_to_a_number_is_one() {
    let variables = "@pair = addrspace(1) global <2 x i32> bitcast (i64 u0x600000005 to <2 x i32>)
        @distance = addrspace(1) global i64 sub (
          i64 ptrtoint (ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @pair, i64 8) to i64),
          i64 ptrtoint (ptr addrspace(1) @pair to i64))";
    let body = "%at = getelementptr i32, ptr addrspace(1) @pair, i32 %id
                %a = load i32, ptr addrspace(1) %at
                %b = load i32, ptr addrspace(1) @distance
                %r = mul i32 %a, %b
                store i32 %r, ptr addrspace(1) %address";
    assert_eq!(run(&(kernel(body) + variables), "gfx900", &[0, 0], 0), [40, 48]);
}

#[test]
fn wide_integers_have_magnitudes_and_funnel_shifts() {
    let (x, y) = (0xfedc_ba98_7654_3210_0f1e_2d3c_4b5a_6978_u128, 0x1357_9bdf_0246_8ace_1122_3344_5566_7788_u128);
    let words = |value: u128| [0, 32, 64, 96].map(|shift| (value >> shift) as u32);
    for n in [0, 1, 63, 64, 100, 127, 133] {
        let by = n % 128;
        for (call, expected) in [
            ("abs(i128 %a, i1 false)", x.wrapping_neg()),
            ("abs(i128 %b, i1 false)", y),
            ("fshl(i128 %a, i128 %b, i128 %by)", x << by | y.unbounded_shr(128 - by)),
            ("fshr(i128 %a, i128 %b, i128 %by)", x.unbounded_shl(128 - by) | y >> by),
        ] {
            let ir = kernel(&format!(
                "%second = getelementptr i8, ptr addrspace(1) %data, i32 16
                 %a = load i128, ptr addrspace(1) %data, align 4
                 %b = load i128, ptr addrspace(1) %second, align 4
                 %by = zext i32 %n to i128
                 %r = call i128 @llvm.{call}
                 store i128 %r, ptr addrspace(1) %data, align 4"
            ));
            let found = try_run(&ir, "gfx900", 1, &[words(x), words(y)].concat(), n).unwrap();
            assert_eq!(found[..4], words(expected), "{call} by {n}");
        }
    }
}
