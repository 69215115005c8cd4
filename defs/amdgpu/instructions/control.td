// Control flow, the execution mask, waits, messages and hardware registers.

// A scalar instruction that the emulator carries out by hand, if it can.
class Control<dag written, dag read, Family kind, Hook how, list<Entry> entries> : SALU<written, read, kind, entries> {
  let hook = how;
  let hasSideEffects = true;
}
class SOPP<Hook how, list<Entry> entries> : Control<(outs), (ins), Sopp, how, entries>;
class SOPPImm<OperandClass immediate, Hook how, list<Entry> entries>
    : Control<(outs), (ins immediate:$imm), Sopp, how, entries>;

// Branches.
class SOPPBranch<Hook how, list<Register> tested, list<Entry> entries>
    : Control<(outs), (ins BranchTarget:$target), Sopp, how, entries> {
  let hasSideEffects = false;
  let isTerminator = true;
  let isBranch = true;
  let uses = tested;
}
let noFallthrough = true in
  def S_BRANCH : SOPPBranch<Branch<Always>, [], [From<GFX6, 0x02>, From<GFX11, 0x20>]>;
def S_CBRANCH_SCC0 : SOPPBranch<Branch<IfSccClear>, [SCC], [From<GFX6, 0x04>, From<GFX11, 0x21>]>;
def S_CBRANCH_SCC1 : SOPPBranch<Branch<IfSccSet>, [SCC], [From<GFX6, 0x05>, From<GFX11, 0x22>]>;
def S_CBRANCH_VCCZ : SOPPBranch<Branch<IfVccZero>, [VCC], [From<GFX6, 0x06>, From<GFX11, 0x23>]>;
def S_CBRANCH_VCCNZ : SOPPBranch<Branch<IfVccNonzero>, [VCC], [From<GFX6, 0x07>, From<GFX11, 0x24>]>;
def S_CBRANCH_EXECZ : SOPPBranch<Branch<IfExecZero>, [EXEC], [From<GFX6, 0x08>, From<GFX11, 0x25>]>;
def S_CBRANCH_EXECNZ : SOPPBranch<Branch<IfExecNonzero>, [EXEC], [From<GFX6, 0x09>, From<GFX11, 0x26>]>;
def S_CBRANCH_CDBGSYS : SOPPBranch<?, [], [From<GFX6, 0x17>, From<GFX11, 0x27>, Removed<GFX12>]>;
def S_CBRANCH_CDBGUSER : SOPPBranch<?, [], [From<GFX6, 0x18>, From<GFX11, 0x28>, Removed<GFX12>]>;
def S_CBRANCH_CDBGSYS_OR_USER : SOPPBranch<?, [], [From<GFX6, 0x19>, From<GFX11, 0x29>, Removed<GFX12>]>;
def S_CBRANCH_CDBGSYS_AND_USER : SOPPBranch<?, [], [From<GFX6, 0x1a>, From<GFX11, 0x2a>, Removed<GFX12>]>;

let hasSideEffects = false in
  def S_GETPC_B64 : Control<(outs SReg<i64>:$sdst), (ins), Sop1, Jump,
      [From<GFX6, 0x1f>, From<GFX8, 0x1c>, From<GFX10, 0x1f>, From<GFX11, 0x47>]>;
def S_SWAPPC_B64 : Control<(outs SReg<i64>:$sdst), (ins SSrc<i64>:$src0), Sop1, Jump,
    [From<GFX6, 0x21>, From<GFX8, 0x1e>, From<GFX10, 0x21>, From<GFX11, 0x49>]>;
def S_CALL_B64 : Control<(outs SReg<i64>:$sdst), (ins BranchTarget:$target), Sopk, Jump,
    [From<GFX9, 0x15>, From<GFX10, 0x16>, From<GFX11, 0x14>]>;
let isTerminator = true, noFallthrough = true in {
  def S_SETPC_B64 : Control<(outs), (ins SRegSrc<i64>:$src0), Sop1, Jump,
      [From<GFX6, 0x20>, From<GFX8, 0x1d>, From<GFX10, 0x20>, From<GFX11, 0x48>]>;
  def S_RFE_B64 : Control<(outs), (ins SRegSrc<i64>:$src0), Sop1, ?,
      [From<GFX6, 0x22>, From<GFX8, 0x1f>, From<GFX10, 0x22>, From<GFX11, 0x4a>]>;
  def S_RFE_RESTORE_B64 : Control<(outs), (ins SSrc<i64>:$src0, SSrc<i32>:$src1), Sop2, ?,
      [From<GFX8, 0x2b>, Removed<GFX10>]>;
  def S_ENDPGM : SOPPImm<OptionalImm, EndProgram, [From<GFX6, 0x01>, From<GFX11, 0x30>]>;
  def S_ENDPGM_SAVED : SOPP<EndProgram, [From<GFX8, 0x1b>, From<GFX11, 0x31>]>;
  def S_ENDPGM_ORDERED_PS_DONE : SOPP<EndProgram, [From<GFX9, 0x1e>, From<GFX11, 0x32>, Removed<GFX12>]>;
}
def S_CODE_END : SOPP<Illegal, [From<GFX10, 0x1f>]>;

// The branch stack of gfx6 to gfx9, and gfx10's loops over the halves of a wave.
def S_CBRANCH_G_FORK : Control<(outs), (ins SInline<i64>:$src0, SInline<i64>:$src1), Sop2, ?,
    [From<GFX6, 0x2b>, From<GFX8, 0x29>, Removed<GFX10>]>;
def S_CBRANCH_I_FORK : Control<(outs), (ins SReg<i64>:$src0, BranchTarget:$target), Sopk, ?,
    [From<GFX6, 0x11>, From<GFX8, 0x10>, Removed<GFX10>]>;
def S_CBRANCH_JOIN : Control<(outs), (ins SRegSrc<i32>:$src0), Sop1, ?,
    [From<GFX6, 0x32>, From<GFX8, 0x2e>, Removed<GFX10>]>;
def S_SUBVECTOR_LOOP_BEGIN : Control<(outs SReg<i32>:$sdst), (ins BranchTarget:$target), Sopk, ?,
    [From<GFX10, 0x1b>, From<GFX11, 0x16>, Removed<GFX12>]>;
def S_SUBVECTOR_LOOP_END : Control<(outs SReg<i32>:$sdst), (ins BranchTarget:$target), Sopk, ?,
    [From<GFX10, 0x1c>, From<GFX11, 0x17>, Removed<GFX12>]>;

// The execution mask becomes `value`. The result is the old mask, or for WREXEC the new one.
class WriteExec<Type type, Register exec, dag value, dag result, list<Entry> entries>
    : SALU<(outs SReg<type>:$sdst), (ins SSrc<type>:$src0), Sop1, entries,
           [(set $old, (type exec)), (set $new, value), (set $sdst, result), (set exec, $new),
            (set SCC, (icmp_ne $new, 0))]>;
class SaveExec64<dag value, list<Entry> entries> : WriteExec<i64, EXEC, value, (i64 $old), entries>;
class SaveExec32<dag value, list<Entry> entries> : WriteExec<i32, EXEC_LO, value, (i32 $old), entries>;

def S_AND_SAVEEXEC_B64 : SaveExec64<(and $src0, $old),
    [From<GFX6, 0x24>, From<GFX8, 0x20>, From<GFX10, 0x24>, From<GFX11, 0x21>]>;
def S_AND_SAVEEXEC_B32 : SaveExec32<(and $src0, $old), [From<GFX10, 0x3c>, From<GFX11, 0x20>]>;
def S_OR_SAVEEXEC_B64 : SaveExec64<(or $src0, $old),
    [From<GFX6, 0x25>, From<GFX8, 0x21>, From<GFX10, 0x25>, From<GFX11, 0x23>]>;
def S_OR_SAVEEXEC_B32 : SaveExec32<(or $src0, $old), [From<GFX10, 0x3d>, From<GFX11, 0x22>]>;
def S_XOR_SAVEEXEC_B64 : SaveExec64<(xor $src0, $old),
    [From<GFX6, 0x26>, From<GFX8, 0x22>, From<GFX10, 0x26>, From<GFX11, 0x25>]>;
def S_XOR_SAVEEXEC_B32 : SaveExec32<(xor $src0, $old), [From<GFX10, 0x3e>, From<GFX11, 0x24>]>;
def S_ANDN1_SAVEEXEC_B64 : SaveExec64<(and (xor $src0, -1), $old),
    [From<GFX9, 0x33>, From<GFX10, 0x37>, From<GFX11, 0x2d, "s_and_not0_saveexec_b64">]>;
def S_ANDN1_SAVEEXEC_B32 : SaveExec32<(and (xor $src0, -1), $old),
    [From<GFX10, 0x44>, From<GFX11, 0x2c, "s_and_not0_saveexec_b32">]>;
def S_ANDN2_SAVEEXEC_B64 : SaveExec64<(and $src0, (xor $old, -1)),
    [From<GFX6, 0x27>, From<GFX8, 0x23>, From<GFX10, 0x27>, From<GFX11, 0x31, "s_and_not1_saveexec_b64">]>;
def S_ANDN2_SAVEEXEC_B32 : SaveExec32<(and $src0, (xor $old, -1)),
    [From<GFX10, 0x3f>, From<GFX11, 0x30, "s_and_not1_saveexec_b32">]>;
def S_ORN1_SAVEEXEC_B64 : SaveExec64<(or (xor $src0, -1), $old),
    [From<GFX9, 0x34>, From<GFX10, 0x38>, From<GFX11, 0x2f, "s_or_not0_saveexec_b64">]>;
def S_ORN1_SAVEEXEC_B32 : SaveExec32<(or (xor $src0, -1), $old),
    [From<GFX10, 0x45>, From<GFX11, 0x2e, "s_or_not0_saveexec_b32">]>;
def S_ORN2_SAVEEXEC_B64 : SaveExec64<(or $src0, (xor $old, -1)),
    [From<GFX6, 0x28>, From<GFX8, 0x24>, From<GFX10, 0x28>, From<GFX11, 0x33, "s_or_not1_saveexec_b64">]>;
def S_ORN2_SAVEEXEC_B32 : SaveExec32<(or $src0, (xor $old, -1)),
    [From<GFX10, 0x40>, From<GFX11, 0x32, "s_or_not1_saveexec_b32">]>;
def S_NAND_SAVEEXEC_B64 : SaveExec64<(xor (and $src0, $old), -1),
    [From<GFX6, 0x29>, From<GFX8, 0x25>, From<GFX10, 0x29>, From<GFX11, 0x27>]>;
def S_NAND_SAVEEXEC_B32 : SaveExec32<(xor (and $src0, $old), -1), [From<GFX10, 0x41>, From<GFX11, 0x26>]>;
def S_NOR_SAVEEXEC_B64 : SaveExec64<(xor (or $src0, $old), -1),
    [From<GFX6, 0x2a>, From<GFX8, 0x26>, From<GFX10, 0x2a>, From<GFX11, 0x29>]>;
def S_NOR_SAVEEXEC_B32 : SaveExec32<(xor (or $src0, $old), -1), [From<GFX10, 0x42>, From<GFX11, 0x28>]>;
def S_XNOR_SAVEEXEC_B64 : SaveExec64<(xor (xor $src0, $old), -1),
    [From<GFX6, 0x2b>, From<GFX8, 0x27>, From<GFX10, 0x2b>]>;
def S_XNOR_SAVEEXEC_B32 : SaveExec32<(xor (xor $src0, $old), -1), [From<GFX10, 0x43>, From<GFX11, 0x2a>]>;
def S_ANDN1_WREXEC_B64 : WriteExec<i64, EXEC, (and (xor $src0, -1), $old), (i64 $new),
    [From<GFX9, 0x35>, From<GFX10, 0x39>, From<GFX11, 0x35, "s_and_not0_wrexec_b64">]>;
def S_ANDN1_WREXEC_B32 : WriteExec<i32, EXEC_LO, (and (xor $src0, -1), $old), (i32 $new),
    [From<GFX10, 0x46>, From<GFX11, 0x34, "s_and_not0_wrexec_b32">]>;
def S_ANDN2_WREXEC_B64 : WriteExec<i64, EXEC, (and $src0, (xor $old, -1)), (i64 $new),
    [From<GFX9, 0x36>, From<GFX10, 0x3a>, From<GFX11, 0x37, "s_and_not1_wrexec_b64">]>;
def S_ANDN2_WREXEC_B32 : WriteExec<i32, EXEC_LO, (and $src0, (xor $old, -1)), (i32 $new),
    [From<GFX10, 0x47>, From<GFX11, 0x36, "s_and_not1_wrexec_b32">]>;
def S_SETVSKIP : Control<(outs), (ins SSrc<i32>:$src0, SSrc<i32>:$src1), Sopc, ?, [From<GFX6, 0x10>, Removed<GFX10>]>;
def S_SETKILL : SOPPImm<SmallImm, ?, [From<GFX6, 0x0b>, From<GFX11, 0x01>]>;

// Registers by number.
let uses = [M0] in {
  def S_MOVRELS_B32 : Control<(outs SReg<i32>:$sdst), (ins SRegSrc<i32>:$src0), Sop1, MoveRelative<true, false>,
      [From<GFX6, 0x2e>, From<GFX8, 0x2a>, From<GFX10, 0x2e>, From<GFX11, 0x40>]>;
  def S_MOVRELS_B64 : Control<(outs SReg<i64>:$sdst), (ins SRegSrc<i64>:$src0), Sop1, MoveRelative<true, false>,
      [From<GFX6, 0x2f>, From<GFX8, 0x2b>, From<GFX10, 0x2f>, From<GFX11, 0x41>]>;
  def S_MOVRELD_B32 : Control<(outs SReg<i32>:$sdst), (ins SSrc<i32>:$src0), Sop1, MoveRelative<false, true>,
      [From<GFX6, 0x30>, From<GFX8, 0x2c>, From<GFX10, 0x30>, From<GFX11, 0x42>]>;
  def S_MOVRELD_B64 : Control<(outs SReg<i64>:$sdst), (ins SSrc<i64>:$src0), Sop1, MoveRelative<false, true>,
      [From<GFX6, 0x31>, From<GFX8, 0x2d>, From<GFX10, 0x31>, From<GFX11, 0x43>]>;
  def S_MOVRELSD_2_B32 : Control<(outs SReg<i32>:$sdst), (ins SSrc<i32>:$src0), Sop1, MoveRelative<true, true, true>,
      [From<GFX10, 0x49>, From<GFX11, 0x44>]>;
}
let uses = [M0], defs = [M0] in {
  def S_SET_GPR_IDX_ON : Control<(outs), (ins SSrc<i32>:$src0, Imm16<IndexedOperands>:$imm), Sopc, IndexingOn,
      [From<GFX8, 0x11>, Removed<GFX10>]>;
  def S_SET_GPR_IDX_IDX : Control<(outs), (ins SSrc<i32>:$src0), Sop1, SetIndex, [From<GFX8, 0x32>, Removed<GFX10>]>;
  def S_SET_GPR_IDX_MODE : SOPPImm<Imm16<IndexedOperands>, SetIndex, [From<GFX8, 0x1d>, Removed<GFX10>]>;
}
def S_SET_GPR_IDX_OFF : SOPP<IndexingOff, [From<GFX8, 0x1c>, Removed<GFX10>]>;

// Waits.
class SOPKWait<list<Entry> entries> : Control<(outs), (ins SReg<i32>:$src0, HexImm:$imm), Sopk, Idle, entries>;

def S_NOP : SOPPImm<SmallImm, Idle, [From<GFX6, 0x00>]>;
def S_WAITCNT : SOPPImm<Imm16<WaitCounts>, Idle, [From<GFX6, 0x0c>, From<GFX11, 0x09>]>;
def S_WAITCNT_VSCNT : SOPKWait<[From<GFX10, 0x17>, From<GFX11, 0x18, as = SopkNull>, Removed<GFX12>]>;
def S_WAITCNT_VMCNT : SOPKWait<[From<GFX10, 0x18>, From<GFX11, 0x19, as = SopkNull>, Removed<GFX12>]>;
def S_WAITCNT_EXPCNT : SOPKWait<[From<GFX10, 0x19>, From<GFX11, 0x1a, as = SopkNull>, Removed<GFX12>]>;
def S_WAITCNT_LGKMCNT : SOPKWait<[From<GFX10, 0x1a>, From<GFX11, 0x1b, as = SopkNull>, Removed<GFX12>]>;
def S_WAITCNT_DEPCTR : SOPPImm<Imm16<DependencyCounts>, Idle,
    [From<GFX10, 0x23>, From<GFX11, 0x08>, From<GFX12, 0x08, "s_wait_alu">]>;
def S_WAIT_LOADCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x40>]>;
def S_WAIT_STORECNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x41>]>;
def S_WAIT_SAMPLECNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x42>]>;
def S_WAIT_BVHCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x43>]>;
def S_WAIT_EXPCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x44>]>;
def S_WAIT_DSCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x46>]>;
def S_WAIT_KMCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x47>]>;
def S_WAIT_LOADCNT_DSCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x48>]>;
def S_WAIT_STORECNT_DSCNT : SOPPImm<HexImm, Idle, [From<GFX12, 0x49>]>;
def S_WAIT_IDLE : SOPP<Idle, [From<GFX10, 0x22>, From<GFX11, 0x0a>]>;
def S_WAIT_EVENT : SOPPImm<HexImm, Idle, [From<GFX11, 0x0b>]>;
def S_DELAY_ALU : SOPPImm<Imm16<AluDelay>, Idle, [From<GFX11, 0x07>]>;
def S_CLAUSE : SOPPImm<HexImm, Idle, [From<GFX10, 0x21>, From<GFX11, 0x05>]>;

// Barriers. From gfx12 they have numbers, and -1 is the workgroup's.
def BarrierId : SourceOperand<i32, [M0File], false>;
def S_BARRIER : SOPP<Barrier<true, true>, [From<GFX6, 0x0a>, From<GFX11, 0x3d>, Removed<GFX12>]>;
def S_BARRIER_SIGNAL : Control<(outs), (ins BarrierId:$src0), Sop1, Barrier<true, false>, [From<GFX12, 0x4e>]>;
let defs = [SCC] in {
  def S_BARRIER_SIGNAL_ISFIRST : Control<(outs), (ins BarrierId:$src0), Sop1, ?, [From<GFX12, 0x4f>]>;
  def S_BARRIER_LEAVE : SOPP<?, [From<GFX12, 0x15>]>;
}
def S_BARRIER_WAIT : SOPPImm<Imm16<Spelling<AsEither>, true>, Barrier<false, true>, [From<GFX12, 0x14>]>;
def S_BARRIER_INIT : Control<(outs), (ins BarrierId:$src0), Sop1, ?, [From<GFX12, 0x51>]>;
def S_BARRIER_JOIN : Control<(outs), (ins BarrierId:$src0), Sop1, ?, [From<GFX12, 0x52>]>;
def S_GET_BARRIER_STATE : Control<(outs SReg<i32>:$sdst), (ins BarrierId:$src0), Sop1, ?, [From<GFX12, 0x50>]>;

// Traps and messages.
def S_TRAP : SOPPImm<SmallImm, TrapHook, [From<GFX6, 0x12>, From<GFX11, 0x10>]>;
def S_SETHALT : SOPPImm<SmallImm, Halt, [From<GFX6, 0x0d>, From<GFX11, 0x02>]>;
let uses = [M0, EXEC] in {
  def S_SENDMSG : SOPPImm<Imm16<Message>, SendMessage, [From<GFX6, 0x10>, From<GFX11, 0x36>]>;
  def S_SENDMSGHALT : SOPPImm<Imm16<Message>, ?, [From<GFX6, 0x11>, From<GFX11, 0x37>]>;
}
def S_SENDMSG_RTN_B32 : Control<(outs SReg<i32>:$sdst), (ins Imm16<Message>:$imm), Sop1, SendMessage,
    [From<GFX11, 0x4c>]>;
def S_SENDMSG_RTN_B64 : Control<(outs SReg<i64>:$sdst), (ins Imm16<Message>:$imm), Sop1, SendMessage,
    [From<GFX11, 0x4d>]>;

// Hardware registers.
def HwRegImm : Imm16<HardwareRegister>;
let spellings = [Spelling<AsEither>] in
  def SetregValue : LiteralOperand<i32>;
def S_GETREG_B32 : Control<(outs SReg<i32>:$sdst), (ins HwRegImm:$imm), Sopk, GetHardwareRegister,
    [From<GFX6, 0x12>, From<GFX8, 0x11>, From<GFX10, 0x12>, From<GFX11, 0x11>]>;
def S_SETREG_B32 : Control<(outs), (ins HwRegImm:$imm, SReg<i32>:$src0), Sopk, SetHardwareRegister,
    [From<GFX6, 0x13>, From<GFX8, 0x12>, From<GFX10, 0x13>, From<GFX11, 0x12>]>;
def S_SETREG_IMM32_B32 : Control<(outs), (ins HwRegImm:$imm, SetregValue:$src0), SopkWithLiteral, SetHardwareRegister,
    [From<GFX6, 0x15>, From<GFX8, 0x14>, From<GFX10, 0x15>, From<GFX11, 0x13>]>;
def S_ROUND_MODE : SOPPImm<HexImm, SetMode<0>, [From<GFX10, 0x24>, From<GFX11, 0x11>]>;
def S_DENORM_MODE : SOPPImm<SmallImm, SetMode<4>, [From<GFX10, 0x25>, From<GFX11, 0x12>]>;
let defs = [SCC] in
  def S_ALLOC_VGPR : Control<(outs), (ins SSrc<i32>:$src0), Sop1, ?, [From<GFX12, 0x53>]>;

// Scheduling, caches and tracing.
def S_SLEEP : SOPPImm<SmallImm, NoEffect, [From<GFX6, 0x0e>, From<GFX11, 0x03>]>;
def S_SLEEP_VAR : Control<(outs), (ins SSrc<i32>:$src0), Sop1, NoEffect, [From<GFX12, 0x58>]>;
def S_WAKEUP : SOPP<NoEffect, [From<GFX8, 0x03>, From<GFX11, 0x34>]>;
def S_SETPRIO : SOPPImm<SmallImm, NoEffect, [From<GFX6, 0x0f>, From<GFX11, 0x35>]>;
def S_ICACHE_INV : SOPP<NoEffect, [From<GFX6, 0x13>, From<GFX11, 0x3c>]>;
def S_INST_PREFETCH : SOPPImm<HexImm, NoEffect,
    [From<GFX10, 0x20>, From<GFX11, 0x04, "s_set_inst_prefetch_distance">, Removed<GFX12>]>;
def S_INCPERFLEVEL : SOPPImm<SmallImm, NoEffect, [From<GFX6, 0x14>, From<GFX11, 0x38>]>;
def S_DECPERFLEVEL : SOPPImm<SmallImm, NoEffect, [From<GFX6, 0x15>, From<GFX11, 0x39>]>;
let uses = [M0] in
  def S_TTRACEDATA : SOPP<NoEffect, [From<GFX6, 0x16>, From<GFX11, 0x3a>]>;
def S_TTRACEDATA_IMM : SOPPImm<HexImm, NoEffect, [From<GFX10, 0x28>, From<GFX11, 0x3b>]>;
def S_VERSION : Control<(outs), (ins Imm16<MicrocodeVersion>:$imm), Sopk, NoEffect, [From<GFX10, 0x01>]>;
