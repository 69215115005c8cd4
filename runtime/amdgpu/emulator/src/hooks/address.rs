//! Where each lane's access goes.

use opsmith_amdgpu_isa::bits::{BufferBase, BufferShape};
use opsmith_amdgpu_isa::table::Quirk;
use opsmith_amdgpu_isa::{feature, modifier, reg};
use opsmith_semantics::lanes::LANES;

use super::Machine;
use crate::error::{Fault, Stop};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, outside};
use crate::semantics::hook::Addressing;
use crate::wave::{Word, each_lane};

/// The operands that make an address, by index.
#[derive(Clone, Copy, Default)]
pub struct AddressOperands {
    pub vaddr: Option<u8>,
    pub saddr: Option<u8>,
    pub srsrc: Option<u8>,
    pub soffset: Option<u8>,
}

/// One instruction's accesses.
pub struct Access {
    /// The lanes that make one.
    pub lanes: u64,
    /// Their generic addresses.
    pub addresses: [u64; LANES],
    /// How many bytes each one takes: `bytes`, unless a buffer's descriptor cuts it short.
    pub lengths: [u8; LANES],
    pub bytes: usize,
}

const APERTURE: u64 = !(u32::MAX as u64);

/// Whether a generic address is in the LDS.
pub fn is_shared(address: u64) -> bool {
    address & APERTURE == SHARED_APERTURE
}

/// Whether a generic address is in scratch memory.
pub fn is_private(address: u64) -> bool {
    address & APERTURE == PRIVATE_APERTURE
}

impl Access {
    /// An access to the LDS by each of some lanes.
    pub fn in_lds(lanes: u64, bytes: usize, offset: impl Fn(usize) -> u32) -> Access {
        let addresses = std::array::from_fn(|lane| SHARED_APERTURE | u64::from(offset(lane)));
        Access { lanes, addresses, lengths: [bytes as u8; LANES], bytes }
    }

    fn set(&mut self, address: impl Fn(usize) -> u64) {
        self.addresses.iter_mut().enumerate().for_each(|(lane, slot)| *slot = address(lane));
    }

    /// Blames the first lane for which `is_wrong` holds.
    pub fn refuse(&self, is_wrong: impl Fn(usize) -> bool, why: impl Fn(usize) -> String) -> Result<(), Stop> {
        each_lane(self.lanes)
            .find(|&lane| is_wrong(lane))
            .map_or(Ok(()), |lane| Err(Fault::Access.because(why(lane)).in_lane(lane)))
    }
}

impl Machine<'_, '_> {
    /// The accesses of so many bytes that the active lanes make, with `offset` added to each.
    pub(super) fn access(
        &self,
        how: Addressing,
        operands: AddressOperands,
        offset: i64,
        bytes: usize,
    ) -> Result<Access, Stop> {
        let lanes = self.wave.registers.exec();
        let mut access = Access { lanes, addresses: [0; LANES], lengths: [bytes as u8; LANES], bytes };
        if lanes == 0 {
            return Ok(access);
        }
        let low = self.row(operands.vaddr, 0);
        self.refuse_scaling()?;
        match how {
            Addressing::GlobalAddress if self.operand(operands.saddr).reg().is_some() => {
                let base = self.scalar64(operands.saddr).wrapping_add_signed(offset);
                access.set(|lane| base.wrapping_add(u64::from(low[lane])));
                self.refuse_apertures(&access)?;
            }
            Addressing::GlobalAddress => {
                let high = self.row(operands.vaddr, 1);
                access.set(|lane| join(low[lane], high[lane]).wrapping_add_signed(offset));
                self.refuse_apertures(&access)?;
            }
            Addressing::FlatAddress => self.flat(&mut access, operands, offset)?,
            Addressing::LdsAddress => {
                access.set(|lane| SHARED_APERTURE | u64::from(low[lane].wrapping_add(offset as u32)));
                self.refuse_negative(&access, Quirk::UnsignedLdsBase, |lane| low[lane])?;
                if self.setup.kernel.subtarget.has(feature::LDS_REQUIRES_M0) {
                    let limit = self.wave.registers.m0();
                    access.refuse(
                        |lane| access.addresses[lane] as u32 >= limit,
                        |_| format!("the LDS address is not below M0, which is {limit:#x}"),
                    )?;
                }
            }
            Addressing::LdsByLane => {
                let start = (self.wave.registers.m0() & 0xffff) + offset as u32;
                access = Access::in_lds(lanes, bytes, |lane| start + (lane * bytes) as u32);
            }
            Addressing::SaddrByLane => {
                let start = self.scalar64(operands.saddr).wrapping_add_signed(offset);
                access.set(|lane| start.wrapping_add((lane * bytes) as u64));
                self.refuse_apertures(&access)?;
            }
            Addressing::ScratchAddress => {
                self.check_flat_scratch()?;
                let base = self.scalar(operands.saddr);
                let start = base.wrapping_add(offset as u32);
                access.set(|lane| PRIVATE_APERTURE | u64::from(start.wrapping_add(low[lane])));
                self.refuse_negative(&access, Quirk::UnsignedScratchBase, |lane| low[lane] | base)?;
            }
            Addressing::BufferAddress => self.buffer(&mut access, operands, offset as u32)?,
        }
        self.check_alignment(&access)?;
        Ok(access)
    }

    fn flat(&self, access: &mut Access, operands: AddressOperands, offset: i64) -> Result<(), Stop> {
        let (low, high) = (self.row(operands.vaddr, 0), self.row(operands.vaddr, 1));
        let base = |lane: usize| join(low[lane], high[lane]);
        access.set(|lane| base(lane).wrapping_add_signed(offset));
        let aperture = |address| (is_shared(address), is_private(address));
        let why = |_| "the offset changes the aperture, which the hardware picks by the register alone".into();
        access.refuse(|lane| aperture(base(lane)) != aperture(access.addresses[lane]), why)?;
        match each_lane(access.lanes).find(|&lane| is_private(base(lane))) {
            Some(lane) => self.check_flat_scratch().map_err(|stop| stop.in_lane(lane)),
            None => Ok(()),
        }
    }

    fn buffer(&self, access: &mut Access, operands: AddressOperands, offset: u32) -> Result<(), Stop> {
        let (base, shape) = self.descriptor(operands.srsrc);
        let has = |modifier| self.inst.modifiers.has(modifier);
        let start = base.address() + u64::from(self.scalar(operands.soffset));
        let (indexed, first) = (has(modifier::WITH_INDEX), self.row(operands.vaddr, 0));
        let offsets = self.row(operands.vaddr.filter(|_| has(modifier::WITH_OFFSET)), indexed.into());
        let offset = |lane: usize| offsets[lane].wrapping_add(offset);
        // llc puts a negative offset in the base of such a descriptor, which sets the bits above it.
        let is_swizzled = base.swizzled() && !has(modifier::WITH_ADDRESS);
        if is_swizzled && shape.adds_lane() && !indexed {
            let frame = self.scratch_frame(start)?;
            access.set(|lane| PRIVATE_APERTURE | u64::from(frame.wrapping_add(offset(lane))));
            return self.refuse_negative(access, Quirk::UnsignedBufferScratchBase, |lane| offsets[lane]);
        }
        if is_swizzled || shape.adds_lane() {
            return Err(
                Fault::Unsupported.because("the buffer's descriptor is swizzled, and is not that of scratch memory")
            );
        }
        if BufferShape::has_data_format(&self.setup.kernel.subtarget) && shape.data_format() == 0 {
            return Err(
                Fault::Access.because("the buffer's descriptor has no data format, so the hardware ignores the access")
            );
        }
        if has(modifier::WITH_ADDRESS) {
            let high = self.row(operands.vaddr, 1);
            access.set(|lane| {
                BufferBase(join(first[lane], high[lane]).wrapping_add(start + u64::from(offset(lane)))).address()
            });
        } else {
            let index = |lane: usize| if indexed { u64::from(first[lane]) } else { 0 };
            access.set(|lane| start + index(lane) * base.stride() + u64::from(offset(lane)));
            // Out of range is no fault here: a read gives zero and a write is dropped, word by word.
            access.lengths = std::array::from_fn(|lane| match base.stride() {
                0 => clip(access.bytes, shape.records().saturating_sub(offset(lane).into())) as u8,
                _ if index(lane) < shape.records() => access.bytes as u8,
                _ => 0,
            });
        }
        self.refuse_apertures(access)
    }

    pub(super) fn descriptor(&self, operand: Option<u8>) -> (BufferBase, BufferShape) {
        let word = |index| self.wave.registers.word(Word::of(self.operand(operand), index), 0);
        (BufferBase(join(word(0), word(1))), BufferShape(join(word(2), word(3))))
    }

    /// The private offset that an unswizzled address in the wave's scratch memory stands for.
    fn scratch_frame(&self, address: u64) -> Result<u32, Stop> {
        let distance = address.wrapping_sub(self.setup.scratch_address(self.wave.number));
        let lanes = self.wave.registers.lanes as u64;
        if distance > u32::MAX.into() || !distance.is_multiple_of(4 * lanes) {
            return Err(Fault::Access
                .because("the descriptor and the scalar offset do not point to a word of this wave's scratch memory"));
        }
        Ok((distance / lanes) as u32)
    }

    fn check_flat_scratch(&self) -> Result<(), Stop> {
        let word = |register| self.wave.registers.word(Word::of(opsmith_mc::Operand::Reg(register), 0), 0);
        if join(word(reg::FLAT_SCRATCH_LO), word(reg::FLAT_SCRATCH_HI)) != self.setup.flat_scratch(self.wave.number) {
            return Err(Fault::Access.because("FLAT_SCRATCH does not point to this wave's scratch memory"));
        }
        Ok(())
    }

    fn refuse_apertures(&self, access: &Access) -> Result<(), Stop> {
        let is_wrong = |lane: usize| access.addresses[lane] >= SHARED_APERTURE;
        access.refuse(is_wrong, |lane| format!("{:#x} is no global address", access.addresses[lane]))
    }

    fn refuse_negative(&self, access: &Access, quirk: Quirk, base: impl Fn(usize) -> u32) -> Result<(), Stop> {
        if !self.setup.has(quirk) {
            return Ok(());
        }
        let why = |_| "the address register is negative, and this processor checks it before it adds the offset".into();
        access.refuse(|lane| (base(lane) as i32) < 0 && (access.addresses[lane] as i32) >= 0, why)
    }

    pub(super) fn aligns_wide_lds(&self) -> bool {
        self.setup.has(Quirk::AlignedWideLds) && !self.setup.kernel.subtarget.has(feature::CUMODE)
    }

    pub(super) fn refuse_scaling(&self) -> Result<(), Stop> {
        match self.inst.modifiers.has(modifier::SCALE_OFFSET) {
            true => Err(Fault::Instruction.because("the processor has no 'scale_offset'")),
            false => Ok(()),
        }
    }

    fn check_alignment(&self, access: &Access) -> Result<(), Stop> {
        let whole = access.bytes.next_power_of_two() as u64;
        let rules =
            [(Quirk::AlignedLds, whole), (Quirk::AlignedScratch, whole.min(4)), (Quirk::AlignedGlobal, whole.min(4))];
        let [shared, private, global] =
            rules.map(|(quirk, alignment)| if self.setup.has(quirk) { alignment } else { 1 });
        let shared = if whole > 4 && self.aligns_wide_lds() { whole } else { shared };
        let needed = |address| match address & APERTURE {
            SHARED_APERTURE => shared,
            PRIVATE_APERTURE => private,
            _ => global,
        };
        if shared | private | global == 1 {
            return Ok(());
        }
        let why = |lane: usize| {
            format!("this processor needs the address to be a multiple of {}", needed(access.addresses[lane]))
        };
        access.refuse(|lane| access.addresses[lane] & (needed(access.addresses[lane]) - 1) != 0, why)
    }

    /// Shows `visit` each lane's bytes, lowest lane first.
    #[inline]
    pub(super) fn visit(
        &mut self,
        access: &Access,
        writes: bool,
        mut visit: impl FnMut(usize, &mut [u8]),
    ) -> Result<(), Stop> {
        let private_bytes = self.setup.scratch_bytes;
        for lane in each_lane(access.lanes) {
            let (address, length) = (access.addresses[lane], usize::from(access.lengths[lane]));
            let offset = address as u32 as usize;
            let rest = match address & APERTURE {
                SHARED_APERTURE => self.lds.get_mut(offset..),
                PRIVATE_APERTURE => self.wave.scratch[lane * private_bytes..][..private_bytes].get_mut(offset..),
                _ => Some(self.memory.from(address, writes)),
            };
            match rest.and_then(|rest| rest.get_mut(..length)) {
                Some(bytes) => visit(lane, bytes),
                None => return Err(self.refusal(address, length, writes).in_lane(lane)),
            }
        }
        if writes {
            self.note_writes(access);
        }
        Ok(())
    }

    #[cold]
    fn refusal(&self, address: u64, bytes: usize, writes: bool) -> Stop {
        let offset = (address as i32).into();
        match address & APERTURE {
            SHARED_APERTURE => outside("the workgroup's LDS", self.lds.len(), offset, bytes, writes),
            PRIVATE_APERTURE => outside("the lane's scratch memory", self.setup.scratch_bytes, offset, bytes, writes),
            _ => self.memory.refusal(address, bytes, writes),
        }
    }

    /// Records the whole words of global memory that an access writes.
    fn note_writes(&mut self, access: &Access) {
        let mut run = (0, 0);
        let mut flush = |(block, words): (u64, u64)| {
            if words != 0 {
                *self.wave.written.entry(block).or_default() |= words;
            }
        };
        for lane in each_lane(access.lanes).filter(|&lane| access.addresses[lane] < SHARED_APERTURE) {
            let address = access.addresses[lane];
            for word in address.div_ceil(4)..(address + u64::from(access.lengths[lane])) / 4 {
                if word / 64 != run.0 {
                    flush(std::mem::replace(&mut run, (word / 64, 0)));
                }
                run.1 |= 1 << (word % 64);
            }
        }
        flush(run);
    }
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

/// How much of an access fits in `room` bytes, in whole words unless it all does.
pub fn clip(bytes: usize, room: u64) -> usize {
    if room >= bytes as u64 { bytes } else { room as usize & !3 }
}
