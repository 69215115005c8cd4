// Loads, stores and atomics: which instructions reach each address space, on which processors.

// An address space. Spaces that have no memory in common never alias.
class AddressSpace<bits<8> id, int width, bits<4> reaches> {
  bits<8> number = id;
  int pointerBits = width;
  // Bit 0 is global memory, bit 1 the LDS, bit 2 scratch memory and bit 3 the GDS.
  bits<4> memories = reaches;
  bit hasScalarLoads = !eq(reaches, 0b0001);
  bit isConstant = false;
  // Otherwise zero is an address, and null is all ones.
  bit nullIsZero = !and(reaches, 1);
}
def : Table<"AddressSpace", "An address space of the IR">;
def AddressSpaceGeneric : AddressSpace<0, 64, 0b0111>;
def AddressSpaceGlobal : AddressSpace<1, 64, 0b0001>;
def AddressSpaceRegion : AddressSpace<2, 32, 0b1000>;
def AddressSpaceLocal : AddressSpace<3, 32, 0b0010>;
def AddressSpaceConstant : AddressSpace<4, 64, 0b0001> { let isConstant = true; }
def AddressSpacePrivate : AddressSpace<5, 32, 0b0100>;
// The low half of a constant pointer. The function's attributes give the high half.
def AddressSpaceShortConstant : AddressSpace<6, 32, 0b0001> { let isConstant = true; }
// From the lowest word: an offset and a buffer's descriptor; the descriptor alone; an offset, an index and a descriptor.
def AddressSpaceBuffer : AddressSpace<7, 160, 0b0001>;
def AddressSpaceDescriptor : AddressSpace<8, 128, 0b0001>;
def AddressSpaceStridedBuffer : AddressSpace<9, 192, 0b0001>;

// The first row that holds for a space is taken.
class AccessLimit<list<AddressSpace> among, When where, int bytes, bit twelve> {
  list<AddressSpace> spaces = among;
  When when = where;
  int widest = bytes;
  int widestScalar = 64;
  bit threeWords = twelve;
}
def : Table<"AccessLimit", "How many bytes one access can move">;
// The lanes' words are interleaved in the buffer.
def : AccessLimit<[AddressSpacePrivate], Lacking<FeatureArchitectedFlatScratch>, 4, false>;
def : AccessLimit<[AddressSpaceLocal], Before<GFX7>, 8, false>;
def : AccessLimit<[AddressSpaceLocal], Everywhere, 16, false>;
// No spaces stands for all.
def : AccessLimit<[], Before<GFX7>, 16, false>;
def : AccessLimit<[], Everywhere, 16, true>;

defvar GlobalSpaces = [AddressSpaceGlobal, AddressSpaceConstant];

// These take an access, and find the parts of its address. The last is an offset that fits in the instruction.
def scalarBaseAndIndex : Guard<[AnyType], [i64, i32, Number]>;
def vectorBase : Guard<[AnyType], [i64, Number]>;
def flatBase : Guard<[AnyType], [i64, Number]>;
// Also finds the last word of a descriptor for all of memory.
def bufferBases : Guard<[AnyType], [i64, i64, Number, Number]>;
def localBase : Guard<[AnyType], [i32, Number]>;
def privateBase : Guard<[AnyType], [i32, Number]>;
def privateConstant : Guard<[AnyType], [Number]>;
// For an access that is aligned only to a half or a quarter of its size. The offset counts in those parts.
def localHalves : Guard<[AnyType], [i32, Number]>;
def localQuarters : Guard<[AnyType], [i32, Number]>;
// These hold only for a load of aligned words that the kernel cannot have written.
def scalarLoadBase : Guard<[AnyType], [i64, Number]>;
def scalarLoadIndexed : Guard<[AnyType], [i64, i32, Number]>;
// The word that holds a byte or a short, and the bit at which that starts.
def scalarLoadWord : Guard<[AnyType], [i64, Number, Number]>;

// The descriptor of scratch memory.
def SCRATCH_DESCRIPTOR : ReservedRegisters<SGPR, ScratchDescriptorFirst, ScratchDescriptorSize>;

// One way to reach memory. An instruction's inputs are `before`, its data, and `after`.
class Route<string family, list<AddressSpace> among, dag guard, dag first, dag last, int rank, list<When> on = []> {
  string prefix = family # "_";
  list<int> spaces = !foreach(space, among, !cast<int>(space.number));
  Type pointer = !if(!eq(among[0].pointerBits, 64), i64, i32);
  dag finder = guard;
  dag before = first;
  dag after = last;
  int priority = rank;
  list<When> where = on;
}

defvar AtOffset = (OFFSET $offset);
class FlatRoute<list<AddressSpace> among, int rank, list<When> on = []>
    : Route<"FLAT", among, (flatBase $root, $base, $offset), (? $base), (? AtOffset), rank, on>;

// Global memory takes the first of these that the processor has. gfx6 has only the buffer, whatever
// `flat-for-global` says, and gfx8 only FLAT.
defvar GlobalRoutes = [
  Route<"GLOBAL", GlobalSpaces, (scalarBaseAndIndex $root, $base, $index, $offset),
        (? $index), (? $base, (FormSaddr), AtOffset), 4>,
  Route<"GLOBAL", GlobalSpaces, (vectorBase $root, $base, $offset), (? $base), (? (off), AtOffset), 3>,
  FlatRoute<GlobalSpaces, 2, [Having<FeatureFlatForGlobal>]>,
  Route<"BUFFER", GlobalSpaces, (bufferBases $root, $base, $index, $format, $offset),
        (?), (? $index, (v4i32 (build_vector $base, (i32 0), $format)), 0, (FormAddr64), AtOffset), 1,
        [Having<FeatureAddr64>]>,
  FlatRoute<GlobalSpaces # [AddressSpaceGeneric], 0>];

defvar PrivateSpace = [AddressSpacePrivate];
defvar PrivateRoutes = [
  Route<"SCRATCH", PrivateSpace, (privateConstant $root, $offset), (? (off)), (? (off), (FormOffset), AtOffset), 3,
        [Having<FeatureArchitectedFlatScratch>]>,
  Route<"SCRATCH", PrivateSpace, (privateBase $root, $base, $offset), (? $base), (? (off), AtOffset), 2,
        [Having<FeatureArchitectedFlatScratch>]>,
  Route<"BUFFER", PrivateSpace, (privateConstant $root, $offset), (?), (? (off), SCRATCH_DESCRIPTOR, 0, AtOffset), 1>,
  Route<"BUFFER", PrivateSpace, (privateBase $root, $base, $offset),
        (?), (? $base, SCRATCH_DESCRIPTOR, 0, (FormOffen), AtOffset), 0>];

def LocalRoute : Route<"DS", [AddressSpaceLocal], (localBase $root, $base, $offset), (? $base), (? AtOffset), 0>;

class Through<Route route, string name, dag data> {
  dag value = !setdagop(!con(route.before, data, route.after), !cast<Instruction>(route.prefix # name));
}

class AccessPat<Route route, int size, dag from, dag to, list<dag> more = []> : Pat<from, to, more # [route.finder]> {
  let spaces = route.spaces;
  let bytes = size;
  let priority = route.priority;
  let where = route.where;
}

class Sized<int bytes> : Words<!div(!add(bytes, 3), 4)>;

class LoadPat<Route route, string name, int size, bit signed = false>
    : AccessPat<route, size, (Sized<size>.type (load route.pointer:$address)), Through<route, name, (?)>.value> {
  let extendsSign = signed;
}
class StorePat<Route route, string name, int size>
    : AccessPat<route, size, (store route.pointer:$address, Sized<size>.type:$data),
                Through<route, name, (? $data)>.value>;

foreach route = GlobalRoutes # PrivateRoutes in {
  def : LoadPat<route, "LOAD_UBYTE", 1>;
  def : LoadPat<route, "LOAD_SBYTE", 1, true>;
  def : LoadPat<route, "LOAD_USHORT", 2>;
  def : LoadPat<route, "LOAD_SSHORT", 2, true>;
  def : StorePat<route, "STORE_BYTE", 1>;
  def : StorePat<route, "STORE_SHORT", 2>;
  foreach words = 1...4 in {
    defvar name = "DWORD" # !if(!eq(words, 1), "", "X" # words);
    def : LoadPat<route, "LOAD_" # name, !mul(words, 4)>;
    def : StorePat<route, "STORE_" # name, !mul(words, 4)>;
  }
}

foreach size = [1, 2] in {
  def : LoadPat<LocalRoute, "READ_U" # !mul(size, 8), size>;
  def : LoadPat<LocalRoute, "READ_I" # !mul(size, 8), size, true>;
}
foreach size = [4, 8, 12, 16] in
  def : LoadPat<LocalRoute, "READ_B" # !mul(size, 8), size>;
foreach size = [1, 2, 4, 8, 12, 16] in
  def : StorePat<LocalRoute, "WRITE_B" # !mul(size, 8), size>;

// An LDS access that is aligned only to half its size.
def LocalPairRoute : Route<"DS", [AddressSpaceLocal], (localHalves $root, $base, $first),
                           (? $base), (? (OFFSET0 $first), (OFFSET1 (add $first, 1))), 1>;
foreach half = [i32, i64] in {
  defvar size = !div(half.width, 4);
  def : LoadPat<LocalPairRoute, "READ2_B" # half.width, size>;
  def : AccessPat<LocalPairRoute, size, (store i32:$address, Sized<size>.type:$data),
                  Through<LocalPairRoute, "WRITE2_B" # half.width,
                          (? (half (extract_element $data, 0)), (half (extract_element $data, 1)))>.value>;
}

def LocalQuarterRoute : Route<"DS", [AddressSpaceLocal], (localQuarters $root, $base, $first), (?), (?), 1>;
class WordPair<Instruction op, int word, bit stores> {
  defvar data = !if(stores, (op (i32 (extract_element $data, word)), (i32 (extract_element $data, !add(word, 1)))), (op));
  dag value = !con((op $base), data, (op (OFFSET0 (add $first, word)), (OFFSET1 (add $first, !add(word, 1)))));
}
def : AccessPat<LocalQuarterRoute, 16, (v4i32 (load i32:$address)),
                (v4i32 (build_vector WordPair<DS_READ2_B32, 0, false>.value, WordPair<DS_READ2_B32, 2, false>.value))>;
def : AccessPat<LocalQuarterRoute, 16, (store i32:$address, v4i32:$data),
                (each WordPair<DS_WRITE2_B32, 0, true>.value, WordPair<DS_WRITE2_B32, 2, true>.value)>;

// Scalar loads.
def ScalarRoute : Route<"S", GlobalSpaces, (scalarLoadBase $root, $base, $offset), (? $base, $offset), (?), 0>;
defvar ScalarIndexed = (scalarLoadIndexed $root, $base, $index, $offset);
def ScalarIndexedRoute : Route<"S", GlobalSpaces, ScalarIndexed, (? $base, $index), (? (FormBoth), AtOffset), 2>;
def ScalarIndexOnlyRoute : Route<"S", GlobalSpaces, ScalarIndexed, (? $base, $index), (? (FormSoffset)), 1>;
foreach route = [ScalarRoute, ScalarIndexedRoute, ScalarIndexOnlyRoute] in
  foreach words = [1, 2, 3, 4, 8, 16] in
    def : LoadPat<route, "LOAD_DWORD" # !if(!eq(words, 1), "", "X" # words), !mul(words, 4)>;
let priority = -1 in
  def : AccessPat<ScalarRoute, 12, (v3i32 (load i64:$address)),
                  (v3i32 (build_vector (S_LOAD_DWORDX2 $base, $offset), (S_LOAD_DWORD $base, (add $offset, 8))))>;

let spaces = [!cast<int>(AddressSpaceConstant.number)] in
  foreach size = [1, 2] in
    foreach signed = [false, true] in
      let bytes = size, extendsSign = signed in
        def : Pat<(i32 (load i64:$address)),
                  !setdagop((? (S_LOAD_DWORD $base, $offset), (or $bit, !shl(size, 19))),
                            !if(signed, S_BFE_I32, S_BFE_U32)),
                  [(scalarLoadWord $root, $base, $offset, $bit)]>;

// Atomics. `data` are the instruction's inputs for the operands after the address.
multiclass AtomicPats<Route route, Type type, dag source, string plain, string returning, dag data> {
  defvar size = !div(type.width, 8);
  if !exists<Instruction>(route.prefix # plain) then
    def : AccessPat<route, size, source, Through<route, plain, data>.value, [(isUnused $root)]>;
  // A buffer's compare-and-swap returns its result in the low half of its data.
  def : AccessPat<route, size, source, (type (extract_element Through<route, returning, data>.value, 0))>;
}

multiclass Atomics<Operation op, string name, string local> {
  foreach type = [i32, i64] in {
    defvar wide = "ATOMIC_" # name # !if(!eq(type, i64), "_X2", "");
    foreach route = GlobalRoutes in
      defm : AtomicPats<route, type, (op i64:$address, type:$a), wide, wide # "_RTN", (? $a)>;
    defm : AtomicPats<LocalRoute, type, (op i32:$address, type:$a), local # type.width,
                      !subst("_", "_RTN_", local) # type.width, (? $a)>;
  }
}
defm : Atomics<atomic_xchg, "SWAP", "WRXCHG_B">;
defm : Atomics<atomic_add, "ADD", "ADD_U">;
defm : Atomics<atomic_sub, "SUB", "SUB_U">;
defm : Atomics<atomic_min, "SMIN", "MIN_I">;
defm : Atomics<atomic_max, "SMAX", "MAX_I">;
defm : Atomics<atomic_umin, "UMIN", "MIN_U">;
defm : Atomics<atomic_umax, "UMAX", "MAX_U">;
defm : Atomics<atomic_and, "AND", "AND_B">;
defm : Atomics<atomic_or, "OR", "OR_B">;
defm : Atomics<atomic_xor, "XOR", "XOR_B">;
defm : Atomics<atomic_uinc_wrap, "INC", "INC_U">;
defm : Atomics<atomic_udec_wrap, "DEC", "DEC_U">;
defm : AtomicPats<LocalRoute, f32, (atomic_fadd i32:$address, f32:$a), "ADD_F32", "ADD_RTN_F32", (? $a)>;

foreach type = [i32, i64] in {
  defvar wide = "ATOMIC_CMPSWAP" # !if(!eq(type, i64), "_X2", "");
  foreach route = GlobalRoutes in
    defm : AtomicPats<route, type, (atomic_cmpxchg i64:$address, type:$expected, $new), wide, wide # "_RTN",
                      (? (Sized<!div(type.width, 4)>.type (build_vector $new, $expected)))>;
  defvar source = (atomic_cmpxchg i32:$address, type:$expected, $new);
  defm : AtomicPats<LocalRoute, type, source, "CMPST_B" # type.width, "CMPST_RTN_B" # type.width, (? $expected, $new)>;
  defm : AtomicPats<LocalRoute, type, source, "CMPSTORE_B" # type.width, "CMPSTORE_RTN_B" # type.width,
                    (? $new, $expected)>;
}

// The last word of a buffer descriptor that covers all of memory: 32-bit data, and on HSA the IOMMU's translation.
class BufferFormat<int word> { int value = word; }
def : Table<"BufferFormat", "The last word of a descriptor for all of memory">;
def BufferFormatPlain : BufferFormat<0xf000>;
def BufferFormatHsa : BufferFormat<0x100f000>;
