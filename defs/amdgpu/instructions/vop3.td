// Vector instructions that have only the long form.

// Multiply-adds of floats.
def V_MAD_F16 : VOP3<[f16], (fmad_ftz $src0, $src1, $src2), [From<GFX9, 0x203>, Removed<GFX10>]>;
def V_MAD_F32 : VOP3<[f32], (fmad_ftz $src0, $src1, $src2),
    [From<GFX6, 0x141>, From<GFX8, 0x1c1>, Removed<GFX940>, From<GFX10, 0x141>, Removed<GFX10_3>]>;
def V_MAD_LEGACY_F32 : VOP3<[f32], (fmad_legacy $src0, $src1, $src2),
    [From<GFX6, 0x140>, From<GFX8, 0x1c0>, Removed<GFX940>, From<GFX10, 0x140>, Removed<GFX10_3>]>;
def V_FMA_F16 : VOP3<[f16], (fma $src0, $src1, $src2), [From<GFX9, 0x206>, From<GFX10, 0x34b>, From<GFX11, 0x248>]>;
def V_FMA_F32 : VOP3<[f32], (fma $src0, $src1, $src2),
    [From<GFX6, 0x14b>, From<GFX8, 0x1cb>, From<GFX10, 0x14b>, From<GFX11, 0x213>]>;
def V_FMA_F64 : VOP3<[f64], (fma $src0, $src1, $src2),
    [From<GFX6, 0x14c>, From<GFX8, 0x1cc>, From<GFX10, 0x14c>, From<GFX11, 0x214>]>;
def V_FMA_LEGACY_F32 : VOP3<[f32], (amdgcn_fma_legacy $src0, $src1, $src2),
    [From<GFX10_3, 0x140>, From<GFX11, 0x209, "v_fma_dx9_zero_f32">]>;
def V_MULLIT_F32 : VOP3<[f32], (multiply_for_lighting $src0, $src1, $src2),
    [From<GFX6, 0x150>, Removed<GFX8>, From<GFX10, 0x150>, From<GFX11, 0x218>]>;

// gfx8's 16-bit instructions cannot select halves, and clear the high one. gfx9 keeps them under new names.
let options = [Option<CLAMP>, Option<OMOD>] in {
  def V_MAD_LEGACY_F16 : VOP3<[f16], (fmad_ftz $src0, $src1, $src2),
      [From<GFX8, 0x1ea, "v_mad_f16">, From<GFX9, 0x1ea, "v_mad_legacy_f16">, Removed<GFX10>]>;
  def V_FMA_LEGACY_F16 : VOP3<[f16], (fma $src0, $src1, $src2),
      [From<GFX8, 0x1ee, "v_fma_f16">, From<GFX9, 0x1ee, "v_fma_legacy_f16">, Removed<GFX10>]>;
  def V_DIV_FIXUP_LEGACY_F16 : VOP3<[f16], (amdgcn_div_fixup $src0, $src1, $src2),
      [From<GFX8, 0x1ef, "v_div_fixup_f16">, From<GFX9, 0x1ef, "v_div_fixup_legacy_f16">, Removed<GFX10>]>;
}
defvar MadU16 = (add (mul (i32 (zext $src0)), (zext $src1)), (zext $src2));
defvar MadI16 = (add (mul (i32 (sext $src0)), (sext $src1)), (sext $src2));
let options = Clamps in {
  def V_MAD_LEGACY_U16 : VOP3<[i16], (add (mul $src0, $src1), $src2),
      [From<GFX8, 0x1eb, "v_mad_u16">, From<GFX9, 0x1eb, "v_mad_legacy_u16">, Removed<GFX10>]>,
      Saturates<(clamp_to_u16 MadU16)>;
  def V_MAD_LEGACY_I16 : VOP3<[i16], (add (mul $src0, $src1), $src2),
      [From<GFX8, 0x1ec, "v_mad_i16">, From<GFX9, 0x1ec, "v_mad_legacy_i16">, Removed<GFX10>]>,
      Saturates<(clamp_to_i16 MadI16)>;
}

// The steps of a division.
class DivScale<Type type, list<Entry> entries> : VALU<(outs VReg<type>:$vdst, ActiveLaneMask:$sdst),
    (ins NegatedSrc<type>:$src0, NegatedSrc<type>:$src1, NegatedSrc<type>:$src2), Vop3OnlyWithCarry, entries,
    [(set $vdst, (div_scale $src0, $src1, $src2)), (set $sdst, (div_scale_flag $src0, $src1, $src2))]> {
  let options = [Option<CLAMP, Since<GFX8>>, Option<OMOD>];
}
def V_DIV_SCALE_F32 : DivScale<f32, [From<GFX6, 0x16d>, From<GFX8, 0x1e0>, From<GFX10, 0x16d>, From<GFX11, 0x2fc>]>;
def V_DIV_SCALE_F64 : DivScale<f64, [From<GFX6, 0x16e>, From<GFX8, 0x1e1>, From<GFX10, 0x16e>, From<GFX11, 0x2fd>]>;
def V_DIV_FIXUP_F16 : VOP3<[f16], (amdgcn_div_fixup $src0, $src1, $src2),
    [From<GFX9, 0x207>, From<GFX10, 0x35f>, From<GFX11, 0x254>]>;
let family = Vop3Only in {
  def V_DIV_FMAS_F32 : VOP3<[f32], (amdgcn_div_fmas $src0, $src1, $src2, VCC),
      [From<GFX6, 0x16f>, From<GFX8, 0x1e2>, From<GFX10, 0x16f>, From<GFX11, 0x237>]>;
  def V_DIV_FMAS_F64 : VOP3<[f64], (amdgcn_div_fmas $src0, $src1, $src2, VCC),
      [From<GFX6, 0x170>, From<GFX8, 0x1e3>, From<GFX10, 0x170>, From<GFX11, 0x238>]>;
  def V_DIV_FIXUP_F32 : VOP3<[f32], (amdgcn_div_fixup $src0, $src1, $src2),
      [From<GFX6, 0x15f>, From<GFX8, 0x1de>, From<GFX10, 0x15f>, From<GFX11, 0x227>]>;
  def V_DIV_FIXUP_F64 : VOP3<[f64], (amdgcn_div_fixup $src0, $src1, $src2),
      [From<GFX6, 0x160>, From<GFX8, 0x1df>, From<GFX10, 0x160>, From<GFX11, 0x228>]>;
}
def V_TRIG_PREOP_F64 : VOP3x2<[f64, f64, i32], (amdgcn_trig_preop $src0, $src1),
    [From<GFX6, 0x174>, From<GFX8, 0x292>, From<GFX10, 0x174>, From<GFX11, 0x32f>]>;

// Cube maps: the face, the two coordinates on it, and twice the major axis.
def V_CUBEID_F32 : VOP3<[f32], (cube_face $src0, $src1, $src2),
    [From<GFX6, 0x144>, From<GFX8, 0x1c4>, From<GFX10, 0x144>, From<GFX11, 0x20c>]>;
def V_CUBESC_F32 : VOP3<[f32], (cube_s $src0, $src1, $src2),
    [From<GFX6, 0x145>, From<GFX8, 0x1c5>, From<GFX10, 0x145>, From<GFX11, 0x20d>]>;
def V_CUBETC_F32 : VOP3<[f32], (cube_t $src0, $src1, $src2),
    [From<GFX6, 0x146>, From<GFX8, 0x1c6>, From<GFX10, 0x146>, From<GFX11, 0x20e>]>;
def V_CUBEMA_F32 : VOP3<[f32], (cube_major_axis $src0, $src1, $src2),
    [From<GFX6, 0x147>, From<GFX8, 0x1c7>, From<GFX10, 0x147>, From<GFX11, 0x20f>]>;

// Least, greatest and middle.
def V_MIN3_F16 : VOP3<[f16], (minnum (minnum $src0, $src1), $src2),
    [From<GFX9, 0x1f4>, From<GFX10, 0x351>, From<GFX11, 0x249>, From<GFX12, 0x22b, "v_min3_num_f16">]>;
def V_MIN3_F32 : VOP3<[f32], (minnum (minnum $src0, $src1), $src2),
    [From<GFX6, 0x151>, From<GFX8, 0x1d0>, From<GFX10, 0x151>, From<GFX11, 0x219>,
     From<GFX12, 0x229, "v_min3_num_f32">]>;
def V_MIN3_I16 : VOP3<[i16], (smin (smin $src0, $src1), $src2),
    [From<GFX9, 0x1f5>, From<GFX10, 0x352>, From<GFX11, 0x24a>]>;
def V_MIN3_I32 : VOP3<[i32], (smin (smin $src0, $src1), $src2),
    [From<GFX6, 0x152>, From<GFX8, 0x1d1>, From<GFX10, 0x152>, From<GFX11, 0x21a>]>;
def V_MIN3_U16 : VOP3<[i16], (umin (umin $src0, $src1), $src2),
    [From<GFX9, 0x1f6>, From<GFX10, 0x353>, From<GFX11, 0x24b>]>;
def V_MIN3_U32 : VOP3<[i32], (umin (umin $src0, $src1), $src2),
    [From<GFX6, 0x153>, From<GFX8, 0x1d2>, From<GFX10, 0x153>, From<GFX11, 0x21b>]>;
def V_MAX3_F16 : VOP3<[f16], (maxnum (maxnum $src0, $src1), $src2),
    [From<GFX9, 0x1f7>, From<GFX10, 0x354>, From<GFX11, 0x24c>, From<GFX12, 0x22c, "v_max3_num_f16">]>;
def V_MAX3_F32 : VOP3<[f32], (maxnum (maxnum $src0, $src1), $src2),
    [From<GFX6, 0x154>, From<GFX8, 0x1d3>, From<GFX10, 0x154>, From<GFX11, 0x21c>,
     From<GFX12, 0x22a, "v_max3_num_f32">]>;
def V_MAX3_I16 : VOP3<[i16], (smax (smax $src0, $src1), $src2),
    [From<GFX9, 0x1f8>, From<GFX10, 0x355>, From<GFX11, 0x24d>]>;
def V_MAX3_I32 : VOP3<[i32], (smax (smax $src0, $src1), $src2),
    [From<GFX6, 0x155>, From<GFX8, 0x1d4>, From<GFX10, 0x155>, From<GFX11, 0x21d>]>;
def V_MAX3_U16 : VOP3<[i16], (umax (umax $src0, $src1), $src2),
    [From<GFX9, 0x1f9>, From<GFX10, 0x356>, From<GFX11, 0x24e>]>;
def V_MAX3_U32 : VOP3<[i32], (umax (umax $src0, $src1), $src2),
    [From<GFX6, 0x156>, From<GFX8, 0x1d5>, From<GFX10, 0x156>, From<GFX11, 0x21e>]>;
def V_MED3_F16 : VOP3<[f16], (amdgcn_fmed3 $src0, $src1, $src2),
    [From<GFX9, 0x1fa>, From<GFX10, 0x357>, From<GFX11, 0x24f>, From<GFX12, 0x232, "v_med3_num_f16">]>;
def V_MED3_F32 : VOP3<[f32], (amdgcn_fmed3 $src0, $src1, $src2),
    [From<GFX6, 0x157>, From<GFX8, 0x1d6>, From<GFX10, 0x157>, From<GFX11, 0x21f>,
     From<GFX12, 0x231, "v_med3_num_f32">]>;
def V_MED3_I16 : VOP3<[i16], (smed3 $src0, $src1, $src2), [From<GFX9, 0x1fb>, From<GFX10, 0x358>, From<GFX11, 0x250>]>;
def V_MED3_I32 : VOP3<[i32], (smed3 $src0, $src1, $src2),
    [From<GFX6, 0x158>, From<GFX8, 0x1d7>, From<GFX10, 0x158>, From<GFX11, 0x220>]>;
def V_MED3_U16 : VOP3<[i16], (umed3 $src0, $src1, $src2), [From<GFX9, 0x1fc>, From<GFX10, 0x359>, From<GFX11, 0x251>]>;
def V_MED3_U32 : VOP3<[i32], (umed3 $src0, $src1, $src2),
    [From<GFX6, 0x159>, From<GFX8, 0x1d8>, From<GFX10, 0x159>, From<GFX11, 0x221>]>;
def V_MINMAX_F16 : VOP3<[f16], (maxnum (minnum $src0, $src1), $src2),
    [From<GFX11, 0x261>, From<GFX12, 0x26a, "v_minmax_num_f16">]>;
def V_MINMAX_F32 : VOP3<[f32], (maxnum (minnum $src0, $src1), $src2),
    [From<GFX11, 0x25f>, From<GFX12, 0x268, "v_minmax_num_f32">]>;
def V_MINMAX_I32 : VOP3<[i32], (smax (smin $src0, $src1), $src2), [From<GFX11, 0x265>]>;
def V_MINMAX_U32 : VOP3<[i32], (umax (umin $src0, $src1), $src2), [From<GFX11, 0x263>]>;
def V_MAXMIN_F16 : VOP3<[f16], (minnum (maxnum $src0, $src1), $src2),
    [From<GFX11, 0x260>, From<GFX12, 0x26b, "v_maxmin_num_f16">]>;
def V_MAXMIN_F32 : VOP3<[f32], (minnum (maxnum $src0, $src1), $src2),
    [From<GFX11, 0x25e>, From<GFX12, 0x269, "v_maxmin_num_f32">]>;
def V_MAXMIN_I32 : VOP3<[i32], (smin (smax $src0, $src1), $src2), [From<GFX11, 0x264>]>;
def V_MAXMIN_U32 : VOP3<[i32], (umin (umax $src0, $src1), $src2), [From<GFX11, 0x262>]>;

// The same where a NaN wins.
def V_MINIMUM_F16 : VOP3x2<[f16], (minimum $src0, $src1), [From<GFX12, 0x367>]>;
def V_MINIMUM_F32 : VOP3x2<[f32], (minimum $src0, $src1), [From<GFX12, 0x365>]>;
def V_MINIMUM_F64 : VOP3x2<[f64], (minimum $src0, $src1), [From<GFX12, 0x341>]>;
def V_MINIMUM3_F16 : VOP3<[f16], (minimum (minimum $src0, $src1), $src2), [From<GFX12, 0x22f>]>;
def V_MINIMUM3_F32 : VOP3<[f32], (minimum (minimum $src0, $src1), $src2), [From<GFX950, 0x2a8>, From<GFX12, 0x22d>]>;
def V_MINIMUMMAXIMUM_F16 : VOP3<[f16], (maximum (minimum $src0, $src1), $src2), [From<GFX12, 0x26e>]>;
def V_MINIMUMMAXIMUM_F32 : VOP3<[f32], (maximum (minimum $src0, $src1), $src2), [From<GFX12, 0x26c>]>;
def V_MAXIMUM_F16 : VOP3x2<[f16], (maximum $src0, $src1), [From<GFX12, 0x368>]>;
def V_MAXIMUM_F32 : VOP3x2<[f32], (maximum $src0, $src1), [From<GFX12, 0x366>]>;
def V_MAXIMUM_F64 : VOP3x2<[f64], (maximum $src0, $src1), [From<GFX12, 0x342>]>;
def V_MAXIMUM3_F16 : VOP3<[f16], (maximum (maximum $src0, $src1), $src2), [From<GFX12, 0x230>]>;
def V_MAXIMUM3_F32 : VOP3<[f32], (maximum (maximum $src0, $src1), $src2), [From<GFX950, 0x2a9>, From<GFX12, 0x22e>]>;
def V_MAXIMUMMINIMUM_F16 : VOP3<[f16], (minimum (maximum $src0, $src1), $src2), [From<GFX12, 0x26f>]>;
def V_MAXIMUMMINIMUM_F32 : VOP3<[f32], (minimum (maximum $src0, $src1), $src2), [From<GFX12, 0x26d>]>;

// Sums.
def V_ADD_I16 : VOP3x2<[i16], (add $src0, $src1),
    [From<GFX9, 0x29e>, From<GFX10, 0x30d, "v_add_nc_i16">]>, Saturates<(sadd_sat $src0, $src1)>;
def V_SUB_I16 : VOP3x2<[i16], (sub $src0, $src1),
    [From<GFX9, 0x29f>, From<GFX10, 0x30e, "v_sub_nc_i16">]>, Saturates<(ssub_sat $src0, $src1)>;
def V_ADD_I32 : VOP3x2<[i32], (add $src0, $src1),
    [From<GFX9, 0x29c>, From<GFX10, 0x37f, "v_add_nc_i32">, From<GFX11, 0x326>]>, Saturates<(sadd_sat $src0, $src1)>;
def V_SUB_I32 : VOP3x2<[i32], (sub $src0, $src1),
    [From<GFX9, 0x29d>, From<GFX10, 0x376, "v_sub_nc_i32">, From<GFX11, 0x325>]>, Saturates<(ssub_sat $src0, $src1)>;
def V_ADD3_U32 : VOP3<[i32], (add (add $src0, $src1), $src2),
    [From<GFX9, 0x1ff>, From<GFX10, 0x36d>, From<GFX11, 0x255>]>, Alias<"v_add3_nc_u32">;
def V_LSHL_ADD_U32 : VOP3<[i32], (add (shl_masked $src0, $src1), $src2),
    [From<GFX9, 0x1fd>, From<GFX10, 0x346>, From<GFX11, 0x246>]>;
// Only amounts up to 4 are defined.
def V_LSHL_ADD_U64 : VOP3<[i64, i64, i32, i64], (add (shl_masked $src0, (and $src1, 7)), $src2), [From<GFX940, 0x208>]>;
def V_ADD_LSHL_U32 : VOP3<[i32], (shl_masked (add $src0, $src1), $src2),
    [From<GFX9, 0x1fe>, From<GFX10, 0x347>, From<GFX11, 0x247>]>;
def V_XAD_U32 : VOP3<[i32], (add (xor $src0, $src1), $src2),
    [From<GFX9, 0x1f3>, From<GFX10, 0x345>, From<GFX11, 0x245>]>, Alias<"v_xor_add_u32">;

// Products.
let family = Vop3Only in {
  def V_MUL_LO_U32 : VOP3x2<[i32], (mul $src0, $src1),
      [From<GFX6, 0x169>, From<GFX8, 0x285>, From<GFX10, 0x169>, From<GFX11, 0x32c>]>, Alias<"v_mul_lo_i32">;
  def V_MUL_LO_I32 : VOP3x2<[i32], (mul $src0, $src1),
      [From<GFX6, 0x16b>, Removed<GFX8>, From<GFX10, 0x16b>, Removed<GFX10_3>]>;
  def V_MUL_HI_U32 : VOP3x2<[i32], (umulh $src0, $src1),
      [From<GFX6, 0x16a>, From<GFX8, 0x286>, From<GFX10, 0x16a>, From<GFX11, 0x32d>]>;
  def V_MUL_HI_I32 : VOP3x2<[i32], (smulh $src0, $src1),
      [From<GFX6, 0x16c>, From<GFX8, 0x287>, From<GFX10, 0x16c>, From<GFX11, 0x32e>]>;
}
def V_MAD_U16 : VOP3<[i16], (add (mul $src0, $src1), $src2),
    [From<GFX9, 0x204>, From<GFX10, 0x340>, From<GFX11, 0x241>]>, Saturates<(clamp_to_u16 MadU16)>;
def V_MAD_I16 : VOP3<[i16], (add (mul $src0, $src1), $src2),
    [From<GFX9, 0x205>, From<GFX10, 0x35e>, From<GFX11, 0x253>]>, Saturates<(clamp_to_i16 MadI16)>;
def V_MAD_U32_U16 : VOP3<[i32, i16, i16, i32], (add (mul (zext $src0), (zext $src1)), $src2),
    [From<GFX9, 0x1f1>, From<GFX10, 0x373>, From<GFX11, 0x259>]>,
    Saturates<(uadd_sat (mul (zext $src0), (zext $src1)), $src2)>;
def V_MAD_I32_I16 : VOP3<[i32, i16, i16, i32], (add (mul (sext $src0), (sext $src1)), $src2),
    [From<GFX9, 0x1f2>, From<GFX10, 0x375>, From<GFX11, 0x25a>]>,
    Saturates<(sadd_sat (mul (sext $src0), (sext $src1)), $src2)>;
def V_MAD_U32_U24 : VOP3<[i32], (add (amdgcn_mul_u24 $src0, $src1), $src2),
    [From<GFX6, 0x143>, From<GFX8, 0x1c3>, From<GFX10, 0x143>, From<GFX11, 0x20b>]>,
    Saturates<(clamp_to_u32 (add (wide_product_u24 $src0, $src1), (zext $src2)))>;
def V_MAD_I32_I24 : VOP3<[i32], (add (amdgcn_mul_i24 $src0, $src1), $src2),
    [From<GFX6, 0x142>, From<GFX8, 0x1c2>, From<GFX10, 0x142>, From<GFX11, 0x20a>]>,
    Saturates<(clamp_to_i32 (add (wide_product_i24 $src0, $src1), (sext $src2)))>;

// The carry is bit 64 of the exact sum.
class WideMad<Type term, dag product, dag carry, list<Entry> entries>
    : VOP<VectorShape<[i64, i32, i32, term], 3>, Vop3WithCarry, (add product, $src2), entries,
          (outs ActiveLaneMask:$sdst), (ins), [(set $sdst, carry)]>;
defvar UnsignedProduct = (mul (i64 (zext $src0)), (zext $src1));
defvar SignedProduct = (mul (i64 (sext $src0)), (sext $src1));
def V_MAD_U64_U32 : WideMad<i64, UnsignedProduct, (uadd_overflow UnsignedProduct, $src2),
    [From<GFX7, 0x176>, From<GFX8, 0x1e8>, From<GFX10, 0x176>, From<GFX11, 0x2fe>,
     From<GFX12, 0x2fe, "v_mad_co_u64_u32">]>,
    Saturates<(uadd_sat UnsignedProduct, $src2)>;
def V_MAD_I64_I32 : WideMad<SignedI64, SignedProduct, (xor (icmp_slt $vdst, 0), (sadd_overflow SignedProduct, $src2)),
    [From<GFX7, 0x177>, From<GFX8, 0x1e9>, From<GFX10, 0x177>, From<GFX11, 0x2ff>,
     From<GFX12, 0x2ff, "v_mad_co_i64_i32">]>,
    Saturates<(sadd_sat SignedProduct, $src2)>;

// Logic and bit fields.
def V_OR3_B32 : VOP3<[i32], (or (or $src0, $src1), $src2), [From<GFX9, 0x202>, From<GFX10, 0x372>, From<GFX11, 0x258>]>;
def V_XOR3_B32 : VOP3<[i32], (xor (xor $src0, $src1), $src2), [From<GFX10, 0x178>, From<GFX11, 0x240>]>;
def V_AND_OR_B32 : VOP3<[i32], (or (and $src0, $src1), $src2),
    [From<GFX9, 0x201>, From<GFX10, 0x371>, From<GFX11, 0x257>]>;
def V_LSHL_OR_B32 : VOP3<[i32], (or (shl_masked $src0, $src1), $src2),
    [From<GFX9, 0x200>, From<GFX10, 0x36f>, From<GFX11, 0x256>]>;
def V_BFE_U32 : VOP3<[i32], (amdgcn_ubfe $src0, $src1, $src2),
    [From<GFX6, 0x148>, From<GFX8, 0x1c8>, From<GFX10, 0x148>, From<GFX11, 0x210>]>;
def V_BFE_I32 : VOP3<[i32], (amdgcn_sbfe $src0, $src1, $src2),
    [From<GFX6, 0x149>, From<GFX8, 0x1c9>, From<GFX10, 0x149>, From<GFX11, 0x211>]>;
def V_BFI_B32 : VOP3<[i32], (bit_select $src0, $src1, $src2),
    [From<GFX6, 0x14a>, From<GFX8, 0x1ca>, From<GFX10, 0x14a>, From<GFX11, 0x212>]>;
let isHalf = true in
  def ShiftAmount : VSrc<i32>;
let inputs = (ins VSrc<i32>:$src0, VSrc<i32>:$src1, ShiftAmount:$src2),
    extraOptions = SelectsHalves # [Option<CLAMP, Since<GFX9>>] in {
  def V_ALIGNBIT_B32 : VOP3<[i32], (fshr $src0, $src1, $src2),
      [From<GFX6, 0x14e>, From<GFX8, 0x1ce>, From<GFX10, 0x14e>, From<GFX11, 0x216>]>;
  def V_ALIGNBYTE_B32 : VOP3<[i32], (amdgcn_alignbyte $src0, $src1, $src2),
      [From<GFX6, 0x14f>, From<GFX8, 0x1cf>, From<GFX10, 0x14f>, From<GFX11, 0x217>]>;
}
def V_PERM_B32 : VOP3<[i32], (amdgcn_perm $src0, $src1, $src2),
    [From<GFX8, 0x1ed>, From<GFX10, 0x344>, From<GFX11, 0x244>]>;

// Any function of three bits, by its truth table.
def TruthTable : Immediate<i32, [Numbered<"bitop3", 0, 0, 10>, Hex<"bitop3">]> {
  let optional = true;
}
class BitOp3<Type type, list<Entry> entries> : VOP<VectorShape<[type], 3>, Vop3WithTable,
    (by_truth_table $src0, $src1, $src2, $table), entries, (outs), (ins TruthTable:$table)>;
def V_BITOP3_B16 : BitOp3<i16, [From<GFX950, 0x233>]>;
def V_BITOP3_B32 : BitOp3<i32, [From<GFX950, 0x234>]>;

// Bytes.
def V_LERP_U8 : VOP3<[i32], (amdgcn_lerp $src0, $src1, $src2),
    [From<GFX6, 0x14d>, From<GFX8, 0x1cd>, From<GFX10, 0x14d>, From<GFX11, 0x215>]>;
def V_CVT_PK_U8_F32 : VOP3<[i32, f32, i32], (insert_float_as_byte $src0, $src1, $src2),
    [From<GFX6, 0x15e>, From<GFX8, 0x1dd>, From<GFX10, 0x15e>, From<GFX11, 0x226>]>;
def V_ASHR_PK_I8_I32 : VOP3<[i16, i32], (join_bytes (smed3 (ashr_masked $src0, $src2), -128, 127),
    (smed3 (ashr_masked $src1, $src2), -128, 127)), [From<GFX950, 0x265>]>;
def V_ASHR_PK_U8_I32 : VOP3<[i16, i32], (join_bytes (smed3 (ashr_masked $src0, $src2), 0, 255),
    (smed3 (ashr_masked $src1, $src2), 0, 255)), [From<GFX950, 0x266>]>;

// Sums of absolute differences.
class Sad<Operation sum, list<Entry> entries> : VOP3<[i32], (sum $src0, $src1, $src2), entries>,
    Saturates<(uadd_sat (sum $src0, $src1, 0), $src2)>;
def V_SAD_U8 : Sad<amdgcn_sad_u8, [From<GFX6, 0x15a>, From<GFX8, 0x1d9>, From<GFX10, 0x15a>, From<GFX11, 0x222>]>;
def V_SAD_HI_U8 : Sad<amdgcn_sad_hi_u8, [From<GFX6, 0x15b>, From<GFX8, 0x1da>, From<GFX10, 0x15b>, From<GFX11, 0x223>]>;
def V_SAD_U16 : Sad<amdgcn_sad_u16, [From<GFX6, 0x15c>, From<GFX8, 0x1db>, From<GFX10, 0x15c>, From<GFX11, 0x224>]>;
def V_MSAD_U8 : Sad<amdgcn_msad_u8, [From<GFX6, 0x171>, From<GFX8, 0x1e4>, From<GFX10, 0x171>, From<GFX11, 0x239>]>;
def V_SAD_U32 : VOP3<[i32], (add (unsigned_distance $src0, $src1), $src2),
    [From<GFX6, 0x15d>, From<GFX8, 0x1dc>, From<GFX10, 0x15d>, From<GFX11, 0x225>]>,
    Saturates<(uadd_sat (unsigned_distance $src0, $src1), $src2)>;

// Four of them, over a window that slides by a byte.
class QuadSad<Type type, OperandClass sums, list<Entry> entries, list<dag> steps = []>
    : VALU<(outs EarlyClobber<VReg<type>>:$vdst), (ins VSrc<i64>:$src0, VSrc<i32>:$src1, sums:$src2), Vop3, entries,
           steps> {
  let options = [Option<CLAMP, Since<GFX8>>];
}
def V_QSAD_PK_U16_U8 : QuadSad<i64, VSrc<i64>,
    [From<GFX7, 0x172>, From<GFX8, 0x1e5>, From<GFX10, 0x172>,
     From<GFX11, 0x23a>], [(set $vdst, (quad_sad $src0, $src1, $src2))]>;
def V_MQSAD_PK_U16_U8 : QuadSad<i64, VSrc<i64>,
    [From<GFX6, 0x173>, From<GFX8, 0x1e6>, From<GFX10, 0x173>,
     From<GFX11, 0x23b>], [(set $vdst, (quad_masked_sad $src0, $src1, $src2))]>;
let hook = WideQuadSad in
  def V_MQSAD_U32_U8 : QuadSad<v4i32, VReg<v4i32>,
      [From<GFX7, 0x175>, From<GFX8, 0x1e7>, From<GFX10, 0x175>, From<GFX11, 0x23d>]>;
