//! A short cut for the commonest accesses: whole words, with every lane inside the LDS or inside one buffer.
//!
//! It gives `None` for any other, and the general way then makes the access or says what is wrong with it.

use opsmith_amdgpu_isa::table::Quirk;
use opsmith_amdgpu_isa::{feature, modifier};
use opsmith_semantics::lanes::{LANES, Row};

use super::Machine;
use super::address::{AddressOperands, join};
use crate::semantics::hook::Addressing;
use crate::wave::{blend, each_lane, row_of};

impl Machine<'_, '_> {
    /// Finds each lane's offset in the LDS, if this processor has no rule about it but the size.
    #[inline(always)]
    fn find_in_lds(&self, vaddr: Option<u8>, offset: i64, offsets: &mut Row) -> Option<()> {
        let has_rules = self.setup.has(Quirk::AlignedLds) || self.setup.has(Quirk::UnsignedLdsBase);
        if has_rules || self.aligns_wide_lds() || self.setup.kernel.subtarget.has(feature::LDS_REQUIRES_M0) {
            return None;
        }
        offsets.iter_mut().zip(self.vector(vaddr, 0)?).for_each(|(sum, base)| *sum = base.wrapping_add(offset as u32));
        Some(())
    }

    /// Finds each lane's offset from the first active lane's buffer, and returns that buffer's address.
    #[inline(always)]
    fn find_in_buffer(&self, operands: AddressOperands, offset: i64, offsets: &mut Row) -> Option<u64> {
        if self.setup.has(Quirk::AlignedGlobal) || self.inst.modifiers.has(modifier::SCALE_OFFSET) {
            return None;
        }
        let first = each_lane(self.wave.registers.exec()).next()?;
        let low = self.vector(operands.vaddr, 0)?;
        let high =
            if self.operand(operands.saddr).reg().is_some() { &[0; LANES] } else { self.vector(operands.vaddr, 1)? };
        let added = self.scalar64(operands.saddr).wrapping_add_signed(offset);
        let start = self.memory.start_of(join(low[first], high[first]).wrapping_add(added));
        for (offset, (&low, &high)) in offsets.iter_mut().zip(low.iter().zip(high)).take(self.wave.registers.lanes) {
            let distance = join(low, high).wrapping_add(added.wrapping_sub(start));
            *offset = distance as u32 | if (distance >> 32) as u32 == 0 { 0 } else { u32::MAX };
        }
        Some(start)
    }

    /// Fills each row with the next word at each active lane's address.
    pub(super) fn read_quickly(
        &mut self,
        how: Addressing,
        operands: AddressOperands,
        offset: i64,
        rows: &mut [Row],
    ) -> Option<()> {
        let mut offsets = [0; LANES];
        let memory: &[u8] = match how {
            Addressing::LdsAddress => self.find_in_lds(operands.vaddr, offset, &mut offsets).map(|()| &*self.lds)?,
            Addressing::GlobalAddress => {
                let start = self.find_in_buffer(operands, offset, &mut offsets)?;
                self.memory.from(start, false)
            }
            _ => return None,
        };
        // The inactive lanes read the first word, which spares the loop a test.
        let registers = &self.wave.registers;
        blend(&mut offsets, &[0; LANES], !registers.exec() & registers.all_lanes());
        let mut rows = rows.iter_mut().enumerate();
        rows.try_for_each(|(index, row)| gather(memory.get(4 * index..)?, &offsets[..registers.lanes], row))
    }

    /// Writes so many words of `data` to the LDS. Those that it has written before it fails are right.
    pub(super) fn write_quickly(&mut self, vaddr: Option<u8>, offset: i64, data: Option<u8>, words: u32) -> Option<()> {
        let mut offsets = [0; LANES];
        self.find_in_lds(vaddr, offset, &mut offsets)?;
        let rows = self.wave.registers.vectors.get(row_of(self.operand(data).reg()?)?..)?;
        for (index, row) in rows.iter().take(words as usize).enumerate() {
            let memory = self.lds.get_mut(4 * index..)?;
            for lane in each_lane(self.wave.registers.exec()) {
                *memory.get_mut(offsets[lane] as usize..)?.first_chunk_mut()? = row[lane].to_le_bytes();
            }
        }
        Some(())
    }
}

/// Eight lanes at a time, so that the inner loop is unrolled.
#[inline(always)]
fn gather(memory: &[u8], offsets: &[u32], row: &mut Row) -> Option<()> {
    let last = memory.len().checked_sub(4)?;
    for (words, offsets) in row.as_chunks_mut::<8>().0.iter_mut().zip(offsets.as_chunks::<8>().0) {
        for (word, &offset) in words.iter_mut().zip(offsets) {
            let offset = Some(offset as usize).filter(|&offset| offset <= last)?;
            *word = u32::from_le_bytes(*memory[offset..offset + 4].first_chunk()?);
        }
    }
    Some(())
}
