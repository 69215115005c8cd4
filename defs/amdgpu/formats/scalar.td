// The formats of scalar instructions.

class OneForm<list<Format> choices, Form of = PLAIN> : Family<[FormFormats<of, choices>]>;

def Sop2 : OneForm<[OpenFormat<"SOP2", 4, Everywhere, [
  Fixed<31, 30, 0b10>, Op<29, 23>, Field<"sdst", 22, 16>, Field<"src1", 15, 8>, Field<"src0", 7, 0>]>]>;

// s_fmamk and s_fmaak, whose second or third source is the literal.
class Sop2WithLiteral<string literal, string other> : OneForm<[OpenFormat<"SOP2", 4, Everywhere, [
  Fixed<31, 30, 0b10>, Op<29, 23>, Field<"sdst", 22, 16>, Field<other, 15, 8>, Field<"src0", 7, 0>,
  InLiteral<literal>]>]>;

def Sop1 : OneForm<[OpenFormat<"SOP1", 4, Everywhere, [
  Fixed<31, 23, 0b101111101>, Field<"sdst", 22, 16>, Op<15, 8>, Field<"src0", 7, 0>, Field<"imm", 7, 0>]>]>;

def Sopc : OneForm<[OpenFormat<"SOPC", 4, Everywhere, [
  Fixed<31, 23, 0b101111110>, Op<22, 16>, Field<"src1", 15, 8>, Field<"imm", 15, 8>, Field<"src0", 7, 0>]>]>;

defvar Simm16 = [Field<"imm", 15, 0>, Field<"target", 15, 0>];

def Sopk : OneForm<[Format<"SOPK", 4, Everywhere,
  [Fixed<31, 28, 0b1011>, Op<27, 23>, Field<"sdst", 22, 16>, Field<"src0", 22, 16>] # Simm16>]>;

def SopkNull : OneForm<[Format<"SOPK", 4, Everywhere,
  [Fixed<31, 28, 0b1011>, Op<27, 23>, Field<"src0", 22, 16, OnlyRegisters<[NullFile]>>] # Simm16>]>;

def SopkWithLiteral : OneForm<[OpenFormat<"SOPK", 4, Everywhere,
  [Fixed<31, 28, 0b1011>, Op<27, 23>, Fixed<22, 16>, InLiteral<"src0">] # Simm16>]>;

def Sopp : OneForm<[Format<"SOPP", 4, Everywhere, [Fixed<31, 23, 0b101111111>, Op<22, 16>] # Simm16>]>;

// Scalar memory. What is loaded is `sdst`, what is stored `sdata`, and `imm` is a number in their place.

def OffsetRegister : OnlyRegisters<ScalarFiles>;

// Before gfx8 the offset counts words.
class WordOffset<int hi, int lo> : Field<"soffset", hi, lo, OnlyImmediate, 2> {
  let scale = 2;
}
class Smrd<int bytes, When where, list<FormatItem> offset> : Format<"SMRD", bytes, where,
  [Fixed<31, 27, 0b11000>, Op<26, 22>, Field<"sdst", 21, 15>, Field<"sbase", 14, 9, at = 1>] # offset>;

defvar SmemData = [Field<"sdst", 12, 6>, Field<"sdata", 12, 6>, Field<"imm", 12, 6>, Field<"sbase", 5, 0, at = 1>];

class Smem8<When where, list<FormatItem> offset> : Format<"SMEM", 8, where,
  [Fixed<31, 26, 0b110000>, Op<25, 18>, Fixed<15, 15>, Fixed<13, 13>] # SmemData # offset # [Bit<GLC, 16>]>;

class Smem10<list<FormatItem> offset> : Format<"SMEM", 8, Between<GFX10, GFX11>,
  [Fixed<31, 26, 0b111101>, Op<25, 18>, Fixed<17, 17>, Fixed<15, 15>, Fixed<13, 13>, Fixed<56, 53>] # SmemData #
  offset # [Bit<GLC, 16>, Bit<DLC, 14>]>;

class Smem11<list<FormatItem> offset> : Format<"SMEM", 8, Between<GFX11, GFX12>,
  [Fixed<31, 26, 0b111101>, Op<25, 18>, Fixed<17, 15>, Fixed<56, 53>] # SmemData # offset #
  [Bit<GLC, 14>, Bit<DLC, 13>]>;

class Smem12<list<FormatItem> offset> : Format<"SMEM", 8, Since<GFX12>,
  [Fixed<31, 26, 0b111101>, Fixed<25, 25>, Fixed<19, 19>, Op<18, 13>] # SmemData # offset #
  [Bit<SCALE_OFFSET, 56>, Mod<TH, 24, 23>, Mod<SCOPE, 22, 21>, Bit<NV, 20>]>;

// An offset beside a register is written even when it is zero, which tells the two forms apart.
class ExtraOffset<int hi, bit negative> : Any<OFFSET, hi, 32, [Hex<"offset">]> {
  let signed = negative;
  let required = true;
}

// gfx12 shows it either way.
def ZeroOffset : Understood<OFFSET, 0> {
  let shownAs = [Hex<"offset">];
}

defvar SmemRegister = Field<"soffset", 63, 57, OffsetRegister>;

// An offset into a buffer cannot be negative, and has one bit less.
class SmemOffset<int hi, bit buffer> {
  defvar top = !sub(hi, buffer);
  defvar rest = !if(buffer, [Fixed<hi, hi>], []<FormatItem>);
  list<FormatItem> alone = rest # [!if(buffer, Field<"soffset", top, 32, OnlyImmediate>,
                                               SignedField<"soffset", top, 32, OnlyImmediate>)];
  list<FormatItem> beside = rest # [SmemRegister, ExtraOffset<top, !not(buffer)>];
}

class SmemFamily<bit buffer> : Family<[
  FormFormats<FormOffset, [
    Smrd<4, Before<GFX8>, [Fixed<8, 8, 1>, WordOffset<7, 0>]>,
    Smrd<8, Between<GFX7, GFX8>, [Fixed<8, 0, 0xff>, WordOffset<63, 32>]>,
    Smem8<Between<GFX8, GFX9>, [Fixed<17, 17, 1>, Fixed<14, 14>, Fixed<63, 52>,
                                Field<"soffset", 51, 32, OnlyImmediate>]>,
    Smem8<Between<GFX9, GFX10>, [Fixed<17, 17, 1>, Fixed<14, 14>, Fixed<63, 53>] # SmemOffset<52, buffer>.alone>,
    Smem10<[Fixed<63, 57, 125>] # SmemOffset<52, buffer>.alone>,
    Smem11<[Fixed<63, 57, 124>] # SmemOffset<52, buffer>.alone>,
    Smem12<[Fixed<63, 57, 124>] # SmemOffset<55, buffer>.alone>]>,
  FormFormats<FormSoffset, [
    Smrd<4, Before<GFX8>, [Fixed<8, 8>, Field<"soffset", 7, 0, OffsetRegister>]>,
    Smem8<Between<GFX8, GFX10>, [Fixed<17, 17>, Fixed<14, 14>, Fixed<63, 39>,
                                 Field<"soffset", 38, 32, OffsetRegister>]>,
    Smem10<[SmemRegister, Fixed<52, 32>]>,
    Smem11<[SmemRegister, Fixed<52, 32>]>,
    Smem12<[SmemRegister, Unused<55, 32>, ZeroOffset]>]>,
  FormFormats<FormBoth, [
    Smem8<Between<GFX9, GFX10>, [Fixed<17, 17, 1>, Fixed<14, 14, 1>, Fixed<56, 53>] # SmemOffset<52, buffer>.beside>,
    Smem10<SmemOffset<52, buffer>.beside>,
    Smem11<SmemOffset<52, buffer>.beside>,
    Smem12<SmemOffset<55, buffer>.beside>]>]>;

def Smem : SmemFamily<false>;
def SmemBuffer : SmemFamily<true>;

// Those that have no address.
def SmemPlain : OneForm<[
  Smrd<4, Before<GFX8>, [Fixed<8, 0>]>,
  Smem8<Between<GFX8, GFX10>, [Fixed<17, 17>, Fixed<14, 14>, Fixed<63, 32>]>,
  Smem10<[Fixed<63, 57>, Fixed<52, 32>]>,
  Smem11<[Fixed<63, 57>, Fixed<52, 32>]>,
  Smem12<[Fixed<63, 57>, Fixed<55, 32>]>]>;

// Prefetches have an immediate, a register and a length.
def SmemPrefetch : OneForm<[Smem12<[SignedField<"offset", 55, 32>, SmemRegister]>]>;
