// Integer arithmetic.

defvar Divergent = (unless (isUniform $root));

defm : ConditionExpansions;
defm : NarrowingExpansions;
defm : HalvesExpansions<[Divergent]>;
defm : OverflowExpansions<i32>;
defm : OverflowExpansions<i64>;
defm : SaturationExpansions<i64>;
defm : FunnelShiftExpansions<i64>;

// From gfx9 the vector unit saturates by itself.
let where = [Lacking<FeatureAddNoCarryInsts>] in
  defm : SaturationExpansions<i32>;
defm : SaturationExpansions<i32, [(isUniform $root)]>;
def : Pat<(uadd_sat i32:$a, $b), (V_ADD_U32 $a, $b, (CLAMP 1))>;
def : Pat<(usub_sat i32:$a, $b), (V_SUB_U32 $a, $b, (CLAMP 1))>;
def : Pat<(sadd_sat i32:$a, $b), (V_ADD_I32 $a, $b, (CLAMP 1))>;
def : Pat<(ssub_sat i32:$a, $b), (V_SUB_I32 $a, $b, (CLAMP 1))>;

// Division. A uniform one returns to the scalar unit once it has its reciprocal.
defm : NarrowDivision;
defm : GeneralDivision;
def : Expand<(back_to_integer $a), (amdgcn_readfirstlane $a), [(isUniform $a)]>;
def : Expand<(back_to_integer $a), (same $a)>;

// The function's mode keeps f32 denormals.
def keepsDenormals : DenormalGuard<true>;

let where = [Lacking<FeatureMadMacF32Insts>], priority = 1 in
  def : Expand<(division_mad $a, $b, $c), (fma $a, $b, $c)>;
def : Expand<(division_mad $a, $b, $c), (fmad_ftz $a, $b, $c), [(keepsDenormals)]>;
def : Expand<(division_mad $a, $b, $c), (fmad $a, $b, $c)>;

// Choices.
foreach type = [i16, f16, bf16, f32] in {
  def : Pat<(select $c, type:$a, $b), (S_CSELECT_B32 $a, $b, (SCC $c))>;
  def : Pat<(select $c, type:$a, $b), (V_CNDMASK_B32 $b, $a, $c)>;
}
def : Pat<(select $c, i64:$a, $b), (join_halves (V_CNDMASK_B32 LowB, LowA, $c), (V_CNDMASK_B32 HighB, HighA, $c))>;

// A carry adds a condition without a choice.
let absorbsShared = true in {
  def : Pat<(add i32:$a, (select $c, 1, 0)), (V_ADDC_CO_U32 0, $a, $c)>;
  def : Pat<(add i32:$a, (select $c, 1, 0)), (S_ADDC_U32 $a, 0, (SCC $c))>;
}

// Widening.
def : Pat<(i32 (zext i16:$a)), (S_AND_B32 $a, 0xffff)>;
def : Pat<(i32 (zext i16:$a)), (V_AND_B32 0xffff, $a)>;
def : Pat<(i32 (sext i16:$a)), (S_SEXT_I32_I16 $a)>;
def : Pat<(i32 (sext i16:$a)), (V_BFE_I32 $a, 0, 16)>;
foreach op = [zext, sext] in
  def : Expand<(i64 (op i16:$a)), (op (i32 (op $a)))>;
def : Pat<(i64 (zext i32:$a)), (join_halves $a, 0)>;
def : Pat<(i64 (sext i32:$a)), (join_halves $a, (S_ASHR_I32 $a, 31))>;
def : Pat<(i64 (sext i32:$a)), (join_halves $a, (V_ASHRREV_I32 31, $a))>;

// 64-bit sums, and the bitwise operations of a uniform value that is in VGPRs.
def : Pat<(add i64:$a, $b), (join_halves (S_ADD_U32 LowA, LowB), (S_ADDC_U32 HighA, HighB))> { let priority = -1; }
def : Pat<(sub i64:$a, $b), (join_halves (S_SUB_U32 LowA, LowB), (S_SUBB_U32 HighA, HighB))> { let priority = -1; }
def : Pat<(add i64:$a, $b), (join_halves (V_ADD_CO_U32 LowA, LowB):$low, (V_ADDC_CO_U32 HighA, HighB, (second $low)))>;
def : Pat<(sub i64:$a, $b), (join_halves (V_SUB_CO_U32 LowA, LowB):$low, (V_SUBB_CO_U32 HighA, HighB, (second $low)))>;
def : Pat<(and i64:$a, $b), (join_halves (V_AND_B32 LowA, LowB), (V_AND_B32 HighA, HighB))>;
def : Pat<(or i64:$a, $b), (join_halves (V_OR_B32 LowA, LowB), (V_OR_B32 HighA, HighB))>;
def : Pat<(xor i64:$a, $b), (join_halves (V_XOR_B32 LowA, LowB), (V_XOR_B32 HighA, HighB))>;

// Products.
multiclass WideProduct<Operation wide, Operation high, Operation extend, Instruction mad, int farthest> {
  defvar halves = (join_halves (mul $a, $b), (high $a, $b));
  let where = [Before<GFX7>] in
    def : Expand<(wide $a, $b), halves>;
  def : Expand<(wide $a, $b), halves, [(isUniform $root)]>;
  def : Pat<(wide $a, $b), (mad $a, $b, 0)>;
  def : Pat<(add (wide $a, $b), $c), (mad $a, $b, $c)>;
  // An address in one instruction.
  let absorbsShared = true in {
    def : Pat<(add (shl (i64 (extend i32:$a)), (i32 constant:$n)), $c), (mad $a, (shl (i32 1), $n), $c),
              [(within $n, 0, farthest), (unless (isScalar $a))]>;
    def : Pat<(add (i64 (extend i32:$a)), $c), (mad $a, 1, $c), [(isScalar $c), (unless (isScalar $a))]>;
  }
}
defm : WideProduct<wide_umul, umulh, zext, V_MAD_U64_U32, 31>;
defm : WideProduct<wide_smul, smulh, sext, V_MAD_I64_I32, 30>;

multiclass ShortProduct<Guard fits, Instruction product, Instruction mad> {
  def : Pat<(mul i32:$a, $b), (product $a, $b), [(fits $a, 24), (fits $b, 24)]>;
  def : Pat<(add (mul i32:$a, $b), $c), (mad $a, $b, $c), [(fits $a, 24), (fits $b, 24)]>;
}
defm : ShortProduct<fitsUnsigned, V_MUL_U32_U24, V_MAD_U32_U24>;
defm : ShortProduct<fitsSigned, V_MUL_I32_I24, V_MAD_I32_I24>;

// The hardware masks a shift's amount by itself.
foreach type = [i32, i64] in
  foreach pair = [[shl, shl_masked], [lshr, lshr_masked], [ashr, ashr_masked]] in
    def : Expand<!setdagop((? type:$a, (and i32:$n, !sub(type.width, 1))), pair[0]), !setdagop((? $a, $n), pair[1])> {
      let priority = -1;
    }

// Bit fields.
defvar Field = (and (lshr i32:$a, (i32 constant:$from)), constant:$mask);
def : Pat<Field, (V_BFE_U32 $a, $from, $width), [(lowMask $mask, $width), (fitsUnsigned $mask, 31)]>;
def : Pat<Field, (S_BFE_U32 $a, (or $from, (shl $width, 16))), [(lowMask $mask, $width)]>;
defvar SignedField = (ashr (shl i32:$a, (i32 constant:$spare)), $spare);
def : Pat<SignedField, (V_BFE_I32 $a, 0, (sub 32, $spare)), [(within $spare, 1, 31)]>;
def : Pat<SignedField, (S_BFE_I32 $a, (shl (sub 32, $spare), 16))>;
def : Pat<(or (and i32:$mask, $a), (and (xor $mask, -1), $b)), (V_BFI_B32 $mask, $a, $b)>;
def : Pat<(xor (and (xor i32:$a, $b), $mask), $b), (V_BFI_B32 $mask, $a, $b)>;

def : Expand<(fshl i32:$a, $b, constant:$n), (fshr $a, $b, (sub 32, $n)), [(within $n, 1, 31)]>;
def : Expand<(fshl i32:$a, $a, $n), (fshr $a, $a, (sub 0, $n))>;
def : Expand<(fshl i32:$a, $b, $n), (fshr (lshr $a, 1), (fshr $a, $b, 1), (xor $n, -1))>;
def : Pat<(fshr i32:$a, $b, constant:$n), (i32 (trunc (S_LSHR_B64 (join_halves $b, $a), (and $n, 31))))>;
def : Pat<(fshr i32:$a, $b, $n), (i32 (trunc (S_LSHR_B64 (join_halves $b, $a), (S_AND_B32 $n, 31))))>;
// The bits that count are an inline constant. From gfx11 LLVM's assembler refuses a literal of over 16 bits here.
def : Pat<(fshr i32:$a, $b, constant:$n), (V_ALIGNBIT_B32 $a, $b, (and $n, 31))>;
def : Pat<(amdgcn_alignbyte $a, $b, constant:$n), (V_ALIGNBYTE_B32 $a, $b, (and $n, 3))>;

// A search that finds nothing gives -1.
def : Expand<(ctlz i32:$a), (umin (first_one_from_top $a), 32)>;
def : Expand<(cttz i32:$a), (umin (first_one_from_bottom $a), 32)>;
def : Pat<(ctpop i32:$a), (V_BCNT_U32_B32 $a, 0)>;

let where = [Since<GFX8>] in
  def : Expand<(bswap i32:$a), (amdgcn_perm 0, $a, 0x00010203)>;
def : Expand<(bswap i32:$a), (bit_select 0x00ff00ff, (fshr $a, $a, 24), (fshr $a, $a, 8))>;

def : Pat<(abs i32:$a), (V_MAX_I32 $a, (V_SUB_U32 0, $a))>;
def : Pat<(abs i32:$a), (V_MAX_I32 $a, (V_SUB_CO_U32 0, $a))>;
