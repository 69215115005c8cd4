// How numbers are written in assembly, and the modifiers of instructions.

class Notation;
def AsKeyword : Notation;  // key
def AsName : Notation;     // key:name
def AsDecimal : Notation;  // key:12
def AsHex : Notation;      // key:0xc
def AsEither : Notation;   // In decimal if it could be an inline constant, and else in hexadecimal.
def AsArray : Notation;    // key:[0,3], lowest bits first
def AsRoutine : Notation;  // As a Routine of the target's has it.

// How some values are written. An operand with a key is written among the modifiers.
class Spelling<Notation how, string word = ""> {
  Notation notation = how;
  string key = word;
  // It is for `count` values from `first` on, or for all if `count` is 0. `first` is written as `base`,
  // which for an array is instead the least number of elements.
  int first = 0;
  int count = 0;
  int base = 0;
  string name = "";
  int elementWidth = 1;
  When when = Everywhere;
  // It is only for instructions in which the modifier of this name has this value.
  string ifModifier = "";
  int ifValue = 0;
}

class Keyword<string word> : Spelling<AsKeyword, word> {
  let first = 1;
  let count = 1;
}
class Decimal<string word = ""> : Spelling<AsDecimal, word>;
class Hex<string word = ""> : Spelling<AsHex, word>;
class Array<string word, int width = 1, int values = 0> : Spelling<AsArray, word> {
  let elementWidth = width;
  let count = values;
}
// Bits, with zeros after them to make so many.
class PaddedArray<string word, int length> : Array<word> {
  let base = length;
}
// One value. Of several spellings for a value, the first is printed and all are read.
class Named<string word, string text, int value, When where = Everywhere>
    : Spelling<!if(!empty(text), AsKeyword, AsName), word> {
  let name = text;
  let first = value;
  let count = 1;
  let when = where;
}
class Numbered<string word, int value, int lowest, int highest, When where = Everywhere> : Spelling<AsDecimal, word> {
  let first = value;
  let base = lowest;
  let count = !add(!sub(highest, lowest), 1);
  let when = where;
}

class ValueName<string text, int number, When where = Everywhere> {
  string name = text;
  int value = number;
  When when = where;
}

// Some bits of a number. Parts of one name make one value, the first giving its lowest bits.
class Part<string text, int highBit, int lowBit, When where = Everywhere, list<ValueName> values = []> {
  string name = text;
  int high = highBit;
  int low = lowBit;
  When when = where;
  list<ValueName> names = values;
}

// A syntax that takes an algorithm. Each record is a variant of the Rust enum `Routine`, and gets its facts from `parts`.
class Routine<list<Part> pieces, string word = ""> : Spelling<AsRoutine, word> {
  list<Part> parts = pieces;
}

// A setting that is not an operand. In Rust it is `modifier::NAME`.
class Modifier<int size, list<Spelling> ways = []> {
  int width = size;
  list<Spelling> spellings = ways;
  bit signed = false;
  int default = 0;
  // It is printed even when it has its default value.
  bit alwaysShown = false;
  // It has a bit for each of these operands, and lists only those that the instruction has.
  list<string> operands = [];
  // It lies in the bits of another, from bit `overlayAt`, and no instruction has both.
  Modifier overlays = ?;
  int overlayAt = 0;

  // What it means, for the test of a rule that sets it. Each operand whose bit is set goes through this operation on
  // floats, and of two such modifiers the one defined first is outermost.
  Operation applies = ?;
  // The result is its `Saturating` value, or a float is kept within [0, 1].
  bit saturates = false;
}

// How a modifier is written on the operand itself.
class Mark;
def MinusMark : Mark;   // -x, or key(x)
def BarsMark : Mark;    // |x|, or key(x)
def CallMark : Mark;    // key(x)
def SuffixMark : Mark;  // x.l and x.h

// A modifier that is written on its operands, unless the format spells it otherwise.
class OperandModifier<Mark how, string word, list<string> names, list<Spelling> ways = []>
    : Modifier<!size(names), ways> {
  let operands = names;
  Mark mark = how;
  string key = word;
}

// How a symbol's address enters an instruction, as in `table@rel32@lo`. In Rust it is `relocation::NAME`.
class Relocation<string text> {
  string specifier = text;
}
