// The generations and the processors.
//
//   gfx6 - gfx7 - gfx8 - gfx9 - gfx10 - gfx10.3 - gfx11 - gfx11.5 - gfx12
//                          \
//                           gfx908 - gfx90a - gfx940 - gfx950

let cargoFeature = "gfx6" in
  def GFX6 : Generation<"gfx6", [],
      [FeatureWavefrontsize64, FeatureAddr64, FeatureLdsRequiresM0, FeatureMadMacF32Insts]>;
let cargoFeature = "gfx7" in
  def GFX7 : Generation<"gfx7", [GFX6], [FeatureFlatAddressSpace]>;
let cargoFeature = "gfx8" in
  def GFX8 : Generation<"gfx8", [GFX7], [FeatureInsts16Bit, FeatureIntClampInsts, FeatureInv2piInlineImm],
      [FeatureAddr64]>;
let cargoFeature = "gfx9" in
  def GFX9 : Generation<"gfx9", [GFX8],
      [FeatureFlatInstOffsets, FeatureFlatGlobalInsts, FeatureFlatScratchInsts, FeatureAddNoCarryInsts, FeatureVop3p,
       FeatureApertureRegs, FeatureFastFmaf, FeatureXnackSupport, FeaturePackedD16Vmem,
       FeatureNegativeScratchOffsetBug],
      [FeatureLdsRequiresM0]>;

let cargoFeature = "cdna" in {
  def GFX908 : Generation<"gfx908", [GFX9],
      [FeatureFmaMixInsts, FeatureDlInsts, FeatureDotInsts, FeatureMaiInsts, FeatureSrameccSupport]>;
  def GFX90A : Generation<"gfx90a", [GFX908], [FeatureAlignedVgprs, FeaturePackedTid, FeatureBackOffBarrier]>;
  def GFX940 : Generation<"gfx940", [GFX90A], [FeatureArchitectedFlatScratch], [FeatureMadMacF32Insts]>;
  def GFX950 : Generation<"gfx950", [GFX940]>;
}

let cargoFeature = "gfx10" in {
  def GFX10 : Generation<"gfx10", [GFX9],
      [FeatureWavefrontsize32, FeatureFmaMixInsts, FeatureDlInsts, FeatureTwoConstantBus, FeatureVop3Literal,
       FeatureBackOffBarrier, FeatureFlatSegmentOffsetBug],
      [FeatureWavefrontsize64, FeatureNegativeScratchOffsetBug]>;
  def GFX10_3 : Generation<"gfx10.3", [GFX10], [FeatureDotInsts],
      [FeatureMadMacF32Insts, FeatureXnackSupport, FeatureFlatSegmentOffsetBug]>;
}
let cargoFeature = "gfx11" in {
  def GFX11 : Generation<"gfx11", [GFX10_3],
      [FeatureArchitectedFlatScratch, FeaturePackedTid, FeatureRealTrue16, FeaturePrivEnabledTrap2NopBug,
       FeatureMadIntraFwdBug]>;
  def GFX11_5 : Generation<"gfx11.5", [GFX11], [], [FeaturePrivEnabledTrap2NopBug, FeatureMadIntraFwdBug]>;
}
let cargoFeature = "gfx12" in
  def GFX12 : Generation<"gfx12", [GFX11_5],
      [FeatureArchitectedSgprs, FeatureBackOffBarrier, FeatureDualMoveAnyBank], [FeatureRealTrue16]>;

// These stand in when no processor is named.
let isStandIn = true in {
  def Generic : Processor<"generic", GFX6, [FeatureLegacyTrapAbi]>;
  def GenericHsa : Processor<"generic-hsa", GFX7, [FeatureLegacyTrapAbi]>;
}

def gfx600 : Processor<"gfx600", GFX6, [FeatureFastFmaf], ["tahiti"]>;
def gfx601 : Processor<"gfx601", GFX6, [], ["pitcairn", "verde"]>;
def gfx602 : Processor<"gfx602", GFX6, [], ["hainan", "oland"]>;

def gfx700 : Processor<"gfx700", GFX7, [], ["kaveri"]>;
def gfx701 : Processor<"gfx701", GFX7, [FeatureFastFmaf], ["hawaii"]>;
def gfx702 : Processor<"gfx702", GFX7, [FeatureFastFmaf]>;
def gfx703 : Processor<"gfx703", GFX7, [], ["kabini", "mullins"]>;
def gfx704 : Processor<"gfx704", GFX7, [], ["bonaire"]>;
def gfx705 : Processor<"gfx705", GFX7>;

def gfx801 : Processor<"gfx801", GFX8, [FeatureUnpackedD16Vmem, FeatureFastFmaf, FeatureXnackSupport], ["carrizo"]>;
def gfx802 : Processor<"gfx802", GFX8, [FeatureUnpackedD16Vmem, FeatureSgprInitBug], ["iceland", "tonga"]>;
def gfx803 : Processor<"gfx803", GFX8, [FeatureUnpackedD16Vmem], ["fiji", "polaris10", "polaris11"]>;
def gfx805 : Processor<"gfx805", GFX8, [FeatureUnpackedD16Vmem, FeatureSgprInitBug], ["tongapro"]>;
def gfx810 : Processor<"gfx810", GFX8, [FeaturePackedD16Vmem, FeatureXnackSupport], ["stoney"]>;

foreach name = ["gfx900", "gfx902"] in
  def name : Processor<name, GFX9, [FeatureMadMixInsts]>;
def gfx904 : Processor<"gfx904", GFX9, [FeatureFmaMixInsts]>;
def gfx906 : Processor<"gfx906", GFX9, [FeatureFmaMixInsts, FeatureDlInsts, FeatureDotInsts, FeatureSrameccSupport]>;
foreach name = ["gfx909", "gfx90c"] in
  def name : Processor<name, GFX9, [FeatureMadMixInsts]>;

def gfx908 : Processor<"gfx908", GFX908>;
def gfx90a : Processor<"gfx90a", GFX90A>;
def gfx942 : Processor<"gfx942", GFX940>;
def gfx950 : Processor<"gfx950", GFX950>;

def gfx1010 : Processor<"gfx1010", GFX10>;
foreach name = ["gfx1011", "gfx1012"] in
  def name : Processor<name, GFX10, [FeatureDotInsts]>;
def gfx1013 : Processor<"gfx1013", GFX10>;
foreach step = 0...6 in
  def "gfx103" # step : Processor<"gfx103" # step, GFX10_3>;

def gfx1100 : Processor<"gfx1100", GFX11, [FeatureMoreVgprs, FeatureUserSgprInit16Bug]>;
def gfx1101 : Processor<"gfx1101", GFX11, [FeatureMoreVgprs]>;
def gfx1102 : Processor<"gfx1102", GFX11, [FeatureUserSgprInit16Bug]>;
def gfx1103 : Processor<"gfx1103", GFX11>;
foreach step = 0...3 in
  def "gfx115" # step : Processor<"gfx115" # step, GFX11_5, !if(!eq(step, 1), [FeatureMoreVgprs], [])>;

foreach name = ["gfx1200", "gfx1201"] in
  def name : Processor<name, GFX12, [FeatureMoreVgprs]>;
