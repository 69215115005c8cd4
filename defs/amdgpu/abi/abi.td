// What a code object must look like, and what a wave finds when it starts.

include "amdgpu/abi/elf.td"
include "amdgpu/abi/limits.td"
include "amdgpu/abi/traps.td"
include "amdgpu/abi/program_registers.td"
include "amdgpu/abi/inputs.td"
include "amdgpu/abi/hidden_arguments.td"
include "amdgpu/abi/descriptor.td"
include "amdgpu/abi/kernel_code.td"
include "amdgpu/abi/graphics.td"
include "amdgpu/abi/scratch.td"
