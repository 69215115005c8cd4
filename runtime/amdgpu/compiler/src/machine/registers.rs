//! Which registers the allocator gets, and which are kept for spills, copies and long branches.
//!
//! The kept ones are taken off the top of the budget beforehand, and chosen afterwards just above those in use, so a
//! function pays only for those that it touches.

use std::ops::Range;

use opsmith_amdgpu_isa::file::{AGPR, SGPR, VGPR};
use opsmith_amdgpu_isa::table::{CallerSaved, CallingConvention, ScratchSgprs};
use opsmith_amdgpu_isa::{ISA, feature, flag, form, op, reg};
use opsmith_amdgpu_object::{Environment, FunctionKind, InputLayout, Resources, ScratchSource};
use opsmith_engine::mir::{Bank, Function, Inst, Operand, Pressure, VRegInfo};
use opsmith_engine::regalloc::{self, Budget};
use opsmith_macros::mir;
use opsmith_mc::{Listing, Reg, RegisterFile, Subtarget};

use super::inputs::at_entry;
use super::scratch::scratch_inputs;
use super::{Abi, Driver, Error, matrix};

/// Where selected code expects the scratch descriptor, and where the hardware puts it.
pub(super) const DESCRIPTOR: Reg = reg::sgpr(ScratchSgprs::ALL[0].descriptor, ScratchSgprs::ALL[0].descriptor_size);
/// Two for a copy or a swap between spill slots, and one for a distant slot's address.
const VECTOR_TEMPS: u32 = 3;
/// Up to this many VGPRs cost no occupancy on any processor.
pub(super) const FREE_VGPRS: u16 = 24;
const WORD_BYTES: u32 = 4;

pub(super) struct Registers<'a> {
    env: &'a Environment,
    abi: Abi<'a>,
    frame_bytes: u32,
    /// Whether the code names the scratch descriptor, even if only for an empty frame.
    names_descriptor: bool,
    /// Whether an instruction, such as a trap, wants something else in the descriptor's registers.
    displaces_descriptor: bool,
    /// The end of the SGPRs that a shader's arguments and results are in.
    fixed_sgprs: u16,
    reserves_descriptor: bool,
    lane_vgprs: u32,
    /// Whether there may be too many spilled SGPRs for the lanes of VGPRs, so that the rest go to memory.
    overflows_lanes: bool,
    has_agprs: bool,
    spills_vectors: bool,
    /// How many AGPRs stand in for the first spill slots of VGPRs.
    spill_agprs: u32,
    spills_to_memory: bool,
}

/// The registers and memory that lowering may use.
#[derive(Clone, Debug)]
pub(super) struct Places {
    pub kind: FunctionKind,
    pub scratch: ScratchSource,
    pub descriptor: Reg,
    pub driver: Driver,
    /// An aligned pair of SGPRs. If SGPRs are spilled to memory, the next pair is free too.
    pub scalar_temp: Reg,
    pub vector_temps: Vec<Reg>,
    /// The VGPRs in whose lanes SGPRs are spilled.
    pub lane_vgprs: Vec<Reg>,
    /// The VGPRs whose inactive lanes a callable function writes, and so must save for its caller.
    pub whole_wave_vgprs: Vec<Reg>,
    pub scalar_slots: Range<u16>,
    /// The slots of VGPRs that are AGPRs, from `a0` on, and the slots in memory.
    pub accumulator_slots: Range<u16>,
    pub memory_slots: Range<u16>,
    /// The offset in the frame of the spilled VGPRs.
    pub spill_offset: u32,
    /// That of the SGPRs for which `lane_vgprs` have no room.
    pub lanes_offset: u32,
    /// That of the caller's `whole_wave_vgprs`.
    pub saved_offset: u32,
    pub frame_bytes: u32,
    pub uses_scratch: bool,
    pub flat_scratch: bool,
}

impl<'a> Registers<'a> {
    /// Looks over a function: gives frame slots their addresses, and marks the hints and constraints that the tables
    /// do not have.
    pub(super) fn survey(function: &mut Function, abi: &Abi<'a>, env: &'a Environment) -> Result<Self, Error> {
        let subtarget = env.subtarget();
        let mut registers = Self {
            env,
            abi: *abi,
            frame_bytes: function.frame.size,
            names_descriptor: false,
            displaces_descriptor: false,
            fixed_sgprs: abi.driver.argument_sgprs as u16,
            reserves_descriptor: false,
            lane_vgprs: 0,
            overflows_lanes: false,
            has_agprs: false,
            spills_vectors: false,
            spill_agprs: 0,
            spills_to_memory: false,
        };
        let (mut slots, mut has_products) = (Vec::new(), false);
        let Function { blocks, vregs, .. } = function;
        for block in blocks {
            for insts in [&mut block.phis, &mut block.body, &mut block.tail] {
                for inst in insts {
                    has_products |= constrain_results(inst, vregs, subtarget);
                    for operand in inst.operands.iter_mut().filter(|operand| is_placed(operand)) {
                        registers.note_placed(operand, &mut slots);
                    }
                }
            }
        }
        if has_products {
            matrix::move_sums_to_agprs(function, subtarget);
        }
        registers.has_agprs = function.vregs.iter().any(|info| info.class.file == AGPR);
        if !slots.is_empty() {
            registers.address_slots(function, slots)?;
        }
        Ok(registers)
    }

    fn note_placed(&mut self, operand: &mut Operand, slots: &mut Vec<u32>) {
        match *operand {
            Operand::Def(v) | Operand::Use(v) => {
                self.displaces_descriptor |= DESCRIPTOR.units().contains(&v.unit);
                if ISA.file(SGPR).contains(Reg::new(v.unit, 1)) {
                    self.fixed_sgprs = self.fixed_sgprs.max(v.unit - ISA.file(SGPR).first + 1);
                }
            }
            Operand::Write(reg) => self.displaces_descriptor |= reg.overlaps(DESCRIPTOR),
            Operand::Read(reg) => self.names_descriptor |= reg == DESCRIPTOR,
            Operand::Slot(offset) if self.abi.kind == FunctionKind::Callable => slots.push(offset),
            Operand::Slot(offset) => *operand = Operand::Imm(offset.into()),
            _ => {}
        }
    }

    /// Computes each slot's address from the stack pointer, at the top of a callable function.
    fn address_slots(&mut self, function: &mut Function, mut offsets: Vec<u32>) -> Result<(), Error> {
        let subtarget = self.env.subtarget();
        let convention = CallingConvention::of(subtarget);
        let padding = function.frame.align.saturating_sub(convention.stack_alignment);
        self.frame_bytes = self.frame_bytes.checked_add(padding).ok_or(Error::FrameTooLarge)?;
        offsets.sort_unstable();
        offsets.dedup();
        let addresses: Vec<_> = at_entry(function, subtarget, |b| {
            let mut base = Operand::from(reg::sgpr(convention.stack_pointer, 1));
            // Where scratch is a buffer, the stack pointer counts the bytes of all lanes.
            if !subtarget.has(feature::ARCHITECTED_FLAT_SCRATCH) {
                base = mir!(b, S_LSHR_B32 base, self.env.wave_size().ilog2()).into();
            }
            if padding != 0 {
                let align = b.function.frame.align;
                let raised = mir!(b, S_ADD_I32 base, align - 1);
                base = mir!(b, S_AND_B32 raised, !(align - 1)).into();
            }
            offsets.iter().map(|&offset| mir!(b, S_ADD_I32 base, offset)).collect()
        });
        for operand in
            function.blocks.iter_mut().flat_map(|block| block.insts_mut()).flat_map(|inst| &mut inst.operands)
        {
            if let Operand::Slot(offset) = *operand {
                *operand = addresses[offsets.partition_point(|&other| other < offset)].into();
            }
        }
        Ok(())
    }

    fn scratch_source(&self) -> ScratchSource {
        self.env.scratch_source(self.abi.kind)
    }

    pub(super) fn needs_scratch(&self) -> bool {
        self.frame_bytes != 0 || self.names_descriptor || self.spills_to_memory || self.keeps_lanes_in_memory()
    }

    fn keeps_lanes_in_memory(&self) -> bool {
        self.overflows_lanes || self.abi.kind == FunctionKind::Callable && self.lane_vgprs != 0
    }

    fn scalar_temps(&self) -> u32 {
        if self.overflows_lanes { 4 } else { 2 }
    }

    fn most_lane_vgprs(&self) -> u32 {
        self.runs(VGPR).iter().map(|run| run.len() as u32).sum::<u32>() / 2
    }

    fn needs_vector_temps(&self) -> bool {
        self.spills_vectors || self.has_agprs || self.keeps_lanes_in_memory()
    }

    /// The runs of `file` that the function may write, by their numbers.
    fn runs(&self, file: RegisterFile) -> Vec<Range<u16>> {
        let limit = match file {
            SGPR => self.abi.budget.sgprs & !1,
            VGPR => self.abi.budget.vgprs,
            _ => self.abi.budget.agprs,
        } as u16;
        let mut runs = Vec::new();
        if self.abi.kind == FunctionKind::Callable {
            let rows = CallerSaved::ALL.iter().filter(|row| row.file == file);
            runs.extend(rows.map(|row| row.first..limit.min(row.last + 1)).filter(|run| !run.is_empty()));
        } else {
            runs.push(0..limit);
        }
        if file == SGPR && self.reserves_descriptor {
            let descriptor = self.descriptor();
            let pieces =
                |run: Range<u16>| [run.start..run.end.min(descriptor.unit), run.start.max(descriptor.end())..run.end];
            runs = runs.into_iter().flat_map(pieces).filter(|run| !run.is_empty()).collect();
        }
        runs
    }

    /// The descriptor moves above any inputs and arguments if its usual registers are wanted.
    fn descriptor(&self) -> Reg {
        let convention = CallingConvention::of(self.env.subtarget());
        let first = match self.abi.kind {
            _ if !self.displaces_descriptor && self.scratch_source() == ScratchSource::UserSgprs => return DESCRIPTOR,
            FunctionKind::Callable => convention.displaced_in_callee,
            FunctionKind::Kernel => convention.displaced_descriptor,
            FunctionKind::Shader(_) => {
                let inputs = scratch_inputs(self.abi.kind, self.env.subtarget());
                let last = self.fixed_sgprs.max(inputs.table).max(inputs.wave_offset.unwrap_or(0));
                (last + 1).next_multiple_of(DESCRIPTOR.size.into())
            }
        };
        reg::sgpr(first, DESCRIPTOR.size)
    }

    fn budget(&self) -> Budget {
        let subtarget = self.env.subtarget();
        let mut budget = Budget::new(subtarget);
        let vector_temps = if self.needs_vector_temps() { VECTOR_TEMPS } else { 0 };
        for (file, mut kept) in [(SGPR, self.scalar_temps()), (VGPR, self.lane_vgprs + vector_temps), (AGPR, 0)] {
            for run in self.runs(file).into_iter().rev() {
                let taken = kept.min(run.len() as u32);
                budget.allow(file, run.start..run.end - taken as u16);
                kept -= taken;
            }
        }
        budget.allow_on_request(reg::VCC);
        budget.prefer_at_most(VGPR, FREE_VGPRS);
        budget
    }

    /// The budget for spilling SGPRs, which must allow for the descriptor before it is known whether VGPRs spill.
    pub(super) fn scalar_budget(&mut self, pressure: Pressure) -> Budget {
        let scalars = pressure[Bank::registers(SGPR)] * 2 + pressure[Bank::slots(SGPR)];
        let lane_vgprs = scalars.div_ceil(2 * self.env.wave_size()) * 2;
        self.overflows_lanes = lane_vgprs > self.most_lane_vgprs();
        let vgprs = self.budget().capacity(VGPR);
        let may_spill = self.has_agprs
            || pressure[Bank::slots(VGPR)] != 0
            || pressure[Bank::registers(VGPR)] + lane_vgprs + 2 * VECTOR_TEMPS > vgprs;
        self.reserves_descriptor = self.scratch_source() != ScratchSource::Architected
            && (self.needs_scratch() || may_spill || self.abi.kind == FunctionKind::Callable);
        self.budget()
    }

    /// The budget for spilling VGPRs, less those that hold spilled SGPRs.
    pub(super) fn vector_budget(&mut self, pressure: Pressure) -> Budget {
        self.lane_vgprs = pressure[Bank::slots(SGPR)].div_ceil(self.env.wave_size());
        self.overflows_lanes &= self.lane_vgprs > self.most_lane_vgprs();
        if self.overflows_lanes {
            self.lane_vgprs = self.most_lane_vgprs();
        }
        let budget = self.budget();
        self.spills_vectors =
            pressure[Bank::registers(VGPR)] > budget.capacity(VGPR) || pressure[Bank::slots(VGPR)] != 0;
        if self.spills_vectors { self.budget() } else { budget }
    }

    pub(super) fn final_budget(&mut self, pressure: Pressure) -> Result<Budget, Error> {
        let [vgpr_slots, agpr_slots] = [VGPR, AGPR].map(|file| pressure[Bank::slots(file)]);
        let mut budget = self.budget();
        let idle_agprs = if self.has_agprs { 0 } else { budget.range(Bank::registers(AGPR)).len() as u32 };
        self.spills_to_memory = vgpr_slots > idle_agprs || agpr_slots != 0;
        // Spare slots save shuffling, and cost nothing unless they are used.
        let ample = |slots: u32| slots + slots / 2;
        let vgpr_slots = if self.spills_to_memory { ample(vgpr_slots) } else { ample(vgpr_slots).min(idle_agprs) };
        self.spill_agprs = vgpr_slots.min(idle_agprs);
        let has_flat = matches!(self.scratch_source(), ScratchSource::UserSgprs | ScratchSource::Architected);
        if self.needs_scratch() && self.abi.flat_scratch && !has_flat {
            return Err(Error::NoFlatScratch);
        }
        let has_descriptor = self.reserves_descriptor || self.scratch_source() == ScratchSource::Architected;
        if self.needs_scratch() && !has_descriptor {
            return Err(regalloc::Error::OutOfRegisters(ISA.file(VGPR).name).into());
        }
        let fits = budget.allow_slots(SGPR, pressure[Bank::slots(SGPR)].next_multiple_of(self.env.wave_size()))
            && budget.allow_slots(VGPR, vgpr_slots)
            && budget.allow_slots(AGPR, ample(agpr_slots));
        if fits { Ok(budget) } else { Err(Error::FrameTooLarge) }
    }

    /// Chooses the kept registers, and lays out the frame.
    pub(super) fn finish(&self, budget: &Budget, used: Pressure) -> Result<Places, Error> {
        let isa = self.env.subtarget().isa();
        let spare = |file| {
            self.runs(file)
                .into_iter()
                .flatten()
                .filter(move |&number| u32::from(number) >= used[Bank::registers(file)])
        };
        let has_room = |first: u16| spare(SGPR).any(|number| number == first + self.scalar_temps() as u16 - 2);
        let scalar_temp = spare(SGPR).find(|&number| number % 2 == 0 && has_room(number));
        let scalar_temp = scalar_temp.ok_or(regalloc::Error::OutOfRegisters(isa.file(SGPR).name))?;
        let rows = used[Bank::slots(SGPR)].div_ceil(self.env.wave_size());
        let lanes = rows.min(self.lane_vgprs) as usize;
        let temps = if self.needs_vector_temps() { VECTOR_TEMPS as usize } else { 0 };
        let mut lane_vgprs: Vec<_> = spare(VGPR).map(|number| reg::vgpr(number, 1)).take(lanes + temps).collect();
        if lane_vgprs.len() < lanes + temps {
            return Err(regalloc::Error::OutOfRegisters(isa.file(VGPR).name).into());
        }
        let vector_temps = lane_vgprs.split_off(lanes);
        let stored_rows = rows - lanes as u32;
        let mut whole_wave_vgprs = Vec::new();
        if self.abi.kind == FunctionKind::Callable {
            whole_wave_vgprs.extend(lane_vgprs.iter().chain(vector_temps.iter().filter(|_| stored_rows != 0)));
        }
        let saved = stored_rows + whole_wave_vgprs.len() as u32;
        let lanes_offset = self.frame_bytes.checked_next_multiple_of(WORD_BYTES).ok_or(Error::FrameTooLarge)?;
        let first_slot = budget.range(Bank::slots(VGPR)).start;
        let accumulator_slots = first_slot..first_slot + self.spill_agprs as u16;
        let last_used = Bank::slots(if used[Bank::slots(AGPR)] == 0 { VGPR } else { AGPR });
        let memory_slots = accumulator_slots.end..budget.range(last_used).start + used[last_used] as u16;
        let frame_bytes =
            lanes_offset.checked_add((saved + memory_slots.len() as u32) * WORD_BYTES).ok_or(Error::FrameTooLarge)?;
        Ok(Places {
            kind: self.abi.kind,
            scratch: self.scratch_source(),
            descriptor: self.descriptor(),
            driver: self.abi.driver,
            scalar_temp: reg::sgpr(scalar_temp, 2),
            vector_temps,
            lane_vgprs,
            whole_wave_vgprs,
            scalar_slots: budget.range(Bank::slots(SGPR)),
            accumulator_slots,
            memory_slots,
            spill_offset: lanes_offset + saved * WORD_BYTES,
            lanes_offset,
            saved_offset: lanes_offset + stored_rows * WORD_BYTES,
            frame_bytes,
            uses_scratch: self.needs_scratch(),
            flat_scratch: self.needs_scratch() && self.abi.flat_scratch,
        })
    }
}

/// Whether an operand names its own register or place in the frame.
#[inline]
fn is_placed(operand: &Operand) -> bool {
    match operand {
        Operand::Def(v) | Operand::Use(v) => v.is_fixed(),
        other => matches!(other, Operand::Read(_) | Operand::Write(_) | Operand::Slot(_)),
    }
}

/// Keeps results off their sources where they must be, and draws to VCC a mask that a short form could write there.
/// Returns whether it is a matrix product.
#[inline]
fn constrain_results(inst: &mut Inst, vregs: &mut [VRegInfo], subtarget: &Subtarget) -> bool {
    let keeps_sources = must_keep_sources(inst, subtarget);
    let is_valu = ISA.is(inst.opcode, flag::VALU);
    for (operand, info) in inst.operands.iter_mut().zip(ISA.operands(inst.opcode)) {
        let Operand::Def(result) = operand else { break };
        result.early_clobber |= keeps_sources;
        if is_valu && info.is_lane_mask() && !result.is_fixed() && subtarget.supports_form(inst.opcode, form::E32) {
            vregs[result.reg.index()].hint.get_or_insert(reg::VCC.unit);
        }
    }
    let is_product = matrix::is_product(inst);
    if is_product {
        matrix::constrain(inst);
    }
    is_product
}

/// Whether an instruction's results must not overlap its sources on this processor.
fn must_keep_sources(inst: &Inst, subtarget: &Subtarget) -> bool {
    // After a page fault a load is run again, though some of its words may have arrived.
    subtarget.has(feature::XNACK) && subtarget.isa().is(inst.opcode, flag::SMEM)
        || subtarget.has(feature::MAD_INTRA_FWD_BUG) && matches!(inst.opcode, op::V_MAD_U64_U32 | op::V_MAD_I64_I32)
}

impl Places {
    /// Counts the registers that the final code names.
    pub(super) fn resources(
        &self,
        listing: &Listing,
        subtarget: &Subtarget,
        layout: Option<&InputLayout>,
    ) -> Resources {
        let isa = subtarget.isa();
        let mut resources = Resources {
            sgprs: layout.map_or(0, InputLayout::sgprs),
            vgprs: layout.map_or(0, InputLayout::vgprs),
            uses_flat_scratch: self.flat_scratch && self.scratch == ScratchSource::UserSgprs,
            scratch_bytes: self.frame_bytes,
            ..Resources::default()
        };
        // Whether a register ends in each unit.
        let (mut ends, mut seen) = (vec![false; isa.unit_count()], vec![false; isa.opcodes().len()]);
        for inst in &listing.insts {
            let mut mark = |reg: Reg| ends[usize::from(reg.end()) - 1] = true;
            inst.operands.iter().filter_map(|operand| operand.reg()).for_each(&mut mark);
            if !std::mem::replace(&mut seen[inst.opcode.index()], true) {
                isa.implicit_uses(inst.opcode).iter().chain(isa.implicit_defs(inst.opcode)).copied().for_each(mark);
            }
        }
        resources.uses_vcc = reg::VCC.units().any(|unit| ends[usize::from(unit)]);
        for (file, count) in [(SGPR, &mut resources.sgprs), (VGPR, &mut resources.vgprs), (AGPR, &mut resources.agprs)]
        {
            let ends = &ends[usize::from(isa.file(file).first)..][..isa.file(file).count.into()];
            *count = ends.iter().rposition(|&end| end).map_or(0, |last| last as u32 + 1).max(*count);
        }
        resources
    }
}
