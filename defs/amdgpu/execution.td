// What the hardware and its runtime do that no one instruction's meaning says.

// The packet that the dispatch pointer points to. Sizes count work-items.
class PacketField<int offset_, int bytes_> {
  int offset = offset_;
  int bytes = bytes_;
}
def : Table<"PacketField", "A field of the 64-byte `hsa_kernel_dispatch_packet_t`">;
def PacketFieldDimensions     : PacketField<2, 2>;
def PacketFieldWorkgroupSizeX : PacketField<4, 2>;
def PacketFieldWorkgroupSizeY : PacketField<6, 2>;
def PacketFieldWorkgroupSizeZ : PacketField<8, 2>;
def PacketFieldGridSizeX      : PacketField<12, 4>;
def PacketFieldGridSizeY      : PacketField<16, 4>;
def PacketFieldGridSizeZ      : PacketField<20, 4>;
def PacketFieldScratchBytes   : PacketField<24, 4>;
def PacketFieldLdsBytes       : PacketField<28, 4>;
def PacketFieldDescriptor     : PacketField<32, 8>;
def PacketFieldKernarg        : PacketField<40, 8>;

def WORKGROUP_INFO : BitFields<32, "GROUP_INFO_", "The system SGPR that describes a wave's workgroup">;
def GROUP_INFO_WAVES      : BitField<WORKGROUP_INFO, 5, 0>;
def GROUP_INFO_WAVE       : BitField<WORKGROUP_INFO, 24, 20, Since<GFX10_3>>;
def GROUP_INFO_FIRST_WAVE : BitField<WORKGROUP_INFO, 31, 31>;

def WAVE_NUMBER : BitFields<32, "WAVE_NUMBER_", "`ttmp8`, under `architected-sgprs`">;
def WAVE_NUMBER_IN_WORKGROUP : BitField<WAVE_NUMBER, 29, 25>;

// A buffer's descriptor, in two halves.
def BUFFER_BASE : BitFields<64, "BUFFER_BASE_", "The first two words of a buffer's descriptor">;
def BUFFER_BASE_ADDRESS  : BitField<BUFFER_BASE, 47, 0>;
def BUFFER_BASE_STRIDE   : BitField<BUFFER_BASE, 61, 48>;
def BUFFER_BASE_SWIZZLED : BitField<BUFFER_BASE, 63, 63>;
def BUFFER_SHAPE : BitFields<64, "BUFFER_SHAPE_", "The last two words of a buffer's descriptor">;
def BUFFER_SHAPE_RECORDS     : BitField<BUFFER_SHAPE, 31, 0>;
// With a format of zero, the buffer is not bound.
def BUFFER_SHAPE_DATA_FORMAT : BitField<BUFFER_SHAPE, 50, 47, Before<GFX10>>;
def BUFFER_SHAPE_ADDS_LANE   : BitField<BUFFER_SHAPE, 55, 55>;

// Hardware registers and messages have their numbers where they have their names.
class NumberNamed<Part part, string name> {
  int value = !head(!filter(row, part.names, !eq(row.name, name))).value;
}

def HWREG_SELECTOR : BitFields<16, "HWREG_", "The operand of `s_getreg` and `s_setreg`">;
def HWREG_ID            : BitField<HWREG_SELECTOR, HardwareRegister.parts[0].high, HardwareRegister.parts[0].low>;
def HWREG_OFFSET        : BitField<HWREG_SELECTOR, HardwareRegister.parts[1].high, HardwareRegister.parts[1].low>;
def HWREG_SIZE_LESS_ONE : BitField<HWREG_SELECTOR, HardwareRegister.parts[2].high, HardwareRegister.parts[2].low>;

class WaveRegister<string name, When when_ = Everywhere> {
  int id = NumberNamed<HardwareRegister.parts[0], "HW_REG_" # name>.value;
  When when = when_;
}
def : Table<"WaveRegister", "A hardware register that the emulator has">;
def WaveRegisterMode          : WaveRegister<"MODE">;
def WaveRegisterApertures     : WaveRegister<"SH_MEM_BASES", Between<GFX9, GFX12>>;
def WaveRegisterFlatScratchLo : WaveRegister<"FLAT_SCR_LO", Since<GFX10>>;
def WaveRegisterFlatScratchHi : WaveRegister<"FLAT_SCR_HI", Since<GFX10>>;
def WaveRegisterCycles        : WaveRegister<"SHADER_CYCLES", Since<GFX10_3>>;
def WaveRegisterCyclesHi      : WaveRegister<"SHADER_CYCLES_HI", Since<GFX12>>;

def MODE_REGISTER : BitFields<32, "MODE_", "A wave's MODE register">;
def MODE_ROUNDING          : BitField<MODE_REGISTER, 3, 0>;
def MODE_F32_DENORMALS     : BitField<MODE_REGISTER, 5, 4>;
def MODE_F16_F64_DENORMALS : BitField<MODE_REGISTER, 7, 6>;
def MODE_DX10_CLAMP        : BitField<MODE_REGISTER, 8, 8, Before<GFX12>>;
def MODE_IEEE              : BitField<MODE_REGISTER, 9, 9, Before<GFX12>>;
def MODE_CLAMPS_OVERFLOW   : BitField<MODE_REGISTER, 23, 23, Since<GFX9>>;

def APERTURE_BASES : BitFields<32, "APERTURE_", "SH_MEM_BASES: the top 16 bits of generic addresses">;
def APERTURE_PRIVATE : BitField<APERTURE_BASES, 15, 0>;
def APERTURE_SHARED  : BitField<APERTURE_BASES, 31, 16>;

def GPR_INDEX : BitFields<32, "GPR_INDEX_", "M0 after `s_set_gpr_idx_on`">;
def GPR_INDEX_DISTANCE : BitField<GPR_INDEX, 7, 0>;
// A bit for each source, and then one for the result.
def GPR_INDEX_OPERANDS : BitField<GPR_INDEX, 15, 12>;

def RELATIVE_DISTANCES : BitFields<32, "RELATIVE_", "M0, for a relative move that has two distances">;
def RELATIVE_SOURCE : BitField<RELATIVE_DISTANCES, 9, 0>;
def RELATIVE_RESULT : BitField<RELATIVE_DISTANCES, 25, 16>;

class WaveMessage<string name, When when_> {
  int id = NumberNamed<Message.parts[0], "MSG_" # name>.value;
  When when = when_;
}
def : Table<"WaveMessage", "A message that the emulator answers">;
def WaveMessageInterrupt   : WaveMessage<"INTERRUPT", Everywhere>;
def WaveMessageFreeVgprs   : WaveMessage<"DEALLOC_VGPRS", Since<GFX11>>;
def WaveMessageGetDoorbell : WaveMessage<"RTN_GET_DOORBELL", Since<GFX11>>;
def WaveMessageGetTime     : WaveMessage<"RTN_GET_REALTIME", Since<GFX11>>;

// The values of DPP_CTRL from `first` on. The first has the amount `base`.
class LanePattern<string key, string name = ""> {
  defvar spelling = !head(!filter(way, DPP_CTRL.spellings, !and(!eq(way.key, key), !eq(way.name, name))));
  int first = spelling.first;
  int count = spelling.count;
  int base = spelling.base;
}
def : Table<"LanePattern", "A way in which DPP picks the lane to read">;
def LanePatternQuad            : LanePattern<"quad_perm">;
def LanePatternRowShiftLeft    : LanePattern<"row_shl">;
def LanePatternRowShiftRight   : LanePattern<"row_shr">;
def LanePatternRowRotateRight  : LanePattern<"row_ror">;
def LanePatternWaveShiftLeft   : LanePattern<"wave_shl", "1">;
def LanePatternWaveRotateLeft  : LanePattern<"wave_rol", "1">;
def LanePatternWaveShiftRight  : LanePattern<"wave_shr", "1">;
def LanePatternWaveRotateRight : LanePattern<"wave_ror", "1">;
def LanePatternRowMirror       : LanePattern<"row_mirror">;
def LanePatternHalfRowMirror   : LanePattern<"row_half_mirror">;
def LanePatternEndOfRow        : LanePattern<"row_bcast", "15">;
def LanePatternEndOfHalf       : LanePattern<"row_bcast", "31">;
def LanePatternRowShare        : LanePattern<"row_share">;
def LanePatternRowXor          : LanePattern<"row_xmask">;

// The offset of ds_swizzle, read as masks of a lane's number. Otherwise its low byte permutes each four lanes.
def SWIZZLE_MASKS : BitFields<16, "SWIZZLE_", "The pattern of `ds_swizzle`">;
def SWIZZLE_AND       : BitField<SWIZZLE_MASKS, 4, 0>;
def SWIZZLE_OR        : BitField<SWIZZLE_MASKS, 9, 5>;
def SWIZZLE_XOR       : BitField<SWIZZLE_MASKS, 14, 10>;
def SWIZZLE_NOT_MASKS : BitField<SWIZZLE_MASKS, 15, 15>;

// A 16-bit vector result clears the other half of its register, unless the instruction can select halves or is here.
class KeepsOtherHalf<When when_, list<Instruction> only_ = []> {
  When when = when_;
  list<Instruction> only = only_;
}
def : Table<"KeepsOtherHalf", "Where a 16-bit result leaves the other half of its register alone">;
def : KeepsOtherHalf<Since<GFX10>>;
def : KeepsOtherHalf<Since<GFX9>, [V_MAC_F16, V_MADAK_F16, V_MADMK_F16]>;

class Quirk<When when_> {
  When when = when_;
}
def : Table<"Quirk", "Something that only some processors do">;
// These check the bounds of the address register before they add the offset, so it must not be negative.
def QuirkUnsignedLdsBase           : Quirk<Before<GFX7>>;
def QuirkUnsignedBufferScratchBase : Quirk<Before<GFX9>>;
def QuirkUnsignedScratchBase       : Quirk<Before<GFX12>>;
// These ignore the low bits of an address.
def QuirkAlignedGlobal  : Quirk<Before<GFX7>>;
def QuirkAlignedLds     : Quirk<Before<GFX9>>;
def QuirkAlignedScratch : Quirk<Before<GFX9>>;
// Outside CU mode, an access to the LDS of more than a word must be aligned to its size.
def QuirkAlignedWideLds : Quirk<Between<GFX10, GFX10_3>>;
// FLAT_SCRATCH is not an address: its low half is a lane's size, and its high half an offset in units of 256 bytes.
def QuirkFlatScratchOffset : Quirk<Before<GFX9>>;
// ds_permute and ds_bpermute stay within each 32 lanes.
def QuirkPermutesByHalves : Quirk<Between<GFX10, GFX12>>;
// FP8 and BF8 have no infinity and no -0, whose code is their one NaN.
def QuirkNegativeZeroIsNan : Quirk<Between<GFX940, GFX950>>;
// Each 16 lanes have their own copy of the factors of a WMMA.
def QuirkRepeatedFactors : Quirk<Between<GFX11, GFX12>>;
