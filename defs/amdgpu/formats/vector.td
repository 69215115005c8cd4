// The formats of the vector ALU: VOP1, VOP2 and VOPC with their SDWA and DPP words, and VOP3.

// From gfx11 a 16-bit operand is either half of a VGPR.
class HalvesFormat<string text, int bytes, When where, list<FormatItem> parts, bit literal = false, int widest = 32>
    : Format<text, bytes, where, parts> {
  let takesLiteral = literal;
  let widestOperand = widest;
  let halves = OP_SEL;
  let namesHalves = FeatureRealTrue16;
}

class NarrowFormat<string text, int bytes, When where, list<FormatItem> parts, int widest = 1>
    : Format<text, bytes, where, parts> {
  let widestOperand = widest;
}

// In the short formats, bit 7 of the register's number then picks the half.
class ShortField<string name, int hi, int lo, Limit only = Unlimited> : Field<name, hi, lo, only> {
  let halfBit = 7;
}

class ImpliedVcc<string name, When unsaid = Everywhere> : Implied<name, VCC> {
  let omissible = unsaid;
}

// The first word less its first source, which differs by form. The carries and masks are vcc.
defvar Vop1Word = [Fixed<31, 25, 0x3f>, ShortField<"vdst", 24, 17>, Field<"sdst", 24, 17>, Op<16, 9>];
// gfx8's v_add_u32 must name its carry, or text for gfx9, where it has none, would overwrite vcc.
defvar Vop2Word = [Fixed<31, 31>, Op<30, 25>, ShortField<"vdst", 24, 17>, ImpliedVcc<"sdst", Since<GFX9>>,
                   ImpliedVcc<"src2">];
defvar VopcWord = [Fixed<31, 25, 0x3e>, Op<24, 17>];
defvar Vsrc1 = [ShortField<"src1", 16, 9, Vgprs>];
defvar VccResult = [ImpliedVcc<"sdst">];

class Short<string name, list<FormatItem> word> {
  defvar items = word # [ShortField<"src0", 8, 0>];
  list<Format> all = [OpenFormat<name, 4, Before<GFX11>, items>, HalvesFormat<name, 4, Since<GFX11>, items, true>];
}

// SDWA.

class SdwaSelect<Modifier of, int lo, string operand> : Any<of, !add(lo, of.width, -1), lo> {
  let withOperand = operand;
}
class SourceBit<Modifier of, int at, int source> : Mod<of, at, at, source, [], true>;
defvar SdwaSources = [
  Fixed<8, 0, 0xf9>, SdwaSelect<SRC0_SEL, 48, "src0">, SdwaSelect<SRC1_SEL, 56, "src1">,
  SourceBit<SEXT, 51, 0>, SourceBit<NEG, 52, 0>, SourceBit<ABS, 53, 0>, Fixed<54, 54>,
  SourceBit<SEXT, 59, 1>, SourceBit<NEG, 60, 1>, SourceBit<ABS, 61, 1>, Fixed<62, 62>];
defvar SdwaResult = [SdwaSelect<DST_SEL, 40, "vdst">, SdwaSelect<DST_UNUSED, 43, "vdst">];
defvar SdwaClamp = [SdwaSelect<CLAMP, 45, "src0">];

// From gfx9 a bit for each source says that it is a scalar.
class ScalarBit<string name, int at> : Field<name, at, at, Unlimited, 8> {
  let inverted = true;
}
defvar Sdwa8Src0 = [Field<"src0", 39, 32, Vgprs>, Fixed<47, 46>, Fixed<55, 55>, Fixed<63, 63>];
defvar Sdwa9Src0 = [Field<"src0", 39, 32>, ScalarBit<"src0", 55>];
defvar Sdwa9Src1 = [Field<"src1", 16, 9>, ScalarBit<"src1", 63>];

class Sdwa9<list<FormatItem> parts> : NarrowFormat<"SDWA", 8, Between<GFX9, GFX11>, parts> {
  let refusesTied = true;
}
class Sdwa<list<FormatItem> word, bit binary> {
  list<Format> all = [
    NarrowFormat<"SDWA", 8, Between<GFX8, GFX9>,
                 word # !if(binary, Vsrc1, []) # Sdwa8Src0 # SdwaClamp # SdwaResult # SdwaSources>,
    Sdwa9<word # !if(binary, Sdwa9Src1, [Fixed<63, 63>]) # Sdwa9Src0 # SdwaClamp # [Mod<OMOD, 47, 46>] # SdwaResult #
          SdwaSources>];
}

defvar Sdwa8Compare = NarrowFormat<"SDWA", 8, Between<GFX8, GFX9>,
  VopcWord # VccResult # Vsrc1 # Sdwa8Src0 # SdwaClamp # [Fixed<44, 40>] # SdwaSources>;
class Sdwa9Compare<list<FormatItem> result> : Sdwa9<VopcWord # Sdwa9Src0 # Sdwa9Src1 # SdwaSources # result>;
// It has no use for an instruction that writes only exec.
class NeedsOperand<string operand, Format like> : NarrowFormat<like.name, like.size, like.when, like.items> {
  let onlyWith = operand;
}

// DPP. `at` is where its word starts, and `escape` where the first source would be.

class DppWord<int at, int escape, bit fetchInactive, list<Spelling> controls = []> {
  list<FormatItem> items = [
    Fixed<!add(escape, 8), escape, 0xfa>, Required<DPP_CTRL, !add(at, 16), !add(at, 8), controls>,
    Fixed<!add(at, 17), !add(at, 17)>,
    Any<ROW_MASK, !add(at, 31), !add(at, 28)>, Any<BANK_MASK, !add(at, 27), !add(at, 24)>,
    Any<BOUND_CTRL, !add(at, 19), !add(at, 19)>,
    !if(fetchInactive, Any<FI, !add(at, 18), !add(at, 18)>, Fixed<!add(at, 18), !add(at, 18)>)];
}

// The first source's code is 0xe9, or 0xea to read inactive lanes.
class Dpp8Word<int at, int escape, bit fetchInactive> {
  list<FormatItem> items = [
    Fixed<!add(escape, 8), escape, !add(0xe9, fetchInactive)>, Required<DPP8_LANES, !add(at, 31), !add(at, 8)>,
    Understood<FI, fetchInactive>];
}

defvar DppSources = [
  ShortField<"src0", 39, 32, Vgprs>, SourceBit<NEG, 52, 0>, SourceBit<ABS, 53, 0>, SourceBit<NEG, 54, 1>,
  SourceBit<ABS, 55, 1>, Mod<SEXT, 52, 52, 0>, Mod<SEXT, 54, 54, 1>];

// From gfx90a, operands of two words can be broadcast within rows.
class WideDpp<list<FormatItem> parts> : NarrowFormat<"DPP", 8, Since<GFX90A>, parts, 2> {
  let onlyIfWidest = true;
}
class Dpp<list<FormatItem> word> {
  list<Format> gfx11 = [HalvesFormat<"DPP", 8, Since<GFX11>, word # DppSources # DppWord<32, 0, true>.items, false, 1>];
  list<Format> all = [
    NarrowFormat<"DPP", 8, Between<GFX8, GFX10>, word # DppSources # DppWord<32, 0, false>.items>,
    WideDpp<word # DppSources # DppWord<32, 0, false, [RowBroadcast]>.items>,
    NarrowFormat<"DPP", 8, Between<GFX10, GFX11>, word # DppSources # DppWord<32, 0, true>.items>] # gfx11;
}

class Dpp8<list<FormatItem> word> {
  defvar words = !foreach(fi, [0, 1], word # [ShortField<"src0", 39, 32, Vgprs>] # Dpp8Word<32, 0, fi>.items);
  list<Format> gfx11 = !foreach(items, words, HalvesFormat<"DPP8", 8, Since<GFX11>, items, false, 1>);
  list<Format> all = !foreach(items, words, NarrowFormat<"DPP8", 8, Between<GFX10, GFX11>, items>) # gfx11;
}

// VOP3.

defvar Vop3Marks = [Any<NEG, 63, 61>, Any<ABS, 10, 8>, Mod<SEXT, 63, 61>];
defvar Vop3Sources = [Field<"src1", 49, 41>, Field<"src2", 58, 50>];
defvar Vop3Src0 = [Field<"src0", 40, 32>];
defvar Vop3Output = [Bit<CLAMP, 15>, Mod<OMOD, 60, 59>];
defvar Vop3OpSel = [Mod<OP_SEL, 14, 11>];

// A vector result, a scalar one, or a vector and a carry.
defvar Vop3Result = [Field<"vdst", 7, 0>, Field<"sdst", 7, 0>];
defvar Vop3Carry = [Field<"vdst", 7, 0>, Field<"sdst", 14, 8>];

// The formats with a DPP word after them. Their second source is a VGPR before gfx11.5.
class LongDpp<string name, list<FormatItem> head> {
  defvar src0 = [Field<"src0", 71, 64, Vgprs>];
  defvar byGeneration = [[Field<"src1", 49, 41, Vgprs>, Field<"src2", 58, 50>], Vop3Sources];
  defvar generations = [Between<GFX11, GFX11_5>, Since<GFX11_5>];
  list<Format> dpp = !foreach(index, [0, 1], HalvesFormat<name # " with DPP", 12, generations[index],
      head # src0 # byGeneration[index] # [Fixed<87, 84>] # DppWord<64, 32, true>.items, false, 1>);
  list<Format> dpp8 = !listflatten(!foreach(index, [0, 1], !foreach(fi, [0, 1],
      HalvesFormat<name # " with DPP8", 12, generations[index],
                   head # src0 # byGeneration[index] # Dpp8Word<64, 32, fi>.items, false, 1>)));
}

// Before gfx11, only instructions that have no short form can select halves.
class Long<list<FormatItem> result, bit selects, list<FormatItem> select = Vop3OpSel> {
  defvar body = result # Vop3Marks;
  defvar sources = Vop3Src0 # Vop3Sources;
  defvar early = !if(selects, select, [Unused<14, 11>]) # Vop3Output;
  defvar late = [Fixed<31, 26, 0b110101>, Op<25, 16>] # body # select # Vop3Output;
  list<Format> gfx6 = [Format<"VOP3", 8, Before<GFX8>,
    [Fixed<31, 26, 0b110100>, Op<25, 17>, Unused<16, 12>] # body # sources # [Bit<CLAMP, 11>, Mod<OMOD, 60, 59>]>];
  list<Format> gfx8 = [
    Format<"VOP3", 8, Between<GFX8, GFX10>, [Fixed<31, 26, 0b110100>, Op<25, 16>] # body # sources # early>];
  list<Format> gfx10 = [
    OpenFormat<"VOP3", 8, Between<GFX10, GFX11>, [Fixed<31, 26, 0b110101>, Op<25, 16>] # body # sources # early>,
    HalvesFormat<"VOP3", 8, Since<GFX11>, late # sources, true>];
  list<Format> all = gfx6 # gfx8 # gfx10;
  list<Format> dpp = LongDpp<"VOP3", late>.dpp;
  list<Format> dpp8 = LongDpp<"VOP3", late>.dpp8;
}

// The families. An instruction with a short form has that form's number, and its long forms add to it.

class Vop1Family<list<FormatItem> select = Vop3OpSel, bit selects = false,
                 list<Format> sdwa = Sdwa<Vop1Word, false>.all> : Family<[
  FormFormats<E32, Short<"VOP1", Vop1Word>.all, true>,
  FormFormats<E64, Long<Vop3Result, selects, select>.gfx6 # Long<Vop3Result, selects, select>.gfx10, true, 0x180>,
  FormFormats<E64, Long<Vop3Result, selects, select>.gfx8, true, 0x140>,
  FormFormats<SDWA, sdwa, true>,
  FormFormats<DPP, Dpp<Vop1Word>.all, true>,
  FormFormats<DPP8, Dpp8<Vop1Word>.all, true>,
  FormFormats<E64_DPP, Long<Vop3Result, selects, select>.dpp, true, 0x180>,
  FormFormats<E64_DPP8, Long<Vop3Result, selects, select>.dpp8, true, 0x180>]>;
def Vop1 : Vop1Family;

class Vop2Family<list<FormatItem> result> : Family<[
  FormFormats<E32, Short<"VOP2", Vop2Word # Vsrc1>.all, true>,
  FormFormats<E64, Long<result, false>.all, true, 0x100>,
  FormFormats<SDWA, Sdwa<Vop2Word, true>.all, true>,
  FormFormats<DPP, Dpp<Vop2Word # Vsrc1>.all, true>,
  FormFormats<DPP8, Dpp8<Vop2Word # Vsrc1>.all, true>,
  FormFormats<E64_DPP, Long<result, false>.dpp, true, 0x100>,
  FormFormats<E64_DPP8, Long<result, false>.dpp8, true, 0x100>]>;
def Vop2 : Vop2Family<Vop3Result>;
def Vop2Carry : Vop2Family<Vop3Carry>;

// A compare that writes only exec names it in the long forms.
defvar LongCompare = Long<[Field<"sdst", 7, 0, unused = 126>], false>;
def Vopc : Family<[
  FormFormats<E32, Short<"VOPC", VopcWord # VccResult # Vsrc1>.all, true>,
  FormFormats<E64, LongCompare.all, true>,
  FormFormats<SDWA, [Sdwa8Compare]>,
  FormFormats<SDWA, [Sdwa9Compare<VccResult # [Fixed<47, 40>]>,
                     NeedsOperand<"sdst", Sdwa9Compare<[Fixed<47, 47, 1>, Field<"sdst", 46, 40>]>>], true>,
  FormFormats<DPP, Dpp<VopcWord # VccResult # Vsrc1>.gfx11>,
  FormFormats<DPP8, Dpp8<VopcWord # VccResult # Vsrc1>.gfx11>,
  FormFormats<E64_DPP, LongCompare.dpp, true>,
  FormFormats<E64_DPP8, LongCompare.dpp8, true>]>;

class Vop3Family<Long formats> : Family<[
  FormFormats<E64, formats.all>, FormFormats<E64_DPP, formats.dpp, true>, FormFormats<E64_DPP8, formats.dpp8, true>]>;
def Vop3 : Vop3Family<Long<Vop3Result, true>>;
def Vop3WithCarry : Vop3Family<Long<Vop3Carry, false>>;

// On gfx940 a conversion from floats of eight bits picks them by SDWA, and always writes all of its result.
def Vop1PicksSource : Vop1Family<sdwa = [NarrowFormat<"SDWA", 8, Since<GFX940>,
  Vop1Word # Sdwa9Src0 # SdwaClamp # [Mod<OMOD, 47, 46>, Fixed<42, 40, 6>, Fixed<44, 43>, Fixed<63, 63>] # SdwaSources, 2>]>;

// On gfx12 a conversion of a float of eight bits picks its byte where others pick halves.
def Vop1ReadsByte : Vop1Family<[Mod<BYTE_SEL, 12, 12>, Mod<BYTE_SEL, 11, 11, 1>, Fixed<14, 13>]>;
def Vop3WritesByte : Vop3Family<Long<Vop3Result, true, [Mod<BYTE_SEL, 14, 13>, Fixed<12, 11>]>>;

// Those with one form, which is written without a suffix.
def Vop1Only : OneForm<Short<"VOP1", Vop1Word>.all, E32>;
def Vop3Only : OneForm<Long<Vop3Result, true>.all, E64>;
def Vop3OnlyWithCarry : OneForm<Long<Vop3Carry, false>.all, E64>;
def Vop2Bare : OneForm<[Format<"VOP2", 4, Everywhere, [Fixed<31, 31>, Op<30, 25>, Fixed<24, 0>]>], E32>;
def Vop3Permute : OneForm<Long<Vop3Result, true, [Mod<OP_SEL, 12, 11>, Fixed<14, 13>]>.all, E64>;

// v_nop and its like, whose short form has no suffix.
def Vop1Bare : Family<[FormFormats<E32, Short<"VOP1", Vop1Word>.all>] # !tail(Vop1.forms)>;

// Those that have no long form.
def Vop2Short : Family<[
  FormFormats<E32, Short<"VOP2", Vop2Word # Vsrc1>.all>,
  FormFormats<DPP, Dpp<Vop2Word # Vsrc1>.all, true>,
  FormFormats<DPP8, Dpp8<Vop2Word # Vsrc1>.all, true>]>;

def Vop1Permute : Family<[
  FormFormats<E32, Short<"VOP1", Vop1Word>.all, true>,
  FormFormats<E64, Long<Vop3Result, true, [Mod<BOUND_CTRL, 12, 12>, Mod<FI, 11, 11>, Fixed<14, 13>]>.gfx8, true, 0x140>]>;

// v_bitop3 has its table where others have their float modifiers.
def Vop3WithTable : OneForm<[Format<"VOP3", 8, Since<GFX950>, [
  Fixed<31, 26, 0b110100>, Op<25, 16>, Fixed<15, 15>, Field<"vdst", 7, 0>,
  Field<"table", 63, 61>, Field<"table", 10, 8, at = 3>, Field<"table", 60, 59, at = 6>] #
  Vop3Src0 # Vop3Sources # Vop3OpSel>], E64>;

// v_madmk and v_madak, whose second or third source is the literal.
class Vop2WithLiteral<string literal, string other> : OneForm<Short<"VOP2", [
  Fixed<31, 31>, Op<30, 25>, ShortField<"vdst", 24, 17>, ShortField<other, 16, 9, Vgprs>, InLiteral<literal>]>.all,
  E32>;

// v_readlane and v_writelane before gfx8, where the VGPRs' fields hold scalars.
def Vop2Lane : OneForm<[OpenFormat<"VOP2", 4, Everywhere, [
  Fixed<31, 31>, Op<30, 25>, Field<"vdst", 24, 17>, Field<"sdst", 24, 17>, Field<"src1", 16, 9>,
  Field<"src0", 8, 0>]>], E64>;

// VOPD: two instructions in one. The second's result has the other parity than the first's.

class ParityBit<bit opposite> : Field<"vdst", 56, 56> {
  let inverted = opposite;
  let shared = true;
}
class DualFamily<list<FormatItem> others, string vgpr, bit first> : Family<
  !if(first, [FormFormats<DUAL_X, [OpenFormat<"VOPD", 8, Since<GFX11>, [
    Fixed<31, 26, 0b110010>, Op<25, 22>, PartnerBits<21, 17>, Field<vgpr, 16, 9, Vgprs>, Field<"src0", 8, 0>,
    Field<"vdst", 63, 57, at = 1>, ParityBit<false>, PartnerBits<55, 32>] # others>]>], []) #
  [FormFormats<DUAL_Y, [OpenFormat<"VOPD", 8, Since<GFX11>, [
    Fixed<31, 26, 0b110010>, PartnerBits<25, 22>, Op<21, 17>, PartnerBits<16, 0>, PartnerBits<63, 57>,
    Field<"vdst", 55, 49, at = 1>, ParityBit<true>, Field<vgpr, 48, 41, Vgprs>, Field<"src0", 40, 32>] # others>]>]>;
def Dual : DualFamily<[Implied<"src2", VCC, false>], "src1", true>;
def DualSecond : DualFamily<[], "src1", false>;
class DualWithLiteral<string literal, string other> : DualFamily<[InLiteral<literal>], other, true>;
