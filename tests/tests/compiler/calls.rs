use crate::harness::*;

#[test]
fn a_module_with_a_kernel_keeps_only_that() {
    let callee = "define i32 @twice(i32 %a) noinline {\n %r = shl i32 %a, 1\n ret i32 %r\n}\n";
    let ir = format!("{callee}{}", kernel("%y = call i32 @twice(i32 %x)\n store i32 %y, ptr addrspace(1) %address"));
    assert_in_order(&assembly(&ir, "gfx900"), &["!twice"]);
    assert_eq!(run(&ir, "gfx900", &[4], 0), [8]);
    assert_in_order(&assembly(callee, "gfx900"), &["twice:", "s_waitcnt", "v0, 1, v0", "s_setpc_b64 s[30:31]"]);
}

#[test]
fn arguments_and_results_have_llvms_registers() {
    let last =
        |parameters: &str, ty: &str, cpu| assembly(&format!("define {ty} @f({parameters}) {{\n ret {ty} %r\n}}"), cpu);
    assert_in_order(&last("i64 %a, <3 x i8> %b, i32 %r", "i32", "gfx900"), &["v0, v5"]);
    assert_in_order(&last("i32 inreg %a, i32 %b, i32 inreg %r", "i32", "gfx900"), &["v0, s17"]);
    assert_in_order(&last("<3 x half> %a, i32 %r", "i32", "gfx803"), &["v0, v2"]);
    assert_in_order(&last("<3 x half> %a, i32 %r", "i32", "gfx700"), &["v0, v3"]);
    assert_in_order(&last("i32 %a, double %r", "double", "gfx900"), &["v0, v1", "v1, v2"]);
}

#[test]
fn a_vector_of_shorts_may_be_longer_than_any_integer() {
    let ir =
        "define amdgpu_ps half @f(<129 x half> %a) {\n %r = extractelement <129 x half> %a, i32 128\n ret half %r\n}";
    assert_in_order(&assembly(ir, "gfx900"), &["v0, ", "v64"]);
    let ir = "define amdgpu_ps <129 x half> @f(half %a) {
        %r = insertelement <129 x half> poison, half %a, i32 128\n ret <129 x half> %r\n}";
    assert_in_order(&assembly(ir, "gfx1100"), &["v64, 0xffff, v0"]);
    assert_in_order(&refusal("define void @f(<255 x i16> %a) { ret void }", "gfx900"), &["do not fit in registers"]);
}

#[test]
fn what_cannot_be_inlined_is_named() {
    let recursive = "define void @again() {\n call void @again()\n ret void\n}";
    assert_in_order(&refusal(recursive, "gfx900"), &["test.ll:2:", "again"]);
    assert_in_order(
        &refusal(&format!("declare void @elsewhere()\n{}", kernel("call void @elsewhere()")), "gfx900"),
        &["elsewhere"],
    );
    assert_in_order(&refusal("define void @f(ptr %p) {\n call void %p()\n ret void\n}", "gfx900"), &["indirect"]);
}

#[test]
fn arguments_on_the_stack_are_refused() {
    let ir = "define i32 @f(<32 x i32> %a) {\n %r = extractelement <32 x i32> %a, i32 31\n ret i32 %r\n}";
    assert_in_order(&refusal(ir, "gfx900"), &["do not fit in registers"]);
}

#[test]
fn a_table_cannot_hold_a_function() {
    let ir = format!("@table = addrspace(1) global ptr @f\ndefine void @f() {{ ret void }}\n{}", kernel(""));
    assert_in_order(&refusal(&ir, "gfx900"), &["test.ll:2:", "`@f` is a function"]);
}

#[test]
fn aliases_and_further_arguments_lead_to_the_callee() {
    let others = "@table = addrspace(1) global ptr addrspace(1) @other
                  @other = hidden alias i32, ptr addrspace(1) @seven
                  @seven = addrspace(1) global i32 7
                  @outer = alias i32 (i32, ...), ptr @inner
                  @inner = weak_odr unnamed_addr alias i32 (i32, ...), ptr @twice
                  define i32 @twice(i32 %a, ...) {\n %r = shl i32 %a, 1\n ret i32 %r\n}\n";
    let body = "%p = load ptr addrspace(1), ptr addrspace(1) @table
                %a = load i32, ptr addrspace(1) %p
                %b = load i32, ptr addrspace(1) @other
                %c = call i32 (i32, ...) @outer(i32 %x, i64 1)
                %y = call i32 @llvm.fshl.i32(i32 %a, i32 0, i32 8)
                %z = add i32 %b, %c
                %r = add i32 %y, %z
                store i32 %r, ptr addrspace(1) %address";
    assert_eq!(run(&(kernel(body) + others), "gfx900", &[4], 0), [0x70f]);
    for (ir, cause) in [
        ("@a = alias i8, ptr @a", "leads only to aliases"),
        ("@a = alias i8, ptr @b", "@b is not defined"),
        ("@a = weak alias i8, ptr @b", "another module may replace"),
        ("@a = alias i8, getelementptr (i8, ptr @b, i64 1)", "anything but a whole"),
    ] {
        assert_in_order(&refusal(ir, "gfx900"), &[cause]);
    }
}
