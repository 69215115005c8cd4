// A small machine with words of 16 bits: the least that a target needs.

include "core/core.td"

def FeatureMultiply : SubtargetFeature<"multiply", "There is a multiplier">;
def TOY1 : Generation<"toy1">;
def TOY2 : Generation<"toy2", [TOY1], [FeatureMultiply]>;
def toy1 : Processor<"toy1", TOY1>;
def toy2 : Processor<"toy2", TOY2>;

def GPR : RegisterFile<"a register", 0, 8, "r">;
def : RegisterCodes<GPR, 0, 8, 0>;
def Reg : RegisterOperand<i32, [GPR]>;
let signed = true in
  def Offset : Immediate<i32>;

def Registers : Family<[FormFormats<PLAIN, [Format<"R", 2, Everywhere, [
  Op<15, 12>, Field<"rd", 11, 9>, Field<"rs", 8, 6>, Field<"rt", 5, 3>, Fixed<2, 0>]>]>]>;
def Memory : Family<[FormFormats<PLAIN, [Format<"M", 2, Everywhere, [
  Op<15, 12>, Field<"rd", 11, 9>, Field<"rs", 8, 6>, Field<"offset", 5, 0>]>]>]>;

class Binary<Operation operation, list<Entry> entries> : Instruction<(outs Reg:$rd), (ins Reg:$rs, Reg:$rt)> {
  let meaning = [(set $rd, (operation $rs, $rt))];
  let family = Registers;
  let encodings = entries;
}

def ADD : Binary<add, [From<TOY1, 1>]>;
def SUB : Binary<sub, [From<TOY1, 2>, From<TOY2, 3, "minus">]>;
def MUL : Binary<mul, [From<TOY1, 4, needs = [FeatureMultiply]>]>;

def LOAD : Instruction<(outs Reg:$rd), (ins Reg:$rs, Offset:$offset)> {
  let syntax = "$rd, $offset($rs)";
  let family = Memory;
  let encodings = [From<TOY1, 8>];
  let mayLoad = true;
}
