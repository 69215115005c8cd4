// Memory instructions finish late. A counter goes up when one is issued and down when it is done,
// and a wait instruction holds the wave until the counter is no more than its operand.

class Counter<string name_, string splitName_> {
  string name = name_;
  string splitName = splitName_;   // From gfx12.
}
def : Table<"Counter", "A count of the instructions in flight">;
def CounterLoad   : Counter<"vmcnt", "loadcnt">;
def CounterStore  : Counter<"vscnt", "storecnt">;
def CounterLds    : Counter<"lgkmcnt", "dscnt">;
def CounterScalar : Counter<"lgkmcnt", "kmcnt">;
def CounterExport : Counter<"expcnt", "expcnt">;

// Where the hardware has no such counter, another does its work.
class SharedCounter<When when_, Counter missing_, Counter standIn_> {
  When when = when_;
  Counter missing = missing_;
  Counter standIn = standIn_;
}
def : Table<"SharedCounter", "A counter that another stands in for">;
def : SharedCounter<Before<GFX10>, CounterStore, CounterLoad>;
def : SharedCounter<Before<GFX12>, CounterScalar, CounterLds>;

// Bits `high` to `low` of a wait's operand are a counter's, from its bit `at` up. All ones wait for nothing.
// The compiler takes the first instruction that has the counter, or the combined one if it needs both of its.
class WaitField<When when_, Instruction instruction_, Counter counter_, int high_, int low_, int at_ = 0> {
  When when = when_;
  Instruction instruction = instruction_;
  Counter counter = counter_;
  int high = high_;
  int low = low_;
  int at = at_;
}
def : Table<"WaitField", "Where a wait instruction holds a count">;
def : WaitField<Before<GFX11>, S_WAITCNT, CounterLoad, 3, 0>;
def : WaitField<Between<GFX9, GFX11>, S_WAITCNT, CounterLoad, 15, 14, 4>;
def : WaitField<Before<GFX11>, S_WAITCNT, CounterExport, 6, 4>;
def : WaitField<Before<GFX10>, S_WAITCNT, CounterLds, 11, 8>;
def : WaitField<Between<GFX10, GFX11>, S_WAITCNT, CounterLds, 13, 8>;
let when = Between<GFX11, GFX12> in {
  def : WaitField<?, S_WAITCNT, CounterLoad, 15, 10>;
  def : WaitField<?, S_WAITCNT, CounterExport, 2, 0>;
  def : WaitField<?, S_WAITCNT, CounterLds, 9, 4>;
}
let when = Between<GFX10, GFX12> in {
  def : WaitField<?, S_WAITCNT_VSCNT, CounterStore, 5, 0>;
  def : WaitField<?, S_WAITCNT_VMCNT, CounterLoad, 5, 0>;
  def : WaitField<?, S_WAITCNT_EXPCNT, CounterExport, 2, 0>;
  def : WaitField<?, S_WAITCNT_LGKMCNT, CounterLds, 5, 0>;
}
let when = Since<GFX12> in {
  def : WaitField<?, S_WAIT_LOADCNT, CounterLoad, 5, 0>;
  def : WaitField<?, S_WAIT_STORECNT, CounterStore, 5, 0>;
  def : WaitField<?, S_WAIT_DSCNT, CounterLds, 5, 0>;
  def : WaitField<?, S_WAIT_KMCNT, CounterScalar, 4, 0>;
  def : WaitField<?, S_WAIT_EXPCNT, CounterExport, 2, 0>;
  def : WaitField<?, S_WAIT_LOADCNT_DSCNT, CounterLoad, 13, 8>;
  def : WaitField<?, S_WAIT_LOADCNT_DSCNT, CounterLds, 5, 0>;
  def : WaitField<?, S_WAIT_STORECNT_DSCNT, CounterStore, 13, 8>;
  def : WaitField<?, S_WAIT_STORECNT_DSCNT, CounterLds, 5, 0>;
}

// The instructions that only pass time. The emulator's instruction count leaves them out.
def KindIdle : OneOf<[S_NOP, S_DELAY_ALU, S_CLAUSE, S_WAITCNT_DEPCTR, S_WAITCNT, S_WAITCNT_VSCNT, S_WAITCNT_VMCNT,
                      S_WAITCNT_EXPCNT, S_WAITCNT_LGKMCNT, S_WAIT_LOADCNT, S_WAIT_STORECNT, S_WAIT_DSCNT,
                      S_WAIT_KMCNT, S_WAIT_EXPCNT, S_WAIT_SAMPLECNT, S_WAIT_BVHCNT, S_WAIT_LOADCNT_DSCNT,
                      S_WAIT_STORECNT_DSCNT, S_WAIT_IDLE]>;
def KindWaitForAll : OneOf<[S_WAIT_IDLE]>;

// The events of one stream finish in the order of their issue. So if n of them came after a load,
// a count of n proves that load done, whatever else shares the counter.
class Stream;
def : Table<"Stream", "Events that finish in order">;
def StreamVector : Stream;
def StreamLds : Stream;
def StreamStoreData : Stream;

// Something that an instruction starts and a counter counts.
class Event<When when_, Kind kind_, Counter counter_, int cycles_, Stream stream_> {
  When when = when_;
  Kind kind = kind_;
  Counter counter = counter_;
  int cycles = cycles_;        // How long the emulator and the scheduler take it to last.
  Stream stream = stream_;     // With none, only a count of zero proves it done.
  Places holds = Writes<AllScalars # AllVectors>;   // Nothing may write these registers until then,
  bit blocksReads = true;                           // or read them.
  bit mayBeOverwrittenInStream = false;             // A later event of its stream may write them all the same.
  bit reachesLds = ?;          // If set, it only happens to a FLAT access that does, or that does not.
}
def : Table<"Event", "Something that a counter counts">;
defvar VectorCycles = 400;
defvar ScalarCycles = 200;
defvar LdsCycles = 64;

// Until gfx10, loads and stores are one stream. A FLAT access that may take either path belongs to none.
let mayBeOverwrittenInStream = true in {
  def EventVectorAccess : Event<Before<GFX10>, KindDirectAccess, CounterLoad, VectorCycles, StreamVector>;
  let reachesLds = false in
    def EventFlatToMemory : Event<Before<GFX10>, KindFlat, CounterLoad, VectorCycles, StreamVector>;
  def EventVectorLoad : Event<Between<GFX10, GFX12>, KindVmemLoad, CounterLoad, VectorCycles, StreamVector>;
}
let reachesLds = true in {
  def EventFlatEitherWay : Event<Before<GFX10>, KindFlat, CounterLoad, VectorCycles, ?>;
  def EventFlatToLds : Event<Before<GFX10>, KindFlat, CounterLds, LdsCycles, ?>;
}
def EventOrderedFlatToLds : Event<Since<GFX10>, KindFlat, CounterLds, LdsCycles, StreamLds>;

// On gfx12 loads are counted in order, but may write their registers in any.
def EventSplitVectorLoad : Event<Since<GFX12>, KindVmemLoad, CounterLoad, VectorCycles, StreamVector>;
def EventInvalidate : Event<Since<GFX12>, KindCountedInvalidate, CounterLoad, VectorCycles, StreamVector>;
def EventWriteBack : Event<Since<GFX12>, KindWriteBack, CounterStore, VectorCycles, ?>;
def EventVectorStore : Event<Since<GFX10>, KindPlainStore, CounterStore, VectorCycles, ?>;

let except = [DS_NOP] in
  def KindLdsAccess : Kind<[IsLDS]>;
def EventLdsAccess : Event<Everywhere, KindLdsAccess, CounterLds, LdsCycles, StreamLds>;
def EventScalarAccess : Event<Everywhere, KindSmem, CounterScalar, ScalarCycles, ?>;
def EventMessage : Event<Everywhere, KindMessage, CounterScalar, ScalarCycles, ?>;

// gfx6 reads a store's data some time after it is issued, and every generation does that to a GDS access.
let blocksReads = false in {
  let holds = Reads<AllVectors, ["vdata"]> in
    def EventStoreData : Event<Before<GFX7>, KindVmemStore, CounterExport, VectorCycles, StreamStoreData>;
  let holds = Reads<AllVectors> in
    def EventGdsData : Event<Before<GFX12>, KindGds, CounterExport, LdsCycles, ?>;
}

// Instructions that need counters at zero whatever their registers are.
class Drain<When when_, Kind before_, list<Counter> counters_, string reason_> {
  When when = when_;
  Kind before = before_;
  list<Counter> counters = counters_;
  string reason = reason_;
  Event onlyFor = ?;      // Only if a register is waiting for such an event.
  bit checked = true;     // Whether the emulator faults without it. If not, right code may do without.
}
def : Table<"Drain", "A wait that an instruction needs for other reasons than its registers">;
def DrainBarrier : Drain<Lacking<FeatureBackOffBarrier>, KindBarrier,
                         [CounterLoad, CounterStore, CounterLds, CounterScalar, CounterExport],
                         "a wave must not enter a barrier with memory accesses in flight">;
let checked = false in {
  def DrainInvalidate : Drain<Everywhere, KindCacheInvalidate, [CounterLoad], "a load in flight could fill the cache again">;
  def DrainReturn : Drain<Everywhere, KindReturn, [CounterLoad, CounterLds, CounterScalar, CounterExport],
                          "the caller does not know what is in flight">;
  let onlyFor = EventScalarAccess in
    def DrainScalarLoad : Drain<Everywhere, KindGlobalStore, [CounterScalar], "the store could overtake a scalar load of its address">;
}

// VCCZ says whether VCC is zero, but the hardware does not always keep it true. Writing all of VCC mends it.
class StaleVccz<When when_, Event afterEvent_> {
  When when = when_;
  Event afterEvent = afterEvent_;   // It may go wrong when such an event ends. If unset: when half of VCC is written.
}
def : Table<"StaleVccz", "A way in which VCCZ can go wrong">;
def StaleVcczByScalarLoad : StaleVccz<Before<GFX8>, EventScalarAccess>;
def StaleVcczByHalfWrite : StaleVccz<Before<GFX10>, ?>;
