// The operations of AMD's ALUs that the IR lacks. Those named amdgcn_* are LLVM's intrinsics of the same name.

class Amdgcn<string name> : Intrinsic<"amdgcn." # name>;

defvar Word2 = [i32, i32];
defvar Word3 = [i32, i32, i32];

// Multiplies that see only the low 24 bits of their operands.
def low_u24 : Composite<i32, [i32], (and $a, 0xffffff)>;
def low_i24 : Composite<i32, [i32], (extract_signed $a, 0, 24)>;
def amdgcn_mul_u24 : Composite<i32, Word2, (mul (low_u24 $a), (low_u24 $b))>, Commutative, Amdgcn<"mul.u24">;
def amdgcn_mul_i24 : Composite<i32, Word2, (mul (low_i24 $a), (low_i24 $b))>, Commutative, Amdgcn<"mul.i24">;
def amdgcn_mulhi_u24 : Composite<i32, Word2, (umulh (low_u24 $a), (low_u24 $b))>, Commutative, Amdgcn<"mulhi.u24">;
def amdgcn_mulhi_i24 : Composite<i32, Word2, (smulh (low_i24 $a), (low_i24 $b))>, Commutative, Amdgcn<"mulhi.i24">;

// Bit fields. The vector unit takes value, offset and width; the scalar unit has the width in bits 22 to 16 of $b.
def amdgcn_ubfe : Composite<i32, Word3, (extract_unsigned $a, $b, (and $c, 31))>, Amdgcn<"ubfe">;
def amdgcn_sbfe : Composite<i32, Word3, (extract_signed $a, $b, (and $c, 31))>, Amdgcn<"sbfe">;
def scalar_ubfe : Composite<AnyInt, [AnyInt, i32], (extract_unsigned $a, $b, (extract_unsigned $b, 16, 7))>;
def scalar_sbfe : Composite<AnyInt, [AnyInt, i32], (extract_signed $a, $b, (extract_unsigned $b, 16, 7))>;
// $a ones, shifted left by $b.
def bit_field_mask : Composite<AnyInt, Word2, (shl_masked (sub (shl_masked 1, $a), 1), $b)>;

// Searches give -1 when they find nothing.
def first_one_from_top : Composite<i32, Int1, (select (icmp_eq $a, 0), -1, (trunc (ctlz $a)))>,
    Refines<ctlz_nonzero>;
def first_one_from_bottom : Composite<i32, Int1, (select (icmp_eq $a, 0), -1, (trunc (cttz $a)))>,
    Refines<cttz_nonzero>;
// The first bit from the top that differs from the sign.
def amdgcn_sffbh : Composite<i32, Int1, (first_one_from_top (xor $a, (ashr_masked $a, -1)))>, Amdgcn<"sffbh">;

// Groups of four lanes: all four bits set where any is, and one bit for each group.
def whole_quads : Primitive<AnyInt, Int1>;
def quad_mask : Primitive<AnyInt, Int1>;

// Bytes. `amdgcn_perm` picks each from $a and $b, by the byte in the same place in $c.
def amdgcn_perm : Primitive<i32, Word3>, Amdgcn<"perm">;
def amdgcn_alignbyte : Composite<i32, Word3, (fshr $a, $b, (shl_masked $c, 3))>, Amdgcn<"alignbyte">;
def amdgcn_lerp : Primitive<i32, Word3>, Amdgcn<"lerp">;
def amdgcn_sad_u8 : Primitive<i32, Word3>, Amdgcn<"sad.u8">;
def amdgcn_msad_u8 : Primitive<i32, Word3>, Amdgcn<"msad.u8">;
def amdgcn_sad_hi_u8 : Composite<i32, Word3, (add (shl_masked (amdgcn_sad_u8 $a, $b, 0), 16), $c)>,
    Amdgcn<"sad.hi.u8">;
def unsigned_distance : Composite<AnyInt, Int2, (sub (umax $a, $b), (umin $a, $b))>, Commutative;
def amdgcn_sad_u16 : Composite<i32, Word3,
    (add (add (unsigned_distance (and $a, 0xffff), (and $b, 0xffff)),
              (unsigned_distance (lshr_masked $a, 16), (lshr_masked $b, 16))), $c)>, Amdgcn<"sad.u16">;
// Byte $b of $a, as a float.
def byte_to_float : Composite<f32, Word2, (uitofp (extract_unsigned $a, (shl_masked $b, 3), 8))>;

// The sum of the products of the fields of $a and $b, which are $c bits wide. Bit 0 of $d makes the fields of $a
// signed, and bit 1 those of $b.
def dot_fields : Primitive<i64, [i32, i32, i32, i32]>;
// Narrowing that saturates.
def clamp_to_u16 : Composite<i16, [i32], (trunc (umin $a, 0xffff))>;
def clamp_to_i16 : Composite<i16, [i32], (trunc (smed3 $a, -32768, 0x7fff))>;
def clamp_to_u32 : Composite<i32, [i64], (trunc (umin $a, 0xffffffff))>;
def clamp_to_i32 : Composite<i32, [i64], (trunc (smed3 $a, -2147483648, 0x7fffffff))>;

// The halves of a word, as floats.
def low_f16 : Composite<f16, [i32], (bitcast (i16 (trunc $a)))>;
def high_f16 : Composite<f16, [i32], (bitcast (high_short $a))>;
def join_f16 : Composite<v2f16, [f16, f16], (bitcast (join_shorts (bitcast $a), (bitcast $b)))>;

let trapClass = FloatTrap in {
  def amdgcn_rcp : Composite<AnyFloat, Float1, (rcp $a)>, Amdgcn<"rcp">, Refines<rcp>;
  def amdgcn_sqrt : Composite<AnyFloat, Float1, (approx_sqrt $a)>, Amdgcn<"sqrt">;
  def amdgcn_rsq : Composite<AnyFloat, Float1, (approx_rsq $a)>, Amdgcn<"rsq">;
  def amdgcn_exp2 : Composite<AnyFloat, Float1, (approx_exp2 $a)>, Amdgcn<"exp2">;
  def amdgcn_log : Composite<AnyFloat, Float1, (approx_log2 $a)>, Amdgcn<"log">;
  def amdgcn_sin : Composite<AnyFloat, Float1, (sin_turns $a)>, Amdgcn<"sin">;
  def amdgcn_cos : Composite<AnyFloat, Float1, (cos_turns $a)>, Amdgcn<"cos">;
  def amdgcn_fract : Composite<AnyFloat, Float1, (fract $a)>, Amdgcn<"fract">;
  def amdgcn_frexp_mant : Composite<AnyFloat, Float1, (frexp_mantissa $a)>, Amdgcn<"frexp.mant">,
      Refines<frexp_mantissa>;
  def amdgcn_frexp_exp : Composite<AnyInt, Float1, (frexp_exponent $a)>, Amdgcn<"frexp.exp">, Refines<frexp_exponent>;

  // With a NaN among them, the least of the others.
  def amdgcn_fmed3 : Composite<AnyFloat, Float3,
      (select (or (fcmp_uno $a, $b), (fcmp_uno $c, $c)),
              (minnum (minnum $a, $b), $c),
              (maxnum (minnum $a, $b), (minnum (maxnum $a, $b), $c)))>, Amdgcn<"fmed3">;

  // Direct3D 9's arithmetic: zero times anything is +0, and a NaN makes min and max choose $b.
  def either_is_zero : Composite<i1, Float2, (or (fcmp_oeq $a, 0), (fcmp_oeq $b, 0))>;
  def amdgcn_fmul_legacy : Composite<f32, [f32, f32], (select (either_is_zero $a, $b), 0, (fmul $a, $b))>,
      Commutative, Amdgcn<"fmul.legacy">;
  def amdgcn_fma_legacy : Composite<f32, [f32, f32, f32],
      (select (either_is_zero $a, $b), (fadd 0, $c), (fma $a, $b, $c))>, Commutative, Amdgcn<"fma.legacy">;
  def fmad_legacy : Composite<f32, [f32, f32, f32],
      (select (either_is_zero (flush_denormal $a), (flush_denormal $b)), (fmad_ftz 0, 0, $c), (fmad_ftz $a, $b, $c))>,
      Commutative;
  def fmin_legacy : Composite<f32, [f32, f32], (select (fcmp_olt $a, $b), $a, $b)>;
  def fmax_legacy : Composite<f32, [f32, f32], (select (fcmp_oge $a, $b), $a, $b)>;

  // The steps of a correctly rounded division. The first two take the value to scale, the denominator and the
  // numerator, and the last takes the quotient, the denominator and the numerator.
  def div_scale : Primitive<AnyFloat, Float3>;
  // Whether `amdgcn_div_fmas` must undo the scaling.
  def div_scale_flag : Primitive<i1, Float3>;
  def amdgcn_div_fmas : Primitive<AnyFloat, [AnyFloat, AnyFloat, AnyFloat, i1]>, Amdgcn<"div.fmas">;
  def amdgcn_div_fixup : Primitive<AnyFloat, Float3>, Amdgcn<"div.fixup">;
  // Segment $b of the bits of 2/pi, for reducing the angle $a.
  def amdgcn_trig_preop : Primitive<f64, [f64, i32]>, Amdgcn<"trig.preop">;

  def amdgcn_cvt_pkrtz : Composite<v2f16, [f32, f32], (join_f16 (fptrunc_toward_zero $a), (fptrunc_toward_zero $b))>,
      Amdgcn<"cvt.pkrtz">;
  def dot2_f16 : Composite<f32, [v2f16, v2f16, f32],
      (fma (fpext (high_f16 (bitcast $a))), (fpext (high_f16 (bitcast $b))),
           (fma (fpext (low_f16 (bitcast $a))), (fpext (low_f16 (bitcast $b))), $c))>;
}

def amdgcn_class : Composite<i1, [AnyFloat, i32], (is_fpclass $a, $b)>, Amdgcn<"class">, Refines<is_fpclass>;

// What the LDS's own atomics leave in memory, where $a is what was there.
def reverse_sub : Composite<AnyInt, Int2, (sub $b, $a)>;
def mask_or : Composite<AnyInt, Int3, (or (and $a, (xor $b, -1)), $c)>;
// Before gfx11 the LDS takes the expected value first.
def compare_store : Composite<AnyInt, Int3, (compare_exchange $a, $c, $b)>;
