// What every target is written in.
#ifndef OPSMITH_CORE
#define OPSMITH_CORE

include "core/types.td"
include "core/operation.td"
include "core/operations.td"
include "core/primitives.td"
include "core/hook.td"
include "core/structure.td"
include "core/feature.td"
include "core/register.td"
include "core/syntax.td"
include "core/operand.td"
include "core/format.td"
include "core/instruction.td"
include "core/table.td"
include "core/opcode_map.td"
include "core/rules.td"

// The operations before this are generic, and have the same numbers on every target.
def EndOfCore;

#endif
