// The types of values, as operations, meanings and patterns name them.

class Type<int size> {
  int width = size;
}

class IntegerType<int size> : Type<size>;
class FloatType<int size> : Type<size>;

// Element 0 is in the lowest bits.
class VectorType<int length, Type of> : Type<!mul(length, of.width)> {
  int count = length;
  Type element = of;
}

def i1 : IntegerType<1>;
def i8 : IntegerType<8>;
def i16 : IntegerType<16>;
def i32 : IntegerType<32>;
def i64 : IntegerType<64>;

def f16 : FloatType<16>;
def bf16 : FloatType<16>;
def f32 : FloatType<32>;
def f64 : FloatType<64>;

foreach length = [2, 3, 4, 8, 16, 32] in
  foreach element = [i16, i32, f16, bf16, f32, f64] in
    def "v" # length # element : VectorType<length, element>;

// In an operation's signature, a variable stands for the same type wherever it occurs.
// It also stands for a vector of such types, on which the operation works element by element.
class TypeVariable<bit integers, bit floats> : Type<0> {
  bit takesIntegers = integers;
  bit takesFloats = floats;
}

def AnyType : TypeVariable<true, true>;
def OtherType : TypeVariable<true, true>;
def AnyInt : TypeVariable<true, false>;
def OtherInt : TypeVariable<true, false>;
def AnyFloat : TypeVariable<false, true>;
def OtherFloat : TypeVariable<false, true>;

// The result of an operation that has none.
def void : Type<0>;
