// 64-bit integers on a machine of 32-bit words. Additions, shifts and comparisons are left to its patterns.

// The whole product of two words.
def wide_umul : Composite<i64, [i32, i32], (mul (zext $a), (zext $b))>, Commutative;
def wide_smul : Composite<i64, [i32, i32], (mul (sext $a), (sext $b))>, Commutative;

// What is known to fit in a word is computed in one.
multiclass NarrowingExpansions {
  defvar fits = (fitsUnsigned $root, 32);
  defvar bothFit = [(fitsUnsigned $a, 32), (fitsUnsigned $b, 32)];
  let priority = 2 in {
    foreach op = [add, mul, and, or, xor] in
      def : Expand<(op i64:$a, $b), (zext (op LowA, LowB)), [fits]>;
    def : Expand<(shl i64:$a, i32:$n), (zext (shl LowA, $n)), [fits, (within $n, 0, 31)]>;
    def : Expand<(lshr i64:$a, i32:$n), (zext (lshr LowA, $n)), [(fitsUnsigned $a, 32), (within $n, 0, 31)]>;
    foreach op = [udiv, urem, umin, umax] in
      def : Expand<(op i64:$a, $b), (zext (op LowA, LowB)), bothFit>;
    foreach op = [icmp_eq, icmp_ne, icmp_ult, icmp_ule, icmp_ugt, icmp_uge] in
      def : Expand<(op i64:$a, $b), (op LowA, LowB), bothFit>;
    // One bit is spare, or the least number over -1 would overflow.
    foreach op = [sdiv, srem] in
      def : Expand<(op i64:$a, $b), (sext (op LowA, LowB)), [(fitsSigned $a, 31), (fitsSigned $b, 32)]>;
  }
  foreach op = [add, sub, mul] in
    def : Expand<(i32 (trunc (op i64:$a, $b))), (op LowA, LowB)>;
  def : Expand<(i32 (trunc (shl i64:$a, i32:$n))), (shl LowA, $n), [(within $n, 0, 31)]>;

  defvar far = [(within $n, 32, 63)];
  def : Expand<(shl i64:$a, i32:$n), (join_halves 0, (shl LowA, (and $n, 31))), far>;
  def : Expand<(lshr i64:$a, i32:$n), (zext (lshr HighA, (and $n, 31))), far>;
  def : Expand<(ashr i64:$a, i32:$n), (sext (ashr HighA, (and $n, 31))), far>;
}

// `guards` say when bitwise operations are split. A constant always splits them, as a half often folds.
multiclass HalvesExpansions<list<dag> guards> {
  foreach op = [and, or, xor] in {
    defvar halves = (join_halves (op LowA, LowB), (op HighA, HighB));
    def : Expand<(op i64:$a, $b), halves, guards>;
    def : Expand<(op i64:$a, constant:$b), halves>;
  }
  defvar chosen = (join_halves (select $c, LowA, LowB), (select $c, HighA, HighB));
  def : Expand<(select $c, i64:$a, $b), chosen, guards>;
  def : Expand<(select $c, f64:$a, $b), (bitcast (select $c, (i64 (bitcast $a)), (bitcast $b)))>;
  foreach pair = [[umin, icmp_ult], [umax, icmp_ugt], [smin, icmp_slt], [smax, icmp_sgt]] in
    def : Expand<!setdagop((? i64:$a, $b), pair[0]),
                 (join_halves (select !setdagop((? $a, $b), pair[1]):$first, LowA, LowB),
                              (select $first, HighA, HighB))>;
  def : Expand<(abs i64:$a), (sub (xor $a, (ashr $a, 63):$sign), $sign)>;

  def : Expand<(mul i64:$a, $b),
               (join_halves (trunc (wide_umul LowA, LowB):$low),
                            (add (add (mul LowA, HighB), (mul HighA, LowB)), (high_half $low)))>;
  let priority = 1 in {
    def : Expand<(mul i64:$a, $b), (wide_umul LowA, LowB), [(fitsUnsigned $a, 32), (fitsUnsigned $b, 32)]>;
    def : Expand<(mul i64:$a, $b), (wide_smul LowA, LowB), [(fitsSigned $a, 32), (fitsSigned $b, 32)]>;
  }
  // Long multiplication. A product of two words plus another word cannot overflow.
  defvar middle = (add (wide_umul HighA, LowB), (zext (umulh LowA, LowB)));
  def : Expand<(umulh i64:$a, $b),
               (add (add (wide_umul HighA, HighB), (zext (high_half middle:$middle))),
                    (zext (high_half (add (wide_umul LowA, HighB), (zext (i32 (trunc $middle)))))))>;
  def : Expand<(smulh i64:$a, $b), (sub (sub (umulh $a, $b), (and (ashr $a, 63), $b)), (and (ashr $b, 63), $a))>;

  def : Expand<(ctpop i64:$a), (zext (add (ctpop LowA), (ctpop HighA)))>;
  foreach op = [ctlz, ctlz_nonzero] in
    def : Expand<(op i64:$a), (zext (select (icmp_eq HighA, 0), (add (op LowA), 32), (ctlz_nonzero HighA)))>;
  foreach op = [cttz, cttz_nonzero] in
    def : Expand<(op i64:$a), (zext (select (icmp_eq LowA, 0), (add (op HighA), 32), (cttz_nonzero LowA)))>;
  foreach op = [bswap, bitreverse] in
    def : Expand<(op i64:$a), (join_halves (op HighA), (op LowA))>;
}
