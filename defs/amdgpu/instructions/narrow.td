// Conversions and dot products of floats of eight, six and four bits, and conversions that round stochastically.

// More than two words are always in VGPRs. OP_SEL picks the bytes that are read and those that are written.
class Conversion<list<Type> types, Family kind, list<Entry> entries, list<Option> settings = [Option<OP_SEL>],
                 dag kept = (ins)>
    : VALU<(outs VReg<types[0]>:$vdst),
           !con(!dag(ins, !foreach(type, !tail(types), !if(!gt(type.width, 64), VReg<type>, VSrc<type>)),
                     !foreach(index, !range(!tail(types)), Sources[index])), kept), kind, entries> {
  let options = settings;
  // The emulator does not know which random bits each of several values gets.
  let hook = !cond(Mentions<NAME, "_DOT4_">.value: NarrowDot<NAME>, Mentions<NAME, "_SR_PK">.value: ?, true: Convert<NAME>);
}
// It writes a part of its result, and keeps the rest.
class Insertion<list<Type> types, Family kind, list<Entry> entries, list<Option> settings = [Option<OP_SEL>]>
    : Conversion<types, kind, entries, settings, (ins Tied<VReg<i32>, "vdst">:$vdst_in)>;
// The third source's bit helps to pick the result's byte, whether or not there is such a source.
def PicksByte : Option<OP_SEL> { let operandBits = 0b1111; }

// FP8 has four bits of exponent and BF8 five. Their numbers are always neighbours.
foreach next = [0, 1] in {
  defvar f8 = ["FP8", "BF8"][next];
  defvar early = [Option<CLAMP, Before<GFX10>>, Option<OMOD, Before<GFX10>>];
  def V_CVT_F32_ # f8 : Conversion<[f32, i32], Vop1,
      [From<GFX940, !add(0x54, next), as = Vop1PicksSource>, From<GFX12, !add(0x6c, next), as = Vop1ReadsByte>],
      early # [Option<BYTE_SEL>]>;
  def V_CVT_PK_F32_ # f8 : Conversion<[v2f32, i32], Vop1,
      [From<GFX940, !add(0x56, next), as = Vop1PicksSource>, From<GFX12, !add(0x6e, next)>],
      early # [Option<OP_SEL, Since<GFX12>>]>;
  def V_CVT_PK_ # f8 # _F32 : Insertion<[i32, f32, f32], Vop3,
      [From<GFX940, !add(0x2a2, next)>, From<GFX12, !add(0x369, next)>]>;
  def V_CVT_SR_ # f8 # _F32 : Insertion<[i32, f32, i32], Vop3,
      [From<GFX940, !add(0x2a4, next)>, From<GFX12, !add(0x36b, next), as = Vop3WritesByte>],
      [PicksByte, Option<BYTE_SEL>]>;
}
def V_CVT_SR_F16_F32 : Insertion<[i32, f32, i32], Vop3, [From<GFX950, 0x2a6>]>;
def V_CVT_SR_BF16_F32 : Insertion<[i32, f32, i32], Vop3, [From<GFX950, 0x2a7>]>;

foreach index = 0...3 in
  let flags = [IsVALU, IsDot] in
    def V_DOT4_F32_ # ["FP8_BF8", "BF8_FP8", "FP8_FP8", "BF8_BF8"][index]
        : Conversion<[f32, i32, i32, f32], Vop3pWithDpp, [From<GFX12, !add(0x24, index)>],
                     [Option<NEG>, Option<NEG_HI>]>;

// gfx950's conversions that also scale, by the exponent of their last source.
class Widens<list<Type> types, int number> : Conversion<types # [f32], Vop3, [From<GFX950, number>]>;
class Narrows<list<Type> sources, int number, Option select = Option<OP_SEL>>
    : Insertion<[i32] # sources # [f32], Vop3, [From<GFX950, number>], [select]>;

foreach next = [0, 1] in {
  defvar f8 = ["FP8", "BF8"][next];
  def V_CVT_SCALEF32_F32_ # f8 : Widens<[f32, i32], !add(0x23b, next)>;
  def V_CVT_SCALEF32_F16_ # f8 : Narrows<[i32], !add(0x24a, next)>;
  def V_CVT_SCALEF32_PK_F32_ # f8 : Widens<[v2f32, i32], !add(0x239, next)>;
  def V_CVT_SCALEF32_PK_F16_ # f8 : Widens<[v2f16, i32], !add(0x248, next)>;
  def V_CVT_SCALEF32_PK_BF16_ # f8 : Widens<[v2bf16, i32], !add(0x269, next)>;
  def V_CVT_SCALEF32_PK_ # f8 # _F32 : Narrows<[f32, f32], !add(0x235, next)>;
  def V_CVT_SCALEF32_PK_ # f8 # _F16 : Narrows<[v2f16], !add(0x240, next)>;
  def V_CVT_SCALEF32_PK_ # f8 # _BF16 : Narrows<[v2bf16], !add(0x244, next)>;
  def V_CVT_SCALEF32_SR_ # f8 # _F32 : Narrows<[f32, i32], !add(0x237, next)>;
  def V_CVT_SCALEF32_SR_ # f8 # _F16 : Narrows<[f16, i32], !add(0x242, next)>;
  def V_CVT_SCALEF32_SR_ # f8 # _BF16 : Narrows<[bf16, i32], !add(0x246, next)>;
}

def V_CVT_SCALEF32_PK_F32_FP4 : Widens<[v2f32, i32], 0x23f>;
def V_CVT_SCALEF32_PK_F16_FP4 : Widens<[v2f16, i32], 0x250>;
def V_CVT_SCALEF32_PK_BF16_FP4 : Widens<[v2bf16, i32], 0x251>;
def V_CVT_SCALEF32_PK_FP4_F32 : Narrows<[f32, f32], 0x23d>;
def V_CVT_SCALEF32_PK_FP4_F16 : Narrows<[v2f16], 0x24c, PicksByte>;
def V_CVT_SCALEF32_PK_FP4_BF16 : Narrows<[v2bf16], 0x24d, PicksByte>;
def V_CVT_SCALEF32_SR_PK_FP4_F32 : Narrows<[v2f32, i32], 0x23e>;
def V_CVT_SCALEF32_SR_PK_FP4_F16 : Narrows<[v2f16, i32], 0x24e>;
def V_CVT_SCALEF32_SR_PK_FP4_BF16 : Narrows<[v2bf16, i32], 0x24f>;

// Floats of six bits come 32 at a time, in six words.
class Converts32<list<Type> types, int number> : Conversion<types # [i32], Vop3, [From<GFX950, number>], []>;
foreach next = [0, 1] in {
  defvar f6 = ["FP6", "BF6"][next];
  defvar pair = !mul(next, 2);
  def V_CVT_SCALEF32_PK32_F32_ # f6 : Converts32<[v32f32, v6i32], !add(0x256, next)>;
  def V_CVT_SCALEF32_PK32_F16_ # f6 : Converts32<[v32f16, v6i32], !add(0x260, pair)>;
  def V_CVT_SCALEF32_PK32_BF16_ # f6 : Converts32<[v32bf16, v6i32], !add(0x261, pair)>;
  def V_CVT_SCALEF32_2XPK16_ # f6 # _F32 : Converts32<[v6i32, v16f32, v16f32], !add(0x252, next)>;
  def V_CVT_SCALEF32_PK32_ # f6 # _F16 : Converts32<[v6i32, v32f16], !add(0x258, pair)>;
  def V_CVT_SCALEF32_PK32_ # f6 # _BF16 : Converts32<[v6i32, v32bf16], !add(0x259, pair)>;
  def V_CVT_SCALEF32_SR_PK32_ # f6 # _F32 : Converts32<[v6i32, v32f32, i32], !add(0x254, next)>;
  def V_CVT_SCALEF32_SR_PK32_ # f6 # _F16 : Converts32<[v6i32, v32f16, i32], !add(0x25c, pair)>;
  def V_CVT_SCALEF32_SR_PK32_ # f6 # _BF16 : Converts32<[v6i32, v32bf16, i32], !add(0x25d, pair)>;
}
