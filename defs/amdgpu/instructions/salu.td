// Scalar arithmetic.

// Moves.
def S_MOV_B32 : SOP1<[i32], (i32 $src0), [From<GFX6, 0x03>, From<GFX8, 0x00>, From<GFX10, 0x03>, From<GFX11, 0x00>]>;
def S_MOV_B64 : SOP1<[i64], (i64 $src0), [From<GFX6, 0x04>, From<GFX8, 0x01>, From<GFX10, 0x04>, From<GFX11, 0x01>]>;
def S_MOVK_I32 : SALU<(outs SReg<i32>:$sdst), (ins SignedImm:$imm), Sopk, [From<GFX6, 0x00>], [(set $sdst, $imm)]>;
def S_CSELECT_B32 : SOP2<[i32], (select SCC, $src0, $src1), [From<GFX6, 0x0a>, From<GFX11, 0x30>]>;
def S_CSELECT_B64 : SOP2<[i64], (select SCC, $src0, $src1), [From<GFX6, 0x0b>, From<GFX11, 0x31>]>;

// The result's register is also the second source.
class SOP1Update<Type result, Type source, dag value, list<Entry> entries>
    : SALU<(outs SReg<result>:$sdst), (ins SSrc<source>:$src0, Tied<SReg<result>, "sdst">:$src1), Sop1, entries,
           [(set $sdst, value)]>;
// The result's register is also the first source.
class SOPKUpdate<dag value, list<Entry> entries, list<dag> more = []>
    : SALU<(outs SReg<i32>:$sdst), (ins Tied<SReg<i32>, "sdst">:$src0, SignedImm:$imm), Sopk, entries,
           [(set $sdst, value)] # more>;

def S_CMOV_B32 : SOP1Update<i32, i32, (select SCC, $src0, $src1),
    [From<GFX6, 0x05>, From<GFX8, 0x02>, From<GFX10, 0x05>, From<GFX11, 0x02>]>;
def S_CMOV_B64 : SOP1Update<i64, i64, (select SCC, $src0, $src1),
    [From<GFX6, 0x06>, From<GFX8, 0x03>, From<GFX10, 0x06>, From<GFX11, 0x03>]>;
def S_CMOVK_I32 : SOPKUpdate<(select SCC, $imm, $src0), [From<GFX6, 0x02>, From<GFX8, 0x01>, From<GFX10, 0x02>]>;

// Sums and products.
def S_ADD_U32 : SOP2C<[i32], (add $src0, $src1), (uadd_overflow $src0, $src1),
    [From<GFX6, 0x00>, From<GFX12, 0x00, "s_add_co_u32">]>;
def S_SUB_U32 : SOP2C<[i32], (sub $src0, $src1), (usub_overflow $src0, $src1),
    [From<GFX6, 0x01>, From<GFX12, 0x01, "s_sub_co_u32">]>;
def S_ADD_I32 : SOP2C<[i32], (add $src0, $src1), (sadd_overflow $src0, $src1),
    [From<GFX6, 0x02>, From<GFX12, 0x02, "s_add_co_i32">]>;
def S_SUB_I32 : SOP2C<[i32], (sub $src0, $src1), (ssub_overflow $src0, $src1),
    [From<GFX6, 0x03>, From<GFX12, 0x03, "s_sub_co_i32">]>;
def S_ADDC_U32 : SOP2C<[i32], (add (add $src0, $src1), (zext (i1 SCC))), (add_carry $src0, $src1, SCC),
    [From<GFX6, 0x04>, From<GFX12, 0x04, "s_add_co_ci_u32">]>;
def S_SUBB_U32 : SOP2C<[i32], (sub (sub $src0, $src1), (zext (i1 SCC))), (sub_borrow $src0, $src1, SCC),
    [From<GFX6, 0x05>, From<GFX12, 0x05, "s_sub_co_ci_u32">]>;
def S_ADD_NC_U64 : SOP2<[i64], (add $src0, $src1), [From<GFX12, 0x53>]>, Alias<"s_add_u64">;
def S_SUB_NC_U64 : SOP2<[i64], (sub $src0, $src1), [From<GFX12, 0x54>]>, Alias<"s_sub_u64">;
def S_ADDK_I32 : SOPKUpdate<(add $src0, $imm),
    [From<GFX6, 0x0f>, From<GFX8, 0x0e>, From<GFX10, 0x0f>,
     From<GFX12, 0x0f, "s_addk_co_i32">], [(set SCC, (sadd_overflow $src0, $imm))]>;
def S_MUL_I32 : SOP2<[i32], (mul $src0, $src1),
    [From<GFX6, 0x26>, From<GFX8, 0x24>, From<GFX10, 0x26>, From<GFX11, 0x2c>]>;
def S_MUL_U64 : SOP2<[i64], (mul $src0, $src1), [From<GFX12, 0x55>]>;
def S_MULK_I32 : SOPKUpdate<(mul $src0, $imm), [From<GFX6, 0x10>, From<GFX8, 0x0f>, From<GFX10, 0x10>]>;
def S_MUL_HI_U32 : SOP2<[i32], (umulh $src0, $src1), [From<GFX9, 0x2c>, From<GFX10, 0x35>, From<GFX11, 0x2d>]>;
def S_MUL_HI_I32 : SOP2<[i32], (smulh $src0, $src1), [From<GFX9, 0x2d>, From<GFX10, 0x36>, From<GFX11, 0x2e>]>;

// SCC says whether the whole sum is more than a word holds.
class ShiftAndAdd<int amount, list<Entry> entries> : SOP2C<[i32], (add (shl_masked $src0, amount), $src1),
    (icmp_ne (high_half (add (shl_masked (i64 (zext $src0)), amount), (zext $src1))), 0), entries>;
def S_LSHL1_ADD_U32 : ShiftAndAdd<1, [From<GFX9, 0x2e>, From<GFX11, 0x0e>]>;
def S_LSHL2_ADD_U32 : ShiftAndAdd<2, [From<GFX9, 0x2f>, From<GFX11, 0x0f>]>;
def S_LSHL3_ADD_U32 : ShiftAndAdd<3, [From<GFX9, 0x30>, From<GFX11, 0x10>]>;
def S_LSHL4_ADD_U32 : ShiftAndAdd<4, [From<GFX9, 0x31>, From<GFX11, 0x11>]>;

def S_MIN_I32 : SOP2C<[i32], (smin $src0, $src1), (icmp_slt $src0, $src1), [From<GFX6, 0x06>, From<GFX11, 0x12>]>;
def S_MIN_U32 : SOP2C<[i32], (umin $src0, $src1), (icmp_ult $src0, $src1), [From<GFX6, 0x07>, From<GFX11, 0x13>]>;
def S_MAX_I32 : SOP2C<[i32], (smax $src0, $src1), (icmp_sgt $src0, $src1), [From<GFX6, 0x08>, From<GFX11, 0x14>]>;
def S_MAX_U32 : SOP2C<[i32], (umax $src0, $src1), (icmp_ugt $src0, $src1), [From<GFX6, 0x09>, From<GFX11, 0x15>]>;
def S_ABS_I32 : SOP1Z<[i32], (abs $src0), [From<GFX6, 0x34>, From<GFX8, 0x30>, From<GFX10, 0x34>, From<GFX11, 0x15>]>;
def S_ABSDIFF_I32 : SOP2Z<[i32], (abs (sub $src0, $src1)),
    [From<GFX6, 0x2c>, From<GFX8, 0x2a>, From<GFX10, 0x2c>, From<GFX11, 0x06>]>;

// Logic.
def S_NOT_B32 : SOP1Z<[i32], (xor $src0, -1),
    [From<GFX6, 0x07>, From<GFX8, 0x04>, From<GFX10, 0x07>, From<GFX11, 0x1e>]>;
def S_NOT_B64 : SOP1Z<[i64], (xor $src0, -1),
    [From<GFX6, 0x08>, From<GFX8, 0x05>, From<GFX10, 0x08>, From<GFX11, 0x1f>]>;
def S_AND_B32 : SOP2Z<[i32], (and $src0, $src1),
    [From<GFX6, 0x0e>, From<GFX8, 0x0c>, From<GFX10, 0x0e>, From<GFX11, 0x16>]>;
def S_AND_B64 : SOP2Z<[i64], (and $src0, $src1),
    [From<GFX6, 0x0f>, From<GFX8, 0x0d>, From<GFX10, 0x0f>, From<GFX11, 0x17>]>;
def S_OR_B32 : SOP2Z<[i32], (or $src0, $src1),
    [From<GFX6, 0x10>, From<GFX8, 0x0e>, From<GFX10, 0x10>, From<GFX11, 0x18>]>;
def S_OR_B64 : SOP2Z<[i64], (or $src0, $src1),
    [From<GFX6, 0x11>, From<GFX8, 0x0f>, From<GFX10, 0x11>, From<GFX11, 0x19>]>;
def S_XOR_B32 : SOP2Z<[i32], (xor $src0, $src1),
    [From<GFX6, 0x12>, From<GFX8, 0x10>, From<GFX10, 0x12>, From<GFX11, 0x1a>]>;
def S_XOR_B64 : SOP2Z<[i64], (xor $src0, $src1),
    [From<GFX6, 0x13>, From<GFX8, 0x11>, From<GFX10, 0x13>, From<GFX11, 0x1b>]>;
def S_ANDN2_B32 : SOP2Z<[i32], (and $src0, (xor $src1, -1)),
    [From<GFX6, 0x14>, From<GFX8, 0x12>, From<GFX10, 0x14>, From<GFX11, 0x22, "s_and_not1_b32">]>;
def S_ANDN2_B64 : SOP2Z<[i64], (and $src0, (xor $src1, -1)),
    [From<GFX6, 0x15>, From<GFX8, 0x13>, From<GFX10, 0x15>, From<GFX11, 0x23, "s_and_not1_b64">]>;
def S_ORN2_B32 : SOP2Z<[i32], (or $src0, (xor $src1, -1)),
    [From<GFX6, 0x16>, From<GFX8, 0x14>, From<GFX10, 0x16>, From<GFX11, 0x24, "s_or_not1_b32">]>;
def S_ORN2_B64 : SOP2Z<[i64], (or $src0, (xor $src1, -1)),
    [From<GFX6, 0x17>, From<GFX8, 0x15>, From<GFX10, 0x17>, From<GFX11, 0x25, "s_or_not1_b64">]>;
def S_NAND_B32 : SOP2Z<[i32], (xor (and $src0, $src1), -1),
    [From<GFX6, 0x18>, From<GFX8, 0x16>, From<GFX10, 0x18>, From<GFX11, 0x1c>]>;
def S_NAND_B64 : SOP2Z<[i64], (xor (and $src0, $src1), -1),
    [From<GFX6, 0x19>, From<GFX8, 0x17>, From<GFX10, 0x19>, From<GFX11, 0x1d>]>;
def S_NOR_B32 : SOP2Z<[i32], (xor (or $src0, $src1), -1),
    [From<GFX6, 0x1a>, From<GFX8, 0x18>, From<GFX10, 0x1a>, From<GFX11, 0x1e>]>;
def S_NOR_B64 : SOP2Z<[i64], (xor (or $src0, $src1), -1),
    [From<GFX6, 0x1b>, From<GFX8, 0x19>, From<GFX10, 0x1b>, From<GFX11, 0x1f>]>;
def S_XNOR_B32 : SOP2Z<[i32], (xor (xor $src0, $src1), -1),
    [From<GFX6, 0x1c>, From<GFX8, 0x1a>, From<GFX10, 0x1c>, From<GFX11, 0x20>]>;
def S_XNOR_B64 : SOP2Z<[i64], (xor (xor $src0, $src1), -1),
    [From<GFX6, 0x1d>, From<GFX8, 0x1b>, From<GFX10, 0x1d>, From<GFX11, 0x21>]>;

// Shifts and bit fields.
def S_LSHL_B32 : SOP2Z<[i32], (shl_masked $src0, $src1),
    [From<GFX6, 0x1e>, From<GFX8, 0x1c>, From<GFX10, 0x1e>, From<GFX11, 0x08>]>;
def S_LSHL_B64 : SOP2Z<[i64, i64, i32], (shl_masked $src0, $src1),
    [From<GFX6, 0x1f>, From<GFX8, 0x1d>, From<GFX10, 0x1f>, From<GFX11, 0x09>]>;
def S_LSHR_B32 : SOP2Z<[i32], (lshr_masked $src0, $src1),
    [From<GFX6, 0x20>, From<GFX8, 0x1e>, From<GFX10, 0x20>, From<GFX11, 0x0a>]>;
def S_LSHR_B64 : SOP2Z<[i64, i64, i32], (lshr_masked $src0, $src1),
    [From<GFX6, 0x21>, From<GFX8, 0x1f>, From<GFX10, 0x21>, From<GFX11, 0x0b>]>;
def S_ASHR_I32 : SOP2Z<[i32], (ashr_masked $src0, $src1),
    [From<GFX6, 0x22>, From<GFX8, 0x20>, From<GFX10, 0x22>, From<GFX11, 0x0c>]>;
def S_ASHR_I64 : SOP2Z<[i64, SignedI64, i32], (ashr_masked $src0, $src1),
    [From<GFX6, 0x23>, From<GFX8, 0x21>, From<GFX10, 0x23>, From<GFX11, 0x0d>]>;
def S_BFM_B32 : SOP2<[i32], (bit_field_mask $src0, $src1),
    [From<GFX6, 0x24>, From<GFX8, 0x22>, From<GFX10, 0x24>, From<GFX11, 0x2a>]>;
def S_BFM_B64 : SOP2<[i64, i32], (bit_field_mask $src0, $src1),
    [From<GFX6, 0x25>, From<GFX8, 0x23>, From<GFX10, 0x25>, From<GFX11, 0x2b>]>;
def S_BFE_U32 : SOP2Z<[i32], (scalar_ubfe $src0, $src1),
    [From<GFX6, 0x27>, From<GFX8, 0x25>, From<GFX10, 0x27>, From<GFX11, 0x26>]>;
def S_BFE_I32 : SOP2Z<[i32], (scalar_sbfe $src0, $src1),
    [From<GFX6, 0x28>, From<GFX8, 0x26>, From<GFX10, 0x28>, From<GFX11, 0x27>]>;
def S_BFE_U64 : SOP2Z<[i64, i64, i32], (scalar_ubfe $src0, $src1),
    [From<GFX6, 0x29>, From<GFX8, 0x27>, From<GFX10, 0x29>, From<GFX11, 0x28>]>;
def S_BFE_I64 : SOP2Z<[i64, SignedI64, i32], (scalar_sbfe $src0, $src1),
    [From<GFX6, 0x2a>, From<GFX8, 0x28>, From<GFX10, 0x2a>, From<GFX11, 0x29>]>;
def S_SEXT_I32_I8 : SOP1<[i32], (extract_signed $src0, 0, 8),
    [From<GFX6, 0x19>, From<GFX8, 0x16>, From<GFX10, 0x19>, From<GFX11, 0x0e>]>;
def S_SEXT_I32_I16 : SOP1<[i32], (extract_signed $src0, 0, 16),
    [From<GFX6, 0x1a>, From<GFX8, 0x17>, From<GFX10, 0x1a>, From<GFX11, 0x0f>]>;
def S_BITSET0_B32 : SOP1Update<i32, i32, (and $src1, (xor (shl_masked 1, $src0), -1)),
    [From<GFX6, 0x1b>, From<GFX8, 0x18>, From<GFX10, 0x1b>, From<GFX11, 0x10>]>;
def S_BITSET0_B64 : SOP1Update<i64, i32, (and $src1, (xor (shl_masked 1, $src0), -1)),
    [From<GFX6, 0x1c>, From<GFX8, 0x19>, From<GFX10, 0x1c>, From<GFX11, 0x11>]>;
def S_BITSET1_B32 : SOP1Update<i32, i32, (or $src1, (shl_masked 1, $src0)),
    [From<GFX6, 0x1d>, From<GFX8, 0x1a>, From<GFX10, 0x1d>, From<GFX11, 0x12>]>;
def S_BITSET1_B64 : SOP1Update<i64, i32, (or $src1, (shl_masked 1, $src0)),
    [From<GFX6, 0x1e>, From<GFX8, 0x1b>, From<GFX10, 0x1e>, From<GFX11, 0x13>]>;
def S_PACK_LL_B32_B16 : SOP2<[i32], (or (and $src0, 0xffff), (shl_masked $src1, 16)), [From<GFX9, 0x32>]>;
def S_PACK_LH_B32_B16 : SOP2<[i32], (or (and $src0, 0xffff), (and $src1, 0xffff0000)), [From<GFX9, 0x33>]>;
def S_PACK_HL_B32_B16 : SOP2<[i32], (or (lshr_masked $src0, 16), (shl_masked $src1, 16)), [From<GFX11, 0x35>]>;
def S_PACK_HH_B32_B16 : SOP2<[i32], (or (lshr_masked $src0, 16), (and $src1, 0xffff0000)), [From<GFX9, 0x34>]>;

// Counting, searching and spreading bits.
def S_BREV_B32 : SOP1<[i32], (bitreverse $src0),
    [From<GFX6, 0x0b>, From<GFX8, 0x08>, From<GFX10, 0x0b>, From<GFX11, 0x04>]>;
def S_BREV_B64 : SOP1<[i64], (bitreverse $src0),
    [From<GFX6, 0x0c>, From<GFX8, 0x09>, From<GFX10, 0x0c>, From<GFX11, 0x05>]>;
def S_BCNT0_I32_B32 : SOP1Z<[i32], (ctpop (xor $src0, -1)),
    [From<GFX6, 0x0d>, From<GFX8, 0x0a>, From<GFX10, 0x0d>, From<GFX11, 0x16>]>;
def S_BCNT0_I32_B64 : SOP1Z<[i32, i64], (trunc (ctpop (xor $src0, -1))),
    [From<GFX6, 0x0e>, From<GFX8, 0x0b>, From<GFX10, 0x0e>, From<GFX11, 0x17>]>;
def S_BCNT1_I32_B32 : SOP1Z<[i32], (ctpop $src0),
    [From<GFX6, 0x0f>, From<GFX8, 0x0c>, From<GFX10, 0x0f>, From<GFX11, 0x18>]>;
def S_BCNT1_I32_B64 : SOP1Z<[i32, i64], (trunc (ctpop $src0)),
    [From<GFX6, 0x10>, From<GFX8, 0x0d>, From<GFX10, 0x10>, From<GFX11, 0x19>]>;
def S_FF0_I32_B32 : SOP1<[i32], (first_one_from_bottom (xor $src0, -1)),
    [From<GFX6, 0x11>, From<GFX8, 0x0e>, From<GFX10, 0x11>, Removed<GFX11>]>;
def S_FF0_I32_B64 : SOP1<[i32, i64], (first_one_from_bottom (xor $src0, -1)),
    [From<GFX6, 0x12>, From<GFX8, 0x0f>, From<GFX10, 0x12>, Removed<GFX11>]>;
def S_FF1_I32_B32 : SOP1<[i32], (first_one_from_bottom $src0),
    [From<GFX6, 0x13>, From<GFX8, 0x10>, From<GFX10, 0x13>, From<GFX11, 0x08, "s_ctz_i32_b32">]>;
def S_FF1_I32_B64 : SOP1<[i32, i64], (first_one_from_bottom $src0),
    [From<GFX6, 0x14>, From<GFX8, 0x11>, From<GFX10, 0x14>, From<GFX11, 0x09, "s_ctz_i32_b64">]>;
def S_FLBIT_I32_B32 : SOP1<[i32], (first_one_from_top $src0),
    [From<GFX6, 0x15>, From<GFX8, 0x12>, From<GFX10, 0x15>, From<GFX11, 0x0a, "s_clz_i32_u32">]>;
def S_FLBIT_I32_B64 : SOP1<[i32, i64], (first_one_from_top $src0),
    [From<GFX6, 0x16>, From<GFX8, 0x13>, From<GFX10, 0x16>, From<GFX11, 0x0b, "s_clz_i32_u64">]>;
def S_FLBIT_I32 : SOP1<[i32], (amdgcn_sffbh $src0),
    [From<GFX6, 0x17>, From<GFX8, 0x14>, From<GFX10, 0x17>, From<GFX11, 0x0c, "s_cls_i32">]>;
def S_FLBIT_I32_I64 : SOP1<[i32, SignedI64], (amdgcn_sffbh $src0),
    [From<GFX6, 0x18>, From<GFX8, 0x15>, From<GFX10, 0x18>, From<GFX11, 0x0d, "s_cls_i32_i64">]>;
def S_WQM_B32 : SOP1Z<[i32], (whole_quads $src0),
    [From<GFX6, 0x09>, From<GFX8, 0x06>, From<GFX10, 0x09>, From<GFX11, 0x1c>]>;
def S_WQM_B64 : SOP1Z<[i64], (whole_quads $src0),
    [From<GFX6, 0x0a>, From<GFX8, 0x07>, From<GFX10, 0x0a>, From<GFX11, 0x1d>]>;
def S_QUADMASK_B32 : SOP1Z<[i32], (quad_mask $src0),
    [From<GFX6, 0x2c>, From<GFX8, 0x28>, From<GFX10, 0x2c>, From<GFX11, 0x1a>]>;
def S_QUADMASK_B64 : SOP1Z<[i64], (quad_mask $src0),
    [From<GFX6, 0x2d>, From<GFX8, 0x29>, From<GFX10, 0x2d>, From<GFX11, 0x1b>]>;
def S_BITREPLICATE_B64_B32 : SOP1<[i64, i32], (double_bits $src0),
    [From<GFX9, 0x37>, From<GFX10, 0x3b>, From<GFX11, 0x14>]>;

// Comparisons. Those with a 16-bit immediate extend it as they compare.
class SOPKCompare<OperandClass immediate, dag test, list<Entry> entries>
    : SALU<(outs), (ins SReg<i32>:$src0, immediate:$imm), Sopk, entries, [(set SCC, test)]>;

multiclass ScalarCompare<string type, Operation test, int index> {
  def S_CMP_ # NAME # _ # type : SOPC<[i32], (test $src0, $src1), [From<GFX6, index>]>;
  def S_CMPK_ # NAME # _ # type : SOPKCompare<!if(!eq(type, "I32"), SignedImm, HexImm), (test $src0, $imm),
      [From<GFX6, !add(index, 3)>, From<GFX8, !add(index, 2)>, From<GFX10, !add(index, 3)>, Removed<GFX12>]>;
}
multiclass ScalarCompares<Operation signed, Operation unsigned, int index> {
  defm NAME : ScalarCompare<"I32", signed, index>;
  defm NAME : ScalarCompare<"U32", unsigned, !add(index, 6)>;
}
defm EQ : ScalarCompares<icmp_eq, icmp_eq, 0>;
defm LG : ScalarCompares<icmp_ne, icmp_ne, 1>;
defm GT : ScalarCompares<icmp_sgt, icmp_ugt, 2>;
defm GE : ScalarCompares<icmp_sge, icmp_uge, 3>;
defm LT : ScalarCompares<icmp_slt, icmp_ult, 4>;
defm LE : ScalarCompares<icmp_sle, icmp_ule, 5>;
def S_CMP_EQ_U64 : SOPC<[i64], (icmp_eq $src0, $src1), [From<GFX8, 0x12>, From<GFX11, 0x10>]>;
def S_CMP_LG_U64 : SOPC<[i64], (icmp_ne $src0, $src1), [From<GFX8, 0x13>, From<GFX11, 0x11>]>;
def S_BITCMP0_B32 : SOPC<[i32], (icmp_eq (and (lshr_masked $src0, $src1), 1), 0), [From<GFX6, 0x0c>]>;
def S_BITCMP1_B32 : SOPC<[i32], (icmp_ne (and (lshr_masked $src0, $src1), 1), 0), [From<GFX6, 0x0d>]>;
def S_BITCMP0_B64 : SOPC<[i64, i32], (icmp_eq (and (lshr_masked $src0, $src1), 1), 0), [From<GFX6, 0x0e>]>;
def S_BITCMP1_B64 : SOPC<[i64, i32], (icmp_ne (and (lshr_masked $src0, $src1), 1), 0), [From<GFX6, 0x0f>]>;

// Floats, from gfx11.5.
def S_ADD_F32 : SOP2<[f32], (fadd $src0, $src1), [From<GFX11_5, 0x40>]>;
def S_ADD_F16 : SOP2<[f16], (fadd $src0, $src1), [From<GFX11_5, 0x49>]>;
def S_SUB_F32 : SOP2<[f32], (fsub $src0, $src1), [From<GFX11_5, 0x41>]>;
def S_SUB_F16 : SOP2<[f16], (fsub $src0, $src1), [From<GFX11_5, 0x4a>]>;
def S_MUL_F32 : SOP2<[f32], (fmul $src0, $src1), [From<GFX11_5, 0x44>]>;
def S_MUL_F16 : SOP2<[f16], (fmul $src0, $src1), [From<GFX11_5, 0x4d>]>;
def S_MIN_F32 : SOP2<[f32], (minnum $src0, $src1), [From<GFX11_5, 0x42>, From<GFX12, 0x42, "s_min_num_f32">]>;
def S_MIN_F16 : SOP2<[f16], (minnum $src0, $src1), [From<GFX11_5, 0x4b>, From<GFX12, 0x4b, "s_min_num_f16">]>;
def S_MAX_F32 : SOP2<[f32], (maxnum $src0, $src1), [From<GFX11_5, 0x43>, From<GFX12, 0x43, "s_max_num_f32">]>;
def S_MAX_F16 : SOP2<[f16], (maxnum $src0, $src1), [From<GFX11_5, 0x4c>, From<GFX12, 0x4c, "s_max_num_f16">]>;
def S_MINIMUM_F32 : SOP2<[f32], (minimum $src0, $src1), [From<GFX12, 0x4f>]>;
def S_MINIMUM_F16 : SOP2<[f16], (minimum $src0, $src1), [From<GFX12, 0x51>]>;
def S_MAXIMUM_F32 : SOP2<[f32], (maximum $src0, $src1), [From<GFX12, 0x50>]>;
def S_MAXIMUM_F16 : SOP2<[f16], (maximum $src0, $src1), [From<GFX12, 0x52>]>;

class ScalarFma<Type type, dag read, Family kind, list<Entry> entries>
    : SALU<(outs SReg<type>:$sdst), read, kind, entries, [(set $sdst, (fma $src0, $src1, $src2))]>;
class ScalarFmac<Type type, list<Entry> entries>
    : ScalarFma<type, (ins SSrc<type>:$src0, SSrc<type>:$src1, Tied<SReg<type>, "sdst">:$src2), Sop2, entries>;
def S_FMAC_F32 : ScalarFmac<f32, [From<GFX11_5, 0x47>]>;
def S_FMAC_F16 : ScalarFmac<f16, [From<GFX11_5, 0x4e>]>;
def S_FMAAK_F32 : ScalarFma<f32, (ins SSrc<f32>:$src0, SSrc<f32>:$src1, LiteralOperand<f32>:$src2),
    Sop2WithLiteral<"src2", "src1">, [From<GFX11_5, 0x45>]>;
def S_FMAMK_F32 : ScalarFma<f32, (ins SSrc<f32>:$src0, LiteralOperand<f32>:$src1, SSrc<f32>:$src2),
    Sop2WithLiteral<"src1", "src2">, [From<GFX11_5, 0x46>]>;

let inputs = (ins ScalarHalf:$src0) in
  class SOP1Half<Type result, dag value, list<Entry> entries> : SOP1<[result, f16], value, entries>;

def S_CEIL_F32 : SOP1<[f32], (ceil $src0), [From<GFX11_5, 0x60>]>;
def S_CEIL_F16 : SOP1Half<f16, (ceil $src0), [From<GFX11_5, 0x6b>]>;
def S_FLOOR_F32 : SOP1<[f32], (floor $src0), [From<GFX11_5, 0x61>]>;
def S_FLOOR_F16 : SOP1Half<f16, (floor $src0), [From<GFX11_5, 0x6c>]>;
def S_TRUNC_F32 : SOP1<[f32], (ftrunc $src0), [From<GFX11_5, 0x62>]>;
def S_TRUNC_F16 : SOP1Half<f16, (ftrunc $src0), [From<GFX11_5, 0x6d>]>;
def S_RNDNE_F32 : SOP1<[f32], (roundeven $src0), [From<GFX11_5, 0x63>]>;
def S_RNDNE_F16 : SOP1Half<f16, (roundeven $src0), [From<GFX11_5, 0x6e>]>;
def S_CVT_F32_I32 : SOP1<[f32, i32], (sitofp $src0), [From<GFX11_5, 0x64>]>;
def S_CVT_F32_U32 : SOP1<[f32, i32], (uitofp $src0), [From<GFX11_5, 0x65>]>;
def S_CVT_I32_F32 : SOP1<[i32, f32], (fptosi_sat $src0), [From<GFX11_5, 0x66>]>;
def S_CVT_U32_F32 : SOP1<[i32, f32], (fptoui_sat $src0), [From<GFX11_5, 0x67>]>;
def S_CVT_F16_F32 : SOP1<[f16, f32], (fptrunc $src0), [From<GFX11_5, 0x68>]>;
def S_CVT_F32_F16 : SOP1Half<f32, (fpext $src0), [From<GFX11_5, 0x69>]>;
def S_CVT_HI_F32_F16 : SOP1<[f32, i32], (fpext (high_f16 $src0)), [From<GFX11_5, 0x6a>]>;
def S_CVT_PK_RTZ_F16_F32 : SOP2<[v2f16, f32], (amdgcn_cvt_pkrtz $src0, $src1), [From<GFX11_5, 0x48>]>;
