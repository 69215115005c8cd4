//! The assembly text.

use opsmith_engine::{FileType, Options};

use crate::{build, kernel};

const SAXPY: &str = "%id = call i32 @llvm.r600.read.tidig.x()
    %p = getelementptr float, ptr addrspace(1) %out, i32 %id
    %x = load float, ptr addrspace(1) %p
    %y = fmul float %x, %a
    %z = fsub float 2.5, %y
    store float %z, ptr addrspace(1) %p";

#[test]
fn a_kernel_is_printed_as_clauses() {
    let text = String::from_utf8(build(&kernel(", float %a", SAXPY), FileType::Assembly).unwrap()).unwrap();
    assert_eq!(text, include_str!("scale.s"));
}

#[test]
fn each_instruction_can_say_where_it_came_from() {
    let mut options = Options::default();
    options.explain = true;
    let text = opsmith_r600::compile(kernel(", float %a", SAXPY).as_bytes(), &options).unwrap().bytes;
    let text = String::from_utf8(text).unwrap();
    let says = |mnemonic, file| text.lines().any(|line| line.contains(mnemonic) && line.contains(file));
    assert!(says("MULADD_IEEE", "floats.td") && says("VTX_READ_32", "memory.td") && says("CF_END", "clauses.td"));
}

#[test]
fn a_name_stays_one_word() {
    let text = build("define amdgpu_kernel void @\"a b\\0A\"() { ret void }", FileType::Assembly).unwrap();
    assert!(String::from_utf8(text).unwrap().lines().any(|line| line.starts_with("\"a b") && line.ends_with("\":")));
}

#[test]
fn constants_are_folded_with_denormals_flushed() {
    let body = "%r = fmul float 0x3810000000000000, 0.5\nstore float %r, ptr addrspace(1) %out";
    let ir = kernel("", body).replace(") {", ") \"denormal-fp-math-f32\"=\"ieee,ieee\" {");
    assert_eq!(crate::try_run(&crate::object(&ir), &crate::one_item(), 1, vec![]).unwrap(), [0]);
}
