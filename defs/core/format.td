// Where an instruction's opcode, operands and modifiers lie in its bits.

// One of the ways to write an instruction. In Rust it is `form::NAME`.
class Form<string text = "", int rank = 1> {
  // What may follow the mnemonic to ask for it.
  string suffix = text;
  // An instruction's default form is the one of its forms that has the most of this.
  int generality = rank;
  // It is half of a word, and is written before `separator` and an instruction in the form of this name.
  string partner = "";
  string separator = "";
  // Its instructions lie where no others do, as in a clause of their own. So they may share encodings with those of
  // other forms, and the decoder reads them only when it is asked for this form.
  bit standsApart = false;
}
def PLAIN : Form;

// What a field lets through of all that its operand's class takes.
class Limit {
  list<RegisterFile> files = ?;
  bit takesInline = true;
  bit takesLiteral = true;
  bit takesImmediate = true;
  // The operand's size here, if not its class's.
  int size = 0;
}
def Unlimited : Limit;
class OnlyRegisters<list<RegisterFile> among, int units = 0> : Limit {
  let files = among;
  let size = units;
  let takesInline = false;
  let takesLiteral = false;
  let takesImmediate = false;
}
def OnlyImmediate : Limit {
  let files = [];
  let takesInline = false;
  let takesLiteral = false;
}

class FormatItem;

// Bits `high` down to `low` of the instruction. Items of one name make one value, each giving its bits from `from` up.
class Bits<int highBit, int lowBit> : FormatItem {
  int high = highBit;
  int low = lowBit;
  int from = 0;
  // What they hold in an instruction that has no use for them.
  int otherwise = 0;
}

class Fixed<int hi, int lo, int value = 0> : Bits<hi, lo> {
  let otherwise = value;
}

// Zeros, unless another item claims them.
class Unused<int hi, int lo> : Bits<hi, lo>;

// Bits that the other half of a pair fills.
class PartnerBits<int hi, int lo> : Bits<hi, lo>;

class Op<int hi, int lo, int at = 0> : Bits<hi, lo> {
  let from = at;
}

// An operand: its immediate, or the code of its register or constant. The high bits of a code may be left out where
// the operand can only be in one file, and low bits where it is aligned.
class Field<string name, int hi, int lo, Limit only = Unlimited, int at = 0, int unused = 0> : Bits<hi, lo> {
  string operand = name;
  Limit limit = only;
  let from = at;
  let otherwise = unused;
  bit inverted = false;
  // Other operands may have these bits too, and must then agree on them.
  bit shared = false;
  // They count only if the operand is a register of a per-lane file.
  bit ifPerLane = false;
  bit signed = false;
  // The immediate is written divided by two to the power of this.
  int scale = 0;
  // For an operand of half a unit in a per-lane file, this bit of the code picks the half.
  int halfBit = -1;
  // The operand grows by the entry of `growth` that this modifier's value picks.
  Modifier growsWith = ?;
  list<int> growth = [];
}

// An operand that has no bits.
class Unencoded<string name> : FormatItem {
  string operand = name;
}
// It must be this register, or as much of it as the operand's size asks for.
class Implied<string name, Register is, bit written = true> : Unencoded<name> {
  Register register = is;
  bit shown = written;
  // Where it may be left out of the text, though it is printed.
  When omissible = ?;
}
// It must be left out, and `word` stands in its place.
class Absent<string name, string word = ""> : Unencoded<name> {
  string text = word;
}
// It is the literal word.
class InLiteral<string name> : Unencoded<name>;

// A modifier. They are printed in the order of their items. Unless `always` is set, the instruction must list it.
class Mod<Modifier of, int hi, int lo, int at = 0, list<Spelling> spelt = [], bit all = false> : Bits<hi, lo> {
  Modifier modifier = of;
  let from = at;
  // In place of the modifier's own.
  list<Spelling> spellings = spelt;
  bit always = all;
  bit signed = false;
  // The value that it has if the text does not give one, where that is not the modifier's default.
  int unwritten = ?;
  // It is always printed, and text without it is not of this format.
  bit required = false;
  // It is there only if the instruction has this operand.
  string withOperand = "";
}

// A modifier that has no bits, because the format itself says that it has this value.
class Understood<Modifier of, int is> : FormatItem {
  Modifier modifier = of;
  int value = is;
  // If it has spellings here, it is printed even when that value is its default.
  list<Spelling> shownAs = [];
}

// Every bit must belong to an item. Two items may share bits if no instruction uses both.
class Format<string text, int bytes, When where, list<FormatItem> parts> {
  string name = text;
  int size = bytes;
  When when = where;
  list<FormatItem> items = parts;
  // A literal word may follow.
  bit takesLiteral = false;
  // It is not for instructions that have an operand of more units than this, lane masks apart.
  int widestOperand = 32;
  // Nor for those that have none of just that many.
  bit onlyIfWidest = false;
  // It is not for instructions that read their result's register.
  bit refusesTied = false;
  // It is only for instructions that have this operand.
  string onlyWith = "";
  // The modifier that picks the half of a register, for operands of half a unit.
  Modifier halves = ?;
  // With this feature such registers are written with a suffix, and without it only where nothing else tells.
  SubtargetFeature namesHalves = ?;
}

// A form's formats. Of those that a generation has, an instruction takes the first that its operands fit.
class FormFormats<Form of, list<Format> choices, bit suffixed = false, int offset = 0> {
  Form form = of;
  list<Format> formats = choices;
  bit showsSuffix = suffixed;
  // Added to the instruction's number.
  int opcodeOffset = offset;
}

// The forms that a kind of instruction has, shortest first. On a generation where it has no format, it has no
// instructions, whatever their entries say.
class Family<list<FormFormats> ways> {
  list<FormFormats> forms = ways;
}
