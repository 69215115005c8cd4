//! What is not supported is an error that says so.

use opsmith_engine::FileType;

use crate::compile;

#[test]
fn each_refusal_names_its_cause() {
    let in_function = |body| format!("define void @f(ptr %p, i64 %n) {{\n{body}\nret void\n}}");
    let bodies = [
        ("%x = load float, ptr %p\n%y = fadd float %x, %x\nstore float %y, ptr %p", "fadd(float, float)` is not supp"),
        ("%x = alloca i8, i64 %n", "an alloca whose size is not a constant"),
        ("%x = alloca i8, align 64\nstore ptr %x, ptr %p", "an alloca aligned to more than 16 bytes"),
        ("%x = alloca [2000000000 x i8]\nstore ptr %x, ptr %p", "a frame must be at most 1 GiB"),
        ("store atomic i64 1, ptr %p seq_cst, align 8", "an atomic access that orders others"),
        ("%x = atomicrmw add ptr %p, i64 1 monotonic", "not supported"),
        ("fence seq_cst", "fence()` is not supported on generic-rv64"),
        ("call void asm \"nop\", \"\"()", "inline assembly is not supported"),
        ("%x = call ptr @llvm.returnaddress(i32 0)", "@llvm.returnaddress is not supported"),
        ("call void %p(double 1.0)", "passing or returning a double"),
        ("call void (i64, ...) %p(i64 1, i128 2)", "i128 that starts in an odd register"),
        ("%x = load i128, ptr %p\n%y = udiv i128 7, %x\nstore i128 %y, ptr %p", "`udiv` is not supported on i128"),
    ];
    let modules = [
        ("define void @f(<2 x i32> %x) { ret void }", "passing or returning a <2 x i32>"),
        ("define void @f(ptr byval(i64) %x) { ret void }", "a `byval` parameter"),
        ("define [3 x i64] @f() { ret [3 x i64] zeroinitializer }", "a result of more than 2 registers"),
        ("define ghccc void @f() { ret void }", "the calling convention ghccc"),
        ("@x = thread_local global i8 0", "`thread_local` is not supported"),
        ("!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"target-abi\", !\"lp64e\"}", "the ABI 'lp64e'"),
    ];
    let bodies = bodies.map(|(body, cause)| (in_function(body), cause));
    for (ir, cause) in bodies.into_iter().chain(modules.map(|(ir, cause)| (ir.into(), cause))) {
        let message = compile(&ir, "", FileType::Relocatable).expect_err(&ir).to_string();
        assert!(message.contains(cause), "{ir}\n{message}");
    }
}

#[test]
fn options_are_checked() {
    let product = "define i64 @f(i64 %x) { %y = mul i64 %x, %x  ret i64 %y }";
    for (features, file_type, cause) in [
        ("-m", FileType::Assembly, "`i64 mul(i64, i64)` is not supported on generic-rv64"),
        ("+zbs", FileType::Assembly, "unknown feature 'zbs'"),
        ("", FileType::Loadable, "needs a linker"),
    ] {
        let message = compile(product, features, file_type).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
