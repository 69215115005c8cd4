//! Places an object in memory, and fills in its relocations as a linker would.

use std::collections::HashMap;

use opsmith_mc::{Operand, Subtarget};
use opsmith_object::{Error, Object, Relocation, elf};

use crate::constant::{high, low};
use crate::isa::table::ElfRelocation;
use crate::isa::{self, Filling};

/// Where a relocatable object goes.
const BASE: u64 = 0x10000;

pub fn load(object: &mut Object) -> Result<(), Error> {
    let is_linked = object.sections.iter().any(|section| section.is_loaded() && section.address != 0);
    let loaded = object.sections.iter_mut().enumerate().filter(|(_, section)| section.is_loaded());
    let pending: Vec<_> = loaded.map(|(index, section)| (index, std::mem::take(&mut section.relocations))).collect();
    object.load(if is_linked { 0 } else { BASE }, &[])?;

    let mut patches = Vec::new();
    // The value of the relocation at each address, for the instruction that takes the rest of it.
    let mut upper = HashMap::new();
    for (section, relocation) in pending.iter().flat_map(|(index, list)| list.iter().map(|it| (*index, it))) {
        let row = ElfRelocation::ALL.iter().find(|row| row.number == relocation.kind);
        let row = row.ok_or(Error::UnknownRelocation(relocation.kind))?;
        let place = object.sections[section].address.wrapping_add(relocation.offset);
        let value = target(object, relocation)?.wrapping_sub(if row.from_place { place } else { 0 }) as i64;
        upper.extend((row.filling == Filling::High).then_some((place, value)));
        patches.push((section, relocation.offset as usize, row, value));
    }
    let subtarget = isa::everything();
    patches.into_iter().try_for_each(|(section, offset, row, value)| {
        let bytes = object.sections[section].data.get_mut(offset..);
        bytes.and_then(|bytes| fill(&subtarget, bytes, row, value, &upper)).ok_or(Error::OutOfRange(row.name.into()))
    })
}

fn target(object: &Object, relocation: &Relocation) -> Result<u64, Error> {
    let address = match relocation.symbol.and_then(|index| object.symbols.get(index as usize)) {
        Some(symbol) if symbol.binding == elf::STB_WEAK => object.address_of(symbol).unwrap_or(0),
        Some(symbol) => object.address_of(symbol).ok_or_else(|| Error::Undefined(symbol.name.clone()))?,
        None => 0,
    };
    Ok(address.wrapping_add_signed(relocation.addend))
}

fn fill(cpu: &Subtarget, bytes: &mut [u8], row: &ElfRelocation, value: i64, upper: &HashMap<u64, i64>) -> Option<()> {
    let upper_bits = i32::try_from(value.wrapping_sub(low(value))).ok().map(|_| high(value));
    match row.filling {
        Filling::Nothing => Some(()),
        Filling::Data => {
            let size = usize::from(row.bytes);
            bytes.get_mut(..size).map(|field| field.copy_from_slice(&value.to_le_bytes()[..size]))
        }
        Filling::Whole => set_immediate(cpu, bytes, value).map(drop),
        Filling::High => set_immediate(cpu, bytes, upper_bits?).map(drop),
        Filling::Low => set_immediate(cpu, bytes, low(value)).map(drop),
        Filling::Rest => set_immediate(cpu, bytes, low(*upper.get(&(value as u64))?)).map(drop),
        Filling::HighThenLow => set_immediate(cpu, set_immediate(cpu, bytes, upper_bits?)?, low(value)).map(drop),
    }
}

/// Changes the last operand of the instruction that `bytes` start with, and gives the bytes after it.
fn set_immediate<'a>(cpu: &Subtarget, bytes: &'a mut [u8], value: i64) -> Option<&'a mut [u8]> {
    let (mut inst, mut encoded) = (cpu.decode(bytes).ok()?.inst, Vec::new());
    *inst.operands.last_mut()? = Operand::Imm(value);
    cpu.encode(&inst, &mut encoded).ok()?;
    let (own, rest) = bytes.split_at_mut_checked(encoded.len())?;
    own.copy_from_slice(&encoded);
    Some(rest)
}
