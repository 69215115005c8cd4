// Integer division, for machines that have a float reciprocal and no divider.

// The multiply-add of the narrow division, which each target expands by its mode and its instructions.
// Its operands are whole numbers and its result is exact, so any kind will do.
def division_mad : Operation<f32, [f32, f32, f32]>;

// A copy that tells the target that a uniform value is about to be used as an integer again.
def back_to_integer : Composite<i32, [i32], (or $a, 0)>;

// The truncated float quotient is right, or one too near zero, which the remainder shows.
//
// It is never too far from zero up to 22 unsigned or 23 signed bits. At 23 unsigned bits it can be if the reciprocal
// is off by the 1 ulp that it may be, and at 24 even with an exact one: 12582914 / 3 comes out one too high.
defvar NarrowUnsignedBits = 22;
defvar NarrowSignedBits = 23;

class NarrowQuotient<Operation toFloat, Operation toInteger, dag step> {
  defvar estimate = (ftrunc (fmul (f32 (toFloat $a)):$dividend, (rcp (f32 (toFloat $b)):$divisor)));
  dag value = (add (i32 (toInteger estimate:$estimate)),
                   (select (fcmp_oge (fabs (division_mad (fneg $estimate), $divisor, $dividend)), (fabs $divisor)),
                           step, 0));
}

multiclass NarrowDivision {
  defvar unsigned = [(fitsUnsigned $a, NarrowUnsignedBits), (fitsUnsigned $b, NarrowUnsignedBits)];
  defvar signed = [(fitsSigned $a, NarrowSignedBits), (fitsSigned $b, NarrowSignedBits)];
  def : Expand<(udiv i32:$a, $b), NarrowQuotient<uitofp, fptoui, (i32 1)>.value, unsigned>;
  def : Expand<(sdiv i32:$a, $b), NarrowQuotient<sitofp, fptosi, (or (ashr (xor $a, $b), 31), 1)>.value, signed>;
  def : Expand<(urem i32:$a, $b), (sub $a, (mul (udiv $a, $b), $b)), unsigned>;
  def : Expand<(srem i32:$a, $b), (sub $a, (mul (sdiv $a, $b), $b)), signed>;
}

// One Newton step for the inverse of $b, as a fraction of the type's range. It stays below the true one.
class Sharpened<dag inverse, string name> {
  defvar known = !dag(same, ?, [name]);
  dag value = (add !dag(same, [inverse], [name]), (umulh known, (mul (sub 0, $b), known)));
}

// With a good enough `inverse`, the first quotient is at most two too low.
multiclass DivisionByInverse<Type type, dag inverse> {
  defvar quotient = (umulh $a, inverse);
  def : Expand<(udiv type:$a, $b),
               (add (add quotient:$q, (zext (icmp_uge (sub $a, (mul $q, $b)):$rest, $b):$once)),
                    (zext (icmp_uge (select $once, (sub $rest, $b), $rest), $b)))>;
  def : Expand<(urem type:$a, $b),
               (select (icmp_uge (select (icmp_uge (sub $a, (mul quotient, $b)):$rest, $b), (sub $rest, $b), $rest):$less,
                                 $b),
                       (sub $less, $b), $less)>;

  defvar top = !sub(type.width, 1);
  def : Expand<(sdiv type:$a, $b), (sub (xor (udiv (abs $a), (abs $b)), (ashr (xor $a, $b), top):$sign), $sign)>;
  def : Expand<(srem type:$a, $b), (sub (xor (urem (abs $a), (abs $b)), (ashr $a, top):$sign), $sign)>;
}

multiclass GeneralDivision {
  // The scales are a few ulp under 2^32 and 2^64, so that the estimates are under the truth.
  defvar word = (back_to_integer (fptoui_sat (fmul (rcp (f32 (uitofp $b))), 0x4f7ffffe)));
  defm : DivisionByInverse<i32, Sharpened<word, "z">.value>;

  defvar scaled = (fmul (rcp (fma (f32 (uitofp HighB)), "4294967296.0", (uitofp LowB))), 0x5f7ffffc);
  defvar long = (join_halves
      (back_to_integer (fptoui_sat (fma (ftrunc (fmul scaled:$scaled, 0x2f800000)):$high, "-4294967296.0", $scaled))),
      (back_to_integer (fptoui_sat $high)));
  defm : DivisionByInverse<i64, Sharpened<Sharpened<long, "z">.value, "y">.value>;
}
