; passes: mark-invariant-loads

define amdgpu_kernel void @before_and_after_a_store(ptr addrspace(1) %out, ptr addrspace(1) %in, ptr addrspace(1) noalias %own) {
  %before = load i32, ptr addrspace(1) %in
  store i32 %before, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(1) %in
  %apart = load i32, ptr addrspace(1) %own
  ret void
}

define amdgpu_kernel void @around_a_loop(ptr addrspace(1) %p) {
entry:
  br label %loop
loop:
  %x = load i32, ptr addrspace(1) %p
  store i32 0, ptr addrspace(1) %p
  br label %loop
}

; The store does not lead to the load, but the barriers order it first.
define amdgpu_kernel void @from_another_thread(ptr addrspace(1) %p, i1 %c) {
  br i1 %c, label %write, label %read
write:
  store i32 0, ptr addrspace(1) %p
  call void @llvm.test.barrier()
  ret void
read:
  call void @llvm.test.barrier()
  %x = load i32, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @from_another_kernel(ptr addrspace(1) %p, ptr addrspace(3) %local) {
  store i32 0, ptr addrspace(3) %local
  fence syncscope("workgroup") acquire
  %x = load i32, ptr addrspace(1) %p
  fence syncscope("agent") acquire
  %y = load i32, ptr addrspace(1) %p
  ret void
}
