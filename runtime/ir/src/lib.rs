//! An SSA IR, its LLVM IR reader and target-independent passes.
