; passes: mark-invariant-loads load-arguments lower-types merge-accesses
; execute

; One load takes all the arguments, with the unused one among them.
define amdgpu_kernel void @arguments(ptr addrspace(1) %out, i32 %unused, i16 %a, i8 %b, i64 %c) {
  %second = getelementptr i8, ptr addrspace(1) %out, i64 8
  %third = getelementptr i8, ptr addrspace(1) %out, i64 10
  %fourth = getelementptr i8, ptr addrspace(1) %out, i64 11
  store i8 %b, ptr addrspace(1) %fourth
  store i64 %c, ptr addrspace(1) %out
  store i8 %b, ptr addrspace(1) %third
  store i16 %a, ptr addrspace(1) %second
  ret void
}

; The store may change the third word, so only two loads merge.
define amdgpu_kernel void @a_store_between(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  %lane = call i32 @llvm.test.lane()
  %p = getelementptr float, ptr addrspace(1) %in, i32 %lane
  %q = getelementptr float, ptr addrspace(1) %p, i32 1
  %r = getelementptr float, ptr addrspace(1) %p, i32 2
  %b = load i32, ptr addrspace(1) %q
  %a = load i32, ptr addrspace(1) %p
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  %c = load i32, ptr addrspace(1) %r
  store volatile i32 %c, ptr addrspace(1) %out
  ret void
}
