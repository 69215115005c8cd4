// Facts that are neither instructions nor patterns: tables of records, and the bit fields of words.

// An int field of a table's rows that holds a value of an Enum.
class EnumField<string name_, Enum type_> {
  string name = name_;
  Enum type = type_;
}

// Turns the records of the class `rowClass` into Rust, in the order in which they are defined.
//
// If every row has a name, `rowClass` becomes an enum with a variant for each, named without
// `prefix`, that dereferences to its fields. Otherwise it becomes a struct. Either way `ALL` lists the
// rows, and if they have a field `When when`, `on(subtarget)` lists those that hold.
// If one holds Everywhere, `of(subtarget)` gives the first.
//
//   bit        bool                    list<T>   &[T]
//   bits<N>    u8, u16, u32 or u64     string    &str
//   int        u32, or i64 if `signed` names the field
//   a record   its Opcode, Reg, Feature, Modifier, When or the like, or a row of another table
//
// A field that some row leaves unset is an Option.
class Table<string rowClass_, string summary_> {
  string rowClass = rowClass_;
  string summary = summary_;
  string prefix = rowClass_;
  list<string> signed = [];
  list<EnumField> enums = [];
}

// A word made of bit fields. It becomes a Rust newtype with `x()`, `set_x()` and `has_x(subtarget)`
// for each BitField named `prefix` + X. A field of one bit is a bool.
class BitFields<int size_, string prefix_, string summary_> {
  int size = size_;
  string prefix = prefix_;
  string summary = summary_;
}

// Bits `high` down to `low`, as a manual writes them. Two fields may overlap only if they never hold together.
class BitField<BitFields word_, int high_, int low_, When when_ = Everywhere> {
  BitFields word = word_;
  int high = high_;
  int low = low_;
  When when = when_;
}
