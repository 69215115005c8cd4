; tinygrad's dialect: no declarations or alignments, allocas in space 0, and types spelt out in names.
define amdgpu_kernel void @E_4(float* noalias align 32 %data0) #0
{
  %acc = alloca [1 x float]
  %v0 = getelementptr inbounds float, float* %acc, i32 0
  %v1 = load float, float* %v0
  %v2 = call float @llvm.exp2.float(float %v1)
  %v3 = fadd nsz arcp contract afn float %v2, 1.0
  store float %v3, float* %data0
  ret void
}
attributes #0 = { alwaysinline nounwind "no-builtins" }
