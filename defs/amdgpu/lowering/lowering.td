// How IR becomes instructions, where their meanings do not say it already.

include "core/expansions/integers.td"
include "core/expansions/halves.td"
include "core/expansions/division.td"
include "core/expansions/floats.td"

def : ConditionFlag<SCC>;

include "amdgpu/lowering/control_flow.td"
include "amdgpu/lowering/intrinsics.td"
include "amdgpu/lowering/integers.td"
include "amdgpu/lowering/floats.td"
include "amdgpu/lowering/functions.td"
include "amdgpu/lowering/packed.td"
include "amdgpu/lowering/matrix.td"
include "amdgpu/lowering/memory.td"
include "amdgpu/lowering/buffers.td"
include "amdgpu/lowering/memory_model.td"
