// Float arithmetic and conversions.

defm : LongConversions;
defm : IntegerToFloatExpansions;
defm : RoundToOdd;

let priority = -1 in {
  defm : BrainFloatConversions;
  defm : PromotedFunctions<f16>;
  defm : PromotedFunctions<bf16>;
}
defm : PromotedArithmetic<bf16>;
let where = [Lacking<FeatureInsts16Bit>] in
  defm : PromotedArithmetic<f16>;

let where = [Before<GFX7>] in
  defm : DoubleRoundingExpansions;

foreach type = [f32, f64] in {
  defm : RoundAwayExpansion<type>;
  let where = [Before<GFX12>] in
    defm : NanPropagatingExpansions<type>;
  // A signalling NaN would make the result a NaN.
  def : Expand<(minimumnum type:$a, $b), (minnum (canonicalize $a), (canonicalize $b))>;
  def : Expand<(maximumnum type:$a, $b), (maxnum (canonicalize $a), (canonicalize $b))>;

  // gfx6 gives junk for an infinity or a NaN.
  let where = [Before<GFX7>] in {
    defvar isFinite = (fcmp_olt (fabs $a), "inf");
    def : Expand<(frexp_mantissa type:$a), (select isFinite, (amdgcn_frexp_mant $a), $a)>;
    def : Expand<(i32 (frexp_exponent type:$a)), (select isFinite, (amdgcn_frexp_exp $a), 0)>;
  }
}

def : Pat<(canonicalize f16:$a), (V_MUL_F16 (f16 "1.0"), $a)>;
def : Pat<(canonicalize f32:$a), (V_MUL_F32 (f32 "1.0"), $a)>;
def : Pat<(canonicalize f64:$a), (V_MUL_F64 (f64 "1.0"), $a)>;
def : Pat<(fsub f64:$a, $b), (V_ADD_F64 $a, $b, (NEG 0b10))>;

// Signs, where no operand's modifier takes them.
multiclass SignPatterns<dag source, Instruction scalar, Instruction vector, bit keepsRest> {
  foreach type = [f16, bf16, f32, f64] in {
    defvar sign = !shl(1, !if(!eq(type.width, 16), 15, 31));
    defvar mask = !if(keepsRest, !sub(sign, 1), sign);
    defvar long = (i64 (bitcast $a));
    foreach op = [scalar, vector] in
      def : Pat<(type source),
                !if(!eq(type, f64), (join_halves (trunc long), (op mask, (high_half long))), (op mask, $a))>;
  }
}
defm : SignPatterns<(fneg $a), S_XOR_B32, V_XOR_B32, false>;
defm : SignPatterns<(fabs $a), S_AND_B32, V_AND_B32, true>;
defm : SignPatterns<(fneg (fabs $a)), S_OR_B32, V_OR_B32, false>;

foreach type = [f16, bf16] in
  def : Pat<(copysign type:$a, $b), (V_BFI_B32 0x7fff, $a, $b)>;
def : Pat<(copysign f32:$a, $b), (V_BFI_B32 0x7fffffff, $a, $b)>;
def : Expand<(copysign f64:$a, $b),
             (bitcast (join_halves (trunc (i64 (bitcast $a)):$bits),
                                   (bit_select 0x7fffffff, (high_half $bits), (high_half (bitcast $b)))))>;

def : Pat<(i32 (amdgcn_frexp_exp f16:$a)), (V_BFE_I32 (V_FREXP_EXP_I16_F16 $a), 0, 16)>;

// Classes. Without instructions for it, a 16-bit float becomes an f32 of the same class.
def : Pat<(is_fpclass f16:$a, $classes), (V_CMP_CLASS_F16 $a, $classes)>;
def : Pat<(amdgcn_class f16:$a, $classes), (V_CMP_CLASS_F16 $a, $classes)>;
def : Expand<(is_fpclass bf16:$a, $classes),
             (is_fpclass (f32 (bitcast (shl (i32 (zext (i16 (bitcast $a)))), 16))), $classes)>;
let where = [Lacking<FeatureInsts16Bit>] in
  def : Expand<(is_fpclass f16:$a, $classes),
               (is_fpclass (f32 (bitcast (or (or (shl (and (i32 (zext (i16 (bitcast $a)))):$bits, 0x8000), 16),
                                                 (shl (and $bits, 0x7fff):$size, 13)),
                                             (select (icmp_uge $size, 0x7c00), 0x70000000, 0)))), $classes)>;

// A multiply-add that may be fused is, where that is as fast.
def : Expand<(fmuladd f64:$a, $b, $c), (fma $a, $b, $c)>;
let where = [Having<FeatureInsts16Bit>] in
  def : Expand<(fmuladd f16:$a, $b, $c), (fma $a, $b, $c)>;
let where = [Having<FeatureFastFmaf>], priority = 1 in
  def : Expand<(fmuladd f32:$a, $b, $c), (fma $a, $b, $c)>;
def : Expand<(fmuladd f32:$a, $b, $c), (fadd (fmul $a, $b), $c)>;

multiclass Fused<Type type, Instruction mad, list<dag> guards> {
  def : Pat<(fadd (fmul type:$a, $b):$product, $c), (mad $a, $b, $c), guards>;
  def : Pat<(fsub (fmul type:$a, $b):$product, $c), (mad $a, $b, $c, (NEG 0b100)), guards>;
  def : Pat<(fsub $c, (fmul type:$a, $b):$product), (mad $a, $b, $c, (NEG 0b001)), guards>;
}
defvar Contracts = [(mayContract $root), (mayContract $product)];
defm : Fused<f16, V_FMA_F16, Contracts>;
defm : Fused<f64, V_FMA_F64, Contracts>;
let where = [Having<FeatureFastFmaf>] in
  defm : Fused<f32, V_FMA_F32, Contracts>;
// v_mad_f32 rounds twice, so where denormals are flushed anyway it changes nothing.
def flushesDenormals : DenormalGuard<false>;
defm : Fused<f32, V_MAD_F32, [(flushesDenormals)]>;

def : Pat<(f32 (uitofp (and (lshr i32:$a, 8), 255))), (V_CVT_F32_UBYTE1 $a)>;
def : Pat<(f32 (uitofp (and (lshr i32:$a, 16), 255))), (V_CVT_F32_UBYTE2 $a)>;
def : Pat<(f32 (uitofp (lshr i32:$a, 24))), (V_CVT_F32_UBYTE3 $a)>;
def : Pat<(f32 (uitofp (and i32:$a, 255))), (V_CVT_F32_UBYTE0 $a)>;
