// ALU instructions. A bundle has four vector slots, each of which writes its own channel, and a transcendental slot,
// which writes any. An instruction may be in either kind unless a flag says otherwise.

def IsVectorOnly : InstructionFlag<"It cannot be in the transcendental slot">;
def IsTransOnly : InstructionFlag<"It must be in the transcendental slot">;

// A bundle reads general registers in three cycles, one row for each channel in each. An instruction's swizzle gives
// the cycle of each of its sources, in a vector slot and in the transcendental one.
class Swizzle<string spelling, list<int> inVector, list<int> inTrans = []> {
  string text = spelling;
  list<int> vector = inVector;
  list<int> trans = inTrans;
}
def : Table<"Swizzle", "An order in which an instruction reads its sources">;
def : Swizzle<"", [0, 1, 2], [2, 1, 0]>;
def : Swizzle<"BS:VEC_021/SCL_122", [0, 2, 1], [1, 2, 2]>;
def : Swizzle<"BS:VEC_120/SCL_212", [1, 2, 0], [2, 1, 2]>;
def : Swizzle<"BS:VEC_102/SCL_221", [1, 0, 2], [2, 2, 1]>;
def : Swizzle<"BS:VEC_201", [2, 0, 1]>;
def : Swizzle<"BS:VEC_210", [2, 1, 0]>;

// A third source takes the bits of the absolute values.
class Alu<int number, Type result, list<Type> sources, dag value>
    : Encoded<(outs Gpr<result>:$dst),
              !dag(ins, !foreach(type, sources, Source<type, !if(!eq(!size(sources), 3), [NEG], [NEG, ABS])>),
                   !foreach(index, !range(sources), "src" # index)),
              !if(!eq(!size(sources), 3), Op3Family, Op2Family), number> {
  let meaning = [(set $dst, value)];
}
class Int<int number, int count, dag value> : Alu<number, i32, !listsplat(i32, count), value>;
class Float<int number, int count, dag value> : Alu<number, f32, !listsplat(f32, count), value>;

// A search that finds nothing gives -1.
def first_one_from_top : Composite<i32, [i32], (select (icmp_eq $a, 0), -1, (ctlz $a))>, Refines<ctlz_nonzero>;
def first_one_from_bottom : Composite<i32, [i32], (select (icmp_eq $a, 0), -1, (cttz $a))>, Refines<cttz_nonzero>;
def r600_recipsqrt_ieee : Composite<f32, [f32], (approx_rsq $a)>, Intrinsic<"r600.recipsqrt.ieee">;

// Floats. Denormals are always flushed, but MOV and the choices only move bits.
def ADD         : Float<0x00, 2, (fadd $src0, $src1)>;
def MUL_IEEE    : Float<0x02, 2, (fmul $src0, $src1)>;
def MAX_DX10    : Float<0x05, 2, (maxnum $src0, $src1)>;
def MIN_DX10    : Float<0x06, 2, (minnum $src0, $src1)>;
def FRACT       : Float<0x10, 1, (fract $src0)>;
def TRUNC       : Float<0x11, 1, (ftrunc $src0)>;
def CEIL        : Float<0x12, 1, (ceil $src0)>;
def RNDNE       : Float<0x13, 1, (roundeven $src0)>;
def FLOOR       : Float<0x14, 1, (floor $src0)>;
def MULADD_IEEE : Float<0x18, 3, (fmad_ftz $src0, $src1, $src2)>;

// Integers.
def ASHR      : Int<0x15, 2, (ashr_masked $src0, $src1)>;
def LSHR      : Int<0x16, 2, (lshr_masked $src0, $src1)>;
def LSHL      : Int<0x17, 2, (shl_masked $src0, $src1)>;
def AND_INT   : Int<0x30, 2, (and $src0, $src1)>;
def OR_INT    : Int<0x31, 2, (or $src0, $src1)>;
def XOR_INT   : Int<0x32, 2, (xor $src0, $src1)>;
def NOT_INT   : Int<0x33, 1, (xor $src0, -1)>;
def ADD_INT   : Int<0x34, 2, (add $src0, $src1)>;
def SUB_INT   : Int<0x35, 2, (sub $src0, $src1)>;
def MAX_INT   : Int<0x36, 2, (smax $src0, $src1)>;
def MIN_INT   : Int<0x37, 2, (smin $src0, $src1)>;
def MAX_UINT  : Int<0x38, 2, (umax $src0, $src1)>;
def MIN_UINT  : Int<0x39, 2, (umin $src0, $src1)>;
def BFREV_INT : Int<0x51, 1, (bitreverse $src0)>;
def ADDC_UINT : Int<0x52, 2, (zext (uadd_overflow $src0, $src1))>;
def SUBB_UINT : Int<0x53, 2, (zext (usub_overflow $src0, $src1))>;

defvar Short0 = (and $src0, 0xffffff);
defvar Short1 = (and $src1, 0xffffff);

let flags = [IsVectorOnly] in {
  def BFM_INT       : Int<0xa0, 2, (shl_masked (sub (shl_masked 1, $src0), 1), $src1)>;
  def BCNT_INT      : Int<0xaa, 1, (ctpop $src0)>;
  def FFBH_UINT     : Int<0xab, 1, (first_one_from_top $src0)>;
  def FFBL_INT      : Int<0xac, 1, (first_one_from_bottom $src0)>;
  def MULHI_UINT24  : Int<0xb2, 2, (umulh Short0, Short1)>;
  def MUL_UINT24    : Int<0xb5, 2, (mul Short0, Short1)>;
  def BFE_UINT      : Int<0x04, 3, (extract_unsigned $src0, $src1, (and $src2, 31))>;
  def BFE_INT       : Int<0x05, 3, (extract_signed $src0, $src1, (and $src2, 31))>;
  def BFI_INT       : Int<0x06, 3, (bit_select $src0, $src1, $src2)>;
  def BIT_ALIGN_INT : Int<0x0c, 3, (fshr $src0, $src1, $src2)>;
  def MULADD_UINT24 : Int<0x10, 3, (add (mul Short0, Short1), $src2)>;
}

let flags = [IsTransOnly] in {
  def EXP_IEEE       : Float<0x81, 1, (approx_exp2 $src0)>;
  def LOG_IEEE       : Float<0x83, 1, (approx_log2 $src0)>;
  def RECIP_IEEE     : Float<0x86, 1, (rcp $src0)>;
  def RECIPSQRT_IEEE : Float<0x89, 1, (r600_recipsqrt_ieee $src0)>;
  def SQRT_IEEE      : Float<0x8a, 1, (approx_sqrt $src0)>;
  def SIN            : Float<0x8d, 1, (sin_turns $src0)>;
  def COS            : Float<0x8e, 1, (cos_turns $src0)>;
  def MULLO_INT      : Int<0x8f, 2, (mul $src0, $src1)>;
  def MULHI_INT      : Int<0x90, 2, (smulh $src0, $src1)>;
  def MULHI          : Int<0x92, 2, (umulh $src0, $src1)>;
  def INT_TO_FLT     : Alu<0x9b, f32, [i32], (sitofp $src0)>;
  def UINT_TO_FLT    : Alu<0x9c, f32, [i32], (uitofp $src0)>;
}

class Compare<int number, Type type, Operation test> : Alu<number, i32, [type, type], (sext (test $src0, $src1))>;
class CompareToFloat<int number, Operation test> : Float<number, 2, (select (test $src0, $src1), "1.0", "0.0")>;
class Choose<int number, Type type, Operation test>
    : Alu<number, type, [type, type, type], (select (test $src0, 0), $src1, $src2)>;

def SETE       : CompareToFloat<0x08, fcmp_oeq>;
def SETGT      : CompareToFloat<0x09, fcmp_ogt>;
def SETGE      : CompareToFloat<0x0a, fcmp_oge>;
def SETNE      : CompareToFloat<0x0b, fcmp_une>;
def SETE_DX10  : Compare<0x0c, f32, fcmp_oeq>;
def SETGT_DX10 : Compare<0x0d, f32, fcmp_ogt>;
def SETGE_DX10 : Compare<0x0e, f32, fcmp_oge>;
def SETNE_DX10 : Compare<0x0f, f32, fcmp_une>;
def SETE_INT   : Compare<0x3a, i32, icmp_eq>;
def SETGT_INT  : Compare<0x3b, i32, icmp_sgt>;
def SETGE_INT  : Compare<0x3c, i32, icmp_sge>;
def SETNE_INT  : Compare<0x3d, i32, icmp_ne>;
def SETGT_UINT : Compare<0x3e, i32, icmp_ugt>;
def SETGE_UINT : Compare<0x3f, i32, icmp_uge>;
def CNDE       : Choose<0x19, f32, fcmp_oeq>;
def CNDGT      : Choose<0x1a, f32, fcmp_ogt>;
def CNDGE      : Choose<0x1b, f32, fcmp_oge>;
def CNDE_INT   : Choose<0x1c, i32, icmp_eq>;
def CNDGT_INT  : Choose<0x1d, i32, icmp_sgt>;
def CNDGE_INT  : Choose<0x1e, i32, icmp_sge>;

// A few ulp under 2^32, so that the reciprocal that it scales is never too great.
defvar WordScale = 0x4f7ffffe;

let selectable = false in
  def MOV : Float<0x19, 1, (bitcast (i32 (bitcast $src0)))>;

// The meanings of these are good enough to run, but say more than the hardware promises.
let selectable = false in {
  def MAX : Float<0x03, 2, (flush_denormal (select (fcmp_oge $src0, $src1), $src0, $src1))>;
  def MIN : Float<0x04, 2, (flush_denormal (select (fcmp_olt $src0, $src1), $src0, $src1))>;
  // How they round depends on the slot, and what they give out of range is not to be relied on.
  def FLT_TO_INT : Alu<0x50, i32, [f32], (fptosi_sat $src0)>;
  let flags = [IsTransOnly] in {
    def FLT_TO_UINT : Alu<0x9a, i32, [f32], (fptoui_sat $src0)>;
    def RECIP_UINT  : Int<0x94, 1, (fptoui_sat (fmul (rcp (f32 (uitofp $src0))), WordScale))>;
  }
}
