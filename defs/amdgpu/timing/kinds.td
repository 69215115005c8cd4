// The vocabulary of the rules: sets of instructions, and sets of their registers.

// The registers of an instruction that lie in `files`, named or implied.
class Places<list<RegisterFile> files_, bit reads_, bit writes_, list<string> operands_ = []> {
  list<RegisterFile> files = files_;
  bit reads = reads_;
  bit writes = writes_;
  list<string> operands = operands_;   // Only the operands with these names, if there are any.
  bit laneMasksOnly = false;
}
def : Table<"Places", "Some of an instruction's registers">;
class Reads<list<RegisterFile> files, list<string> operands = []> : Places<files, true, false, operands>;
class Writes<list<RegisterFile> files> : Places<files, false, true>;
class Touches<list<RegisterFile> files> : Places<files, true, true>;

defvar GeneralScalars = [SGPR, TTMP, VccFile];
defvar NamedScalars = GeneralScalars # [M0File, SpecialFile];
defvar AllScalars = NamedScalars # [ExecFile];
defvar AllVectors = [VGPR, AGPR];

// What only the operands of one instruction can tell.
class Peculiarity;
def : Table<"Peculiarity", "A property of an instruction that its opcode does not decide">;
def PeculiarityHasResult : Peculiarity;
def PeculiarityHasNoResult : Peculiarity;
def PeculiarityOverwritesInput : Peculiarity;
def PeculiarityWideStore : Peculiarity;       // More than two dwords of data, and no register for `soffset`.
def PeculiarityPartialResult : Peculiarity;   // A byte or a word by SDWA, or the high half by OP_SEL.

// The instructions that have one of `anyOf` or are in `instructions` (all, if `fromAll`), and pass the other tests.
class Kind<list<InstructionFlag> anyOf_ = [], list<Instruction> instructions_ = []> {
  list<InstructionFlag> anyOf = anyOf_;
  list<Instruction> instructions = instructions_;
  bit fromAll = !empty(anyOf_);
  list<InstructionFlag> noneOf = [];
  list<Instruction> except = [];
  bit onlyStores = false;
  bit onlyBranches = false;
  list<Form> forms = [];
  Modifier modifier = ?;         // It is set.
  int clearBits = 0;             // These bits of its immediate are zero.
  Places touching = ?;           // It has such a register.
  Peculiarity peculiarity = ?;
}
def : Table<"Kind", "A set of instructions that the rules of timing name">;
class OneOf<list<Instruction> instructions> : Kind<[], instructions> { let fromAll = false; }

defvar VectorMemory = [IsVMEM, IsFLAT, IsGLOBAL, IsSCRATCH];
defvar CacheInvalidates = [BUFFER_WBINVL1, BUFFER_WBINVL1_VOL, BUFFER_GL0_INV, BUFFER_GL1_INV];
defvar UncountedCacheControl = CacheInvalidates # [BUFFER_INVL2, BUFFER_INV];

def KindAny : Kind;
def KindSalu : Kind<[IsSALU]>;
def KindValu : Kind<[IsVALU]>;
def KindSmem : Kind<[IsSMEM]>;
def KindLds : Kind<[IsLDS]>;
def KindVmem : Kind<VectorMemory>;
def KindVmemOrLds : Kind<VectorMemory # [IsLDS]>;
def KindTranscendental : Kind<[IsTrans]>;

// Memory instructions by how they are counted. `Direct` ones are not FLAT, so they cannot reach the LDS.
let except = UncountedCacheControl in
  def KindDirectAccess : Kind<[IsVMEM, IsGLOBAL, IsSCRATCH]>;
def KindFlat : Kind<[IsFLAT]>;
let peculiarity = PeculiarityHasResult in {
  def KindVmemLoad : Kind<VectorMemory>;
  def KindSmemLoad : Kind<[IsSMEM]>;
}
let peculiarity = PeculiarityHasNoResult, onlyStores = true, except = UncountedCacheControl # [GLOBAL_INV, GLOBAL_WB, GLOBAL_WBINV] in
  def KindPlainStore : Kind<VectorMemory>;
let onlyStores = true, except = UncountedCacheControl in {
  def KindVmemStore : Kind<VectorMemory>;   // Atomics too.
  def KindGlobalStore : Kind<[IsVMEM, IsFLAT, IsGLOBAL]>;
  def KindSmemStore : Kind<[IsSMEM]>;
}
def KindCacheInvalidate : OneOf<CacheInvalidates>;
def KindCountedInvalidate : OneOf<[GLOBAL_INV]>;
def KindWriteBack : OneOf<[GLOBAL_WB, GLOBAL_WBINV]>;
def KindMessage : OneOf<[S_SENDMSG, S_SENDMSGHALT, S_SENDMSG_RTN_B32, S_SENDMSG_RTN_B64]>;
let modifier = GDS in
  def KindGds : Kind<[IsLDS]>;

def KindBarrier : OneOf<[S_BARRIER, S_BARRIER_SIGNAL]>;
def KindCall : OneOf<[S_SWAPPC_B64, S_CALL_B64]>;
def KindReturn : OneOf<[S_SETPC_B64]>;
def KindBranchOnVcc : OneOf<[S_CBRANCH_VCCZ, S_CBRANCH_VCCNZ]>;
