// Matrix products. A name gives the sums' type, the shape M x N x K, and the factors' type.

class Factor<int words> : VData<Words<words>.type>;
// The sums are so many words in each lane, or one inline constant for all.
class SumsType<Type element, int words> {
  defvar count = !div(!mul(words, 32), element.width);
  Type type = !if(!eq(count, 1), element, !cast<Type>("v" # count # element));
}

// CDNA. A product of more than one block has their number in its name from gfx940.

// A name is also read as gfx908 would have it, with nothing between the shape and the factors' type.
class Joined<string name> {
  defvar blockless = !foldl(name, ["_2B", "_4B", "_16B"], text, blocks, !subst(blocks, "", text));
  defvar shapeEnd = !find(blockless, "_", !find(blockless, "X"));
  list<string> all = !if(!or(!lt(shapeEnd, 0), Mentions<name, "F8F6F4">.value), []<string>,
      [!tolower(!substr(blockless, 0, shapeEnd) # !subst("_", "", !substr(blockless, shapeEnd)))]);
}
class MatrixCore<dag written, dag read, Family kind, list<Entry> entries> : VALU<written, read, kind, entries> {
  let aliases = Joined<NAME>.all;
  let flags = [IsVALU, IsMFMA];
  let options = [Option<CBSZ>, Option<ABID>, Option<BLGP>];
  let hook = !if(Mentions<NAME, "F8F6F4">.value, ?, Mfma<!subst("F8F6F4", "FP8", NAME)>);
}
class MFMA<Type element, int sums, int factors, list<Entry> entries, dag more = (ins)>
    : MatrixCore<(outs VData<SumsType<element, sums>.type>:$vdst),
                 !con((ins Factor<factors>:$src0, Factor<factors>:$src1,
                           SourceOperand<SumsType<element, sums>.type, [VGPR, AGPR], false>:$src2), more), Mai, entries>;
// `old` is its name before gfx940.
class OldMFMA<Type element, int sums, int factors, int number, string old, Generation first = GFX908, int later = number>
    : MFMA<element, sums, factors, [From<first, number, "v_mfma_" # old>, From<GFX940, later, !tolower(NAME)>]>;

def V_MFMA_F32_32X32X1_2B_F32 : OldMFMA<f32, 32, 1, 0x40, "f32_32x32x1f32">;
def V_MFMA_F32_16X16X1_4B_F32 : OldMFMA<f32, 16, 1, 0x41, "f32_16x16x1f32">;
def V_MFMA_F32_4X4X1_16B_F32 : OldMFMA<f32, 4, 1, 0x42, "f32_4x4x1f32">;
def V_MFMA_F32_32X32X2_F32 : OldMFMA<f32, 16, 1, 0x44, "f32_32x32x2f32">;
def V_MFMA_F32_16X16X4_F32 : OldMFMA<f32, 4, 1, 0x45, "f32_16x16x4f32">;
def V_MFMA_F32_16X16X8_XF32 : MFMA<f32, 4, 2, [From<GFX940, 0x3e>, Removed<GFX950>]>;
def V_MFMA_F32_32X32X4_XF32 : MFMA<f32, 16, 2, [From<GFX940, 0x3f>, Removed<GFX950>]>;
def V_MFMA_F64_16X16X4_F64 : MFMA<f64, 8, 2,
    [From<GFX90A, 0x6e, "v_mfma_f64_16x16x4f64">, From<GFX940, 0x6e, "v_mfma_f64_16x16x4_f64", MaiNegating>]>;
def V_MFMA_F64_4X4X4_4B_F64 : MFMA<f64, 2, 2,
    [From<GFX90A, 0x6f, "v_mfma_f64_4x4x4f64">, From<GFX940, 0x6f, "v_mfma_f64_4x4x4_4b_f64", MaiNegating>]>;

def V_MFMA_F32_32X32X4_2B_F16 : OldMFMA<f32, 32, 2, 0x48, "f32_32x32x4f16">;
def V_MFMA_F32_16X16X4_4B_F16 : OldMFMA<f32, 16, 2, 0x49, "f32_16x16x4f16">;
def V_MFMA_F32_4X4X4_16B_F16 : OldMFMA<f32, 4, 2, 0x4a, "f32_4x4x4f16">;
def V_MFMA_F32_32X32X8_F16 : OldMFMA<f32, 16, 2, 0x4c, "f32_32x32x8f16">;
def V_MFMA_F32_16X16X16_F16 : OldMFMA<f32, 4, 2, 0x4d, "f32_16x16x16f16">;
def V_MFMA_F32_16X16X32_F16 : MFMA<f32, 4, 4, [From<GFX950, 0x54>]>;
def V_MFMA_F32_32X32X16_F16 : MFMA<f32, 16, 4, [From<GFX950, 0x55>]>;

def V_MFMA_F32_32X32X2BF16 : MFMA<f32, 32, 1, [From<GFX908, 0x68>, Removed<GFX940>]>;
def V_MFMA_F32_16X16X2BF16 : MFMA<f32, 16, 1, [From<GFX908, 0x69>, Removed<GFX940>]>;
def V_MFMA_F32_4X4X2BF16 : MFMA<f32, 4, 1, [From<GFX908, 0x6b>, Removed<GFX940>]>;
def V_MFMA_F32_32X32X4BF16 : MFMA<f32, 16, 1, [From<GFX908, 0x6c>, Removed<GFX940>]>;
def V_MFMA_F32_16X16X8BF16 : MFMA<f32, 4, 1, [From<GFX908, 0x6d>, Removed<GFX940>]>;
def V_MFMA_F32_32X32X4_2B_BF16 : OldMFMA<f32, 32, 2, 0x63, "f32_32x32x4bf16_1k", GFX90A, 0x5d>;
def V_MFMA_F32_16X16X4_4B_BF16 : OldMFMA<f32, 16, 2, 0x64, "f32_16x16x4bf16_1k", GFX90A, 0x5e>;
def V_MFMA_F32_4X4X4_16B_BF16 : OldMFMA<f32, 4, 2, 0x65, "f32_4x4x4bf16_1k", GFX90A, 0x5f>;
def V_MFMA_F32_32X32X8_BF16 : OldMFMA<f32, 16, 2, 0x66, "f32_32x32x8bf16_1k", GFX90A, 0x60>;
def V_MFMA_F32_16X16X16_BF16 : OldMFMA<f32, 4, 2, 0x67, "f32_16x16x16bf16_1k", GFX90A, 0x61>;
def V_MFMA_F32_16X16X32_BF16 : MFMA<f32, 4, 4, [From<GFX950, 0x35>]>;
def V_MFMA_F32_32X32X16_BF16 : MFMA<f32, 16, 4, [From<GFX950, 0x37>]>;

def V_MFMA_I32_32X32X4_2B_I8 : OldMFMA<i32, 32, 1, 0x50, "i32_32x32x4i8">;
def V_MFMA_I32_16X16X4_4B_I8 : OldMFMA<i32, 16, 1, 0x51, "i32_16x16x4i8">;
def V_MFMA_I32_4X4X4_16B_I8 : OldMFMA<i32, 4, 1, 0x52, "i32_4x4x4i8">;
def V_MFMA_I32_32X32X8I8 : MFMA<i32, 16, 1, [From<GFX908, 0x54>, Removed<GFX940>]>;
def V_MFMA_I32_16X16X16I8 : MFMA<i32, 4, 1, [From<GFX908, 0x55>, Removed<GFX940>]>;
def V_MFMA_I32_32X32X16_I8 : MFMA<i32, 16, 2, [From<GFX940, 0x56>]>;
def V_MFMA_I32_16X16X32_I8 : MFMA<i32, 4, 2, [From<GFX940, 0x57>]>;
def V_MFMA_I32_16X16X64_I8 : MFMA<i32, 4, 4, [From<GFX950, 0x36>]>;
def V_MFMA_I32_32X32X32_I8 : MFMA<i32, 16, 4, [From<GFX950, 0x38>]>;

// CBSZ and BLGP give the factors' formats. The scaled products are the plain ones after a load of the scales.
def ScaleSrc : VReg<i32>;
multiclass AnyFormat<int sums, int number> {
  let family = MaiAnyFormat, options = [Option<CBSZ>, Option<BLGP>] in
    def V_MFMA_ # NAME : MFMA<f32, sums, 8, [From<GFX950, number>]>;
  let family = MaiScaled, options = [Option<CBSZ>, Option<BLGP>, Option<SCALE_SEL>, Option<SCALE_SEL_HI>] in
    def V_MFMA_SCALE_ # NAME : MFMA<f32, sums, 8, [From<GFX950, number>], (ins ScaleSrc:$scale0, ScaleSrc:$scale1)>;
}
defm F32_16X16X128_F8F6F4 : AnyFormat<4, 0x2d>;
defm F32_32X32X64_F8F6F4 : AnyFormat<16, 0x2e>;
let options = PackedSelects, hasSideEffects = true in
  def V_MFMA_LD_SCALE_B32 : VALU<(outs), (ins VSrc<i32>:$src0, VSrc<i32>:$src1), Vop3p, [From<GFX950, 0x2c>]>;

// Half of the first factor is zeros, which are left out. `index` says where the rest belongs.
class SMFMAC<Type element, int sums, int sparse, Generation first, int number>
    : MatrixCore<(outs VData<SumsType<element, sums>.type>:$vdst),
                 (ins Factor<sparse>:$src0, Factor<!mul(sparse, 2)>:$src1, VReg<i32>:$index,
                      Tied<VData<SumsType<element, sums>.type>, "vdst">:$src2), MaiSparse, [From<first, number>]> {
  let options = [Option<CBSZ>, Option<ABID>];
  // gfx950's wider ones lay their factors out in another way.
  let hook = !if(!eq(first, GFX940), Mfma<NAME>, ?);
}
def V_SMFMAC_F32_16X16X32_F16 : SMFMAC<f32, 4, 2, GFX940, 0x62>;
def V_SMFMAC_F32_32X32X16_F16 : SMFMAC<f32, 16, 2, GFX940, 0x64>;
def V_SMFMAC_F32_16X16X64_F16 : SMFMAC<f32, 4, 4, GFX950, 0x5a>;
def V_SMFMAC_F32_32X32X32_F16 : SMFMAC<f32, 16, 4, GFX950, 0x5b>;
def V_SMFMAC_F32_16X16X32_BF16 : SMFMAC<f32, 4, 2, GFX940, 0x66>;
def V_SMFMAC_F32_32X32X16_BF16 : SMFMAC<f32, 16, 2, GFX940, 0x68>;
def V_SMFMAC_F32_16X16X64_BF16 : SMFMAC<f32, 4, 4, GFX950, 0x39>;
def V_SMFMAC_F32_32X32X32_BF16 : SMFMAC<f32, 16, 4, GFX950, 0x46>;
def V_SMFMAC_I32_16X16X64_I8 : SMFMAC<i32, 4, 2, GFX940, 0x6a>;
def V_SMFMAC_I32_32X32X32_I8 : SMFMAC<i32, 16, 2, GFX940, 0x6c>;
def V_SMFMAC_I32_16X16X128_I8 : SMFMAC<i32, 4, 4, GFX950, 0x3a>;
def V_SMFMAC_I32_32X32X64_I8 : SMFMAC<i32, 16, 4, GFX950, 0x47>;

// Each factor is in either format of eight bits.
foreach index = 0...3 in {
  defvar formats = ["BF8_BF8", "BF8_FP8", "FP8_BF8", "FP8_FP8"][index];
  defvar small = [0x3b, 0x3c, 0x3d, 0x43];
  defvar large = [0x4b, 0x4e, 0x4f, 0x53];
  def V_MFMA_F32_16X16X32_ # formats : MFMA<f32, 4, 2, [From<GFX940, !add(0x70, index)>]>;
  def V_MFMA_F32_32X32X16_ # formats : MFMA<f32, 16, 2, [From<GFX940, !add(0x74, index)>]>;
  def V_SMFMAC_F32_16X16X64_ # formats : SMFMAC<f32, 4, 2, GFX940, !add(0x78, index)>;
  def V_SMFMAC_F32_32X32X32_ # formats : SMFMAC<f32, 16, 2, GFX940, !add(0x7c, index)>;
  def V_SMFMAC_F32_16X16X128_ # formats : SMFMAC<f32, 4, 4, GFX950, small[index]>;
  def V_SMFMAC_F32_32X32X64_ # formats : SMFMAC<f32, 16, 4, GFX950, large[index]>;
}

// RDNA. Sizes are in wave32. A matrix that is spread over the whole wave takes half as many registers in wave64.

class Distributed<Type of, bit inline = false> : VReg<of> {
  let wideWaveSize = !div(!add(size, 1), 2);
  let takesInline = inline;
}
class WaveMatrix<Type sums, dag read, Family kind, list<Option> settings, list<Entry> entries>
    : VALU<(outs Distributed<sums>:$vdst), read, kind, entries> {
  let flags = [IsVALU, IsWMMA];
  let options = settings;
  let hook = Wmma<!subst("_COPIED", "", NAME)>;
}
defvar Negates = [Option<NEG>, Option<NEG_HI>];
// NEG says which factors are signed.
defvar Signs = [Option<NEG>, Option<CLAMP>];

// On gfx11 each 16 lanes have their own copy of the factors, and a 16-bit sum takes the half that OP_SEL picks.
class CopiedWMMA<Type sums, int factors, list<Option> settings, int number> : WaveMatrix<sums,
    (ins VReg<Words<factors>.type>:$src0, VReg<Words<factors>.type>:$src1, Distributed<sums, true>:$src2), Vop3p, settings,
    [From<GFX11, number, !tolower(!subst("_COPIED", "", NAME))>, Removed<GFX12>]>;
def V_WMMA_F32_16X16X16_F16_COPIED : CopiedWMMA<v8f32, 8, Negates, 0x40>;
def V_WMMA_F32_16X16X16_BF16_COPIED : CopiedWMMA<v8f32, 8, Negates, 0x41>;
def V_WMMA_F16_16X16X16_F16_COPIED : CopiedWMMA<v16f16, 8, PackedSelects # Negates, 0x42>;
def V_WMMA_BF16_16X16X16_BF16_COPIED : CopiedWMMA<v16i16, 8, PackedSelects # Negates, 0x43>;
def V_WMMA_I32_16X16X16_IU8_COPIED : CopiedWMMA<v8i32, 4, Negates # Clamps, 0x44>;
def V_WMMA_I32_16X16X16_IU4_COPIED : CopiedWMMA<v8i32, 2, Negates # Clamps, 0x45>;

class WMMA<Type sums, int factors, list<Option> settings, int number> : WaveMatrix<sums,
    (ins Distributed<Words<factors>.type>:$src0, Distributed<Words<factors>.type>:$src1, Distributed<sums, true>:$src2), Vop3p,
    settings, [From<GFX12, number>]>;
def V_WMMA_F32_16X16X16_F16 : WMMA<v8f32, 4, Negates, 0x40>;
def V_WMMA_F32_16X16X16_BF16 : WMMA<v8f32, 4, Negates, 0x41>;
def V_WMMA_F16_16X16X16_F16 : WMMA<v8f16, 4, Negates, 0x42>;
def V_WMMA_BF16_16X16X16_BF16 : WMMA<v8i16, 4, Negates, 0x43>;
def V_WMMA_I32_16X16X16_IU8 : WMMA<v8i32, 2, Signs, 0x44>;
def V_WMMA_I32_16X16X16_IU4 : WMMA<v8i32, 1, Signs, 0x45>;
def V_WMMA_I32_16X16X32_IU4 : WMMA<v8i32, 2, Signs, 0x4a>;

class SWMMAC<Type sums, int sparse, list<Option> settings, int number> : WaveMatrix<sums,
    (ins Distributed<Words<sparse>.type>:$src0, Distributed<Words<!mul(sparse, 2)>.type>:$src1, VReg<i32>:$index,
         Tied<Distributed<sums>, "vdst">:$src2), Vop3pSparse, [Option<INDEX_KEY>] # settings, [From<GFX12, number>]>;
def V_SWMMAC_F32_16X16X32_F16 : SWMMAC<v8f32, 4, Negates, 0x50>;
def V_SWMMAC_F32_16X16X32_BF16 : SWMMAC<v8f32, 4, Negates, 0x51>;
def V_SWMMAC_F16_16X16X32_F16 : SWMMAC<v8f16, 4, Negates, 0x52>;
def V_SWMMAC_BF16_16X16X32_BF16 : SWMMAC<v8i16, 4, Negates, 0x53>;
def V_SWMMAC_I32_16X16X32_IU8 : SWMMAC<v8i32, 2, Signs, 0x54>;
def V_SWMMAC_I32_16X16X32_IU4 : SWMMAC<v8i32, 1, Signs, 0x55>;
def V_SWMMAC_I32_16X16X64_IU4 : SWMMAC<v8i32, 2, Signs, 0x56>;

foreach index = 0...3 in {
  defvar formats = ["FP8_FP8", "FP8_BF8", "BF8_FP8", "BF8_BF8"][index];
  def V_WMMA_F32_16X16X16_ # formats : WMMA<v8f32, 2, Negates, !add(0x46, index)>;
  def V_SWMMAC_F32_16X16X32_ # formats : SWMMAC<v8f32, 2, [], !add(0x57, index)>;
}
