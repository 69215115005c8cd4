// A machine with eight 32-bit registers and 16-bit instructions.

include "core/core.td"

def V1 : Generation<"v1">;
def : Processor<"generic", V1>;

// Registers r0 to r7, which a field holds as 0 to 7.
let allocatable = true in
  def R : RegisterFile<"a register", 0, 8, "r">;
def : RegisterCodes<R, 0, 8, 0>;

def Reg : RegisterOperand<i32, [R]>;
let signed = true in {
  def Signed : Immediate<i32>;
  // It counts instructions from the branch itself.
  let takesLabel = true, step = 2 in
    def Distance : Immediate<i32>;
}

// Formats. Every bit belongs to an item.
class Word<list<FormatItem> items> : Format<NAME, 2, Everywhere, items>;

def RRR : Word<[Fixed<15, 13, 0>, Op<12, 9>, Field<"dst", 8, 6>, Field<"a", 5, 3>, Field<"b", 2, 0>]>;
def RRI : Word<[Fixed<15, 14, 0b01>, Op<13, 12>, Field<"imm", 11, 6>, Field<"dst", 5, 3>, Field<"a", 2, 0>]>;
def RI : Word<[Fixed<15, 15, 1>, Op<14, 13>, Field<"imm", 12, 3>, Field<"dst", 2, 0>, Field<"a", 2, 0>]>;

// An instruction here has one form, in one format.
class Only<Format format> : Family<[FormFormats<PLAIN, [format]>]>;
class Encoded<dag results, dag inputs, Format format, int opcode> : Instruction<results, inputs> {
  let family = Only<format>;
  let encodings = [From<V1, opcode>];
}

// Arithmetic. A meaning is both what the interpreter runs and the pattern that selects the instruction.
class Alu<int opcode, dag value> : Encoded<(outs Reg:$dst), (ins Reg:$a, Reg:$b), RRR, opcode> {
  let meaning = [(set $dst, value)];
}
def ADD : Alu<0, (add $a, $b)>;
def SUB : Alu<1, (sub $a, $b)>;
def MUL : Alu<2, (mul $a, $b)>;
def AND : Alu<3, (and $a, $b)>;
def XOR : Alu<4, (xor $a, $b)>;
def SHL : Alu<5, (shl_masked $a, $b)>;

def ADDI : Encoded<(outs Reg:$dst), (ins Reg:$a, Signed:$imm), RRI, 0> {
  let meaning = [(set $dst, (add $a, $imm))];
}
def LI : Encoded<(outs Reg:$dst), (ins Signed:$imm), RI, 0> {
  let meaning = [(set $dst, $imm)];
}

// Control. A hook is a method that the interpreter must have.
def BNZ : Encoded<(outs), (ins Reg:$a, Distance:$imm), RI, 1> {
  let hook = Hook<"branch_unless_zero", ["a", "imm"]>;
  let isBranch = true;
  let isTerminator = true;
}

// Rules for what no one instruction does. `opsmith check` runs both sides of each.
def : Pat<(or i32:$a, $b), (XOR (XOR $a, $b), (AND $a, $b))>;
def : Pat<(add i32:$a, constant:$n), (ADDI $a, $n), [(fitsSigned $n, 6)]>;
