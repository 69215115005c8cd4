// Rules, which turn operations into other operations and then into instructions.
//
// Most instructions need none: the first step of a meaning is a pattern already.

// What a guard takes or finds when it is not a value of the program.
def Number : Type<32>;

// A condition on a match, answered by Rust: a target's guards are the methods of its generated `Guard` trait.
// It is written with the names of what it takes, and then new names for what it finds. `$root` is the whole match.
class Guard<list<Type> given, list<Type> found = []> {
  list<Type> takes = given;
  list<Type> finds = found;
  // The engine answers it, for every target.
  bit builtin = false;
}

let builtin = true in {
  // The lanes agree on it; it is computed once for all of them; nothing but the match reads it; nothing at all does.
  foreach name = ["isUniform", "isScalar", "isPrivate", "isUnused"] in
    def name : Guard<[AnyType]>;
  // By its known bits, it is a number of at most so many bits.
  def fitsUnsigned : Guard<[AnyInt, Number]>;
  def fitsSigned : Guard<[AnyInt, Number]>;
  // By its known bits, it is from the first number to the second, unsigned.
  def within : Guard<[AnyInt, Number, Number]>;
  // It is ones from bit 0 up. Finds how many.
  def lowMask : Guard<[Number], [Number]>;
  // Fewer expansions than this are under way. It bounds a rule that applies again to its own result.
  def nestedLessThan : Guard<[Number]>;
  // The operation's flags.
  foreach name = ["noUnsignedWrap", "isDisjoint", "noNans", "mayContract", "mayApproximate",
                  "allowsOneUlp", "allowsTwoAndAHalfUlp"] in
    def name : Guard<[AnyType]>;
}

// It holds where the function's mode keeps f32 denormals, or where it flushes them. The rule is tested in that mode.
class DenormalGuard<bit kept> : Guard<[]> {
  bit keeps = kept;
}

// A target with a record of this class has no mode: it flushes denormals, and treats a signalling NaN as any other.
class AlwaysFlushes;
// A target with a record of this class keeps a condition as a register of zeros or of ones.
class WholeConditions;

// `(unless (guard ...))` holds where the guard does not.
def unless;

// Of the rules that match, one of the highest priority is taken; of those the largest; and then one with guards before
// one without. A commutative operation matches both ways round, and `constant:$c` matches any constant.
class Rule<dag from, dag to, list<dag> conditions> {
  dag source = from;
  dag result = to;
  list<dag> guards = conditions;
  // It holds on the processors where all of these do.
  list<When> where = [];
  int priority = 0;
}

// Replaces an operation that has no effects with others, which are expanded in turn.
class Expand<dag from, dag to, list<dag> conditions = []> : Rule<from, to, conditions>;

// Selects instructions, on the processors that have them all. They run from the inside out and from left to right.
//
// After its inputs an instruction may have a form as `(FORM)`, modifiers as `(MODIFIER value)`, and what it reads from
// a register that it does not name as `(REGISTER value)`. Among instructions, `trunc`, `high_half`, `bitcast` and
// `extract_element` name a part of a register, `join_halves` and `build_vector` make a tuple, and any other operation
// computes a constant.
class Pat<dag from, dag to, list<dag> conditions = []> : Rule<from, to, conditions> {
  // It absorbs inner operations even if something else reads them too, or they are in another block.
  bit absorbsShared = false;

  // If the source is a memory access: its address spaces, its size, and whether it extends the sign.
  list<int> spaces = [];
  int bytes = 0;
  bit extendsSign = false;
}

// `(second $x)` is the second result of the instruction named `$x`.
def second;
// `(each a, b)` is one instruction and then another.
def each;
// `(off)` is an operand that the form leaves out.
def off;
// `(same $x)` is `$x`, for a rule whose whole result is one of its variables.
def same;

// Registers with no name of their own, that the compiler keeps for one purpose. A pattern may read them.
class ReservedRegisters<RegisterFile of, int index, int units> {
  int unit = !add(of.first, index);
  int size = units;
}

// The register that comparisons leave a condition in. It is set anew for each instruction that reads it.
class ConditionFlag<Register of> {
  Register register = of;
}
