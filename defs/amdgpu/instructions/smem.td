// Scalar memory.

defvar CachePolicy = [Option<GLC>, Option<SLC>, Option<DLC>, Option<SYSTEM_COHERENT>, Option<SCOPE>, Option<NV>];
defvar LoadPolicy = CachePolicy # [Option<TH>];
defvar StorePolicy = CachePolicy # [Option<TH, Everywhere, StoreHints>];
// GLC, and later the lowest bit of TH, says whether an atomic returns what was there.
class AtomicPolicy<bit returns> {
  list<Option> all = !tail(CachePolicy) # [Forced<GLC, returns>, Forced<TH, returns, 1, AtomicHints>];
}

class SMEM<dag written, dag read, Family kind, list<Entry> entries> : GcnInstruction<written, read, kind, entries> {
  let flags = [IsSMEM, IgnoresExec];
}

// Where an address starts: at a pointer, or in a buffer.
class ScalarBase<Type of, Family kind> {
  dag operands = (ins RegisterOperand<of, AddressFiles # [ExecFile]>:$sbase, ScalarOffset:$soffset);
  Family family = kind;
}
def AtPointer : ScalarBase<i64, Smem>;
def InBuffer : ScalarBase<v4i32, SmemBuffer>;

class SLoad<ScalarBase base, int bytes, list<Entry> entries, bit signed = false>
    : SMEM<(outs SData<Words<!div(!add(bytes, 3), 4)>.type>:$sdst), base.operands, base.family, entries> {
  let hook = ScalarLoad<bytes, signed>;
  let mayLoad = true;
  let options = LoadPolicy # [Option<SCALE_OFFSET>];
}
class SStore<ScalarBase base, Type type, list<Entry> entries>
    : SMEM<(outs), !con((ins SData<type>:$sdata), base.operands), base.family, entries> {
  let mayStore = true;
  let options = StorePolicy;
}

def S_LOAD_DWORD : SLoad<AtPointer, 4, [From<GFX6, 0x00>, From<GFX11, 0x00, "s_load_b32">]>;
def S_LOAD_DWORDX2 : SLoad<AtPointer, 8, [From<GFX6, 0x01>, From<GFX11, 0x01, "s_load_b64">]>;
def S_LOAD_DWORDX3 : SLoad<AtPointer, 12, [From<GFX12, 0x05, "s_load_b96">]>;
def S_LOAD_DWORDX4 : SLoad<AtPointer, 16, [From<GFX6, 0x02>, From<GFX11, 0x02, "s_load_b128">]>;
def S_LOAD_DWORDX8 : SLoad<AtPointer, 32, [From<GFX6, 0x03>, From<GFX11, 0x03, "s_load_b256">]>;
def S_LOAD_DWORDX16 : SLoad<AtPointer, 64, [From<GFX6, 0x04>, From<GFX11, 0x04, "s_load_b512">]>;
def S_LOAD_U8 : SLoad<AtPointer, 1, [From<GFX12, 0x09>]>;
def S_LOAD_I8 : SLoad<AtPointer, 1, [From<GFX12, 0x08>], signed = true>;
def S_LOAD_U16 : SLoad<AtPointer, 2, [From<GFX12, 0x0b>]>;
def S_LOAD_I16 : SLoad<AtPointer, 2, [From<GFX12, 0x0a>], signed = true>;

def S_BUFFER_LOAD_DWORD : SLoad<InBuffer, 4,
    [From<GFX6, 0x08>, From<GFX11, 0x08, "s_buffer_load_b32">, From<GFX12, 0x10>]>;
def S_BUFFER_LOAD_DWORDX2 : SLoad<InBuffer, 8,
    [From<GFX6, 0x09>, From<GFX11, 0x09, "s_buffer_load_b64">, From<GFX12, 0x11>]>;
def S_BUFFER_LOAD_DWORDX3 : SLoad<InBuffer, 12, [From<GFX12, 0x15, "s_buffer_load_b96">]>;
def S_BUFFER_LOAD_DWORDX4 : SLoad<InBuffer, 16,
    [From<GFX6, 0x0a>, From<GFX11, 0x0a, "s_buffer_load_b128">, From<GFX12, 0x12>]>;
def S_BUFFER_LOAD_DWORDX8 : SLoad<InBuffer, 32,
    [From<GFX6, 0x0b>, From<GFX11, 0x0b, "s_buffer_load_b256">, From<GFX12, 0x13>]>;
def S_BUFFER_LOAD_DWORDX16 : SLoad<InBuffer, 64,
    [From<GFX6, 0x0c>, From<GFX11, 0x0c, "s_buffer_load_b512">, From<GFX12, 0x14>]>;
def S_BUFFER_LOAD_U8 : SLoad<InBuffer, 1, [From<GFX12, 0x19>]>;
def S_BUFFER_LOAD_I8 : SLoad<InBuffer, 1, [From<GFX12, 0x18>], signed = true>;
def S_BUFFER_LOAD_U16 : SLoad<InBuffer, 2, [From<GFX12, 0x1b>]>;
def S_BUFFER_LOAD_I16 : SLoad<InBuffer, 2, [From<GFX12, 0x1a>], signed = true>;

def S_STORE_DWORD : SStore<AtPointer, i32, [From<GFX8, 0x10>, Removed<GFX10_3>]>;
def S_STORE_DWORDX2 : SStore<AtPointer, i64, [From<GFX8, 0x11>, Removed<GFX10_3>]>;
def S_STORE_DWORDX4 : SStore<AtPointer, v4i32, [From<GFX8, 0x12>, Removed<GFX10_3>]>;
def S_BUFFER_STORE_DWORD : SStore<InBuffer, i32, [From<GFX8, 0x18>, Removed<GFX10_3>]>;
def S_BUFFER_STORE_DWORDX2 : SStore<InBuffer, i64, [From<GFX8, 0x19>, Removed<GFX10_3>]>;
def S_BUFFER_STORE_DWORDX4 : SStore<InBuffer, v4i32, [From<GFX8, 0x1a>, Removed<GFX10_3>]>;

let hook = ?, uses = [FLAT_SCRATCH] in {
  def S_SCRATCH_LOAD_DWORD : SLoad<AtPointer, 4, [From<GFX9, 0x05>, Removed<GFX10_3>]>;
  def S_SCRATCH_LOAD_DWORDX2 : SLoad<AtPointer, 8, [From<GFX9, 0x06>, Removed<GFX10_3>]>;
  def S_SCRATCH_LOAD_DWORDX4 : SLoad<AtPointer, 16, [From<GFX9, 0x07>, Removed<GFX10_3>]>;
  def S_SCRATCH_STORE_DWORD : SStore<AtPointer, i32, [From<GFX9, 0x15>, Removed<GFX10_3>]>;
  def S_SCRATCH_STORE_DWORDX2 : SStore<AtPointer, i64, [From<GFX9, 0x16>, Removed<GFX10_3>]>;
  def S_SCRATCH_STORE_DWORDX4 : SStore<AtPointer, v4i32, [From<GFX9, 0x17>, Removed<GFX10_3>]>;
}

multiclass SAtomic<ScalarBase base, Type type, int number> {
  defvar entries = [From<GFX9, number>, Removed<GFX10_3>];
  let flags = [IsSMEM, IgnoresExec, IsAtomic], mayLoad = true, mayStore = true, mnemonic = !tolower(NAME) in {
    let options = AtomicPolicy<false>.all in
      def "" : SMEM<(outs), !con((ins SData<type>:$sdata), base.operands), base.family, entries>;
    let options = AtomicPolicy<true>.all in
      def _RTN : SMEM<(outs SData<type>:$sdst), !con((ins Tied<SData<type>, "sdst">:$sdata), base.operands),
                      base.family, entries>;
  }
}

defvar ScalarAtomics = ["SWAP", "CMPSWAP", "ADD", "SUB", "SMIN", "UMIN", "SMAX", "UMAX", "AND", "OR", "XOR", "INC", "DEC"];
foreach index = !range(ScalarAtomics) in {
  defvar name = ScalarAtomics[index];
  defvar words = !if(!eq(name, "CMPSWAP"), 2, 1);
  defm S_BUFFER_ATOMIC_ # name : SAtomic<InBuffer, Words<words>.type, !add(0x40, index)>;
  defm S_BUFFER_ATOMIC_ # name # _X2 : SAtomic<InBuffer, Words<!mul(words, 2)>.type, !add(0x60, index)>;
  defm S_ATOMIC_ # name : SAtomic<AtPointer, Words<words>.type, !add(0x80, index)>;
  defm S_ATOMIC_ # name # _X2 : SAtomic<AtPointer, Words<!mul(words, 2)>.type, !add(0xa0, index)>;
}

// Clocks and caches.
class SControl<dag written, dag read, Family kind, Hook how, list<Entry> entries> : SMEM<written, read, kind, entries> {
  let hook = how;
  let hasSideEffects = true;
}
class SCache<list<Entry> entries> : SControl<(outs), (ins), SmemPlain, NoEffect, entries>;
class SProbe<ScalarBase base, list<Entry> entries>
    : SControl<(outs), !con((ins SmallImm:$imm), base.operands), base.family, NoEffect, entries>;
class SPrefetch<dag base, list<Entry> entries> : SControl<(outs),
    !con(base, (ins Immediate<i32, [Hex<>]>:$offset, SRegSrc<i32>:$soffset, SmallImm:$imm)), SmemPrefetch, NoEffect, entries>;

def S_MEMTIME : SControl<(outs SData<i64>:$sdst), (ins), SmemPlain, ReadClock,
    [From<GFX6, 0x1e>, From<GFX8, 0x24>, Removed<GFX11>]>;
def S_MEMREALTIME : SControl<(outs SData<i64>:$sdst), (ins), SmemPlain, ReadClock, [From<GFX8, 0x25>, Removed<GFX11>]>;
def S_GET_WAVEID_IN_WORKGROUP : SControl<(outs SData<i32>:$sdst), (ins), SmemPlain, ?,
    [From<GFX10, 0x2a>, Removed<GFX10_3>]>;
let hook = InvalidateScalarCache in
  def S_DCACHE_INV : SCache<[From<GFX6, 0x1f>, From<GFX8, 0x20>, From<GFX11, 0x21>]>;
def S_DCACHE_INV_VOL : SCache<[From<GFX7, 0x1d>, From<GFX8, 0x22>, Removed<GFX10>]>;
def S_DCACHE_WB : SCache<[From<GFX8, 0x21>, Removed<GFX10_3>]>;
def S_DCACHE_WB_VOL : SCache<[From<GFX8, 0x23>, Removed<GFX10>]>;
def S_GL1_INV : SCache<[From<GFX10, 0x1f>, From<GFX11, 0x20>, Removed<GFX12>]>;
def S_DCACHE_DISCARD : SControl<(outs), AtPointer.operands, Smem, NoEffect, [From<GFX9, 0x28>, Removed<GFX10_3>]>;
def S_DCACHE_DISCARD_X2 : SControl<(outs), AtPointer.operands, Smem, NoEffect, [From<GFX9, 0x29>, Removed<GFX10_3>]>;
def S_ATC_PROBE : SProbe<AtPointer, [From<GFX8, 0x26>, From<GFX11, 0x22>]>;
def S_ATC_PROBE_BUFFER : SProbe<InBuffer, [From<GFX8, 0x27>, From<GFX11, 0x23>]>;
def S_PREFETCH_INST : SPrefetch<(ins SReg<i64>:$sbase), [From<GFX12, 0x24>]>;
def S_PREFETCH_INST_PC_REL : SPrefetch<(ins), [From<GFX12, 0x25>]>;
def S_PREFETCH_DATA : SPrefetch<(ins SReg<i64>:$sbase), [From<GFX12, 0x26>]>;
def S_PREFETCH_DATA_PC_REL : SPrefetch<(ins), [From<GFX12, 0x28>]>;
def S_BUFFER_PREFETCH_DATA : SPrefetch<(ins SReg<v4i32>:$sbase), [From<GFX12, 0x27>]>;
