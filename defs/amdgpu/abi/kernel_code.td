// The 256-byte amd_kernel_code_t that stands before a kernel's code in version 2 and on mesa3d.

class KernelCodeWord<int offset_, int bytes_> {
  int offset = offset_;
  int bytes = bytes_;
}
def : Table<"KernelCodeWord", "A member of `amd_kernel_code_t` that differs between kernels">;
def KernelCodeWordMajor        : KernelCodeWord<10, 2>;
def KernelCodeWordMinor        : KernelCodeWord<12, 2>;
def KernelCodeWordStepping     : KernelCodeWord<14, 2>;
def KernelCodeWordEntryOffset  : KernelCodeWord<16, 8>;
def KernelCodeWordRsrc1        : KernelCodeWord<48, 4>;
def KernelCodeWordRsrc2        : KernelCodeWord<52, 4>;
def KernelCodeWordProperties   : KernelCodeWord<56, 2>;
def KernelCodeWordFlags        : KernelCodeWord<58, 2>;
def KernelCodeWordScratchBytes : KernelCodeWord<60, 4>;
def KernelCodeWordLdsBytes     : KernelCodeWord<64, 4>;
def KernelCodeWordKernargBytes : KernelCodeWord<72, 8>;
def KernelCodeWordSgprs        : KernelCodeWord<84, 2>;
def KernelCodeWordVgprs        : KernelCodeWord<86, 2>;
def KernelCodeWordKernargAlign : KernelCodeWord<100, 1>;   // As a power of two, like the next.
def KernelCodeWordWaveSize     : KernelCodeWord<103, 1>;

def KERNEL_CODE_FLAGS : BitFields<16, "KERNEL_CODE_", "The high half of `amd_kernel_code_t`'s code properties">;
def KERNEL_CODE_ORDERED_APPEND_GDS   : BitField<KERNEL_CODE_FLAGS, 0, 0>;
def KERNEL_CODE_PRIVATE_ELEMENT_SIZE : BitField<KERNEL_CODE_FLAGS, 2, 1>;
def KERNEL_CODE_PTR64                : BitField<KERNEL_CODE_FLAGS, 3, 3>;
def KERNEL_CODE_DYNAMIC_STACK        : BitField<KERNEL_CODE_FLAGS, 4, 4>;
def KERNEL_CODE_DEBUG                : BitField<KERNEL_CODE_FLAGS, 5, 5>;
def KERNEL_CODE_XNACK                : BitField<KERNEL_CODE_FLAGS, 6, 6>;

// The lines of an `.amd_kernel_code_t` block, in the order in which they are written.
class KernelCodeKey<string name_, int low_, int width_, int initial_ = 0> {
  string name = name_;
  int low = low_;   // The first bit, counted from the start of the header.
  int width = width_;
  int initial = initial_;
  list<string> aliases = [];   // Older names, which are read but not written.
}
def : Table<"KernelCodeKey", "A line of an `.amd_kernel_code_t` block"> { let signed = ["initial"]; }

class BytesKey<string name, int offset, int bytes, int initial = 0>
    : KernelCodeKey<name, !mul(offset, 8), !mul(bytes, 8), initial>;
class WordKey<string name, KernelCodeWord word, int initial = 0> : BytesKey<name, word.offset, word.bytes, initial>;
class BitsKey<string name, KernelCodeWord word, int high, int low>
    : KernelCodeKey<name, !add(!mul(word.offset, 8), low), !add(!sub(high, low), 1)>;
class FieldKey<string name, BitField first, BitField last = first>
    : BitsKey<name, !cond(!eq(first.word, COMPUTE_PGM_RSRC1) : KernelCodeWordRsrc1,
                          !eq(first.word, COMPUTE_PGM_RSRC2) : KernelCodeWordRsrc2,
                          !eq(first.word, CODE_PROPERTIES) : KernelCodeWordProperties,
                          true : KernelCodeWordFlags),
              last.high, first.low>;

def : BytesKey<"amd_code_version_major", 0, 4, 1> { let aliases = ["kernel_code_version_major"]; }
def : BytesKey<"amd_code_version_minor", 4, 4, 2> { let aliases = ["kernel_code_version_minor"]; }
def : BytesKey<"amd_machine_kind", 8, 2, 1>;
def : WordKey<"amd_machine_version_major", KernelCodeWordMajor>;
def : WordKey<"amd_machine_version_minor", KernelCodeWordMinor>;
def : WordKey<"amd_machine_version_stepping", KernelCodeWordStepping>;
def : WordKey<"kernel_code_entry_byte_offset", KernelCodeWordEntryOffset, 256>;
def : BytesKey<"kernel_code_prefetch_byte_size", 32, 8>;
def : FieldKey<"granulated_workitem_vgpr_count", RSRC1_VGPR_BLOCKS> { let aliases = ["compute_pgm_rsrc1_vgprs"]; }
def : FieldKey<"granulated_wavefront_sgpr_count", RSRC1_SGPR_BLOCKS> { let aliases = ["compute_pgm_rsrc1_sgprs"]; }
def : FieldKey<"priority", RSRC1_PRIORITY>;
def : FieldKey<"float_mode", RSRC1_FLOAT_ROUND_MODE_32, RSRC1_FLOAT_DENORM_MODE_16_64>;
def : FieldKey<"priv", RSRC1_PRIVILEGED>;
def : FieldKey<"enable_dx10_clamp", RSRC1_DX10_CLAMP>;
def : FieldKey<"debug_mode", RSRC1_DEBUG_MODE>;
def : FieldKey<"enable_ieee_mode", RSRC1_IEEE_MODE>;
def : FieldKey<"enable_wgp_mode", RSRC1_WGP_MODE>;
def : FieldKey<"enable_mem_ordered", RSRC1_MEMORY_ORDERED>;
def : FieldKey<"enable_fwd_progress", RSRC1_FORWARD_PROGRESS>;
def : FieldKey<"enable_sgpr_private_segment_wave_byte_offset", RSRC2_SCRATCH>;
def : FieldKey<"user_sgpr_count", RSRC2_USER_SGPRS> { let aliases = ["compute_pgm_rsrc2_user_sgpr"]; }
def : FieldKey<"enable_trap_handler", RSRC2_TRAP_HANDLER>;
def : FieldKey<"enable_sgpr_workgroup_id_x", RSRC2_WORKGROUP_ID_X>;
def : FieldKey<"enable_sgpr_workgroup_id_y", RSRC2_WORKGROUP_ID_Y>;
def : FieldKey<"enable_sgpr_workgroup_id_z", RSRC2_WORKGROUP_ID_Z>;
def : FieldKey<"enable_sgpr_workgroup_info", RSRC2_WORKGROUP_INFO>;
def : FieldKey<"enable_vgpr_workitem_id", RSRC2_LAST_WORKITEM_ID>;
def : FieldKey<"enable_exception_msb", RSRC2_MEMORY_EXCEPTIONS>;
def : FieldKey<"granulated_lds_size", RSRC2_LDS_BLOCKS>;
def : FieldKey<"enable_exception", RSRC2_FP_INVALID, RSRC2_INT_DIVIDE_BY_ZERO>;
def : FieldKey<"enable_sgpr_private_segment_buffer", PROPERTY_PRIVATE_SEGMENT_BUFFER>;
def : FieldKey<"enable_sgpr_dispatch_ptr", PROPERTY_DISPATCH_PTR>;
def : FieldKey<"enable_sgpr_queue_ptr", PROPERTY_QUEUE_PTR>;
def : FieldKey<"enable_sgpr_kernarg_segment_ptr", PROPERTY_KERNARG_SEGMENT_PTR>;
def : FieldKey<"enable_sgpr_dispatch_id", PROPERTY_DISPATCH_ID>;
def : FieldKey<"enable_sgpr_flat_scratch_init", PROPERTY_FLAT_SCRATCH_INIT>;
def : FieldKey<"enable_sgpr_private_segment_size", PROPERTY_PRIVATE_SEGMENT_SIZE>;
def : BitsKey<"enable_sgpr_grid_workgroup_count_x", KernelCodeWordProperties, 7, 7>;
def : BitsKey<"enable_sgpr_grid_workgroup_count_y", KernelCodeWordProperties, 8, 8>;
def : BitsKey<"enable_sgpr_grid_workgroup_count_z", KernelCodeWordProperties, 9, 9>;
def : FieldKey<"enable_wavefront_size32", PROPERTY_WAVE32>;
def : FieldKey<"enable_ordered_append_gds", KERNEL_CODE_ORDERED_APPEND_GDS>;
def : FieldKey<"private_element_size", KERNEL_CODE_PRIVATE_ELEMENT_SIZE>;
def : FieldKey<"is_ptr64", KERNEL_CODE_PTR64>;
def : FieldKey<"is_dynamic_callstack", KERNEL_CODE_DYNAMIC_STACK>;
def : FieldKey<"is_debug_enabled", KERNEL_CODE_DEBUG>;
def : FieldKey<"is_xnack_enabled", KERNEL_CODE_XNACK>;
def : WordKey<"workitem_private_segment_byte_size", KernelCodeWordScratchBytes>;
def : WordKey<"workgroup_group_segment_byte_size", KernelCodeWordLdsBytes>;
def : BytesKey<"gds_segment_byte_size", 68, 4>;
def : WordKey<"kernarg_segment_byte_size", KernelCodeWordKernargBytes>;
def : BytesKey<"workgroup_fbarrier_count", 80, 4>;
def : WordKey<"wavefront_sgpr_count", KernelCodeWordSgprs>;
def : WordKey<"workitem_vgpr_count", KernelCodeWordVgprs>;
def : BytesKey<"reserved_vgpr_first", 88, 2>;
def : BytesKey<"reserved_vgpr_count", 90, 2>;
def : BytesKey<"reserved_sgpr_first", 92, 2>;
def : BytesKey<"reserved_sgpr_count", 94, 2>;
def : BytesKey<"debug_wavefront_private_segment_offset_sgpr", 96, 2>;
def : BytesKey<"debug_private_segment_buffer_sgpr", 98, 2>;
def : WordKey<"kernarg_segment_alignment", KernelCodeWordKernargAlign, 4>;
def : BytesKey<"group_segment_alignment", 101, 1, 4>;
def : BytesKey<"private_segment_alignment", 102, 1, 4>;
def : WordKey<"wavefront_size", KernelCodeWordWaveSize, 6>;
def : BytesKey<"call_convention", 104, 4, -1>;
def : BytesKey<"runtime_loader_kernel_symbol", 120, 8>;
