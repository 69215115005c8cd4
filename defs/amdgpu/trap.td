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
def : Pat<(trap), (S_TRAP_PSEUDO TRAPTYPE.LLVM_TRAP)>;
def : Pat<(debugtrap), (S_TRAP_PSEUDO TRAPTYPE.LLVM_DEBUG_TRAP)>;

// After an s_trap that may have done nothing, the wave rings its queue's doorbell with an interrupt, and halts.
class HaltSequence {
  When when = Having<FeaturePrivEnabledTrap2NopBug>;
  int doorbellMask = 0x3ff;
  // The bit of the interrupt that aborts the queue.
  int abort = 0x400;
  // A trap temporary.
  bits<16> keepsM0In = 2;
  // The operand of s_sethalt: a fatal halt.
  int halt = 5;
}
def : Table<"HaltSequence", "How a wave stops itself where a trap may not">;
def : HaltSequence;
