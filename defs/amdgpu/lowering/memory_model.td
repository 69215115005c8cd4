// What makes an access visible to other waves: LLVM's AMDGPU memory model.

// A value for a modifier. An instruction that lacks the modifier goes without.
class CacheBits<Modifier of, int is = 1> {
  Modifier modifier = of;
  int value = is;
}
def : Table<"CacheBits", "A value for one of the modifiers that steer the caches">;

class CacheStep<Instruction op, list<CacheBits> with = []> {
  Instruction opcode = op;
  list<CacheBits> settings = with;
}
def : Table<"CacheStep", "An instruction that writes back or invalidates a cache">;

// How far an ordering reaches. Within a wave it costs nothing.
class Reach;
def : Table<"Reach", "The waves that an access is ordered with">;
def ReachWorkgroup : Reach;
def ReachAgent : Reach;
def ReachSystem : Reach;

// How global memory is kept coherent. The first row that holds is taken.
//
// A release is `writeBack` and then a wait. An acquire is a wait and then `invalidate`.
class Coherence<list<Reach> for, When where> {
  list<Reach> reaches = for;
  When when = where;
  // The waves share no cache that keeps their accesses in order, so the wait covers global memory.
  bit waits = true;
  list<CacheBits> load = [];
  list<CacheBits> store = [];
  list<CacheBits> update = [];
  list<CacheStep> writeBack = [];
  list<CacheStep> invalidate = [];
}
def : Table<"Coherence", "How global memory is kept coherent among some waves">;

// Volatile and nontemporal accesses. The first row that holds is taken.
class CacheHints<When where> {
  When when = where;
  list<CacheBits> volatileLoad = [];
  list<CacheBits> volatileStore = [];
  // A volatile store to the system must not pass the accesses before it.
  bit waitsBeforeVolatileStore = false;
  list<CacheBits> nontemporalLoad = [];
  list<CacheBits> nontemporalStore = [];
}
def : Table<"CacheHints", "The cache bits of volatile and nontemporal accesses">;

defvar Beyond = [ReachAgent, ReachSystem];
defvar Glc = CacheBits<GLC>;
defvar Slc = CacheBits<SLC>;

// gfx6 to gfx908: a workgroup shares its L1, and the device its L2.
defvar OneL1 = When<[], [GFX90A, GFX10]>;
let waits = false in
  def : Coherence<[ReachWorkgroup], OneL1>;
let load = [Glc] in {
  let invalidate = [CacheStep<BUFFER_WBINVL1>] in
    def : Coherence<Beyond, Before<GFX7>>;
  let invalidate = [CacheStep<BUFFER_WBINVL1_VOL>] in
    def : Coherence<Beyond, OneL1>;
}
let volatileLoad = [Glc], nontemporalLoad = [Glc, Slc], nontemporalStore = [Glc, Slc] in
  def : CacheHints<OneL1>;

// gfx90a: the L2 may hold memory of other devices. Under `tgsplit` a workgroup does not share an L1.
defvar Gfx90a = Between<GFX90A, GFX940>;
defvar Unsplit = When<[GFX90A], [], [], [FeatureTgsplit]>;
let waits = false in
  def : Coherence<[ReachWorkgroup], When<[GFX90A], [GFX940], [], [FeatureTgsplit]>>;
let load = [Glc] in {
  let invalidate = [CacheStep<BUFFER_WBINVL1_VOL>] in
    def : Coherence<[ReachWorkgroup, ReachAgent], Gfx90a>;
  let writeBack = [CacheStep<BUFFER_WBL2>], invalidate = [CacheStep<BUFFER_INVL2>, CacheStep<BUFFER_WBINVL1_VOL>] in
    def : Coherence<[ReachSystem], Gfx90a>;
}
let volatileLoad = [Glc], nontemporalLoad = [Glc, Slc], nontemporalStore = [Glc, Slc] in
  def : CacheHints<Gfx90a>;

// gfx940: two bits, sc0 and sc1, name the scope.
defvar Sc1 = CacheBits<SYSTEM_COHERENT>;
let load = [Glc], store = [Glc] in {
  let waits = false in
    def : Coherence<[ReachWorkgroup], Unsplit>;
  let invalidate = [CacheStep<BUFFER_INV, [Glc]>] in
    def : Coherence<[ReachWorkgroup], Since<GFX940>>;
}
class ScopedCoherence<Reach reach, list<CacheBits> scope> : Coherence<[reach], Since<GFX940>> {
  let load = scope;
  let store = scope;
  let writeBack = [CacheStep<BUFFER_WBL2, scope>];
  let invalidate = [CacheStep<BUFFER_INV, scope>];
}
def : ScopedCoherence<ReachAgent, [Sc1]>;
let update = [Sc1] in
  def : ScopedCoherence<ReachSystem, [Glc, Sc1]>;
let volatileLoad = [Glc, Sc1], volatileStore = [Glc, Sc1], nontemporalLoad = [Slc], nontemporalStore = [Slc] in
  def : CacheHints<Since<GFX940>>;

// gfx10 and gfx11: each compute unit has an L0, and a workgroup may be on two unless it is in CU mode.
defvar Dlc = CacheBits<DLC>;
def : Coherence<[ReachWorkgroup], When<[GFX10], [], [FeatureCumode]>>;
let load = [Glc], invalidate = [CacheStep<BUFFER_GL0_INV>] in
  def : Coherence<[ReachWorkgroup], Between<GFX10, GFX12>>;
let invalidate = [CacheStep<BUFFER_GL1_INV>, CacheStep<BUFFER_GL0_INV>] in {
  let load = [Glc, Dlc] in
    def : Coherence<Beyond, Between<GFX10, GFX11>>;
  let load = [Glc] in
    def : Coherence<Beyond, Between<GFX11, GFX12>>;
}
let volatileLoad = [Glc, Dlc] in {
  let nontemporalLoad = [Slc], nontemporalStore = [Glc, Slc] in
    def : CacheHints<Between<GFX10, GFX11>>;
  let volatileStore = [Dlc], nontemporalLoad = [Slc, Dlc], nontemporalStore = [Glc, Slc, Dlc] in
    def : CacheHints<Between<GFX11, GFX12>>;
}

// gfx12: a field names the scope.
class NamedScope<Reach reach, int number> : Coherence<[reach], Since<GFX12>> {
  defvar scope = [CacheBits<SCOPE, number>];
  let load = scope;
  let store = scope;
  let update = scope;
  let writeBack = !if(!eq(reach, ReachSystem), [CacheStep<GLOBAL_WB, scope>], []);
  let invalidate = [CacheStep<GLOBAL_INV, scope>];
}
def : NamedScope<ReachWorkgroup, 1>;
def : NamedScope<ReachAgent, 2>;
def : NamedScope<ReachSystem, 3>;
let volatileLoad = [CacheBits<SCOPE, 3>], volatileStore = [CacheBits<SCOPE, 3>], waitsBeforeVolatileStore = true,
    nontemporalLoad = [CacheBits<TH>], nontemporalStore = [CacheBits<TH>] in
  def : CacheHints<Since<GFX12>>;
