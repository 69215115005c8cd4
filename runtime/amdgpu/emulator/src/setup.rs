//! What a runtime and the hardware set up: the memory of a launch, and the registers of each wave.

use opsmith_amdgpu_isa::bits::{BufferBase, BufferShape, DenormMode, ModeRegister, WaveNumber, WorkgroupInfo};
use opsmith_amdgpu_isa::table::{PacketField, Quirk};
use opsmith_amdgpu_isa::{feature, reg};
use opsmith_amdgpu_object::{CodeObject, Denormals, Input, LoadedKernel, QueueField};
use opsmith_amdgpu_timing::{Monitor, Rules};
use opsmith_mc::Reg;
use opsmith_semantics::lanes::{LANES, Row};
use opsmith_semantics::launch::coordinates;

use crate::arguments::Kernarg;
use crate::launch::dimensions;
use crate::memory::{
    MAX_ALLOCATIONS, PRIVATE_APERTURE, Region, SCRATCH_BASE, SHARED_APERTURE, address_for, junk, junk_bytes,
};
use crate::wave::{Registers, SCALAR_UNITS, State, Wave, mode_of, row_of};
use crate::{Argument, Error, Launch, Program};

/// What each lane gets beyond the descriptor's size when the kernel's stack has no bound.
const DYNAMIC_STACK_BYTES: usize = 16 << 10;
const PACKET_BYTES: usize = 64;
const QUEUE_BYTES: usize = 256;
/// Where scratch memory is in the pool that FLAT_SCRATCH counts from, on the processors where it is an offset.
const SCRATCH_POOL_OFFSET: u64 = 0x1_0000;
/// The unit of that offset.
const SCRATCH_POOL_UNIT: u64 = 256;

/// What stays the same through a launch.
pub struct Setup<'a> {
    pub kernel: &'a LoadedKernel,
    pub launch: &'a Launch<'a>,
    pub lds_bytes: usize,
    /// For each lane.
    pub scratch_bytes: usize,
    /// The address of the queue.
    pub queue: u64,
    packet: u64,
    kernarg: u64,
    /// The words of the kernarg segment that start in SGPRs.
    preloaded: Vec<u32>,
    /// A bit for each [`Quirk`].
    quirks: u32,
    /// What a wave's registers and scratch memory start as.
    junk: (Registers, Vec<u8>),
}

/// Memory that the runtime owns.
pub struct Block {
    name: String,
    address: u64,
    bytes: Vec<u8>,
    writable: bool,
}

/// All the global memory of a launch.
pub fn regions<'m>(blocks: &'m mut [Block], arguments: &'m mut [Argument]) -> Vec<Region<'m>> {
    let blocks = blocks.iter_mut().map(|Block { name, address, bytes, writable }| Region {
        name: name.clone(),
        address: *address,
        bytes,
        writable: *writable,
    });
    let buffers = arguments.iter_mut().enumerate().filter_map(|(index, argument)| match argument {
        Argument::Buffer(bytes) => Some(Region {
            name: format!("argument {index}"),
            address: address_for(index, bytes.len()),
            bytes,
            writable: true,
        }),
        _ => None,
    });
    blocks.chain(buffers).collect()
}

impl<'a> Setup<'a> {
    pub fn new(
        object: &CodeObject,
        kernel: &'a LoadedKernel,
        launch: &'a Launch<'a>,
        arguments: &[Argument],
    ) -> Result<(Self, Vec<Block>), Error> {
        let [queue, packet, kernarg] = [0, 1, 2].map(|index| address_for(MAX_ALLOCATIONS + index, 0));
        let Kernarg { bytes, lds_bytes } = Kernarg::new(object, kernel, launch, arguments, queue)?;
        let most = object.environment.lds_limit();
        if lds_bytes > most.into() {
            return Err(Error::Launch(format!(
                "a workgroup needs {lds_bytes} bytes of LDS, and {} has {most}",
                kernel.subtarget.name()
            )));
        }
        let lanes = usize::from(kernel.subtarget.lane_mask_size()) * 32;
        let scratch_bytes = (kernel.scratch_bytes as usize).next_multiple_of(4)
            + usize::from(kernel.dynamic_stack) * DYNAMIC_STACK_BYTES;
        let all_scratch = scratch_bytes * (launch.block.iter().product::<u32>() as usize).next_multiple_of(lanes);
        if all_scratch > Program::MAX_MEMORY {
            let most = Program::MAX_MEMORY;
            return Err(Error::Launch(format!(
                "a workgroup needs {all_scratch} bytes of scratch memory, and the emulator takes at most {most}"
            )));
        }
        let [skipped, count] = kernel.preloaded_dwords.map(|number| number as usize);
        let setup = Setup {
            kernel,
            launch,
            lds_bytes: lds_bytes as usize,
            scratch_bytes,
            queue,
            packet,
            kernarg,
            preloaded: bytes
                .as_chunks()
                .0
                .iter()
                .skip(skipped)
                .take(count)
                .map(|&word| u32::from_le_bytes(word))
                .collect(),
            quirks: Quirk::on(&kernel.subtarget).fold(0, |bits, quirk| bits | 1 << quirk as u32),
            junk: (junk_registers(kernel, lanes), junk_bytes(scratch_bytes * lanes)),
        };

        let own = [
            ("the queue", queue, queue_bytes()),
            ("the dispatch packet", packet, setup.packet_bytes()),
            ("the kernarg segment", kernarg, bytes),
        ];
        let own = own.map(|(name, address, bytes)| Block { name: name.into(), address, bytes, writable: false });
        let segments = object.segments.iter().map(|segment| Block {
            name: format!("the section {}", segment.name),
            address: segment.address,
            bytes: segment.bytes.clone(),
            writable: segment.writable && !segment.executable,
        });
        Ok((setup, segments.chain(own).collect()))
    }

    #[inline]
    pub fn has(&self, quirk: Quirk) -> bool {
        self.quirks >> quirk as u32 & 1 != 0
    }

    fn packet_bytes(&self) -> Vec<u8> {
        let Launch { grid, block, .. } = *self.launch;
        let mut packet = vec![0; PACKET_BYTES];
        for &field in PacketField::ALL {
            let value = match field {
                PacketField::Dimensions => dimensions(self.launch),
                PacketField::WorkgroupSizeX => block[0].into(),
                PacketField::WorkgroupSizeY => block[1].into(),
                PacketField::WorkgroupSizeZ => block[2].into(),
                PacketField::GridSizeX => (grid[0] * block[0]).into(),
                PacketField::GridSizeY => (grid[1] * block[1]).into(),
                PacketField::GridSizeZ => (grid[2] * block[2]).into(),
                PacketField::ScratchBytes => self.scratch_bytes as u64,
                PacketField::LdsBytes => self.lds_bytes as u64,
                PacketField::Descriptor => self.kernel.descriptor,
                PacketField::Kernarg => self.kernarg,
            };
            packet[field.offset as usize..][..field.bytes as usize]
                .copy_from_slice(&value.to_le_bytes()[..field.bytes as usize]);
        }
        packet
    }

    fn lanes(&self) -> u32 {
        self.junk.0.lanes as u32
    }

    /// How many waves a workgroup has.
    pub fn waves(&self) -> u32 {
        self.launch.block.iter().product::<u32>().div_ceil(self.lanes())
    }

    /// Where a wave's scratch memory is, after that of the others. It is never zero, so that a kernel must add it.
    fn scratch_offset(&self, wave: u32) -> u64 {
        u64::from(wave + 1) * (self.junk.1.len() as u64 + 1).next_multiple_of(1024)
    }

    pub fn scratch_address(&self, wave: u32) -> u64 {
        SCRATCH_BASE + self.scratch_offset(wave)
    }

    /// What FLAT_SCRATCH must be for a wave to reach its scratch memory.
    pub fn flat_scratch(&self, wave: u32) -> u64 {
        if !self.has(Quirk::FlatScratchOffset) {
            return self.scratch_address(wave);
        }
        self.scratch_bytes as u64 | ((SCRATCH_POOL_OFFSET + self.scratch_offset(wave)) / SCRATCH_POOL_UNIT) << 32
    }

    /// Wave `number` of a workgroup, as it starts.
    pub fn wave(&self, workgroup: [u32; 3], number: u32, rules: &Rules) -> Wave {
        let LoadedKernel { subtarget, layout, mode, .. } = self.kernel;
        let mut registers = self.junk.0.clone();
        let first = number * self.lanes();
        let count = (self.launch.block.iter().product::<u32>() - first).min(self.lanes());
        registers.set_scalar(reg::EXEC, u64::MAX >> (u64::BITS - count));
        if subtarget.has(feature::ARCHITECTED_FLAT_SCRATCH) {
            registers.set_scalar(reg::FLAT_SCRATCH, self.flat_scratch(number));
        }
        if subtarget.has(feature::ARCHITECTED_SGPRS) {
            let mut word = WaveNumber::default();
            word.set_in_workgroup(number);
            registers.set_scalar(reg::ttmp(8, 1), word.0.into());
        }
        let mut preloaded_from = 0;
        for (input, register) in Input::ALL.iter().filter_map(|&input| Some((input, layout.register(input)?))) {
            if let (Some(row), Some(axis)) = (row_of(register), input.dimension) {
                let ids = std::array::from_fn(|lane| self.workitem_id(first + lane as u32, axis));
                registers.merge(row, &ids, registers.exec());
            } else {
                let value = self.scalar_input(input, workgroup, number);
                registers.set_scalars(register, (0..4).map(|word| (value >> (32 * word)) as u32));
                preloaded_from += input.property_bit.map_or(0, |_| u16::from(register.size));
            }
        }
        let room = layout.user_sgprs().saturating_sub(preloaded_from.into());
        registers.set_scalars(reg::sgpr(preloaded_from, room as u8), self.preloaded.iter().copied());

        let mut mode_register = ModeRegister::default();
        mode_register.set_f32_denormals(denormal_field(mode.f32_denormals));
        mode_register.set_f16_f64_denormals(denormal_field(mode.f16_f64_denormals));
        mode_register.set_ieee(mode.ieee && ModeRegister::has_ieee(subtarget));
        mode_register.set_dx10_clamp(mode.dx10_clamp && ModeRegister::has_dx10_clamp(subtarget));
        Wave {
            registers,
            pc: self.kernel.entry.wrapping_add(if self.preloaded.is_empty() { 0 } else { PRELOAD_PROLOGUE_BYTES }),
            state: State::Running,
            number,
            mode_register,
            mode: mode_of(mode_register, subtarget),
            indexing: false,
            signalled: 0,
            awaited: 0,
            trap_pending: false,
            scratch: self.junk.1.clone(),
            written: Default::default(),
            monitor: Monitor::new(rules),
        }
    }

    fn workitem_id(&self, item: u32, axis: u32) -> u32 {
        let ids = coordinates(item, self.launch.block);
        if !self.kernel.subtarget.has(feature::PACKED_TID) {
            return ids[axis as usize];
        }
        // The last axis that is enabled comes last, and brings those before it.
        let field = |input: &Input| Some(ids[input.dimension.filter(|&it| it <= axis)? as usize] << input.packed_low);
        Input::ALL.iter().filter_map(field).sum()
    }

    fn scalar_input(&self, input: Input, [x, y, z]: [u32; 3], wave: u32) -> u128 {
        let subtarget = &self.kernel.subtarget;
        let value = match input {
            Input::PrivateSegmentBuffer => return scratch_descriptor(),
            Input::DispatchPtr => self.packet,
            Input::QueuePtr => self.queue,
            Input::KernargSegmentPtr => self.kernarg,
            Input::FlatScratchInit if self.has(Quirk::FlatScratchOffset) => {
                SCRATCH_POOL_OFFSET | (self.scratch_bytes as u64) << 32
            }
            Input::FlatScratchInit => SCRATCH_BASE,
            Input::PrivateSegmentSize => self.scratch_bytes as u64,
            Input::PrivateSegmentWaveOffset => self.scratch_offset(wave),
            Input::WorkgroupIdX => x.into(),
            Input::WorkgroupIdY | Input::WorkgroupIdZ if subtarget.has(feature::ARCHITECTED_SGPRS) => (y | self
                .kernel
                .layout
                .register(Input::WorkgroupIdZ)
                .map_or(0, |_| z << Input::WorkgroupIdZ.packed_low))
            .into(),
            Input::WorkgroupIdY => y.into(),
            Input::WorkgroupIdZ => z.into(),
            Input::WorkgroupInfo => {
                let mut info = WorkgroupInfo::default();
                info.set_waves(self.waves());
                info.set_wave(if WorkgroupInfo::has_wave(subtarget) { wave } else { 0 });
                info.set_first_wave(wave == 0);
                info.0.into()
            }
            Input::DispatchId | Input::WorkitemIdX | Input::WorkitemIdY | Input::WorkitemIdZ => 0,
        };
        value.into()
    }
}

/// A kernel with preloaded arguments begins with code that loads them, which firmware that can preload skips.
const PRELOAD_PROLOGUE_BYTES: u64 = 256;

fn junk_registers(kernel: &LoadedKernel, lanes: usize) -> Registers {
    let last: Reg = if kernel.agprs > 0 { reg::agpr(0, 1) } else { reg::vgpr(0, 1) };
    let rows = row_of(last).unwrap_or(0) + if kernel.agprs > 0 { kernel.agprs } else { kernel.vgprs } as usize;
    let row = |index: usize| -> Row { std::array::from_fn(|lane| junk(SCALAR_UNITS + index * LANES + lane)) };
    let mut registers = Registers { scalars: std::array::from_fn(junk), vectors: (0..rows).map(row).collect(), lanes };
    // The junk in M0 is the limit that lets no LDS access through.
    registers.set_scalar(reg::M0, 0);
    registers.set_scalar(reg::SCC, 1);
    registers
}

fn scratch_descriptor() -> u128 {
    let (mut base, mut shape) = (BufferBase::default(), BufferShape::default());
    base.set_address(SCRATCH_BASE);
    base.set_swizzled(true);
    shape.set_records(u32::MAX.into());
    shape.set_adds_lane(true);
    u128::from(base.0) | u128::from(shape.0) << 64
}

fn queue_bytes() -> Vec<u8> {
    let mut queue = vec![0; QUEUE_BYTES];
    for (field, aperture) in [(QueueField::SharedBase, SHARED_APERTURE), (QueueField::PrivateBase, PRIVATE_APERTURE)] {
        queue[field.offset as usize..][..4].copy_from_slice(&aperture.to_le_bytes()[4..]);
    }
    queue
}

fn denormal_field(denormals: Denormals) -> u32 {
    let mut field = DenormMode::default();
    field.set_inputs(denormals.inputs);
    field.set_outputs(denormals.outputs);
    field.0.into()
}
