// Pseudo-instructions and relocations, as the RISC-V assembly manual and the psABI have them.

// A statement that stands for other lines. In them $0 to $2 are its operands, and $label is a new label.
class Alias<string written, int count, string lines> {
  string name = written;
  // With none given, $0 is all of them.
  int operands = count;
  string expansion = lines;
}
def : Table<"Alias", "A pseudo-instruction of the assembler">;

foreach row = [["nop", "addi zero, zero, 0"], ["ret", "jalr zero, 0(ra)"], ["fence", "fence iorw, iorw"]] in
  def : Alias<row[0], 0, row[1]>;

foreach row = [["j", "jal zero, $0"], ["jal", "jal ra, $0"], ["jr", "jalr zero, 0($0)"], ["jalr", "jalr ra, 0($0)"],
               ["call", "auipc ra, %call($0)\njalr ra, 0(ra)"], ["tail", "auipc t1, %call($0)\njalr zero, 0(t1)"]] in
  def : Alias<row[0], 1, row[1]>;

foreach row = [["mv", "addi $0, $1, 0"], ["not", "xori $0, $1, -1"], ["neg", "sub $0, zero, $1"],
               ["negw", "subw $0, zero, $1"], ["sext.w", "addiw $0, $1, 0"], ["zext.b", "andi $0, $1, 255"],
               ["zext.w", "add.uw $0, $1, zero"], ["seqz", "sltiu $0, $1, 1"], ["snez", "sltu $0, zero, $1"],
               ["sltz", "slt $0, $1, zero"], ["sgtz", "slt $0, zero, $1"],
               ["beqz", "beq $0, zero, $1"], ["bnez", "bne $0, zero, $1"], ["blez", "bge zero, $0, $1"],
               ["bgez", "bge $0, zero, $1"], ["bltz", "blt $0, zero, $1"], ["bgtz", "blt zero, $0, $1"],
               ["lla", "$label: auipc $0, %pcrel_hi($1)\naddi $0, $0, %pcrel_lo($label)"], ["la", "lla $0, $1"]] in
  def : Alias<row[0], 2, row[1]>;

foreach row = [["bgt", "blt"], ["ble", "bge"], ["bgtu", "bltu"], ["bleu", "bgeu"]] in
  def : Alias<row[0], 3, row[1] # " $1, $0, $2">;
foreach row = [["sgt", "slt"], ["sgtu", "sltu"]] in
  def : Alias<row[0], 3, row[1] # " $0, $2, $1">;

foreach row = [[".half", ".2byte"], [".word", ".4byte"], [".dword", ".8byte"], [".align", ".p2align"]] in
  def : Alias<row[0], ?, row[1] # " $0">;

// What the compiler writes, and the assembler expands. `li` takes an algorithm, so it has no alias.
def MV : Pseudo<(outs Double:$rd), (ins Double:$rs)>;
def LI : Pseudo<(outs Double:$rd), (ins Signed<i64>:$value)>;
def LLA : Pseudo<(outs Double:$rd), (ins Signed<i64>:$symbol)>;
def CALL : Call;
def J : Jump<Target>;
def RET : Return;
def : CommonInstructions<MV, LI, LLA, LD, SD, CALL, J, RET>;

// What a relocation puts where.
def Filling : Enum {
  int NOTHING = 0;
  // Whole bytes of data.
  int DATA = 1;
  // An instruction's immediate: all of the value, its upper 20 bits rounded, or the 12 that are left.
  int WHOLE = 2;
  int HIGH = 3;
  int LOW = 4;
  // The upper bits go in this instruction, and the rest in the next.
  int HIGH_THEN_LOW = 5;
  // The symbol labels an instruction with a HIGH relocation, and this takes what that one leaves.
  int REST = 6;
}

class ElfRelocation<string text, int type, int how, bit relative = false, string asked = "",
                    list<Instruction> among = []> {
  string name = "R_RISCV_" # text;
  int number = type;
  int filling = how;
  bit fromPlace = relative;
  // `%specifier(symbol)` asks for it in these instructions.
  string specifier = asked;
  list<Instruction> instructions = among;
  bits<8> bytes = 0;
}
def : Table<"ElfRelocation", "A type of ELF relocation"> {
  let enums = [EnumField<"filling", Filling>];
}

defvar IUsers = [ADDI, ADDIW, JALR, LB, LH, LW, LD, LBU, LHU, LWU];
defvar SUsers = [SB, SH, SW, SD];

let bytes = 4 in def : ElfRelocation<"32", 1, Filling.DATA>;
let bytes = 8 in def : ElfRelocation<"64", 2, Filling.DATA>;
def : ElfRelocation<"BRANCH", 16, Filling.WHOLE, true>;
def : ElfRelocation<"JAL", 17, Filling.WHOLE, true>;
def : ElfRelocation<"CALL", 18, Filling.HIGH_THEN_LOW, true>;
def : ElfRelocation<"CALL_PLT", 19, Filling.HIGH_THEN_LOW, true, "call", [AUIPC]>;
def : ElfRelocation<"PCREL_HI20", 23, Filling.HIGH, true, "pcrel_hi", [AUIPC]>;
def : ElfRelocation<"PCREL_LO12_I", 24, Filling.REST, false, "pcrel_lo", IUsers>;
def : ElfRelocation<"PCREL_LO12_S", 25, Filling.REST, false, "pcrel_lo", SUsers>;
def : ElfRelocation<"HI20", 26, Filling.HIGH, false, "hi", [LUI]>;
def : ElfRelocation<"LO12_I", 27, Filling.LOW, false, "lo", IUsers>;
def : ElfRelocation<"LO12_S", 28, Filling.LOW, false, "lo", SUsers>;
// These let a linker shorten code.
def : ElfRelocation<"ALIGN", 43, Filling.NOTHING>;
def : ElfRelocation<"RELAX", 51, Filling.NOTHING>;

// A linker joins only objects of one ABI. These differ in how they pass floats, which the compiler refuses.
class Abi<string text, int bits_> {
  string name = text;
  int elfFlags = bits_;
}
def : Table<"Abi", "An ABI that a module may name">;
def : Abi<"lp64", 0x0>;
def : Abi<"lp64f", 0x2>;
def : Abi<"lp64d", 0x4>;

// The Linux system calls that the emulator answers.
def SystemCall : Enum {
  int WRITE = 64;
  int EXIT = 93;
  int EXIT_GROUP = 94;
}
