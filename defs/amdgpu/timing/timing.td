// What must come between two instructions. The compiler obeys these rules and the emulator checks them.

include "amdgpu/timing/kinds.td"
include "amdgpu/timing/waits.td"
include "amdgpu/timing/hazards.td"
include "amdgpu/timing/dependencies.td"
include "amdgpu/timing/matrix.td"
include "amdgpu/timing/hints.td"
