//! Register budgets and occupancy.

use opsmith_amdgpu_isa::table::{Overreading, SgprLimits, SpecialSgprs, VgprLimits, WorkgroupLimits};
use opsmith_amdgpu_isa::{ISA, feature, reg};
use opsmith_mc::{Inst, Subtarget};

use crate::{Environment, Resources};

/// The most registers that a function may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Numbered SGPRs. There is room besides for VCC, FLAT_SCRATCH and XNACK_MASK.
    pub sgprs: u32,
    /// VGPRs.
    pub vgprs: u32,
    /// AGPRs, when all the VGPRs are in use.
    pub agprs: u32,
}

/// How many SGPRs the special registers take beyond the numbered ones.
pub(crate) fn special_sgprs(subtarget: &Subtarget, vcc: bool, flat_scratch: bool, xnack_mask: bool) -> u32 {
    let row = SpecialSgprs::of(subtarget);
    let uses = [(vcc, row.vcc), (flat_scratch, row.flat_scratch), (xnack_mask, row.xnack_mask)];
    uses.into_iter().filter_map(|(used, count)| used.then_some(count)).fold(row.always, u32::max)
}

/// VGPRs and AGPRs together, as the hardware allocates them.
pub(crate) fn vector_registers(subtarget: &Subtarget, vgprs: u32, agprs: u32) -> u32 {
    match VgprLimits::of(subtarget).accumulator_granule {
        Some(granule) if agprs > 0 => vgprs.max(1).next_multiple_of(granule) + agprs,
        _ => vgprs.max(agprs),
    }
}

/// Whether an instruction reads the VGPR after the last of `vgprs`, without naming it.
pub(crate) fn overreads(subtarget: &Subtarget, insts: &[Inst], vgprs: u32) -> bool {
    let last = reg::vgpr(vgprs.saturating_sub(1) as u16, 1);
    let starts_at_last = |inst: &Inst| inst.operands.get(ISA.def_count(inst.opcode)) == Some(&last.into());
    let fills_a_block = vgprs.is_multiple_of(VgprLimits::of(subtarget).granule);
    fills_a_block
        && Overreading::on(subtarget)
            .any(|row| insts.iter().any(|inst| row.instructions.contains(&inst.opcode) && starts_at_last(inst)))
}

/// The factor from the tables' VGPR counts, which are for waves of 64 lanes, to the subtarget's.
pub(crate) fn vgpr_scale(subtarget: &Subtarget) -> u32 {
    2 / u32::from(subtarget.lane_mask_size())
}

impl Environment {
    /// The registers that still let a workgroup of this size start, and `min_waves_per_eu` waves share a SIMD.
    pub fn budget(&self, max_workgroup_size: u32, min_waves_per_eu: Option<u32>) -> Budget {
        let subtarget = self.subtarget();
        let (scalar, vector) = (SgprLimits::of(subtarget), VgprLimits::of(subtarget));
        let needed = self.waves_per_workgroup(max_workgroup_size).div_ceil(WorkgroupLimits::of(subtarget).simds);
        // A request that the hardware cannot meet is ignored.
        let waves = min_waves_per_eu.filter(|&waves| waves <= vector.waves).map_or(needed, |waves| waves.max(needed));

        let share = |total: u32| (total / waves).saturating_sub(self.handler_sgprs()) / scalar.granule * scalar.granule;
        let per_wave = scalar.fixed_count.or(scalar.total.map(share)).unwrap_or(u32::MAX).min(scalar.per_wave);
        let sgprs = per_wave.saturating_sub(special_sgprs(subtarget, true, true, true)).min(scalar.addressable);

        let (total, granule) = (vector.total * vgpr_scale(subtarget), vector.granule * vgpr_scale(subtarget));
        let share = total / waves / granule * granule;
        let vgprs = share.min(vector.addressable);
        let agprs = match vector.accumulator_granule {
            _ if !subtarget.has(feature::MAI_INSTS) => 0,
            Some(_) => share - vgprs,
            None => vgprs,
        };
        Budget { sgprs, vgprs: vgprs - Overreading::on(subtarget).count().min(1) as u32, agprs }
    }

    /// How many waves of a kernel fit on a SIMD at once.
    pub fn occupancy(&self, resources: &Resources, max_workgroup_size: u32) -> u32 {
        let subtarget = self.subtarget();
        let (scalar, vector) = (SgprLimits::of(subtarget), VgprLimits::of(subtarget));
        let shared = WorkgroupLimits::of(subtarget);

        let sgprs = (self.sgpr_count(resources) + self.handler_sgprs()).max(1).next_multiple_of(scalar.granule);
        let by_sgprs = scalar.total.map_or(u32::MAX, |total| total / sgprs);
        let vgprs = vector_registers(subtarget, resources.vgprs, resources.agprs).max(1);
        let scale = vgpr_scale(subtarget);
        let by_vgprs = vector.total * scale / vgprs.next_multiple_of(vector.granule * scale);

        let waves = self.waves_per_workgroup(max_workgroup_size);
        let by_lds = shared.lds_bytes.checked_div(resources.lds_bytes.next_multiple_of(shared.lds_granule));
        // A workgroup of one wave needs no barrier.
        let by_barriers = if waves == 1 { u32::MAX } else { shared.barriers };
        let workgroups = (vector.waves * shared.simds / waves).min(by_barriers).min(by_lds.unwrap_or(u32::MAX));
        by_sgprs.min(by_vgprs).min((workgroups * waves).div_ceil(shared.simds)).clamp(1, vector.waves)
    }

    /// The most LDS that a workgroup can have, in bytes.
    pub fn lds_limit(&self) -> u32 {
        WorkgroupLimits::of(self.subtarget()).lds_per_workgroup
    }

    /// The SGPR count that a kernel reports: with the special registers, but without the trap handler's.
    pub(crate) fn sgpr_count(&self, resources: &Resources) -> u32 {
        let subtarget = self.subtarget();
        let special =
            special_sgprs(subtarget, resources.uses_vcc, resources.uses_flat_scratch, subtarget.has(feature::XNACK));
        SgprLimits::of(subtarget).fixed_count.unwrap_or(resources.sgprs + special)
    }

    fn handler_sgprs(&self) -> u32 {
        if self.subtarget().has(feature::TRAP_HANDLER) { SgprLimits::of(self.subtarget()).trap_handler } else { 0 }
    }

    fn waves_per_workgroup(&self, size: u32) -> u32 {
        size.max(1).div_ceil(self.wave_size())
    }
}
