//! What the scheduler needs to know of GCN.

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::table::AddressSpace::{Global, Local, Private};
use opsmith_amdgpu_isa::table::Event;
use opsmith_amdgpu_isa::{flag, modifier, reg};
use opsmith_engine::mir::{Inst, Operand};
use opsmith_engine::schedule::{Kind, Model};
use opsmith_mc::{Flag, Isa, Reg, RegisterFile, Subtarget};

use super::Abi;
use super::registers::{DESCRIPTOR, FREE_VGPRS};

/// The registers left unspent, for what alignment and moves waste.
const MARGIN: u32 = 12;

pub(super) struct Latencies {
    isa: &'static Isa,
    sgprs: u32,
    vgprs: u32,
    /// What a generic pointer may reach.
    flat: u8,
}

impl Latencies {
    pub(super) fn new(subtarget: &Subtarget, abi: &Abi) -> Self {
        let flat = Global.memories
            | if abi.flat_reaches_lds { Local.memories } else { 0 }
            | if abi.flat_scratch { Private.memories } else { 0 };
        Self { isa: subtarget.isa(), sgprs: abi.budget.sgprs, vgprs: abi.budget.vgprs, flat }
    }

    fn memories(&self, inst: &Inst) -> u8 {
        let is = |flag| self.isa.is(inst.opcode, flag);
        match () {
            // A scalar load is only ever of memory that the kernel does not write.
            () if is(flag::SMEM) || !is(Flag::MAY_LOAD) && !is(Flag::MAY_STORE) => 0,
            () if is(flag::LDS) => Local.memories,
            () if is(flag::SCRATCH) || inst.operands.contains(&Operand::Read(DESCRIPTOR)) => Private.memories,
            () if is(flag::FLAT) && !is(flag::GLOBAL) => self.flat,
            () => Global.memories,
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
            () if is(flag::SMEM) => Event::ScalarAccess.cycles,
            () if is(flag::LDS) => Event::LdsAccess.cycles,
            () if is(Flag::MAY_LOAD) || is(Flag::MAY_STORE) => Event::VectorAccess.cycles,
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
