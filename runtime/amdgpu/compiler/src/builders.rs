//! What `mir!` expands to: each opcode with its number of operands. Also the maps between related opcodes.
#![allow(dead_code, unused_imports)]

pub use opsmith_amdgpu_isa::modifier;
use opsmith_amdgpu_isa::op;
use opsmith_engine::mir::Shape;
use opsmith_mc::Opcode;

opsmith_macros::include_target!(builders);
