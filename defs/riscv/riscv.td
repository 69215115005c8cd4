// 64-bit RISC-V: RV64I, with M, Zba and Zbb as features. This is the top file.

include "core/core.td"
include "core/cpu.td"

include "riscv/processors.td"
include "riscv/registers.td"
include "riscv/formats.td"
include "riscv/base.td"
include "riscv/multiply.td"
include "riscv/bits.td"
include "riscv/assembly.td"
include "riscv/lowering.td"
