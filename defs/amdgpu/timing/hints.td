// Hints: instructions that only help the hardware to choose between waves.

// `s_clause` keeps a run of memory instructions of one kind together, so that no other wave's come between them.
class ClauseKind<When when_, Kind kind_, int longest_> {
  When when = when_;
  Kind kind = kind_;
  int longest = longest_;
}
def : Table<"ClauseKind", "Instructions that may share a clause">;
let peculiarity = PeculiarityHasResult, noneOf = [IsAtomic] in {
  def KindDirectLoad : Kind<[IsVMEM, IsGLOBAL, IsSCRATCH]>;
  def KindFlatLoad : Kind<[IsFLAT]>;
}
let except = [S_MEMTIME, S_MEMREALTIME], peculiarity = PeculiarityHasResult, noneOf = [IsAtomic] in
  def KindScalarLoad : Kind<[IsSMEM]>;
let onlyStores = true, except = KindPlainStore.except, noneOf = [IsAtomic] in
  def KindDirectStore : Kind<[IsVMEM, IsGLOBAL, IsSCRATCH]>;
foreach kind = [KindDirectLoad, KindFlatLoad, KindScalarLoad] in
  def : ClauseKind<Since<GFX10>, kind, 32>;
def : ClauseKind<Since<GFX11>, KindDirectStore, 32>;

// `s_delay_alu` names the earlier instruction whose result the next one needs. Without it the wave stalls inside
// the ALU, where no other wave can pass it.
def DELAY_FIELDS : BitFields<16, "DELAY_", "The operand of `s_delay_alu`">;
def DELAY_FIRST  : BitField<DELAY_FIELDS, 3, 0>;
def DELAY_SKIP   : BitField<DELAY_FIELDS, 6, 4>;
def DELAY_SECOND : BitField<DELAY_FIELDS, 10, 7>;

class DelayedUnit<Kind kind_, Kind consumers_, int firstCode_, int codes_, int cycles_> {
  When when = Since<GFX11>;
  Kind kind = kind_;
  Kind consumers = consumers_;
  int firstCode = firstCode_;   // For the unit's last instruction. The next codes go further back.
  int codes = codes_;
  bit countsCycles = false;     // The codes count the cycles that are left instead.
  int cycles = cycles_;         // From issue to result.
  list<Kind> drainedBy = [KindVmemOrLds, KindWaitForVectorResults];
  Places registers = Touches<GeneralScalars # [M0File, VGPR]>;
}
def : Table<"DelayedUnit", "An ALU whose results `s_delay_alu` can wait for">;
def DelayedUnitTranscendental : DelayedUnit<KindTranscendental, KindValu, 5, 3, 10>;
def DelayedUnitVector : DelayedUnit<KindPlainValu, KindValu, 1, 4, 5>;
let countsCycles = true, drainedBy = []<Kind> in
  def DelayedUnitScalar : DelayedUnit<KindSalu, KindAlu, 9, 3, 2>;
