// Operands, the instruction formats, and a class for each shape of instruction.

let size = 1 in {
  def Double : RegisterOperand<i64, [GPR]>;
  // The low half of a register. As a result, its sign fills the high half.
  def Word : RegisterOperand<i32, [GPR]>;
}

class Signed<Type type> : Immediate<type> {
  let signed = true;
}
def Unsigned : Immediate<i32>;
// A number of bytes from the instruction's own address.
def Target : Signed<i64> {
  let takesLabel = true;
}

// The major opcodes, bits 6 to 0.
defvar LOAD = 0x03;
defvar CUSTOM_0 = 0x0b;
defvar MISC_MEM = 0x0f;
defvar OP_IMM = 0x13;
defvar OP_IMM_32 = 0x1b;
defvar STORE = 0x23;
defvar OP = 0x33;
defvar OP_32 = 0x3b;
defvar BRANCH = 0x63;
defvar SYSTEM = 0x73;

defvar Rd = Field<"rd", 11, 7>;
defvar Rs1 = Field<"rs1", 19, 15>;
defvar Rs2 = Field<"rs2", 24, 20>;

// `number` fills the format's `Op` items.
class RV<dag written, dag read, string formatName, list<FormatItem> items, int number, list<SubtargetFeature> needs>
    : Instruction<written, read> {
  let mnemonic = !tolower(!subst("_", ".", NAME));
  let family = Family<[FormFormats<PLAIN, [Format<formatName, 4, Everywhere, items>]>]>;
  let encodings = [From<RV64, number, needs = needs>];
}

// These set $rd to `value`.

class RType<int major, int funct3, int funct7, dag value, list<OperandClass> of, list<SubtargetFeature> needs = []>
    : RV<(outs of[0]:$rd), (ins of[1]:$rs1, of[2]:$rs2), "R",
         [Op<31, 25, 3>, Rs2, Rs1, Op<14, 12>, Rd, Fixed<6, 0, major>], !or(!shl(funct7, 3), funct3), needs> {
  let meaning = [(set $rd, value)];
}
defvar Doubles = [Double, Double, Double];
defvar Words = [Word, Word, Word];
// The amount of a shift is a word.
defvar Shifted = [Double, Double, Word];

class IFormat<int major, int funct3, OperandClass of = Double>
    : RV<(outs of:$rd), (ins of:$rs1, Signed<of.type>:$imm), "I",
         [Field<"imm", 31, 20>, Rs1, Op<14, 12>, Rd, Fixed<6, 0, major>], funct3, []>;

class IType<int major, int funct3, dag value, OperandClass of = Double> : IFormat<major, funct3, of> {
  let meaning = [(set $rd, value)];
}

// `funct` is what lies above the amount, which has five bits for a word and otherwise six.
class ShiftType<int major, int funct3, int funct, dag value, list<OperandClass> of, list<SubtargetFeature> needs = [],
                int top = !if(!eq(of[0], Word), 24, 25)>
    : RV<(outs of[0]:$rd), (ins of[1]:$rs1, Unsigned:$shamt), "shift",
         [Op<31, !add(top, 1), 3>, Field<"shamt", top, 20>, Rs1, Op<14, 12>, Rd, Fixed<6, 0, major>],
         !or(!shl(funct, 3), funct3), needs> {
  let meaning = [(set $rd, value)];
}

class UnaryType<int major, int funct3, int funct12, dag value, OperandClass of, list<SubtargetFeature> needs>
    : RV<(outs of:$rd), (ins of:$rs1), "unary",
         [Op<31, 20, 3>, Rs1, Op<14, 12>, Rd, Fixed<6, 0, major>], !or(!shl(funct12, 3), funct3), needs> {
  let meaning = [(set $rd, value)];
}

class UType<int major, dag value>
    : RV<(outs Double:$rd), (ins Unsigned:$imm), "U", [Field<"imm", 31, 12>, Rd, Op<6, 0>], major, []> {
  let meaning = [(set $rd, value)];
}

// The emulator does these by hand.

class LoadHook<int size, bit signed> : Hook<"load", ["rd", "rs1", "imm"]> {
  int bytes = size;
  bit extendsSign = signed;
}
class LoadType<int funct3, int bytes, bit signed> : IFormat<LOAD, funct3> {
  let syntax = "$rd, $imm($rs1)";
  let hook = LoadHook<bytes, signed>;
  let mayLoad = true;
}

class StoreHook<int size> : Hook<"store", ["rs2", "rs1", "imm"]> {
  int bytes = size;
}
class SType<int funct3, int bytes>
    : RV<(outs), (ins Double:$rs2, Double:$rs1, Signed<i64>:$imm), "S",
         [Field<"imm", 31, 25, at = 5>, Rs2, Rs1, Op<14, 12>, Field<"imm", 11, 7>, Fixed<6, 0, STORE>], funct3, []> {
  let syntax = "$rs2, $imm($rs1)";
  let hook = StoreHook<bytes>;
  let mayStore = true;
}

class SystemType<int funct3, int funct12, string method>
    : RV<(outs), (ins), "system", [Op<31, 20, 3>, Fixed<19, 15>, Op<14, 12>, Fixed<11, 7>, Fixed<6, 0, SYSTEM>],
         !or(!shl(funct12, 3), funct3), []> {
  let hook = Hook<method>;
  let hasSideEffects = true;
}

// A meaning that does not set PC goes on to the next instruction.

class BType<int funct3, Operation holds>
    : RV<(outs), (ins Double:$rs1, Double:$rs2, Target:$imm), "B",
         [Field<"imm", 31, 31, at = 12>, Field<"imm", 30, 25, at = 5>, Rs2, Rs1, Op<14, 12>,
          Field<"imm", 11, 8, at = 1>, Field<"imm", 7, 7, at = 11>, Fixed<6, 0, BRANCH>], funct3, []> {
  let meaning = [(set PC, (add PC, (select (holds $rs1, $rs2), $imm, 4)))];
  let isBranch = true;
}

class JType<int major>
    : RV<(outs Double:$rd), (ins Target:$imm), "J",
         [Field<"imm", 31, 31, at = 20>, Field<"imm", 30, 21, at = 1>, Field<"imm", 20, 20, at = 11>,
          Field<"imm", 19, 12, at = 12>, Rd, Op<6, 0>], major, []> {
  let meaning = [(set $rd, (add PC, 4)), (set PC, (add PC, $imm))];
  let isBranch = true;
}
