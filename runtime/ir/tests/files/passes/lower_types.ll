; passes: lower-types
; execute

define amdgpu_kernel void @narrow(ptr addrspace(1) %p, i8 %divisor) {
  %x = load i8, ptr addrspace(1) %p
  %sum = add i8 %x, -1
  %half = ashr i8 %sum, 1
  %third = udiv i8 %half, 3
  store i8 %third, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @vector(ptr addrspace(1) %p) {
  %x = load <3 x i16>, ptr addrspace(1) %p, align 4
  %y = add <3 x i16> %x, <i16 1, i16 0, i16 2>
  store <3 x i16> %y, ptr addrspace(1) %p, align 4
  ret void
}

define amdgpu_kernel void @wide(ptr addrspace(1) %p, i64 %a, i64 %b) {
  %x = zext i64 %a to i128
  %y = zext i64 %b to i128
  %product = mul i128 %x, %y
  %high = lshr i128 %product, 64
  %result = trunc i128 %high to i64
  store i64 %result, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @by_constants(ptr addrspace(1) %p, i32 %x) {
  %a = udiv i32 %x, 7
  %b = srem i32 %x, -10
  %both = xor i32 %a, %b
  store i32 %both, ptr addrspace(1) %p
  ret void
}
