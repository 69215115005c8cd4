// Subtarget features. Where LLVM has the same one, it has the same name.

// The environment.
def FeatureTrapHandler : SubtargetFeature<"trap-handler", "The environment installs a trap handler">;
def FeatureLegacyTrapAbi : SubtargetFeature<"legacy-trap-abi", "Traps follow the HSA ABI of 2017">;
def FeatureFpExceptions : SubtargetFeature<"fp-exceptions", "Floating-point exceptions trap">;
def FeatureFlatForGlobal : SubtargetFeature<"flat-for-global", "Reach global memory with FLAT instructions">;
def FeatureXnack : SubtargetFeature<"xnack", "Memory instructions are replayed after a page fault">;
def FeatureSramecc : SubtargetFeature<"sramecc", "Registers and the LDS have error correction on">;
def FeatureCumode : SubtargetFeature<"cumode", "A workgroup stays on one compute unit">;
def FeatureTgsplit : SubtargetFeature<"tgsplit", "A workgroup may be split over compute units">;

let excludes = ["wavefrontsize64"], laneMaskSize = 1 in
  def FeatureWavefrontsize32 : SubtargetFeature<"wavefrontsize32", "A wave has 32 lanes">;
let excludes = ["wavefrontsize32"], laneMaskSize = 2 in
  def FeatureWavefrontsize64 : SubtargetFeature<"wavefrontsize64", "A wave has 64 lanes">;

// The machine.
def FeatureXnackSupport : SubtargetFeature<"xnack-support", "The hardware can replay memory instructions">;
def FeatureSrameccSupport : SubtargetFeature<"sramecc-support", "The hardware has error correction">;
def FeatureArchitectedFlatScratch : SubtargetFeature<"architected-flat-scratch", "The hardware sets FLAT_SCRATCH">;
def FeatureArchitectedSgprs : SubtargetFeature<"architected-sgprs", "Workgroup ids arrive in trap registers">;
def FeaturePackedTid : SubtargetFeature<"packed-tid", "The three work-item ids arrive in one VGPR">;
def FeatureMoreVgprs : SubtargetFeature<"1_5x-vgprs", "The vector register file is half as large again">;
def FeatureAlignedVgprs : SubtargetFeature<"vgpr-align2", "Tuples of VGPRs and AGPRs start at even numbers">;
def FeatureBackOffBarrier : SubtargetFeature<"back-off-barrier", "A barrier needs no wait before it">;
def FeatureApertureRegs : SubtargetFeature<"aperture-regs", "Registers give the LDS and scratch apertures">;
def FeatureLdsRequiresM0 : SubtargetFeature<"lds-requires-m0", "M0 limits the addresses of LDS instructions">;
def FeatureFastFmaf : SubtargetFeature<"fast-fmaf", "A fused f32 multiply-add is as fast as a multiply">;
def FeatureTwoConstantBus : SubtargetFeature<"two-constant-bus", "A vector instruction may read two scalars">;
def FeatureVop3Literal : SubtargetFeature<"vop3-literal", "A VOP3 instruction may have a literal">;
def FeatureInv2piInlineImm : SubtargetFeature<"inv-2pi-inline-imm", "1/(2 pi) is an inline constant">;
def FeatureDualMoveAnyBank : SubtargetFeature<"dual-move-any-bank", "Two moves in a VOPD may read the same bank">;
def FeatureRealTrue16 : SubtargetFeature<"real-true16", "Assembly names the halves of VGPRs">;

// Groups of instructions.
def FeatureFlatAddressSpace : SubtargetFeature<"flat-address-space", "FLAT instructions">;
def FeatureFlatInstOffsets : SubtargetFeature<"flat-inst-offsets", "FLAT instructions have an offset">;
def FeatureFlatGlobalInsts : SubtargetFeature<"flat-global-insts", "GLOBAL instructions">;
def FeatureFlatScratchInsts : SubtargetFeature<"flat-scratch-insts", "SCRATCH instructions">;
def FeatureAddr64 : SubtargetFeature<"addr64", "Buffer instructions take 64-bit addresses">;
def FeatureInsts16Bit : SubtargetFeature<"16-bit-insts", "Arithmetic on i16 and f16">;
def FeatureIntClampInsts : SubtargetFeature<"int-clamp-insts", "Integer instructions can saturate">;
def FeatureAddNoCarryInsts : SubtargetFeature<"add-no-carry-insts", "Vector additions that write no carry">;
def FeatureVop3p : SubtargetFeature<"vop3p", "Packed 16-bit arithmetic">;
def FeatureMadMacF32Insts : SubtargetFeature<"mad-mac-f32-insts", "v_mad_f32, v_mac_f32 and their kin">;
def FeatureMadMixInsts : SubtargetFeature<"mad-mix-insts", "v_mad_mix_f32 and its kin">;
def FeatureFmaMixInsts : SubtargetFeature<"fma-mix-insts", "v_fma_mix_f32 and its kin">;
def FeatureDlInsts : SubtargetFeature<"dl-insts", "v_fmac_f32 and v_xnor_b32">;
def FeatureDotInsts : SubtargetFeature<"dot-insts", "Dot products of packed vectors">;
def FeatureMaiInsts : SubtargetFeature<"mai-insts", "AGPRs and MFMA instructions">;
def FeatureUnpackedD16Vmem : SubtargetFeature<"unpacked-d16-vmem", "A 16-bit buffer component takes a whole VGPR">;
def FeaturePackedD16Vmem : SubtargetFeature<"packed-d16-vmem", "Two 16-bit buffer components share a VGPR">;

// Errata.
def FeatureSgprInitBug : SubtargetFeature<"sgpr-init-bug", "A kernel must ask for a fixed number of SGPRs">;
def FeatureUserSgprInit16Bug : SubtargetFeature<"user-sgpr-init16-bug", "A wave32 kernel needs 16 initial SGPRs">;
def FeaturePrivEnabledTrap2NopBug : SubtargetFeature<"priv-enabled-trap2-nop-bug", "s_trap 2 can act as a no-op">;
def FeatureFlatSegmentOffsetBug : SubtargetFeature<"flat-segment-offset-bug", "FLAT offsets fail on global memory">;
def FeatureNegativeScratchOffsetBug
    : SubtargetFeature<"negative-scratch-offset-bug", "A negative SCRATCH offset from an SGPR faults">;
def FeatureMadIntraFwdBug : SubtargetFeature<"mad-intra-fwd-bug", "A 64-bit mad's result must not overlap its inputs">;
