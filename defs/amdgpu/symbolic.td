// Immediates that are written in parts, with names.

// s_waitcnt vmcnt(0) lgkmcnt(1). A counter left out is not waited for.
def WaitCounts : Routine<[
  Part<"vmcnt", 3, 0, Before<GFX11>>,
  Part<"vmcnt", 15, 14, Between<GFX9, GFX11>>,
  Part<"expcnt", 6, 4, Before<GFX11>>,
  Part<"lgkmcnt", 11, 8, Before<GFX10>>,
  Part<"lgkmcnt", 13, 8, Between<GFX10, GFX11>>,
  Part<"vmcnt", 15, 10, Since<GFX11>>,
  Part<"expcnt", 2, 0, Since<GFX11>>,
  Part<"lgkmcnt", 9, 4, Since<GFX11>>]>;

def DependencyCounts : Routine<[
  Part<"depctr_hold_cnt", 7, 7, Since<GFX10_3>>,
  Part<"depctr_sa_sdst", 0, 0>,
  Part<"depctr_va_vdst", 15, 12>,
  Part<"depctr_va_sdst", 11, 9>,
  Part<"depctr_va_ssrc", 8, 8>,
  Part<"depctr_va_vcc", 1, 1>,
  Part<"depctr_vm_vsrc", 4, 2>]>;

// Names for 0, 1, 2 and so on.
class Counted<list<string> names> {
  list<ValueName> all = !foreach(index, !range(names), ValueName<names[index], index>);
}

// s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)
defvar Delays = Counted<["NO_DEP", "VALU_DEP_1", "VALU_DEP_2", "VALU_DEP_3", "VALU_DEP_4",
                         "TRANS32_DEP_1", "TRANS32_DEP_2", "TRANS32_DEP_3", "FMA_ACCUM_CYCLE_1",
                         "SALU_CYCLE_1", "SALU_CYCLE_2", "SALU_CYCLE_3"]>.all;
def AluDelay : Routine<[
  Part<"instid0", 3, 0, Everywhere, Delays>,
  Part<"instskip", 6, 4, Everywhere, Counted<["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"]>.all>,
  Part<"instid1", 10, 7, Everywhere, Delays>]>;

// hwreg(register, offset, size), where the field holds one less than the size.
class HwReg<string name, int id, When where = Everywhere> : ValueName<"HW_REG_" # name, id, where>;
def HardwareRegister : Routine<[
  Part<"hwreg", 5, 0, Everywhere, [
    HwReg<"MODE", 1, Before<GFX12>>, HwReg<"STATUS", 2, Before<GFX12>>, HwReg<"TRAPSTS", 3, Before<GFX12>>,
    HwReg<"HW_ID", 4, Before<GFX10>>, HwReg<"GPR_ALLOC", 5, Before<GFX12>>, HwReg<"LDS_ALLOC", 6, Before<GFX12>>,
    HwReg<"IB_STS", 7>, HwReg<"SH_MEM_BASES", 15, Between<GFX9, GFX12>>,
    HwReg<"TBA_LO", 16, Between<GFX9, GFX11>>, HwReg<"TBA_HI", 17, Between<GFX9, GFX11>>,
    HwReg<"TMA_LO", 18, Between<GFX9, GFX11>>, HwReg<"TMA_HI", 19, Between<GFX9, GFX11>>,

    HwReg<"XCC_ID", 20, Since<GFX940>>,
    HwReg<"SQ_PERF_SNAPSHOT_DATA", 21, Since<GFX940>>, HwReg<"SQ_PERF_SNAPSHOT_DATA1", 22, Since<GFX940>>,
    HwReg<"SQ_PERF_SNAPSHOT_PC_LO", 23, Since<GFX940>>, HwReg<"SQ_PERF_SNAPSHOT_PC_HI", 24, Since<GFX940>>,

    HwReg<"FLAT_SCR_LO", 20, Between<GFX10, GFX12>>, HwReg<"FLAT_SCR_HI", 21, Between<GFX10, GFX12>>,
    HwReg<"XNACK_MASK", 22, Between<GFX10, GFX10_3>>,
    HwReg<"HW_ID1", 23, Between<GFX10, GFX12>>, HwReg<"HW_ID2", 24, Between<GFX10, GFX12>>,
    HwReg<"HW_ID", 23, Between<GFX10, GFX11>>, HwReg<"POPS_PACKER", 25, Between<GFX10, GFX11>>,
    HwReg<"SHADER_CYCLES", 29, Between<GFX10_3, GFX12>>,
    HwReg<"PERF_SNAPSHOT_PC_LO", 18, Between<GFX11, GFX12>>, HwReg<"PERF_SNAPSHOT_PC_HI", 19, Between<GFX11, GFX12>>,
    HwReg<"PERF_SNAPSHOT_DATA", 27, Between<GFX11, GFX12>>] #
    // gfx12 prints these with WAVE_ before them, and reads them either way.
    !listflatten(!foreach(row, [
      ValueName<"MODE", 1>, ValueName<"STATUS", 2>, ValueName<"STATE_PRIV", 4>, ValueName<"GPR_ALLOC", 5>,
      ValueName<"LDS_ALLOC", 6>, ValueName<"EXCP_FLAG_PRIV", 17>, ValueName<"EXCP_FLAG_USER", 18>,
      ValueName<"TRAP_CTRL", 19>, ValueName<"SCRATCH_BASE_LO", 20>, ValueName<"SCRATCH_BASE_HI", 21>,
      ValueName<"HW_ID1", 23>, ValueName<"HW_ID2", 24>,
      ValueName<"DVGPR_ALLOC_LO", 31>, ValueName<"DVGPR_ALLOC_HI", 32>],
      [HwReg<"WAVE_" # row.name, row.value, Since<GFX12>>, HwReg<row.name, row.value, Since<GFX12>>])) # [
    HwReg<"PERF_SNAPSHOT_DATA", 10, Since<GFX12>>,
    HwReg<"PERF_SNAPSHOT_PC_LO", 11, Since<GFX12>>, HwReg<"PERF_SNAPSHOT_PC_HI", 12, Since<GFX12>>,
    HwReg<"PERF_SNAPSHOT_DATA1", 15, Since<GFX12>>, HwReg<"PERF_SNAPSHOT_DATA2", 16, Since<GFX12>>,
    HwReg<"SHADER_CYCLES_LO", 29, Since<GFX12>>, HwReg<"SHADER_CYCLES_HI", 30, Since<GFX12>>]>,
  Part<"offset", 10, 6>,
  Part<"size", 15, 11>]>;

// sendmsg(message, operation, stream). A part named after a message holds that message's operations, and one named
// after an operation says that it has a stream.
class Msg<string name, int id, When where = Everywhere> : ValueName<"MSG_" # name, id, where>;
defvar Messages = [
  Msg<"INTERRUPT", 1>, Msg<"GS", 2, Before<GFX11>>, Msg<"GS_DONE", 3, Before<GFX11>>,
  Msg<"HS_TESSFACTOR", 2, Since<GFX11>>, Msg<"DEALLOC_VGPRS", 3, Since<GFX11>>,
  Msg<"SAVEWAVE", 4, Between<GFX8, GFX11>>,
  Msg<"STALL_WAVE_GEN", 5, Between<GFX9, GFX12>>, Msg<"HALT_WAVES", 6, Between<GFX9, GFX12>>,
  Msg<"ORDERED_PS_DONE", 7, Between<GFX9, GFX11>>, Msg<"EARLY_PRIM_DEALLOC", 8, Between<GFX9, GFX10>>,
  Msg<"GS_ALLOC_REQ", 9, Since<GFX9>>, Msg<"GET_DOORBELL", 10, Between<GFX9, GFX11>>,
  Msg<"GET_DDID", 11, Between<GFX10, GFX11>>, Msg<"SYSMSG", 15, Before<GFX11>>,
  Msg<"RTN_GET_DOORBELL", 128, Since<GFX11>>, Msg<"RTN_GET_DDID", 129, Since<GFX11>>,
  Msg<"RTN_GET_TMA", 130, Since<GFX11>>, Msg<"RTN_GET_REALTIME", 131, Since<GFX11>>,
  Msg<"RTN_SAVE_WAVE", 132, Since<GFX11>>, Msg<"RTN_GET_TBA", 133, Since<GFX11>>,
  Msg<"RTN_GET_TBA_TO_PC", 134, Since<GFX11>>, Msg<"RTN_GET_SE_AID_ID", 135, Since<GFX12>>];
defvar GeometryOperations = [ValueName<"GS_OP_CUT", 1>, ValueName<"GS_OP_EMIT", 2>, ValueName<"GS_OP_EMIT_CUT", 3>];
def Message : Routine<[
  Part<"sendmsg", 3, 0, Before<GFX11>, Messages>,
  Part<"sendmsg", 7, 0, Since<GFX11>, Messages>,
  Part<"operation", 6, 4, Before<GFX11>>,
  Part<"stream", 9, 8, Before<GFX11>>,
  Part<"MSG_GS", 6, 4, Before<GFX11>, GeometryOperations>,
  Part<"MSG_GS_DONE", 6, 4, Before<GFX11>, [ValueName<"GS_OP_NOP", 0>] # GeometryOperations>,
  Part<"MSG_SYSMSG", 6, 4, Before<GFX11>, [
    ValueName<"SYSMSG_OP_ECC_ERR_INTERRUPT", 1>, ValueName<"SYSMSG_OP_REG_RD", 2>,
    ValueName<"SYSMSG_OP_HOST_TRAP_ACK", 3, Before<GFX9>>, ValueName<"SYSMSG_OP_TTRACE_PC", 4>]>] #
  !foreach(operation, GeometryOperations, Part<operation.name, 9, 8, Before<GFX11>>)>;

// gpr_idx(SRC0,DST)
def IndexedOperands : Routine<[Part<"gpr_idx", 3, 0, Everywhere, Counted<["SRC0", "SRC1", "SRC2", "DST"]>.all>]>;

// s_version UC_VERSION_GFX11|UC_VERSION_W32_BIT
def MicrocodeVersion : Routine<[
  Part<"version", 7, 0, Everywhere,
       [ValueName<"UC_VERSION_GFX10", 4>, ValueName<"UC_VERSION_GFX11", 6>, ValueName<"UC_VERSION_GFX12", 9>]>,
  Part<"UC_VERSION_W64_BIT", 13, 13>,
  Part<"UC_VERSION_W32_BIT", 14, 14>,
  Part<"UC_VERSION_MDP_BIT", 15, 15>]>;

// offset:swizzle(SWAP,4). The parts in capitals tell the modes apart.
def SwizzlePattern : Routine<[
  Part<"QUAD_PERM", 15, 8, Everywhere, [ValueName<"", 0x80>]>,
  Part<"BITMASK_PERM", 15, 15, Everywhere, [ValueName<"", 0>]>,
  Part<"ROTATE", 15, 13, Since<GFX9>, [ValueName<"", 6>]>,
  Part<"FFT", 15, 13, Since<GFX9>, [ValueName<"", 7>]>,
  Part<"lanes", 7, 0>,
  Part<"and", 4, 0>, Part<"or", 9, 5>, Part<"xor", 14, 10>,
  Part<"direction", 10, 10>, Part<"distance", 9, 5>,
  Part<"pattern", 4, 0>], "offset">;

// format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_UINT]. From gfx10 the pairs that exist are numbered, as BUF_FMT_32_UINT,
// and the two names stand for the pair whose name they make.
defvar Integers = ["UINT", "SINT"];
defvar Unfloated = ["UNORM", "SNORM", "USCALED", "SSCALED"] # Integers;
defvar AnyNumber = Unfloated # ["FLOAT"];
defvar WordNumber = Integers # ["FLOAT"];
defvar DataFormats = ["8", "16", "8_8", "32", "16_16", "10_11_11", "11_11_10", "10_10_10_2", "2_10_10_10", "8_8_8_8",
                      "32_32", "16_16_16_16", "32_32_32", "32_32_32_32"];
// The kinds of number that each data format has.
class JointFormats<list<string> elevens, list<string> tens> {
  defvar kinds = [Unfloated, AnyNumber, Unfloated, WordNumber, AnyNumber, elevens, elevens, tens, Unfloated, Unfloated,
                  WordNumber, AnyNumber, WordNumber, WordNumber];
  list<ValueName> all = Counted<["BUF_FMT_INVALID"] # !listflatten(!foreach(index, !range(kinds),
      !foreach(kind, kinds[index], !strconcat("BUF_FMT_", DataFormats[index], "_", kind))))>.all;
}
def BufferFormat : Routine<[
  Part<"data", 3, 0, Everywhere,
       Counted<!foreach(name, ["INVALID"] # DataFormats # ["RESERVED_15"], "BUF_DATA_FORMAT_" # name)>.all>,
  Part<"number", 6, 4, Everywhere, Counted<!foreach(name, Unfloated, "BUF_NUM_FORMAT_" # name)>.all # [
    ValueName<"BUF_NUM_FORMAT_SNORM_OGL", 6, Before<GFX8>>, ValueName<"BUF_NUM_FORMAT_RESERVED_6", 6, Since<GFX8>>,
    ValueName<"BUF_NUM_FORMAT_FLOAT", 7>]>,
  Part<"joint", 6, 0, Between<GFX10, GFX11>, JointFormats<AnyNumber, Unfloated>.all>,
  Part<"joint", 6, 0, Since<GFX11>, JointFormats<["FLOAT"], ["UNORM", "SNORM"] # Integers>.all>], "format">;
