// Registers. An operand's code is below 256 for a scalar, 256 up for a VGPR, and 768 up for an AGPR.

let allocatable = true in {
  let alignment = 4 in
    def SGPR : RegisterFile<"an SGPR", 0, 106, "s">;
  let perLane = true, stricterWith = FeatureAlignedVgprs, stricterAlignment = 2 in {
    def VGPR : RegisterFile<"a VGPR", 256, 256, "v">;
    def AGPR : RegisterFile<"an AGPR", 512, 256, "a"> { let otherPrefix = "acc"; }
  }
}
let alignment = 4 in
  def TTMP : RegisterFile<"a trap register", 108, 16, "ttmp">;
def VccFile : RegisterFile<"vcc", 106, 2>;
def M0File : RegisterFile<"m0", 124, 1>;
def NullFile : RegisterFile<"null", 125, 1>;
def ExecFile : RegisterFile<"exec", 126, 2>;
def SpecialFile : RegisterFile<"a special register", 128, 8>;
def ApertureFile : RegisterFile<"an aperture", 235, 5>;
def StatusFile : RegisterFile<"a status bit", 251, 3>;
def LdsDirectFile : RegisterFile<"lds_direct", 254, 1>;

multiclass RegisterPair<string name, RegisterFile file, int index> {
  def "" : Register<[name], file, index, 2>;
  def _LO : Register<[name # "_lo"], file, index>;
  def _HI : Register<[name # "_hi"], file, !add(index, 1)>;
}
defm VCC : RegisterPair<"vcc", VccFile, 0>;
defm EXEC : RegisterPair<"exec", ExecFile, 0>;
defm FLAT_SCRATCH : RegisterPair<"flat_scratch", SpecialFile, 0>;
defm XNACK_MASK : RegisterPair<"xnack_mask", SpecialFile, 2>;
defm TBA : RegisterPair<"tba", SpecialFile, 4>;
defm TMA : RegisterPair<"tma", SpecialFile, 6>;
def M0 : Register<["m0"], M0File, 0>;

// A value that can be read but not written.
class Source<string name, RegisterFile file, int index> : Register<["src_" # name, name], file, index>;

let anySize = true in {
  def NULL : Register<["null"], NullFile, 0>;
  def SHARED_BASE : Source<"shared_base", ApertureFile, 0>;
  def SHARED_LIMIT : Source<"shared_limit", ApertureFile, 1>;
  def PRIVATE_BASE : Source<"private_base", ApertureFile, 2>;
  def PRIVATE_LIMIT : Source<"private_limit", ApertureFile, 3>;
  def POPS_EXITING_WAVE_ID : Source<"pops_exiting_wave_id", ApertureFile, 4>;
  def VCCZ : Source<"vccz", StatusFile, 0>;
  def EXECZ : Source<"execz", StatusFile, 1>;
  def SCC : Source<"scc", StatusFile, 2>;
}
def LDS_DIRECT : Source<"lds_direct", LdsDirectFile, 0>;

def : RegisterCodes<VGPR, 0, 256, 256>;
def : RegisterCodes<SGPR, 0, 104, 0, Before<GFX8>>;
def : RegisterCodes<SGPR, 0, 102, 0, Between<GFX8, GFX10>>;
def : RegisterCodes<SGPR, 0, 106, 0, Since<GFX10>>;
def : RegisterCodes<VccFile, 0, 2, 106>;
def : RegisterCodes<ExecFile, 0, 2, 126>;
def : RegisterCodes<AGPR, 0, 256, 768, Since<GFX908>>;
def : RegisterCodes<TTMP, 0, 12, 112, Before<GFX9>>;
def : RegisterCodes<TTMP, 0, 16, 108, Since<GFX9>>;
def : RegisterCodes<M0File, 0, 1, 124, Before<GFX11>>;
def : RegisterCodes<M0File, 0, 1, 125, Since<GFX11>>;
def : RegisterCodes<NullFile, 0, 1, 125, Between<GFX10, GFX11>>;
def : RegisterCodes<NullFile, 0, 1, 124, Since<GFX11>>;
def : RegisterCodes<SpecialFile, 0, 2, 104, Between<GFX7, GFX8>>;
def : RegisterCodes<SpecialFile, 0, 2, 102, Between<GFX8, GFX10>>;
def : RegisterCodes<SpecialFile, 2, 2, 104, When<[GFX8], [GFX10], [FeatureXnackSupport]>>;
def : RegisterCodes<SpecialFile, 4, 4, 108, Before<GFX9>>;
def : RegisterCodes<ApertureFile, 0, 4, 235, Since<GFX9>>;
def : RegisterCodes<ApertureFile, 4, 1, 239, Between<GFX9, GFX11>>;
def : RegisterCodes<StatusFile, 0, 2, 251, Before<GFX11>>;
def : RegisterCodes<StatusFile, 2, 1, 253>;
def : RegisterCodes<LdsDirectFile, 0, 1, 254, When<[], [GFX90A, GFX11]>>;
