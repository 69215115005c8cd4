// The registers that tell the dispatcher how to start a wave.

def COMPUTE_PGM_RSRC1 : BitFields<32, "RSRC1_", "A wave's registers and its floating-point mode">;
class Rsrc1<int high, int low, When when = Everywhere> : BitField<COMPUTE_PGM_RSRC1, high, low, when>;
def RSRC1_VGPR_BLOCKS             : Rsrc1<5, 0>;
def RSRC1_SGPR_BLOCKS             : Rsrc1<9, 6, Before<GFX10>>;
def RSRC1_PRIORITY                : Rsrc1<11, 10>;
def RSRC1_FLOAT_ROUND_MODE_32     : Rsrc1<13, 12>;
def RSRC1_FLOAT_ROUND_MODE_16_64  : Rsrc1<15, 14>;
def RSRC1_FLOAT_DENORM_MODE_32    : Rsrc1<17, 16>;
def RSRC1_FLOAT_DENORM_MODE_16_64 : Rsrc1<19, 18>;
def RSRC1_PRIVILEGED              : Rsrc1<20, 20>;
def RSRC1_DX10_CLAMP              : Rsrc1<21, 21, Before<GFX12>>;
def RSRC1_ROUND_ROBIN             : Rsrc1<21, 21, Since<GFX12>>;
def RSRC1_DEBUG_MODE              : Rsrc1<22, 22>;
def RSRC1_IEEE_MODE               : Rsrc1<23, 23, Before<GFX12>>;
def RSRC1_FP16_OVERFLOW           : Rsrc1<26, 26, Since<GFX9>>;
def RSRC1_WGP_MODE                : Rsrc1<29, 29, Since<GFX10>>;
def RSRC1_MEMORY_ORDERED          : Rsrc1<30, 30, Since<GFX10>>;
def RSRC1_FORWARD_PROGRESS        : Rsrc1<31, 31, Since<GFX10>>;

def DENORM_MODE : BitFields<8, "DENORM_", "Which denormals a FLOAT_DENORM_MODE field keeps">;
def DENORM_INPUTS  : BitField<DENORM_MODE, 0, 0>;
def DENORM_OUTPUTS : BitField<DENORM_MODE, 1, 1>;

def COMPUTE_PGM_RSRC2 : BitFields<32, "RSRC2_", "A wave's initial registers, its LDS and its exceptions">;
class Rsrc2<int high, int low, When when = Everywhere> : BitField<COMPUTE_PGM_RSRC2, high, low, when>;
def RSRC2_SCRATCH            : Rsrc2<0, 0>;
def RSRC2_USER_SGPRS         : Rsrc2<5, 1>;
def RSRC2_TRAP_HANDLER       : Rsrc2<6, 6, Before<GFX12>>;
def RSRC2_WORKGROUP_ID_X     : Rsrc2<7, 7>;
def RSRC2_WORKGROUP_ID_Y     : Rsrc2<8, 8>;
def RSRC2_WORKGROUP_ID_Z     : Rsrc2<9, 9>;
def RSRC2_WORKGROUP_INFO     : Rsrc2<10, 10>;
def RSRC2_LAST_WORKITEM_ID   : Rsrc2<12, 11>;
def RSRC2_MEMORY_EXCEPTIONS  : Rsrc2<14, 13>;
def RSRC2_LDS_BLOCKS         : Rsrc2<23, 15>;
def RSRC2_FP_INVALID         : Rsrc2<24, 24>;
def RSRC2_FP_DENORMAL        : Rsrc2<25, 25>;
def RSRC2_FP_DIVIDE_BY_ZERO  : Rsrc2<26, 26>;
def RSRC2_FP_OVERFLOW        : Rsrc2<27, 27>;
def RSRC2_FP_UNDERFLOW       : Rsrc2<28, 28>;
def RSRC2_FP_INEXACT         : Rsrc2<29, 29>;
def RSRC2_INT_DIVIDE_BY_ZERO : Rsrc2<30, 30>;

def COMPUTE_PGM_RSRC3 : BitFields<32, "RSRC3_", "What newer processors need besides">;
class Rsrc3<int high, int low, When when> : BitField<COMPUTE_PGM_RSRC3, high, low, when>;
def RSRC3_ACCUM_OFFSET        : Rsrc3<5, 0, Since<GFX90A>>;
def RSRC3_TG_SPLIT            : Rsrc3<16, 16, Since<GFX90A>>;
def RSRC3_SHARED_VGPRS        : Rsrc3<3, 0, Between<GFX10, GFX12>>;
def RSRC3_PREFETCH_LINES      : Rsrc3<9, 4, Between<GFX11, GFX12>>;
def RSRC3_WIDE_PREFETCH_LINES : Rsrc3<11, 4, Since<GFX12>>;

def CODE_PROPERTIES : BitFields<16, "PROPERTY_", "The user SGPRs that a kernel wants, and its wave size">;
class Property<int position, When when = Everywhere> : BitField<CODE_PROPERTIES, position, position, when>;
def PROPERTY_PRIVATE_SEGMENT_BUFFER : Property<0, Lacking<FeatureArchitectedFlatScratch>>;
def PROPERTY_DISPATCH_PTR           : Property<1>;
def PROPERTY_QUEUE_PTR              : Property<2>;
def PROPERTY_KERNARG_SEGMENT_PTR    : Property<3>;
def PROPERTY_DISPATCH_ID            : Property<4>;
def PROPERTY_FLAT_SCRATCH_INIT      : Property<5, Lacking<FeatureArchitectedFlatScratch>>;
def PROPERTY_PRIVATE_SEGMENT_SIZE   : Property<6>;
def PROPERTY_WAVE32                 : Property<10, Since<GFX10>>;
def PROPERTY_DYNAMIC_STACK          : Property<11>;

def TMPRING_SIZE : BitFields<32, "TMPRING_", "The scratch memory of a wave">;
def TMPRING_WAVE_BLOCKS : BitField<TMPRING_SIZE, 29, 12>;
