//! Up to five ALU instructions that run at once, and the rules of their slots and read ports.

use opsmith_mc::{Inst, Operand, Reg, RegisterFile};
use smallvec::SmallVec;

use crate::isa::table::Swizzle;
use crate::isa::{CHANNELS, ISA, file, flag, modifier};

/// The transcendental slot. The vector slots are numbered as their channels are.
pub const TRANS: usize = CHANNELS as usize;
pub const SLOTS: usize = TRANS + 1;
pub const MOST_LITERALS: usize = 4;
/// Each port of the constant cache reads half a row.
const CONSTANT_PORTS: usize = 2;
const READ_CYCLES: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// In the order of their slots.
    pub insts: SmallVec<[Inst; 2]>,
    pub literals: SmallVec<[u32; MOST_LITERALS]>,
}

/// The file of a register operand, and its place there.
pub fn locate(operand: Operand) -> Option<(RegisterFile, usize)> {
    let reg = operand.reg()?;
    let file = ISA.file_of(reg)?;
    Some((file, usize::from(reg.unit - ISA.file(file).first)))
}

/// Where the next bundle finds the result of a slot.
pub fn forwarded(slot: usize) -> Reg {
    if slot == TRANS { ISA.file(file::PS).reg(0, 1) } else { ISA.file(file::PV).reg(slot as u16, 1) }
}

impl Bundle {
    /// Its size in words of 8 bytes.
    pub fn words(&self) -> usize {
        self.insts.len() + self.literals.len().div_ceil(2)
    }

    pub fn sources(&self) -> impl Iterator<Item = Operand> {
        self.insts.iter().flat_map(|inst| &inst.operands[1..]).copied()
    }

    /// The slot that the hardware gives each instruction: that of its result's channel if it can, or else the last.
    pub fn slots(&self) -> Result<SmallVec<[usize; SLOTS]>, &'static str> {
        let mut slots = SmallVec::new();
        for inst in &self.insts {
            let channel = locate(inst.operands[0]).map_or(0, |(_, unit)| unit % TRANS);
            let is_displaced = slots.contains(&channel) && !ISA.is(inst.opcode, flag::VECTOR_ONLY);
            let slot = if is_displaced || ISA.is(inst.opcode, flag::TRANS_ONLY) { TRANS } else { channel };
            if slots.last().is_some_and(|&before| before >= slot) {
                return Err("the bundle's instructions are not in slots of their own, in the order X, Y, Z, W, trans");
            }
            slots.push(slot);
        }
        Ok(slots)
    }

    /// Checks that the ports can read its sources, in the cycles that its swizzles give.
    pub fn check_ports(&self, slots: &[usize]) -> Result<(), &'static str> {
        if !constants_fit(self.sources()) {
            return Err("the bundle reads more than two half rows of the constant cache");
        }
        let claim = |ports: Ports, (inst, &slot): (&Inst, &usize)| {
            ports.claim(
                &inst.operands[1..],
                slot,
                Swizzle::ALL.get(inst.modifiers.get(modifier::BANK_SWIZZLE) as usize)?,
            )
        };
        let ports = self.insts.iter().zip(slots).try_fold(Ports::default(), claim);
        ports.map(drop).ok_or("the bundle's bank swizzles ask a read port for two things in one cycle")
    }
}

/// Whether one bundle can read all the constants of the cache that are among these.
pub fn constants_fit(sources: impl Iterator<Item = Operand>) -> bool {
    let mut halves: SmallVec<[_; 4]> = SmallVec::new();
    for (file, unit) in sources.filter_map(locate) {
        if matches!(file, file::KC0 | file::KC1) && !halves.contains(&(file, unit / 2)) {
            halves.push((file, unit / 2));
        }
    }
    halves.len() <= CONSTANT_PORTS
}

/// Gives the instructions, each with its slot, swizzles that suit the ports. False if there are none.
pub fn choose_swizzles(insts: &mut [(usize, Inst)]) -> bool {
    fn search(ports: Ports, insts: &mut [(usize, Inst)]) -> bool {
        let Some(((slot, inst), rest)) = insts.split_first_mut() else { return true };
        let mut tried: SmallVec<[Ports; 6]> = SmallVec::new();
        Swizzle::ALL.iter().enumerate().any(|(number, swizzle)| {
            let claimed = ports.claim(&inst.operands[1..], *slot, swizzle);
            let Some(claimed) = claimed.filter(|claimed| !tried.contains(claimed)) else { return false };
            tried.push(claimed);
            inst.modifiers.set(modifier::BANK_SWIZZLE, number as i64);
            search(claimed, rest)
        })
    }
    search(Ports::default(), insts)
}

/// The row of general registers that each channel reads in each cycle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Ports([[Option<u8>; CHANNELS as usize]; READ_CYCLES]);

impl Ports {
    fn claim(mut self, sources: &[Operand], slot: usize, swizzle: &Swizzle) -> Option<Ports> {
        let is_computed = |source| matches!(locate(source), Some((file::GPR | file::PV | file::PS, _)));
        // The transcendental unit spends its first cycles on constants of any kind.
        let (cycles, busy) = match slot {
            TRANS => (swizzle.trans, sources.iter().filter(|&&source| !is_computed(source)).count()),
            _ => (swizzle.vector, 0),
        };
        for (index, &source) in sources.iter().enumerate() {
            let cycle = *cycles.get(index)? as usize;
            if busy == READ_CYCLES || (is_computed(source) && cycle < busy) {
                return None;
            }
            let repeats_first = slot != TRANS && index == 1 && source == sources[0];
            if let Some((file::GPR, unit)) = locate(source).filter(|_| !repeats_first) {
                let row = (unit / TRANS) as u8;
                if *self.0[cycle][unit % TRANS].get_or_insert(row) != row {
                    return None;
                }
            }
        }
        Some(self)
    }
}
