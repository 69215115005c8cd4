// Packed arithmetic, mixed precision and dot products.

defvar PackedSelects = [Option<OP_SEL>, Option<OP_SEL_HI>];
defvar PackedOptions = PackedSelects # [Option<NEG>, Option<NEG_HI>, Option<CLAMP>];

class VOP3P<list<Type> types, int sources, dag value, list<Entry> entries>
    : VOP<VectorShape<types, sources>, Vop3p, value, entries> {
  let options = PackedOptions;
}

def V_PK_ADD_F16 : VOP3P<[v2f16], 2, (fadd $src0, $src1), [From<GFX9, 0x0f>]>;
def V_PK_MUL_F16 : VOP3P<[v2f16], 2, (fmul $src0, $src1), [From<GFX9, 0x10>]>;
def V_PK_FMA_F16 : VOP3P<[v2f16], 3, (fma $src0, $src1, $src2), [From<GFX9, 0x0e>]>;
def V_PK_MIN_F16 : VOP3P<[v2f16], 2, (minnum $src0, $src1), [From<GFX9, 0x11>, From<GFX12, 0x1b, "v_pk_min_num_f16">]>;
def V_PK_MAX_F16 : VOP3P<[v2f16], 2, (maxnum $src0, $src1), [From<GFX9, 0x12>, From<GFX12, 0x1c, "v_pk_max_num_f16">]>;
def V_PK_MINIMUM_F16 : VOP3P<[v2f16], 2, (minimum $src0, $src1), [From<GFX12, 0x1d>]>;
def V_PK_MAXIMUM_F16 : VOP3P<[v2f16], 2, (maximum $src0, $src1), [From<GFX12, 0x1e>]>;
def V_PK_MINIMUM3_F16 : VOP3P<[v2f16], 3, (minimum (minimum $src0, $src1), $src2), [From<GFX950, 0x1b>]>;
def V_PK_MAXIMUM3_F16 : VOP3P<[v2f16], 3, (maximum (maximum $src0, $src1), $src2), [From<GFX950, 0x1c>]>;

def V_PK_ADD_F32 : VOP3P<[v2f32], 2, (fadd $src0, $src1), [From<GFX90A, 0x32>]>;
def V_PK_MUL_F32 : VOP3P<[v2f32], 2, (fmul $src0, $src1), [From<GFX90A, 0x31>]>;
def V_PK_FMA_F32 : VOP3P<[v2f32], 3, (fma $src0, $src1, $src2), [From<GFX90A, 0x30>]>;
// A word of each source: the one that OP_SEL picks.
def V_PK_MOV_B32 : VOP3P<[v2i32], 2, (join_low_words $src0, $src1), [From<GFX90A, 0x33>]>;

def V_PK_ADD_I16 : VOP3P<[v2i16], 2, (add $src0, $src1), [From<GFX9, 0x02>]>, Saturating<(sadd_sat $src0, $src1)>;
def V_PK_ADD_U16 : VOP3P<[v2i16], 2, (add $src0, $src1), [From<GFX9, 0x0a>]>, Saturating<(uadd_sat $src0, $src1)>;
def V_PK_SUB_I16 : VOP3P<[v2i16], 2, (sub $src0, $src1), [From<GFX9, 0x03>]>, Saturating<(ssub_sat $src0, $src1)>;
def V_PK_SUB_U16 : VOP3P<[v2i16], 2, (sub $src0, $src1), [From<GFX9, 0x0b>]>, Saturating<(usub_sat $src0, $src1)>;
def V_PK_MUL_LO_U16 : VOP3P<[v2i16], 2, (mul $src0, $src1), [From<GFX9, 0x01>]>;
def V_PK_MAD_I16 : VOP3P<[v2i16], 3, (add (mul $src0, $src1), $src2), [From<GFX9, 0x00>]>,
    Saturating<(trunc (smed3 (add (mul (v2i32 (sext $src0)), (sext $src1)), (sext $src2)), -32768, 0x7fff))>;
def V_PK_MAD_U16 : VOP3P<[v2i16], 3, (add (mul $src0, $src1), $src2), [From<GFX9, 0x09>]>,
    Saturating<(trunc (umin (add (mul (v2i32 (zext $src0)), (zext $src1)), (zext $src2)), 0xffff))>;
def V_PK_MIN_I16 : VOP3P<[v2i16], 2, (smin $src0, $src1), [From<GFX9, 0x08>]>;
def V_PK_MIN_U16 : VOP3P<[v2i16], 2, (umin $src0, $src1), [From<GFX9, 0x0d>]>;
def V_PK_MAX_I16 : VOP3P<[v2i16], 2, (smax $src0, $src1), [From<GFX9, 0x07>]>;
def V_PK_MAX_U16 : VOP3P<[v2i16], 2, (umax $src0, $src1), [From<GFX9, 0x0c>]>;
def V_PK_LSHLREV_B16 : VOP3P<[v2i16], 2, (shl_masked $src1, $src0), [From<GFX9, 0x04>]>, Reversed;
def V_PK_LSHRREV_B16 : VOP3P<[v2i16], 2, (lshr_masked $src1, $src0), [From<GFX9, 0x05>]>, Reversed;
def V_PK_ASHRREV_I16 : VOP3P<[v2i16], 2, (ashr_masked $src1, $src0), [From<GFX9, 0x06>]>, Reversed;

// Each source is an f32 or either half of a register, and the result is an f32 or goes to one half.
let constants = HalfConstants in
  def MixedSrc : VSrc<f32>;
class Mixed<Type type, dag value, list<Entry> entries, dag kept = (ins)> : VALU<(outs VReg<type>:$vdst),
    !con((ins MixedSrc:$src0, MixedSrc:$src1, MixedSrc:$src2), kept), Vop3pMixed, entries, [(set $vdst, value)]> {
  let flags = [IsVALU, HasMixedSources];
  let options = PackedSelects # Clamps;
  let selectable = false;
}
class MixedLow<Operation mad, list<Entry> entries> : Mixed<f16, (fptrunc (mad $src0, $src1, $src2)), entries>;
class MixedHigh<Operation mad, list<Entry> entries>
    : Mixed<v2f16, (join_f16 (low_f16 $vdst_in), (fptrunc (mad $src0, $src1, $src2))), entries,
            (ins Tied<VReg<i32>, "vdst">:$vdst_in)>;

def V_MAD_MIX_F32 : Mixed<f32, (fmad_ftz $src0, $src1, $src2),
    [From<GFX9, 0x20, needs = [FeatureMadMixInsts]>, Removed<GFX908>, Removed<GFX10>]>;
def V_MAD_MIXLO_F16 : MixedLow<fmad_ftz,
    [From<GFX9, 0x21, needs = [FeatureMadMixInsts]>, Removed<GFX908>, Removed<GFX10>]>;
def V_MAD_MIXHI_F16 : MixedHigh<fmad_ftz,
    [From<GFX9, 0x22, needs = [FeatureMadMixInsts]>, Removed<GFX908>, Removed<GFX10>]>;
def V_FMA_MIX_F32 : Mixed<f32, (fma $src0, $src1, $src2), [From<GFX9, 0x20, needs = [FeatureFmaMixInsts]>]>;
def V_FMA_MIXLO_F16 : MixedLow<fma, [From<GFX9, 0x21, needs = [FeatureFmaMixInsts]>]>;
def V_FMA_MIXHI_F16 : MixedHigh<fma, [From<GFX9, 0x22, needs = [FeatureFmaMixInsts]>]>;

// Dot products. An integer one is of fields of so many bits; `signs` has a bit for each signed source.
class IntegerDot<int width, int signs> {
  dag value = (add (trunc (dot_fields (i32 (bitcast $src0)), (i32 (bitcast $src1)), width, signs)), $src2);
  defvar sum = (dot_fields (i32 (bitcast $src0)), (i32 (bitcast $src1)), width, signs);
  dag saturated = !if(signs, (clamp_to_i32 (add sum, (sext $src2))), (clamp_to_u32 (add sum, (zext $src2))));
}
defvar DotSelects = [Option<OP_SEL, Before<GFX940>>, Option<OP_SEL_HI, Before<GFX940>>];
defvar DotOptions = [Option<NEG>, Option<NEG_HI>, Option<CLAMP>];
class VOP3PDot<Type factor, IntegerDot dot, list<Entry> entries>
    : VOP3P<[i32, factor, factor, i32], 3, dot.value, entries>, Saturating<dot.saturated> {
  let options = !if(!eq(factor, v2i16), DotSelects, []<Option>) # DotOptions;
}

let flags = [IsVALU, IsDot] in {
  def V_DOT2_I32_I16 : VOP3PDot<v2i16, IntegerDot<16, 3>,
      [From<GFX9, 0x26, needs = [FeatureDotInsts]>, From<GFX10, 0x14, needs = [FeatureDotInsts]>, Removed<GFX11>]>;
  def V_DOT2_U32_U16 : VOP3PDot<v2i16, IntegerDot<16, 0>,
      [From<GFX9, 0x27, needs = [FeatureDotInsts]>, From<GFX10, 0x15, needs = [FeatureDotInsts]>, Removed<GFX11>]>;
  def V_DOT4_I32_I8 : VOP3PDot<i32, IntegerDot<8, 3>,
      [From<GFX9, 0x28, needs = [FeatureDotInsts]>, From<GFX10, 0x16, needs = [FeatureDotInsts]>, Removed<GFX11>]>;
  def V_DOT4_U32_U8 : VOP3PDot<i32, IntegerDot<8, 0>,
      [From<GFX9, 0x29, needs = [FeatureDotInsts]>, From<GFX10, 0x17, needs = [FeatureDotInsts]>]>;
  def V_DOT8_I32_I4 : VOP3PDot<i32, IntegerDot<4, 3>,
      [From<GFX9, 0x2a, needs = [FeatureDotInsts]>, From<GFX10, 0x18, needs = [FeatureDotInsts]>, Removed<GFX11>]>;
  def V_DOT8_U32_U4 : VOP3PDot<i32, IntegerDot<4, 0>,
      [From<GFX9, 0x2b, needs = [FeatureDotInsts]>, From<GFX10, 0x19, needs = [FeatureDotInsts]>]>;
  let family = Vop3pWithDpp, options = DotSelects # DotOptions in {
    def V_DOT2_F32_F16 : VOP3P<[f32, v2f16, v2f16, f32], 3, (dot2_f16 $src0, $src1, $src2),
        [From<GFX9, 0x23, needs = [FeatureDotInsts]>, From<GFX10, 0x13, needs = [FeatureDotInsts]>]>;
    def V_DOT2_F32_BF16 : VOP3P<[f32, v2bf16, v2bf16, f32], 3, (dot2_bf16 $src0, $src1, $src2),
        [From<GFX950, 0x1a>, From<GFX11, 0x1a>]>;
  }
  def V_DOT2_F16_F16 : VOP3<[f16, v2f16, v2f16, f16], (fptrunc (dot2_f16 $src0, $src1, (fpext $src2))),
      [From<GFX11, 0x266>]>;
  def V_DOT2_BF16_BF16 : VOP3<[bf16, v2bf16, v2bf16, bf16], (fptrunc (dot2_bf16 $src0, $src1, (fpext $src2))),
      [From<GFX11, 0x267>]>;

  // NEG says which sources are signed.
  let meaning = []<dag>, options = DotOptions in {
    let hook = MixedSignDot<8> in
      def V_DOT4_I32_IU8 : VOP3P<[i32], 3, ?, [From<GFX11, 0x16>]>;
    let hook = MixedSignDot<4> in
      def V_DOT8_I32_IU4 : VOP3P<[i32], 3, ?, [From<GFX11, 0x18>]>;
  }

  // Into the result's register.
  def V_DOT2C_F32_F16 : VOP2Mac<[f32, v2f16], (dot2_f16 $src0, $src1, $src2),
      [From<GFX908, 0x37>, From<GFX10, 0x02, as = Vop2Short, needs = [FeatureDotInsts]>,
       From<GFX11, 0x02, "v_dot2acc_f32_f16">, Removed<GFX12>]> {
    let moreEncodings = [[From<GFX11, 12, "v_dual_dot2acc_f32_f16", Dual>]];
  }
  def V_DOT2C_F32_BF16 : VOP2Mac<[f32, v2bf16], (dot2_bf16 $src0, $src1, $src2),
      [From<GFX950, 0x16>]>, Pairs<13, "dot2acc_f32_bf16">;
  def V_DOT2C_I32_I16 : VOP2Mac<[i32, v2i16], IntegerDot<16, 3>.value,
      [From<GFX908, 0x38>]>, Saturates<IntegerDot<16, 3>.saturated>;
  def V_DOT4C_I32_I8 : VOP2Mac<[i32], IntegerDot<8, 3>.value,
      [From<GFX908, 0x39>, From<GFX10, 0x0d, as = Vop2Short, needs = [FeatureDotInsts]>, Removed<GFX11>]>,
      Saturates<IntegerDot<8, 3>.saturated>;
  def V_DOT8C_I32_I4 : VOP2Mac<[i32], IntegerDot<4, 3>.value,
      [From<GFX908, 0x3a>]>, Saturates<IntegerDot<4, 3>.saturated>;
}

// AGPRs.
def V_ACCVGPR_READ_B32 : VALU<(outs VReg<i32>:$vdst), (ins AReg<i32>:$src0), Vop3p,
    [From<GFX908, 0x58>], [(set $vdst, $src0)]>, Alias<"v_accvgpr_read">;
def V_ACCVGPR_WRITE_B32 : VALU<(outs AReg<i32>:$vdst), (ins VSrc<i32>:$src0), Vop3p,
    [From<GFX908, 0x59>], [(set $vdst, $src0)]>, Alias<"v_accvgpr_write">;
