// AMD's GPUs from gfx6 to gfx12. This is the top file.

include "core/core.td"

include "amdgpu/features.td"
include "amdgpu/processors.td"
include "amdgpu/registers.td"
include "amdgpu/symbolic.td"
include "amdgpu/modifiers.td"
include "amdgpu/operands.td"
include "amdgpu/primitives.td"
include "amdgpu/composites.td"
include "amdgpu/hooks.td"

include "amdgpu/formats/forms.td"
include "amdgpu/formats/scalar.td"
include "amdgpu/formats/vector.td"
include "amdgpu/formats/packed.td"
include "amdgpu/formats/memory.td"

include "amdgpu/instructions/classes.td"
include "amdgpu/instructions/salu.td"
include "amdgpu/instructions/control.td"
include "amdgpu/instructions/smem.td"
include "amdgpu/instructions/vop1.td"
include "amdgpu/instructions/vop2.td"
include "amdgpu/instructions/vop3.td"
include "amdgpu/instructions/compare.td"
include "amdgpu/instructions/packed.td"
include "amdgpu/instructions/lds.td"
include "amdgpu/instructions/buffer.td"
include "amdgpu/instructions/flat.td"

include "amdgpu/trap.td"
include "amdgpu/execution.td"
include "amdgpu/machine.td"

include "amdgpu/abi/abi.td"
include "amdgpu/timing/timing.td"
