//! The long way to assign an instruction: moving live values out of its way with one parallel copy.

use std::cmp::Reverse;
use std::ops::Range;

use opsmith_mc::Opcode;

use super::Error;
use super::assign::{Assigner, NOWHERE};
use crate::mir::{Bank, Inst, Operand, VReg, Virtual};

/// The sides of the instruction on which an item needs its units.
const BEFORE: u8 = 1;
const AFTER: u8 = 2;
const BOTH: u8 = BEFORE | AFTER;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    /// A value that is live before the instruction.
    Live,
    /// The result at this operand, with the source that is tied to it.
    Result(usize, Option<usize>),
    /// A copy of a value, for the fixed use at this operand.
    Duplicate(usize),
}

/// Something that needs units at the instruction.
#[derive(Clone, Copy, Debug)]
struct Item {
    reg: VReg,
    role: Role,
    bank: Bank,
    size: u8,
    align: u8,
    sides: u8,
    fixed: bool,
    unit: u16,
}

impl Item {
    fn units(&self) -> Range<usize> {
        usize::from(self.unit)..usize::from(self.unit) + usize::from(self.size)
    }
}

/// What is in each unit on the two sides of the instruction.
struct Board {
    users: Vec<[u32; 2]>,
    /// The sides on which a unit's contents may no longer be evicted.
    locked: Vec<u8>,
}

impl Board {
    fn add(&mut self, item: &Item, count: i32) {
        for users in &mut self.users[item.units()] {
            users[0] = users[0].wrapping_add_signed(if item.sides & BEFORE != 0 { count } else { 0 });
            users[1] = users[1].wrapping_add_signed(if item.sides & AFTER != 0 { count } else { 0 });
        }
    }

    fn lock(&mut self, units: Range<usize>, sides: u8) {
        self.locked[units].iter_mut().for_each(|locked| *locked |= sides);
    }

    fn is_taken(&self, unit: usize, sides: u8) -> bool {
        sides & BEFORE != 0 && self.users[unit][0] != 0 || sides & AFTER != 0 && self.users[unit][1] != 0
    }
}

impl Assigner<'_> {
    /// Assigns `inst`, and returns the copy that must come before it.
    #[cold]
    pub(super) fn shuffle(&mut self, inst: &mut Inst) -> Result<Option<Inst>, Error> {
        let mut items = self.items_of(inst);
        let clobbers: Vec<_> = inst.physical_defs(self.isa).collect();
        self.solve(&mut items, &clobbers)?;

        // Sources are read from where values are now.
        let (mut results, mut sources) = (Vec::new(), Vec::new());
        let here = |this: &Self, v: Virtual| Virtual {
            unit: this.state.values[v.reg.index()].place + u16::from(v.offset),
            ..v
        };
        let dying: Vec<_> = inst.uses().filter(|source| source.last).map(|source| source.reg).collect();
        for item in &items {
            let whole = Virtual { unit: item.unit, ..Virtual::whole(item.reg) };
            let (to, from) = match item.role {
                Role::Live => (whole, Operand::from(item.reg)),
                Role::Duplicate(index) => {
                    let Operand::Use(part) = inst.operands[index] else { continue };
                    (part, Operand::Use(part))
                }
                Role::Result(index, source) => {
                    if let Operand::Def(result) = &mut inst.operands[index] {
                        result.unit = item.unit;
                    }
                    let Some(source) = source else { continue };
                    (whole, std::mem::replace(&mut inst.operands[source], Operand::Use(whole)))
                }
            };
            let from = if let Operand::Use(from) = from { Operand::Use(here(self, from)) } else { from };
            if !matches!(from, Operand::Use(from) if from.unit == to.unit) {
                self.note_used(item.bank, item.unit, item.size);
                results.push(Operand::Def(to));
                sources.push(from);
            }
        }
        self.relocate(&items);
        for operand in &mut inst.operands {
            if let Operand::Use(source @ Virtual { unit: NOWHERE, .. }) = operand {
                *source = here(self, *source);
            }
        }
        dying.into_iter().for_each(|reg| self.leave(reg));
        inst.defs().for_each(|result| self.define(result.reg, result.unit));
        Ok((!results.is_empty()).then(|| Inst::pseudo(Opcode::COPY, results.into_iter().chain(sources))))
    }

    /// Defines a phi, for which no run of units is free, by changing the places of the live values.
    #[cold]
    pub(super) fn make_room_for(&mut self, reg: VReg) -> Result<(), Error> {
        let mut items: Vec<_> = self.state.live.iter().map(|&live| self.item(live, Role::Live, BOTH)).collect();
        items.push(Item { unit: NOWHERE, ..self.item(reg, Role::Result(0, None), BOTH) });
        self.solve(&mut items, &[])?;
        self.relocate(&items);
        self.define(reg, items[items.len() - 1].unit);
        Ok(())
    }

    fn relocate(&mut self, items: &[Item]) {
        for item in items.iter().filter(|item| item.role == Role::Live) {
            if item.unit != self.state.values[item.reg.index()].place {
                self.leave(item.reg);
                self.define(item.reg, item.unit);
            }
        }
    }

    fn item(&self, reg: VReg, role: Role, sides: u8) -> Item {
        let life = &self.liveness[reg];
        let unit = self.state.values[reg.index()].place;
        Item { reg, role, bank: life.bank, size: life.size, align: life.align, sides, fixed: false, unit }
    }

    fn items_of(&self, inst: &Inst) -> Vec<Item> {
        let infos = self.isa.operands(inst.opcode);
        let is_tied = |index: usize| infos.get(index).is_some_and(|info| info.tied_to.is_some());
        let mut items = Vec::with_capacity(self.state.live.len() + inst.operands.len());
        let mut dying: Vec<_> = inst.uses().filter(|source| source.last).map(|source| source.reg).collect();
        let mut read_in_place = Vec::new();
        for (index, operand) in inst.operands.iter().enumerate() {
            match *operand {
                Operand::Use(_) if is_tied(index) => {}
                Operand::Use(v) if v.is_fixed() => {
                    let item = self.item(v.reg, Role::Duplicate(index), BEFORE);
                    items.push(Item { size: self.size_of(v), fixed: true, unit: v.unit, ..item });
                }
                Operand::Use(v) => read_in_place.push(v.reg),
                Operand::Def(v) => {
                    let source = infos.iter().position(|info| info.tied_to == Some(index as u8));
                    let source = source.filter(|&source| inst.operands[source] != Operand::Undef);
                    let early =
                        source.is_some() || v.early_clobber || infos.get(index).is_some_and(|info| info.early_clobber);
                    let item = self.item(v.reg, Role::Result(index, source), if early { BOTH } else { AFTER });
                    items.push(Item { fixed: v.is_fixed(), unit: v.unit, ..item });
                }
                _ => {}
            }
        }
        dying.sort_unstable();
        read_in_place.sort_unstable();
        for &reg in &self.state.live {
            if dying.binary_search(&reg).is_err() {
                items.push(self.item(reg, Role::Live, BOTH));
            } else if read_in_place.binary_search(&reg).is_ok() {
                items.push(self.item(reg, Role::Live, BEFORE));
            }
        }
        items
    }

    /// Finds each item a unit: by evicting as little as may be, or else by packing the crowded bank afresh.
    fn solve(&self, items: &mut [Item], clobbers: &[opsmith_mc::Reg]) -> Result<(), Error> {
        let original = items.to_vec();
        let mut repacked = Vec::new();
        while let Err(bank) = self.arrange(items, clobbers) {
            if repacked.contains(&bank) {
                return Err(Error::out_of(bank, self.budget.subtarget()));
            }
            repacked.push(bank);
            items.copy_from_slice(&original);
            for item in items.iter_mut().filter(|item| !item.fixed && repacked.contains(&item.bank)) {
                item.unit = NOWHERE;
            }
        }
        Ok(())
    }

    fn arrange(&self, items: &mut [Item], clobbers: &[opsmith_mc::Reg]) -> Result<(), Bank> {
        let units = self.budget.units();
        let mut board = Board { users: vec![[0; 2]; units], locked: vec![0; units] };
        for reg in clobbers {
            board.lock(usize::from(reg.unit)..usize::from(reg.end()), AFTER);
        }
        let mut duplicates = Vec::new();
        for item in items.iter().filter(|item| item.fixed) {
            board.lock(item.units(), item.sides);
            if let Role::Duplicate(_) = item.role {
                duplicates.push((item.reg, item.unit, item.size));
            }
        }
        let mut queue = Vec::new();
        for (index, item) in items.iter_mut().enumerate().filter(|(_, item)| !item.fixed) {
            // A value need not make way for a copy of itself.
            let is_own = duplicates.contains(&(item.reg, item.unit, item.size));
            let sides = if is_own { item.sides & AFTER } else { item.sides };
            if item.unit != NOWHERE && board.locked[item.units()].iter().all(|locked| locked & sides == 0) {
                board.add(item, 1);
            } else {
                item.unit = NOWHERE;
                queue.push(index);
            }
        }
        // Items that span the instruction go first, so that the others find one run of units left, widest first.
        let order = |item: &Item| (item.sides == BOTH, item.align, item.size);
        queue.sort_by_key(|&index| (order(&items[index]), Reverse(index)));
        while let Some(index) = queue.pop() {
            let (unit, evictions) = self.cheapest_window(&board, &items[index]).ok_or(items[index].bank)?;
            let placed = Item { unit, ..items[index] };
            if evictions != 0 {
                for (other, item) in items.iter_mut().enumerate().filter(|(_, item)| item.unit != NOWHERE) {
                    let overlaps = item.units().start < placed.units().end && placed.units().start < item.units().end;
                    if overlaps && item.sides & placed.sides != 0 {
                        board.add(item, -1);
                        item.unit = NOWHERE;
                        queue.push(other);
                    }
                }
                queue.sort_by_key(|&index| order(&items[index]));
            }
            board.lock(placed.units(), placed.sides);
            items[index] = placed;
        }
        Ok(())
    }

    /// The lowest place for `item` among those that evict the fewest units, and that number.
    fn cheapest_window(&self, board: &Board, item: &Item) -> Option<(u16, usize)> {
        let range = self.budget.range(item.bank);
        let mut best: Option<(u16, usize)> = None;
        for unit in (range.start..range.end.checked_sub(item.size.into())? + 1).step_by(item.align.into()) {
            let units = Item { unit, ..*item }.units();
            if units.clone().all(|unit| board.locked[unit] & item.sides == 0 && self.budget.allows(unit as u16)) {
                let evictions = units.filter(|&unit| board.is_taken(unit, item.sides)).count();
                if evictions == 0 {
                    return Some((unit, 0));
                }
                if best.is_none_or(|best| evictions < best.1) {
                    best = Some((unit, evictions));
                }
            }
        }
        best
    }
}
