//! What a kernel is given: structs, LDS, hidden arguments and apertures.

use opsmith::FileType;
use opsmith::emulator::{Argument, Launch, Program};

use crate::harness::*;

/// The words that two workgroups of three work-items leave in `%out`, each having stored its `%r`.
#[track_caller]
fn results(parameter: &str, argument: Argument, body: &str, target: &str) -> Vec<u32> {
    let ir = format!(
        "@shared = addrspace(3) global [3 x i32] poison
         define amdgpu_kernel void @k(ptr addrspace(1) %out, {parameter}) {{
           %id = call i32 @llvm.amdgcn.workitem.id.x()
           {body}
           %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
           store i32 %r, ptr addrspace(1) %at
           ret void
         }}"
    );
    let mut options = options(target);
    options.file_type = FileType::Loadable;
    let mut arguments = [Argument::Buffer(vec![0; 12]), argument];
    let program = Program::load(&compile(&ir, &options).bytes).unwrap();
    program.run(&Launch::new([2, 1, 1], [3, 1, 1]), &mut arguments).unwrap_or_else(|error| panic!("{target}: {error}"));
    arguments[0].buffer().unwrap().chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect()
}

#[test]
fn a_struct_is_read_in_place() {
    let body = "%field = getelementptr { i32, [3 x i16] }, ptr addrspace(4) %s, i32 0, i32 1, i32 %id
                %short = load i16, ptr addrspace(4) %field
                %r = zext i16 %short to i32";
    for cpu in ALL {
        let value = Argument::Buffer(vec![9, 9, 9, 9, 1, 0, 2, 0, 3, 1, 0, 0]);
        assert_eq!(results("ptr addrspace(4) byref({ i32, [3 x i16] }) %s", value, body, cpu), [1, 2, 259], "{cpu}");
    }
}

#[test]
fn dynamic_lds_comes_after_the_static() {
    let body = "%own = getelementptr i32, ptr addrspace(3) @shared, i32 %id
                %given = getelementptr i32, ptr addrspace(3) %local, i32 %id
                store volatile i32 100, ptr addrspace(3) %own
                store volatile i32 %id, ptr addrspace(3) %given
                %a = load volatile i32, ptr addrspace(3) %own
                %b = load volatile i32, ptr addrspace(3) %given
                %r = add i32 %a, %b";
    for cpu in ALL {
        assert_eq!(results("ptr addrspace(3) align 4 %local", 12u32.into(), body, cpu), [100, 101, 102], "{cpu}");
    }
}

#[test]
fn hidden_arguments_follow_the_kernels_own() {
    let body = "%hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
                %groups = load i32, ptr addrspace(4) %hidden
                %size.at = getelementptr i8, ptr addrspace(4) %hidden, i64 12
                %size = load i16, ptr addrspace(4) %size.at
                %wide = zext i16 %size to i32
                %r = mul i32 %groups, %wide";
    ALL.into_iter().for_each(|cpu| assert_eq!(results("i32 %n", 0u32.into(), body, cpu), [6; 3], "{cpu}"));
}

#[test]
fn a_generic_pointer_knows_its_memory() {
    let body = "%slot = alloca i32, addrspace(5)
                %private = addrspacecast ptr addrspace(5) %slot to ptr
                %local = addrspacecast ptr addrspace(3) @shared to ptr
                %global = addrspacecast ptr addrspace(1) %out to ptr
                %is.0 = icmp eq i32 %id, 0
                %is.1 = icmp eq i32 %id, %n
                %rest = select i1 %is.1, ptr %local, ptr %global
                %p = select i1 %is.0, ptr %private, ptr %rest
                %in.lds = call i1 @llvm.amdgcn.is.shared(ptr %p)
                %in.scratch = call i1 @llvm.amdgcn.is.private(ptr %p)
                %other = select i1 %in.lds, i32 3, i32 1
                %r = select i1 %in.scratch, i32 5, i32 %other";
    for target in ALL[1..].iter().chain(&["gfx803 v2"]) {
        assert_eq!(results("i32 %n", 1u32.into(), body, target), [5, 3, 1], "{target}");
    }
}

#[test]
fn a_wide_generic_access_may_land_anywhere_in_the_lds() {
    let body = "%local = addrspacecast ptr addrspace(3) @shared to ptr
                %odd = getelementptr i32, ptr %local, i32 1
                %global = addrspacecast ptr addrspace(1) %out to ptr
                %is.local = icmp ne i32 %n, 0
                %p = select i1 %is.local, ptr %odd, ptr %global
                store volatile <2 x i32> <i32 4, i32 5>, ptr %p, align 4
                %pair = load volatile <2 x i32>, ptr %p, align 4
                %r = call i32 @llvm.vector.reduce.add(<2 x i32> %pair)";
    for target in ALL[1..].iter().chain(&["gfx1010", "gfx1010 +cumode"]) {
        assert_eq!(results("i32 %n", 1u32.into(), body, target), [9; 3], "{target}");
    }
}

#[test]
fn the_hidden_arguments_that_a_kernel_may_read_are_asked_for() {
    let listed = |parameter: &str, attribute: &str| {
        let ir = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %out, {parameter}) {attribute} {{
               %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
               store ptr addrspace(4) %hidden, ptr addrspace(1) %out
               ret void
             }}"
        );
        let text = assembly(&ir, "gfx900");
        ["hidden_queue_ptr", "hidden_dynamic_lds_size"].map(|kind| text.contains(kind))
    };
    assert_eq!(listed("i32 %n", ""), [true, false]);
    assert_eq!(listed("ptr addrspace(3) %lds", "\"amdgpu-no-queue-ptr\""), [false, true]);
}
