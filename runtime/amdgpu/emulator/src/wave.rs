//! A wave's registers, and words of them as operands see them.

use opsmith_amdgpu_isa::bits::{DenormMode, ModeRegister};
use opsmith_amdgpu_isa::{ISA, file, reg};
use opsmith_amdgpu_timing::Monitor;
use opsmith_mc::{Operand, Reg, Subtarget};
use opsmith_semantics::lanes::{LANES, Row};
use opsmith_semantics::{Denormals, Mode};
use rustc_hash::FxHashMap;

use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};

/// The units below the first VGPR's.
pub const SCALAR_UNITS: usize = reg::vgpr(0, 1).unit as usize;

/// All that a wave has of its own.
pub struct Wave {
    pub registers: Registers,
    /// The address of the next instruction.
    pub pc: u64,
    pub state: State,
    /// Its number in the workgroup.
    pub number: u32,
    pub mode_register: ModeRegister,
    /// What `mode_register` means.
    pub mode: Mode,
    /// Whether M0 is added to the numbers of VGPRs.
    pub indexing: bool,
    /// How many of the workgroup's barriers it has signalled, and how many it has begun to wait for.
    pub signalled: u32,
    pub awaited: u32,
    /// Whether it has run past a trap that acted as a no-op.
    pub trap_pending: bool,
    /// Its private memory, one lane after another.
    pub scratch: Vec<u8>,
    /// The global memory that it has written behind the scalar cache: a bit for each word, by block of 256 bytes.
    pub written: FxHashMap<u64, u64>,
    pub monitor: Monitor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Running,
    /// At the barrier at this address.
    Waiting(u64),
    Ended,
}

/// What a value of the MODE register means on a processor.
pub fn mode_of(register: ModeRegister, subtarget: &Subtarget) -> Mode {
    let denormals = |field: u32| {
        let field = DenormMode(field as u8);
        Denormals { inputs: field.inputs(), outputs: field.outputs() }
    };
    Mode {
        f32: denormals(register.f32_denormals()),
        others: denormals(register.f16_f64_denormals()),
        ieee: register.ieee() && ModeRegister::has_ieee(subtarget),
        dx10_clamp: register.dx10_clamp() || !ModeRegister::has_dx10_clamp(subtarget),
    }
}

/// The register files.
#[derive(Clone)]
pub struct Registers {
    /// By unit.
    pub scalars: [u32; SCALAR_UNITS],
    /// By unit, from the first VGPR's on.
    pub vectors: Vec<Row>,
    /// The size of the wave.
    pub lanes: usize,
}

/// Where one word of an operand comes from.
#[derive(Clone, Copy, Debug)]
pub enum Word {
    Vector(u16),
    Scalar(u8),
    Constant(u32),
    /// Whether the lane mask at this unit is zero.
    IsZero(u8),
    /// The lane's own bit of the mask at this unit.
    LaneBit(u8),
}

impl Word {
    /// Word `index` of an operand. One that is left out is zero.
    #[inline]
    pub fn of(operand: Operand, index: u8) -> Word {
        let half = |value: u64| Word::Constant(value.checked_shr(32 * u32::from(index)).unwrap_or(0) as u32);
        let Operand::Reg(register) = operand else { return half(operand.imm().unwrap_or(0) as u64) };
        let is = |other: Reg| register.unit == other.unit;
        match row_of(register) {
            Some(row) => Word::Vector(row as u16 + u16::from(index)),
            None if is(reg::NULL) => Word::Constant(0),
            None if register.unit < reg::SHARED_BASE.unit => Word::Scalar(register.unit as u8 + index),
            None if is(reg::SHARED_BASE) => half(SHARED_APERTURE),
            None if is(reg::SHARED_LIMIT) => half(SHARED_APERTURE | u64::from(u32::MAX)),
            None if is(reg::PRIVATE_BASE) => half(PRIVATE_APERTURE),
            None if is(reg::PRIVATE_LIMIT) => half(PRIVATE_APERTURE | u64::from(u32::MAX)),
            None if index > 0 => Word::Constant(0),
            None if is(reg::VCCZ) => Word::IsZero(reg::VCC.unit as u8),
            None if is(reg::EXECZ) => Word::IsZero(reg::EXEC.unit as u8),
            None => Word::Scalar(register.unit as u8),
        }
    }
}

/// The index of a VGPR or an AGPR among the rows.
#[inline]
pub fn row_of(register: Reg) -> Option<usize> {
    usize::from(register.unit).checked_sub(SCALAR_UNITS)
}

/// Whether a register is a VGPR.
pub fn is_vgpr(register: Reg) -> bool {
    ISA.file(file::VGPR).contains(register)
}

impl Registers {
    /// A bit for each lane of the wave.
    #[inline]
    pub fn all_lanes(&self) -> u64 {
        u64::MAX >> (LANES - self.lanes)
    }

    #[inline]
    pub fn exec(&self) -> u64 {
        self.mask(reg::EXEC.unit as u8)
    }

    #[inline]
    pub fn m0(&self) -> u32 {
        self.scalars[usize::from(reg::M0.unit)]
    }

    /// The lane mask at a unit.
    #[inline]
    pub fn mask(&self, unit: u8) -> u64 {
        let word = |unit: u8| u64::from(self.scalars[usize::from(unit)]);
        (word(unit) | word(unit.wrapping_add(1)) << 32) & self.all_lanes()
    }

    #[inline]
    pub fn set_mask(&mut self, unit: u8, mask: u64) {
        self.set_scalar(Reg::new(unit.into(), (self.lanes / 32) as u8), mask);
    }

    /// Writes a scalar register of one or two words.
    #[inline]
    pub fn set_scalar(&mut self, register: Reg, value: u64) {
        self.set_scalars(register, [value as u32, (value >> 32) as u32]);
    }

    #[inline]
    pub fn set_scalars(&mut self, register: Reg, words: impl IntoIterator<Item = u32>) {
        if register.unit != reg::NULL.unit {
            register.units().zip(words).for_each(|(unit, word)| self.scalars[usize::from(unit)] = word);
        }
    }

    /// A word as one lane sees it.
    #[inline]
    pub fn word(&self, word: Word, lane: usize) -> u32 {
        match word {
            Word::Vector(row) => self.vectors[usize::from(row)][lane],
            Word::Scalar(unit) => self.scalars[usize::from(unit)],
            Word::Constant(value) => value,
            Word::IsZero(unit) => u32::from(self.mask(unit) == 0),
            Word::LaneBit(unit) => (self.mask(unit) >> lane) as u32 & 1,
        }
    }

    /// A word as every lane sees it.
    #[inline]
    pub fn fetch(&self, word: Word, into: &mut Row) {
        for (half, into) in into.as_chunks_mut::<32>().0.iter_mut().enumerate().take(self.lanes / 32) {
            match word {
                Word::Vector(row) => *into = self.vectors[usize::from(row)].as_chunks().0[half],
                Word::LaneBit(unit) => {
                    let mask = (self.mask(unit) >> (32 * half)) as u32;
                    *into = LANE_BITS.map(|bit| u32::from(mask & bit != 0));
                }
                _ => *into = [self.word(word, 0); 32],
            }
        }
    }

    /// Writes some lanes of a row.
    #[inline]
    pub fn merge(&mut self, row: usize, values: &Row, lanes: u64) {
        blend(&mut self.vectors[row], values, lanes);
    }
}

/// Copies some lanes of one row to another.
#[inline(always)]
pub fn blend(row: &mut Row, values: &Row, lanes: u64) {
    #[inline(never)]
    fn some(old: &mut [u32; 32], new: &[u32; 32], mask: u32) {
        for ((old, new), bit) in old.iter_mut().zip(new).zip(&LANE_BITS) {
            *old ^= (*old ^ new) & if mask & bit != 0 { u32::MAX } else { 0 };
        }
    }
    let halves = row.as_chunks_mut::<32>().0.iter_mut().zip(values.as_chunks::<32>().0);
    for ((old, new), mask) in halves.zip([lanes as u32, (lanes >> 32) as u32]) {
        match mask {
            0 => {}
            u32::MAX => *old = *new,
            _ => some(old, new, mask),
        }
    }
}

/// A table, because the host's vector unit may be unable to shift each element by its own amount.
const LANE_BITS: [u32; 32] = {
    let (mut bits, mut lane) = ([0; 32], 0);
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// A bit for each lane whose word is not zero.
#[inline]
pub fn ballot(row: &Row) -> u64 {
    let half =
        |words: &[u32]| words.iter().zip(LANE_BITS).fold(0, |all, (&word, bit)| all | if word != 0 { bit } else { 0 });
    u64::from(half(&row[..32])) | u64::from(half(&row[32..])) << 32
}

/// The lanes of a mask, lowest first.
#[inline]
pub fn each_lane(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
