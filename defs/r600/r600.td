// AMD's Evergreen GPUs, the VLIW machines before GCN, as far as straight-line kernels need them.

include "core/core.td"

def EVERGREEN : Generation<"evergreen">;
def Redwood : Processor<"redwood", EVERGREEN>;

include "r600/registers.td"
include "r600/formats.td"
include "r600/alu.td"
include "r600/clauses.td"
include "r600/abi.td"
include "r600/lowering.td"
