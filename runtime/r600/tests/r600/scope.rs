//! What is beyond the scope is refused, with its place and its cause.

use opsmith_engine::{FileType, Options};

use crate::memory::reversal;
use crate::{build, kernel};

#[track_caller]
fn refused(ir: &str, expected: &str) {
    let error = build(ir, FileType::Assembly).expect_err(ir).to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn control_flow() {
    let branch = "br i1 %c, label %yes, label %no\nyes:\nstore i32 1, ptr addrspace(1) %out\nbr label %no\nno:";
    refused(&kernel(", i1 %c", branch), ":2:1: a branch or a loop is not supported on R600");
    refused(&kernel("", "br label %again\nagain:\nbr label %again\nend:"), "a branch or a loop");
    refused(&kernel("", "call void @llvm.trap()"), "`void llvm.trap()` is not supported on redwood");
    refused(&(kernel("", "call void @elsewhere()") + "declare void @elsewhere()"), "elsewhere");
    refused("define i32 @f() { ret i32 0 }", "`@f` is not an `amdgpu_kernel`");
    refused(&(kernel("", "") + "define amdgpu_ps void @s() { ret void }"), "`@s` is not an `amdgpu_kernel`");
}

#[test]
fn memory() {
    refused(
        &kernel(", ptr addrspace(3) %p", "store i32 1, ptr addrspace(3) %p"),
        "in address space 3 is not supported",
    );
    refused(&kernel("", "%v = atomicrmw add ptr addrspace(1) %out, i32 1 monotonic"), "an atomic operation");
    refused(&kernel("", "store atomic i32 1, ptr addrspace(1) %out release, align 4"), "an atomic operation");
    refused(&kernel("", "fence seq_cst"), "is not supported");
    refused(&kernel("", "call void @llvm.r600.group.barrier()"), "llvm.r600.group.barrier");
    refused(
        &kernel("", "%p = alloca i32, addrspace(5)\nstore ptr addrspace(5) %p, ptr addrspace(1) %out"),
        "private memory",
    );
    refused(&(kernel("", "store i32 1, ptr addrspace(1) @g") + "@g = addrspace(1) global i32 0"), "a variable");
    refused(&kernel(", ptr addrspace(4) byref(i32) %p", ""), "passed in memory");
    refused(&kernel(", [1100 x i32] %big", ""), "more than 4060 bytes");
    refused(&reversal(500), "R600 cannot spill");
}

#[test]
fn operations() {
    let unary = |ty: &str, operation: &str| {
        kernel(&format!(", {ty} %x, {ty} %y"), &format!("%r = {operation}\nstore {ty} %r, ptr addrspace(1) %out"))
    };
    refused(&unary("double", "fadd double %x, %y"), "`double fadd(double, double)` is not supported on redwood");
    refused(&unary("half", "fmul half %x, %y"), "is not supported on redwood");
    refused(&unary("i64", "udiv i64 %x, %y"), "`i64 udiv(i64, i64)`");
    refused(&unary("float", "call float @llvm.fma.f32(float %x, float %y, float %x)"), "llvm.fma");
    refused(&unary("float", "call float @llvm.sin.f32(float %x)"), "llvm.sin");
}

#[test]
fn options() {
    let error = |change: fn(&mut Options)| {
        let mut options = Options::default();
        change(&mut options);
        opsmith_r600::compile(b"", &options).unwrap_err().to_string()
    };
    assert_eq!(error(|it| it.cpu = "cayman".into()), "unknown processor 'cayman'; the nearest is 'redwood'");
    assert!(error(|it| it.features = "+fp64".into()).contains("no features"));
    assert!(error(|it| it.file_type = FileType::Loadable).contains("-filetype=obj"));
    assert!(error(|it| it.print_after = vec!["waits".into()]).contains("there is no pass 'waits'"));
}
