//! Loads, stores and atomics.

use opsmith_amdgpu_isa::{feature, modifier};
use opsmith_semantics::lanes::{LANES, Row};

use super::address::{Access, AddressOperands, clip, join};
use super::{Machine, Outcome};
use crate::error::{Fault, Stop};
use crate::semantics::hook::{self, Addressing, RegisterPart};

/// The most words that a lane moves at one address.
const WORDS: usize = 4;

macro_rules! address_operands {
    ($hook:expr) => {
        AddressOperands { vaddr: $hook.vaddr, saddr: $hook.saddr, srsrc: $hook.srsrc, soffset: $hook.soffset }
    };
}

impl Machine<'_, '_> {
    fn offset(&self) -> i64 {
        self.inst.modifiers.get(modifier::OFFSET)
    }

    pub(super) fn run_load(&mut self, hook: &hook::Load) -> Outcome {
        let rows = &mut [[0; LANES]; WORDS][..hook.bytes as usize / 4];
        if !rows.is_empty()
            && self.read_quickly(hook.addressing, address_operands!(hook), self.offset(), rows).is_some()
        {
            self.write_rows(hook.vdst, 0, rows, self.wave.registers.exec());
            return Ok(());
        }
        let access = self.access(hook.addressing, address_operands!(hook), self.offset(), hook.bytes as usize)?;
        let rows = self.read_words(&access, hook.signed)?;
        if hook.part == RegisterPart::WholeRegister {
            self.write_rows(hook.vdst, 0, &rows[..access.bytes.div_ceil(4)], access.lanes);
            return Ok(());
        }
        // With error correction the hardware writes whole registers.
        let old = self.row(hook.vdst_in.filter(|_| !self.setup.kernel.subtarget.has(feature::SRAMECC)), 0);
        let shift = if hook.part == RegisterPart::HighHalf { 16 } else { 0 };
        let merged = std::array::from_fn(|lane| (rows[0][lane] & 0xffff) << shift | old[lane] & !(0xffff << shift));
        self.write_rows(hook.vdst, 0, &[merged], access.lanes);
        Ok(())
    }

    pub(super) fn run_load_to_lds(&mut self, hook: &hook::LoadToLds) -> Outcome {
        let access = self.access(hook.addressing, address_operands!(hook), self.offset(), hook.bytes as usize)?;
        let (rows, bytes) = (self.read_words(&access, hook.signed)?, access.bytes.max(4));
        let start = self.wave.registers.m0().wrapping_add(self.offset() as u32);
        let offset = |lane: usize| start.wrapping_add((lane * bytes.next_power_of_two()) as u32);
        self.write_words(&Access::in_lds(access.lanes, bytes, offset), &rows)
    }

    pub(super) fn run_count_lanes(&mut self, hook: &hook::CountLanes) -> Outcome {
        let (active, offset) = (self.wave.registers.exec(), (self.wave.registers.m0() & 0xffff) + self.offset() as u32);
        let access = Access::in_lds(active, 4, |_| offset);
        let [old, ..] = self.read_words(&access, false)?;
        let change = if hook.adds { active.count_ones() } else { active.count_ones().wrapping_neg() };
        self.write_rows(hook.vdst, 0, &[old], active);
        self.write_words(&access, &[old.map(|count| count.wrapping_add(change))])
    }

    /// `signed` says how to extend less than a word.
    fn read_words(&mut self, access: &Access, signed: bool) -> Result<[Row; WORDS], Stop> {
        let mut rows = [[0; LANES]; WORDS];
        if access.bytes < 4 {
            return self.visit(access, false, |lane, bytes| rows[0][lane] = extend(bytes, signed)).map(|()| rows);
        }
        self.visit(access, false, |lane, bytes| {
            rows.iter_mut().zip(bytes.as_chunks().0).for_each(|(row, &word)| row[lane] = u32::from_le_bytes(word));
        })?;
        Ok(rows)
    }

    pub(super) fn run_store(&mut self, hook: &hook::Store) -> Outcome {
        let is_simple = hook.addressing == Addressing::LdsAddress && hook.bytes >= 4;
        if is_simple && self.write_quickly(hook.vaddr, self.offset(), hook.vdata, hook.bytes / 4).is_some() {
            return Ok(());
        }
        let access = self.access(hook.addressing, address_operands!(hook), self.offset(), hook.bytes as usize)?;
        if access.bytes >= 4 {
            return self.write_operand(&access, hook.vdata);
        }
        let (row, skipped) = (self.row(hook.vdata, 0), if hook.part == RegisterPart::HighHalf { 2 } else { 0 });
        self.visit(&access, true, |lane, bytes| {
            bytes.copy_from_slice(&row[lane].to_le_bytes()[skipped..][..bytes.len()])
        })
    }

    fn write_operand(&mut self, access: &Access, data: Option<u8>) -> Outcome {
        let rows: [Row; WORDS] =
            std::array::from_fn(|word| self.row(data.filter(|_| word < access.bytes / 4), word as u8));
        self.write_words(access, &rows)
    }

    fn write_words(&mut self, access: &Access, rows: &[Row]) -> Outcome {
        self.visit(access, true, |lane, bytes| {
            rows.iter().zip(bytes.as_chunks_mut().0).for_each(|(row, word)| *word = row[lane].to_le_bytes());
        })
    }

    /// The offsets of an LDS instruction that has two, each of which counts so many bytes.
    fn two_offsets(&self, unit: u32) -> [i64; 2] {
        [modifier::OFFSET0, modifier::OFFSET1].map(|offset| self.inst.modifiers.get(offset) * i64::from(unit))
    }

    pub(super) fn run_load_pair(&mut self, hook: &hook::LoadPair) -> Outcome {
        let (operands, words) = (AddressOperands { vaddr: hook.vaddr, ..Default::default() }, hook.bytes as usize / 4);
        let rows = &mut [[0; LANES]; WORDS][..2 * words];
        for (offset, rows) in self.two_offsets(hook.bytes * hook.stride).into_iter().zip(rows.chunks_mut(words)) {
            if self.read_quickly(Addressing::LdsAddress, operands, offset, rows).is_none() {
                let access = self.access(Addressing::LdsAddress, operands, offset, hook.bytes as usize)?;
                rows.copy_from_slice(&self.read_words(&access, false)?[..words]);
            }
        }
        self.write_rows(hook.vdst, 0, rows, self.wave.registers.exec());
        Ok(())
    }

    pub(super) fn run_store_pair(&mut self, hook: &hook::StorePair) -> Outcome {
        let operands = AddressOperands { vaddr: hook.vaddr, ..Default::default() };
        for (offset, data) in self.two_offsets(hook.bytes * hook.stride).into_iter().zip([hook.vdata, hook.vdata1]) {
            if self.write_quickly(hook.vaddr, offset, data, hook.bytes / 4).is_none() {
                let access = self.access(Addressing::LdsAddress, operands, offset, hook.bytes as usize)?;
                self.write_operand(&access, data)?;
            }
        }
        Ok(())
    }

    pub(super) fn run_atomic(&mut self, hook: &hook::Atomic) -> Outcome {
        let size = usize::from(hook.r#type.bits / 8 * hook.r#type.count);
        let access = self.access(hook.addressing, address_operands!(hook), self.offset(), size)?;
        access.refuse(
            |lane| access.addresses[lane] % size as u64 != 0,
            |_| format!("an atomic's address must be a multiple of {size}"),
        )?;
        let words = size as u8 / 4;
        access.refuse(
            |lane| words > 1 && super::address::is_private(access.addresses[lane]),
            |_| "an atomic of 64 bits cannot reach scratch memory".into(),
        )?;
        let value = |operand: Option<u8>, first: u8| {
            [self.row(operand, first), self.row(operand.filter(|_| words > 1), first + 1)]
        };
        let third = match hook.vdata1 {
            None if hook.update.arity > 2 => value(hook.vdata, words),
            operand => value(operand, 0),
        };
        let (second, mode, mut old) = (value(hook.vdata, 0), self.wave.mode, [[0; LANES]; 2]);
        self.visit(&access, true, |lane, bytes| {
            if bytes.len() == size {
                let before = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
                let [second, third] = [&second, &third].map(|[low, high]| join(low[lane], high[lane]));
                bytes.copy_from_slice(&(hook.update.apply)(&[before, second, third], mode).to_le_bytes()[..size]);
                (old[0][lane], old[1][lane]) = (before as u32, (before >> 32) as u32);
            }
        })?;
        self.write_rows(hook.vdst, 0, &old[..words.into()], access.lanes);
        Ok(())
    }

    pub(super) fn run_scalar_load(&mut self, hook: &hook::ScalarLoad) -> Outcome {
        let bytes = hook.bytes as usize;
        self.refuse_scaling()?;
        let offset =
            self.operand(hook.soffset).imm().unwrap_or_else(|| self.scalar(hook.soffset).into()) + self.offset();
        let (base, length) = if self.operand(hook.sbase).reg().is_some_and(|base| base.size > 2) {
            let (base, shape) = self.descriptor(hook.sbase);
            (base.address(), clip(bytes, (shape.records() * base.stride().max(1)).saturating_sub(offset as u64)))
        } else {
            (self.scalar64(hook.sbase), bytes)
        };
        let address = base.wrapping_add_signed(offset);
        // The hardware drops the low bits of the base and of the offset, each by itself.
        if !(base | offset as u64).is_multiple_of(bytes.min(4) as u64) {
            return Err(Fault::Access
                .because(format_args!("a scalar load's base {base:#x} and offset {offset} must both be aligned")));
        }
        let rest = self.memory.from(address, false);
        // An aligned load that starts in a buffer cannot reach another page, and compilers widen loads on that ground.
        let may_overrun = !rest.is_empty() && address % length.next_power_of_two() as u64 == 0;
        if rest.len() < length && !may_overrun {
            return Err(self.memory.refusal(address, length, false));
        }
        let (mut loaded, present) = ([0; 64], length.min(rest.len()));
        loaded[..present].copy_from_slice(&rest[..present]);
        loaded[present..length].fill(0xa5);
        let is_written =
            |word: u64| self.wave.written.get(&(word / 64)).is_some_and(|words| words >> (word % 64) & 1 != 0);
        if !self.inst.modifiers.has(modifier::GLC) && (address / 4..).take(present.div_ceil(4)).any(is_written) {
            return Err(
                Fault::Access.because("this wave has written the memory, and the scalar cache may not see that")
            );
        }
        if let Some(register) = self.operand(hook.sdst).reg() {
            let words = loaded[..bytes].chunks(4).map(|word| extend(word, hook.signed));
            self.wave.registers.set_scalars(register, words);
        }
        Ok(())
    }
}

/// The value of up to four bytes.
fn extend(bytes: &[u8], signed: bool) -> u32 {
    let sign = signed && bytes.last().is_some_and(|&byte| byte >= 0x80);
    bytes.iter().rev().fold(if sign { u32::MAX } else { 0 }, |value, &byte| value << 8 | u32::from(byte))
}
