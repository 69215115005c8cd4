// Hazards on scalar registers that no distance ends, only a certain instruction. They come with gfx10.

// An instruction of the kind `first` marks its `firstPlaces`, and the marks stay until one in `endedBy` comes.
// One of the kind `second` must not meet them with its `secondPlaces`. Unset places stand for all registers.
class Dependency<When when_, Kind first_, Places firstPlaces_, Kind second_, Places secondPlaces_,
                 list<Kind> endedBy_, Cure cure_> {
  When when = when_;
  Kind first = first_;
  Places firstPlaces = firstPlaces_;
  Kind second = second_;
  Places secondPlaces = secondPlaces_;
  list<Kind> endedBy = endedBy_;
  Cure cure = cure_;
  Dependency among = ?;        // Only the registers that this other one has marked can be marked.
  bit byPairs = false;         // A mark covers both registers of an aligned pair.
  bit beforeReturn = false;    // A function must not return with marks, since its caller cannot see them.
  bit checked = true;          // Whether the emulator faults on it.
}
def : Table<"Dependency", "A hazard that only a certain instruction ends">;

// The first step of a hazard of three instructions.
class Prelude<When when, Kind first, Places places, list<Kind> endedBy> : Dependency<when, first, places, ?, ?, endedBy, ?>;

// gfx10.1.
defvar Navi1 = When<[GFX10], [GFX10_3]>;

def KindScalarUnit : Kind<[IsSALU, IsSMEM]>;
let clearBits = 0xffff in
  def KindWaitForEverything : OneOf<[S_WAITCNT]>;
defvar EndsMemoryReads = [KindValu, KindWaitForEverything, KindWaitForMemorySources];
def DependencyMemorySourceToScalarWrite
    : Dependency<Navi1, KindVmemOrLds, Reads<GeneralScalars # [M0File]>, KindScalarUnit, Writes<GeneralScalars # [M0File]>,
                 EndsMemoryReads, CureMemorySources>;
let touching = Places<[ExecFile], false, true, ["sdst"]> in
  def KindSaluNamingExec : Kind<[IsSALU]>;
let touching = Writes<[ExecFile]> in
  def KindSaluWritingExec : Kind<[IsSALU]>;
def DependencyMemoryExecToScalarWrite : Dependency<Navi1, KindVmemOrLds, ?, KindSaluNamingExec, ?, EndsMemoryReads, CureMemorySources>;
// LLVM only sees EXEC written by name.
let checked = false in
  def DependencyMemoryExecToSaveExec : Dependency<Navi1, KindVmemOrLds, ?, KindSaluWritingExec, ?, EndsMemoryReads, CureMemorySources>;

let peculiarity = PeculiarityHasResult in
  def KindSaluWithResult : Kind<[IsSALU]>;
let touching = Writes<[StatusFile]> in
  def KindSaluWritingScc : Kind<[IsSALU]>;
let clearBits = 0x3f00 in
  def KindWaitForScalarLoads : OneOf<[S_WAITCNT]>;
def DependencySmemSourceToValuWrite
    : Dependency<Navi1, KindSmem, Reads<AllScalars>, KindValu, Writes<AllScalars>,
                 [KindSaluWithResult, KindSaluWritingScc, KindWaitForScalarLoads], CureScalarMove>;

let touching = Writes<NamedScalars> in
  def KindValuWritingScalar : Kind<[IsVALU]>;
let noneOf = [IsVALU] in
  def KindNotValu : Kind;
def DependencyExecReadToCompare
    : Dependency<Navi1, KindNotValu, Reads<[ExecFile]>, KindValu, Writes<[ExecFile]>,
                 [KindValuWritingScalar, KindValuWritingExec, KindWaitForScalarResults], CureScalarResults>;

// An LDS access and a vector memory access can change places if a branch lies between them.
let onlyBranches = true in
  def KindBranch : Kind;
let clearBits = 0xffff in
  def KindWaitForStores : OneOf<[S_WAITCNT_VSCNT]>;
multiclass AcrossBranch<Kind first, Kind second> {
  def Dependency # NAME # Last : Prelude<Navi1, first, ?, [second, KindWaitForStores]>;
  let among = !cast<Dependency>("Dependency" # NAME # "Last") in
    def Dependency # NAME # AcrossBranch : Dependency<Navi1, KindBranch, ?, second, ?, [first, second, KindWaitForStores], CureStoreWait>;
}
defm Lds : AcrossBranch<KindLds, KindVmem>;
defm Vmem : AcrossBranch<KindVmem, KindLds>;

// gfx11, in waves of 64: a lane mask is read, the scalar unit overwrites it, and it is read again.
defvar Wide11 = When<[GFX11], [GFX12], [FeatureWavefrontsize64]>;
def KindAlu : Kind<[IsSALU, IsVALU]>;
let touching = Reads<NamedScalars> in
  def KindValuReadingScalar : Kind<[IsVALU]>;
let laneMasksOnly = true in
  def LaneMaskInputs : Reads<GeneralScalars>;
def DependencyMaskRead : Prelude<Wide11, KindValu, LaneMaskInputs, [KindValuReadingScalar, KindWaitForScalarResults]>;
// A literal ends the prelude too, which LLVM makes use of.
let among = DependencyMaskRead, beforeReturn = true, checked = false in
  def DependencyMaskWrite : Dependency<Wide11, KindSalu, Writes<GeneralScalars>, KindAlu, Reads<GeneralScalars>,
                                       [KindWaitForScalarResults], CureScalarResults>;

// gfx12: once the vector unit has read an SGPR pair, it may go on seeing the old value after a write.
let byPairs = true in
  def DependencyValuHasRead : Prelude<Since<GFX12>, KindValu, Reads<GeneralScalars>, []>;
def KindBufferOrSmem : Kind<[IsVMEM, IsSMEM]>;
let touching = Reads<[SGPR, TTMP]> in
  def KindSaluReadingSgpr : Kind<[IsSALU]>;
let touching = Reads<[VccFile]> in
  def KindSaluReadingVcc : Kind<[IsSALU]>;
class StaleScalar<Kind first, list<RegisterFile> files, Kind second, list<Kind> endedBy, Cure cure>
    : Dependency<Since<GFX12>, first, Writes<files>, second, Reads<files>, endedBy # [KindBufferOrSmem], cure> {
  let among = DependencyValuHasRead;
  let beforeReturn = true;
}
// LLVM lets a callee read its return address at once.
let except = [S_SWAPPC_B64, S_CALL_B64] in
  def KindSaluButCalls : Kind<[IsSALU]>;
def DependencySaluResult : StaleScalar<KindSaluButCalls, [SGPR, TTMP], KindAlu, [KindWaitForScalarResults], CureScalarResults>;
let touching = Writes<[VccFile]> in {
  def KindSaluWritingVcc : Kind<[IsSALU]>;
  def KindValuWritingVcc : Kind<[IsVALU]>;
}
def DependencySaluVcc : StaleScalar<KindSalu, [VccFile], KindAlu, [KindWaitForScalarResults, KindValuWritingVcc], CureScalarResults>;
def DependencyValuResult
    : StaleScalar<KindValu, [SGPR, TTMP], KindValu, [KindWaitForVectorScalarResults, KindSaluReadingSgpr], CureVectorScalarResults>;
def DependencyValuVcc
    : StaleScalar<KindValu, [VccFile], KindValu, [KindWaitForVectorVccResults, KindSaluReadingVcc, KindSaluWritingVcc], CureVectorVccResults>;
