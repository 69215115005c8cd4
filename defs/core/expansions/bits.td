// Operations on bits, for a machine with 64-bit registers and little more than shifts, logic and sums.

// Words are computed in whole registers.
multiclass WideRegisterExpansions {
  defvar wideA = (i64 (zext $a));
  def : Expand<(i32 (trunc i32:$a)), (same $a)>;
  def : Expand<(high_half $a), (trunc (ashr $a, 32))>;
  def : Expand<(join_halves $a, $b), (or wideA, (shl (sext $b), 32))>;
  def : Expand<(umulh i32:$a, $b), (high_half (mul wideA, (zext $b)))>;
  def : Expand<(smulh i32:$a, $b), (high_half (mul (sext $a), (sext $b)))>;
  def : Expand<(bswap i32:$a), (high_half (bswap (sext $a)))>;
  def : Expand<(bitreverse i32:$a), (high_half (bitreverse (sext $a)))>;
  def : Expand<(select $c, i1:$a, $b), (or (and $c, $a), (and (xor $c, 1), $b))>;
  def : Expand<(icmp_ne i1:$a, $b), (xor $a, $b)>;
  def : Expand<(icmp_eq i1:$a, $b), (xor (xor $a, $b), 1)>;
  foreach type = [i32, i64] in {
    def : Expand<(ctlz_nonzero type:$a), (ctlz $a)>;
    def : Expand<(cttz_nonzero type:$a), (cttz $a)>;
  }
}

// Choices without a branch.
multiclass MaskExpansions<Type type> {
  def : Expand<(select $c, type:$a, $b), (xor (and (xor $a, $b), (sext $c)), $b)>;
  def : Expand<(select $c, type:$a, 0), (and $a, (sext $c))>;
  def : Expand<(select $c, 0, type:$b), (and $b, (add (zext $c), -1))>;
  def : Expand<(abs type:$a), (sub (xor $a, (ashr $a, !sub(type.width, 1)):$sign), $sign)>;
}

// These cannot use `select`, which would fold back into them.
multiclass MinMaxExpansions<Type type> {
  foreach pair = [[umin, icmp_ult], [umax, icmp_ugt], [smin, icmp_slt], [smax, icmp_sgt]] in
    def : Expand<(pair[0] type:$a, $b), (xor (and (xor $a, $b), (sext (pair[1] $a, $b))), $b)>;
}

// Every other run of 1, 2, 4, 8 and 16 bits.
defvar Runs1 = 0x5555555555555555;
defvar Runs2 = 0x3333333333333333;
defvar Runs4 = 0x0f0f0f0f0f0f0f0f;
defvar Runs8 = 0x00ff00ff00ff00ff;
defvar Runs16 = 0x0000ffff0000ffff;

// Exchanges the runs of $a that $b has with their neighbours, $c bits up.
def swap_runs : Composite<i64, [i64, i64, i32], (or (and (lshr_masked $a, $c), $b), (shl_masked (and $a, $b), $c))>;

multiclass BitReverseExpansions {
  def : Expand<(swap_runs $a, $b, $c), (or (and (lshr $a, $c), $b), (shl (and $a, $b), $c)), [(within $c, 0, 63)]>;
  def : Expand<(bitreverse i64:$a), (swap_runs (swap_runs (swap_runs (bswap $a), Runs4, 4), Runs2, 2), Runs1, 1)>;
}

multiclass CountAndSwapExpansions {
  def : Expand<(bswap i64:$a), (swap_runs (swap_runs (swap_runs $a, 0xffffffff, 32), Runs16, 16), Runs8, 8)>;

  // Counts in pairs, nibbles and bytes. The product sums the bytes in its top one.
  defvar pairs = (sub $a, (and (lshr $a, 1), Runs1));
  defvar nibbles = (add (and pairs:$pairs, Runs2), (and (lshr $pairs, 2), Runs2));
  defvar octets = (and (add nibbles:$nibbles, (lshr $nibbles, 4)), Runs4);
  def : Expand<(ctpop i64:$a), (lshr (mul octets, 0x0101010101010101), 56)>;
  def : Expand<(ctpop i32:$a), (trunc (ctpop (i64 (zext $a))))>;

  foreach type = [i32, i64] in
    def : Expand<(cttz type:$a), (ctpop (and (xor $a, -1), (add $a, -1)))>;

  // Copies the highest one into all bits below it.
  defvar by2 = (or (or $a, (lshr $a, 1)):$by1, (lshr $by1, 2));
  defvar by8 = (or (or by2:$by2, (lshr $by2, 4)):$by4, (lshr $by4, 8));
  defvar by16 = (or by8:$by8, (lshr $by8, 16));
  def : Expand<(ctlz i32:$a), (ctpop (xor by16, -1))>;
  def : Expand<(ctlz i64:$a), (ctpop (xor (or by16:$by16, (lshr $by16, 32)), -1))>;
}
