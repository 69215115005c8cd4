// Forms, and the items that many formats have.

// Vector ALU.
def E32 : Form<"_e32", 2>;
def E64 : Form<"_e64", 3>;
def SDWA : Form<"_sdwa", 0>;
def DPP : Form<"_dpp", 0>;
def DPP8 : Form<"_dpp", 0>;
def E64_DPP : Form<"_e64_dpp", 0>;
def E64_DPP8 : Form<"_e64_dpp", 0>;
let partner = "DUAL_Y", separator = "::" in
  def DUAL_X : Form<"", 0>;
def DUAL_Y : Form<"", 0>;

// Addressing, by what is added to the base. In Rust the names lose their `Form`.
def FormOffset : Form<"", 2>;  // Only the immediate.
def FormSoffset : Form;        // Scalar memory: an SGPR.
def FormOffen : Form;          // Buffers: an offset in a VGPR,
def FormIdxen : Form;          // an index,
def FormBothen : Form;         // an index and an offset,
def FormAddr64 : Form;         // or a 64-bit address.
def FormVaddr : Form<"", 3>;   // Flat, global and scratch: VGPRs.
def FormSaddr : Form;          // SGPRs, and for global memory a 32-bit VGPR.
def FormBoth : Form;           // Scratch: a VGPR and an SGPR. Scalar memory: an SGPR and the immediate.

def Vgprs : OnlyRegisters<[VGPR]>;

// A format that a literal may follow.
class OpenFormat<string text, int bytes, When where, list<FormatItem> parts> : Format<text, bytes, where, parts> {
  let takesLiteral = true;
}

class SignedField<string name, int hi, int lo, Limit only = Unlimited> : Field<name, hi, lo, only> {
  let signed = true;
}

// Bit 9 of a code, which tells an AGPR from a VGPR.
class AccBit<string name, int at> : Field<name, at, at, Unlimited, 9> {
  let shared = true;
  let ifPerLane = true;
}

// A modifier that every instruction of the format takes.
class Any<Modifier of, int hi, int lo, list<Spelling> spelt = []> : Mod<of, hi, lo, 0, spelt, true>;
class Bit<Modifier of, int at, string word = ""> : Mod<of, at, at, 0, !if(!empty(word), [], [Keyword<word>])>;
class Required<Modifier of, int hi, int lo, list<Spelling> spelt = []> : Any<of, hi, lo, spelt> {
  let required = true;
}
