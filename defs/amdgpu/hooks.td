// The instructions that the emulator carries out by hand. Each class is a method of the `Hooks` trait.

// How an address is made.
class Addressing : HookCase;
def FlatAddress : Addressing;     // vaddr, into any aperture
def GlobalAddress : Addressing;   // vaddr, or saddr plus a 32-bit vaddr
def ScratchAddress : Addressing;  // vaddr, saddr, both or neither
def BufferAddress : Addressing;   // srsrc, soffset, and vaddr as OFFEN, IDXEN and ADDR64 say
def LdsAddress : Addressing;      // vaddr
def LdsByLane : Addressing;       // M0, and a word for each lane
def SaddrByLane : Addressing;     // saddr, and a word for each lane

// The part of a register that a narrow access uses.
class RegisterPart : HookCase;
def WholeRegister : RegisterPart;
def LowHalf : RegisterPart;
def HighHalf : RegisterPart;

defvar AddressOperands = ["vaddr", "saddr", "srsrc", "soffset"];

// `vdst_in` is the tied input of a load that keeps the other half.
class Load<Addressing how, int size, bit extendsSign = false, RegisterPart into = WholeRegister>
    : Hook<"load", AddressOperands # ["vdst", "vdst_in"]> {
  Addressing addressing = how;
  int bytes = size;
  bit signed = extendsSign;
  RegisterPart part = into;
}

// The lanes' values go one after another into the LDS, from M0 plus the offset on.
class LoadToLds<Addressing how, int size, bit extendsSign = false> : Hook<"load_to_lds", AddressOperands> {
  Addressing addressing = how;
  int bytes = size;
  bit signed = extendsSign;
}

class Store<Addressing how, int size, RegisterPart from = WholeRegister> : Hook<"store", AddressOperands # ["vdata"]> {
  Addressing addressing = how;
  int bytes = size;
  RegisterPart part = from;
}

// Memory becomes `update` of what was there and the data. A third operand of `update` is `vdata1`, or else the upper
// half of `vdata`. The old value goes to `vdst`, if there is one.
class AtomicHook<Addressing how, Type of, Operation operation>
    : Hook<"atomic", AddressOperands # ["vdst", "vdata", "vdata1"]> {
  Addressing addressing = how;
  Type type = of;
  Operation update = operation;
}

// Two LDS accesses of `size` bytes each, at OFFSET0 and OFFSET1 times `size` times `elements`.
class LoadPair<int size, int elements = 1> : Hook<"load_pair", ["vdst", "vaddr"]> {
  int bytes = size;
  int stride = elements;
}
class StorePair<int size, int elements = 1> : Hook<"store_pair", ["vaddr", "vdata", "vdata1"]> {
  int bytes = size;
  int stride = elements;
}

// ds_append and ds_consume: the word at M0 goes up or down by the number of active lanes, which all get its old value.
class CountLanes<bit up> : Hook<"count_lanes", ["vdst"]> {
  bit adds = up;
}

// `sbase` is an address, or a buffer's descriptor if it has four registers.
class ScalarLoad<int size, bit extendsSign = false> : Hook<"scalar_load", ["sdst", "sbase", "soffset"]> {
  int bytes = size;
  bit signed = extendsSign;
}
def InvalidateScalarCache : Hook<"invalidate_scalar_cache">;
// s_memtime and s_memrealtime.
def ReadClock : Hook<"read_clock", ["sdst"]>;

// Across lanes.
def ReadLane : Hook<"read_lane", ["sdst", "src0", "src1"]>;
def ReadFirstLane : Hook<"read_first_lane", ["sdst", "src0"]>;
def WriteLane : Hook<"write_lane", ["vdst", "src0", "src1", "vdst_in"]>;
// v_mbcnt: src1 plus the set bits of src0 below this lane, where bit 0 stands for lane `first`.
class CountLanesBelow<int first> : Hook<"count_lanes_below", ["vdst", "src0", "src1"]> {
  int firstLane = first;
}
// ds_bpermute pulls from the lane that `vaddr` names, and ds_permute pushes to it.
class Permute<bit backward, bit anyLane = false> : Hook<"permute", ["vdst", "vaddr", "vdata"]> {
  bit pulls = backward;
  bit readsInactive = anyLane;
}
def Swizzle : Hook<"swizzle", ["vdst", "vaddr"]>;
// v_permlane16 and v_permlanex16.
class PermuteRow<bit other> : Hook<"permute_row", ["vdst", "src0", "src1", "src2", "vdst_in"]> {
  bit fromOtherRow = other;
}
// v_permlane64.
def SwapHalves : Hook<"swap_halves", ["vdst", "src0"]>;
// The odd runs of `size` lanes in vdst change places with the even ones in src0.
class SwapRuns<int size> : Hook<"swap_runs", ["vdst", "src0", "vdst_in", "src0_in"]> {
  int lanes = size;
}

// Registers by number: s_movrel* and v_movrel*, which add M0 to the source's number, the result's or both. With
// `apart`, M0 has a distance for each. v_swaprel also moves the other way.
class MoveRelative<bit source, bit result, bit apart = false>
    : Hook<"move_relative", ["sdst", "vdst", "src0", "vdst_in", "src0_in"]> {
  bit indexesSource = source;
  bit indexesResult = result;
  bit hasTwoDistances = apart;
}
def IndexingOn : Hook<"indexing_on", ["src0", "imm"]>;
def IndexingOff : Hook<"indexing_off">;
def SetIndex : Hook<"set_index", ["src0", "imm"]>;

// What a meaning cannot say: a dot product of fields whose signs NEG gives, and four sums of 32 bits each.
class MixedSignDot<int width> : Hook<"mixed_sign_dot", ["vdst", "src0", "src1", "src2"]> {
  int fieldBits = width;
}
def WideQuadSad : Hook<"wide_quad_sad", ["vdst", "src0", "src1", "src2"]>;

// The formats of matrices and of narrow conversions, with the word that an instruction's name has for each.
class NumberFormat<string word> : HookCase {
  string tag = word;
}
foreach width = [4, 8, 32] in
  def Int # width : NumberFormat<"I" # width>;
foreach width = [4, 6, 8] in
  def Fp # width : NumberFormat<"FP" # width>;
foreach width = [6, 8, 16] in
  def Bf # width : NumberFormat<"BF" # width>;
foreach width = [16, 32, 64] in
  def Fp # width : NumberFormat<"F" # width>;
def Xf32 : NumberFormat<"XF32">;

class Mentions<string name, string part> {
  bit value = !ge(!find(name, part), 0);
}
// The format at the end of a name, and the name before it. In IU8 and IU4, NEG gives the sign.
class LastFormat<string name> {
  defvar text = !subst("_IU", "_I", name);
  defvar formats = [Bf16, Xf32, Int4, Int8, Int32, Fp4, Fp6, Fp8, Bf6, Bf8, Fp16, Fp32, Fp64];
  NumberFormat format = !head(!filter(it, formats, Mentions<text # "$", it.tag # "$">.value));
  string before = !substr(text, 0, !sub(!size(text), !add(!size(format.tag), 1)));
}

// The hooks below read their constants from the instruction's name.

// V_CVT_[SCALEF32_][SR_][PK_]TO_FROM. The sources are the values, then the random bits, and then the scale.
class Convert<string name> : Hook<"convert", ["vdst", "src0", "src1", "src2", "vdst_in"]> {
  NumberFormat from = LastFormat<name>.format;
  NumberFormat to = LastFormat<LastFormat<name>.before>.format;
  int count = !cond(Mentions<name, "_PK_">.value: 2, Mentions<name, "PK">.value: 32, true: 1);
  bit stochastic = Mentions<name, "_SR_">.value;
  bit scaled = Mentions<name, "_SCALEF32_">.value;
}

// A name ends in the format of both factors, or in one for each.
class Product<string method, string name, list<string> more = []> : Hook<method, ["vdst", "src0", "src1", "src2"] # more> {
  NumberFormat left = !cond(Mentions<name, "_FP8_">.value: Fp8, Mentions<name, "_BF8_">.value: Bf8,
                            true: LastFormat<name>.format);
  NumberFormat right = LastFormat<name>.format;
}
class NarrowDot<string name> : Product<"narrow_dot", name>;

// V_KIND_SUMS_MxNxK_FACTORS, where M and N are `size`. With `index`, the left factor is sparse.
class MatrixProduct<string method, string name> : Product<method, name, ["index"]> {
  int size = !head(!filter(m, [32, 16, 4], Mentions<name, "_" # m # "X">.value));
  NumberFormat sums = LastFormat<!substr(name, 0, !find(name, "_" # size # "X"))>.format;
}
class Mfma<string name> : MatrixProduct<"mfma", name>;
class Wmma<string name> : MatrixProduct<"wmma", name> {
  int depth = !head(!filter(k, [16, 32, 64], Mentions<name, "X" # k # "_">.value));
}

// Control.
class BranchCondition : HookCase;
foreach name = ["Always", "IfSccClear", "IfSccSet", "IfVccZero", "IfVccNonzero", "IfExecZero", "IfExecNonzero"] in
  def name : BranchCondition;

class Branch<BranchCondition when> : Hook<"branch", ["target"]> {
  BranchCondition condition = when;
}
// s_getpc, s_setpc, s_swappc and s_call: `sdst` gets the next instruction's address, and the wave goes to `src0` or
// `target`.
def Jump : Hook<"jump", ["sdst", "src0", "target"]>;
def EndProgram : Hook<"end_program", ["imm"]>;
def Illegal : Hook<"illegal">;
def TrapHook : Hook<"trap", ["imm"]>;
def Halt : Hook<"halt", ["imm"]>;
def SendMessage : Hook<"send_message", ["sdst", "imm"]>;

// s_barrier does both.
class Barrier<bit arrives, bit stays> : Hook<"barrier", ["src0", "imm"]> {
  bit signals = arrives;
  bit waits = stays;
}

// Hardware registers. `imm` says which bits of which.
def GetHardwareRegister : Hook<"get_hardware_register", ["sdst", "imm"]>;
def SetHardwareRegister : Hook<"set_hardware_register", ["imm", "src0"]>;
// s_round_mode and s_denorm_mode: four bits of MODE, from bit `first`.
class SetMode<int first> : Hook<"set_mode", ["imm"]> {
  int firstBit = first;
}

// Waits, s_nop, s_delay_alu and s_clause. The timing tables say what they do, and statistics leave them out.
def Idle : Hook<"idle", ["imm", "src0", "sdst"]>;
// Cache control, priorities, prefetches and sleep, none of which changes what a kernel computes here.
def NoEffect : Hook<"no_effect", ["imm", "src0", "sbase", "soffset", "offset"]>;
