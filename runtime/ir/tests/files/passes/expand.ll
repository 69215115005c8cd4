; passes: expand simplify
; execute

define amdgpu_kernel void @short_copy(ptr addrspace(1) %out, ptr addrspace(1) %in) {
  call void @llvm.memcpy(ptr addrspace(1) align 8 %out, ptr addrspace(1) align 8 %in, i64 27, i1 false)
  ret void
}

define amdgpu_kernel void @long_fill(ptr addrspace(1) %out, i8 %byte) {
  call void @llvm.memset(ptr addrspace(1) align 4 %out, i8 %byte, i64 1001, i1 false)
  ret void
}

define amdgpu_kernel void @float_update(ptr addrspace(1) %p) {
  %old = atomicrmw fmax ptr addrspace(1) %p, float 2.0 syncscope("agent") acq_rel
  ret void
}

define amdgpu_kernel void @update_of_a_half(ptr addrspace(1) %p) {
  %odd = getelementptr i8, ptr addrspace(1) %p, i64 6
  %old = atomicrmw fsub ptr addrspace(1) %odd, half 2.0 monotonic
  store half %old, ptr addrspace(1) %p
  ret void
}

define amdgpu_kernel void @remainder(ptr addrspace(1) %out, i32 %a, i16 %b) {
  %x = sitofp i32 %a to float
  %y = uitofp i16 %b to float
  %scaled = fmul float %y, 0x3FB99999A0000000
  %divisor = fadd float %scaled, 0x3F50624DE0000000
  %rest = frem float %x, %divisor
  store float %rest, ptr addrspace(1) %out
  ret void
}
