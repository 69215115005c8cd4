// Hazards: pairs of instructions that go wrong unless they are far enough apart.

// An instruction that the compiler puts before the second of a pair. Its register operands are `register`,
// or else the second's first source.
class Cure<Instruction instruction_, int immediate_, Register register_> {
  Instruction instruction = instruction_;
  int immediate = immediate_;
  Register register = register_;
}
def : Table<"Cure", "An instruction that ends a hazard">;
def CureNop : Cure<S_NOP, 0, ?>;
def CureVectorNop : Cure<V_NOP, 0, ?>;
def CureVectorMove : Cure<V_MOV_B32, 0, ?>;
def CureScalarMove : Cure<S_MOV_B32, 0, NULL>;
def CureStoreWait : Cure<S_WAITCNT_VSCNT, 0, NULL>;

class NopLimit<When when_, int states_> {
  When when = when_;
  int states = states_;
}
def : Table<"NopLimit", "The most wait states that one `s_nop` gives">;
def : NopLimit<Before<GFX8>, 8>;
def : NopLimit<Everywhere, 16>;

// s_waitcnt_depctr, with the field in `mask` at zero.
multiclass DependencyWait<int mask> {
  def Cure # NAME : Cure<S_WAITCNT_DEPCTR, !xor(0xffff, mask), ?>;
  let clearBits = mask in
    def KindWaitFor # NAME : OneOf<[S_WAITCNT_DEPCTR]>;
}
defm ScalarResults : DependencyWait<0x0001>;         // sa_sdst
defm VectorVccResults : DependencyWait<0x0002>;      // va_vcc
defm MemorySources : DependencyWait<0x001c>;         // vm_vsrc
defm VectorScalarResults : DependencyWait<0x0e00>;   // va_sdst
defm VectorResults : DependencyWait<0xf000>;         // va_vdst

// `count` instructions of a kind. `s_nop n` counts as n + 1 of them.
class Distance<bits<8> count_, Kind of_> {
  bits<8> count = count_;
  Kind of = of_;
}
def : Table<"Distance", "How far apart two instructions are">;

// What the two instructions must have in common, besides overlapping registers.
class Relation;
def : Table<"Relation", "What else makes two instructions a hazard">;
def RelationAlways : Relation;
def RelationSameRegisters : Relation;
def RelationOtherRegisters : Relation;
def RelationOtherOpcode : Relation;
def RelationSameHardwareRegister : Relation;

// An instruction of the kind `first` that has `firstPlaces`, and then one of the kind `second` whose
// `secondPlaces` overlap them, need `states` wait states between them. Unset places match anything.
class Hazard<When when_, Kind first_, Places firstPlaces_, Kind second_, Places secondPlaces_, int states_> {
  When when = when_;
  Kind first = first_;
  Places firstPlaces = firstPlaces_;
  Kind second = second_;
  Places secondPlaces = secondPlaces_;
  int states = states_;
  bit plusPasses = false;        // The first is a matrix product, whose passes add to `states`.
  Kind counting = KindAny;       // The instructions that are wait states.
  Distance orAfter = ?;          // This is enough too.
  list<Kind> endedBy = [];
  Relation relation = RelationAlways;
  Cure cure = CureNop;
  bit checked = true;            // Whether the emulator faults on it. If not, LLVM's code may have it.
}
def : Table<"Hazard", "Two instructions that must be kept apart"> { let signed = ["states"]; }

// The first writes a register that the second reads.
class Forwarding<When when, Kind first, list<RegisterFile> files, Kind second, int states, list<string> operands = []>
    : Hazard<when, first, Writes<files>, second, Reads<files, operands>, states>;
// The first writes a register that the second depends on without naming it.
class Steering<When when, Kind first, RegisterFile file, Kind second, int states>
    : Hazard<when, first, Writes<[file]>, second, ?, states>;

// gfx6 to gfx9. From gfx10 the hardware waits by itself.

def KindScalarBufferLoad : OneOf<[S_BUFFER_LOAD_DWORD, S_BUFFER_LOAD_DWORDX2, S_BUFFER_LOAD_DWORDX4,
                                  S_BUFFER_LOAD_DWORDX8, S_BUFFER_LOAD_DWORDX16]>;
def HazardValuSgprToSmem : Forwarding<Before<GFX7>, KindValu, AllScalars, KindSmem, 4>;
def HazardSaluSgprToBufferSmem : Forwarding<Before<GFX7>, KindSalu, AllScalars, KindScalarBufferLoad, 4>;
def HazardValuSgprToVmem : Forwarding<Between<GFX8, GFX10>, KindValu, NamedScalars, KindVmem, 5>;
def HazardValuExecToVmem : Steering<Between<GFX8, GFX10>, KindValu, ExecFile, KindVmem, 5>;
// LLVM leaves this one out before gfx8. Five wait states are cheap insurance.
let checked = false in
  def HazardValuSgprToEarlyVmem : Forwarding<Before<GFX8>, KindValu, NamedScalars, KindVmem, 5>;

let forms = [DPP] in
  def KindDpp : Kind<[IsVALU]>;
def HazardVgprToDpp : Forwarding<Between<GFX8, GFX10>, KindAny, [VGPR], KindDpp, 2>;
def HazardValuExecToDpp : Steering<Between<GFX8, GFX10>, KindValu, ExecFile, KindDpp, 5>;

def KindDivFmas : OneOf<[V_DIV_FMAS_F32, V_DIV_FMAS_F64]>;
def HazardValuVccToDivFmas : Steering<Before<GFX10>, KindValu, VccFile, KindDivFmas, 4>;

def KindLaneAccess : OneOf<[V_READLANE_B32, V_WRITELANE_B32]>;
def HazardValuSgprToLaneSelect : Forwarding<Before<GFX10>, KindValu, AllScalars, KindLaneAccess, 4, ["src1"]>;

let peculiarity = PeculiarityWideStore, onlyStores = true in
  def KindWideStore : Kind<VectorMemory>;
class StoreDataHazard<When when, int states>
    : Hazard<when, KindWideStore, Reads<AllVectors, ["vdata"]>, KindValu, Writes<AllVectors>, states>;
def HazardWideStoreData : StoreDataHazard<When<[GFX7], [GFX10, GFX940]>, 1>;

def KindSetReg : OneOf<[S_SETREG_B32, S_SETREG_IMM32_B32]>;
def KindGetReg : OneOf<[S_GETREG_B32]>;
def KindReturnFromTrap : OneOf<[S_RFE_B64]>;
let relation = RelationSameHardwareRegister in {
  def HazardSetRegToGetReg : Hazard<Before<GFX10>, KindSetReg, ?, KindGetReg, ?, 2>;
  def HazardEarlySetRegToSetReg : Hazard<Before<GFX8>, KindSetReg, ?, KindSetReg, ?, 1>;
  def HazardSetRegToSetReg : Hazard<Between<GFX8, GFX10>, KindSetReg, ?, KindSetReg, ?, 2>;
}
// Only TRAPSTS matters, so other code may do without.
let checked = false in
  def HazardSetRegToReturnFromTrap : Hazard<Between<GFX8, GFX10>, KindSetReg, ?, KindReturnFromTrap, ?, 1>;

def KindIndexedByM0 : OneOf<[S_MOVRELS_B32, S_MOVRELS_B64, S_MOVRELD_B32, S_MOVRELD_B64,
                             DS_READ_ADDTID_B32, DS_WRITE_ADDTID_B32]>;
def KindSendsM0 : OneOf<[S_SENDMSG, S_SENDMSGHALT, S_TTRACEDATA]>;
let modifier = LDS in
  def KindLoadToLds : Kind<VectorMemory>;
let touching = Reads<[LdsDirectFile]> in
  def KindLdsDirect : Kind<[IsVALU]>;
def HazardSaluM0ToIndex : Steering<Between<GFX9, GFX10>, KindSalu, M0File, KindIndexedByM0, 1>;
def HazardSaluM0ToMessage : Steering<Between<GFX8, GFX10>, KindSalu, M0File, KindSendsM0, 1>;
def HazardSaluM0ToGds : Steering<Between<GFX8, GFX10>, KindSalu, M0File, KindGds, 1>;
def HazardSaluM0ToLdsLoad : Steering<Between<GFX9, GFX10>, KindSalu, M0File, KindLoadToLds, 1>;
def HazardSaluM0ToLdsDirect : Steering<When<[GFX9], [GFX10, GFX90A]>, KindSalu, M0File, KindLdsDirect, 1>;

// With xnack, a run of memory instructions of one sort is replayed as a whole after a page fault.
// So none of them may overwrite what any of them reads, and no store may follow a load.
multiclass Clause<When when, list<InstructionFlag> flags, Kind all, Kind loads, Kind stores> {
  let noneOf = flags in
    def KindNot # NAME : Kind;
  let peculiarity = PeculiarityOverwritesInput in
    def KindOverwriting # NAME : Kind<flags>;
  defvar overwriting = !cast<Kind>("KindOverwriting" # NAME);
  defvar registers = NamedScalars # AllVectors;
  let counting = !cast<Kind>("KindNot" # NAME) in {
    // LLVM looks back no further than this, and not at all if only stores came before.
    let orAfter = Distance<4, KindAny> in
      def Hazard # NAME # ClauseInput : Hazard<when, loads, Reads<registers>, loads, Writes<registers>, 1>;
    let checked = false in
      def Hazard # NAME # ClauseDistantInput : Hazard<when, all, Reads<registers>, loads, Writes<registers>, 1>;
    def Hazard # NAME # ClauseAfterOverwrite : Hazard<when, overwriting, ?, all, ?, 1>;
    def Hazard # NAME # ClauseOverwrite : Hazard<when, loads, ?, overwriting, ?, 1>;
    def Hazard # NAME # ClauseStore : Hazard<when, loads, ?, stores, ?, 1>;
  }
}
defm Smem : Clause<Having<FeatureXnack>, [IsSMEM], KindSmem, KindSmemLoad, KindSmemStore>;
defm Vmem : Clause<When<[GFX8], [GFX10], [FeatureXnack]>, VectorMemory, KindVmem, KindVmemLoad, KindVmemStore>;

// gfx90a and its heirs.

def KindDot : Kind<[IsDot]>;
def KindValuOrMemory : Kind<VectorMemory # [IsLDS, IsVALU]> { let noneOf = [IsMFMA]; }
def HazardDotToFactor : Forwarding<Since<GFX90A>, KindDot, [VGPR], KindDot, 3, ["src0", "src1"]>;
let relation = RelationOtherOpcode in
  def HazardDotToOther : Hazard<Since<GFX90A>, KindDot, Writes<[VGPR]>, KindValuOrMemory, Touches<[VGPR]>, 3>;

let noneOf = [IsTrans] in
  def KindPlainValu : Kind<[IsVALU]>;
let peculiarity = PeculiarityPartialResult in
  def KindPartialResult : Kind<[IsVALU]>;
def KindReadsLane : OneOf<[V_READLANE_B32, V_READFIRSTLANE_B32]>;
def KindAnyLaneAccess : OneOf<[V_READLANE_B32, V_READFIRSTLANE_B32, V_WRITELANE_B32]>;
def HazardLongerWideStoreData : StoreDataHazard<Since<GFX940>, 2>;
def HazardTranscendentalToValu : Forwarding<Since<GFX940>, KindTranscendental, [VGPR], KindPlainValu, 1>;
def HazardPartialResultToValu : Hazard<Since<GFX940>, KindPartialResult, Writes<[VGPR]>, KindValu, Touches<[VGPR]>, 1>;
// LLVM takes a packed result for a partial one. Nearly all code that these processors have run therefore waits here.
def KindPacked : OneOf<!instances<Instruction>("^V_PK_")>;
let checked = false in
  def HazardPackedResultToValu : Hazard<Since<GFX940>, KindPacked, Writes<[VGPR]>, KindValu, Touches<[VGPR]>, 1>;
def HazardValuSgprToValu : Forwarding<Since<GFX940>, KindValu, NamedScalars, KindValu, 2>;
def HazardValuExecToValuSource : Forwarding<Since<GFX940>, KindValu, [ExecFile], KindValu, 2, ["src0", "src1", "src2"]>;
def HazardValuVgprToReadLane : Forwarding<Since<GFX940>, KindValu, [VGPR], KindReadsLane, 1>;
def HazardValuExecToLaneAccess : Steering<Since<GFX940>, KindValu, ExecFile, KindAnyLaneAccess, 4>;

def KindSwapLanes : OneOf<!instances<Instruction>("^V_PERMLANE(16|32)_SWAP")>;
def HazardValuVgprToSwapLanes : Forwarding<Since<GFX950>, KindValu, [VGPR], KindSwapLanes, 2>;
def HazardValuExecToSwapLanes : Steering<Since<GFX950>, KindValu, ExecFile, KindSwapLanes, 4>;

// gfx10 and later.

let touching = Writes<[ExecFile]> in
  def KindValuWritingExec : Kind<[IsVALU]>;
let except = [V_NOP] in
  def KindWorkingValu : Kind<[IsVALU]>;
def KindPermuteLanes : OneOf<[V_PERMLANE16_B32, V_PERMLANEX16_B32, V_PERMLANE64_B32]>;
let counting = KindWorkingValu, cure = CureVectorMove in
  def HazardCompareExecToPermute : Hazard<When<[GFX10], [GFX10_3]>, KindValuWritingExec, ?, KindPermuteLanes, ?, 1>;
let counting = KindWorkingValu, cure = CureVectorMove in
  def HazardLaterCompareExecToPermute : Hazard<Since<GFX11>, KindValuWritingExec, ?, KindPermuteLanes, ?, 1>;

// Only floating-point atomics matter, so other code may do without.
def KindVmemAtomic : Kind<[IsAtomic]> { let noneOf = [IsLDS, IsSMEM]; }
def KindSetDenormMode : OneOf<[S_DENORM_MODE]>;
let endedBy = [KindValu], checked = false in
  def HazardAtomicToDenormMode : Hazard<Between<GFX10, GFX11>, KindVmemAtomic, ?, KindSetDenormMode, ?, 3>;

let counting = KindValu, endedBy = [KindVmemOrLds, KindWaitForVectorResults], cure = CureVectorResults in {
  let orAfter = Distance<2, KindTranscendental> in
    def HazardTranscendentalUse : Forwarding<Between<GFX11, GFX11_5>, KindTranscendental, [VGPR], KindValu, 6>;
  // A wave of 64 cannot read one result from before a change of EXEC and one from after it. Waiting at
  // the first vector instruction after the change is more than that needs.
  let checked = false in
    def HazardPartialForwarding : Steering<When<[GFX11], [GFX12], [FeatureWavefrontsize64]>, KindSalu, ExecFile, KindValu, 1>;
}

def KindWmma : Kind<[IsWMMA]>;
let counting = KindValu, cure = CureVectorNop in
  def HazardWmmaToFactor : Forwarding<Since<GFX11>, KindWmma, [VGPR], KindWmma, 1, ["src0", "src1", "index"]>;
