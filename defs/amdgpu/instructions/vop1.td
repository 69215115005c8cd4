// Vector instructions with one source.

// One that the emulator carries out by hand, if it can.
class VectorControl<dag written, dag read, Family kind, Hook how, list<Entry> entries>
    : VALU<written, read, kind, entries> {
  let hook = how;
}

let hasSideEffects = true in {
  def V_NOP : VectorControl<(outs), (ins), Vop1Bare, NoEffect, [From<GFX6, 0x00>]>;
  def V_CLREXCP : VectorControl<(outs), (ins), Vop1Bare, NoEffect,
      [From<GFX6, 0x41>, From<GFX8, 0x35>, From<GFX10, 0x41>, Removed<GFX11>]>;
  def V_PIPEFLUSH : VectorControl<(outs), (ins), Vop1Bare, NoEffect, [From<GFX10, 0x1b>]>;
  def V_ILLEGAL : VectorControl<(outs), (ins), Vop2Bare, Illegal, [From<GFX10, 0x00>]>;
}

// Moves.
def V_MOV_B32 : VOP1<[i32], (i32 $src0), [From<GFX6, 0x01>]>, Pairs<8, "mov_b32">;
def V_MOV_B16 : VOP1<[i16], (i16 $src0), [From<GFX11, 0x1c>, Removed<GFX12>]>;
def V_MOV_B64 : VOP1<[i64], (i64 $src0), [From<GFX940, 0x38>]>;
def V_ACCVGPR_MOV_B32 : VALU<(outs AReg<i32>:$vdst), (ins AReg<i32>:$src0), Vop1Only,
    [From<GFX90A, 0x52>], [(set $vdst, $src0)]>;
def V_READFIRSTLANE_B32 : VectorControl<(outs SReg<i32>:$sdst), (ins LaneSource:$src0), Vop1Only, ReadFirstLane,
    [From<GFX6, 0x02>]>;
def V_PERMLANE64_B32 : VectorControl<(outs VReg<i32>:$vdst), (ins VReg<i32>:$src0), Vop1Only, SwapHalves,
    [From<GFX11, 0x67>]>;

// Both registers are read and written.
class Exchange<Type type, Family kind, list<Entry> entries, list<dag> steps = []>
    : VALU<(outs VReg<type>:$vdst, VReg<type>:$src0),
           (ins Tied<VReg<type>, "vdst">:$vdst_in, Tied<VReg<type>, "src0">:$src0_in), kind, entries, steps>;
defvar Swaps = [(set $vdst, $src0_in), (set $src0, $vdst_in)];
def V_SWAP_B32 : Exchange<i32, Vop1Only, [From<GFX9, 0x51>, From<GFX10, 0x65>], Swaps>;
def V_SWAP_B16 : Exchange<i16, Vop1Only, [From<GFX11, 0x66>, Removed<GFX12>], Swaps>;
let options = [Option<BOUND_CTRL>, Option<FI>] in {
  let hook = SwapRuns<16> in
    def V_PERMLANE16_SWAP_B32 : Exchange<i32, Vop1Permute, [From<GFX950, 0x59>]>;
  let hook = SwapRuns<32> in
    def V_PERMLANE32_SWAP_B32 : Exchange<i32, Vop1Permute, [From<GFX950, 0x5a>]>;
}

// Registers by number.
let uses = [EXEC, M0], hasSideEffects = true in {
  def V_MOVRELD_B32 : VectorControl<(outs VReg<i32>:$vdst), (ins VSrc<i32>:$src0), Vop1, MoveRelative<false, true>,
      [From<GFX6, 0x42>, From<GFX8, 0x36>, Removed<GFX9>, From<GFX10, 0x42>]>;
  def V_MOVRELS_B32 : VectorControl<(outs VReg<i32>:$vdst), (ins VectorIndexed:$src0), Vop1, MoveRelative<true, false>,
      [From<GFX6, 0x43>, From<GFX8, 0x37>, Removed<GFX9>, From<GFX10, 0x43>]>;
  def V_MOVRELSD_B32 : VectorControl<(outs VReg<i32>:$vdst), (ins VectorIndexed:$src0), Vop1, MoveRelative<true, true>,
      [From<GFX6, 0x44>, From<GFX8, 0x38>, Removed<GFX9>, From<GFX10, 0x44>]>;
  def V_MOVRELSD_2_B32 : VectorControl<(outs VReg<i32>:$vdst), (ins VectorIndexed:$src0), Vop1,
      MoveRelative<true, true, true>, [From<GFX10, 0x48>]>;
  let hook = MoveRelative<true, true, true> in
    def V_SWAPREL_B32 : Exchange<i32, Vop1Only, [From<GFX10, 0x68>]>;
}

// Bits.
def V_NOT_B32 : VOP1<[i32], (xor $src0, -1), [From<GFX6, 0x37>, From<GFX8, 0x2b>, From<GFX10, 0x37>]>;
def V_NOT_B16 : VOP1<[i16], (xor $src0, -1), [From<GFX11, 0x69>]>;
def V_BFREV_B32 : VOP1<[i32], (bitreverse $src0), [From<GFX6, 0x38>, From<GFX8, 0x2c>, From<GFX10, 0x38>]>;
def V_FFBH_U32 : VOP1<[i32], (first_one_from_top $src0),
    [From<GFX6, 0x39>, From<GFX8, 0x2d>, From<GFX10, 0x39>, From<GFX11, 0x39, "v_clz_i32_u32">]>;
def V_FFBL_B32 : VOP1<[i32], (first_one_from_bottom $src0),
    [From<GFX6, 0x3a>, From<GFX8, 0x2e>, From<GFX10, 0x3a>, From<GFX11, 0x3a, "v_ctz_i32_b32">]>;
def V_FFBH_I32 : VOP1<[i32], (amdgcn_sffbh $src0),
    [From<GFX6, 0x3b>, From<GFX8, 0x2f>, From<GFX10, 0x3b>, From<GFX11, 0x3b, "v_cls_i32">]>;
def V_CVT_I32_I16 : VOP1<[i32, i16], (sext $src0), [From<GFX11, 0x6a>]>;
def V_CVT_U32_U16 : VOP1<[i32, i16], (zext $src0), [From<GFX11, 0x6b>]>;
def V_SAT_PK_U8_I16 : VOP1<[i16, i32], (saturate_to_bytes $src0), [From<GFX9, 0x4f>, From<GFX10, 0x62>]>;
def V_PRNG_B32 : VOP1<[i32], (xor (shl_masked $src0, 1), (and (ashr_masked $src0, 31), 197)), [From<GFX950, 0x58>]>;
def V_SCREEN_PARTITION_4SE_B32 : VectorControl<(outs VReg<i32>:$vdst), (ins VSrc<i32>:$src0), Vop1, ?,
    [From<GFX9, 0x37>, Removed<GFX10>]>;

// Conversions to floats.
def V_CVT_F32_I32 : VOP1<[f32, i32], (sitofp $src0), [From<GFX6, 0x05>]>;
def V_CVT_F32_U32 : VOP1<[f32, i32], (uitofp $src0), [From<GFX6, 0x06>]>;
def V_CVT_F64_I32 : VOP1<[f64, i32], (sitofp $src0), [From<GFX6, 0x04>]>;
def V_CVT_F64_U32 : VOP1<[f64, i32], (uitofp $src0), [From<GFX6, 0x16>]>;
def V_CVT_F16_I16 : VOP1<[f16, i16], (sitofp $src0), [From<GFX8, 0x3a>, From<GFX10, 0x51>]>;
def V_CVT_F16_U16 : VOP1<[f16, i16], (uitofp $src0), [From<GFX8, 0x39>, From<GFX10, 0x50>]>;
def V_CVT_F32_UBYTE0 : VOP1<[f32, i32], (byte_to_float $src0, 0), [From<GFX6, 0x11>]>;
def V_CVT_F32_UBYTE1 : VOP1<[f32, i32], (byte_to_float $src0, 1), [From<GFX6, 0x12>]>;
def V_CVT_F32_UBYTE2 : VOP1<[f32, i32], (byte_to_float $src0, 2), [From<GFX6, 0x13>]>;
def V_CVT_F32_UBYTE3 : VOP1<[f32, i32], (byte_to_float $src0, 3), [From<GFX6, 0x14>]>;
def V_CVT_OFF_F32_I4 : VOP1<[f32, i32], (fmul (sitofp (extract_signed $src0, 0, 4)), "0.0625"), [From<GFX6, 0x0e>]>;
def V_CVT_F16_F32 : VOP1<[f16, f32], (fptrunc $src0), [From<GFX6, 0x0a>]>;
def V_CVT_F32_F16 : VOP1<[f32, f16], (fpext $src0), [From<GFX6, 0x0b>]>;
def V_CVT_F32_BF16 : VOP1<[f32, bf16], (fpext $src0), [From<GFX950, 0x5b>]>;
def V_CVT_F32_F64 : VOP1<[f32, f64], (fptrunc $src0), [From<GFX6, 0x0f>]>;
def V_CVT_F64_F32 : VOP1<[f64, f32], (fpext $src0), [From<GFX6, 0x10>]>;

// Conversions to integers. The hardware takes an output modifier on them, and ignores it.
let extraOptions = [Option<OMOD>] in {
  def V_CVT_I32_F32 : VOP1<[i32, f32], (fptosi_sat $src0), [From<GFX6, 0x08>]>;
  def V_CVT_U32_F32 : VOP1<[i32, f32], (fptoui_sat $src0), [From<GFX6, 0x07>]>;
  def V_CVT_I32_F64 : VOP1<[i32, f64], (fptosi_sat $src0), [From<GFX6, 0x03>]>;
  def V_CVT_U32_F64 : VOP1<[i32, f64], (fptoui_sat $src0), [From<GFX6, 0x15>]>;
  def V_CVT_I16_F16 : VOP1<[i16, f16], (fptosi_sat $src0), [From<GFX8, 0x3c>, From<GFX10, 0x53>]>;
  def V_CVT_U16_F16 : VOP1<[i16, f16], (fptoui_sat $src0), [From<GFX8, 0x3b>, From<GFX10, 0x52>]>;
  def V_CVT_NORM_I16_F16 : VOP1<[i16, f16], (to_snorm16 (fpext $src0)), [From<GFX9, 0x4d>, From<GFX10, 0x63>]>;
  def V_CVT_NORM_U16_F16 : VOP1<[i16, f16], (to_unorm16 (fpext $src0)), [From<GFX9, 0x4e>, From<GFX10, 0x64>]>;
  def V_FREXP_EXP_I16_F16 : VOP1<[i16, f16], (amdgcn_frexp_exp $src0), [From<GFX8, 0x43>, From<GFX10, 0x5a>]>;
  def V_FREXP_EXP_I32_F64 : VOP1<[i32, f64], (amdgcn_frexp_exp $src0),
      [From<GFX6, 0x3c>, From<GFX8, 0x30>, From<GFX10, 0x3c>]>;
}
def V_FREXP_EXP_I32_F32 : VOP1<[i32, f32], (amdgcn_frexp_exp $src0),
    [From<GFX6, 0x3f>, From<GFX8, 0x33>, From<GFX10, 0x3f>]>;
def V_CVT_RPI_I32_F32 : VOP1<[i32, f32], (fptosi_sat (floor (fadd $src0, "0.5"))),
    [From<GFX6, 0x0c>, From<GFX11, 0x0c, "v_cvt_nearest_i32_f32">]>;
def V_CVT_FLR_I32_F32 : VOP1<[i32, f32], (fptosi_sat (floor $src0)),
    [From<GFX6, 0x0d>, From<GFX11, 0x0d, "v_cvt_floor_i32_f32">]>;

// Rounding and parts.
def V_TRUNC_F16 : VOP1<[f16], (ftrunc $src0), [From<GFX8, 0x46>, From<GFX10, 0x5d>]>;
def V_TRUNC_F32 : VOP1<[f32], (ftrunc $src0), [From<GFX6, 0x21>, From<GFX8, 0x1c>, From<GFX10, 0x21>]>;
def V_TRUNC_F64 : VOP1<[f64], (ftrunc $src0), [From<GFX7, 0x17>]>;
def V_CEIL_F16 : VOP1<[f16], (ceil $src0), [From<GFX8, 0x45>, From<GFX10, 0x5c>]>;
def V_CEIL_F32 : VOP1<[f32], (ceil $src0), [From<GFX6, 0x22>, From<GFX8, 0x1d>, From<GFX10, 0x22>]>;
def V_CEIL_F64 : VOP1<[f64], (ceil $src0), [From<GFX7, 0x18>]>;
def V_RNDNE_F16 : VOP1<[f16], (roundeven $src0), [From<GFX8, 0x47>, From<GFX10, 0x5e>]>;
def V_RNDNE_F32 : VOP1<[f32], (roundeven $src0), [From<GFX6, 0x23>, From<GFX8, 0x1e>, From<GFX10, 0x23>]>;
def V_RNDNE_F64 : VOP1<[f64], (roundeven $src0), [From<GFX7, 0x19>]>;
def V_FLOOR_F16 : VOP1<[f16], (floor $src0), [From<GFX8, 0x44>, From<GFX10, 0x5b>]>;
def V_FLOOR_F32 : VOP1<[f32], (floor $src0), [From<GFX6, 0x24>, From<GFX8, 0x1f>, From<GFX10, 0x24>]>;
def V_FLOOR_F64 : VOP1<[f64], (floor $src0), [From<GFX7, 0x1a>]>;
def V_FRACT_F16 : VOP1<[f16], (amdgcn_fract $src0), [From<GFX8, 0x48>, From<GFX10, 0x5f>]>;
def V_FRACT_F32 : VOP1<[f32], (amdgcn_fract $src0), [From<GFX6, 0x20>, From<GFX8, 0x1b>, From<GFX10, 0x20>]>;
def V_FRACT_F64 : VOP1<[f64], (amdgcn_fract $src0), [From<GFX6, 0x3e>, From<GFX8, 0x32>, From<GFX10, 0x3e>]>;
def V_FREXP_MANT_F16 : VOP1<[f16], (amdgcn_frexp_mant $src0), [From<GFX8, 0x42>, From<GFX10, 0x59>]>;
def V_FREXP_MANT_F32 : VOP1<[f32], (amdgcn_frexp_mant $src0), [From<GFX6, 0x40>, From<GFX8, 0x34>, From<GFX10, 0x40>]>;
def V_FREXP_MANT_F64 : VOP1<[f64], (amdgcn_frexp_mant $src0), [From<GFX6, 0x3d>, From<GFX8, 0x31>, From<GFX10, 0x3d>]>;

// The transcendental unit.
let flags = [IsVALU, IsTrans] in {
  def V_RCP_F16 : VOP1<[f16], (amdgcn_rcp $src0), [From<GFX8, 0x3d>, From<GFX10, 0x54>]>;
  def V_RCP_F32 : VOP1<[f32], (amdgcn_rcp $src0), [From<GFX6, 0x2a>, From<GFX8, 0x22>, From<GFX10, 0x2a>]>;
  def V_RCP_F64 : VOP1<[f64], (amdgcn_rcp $src0), [From<GFX6, 0x2f>, From<GFX8, 0x25>, From<GFX10, 0x2f>]>;
  def V_RSQ_F16 : VOP1<[f16], (amdgcn_rsq $src0), [From<GFX8, 0x3f>, From<GFX10, 0x56>]>;
  def V_RSQ_F32 : VOP1<[f32], (amdgcn_rsq $src0), [From<GFX6, 0x2e>, From<GFX8, 0x24>, From<GFX10, 0x2e>]>;
  def V_RSQ_F64 : VOP1<[f64], (amdgcn_rsq $src0), [From<GFX6, 0x31>, From<GFX8, 0x26>, From<GFX10, 0x31>]>;
  def V_SQRT_F16 : VOP1<[f16], (amdgcn_sqrt $src0), [From<GFX8, 0x3e>, From<GFX10, 0x55>]>;
  def V_SQRT_F32 : VOP1<[f32], (amdgcn_sqrt $src0), [From<GFX6, 0x33>, From<GFX8, 0x27>, From<GFX10, 0x33>]>;
  def V_SQRT_F64 : VOP1<[f64], (amdgcn_sqrt $src0), [From<GFX6, 0x34>, From<GFX8, 0x28>, From<GFX10, 0x34>]>;
  def V_EXP_F16 : VOP1<[f16], (amdgcn_exp2 $src0), [From<GFX8, 0x41>, From<GFX10, 0x58>]>;
  def V_EXP_F32 : VOP1<[f32], (amdgcn_exp2 $src0), [From<GFX6, 0x25>, From<GFX8, 0x20>, From<GFX10, 0x25>]>;
  def V_LOG_F16 : VOP1<[f16], (amdgcn_log $src0), [From<GFX8, 0x40>, From<GFX10, 0x57>]>;
  def V_LOG_F32 : VOP1<[f32], (amdgcn_log $src0), [From<GFX6, 0x27>, From<GFX8, 0x21>, From<GFX10, 0x27>]>;
  def V_SIN_F16 : VOP1<[f16], (amdgcn_sin $src0), [From<GFX8, 0x49>, From<GFX10, 0x60>]>;
  def V_SIN_F32 : VOP1<[f32], (amdgcn_sin $src0), [From<GFX6, 0x35>, From<GFX8, 0x29>, From<GFX10, 0x35>]>;
  def V_COS_F16 : VOP1<[f16], (amdgcn_cos $src0), [From<GFX8, 0x4a>, From<GFX10, 0x61>]>;
  def V_COS_F32 : VOP1<[f32], (amdgcn_cos $src0), [From<GFX6, 0x36>, From<GFX8, 0x2a>, From<GFX10, 0x36>]>;
  def V_RCP_IFLAG_F32 : VOP1<[f32], (amdgcn_rcp $src0), [From<GFX6, 0x2b>, From<GFX8, 0x23>, From<GFX10, 0x2b>]>;
  def V_EXP_LEGACY_F32 : VOP1<[f32], (amdgcn_exp2 $src0), [From<GFX7, 0x46>, From<GFX8, 0x4b>, Removed<GFX10>]>;
  def V_LOG_LEGACY_F32 : VOP1<[f32], (amdgcn_log $src0), [From<GFX7, 0x45>, From<GFX8, 0x4c>, Removed<GFX10>]>;

  // In place of an infinity these give the largest number, or zero.
  def V_LOG_CLAMP_F32 : VOP1<[f32], (replace_infinity (amdgcn_log $src0), 0x7f7fffff),
      [From<GFX6, 0x26>, Removed<GFX8>]>;
  def V_RCP_CLAMP_F32 : VOP1<[f32], (replace_infinity (amdgcn_rcp $src0), 0x7f7fffff),
      [From<GFX6, 0x28>, Removed<GFX8>]>;
  def V_RSQ_CLAMP_F32 : VOP1<[f32], (replace_infinity (amdgcn_rsq $src0), 0x7f7fffff),
      [From<GFX6, 0x2c>, Removed<GFX8>]>;
  def V_RCP_CLAMP_F64 : VOP1<[f64], (replace_infinity (amdgcn_rcp $src0), 0x7fefffffffffffff),
      [From<GFX6, 0x30>, Removed<GFX8>]>;
  def V_RSQ_CLAMP_F64 : VOP1<[f64], (replace_infinity (amdgcn_rsq $src0), 0x7fefffffffffffff),
      [From<GFX6, 0x32>, Removed<GFX8>]>;
  def V_RCP_LEGACY_F32 : VOP1<[f32], (replace_infinity (amdgcn_rcp $src0), 0), [From<GFX6, 0x29>, Removed<GFX8>]>;
  def V_RSQ_LEGACY_F32 : VOP1<[f32], (replace_infinity (amdgcn_rsq $src0), 0), [From<GFX6, 0x2d>, Removed<GFX8>]>;
}

// The same unit, from and to scalars.
class ScalarTrans<Type type, dag value, list<Entry> entries>
    : VALU<(outs SReg<type>:$sdst), (ins ModifiedScalar<type>:$src0), Vop3Only, entries, [(set $sdst, value)]> {
  let flags = [IsVALU, IsTrans, IgnoresExec];
  let options = [Option<CLAMP>, Option<OMOD>];
}
def V_S_RCP_F16 : ScalarTrans<f16, (amdgcn_rcp $src0), [From<GFX12, 0x285>]>;
def V_S_RCP_F32 : ScalarTrans<f32, (amdgcn_rcp $src0), [From<GFX12, 0x284>]>;
def V_S_RSQ_F16 : ScalarTrans<f16, (amdgcn_rsq $src0), [From<GFX12, 0x287>]>;
def V_S_RSQ_F32 : ScalarTrans<f32, (amdgcn_rsq $src0), [From<GFX12, 0x286>]>;
def V_S_SQRT_F16 : ScalarTrans<f16, (amdgcn_sqrt $src0), [From<GFX12, 0x289>]>;
def V_S_SQRT_F32 : ScalarTrans<f32, (amdgcn_sqrt $src0), [From<GFX12, 0x288>]>;
def V_S_EXP_F16 : ScalarTrans<f16, (amdgcn_exp2 $src0), [From<GFX12, 0x281>]>;
def V_S_EXP_F32 : ScalarTrans<f32, (amdgcn_exp2 $src0), [From<GFX12, 0x280>]>;
def V_S_LOG_F16 : ScalarTrans<f16, (amdgcn_log $src0), [From<GFX12, 0x283>]>;
def V_S_LOG_F32 : ScalarTrans<f32, (amdgcn_log $src0), [From<GFX12, 0x282>]>;
