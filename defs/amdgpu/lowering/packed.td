// Arithmetic on two 16-bit values at once.
//
// Vectors reach the rules as their elements. Where two results are joined in a word, and come from the same operation,
// the join moves to its operands, until it meets the halves of one word and vanishes.

def pair_f16 : Composite<i32, [f16, f16], (join_shorts (bitcast $a), (bitcast $b))>;
def pair_i16 : Composite<i32, Word2, (join_shorts (trunc $a), (trunc $b))>;

class HalfBits<dag half> { dag value = (i32 (zext (i16 (bitcast half)))); }
defvar JoinedHalves = (or HalfBits<(f16 $a)>.value, (shl HalfBits<(f16 $b)>.value, 16));
defvar JoinedShorts = (or (and i32:$a, 0xffff), (shl $b, 16));

let where = [Having<FeatureVop3p>] in {
  def : Expand<JoinedHalves, (pair_f16 $a, $b)>;
  def : Expand<JoinedShorts, (pair_i16 $a, $b), [Divergent]>;
}
def : Expand<(pair_f16 (bitcast (i16 (trunc i32:$word))), (bitcast (i16 (trunc (lshr $word, 16))))), (same $word)>;
def : Expand<(pair_i16 $word, (lshr $word, 16)), (same $word)>;
def : Expand<(pair_f16 constant:$a, constant:$b), JoinedHalves>;
def : Expand<(pair_i16 constant:$a, constant:$b), JoinedShorts>;
foreach pair = [pair_f16, pair_i16] in {
  def : Pat<(pair $a, $b), (S_PACK_LL_B32_B16 $a, $b)>;
  def : Pat<(pair $a, $b), (V_PERM_B32 $b, $a, 0x05040100)>;
}

multiclass Packed<Operation op, Operation pair, Type vector, list<string> names, dag instruction> {
  defvar words = !foreach(name, names, (vector (bitcast !dag(i32, ?, [name]))));
  def "" : Composite<i32, !listsplat(i32, !size(names)), (bitcast !dag(op, words, ?))>;
  defvar packed = !cast<Operation>(NAME);
  defvar lows = !dag(op, ?, !foreach(name, names, name # "0"));
  defvar highs = !dag(op, ?, !foreach(name, names, name # "1"));
  def _join : Expand<(pair lows, highs), !dag(packed, !foreach(name, names, !dag(pair, ?, [name # "0", name # "1"])), ?),
                     [Divergent, (nestedLessThan 24)]>;
  def _pattern : Pat<!dag(packed, ?, names), instruction>;
}
defvar Two = ["a", "b"];
defm packed_fadd : Packed<fadd, pair_f16, v2f16, Two, (V_PK_ADD_F16 $a, $b)>;
defm packed_fsub : Packed<fsub, pair_f16, v2f16, Two, (V_PK_ADD_F16 $a, $b, (NEG 0b10), (NEG_HI 0b10))>;
defm packed_fmul : Packed<fmul, pair_f16, v2f16, Two, (V_PK_MUL_F16 $a, $b)>;
defm packed_minnum : Packed<minnum, pair_f16, v2f16, Two, (V_PK_MIN_F16 $a, $b)>;
defm packed_maxnum : Packed<maxnum, pair_f16, v2f16, Two, (V_PK_MAX_F16 $a, $b)>;
defm packed_fma : Packed<fma, pair_f16, v2f16, ["a", "b", "c"], (V_PK_FMA_F16 $a, $b, $c)>;
defm packed_add : Packed<add, pair_i16, v2i16, Two, (V_PK_ADD_U16 $a, $b)>;
defm packed_sub : Packed<sub, pair_i16, v2i16, Two, (V_PK_SUB_U16 $a, $b)>;
defm packed_mul : Packed<mul, pair_i16, v2i16, Two, (V_PK_MUL_LO_U16 $a, $b)>;
def : Expand<(pair_f16 (fneg $a), (fneg $b)), (xor (pair_f16 $a, $b), 0x80008000)>;
def : Expand<(pair_f16 (fabs $a), (fabs $b)), (and (pair_f16 $a, $b), 0x7fff7fff)>;

// Dot products. The last operand saturates the sum.
multiclass Dot<string name, Type factors, Type sum, Instruction op> {
  def "" : Operation<sum, [factors, factors, sum, i1]>, Amdgcn<name>;
  def _pattern : Pat<(!cast<Operation>(NAME) $a, $b, $c, constant:$saturates), (op $a, $b, $c, (CLAMP $saturates))>;
}
defm amdgcn_sdot2 : Dot<"sdot2", v2i16, i32, V_DOT2_I32_I16>;
defm amdgcn_udot2 : Dot<"udot2", v2i16, i32, V_DOT2_U32_U16>;
defm amdgcn_sdot4 : Dot<"sdot4", i32, i32, V_DOT4_I32_I8>;
defm amdgcn_udot4 : Dot<"udot4", i32, i32, V_DOT4_U32_U8>;
defm amdgcn_sdot8 : Dot<"sdot8", i32, i32, V_DOT8_I32_I4>;
defm amdgcn_udot8 : Dot<"udot8", i32, i32, V_DOT8_U32_U4>;
defm amdgcn_fdot2 : Dot<"fdot2", v2f16, f32, V_DOT2_F32_F16>;
// From gfx11 NEG says which factors are signed.
def : Pat<(amdgcn_sdot4 $a, $b, $c, constant:$saturates), (V_DOT4_I32_IU8 $a, $b, $c, (NEG 0b11), (CLAMP $saturates))>;
def : Pat<(amdgcn_sdot8 $a, $b, $c, constant:$saturates), (V_DOT8_I32_IU4 $a, $b, $c, (NEG 0b11), (CLAMP $saturates))>;
