// Flat, global and scratch instructions. The three share their numbers, and gfx7 and gfx8 have only the first.

class Segment<string name, Family kind, Addressing how, InstructionFlag unit, dag scalar, list<Register> read = []> {
  string prefix = name # "_";
  Family family = kind;
  Addressing addressing = how;
  InstructionFlag flag = unit;
  dag saddr = scalar;
  list<Register> uses = [EXEC] # read;
}
def FLAT : Segment<"flat", Flat, FlatAddress, IsFLAT, (ins), [FLAT_SCRATCH]>;
def GLOBAL : Segment<"global", Global, GlobalAddress, IsGLOBAL, (ins SData<i64>:$saddr)>;
def SCRATCH : Segment<"scratch", Scratch, ScratchAddress, IsSCRATCH, (ins SReg<i32>:$saddr), [FLAT_SCRATCH]>;

class FlatAccess<Segment segment, dag written, dag data, Hook how, list<Option> policy, list<Entry> entries,
                 dag kept = (ins)>
    : GcnInstruction<written, !con((ins VReg<!if(!eq(segment, SCRATCH), i32, i64)>:$vaddr), data, segment.saddr, kept),
                     segment.family, entries> {
  let flags = [segment.flag];
  let uses = segment.uses;
  let hook = how;
  let options = [Option<OFFSET>, Option<SCALE_OFFSET>] # policy;
  let mnemonicPrefix = segment.prefix;
}

multiclass FlatLoad<int bytes, list<Entry> entries, bit signed = false, RegisterPart part = WholeRegister,
                    list<Segment> segments = [FLAT, GLOBAL, SCRATCH]> {
  let mayLoad = true in
    foreach segment = segments in
      def !toupper(segment.prefix) # NAME : FlatAccess<segment, (outs Data<bytes>:$vdst), (ins),
          Load<segment.addressing, bytes, signed, part>, LoadPolicy, entries, KeptHalf<part>.operands>;
}

multiclass FlatStore<int bytes, list<Entry> entries, RegisterPart part = WholeRegister,
                     list<Segment> segments = [FLAT, GLOBAL, SCRATCH]> {
  let mayStore = true in
    foreach segment = segments in
      def !toupper(segment.prefix) # NAME : FlatAccess<segment, (outs), (ins Data<bytes>:$vdata),
          Store<segment.addressing, bytes, part>, StorePolicy, entries>;
}

multiclass FlatAtomic<Type type, Operation update, list<Entry> entries, list<Segment> segments = [FLAT, GLOBAL],
                      list<Entry> returning = entries> {
  foreach segment = segments in {
    defvar name = !toupper(segment.prefix) # NAME;
    defvar data = (ins AtomicData<type, update>:$vdata);
    defvar how = AtomicHook<segment.addressing, type, update>;
    let flags = [segment.flag, IsAtomic], mayLoad = true, mayStore = true, mnemonic = !tolower(name) in {
      def !toupper(segment.prefix) # NAME : FlatAccess<segment, (outs), data, how, AtomicPolicy<false>.all, entries>;
      def !toupper(segment.prefix) # NAME # _RTN
          : FlatAccess<segment, (outs VData<type>:$vdst), data, how, AtomicPolicy<true>.all, returning>;
    }
  }
}

defm LOAD_UBYTE : FlatLoad<1, [From<GFX7, 0x08>, From<GFX8, 0x10>, From<GFX10, 0x08>, From<GFX11, 0x10, "load_u8">]>;
defm LOAD_SBYTE : FlatLoad<1,
    [From<GFX7, 0x09>, From<GFX8, 0x11>, From<GFX10, 0x09>, From<GFX11, 0x11, "load_i8">], signed = true>;
defm LOAD_USHORT : FlatLoad<2, [From<GFX7, 0x0a>, From<GFX8, 0x12>, From<GFX10, 0x0a>, From<GFX11, 0x12, "load_u16">]>;
defm LOAD_SSHORT : FlatLoad<2,
    [From<GFX7, 0x0b>, From<GFX8, 0x13>, From<GFX10, 0x0b>, From<GFX11, 0x13, "load_i16">], signed = true>;
defm LOAD_DWORD : FlatLoad<4, [From<GFX7, 0x0c>, From<GFX8, 0x14>, From<GFX10, 0x0c>, From<GFX11, 0x14, "load_b32">]>;
defm LOAD_DWORDX2 : FlatLoad<8, [From<GFX7, 0x0d>, From<GFX8, 0x15>, From<GFX10, 0x0d>, From<GFX11, 0x15, "load_b64">]>;
defm LOAD_DWORDX3 : FlatLoad<12,
    [From<GFX7, 0x0f>, From<GFX8, 0x16>, From<GFX10, 0x0f>, From<GFX11, 0x16, "load_b96">]>;
defm LOAD_DWORDX4 : FlatLoad<16,
    [From<GFX7, 0x0e>, From<GFX8, 0x17>, From<GFX10, 0x0e>, From<GFX11, 0x17, "load_b128">]>;
defm LOAD_UBYTE_D16 : FlatLoad<1, [From<GFX9, 0x20>, From<GFX11, 0x1e, "load_d16_u8">], part = LowHalf>;
defm LOAD_UBYTE_D16_HI : FlatLoad<1, [From<GFX9, 0x21>, From<GFX11, 0x21, "load_d16_hi_u8">], part = HighHalf>;
defm LOAD_SBYTE_D16 : FlatLoad<1, [From<GFX9, 0x22>, From<GFX11, 0x1f, "load_d16_i8">], true, LowHalf>;
defm LOAD_SBYTE_D16_HI : FlatLoad<1, [From<GFX9, 0x23>, From<GFX11, 0x22, "load_d16_hi_i8">], true, HighHalf>;
defm LOAD_SHORT_D16 : FlatLoad<2, [From<GFX9, 0x24>, From<GFX11, 0x20, "load_d16_b16">], part = LowHalf>;
defm LOAD_SHORT_D16_HI : FlatLoad<2, [From<GFX9, 0x25>, From<GFX11, 0x23, "load_d16_hi_b16">], part = HighHalf>;

defm STORE_BYTE : FlatStore<1, [From<GFX7, 0x18>, From<GFX11, 0x18, "store_b8">]>;
defm STORE_SHORT : FlatStore<2, [From<GFX7, 0x1a>, From<GFX11, 0x19, "store_b16">]>;
defm STORE_DWORD : FlatStore<4, [From<GFX7, 0x1c>, From<GFX11, 0x1a, "store_b32">]>;
defm STORE_DWORDX2 : FlatStore<8, [From<GFX7, 0x1d>, From<GFX11, 0x1b, "store_b64">]>;
defm STORE_DWORDX3 : FlatStore<12,
    [From<GFX7, 0x1f>, From<GFX8, 0x1e>, From<GFX10, 0x1f>, From<GFX11, 0x1c, "store_b96">]>;
defm STORE_DWORDX4 : FlatStore<16,
    [From<GFX7, 0x1e>, From<GFX8, 0x1f>, From<GFX10, 0x1e>, From<GFX11, 0x1d, "store_b128">]>;
defm STORE_BYTE_D16_HI : FlatStore<1, [From<GFX9, 0x19>, From<GFX11, 0x24, "store_d16_hi_b8">], HighHalf>;
defm STORE_SHORT_D16_HI : FlatStore<2, [From<GFX9, 0x1b>, From<GFX11, 0x25, "store_d16_hi_b16">], HighHalf>;

defm ATOMIC_SWAP : FlatAtomic<i32, exchange,
    [From<GFX7, 0x30>, From<GFX8, 0x40>, From<GFX10, 0x30>, From<GFX11, 0x33, "atomic_swap_b32">]>;
defm ATOMIC_CMPSWAP : FlatAtomic<i32, compare_exchange,
    [From<GFX7, 0x31>, From<GFX8, 0x41>, From<GFX10, 0x31>, From<GFX11, 0x34, "atomic_cmpswap_b32">]>;
defm ATOMIC_ADD : FlatAtomic<i32, add,
    [From<GFX7, 0x32>, From<GFX8, 0x42>, From<GFX10, 0x32>, From<GFX11, 0x35, "atomic_add_u32">]>;
defm ATOMIC_SUB : FlatAtomic<i32, sub,
    [From<GFX7, 0x33>, From<GFX8, 0x43>, From<GFX10, 0x33>, From<GFX11, 0x36, "atomic_sub_u32">]>;
defm ATOMIC_SMIN : FlatAtomic<i32, smin,
    [From<GFX7, 0x35>, From<GFX8, 0x44>, From<GFX10, 0x35>, From<GFX11, 0x38, "atomic_min_i32">]>;
defm ATOMIC_UMIN : FlatAtomic<i32, umin,
    [From<GFX7, 0x36>, From<GFX8, 0x45>, From<GFX10, 0x36>, From<GFX11, 0x39, "atomic_min_u32">]>;
defm ATOMIC_SMAX : FlatAtomic<i32, smax,
    [From<GFX7, 0x37>, From<GFX8, 0x46>, From<GFX10, 0x37>, From<GFX11, 0x3a, "atomic_max_i32">]>;
defm ATOMIC_UMAX : FlatAtomic<i32, umax,
    [From<GFX7, 0x38>, From<GFX8, 0x47>, From<GFX10, 0x38>, From<GFX11, 0x3b, "atomic_max_u32">]>;
defm ATOMIC_AND : FlatAtomic<i32, and,
    [From<GFX7, 0x39>, From<GFX8, 0x48>, From<GFX10, 0x39>, From<GFX11, 0x3c, "atomic_and_b32">]>;
defm ATOMIC_OR : FlatAtomic<i32, or,
    [From<GFX7, 0x3a>, From<GFX8, 0x49>, From<GFX10, 0x3a>, From<GFX11, 0x3d, "atomic_or_b32">]>;
defm ATOMIC_XOR : FlatAtomic<i32, xor,
    [From<GFX7, 0x3b>, From<GFX8, 0x4a>, From<GFX10, 0x3b>, From<GFX11, 0x3e, "atomic_xor_b32">]>;
defm ATOMIC_INC : FlatAtomic<i32, increment_wrapping,
    [From<GFX7, 0x3c>, From<GFX8, 0x4b>, From<GFX10, 0x3c>, From<GFX11, 0x3f, "atomic_inc_u32">]>;
defm ATOMIC_DEC : FlatAtomic<i32, decrement_wrapping,
    [From<GFX7, 0x3d>, From<GFX8, 0x4c>, From<GFX10, 0x3d>, From<GFX11, 0x40, "atomic_dec_u32">]>;
defm ATOMIC_SWAP_X2 : FlatAtomic<i64, exchange,
    [From<GFX7, 0x50>, From<GFX8, 0x60>, From<GFX10, 0x50>, From<GFX11, 0x41, "atomic_swap_b64">]>;
defm ATOMIC_CMPSWAP_X2 : FlatAtomic<i64, compare_exchange,
    [From<GFX7, 0x51>, From<GFX8, 0x61>, From<GFX10, 0x51>, From<GFX11, 0x42, "atomic_cmpswap_b64">]>;
defm ATOMIC_ADD_X2 : FlatAtomic<i64, add,
    [From<GFX7, 0x52>, From<GFX8, 0x62>, From<GFX10, 0x52>, From<GFX11, 0x43, "atomic_add_u64">]>;
defm ATOMIC_SUB_X2 : FlatAtomic<i64, sub,
    [From<GFX7, 0x53>, From<GFX8, 0x63>, From<GFX10, 0x53>, From<GFX11, 0x44, "atomic_sub_u64">]>;
defm ATOMIC_SMIN_X2 : FlatAtomic<i64, smin,
    [From<GFX7, 0x55>, From<GFX8, 0x64>, From<GFX10, 0x55>, From<GFX11, 0x45, "atomic_min_i64">]>;
defm ATOMIC_UMIN_X2 : FlatAtomic<i64, umin,
    [From<GFX7, 0x56>, From<GFX8, 0x65>, From<GFX10, 0x56>, From<GFX11, 0x46, "atomic_min_u64">]>;
defm ATOMIC_SMAX_X2 : FlatAtomic<i64, smax,
    [From<GFX7, 0x57>, From<GFX8, 0x66>, From<GFX10, 0x57>, From<GFX11, 0x47, "atomic_max_i64">]>;
defm ATOMIC_UMAX_X2 : FlatAtomic<i64, umax,
    [From<GFX7, 0x58>, From<GFX8, 0x67>, From<GFX10, 0x58>, From<GFX11, 0x48, "atomic_max_u64">]>;
defm ATOMIC_AND_X2 : FlatAtomic<i64, and,
    [From<GFX7, 0x59>, From<GFX8, 0x68>, From<GFX10, 0x59>, From<GFX11, 0x49, "atomic_and_b64">]>;
defm ATOMIC_OR_X2 : FlatAtomic<i64, or,
    [From<GFX7, 0x5a>, From<GFX8, 0x69>, From<GFX10, 0x5a>, From<GFX11, 0x4a, "atomic_or_b64">]>;
defm ATOMIC_XOR_X2 : FlatAtomic<i64, xor,
    [From<GFX7, 0x5b>, From<GFX8, 0x6a>, From<GFX10, 0x5b>, From<GFX11, 0x4b, "atomic_xor_b64">]>;
defm ATOMIC_INC_X2 : FlatAtomic<i64, increment_wrapping,
    [From<GFX7, 0x5c>, From<GFX8, 0x6b>, From<GFX10, 0x5c>, From<GFX11, 0x4c, "atomic_inc_u64">]>;
defm ATOMIC_DEC_X2 : FlatAtomic<i64, decrement_wrapping,
    [From<GFX7, 0x5d>, From<GFX8, 0x6c>, From<GFX10, 0x5d>, From<GFX11, 0x4d, "atomic_dec_u64">]>;
defm ATOMIC_FCMPSWAP : FlatAtomic<f32, float_compare_exchange,
    [From<GFX7, 0x3e>, Removed<GFX8>, From<GFX10, 0x3e>, From<GFX11, 0x50, "atomic_cmpswap_f32">, Removed<GFX12>]>;
defm ATOMIC_FCMPSWAP_X2 : FlatAtomic<f64, float_compare_exchange,
    [From<GFX7, 0x5e>, Removed<GFX8>, From<GFX10, 0x5e>, Removed<GFX11>]>;
defm ATOMIC_FMIN : FlatAtomic<f32, minnum,
    [From<GFX7, 0x3f>, Removed<GFX8>, From<GFX10, 0x3f>, From<GFX11, 0x51, "atomic_min_f32">,
     From<GFX12, 0x51, "atomic_min_num_f32">]>;
defm ATOMIC_FMAX : FlatAtomic<f32, maxnum,
    [From<GFX7, 0x40>, Removed<GFX8>, From<GFX10, 0x40>, From<GFX11, 0x52, "atomic_max_f32">,
     From<GFX12, 0x52, "atomic_max_num_f32">]>;
defm ATOMIC_FMIN_X2 : FlatAtomic<f64, minnum,
    [From<GFX7, 0x5f>, Removed<GFX8>, From<GFX90A, 0x50, "atomic_min_f64">, From<GFX10, 0x5f>, Removed<GFX11>]>;
defm ATOMIC_FMAX_X2 : FlatAtomic<f64, maxnum,
    [From<GFX7, 0x60>, Removed<GFX8>, From<GFX90A, 0x51, "atomic_max_f64">, From<GFX10, 0x60>, Removed<GFX11>]>;
defm ATOMIC_ADD_F64 : FlatAtomic<f64, fadd, [From<GFX90A, 0x4f>]>;
defm ATOMIC_COND_SUB_U32 : FlatAtomic<i32, subtract_if_enough, [From<GFX12, 0x50>]>;

// These reached the two segments at different times.
defm ATOMIC_ADD_F32 : FlatAtomic<f32, fadd, [From<GFX940, 0x4d>, From<GFX11, 0x56>], [FLAT]>;
defm ATOMIC_ADD_F32 : FlatAtomic<f32, fadd,
    [From<GFX908, 0x4d>, From<GFX11, 0x56>], [GLOBAL], [From<GFX90A, 0x4d>, From<GFX11, 0x56>]>;
defm ATOMIC_PK_ADD_F16 : FlatAtomic<v2f16, fadd, [From<GFX940, 0x4e>, From<GFX12, 0x59>], [FLAT]>;
defm ATOMIC_PK_ADD_F16 : FlatAtomic<v2f16, fadd,
    [From<GFX908, 0x4e>, From<GFX12, 0x59>], [GLOBAL], [From<GFX90A, 0x4e>, From<GFX12, 0x59>]>;
defm ATOMIC_PK_ADD_BF16 : FlatAtomic<v2bf16, fadd, [From<GFX940, 0x52>, From<GFX12, 0x5a>], [FLAT]>;
defm ATOMIC_PK_ADD_BF16 : FlatAtomic<v2bf16, fadd, [From<GFX940, 0x52>, From<GFX12, 0x5a>], [GLOBAL]>;
let aliases = ["flat_atomic_csub_u32"] in
  defm ATOMIC_CSUB : FlatAtomic<i32, usub_sat, [From<GFX12, 0x37, "atomic_sub_clamp_u32">], [FLAT]>;
defm ATOMIC_CSUB : FlatAtomic<i32, usub_sat,
    [From<GFX10_3, 0x34>, From<GFX11, 0x37, "atomic_csub_u32">, From<GFX12, 0x37, "atomic_sub_clamp_u32">], [GLOBAL]>;

let hook = ? in {
  defm ATOMIC_ORDERED_ADD_B64 : FlatAtomic<i64, add, [From<GFX12, 0x73>], [GLOBAL]>;
  // Loads that transpose.
  defm LOAD_TR_B64 : FlatLoad<8, [From<GFX12, 0x58>], segments = [GLOBAL]>;
  defm LOAD_TR_B128 : FlatLoad<16, [From<GFX12, 0x57>], segments = [GLOBAL]>;
  // The registers of a block that M0 picks.
  defm LOAD_BLOCK : FlatLoad<128, [From<GFX12, 0x53>], segments = [GLOBAL, SCRATCH]>;
  defm STORE_BLOCK : FlatStore<128, [From<GFX12, 0x54>], segments = [GLOBAL, SCRATCH]>;
}

// Straight to the LDS, at the address in M0. Before gfx940 they are written as the plain loads are, with `lds`.
multiclass FlatLoadLds<int bytes, bit signed, list<Entry> entries, list<Segment> segments = [GLOBAL, SCRATCH]> {
  let uses = [EXEC, M0], mayLoad = true, mayStore = true in
    foreach segment = segments in
      def !toupper(segment.prefix) # NAME
          : FlatAccess<segment, (outs), (ins), LoadToLds<segment.addressing, bytes, signed>,
                       LoadPolicy # [Forced<LDS, 1>], entries>;
}
defm LOAD_LDS_UBYTE : FlatLoadLds<1, false,
    [From<GFX9, 0x10, "load_ubyte">, From<GFX940, 0x26, "load_lds_ubyte">, From<GFX10, 0x08>, Removed<GFX11>]>;
defm LOAD_LDS_SBYTE : FlatLoadLds<1, true,
    [From<GFX9, 0x11, "load_sbyte">, From<GFX940, 0x27, "load_lds_sbyte">, From<GFX10, 0x09>, Removed<GFX11>]>;
defm LOAD_LDS_USHORT : FlatLoadLds<2, false,
    [From<GFX9, 0x12, "load_ushort">, From<GFX940, 0x28, "load_lds_ushort">, From<GFX10, 0x0a>, Removed<GFX11>]>;
defm LOAD_LDS_SSHORT : FlatLoadLds<2, true,
    [From<GFX9, 0x13, "load_sshort">, From<GFX940, 0x29, "load_lds_sshort">, From<GFX10, 0x0b>, Removed<GFX11>]>;
defm LOAD_LDS_DWORD : FlatLoadLds<4, false,
    [From<GFX9, 0x14, "load_dword">, From<GFX940, 0x2a, "load_lds_dword">, From<GFX10, 0x0c>, Removed<GFX11>]>;
defm LOAD_LDS_DWORDX3 : FlatLoadLds<12, false, [From<GFX950, 0x7e>], [GLOBAL]>;
defm LOAD_LDS_DWORDX4 : FlatLoadLds<16, false, [From<GFX950, 0x7d>], [GLOBAL]>;

// At an address made from the lane's number.
let flags = [IsGLOBAL], uses = [EXEC] in {
  let mayLoad = true, hook = Load<SaddrByLane, 4>, options = [Option<OFFSET>, Option<SCALE_OFFSET>] # LoadPolicy in
    def GLOBAL_LOAD_DWORD_ADDTID : GcnInstruction<(outs VData<i32>:$vdst), GLOBAL.saddr, GlobalByLane,
        [From<GFX10_3, 0x16>, From<GFX11, 0x28, "global_load_addtid_b32">]>;
  let mayStore = true, hook = Store<SaddrByLane, 4>, options = [Option<OFFSET>, Option<SCALE_OFFSET>] # StorePolicy in
    def GLOBAL_STORE_DWORD_ADDTID : GcnInstruction<(outs), (ins VData<i32>:$vdata, SData<i64>:$saddr), GlobalByLane,
        [From<GFX10_3, 0x17>, From<GFX11, 0x29, "global_store_addtid_b32">]>;
}

// Caches.
let flags = [IsGLOBAL], hook = NoEffect, hasSideEffects = true, options = LoadPolicy in {
  def GLOBAL_INV : GcnInstruction<(outs), (ins), GlobalPlain, [From<GFX12, 0x2b>]>;
  def GLOBAL_WB : GcnInstruction<(outs), (ins), GlobalPlain, [From<GFX12, 0x2c>]>;
  def GLOBAL_WBINV : GcnInstruction<(outs), (ins), GlobalPlain, [From<GFX12, 0x4f>]>;
}
