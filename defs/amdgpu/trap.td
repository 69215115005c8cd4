// Traps.

def TRAPTYPE : Enum {
  let rustName = "TrapType";
  int BREAKPOINT = 0;
  int LLVM_TRAP = 1;
  int LLVM_DEBUG_TRAP = 2;
  int HSA_DEBUG_TRAP = 3;
}

// Expands by the subtarget's trap-handler ABI.
def S_TRAP_PSEUDO : Pseudo<(outs), (ins EnumImm<TRAPTYPE>:$kind)> {
  let hasSideEffects = true;
  let usesCustomInserter = true;
}
