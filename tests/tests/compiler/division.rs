use crate::harness::*;

/// Each lane divides its word of the first half of the data by its word of the second, both cut to `bits`.
fn divide(operation: &str, bits: u32) -> String {
    let (spare, shift) = (32 - bits, if operation.starts_with('s') { "ashr" } else { "lshr" });
    kernel(&format!(
        "%other = getelementptr i32, ptr addrspace(1) %address, i32 %n
         %y = load i32, ptr addrspace(1) %other
         %x.top = shl i32 %x, {spare}
         %y.top = shl i32 %y, {spare}
         %a = {shift} i32 %x.top, {spare}
         %b = {shift} i32 %y.top, {spare}
         %r = {operation} i32 %a, %b
         store i32 %r, ptr addrspace(1) %address"
    ))
}

fn goes_through_floats(operation: &str, bits: u32) -> bool {
    printed_after("legalize", &divide(operation, bits), "gfx900").contains("ftrunc")
}

#[test]
fn floats_serve_up_to_22_unsigned_and_23_signed_bits() {
    for (operation, most) in [("udiv", 22), ("urem", 22), ("sdiv", 23), ("srem", 23)] {
        assert!(goes_through_floats(operation, most), "{operation}");
        assert!(!goes_through_floats(operation, most + 1), "{operation}");
    }
}

#[test]
fn the_multiply_add_follows_the_mode_and_the_feature() {
    let (keeps, flush) = (divide("udiv", 16), r#"attributes #0 = { "denormal-fp-math-f32"="preserve-sign" }"#);
    let flushes = format!("{keeps}{flush}");
    assert_in_order(&printed_after("legalize", &keeps, "gfx900"), &["fmad_ftz"]);
    assert_in_order(&printed_after("legalize", &flushes, "gfx900"), &["!fmad_ftz", "fmad", "!_ftz"]);
    assert_in_order(&assembly(&keeps, "gfx900 -mad-mac-f32-insts"), &["!v_mad_f32", "v_fma_f32"]);
    assert_in_order(&assembly(&flushes, "gfx1030"), &["!v_mad_f32", "v_fma_f32"]);
}

#[test]
fn every_width_divides_right() {
    const LANES: usize = 128;
    let mut random = Random(1);
    for bits in [8, 16, 22, 23, 24, 25, 32] {
        let (spare, top) = (32 - bits, u32::MAX >> (32 - bits));
        // A dividend just under a multiple of a small divisor is where an estimate comes out too high.
        let mut pairs = vec![(12_582_914, 3), (0xff_dfff, 46), (top, 1), (top, top), (top / 2 + 1, 1), (0, 5)];
        while pairs.len() < LANES {
            let divisor = (random.word() & top) >> random.below(bits as usize) | 1;
            let near = (top - random.word() % (top / 4)) / divisor * divisor;
            pairs.push((near.wrapping_sub(random.below(2) as u32), divisor));
        }
        let data: Vec<u32> = pairs.iter().map(|pair| pair.0).chain(pairs.iter().map(|pair| pair.1)).collect();
        for (operation, cpu) in ["udiv", "urem", "sdiv", "srem"].into_iter().flat_map(|it| GCN.map(|cpu| (it, cpu))) {
            let signed = |word: u32| (word << spare) as i32 >> spare;
            let expected = pairs.iter().map(|&(a, b)| match operation {
                "udiv" => (a & top) / (b & top),
                "urem" => (a & top) % (b & top),
                "sdiv" => signed(a).wrapping_div(signed(b)) as u32,
                _ => signed(a).wrapping_rem(signed(b)) as u32,
            });
            let got = try_run(&divide(operation, bits), cpu, LANES as u32, &data, LANES as u32).unwrap();
            assert_eq!(got[..LANES], expected.collect::<Vec<_>>(), "{operation} of {bits} bits on {cpu}");
        }
    }
}

#[test]
fn bytes_and_shorts_divide_right() {
    for (ty, expected) in [("i8", [-33, 33, 0]), ("i16", [-33, 33, 85])] {
        let ir = kernel(&format!(
            "%a = trunc i32 %x to {ty}
             %b = trunc i32 %n to {ty}
             %q = sdiv {ty} %a, %b
             %r = sext {ty} %q to i32
             store i32 %r, ptr addrspace(1) %address"
        ));
        for cpu in GCN {
            assert_eq!(run(&ir, cpu, &[-100i32 as u32, 100, 257], 3), expected.map(|it: i32| it as u32), "{ty} {cpu}");
        }
    }
}

#[test]
fn a_library_can_divide_with_the_hardwares_steps() {
    let body = "%a = bitcast i32 %x to float
        %b = bitcast i32 %n to float
        %d.pair = call { float, i1 } @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 false)
        %n.pair = call { float, i1 } @llvm.amdgcn.div.scale.f32(float %a, float %b, i1 true)
        %d = extractvalue { float, i1 } %d.pair, 0
        %top = extractvalue { float, i1 } %n.pair, 0
        %scaled = extractvalue { float, i1 } %n.pair, 1
        %minus = fneg float %d
        %r0 = call float @llvm.amdgcn.rcp.f32(float %d)
        %e0 = call float @llvm.fma.f32(float %minus, float %r0, float 1.0)
        %r = call float @llvm.fma.f32(float %e0, float %r0, float %r0)
        %q0 = fmul float %top, %r
        %e1 = call float @llvm.fma.f32(float %minus, float %q0, float %top)
        %q1 = call float @llvm.fma.f32(float %e1, float %r, float %q0)
        %e2 = call float @llvm.fma.f32(float %minus, float %q1, float %top)
        %q2 = call float @llvm.amdgcn.div.fmas.f32(float %e2, float %r, float %q1, i1 %scaled)
        %q = call float @llvm.amdgcn.div.fixup.f32(float %q2, float %b, float %a)
        store float %q, ptr addrspace(1) %address";
    let numerators = [1.0f32, 3e38, 1e-38, 7e-42, -12345.678];
    for (denominator, cpu) in [3.0f32, 2e38, 5e-40].into_iter().flat_map(|it| ALL.map(|cpu| (it, cpu))) {
        let quotients = run(&kernel(body), cpu, &numerators.map(f32::to_bits), denominator.to_bits());
        assert_eq!(quotients, numerators.map(|it| (it / denominator).to_bits()), "by {denominator} on {cpu}");
    }
}
