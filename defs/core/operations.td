// The operations of the IR. Those that are not primitives leave some results open, as LLVM IR does.

defvar Int1 = [AnyInt];
defvar Int2 = [AnyInt, AnyInt];
defvar Int3 = [AnyInt, AnyInt, AnyInt];
defvar Float1 = [AnyFloat];
defvar Float2 = [AnyFloat, AnyFloat];
defvar Float3 = [AnyFloat, AnyFloat, AnyFloat];

// Integers.
def add : Primitive<AnyInt, Int2>, Commutative;
def sub : Primitive<AnyInt, Int2>;
def mul : Primitive<AnyInt, Int2>, Commutative;
def umulh : Primitive<AnyInt, Int2>, Commutative;
def smulh : Primitive<AnyInt, Int2>, Commutative;
def and : Primitive<AnyInt, Int2>, Commutative;
def or : Primitive<AnyInt, Int2>, Commutative;
def xor : Primitive<AnyInt, Int2>, Commutative;
foreach name = ["umin", "umax", "smin", "smax"] in
  def name : Primitive<AnyInt, Int2>, Commutative, Intrinsic<name>;
def abs : Primitive<AnyInt, Int1>, Intrinsic<"abs">;

// An amount of the width or more gives no defined result. The amount may be of another type.
foreach name = ["shl", "lshr", "ashr"] in
  def name : Operation<AnyInt, [AnyInt, OtherInt]>;
def fshl : Primitive<AnyInt, Int3>, Intrinsic<"fshl">;
def fshr : Primitive<AnyInt, Int3>, Intrinsic<"fshr">;

let trapClass = DivisionTrap, cost = 20 in
  foreach name = ["udiv", "sdiv", "urem", "srem"] in
    def name : Operation<AnyInt, Int2>;

foreach name = ["ctpop", "ctlz", "cttz", "bswap", "bitreverse"] in
  def name : Primitive<AnyInt, Int1>, Intrinsic<name>;
// These leave the result for zero open.
def ctlz_nonzero : Operation<AnyInt, Int1>;
def cttz_nonzero : Operation<AnyInt, Int1>;

foreach sign = ["u", "s"] in {
  def sign # "add_sat" : Primitive<AnyInt, Int2>, Commutative, Intrinsic<sign # "add.sat">;
  def sign # "sub_sat" : Primitive<AnyInt, Int2>, Intrinsic<sign # "sub.sat">;
  // The flag half of `llvm.*.with.overflow`.
  def sign # "add_overflow" : Primitive<i1, Int2>, Commutative;
  def sign # "sub_overflow" : Primitive<i1, Int2>;
  def sign # "mul_overflow" : Primitive<i1, Int2>, Commutative;
}

// Floats.
let trapClass = FloatTrap in {
  def fadd : Primitive<AnyFloat, Float2>, Commutative;
  def fsub : Primitive<AnyFloat, Float2>;
  def fmul : Primitive<AnyFloat, Float2>, Commutative;
  let cost = 12 in {
    def fdiv : Primitive<AnyFloat, Float2>;
    def frem : Primitive<AnyFloat, Float2>;
    def sqrt : Primitive<AnyFloat, Float1>, Intrinsic<"sqrt">;
    foreach name = ["exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos"] in
      def name : Operation<AnyFloat, Float1>, Intrinsic<name>;
  }
  def fma : Primitive<AnyFloat, Float3>, Commutative, Intrinsic<"fma">;
  // Fused or not, as the target likes.
  def fmuladd : Operation<AnyFloat, Float3>, Commutative, Intrinsic<"fmuladd">;
  // A product, rounded, and then a sum, in a function that flushes denormals.
  def fmad : Operation<AnyFloat, Float3>, Commutative;
  // The same in any function: it flushes denormals whatever the mode says.
  def fmad_ftz : Primitive<AnyFloat, Float3>, Commutative, Refines<fmad>;
  // The reciprocal, to within one unit in the last place.
  def rcp : Primitive<AnyFloat, Float1>;

  foreach name = ["floor", "ceil", "round", "roundeven", "canonicalize"] in
    def name : Primitive<AnyFloat, Float1>, Intrinsic<name>;
  def ftrunc : Primitive<AnyFloat, Float1>, Intrinsic<"trunc">;
  foreach name = ["minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"] in
    def name : Primitive<AnyFloat, Float2>, Commutative, Intrinsic<name>;
  def ldexp : Primitive<AnyFloat, [AnyFloat, AnyInt]>, Intrinsic<"ldexp">;
  // The two halves of `llvm.frexp`.
  def frexp_mantissa : Primitive<AnyFloat, Float1>;
  def frexp_exponent : Primitive<AnyInt, Float1>;
}

// These only move bits, so they neither trap nor flush.
def fneg : Primitive<AnyFloat, Float1>;
def fabs : Primitive<AnyFloat, Float1>, Intrinsic<"fabs">;
def copysign : Primitive<AnyFloat, Float2>, Intrinsic<"copysign">;
def is_fpclass : Primitive<i1, [AnyFloat, i32]>, Intrinsic<"is.fpclass">;

// Comparisons. `swapped` names the one that holds with the operands exchanged, `inverse` the negation.
class Comparison<Type operand, string exchanged, string negated> : Primitive<i1, [operand, operand]> {
  string swapped = exchanged;
  string inverse = negated;
  let commutative = !eq(exchanged, NAME);
}

foreach row = [["eq", "eq", "ne"], ["ne", "ne", "eq"],
               ["ult", "ugt", "uge"], ["ule", "uge", "ugt"], ["ugt", "ult", "ule"], ["uge", "ule", "ult"],
               ["slt", "sgt", "sge"], ["sle", "sge", "sgt"], ["sgt", "slt", "sle"], ["sge", "sle", "slt"]] in
  def "icmp_" # row[0] : Comparison<AnyInt, "icmp_" # row[1], "icmp_" # row[2]>;

let trapClass = FloatTrap in
  foreach row = [["oeq", "oeq", "une"], ["one", "one", "ueq"], ["ueq", "ueq", "one"], ["une", "une", "oeq"],
                 ["olt", "ogt", "uge"], ["ole", "oge", "ugt"], ["ogt", "olt", "ule"], ["oge", "ole", "ult"],
                 ["ult", "ugt", "oge"], ["ule", "uge", "ogt"], ["ugt", "ult", "ole"], ["uge", "ule", "olt"],
                 ["ord", "ord", "uno"], ["uno", "uno", "ord"]] in
    def "fcmp_" # row[0] : Comparison<AnyFloat, "fcmp_" # row[1], "fcmp_" # row[2]>;

def select : Primitive<AnyType, [i1, AnyType, AnyType]>;
let cost = 0 in
  def freeze : Operation<AnyType, [AnyType]>;

// Conversions.
foreach name = ["trunc", "zext", "sext"] in
  def name : Primitive<AnyInt, [OtherInt]>;
let cost = 0 in
  def bitcast : Primitive<AnyType, [OtherType]>;
let trapClass = FloatTrap in {
  def fpext : Primitive<AnyFloat, [OtherFloat]>;
  def fptrunc : Primitive<AnyFloat, [OtherFloat]>;
  def uitofp : Primitive<AnyFloat, Int1>;
  def sitofp : Primitive<AnyFloat, Int1>;
  // A value out of range gives no defined result.
  def fptoui : Operation<AnyInt, Float1>;
  def fptosi : Operation<AnyInt, Float1>;
  def fptoui_sat : Primitive<AnyInt, Float1>, Intrinsic<"fptoui.sat">, Refines<fptoui>;
  def fptosi_sat : Primitive<AnyInt, Float1>, Intrinsic<"fptosi.sat">, Refines<fptosi>;
}

// A 64-bit integer as two words. The low one is its `trunc`.
def high_half : Primitive<i32, [i64]>;
// The low word comes first.
def join_halves : Primitive<i64, [i32, i32]>;

let hasSideEffects = true in {
  def trap : Operation<void, []>, Intrinsic<"trap">;
  def debugtrap : Operation<void, []>, Intrinsic<"debugtrap">;
}
