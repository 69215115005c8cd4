// What the rarer ALU instructions compute, in terms of other operations.

// Each bit twice.
class Spread<dag value, int distance, int mask> {
  dag result = (and (or value, (shl_masked value, distance)), mask);
}
def spread_bytes : Composite<i64, [i64],
    Spread<Spread<(i64 $a), 16, 0x0000ffff0000ffff>.result, 8, 0x00ff00ff00ff00ff>.result>;
def spread_pairs : Composite<i64, [i64],
    Spread<Spread<(i64 $a), 4, 0x0f0f0f0f0f0f0f0f>.result, 2, 0x3333333333333333>.result>;
def double_bits : Composite<i64, [i32],
    (mul Spread<(spread_pairs (spread_bytes (zext $a))), 1, 0x5555555555555555>.result, 3)>;

// Bit 4a + 2b + c of $d, for each place in $a, $b and $c.
class TableRow<int row> {
  dag result = (and (and (xor $a, !if(!and(row, 4), 0, -1)), (xor $b, !if(!and(row, 2), 0, -1))),
                    (and (xor $c, !if(!and(row, 1), 0, -1)), (trunc (extract_signed $d, row, 1))));
}
def by_truth_table : Composite<AnyInt, [AnyInt, AnyInt, AnyInt, i32],
    !foldl(TableRow<0>.result, !range(1, 8), sum, row, (or sum, TableRow<row>.result))>;

def wide_product_u24 : Composite<i64, Word2, (mul (zext (low_u24 $a)), (zext (low_u24 $b)))>;
def wide_product_i24 : Composite<i64, Word2, (mul (sext (low_i24 $a)), (sext (low_i24 $b)))>;

// Packing.
def join_bytes : Composite<i16, Word2, (trunc (or (and $a, 0xff), (shl_masked $b, 8)))>;
def saturate_to_bytes : Composite<i16, [i32],
    (join_bytes (smed3 (extract_signed $a, 0, 16), 0, 255), (smed3 (ashr_masked $a, 16), 0, 255))>;
def join_bf16 : Composite<v2bf16, [bf16, bf16], (bitcast (join_shorts (bitcast $a), (bitcast $b)))>;
def join_low_words : Composite<v2i32, [v2i32, v2i32],
    (bitcast (join_halves (trunc (i64 (bitcast $a))), (trunc (i64 (bitcast $b)))))>;

// Four sums of differences, 16 bits each, between $b and the word at each of the first four bytes of $a.
class QuadSum<Operation sum> {
  dag result = !foldl((i64 0), !range(4), all, index, (or all, (shl_masked (i64 (zext (i16 (trunc
      (sum (trunc (lshr_masked $a, !mul(index, 8))), $b, (trunc (lshr_masked $c, !mul(index, 16)))))))),
      !mul(index, 16))));
}
def quad_sad : Composite<i64, [i64, i32, i64], QuadSum<amdgcn_sad_u8>.result>;
def quad_masked_sad : Composite<i64, [i64, i32, i64], QuadSum<amdgcn_msad_u8>.result>;

// What atomic instructions leave in memory, where $a is what was there.
def subtract_if_enough : Composite<AnyInt, Int2, (select (icmp_uge $a, $b), (sub $a, $b), $a)>;
def subtract_wrapping : Composite<AnyInt, Int3, (select (icmp_uge $a, $b), (sub $a, $b), (add $a, $c))>;
def float_compare_exchange : Composite<AnyFloat, Float3, (select (fcmp_oeq $a, $c), $b, $a)>;
def float_compare_store : Composite<AnyFloat, Float3, (float_compare_exchange $a, $c, $b)>;

let trapClass = FloatTrap in {
  // The products are exact in an f64. A NaN gives zero.
  def to_unorm16 : Composite<i16, [f32], (fptoui_sat (roundeven (fmul (f64 (fpext $a)), "65535.0")))>;
  def to_snorm16 : Composite<i16, [f32], (smax (fptosi_sat (roundeven (fmul (f64 (fpext $a)), "32767.0"))), -32767)>;
  // $c with $a in byte $b.
  def insert_float_as_byte : Composite<i32, [f32, i32, i32], (bit_select (shl_masked 0xff, (shl_masked $b, 3)),
      (shl_masked (umin (fptoui_sat (roundeven $a)), 255), (shl_masked $b, 3)), $c)>;

  // $b, with the sign of $a, if $a is infinite.
  def replace_infinity : Composite<AnyFloat, Float2, (select (is_fpclass $a, 0x204), (copysign $b, $a), $a)>;
  def multiply_for_lighting : Composite<f32, [f32, f32, f32],
      (select (or (fcmp_ule $b, 0xff7fffff), (fcmp_ule $c, 0)), 0xff7fffff, (amdgcn_fmul_legacy $a, $b))>;

  def dot2_bf16 : Composite<f32, [v2bf16, v2bf16, f32],
      (fma (bitcast (and (i32 (bitcast $a)), 0xffff0000)), (bitcast (and (i32 (bitcast $b)), 0xffff0000)),
           (fma (bitcast (shl_masked (i32 (bitcast $a)), 16)), (bitcast (shl_masked (i32 (bitcast $b)), 16)), $c))>;

  // The direction ($a, $b, $c) meets a cube on the face of its longest axis, the last of equals.
  class CubeMap<dag onX, dag onY, dag onZ> : Composite<f32, [f32, f32, f32],
      (select (and (fcmp_oge (fabs $c), (fabs $a)), (fcmp_oge (fabs $c), (fabs $b))), onZ,
              (select (fcmp_oge (fabs $b), (fabs $a)), onY, onX))>;
  def cube_face : CubeMap<(select (fcmp_olt $a, 0), "1.0", "0.0"), (select (fcmp_olt $b, 0), "3.0", "2.0"),
                          (select (fcmp_olt $c, 0), "5.0", "4.0")>;
  def cube_s : CubeMap<(select (fcmp_olt $a, 0), $c, (fneg $c)), (f32 $a), (select (fcmp_olt $c, 0), (fneg $a), $a)>;
  def cube_t : CubeMap<(fneg $b), (select (fcmp_olt $b, 0), (fneg $c), $c), (fneg $b)>;
  def cube_major_axis : CubeMap<(fadd $a, $a), (fadd $b, $b), (fadd $c, $c)>;
}
