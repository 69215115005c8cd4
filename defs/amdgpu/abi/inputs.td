// The registers that hold something when a kernel's wave starts.
//
// Those that are enabled follow each other in this order from s0 and from v0.

class Input<bits<8> size_> {
  bits<8> size = size_;
  int propertyBit = ?;   // The bit of CODE_PROPERTIES that enables a user SGPR.
  int rsrc2Bit = ?;      // The bit of COMPUTE_PGM_RSRC2 that enables a system SGPR.
  int dimension = ?;     // Of a work-item id. Each one brings those before it.
  int trapTemporary = ?; // The ttmp register that holds it instead, under `architected-sgprs`.
  // Its bits, where it shares a register: under `packed-tid`, or in a trap temporary.
  int packedLow = 0;
  int packedWidth = 32;
}
def : Table<"Input", "A value that the hardware puts into registers before a wave starts">;

class UserSgprs<bits<8> size, BitField enable> : Input<size> { let propertyBit = enable.low; }
def InputPrivateSegmentBuffer : UserSgprs<4, PROPERTY_PRIVATE_SEGMENT_BUFFER>;
def InputDispatchPtr          : UserSgprs<2, PROPERTY_DISPATCH_PTR>;
def InputQueuePtr             : UserSgprs<2, PROPERTY_QUEUE_PTR>;
def InputKernargSegmentPtr    : UserSgprs<2, PROPERTY_KERNARG_SEGMENT_PTR>;
def InputDispatchId           : UserSgprs<2, PROPERTY_DISPATCH_ID>;
def InputFlatScratchInit      : UserSgprs<2, PROPERTY_FLAT_SCRATCH_INIT>;
def InputPrivateSegmentSize   : UserSgprs<1, PROPERTY_PRIVATE_SEGMENT_SIZE>;

class SystemSgpr<BitField enable, int ttmp> : Input<1> {
  let rsrc2Bit = enable.low;
  let trapTemporary = ttmp;
}
def InputWorkgroupIdX             : SystemSgpr<RSRC2_WORKGROUP_ID_X, 9>;
let packedWidth = 16 in {
  def InputWorkgroupIdY           : SystemSgpr<RSRC2_WORKGROUP_ID_Y, 7>;
  def InputWorkgroupIdZ           : SystemSgpr<RSRC2_WORKGROUP_ID_Z, 7> { let packedLow = 16; }
}
def InputWorkgroupInfo            : SystemSgpr<RSRC2_WORKGROUP_INFO, ?>;
def InputPrivateSegmentWaveOffset : SystemSgpr<RSRC2_SCRATCH, ?>;

// Under `packed-tid` all three are in v0.
class WorkitemId<int dimension_> : Input<1> {
  let dimension = dimension_;
  let packedLow = !mul(dimension_, 10);
  let packedWidth = 10;
}
def InputWorkitemIdX : WorkitemId<0>;
def InputWorkitemIdY : WorkitemId<1>;
def InputWorkitemIdZ : WorkitemId<2>;

// Some processors start a wave wrongly unless they have this many SGPRs to fill. Unused user SGPRs make up the number.
class InputPadding<When when_, int sgprs_> {
  When when = when_;
  int sgprs = sgprs_;
}
def : Table<"InputPadding", "The fewest SGPRs that a kernel must have filled">;
def : InputPadding<When<[], [], [FeatureUserSgprInit16Bug, FeatureWavefrontsize32]>, 16>;
