// Modifiers.

defvar Sources = ["src0", "src1", "src2"];

// In a packed instruction NEG is for the low elements.
let applies = fneg in
  def NEG : OperandModifier<MinusMark, "neg", Sources>;
let applies = fabs in
  def ABS : OperandModifier<BarsMark, "abs", Sources>;
def SEXT : OperandModifier<CallMark, "sext", Sources>;
// The high half of a register, in place of the low one.
def OP_SEL : OperandModifier<SuffixMark, "", Sources # ["vdst"], [Array<"op_sel">]>;
let operands = Sources in {
  // The same for the high elements of a packed instruction. In a mixed one, it says which sources are f16.
  let default = 7 in
    def OP_SEL_HI : Modifier<3, [Array<"op_sel_hi">]>;
  def NEG_HI : Modifier<3, [Array<"neg_hi">]>;
}

class FlagModifier<string word> : Modifier<1, [Keyword<word>]>;

let saturates = true in
  def CLAMP : FlagModifier<"clamp">;
def OMOD : Modifier<2, [Named<"mul", "2", 1>, Named<"mul", "4", 2>, Named<"div", "2", 3>,
                        Named<"mul", "1", 0>, Named<"div", "1", 0>]>;
def BYTE_SEL : Modifier<2, [Decimal<"byte_sel">]>;

// A modifier whose values 0, 1, 2 and so on have names.
class Choice<int width, string word, list<string> names>
    : Modifier<width, !foreach(index, !range(names), Named<word, names[index], index>)>;

// SDWA: which byte or word of each register.
let alwaysShown = true in {
  defvar SubDwords = ["BYTE_0", "BYTE_1", "BYTE_2", "BYTE_3", "WORD_0", "WORD_1", "DWORD"];
  let default = 6 in {
    def DST_SEL : Choice<3, "dst_sel", SubDwords>;
    def SRC0_SEL : Choice<3, "src0_sel", SubDwords>;
    def SRC1_SEL : Choice<3, "src1_sel", SubDwords>;
  }
  let default = 2 in
    def DST_UNUSED : Choice<2, "dst_unused", ["UNUSED_PAD", "UNUSED_SEXT", "UNUSED_PRESERVE"]>;
}

// DPP: which lane the first source comes from. By default it is the lane's own.
defvar RowBroadcast = Numbered<"row_newbcast", 0x150, 0, 15, Since<GFX90A>>;
let alwaysShown = true in {
  let default = 0xe4 in
    def DPP_CTRL : Modifier<9, [
      Array<"quad_perm", 2, 256>,
      Numbered<"row_shl", 0x101, 1, 15>, Numbered<"row_shr", 0x111, 1, 15>, Numbered<"row_ror", 0x121, 1, 15>,
      Named<"wave_shl", "1", 0x130, Before<GFX10>>, Named<"wave_rol", "1", 0x134, Before<GFX10>>,
      Named<"wave_shr", "1", 0x138, Before<GFX10>>, Named<"wave_ror", "1", 0x13c, Before<GFX10>>,
      Named<"row_mirror", "", 0x140>, Named<"row_half_mirror", "", 0x141>,
      Named<"row_bcast", "15", 0x142, Before<GFX10>>, Named<"row_bcast", "31", 0x143, Before<GFX10>>,
      RowBroadcast,
      Numbered<"row_share", 0x150, 0, 15, Since<GFX10>>, Numbered<"row_xmask", 0x160, 0, 15, Since<GFX10>>]>;
  let default = 15 in {
    def ROW_MASK : Modifier<4, [Hex<"row_mask">]>;
    def BANK_MASK : Modifier<4, [Hex<"bank_mask">]>;
  }
}
// Before gfx11, assembly may have bound_ctrl:0 for the bit set.
def BOUND_CTRL : Modifier<1, [Named<"bound_ctrl", "1", 1>, Named<"bound_ctrl", "0", 1, Before<GFX11>>,
                              Named<"bound_ctrl", "0", 0, Since<GFX11>>]>;
// Inactive lanes can be read.
def FI : Modifier<1, [Decimal<"fi">]>;

// Addresses, in bytes. An LDS instruction that has two counts them in elements.
let signed = true in
  def OFFSET : Modifier<24, [Decimal<"offset">]>;
let overlays = OFFSET in {
  def OFFSET0 : Modifier<8, [Decimal<"offset0">]>;
  let overlayAt = 8 in
    def OFFSET1 : Modifier<8, [Decimal<"offset1">]>;
  let alwaysShown = true, default = 0xfac688 in
    def DPP8_LANES : Modifier<24, [Array<"dpp8", 3>]>;
}
def SCALE_OFFSET : FlagModifier<"scale_offset">;
// A buffer instruction's form decides these three.
def WITH_INDEX : FlagModifier<"idxen">;
def WITH_OFFSET : FlagModifier<"offen">;
def WITH_ADDRESS : FlagModifier<"addr64">;

let default = 1 in
  def FORMAT : Modifier<7, [BufferFormat]>;

def GDS : FlagModifier<"gds">;
def LDS : FlagModifier<"lds">;
def TFE : FlagModifier<"tfe">;

// Cache policy. gfx940 calls GLC sc0, SLC nt, and SYSTEM_COHERENT sc1.
def GLC : FlagModifier<"glc">;
def SLC : FlagModifier<"slc">;
def DLC : FlagModifier<"dlc">;
def SYSTEM_COHERENT : FlagModifier<"scc">;
def NV : FlagModifier<"nv">;
def SCOPE : Choice<2, "scope", ["SCOPE_CU", "SCOPE_SE", "SCOPE_DEV", "SCOPE_SYS"]>;

// gfx12's temporal hints. Hint 3 bypasses the caches at system scope.
class Hints<string kind, list<string> names> {
  list<Spelling> all = !foreach(index, !filter(index, !range(names), !ne(names[index], "")),
                                Named<"th", kind # names[index], index>) # [Named<"th", "TH_DEFAULT", 0>];
}
class Bypass<string kind> : Named<"th", kind # "BYPASS", 3> {
  let ifModifier = "SCOPE";
  let ifValue = 3;
}
defvar StoreHints = [Bypass<"TH_STORE_">] #
    Hints<"TH_STORE_", ["RT", "NT", "HT", "WB", "NT_RT", "RT_NT", "NT_HT", "NT_WB"]>.all;
defvar AtomicHints = Hints<"TH_ATOMIC_", ["RT", "RETURN", "NT", "NT_RETURN", "CASCADE_RT", "", "CASCADE_NT"]>.all #
    [Named<"th", "TH_ATOMIC_RT_RETURN", 1>];
def TH : Modifier<3, [Bypass<"TH_LOAD_">] # Hints<"TH_LOAD_", ["RT", "NT", "HT", "LU", "NT_RT", "RT_NT", "NT_HT"]>.all>;

// Matrices.
def CBSZ : Modifier<3, [Decimal<"cbsz">]>;
def ABID : Modifier<4, [Decimal<"abid">]>;
def BLGP : Modifier<3, [Decimal<"blgp">]>;
// Which byte of each scale's register: the low bit of its number, and the high one.
def SCALE_SEL : Modifier<2, [PaddedArray<"op_sel", 3>]>;
let alwaysShown = true in
  def SCALE_SEL_HI : Modifier<2, [PaddedArray<"op_sel_hi", 3>]>;
def INDEX_KEY : Modifier<2, [Decimal<"index_key">]>;

def REL32_LO : Relocation<"rel32@lo">;
def REL32_HI : Relocation<"rel32@hi">;
def GOTPCREL32_LO : Relocation<"gotpcrel32@lo">;
def GOTPCREL32_HI : Relocation<"gotpcrel32@hi">;
def GOTPCREL : Relocation<"gotpcrel">;
def ABS32_LO : Relocation<"abs32@lo">;
def ABS32_HI : Relocation<"abs32@hi">;
def REL64 : Relocation<"rel64">;
def ABS64 : Relocation<"abs64">;
