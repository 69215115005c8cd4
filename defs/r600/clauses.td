// Control-flow instructions, and the fetches that a clause holds.

class Words<int count> {
  Type type = !if(!le(count, 1), i32, !cast<Type>("v" # count # "i32"));
}

// A clause is at word `start` of its program, counting 8 bytes a word. `last` is one less than its number of
// fetches, or of words.
defvar ClauseOperands = (ins Count:$last, Count:$start);

// These only say which clauses run.
def Sequence : Hook<"sequence", ["last", "start"]>;

let hasSideEffects = true, hook = Sequence in {
  def ALU : Encoded<(outs), ClauseOperands, Only<CF_ALU>, 8>;
  def TEX : Encoded<(outs), ClauseOperands, Only<ControlFormat<"CF", false, Barrier>>, 1>;
  def CF_END : Encoded<(outs), (ins), Only<ControlFormat<"CF_END", true, Barrier>>, 0>;
  // Fetch clauses start at even words.
  def PAD : Encoded<(outs), (ins), Only<ControlFormat<"CF_PAD", false, Fixed<63, 63>>>, 0>;
}

class Load<int size> : Hook<"load", ["dst", "address", "offset", "buffer"]> {
  int bytes = size;
}
class Fetch<int bytes, int dataFormat>
    : Encoded<(outs Gpr<Words<!div(bytes, 4)>.type>:$dst), (ins Gpr<i32>:$address, Count:$offset, Count:$buffer),
              Only<FetchFormat<bytes>, FormFetch>, dataFormat> {
  let hook = Load<bytes>;
  let mayLoad = true;
}
def VTX_READ_8   : Fetch<1, 0x01>;
def VTX_READ_16  : Fetch<2, 0x05>;
def VTX_READ_32  : Fetch<4, 0x0d>;
def VTX_READ_64  : Fetch<8, 0x1d>;
def VTX_READ_128 : Fetch<16, 0x22>;

class Store<bit masks> : Hook<"store", ["data", "index"]> {
  // In one word, it clears the bits that are set in channel W, and then sets those of X.
  bit masked = masks;
}
class Write<string text, int number, int operation, int words, bit masks = false>
    : Encoded<(outs), (ins Gpr<Words<words>.type>:$data, Gpr<i32>:$index),
              Only<StoreFormat<"CF_" # NAME, operation, words>>, number> {
  let mnemonic = text;
  let hook = Store<masks>;
  let mayStore = true;
}
foreach words = [1, 2, 4] in
  def "STORE_RAW_" # !mul(words, 32) : Write<"MEM_RAT_CACHELESS STORE_RAW", 0x57, 2, words>;
def MSKOR : Write<"MEM_RAT MSKOR", 0x56, 17, 4, true>;
