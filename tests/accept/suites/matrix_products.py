"""A kernel for each matrix product of CDNA, whose result goes on to other products, to the vector ALU and to memory."""

from .tools import TRIPLE

H4, H8, B2, B4, B8 = "<4 x half>", "<8 x half>", "<2 x i16>", "<4 x i16>", "<8 x bfloat>"
ALL, EARLY, LATE = ("gfx908", "gfx90a", "gfx942", "gfx950"), ("gfx908", "gfx90a"), ("gfx942", "gfx950")
# The processors, the factors' type, the name's ending, and each shape with the length of its result.
PRODUCTS = [
    (ALL, "float", "f32", "f32", "32x32x1:32 16x16x1:16 4x4x1:4 32x32x2:16 16x16x4:4"),
    (ALL, H4, "f32", "f16", "32x32x4:32 16x16x4:16 4x4x4:4 32x32x8:16 16x16x16:4"),
    (ALL, "i32", "i32", "i8", "32x32x4:32 16x16x4:16 4x4x4:4"),
    (EARLY, "i32", "i32", "i8", "32x32x8:16 16x16x16:4"),
    (EARLY, B2, "f32", "bf16", "32x32x2:32 16x16x2:16 4x4x2:4 32x32x4:16 16x16x8:4"),
    (ALL[1:], B4, "f32", "bf16.1k", "32x32x4:32 16x16x4:16 4x4x4:4 32x32x8:16 16x16x16:4"),
    (ALL[1:], "double", "f64", "f64", "16x16x4:4 4x4x4:1"),
    (LATE, "i64", "i32", ".i8", "16x16x32:4 32x32x16:16"),
    (LATE, "i64", "f32", ".fp8.bf8", "16x16x32:4 32x32x16:16"),
    (("gfx942",), "<2 x float>", "f32", ".xf32", "16x16x8:4 32x32x4:16"),
    (("gfx950",), H8, "f32", ".f16", "16x16x32:4 32x32x16:16"),
    (("gfx950",), B8, "f32", ".bf16", "16x16x32:4 32x32x16:16"),
    (("gfx950",), "<4 x i32>", "i32", ".i8", "16x16x64:4 32x32x32:16"),
]
KERNEL = """
define amdgpu_kernel void @k{index}(ptr addrspace(1) %p, {factor} %a, {factor} %b) "amdgpu-flat-work-group-size"="1,256" {{
  %c = load {sums}, ptr addrspace(1) %p
  %first = call {sums} @{name}({factor} %a, {factor} %b, {sums} %c, i32 0, i32 0, i32 0)
  %second = call {sums} @{name}({factor} %b, {factor} %a, {sums} %first, i32 0, i32 0, i32 0)
  %sum = {add} {sums} %second, %second
  %third = call {sums} @{name}({factor} %a, {factor} %a, {sums} %sum, i32 0, i32 0, i32 0)
  store {sums} %third, ptr addrspace(1) %p
  ret void
}}
"""


def module(cpu: str) -> str:
    """Empty if the processor has no such products."""
    kernels: list[str] = []
    for cpus, factor, result, ending, shapes in PRODUCTS:
        for shape, length in (word.split(":") for word in shapes.split() if cpu in cpus):
            element, add = {"f32": ("float", "fadd"), "f64": ("double", "fadd"), "i32": ("i32", "mul")}[result]
            sums = element if length == "1" else f"<{length} x {element}>"
            name = f"llvm.amdgcn.mfma.{result}.{shape}{ending}"
            kernels.append(KERNEL.format(index=len(kernels), factor=factor, sums=sums, name=name, add=add))
    return f'target triple = "{TRIPLE}"\n' + "".join(kernels) if kernels else ""
