// What hardware computes where the IR leaves a result open, or has no operation. All of these are total.

// Only as many low bits of the amount count as it takes to name a bit of the value.
def shl_masked : Primitive<AnyInt, [AnyInt, OtherInt]>, Refines<shl>;
def lshr_masked : Primitive<AnyInt, [AnyInt, OtherInt]>, Refines<lshr>;
def ashr_masked : Primitive<AnyInt, [AnyInt, OtherInt]>, Refines<ashr>;

// A bit field: value, offset (masked as a shift's amount is) and width. A field of no bits is zero.
def extract_unsigned : Primitive<AnyInt, [AnyInt, i32, i32]>;
def extract_signed : Primitive<AnyInt, [AnyInt, i32, i32]>;

// The bits of $b where $a is set, and those of $c elsewhere.
def bit_select : Composite<AnyInt, Int3, (or (and $a, $b), (and (xor $a, -1), $c))>;

// A word as two 16-bit integers, the low one first. The low one is its `trunc`.
def high_short : Composite<i16, [i32], (trunc (lshr_masked $a, 16))>;
def join_shorts : Composite<i32, [i16, i16], (or (zext $a), (shl_masked (zext $b), 16))>;

// The carry out of $a + $b + $c, and the borrow out of $a - $b - $c.
def add_carry : Composite<i1, [AnyInt, AnyInt, i1],
    (or (uadd_overflow $a, $b), (uadd_overflow (add $a, $b), (zext $c)))>;
def sub_borrow : Composite<i1, [AnyInt, AnyInt, i1],
    (or (usub_overflow $a, $b), (usub_overflow (sub $a, $b), (zext $c)))>;

def umed3 : Composite<AnyInt, Int3, (umax (umin $a, $b), (umin (umax $a, $b), $c))>;
def smed3 : Composite<AnyInt, Int3, (smax (smin $a, $b), (smin (smax $a, $b), $c))>;

let trapClass = FloatTrap in {
  // What a GPU's transcendental unit gives, as `rcp` does: an f32 denormal counts as zero, in and out,
  // and an f64 result has only the precision of an f32.
  foreach name = ["sqrt", "rsq", "exp2", "log2"] in
    def "approx_" # name : Primitive<AnyFloat, Float1>;
  // The angle is in whole turns.
  def sin_turns : Primitive<AnyFloat, Float1>;
  def cos_turns : Primitive<AnyFloat, Float1>;

  // $a less its floor, kept below one.
  def fract : Primitive<AnyFloat, Float1>;
  // Clamps to [0, 1]. A NaN becomes zero if the mode says so.
  def saturate : Primitive<AnyFloat, Float1>;
  def fptrunc_toward_zero : Primitive<AnyFloat, [OtherFloat]>;
}

// Zero, of the same sign, in place of a denormal.
def flush_denormal : Primitive<AnyFloat, Float1>;

// What atomic instructions leave in memory, where $a is what was there.
def exchange : Composite<AnyInt, Int2, (or (and $a, 0), $b)>;
// The new value is $b and the expected one $c.
def compare_exchange : Composite<AnyInt, Int3, (select (icmp_eq $a, $c), $b, $a)>;
def increment_wrapping : Composite<AnyInt, Int2, (select (icmp_uge $a, $b), 0, (add $a, 1))>;
def decrement_wrapping : Composite<AnyInt, Int2, (select (or (icmp_eq $a, 0), (icmp_ugt $a, $b)), $b, (sub $a, 1))>;
