// The 64-byte kernel descriptor of code object versions 3 and later.

class DescriptorWord<int offset_, int bytes_> {
  int offset = offset_;
  int bytes = bytes_;
}
def : Table<"DescriptorWord", "A member of the kernel descriptor">;
def DescriptorWordLdsBytes       : DescriptorWord<0, 4>;
def DescriptorWordScratchBytes   : DescriptorWord<4, 4>;
def DescriptorWordKernargBytes   : DescriptorWord<8, 4>;
def DescriptorWordEntryOffset    : DescriptorWord<16, 8>;
def DescriptorWordRsrc3          : DescriptorWord<44, 4>;
def DescriptorWordRsrc1          : DescriptorWord<48, 4>;
def DescriptorWordRsrc2          : DescriptorWord<52, 4>;
def DescriptorWordProperties     : DescriptorWord<56, 2>;
def DescriptorWordKernargPreload : DescriptorWord<58, 2>;

def KERNARG_PRELOAD : BitFields<16, "PRELOAD_", "The kernarg dwords that are loaded into the last user SGPRs">;
def PRELOAD_LENGTH : BitField<KERNARG_PRELOAD, 6, 0, Since<GFX90A>>;
def PRELOAD_OFFSET : BitField<KERNARG_PRELOAD, 15, 7, Since<GFX90A>>;

// What a kernel uses. The assembler works the descriptor's block counts out from these.
class RegisterUse;
def : Table<"RegisterUse", "A directive that describes registers, and is no field of the descriptor">;
foreach name = ["Vgprs", "Sgprs", "AccumOffset", "Vcc", "FlatScratch", "XnackMask"] in
  def RegisterUse # name : RegisterUse;

// The lines of an `.amdhsa_kernel` block, in the order in which they are written.
class Directive<string name_, When when_> {
  string name = ".amdhsa_" # name_;
  When when = when_;
  int low = 0;       // The first bit, counted from the start of the descriptor.
  int width = 0;
  int initial = 0;   // The value if the block does not have the line.
  RegisterUse describes = ?;
}
def : Table<"Directive", "A line of an `.amdhsa_kernel` block">;

class BitsDirective<string name, DescriptorWord word, int low_, int width_, When when = Everywhere> : Directive<name, when> {
  let low = !add(!mul(word.offset, 8), low_);
  let width = width_;
}
class FieldDirective<string name, BitField run, int initial_ = 0, When when = run.when>
    : BitsDirective<name, !cond(!eq(run.word, COMPUTE_PGM_RSRC1) : DescriptorWordRsrc1,
                                !eq(run.word, COMPUTE_PGM_RSRC2) : DescriptorWordRsrc2,
                                !eq(run.word, COMPUTE_PGM_RSRC3) : DescriptorWordRsrc3,
                                !eq(run.word, KERNARG_PRELOAD) : DescriptorWordKernargPreload,
                                true : DescriptorWordProperties),
                    run.low, !add(!sub(run.high, run.low), 1), when> {
  let initial = initial_;
}
class UseDirective<string name, RegisterUse use, When when = Everywhere> : Directive<name, when> {
  let describes = use;
}

def : BitsDirective<"group_segment_fixed_size", DescriptorWordLdsBytes, 0, 32>;
def : BitsDirective<"private_segment_fixed_size", DescriptorWordScratchBytes, 0, 32>;
def : BitsDirective<"kernarg_size", DescriptorWordKernargBytes, 0, 32>;
def : FieldDirective<"user_sgpr_count", RSRC2_USER_SGPRS>;
def : FieldDirective<"user_sgpr_private_segment_buffer", PROPERTY_PRIVATE_SEGMENT_BUFFER>;
def : FieldDirective<"user_sgpr_dispatch_ptr", PROPERTY_DISPATCH_PTR>;
def : FieldDirective<"user_sgpr_queue_ptr", PROPERTY_QUEUE_PTR>;
def : FieldDirective<"user_sgpr_kernarg_segment_ptr", PROPERTY_KERNARG_SEGMENT_PTR>;
def : FieldDirective<"user_sgpr_dispatch_id", PROPERTY_DISPATCH_ID>;
def : FieldDirective<"user_sgpr_flat_scratch_init", PROPERTY_FLAT_SCRATCH_INIT>;
def : FieldDirective<"user_sgpr_kernarg_preload_length", PRELOAD_LENGTH>;
def : FieldDirective<"user_sgpr_kernarg_preload_offset", PRELOAD_OFFSET>;
def : FieldDirective<"user_sgpr_private_segment_size", PROPERTY_PRIVATE_SEGMENT_SIZE>;
def : FieldDirective<"wavefront_size32", PROPERTY_WAVE32>;
def : FieldDirective<"uses_dynamic_stack", PROPERTY_DYNAMIC_STACK>;
def : FieldDirective<"system_sgpr_private_segment_wavefront_offset", RSRC2_SCRATCH, 0, Lacking<FeatureArchitectedFlatScratch>>;
def : FieldDirective<"enable_private_segment", RSRC2_SCRATCH, 0, Having<FeatureArchitectedFlatScratch>>;
def : FieldDirective<"system_sgpr_workgroup_id_x", RSRC2_WORKGROUP_ID_X, 1>;
def : FieldDirective<"system_sgpr_workgroup_id_y", RSRC2_WORKGROUP_ID_Y>;
def : FieldDirective<"system_sgpr_workgroup_id_z", RSRC2_WORKGROUP_ID_Z>;
def : FieldDirective<"system_sgpr_workgroup_info", RSRC2_WORKGROUP_INFO>;
def : FieldDirective<"system_vgpr_workitem_id", RSRC2_LAST_WORKITEM_ID>;
def : UseDirective<"next_free_vgpr", RegisterUseVgprs>;
def : UseDirective<"next_free_sgpr", RegisterUseSgprs>;
def : UseDirective<"accum_offset", RegisterUseAccumOffset, RSRC3_ACCUM_OFFSET.when>;
def : UseDirective<"reserve_vcc", RegisterUseVcc>;
def : UseDirective<"reserve_flat_scratch", RegisterUseFlatScratch, When<[GFX7], [], [], [FeatureArchitectedFlatScratch]>>;
def : UseDirective<"reserve_xnack_mask", RegisterUseXnackMask, Since<GFX8>>;
def : FieldDirective<"float_round_mode_32", RSRC1_FLOAT_ROUND_MODE_32>;
def : FieldDirective<"float_round_mode_16_64", RSRC1_FLOAT_ROUND_MODE_16_64>;
def : FieldDirective<"float_denorm_mode_32", RSRC1_FLOAT_DENORM_MODE_32>;
def : FieldDirective<"float_denorm_mode_16_64", RSRC1_FLOAT_DENORM_MODE_16_64, 3>;
def : FieldDirective<"dx10_clamp", RSRC1_DX10_CLAMP, 1>;
def : FieldDirective<"ieee_mode", RSRC1_IEEE_MODE, 1>;
def : FieldDirective<"fp16_overflow", RSRC1_FP16_OVERFLOW>;
def : FieldDirective<"tg_split", RSRC3_TG_SPLIT>;
def : FieldDirective<"workgroup_processor_mode", RSRC1_WGP_MODE>;
def : FieldDirective<"memory_ordered", RSRC1_MEMORY_ORDERED, 1>;
def : FieldDirective<"forward_progress", RSRC1_FORWARD_PROGRESS, 1>;
def : FieldDirective<"shared_vgpr_count", RSRC3_SHARED_VGPRS>;
def : FieldDirective<"inst_pref_size", RSRC3_PREFETCH_LINES>;
def : FieldDirective<"inst_pref_size", RSRC3_WIDE_PREFETCH_LINES>;
def : FieldDirective<"round_robin_scheduling", RSRC1_ROUND_ROBIN>;
def : FieldDirective<"exception_fp_ieee_invalid_op", RSRC2_FP_INVALID>;
def : FieldDirective<"exception_fp_denorm_src", RSRC2_FP_DENORMAL>;
def : FieldDirective<"exception_fp_ieee_div_zero", RSRC2_FP_DIVIDE_BY_ZERO>;
def : FieldDirective<"exception_fp_ieee_overflow", RSRC2_FP_OVERFLOW>;
def : FieldDirective<"exception_fp_ieee_underflow", RSRC2_FP_UNDERFLOW>;
def : FieldDirective<"exception_fp_ieee_inexact", RSRC2_FP_INEXACT>;
def : FieldDirective<"exception_int_div_zero", RSRC2_INT_DIVIDE_BY_ZERO>;
