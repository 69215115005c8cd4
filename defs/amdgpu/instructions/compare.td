// Vector comparisons.

class VectorCompare<dag written, Type left, Type right, list<dag> steps, list<Entry> entries>
    : VALU<written, (ins VSrc<left>:$src0, VSrc<right>:$src1), Vopc, entries, steps> {
  let options = !if(!and(IsFloat<left>.value, !eq(left, right)), LaterClamps, []<Option>) #
                !if(!eq(left.width, 16), [Option<OP_SEL, Everywhere, [PaddedArray<"op_sel", !add(2, !size(written))>]>],
                    []<Option>);
  // Two of the conditions are constants, written as (i1 0) and (i1 1).
  let ignores = !if(!isa<Type>(!getdagop(!getdagarg<dag>(steps[0], 1))), ["src0", "src1"], []);
}

// A comparison's numbers on gfx6, gfx8, gfx10 and gfx11, or -1 where it is missing.
class Numbers<list<int> numbers, list<int> added, int first, int end, string gfx11Name = ""> {
  defvar generations = [GFX6, GFX8, GFX10, GFX11];
  list<Entry> all = !foreach(index, !filter(index, !range(first, end), !ge(numbers[index], 0)),
      From<generations[index], !add(numbers[index], added[index]), !if(!eq(index, 3), gfx11Name, "")>);
}

// V_CMP writes a lane mask, and V_CMPX exec as well. From gfx10 the latter writes only exec.
multiclass Compare<Type left, Type right, dag test, list<int> numbers, int gfx8Step = 0x10, list<Entry> last = [],
                   string gfx11Name = ""> {
  defvar steps = [0x10, gfx8Step, 0x10, 0x80];
  defvar later = !ge(numbers[2], 0);
  def V_CMP_ # NAME : VectorCompare<(outs ActiveLaneMask:$sdst), left, right, [(set $sdst, test)],
      Numbers<numbers, [0, 0, 0, 0], 0, 4, !if(!empty(gfx11Name), "", "v_cmp_" # gfx11Name)>.all #
      !if(later, last, [Removed<GFX10>])>;
  def V_CMPX_ # NAME : VectorCompare<(outs ActiveLaneMask:$sdst), left, right, [(set $sdst, test), (set EXEC, $sdst)],
      Numbers<numbers, steps, 0, 2>.all # [Removed<GFX10>]>;
  if later then
    let mnemonic = "v_cmpx_" # !tolower(NAME) in
      def V_CMPX_ # NAME # _EXEC : VectorCompare<(outs), left, right, [(set EXEC, test)],
          Numbers<numbers, steps, 2, 4, !if(!empty(gfx11Name), "", "v_cmpx_" # gfx11Name)>.all # last>;
}

// Floats. A condition's index is the same for every type.
multiclass FloatCompares<int index, dag test, string gfx11Name = ""> {
  defvar constant = !or(!eq(index, 0), !eq(index, 15));
  defvar last = !if(constant, [Removed<GFX12>], []<Entry>);
  defvar rows = [[-1, 0x20, !if(!lt(index, 8), 0xc8, 0xe0), 0x00], [0x00, 0x40, 0x00, 0x10], [0x20, 0x60, 0x20, 0x20]];
  defvar types = [f16, f32, f64];
  foreach row = 0...2 in {
    defvar type = types[row];
    defm NAME # _F # type.width : Compare<type, type, test, !foreach(base, rows[row], !if(!lt(base, 0), -1, !add(base, index))),
        0x10, last, !if(!empty(gfx11Name), "", gfx11Name # "_f" # type.width)>;
  }

  // gfx6 and gfx7 also have them signalling on any NaN.
  foreach type = [f32, f64] in {
    defvar number = !add(!if(!eq(type, f32), 0x40, 0x60), index);
    def V_CMPS_ # NAME # _F # type.width : VectorCompare<(outs ActiveLaneMask:$sdst), type, type, [(set $sdst, test)],
        [From<GFX6, number>, Removed<GFX8>]>;
    def V_CMPSX_ # NAME # _F # type.width : VectorCompare<(outs ActiveLaneMask:$sdst), type, type,
        [(set $sdst, test), (set EXEC, $sdst)], [From<GFX6, !add(number, 0x10)>, Removed<GFX8>]>;
  }
  if !not(constant) then {
    def S_CMP_ # NAME # _F32 : SOPC<[f32], test, [From<GFX11_5, !add(0x40, index)>]>;
    let inputs = (ins ScalarHalf:$src0, ScalarHalf:$src1) in
      def S_CMP_ # NAME # _F16 : SOPC<[f16], test, [From<GFX11_5, !add(0x50, index)>]>;
  }
}

defm F : FloatCompares<0, (i1 0)>;
defm LT : FloatCompares<1, (fcmp_olt $src0, $src1)>;
defm EQ : FloatCompares<2, (fcmp_oeq $src0, $src1)>;
defm LE : FloatCompares<3, (fcmp_ole $src0, $src1)>;
defm GT : FloatCompares<4, (fcmp_ogt $src0, $src1)>;
defm LG : FloatCompares<5, (fcmp_one $src0, $src1)>;
defm GE : FloatCompares<6, (fcmp_oge $src0, $src1)>;
defm O : FloatCompares<7, (fcmp_ord $src0, $src1)>;
defm U : FloatCompares<8, (fcmp_uno $src0, $src1)>;
defm NGE : FloatCompares<9, (fcmp_ult $src0, $src1)>;
defm NLG : FloatCompares<10, (fcmp_ueq $src0, $src1)>;
defm NGT : FloatCompares<11, (fcmp_ule $src0, $src1)>;
defm NLE : FloatCompares<12, (fcmp_ugt $src0, $src1)>;
defm NEQ : FloatCompares<13, (fcmp_une $src0, $src1)>;
defm NLT : FloatCompares<14, (fcmp_uge $src0, $src1)>;
defm TRU : FloatCompares<15, (i1 1), "t">;

defm CLASS_F16 : Compare<f16, i16, (amdgcn_class $src0, (zext $src1)), [-1, 0x14, 0x8f, 0x7d], 1>;
defm CLASS_F32 : Compare<f32, i32, (amdgcn_class $src0, $src1), [0x88, 0x10, 0x88, 0x7e], 1>;
defm CLASS_F64 : Compare<f64, i32, (amdgcn_class $src0, $src1), [0xa8, 0x12, 0xa8, 0x7f], 1>;

// Integers. The conditions that are constant leave with gfx10 for 16 bits, and with gfx12 for the rest.
multiclass IntegerCompare<Type type, int index, dag test, list<int> bases> {
  defvar constant = !or(!eq(index, 0), !eq(index, 7));
  defvar kept = !if(!and(constant, !eq(type, i16)), [bases[0], bases[1], -1, -1], bases);
  defm NAME : Compare<type, type, test, !foreach(base, kept, !if(!lt(base, 0), -1, !add(base, index))), 0x10,
                      !if(constant, [Removed<GFX12>], []<Entry>)>;
}
multiclass IntegerCompares<int index, dag signed, dag unsigned = signed> {
  defm _I16 : IntegerCompare<i16, index, signed, [-1, 0xa0, 0x88, 0x30]>;
  defm _U16 : IntegerCompare<i16, index, unsigned, [-1, 0xa8, 0xa8, 0x38]>;
  defm _I32 : IntegerCompare<i32, index, signed, [0x80, 0xc0, 0x80, 0x40]>;
  defm _U32 : IntegerCompare<i32, index, unsigned, [0xc0, 0xc8, 0xc0, 0x48]>;
  defm _I64 : IntegerCompare<SignedI64, index, signed, [0xa0, 0xe0, 0xa0, 0x50]>;
  defm _U64 : IntegerCompare<i64, index, unsigned, [0xe0, 0xe8, 0xe0, 0x58]>;
}

defm F : IntegerCompares<0, (i1 0)>;
defm LT : IntegerCompares<1, (icmp_slt $src0, $src1), (icmp_ult $src0, $src1)>;
defm EQ : IntegerCompares<2, (icmp_eq $src0, $src1)>;
defm LE : IntegerCompares<3, (icmp_sle $src0, $src1), (icmp_ule $src0, $src1)>;
defm GT : IntegerCompares<4, (icmp_sgt $src0, $src1), (icmp_ugt $src0, $src1)>;
defm NE : IntegerCompares<5, (icmp_ne $src0, $src1)>;
defm GE : IntegerCompares<6, (icmp_sge $src0, $src1), (icmp_uge $src0, $src1)>;
defm T : IntegerCompares<7, (i1 1)>;
