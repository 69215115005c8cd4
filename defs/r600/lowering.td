// How IR becomes instructions, where their meanings do not say it already.

include "core/expansions/integers.td"
include "core/expansions/halves.td"
include "core/expansions/division.td"
include "core/expansions/floats.td"

include "r600/lowering/memory.td"
include "r600/lowering/conditions.td"
include "r600/lowering/integers.td"
include "r600/lowering/floats.td"
