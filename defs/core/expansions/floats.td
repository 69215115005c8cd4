// Float operations in terms of plainer ones.

defvar WideA = (f32 (fpext $a));
defvar WideB = (f32 (fpext $b));

// An inexact result gets an odd last bit, so that rounding it again gives what rounding once would.
def fptrunc_to_odd : Operation<f32, [f64]>;

// A 16-bit format's operations, done in f32 and rounded after each. That is exact for those that round correctly,
// as an f32 has more than twice the precision.
multiclass PromotedUnary<Type type, list<Operation> ops> {
  foreach op = ops in
    def : Expand<(op type:$a), (fptrunc (op WideA))>;
}
multiclass PromotedBinary<Type type, list<Operation> ops> {
  foreach op = ops in
    def : Expand<(op type:$a, $b), (fptrunc (op WideA, WideB))>;
}

// $a * $b + $c, for the range of a bf16. A term too small to change the product in an f64 still breaks a tie.
defvar BrainSum = (select (and (fcmp_oeq (fadd (fmul (f64 (fpext $a)), (fpext $b)):$product, (fpext $c):$term):$sum,
                                         $product),
                               (fcmp_one $term, "0.0")),
                          (fmul $product, (select (fcmp_ogt (fmul $product, $term), "0.0"), "1.000000001", "0.999999999")),
                          $sum);

// The arithmetic that some machines have for 16 bits.
multiclass PromotedArithmetic<Type type> {
  defm : PromotedUnary<type, [floor, ceil, ftrunc, roundeven, canonicalize]>;
  defm : PromotedBinary<type, [fadd, fsub, fmul, minnum, maxnum]>;
  foreach op = [fcmp_oeq, fcmp_one, fcmp_ueq, fcmp_une, fcmp_olt, fcmp_ole, fcmp_ogt, fcmp_oge,
                fcmp_ult, fcmp_ule, fcmp_ugt, fcmp_uge, fcmp_ord, fcmp_uno] in
    def : Expand<(op type:$a, $b), (op WideA, WideB)>;
  // A fused sum needs more room than that.
  def : Expand<(fma type:$a, $b, $c),
               !if(!eq(type, bf16), (fptrunc BrainSum), (fptrunc (fma (f64 (fpext $a)), (fpext $b), (fpext $c))))>;
  def : Expand<(fmuladd type:$a, $b, $c), (fadd (fmul $a, $b), $c)>;
  // The sign is changed after widening, where an instruction may do it for nothing.
  foreach op = [fneg, fabs] in
    def : Expand<(f32 (fpext (op type:$a))), (op WideA)>;
}

// Everything else on 16 bits.
multiclass PromotedFunctions<Type type> {
  defm : PromotedUnary<type, [sqrt, round, exp, exp2, exp10, log, log2, log10, sin, cos, frexp_mantissa]>;
  defm : PromotedBinary<type, [fdiv, minimum, maximum, minimumnum, maximumnum]>;
  def : Expand<(ldexp type:$a, i32:$n), (fptrunc (ldexp WideA, $n))>;
  def : Expand<(i32 (frexp_exponent type:$a)), (frexp_exponent WideA)>;
  def : Expand<(f64 (fpext type:$a)), (fpext WideA)>;
  def : Expand<(type (fptrunc f64:$a)), (fptrunc (f32 (fptrunc_to_odd $a)))>;
  foreach integer = [i32, i64] in
    foreach op = [fptoui, fptosi, fptoui_sat, fptosi_sat] in
      def : Expand<(integer (op type:$a)), (op WideA)>;
}

multiclass RoundToOdd {
  defvar isFinal = (or (fcmp_ueq (f64 (fpext (f32 (fptrunc $a)):$near)):$back, $a),
                       (icmp_ne (and (i32 (bitcast $near)):$bits, 1), 0));
  def : Expand<(fptrunc_to_odd $a),
               (bitcast (select isFinal, $bits, (add $bits, (select (fcmp_ogt (fabs $a), (fabs $back)), 1, -1))))>;
}

// A bf16 is the high half of an f32.
multiclass BrainFloatConversions {
  def : Expand<(f32 (fpext bf16:$a)), (bitcast (shl (i32 (zext (i16 (bitcast $a)))), 16))>;
  defvar word = (i32 (bitcast $a));
  def : Expand<(bf16 (fptrunc f32:$a)),
               (bitcast (i16 (trunc (lshr (select (fcmp_uno $a, $a), (or word, 0x400000),
                                                  (add (add word, 0x7fff), (and (lshr word, 16), 1))), 16))))>;
}

// Adding 2^52 leaves no bit for a fraction.
multiclass DoubleRoundingExpansions {
  def : Expand<(roundeven f64:$a),
               (select (fcmp_olt (fabs $a), "4503599627370496.0"),
                       (copysign (fadd (fadd (fabs $a), "4503599627370496.0"), "-4503599627370496.0"), $a), $a)>;
  def : Expand<(floor f64:$a), (select (fcmp_ogt (roundeven $a):$near, $a), (fadd $near, "-1.0"), $near)>;
  def : Expand<(ceil f64:$a), (fneg (floor (fneg $a)))>;
  def : Expand<(ftrunc f64:$a), (copysign (floor (fabs $a)), $a)>;
}

multiclass RoundAwayExpansion<Type type> {
  def : Expand<(round type:$a),
               (fadd (ftrunc $a):$whole,
                     (copysign (select (fcmp_oge (fabs (fsub $a, $whole)), "0.5"), (type "1.0"), "0.0"), $a))>;
}

// For a machine whose minnum and maxnum put -0 below +0.
multiclass NanPropagatingExpansions<Type type> {
  def : Expand<(minimum type:$a, $b), (select (fcmp_uno $a, $b), "NaN", (minnum $a, $b))>;
  def : Expand<(maximum type:$a, $b), (select (fcmp_uno $a, $b), "NaN", (maxnum $a, $b))>;
}

// Conversions of 64-bit integers, from those of words.
multiclass LongConversions {
  def : Expand<(f64 (uitofp i64:$a)), (fadd (ldexp (f64 (uitofp HighA)), 32), (uitofp LowA))>;
  def : Expand<(f64 (sitofp i64:$a)), (fadd (ldexp (f64 (sitofp HighA)), 32), (uitofp LowA))>;
  // The top 32 bits, with any set bit below them kept in the last, round as the whole would.
  def : Expand<(f32 (uitofp i64:$a)),
               (ldexp (uitofp (or (high_half (shl $a, (ctlz HighA):$spare):$top), (umin (i32 (trunc $top)), 1))),
                      (sub 32, $spare))>;
  def : Expand<(f32 (sitofp i64:$a)), (copysign (uitofp (abs $a)), (bitcast HighA))>;

  foreach type = [f32, f64] in {
    defvar high = (floor (fmul (ftrunc $a):$whole, "2.3283064365386963e-10"));
    defvar low = (i32 (fptoui (fma high:$high, "-4294967296.0", $whole)));
    def : Expand<(i64 (fptoui type:$a)), (join_halves low, (fptoui $high))>;
    // The low word of a negative number may have more bits than an f32.
    def : Expand<(i64 (fptosi type:$a)),
                 !if(!eq(type, f64), (join_halves low, (fptosi $high)),
                     (sub (xor (fptoui (fabs $a)), (sext (ashr (i32 (bitcast $a)), 31)):$sign), $sign))>;

    def : Expand<(i64 (fptoui_sat type:$a)),
                 (select (fcmp_oge $a, "18446744073709551616.0"), -1, (select (fcmp_ogt $a, "0.0"), (fptoui $a), 0))>;
    def : Expand<(i64 (fptosi_sat type:$a)),
                 (select (fcmp_oge $a, "9223372036854775808.0"), 0x7fffffffffffffff,
                         (select (fcmp_olt $a, "-9223372036854775808.0"), !shl(1, 63),
                                 (select (fcmp_uno $a, $a), 0, (fptosi $a))))>;
  }
}

multiclass IntegerToFloatExpansions {
  foreach type = [f16, bf16, f32, f64] in {
    def : Expand<(type (uitofp i1:$c)), (select $c, "1.0", "0.0")>;
    def : Expand<(type (sitofp i1:$c)), (select $c, "-1.0", "0.0")>;
  }
  foreach op = [uitofp, sitofp] in {
    // What an f32 cannot hold exactly overflows an f16 anyway.
    foreach integer = [i32, i64] in
      def : Expand<(f16 (op integer:$a)), (fptrunc (f32 (op $a)))>;
    def : Expand<(bf16 (op i32:$a)), (fptrunc (f64 (op $a)))>;
    // The bits that an f64 has no room for only set the lowest one that it has.
    defvar size = !if(!eq(op, sitofp), (abs $a), (same $a));
    defvar rounded = (and (or $a, (add (and $a, 0x7ff), 0x7ff)), -2048);
    def : Expand<(bf16 (op i64:$a)), (fptrunc (f64 (op (select (icmp_ult size, !shl(1, 53)), $a, rounded))))>;
  }
}
