//! A fast compiler from LLVM IR to AMD GPU code, generated from TableGen.

pub use opsmith_tablegen as tablegen;
