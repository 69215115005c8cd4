// Registers and operands. A register is a row of four channels, X to W, and each channel is one unit here.
// An operand's code is four times the manual's selector, plus the channel.

class Rows<string what, int selector, int units, string text> : RegisterFile<what, !mul(selector, 4), units, text>;

let allocatable = true, alignment = 4 in
  def GPR : Rows<"a general register", 0, 512, "t">;
// Windows on constant buffers, which each ALU clause places.
def KC0 : Rows<"a constant of the first window", 128, 128, "kc0_">;
def KC1 : Rows<"a constant of the second window", 160, 128, "kc1_">;
// The words that follow a bundle.
def LITERAL : Rows<"a literal", 253, 4, "literal">;
// What the bundle before computed, in its four vector slots and in its transcendental slot.
def PV : Rows<"a previous vector result", 254, 4, "pv">;
def PS : Rows<"the previous scalar result", 255, 1, "ps">;

defvar SourceFiles = [GPR, KC0, KC1, LITERAL, PV, PS];
foreach file = SourceFiles in
  def : RegisterCodes<file, 0, file.count, file.first>;

// A register is written as `before`, its row if the file has several, `after`, and a letter for each of its channels.
class RegisterSpelling<RegisterFile of, string opening, string closing, string letters = "XYZW"> {
  RegisterFile file = of;
  string before = opening;
  string after = closing;
  string channels = letters;
}
def : Table<"RegisterSpelling", "How the registers of a file are written">;
def : RegisterSpelling<GPR, "T", ".">;
def : RegisterSpelling<KC0, "KC0[", "].">;
def : RegisterSpelling<KC1, "KC1[", "].">;
def : RegisterSpelling<LITERAL, "literal", ".", "xyzw">;
def : RegisterSpelling<PV, "PV", ".">;
def : RegisterSpelling<PS, "PS", "", "">;

class InlineConstant<string spelling, int pattern, int selector> {
  string text = spelling;
  bits<32> image = pattern;
  int value = !mul(selector, 4);
}
def : Table<"InlineConstant", "A constant with a selector of its own">;
defvar InlineConstants = [InlineConstant<"0.0", 0, 248>, InlineConstant<"1.0", 0x3f800000, 249>,
                          InlineConstant<"1", 1, 250>, InlineConstant<"-1", 0xffffffff, 251>,
                          InlineConstant<"0.5", 0x3f000000, 252>];
def : Constants<[i32, f32], 32, f32, [],
                !foreach(it, InlineConstants, InlineFloat<it.text, !cast<int>(it.image), it.value>), LITERAL.first>;

// These act on the sign bit, whatever the type. The absolute value is taken first.
let applies = fneg in
  def NEG : OperandModifier<MinusMark, "neg", ["src0", "src1", "src2"]>;
let applies = fabs in
  def ABS : OperandModifier<BarsMark, "abs", ["src0", "src1", "src2"]>;

class Gpr<Type of> : RegisterOperand<of, [GPR]>;
class Source<Type of, list<Modifier> takes> : RegisterOperand<of, SourceFiles> {
  let takesInline = true;
  let modifiers = takes;
}
def Count : Immediate<i32>;
