// Division, square roots, exponentials, logarithms, sines and cosines, from the hardware's approximations.
// Those are good to 1 ulp in f32, but take and give no denormals.

defvar Approximately = [(mayApproximate $root)];
defvar Flushing = (unless (keepsDenormals));

// Approximations that give the largest number, or zero, in place of an infinity.
let trapClass = FloatTrap in {
  def amdgcn_rsq_clamp : Operation<AnyFloat, Float1>, Amdgcn<"rsq.clamp">;
  def amdgcn_log_clamp : Operation<AnyFloat, Float1>, Amdgcn<"log.clamp">;
  def amdgcn_rcp_legacy : Operation<f32, [f32]>, Amdgcn<"rcp.legacy">;
  def amdgcn_rsq_legacy : Operation<f32, [f32]>, Amdgcn<"rsq.legacy">;
  def amdgcn_fdiv_fast : Operation<f32, [f32, f32]>, Amdgcn<"fdiv.fast">;
}
def : Expand<(amdgcn_rsq_clamp f32:$a), (replace_infinity (amdgcn_rsq $a), 0x7f7fffff)>;
def : Expand<(amdgcn_rsq_clamp f64:$a), (replace_infinity (amdgcn_rsq $a), 0x7fefffffffffffff)>;
def : Expand<(amdgcn_log_clamp f32:$a), (replace_infinity (amdgcn_log $a), 0x7f7fffff)>;
def : Expand<(amdgcn_rcp_legacy $a), (replace_infinity (amdgcn_rcp $a), 0)>;
def : Expand<(amdgcn_rsq_legacy $a), (replace_infinity (amdgcn_rsq $a), 0)>;
// A denominator above 2^96 is scaled by 2^-32, so that its inverse is no denormal.
def : Expand<(amdgcn_fdiv_fast $a, $b),
             (fmul (select (fcmp_ogt (fabs $b), 0x6f800000), (f32 0x2f800000), "1.0"):$scale,
                   (fmul $a, (amdgcn_rcp (fmul $b, $scale))))>;

// Division, correctly rounded: Newton steps on operands that v_div_scale has moved away from the ends of the range.
// The steps need denormals.
defvar Negated = (NEG 1);
def : Pat<(fdiv f32:$a, $b),
  (V_DIV_FIXUP_F32
    (V_DIV_FMAS_F32
      (V_FMA_F32 (V_DIV_SCALE_F32 $b, $b, $a):$d,
                 (V_FMA_F32
                   (V_FMA_F32 $d,
                              (V_MUL_F32 (V_DIV_SCALE_F32 $a, $b, $a):$n,
                                         (V_FMA_F32 (V_FMA_F32 $d, (V_RCP_F32 $d):$r0, (f32 "1.0"), Negated),
                                                    $r0, $r0):$r):$q0,
                              $n, Negated),
                   $r, $q0):$q,
                 $n, Negated),
      $r, $q, (VCC (second $n))),
    $b, $a)>;

class DoubleDivision<dag wasScaled> : Pat<(fdiv f64:$a, $b),
  (V_DIV_FIXUP_F64
    (V_DIV_FMAS_F64
      (V_FMA_F64 (V_DIV_SCALE_F64 $b, $b, $a):$d,
                 (V_MUL_F64 (V_DIV_SCALE_F64 $a, $b, $a):$n,
                            (V_FMA_F64 (V_FMA_F64 $d,
                                                  (V_FMA_F64 (V_FMA_F64 $d, (V_RCP_F64 $d):$r0, (f64 "1.0"), Negated),
                                                             $r0, $r0):$r1,
                                                  (f64 "1.0"), Negated),
                                       $r1, $r1):$r):$q,
                 $n, Negated),
      $r, $q, (VCC wasScaled)),
    $b, $a)>;
let where = [Since<GFX7>] in
  def : DoubleDivision<(second $n)>;
// On gfx6 that flag cannot be trusted, so see whether just one operand was changed.
let where = [Before<GFX7>] in
  def : DoubleDivision<(S_XOR_B64 (V_CMP_EQ_U32 (high_half (bitcast $a)), (high_half (bitcast $n))),
                                  (V_CMP_EQ_U32 (high_half (bitcast $b)), (high_half (bitcast $d))))>;

// Steps of it, for a library that does the others itself. The flag says to scale the numerator, not the denominator.
def amdgcn_div_scale : Operation<AnyFloat, [AnyFloat, AnyFloat, i1]>, Amdgcn<"div.scale">;
def amdgcn_div_scale_flag : Operation<i1, [AnyFloat, AnyFloat, i1]>, Amdgcn<"div.scale">;
foreach type = [f32, f64] in
  foreach numerator = [0, 1] in {
    defvar scale = !cast<Instruction>("V_DIV_SCALE_F" # type.width);
    defvar scaled = !if(numerator, (scale $a, $b, $a), (scale $b, $b, $a));
    def : Pat<(amdgcn_div_scale type:$a, $b, numerator), scaled>;
    def : Pat<(amdgcn_div_scale_flag type:$a, $b, numerator), (second scaled)>;
  }
def : Pat<(amdgcn_div_fmas f32:$a, $b, $c, $scaled), (V_DIV_FMAS_F32 $a, $b, $c, (VCC $scaled))>;
def : Pat<(amdgcn_div_fmas f64:$a, $b, $c, $scaled), (V_DIV_FMAS_F64 $a, $b, $c, (VCC $scaled))>;

// A function that flushes takes the steps in f64, which needs neither scaling nor a change of mode.
defvar SharpInverse = (fma (fma (fneg (f64 (fpext $b)):$d), (amdgcn_rcp $d):$r0, "1.0"), $r0, $r0);
def : Expand<(fdiv f32:$a, $b),
             (amdgcn_div_fixup (fptrunc (fma (fma (fneg (fmul SharpInverse:$r, (f64 (fpext $a)):$n):$q), $d, $n),
                                             $r, $q)), $b, $a), [Flushing]>;

let priority = 1 in {
  // A huge divisor's reciprocal would be flushed.
  def : Expand<(fdiv f32:$a, $b),
               (fmul (select (fcmp_ogt (fabs $b), 0x6f800000), (f32 0x2f800000), "1.0"):$scale,
                     (fmul $a, (rcp (fmul $b, $scale)))), [(allowsTwoAndAHalfUlp $root), Flushing]>;
  def : Expand<(fdiv f32:$a, $b),
               (ldexp (fmul (frexp_mantissa $a), (rcp (frexp_mantissa $b))),
                      (sub (i32 (frexp_exponent $a)), (frexp_exponent $b))), [(allowsTwoAndAHalfUlp $root)]>;
  def : Expand<(fdiv (f32 "1.0"), $b), (rcp $b), [(allowsOneUlp $root), Flushing]>;
}
let priority = 2 in
  def : Expand<(fdiv f32:$a, $b), (fmul $a, (rcp $b)), Approximately>;

// Square roots. A small operand is scaled by an even power of two. Zeros and +infinity are their own roots.
defvar OwnRoot = 0x260;
defvar ScaledUp = (select (fcmp_olt $a, 0x21800000):$small, (fmul $a, 0x5f800000), $a);
class ScaledDown<dag root> { dag value = (select $small, (fmul root:$scaled, 0x2f800000), $scaled); }

// The right root is the estimate or a neighbour, and the signs of two exact residues say which.
defvar Neighbour = (select (fcmp_ogt (fma (fneg (f32 (bitcast (add (i32 (bitcast (amdgcn_sqrt $x):$s)):$bits, 1))):$up),
                                          $s, $x), "0.0"),
                           $up,
                           (select (fcmp_ole (fma (fneg (f32 (bitcast (add $bits, -1))):$down), $s, $x), "0.0"),
                                   $down, $s));
def : Expand<(sqrt f32:$a), (select (is_fpclass ScaledUp:$x, OwnRoot), $x, ScaledDown<Neighbour>.value)>;
let priority = 1 in {
  def : Expand<(sqrt f32:$a), (amdgcn_sqrt $a), Approximately>;
  def : Expand<(sqrt f32:$a), (amdgcn_sqrt $a), [(allowsOneUlp $root), Flushing]>;
  def : Expand<(sqrt f32:$a), (ldexp (amdgcn_sqrt ScaledUp), (select $small, (i32 -32), 0)), [(allowsOneUlp $root)]>;
}

// Goldschmidt's iteration: $g tends to the root, and $h to half its reciprocal.
defvar FirstRoot = (fma (fma (fneg (fmul (amdgcn_rsq $x):$y, "0.5"):$h0), (fmul $x, $y):$g0, "0.5"):$e, $g0, $g0);
defvar SecondRoot = (fma (fma (fneg FirstRoot:$g1), $g1, $x), (fma $h0, $e, $h0):$h, $g1);
def : Expand<(sqrt f64:$a),
             (select (is_fpclass (ldexp $a, (select (fcmp_olt $a, 0x1000000000000000):$small, (i32 256), 0)):$x, OwnRoot),
                     $x,
                     (ldexp (fma (fma (fneg SecondRoot:$g2), $g2, $x), $h, $g2), (select $small, (i32 -128), 0)))>;

def : Expand<(exp2 f32:$a), (amdgcn_exp2 $a), [Flushing]>;
def : Expand<(exp2 f32:$a), (amdgcn_exp2 $a), Approximately>;
def : Expand<(exp2 f32:$a),
             (ldexp (amdgcn_exp2 (fadd $a, (select (fcmp_olt $a, "-126.0"):$small, (f32 "64.0"), "0.0"))),
                    (select $small, (i32 -64), 0))>;

def : Expand<(log2 f32:$a), (amdgcn_log $a), [Flushing]>;
def : Expand<(log2 f32:$a), (amdgcn_log $a), Approximately>;
def : Expand<(log2 f32:$a),
             (fsub (amdgcn_log (ldexp $a, (select (fcmp_olt $a, 0x00800000):$small, (i32 32), 0))),
                   (select $small, "32.0", "0.0"))>;

// Other bases. The factor is the sum of two floats, `high` and `low`, and the product is kept in two as well.
multiclass Exponential<Operation op, int high, int low> {
  def : Expand<(op f32:$a), (exp2 (fmul $a, high)), Approximately>;
  defvar fraction = (fadd (fsub (fmul $a, high):$product, (roundeven $product):$whole),
                          (fma $a, low, (fma $a, high, (fneg $product))));
  def : Expand<(op f32:$a),
               (select (fcmp_olt $a, "-128.0"), "0.0",
                       (select (fcmp_ogt $a, "128.0"), "inf", (ldexp (amdgcn_exp2 fraction), (i32 (fptosi $whole)))))>;
}
defm : Exponential<exp, 0x3fb8aa3b, 0x32a5705f>;
defm : Exponential<exp10, 0x40549a78, 0x33979a37>;

multiclass Logarithm<Operation op, int high, int low> {
  def : Expand<(op f32:$a), (fmul (log2 $a), high), Approximately>;
  def : Expand<(op f32:$a),
               (select (fcmp_olt (fabs (log2 $a):$y), "inf"),
                       (fadd (fmul $y, high):$product, (fma $y, low, (fma $y, high, (fneg $product)))), $y)>;
}
defm : Logarithm<log, 0x3f317217, 0x3377d1cf>;
defm : Logarithm<log10, 0x3e9a209a, 0x3284fbcf>;

// The hardware takes turns, and only a few hundred of them.
defvar Turns = (fsub (fmul $a, 0x3e22f983):$turns, (roundeven $turns));
def : Expand<(sin f32:$a), (amdgcn_sin Turns)>;
def : Expand<(cos f32:$a), (amdgcn_cos Turns)>;
