use crate::harness::*;

const FLUSH: &str = r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#;

fn with_n(operation: &str, attributes: &str) -> String {
    let body = format!(
        "%a = bitcast i32 %x to float
         %b = bitcast i32 %n to float
         %r = {operation} float %a, %b
         store float %r, ptr addrspace(1) %address"
    );
    format!("{}attributes #0 = {{ {attributes} }}", kernel(&body))
}

#[test]
fn attributes_reach_the_descriptor() {
    let plain = ["mode_32 3", "mode_16_64 3", "dx10_clamp 1", "ieee_mode 1"];
    assert_in_order(&assembly(&with_n("fmul", ""), "gfx803"), &plain);
    assert_in_order(&assembly(&with_n("fmul", FLUSH), "gfx803"), &["mode_32 0", "mode_16_64 3"]);
    let all = r#""denormal-fp-math"="preserve-sign" "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false""#;
    assert_in_order(&assembly(&with_n("fmul", all), "gfx803"), &["mode_32 0", "16_64 0", "clamp 0", "ieee_mode 0"]);
}

#[test]
fn the_mode_decides_what_becomes_of_a_denormal() {
    for cpu in ALL {
        assert_eq!(run(&with_n("fmul", ""), cpu, &[3], 2f32.to_bits()), [6], "{cpu}");
        assert_eq!(run(&with_n("fmul", FLUSH), cpu, &[3], 2f32.to_bits()), [0], "{cpu}");
    }
}

#[test]
fn division_rounds_right_in_either_mode() {
    let mut random = Random(2);
    let numerators: Vec<u32> = (0..256).map(|_| random.word() & 0x8fff_ffff | 0x3000_0000).collect();
    for (attributes, cpu) in ["", FLUSH].into_iter().flat_map(|it| ALL.map(|cpu| (it, cpu))) {
        let divisor = random.word() & 0x8fff_ffff | 0x3000_0000;
        let expected = numerators.iter().map(|&bits| (f32::from_bits(bits) / f32::from_bits(divisor)).to_bits());
        assert_eq!(run(&with_n("fdiv", attributes), cpu, &numerators, divisor), expected.collect::<Vec<_>>(), "{cpu}");
    }
}

#[test]
fn a_shader_has_ieee_off_and_its_inreg_arguments_in_sgprs() {
    let ir = "define amdgpu_ps float @shade(float inreg %scale, float %x) {
                %r = fmul float %scale, %x
                ret float %r
              }";
    assert_in_order(&assembly(ir, "gfx900 amdgcn--amdpal"), &["v_mul_f32_e32 v0, s0, v0", "!s_endpgm", "IeeeMode: 0"]);
}

#[test]
fn before_gfx8_a_half_is_rounded_after_every_operation() {
    let ir = kernel(
        "%bits = trunc i32 %x to i16
         %a = bitcast i16 %bits to half
         %more = fadd half %a, 0xH3C00
         %back = fsub half %more, %a
         %wide = fpext half %back to float
         store float %wide, ptr addrspace(1) %address",
    );
    assert_in_order(&assembly(&ir, "gfx700"), &["v_add_f32", "v_cvt_f16_f32", "v_sub"]);
    // 4096 + 1 is 4096 in a half.
    ALL.into_iter().for_each(|cpu| assert_eq!(run(&ir, cpu, &[0x6c00, 0x4000], 0), [0, 1f32.to_bits()], "{cpu}"));
}
