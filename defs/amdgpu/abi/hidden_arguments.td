// What a runtime puts into the kernarg segment after a kernel's own arguments.

class HiddenArgument<string kind_, int offset_, int size_, string v2Kind_, int v2Offset_> {
  string kind = "hidden_" # kind_;   // Its `.value_kind` in the metadata.
  int offset = offset_;              // From the first hidden argument.
  int size = size_;
  string v2Kind = v2Kind_;           // The same in code object version 2, which has fewer of them.
  int v2Offset = v2Offset_;
  When when = Everywhere;
  bit onRequest = false;             // Whether the metadata lists it only if the kernel needs it.
  string waivedBy = ?;               // The function attribute that says that it does not.
}
def : Table<"HiddenArgument", "An argument that the runtime adds after a kernel's own"> { let prefix = "Hidden"; }

class RuntimeService<string kind, int offset, string attribute, string v2Kind, int v2Offset>
    : HiddenArgument<kind, offset, 8, v2Kind, v2Offset> {
  let onRequest = true;
  let waivedBy = attribute;
}

def HiddenBlockCountX   : HiddenArgument<"block_count_x", 0, 4, ?, ?>;
def HiddenBlockCountY   : HiddenArgument<"block_count_y", 4, 4, ?, ?>;
def HiddenBlockCountZ   : HiddenArgument<"block_count_z", 8, 4, ?, ?>;
def HiddenGroupSizeX    : HiddenArgument<"group_size_x", 12, 2, ?, ?>;
def HiddenGroupSizeY    : HiddenArgument<"group_size_y", 14, 2, ?, ?>;
def HiddenGroupSizeZ    : HiddenArgument<"group_size_z", 16, 2, ?, ?>;
def HiddenRemainderX    : HiddenArgument<"remainder_x", 18, 2, ?, ?>;
def HiddenRemainderY    : HiddenArgument<"remainder_y", 20, 2, ?, ?>;
def HiddenRemainderZ    : HiddenArgument<"remainder_z", 22, 2, ?, ?>;
def HiddenGlobalOffsetX : HiddenArgument<"global_offset_x", 40, 8, "HiddenGlobalOffsetX", 0>;
def HiddenGlobalOffsetY : HiddenArgument<"global_offset_y", 48, 8, "HiddenGlobalOffsetY", 8>;
def HiddenGlobalOffsetZ : HiddenArgument<"global_offset_z", 56, 8, "HiddenGlobalOffsetZ", 16>;
def HiddenGridDims      : HiddenArgument<"grid_dims", 64, 2, ?, ?>;

def HiddenPrintfBuffer     : RuntimeService<"printf_buffer", 72, ?, ?, ?>;
def HiddenHostcallBuffer   : RuntimeService<"hostcall_buffer", 80, "amdgpu-no-hostcall-ptr", "HiddenHostcallBuffer", 24>;
def HiddenMultigridSync    : RuntimeService<"multigrid_sync_arg", 88, "amdgpu-no-multigrid-sync-arg", "HiddenMultiGridSyncArg", 48>;
def HiddenHeap             : RuntimeService<"heap_v1", 96, "amdgpu-no-heap-ptr", ?, ?>;
def HiddenDefaultQueue     : RuntimeService<"default_queue", 104, "amdgpu-no-default-queue", "HiddenDefaultQueue", 32>;
def HiddenCompletionAction : RuntimeService<"completion_action", 112, "amdgpu-no-completion-action", "HiddenCompletionAction", 40>;

let onRequest = true in
def HiddenDynamicLdsSize : HiddenArgument<"dynamic_lds_size", 120, 4, ?, ?>;

// The high halves of the generic addresses of scratch memory and LDS. From gfx9 registers hold them.
let when = Before<GFX9> in {
  def HiddenPrivateBase : HiddenArgument<"private_base", 192, 4, ?, ?>;
  def HiddenSharedBase  : HiddenArgument<"shared_base", 196, 4, ?, ?>;
}

def HiddenQueuePtr : RuntimeService<"queue_ptr", 200, "amdgpu-no-queue-ptr", ?, ?>;

// In code object version 2 the same two halves are read from the queue.
class QueueField<int offset_> { int offset = offset_; }
def : Table<"QueueField", "A field of `amd_queue_t`">;
def QueueFieldSharedBase  : QueueField<0x40>;
def QueueFieldPrivateBase : QueueField<0x44>;

// Where a system other than HSA puts a kernel's arguments, and what it adds after them.
class KernargLayout<Os os_, int start_, int hiddenBytes_> {
  Os os = os_;
  int start = start_;
  int hiddenBytes = hiddenBytes_;
}
def : Table<"KernargLayout", "The kernarg segment of a system other than HSA">;
def : KernargLayout<OsMesa, 0, 16>;
def : KernargLayout<OsPal, 0, 256>;
def : KernargLayout<OsNone, 36, 256>;   // The numbers of workgroups, the grid's size and the workgroup's come first.

class AddressSpaceName<int number_, string name_, string v2Name_> {
  int number = number_;
  string name = name_;
  string v2Name = v2Name_;
}
def : Table<"AddressSpaceName", "What the metadata calls an address space">;
def AddressSpaceNameGeneric  : AddressSpaceName<0, "generic", "Generic">;
def AddressSpaceNameGlobal   : AddressSpaceName<1, "global", "Global">;
def AddressSpaceNameRegion   : AddressSpaceName<2, "region", "Region">;
def AddressSpaceNameLocal    : AddressSpaceName<3, "local", "Local">;
def AddressSpaceNameConstant : AddressSpaceName<4, "constant", "Constant">;
def AddressSpaceNamePrivate  : AddressSpaceName<5, "private", "Private">;
