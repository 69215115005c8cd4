// The intrinsics of the matrix cores. Once types are lowered, a pattern sees every vector as words.

let convergent = true, uniformity = AlwaysDivergent in
  class MatrixIntrinsic<Type sums, list<Type> operands, string name> : Operation<sums, operands>, Amdgcn<name>;

// CDNA. The last three operands say which blocks and lanes are broadcast.
multiclass Mfma<Type sums, Type factors, Instruction op> {
  def "" : MatrixIntrinsic<sums, [factors, factors, sums, i32, i32, i32], !subst("_", ".", !substr(NAME, !size("amdgcn_")))>;
  def _pattern : Pat<(!cast<Operation>(NAME) $a, $b, $c, constant:$size, constant:$block, constant:$lanes),
                     (op $a, $b, $c, (CBSZ $size), (ABID $block), (BLGP $lanes))>;
}
defm amdgcn_mfma_f32_32x32x1f32 : Mfma<v32f32, f32, V_MFMA_F32_32X32X1_2B_F32>;
defm amdgcn_mfma_f32_16x16x1f32 : Mfma<v16f32, f32, V_MFMA_F32_16X16X1_4B_F32>;
defm amdgcn_mfma_f32_4x4x1f32 : Mfma<v4f32, f32, V_MFMA_F32_4X4X1_16B_F32>;
defm amdgcn_mfma_f32_32x32x2f32 : Mfma<v16f32, f32, V_MFMA_F32_32X32X2_F32>;
defm amdgcn_mfma_f32_16x16x4f32 : Mfma<v4f32, f32, V_MFMA_F32_16X16X4_F32>;
defm amdgcn_mfma_f64_16x16x4f64 : Mfma<v4f64, f64, V_MFMA_F64_16X16X4_F64>;
defm amdgcn_mfma_f64_4x4x4f64 : Mfma<f64, f64, V_MFMA_F64_4X4X4_4B_F64>;

defm amdgcn_mfma_f32_32x32x4f16 : Mfma<v32f32, v4f16, V_MFMA_F32_32X32X4_2B_F16>;
defm amdgcn_mfma_f32_16x16x4f16 : Mfma<v16f32, v4f16, V_MFMA_F32_16X16X4_4B_F16>;
defm amdgcn_mfma_f32_4x4x4f16 : Mfma<v4f32, v4f16, V_MFMA_F32_4X4X4_16B_F16>;
defm amdgcn_mfma_f32_32x32x8f16 : Mfma<v16f32, v4f16, V_MFMA_F32_32X32X8_F16>;
defm amdgcn_mfma_f32_16x16x16f16 : Mfma<v4f32, v4f16, V_MFMA_F32_16X16X16_F16>;
defm amdgcn_mfma_f32_16x16x32_f16 : Mfma<v4f32, v8f16, V_MFMA_F32_16X16X32_F16>;
defm amdgcn_mfma_f32_32x32x16_f16 : Mfma<v16f32, v8f16, V_MFMA_F32_32X32X16_F16>;

defm amdgcn_mfma_f32_32x32x2bf16 : Mfma<v32f32, v2i16, V_MFMA_F32_32X32X2BF16>;
defm amdgcn_mfma_f32_16x16x2bf16 : Mfma<v16f32, v2i16, V_MFMA_F32_16X16X2BF16>;
defm amdgcn_mfma_f32_4x4x2bf16 : Mfma<v4f32, v2i16, V_MFMA_F32_4X4X2BF16>;
defm amdgcn_mfma_f32_32x32x4bf16 : Mfma<v16f32, v2i16, V_MFMA_F32_32X32X4BF16>;
defm amdgcn_mfma_f32_16x16x8bf16 : Mfma<v4f32, v2i16, V_MFMA_F32_16X16X8BF16>;
defm amdgcn_mfma_f32_32x32x4bf16_1k : Mfma<v32f32, v4i16, V_MFMA_F32_32X32X4_2B_BF16>;
defm amdgcn_mfma_f32_16x16x4bf16_1k : Mfma<v16f32, v4i16, V_MFMA_F32_16X16X4_4B_BF16>;
defm amdgcn_mfma_f32_4x4x4bf16_1k : Mfma<v4f32, v4i16, V_MFMA_F32_4X4X4_16B_BF16>;
defm amdgcn_mfma_f32_32x32x8bf16_1k : Mfma<v16f32, v4i16, V_MFMA_F32_32X32X8_BF16>;
defm amdgcn_mfma_f32_16x16x16bf16_1k : Mfma<v4f32, v4i16, V_MFMA_F32_16X16X16_BF16>;
defm amdgcn_mfma_f32_16x16x32_bf16 : Mfma<v4f32, v8bf16, V_MFMA_F32_16X16X32_BF16>;
defm amdgcn_mfma_f32_32x32x16_bf16 : Mfma<v16f32, v8bf16, V_MFMA_F32_32X32X16_BF16>;

defm amdgcn_mfma_i32_32x32x4i8 : Mfma<v32i32, i32, V_MFMA_I32_32X32X4_2B_I8>;
defm amdgcn_mfma_i32_16x16x4i8 : Mfma<v16i32, i32, V_MFMA_I32_16X16X4_4B_I8>;
defm amdgcn_mfma_i32_4x4x4i8 : Mfma<v4i32, i32, V_MFMA_I32_4X4X4_16B_I8>;
defm amdgcn_mfma_i32_32x32x8i8 : Mfma<v16i32, i32, V_MFMA_I32_32X32X8I8>;
defm amdgcn_mfma_i32_16x16x16i8 : Mfma<v4i32, i32, V_MFMA_I32_16X16X16I8>;
defm amdgcn_mfma_i32_16x16x32_i8 : Mfma<v4i32, i64, V_MFMA_I32_16X16X32_I8>;
defm amdgcn_mfma_i32_32x32x16_i8 : Mfma<v16i32, i64, V_MFMA_I32_32X32X16_I8>;
defm amdgcn_mfma_i32_16x16x64_i8 : Mfma<v4i32, v4i32, V_MFMA_I32_16X16X64_I8>;
defm amdgcn_mfma_i32_32x32x32_i8 : Mfma<v16i32, v4i32, V_MFMA_I32_32X32X32_I8>;

// RDNA. The operands' sizes tell gfx11's layout, where each 16 lanes have a copy of the factors, from gfx12's.
defvar TwoFactorsAndSums = [OtherType, OtherType, AnyType];
foreach name = ["f16", "bf16"] in {
  def "amdgcn_wmma_f32_" # name : MatrixIntrinsic<AnyType, TwoFactorsAndSums, "wmma.f32.16x16x16." # name>;
  // The flag picks the half of each word that holds a sum.
  def "amdgcn_wmma_" # name # "_" # name : MatrixIntrinsic<AnyType, TwoFactorsAndSums # [i1], "wmma." # name # ".16x16x16." # name>;
}
// Each factor follows a flag that makes it signed, and the last flag saturates the sums.
foreach name = ["iu8", "iu4"] in
  def "amdgcn_wmma_i32_" # name
      : MatrixIntrinsic<AnyType, [i1, OtherType, i1, OtherType, AnyType, i1], "wmma.i32.16x16x16." # name>;

class Packing<int words> {
  Type type = !if(!eq(words, 1), i32, !cast<Type>("v" # words # "i32"));
}
// The words of an operand in a wave of this size, where a wave of 32 has `words` of a matrix that all lanes share.
class Shared<int words, int lanes> : Packing<!div(!add(!mul(words, 32), lanes, -1), lanes)>;

multiclass Wmma<int lanes, string suffix, bit copied> {
  defvar sums = Shared<8, lanes>.type;
  defvar shortSums = Shared<!if(copied, 8, 4), lanes>.type;
  foreach name = ["f16", "bf16"] in {
    defvar factors = !if(copied, v8i32, Shared<4, lanes>.type);
    defvar shape = "_16X16X16_" # !toupper(name) # suffix;
    def : Pat<(!cast<Operation>("amdgcn_wmma_f32_" # name) factors:$a, $b, sums:$c),
              (!cast<Instruction>("V_WMMA_F32" # shape) $a, $b, $c)>;
    defvar short = !cast<Operation>("amdgcn_wmma_" # name # "_" # name);
    defvar op = !cast<Instruction>("V_WMMA_" # !toupper(name) # shape);
    def : Pat<(short factors:$a, $b, shortSums:$c, 0), (op $a, $b, $c)>;
    if copied then
      def : Pat<(short factors:$a, $b, shortSums:$c, 1), (op $a, $b, $c, (OP_SEL 0b100))>;
  }
  foreach size = [8, 4] in {
    defvar factors = !if(copied, Packing<!div(size, 2)>.type, Shared<!div(size, 4), lanes>.type);
    def : Pat<(!cast<Operation>("amdgcn_wmma_i32_iu" # size) constant:$signedA, factors:$a, constant:$signedB, $b,
                                                              sums:$c, constant:$saturates),
              (!cast<Instruction>("V_WMMA_I32_16X16X16_IU" # size # suffix) $a, $b, $c, (CLAMP $saturates),
                  (NEG (or (i32 (zext $signedA)), (shl (i32 (zext $signedB)), 1))))>;
  }
}
foreach wave = [MaskSetNarrow, MaskSetWide] in
  let where = [wave.when] in {
    defm : Wmma<!mul(wave.exec.size, 32), "_COPIED", true>;
    defm : Wmma<!mul(wave.exec.size, 32), "", false>;
  }
