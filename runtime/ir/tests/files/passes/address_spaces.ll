; passes: infer-address-spaces simplify
; execute

@shared = addrspace(3) global [16 x i32] undef

define amdgpu_kernel void @around_a_loop(ptr %out) {
entry:
  %start = addrspacecast ptr addrspace(3) @shared to ptr
  %end = getelementptr i32, ptr %start, i64 16
  br label %loop
loop:
  %p = phi ptr [ %start, %entry ], [ %next, %loop ]
  store i32 7, ptr %p
  %next = getelementptr i32, ptr %p, i64 1
  %again = icmp ne ptr %next, %end
  br i1 %again, label %loop, label %exit
exit:
  %x = load i32, ptr %start
  store i32 %x, ptr %out
  ret void
}

define amdgpu_kernel void @two_spaces_stay_generic(ptr %out, i32 %x) {
  %c = icmp slt i32 %x, 0
  %p = select i1 %c, ptr %out, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  store i32 1, ptr %p
  ret void
}

define amdgpu_kernel void @null_stays_null(ptr %out, i32 %x) {
  %c = icmp slt i32 %x, 0
  %p = select i1 %c, ptr null, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  %none = icmp eq ptr %p, null
  store i1 %none, ptr %out
  ret void
}

define void @only_a_kernel_knows_its_arguments(ptr %out) {
  store i32 1, ptr %out
  ret void
}

define amdgpu_kernel void @null_stays_the_least(ptr %out, i32 %x) {
  %c = icmp slt i32 %x, 0
  %start = addrspacecast ptr addrspace(3) @shared to ptr
  %p = select i1 %c, ptr null, ptr %start
  %below = icmp ult ptr %p, %start
  store i1 %below, ptr %out
  ret void
}
