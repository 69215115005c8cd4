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

// Names and text that would not be Rust as they stand. This crate builds only if the generator makes them so.
def type : ByHand<2, Hook<"halt">>;
def "2d.\"self\"\n*/" : ByHand<3, Hook<"halt">> { let mnemonic = "quote"; }
def self : RegisterFile<"a \"register\"\n\\", 1, 1, "s">;
def FeatureSelf : SubtargetFeature<"self", "Two\nlines, \"quoted\"">;
def loop : Generation<"v2", [V1]>;
def : Processor<"other", loop>;
def crate : BitFields<8, "W_", "Two\nlines">;
def W_FN : BitField<crate, 3, 1>;
class match<string text> { string self = text; int fn = 1; }
def : Table<"match", "Two\nlines">;
def Self : match<"\"\\\n{}">;
