// Float arithmetic and conversions.

def : AlwaysFlushes;

def : Pat<(fneg f32:$a), (MOV $a, (NEG 1))>;
def : Pat<(fabs f32:$a), (MOV $a, (ABS 1))>;
def : Pat<(copysign f32:$a, $b), (BFI_INT 0x7fffffff, $a, $b)>;
def : Pat<(canonicalize f32:$a), (MUL_IEEE $a, (f32 "1.0"))>;
def : Pat<(fsub f32:$a, $b), (ADD $a, $b, (NEG 0b10))>;

// The multiply-add rounds twice, so it changes nothing.
def : Expand<(fmuladd f32:$a, $b, $c), (fmad $a, $b, $c)>;
def : Pat<(fadd (fmul f32:$a, $b), $c), (MULADD_IEEE $a, $b, $c)>;
def : Pat<(fsub (fmul f32:$a, $b), $c), (MULADD_IEEE $a, $b, $c, (NEG 0b100))>;
def : Pat<(fsub $c, (fmul f32:$a, $b)), (MULADD_IEEE $a, $b, $c, (NEG 0b001))>;

defm : RoundAwayExpansion<f32>;
defm : NanPropagatingExpansions<f32>;
def : Expand<(minimumnum f32:$a, $b), (minnum $a, $b)>;
def : Expand<(maximumnum f32:$a, $b), (maxnum $a, $b)>;

def : Expand<(f32 (uitofp i1:$c)), (select $c, "1.0", "0.0")>;
def : Expand<(f32 (sitofp i1:$c)), (select $c, "-1.0", "0.0")>;

// A whole number converts the same in any slot.
multiclass ToInteger<Operation op, Instruction convert> {
  def : Pat<(i32 (op f32:$a)), (convert (TRUNC $a))>;
  let absorbsShared = true in
    def : Pat<(i32 (op (ftrunc f32:$a):$whole)), (convert $whole)>;
}
defm : ToInteger<fptosi, FLT_TO_INT>;
defm : ToInteger<fptoui, FLT_TO_UINT>;
def : Expand<(i32 (fptoui_sat f32:$a)), (select (fcmp_oge $a, "4294967296.0"), -1, (fptoui (maxnum $a, "0.0")))>;
def : Expand<(i32 (fptosi_sat f32:$a)),
             (select (fcmp_oge $a, "2147483648.0"), 0x7fffffff,
                     (select (fcmp_une $a, $a), 0, (fptosi (maxnum $a, "-2147483648.0"))))>;

// Functions. The hardware's are approximations.
defvar Roughly = [(mayApproximate $root)];
def : Expand<(exp2 f32:$a), (approx_exp2 $a)>;
def : Expand<(log2 f32:$a), (approx_log2 $a)>;
def : Expand<(exp f32:$a), (approx_exp2 (fmul $a, "1.4426950408889634")), Roughly>;
def : Expand<(log f32:$a), (fmul (approx_log2 $a), "0.6931471805599453"), Roughly>;
defvar Turns = (fadd (fract (fmad $a, "0.15915494309189535", "0.5")), "-0.5");
def : Expand<(sin f32:$a), (sin_turns Turns), Roughly>;
def : Expand<(cos f32:$a), (cos_turns Turns), Roughly>;
def : Expand<(sqrt f32:$a), (approx_sqrt $a), Roughly>;
def : Expand<(sqrt f32:$a), (approx_sqrt $a), [(allowsOneUlp $root)]>;
def : Expand<(sqrt f32:$a), (approx_sqrt $a), [(allowsTwoAndAHalfUlp $root)]>;
def : Expand<(fdiv f32:$a, $b), (fmul $a, (rcp $b)), Roughly>;
// The reciprocal of a huge divisor would be flushed, so that one is scaled by 2^-32.
def : Expand<(fdiv f32:$a, $b),
             (fmul (select (fcmp_ogt (fabs $b), 0x6f800000), (f32 0x2f800000), "1.0"):$scale,
                   (fmul $a, (rcp (fmul $b, $scale)))), [(allowsTwoAndAHalfUlp $root)]>;

// With no fused multiply-add, roots and quotients are rounded correctly by their integer remainders.
class Fields<dag value> {
  dag image = (i32 (bitcast value));
  dag exponent = (and (lshr image, 23), 255);
  dag significand = (or (and image, 0x7fffff), 0x800000);
  dag isNormal = (icmp_ult (sub exponent, 1), 254);
}
defvar A = Fields<(same $a)>;
defvar B = Fields<(same $b)>;

// The estimate is within 1 ulp. Below a power of two, the next float is only half as far away.
defvar Root = Fields<(same $root_estimate)>;
defvar RootRemainder = (sub (shl_masked A.significand, (sub (add A.exponent, 150), (shl Root.exponent, 1))),
                            (mul Root.significand:$digits, $digits));
def : Expand<(sqrt f32:$a),
             (bitcast (add (i32 (bitcast (approx_sqrt $a):$root_estimate)),
                           (select (icmp_ult (sub A.image, 0x800000), 0x7f000000),
                                   (select (icmp_sgt RootRemainder:$rest, $digits), 1,
                                           (sext (icmp_sle $rest, (sub 0, (select (icmp_eq $digits, 0x800000),
                                                                                  0x400000, $digits))))), 0)))>;

// The first 25 bits of $a / $b, for significands with $b <= $a < 2 * $b. The estimate is up to 16 too low.
def quotient_digits : Operation<i32, [i32, i32]>;
def : Expand<(quotient_digits $a, $b),
             (add (sub (fptoui (fmul (fmul (f32 (uitofp $a)), "16777216.0"), (rcp (uitofp $b)))), 8):$estimate,
                  (udiv (sub (shl $a, 24), (mul $estimate, $b)), $b))>;

// The bits of a quotient of normal numbers, less its sign. It is never half way between two floats.
def quotient_size : Operation<i32, [f32, f32]>;
defvar Digits = (quotient_digits (shl A.significand:$top, (i32 (zext (icmp_ult $top, B.significand:$bottom))):$short),
                                 $bottom);
def : Expand<(quotient_size $a, $b),
             (select (icmp_ult (add (lshr (add Digits, 1), 1),
                                    (shl (smin (smax (add (sub (sub A.exponent, B.exponent), $short), 126), -1), 254),
                                         23)):$size, 0x800000), 0, (umin $size, 0x7f800000))>;
def : Expand<(fdiv f32:$a, $b),
             (select (and A.isNormal, B.isNormal:$plain),
                     (bitcast (bit_select 0x7fffffff, (quotient_size $a, $b), (xor A.image, B.image))),
                     (fmul $a, (rcp (select $plain, (copysign "1.0", $b), $b))))>;
