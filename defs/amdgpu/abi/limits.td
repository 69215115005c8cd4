// How many registers, waves and bytes of LDS the hardware has. In each table the first row that holds counts.

class SgprLimits<When when_, int addressable_, int perWave_, int total_, int granule_ = 8> {
  When when = when_;
  int addressable = addressable_;   // Numbered SGPRs.
  int perWave = perWave_;           // With VCC and the other special ones.
  int total = total_;               // For all the waves of a SIMD. Unset if every wave gets its full share.
  int granule = granule_;
  int encodingGranule = 8;
  int trapHandler = 16;             // What a trap handler takes from `total` for each wave.
  int fixedCount = ?;               // What every kernel must ask for.
}
def : Table<"SgprLimits", "The scalar register file">;
def : SgprLimits<Having<FeatureSgprInitBug>, 96, 96, 800, 16> { let fixedCount = 96; }
def : SgprLimits<Before<GFX8>, 104, 104, 512, 8>;
def : SgprLimits<Before<GFX10>, 102, 112, 800, 16>;
def : SgprLimits<Everywhere, 106, 108, ?>;

// VCC, XNACK_MASK and FLAT_SCRATCH lie in that order below the top of a wave's SGPRs, so using one
// reserves those above it too.
class SpecialSgprs<When when_, int vcc_, int xnackMask_, int flatScratch_, int always_ = 0> {
  When when = when_;
  int vcc = vcc_;
  int xnackMask = xnackMask_;
  int flatScratch = flatScratch_;
  int always = always_;
}
def : Table<"SpecialSgprs", "How many SGPRs the use of each special register reserves">;
def : SpecialSgprs<Since<GFX10>, 2, 0, 0>;
def : SpecialSgprs<Having<FeatureArchitectedFlatScratch>, 2, 4, 6, 6>;
def : SpecialSgprs<Since<GFX8>, 2, 4, 6>;
def : SpecialSgprs<Everywhere, 2, 0, 4>;

// The numbers are for waves of 64 lanes. Waves of 32 have twice of each.
class VgprLimits<When when_, int total_, int granule_, int encodingGranule_, int waves_> {
  When when = when_;
  int total = total_;
  int granule = granule_;
  int encodingGranule = encodingGranule_;
  int waves = waves_;           // The most on one SIMD, of either size.
  int addressable = 256;        // Of either size, and as many AGPRs where there are any.
  int accumulatorGranule = ?;   // Set if AGPRs come out of `total`, after the VGPRs rounded up to this.
}
def : Table<"VgprLimits", "The vector register file">;
def : VgprLimits<Having<FeatureMoreVgprs>, 768, 12, 4, 16>;
def : VgprLimits<Since<GFX10_3>, 512, 8, 4, 16>;
def : VgprLimits<Since<GFX10>, 512, 4, 4, 20>;
def : VgprLimits<Since<GFX90A>, 512, 8, 8, 8> { let accumulatorGranule = 4; }
def : VgprLimits<Everywhere, 256, 4, 4, 10>;

// What the waves of one workgroup share: a compute unit, or a pair of them in WGP mode.
class WorkgroupLimits<When when_, int simds_, int barriers_, int ldsBytes_, int ldsPerWorkgroup_, int ldsGranule_> {
  When when = when_;
  int simds = simds_;
  int barriers = barriers_;
  int ldsBytes = ldsBytes_;
  int ldsPerWorkgroup = ldsPerWorkgroup_;
  int ldsGranule = ldsGranule_;
}
def : Table<"WorkgroupLimits", "What the waves of a workgroup share">;
def : WorkgroupLimits<When<[GFX10], [], [FeatureCumode]>, 2, 16, 65536, 65536, 512>;
def : WorkgroupLimits<Since<GFX10>, 4, 32, 131072, 65536, 512>;
def : WorkgroupLimits<Since<GFX950>, 4, 16, 163840, 163840, 2048>;
def : WorkgroupLimits<Since<GFX7>, 4, 16, 65536, 65536, 512>;
def : WorkgroupLimits<Everywhere, 4, 16, 32768, 32768, 256>;

class ScratchLimits<When when_, int granule_, int sizeBits_> {
  When when = when_;
  int granule = granule_;     // A wave's scratch memory is a number of blocks of this many bytes,
  int sizeBits = sizeBits_;   // held in this many bits.
}
def : Table<"ScratchLimits", "How a wave's scratch memory is measured">;
def : ScratchLimits<Since<GFX12>, 256, 18>;
def : ScratchLimits<Since<GFX11>, 256, 15>;
def : ScratchLimits<Everywhere, 1024, 13>;

// These also read the VGPR after their first source, and go wrong if the wave does not have it.
class Overreading<When when_, list<Instruction> instructions_> {
  When when = when_;
  list<Instruction> instructions = instructions_;
}
def : Table<"Overreading", "Instructions that need one VGPR more than they name">;
def : Overreading<When<[GFX90A], [GFX940]>, [V_LSHLREV_B64, V_LSHRREV_B64, V_ASHRREV_I64]>;
