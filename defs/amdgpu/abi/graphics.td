// Graphics drivers program the hardware themselves, from pairs of a register's address and its value.

class ConfigRegister<int address_> { int address = address_; }
def : Table<"ConfigRegister", "A register in `.AMDGPU.config` or in PAL metadata">;
def ConfigRegisterComputeRsrc1   : ConfigRegister<0xb848>;
def ConfigRegisterComputeRsrc2   : ConfigRegister<0xb84c>;
def ConfigRegisterComputeScratch : ConfigRegister<0xb860>;
def ConfigRegisterPixelRsrc1     : ConfigRegister<0xb028>;
def ConfigRegisterPixelRsrc2     : ConfigRegister<0xb02c>;
def ConfigRegisterVertexRsrc1    : ConfigRegister<0xb128>;
def ConfigRegisterVertexRsrc2    : ConfigRegister<0xb12c>;
def ConfigRegisterGeometryRsrc1  : ConfigRegister<0xb228>;
def ConfigRegisterGeometryRsrc2  : ConfigRegister<0xb22c>;
def ConfigRegisterPixelInputs    : ConfigRegister<0x286cc>;
def ConfigRegisterPixelInputSlots : ConfigRegister<0x286d0>;
def ConfigRegisterShaderScratch  : ConfigRegister<0x286e8>;
def ConfigRegisterDispatchInitiator : ConfigRegister<0xb800>;
def ConfigRegisterPixelControl   : ConfigRegister<0x286d8>;
def ConfigRegisterStagesEnabled  : ConfigRegister<0x28b54>;
// Not registers: Mesa reads these for its statistics.
def ConfigRegisterSpilledSgprs   : ConfigRegister<4>;
def ConfigRegisterSpilledVgprs   : ConfigRegister<8>;

class ShaderStage<string name_, ConfigRegister rsrc1_, ConfigRegister rsrc2_, int memoryOrderedBit_, int wgpModeBit_,
                  ConfigRegister wave32Register_, int wave32Bit_> {
  string name = name_;
  ConfigRegister rsrc1 = rsrc1_;
  ConfigRegister rsrc2 = rsrc2_;
  int memoryOrderedBit = memoryOrderedBit_;   // Where `rsrc1` has these two, from gfx10.
  int wgpModeBit = wgpModeBit_;
  ConfigRegister wave32Register = wave32Register_;   // What asks PAL for waves of 32 lanes.
  int wave32Bit = wave32Bit_;
}
def : Table<"ShaderStage", "The part of the pipeline that runs a shader">;
def ShaderStageCompute  : ShaderStage<"cs", ConfigRegisterComputeRsrc1, ConfigRegisterComputeRsrc2,
                                      RSRC1_MEMORY_ORDERED.low, RSRC1_WGP_MODE.low, ConfigRegisterDispatchInitiator, 15>;
def ShaderStageGeometry : ShaderStage<"gs", ConfigRegisterGeometryRsrc1, ConfigRegisterGeometryRsrc2,
                                      25, 27, ConfigRegisterStagesEnabled, 22>;
def ShaderStagePixel    : ShaderStage<"ps", ConfigRegisterPixelRsrc1, ConfigRegisterPixelRsrc2,
                                      25, ?, ConfigRegisterPixelControl, 15>;
def ShaderStageVertex   : ShaderStage<"vs", ConfigRegisterVertexRsrc1, ConfigRegisterVertexRsrc2,
                                      27, ?, ConfigRegisterStagesEnabled, 23>;

// The values that the hardware can give a pixel shader, in order from v0, and how many VGPRs each takes.
class PixelInput<int vgprs_> { int vgprs = vgprs_; }
def : Table<"PixelInput", "A value that a pixel shader can start with">;
def PixelInputPerspectiveSample   : PixelInput<2>;
def PixelInputPerspectiveCenter   : PixelInput<2>;
def PixelInputPerspectiveCentroid : PixelInput<2>;
def PixelInputPullModel           : PixelInput<3>;
def PixelInputLinearSample        : PixelInput<2>;
def PixelInputLinearCenter        : PixelInput<2>;
def PixelInputLinearCentroid      : PixelInput<2>;
foreach name = ["LineStipple", "X", "Y", "Z", "W", "FrontFace", "Ancillary", "SampleCoverage", "FixedPosition"] in
  def PixelInput # name : PixelInput<1>;
