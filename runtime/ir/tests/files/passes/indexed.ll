; passes: simplify spread-indexed-accesses promote-allocas simplify
; execute

; The store can be at two of the four places, and the load at any.
define amdgpu_kernel void @small_array(ptr addrspace(1) %p, i32 %i, i32 %j) {
  %array = alloca [4 x i32], addrspace(5)
  store [4 x i32] [i32 10, i32 11, i32 12, i32 13], ptr addrspace(5) %array
  %bit = and i32 %i, 1
  %to = getelementptr [2 x i32], ptr addrspace(5) %array, i32 %bit, i32 1
  store i32 %j, ptr addrspace(5) %to
  %index = and i32 %j, 3
  %from = getelementptr i32, ptr addrspace(5) %array, i32 %index
  %x = load i32, ptr addrspace(5) %from
  store i32 %x, ptr addrspace(1) %p
  ret void
}
