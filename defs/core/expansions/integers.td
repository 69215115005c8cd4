// Integer operations in terms of plainer ones. A target instantiates those that it lacks.

defvar LowA = (i32 (trunc $a));
defvar LowB = (i32 (trunc $b));
defvar HighA = (high_half $a);
defvar HighB = (high_half $b);

// Conditions as numbers, and arithmetic on conditions.
multiclass ConditionExpansions {
  foreach type = [i32, i64] in {
    def : Expand<(type (zext i1:$c)), (select $c, 1, 0)>;
    def : Expand<(type (sext i1:$c)), (select $c, -1, 0)>;
    def : Expand<(i1 (trunc type:$a)), (icmp_ne (and LowA, 1), 0)>;
  }
  def : Expand<(select $c, i1:$a, $b), (or (and $c, $a), (and (xor $c, 1), $b))>;
  def : Expand<(icmp_ne i1:$a, $b), (xor $a, $b)>;
  def : Expand<(icmp_eq i1:$a, $b), (xor (xor $a, $b), 1)>;
}

multiclass OverflowExpansions<Type type> {
  defvar top = !sub(type.width, 1);
  def : Expand<(uadd_overflow type:$a, $b), (icmp_ult (add $a, $b), $a)>;
  def : Expand<(usub_overflow type:$a, $b), (icmp_ult $a, $b)>;
  def : Expand<(sadd_overflow type:$a, $b), (xor (icmp_slt (add $a, $b), $a), (icmp_slt $b, 0))>;
  def : Expand<(ssub_overflow type:$a, $b), (xor (icmp_slt (sub $a, $b), $a), (icmp_sgt $b, 0))>;
  def : Expand<(umul_overflow type:$a, $b), (icmp_ne (umulh $a, $b), 0)>;
  def : Expand<(smul_overflow type:$a, $b), (icmp_ne (smulh $a, $b), (ashr (mul $a, $b), top))>;
}

multiclass SaturationExpansions<Type type, list<dag> guards = []> {
  defvar top = !sub(type.width, 1);
  defvar least = !shl(1, top);
  def : Expand<(uadd_sat type:$a, $b), (add (umin $a, (xor $b, -1)), $b), guards>;
  def : Expand<(usub_sat type:$a, $b), (sub (umax $a, $b), $b), guards>;
  // A result that has wrapped has the wrong sign.
  def : Expand<(sadd_sat type:$a, $b),
               (select (sadd_overflow $a, $b), (xor (ashr (add $a, $b):$sum, top), least), $sum), guards>;
  def : Expand<(ssub_sat type:$a, $b),
               (select (ssub_overflow $a, $b), (xor (ashr (sub $a, $b):$rest, top), least), $rest), guards>;
}

// The shift by one keeps the other amount below the width.
multiclass FunnelShiftExpansions<Type type> {
  defvar mask = !sub(type.width, 1);
  defvar amount = (and (i32 (trunc $c)), mask);
  defvar rest = (and (xor (i32 (trunc $c)), -1), mask);
  def : Expand<(fshl type:$a, $b, $c), (or (shl $a, amount), (lshr (lshr $b, 1), rest))>;
  def : Expand<(fshr type:$a, $b, $c), (or (shl (shl $a, 1), rest), (lshr $b, amount))>;
}
