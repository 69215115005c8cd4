// Integer arithmetic.

defm : OverflowExpansions<i32>;
defm : SaturationExpansions<i32>;

// There is no mode in which denormals are kept, so the plain multiply-add always serves.
defm : NarrowDivision;
def : Expand<(division_mad $a, $b, $c), (fmad $a, $b, $c)>;
defm : DivisionByInverse<i32, Sharpened<(fptoui (fmul (rcp (f32 (uitofp $b))), WordScale)), "z">.value>;

// These leave the transcendental slot free.
defvar BothShort = [(fitsUnsigned $a, 24), (fitsUnsigned $b, 24)];
def : Pat<(mul i32:$a, $b), (MUL_UINT24 $a, $b), BothShort>;
def : Pat<(add (mul i32:$a, $b), $c), (MULADD_UINT24 $a, $b, $c), BothShort>;

def : Pat<(and (lshr i32:$a, (i32 constant:$from)), constant:$mask), (BFE_UINT $a, $from, $width),
          [(lowMask $mask, $width), (fitsUnsigned $mask, 31)]>;
def : Pat<(ashr (shl i32:$a, (i32 constant:$spare)), $spare), (BFE_INT $a, 0, (sub 32, $spare)),
          [(within $spare, 1, 31)]>;
def : Pat<(or (and i32:$mask, $a), (and (xor $mask, -1), $b)), (BFI_INT $mask, $a, $b)>;
def : Pat<(xor (and (xor i32:$a, $b), $mask), $b), (BFI_INT $mask, $a, $b)>;

def : Expand<(fshl i32:$a, $b, constant:$n), (fshr $a, $b, (sub 32, $n)), [(within $n, 1, 31)]>;
def : Expand<(fshl i32:$a, $b, $n), (fshr (lshr $a, 1), (fshr $a, $b, 1), (xor $n, -1))>;
def : Expand<(bswap i32:$a), (bit_select 0x00ff00ff, (fshr $a, $a, 24), (fshr $a, $a, 8))>;
def : Expand<(ctlz i32:$a), (umin (first_one_from_top $a), 32)>;
def : Expand<(cttz i32:$a), (umin (first_one_from_bottom $a), 32)>;
def : Pat<(abs i32:$a), (MAX_INT $a, (SUB_INT 0, $a))>;

// An optimiser makes 64-bit integers of 32-bit code, for indices and high products. They are pairs of words.
defm : NarrowingExpansions;
defm : HalvesExpansions<[]>;
def : Expand<(wide_umul $a, $b), (join_halves (mul $a, $b), (umulh $a, $b))>;
def : Expand<(wide_smul $a, $b), (join_halves (mul $a, $b), (smulh $a, $b))>;
def : Pat<(i64 (zext i32:$a)), (join_halves $a, 0)>;
def : Pat<(i64 (sext i32:$a)), (join_halves $a, (ASHR $a, 31))>;
def : Pat<(add i64:$a, $b),
          (join_halves (ADD_INT LowA, LowB), (ADD_INT (ADD_INT HighA, HighB), (ADDC_UINT LowA, LowB)))>;
def : Pat<(sub i64:$a, $b),
          (join_halves (SUB_INT LowA, LowB), (SUB_INT (SUB_INT HighA, HighB), (SUBB_UINT LowA, LowB)))>;

defvar IsFar = (icmp_ne (and $n, 32), 0);
def : Expand<(shl i64:$a, i32:$n),
             (join_halves (select IsFar:$far, 0, (shl_masked LowA, $n):$near),
                          (select $far, $near, (fshl HighA, LowA, $n)))>;
def : Expand<(lshr i64:$a, i32:$n),
             (join_halves (select IsFar:$far, (lshr_masked HighA, $n):$near, (fshr HighA, LowA, $n)),
                          (select $far, 0, $near))>;
def : Expand<(ashr i64:$a, i32:$n),
             (join_halves (select IsFar:$far, (ashr_masked HighA, $n):$near, (fshr HighA, LowA, $n)),
                          (select $far, (ashr HighA, 31), $near))>;

foreach test = [icmp_eq, icmp_ne] in
  def : Expand<(test i64:$a, $b), (test (or (xor LowA, LowB), (xor HighA, HighB)), 0)>;
foreach order = ["lt", "le", "gt", "ge"] in
  foreach sign = ["u", "s"] in {
    defvar test = !cast<Operation>("icmp_" # sign # order);
    defvar low = !cast<Operation>("icmp_u" # order);
    def : Expand<(test i64:$a, $b), (select (icmp_eq HighA, HighB), (low LowA, LowB), (test HighA, HighB))>;
  }
