// Buffer instructions. Each has the forms OFFSET, OFFEN, IDXEN and BOTHEN, and before gfx8 ADDR64.

class MUBUF<dag written, dag data, Hook how, list<Option> policy, list<Entry> entries, dag kept = (ins)>
    : GcnInstruction<written,
                     !con(data, (ins VReg<i32>:$vaddr, SData<v4i32>:$srsrc, SInline<i32>:$soffset), kept),
                     Mubuf, entries> {
  let flags = [IsVMEM];
  let uses = [EXEC];
  let hook = how;
  let options = [Option<OFFSET>] # policy;
  let mnemonicPrefix = "buffer_";
}

let mayLoad = true in
  class BufferLoad<int bytes, list<Entry> entries, bit signed = false, RegisterPart part = WholeRegister>
      : MUBUF<(outs Data<bytes>:$vdst), (ins), Load<BufferAddress, bytes, signed, part>, LoadPolicy # [Option<TFE>],
              entries, KeptHalf<part>.operands>;
let mayStore = true in
  class BufferStore<int bytes, list<Entry> entries, RegisterPart part = WholeRegister>
      : MUBUF<(outs), (ins Data<bytes>:$vdata), Store<BufferAddress, bytes, part>, StorePolicy, entries>;

def BUFFER_LOAD_UBYTE : BufferLoad<1,
    [From<GFX6, 0x08>, From<GFX8, 0x10>, From<GFX10, 0x08>, From<GFX11, 0x10, "load_u8">]>;
def BUFFER_LOAD_SBYTE : BufferLoad<1,
    [From<GFX6, 0x09>, From<GFX8, 0x11>, From<GFX10, 0x09>, From<GFX11, 0x11, "load_i8">], signed = true>;
def BUFFER_LOAD_USHORT : BufferLoad<2,
    [From<GFX6, 0x0a>, From<GFX8, 0x12>, From<GFX10, 0x0a>, From<GFX11, 0x12, "load_u16">]>;
def BUFFER_LOAD_SSHORT : BufferLoad<2,
    [From<GFX6, 0x0b>, From<GFX8, 0x13>, From<GFX10, 0x0b>, From<GFX11, 0x13, "load_i16">], signed = true>;
def BUFFER_LOAD_DWORD : BufferLoad<4,
    [From<GFX6, 0x0c>, From<GFX8, 0x14>, From<GFX10, 0x0c>, From<GFX11, 0x14, "load_b32">]>;
def BUFFER_LOAD_DWORDX2 : BufferLoad<8,
    [From<GFX6, 0x0d>, From<GFX8, 0x15>, From<GFX10, 0x0d>, From<GFX11, 0x15, "load_b64">]>;
def BUFFER_LOAD_DWORDX3 : BufferLoad<12,
    [From<GFX6, 0x0f>, From<GFX8, 0x16>, From<GFX10, 0x0f>, From<GFX11, 0x16, "load_b96">]>;
def BUFFER_LOAD_DWORDX4 : BufferLoad<16,
    [From<GFX6, 0x0e>, From<GFX8, 0x17>, From<GFX10, 0x0e>, From<GFX11, 0x17, "load_b128">]>;
def BUFFER_LOAD_UBYTE_D16 : BufferLoad<1, [From<GFX9, 0x20>, From<GFX11, 0x1e, "load_d16_u8">], part = LowHalf>;
def BUFFER_LOAD_UBYTE_D16_HI : BufferLoad<1, [From<GFX9, 0x21>, From<GFX11, 0x21, "load_d16_hi_u8">], part = HighHalf>;
def BUFFER_LOAD_SBYTE_D16 : BufferLoad<1, [From<GFX9, 0x22>, From<GFX11, 0x1f, "load_d16_i8">], true, LowHalf>;
def BUFFER_LOAD_SBYTE_D16_HI : BufferLoad<1, [From<GFX9, 0x23>, From<GFX11, 0x22, "load_d16_hi_i8">], true, HighHalf>;
def BUFFER_LOAD_SHORT_D16 : BufferLoad<2, [From<GFX9, 0x24>, From<GFX11, 0x20, "load_d16_b16">], part = LowHalf>;
def BUFFER_LOAD_SHORT_D16_HI : BufferLoad<2, [From<GFX9, 0x25>, From<GFX11, 0x23, "load_d16_hi_b16">], part = HighHalf>;

def BUFFER_STORE_BYTE : BufferStore<1, [From<GFX6, 0x18>, From<GFX11, 0x18, "store_b8">]>;
def BUFFER_STORE_SHORT : BufferStore<2, [From<GFX6, 0x1a>, From<GFX11, 0x19, "store_b16">]>;
def BUFFER_STORE_DWORD : BufferStore<4, [From<GFX6, 0x1c>, From<GFX11, 0x1a, "store_b32">]>;
def BUFFER_STORE_DWORDX2 : BufferStore<8, [From<GFX6, 0x1d>, From<GFX11, 0x1b, "store_b64">]>;
def BUFFER_STORE_DWORDX3 : BufferStore<12,
    [From<GFX6, 0x1f>, From<GFX8, 0x1e>, From<GFX10, 0x1f>, From<GFX11, 0x1c, "store_b96">]>;
def BUFFER_STORE_DWORDX4 : BufferStore<16,
    [From<GFX6, 0x1e>, From<GFX8, 0x1f>, From<GFX10, 0x1e>, From<GFX11, 0x1d, "store_b128">]>;
def BUFFER_STORE_BYTE_D16_HI : BufferStore<1, [From<GFX9, 0x19>, From<GFX11, 0x24, "store_d16_hi_b8">], HighHalf>;
def BUFFER_STORE_SHORT_D16_HI : BufferStore<2, [From<GFX9, 0x1b>, From<GFX11, 0x25, "store_d16_hi_b16">], HighHalf>;

// These convert by the format in the descriptor. The sizes are those of their registers.
let hook = ? in {
  def BUFFER_LOAD_FORMAT_X : BufferLoad<4, [From<GFX6, 0x00>]>;
  def BUFFER_LOAD_FORMAT_XY : BufferLoad<8, [From<GFX6, 0x01>]>;
  def BUFFER_LOAD_FORMAT_XYZ : BufferLoad<12, [From<GFX6, 0x02>]>;
  def BUFFER_LOAD_FORMAT_XYZW : BufferLoad<16, [From<GFX6, 0x03>]>;
  def BUFFER_LOAD_FORMAT_D16_X : BufferLoad<2,
      [From<GFX8, 0x08>, From<GFX10, 0x80>, From<GFX11, 0x08, "load_d16_format_x">]>;
  def BUFFER_LOAD_FORMAT_D16_XY : BufferLoad<4,
      [From<GFX8, 0x09, needs = [FeaturePackedD16Vmem]>, From<GFX10, 0x81>, From<GFX11, 0x09, "load_d16_format_xy">]>;
  def BUFFER_LOAD_FORMAT_D16_XYZ : BufferLoad<6,
      [From<GFX8, 0x0a, needs = [FeaturePackedD16Vmem]>, From<GFX10, 0x82>, From<GFX11, 0x0a, "load_d16_format_xyz">]>;
  def BUFFER_LOAD_FORMAT_D16_XYZW : BufferLoad<8,
      [From<GFX8, 0x0b, needs = [FeaturePackedD16Vmem]>, From<GFX10, 0x83>, From<GFX11, 0x0b, "load_d16_format_xyzw">]>;
  def BUFFER_LOAD_FORMAT_D16_HI_X : BufferLoad<2, [From<GFX9, 0x26>, From<GFX11, 0x26, "load_d16_hi_format_x">]>;
  def BUFFER_STORE_FORMAT_X : BufferStore<4, [From<GFX6, 0x04>]>;
  def BUFFER_STORE_FORMAT_XY : BufferStore<8, [From<GFX6, 0x05>]>;
  def BUFFER_STORE_FORMAT_XYZ : BufferStore<12, [From<GFX6, 0x06>]>;
  def BUFFER_STORE_FORMAT_XYZW : BufferStore<16, [From<GFX6, 0x07>]>;
  def BUFFER_STORE_FORMAT_D16_X : BufferStore<2,
      [From<GFX8, 0x0c>, From<GFX10, 0x84>, From<GFX11, 0x0c, "store_d16_format_x">]>;
  def BUFFER_STORE_FORMAT_D16_XY : BufferStore<4,
      [From<GFX8, 0x0d, needs = [FeaturePackedD16Vmem]>, From<GFX10, 0x85>, From<GFX11, 0x0d, "store_d16_format_xy">]>;
  def BUFFER_STORE_FORMAT_D16_XYZ : BufferStore<6,
      [From<GFX8, 0x0e, needs = [FeaturePackedD16Vmem]>, From<GFX10, 0x86>, From<GFX11, 0x0e, "store_d16_format_xyz">]>;
  def BUFFER_STORE_FORMAT_D16_XYZW : BufferStore<8,
      [From<GFX8, 0x0f, needs = [FeaturePackedD16Vmem]>, From<GFX10, 0x87>, From<GFX11, 0x0f, "store_d16_format_xyzw">]>;
  def BUFFER_STORE_FORMAT_D16_HI_X : BufferStore<2, [From<GFX9, 0x27>, From<GFX11, 0x27, "store_d16_hi_format_x">]>;

  foreach count = 2...4 in {
    defvar parts = !substr("XYZW", 0, count);
    def BUFFER_LOAD_FORMAT_D16_ # parts # _UNPACKED : BufferLoad<!mul(count, 4),
        [From<GFX8, !add(0x07, count), "load_format_d16_" # !tolower(parts), needs = [FeatureUnpackedD16Vmem]>,
         Removed<GFX9>]>;
    def BUFFER_STORE_FORMAT_D16_ # parts # _UNPACKED : BufferStore<!mul(count, 4),
        [From<GFX8, !add(0x0b, count), "store_format_d16_" # !tolower(parts), needs = [FeatureUnpackedD16Vmem]>,
         Removed<GFX9>]>;
  }
}

// These convert by the format in the instruction. A store's number is four more than its load's.
multiclass TypedAccesses<string suffix, int bytes, list<Entry> loads, list<Entry> stores> {
  let family = Mtbuf, hook = ?, mnemonicPrefix = "tbuffer_" in {
    let options = [Option<OFFSET>] # LoadPolicy in
      def _LOAD_FORMAT_ # suffix : BufferLoad<bytes, loads>;
    def _STORE_FORMAT_ # suffix : BufferStore<bytes, stores>;
  }
}
class PackedD16<int number, string verb, string parts> {
  list<Entry> entries = [
    From<GFX8, number, needs = !if(!eq(parts, "x"), [], [FeaturePackedD16Vmem])>,
    From<GFX11, number, verb # "_d16_format_" # parts>];
}
class UnpackedD16<int number, string verb, string parts> {
  list<Entry> entries = [From<GFX8, number, verb # "_format_d16_" # parts, needs = [FeatureUnpackedD16Vmem]>, Removed<GFX9>];
}
foreach count = 1...4 in {
  defvar parts = !substr("xyzw", 0, count);
  defvar load = !add(count, 7);
  defvar store = !add(load, 4);
  defm TBUFFER : TypedAccesses<!toupper(parts), !mul(count, 4), [From<GFX6, !sub(count, 1)>], [From<GFX6, !add(count, 3)>]>;
  defm TBUFFER : TypedAccesses<"D16_" # !toupper(parts), !mul(count, 2),
                               PackedD16<load, "load", parts>.entries, PackedD16<store, "store", parts>.entries>;
  if !gt(count, 1) then
    defm TBUFFER : TypedAccesses<"D16_" # !toupper(parts) # "_UNPACKED", !mul(count, 4),
                                 UnpackedD16<load, "load", parts>.entries, UnpackedD16<store, "store", parts>.entries>;
}

// Straight to the LDS, at the address in M0. They are written as the plain loads are, with `lds` and no result.
class BufferLoadLds<int bytes, bit signed, list<Entry> entries>
    : MUBUF<(outs), (ins), LoadToLds<BufferAddress, bytes, signed>, LoadPolicy # [Forced<LDS, 1>], entries> {
  let mnemonic = !tolower(!subst("_LDS", "", NAME));
  let uses = [EXEC, M0];
  let mayLoad = true;
  let mayStore = true;
}
let hook = ? in
  def BUFFER_LOAD_LDS_FORMAT_X : BufferLoadLds<4, false, [From<GFX6, 0x00>, Removed<GFX11>]>;
def BUFFER_LOAD_LDS_UBYTE : BufferLoadLds<1, false,
    [From<GFX6, 0x08>, From<GFX8, 0x10>, From<GFX10, 0x08>, Removed<GFX11>]>;
def BUFFER_LOAD_LDS_SBYTE : BufferLoadLds<1, true,
    [From<GFX6, 0x09>, From<GFX8, 0x11>, From<GFX10, 0x09>, Removed<GFX11>]>;
def BUFFER_LOAD_LDS_USHORT : BufferLoadLds<2, false,
    [From<GFX6, 0x0a>, From<GFX8, 0x12>, From<GFX10, 0x0a>, Removed<GFX11>]>;
def BUFFER_LOAD_LDS_SSHORT : BufferLoadLds<2, true,
    [From<GFX6, 0x0b>, From<GFX8, 0x13>, From<GFX10, 0x0b>, Removed<GFX11>]>;
def BUFFER_LOAD_LDS_DWORD : BufferLoadLds<4, false,
    [From<GFX6, 0x0c>, From<GFX8, 0x14>, From<GFX10, 0x0c>, Removed<GFX11>]>;
def BUFFER_LOAD_LDS_DWORDX3 : BufferLoadLds<12, false, [From<GFX950, 0x16>]>;
def BUFFER_LOAD_LDS_DWORDX4 : BufferLoadLds<16, false, [From<GFX950, 0x17>]>;
let flags = [IsVMEM], uses = [EXEC, M0], mayLoad = true, mayStore = true,
    options = [Option<OFFSET>, Forced<LDS, 1>] # StorePolicy in
  def BUFFER_STORE_LDS_DWORD : GcnInstruction<(outs), (ins SData<v4i32>:$srsrc, SInline<i32>:$soffset), MubufFromLds,
      [From<GFX8, 0x3d>, Removed<GFX940>, Removed<GFX10>]>;

// An atomic's data: a compare and swap has two values in it.
class AtomicData<Type type, Operation update>
    : VData<!if(!eq(!size(update.operandTypes), 3), Words<!div(type.width, 16)>.type, type)>;

// The one that returns puts the old value where its data was.
multiclass BufferAtomic<Type type, Operation update, list<Entry> entries, list<Entry> returning = entries> {
  defvar data = AtomicData<type, update>;
  defvar how = AtomicHook<BufferAddress, type, update>;
  let flags = [IsVMEM, IsAtomic], mayLoad = true, mayStore = true, mnemonic = !tolower(NAME) in {
    def "" : MUBUF<(outs), (ins data:$vdata), how, AtomicPolicy<false>.all, entries>;
    def _RTN : MUBUF<(outs data:$vdst), (ins Tied<data, "vdst">:$vdata), how, AtomicPolicy<true>.all, returning>;
  }
}

defm BUFFER_ATOMIC_SWAP : BufferAtomic<i32, exchange,
    [From<GFX6, 0x30>, From<GFX8, 0x40>, From<GFX10, 0x30>, From<GFX11, 0x33, "atomic_swap_b32">]>;
defm BUFFER_ATOMIC_CMPSWAP : BufferAtomic<i32, compare_exchange,
    [From<GFX6, 0x31>, From<GFX8, 0x41>, From<GFX10, 0x31>, From<GFX11, 0x34, "atomic_cmpswap_b32">]>;
defm BUFFER_ATOMIC_ADD : BufferAtomic<i32, add,
    [From<GFX6, 0x32>, From<GFX8, 0x42>, From<GFX10, 0x32>, From<GFX11, 0x35, "atomic_add_u32">]>;
defm BUFFER_ATOMIC_SUB : BufferAtomic<i32, sub,
    [From<GFX6, 0x33>, From<GFX8, 0x43>, From<GFX10, 0x33>, From<GFX11, 0x36, "atomic_sub_u32">]>;
defm BUFFER_ATOMIC_SMIN : BufferAtomic<i32, smin,
    [From<GFX6, 0x35>, From<GFX8, 0x44>, From<GFX10, 0x35>, From<GFX11, 0x38, "atomic_min_i32">]>;
defm BUFFER_ATOMIC_UMIN : BufferAtomic<i32, umin,
    [From<GFX6, 0x36>, From<GFX8, 0x45>, From<GFX10, 0x36>, From<GFX11, 0x39, "atomic_min_u32">]>;
defm BUFFER_ATOMIC_SMAX : BufferAtomic<i32, smax,
    [From<GFX6, 0x37>, From<GFX8, 0x46>, From<GFX10, 0x37>, From<GFX11, 0x3a, "atomic_max_i32">]>;
defm BUFFER_ATOMIC_UMAX : BufferAtomic<i32, umax,
    [From<GFX6, 0x38>, From<GFX8, 0x47>, From<GFX10, 0x38>, From<GFX11, 0x3b, "atomic_max_u32">]>;
defm BUFFER_ATOMIC_AND : BufferAtomic<i32, and,
    [From<GFX6, 0x39>, From<GFX8, 0x48>, From<GFX10, 0x39>, From<GFX11, 0x3c, "atomic_and_b32">]>;
defm BUFFER_ATOMIC_OR : BufferAtomic<i32, or,
    [From<GFX6, 0x3a>, From<GFX8, 0x49>, From<GFX10, 0x3a>, From<GFX11, 0x3d, "atomic_or_b32">]>;
defm BUFFER_ATOMIC_XOR : BufferAtomic<i32, xor,
    [From<GFX6, 0x3b>, From<GFX8, 0x4a>, From<GFX10, 0x3b>, From<GFX11, 0x3e, "atomic_xor_b32">]>;
defm BUFFER_ATOMIC_INC : BufferAtomic<i32, increment_wrapping,
    [From<GFX6, 0x3c>, From<GFX8, 0x4b>, From<GFX10, 0x3c>, From<GFX11, 0x3f, "atomic_inc_u32">]>;
defm BUFFER_ATOMIC_DEC : BufferAtomic<i32, decrement_wrapping,
    [From<GFX6, 0x3d>, From<GFX8, 0x4c>, From<GFX10, 0x3d>, From<GFX11, 0x40, "atomic_dec_u32">]>;
defm BUFFER_ATOMIC_SWAP_X2 : BufferAtomic<i64, exchange,
    [From<GFX6, 0x50>, From<GFX8, 0x60>, From<GFX10, 0x50>, From<GFX11, 0x41, "atomic_swap_b64">]>;
defm BUFFER_ATOMIC_CMPSWAP_X2 : BufferAtomic<i64, compare_exchange,
    [From<GFX6, 0x51>, From<GFX8, 0x61>, From<GFX10, 0x51>, From<GFX11, 0x42, "atomic_cmpswap_b64">]>;
defm BUFFER_ATOMIC_ADD_X2 : BufferAtomic<i64, add,
    [From<GFX6, 0x52>, From<GFX8, 0x62>, From<GFX10, 0x52>, From<GFX11, 0x43, "atomic_add_u64">]>;
defm BUFFER_ATOMIC_SUB_X2 : BufferAtomic<i64, sub,
    [From<GFX6, 0x53>, From<GFX8, 0x63>, From<GFX10, 0x53>, From<GFX11, 0x44, "atomic_sub_u64">]>;
defm BUFFER_ATOMIC_SMIN_X2 : BufferAtomic<i64, smin,
    [From<GFX6, 0x55>, From<GFX8, 0x64>, From<GFX10, 0x55>, From<GFX11, 0x45, "atomic_min_i64">]>;
defm BUFFER_ATOMIC_UMIN_X2 : BufferAtomic<i64, umin,
    [From<GFX6, 0x56>, From<GFX8, 0x65>, From<GFX10, 0x56>, From<GFX11, 0x46, "atomic_min_u64">]>;
defm BUFFER_ATOMIC_SMAX_X2 : BufferAtomic<i64, smax,
    [From<GFX6, 0x57>, From<GFX8, 0x66>, From<GFX10, 0x57>, From<GFX11, 0x47, "atomic_max_i64">]>;
defm BUFFER_ATOMIC_UMAX_X2 : BufferAtomic<i64, umax,
    [From<GFX6, 0x58>, From<GFX8, 0x67>, From<GFX10, 0x58>, From<GFX11, 0x48, "atomic_max_u64">]>;
defm BUFFER_ATOMIC_AND_X2 : BufferAtomic<i64, and,
    [From<GFX6, 0x59>, From<GFX8, 0x68>, From<GFX10, 0x59>, From<GFX11, 0x49, "atomic_and_b64">]>;
defm BUFFER_ATOMIC_OR_X2 : BufferAtomic<i64, or,
    [From<GFX6, 0x5a>, From<GFX8, 0x69>, From<GFX10, 0x5a>, From<GFX11, 0x4a, "atomic_or_b64">]>;
defm BUFFER_ATOMIC_XOR_X2 : BufferAtomic<i64, xor,
    [From<GFX6, 0x5b>, From<GFX8, 0x6a>, From<GFX10, 0x5b>, From<GFX11, 0x4b, "atomic_xor_b64">]>;
defm BUFFER_ATOMIC_INC_X2 : BufferAtomic<i64, increment_wrapping,
    [From<GFX6, 0x5c>, From<GFX8, 0x6b>, From<GFX10, 0x5c>, From<GFX11, 0x4c, "atomic_inc_u64">]>;
defm BUFFER_ATOMIC_DEC_X2 : BufferAtomic<i64, decrement_wrapping,
    [From<GFX6, 0x5d>, From<GFX8, 0x6c>, From<GFX10, 0x5d>, From<GFX11, 0x4d, "atomic_dec_u64">]>;
defm BUFFER_ATOMIC_FCMPSWAP : BufferAtomic<f32, float_compare_exchange,
    [From<GFX6, 0x3e>, Removed<GFX8>, From<GFX10, 0x3e>, From<GFX11, 0x50, "atomic_cmpswap_f32">, Removed<GFX12>]>;
defm BUFFER_ATOMIC_FCMPSWAP_X2 : BufferAtomic<f64, float_compare_exchange,
    [From<GFX6, 0x5e>, Removed<GFX8>, From<GFX10, 0x5e>, Removed<GFX11>]>;
defm BUFFER_ATOMIC_FMIN : BufferAtomic<f32, minnum,
    [From<GFX6, 0x3f>, Removed<GFX8>, From<GFX10, 0x3f>, From<GFX11, 0x51, "atomic_min_f32">,
     From<GFX12, 0x51, "atomic_min_num_f32">]>;
defm BUFFER_ATOMIC_FMAX : BufferAtomic<f32, maxnum,
    [From<GFX6, 0x40>, Removed<GFX8>, From<GFX10, 0x40>, From<GFX11, 0x52, "atomic_max_f32">,
     From<GFX12, 0x52, "atomic_max_num_f32">]>;
defm BUFFER_ATOMIC_FMIN_X2 : BufferAtomic<f64, minnum,
    [From<GFX6, 0x5f>, Removed<GFX8>, From<GFX90A, 0x50, "atomic_min_f64">, From<GFX10, 0x5f>, Removed<GFX11>]>;
defm BUFFER_ATOMIC_FMAX_X2 : BufferAtomic<f64, maxnum,
    [From<GFX6, 0x60>, Removed<GFX8>, From<GFX90A, 0x51, "atomic_max_f64">, From<GFX10, 0x60>, Removed<GFX11>]>;
defm BUFFER_ATOMIC_ADD_F64 : BufferAtomic<f64, fadd, [From<GFX90A, 0x4f>]>;
defm BUFFER_ATOMIC_COND_SUB_U32 : BufferAtomic<i32, subtract_if_enough, [From<GFX12, 0x50>]>;
defm BUFFER_ATOMIC_ADD_F32 : BufferAtomic<f32, fadd,
    [From<GFX908, 0x4d>, From<GFX11, 0x56>], [From<GFX90A, 0x4d>, From<GFX11, 0x56>]>;
defm BUFFER_ATOMIC_PK_ADD_F16 : BufferAtomic<v2f16, fadd,
    [From<GFX908, 0x4e>, From<GFX12, 0x59>], [From<GFX90A, 0x4e>, From<GFX12, 0x59>]>;
defm BUFFER_ATOMIC_PK_ADD_BF16 : BufferAtomic<v2bf16, fadd, [From<GFX950, 0x52>, From<GFX12, 0x5a>]>;
defm BUFFER_ATOMIC_CSUB : BufferAtomic<i32, usub_sat,
    [From<GFX10_3, 0x34>, From<GFX11, 0x37, "atomic_csub_u32">, From<GFX12, 0x37, "atomic_sub_clamp_u32">]>;

// Caches.
class BufferCache<list<Entry> entries, list<Option> scopes = []> : GcnInstruction<(outs), (ins), MubufPlain, entries> {
  let flags = [IsVMEM];
  let hook = NoEffect;
  let hasSideEffects = true;
  let options = scopes;
}
defvar Scopes = [Option<GLC, Since<GFX940>>, Option<SYSTEM_COHERENT, Since<GFX940>>];
def BUFFER_WBINVL1 : BufferCache<[From<GFX6, 0x71>, From<GFX8, 0x3e>, Removed<GFX940>, Removed<GFX10>]>;
def BUFFER_WBINVL1_VOL : BufferCache<
    [From<GFX6, 0x70, "buffer_wbinvl1_sc">, From<GFX7, 0x70, "buffer_wbinvl1_vol">, From<GFX8, 0x3f>, Removed<GFX940>,
     Removed<GFX10>]>;
def BUFFER_WBL2 : BufferCache<[From<GFX90A, 0x28>], Scopes>;
def BUFFER_INVL2 : BufferCache<[From<GFX90A, 0x29>, Removed<GFX940>]>;
def BUFFER_INV : BufferCache<[From<GFX940, 0x29>], Scopes>;
def BUFFER_GL0_INV : BufferCache<[From<GFX10, 0x71>, From<GFX11, 0x2b>, Removed<GFX12>]>;
def BUFFER_GL1_INV : BufferCache<[From<GFX10, 0x72>, From<GFX11, 0x2c>, Removed<GFX12>]>;
