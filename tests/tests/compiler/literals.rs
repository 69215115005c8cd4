//! Constants are written in the forms that LLVM's assembler takes too.

use crate::harness::*;

const WITH_LONG_LITERALS: [&str; 3] = ["gfx1030", "gfx1100", "gfx1200"];

#[test]
fn the_sign_of_a_double_is_in_its_literal() {
    let ir = kernel(
        "%wide = uitofp i32 %x to double
         %less = fsub double %wide, 3.25
         %more = fsub double %less, -6.5
         %result = fptoui double %more to i32
         store i32 %result, ptr addrspace(1) %address",
    );
    for target in WITH_LONG_LITERALS {
        let text = assembly(&ir, target);
        assert_in_order(&text, &["0xc00a0000", "0x401a0000"]);
        assert!(!text.contains("neg("), "{text}");
        assert_eq!(run(&ir, target, &[0, 10], 0), [3, 13]);
    }
}

#[test]
fn a_constant_alignment_keeps_only_the_bits_that_count() {
    for (call, text, result) in [
        ("fshr.i32(i32 %x, i32 %n, i32 -2147483644)", ", 4\n", 0x89ab_cdef),
        ("fshl.i32(i32 %x, i32 %x, i32 -2147483644)", ", 28\n", 0x2345_6781),
        ("amdgcn.alignbyte(i32 %x, i32 %n, i32 -2147483647)", ", 1\n", 0x789a_bcde),
    ] {
        let ir = kernel(&format!("%result = call i32 @llvm.{call}\nstore i32 %result, ptr addrspace(1) %address"));
        for target in WITH_LONG_LITERALS {
            let assembly = assembly(&ir, target);
            assert!(
                assembly.split_inclusive('\n').any(|it| it.contains("v_align") && it.ends_with(text)),
                "{assembly}"
            );
            assert_eq!(run(&ir, target, &[0x1234_5678], 0x9abc_def0), [result]);
        }
    }
}

#[test]
fn a_negative_half_has_zeros_above_it() {
    let ir = kernel(
        "%bits = trunc i32 %n to i16
         %half = bitcast i16 %bits to half
         %is_less = fcmp olt half %half, -6.625
         %result = zext i1 %is_less to i32
         store i32 %result, ptr addrspace(1) %address",
    );
    assert_in_order(&assembly(&ir, "gfx1200"), &["s_cmp_lt_f16", ", 0xc6a0\n"]);
    assert_eq!([0xc6a1, 0xc6a0].map(|n| run(&ir, "gfx1200", &[9], n)), [[1], [0]]);
}
