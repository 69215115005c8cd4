// The operations that give a function its shape: its inputs, memory accesses, calls and branches.

// A pointer into one address space. Once types are lowered it is an integer, and patterns see it as one.
class PointerType<int space, int width> : IntegerType<width> {
  int addressSpace = space;
}
class PointerVariable : TypeVariable<true, false>;
def AnyPointer : PointerVariable;
def OtherPointer : PointerVariable;

// A leaf has no operands and is in no block.
class Leaf : Operation<AnyType, []>;
def constant : Leaf;
def undef : Leaf;
def argument : Leaf;
def global_address : Leaf;
// The address of a slot in the frame.
def alloca : Leaf;

let variadic = true in {
  def phi : Operation<AnyType, []>;
  let cost = 0 in
    def build_vector : Operation<AnyType, []>;
}
def extract_element : Operation<AnyType, [OtherType, AnyInt]>;
// The vector, the element, the index.
def insert_element : Operation<AnyType, [AnyType, OtherType, AnyInt]>;

// The offset counts bytes, and is as wide as the pointer.
def ptradd : Operation<AnyPointer, [AnyPointer, AnyInt]>;
def addrspacecast : Operation<AnyPointer, [OtherPointer]>;

// An access carries its address space, size, alignment and ordering. The address comes first.
class MemoryAccess<Type result, list<Type> operands> : Operation<result, operands> {
  let trapClass = MemoryTrap;
}

let readsMemory = true, cost = 3 in
  def load : MemoryAccess<AnyType, [AnyPointer]>;

let writesMemory = true in {
  def store : MemoryAccess<void, [AnyPointer, AnyType]>;
  // The byte, then the length.
  def memset : MemoryAccess<void, [AnyPointer, i8, AnyInt]>;
  // The source, then the length.
  let readsMemory = true in
    foreach name = ["memcpy", "memmove"] in
      def name : MemoryAccess<void, [AnyPointer, OtherPointer, AnyInt]>;
}

// Gives what the memory held before.
class Atomic<Type value, int count = 1> : MemoryAccess<value, [AnyPointer] # !listsplat(value, count)> {
  let readsMemory = true;
  let writesMemory = true;
  let uniformity = AlwaysDivergent;
}

def atomic_xchg : Atomic<AnyType>;
// The expected value, then the new one.
def atomic_cmpxchg : Atomic<AnyType, 2>;
foreach name = ["add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
                "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat"] in
  def "atomic_" # name : Atomic<AnyInt>;
foreach name = ["fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum"] in
  def "atomic_" # name : Atomic<AnyFloat>;

let readsMemory = true, writesMemory = true, hasSideEffects = true in {
  def fence : Operation<void, []>;
  // The callee, then the arguments.
  let variadic = true, convergent = true in
    def call : Operation<void, [AnyPointer]>;
}
// One of the values that a call returns. These follow their call directly.
def call_result : Operation<AnyType, [void]>;

// The last operation of a block. The block lists where it leads.
class Terminator<list<Type> operands> : Operation<void, operands> {
  let hasSideEffects = true;
}
def br : Terminator<[]>;
def br_if : Terminator<[i1]>;
let variadic = true in
  def ret : Terminator<[]>;
def unreachable : Terminator<[]>;
