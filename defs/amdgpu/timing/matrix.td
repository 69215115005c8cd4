// The hazards of CDNA's matrix cores, which the hardware does not wait for.

class Matching<string pattern> { list<Instruction> all = !instances<Instruction>(pattern); }
// The products whose names have this shape, M x N x K.
class Shaped<string shape> : Matching<"^V_S?MFMAC?(_SCALE)?_[FI]32_" # shape>;

// How long a matrix product takes. The first row that has the instruction counts.
class MatrixPasses<When when_, int passes_, Matching named> {
  When when = when_;
  int passes = passes_;
  list<Instruction> instructions = named.all;
}
def : Table<"MatrixPasses", "How many passes a matrix product takes">;
defvar SmallDoubles = Matching<"^V_MFMA_F64_4X4X">;
defvar LargeDoubles = Matching<"^V_MFMA_F64_16X16X">;
def : MatrixPasses<Since<GFX90A>, 4, SmallDoubles>;
def : MatrixPasses<Since<GFX950>, 16, LargeDoubles>;
def : MatrixPasses<Since<GFX90A>, 8, LargeDoubles>;
// The F8F6F4 products take half as long on their narrower formats, which is not made use of.
def : MatrixPasses<Since<GFX950>, 8, Shaped<"16X16X128_?F8F6F4">>;
def : MatrixPasses<Since<GFX950>, 16, Shaped<"32X32X64_?F8F6F4">>;
def : MatrixPasses<Since<GFX940>, 4, Shaped<"16X16X(8|16|32|64|128)">>;
def : MatrixPasses<Since<GFX940>, 8, Shaped<"32X32X(4_?XF|8|16|32|64)">>;
def : MatrixPasses<Since<GFX908>, 2, Shaped<"4X4X">>;
def : MatrixPasses<Since<GFX908>, 8, Shaped<"16X16X">>;
def : MatrixPasses<Since<GFX908>, 16, Shaped<"32X32X">>;

defvar Doubles = SmallDoubles.all # LargeDoubles.all;
defvar Floats = Shaped<"[0-9]+X[0-9]+X[0-9]+(_[0-9]+B)?_?F32$">.all;
def KindMfma : Kind<[IsMFMA]>;
def KindSmallDoubleMfma : OneOf<SmallDoubles.all>;
def KindLargeDoubleMfma : OneOf<LargeDoubles.all>;
def KindDoubleMfma : OneOf<Doubles>;
def KindSingleMfma : Kind<[IsMFMA]> { let except = Doubles; }
// From gfx940 the products of f32 and f64 have a pipeline of their own, and the others go through the XDL.
def KindFloatMfma : OneOf<Floats>;
def KindWideMfma : OneOf<Floats # Doubles>;
def KindXdlMfma : Kind<[IsMFMA]> { let except = Floats # Doubles; }
def KindShortXdlMfma : OneOf<Shaped<"4X4X">.all> { let except = Floats; }
def KindLongXdlMfma : Kind<[IsMFMA]> { let except = Floats # Doubles # Shaped<"4X4X">.all; }
def KindShortMfma : OneOf<Shaped<"4X4X">.all>;

defvar Factors = Reads<AllVectors, ["src0", "src1", "index"]>;
defvar Addend = Reads<AllVectors, ["src2"]>;
defvar Result = Writes<AllVectors>;
// The wait states are the first's passes, and so many more.
class AfterPasses<When when, Kind first, Places firstPlaces, Kind second, Places secondPlaces, int more>
    : Hazard<when, first, firstPlaces, second, secondPlaces, more> {
  let plusPasses = true;
}

// gfx908, whose products only have AGPRs for results.
defvar Cdna1 = When<[GFX908], [GFX90A]>;
def KindAgprRead : OneOf<[V_ACCVGPR_READ_B32]>;
def KindAgprWrite : OneOf<[V_ACCVGPR_WRITE_B32]>;
def KindAgprMove : OneOf<[V_ACCVGPR_READ_B32, V_ACCVGPR_WRITE_B32]>;
def KindWritesAgprs : Kind<[IsMFMA], [V_ACCVGPR_WRITE_B32]>;
def HazardValuExecToAgprs : Steering<Cdna1, KindValu, ExecFile, KindWritesAgprs, 4>;
def HazardValuVgprToAgprs : Forwarding<Cdna1, KindValu, [VGPR], KindWritesAgprs, 2>;
def HazardEarlyMfmaToFactor : Hazard<Cdna1, KindMfma, Result, KindMfma, Factors, 4>;
let relation = RelationOtherRegisters in
  def HazardEarlyMfmaToAddend : Hazard<Cdna1, KindMfma, Result, KindMfma, Addend, 2>;
def HazardMfmaToAgprRead : AfterPasses<Cdna1, KindMfma, Result, KindAgprRead, Reads<[AGPR]>, 2>;
def HazardMfmaToAgprWrite : AfterPasses<Cdna1, KindMfma, Result, KindAgprWrite, Result, -1>;
def HazardAddendToAgprWrite : AfterPasses<Cdna1, KindMfma, Addend, KindAgprWrite, Result, -3>;
def HazardAgprWriteToFactor : Hazard<Cdna1, KindAgprWrite, Result, KindMfma, Factors, 3>;
def HazardAgprWriteToAddend : Hazard<Cdna1, KindAgprWrite, Result, KindMfma, Addend, 1>;
def HazardAgprWriteToRead : Hazard<Cdna1, KindAgprWrite, Result, KindAgprRead, Reads<[AGPR]>, 3>;
def HazardAgprReadToMemory : Forwarding<Cdna1, KindAgprRead, [VGPR], KindVmemOrLds, 2>;
// It only matters if the access reads what the vector ALU has written just before the move.
let checked = false in
  def HazardAgprMoveToMemory : Hazard<Cdna1, KindAgprMove, ?, KindVmemOrLds, ?, 1>;

// gfx90a and its heirs.
defvar Cdna2 = When<[GFX90A], [GFX940]>;
def KindOtherValu : Kind<[IsVALU]> { let noneOf = [IsMFMA]; }
def KindSimpleValu : Kind<[IsVALU]> { let noneOf = [IsMFMA, IsDot]; }
def HazardValuExecToMfma : Steering<Since<GFX90A>, KindOtherValu, ExecFile, KindMfma, 4>;
def HazardValuToMfma : Forwarding<Since<GFX90A>, KindSimpleValu, AllVectors, KindMfma, 2>;
// LLVM leaves this one out.
let checked = false in
  def HazardDotToMfma : Forwarding<Since<GFX90A>, KindDot, AllVectors, KindMfma, 3>;

// A result may be the next product's whole addend at once, but not a part of it.
let relation = RelationOtherRegisters in {
  def HazardSingleToAddend : AfterPasses<Cdna2, KindSingleMfma, Result, KindSingleMfma, Addend, 0>;
  def HazardSingleToDoubleAddend : AfterPasses<Cdna2, KindSingleMfma, Result, KindDoubleMfma, Addend, 1>;
  def HazardSmallDoubleToAddend : AfterPasses<Cdna2, KindSmallDoubleMfma, Result, KindDoubleMfma, Addend, 0>;
  def HazardLargeDoubleToAddend : AfterPasses<Cdna2, KindLargeDoubleMfma, Result, KindDoubleMfma, Addend, 1>;
  def HazardFloatToWideAddend : AfterPasses<Since<GFX940>, KindFloatMfma, Result, KindWideMfma, Addend, 0>;
  def HazardSmallDoubleToWideAddend : AfterPasses<Since<GFX940>, KindSmallDoubleMfma, Result, KindWideMfma, Addend, 0>;
  def HazardLargeDoubleToWideAddend : AfterPasses<Since<GFX940>, KindLargeDoubleMfma, Result, KindWideMfma, Addend, 1>;
  def HazardXdlToAddend : AfterPasses<Since<GFX940>, KindXdlMfma, Result, KindMfma, Addend, 1>;
  def HazardLongXdlToAddend : AfterPasses<Since<GFX950>, KindLongXdlMfma, Result, KindMfma, Addend, 2>;
  def HazardShortXdlToAddend : AfterPasses<Since<GFX950>, KindShortXdlMfma, Result, KindXdlMfma, Addend, 2>;
}
let relation = RelationSameRegisters in {
  def HazardSmallDoubleChain : Hazard<Since<GFX90A>, KindSmallDoubleMfma, Result, KindSmallDoubleMfma, Addend, 4>;
  def HazardShortChain : Hazard<Since<GFX940>, KindShortMfma, Result, KindMfma, Addend, 2>;
}

// Any other use of a result.
multiclass ResultUse<When when, Kind first, int more, Kind others = KindValuOrMemory, Places uses = Touches<AllVectors>> {
  def Hazard # NAME # ToFactor : AfterPasses<when, first, Result, KindMfma, Factors, more>;
  def Hazard # NAME # ToOther : AfterPasses<when, first, Result, others, uses, more>;
}
defm Single : ResultUse<Cdna2, KindSingleMfma, 3>;
defm Float : ResultUse<Since<GFX940>, KindFloatMfma, 2>;
defm Xdl : ResultUse<Since<GFX940>, KindXdlMfma, 3>;
defm LongXdl : ResultUse<Since<GFX950>, KindLongXdlMfma, 4>;
defm SmallDouble : ResultUse<Since<GFX90A>, KindSmallDoubleMfma, 2>;
defm LargeDouble : ResultUse<Since<GFX90A>, KindLargeDoubleMfma, 3, KindOtherValu, Reads<AllVectors>>;
def HazardLargeDoubleOverwritten : Hazard<Since<GFX90A>, KindLargeDoubleMfma, Result, KindValuOrMemory, Result, 11>;
def HazardSmallDoubleToMemory : Forwarding<Since<GFX90A>, KindSmallDoubleMfma, AllVectors, KindVmemOrLds, 9>;
def HazardLargeDoubleToMemory : Forwarding<Since<GFX90A>, KindLargeDoubleMfma, AllVectors, KindVmemOrLds, 18>;

// A product reads its addend pass by pass.
def HazardSingleAddendOverwritten : AfterPasses<Cdna2, KindSingleMfma, Addend, KindValuOrMemory, Result, -1>;
def HazardXdlAddendOverwritten : AfterPasses<Since<GFX940>, KindXdlMfma, Addend, KindValuOrMemory, Result, -1>;

def KindDoubleFma : OneOf<[V_FMA_F64, V_FMAC_F64]>;
def HazardDoubleMfmaToFma : Hazard<Since<GFX90A>, KindDoubleMfma, ?, KindDoubleFma, ?, 2>;
// It only matters if the access reads what the vector ALU has written just before the product.
let checked = false in
  def HazardDoubleMfmaToMemory : Hazard<Cdna2, KindDoubleMfma, ?, KindVmemOrLds, ?, 1>;
