// How llvm.trap and llvm.debugtrap reach a trap handler.

class TrapAbi {
  // The operand of s_trap. Without one, a trap ends the program and a debug trap does nothing.
  int trap = ?;
  int debugTrap = ?;
  // What the handler expects in v0.
  int v0 = ?;
  // Where the handler expects the queue pointer in s[0:1].
  When trapTakesQueue = ?;
  When debugTrapTakesQueue = ?;
  // Whether the feature `trap-handler` sets TRAP_HANDLER in COMPUTE_PGM_RSRC2.
  bit setsHandlerBit = true;
}
def : Table<"TrapAbi", "How a trap reaches its handler">;

// Any system but amdhsa, and amdhsa without the feature `trap-handler`.
def TrapAbiNoHandler : TrapAbi;

// HSA as it was first proposed, chosen by the feature `legacy-trap-abi`. No shipped runtime follows it.
def TrapAbiLegacy : TrapAbi {
  let trap = 1;
  let debugTrap = 2;
  let v0 = 1;
  let trapTakesQueue = Everywhere;
  let debugTrapTakesQueue = Everywhere;
}

// HSA as it is shipped. From gfx9 the handler finds the queue by its doorbell, and the command
// processor sets TRAP_HANDLER itself.
def TrapAbiShipped : TrapAbi {
  let trap = 2;
  let debugTrap = 3;
  let trapTakesQueue = Before<GFX9>;
  let setsHandlerBit = false;
}
