//! A short cut for the commonest accesses: whole words, with every lane inside the LDS or inside one buffer.
//!
//! It gives `None` for any other, and the general way then makes the access or says what is wrong with it.

use opsmith_amdgpu_isa::table::Quirk;
use opsmith_amdgpu_isa::{feature, modifier};
use opsmith_semantics::lanes::{LANES, Row};

use super::Machine;
use super::address::{AddressOperands, join};
use crate::semantics::hook::Addressing;
use crate::wave::{blend, each_lane};

impl Machine<'_, '_> {
    /// Each lane's offset in the LDS, if this processor has no rule about it but the size.
    #[inline(always)]
    fn lds_offsets(&self, vaddr: Option<u8>, offset: i64) -> Option<Row> {
        let has_rules = self.setup.has(Quirk::AlignedLds) || self.setup.has(Quirk::UnsignedLdsBase);
        let mut offsets = *self
            .vector(vaddr, 0)
            .filter(|_| !has_rules && !self.setup.kernel.subtarget.has(feature::LDS_REQUIRES_M0))?;
        offsets.iter_mut().for_each(|base| *base = base.wrapping_add(offset as u32));
        Some(offsets)
    }

    /// The address of the first active lane's buffer, and each lane's offset from it.
    #[inline(always)]
    fn global_offsets(&self, operands: AddressOperands, offset: i64) -> Option<(u64, Row)> {
        if self.setup.has(Quirk::AlignedGlobal) || self.inst.modifiers.has(modifier::SCALE_OFFSET) {
            return None;
        }
        let first = each_lane(self.wave.registers.exec()).next()?;
        let low = self.vector(operands.vaddr, 0)?;
        let high =
            if self.operand(operands.saddr).reg().is_some() { &[0; LANES] } else { self.vector(operands.vaddr, 1)? };
        let added = self.scalar64(operands.saddr).wrapping_add_signed(offset);
        let start = self.memory.start_of(join(low[first], high[first]).wrapping_add(added));
        let mut offsets = [0; LANES];
        for (offset, (&low, &high)) in offsets.iter_mut().zip(low.iter().zip(high)).take(self.wave.registers.lanes) {
            let distance = join(low, high).wrapping_add(added.wrapping_sub(start));
            *offset = distance as u32 | if (distance >> 32) as u32 == 0 { 0 } else { u32::MAX };
        }
        Some((start, offsets))
    }

    /// Fills each row with the next word at each active lane's address.
    pub(super) fn read_quickly(
        &mut self,
        how: Addressing,
        operands: AddressOperands,
        offset: i64,
        rows: &mut [Row],
    ) -> Option<()> {
        let (mut offsets, memory): (Row, &[u8]) = match how {
            Addressing::LdsAddress => (self.lds_offsets(operands.vaddr, offset)?, self.lds),
            Addressing::GlobalAddress => {
                let (start, offsets) = self.global_offsets(operands, offset)?;
                (offsets, self.memory.from(start, false))
            }
            _ => return None,
        };
        // The inactive lanes read the first word, which spares the loop a test.
        let registers = &self.wave.registers;
        blend(&mut offsets, &[0; LANES], !registers.exec() & registers.all_lanes());
        for (index, row) in rows.iter_mut().enumerate() {
            let memory = memory.get(4 * index..)?;
            for (words, offsets) in
                row.as_chunks_mut::<8>().0.iter_mut().zip(offsets.as_chunks::<8>().0).take(registers.lanes / 8)
            {
                for (word, &offset) in words.iter_mut().zip(offsets) {
                    *word = u32::from_le_bytes(
                        *memory.get(offset as usize..(offset as usize).checked_add(4)?)?.first_chunk()?,
                    );
                }
            }
        }
        Some(())
    }

    /// Writes so many words of `data` to the LDS. Those that it has written before it fails are right.
    pub(super) fn write_quickly(&mut self, vaddr: Option<u8>, offset: i64, data: Option<u8>, words: u32) -> Option<()> {
        let offsets = self.lds_offsets(vaddr, offset)?;
        for index in 0..words {
            let row = *self.vector(data, index as u8)?;
            let memory = self.lds.get_mut(4 * index as usize..)?;
            for lane in each_lane(self.wave.registers.exec()) {
                *memory.get_mut(offsets[lane] as usize..)?.first_chunk_mut()? = row[lane].to_le_bytes();
            }
        }
        Some(())
    }
}
