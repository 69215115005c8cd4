// The descriptor of scratch memory, on the processors that reach that as a buffer.

defvar ScratchDescriptorFirst = 0;
defvar ScratchDescriptorSize = 4;
class ScratchSgprs {
  // Where selected code expects it, and where HSA puts it.
  bits<16> descriptor = ScratchDescriptorFirst;
  bits<8> descriptorSize = ScratchDescriptorSize;
  // A pair. In a compute shader on Mesa it is the descriptor's first half, and in any other shader the address of that.
  bits<16> fromMesa = 0;
}
def : Table<"ScratchSgprs", "The SGPRs that describe scratch memory as a function starts">;
def : ScratchSgprs;

// The last two words of a scratch descriptor that a function makes for itself: no bounds, words interleaved by lane.
class ScratchShape<When where, int last> {
  When when = where;
  list<int> words = [0xffffffff, last];
}
def : Table<"ScratchShape", "The second half of the descriptor of scratch memory">;
def : ScratchShape<Before<GFX8>, 0xe8f000>;
def : ScratchShape<Before<GFX9>, 0xe80000>;
def : ScratchShape<Before<GFX10>, 0xe00000>;
def : ScratchShape<Having<FeatureWavefrontsize32>, 0x31c16000>;
def : ScratchShape<Everywhere, 0x31e16000>;

class ScratchSymbol<string name_> { string name = name_; }
def : Table<"ScratchSymbol", "A symbol that the driver sets to a word of the first half of that descriptor">;
def : ScratchSymbol<"SCRATCH_RSRC_DWORD0">;
def : ScratchSymbol<"SCRATCH_RSRC_DWORD1">;

// The first row that holds is taken. A row with no stage is for any shader, and for a kernel.
class ScratchInputs<When where, ShaderStage for> {
  When when = where;
  ShaderStage stage = for;
  // The SGPR with the wave's offset, unless that follows the others.
  bits<16> waveOffset = ?;
  // The SGPR with the low half of the address of PAL's table, and where the descriptor is in that.
  bits<16> table = 0;
  int tableOffset = 0;
  // PAL's descriptor is for waves of 64 lanes. Without this bit of its last word it is for 32.
  int wideBit = 21;
}
def : Table<"ScratchInputs", "What a graphics driver tells a function about its scratch memory">;
// A geometry shader is merged with the stage before it, and starts with eight SGPRs of the hardware's.
def : ScratchInputs<Since<GFX9>, ShaderStageGeometry> { let waveOffset = 5; let table = 8; }
def : ScratchInputs<Everywhere, ShaderStageCompute> { let tableOffset = 16; }
def : ScratchInputs<Everywhere, ?>;
