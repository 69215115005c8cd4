// Registers. They are made of units, which are numbered in one space for all files and generations.

// A run of units that an operand takes or refuses as a whole.
class RegisterFile<string what, int firstUnit, int units, string text = ""> {
  // What a message calls one of its registers, with the article.
  string description = what;
  int first = firstUnit;
  int count = units;
  // With a prefix such as "v", its registers are written v7, and tuples v[4:7].
  string prefix = text;
  // Another that the assembler takes.
  string otherPrefix = text;
  int unitBits = 32;
  // An integer narrower than a unit is kept with its sign extended, and a condition as 0 or 1. So a pattern may
  // give it to an operand of a wider type, and must leave its result in the same way.
  bit extendsNarrow = false;
  bit perLane = false;
  bit allocatable = false;
  // A tuple starts at a multiple of its size rounded up to a power of two, or of this if it is less.
  int alignment = 1;
  SubtargetFeature stricterWith = ?;
  int stricterAlignment = 1;
}

// A register with a name of its own. The first name is the one printed.
class Register<list<string> spellings, RegisterFile of, int index, int units = 1> {
  list<string> names = spellings;
  RegisterFile file = of;
  int unit = !add(of.first, index);
  int size = units;
  // It stands for an operand of any size, as a register that reads as zero does.
  bit anySize = false;
  // What it always reads as, if anything.
  int value = ?;
}

// Which units exist, and what an operand's field holds for them: `units` of them from `index`, from `firstCode` up.
class RegisterCodes<RegisterFile of, int index, int units, int firstCode, When where = Everywhere> {
  RegisterFile file = of;
  int unit = !add(of.first, index);
  int count = units;
  int value = firstCode;
  When when = where;
}
