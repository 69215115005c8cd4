// Vector instructions with two sources that have a short form on some generation.

// It takes a float's modifiers, whatever it selects.
class VectorSelect<Type type, Family kind, list<Entry> entries> : VALU<(outs VReg<type>:$vdst),
    (ins VSrc<type, true>:$src0, VSrc<type, true>:$src1, LaneMaskSrc:$src2), kind, entries,
    [(set $vdst, (select $src2, $src1, $src0))]>;
def V_CNDMASK_B32 : VectorSelect<i32, Vop2, [From<GFX6, 0x00>, From<GFX10, 0x01>]>, Pairs<9, "cndmask_b32">;
let options = SelectsHalves in
  def V_CNDMASK_B16 : VectorSelect<i16, Vop3, [From<GFX11, 0x25d>]>;

// Floats.
def V_ADD_F16 : VOP2<[f16], (fadd $src0, $src1), [From<GFX8, 0x1f>, From<GFX10, 0x32>]>;
def V_ADD_F32 : VOP2<[f32], (fadd $src0, $src1),
    [From<GFX6, 0x03>, From<GFX8, 0x01>, From<GFX10, 0x03>]>, Pairs<4, "add_f32">;
def V_ADD_F64 : VOP3x2<[f64], (fadd $src0, $src1),
    [From<GFX6, 0x164>, From<GFX8, 0x280>, From<GFX10, 0x164>, From<GFX11, 0x327>, From<GFX12, 0x02, as = Vop2>]>;
def V_SUB_F16 : VOP2<[f16], (fsub $src0, $src1), [From<GFX8, 0x20>, From<GFX10, 0x33>]>;
def V_SUB_F32 : VOP2<[f32], (fsub $src0, $src1),
    [From<GFX6, 0x04>, From<GFX8, 0x02>, From<GFX10, 0x04>]>, Pairs<5, "sub_f32">;
def V_SUBREV_F16 : VOP2<[f16], (fsub $src1, $src0), [From<GFX8, 0x21>, From<GFX10, 0x34>]>, Reversed;
def V_SUBREV_F32 : VOP2<[f32], (fsub $src1, $src0),
    [From<GFX6, 0x05>, From<GFX8, 0x03>, From<GFX10, 0x05>]>, Reversed, Pairs<6, "subrev_f32">;
def V_MUL_F16 : VOP2<[f16], (fmul $src0, $src1), [From<GFX8, 0x22>, From<GFX10, 0x35>]>;
def V_MUL_F32 : VOP2<[f32], (fmul $src0, $src1),
    [From<GFX6, 0x08>, From<GFX8, 0x05>, From<GFX10, 0x08>]>, Pairs<3, "mul_f32">;
def V_MUL_F64 : VOP3x2<[f64], (fmul $src0, $src1),
    [From<GFX6, 0x165>, From<GFX8, 0x281>, From<GFX10, 0x165>, From<GFX11, 0x328>, From<GFX12, 0x06, as = Vop2>]>;
def V_MUL_LEGACY_F32 : VOP2<[f32], (amdgcn_fmul_legacy $src0, $src1),
    [From<GFX6, 0x07>, From<GFX8, 0x04>, From<GFX90A, 0x2a1, as = Vop3>, From<GFX10, 0x07>,
     From<GFX11, 0x07, "v_mul_dx9_zero_f32">]>, Pairs<7, "mul_dx9_zero_f32">;
def V_MIN_F16 : VOP2<[f16], (minnum $src0, $src1),
    [From<GFX8, 0x2e>, From<GFX10, 0x3a>, From<GFX12, 0x30, "v_min_num_f16">]>;
def V_MIN_F32 : VOP2<[f32], (minnum $src0, $src1),
    [From<GFX6, 0x0f>, From<GFX8, 0x0a>, From<GFX10, 0x0f>, From<GFX12, 0x15, "v_min_num_f32">]>,
    Pairs<11, "min_f32", Dual, [From<GFX12, 11, "v_dual_min_num_f32">]>;
def V_MIN_F64 : VOP3x2<[f64], (minnum $src0, $src1),
    [From<GFX6, 0x166>, From<GFX8, 0x282>, From<GFX10, 0x166>, From<GFX11, 0x329>,
     From<GFX12, 0x0d, "v_min_num_f64", as = Vop2>]>;
def V_MAX_F16 : VOP2<[f16], (maxnum $src0, $src1),
    [From<GFX8, 0x2d>, From<GFX10, 0x39>, From<GFX12, 0x31, "v_max_num_f16">]>;
def V_MAX_F32 : VOP2<[f32], (maxnum $src0, $src1),
    [From<GFX6, 0x10>, From<GFX8, 0x0b>, From<GFX10, 0x10>, From<GFX12, 0x16, "v_max_num_f32">]>,
    Pairs<10, "max_f32", Dual, [From<GFX12, 10, "v_dual_max_num_f32">]>;
def V_MAX_F64 : VOP3x2<[f64], (maxnum $src0, $src1),
    [From<GFX6, 0x167>, From<GFX8, 0x283>, From<GFX10, 0x167>, From<GFX11, 0x32a>,
     From<GFX12, 0x0e, "v_max_num_f64", as = Vop2>]>;
def V_MIN_LEGACY_F32 : VOP2<[f32], (fmin_legacy $src0, $src1), [From<GFX6, 0x0d>, Removed<GFX8>]>;
def V_MAX_LEGACY_F32 : VOP2<[f32], (fmax_legacy $src0, $src1), [From<GFX6, 0x0e>, Removed<GFX8>]>;
def V_LDEXP_F16 : VOP2<[f16, f16, i16], (ldexp $src0, $src1), [From<GFX8, 0x33>, From<GFX10, 0x3b>]>;
def V_LDEXP_F32 : VOP2<[f32, f32, i32], (ldexp $src0, $src1),
    [From<GFX6, 0x2b>, From<GFX8, 0x288, as = Vop3>, From<GFX10, 0x362>, From<GFX11, 0x31c>]>;
def V_LDEXP_F64 : VOP3x2<[f64, f64, i32], (ldexp $src0, $src1),
    [From<GFX6, 0x168>, From<GFX8, 0x284>, From<GFX10, 0x168>, From<GFX11, 0x32b>]>;

// Multiply-adds into the result's register.
def V_MAC_F16 : VOP2Mac<[f16], (fmad_ftz $src0, $src1, $src2), [From<GFX8, 0x23>, Removed<GFX10>]>;
def V_MAC_F32 : VOP2Mac<[f32], (fmad_ftz $src0, $src1, $src2),
    [From<GFX6, 0x1f>, From<GFX8, 0x16>, Removed<GFX940>, From<GFX10, 0x1f>, Removed<GFX10_3>]>;
def V_MAC_LEGACY_F32 : VOP2Mac<[f32], (fmad_legacy $src0, $src1, $src2),
    [From<GFX6, 0x06>, Removed<GFX8>, From<GFX10, 0x06>, Removed<GFX10_3>]>;
def V_FMAC_F16 : VOP2Mac<[f16], (fma $src0, $src1, $src2), [From<GFX10, 0x36>]>;
def V_FMAC_F32 : VOP2Mac<[f32], (fma $src0, $src1, $src2),
    [From<GFX9, 0x3b, needs = [FeatureDlInsts]>, From<GFX10, 0x2b>]>, Pairs<0, "fmac_f32">;
def V_FMAC_F64 : VOP2Mac<[f64], (fma $src0, $src1, $src2), [From<GFX90A, 0x04>]>;
def V_FMAC_LEGACY_F32 : VOP2Mac<[f32], (amdgcn_fma_legacy $src0, $src1, $src2),
    [From<GFX10_3, 0x06>, From<GFX11, 0x06, "v_fmac_dx9_zero_f32">, Removed<GFX12>]>;
let constants = HalfInWordConstants in
  def HalfPairInWord : VSrc<v2f16>;
let inputs = (ins HalfPairInWord:$src0, VSrc<v2f16>:$src1, Tied<VReg<v2f16>, "vdst">:$src2) in
  def V_PK_FMAC_F16 : VOP2Mac<[v2f16], (fma $src0, $src1, $src2),
      [From<GFX908, 0x3c>, From<GFX10, 0x3c, as = Vop2Short>, From<GFX11, 0x3c, lacks = [DPP, DPP8]>]>;

// Multiply-adds with a constant factor, or a constant term.
class VOP2MK<Type type, Operation mad, list<Entry> entries>
    : VALU<(outs VReg<type>:$vdst), (ins VSrc<type>:$src0, LiteralOperand<type>:$src1, VReg<type>:$src2),
           Vop2WithLiteral<"src1", "src2">, entries, [(set $vdst, (mad $src0, $src1, $src2))]>;
class VOP2AK<Type type, Operation mad, list<Entry> entries>
    : VALU<(outs VReg<type>:$vdst), (ins VSrc<type>:$src0, VReg<type>:$src1, LiteralOperand<type>:$src2),
           Vop2WithLiteral<"src2", "src1">, entries, [(set $vdst, (mad $src0, $src1, $src2))]>;
def V_MADMK_F16 : VOP2MK<f16, fmad_ftz, [From<GFX8, 0x24>, Removed<GFX10>]>;
def V_MADMK_F32 : VOP2MK<f32, fmad_ftz,
    [From<GFX6, 0x20>, From<GFX8, 0x17>, Removed<GFX940>, From<GFX10, 0x20>, Removed<GFX10_3>]>;
def V_MADAK_F16 : VOP2AK<f16, fmad_ftz, [From<GFX8, 0x25>, Removed<GFX10>]>;
def V_MADAK_F32 : VOP2AK<f32, fmad_ftz,
    [From<GFX6, 0x21>, From<GFX8, 0x18>, Removed<GFX940>, From<GFX10, 0x21>, Removed<GFX10_3>]>;
def V_FMAMK_F16 : VOP2MK<f16, fma, [From<GFX10, 0x37>]>;
def V_FMAMK_F32 : VOP2MK<f32, fma,
    [From<GFX940, 0x17>, From<GFX10, 0x2c>]>, Pairs<2, "fmamk_f32", DualWithLiteral<"src1", "src2">>;
def V_FMAAK_F16 : VOP2AK<f16, fma, [From<GFX10, 0x38>]>;
def V_FMAAK_F32 : VOP2AK<f32, fma,
    [From<GFX940, 0x18>, From<GFX10, 0x2d>]>, Pairs<1, "fmaak_f32", DualWithLiteral<"src2", "src1">>;

// Sums with no carry. gfx8's v_add_u32 has one, and is V_ADD_CO_U32.
def V_ADD_U16 : VOP2<[i16], (add $src0, $src1),
    [From<GFX8, 0x26>, From<GFX10, 0x303, "v_add_nc_u16", as = Vop3>]>, Saturates<(uadd_sat $src0, $src1)>;
def V_SUB_U16 : VOP2<[i16], (sub $src0, $src1),
    [From<GFX8, 0x27>, From<GFX10, 0x304, "v_sub_nc_u16", as = Vop3>]>, Saturates<(usub_sat $src0, $src1)>;
def V_SUBREV_U16 : VOP2<[i16], (sub $src1, $src0),
    [From<GFX8, 0x28>, Removed<GFX10>]>, Saturates<(usub_sat $src1, $src0)>, Reversed;
def V_ADD_U32 : VOP2<[i32], (add $src0, $src1), [From<GFX9, 0x34>, From<GFX10, 0x25, "v_add_nc_u32">]>,
    Saturates<(uadd_sat $src0, $src1)>, Pairs<16, "add_nc_u32", DualSecond>;
def V_SUB_U32 : VOP2<[i32], (sub $src0, $src1),
    [From<GFX9, 0x35>, From<GFX10, 0x26, "v_sub_nc_u32">]>, Saturates<(usub_sat $src0, $src1)>;
def V_SUBREV_U32 : VOP2<[i32], (sub $src1, $src0),
    [From<GFX9, 0x36>, From<GFX10, 0x27, "v_subrev_nc_u32">]>, Saturates<(usub_sat $src1, $src0)>, Reversed;

// Sums with a carry out, and with a carry in as well.
class VOP2Carry<dag value, dag carry, list<Entry> entries, dag carryIn = (ins)>
    : VOP<VectorShape<[i32], 2>, Vop2Carry, value, entries, (outs ActiveLaneMask:$sdst), carryIn, [(set $sdst, carry)]>;
class VOP2CarryIn<dag value, dag carry, list<Entry> entries>
    : VOP2Carry<value, carry, entries, (ins LaneMaskSrc:$src2)>,
      Saturates<(select carry, !if(!eq(!getdagop(carry), add_carry), -1, 0), value)>;

def V_ADD_CO_U32 : VOP2Carry<(add $src0, $src1), (uadd_overflow $src0, $src1),
    [From<GFX6, 0x25, "v_add_i32">, From<GFX8, 0x19, "v_add_u32">, From<GFX9, 0x19, "v_add_co_u32">,
     From<GFX10, 0x30f, as = Vop3WithCarry>, From<GFX11, 0x300>]>,
    Saturates<(uadd_sat $src0, $src1)>, Alias<"v_add_co_u32">;
def V_SUB_CO_U32 : VOP2Carry<(sub $src0, $src1), (usub_overflow $src0, $src1),
    [From<GFX6, 0x26, "v_sub_i32">, From<GFX8, 0x1a, "v_sub_u32">, From<GFX9, 0x1a, "v_sub_co_u32">,
     From<GFX10, 0x310, as = Vop3WithCarry>, From<GFX11, 0x301>]>,
    Saturates<(usub_sat $src0, $src1)>, Alias<"v_sub_co_u32">;
def V_SUBREV_CO_U32 : VOP2Carry<(sub $src1, $src0), (usub_overflow $src1, $src0),
    [From<GFX6, 0x27, "v_subrev_i32">, From<GFX8, 0x1b, "v_subrev_u32">, From<GFX9, 0x1b, "v_subrev_co_u32">,
     From<GFX10, 0x319, as = Vop3WithCarry>, From<GFX11, 0x302>]>,
    Saturates<(usub_sat $src1, $src0)>, Reversed;
def V_ADDC_CO_U32 : VOP2CarryIn<(add (add $src0, $src1), (zext $src2)), (add_carry $src0, $src1, $src2),
    [From<GFX6, 0x28, "v_addc_u32">, From<GFX8, 0x1c>, From<GFX9, 0x1c, "v_addc_co_u32">,
     From<GFX10, 0x28, "v_add_co_ci_u32">, From<GFX11, 0x20>]>, Alias<"v_subrev_co_u32">;
def V_SUBB_CO_U32 : VOP2CarryIn<(sub (sub $src0, $src1), (zext $src2)), (sub_borrow $src0, $src1, $src2),
    [From<GFX6, 0x29, "v_subb_u32">, From<GFX8, 0x1d>, From<GFX9, 0x1d, "v_subb_co_u32">,
     From<GFX10, 0x29, "v_sub_co_ci_u32">, From<GFX11, 0x21>]>;
def V_SUBBREV_CO_U32 : VOP2CarryIn<(sub (sub $src1, $src0), (zext $src2)), (sub_borrow $src1, $src0, $src2),
    [From<GFX6, 0x2a, "v_subbrev_u32">, From<GFX8, 0x1e>, From<GFX9, 0x1e, "v_subbrev_co_u32">,
     From<GFX10, 0x2a, "v_subrev_co_ci_u32">, From<GFX11, 0x22>]>, Reversed;

// Products.
def V_MUL_LO_U16 : VOP2<[i16], (mul $src0, $src1), [From<GFX8, 0x29>, From<GFX10, 0x305, as = Vop3>]>;
def V_MUL_I32_I24 : VOP2<[i32], (amdgcn_mul_i24 $src0, $src1),
    [From<GFX6, 0x09>, From<GFX8, 0x06>, From<GFX10, 0x09>]>, Saturates<(clamp_to_i32 (wide_product_i24 $src0, $src1))>;
def V_MUL_U32_U24 : VOP2<[i32], (amdgcn_mul_u24 $src0, $src1),
    [From<GFX6, 0x0b>, From<GFX8, 0x08>, From<GFX10, 0x0b>]>, Saturates<(clamp_to_u32 (wide_product_u24 $src0, $src1))>;
def V_MUL_HI_I32_I24 : VOP2<[i32], (amdgcn_mulhi_i24 $src0, $src1),
    [From<GFX6, 0x0a>, From<GFX8, 0x07>, From<GFX10, 0x0a>]>;
def V_MUL_HI_U32_U24 : VOP2<[i32], (amdgcn_mulhi_u24 $src0, $src1),
    [From<GFX6, 0x0c>, From<GFX8, 0x09>, From<GFX10, 0x0c>]>;

def V_MIN_I16 : VOP2<[i16], (smin $src0, $src1), [From<GFX8, 0x32>, From<GFX10, 0x30c, as = Vop3>]>;
def V_MIN_U16 : VOP2<[i16], (umin $src0, $src1), [From<GFX8, 0x31>, From<GFX10, 0x30b, as = Vop3>]>;
def V_MIN_I32 : VOP2<[i32], (smin $src0, $src1), [From<GFX6, 0x11>, From<GFX8, 0x0c>, From<GFX10, 0x11>]>;
def V_MIN_U32 : VOP2<[i32], (umin $src0, $src1), [From<GFX6, 0x13>, From<GFX8, 0x0e>, From<GFX10, 0x13>]>;
def V_MAX_I16 : VOP2<[i16], (smax $src0, $src1), [From<GFX8, 0x30>, From<GFX10, 0x30a, as = Vop3>]>;
def V_MAX_U16 : VOP2<[i16], (umax $src0, $src1), [From<GFX8, 0x2f>, From<GFX10, 0x309, as = Vop3>]>;
def V_MAX_I32 : VOP2<[i32], (smax $src0, $src1), [From<GFX6, 0x12>, From<GFX8, 0x0d>, From<GFX10, 0x12>]>;
def V_MAX_U32 : VOP2<[i32], (umax $src0, $src1), [From<GFX6, 0x14>, From<GFX8, 0x0f>, From<GFX10, 0x14>]>;

// Logic.
def V_AND_B32 : VOP2<[i32], (and $src0, $src1),
    [From<GFX6, 0x1b>, From<GFX8, 0x13>, From<GFX10, 0x1b>]>, Pairs<18, "and_b32", DualSecond>;
def V_OR_B32 : VOP2<[i32], (or $src0, $src1), [From<GFX6, 0x1c>, From<GFX8, 0x14>, From<GFX10, 0x1c>]>;
def V_XOR_B32 : VOP2<[i32], (xor $src0, $src1), [From<GFX6, 0x1d>, From<GFX8, 0x15>, From<GFX10, 0x1d>]>;
def V_XNOR_B32 : VOP2<[i32], (xor (xor $src0, $src1), -1),
    [From<GFX9, 0x3d, needs = [FeatureDlInsts]>, From<GFX10, 0x1e>]>;
def V_AND_B16 : VOP3x2<[i16], (and $src0, $src1), [From<GFX11, 0x362>]>;
def V_OR_B16 : VOP3x2<[i16], (or $src0, $src1), [From<GFX11, 0x363>]>;
def V_XOR_B16 : VOP3x2<[i16], (xor $src0, $src1), [From<GFX11, 0x364>]>;
def V_BFM_B32 : VOP2<[i32], (bit_field_mask $src0, $src1),
    [From<GFX6, 0x1e>, From<GFX8, 0x293, as = Vop3>, From<GFX10, 0x363>, From<GFX11, 0x31d>]>;
def V_BCNT_U32_B32 : VOP2<[i32], (add (ctpop $src0), $src1),
    [From<GFX6, 0x22>, From<GFX8, 0x28b, as = Vop3>, From<GFX10, 0x364>, From<GFX11, 0x31e>]>;

// Shifts. From gfx8 the amount always comes first.
def V_LSHL_B32 : VOP2<[i32], (shl_masked $src0, $src1), [From<GFX6, 0x19>, Removed<GFX8>]>;
def V_LSHR_B32 : VOP2<[i32], (lshr_masked $src0, $src1), [From<GFX6, 0x15>, Removed<GFX8>]>;
def V_ASHR_I32 : VOP2<[i32], (ashr_masked $src0, $src1), [From<GFX6, 0x17>, Removed<GFX8>]>;
def V_LSHL_B64 : VOP3x2<[i64, i64, i32], (shl_masked $src0, $src1), [From<GFX6, 0x161>, Removed<GFX8>]>;
def V_LSHR_B64 : VOP3x2<[i64, i64, i32], (lshr_masked $src0, $src1), [From<GFX6, 0x162>, Removed<GFX8>]>;
def V_ASHR_I64 : VOP3x2<[i64, SignedI64, i32], (ashr_masked $src0, $src1), [From<GFX6, 0x163>, Removed<GFX8>]>;
let flags = [IsVALU, HasReversedSources] in {
  def V_LSHLREV_B16 : VOP2<[i16], (shl_masked $src1, $src0),
      [From<GFX8, 0x2a>, From<GFX10, 0x314, as = Vop3>, From<GFX11, 0x338>]>;
  def V_LSHRREV_B16 : VOP2<[i16], (lshr_masked $src1, $src0),
      [From<GFX8, 0x2b>, From<GFX10, 0x307, as = Vop3>, From<GFX11, 0x339>]>;
  def V_ASHRREV_I16 : VOP2<[i16], (ashr_masked $src1, $src0),
      [From<GFX8, 0x2c>, From<GFX10, 0x308, as = Vop3>, From<GFX11, 0x33a>]>;
  def V_LSHLREV_B32 : VOP2<[i32], (shl_masked $src1, $src0),
      [From<GFX6, 0x1a>, From<GFX8, 0x12>, From<GFX10, 0x1a>, From<GFX11, 0x18>]>, Pairs<17, "lshlrev_b32", DualSecond>;
  def V_LSHRREV_B32 : VOP2<[i32], (lshr_masked $src1, $src0),
      [From<GFX6, 0x16>, From<GFX8, 0x10>, From<GFX10, 0x16>, From<GFX11, 0x19>]>;
  def V_ASHRREV_I32 : VOP2<[i32], (ashr_masked $src1, $src0),
      [From<GFX6, 0x18>, From<GFX8, 0x11>, From<GFX10, 0x18>, From<GFX11, 0x1a>]>;
}
let flags = [IsVALU, HasReversedSources, HasOneScalarSource] in {
  def V_LSHLREV_B64 : VOP3x2<[i64, i32, i64], (shl_masked $src1, $src0),
      [From<GFX8, 0x28f>, From<GFX10, 0x2ff>, From<GFX11, 0x33c>, From<GFX12, 0x1f, as = Vop2>]>;
  def V_LSHRREV_B64 : VOP3x2<[i64, i32, i64], (lshr_masked $src1, $src0),
      [From<GFX8, 0x290>, From<GFX10, 0x300>, From<GFX11, 0x33d>]>;
  def V_ASHRREV_I64 : VOP3x2<[i64, i32, SignedI64], (ashr_masked $src1, $src0),
      [From<GFX8, 0x291>, From<GFX10, 0x301>, From<GFX11, 0x33e>]>;
}

// Two values into one register.
def V_CVT_PKRTZ_F16_F32 : VOP2<[v2f16, f32], (amdgcn_cvt_pkrtz $src0, $src1),
    [From<GFX6, 0x2f>, From<GFX8, 0x296, as = Vop3>, From<GFX10, 0x2f, as = Vop2>,
     From<GFX11, 0x2f, "v_cvt_pk_rtz_f16_f32">]>;
def V_CVT_PK_F16_F32 : VOP3x2<[v2f16, f32], (join_f16 (fptrunc $src0), (fptrunc $src1)), [From<GFX950, 0x267>]>;
def V_CVT_PK_BF16_F32 : VOP3x2<[v2bf16, f32], (join_bf16 (fptrunc $src0), (fptrunc $src1)), [From<GFX950, 0x268>]>;
def V_CVT_PKNORM_I16_F32 : VOP2<[i32, f32], (join_shorts (to_snorm16 $src0), (to_snorm16 $src1)),
    [From<GFX6, 0x2d>, From<GFX8, 0x294, as = Vop3>, From<GFX10, 0x368>, From<GFX11, 0x321, "v_cvt_pk_norm_i16_f32">]>;
def V_CVT_PKNORM_U16_F32 : VOP2<[i32, f32], (join_shorts (to_unorm16 $src0), (to_unorm16 $src1)),
    [From<GFX6, 0x2e>, From<GFX8, 0x295, as = Vop3>, From<GFX10, 0x369>, From<GFX11, 0x322, "v_cvt_pk_norm_u16_f32">]>;
def V_CVT_PKNORM_I16_F16 : VOP3x2<[i32, f16], (join_shorts (to_snorm16 (fpext $src0)), (to_snorm16 (fpext $src1))),
    [From<GFX9, 0x299>, From<GFX10, 0x312>, From<GFX11, 0x312, "v_cvt_pk_norm_i16_f16">]>;
def V_CVT_PKNORM_U16_F16 : VOP3x2<[i32, f16], (join_shorts (to_unorm16 (fpext $src0)), (to_unorm16 (fpext $src1))),
    [From<GFX9, 0x29a>, From<GFX10, 0x313>, From<GFX11, 0x313, "v_cvt_pk_norm_u16_f16">]>;
def V_CVT_PK_I16_I32 : VOP2<[i32], (join_shorts (clamp_to_i16 $src0), (clamp_to_i16 $src1)),
    [From<GFX6, 0x31>, From<GFX8, 0x298, as = Vop3>, From<GFX10, 0x36b>, From<GFX11, 0x324>]>;
def V_CVT_PK_U16_U32 : VOP2<[i32], (join_shorts (clamp_to_u16 $src0), (clamp_to_u16 $src1)),
    [From<GFX6, 0x30>, From<GFX8, 0x297, as = Vop3>, From<GFX10, 0x36a>, From<GFX11, 0x323>]>;
def V_CVT_PK_I16_F32 : VOP3x2<[i32, f32], (join_shorts (fptosi_sat $src0), (fptosi_sat $src1)), [From<GFX11, 0x306>]>;
def V_CVT_PK_U16_F32 : VOP3x2<[i32, f32], (join_shorts (fptoui_sat $src0), (fptoui_sat $src1)), [From<GFX11, 0x307>]>;
def V_CVT_PKACCUM_U8_F32 : VOP2Mac<[i32, f32, i32], (insert_float_as_byte $src0, $src1, $src2),
    [From<GFX6, 0x2c, lacks = [E32]>, From<GFX8, 0x1f0, as = Vop3>, Removed<GFX10>]>;
def V_PACK_B32_F16 : VOP3x2<[i32, f16], (bitcast (join_f16 $src0, $src1)), [From<GFX9, 0x2a0>, From<GFX10, 0x311>]>;

// Lanes.
def V_MBCNT_LO_U32_B32 : VectorControl<(outs VReg<i32>:$vdst), VectorShape<[i32], 2>.inputs, Vop2, CountLanesBelow<0>,
    [From<GFX6, 0x23>, From<GFX8, 0x28c, as = Vop3>, From<GFX10, 0x365>, From<GFX11, 0x31f>]>;
def V_MBCNT_HI_U32_B32 : VectorControl<(outs VReg<i32>:$vdst), VectorShape<[i32], 2>.inputs, Vop2, CountLanesBelow<32>,
    [From<GFX6, 0x24>, From<GFX8, 0x28d, as = Vop3>, From<GFX10, 0x366>, From<GFX11, 0x320>]>;
let flags = [IsVALU, IgnoresExec, HasFreeLaneSelect], uses = []<Register> in {
  def V_READLANE_B32 : VectorControl<(outs SReg<i32>:$sdst), (ins LaneSource:$src0, SInline<i32>:$src1),
      Vop2Lane, ReadLane, [From<GFX6, 0x01>, From<GFX8, 0x289, as = Vop3Only>, From<GFX10, 0x360>]>;
  def V_WRITELANE_B32 : VectorControl<(outs VReg<i32>:$vdst),
      (ins SSrc<i32>:$src0, SInline<i32>:$src1, Tied<VReg<i32>, "vdst">:$vdst_in), Vop2Lane, WriteLane,
      [From<GFX6, 0x02>, From<GFX8, 0x28a, as = Vop3Only>, From<GFX10, 0x361>]>;
}

// OP_SEL's two bits here read inactive lanes, and write zero for a lane out of bounds.
class PermuteLanes<dag selectors, Hook how, list<Entry> entries> : VectorControl<(outs VReg<i32>:$vdst),
    !con((ins VReg<i32>:$src0), selectors, (ins Tied<VReg<i32>, "vdst">:$vdst_in)), Vop3Permute, how, entries> {
  let options = [Option<OP_SEL>];
}
def V_PERMLANE16_B32 : PermuteLanes<(ins SSrc<i32>:$src1, SSrc<i32>:$src2), PermuteRow<false>,
    [From<GFX10, 0x377>, From<GFX11, 0x25b>]>;
def V_PERMLANEX16_B32 : PermuteLanes<(ins SSrc<i32>:$src1, SSrc<i32>:$src2), PermuteRow<true>,
    [From<GFX10, 0x378>, From<GFX11, 0x25c>]>;
def V_PERMLANE16_VAR_B32 : PermuteLanes<(ins VReg<i32>:$src1), PermuteRow<false>, [From<GFX12, 0x30f>]>;
def V_PERMLANEX16_VAR_B32 : PermuteLanes<(ins VReg<i32>:$src1), PermuteRow<true>, [From<GFX12, 0x310>]>;
