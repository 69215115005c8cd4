//! What the scheduler needs to know of GCN.

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::{flag, modifier, reg};
use opsmith_engine::mir::{Inst, Operand};
use opsmith_engine::schedule::{Kind, Model};
use opsmith_mc::{Flag, Isa, Reg, RegisterFile, Subtarget};

use super::Abi;
use super::registers::{DESCRIPTOR, FREE_VGPRS};

/// Typical cycles from a load to its result.
const VECTOR_LATENCY: u32 = 400;
const SCALAR_LATENCY: u32 = 200;
const LDS_LATENCY: u32 = 64;

/// The registers left unspent, for what alignment and moves waste.
const MARGIN: u32 = 12;

/// The memories that an instruction may reach, a bit each.
const GLOBAL: u8 = 1;
const LOCAL: u8 = 2;
const PRIVATE: u8 = 4;

pub(super) struct Latencies {
    isa: &'static Isa,
    sgprs: u32,
    vgprs: u32,
    /// What a generic pointer may reach.
    flat: u8,
}

impl Latencies {
    pub(super) fn new(subtarget: &Subtarget, abi: &Abi) -> Self {
        let flat = GLOBAL | if abi.flat_reaches_lds { LOCAL } else { 0 } | if abi.flat_scratch { PRIVATE } else { 0 };
        Self { isa: subtarget.isa(), sgprs: abi.budget.sgprs, vgprs: abi.budget.vgprs, flat }
    }

    fn memories(&self, inst: &Inst) -> u8 {
        let is = |flag| self.isa.is(inst.opcode, flag);
        match () {
            // A scalar load is only ever of memory that the kernel does not write.
            () if is(flag::SMEM) || !is(Flag::MAY_LOAD) && !is(Flag::MAY_STORE) => 0,
            () if is(flag::LDS) => LOCAL,
            () if is(flag::SCRATCH) || inst.operands.contains(&Operand::Read(DESCRIPTOR)) => PRIVATE,
            () if is(flag::FLAT) && !is(flag::GLOBAL) => self.flat,
            () => GLOBAL,
        }
    }
}

impl Model for Latencies {
    #[inline]
    fn kind(&self, inst: &Inst) -> Kind {
        let is = |flag| self.isa.is(inst.opcode, flag);
        let latency = match () {
            () if is(Flag::HAS_SIDE_EFFECTS) => return Kind::Barrier,
            () if is(flag::VALU) || inst.is_move() => return Kind::Pure,
            () if is(flag::SMEM) => SCALAR_LATENCY,
            () if is(flag::LDS) => LDS_LATENCY,
            () if is(Flag::MAY_LOAD) || is(Flag::MAY_STORE) => VECTOR_LATENCY,
            () if inst.operands.first().is_some_and(|first| first.is_def())
                || !self.isa.implicit_defs(inst.opcode).is_empty() =>
            {
                return Kind::Pure;
            }
            () => return Kind::Barrier,
        };
        // A load that bypasses a cache is volatile or atomic.
        let bypasses = [modifier::GLC, modifier::DLC, modifier::SYSTEM_COHERENT, modifier::SCOPE];
        let is_ordered = is(Flag::MAY_STORE) || bypasses.iter().any(|&modifier| inst.modifiers.has(modifier));
        if is_ordered { Kind::Store(latency) } else { Kind::Load(latency) }
    }

    fn may_alias(&self, load: &Inst, store: &Inst) -> bool {
        self.memories(load) & self.memories(store) != 0
    }

    fn flag(&self) -> Option<Reg> {
        Some(reg::SCC)
    }

    fn limit(&self, file: RegisterFile, pressure: u32) -> u32 {
        match file {
            VGPR => (pressure + pressure / 4)
                .max(u32::from(FREE_VGPRS) - 2)
                .min(self.vgprs.saturating_sub(MARGIN).max(pressure)),
            _ => self.sgprs.saturating_sub(MARGIN),
        }
    }
}
