//! The AMDGPU compiler: what it writes, and what that computes in the emulator.

mod address_spaces;
mod buffers;
mod calls;
mod control_flow;
mod division;
mod errors;
mod folding;
mod global_memory;
mod harness;
mod kernel_inputs;
mod lanes;
mod literals;
mod loop_breaks;
mod memory_model;
mod mode;
mod modules;
mod nesting;
mod notrap;
mod scratch;
mod traps;
