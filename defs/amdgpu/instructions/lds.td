// The local data share. DS instructions are named after their mnemonics before gfx11.

class DS<dag written, dag read, Hook how, list<Entry> entries, list<Option> offsets = [Option<OFFSET>]>
    : GcnInstruction<written, read, Ds, entries> {
  let flags = [IsLDS];
  let uses = [EXEC];
  let hook = how;
  let options = offsets # [Option<GDS, When<[], [GFX90A, GFX12]>>];
}
defvar TwoOffsets = [Option<OFFSET0>, Option<OFFSET1>];
defvar LdsPointer = (ins VReg<i32>:$vaddr);

// The registers that hold so many bytes.
class Data<int bytes> : VData<Words<!div(!add(bytes, 3), 4)>.type>;
// A load into half of a register keeps the other half.
class KeptHalf<RegisterPart part> {
  dag operands = !if(!eq(part, WholeRegister), (ins), (ins Tied<VData<i32>, "vdst">:$vdst_in));
}

let mayLoad = true in {
  class DsRead<int bytes, list<Entry> entries, bit signed = false, RegisterPart part = WholeRegister>
      : DS<(outs Data<bytes>:$vdst), !con(LdsPointer, KeptHalf<part>.operands), Load<LdsAddress, bytes, signed, part>,
           entries>;
  class DsRead2<int bytes, int stride, list<Entry> entries>
      : DS<(outs Data<!mul(bytes, 2)>:$vdst), LdsPointer, LoadPair<bytes, stride>, entries, TwoOffsets>;
}
let mayStore = true in {
  class DsWrite<int bytes, list<Entry> entries, RegisterPart part = WholeRegister>
      : DS<(outs), (ins VReg<i32>:$vaddr, Data<bytes>:$vdata), Store<LdsAddress, bytes, part>, entries>;
  class DsWrite2<int bytes, int stride, list<Entry> entries>
      : DS<(outs), (ins VReg<i32>:$vaddr, Data<bytes>:$vdata, Data<bytes>:$vdata1), StorePair<bytes, stride>, entries,
           TwoOffsets>;
}

def DS_READ_U8 : DsRead<1, [From<GFX6, 0x3a>, From<GFX11, 0x3a, "ds_load_u8">]>;
def DS_READ_I8 : DsRead<1, [From<GFX6, 0x39>, From<GFX11, 0x39, "ds_load_i8">], signed = true>;
def DS_READ_U16 : DsRead<2, [From<GFX6, 0x3c>, From<GFX11, 0x3c, "ds_load_u16">]>;
def DS_READ_I16 : DsRead<2, [From<GFX6, 0x3b>, From<GFX11, 0x3b, "ds_load_i16">], signed = true>;
def DS_READ_B32 : DsRead<4, [From<GFX6, 0x36>, From<GFX11, 0x36, "ds_load_b32">]>;
def DS_READ_B64 : DsRead<8, [From<GFX6, 0x76>, From<GFX11, 0x76, "ds_load_b64">]>;
def DS_READ_B96 : DsRead<12, [From<GFX7, 0xfe>, From<GFX11, 0xfe, "ds_load_b96">]>;
def DS_READ_B128 : DsRead<16, [From<GFX7, 0xff>, From<GFX11, 0xff, "ds_load_b128">]>;
def DS_READ_U8_D16 : DsRead<1,
    [From<GFX9, 0x56>, From<GFX10, 0xa2>, From<GFX11, 0xa2, "ds_load_u8_d16">], part = LowHalf>;
def DS_READ_U8_D16_HI : DsRead<1,
    [From<GFX9, 0x57>, From<GFX10, 0xa3>, From<GFX11, 0xa3, "ds_load_u8_d16_hi">], part = HighHalf>;
def DS_READ_I8_D16 : DsRead<1,
    [From<GFX9, 0x58>, From<GFX10, 0xa4>, From<GFX11, 0xa4, "ds_load_i8_d16">], true, LowHalf>;
def DS_READ_I8_D16_HI : DsRead<1,
    [From<GFX9, 0x59>, From<GFX10, 0xa5>, From<GFX11, 0xa5, "ds_load_i8_d16_hi">], true, HighHalf>;
def DS_READ_U16_D16 : DsRead<2,
    [From<GFX9, 0x5a>, From<GFX10, 0xa6>, From<GFX11, 0xa6, "ds_load_u16_d16">], part = LowHalf>;
def DS_READ_U16_D16_HI : DsRead<2,
    [From<GFX9, 0x5b>, From<GFX10, 0xa7>, From<GFX11, 0xa7, "ds_load_u16_d16_hi">], part = HighHalf>;
def DS_READ2_B32 : DsRead2<4, 1, [From<GFX6, 0x37>, From<GFX11, 0x37, "ds_load_2addr_b32">]>;
def DS_READ2_B64 : DsRead2<8, 1, [From<GFX6, 0x77>, From<GFX11, 0x77, "ds_load_2addr_b64">]>;
def DS_READ2ST64_B32 : DsRead2<4, 64, [From<GFX6, 0x38>, From<GFX11, 0x38, "ds_load_2addr_stride64_b32">]>;
def DS_READ2ST64_B64 : DsRead2<8, 64, [From<GFX6, 0x78>, From<GFX11, 0x78, "ds_load_2addr_stride64_b64">]>;

def DS_WRITE_B8 : DsWrite<1, [From<GFX6, 0x1e>, From<GFX11, 0x1e, "ds_store_b8">]>;
def DS_WRITE_B16 : DsWrite<2, [From<GFX6, 0x1f>, From<GFX11, 0x1f, "ds_store_b16">]>;
def DS_WRITE_B32 : DsWrite<4, [From<GFX6, 0x0d>, From<GFX11, 0x0d, "ds_store_b32">]>;
def DS_WRITE_B64 : DsWrite<8, [From<GFX6, 0x4d>, From<GFX11, 0x4d, "ds_store_b64">]>;
def DS_WRITE_B96 : DsWrite<12, [From<GFX7, 0xde>, From<GFX11, 0xde, "ds_store_b96">]>;
def DS_WRITE_B128 : DsWrite<16, [From<GFX7, 0xdf>, From<GFX11, 0xdf, "ds_store_b128">]>;
def DS_WRITE_B8_D16_HI : DsWrite<1,
    [From<GFX9, 0x54>, From<GFX10, 0xa0>, From<GFX11, 0xa0, "ds_store_b8_d16_hi">], HighHalf>;
def DS_WRITE_B16_D16_HI : DsWrite<2,
    [From<GFX9, 0x55>, From<GFX10, 0xa1>, From<GFX11, 0xa1, "ds_store_b16_d16_hi">], HighHalf>;
def DS_WRITE2_B32 : DsWrite2<4, 1, [From<GFX6, 0x0e>, From<GFX11, 0x0e, "ds_store_2addr_b32">]>;
def DS_WRITE2_B64 : DsWrite2<8, 1, [From<GFX6, 0x4e>, From<GFX11, 0x4e, "ds_store_2addr_b64">]>;
def DS_WRITE2ST64_B32 : DsWrite2<4, 64, [From<GFX6, 0x0f>, From<GFX11, 0x0f, "ds_store_2addr_stride64_b32">]>;
def DS_WRITE2ST64_B64 : DsWrite2<8, 64, [From<GFX6, 0x4f>, From<GFX11, 0x4f, "ds_store_2addr_stride64_b64">]>;

// Loads that transpose, and accesses at an address made from M0 and the lane's number.
let hook = ? in {
  def DS_READ_B64_TR_B4 : DsRead<8, [From<GFX950, 0xe0>]>;
  def DS_READ_B96_TR_B6 : DsRead<12, [From<GFX950, 0xe1>]>;
  def DS_READ_B64_TR_B8 : DsRead<8, [From<GFX950, 0xe2>]>;
  def DS_READ_B64_TR_B16 : DsRead<8, [From<GFX950, 0xe3>]>;
}
let uses = [EXEC, M0], mayLoad = true in
  def DS_READ_ADDTID_B32 : DS<(outs VData<i32>:$vdst), (ins), Load<LdsByLane, 4>,
      [From<GFX9, 0xb6>, From<GFX10, 0xb1>, From<GFX11, 0xb1, "ds_load_addtid_b32">]>;
let uses = [EXEC, M0], mayStore = true in
  def DS_WRITE_ADDTID_B32 : DS<(outs), (ins VData<i32>:$vdata), Store<LdsByLane, 4>,
      [From<GFX9, 0x1d>, From<GFX10, 0xb0>, From<GFX11, 0xb0, "ds_store_addtid_b32">]>;

// Between lanes, with no memory.
let options = [Option<OFFSET>] in {
  def DS_PERMUTE_B32 : DS<(outs VData<i32>:$vdst), (ins VReg<i32>:$vaddr, VData<i32>:$vdata), Permute<false>,
      [From<GFX8, 0x3e>, From<GFX10, 0xb2>]>;
  def DS_BPERMUTE_B32 : DS<(outs VData<i32>:$vdst), (ins VReg<i32>:$vaddr, VData<i32>:$vdata), Permute<true>,
      [From<GFX8, 0x3f>, From<GFX10, 0xb3>]>;
  def DS_BPERMUTE_FI_B32 : DS<(outs VData<i32>:$vdst), (ins VReg<i32>:$vaddr, VData<i32>:$vdata), Permute<true, true>,
      [From<GFX12, 0xcd>]>;
}
def DS_SWIZZLE_B32 : DS<(outs VData<i32>:$vdst), LdsPointer, Swizzle,
    [From<GFX6, 0x35>, From<GFX8, 0x3d>, From<GFX10, 0x35>], [Option<OFFSET, Everywhere, [SwizzlePattern]>]>;
let options = []<Option> in
  def DS_NOP : DS<(outs), (ins), NoEffect, [From<GFX7, 0x14>]>;

// Atomics.
class DsUpdate<dag written, dag read, Hook how, list<Entry> entries, list<Option> offsets = [Option<OFFSET>]>
    : DS<written, read, how, entries, offsets> {
  let flags = [IsLDS, IsAtomic];
  let mayLoad = true;
  let mayStore = true;
}
class DsData<Type type, int count> {
  dag operands = !con((ins VReg<i32>:$vaddr, VData<type>:$vdata), !if(!eq(count, 2), (ins VData<type>:$vdata1), (ins)));
}
class DsAtomic<Type type, Operation update, list<Entry> entries>
    : DsUpdate<(outs), DsData<type, !sub(!size(update.operandTypes), 1)>.operands, AtomicHook<LdsAddress, type, update>,
               entries>;
class DsAtomicRtn<Type type, Operation update, list<Entry> entries>
    : DsUpdate<(outs VData<type>:$vdst), DsData<type, !sub(!size(update.operandTypes), 1)>.operands,
               AtomicHook<LdsAddress, type, update>, entries>;
// Its operand is at a second address in the LDS.
class DsSrc2<list<Entry> entries> : DsUpdate<(outs), LdsPointer, ?, entries>;

// Most integer atomics come in six, whose numbers are 0x20 apart but for those with a second address.
multiclass DsAtomics<string kind, Operation update, int number, bit secondAddress = true, string alias = ""> {
  foreach type = [i32, i64] in {
    defvar end = !tolower(kind) # type.width;
    defvar base = !add(number, !if(!eq(type, i64), 0x40, 0));
    let aliases = !if(!empty(alias), []<string>, [alias # "_" # end]) in
      def DS_ # NAME # _ # kind # type.width : DsAtomic<type, update, [From<GFX6, base>]>;
    let aliases = !if(!empty(alias), []<string>, [alias # "_rtn_" # end]) in
      def DS_ # NAME # _RTN_ # kind # type.width : DsAtomicRtn<type, update, [From<GFX6, !add(base, 0x20)>]>;
    if secondAddress then
      def DS_ # NAME # _SRC2_ # kind # type.width
          : DsSrc2<[From<GFX6, !add(base, 0x80)>, Removed<GFX90A>, Removed<GFX10_3>]>;
  }
}
defm ADD : DsAtomics<"U", add, 0x00>;
defm SUB : DsAtomics<"U", sub, 0x01>;
defm RSUB : DsAtomics<"U", reverse_sub, 0x02, alias = "ds_subrev">;
defm INC : DsAtomics<"U", increment_wrapping, 0x03>;
defm DEC : DsAtomics<"U", decrement_wrapping, 0x04>;
defm MIN : DsAtomics<"I", smin, 0x05>;
defm MAX : DsAtomics<"I", smax, 0x06>;
defm MIN : DsAtomics<"U", umin, 0x07>;
defm MAX : DsAtomics<"U", umax, 0x08>;
defm AND : DsAtomics<"B", and, 0x09>;
defm OR : DsAtomics<"B", or, 0x0a>;
defm XOR : DsAtomics<"B", xor, 0x0b>;
defm MSKOR : DsAtomics<"B", mask_or, 0x0c, false>;

def DS_WRXCHG_RTN_B32 : DsAtomicRtn<i32, exchange, [From<GFX6, 0x2d>, From<GFX11, 0x2d, "ds_storexchg_rtn_b32">]>;
def DS_WRXCHG_RTN_B64 : DsAtomicRtn<i64, exchange, [From<GFX6, 0x6d>, From<GFX11, 0x6d, "ds_storexchg_rtn_b64">]>;
def DS_COND_SUB_U32 : DsAtomic<i32, subtract_if_enough, [From<GFX12, 0x98>]>;
def DS_COND_SUB_RTN_U32 : DsAtomicRtn<i32, subtract_if_enough, [From<GFX12, 0xa8>]>;
def DS_SUB_CLAMP_U32 : DsAtomic<i32, usub_sat, [From<GFX12, 0x99>]>;
def DS_SUB_CLAMP_RTN_U32 : DsAtomicRtn<i32, usub_sat, [From<GFX12, 0xa9>]>;
def DS_WRAP_RTN_B32 : DsAtomicRtn<i32, subtract_wrapping, [From<GFX7, 0x34>, Removed<GFX12>]>;

// gfx11 swaps the two operands of a compare and store, and renames it.
def DS_CMPST_B32 : DsAtomic<i32, compare_store, [From<GFX6, 0x10>, Removed<GFX11>]>;
def DS_CMPST_RTN_B32 : DsAtomicRtn<i32, compare_store, [From<GFX6, 0x30>, Removed<GFX11>]>;
def DS_CMPST_B64 : DsAtomic<i64, compare_store, [From<GFX6, 0x50>, Removed<GFX11>]>;
def DS_CMPST_RTN_B64 : DsAtomicRtn<i64, compare_store, [From<GFX6, 0x70>, Removed<GFX11>]>;
def DS_CMPST_F32 : DsAtomic<f32, float_compare_store, [From<GFX6, 0x11>, Removed<GFX11>]>;
def DS_CMPST_RTN_F32 : DsAtomicRtn<f32, float_compare_store, [From<GFX6, 0x31>, Removed<GFX11>]>;
def DS_CMPST_F64 : DsAtomic<f64, float_compare_store, [From<GFX6, 0x51>, Removed<GFX11>]>;
def DS_CMPST_RTN_F64 : DsAtomicRtn<f64, float_compare_store, [From<GFX6, 0x71>, Removed<GFX11>]>;
def DS_CMPSTORE_B32 : DsAtomic<i32, compare_exchange, [From<GFX11, 0x10>]>;
def DS_CMPSTORE_RTN_B32 : DsAtomicRtn<i32, compare_exchange, [From<GFX11, 0x30>]>;
def DS_CMPSTORE_B64 : DsAtomic<i64, compare_exchange, [From<GFX11, 0x50>]>;
def DS_CMPSTORE_RTN_B64 : DsAtomicRtn<i64, compare_exchange, [From<GFX11, 0x70>]>;
def DS_CMPSTORE_F32 : DsAtomic<f32, float_compare_exchange, [From<GFX11, 0x11>, Removed<GFX12>]>;
def DS_CMPSTORE_RTN_F32 : DsAtomicRtn<f32, float_compare_exchange, [From<GFX11, 0x31>, Removed<GFX12>]>;
def DS_CMPSTORE_F64 : DsAtomic<f64, float_compare_exchange, [From<GFX11, 0x51>, Removed<GFX12>]>;
def DS_CMPSTORE_RTN_F64 : DsAtomicRtn<f64, float_compare_exchange, [From<GFX11, 0x71>, Removed<GFX12>]>;

def DS_ADD_F32 : DsAtomic<f32, fadd, [From<GFX8, 0x15>]>;
def DS_ADD_RTN_F32 : DsAtomicRtn<f32, fadd, [From<GFX8, 0x35>, From<GFX10, 0x55>, From<GFX11, 0x79>]>;
def DS_ADD_F64 : DsAtomic<f64, fadd, [From<GFX90A, 0x5c>]>;
def DS_ADD_RTN_F64 : DsAtomicRtn<f64, fadd, [From<GFX90A, 0x7c>]>;
def DS_MIN_F32 : DsAtomic<f32, minnum, [From<GFX6, 0x12>, From<GFX12, 0x12, "ds_min_num_f32">]>;
def DS_MIN_RTN_F32 : DsAtomicRtn<f32, minnum, [From<GFX6, 0x32>, From<GFX12, 0x32, "ds_min_num_rtn_f32">]>;
def DS_MIN_F64 : DsAtomic<f64, minnum, [From<GFX6, 0x52>, From<GFX12, 0x52, "ds_min_num_f64">]>;
def DS_MIN_RTN_F64 : DsAtomicRtn<f64, minnum, [From<GFX6, 0x72>, From<GFX12, 0x72, "ds_min_num_rtn_f64">]>;
def DS_MAX_F32 : DsAtomic<f32, maxnum, [From<GFX6, 0x13>, From<GFX12, 0x13, "ds_max_num_f32">]>;
def DS_MAX_RTN_F32 : DsAtomicRtn<f32, maxnum, [From<GFX6, 0x33>, From<GFX12, 0x33, "ds_max_num_rtn_f32">]>;
def DS_MAX_F64 : DsAtomic<f64, maxnum, [From<GFX6, 0x53>, From<GFX12, 0x53, "ds_max_num_f64">]>;
def DS_MAX_RTN_F64 : DsAtomicRtn<f64, maxnum, [From<GFX6, 0x73>, From<GFX12, 0x73, "ds_max_num_rtn_f64">]>;
def DS_PK_ADD_F16 : DsAtomic<v2f16, fadd, [From<GFX940, 0x17>, From<GFX12, 0x9a>]>;
def DS_PK_ADD_RTN_F16 : DsAtomicRtn<v2f16, fadd, [From<GFX940, 0xb7>, From<GFX12, 0xaa>]>;
def DS_PK_ADD_BF16 : DsAtomic<v2bf16, fadd, [From<GFX940, 0x18>, From<GFX12, 0x9b>]>;
def DS_PK_ADD_RTN_BF16 : DsAtomicRtn<v2bf16, fadd, [From<GFX940, 0xb8>, From<GFX12, 0xab>]>;
def DS_ADD_SRC2_F32 : DsSrc2<[From<GFX8, 0x95>, Removed<GFX90A>, Removed<GFX10_3>]>;
def DS_MIN_SRC2_F32 : DsSrc2<[From<GFX6, 0x92>, Removed<GFX90A>, Removed<GFX10_3>]>;
def DS_MAX_SRC2_F32 : DsSrc2<[From<GFX6, 0x93>, Removed<GFX90A>, Removed<GFX10_3>]>;
def DS_MIN_SRC2_F64 : DsSrc2<[From<GFX6, 0xd2>, Removed<GFX90A>, Removed<GFX10_3>]>;
def DS_MAX_SRC2_F64 : DsSrc2<[From<GFX6, 0xd3>, Removed<GFX90A>, Removed<GFX10_3>]>;
def DS_WRITE_SRC2_B32 : DsSrc2<[From<GFX6, 0x8d>, Removed<GFX90A>, Removed<GFX10_3>]>;
def DS_WRITE_SRC2_B64 : DsSrc2<[From<GFX6, 0xcd>, Removed<GFX90A>, Removed<GFX10_3>]>;

class DsExchange2<Type type, Type both, list<Entry> entries>
    : DsUpdate<(outs VData<both>:$vdst), DsData<type, 2>.operands, ?, entries, TwoOffsets>;
def DS_WRXCHG2_RTN_B32 : DsExchange2<i32, i64, [From<GFX6, 0x2e>, From<GFX11, 0x2e, "ds_storexchg_2addr_rtn_b32">]>;
def DS_WRXCHG2_RTN_B64 : DsExchange2<i64, v4i32, [From<GFX6, 0x6e>, From<GFX11, 0x6e, "ds_storexchg_2addr_rtn_b64">]>;
def DS_WRXCHG2ST64_RTN_B32 : DsExchange2<i32, i64,
    [From<GFX6, 0x2f>, From<GFX11, 0x2f, "ds_storexchg_2addr_stride64_rtn_b32">]>;
def DS_WRXCHG2ST64_RTN_B64 : DsExchange2<i64, v4i32,
    [From<GFX6, 0x6f>, From<GFX11, 0x6f, "ds_storexchg_2addr_stride64_rtn_b64">]>;
def DS_CONDXCHG32_RTN_B64 : DsUpdate<(outs VData<i64>:$vdst), DsData<i64, 1>.operands, ?, [From<GFX7, 0x7e>]>;

// Counters at the address in M0.
let uses = [EXEC, M0] in {
  def DS_CONSUME : DsUpdate<(outs VData<i32>:$vdst), (ins), CountLanes<false>,
      [From<GFX6, 0x3d>, From<GFX8, 0xbd>, From<GFX10, 0x3d>]>;
  def DS_APPEND : DsUpdate<(outs VData<i32>:$vdst), (ins), CountLanes<true>,
      [From<GFX6, 0x3e>, From<GFX8, 0xbe>, From<GFX10, 0x3e>]>;
}

// The global data share, and synchronisation of waves through it.
let uses = [EXEC, M0], hasSideEffects = true, options = [Option<OFFSET>, Forced<GDS, 1>] in {
  def DS_ORDERED_COUNT : DS<(outs VData<i32>:$vdst), LdsPointer, ?,
      [From<GFX6, 0x3f>, From<GFX8, 0xbf>, Removed<GFX90A>, From<GFX10, 0x3f>, Removed<GFX12>]>;
  def DS_ADD_GS_REG_RTN : DS<(outs VData<i64>:$vdst), (ins VData<i32>:$vdata), ?, [From<GFX11, 0x7a>, Removed<GFX12>]>;
  def DS_SUB_GS_REG_RTN : DS<(outs VData<i64>:$vdst), (ins VData<i32>:$vdata), ?, [From<GFX11, 0x7b>, Removed<GFX12>]>;
  let family = DsGws, flags = [IsLDS, HasEvenData] in {
    def DS_GWS_INIT : DS<(outs), (ins VData<i32>:$vdata), ?,
        [From<GFX6, 0x19>, From<GFX8, 0x99>, From<GFX10, 0x19>, Removed<GFX12>]>;
    def DS_GWS_SEMA_V : DS<(outs), (ins), ?, [From<GFX6, 0x1a>, From<GFX8, 0x9a>, From<GFX10, 0x1a>, Removed<GFX12>]>;
    def DS_GWS_SEMA_BR : DS<(outs), (ins VData<i32>:$vdata), ?,
        [From<GFX6, 0x1b>, From<GFX8, 0x9b>, From<GFX10, 0x1b>, Removed<GFX12>]>;
    def DS_GWS_SEMA_P : DS<(outs), (ins), ?, [From<GFX6, 0x1c>, From<GFX8, 0x9c>, From<GFX10, 0x1c>, Removed<GFX12>]>;
    def DS_GWS_SEMA_RELEASE_ALL : DS<(outs), (ins), ?,
        [From<GFX7, 0x18>, From<GFX8, 0x98>, From<GFX10, 0x18>, Removed<GFX12>]>;
    def DS_GWS_BARRIER : DS<(outs), (ins VData<i32>:$vdata), ?,
        [From<GFX6, 0x1d>, From<GFX8, 0x9d>, From<GFX10, 0x1d>, Removed<GFX12>]>;
  }
}

// The stack of a ray's traversal. They also move the stack pointer in `vaddr`.
class DsStack<Type popped, Type pushed, list<Entry> entries> : DsUpdate<(outs VData<popped>:$vdst),
    (ins VReg<i32>:$vaddr, VData<i32>:$vdata, VData<pushed>:$vdata1), ?, entries> {
  let options = [Option<OFFSET>];
}
def DS_BVH_STACK_RTN_B32 : DsStack<i32, v4i32,
    [From<GFX11, 0xad>, From<GFX12, 0xe0, "ds_bvh_stack_push4_pop1_rtn_b32">]>;
def DS_BVH_STACK_PUSH8_POP1_RTN_B32 : DsStack<i32, v8i32, [From<GFX12, 0xe1>]>;
def DS_BVH_STACK_PUSH8_POP2_RTN_B64 : DsStack<i64, v8i32, [From<GFX12, 0xe2>]>;
