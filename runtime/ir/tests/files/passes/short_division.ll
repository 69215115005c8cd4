; passes: shorten-divisions simplify
; execute

define amdgpu_kernel void @quotient_and_remainder(ptr addrspace(1) %out, i64 %x, i16 %small) {
  %wide = sext i16 %small to i64
  %twice = shl i64 %wide, 2
  %y = or i64 %twice, 2
  %q = sdiv i64 %x, %y
  store i64 %q, ptr addrspace(1) %out
  %r = srem i64 %x, %y
  %second = getelementptr i64, ptr addrspace(1) %out, i32 1
  store i64 %r, ptr addrspace(1) %second
  ret void
}
