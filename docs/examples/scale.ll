; x[i] *= a for R600, with a work-item for each i.
target triple = "r600"

define amdgpu_kernel void @scale(ptr addrspace(1) %x, float %a) {
  %i = call i32 @llvm.r600.read.tidig.x()
  %at = getelementptr inbounds float, ptr addrspace(1) %x, i32 %i
  %old = load float, ptr addrspace(1) %at
  %new = fmul float %old, %a
  store float %new, ptr addrspace(1) %at
  ret void
}

declare i32 @llvm.r600.read.tidig.x()
