// An instruction that touches memory, other lanes or the program counter is emulated by a Rust method.

// A subclass is one method of the generated `Hooks` trait, and its fields are that method's constant arguments:
// a `bit`, an `int`, a `HookCase`, a `Type`, or an `Operation`, which is computed on the type in the field `type`.
class Hook<string name, list<string> takes = []> {
  string method = name;
  // The operands that the method looks for, by name. An instruction may lack some, but may not have others.
  list<string> operandNames = takes;
}

// A subclass is a Rust enum for hooks to take, and its records are the variants.
class HookCase;

// A mix-in for an integer instruction: what its first result is when it is told to saturate.
class Saturating<dag value> {
  dag saturated = value;
}
