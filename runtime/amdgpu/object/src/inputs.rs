//! The registers that the hardware fills in before a wave starts.

use opsmith_amdgpu_isa::bits::{CodeProperties, ComputePgmRsrc2};
use opsmith_amdgpu_isa::table::InputPadding;
use opsmith_amdgpu_isa::{feature, reg};
use opsmith_mc::{Reg, Subtarget};

use crate::{Environment, FunctionKind, Input, Os, ScratchSource};

/// A set of [`Input`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Inputs(u32);

impl Inputs {
    /// Adds an input.
    pub fn insert(&mut self, input: Input) {
        self.0 |= 1 << input as u32;
    }

    /// Whether an input is in the set.
    pub fn contains(self, input: Input) -> bool {
        self.0 >> input as u32 & 1 != 0
    }

    /// The inputs, in the order of their registers.
    pub fn iter(self) -> impl Iterator<Item = Input> {
        Input::ALL.iter().copied().filter(move |&input| self.contains(input))
    }

    /// The highest dimension whose work-item id is in the set.
    fn last_dimension(self) -> u32 {
        self.iter().filter_map(|input| input.dimension).max().unwrap_or(0)
    }
}

impl FromIterator<Input> for Inputs {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Self {
        let mut set = Self::default();
        inputs.into_iter().for_each(|input| set.insert(input));
        set
    }
}

/// What a kernel's code needs when it starts.
#[derive(Clone, Copy, Debug, Default)]
pub struct InputNeeds {
    /// The inputs that it reads.
    pub used: Inputs,
    /// Whether it has a frame or spills.
    pub scratch: bool,
    /// Whether it sets up FLAT_SCRATCH, to reach that memory through generic pointers or scratch instructions.
    pub flat_scratch: bool,
    /// Whether it has a trap or a debug trap, with a handler or without.
    pub traps: bool,
}

/// Which inputs a kernel gets, and in which registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InputLayout {
    enabled: Inputs,
    registers: [Option<Reg>; Input::ALL.len()],
    user_sgprs: u32,
    sgprs: u32,
    vgprs: u32,
}

impl Environment {
    /// Adds the inputs that the ABI always enables to those that a kernel needs, and places them.
    pub fn input_layout(&self, needs: InputNeeds) -> InputLayout {
        let architected = self.subtarget().has(feature::ARCHITECTED_FLAT_SCRATCH);
        let is_given = self.scratch_source(FunctionKind::Kernel) == ScratchSource::UserSgprs;
        let mut enabled = needs.used;
        let added = [
            (Input::PrivateSegmentBuffer, is_given && (needs.scratch || self.has_kernel_code())),
            (Input::QueuePtr, needs.traps && self.has_kernel_code()),
            (Input::KernargSegmentPtr, self.os() == Os::Mesa),
            (Input::FlatScratchInit, !architected && needs.flat_scratch),
            (Input::WorkgroupIdX, true),
            (Input::PrivateSegmentWaveOffset, !architected && (needs.scratch || needs.flat_scratch)),
        ];
        added.into_iter().filter(|(_, wanted)| *wanted).for_each(|(input, _)| enabled.insert(input));
        InputLayout::new(self.subtarget(), enabled)
    }
}

impl InputLayout {
    /// The layout of exactly these inputs, and of the work-item ids that come with them.
    pub(crate) fn new(subtarget: &Subtarget, enabled: Inputs) -> Self {
        let size = |wanted: fn(Input) -> bool| enabled.iter().filter(|&i| wanted(i)).map(|i| u32::from(i.size)).sum();
        let user_sgprs: u32 = size(|input| input.property_bit.is_some());
        // The wave's scratch offset does not count: a driver may leave it out.
        let system_sgprs: u32 = size(|input| input.rsrc2_bit.is_some() && input != Input::PrivateSegmentWaveOffset);
        let fewest = InputPadding::on(subtarget).map(|row| row.sgprs.saturating_sub(system_sgprs));
        Self::place(subtarget, enabled, fewest.fold(user_sgprs, u32::max))
    }

    /// The layout that a descriptor asks for.
    pub(crate) fn decode(subtarget: &Subtarget, properties: CodeProperties, rsrc2: ComputePgmRsrc2) -> Self {
        let architected = subtarget.has(feature::ARCHITECTED_FLAT_SCRATCH);
        let is_enabled = |input: &Input| {
            input.property_bit.is_some_and(|bit| properties.0 >> bit & 1 != 0)
                || input.rsrc2_bit.is_some_and(|bit| rsrc2.0 >> bit & 1 != 0)
                || input.dimension.is_some_and(|dimension| dimension <= rsrc2.last_workitem_id())
        };
        let exists = |input: &Input| !(architected && *input == Input::PrivateSegmentWaveOffset);
        Self::place(
            subtarget,
            Input::ALL.iter().copied().filter(is_enabled).filter(exists).collect(),
            rsrc2.user_sgprs(),
        )
    }

    fn place(subtarget: &Subtarget, enabled: Inputs, user_sgprs: u32) -> Self {
        let mut layout = Self { enabled, registers: [None; Input::ALL.len()], user_sgprs, sgprs: user_sgprs, vgprs: 1 };
        let (last_dimension, mut next_user) = (enabled.last_dimension(), 0);
        for &input in Input::ALL {
            let take = |next: &mut u32| {
                *next += u32::from(input.size);
                reg::sgpr(*next as u16 - u16::from(input.size), input.size)
            };
            layout.registers[input as usize] = match (input.dimension, input.trap_temporary) {
                (Some(dimension), _) if dimension <= last_dimension => {
                    let index = if subtarget.has(feature::PACKED_TID) { 0 } else { dimension };
                    layout.enabled.insert(input);
                    layout.vgprs = index + 1;
                    Some(reg::vgpr(index as u16, 1))
                }
                _ if !enabled.contains(input) => None,
                (_, Some(index)) if subtarget.has(feature::ARCHITECTED_SGPRS) => Some(reg::ttmp(index as u16, 1)),
                _ if input.property_bit.is_some() => Some(take(&mut next_user)),
                _ => Some(take(&mut layout.sgprs)),
            };
        }
        layout
    }

    /// Sets the bits that ask for this layout.
    pub(crate) fn encode(&self, properties: &mut CodeProperties, rsrc2: &mut ComputePgmRsrc2) {
        for input in self.enabled.iter() {
            properties.0 |= input.property_bit.map_or(0, |bit| 1 << bit);
            rsrc2.0 |= input.rsrc2_bit.map_or(0, |bit| 1 << bit);
        }
        rsrc2.set_user_sgprs(self.user_sgprs);
        rsrc2.set_last_workitem_id(self.enabled.last_dimension());
    }

    /// The inputs that the kernel gets.
    pub fn enabled(&self) -> Inputs {
        self.enabled
    }

    /// Where an input is, if it is enabled.
    ///
    /// With the feature `packed-tid` all work-item ids share `v0`, and with `architected-sgprs` the
    /// workgroup ids Y and Z share a trap temporary.
    pub fn register(&self, input: Input) -> Option<Reg> {
        self.registers[input as usize]
    }

    /// How many SGPRs the runtime fills. The hardware's own follow them.
    pub fn user_sgprs(&self) -> u32 {
        self.user_sgprs
    }

    /// How many SGPRs are filled in all.
    pub fn sgprs(&self) -> u32 {
        self.sgprs
    }

    /// How many VGPRs are filled.
    pub fn vgprs(&self) -> u32 {
        self.vgprs
    }
}
