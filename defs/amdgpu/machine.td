// What the compiler needs once it has registers: related instructions, the calling convention, and prologues.

// The pairs of instructions whose names are `prefix`, one of a pair in `stems`, and one of `types`.
class NamedPairs<string prefix, list<list<string>> stems, list<string> types> {
  list<list<Instruction>> all = !listflatten(!foreach(type, types, !foreach(pair, stems,
      !foreach(stem, pair, !cast<Instruction>(prefix # stem # "_" # type)))));
}

defvar Orders = [["LT", "GT"], ["LE", "GE"]];
defvar IntegerTypes = ["I16", "U16", "I32", "U32", "I64", "U64"];
def Commuted : OpcodeMap<"The instruction that does the same with its first two sources exchanged",
  NamedPairs<"V_CMP_", Orders, IntegerTypes>.all #
  NamedPairs<"V_CMP_", Orders # [["NLT", "NGT"], ["NLE", "NGE"]], ["F16", "F32", "F64"]>.all #
  NamedPairs<"S_CMP_", Orders, ["I32", "U32"]>.all #
  NamedPairs<"V_", [["SUB", "SUBREV"]], ["F16", "F32", "U16", "U32", "CO_U32"]>.all #
  [[V_SUBB_CO_U32, V_SUBBREV_CO_U32], [V_LSHL_B32, V_LSHLREV_B32], [V_LSHR_B32, V_LSHRREV_B32],
   [V_ASHR_I32, V_ASHRREV_I32]], true>;

// The 16-bit ones are missing because their long and short forms treat the result's high half differently.
def Accumulating : OpcodeMap<"The multiply-add that adds to its result, and has a short form",
  [[V_MAD_F32, V_MAC_F32], [V_FMA_F32, V_FMAC_F32], [V_FMA_F64, V_FMAC_F64]]>;

def WithLiteralTerm : OpcodeMap<"The multiply-add whose addend is always a literal, and which has a short form",
  [[V_MAD_F32, V_MADAK_F32], [V_FMA_F32, V_FMAAK_F32]]>;
def WithLiteralFactor : OpcodeMap<"The multiply-add whose second factor is always a literal, and which has a short form",
  [[V_MAD_F32, V_MADMK_F32], [V_FMA_F32, V_FMAMK_F32]]>;

defvar ShortCompares = !foreach(test, ["EQ", "LG", "LT", "LE", "GT", "GE"], ["CMP_" # test, "CMPK_" # test]);
def WithSignedImmediate : OpcodeMap<"The instruction that takes its last source as sixteen bits with a sign",
  NamedPairs<"S_", ShortCompares, ["I32"]>.all #
  [[S_CMP_EQ_U32, S_CMPK_EQ_I32], [S_CMP_LG_U32, S_CMPK_LG_I32],
   [S_MOV_B32, S_MOVK_I32], [S_ADD_I32, S_ADDK_I32], [S_MUL_I32, S_MULK_I32]]>;
def WithUnsignedImmediate : OpcodeMap<"The instruction that takes its last source as sixteen bits without a sign",
  NamedPairs<"S_", ShortCompares, ["U32"]>.all>;

def OppositeBranch : OpcodeMap<"The branch that is taken when this one is not",
  [[S_CBRANCH_SCC0, S_CBRANCH_SCC1], [S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ], [S_CBRANCH_EXECZ, S_CBRANCH_EXECNZ]], true>;

class CallingConvention {
  When when = Everywhere;
  bits<16> stackPointer = 32;         // An SGPR.
  int stackAlignment = 16;            // In bytes for each lane.
  // Where the scratch descriptor is kept if a trap needs s[0:1]: above a kernel's inputs, or a function's arguments.
  bits<16> displacedDescriptor = 24;
  bits<16> displacedInCallee = 40;
}
def : Table<"CallingConvention", "How callable functions keep their frames">;
def : CallingConvention;

// Callable functions use only these, so they have nothing to save.
class CallerSaved<RegisterFile among, bits<16> from, bits<16> to> {
  RegisterFile file = among;
  bits<16> first = from;
  bits<16> last = to;
}
def : Table<"CallerSaved", "A run of registers that a callable function may change">;
def : CallerSaved<SGPR, 0, 29>;
foreach first = [40, 56, 72, 88] in
  def : CallerSaved<SGPR, first, !add(first, 7)>;
def : CallerSaved<AGPR, 0, 31>;
def : CallerSaved<VGPR, 0, 39>;
foreach first = !range(48, 256, 16) in
  def : CallerSaved<VGPR, first, !add(first, 7)>;

// The two halves of a VOPD must read their like-numbered sources from different banks, and write different ones.
class DualIssue {
  bits<16> sourceBanks = 4;
  bits<16> resultBanks = 2;
}
def : Table<"DualIssue", "How the VGPRs are dealt into banks, by their numbers">;
def : DualIssue;

// With neither field set, FLAT_SCRATCH is a pair of SGPRs that holds an address.
class FlatScratchSetup<When where> {
  When when = where;
  int offsetShift = ?;                // FLAT_SCRATCH is a size, and an offset in units of this power of two.
  list<int> hardwareRegisters = [];   // Its halves are written by s_setreg, with these operands.
}
def : Table<"FlatScratchSetup", "How a kernel tells FLAT instructions where its private memory is">;
def : FlatScratchSetup<Before<GFX9>> { let offsetShift = 8; }
def : FlatScratchSetup<Since<GFX10>> { let hardwareRegisters = !foreach(id, [20, 21], !or(id, !shl(31, 11))); }
def : FlatScratchSetup<Everywhere>;

class ProgramCounter<When where, bit extends> {
  When when = where;
  bit needsExtending = extends;
}
def : Table<"ProgramCounter", "Whether the 48 bits that s_getpc gives must be sign-extended">;
def : ProgramCounter<Since<GFX12>, true>;
def : ProgramCounter<Everywhere, false>;

// The address of a symbol, from the two halves of its distance. It stays one instruction until registers are
// allocated, because the addends count the bytes from `s_getpc`.
let defs = [SCC] in
  def SI_PC_RELATIVE : Pseudo<(outs SReg<i64>:$address), (ins SSrc<i32>:$low, SSrc<i32>:$high)>;
