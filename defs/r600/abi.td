// How a kernel is started, and how an object describes it.

class AddressSpace<bits<8> id, bits<4> reaches, int widest = 16> {
  bits<8> number = id;
  // Spaces that have no bit in common never alias.
  bits<4> memories = reaches;
  int widestAccess = widest;
}
def : Table<"AddressSpace", "An address space of the IR">;
def AddressSpaceGeneric : AddressSpace<0, 0b0111>;
def AddressSpaceGlobal : AddressSpace<1, 0b0001>;
def AddressSpaceLocal : AddressSpace<3, 0b0010>;
def AddressSpaceConstant : AddressSpace<4, 0b0001>;
def AddressSpacePrivate : AddressSpace<5, 0b0100>;
def AddressSpaceParameters : AddressSpace<7, 0b1000, 4>;

// What a fetch reads. The parameters are also constant buffer 0.
def FetchBuffer : Enum {
  int GLOBAL = 1;
  int PARAMETERS = 3;
}

// Three words, for X, Y and Z, that a kernel finds in general registers or among its parameters.
class Input<string name, RegisterFile in_, bits<16> first> {
  string intrinsic = name;
  RegisterFile file = in_;
  bits<16> index = first;
}
def : Table<"Input", "What a launch tells a kernel">;
def InputWorkitemId : Input<"tidig", GPR, 0>;
def InputWorkgroupId : Input<"tgid", GPR, 4>;
def InputWorkgroups : Input<"ngroups", KC0, 0>;
def InputGridSize : Input<"global.size", KC0, 3>;
def InputWorkgroupSize : Input<"local.size", KC0, 6>;

def : Table<"Fact", "A number of the ABI or a limit of the hardware">;
class Fact<int number> {
  int value = number;
}
// A kernel's own arguments start at this byte, and are aligned from there.
def FactFirstArgument : Fact<36>;
def FactParameterBytes : Fact<4096>;
def FactWorkgroupSize : Fact<256>;
// The driver keeps the last four rows as temporaries of a clause.
def FactAllocatableRows : Fact<124>;
def FactAluClauseWords : Fact<128>;
def FactFetchClauseLength : Fact<16>;
// The rows in a line of the constant cache, and the most lines in a window.
def FactLineRows : Fact<16>;
def FactWindowLines : Fact<2>;
def FactProgramAlignment : Fact<256>;
def FactElfMachine : Fact<224>;
def FactElfFlags : Fact<0x0b>;

// For each kernel, the section `.AMDGPU.config` has the address and the value of each of these.
class ConfigRegister<int at> {
  int address = at;
}
def : Table<"ConfigRegister", "A hardware register that a driver sets for a kernel">;
def ConfigRegisterResources : ConfigRegister<0x288d4>;
def ConfigRegisterShaderControl : ConfigRegister<0x2880c>;
def ConfigRegisterLdsAlloc : ConfigRegister<0x288e8>;

def SQ_PGM_RESOURCES : BitFields<32, "RESOURCES_", "What a kernel needs of the machine">;
def RESOURCES_NUM_GPRS : BitField<SQ_PGM_RESOURCES, 7, 0>;
