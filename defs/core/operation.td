// What an operation is. The IR is made of operations, and so is the meaning of an instruction.

// What the compiler must fear if it runs an operation where the source would not have.
class TrapClass<string attribute> {
  // The function attribute that promises no such trap.
  string promise = attribute;
}
def NeverTraps : TrapClass<"">;
def DivisionTrap : TrapClass<"nodivtrap">;
def MemoryTrap : TrapClass<"nomemtrap">;
def FloatTrap : TrapClass<"nofptrap">;

// Whether the lanes of a wave agree on a result.
class Uniformity;
def LikeOperands : Uniformity;
def AlwaysUniform : Uniformity;
def AlwaysDivergent : Uniformity;

class Operation<Type result, list<Type> operands> {
  Type resultType = result;
  list<Type> operandTypes = operands;
  bit variadic = false;

  // Its name in LLVM IR as an intrinsic, less the suffixes that name types. If the intrinsic gives a struct of two
  // values, an operation for each has that name.
  string intrinsic = "";

  // The first two operands may change places.
  bit commutative = false;
  // It involves other lanes, so the set of lanes that run it must not change.
  bit convergent = false;
  bit readsMemory = false;
  bit writesMemory = false;
  bit hasSideEffects = false;
  TrapClass trapClass = NeverTraps;
  Uniformity uniformity = LikeOperands;
  // About how many instructions it takes, for weighing it against a branch.
  int cost = 1;

  // The function of this name in opsmith-semantics computes it, for every input.
  bit primitive = false;
  // Otherwise it may be made of other operations, over the operands $a, $b, $c and $d.
  dag meaning = ?;
  // Operations that leave some results open, and that this one is a right way to compute.
  list<Operation> refines = [];
}

class Primitive<Type result, list<Type> operands> : Operation<result, operands> {
  let primitive = true;
}

class Composite<Type result, list<Type> operands, dag body> : Operation<result, operands> {
  let meaning = body;
}

// Mix-ins.
class Refines<Operation general> {
  list<Operation> refines = [general];
}
class Intrinsic<string name> {
  string intrinsic = "llvm." # name;
}
class Commutative {
  bit commutative = true;
}

// `(set $name, value)` is one step of an instruction's meaning: it gives a result, or names a temporary.
def set;
