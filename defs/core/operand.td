// What an operand may be.

// A set of named numbers: each int field is one. It becomes a Rust enum.
class Enum {
  // The enum's name, if not the record's in camel case.
  string rustName = "";
}

// A constant with a code of its own. `count` integers from `number`, in steps of `by`, have codes that follow.
class InlineIntegers<int number, int by, int many, int firstCode> {
  int first = number;
  int step = by;
  int count = many;
  int value = firstCode;
}
class InlineFloat<string spelling, int pattern, int itsCode, When where = Everywhere> {
  string text = spelling;
  int image = pattern;
  int value = itsCode;
  When when = where;
}

// What a 64-bit operand makes of a 32-bit literal.
class Widening;
def ZeroExtended : Widening;
def SignExtended : Widening;
def InHighBits : Widening;

// The constants of operands of one kind.
class Constants<list<Type> of, int size, Type realsAs, list<InlineIntegers> whole, list<InlineFloat> reals,
                int escape> {
  // The types that have these unless their operand class says otherwise.
  list<Type> types = of;
  int width = size;
  // What a number with a decimal point is rounded to.
  Type floatType = realsAs;
  list<InlineIntegers> integers = whole;
  list<InlineFloat> floats = reals;
  // The code that stands for the 32-bit word after the instruction.
  int literalCode = escape;
  Widening widening = ZeroExtended;
  // In text an integer is a whole word, so one that only has the low 16 bits of an inline constant is a literal.
  bit readsWords = false;
}

class OperandClass<Type of> {
  Type type = of;
  // In register units. A lane mask, which is an i1, has 0 here and takes the subtarget's size.
  int size = !if(!eq(of, i1), 0, !div(!add(of.width, 31), 32));
  // Its size where a lane mask has two units, if that is different.
  int wideWaveSize = 0;

  list<RegisterFile> files = [];
  // It can be either half of a register, where its format has a way to say which.
  bit isHalf = !eq(of.width, 16);
  bit takesInline = false;
  bit takesLiteral = false;
  Constants constants = ?;
  list<Modifier> modifiers = [];

  // A number held in the operand's own field.
  bit takesImmediate = false;
  bit signed = false;
  // It is printed as the field's bits, and may be written signed or unsigned.
  bit wraps = false;
  list<Spelling> spellings = [Decimal<>];
  // It is left out of the text when it is zero.
  bit optional = false;
  // Where it may be left out of the text, though it is always printed. It is then zero.
  When omissible = ?;
  // A branch goes `origin` + `step` * the immediate bytes from its own start.
  bit takesLabel = false;
  int origin = 0;
  int step = 1;

  // The result that this input shares its register with. It is then not written in assembly.
  string tiedTo = "";
  bit earlyClobber = false;
  // A lane mask whose inactive lanes are zero.
  bit maskedByExec = false;
}

class RegisterOperand<Type of, list<RegisterFile> among> : OperandClass<of> {
  let files = among;
}

class Immediate<Type of, list<Spelling> ways = [Decimal<>]> : OperandClass<of> {
  let takesImmediate = true;
  let spellings = ways;
}

// An immediate that is one of an Enum's values.
class EnumImm<Enum of> : Immediate<i32> {
  Enum values = of;
}
