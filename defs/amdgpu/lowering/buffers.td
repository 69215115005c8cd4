// Accesses through a buffer's descriptor.

// It takes the base, the stride, the number of records and the descriptor's last word.
def amdgcn_make_buffer_rsrc : Operation<AnyPointer, [OtherPointer, i16, AnyInt, i32]>, Amdgcn<"make.buffer.rsrc">;

// An access's last operands are the descriptor, an offset, a scalar offset that is not checked against the bounds, and
// the cache policy.
class RawBuffer<Type result, list<Type> data, Type descriptor = AnyPointer>
    : Operation<result, data # [descriptor, i32, i32, i32]> {
  let readsMemory = !ne(result, void);
  let writesMemory = !not(!empty(data));
  // The policy may make it volatile.
  let hasSideEffects = true;
}

// The policy's bits. An instruction that lacks a modifier goes without.
class PolicyField<Modifier of, int from, int bits_ = 1> {
  Modifier modifier = of;
  int low = from;
  int width = bits_;
}
def : Table<"PolicyField", "A field of a buffer intrinsic's cache policy">;
def : PolicyField<GLC, 0>;
def : PolicyField<SLC, 1>;
def : PolicyField<DLC, 2>;
def : PolicyField<SYSTEM_COHERENT, 4>;
def : PolicyField<TH, 0, 3>;
def : PolicyField<SCOPE, 3, 2>;
def BUFFER_POLICY : BitFields<32, "POLICY_", "The rest of a buffer intrinsic's cache policy">;
// In an atomic it would say that the old value is wanted, which the compiler decides.
def POLICY_RETURNS  : BitField<BUFFER_POLICY, 0, 0>;
def POLICY_VOLATILE : BitField<BUFFER_POLICY, 31, 31>;

// These take any type, and are split into the ones below.
def amdgcn_raw_buffer_load : RawBuffer<AnyType, [], v4i32>, Amdgcn<"raw.buffer.load">;
def amdgcn_raw_buffer_store : RawBuffer<void, [AnyType], v4i32>, Amdgcn<"raw.buffer.store">;
def amdgcn_raw_ptr_buffer_load : RawBuffer<AnyType, []>, Amdgcn<"raw.ptr.buffer.load">;
def amdgcn_raw_ptr_buffer_store : RawBuffer<void, [AnyType]>, Amdgcn<"raw.ptr.buffer.store">;

def buffer_load_words : RawBuffer<AnyType, [], v4i32>;
def buffer_store_words : RawBuffer<void, [AnyType], v4i32>;
foreach size = ["byte", "short"] in {
  def "buffer_load_" # size : RawBuffer<i32, [], v4i32>;
  def "buffer_store_" # size : RawBuffer<void, [i32], v4i32>;
}

// Finds the parts of an offset. The last fits in the instruction.
def bufferOffset : Guard<[i32], [i32, Number]>;

class InBuffer<dag from> { dag value = !con(from, !setdagop((? v4i32:$buffer, $at, $scalar, $policy), !getdagop(from))); }
class OnBuffer<string name, dag data = (?)> {
  dag value = !setdagop(!con(data, (? $base, $buffer, $scalar, (FormOffen), (OFFSET $offset))),
                        !cast<Instruction>("BUFFER_" # name));
}
class BufferPat<dag from, dag to, list<dag> more = []> : Pat<from, to, more # [(bufferOffset $at, $base, $offset)]>;

def : BufferPat<InBuffer<(buffer_load_byte)>.value, OnBuffer<"LOAD_UBYTE">.value>;
def : BufferPat<InBuffer<(buffer_load_short)>.value, OnBuffer<"LOAD_USHORT">.value>;
def : BufferPat<InBuffer<(buffer_store_byte $data)>.value, OnBuffer<"STORE_BYTE", (? $data)>.value>;
def : BufferPat<InBuffer<(buffer_store_short $data)>.value, OnBuffer<"STORE_SHORT", (? $data)>.value>;
foreach words = 1...4 in {
  defvar name = "DWORD" # !if(!eq(words, 1), "", "X" # words);
  defvar type = Words<words>.type;
  def : BufferPat<(type InBuffer<(buffer_load_words)>.value), OnBuffer<"LOAD_" # name>.value>;
  def : BufferPat<InBuffer<(buffer_store_words type:$data)>.value, OnBuffer<"STORE_" # name, (? $data)>.value>;
}

class RawBufferAtomic<string name, Type type = AnyInt, int count = 1>
    : RawBuffer<type, !listsplat(type, count)>, Amdgcn<"raw.ptr.buffer.atomic." # name> {
  let uniformity = AlwaysDivergent;
}
multiclass BufferAtomicPats<string name, Type type, dag from, dag data> {
  defvar full = "ATOMIC_" # name # !if(!eq(type, i64), "_X2", "");
  def : BufferPat<InBuffer<from>.value, OnBuffer<full, data>.value, [(isUnused $root)]>;
  def : BufferPat<InBuffer<from>.value, (type (extract_element OnBuffer<full # "_RTN", data>.value, 0))>;
}
foreach name = ["swap", "add", "sub", "smin", "umin", "smax", "umax", "and", "or", "xor", "inc", "dec"] in {
  def "buffer_atomic_" # name : RawBufferAtomic<name>;
  foreach type = [i32, i64] in
    defm : BufferAtomicPats<!toupper(name), type, (!cast<Operation>("buffer_atomic_" # name) type:$a), (? $a)>;
}
def buffer_atomic_fadd : RawBufferAtomic<"fadd", AnyFloat>;
defm : BufferAtomicPats<"ADD_F32", f32, (buffer_atomic_fadd f32:$a), (? $a)>;
def buffer_atomic_cmpswap : RawBufferAtomic<"cmpswap", AnyInt, 2>;
foreach type = [i32, i64] in
  defm : BufferAtomicPats<"CMPSWAP", type, (buffer_atomic_cmpswap type:$new, $expected),
                          (? (Sized<!div(type.width, 4)>.type (build_vector $new, $expected)))>;

// LLVM has dropped this one. It takes the data, the descriptor, the index, the offset, glc and slc.
let writesMemory = true, hasSideEffects = true in
  def amdgcn_buffer_store : Operation<void, [AnyFloat, v4i32, i32, i32, i1, i1]>, Amdgcn<"buffer.store">;
def : Pat<(amdgcn_buffer_store f32:$data, $buffer, 0, $offset, constant:$glc, constant:$slc),
          (BUFFER_STORE_DWORD $data, $offset, $buffer, 0, (FormOffen), (GLC $glc), (SLC $slc)), [(isUniform $buffer)]>;
def : Pat<(amdgcn_buffer_store f32:$data, $buffer, $index, $offset, constant:$glc, constant:$slc),
          (BUFFER_STORE_DWORD $data, (join_halves $index, $offset), $buffer, 0, (FormBothen), (GLC $glc), (SLC $slc)),
          [(isUniform $buffer)]>;
