// Case: two instructions with one opcode
def AND : Binary<and, [From<TOY1, 1>]>;

// Case: the same, only on a later generation, through two multiclasses
multiclass Logic<int number> {
  def _OR : Binary<or, [From<TOY1, number>]>;
}
multiclass AllLogic {
  defm _BITS : Logic<3>;
}
defm ALU : AllLogic;

// Case: the same in two formats
def NEGATE : Instruction<(outs Reg:$rd), (ins)> {
  let family = Family<[FormFormats<PLAIN, [Format<"U", 2, Everywhere, [Fixed<15, 12, 8>, Op<11, 3>, Field<"rd", 2, 0>]>]>]>;
  let encodings = [From<TOY1, 7>];
}

// Case: bits that nothing sets
def Gappy : Family<[FormFormats<PLAIN, [Format<"G", 2, Everywhere, [Op<15, 12>, Fixed<7, 1>]>]>]>;
let family = Gappy, encodings = [From<TOY1, 15>] in
  def HALT : Instruction<(outs), (ins)>;

// Case: two operands in the same bits
def Tight : Family<[FormFormats<PLAIN, [Format<"T", 2, Everywhere,
    [Op<15, 12>, Field<"rd", 11, 9>, Field<"rs", 9, 7>, Field<"rt", 6, 4>, Fixed<3, 0>]>]>]>;
def AND : Binary<and, [From<TOY1, 5, as = Tight>]>;

// Case: a field outside its format
def Long : Family<[FormFormats<PLAIN, [Format<"L", 2, Everywhere, [Op<16, 0>]>]>]>;
def AND : Binary<and, [From<TOY1, 5, as = Long>]>;

// Case: a fixed value that is too large
def Full : Family<[FormFormats<PLAIN, [Format<"F", 2, Everywhere, [Op<15, 2>, Fixed<1, 0, 4>]>]>]>;
def AND : Binary<and, [From<TOY1, 5, as = Full>]>;

// Case: an operand with no place
def AND : Binary<and, [From<TOY1, 5, as = Memory>]>;

// Case: an opcode that is too large
def AND : Binary<and, [From<TOY1, 16>]>;

// Case: no encoding
def AND : Binary<and, []>;

// Case: two entries for a generation
def AND : Binary<and, [From<TOY1, 5>, From<TOY1, 6>]>;

// Case: a removal of what is not there
def AND : Binary<and, [Removed<TOY1>, From<TOY2, 6>]>;

// Case: a syntax that leaves out an operand
let syntax = "$rd, $rs" in
  def AND : Binary<and, [From<TOY1, 5>]>;

// Case: an operand with no name
def JUMP : Pseudo<(outs), (ins Reg)>;

// Case: a tie to no result
let tiedTo = "result" in
  def TiedReg : RegisterOperand<i32, [GPR]>;
def INCREMENT : Pseudo<(outs Reg:$rd), (ins TiedReg:$rs)>;

// Case: register files that overlap
def FPR : RegisterFile<"a float register", 4, 8, "f">;
