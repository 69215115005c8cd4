use crate::harness::*;

#[test]
fn a_wrong_option_names_the_nearest_right_one() {
    let ir = kernel("");
    assert_in_order(&refusal(&ir, "gfx9000"), &["unknown processor 'gfx9000'", "'gfx900'"]);
    assert_in_order(&refusal(&ir, "gfx900 +trap-handlr"), &["unknown feature", "'trap-handler'"]);
    assert_eq!(refusal(&ir, "gfx900 +wavefrontsize32"), "gfx900 has no waves of 32 lanes");
    assert_in_order(&refusal(&ir, "gfx900 v4"), &["version 4 is not supported"]);
    let mut options = options("gfx900");
    options.print_after = vec!["legalise".into()];
    assert_in_order(&opsmith::compile(&ir, &options).unwrap_err().to_string(), &["no pass 'legalise'", "legalize"]);
}

#[test]
fn what_a_processor_cannot_do_is_named_at_its_line() {
    let ir = kernel("%y = call i32 @llvm.amdgcn.ds.bpermute(i32 %x, i32 %x)\n store i32 %y, ptr addrspace(1) %address");
    assert_eq!(
        refusal(&ir, "gfx700"),
        "test.ll:6:11: `i32 llvm.amdgcn.ds.bpermute(i32, i32)` is not supported on gfx700"
    );
}

#[test]
fn the_lds_has_a_limit_and_no_initial_contents() {
    let using = |variable: &str| {
        format!("@shared = addrspace(3) global {variable}\n{}", kernel("store i32 %x, ptr addrspace(3) @shared"))
    };
    assert_in_order(&refusal(&using("[16385 x i32] poison"), "gfx900"), &["test.ll:1:", "needs 65540 bytes", "65536"]);
    assert_in_order(&refusal(&using("i32 7"), "gfx900"), &["`@shared`", "no initial contents"]);
}

#[test]
fn a_bad_attribute_is_quoted() {
    let with = |attribute: &str| refusal(&format!("{}attributes #0 = {{ {attribute} }}", kernel("")), "gfx900");
    assert_in_order(&with(r#""amdgpu-ieee"="maybe""#), &["amdgpu-ieee", "true or false", "maybe"]);
    assert_in_order(&with(r#""amdgpu-flat-work-group-size"="1,2048""#), &["from 1 to 1024", "2048"]);
}

#[test]
fn a_constant_that_its_field_cannot_hold_is_refused_in_assembly_too() {
    for call in [
        "call void @llvm.amdgcn.s.sleep(i32 65536)",
        "%y = call i32 @llvm.amdgcn.ds.swizzle(i32 %x, i32 65536)\n store i32 %y, ptr addrspace(1) %address",
    ] {
        let mut options = options("gfx900");
        options.verify = false;
        assert_in_order(&opsmith::compile(kernel(call), &options).unwrap_err().to_string(), &["from 0 to 65535"]);
    }
}
