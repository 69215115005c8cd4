// A machine with nothing but hooks, for the cases in this folder.

include "core/core.td"

def V1 : Generation<"v1">;
def : Processor<"generic", V1>;
def R : RegisterFile<"a register", 0, 1, "r">;

def Word : Format<"Word", 2, Everywhere, [Fixed<15, 2>, Op<1, 0>]>;
class ByHand<int opcode, Hook how> : Instruction<(outs), (ins)> {
  let family = Family<[FormFormats<PLAIN, [Word]>]>;
  let encodings = [From<V1, opcode>];
  let hook = how;
}
def HALT : ByHand<0, Hook<"halt">>;
def SKIP : ByHand<1, Hook<"skip">>;
