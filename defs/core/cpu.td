// What the passes for CPUs need to be told. A target has one record of each class.

// Integers and pointers go in registers, one each, and then on the stack, a register's width each.
// An integer twice as wide takes two such places, and is aligned to its size on the stack.
class CallingConvention {
  RegisterFile file = ?;
  list<Register> arguments = ?;
  list<Register> results = ?;
  // The allocator hands out these two lists, which must be the first units of the file.
  list<Register> callerSaved = ?;
  list<Register> calleeSaved = ?;
  // Three that it leaves alone: two for values on their way between stack slots, and one for the target's own use.
  list<Register> scratch = ?;
  Register stackPointer = ?;
  // Where a call leaves its return address.
  Register link = ?;
  // A register that reads as zero.
  Register zero = ?;
  int stackAlignment = ?;
  int functionAlignment = ?;
}
def : Table<"CallingConvention", "How functions call one another">;

// The instructions that the compiler writes by itself. The assembler expands any that are pseudo-instructions.
class CommonInstructions<Instruction move_, Instruction constant_, Instruction address_, Instruction load_,
                         Instruction store_, Instruction call_, Instruction jump_, Instruction return_> {
  // These take a result, and a register, any constant or a symbol.
  Instruction copy = move_;
  Instruction constant = constant_;
  Instruction address = address_;
  // These move a whole register. Like every access, they take the data, a base and an offset.
  Instruction load = load_;
  Instruction store = store_;
  Instruction call = call_;
  Instruction jump = jump_;
  Instruction leave = return_;
}
def : Table<"CommonInstructions", "The instructions that every function needs">;

// The compiler gives a call and a return their operands.
class Call : Pseudo<(outs), (ins)> {
  let hasSideEffects = true;
}
class Return : Pseudo<(outs), (ins)> {
  let isTerminator = true;
  let noFallthrough = true;
}
class Jump<OperandClass label> : Pseudo<(outs), (ins label:$target)> {
  let isBranch = true;
  let noFallthrough = true;
}

// A `va_list` is one pointer, to the next argument. A front end writes out what `va_arg` does with it.
let readsMemory = true, writesMemory = true in {
  def va_start : Operation<void, [AnyPointer]>, Intrinsic<"va_start">;
  def va_end : Operation<void, [AnyPointer]>, Intrinsic<"va_end">;
  // The copy, then the original.
  def va_copy : Operation<void, [AnyPointer, AnyPointer]>, Intrinsic<"va_copy">;
}
