// What every target is written in.
#ifndef OPSMITH_CORE
#define OPSMITH_CORE

include "core/types.td"
include "core/operation.td"
include "core/operations.td"
include "core/primitives.td"
include "core/hook.td"
include "core/structure.td"

#endif
