//! What the dispatcher is told about a function: the contents of every kind of kernel header.

use opsmith_amdgpu_isa::bits::{CodeProperties, ComputePgmRsrc1, ComputePgmRsrc2, ComputePgmRsrc3};
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::{Directive, RegisterUse, ScratchLimits, SgprLimits, VgprLimits, WorkgroupLimits};
use opsmith_mc::Subtarget;

use crate::limits::{overreads, special_sgprs, vector_registers, vgpr_scale};
use crate::{Environment, Error, Function, FunctionKind, InputLayout, Os, Resources};

/// The unit of `inst_pref_size`.
const CACHE_LINE: usize = 128;

/// The fields that a descriptor and an `amd_kernel_code_t` have in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Program {
    pub rsrc1: ComputePgmRsrc1,
    pub rsrc2: ComputePgmRsrc2,
    pub rsrc3: ComputePgmRsrc3,
    pub properties: CodeProperties,
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
}

/// The value of each directive that describes a kernel's registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RegisterUses(pub [u32; RegisterUse::ALL.len()]);

impl RegisterUses {
    pub fn get(&self, which: RegisterUse) -> u32 {
        self.0[which as usize]
    }

    fn of(environment: &Environment, resources: &Resources) -> Self {
        let subtarget = environment.subtarget();
        // An assembler takes FLAT_SCRATCH to be in use where no directive can deny it, and our object must equal its.
        let deniable = Directive::on(subtarget).any(|line| line.describes == Some(RegisterUse::FlatScratch));
        let granule = VgprLimits::of(subtarget).accumulator_granule.unwrap_or(1);
        Self(std::array::from_fn(|index| match RegisterUse::ALL[index] {
            RegisterUse::Vgprs => vector_registers(subtarget, resources.vgprs, resources.agprs).max(1),
            RegisterUse::Sgprs => resources.sgprs,
            RegisterUse::AccumOffset => resources.vgprs.max(1).next_multiple_of(granule),
            RegisterUse::Vcc => resources.uses_vcc.into(),
            RegisterUse::FlatScratch => {
                (resources.uses_flat_scratch || (!deniable && environment.has_descriptors())).into()
            }
            RegisterUse::XnackMask => subtarget.has(feature::XNACK).into(),
        }))
    }
}

impl Program {
    /// The settings that follow from the subtarget alone.
    pub fn new(subtarget: &Subtarget) -> Self {
        let mut program = Self::default();
        if ComputePgmRsrc1::has_wgp_mode(subtarget) {
            program.rsrc1.set_wgp_mode(!subtarget.has(feature::CUMODE));
            program.rsrc1.set_memory_ordered(true);
            program.rsrc1.set_forward_progress(true);
            program.properties.set_wave32(subtarget.lane_mask_size() == 1);
        }
        if ComputePgmRsrc3::has_tg_split(subtarget) {
            program.rsrc3.set_tg_split(subtarget.has(feature::TGSPLIT));
        }
        program
    }

    /// Works out the numbers of register blocks. The error says which limit is passed.
    pub fn set_registers(&mut self, subtarget: &Subtarget, uses: &RegisterUses) -> Result<(), String> {
        let (scalar, vector) = (SgprLimits::of(subtarget), VgprLimits::of(subtarget));
        let blocks = |count: u32, granule: u32| count.max(1).div_ceil(granule) - 1;
        let within = |count: u32, most: u32, what: &str| {
            if count <= most {
                Ok(count)
            } else {
                Err(format!("{count} {what} are more than the {most} of {}", subtarget.name()))
            }
        };

        let most = if vector.accumulator_granule.is_some() { vector.total } else { vector.addressable };
        let vgprs = within(uses.get(RegisterUse::Vgprs), most, "VGPRs")?;
        let scale = if self.properties.wave32() { 2 } else { 1 };
        self.rsrc1.set_vgpr_blocks(blocks(vgprs, vector.encoding_granule * scale));
        if let Some(granule) = vector.accumulator_granule {
            let offset = uses.get(RegisterUse::AccumOffset);
            if offset == 0
                || !offset.is_multiple_of(granule)
                || offset > vgprs.max(1).next_multiple_of(granule).min(vector.addressable)
            {
                return Err(format!(
                    "the AGPRs must begin at a multiple of {granule} within the VGPR count, not at {offset}"
                ));
            }
            self.rsrc3.set_accum_offset(blocks(offset, granule));
        }

        let numbered = within(uses.get(RegisterUse::Sgprs), scalar.addressable, "SGPRs")?;
        if ComputePgmRsrc1::has_sgpr_blocks(subtarget) {
            let [vcc, flat, xnack] =
                [RegisterUse::Vcc, RegisterUse::FlatScratch, RegisterUse::XnackMask].map(|u| uses.get(u) != 0);
            let sgprs = numbered + special_sgprs(subtarget, vcc, flat, xnack);
            let sgprs = within(sgprs, scalar.per_wave, "SGPRs, with the special ones,")?;
            self.rsrc1.set_sgpr_blocks(blocks(scalar.fixed_count.unwrap_or(sgprs), scalar.encoding_granule));
        }
        Ok(())
    }

    /// The numbered SGPRs, VGPRs and AGPRs that the block counts grant.
    pub fn granted_registers(&self, subtarget: &Subtarget) -> [u32; 3] {
        let (scalar, vector) = (SgprLimits::of(subtarget), VgprLimits::of(subtarget));
        let counted = ComputePgmRsrc1::has_sgpr_blocks(subtarget);
        let sgprs = if counted { (self.rsrc1.sgpr_blocks() + 1) * scalar.encoding_granule } else { u32::MAX };
        let all = (self.rsrc1.vgpr_blocks() + 1) * vector.encoding_granule * vgpr_scale(subtarget);
        let [vgprs, agprs] = match vector.accumulator_granule {
            Some(granule) => {
                let vgprs = ((self.rsrc3.accum_offset() + 1) * granule).min(all);
                [vgprs, all - vgprs]
            }
            None => [all, if subtarget.has(feature::MAI_INSTS) { all } else { 0 }],
        };
        [sgprs.min(scalar.addressable), vgprs.min(vector.addressable), agprs.min(vector.addressable)]
    }
}

/// A function with all that is derived from its description.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub program: Program,
    pub uses: RegisterUses,
    /// The function's resources, raised to cover its inputs.
    pub resources: Resources,
    /// The counts that the metadata reports.
    pub sgprs: u32,
    pub vgprs: u32,
    /// A wave's scratch memory, in the hardware's blocks.
    pub scratch_blocks: u32,
}

impl Summary {
    /// `code_bytes` is only called on processors that prefetch a kernel's code.
    pub fn new(
        environment: &Environment,
        function: &Function,
        code_bytes: impl FnOnce() -> usize,
    ) -> Result<Self, Error> {
        let subtarget = environment.subtarget();
        let refuse = |problem: String| Error::in_function(&function.name, problem);
        let (mut program, mut resources) = (Program::new(subtarget), function.resources);
        function.mode.encode(subtarget, &mut program.rsrc1, &mut program.rsrc2);

        if function.kind == FunctionKind::Kernel {
            let layout = InputLayout::new(subtarget, function.inputs);
            layout.encode(&mut program.properties, &mut program.rsrc2);
            resources.sgprs = resources.sgprs.max(layout.sgprs());
            resources.vgprs = resources.vgprs.max(layout.vgprs());
        } else {
            program.rsrc2.set_user_sgprs(resources.argument_sgprs);
            resources.sgprs = resources.sgprs.max(resources.argument_sgprs);
        }
        resources.vgprs += u32::from(overreads(subtarget, &function.listing.insts, resources.vgprs));
        let uses = RegisterUses::of(environment, &resources);
        program.set_registers(subtarget, &uses).map_err(refuse)?;

        let handled = subtarget.has(feature::TRAP_HANDLER) && environment.trap_abi().sets_handler_bit;
        program.rsrc2.set_trap_handler(handled && ComputePgmRsrc2::has_trap_handler(subtarget));
        program.kernarg_bytes =
            function.arguments.segment_size().ok_or_else(|| refuse("the arguments are too large".into()))?;

        program.lds_bytes = resources.lds_bytes;
        if resources.lds_bytes > environment.lds_limit() {
            let (bytes, most) = (resources.lds_bytes, environment.lds_limit());
            return Err(refuse(format!("{bytes} bytes of LDS are more than the {most} of {}", subtarget.name())));
        }
        // On HSA the command processor fills this in, since a dispatch may add to it.
        if environment.os() != Os::Hsa {
            program.rsrc2.set_lds_blocks(resources.lds_bytes.div_ceil(WorkgroupLimits::of(subtarget).lds_granule));
        }

        let scratch = ScratchLimits::of(subtarget);
        let most = ((1 << scratch.size_bits) - 1) * scratch.granule / environment.wave_size();
        if resources.scratch_bytes > most {
            let bytes = resources.scratch_bytes;
            return Err(refuse(format!(
                "{bytes} bytes of private memory are more than the {most} of {}",
                subtarget.name()
            )));
        }
        program.scratch_bytes = resources.scratch_bytes;
        program.rsrc2.set_scratch(program.rsrc2.scratch() || resources.scratch_bytes > 0);

        let lines = || code_bytes().div_ceil(CACHE_LINE).try_into().unwrap_or(u32::MAX);
        if ComputePgmRsrc3::has_prefetch_lines(subtarget) {
            program.rsrc3.set_prefetch_lines(lines().min(ComputePgmRsrc3(u32::MAX).prefetch_lines()));
        } else if ComputePgmRsrc3::has_wide_prefetch_lines(subtarget) {
            program.rsrc3.set_wide_prefetch_lines(lines().min(ComputePgmRsrc3(u32::MAX).wide_prefetch_lines()));
        }

        Ok(Self {
            program,
            uses,
            resources,
            sgprs: environment.sgpr_count(&resources),
            vgprs: vector_registers(subtarget, resources.vgprs, resources.agprs),
            scratch_blocks: (resources.scratch_bytes * environment.wave_size()).div_ceil(scratch.granule),
        })
    }
}
