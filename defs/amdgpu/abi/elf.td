// The numbers in a code object's ELF header, notes and relocations.

// The operating system of a triple. Any other name counts as none.
class Os<string name_, bits<8> elfAbi_> {
  string name = name_;
  bits<8> elfAbi = elfAbi_;
}
def : Table<"Os", "The system that loads the code">;
def OsHsa  : Os<"amdhsa", 64>;
def OsPal  : Os<"amdpal", 65>;
def OsMesa : Os<"mesa3d", 66>;
def OsNone : Os<"unknown", 0>;

// Version 2 puts an amd_kernel_code_t before each kernel's code. The later ones have a descriptor in .rodata.
class CodeObjectVersion<int number_, bits<8> elfAbiVersion_, bit supported_, list<int> metadataVersion_, int hiddenBytes_> {
  int number = number_;
  bits<8> elfAbiVersion = elfAbiVersion_;
  bit supported = supported_;
  list<int> metadataVersion = metadataVersion_;
  int hiddenBytes = hiddenBytes_;
}
def : Table<"CodeObjectVersion", "A version of the HSA code object format">;
def CodeObjectVersionV2 : CodeObjectVersion<2, 0, true,  [1, 0], 56>;
def CodeObjectVersionV3 : CodeObjectVersion<3, 1, false, [1, 0], 56>;
def CodeObjectVersionV4 : CodeObjectVersion<4, 2, false, [1, 1], 56>;
def CodeObjectVersionV5 : CodeObjectVersion<5, 3, true,  [1, 2], 256>;
def CodeObjectVersionV6 : CodeObjectVersion<6, 4, true,  [1, 2], 256>;

def ELF_FLAGS : BitFields<32, "EF_", "`e_flags` from code object version 4 on">;
def EF_MACHINE : BitField<ELF_FLAGS, 7, 0>;
def EF_XNACK   : BitField<ELF_FLAGS, 9, 8>;   // A Setting.
def EF_SRAMECC : BitField<ELF_FLAGS, 11, 10>;

def PLAIN_ELF_FLAGS : BitFields<32, "EF_PLAIN_", "`e_flags` in version 3, and on systems other than HSA">;
def EF_PLAIN_MACHINE : BitField<PLAIN_ELF_FLAGS, 7, 0>;
def EF_PLAIN_XNACK   : BitField<PLAIN_ELF_FLAGS, 8, 8>;
def EF_PLAIN_SRAMECC : BitField<PLAIN_ELF_FLAGS, 9, 9>;

def V2_ELF_FLAGS : BitFields<32, "EF_V2_", "`e_flags` in version 2, whose machine is in a note">;
def EF_V2_XNACK        : BitField<V2_ELF_FLAGS, 0, 0>;
def EF_V2_TRAP_HANDLER : BitField<V2_ELF_FLAGS, 1, 1>;

class Setting<int number_, string suffix_> {
  int number = number_;
  string suffix = suffix_;
}
def : Table<"Setting", "What a code object asks of xnack or sramecc">;
def SettingUnsupported : Setting<0, ?>;
def SettingAny         : Setting<1, ?>;
def SettingOff         : Setting<2, "-">;
def SettingOn          : Setting<3, "+">;

class NoteKind<string owner_, int number_> {
  string owner = owner_;
  int number = number_;
}
def : Table<"NoteKind", "A kind of ELF note">;
def NoteKindV2Version  : NoteKind<"AMD", 1>;
def NoteKindV2Isa      : NoteKind<"AMD", 3>;
def NoteKindV2Metadata : NoteKind<"AMD", 10>;
def NoteKindIsaName    : NoteKind<"AMD", 11>;
def NoteKindMetadata   : NoteKind<"AMDGPU", 32>;

// A relocation writes `bytes` bytes of the symbol's address, after shifting it right by `shift`.
class ElfRelocation<int number_, bits<8> bytes_, bits<8> shift_, Relocation specifier_> {
  int number = number_;
  bits<8> bytes = bytes_;
  bits<8> shift = shift_;
  Relocation specifier = specifier_;   // What asks for it in assembly.
  bit plain = false;                   // A symbol with no specifier gets it too.
  bit fromPlace = false;
  bit throughGot = false;
  bit fromBase = false;
}
def : Table<"ElfRelocation", "An R_AMDGPU relocation type"> { let prefix = "R_AMDGPU_"; }
def R_AMDGPU_ABS32_LO : ElfRelocation<1, 4, 0, ABS32_LO>;
def R_AMDGPU_ABS32_HI : ElfRelocation<2, 4, 32, ABS32_HI>;
def R_AMDGPU_ABS64    : ElfRelocation<3, 8, 0, ABS64> { let plain = true; }
def R_AMDGPU_ABS32    : ElfRelocation<6, 4, 0, ?> { let plain = true; }
let fromPlace = true in {
  def R_AMDGPU_REL32    : ElfRelocation<4, 4, 0, ?> { let plain = true; }
  def R_AMDGPU_REL64    : ElfRelocation<5, 8, 0, REL64> { let plain = true; }
  def R_AMDGPU_REL32_LO : ElfRelocation<10, 4, 0, REL32_LO>;
  def R_AMDGPU_REL32_HI : ElfRelocation<11, 4, 32, REL32_HI>;
  let throughGot = true in {
    def R_AMDGPU_GOTPCREL      : ElfRelocation<7, 4, 0, GOTPCREL>;
    def R_AMDGPU_GOTPCREL32_LO : ElfRelocation<8, 4, 0, GOTPCREL32_LO>;
    def R_AMDGPU_GOTPCREL32_HI : ElfRelocation<9, 4, 32, GOTPCREL32_HI>;
  }
}
let fromBase = true in
def R_AMDGPU_RELATIVE64 : ElfRelocation<13, 8, 0, ?>;

// The instruction fetcher runs ahead, so some processors need filler after the last function.
class CodePadding<When when_, int align_, int bytes_, int word_> {
  When when = when_;
  int align = align_;
  int bytes = bytes_;
  int word = word_;
}
def : Table<"CodePadding", "What follows the last function">;
defvar NopWord = 0xbf800000;
defvar CodeEndWord = 0xbf9f0000;
def : CodePadding<Since<GFX90A>, 64, 1024, NopWord>;
def : CodePadding<Between<GFX10, GFX11>, 64, 192, CodeEndWord>;
def : CodePadding<Since<GFX11>, 128, 384, CodeEndWord>;

// A branch that goes this many bytes from its own start goes wrong. An `s_nop` after it makes it longer.
class FaultyBranch<When when_, int bytes_> {
  When when = when_;
  int bytes = bytes_;
}
def : Table<"FaultyBranch", "A distance that a branch must not have">;
def : FaultyBranch<Between<GFX10, GFX10_3>, 256>;

class ElfMachine<string processor_, int number_, list<int> version_> {
  string processor = processor_;
  int number = number_;
  list<int> version = version_;   // Major, minor, stepping.
}
def : Table<"ElfMachine", "How a code object names its processor">;
def : ElfMachine<"gfx600", 0x20, [6, 0, 0]>;
def : ElfMachine<"gfx601", 0x21, [6, 0, 1]>;
def : ElfMachine<"gfx602", 0x3a, [6, 0, 2]>;
def : ElfMachine<"gfx700", 0x22, [7, 0, 0]>;
def : ElfMachine<"gfx701", 0x23, [7, 0, 1]>;
def : ElfMachine<"gfx702", 0x24, [7, 0, 2]>;
def : ElfMachine<"gfx703", 0x25, [7, 0, 3]>;
def : ElfMachine<"gfx704", 0x26, [7, 0, 4]>;
def : ElfMachine<"gfx705", 0x3b, [7, 0, 5]>;
def : ElfMachine<"gfx801", 0x28, [8, 0, 1]>;
def : ElfMachine<"gfx802", 0x29, [8, 0, 2]>;
def : ElfMachine<"gfx803", 0x2a, [8, 0, 3]>;
def : ElfMachine<"gfx805", 0x3c, [8, 0, 5]>;
def : ElfMachine<"gfx810", 0x2b, [8, 1, 0]>;
def : ElfMachine<"gfx900", 0x2c, [9, 0, 0]>;
def : ElfMachine<"gfx902", 0x2d, [9, 0, 2]>;
def : ElfMachine<"gfx904", 0x2e, [9, 0, 4]>;
def : ElfMachine<"gfx906", 0x2f, [9, 0, 6]>;
def : ElfMachine<"gfx908", 0x30, [9, 0, 8]>;
def : ElfMachine<"gfx909", 0x31, [9, 0, 9]>;
def : ElfMachine<"gfx90a", 0x3f, [9, 0, 10]>;
def : ElfMachine<"gfx90c", 0x32, [9, 0, 12]>;
def : ElfMachine<"gfx942", 0x4c, [9, 4, 2]>;
def : ElfMachine<"gfx950", 0x4f, [9, 5, 0]>;
def : ElfMachine<"gfx1010", 0x33, [10, 1, 0]>;
def : ElfMachine<"gfx1011", 0x34, [10, 1, 1]>;
def : ElfMachine<"gfx1012", 0x35, [10, 1, 2]>;
def : ElfMachine<"gfx1013", 0x42, [10, 1, 3]>;
def : ElfMachine<"gfx1030", 0x36, [10, 3, 0]>;
def : ElfMachine<"gfx1031", 0x37, [10, 3, 1]>;
def : ElfMachine<"gfx1032", 0x38, [10, 3, 2]>;
def : ElfMachine<"gfx1033", 0x39, [10, 3, 3]>;
def : ElfMachine<"gfx1034", 0x3e, [10, 3, 4]>;
def : ElfMachine<"gfx1035", 0x3d, [10, 3, 5]>;
def : ElfMachine<"gfx1036", 0x45, [10, 3, 6]>;
def : ElfMachine<"gfx1100", 0x41, [11, 0, 0]>;
def : ElfMachine<"gfx1101", 0x46, [11, 0, 1]>;
def : ElfMachine<"gfx1102", 0x47, [11, 0, 2]>;
def : ElfMachine<"gfx1103", 0x44, [11, 0, 3]>;
def : ElfMachine<"gfx1150", 0x43, [11, 5, 0]>;
def : ElfMachine<"gfx1151", 0x4a, [11, 5, 1]>;
def : ElfMachine<"gfx1152", 0x55, [11, 5, 2]>;
def : ElfMachine<"gfx1153", 0x58, [11, 5, 3]>;
def : ElfMachine<"gfx1200", 0x48, [12, 0, 0]>;
def : ElfMachine<"gfx1201", 0x4e, [12, 0, 1]>;

// With no processor named, one of these stands in. Its code objects claim to be for `processor`.
class StandIn<string name_, string processor_, bit forHsa_> {
  string name = name_;
  string processor = processor_;
  bit forHsa = forHsa_;
}
def : Table<"StandIn", "A processor that stands in when none is named">;
def : StandIn<"generic", "gfx600", false>;
def : StandIn<"generic-hsa", "gfx700", true>;
