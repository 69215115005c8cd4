// Instructions.

def outs;
def ins;

// A property that a target gives some of its instructions. In Rust it is `flag::NAME`, less `Is` or `Has`.
class InstructionFlag<string help> {
  string description = help;
}

// An entry holds for a generation and its descendants, until another overrides it.
class Entry<Generation first> {
  Generation generation = first;
}

def SameFamily : Family<[]>;

// A new mnemonic or family also holds for the entries below this one. The feature that it needs, and the forms that
// it lacks, do not.
class From<Generation first, int op, string name = "", Family as = SameFamily, list<SubtargetFeature> needs = [],
           list<Form> lacks = []> : Entry<first> {
  int number = op;
  string mnemonic = name;
  Family family = as;
  list<SubtargetFeature> features = needs;
  list<Form> without = lacks;
}

class Removed<Generation first> : Entry<first>;

// That an instruction takes a modifier, where its format has one.
class Option<Modifier of, When where = Everywhere, list<Spelling> spelt = []> {
  Modifier modifier = of;
  When when = where;
  list<Spelling> spellings = spelt;
  // For a modifier with a bit for each operand, the bits that it has, if not those of the instruction's operands.
  int operandBits = ?;
  // The bits in `forcedMask` have no choice but to be those of `forced`. They need not be set in an `Inst`.
  int forcedMask = 0;
  int forced = 0;
}
class Forced<Modifier of, int value, int mask = 1, list<Spelling> spelt = []> : Option<of, Everywhere, spelt> {
  let forcedMask = mask;
  let forced = value;
}

// One meaning, whatever the generation and form. In Rust it is `op::NAME`.
class Instruction<dag written, dag read> {
  // Operand classes with names, in the order in which assembly has them.
  dag results = written;
  dag inputs = read;
  list<Register> uses = [];
  list<Register> defs = [];
  list<Option> options = [];

  // What it computes: steps such as (set $dst, (add $a, $b)). Or else the Rust method that carries it out.
  list<dag> meaning = [];
  Hook hook = ?;
  // The inputs that the meaning may leave out.
  list<string> ignores = [];

  // The record's name in lower case, if it is empty.
  string mnemonic = "";
  // Goes before the mnemonics that entries give.
  string mnemonicPrefix = "";
  // Other mnemonics that are read but never printed. So are those of earlier generations.
  list<string> aliases = [];
  // The operands as text, such as "$rd, $offset($base)". If it is empty, commas part them.
  string syntax = "";

  Family family = ?;
  list<Entry> encodings = [];
  // Forms of its family that it never has.
  list<Form> without = [];
  // Further lists of entries, for forms that have numbers of their own.
  list<list<Entry>> moreEncodings = [];

  bit isPseudo = false;
  bit isTerminator = false;
  bit isBranch = false;
  bit noFallthrough = false;
  bit mayLoad = false;
  bit mayStore = false;
  bit hasSideEffects = false;
  // Its first two inputs may change places. This follows from a meaning whose every step says so.
  bit isCommutative = false;
  bit usesCustomInserter = false;
  // Its meaning may serve as a selection pattern.
  bit selectable = true;
  list<InstructionFlag> flags = [];
}

// An instruction with no encoding, which the compiler replaces before the end.
class Pseudo<dag written, dag read> : Instruction<written, read> {
  let isPseudo = true;
}

// These are the first opcodes of every target, and take any operands.
foreach name = ["COPY", "PHI", "UNDEF", "PACK", "SPLIT", "ENTRY", "SPILL", "RELOAD"] in
  def name : Pseudo<(outs), (ins)>;
