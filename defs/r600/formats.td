// A program is a list of control-flow instructions, followed by the clauses that they start. Only its place tells
// which of the three kinds a word is.

let standsApart = true in {
  def FormAlu : Form;
  def FormFetch : Form;
}

class Flag<string word> : Modifier<1, [Keyword<word>]>;
class Setting<int width, string word> : Modifier<width, [Decimal<word>]>;

// ALU instructions.

// The instruction ends its bundle.
def LAST : Flag<"last">;
// A row of `Swizzle`.
def BANK_SWIZZLE : Setting<3, "bank_swizzle">;

class Always<Modifier of, int hi, int lo, int from = 0> : Mod<of, hi, lo, from, [], true>;

// Selector, relative addressing, channel and sign, from bit `low` up.
class SourceBits<int index, int low> {
  list<FormatItem> items = [
    Field<"src" # index, !add(low, 8), low, at = 2>, Fixed<!add(low, 9), !add(low, 9)>,
    Field<"src" # index, !add(low, 11), !add(low, 10)>, Always<NEG, !add(low, 12), !add(low, 12), index>];
}

// The fixed bits are those of indexing, predication and clamping.
class AluFormat<string name, list<FormatItem> own> : Format<name, 8, Everywhere,
    SourceBits<0, 0>.items # SourceBits<1, 13>.items # own #
    [Fixed<30, 26>, Always<LAST, 31, 31>, Always<BANK_SWIZZLE, 52, 50>,
     Field<"dst", 59, 53, at = 2>, Fixed<60, 60>, Field<"dst", 62, 61>, Fixed<63, 63>]>;

// Bit 36 says to write the result, and the two above it would scale it.
def OP2 : AluFormat<"ALU_OP2", [Always<ABS, 33, 32>, Fixed<35, 34>, Fixed<36, 36, 1>, Fixed<38, 37>,
                                Op<46, 39>, Fixed<49, 47>]>;
def OP3 : AluFormat<"ALU_OP3", SourceBits<2, 32>.items # [Op<49, 45>]>;

// Fetches.

// The hardware takes the address from any channel, and deals the words to any. Here both start at X.
class FetchFormat<int bytes> : Format<"VTX_" # !mul(bytes, 8), 16, Everywhere,
    [Fixed<4, 0>, Fixed<6, 5, 2>, Fixed<7, 7>, Field<"buffer", 15, 8>, Field<"address", 22, 16, at = 2>,
     Fixed<25, 23>, Fixed<31, 26, bytes>, Field<"dst", 38, 32, at = 2>, Fixed<40, 39>] #
    // Which word each channel gets. 7 leaves it alone.
    !foreach(channel, !range(4), Fixed<!add(43, !mul(3, channel)), !add(41, !mul(3, channel)),
                                       !if(!lt(!mul(channel, 4), bytes), channel, 7)>) #
    // The data's format serves as the opcode. Bits 61 and 60 say that it is unsigned integers.
    [Fixed<53, 53>, Op<59, 54>, Fixed<61, 60, 1>, Fixed<63, 62>,
     Field<"offset", 79, 64>, Fixed<82, 80>, Fixed<83, 83, 1>, Fixed<95, 84>, Fixed<127, 96>]>;

// Control flow.

def END_OF_PROGRAM : Flag<"eop">;

// Each window shows `LINES` lines of 16 rows of constant buffer `BANK`, from line `START`.
foreach window = [0, 1] in {
  def "KC" # window # "_BANK" : Setting<4, "kc" # window # "_bank">;
  def "KC" # window # "_LINES" : Setting<2, "kc" # window # "_lines">;
  def "KC" # window # "_START" : Setting<8, "kc" # window # "_start">;
}

// It waits for the instructions before it.
defvar Barrier = Fixed<63, 63, 1>;

def CF_ALU : Format<"CF_ALU", 8, Everywhere,
    [Field<"start", 21, 0>, Always<KC0_BANK, 25, 22>, Always<KC1_BANK, 29, 26>, Always<KC0_LINES, 31, 30>,
     Always<KC1_LINES, 33, 32>, Always<KC0_START, 41, 34>, Always<KC1_START, 49, 42>, Field<"last", 56, 50>,
     Fixed<57, 57>, Op<61, 58>, Fixed<62, 62>, Barrier]>;

class ControlFormat<string name, bit ends, FormatItem barrier> : Format<name, 8, Everywhere,
    [Field<"start", 23, 0>, Fixed<41, 24>, Field<"last", 47, 42>, Fixed<52, 48>, Fixed<53, 53, ends>, Op<61, 54>,
     Fixed<62, 62>, barrier]>;

// A write to random-access target 0, which is global memory, at the index of a word.
class StoreFormat<string name, int operation, int channels> : Format<name, 8, Everywhere,
    [Fixed<3, 0>, Fixed<9, 4, operation>, Fixed<12, 10>, Fixed<14, 13, 1>, Field<"data", 21, 15, at = 2>,
     Fixed<22, 22>, Field<"index", 29, 23, at = 2>, Fixed<43, 30>, Fixed<47, 44, !sub(!shl(1, channels), 1)>,
     Fixed<52, 48>, Always<END_OF_PROGRAM, 53, 53>, Op<61, 54>, Fixed<62, 62>, Barrier]>;

class Only<Format format, Form form = PLAIN> : Family<[FormFormats<form, [format]>]>;
def Op2Family : Only<OP2, FormAlu>;
def Op3Family : Only<OP3, FormAlu>;

class Encoded<dag written, dag read, Family of, int number> : Instruction<written, read> {
  let family = of;
  let encodings = [From<EVERGREEN, number>];
  let mnemonic = NAME;
}
