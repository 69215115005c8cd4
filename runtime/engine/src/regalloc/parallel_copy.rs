//! Turns moves that happen at once into a sequence.

use opsmith_mc::Opcode;

use crate::mir::{Function, Inst, Operand};

/// What one unit is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The contents of a unit.
    Unit(u16),
    /// These bits.
    Constant(u32),
    /// The address of this byte of the frame.
    Slot(u32),
    /// A relocated address.
    Symbol(opsmith_mc::Symbol),
}

/// The move of one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// The unit that is written.
    pub to: u16,
    /// What it gets.
    pub from: Source,
}

/// One step of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// Writes a unit.
    Move(Move),
    /// Exchanges the contents of two units.
    Swap(u16, u16),
}

/// Calls `visit` for each unit that an allocated [move](Inst::is_move) gives a value, even the one that it has.
#[inline]
pub fn for_each_move(function: &Function, inst: &Inst, mut visit: impl FnMut(Move)) {
    let place = |operand: Operand| match operand {
        Operand::Use(v) | Operand::Def(v) => Some((v.unit, function.size_of(v))),
        Operand::Read(reg) | Operand::Write(reg) => Some((reg.unit, reg.size)),
        _ => None,
    };
    let mut move_run = |to: u16, size: u8, source: Operand, skip: u8| {
        for index in 0..size {
            let from = match (source, place(source)) {
                (_, Some((unit, _))) => Source::Unit(unit + u16::from(skip + index)),
                (Operand::Imm(bits), _) => Source::Constant((bits >> (32 * u32::from(skip + index)).min(63)) as u32),
                (Operand::Slot(offset), _) => Source::Slot(offset),
                (Operand::Symbol(symbol), _) => Source::Symbol(symbol),
                _ => return,
            };
            visit(Move { to: to + u16::from(index), from });
        }
    };
    match (inst.opcode, &inst.operands[..]) {
        (Opcode::PACK, [tuple, pieces @ ..]) => {
            let Some((mut to, _)) = place(*tuple) else { return };
            for &piece in pieces {
                let size = place(piece).map_or(1, |place| place.1);
                move_run(to, size, piece, 0);
                to += u16::from(size);
            }
        }
        (Opcode::SPLIT, [pieces @ .., tuple]) => {
            let mut skip = 0;
            for (to, size) in pieces.iter().filter_map(|&piece| place(piece)) {
                move_run(to, size, *tuple, skip);
                skip += size;
            }
        }
        _ => {
            for (result, source) in inst.copied() {
                if let Some((to, size)) = place(result) {
                    move_run(to, size, source, 0);
                }
            }
        }
    }
}

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Unit {
    /// How many pending moves read it.
    readers: u32,
    /// The pending move that writes it.
    writer: u32,
}

/// Orders the moves of parallel copies, one after another with the same buffers.
#[derive(Debug, Default)]
pub struct ParallelCopy {
    moves: Vec<Move>,
    units: Vec<Unit>,
    steps: Vec<Step>,
}

impl ParallelCopy {
    /// The steps that do what an allocated [move](Inst::is_move) does. Where it can, it keeps neighbouring units
    /// together, so that the target may move them with one instruction.
    pub fn sequence(&mut self, function: &Function, inst: &Inst) -> &[Step] {
        self.moves.clear();
        for_each_move(function, inst, |step| {
            if step.from != Source::Unit(step.to) {
                self.moves.push(step);
            }
        });
        self.order()
    }

    fn unit(&mut self, unit: u16) -> &mut Unit {
        if self.units.len() <= usize::from(unit) {
            self.units.resize(usize::from(unit) + 1, Unit { readers: 0, writer: NONE });
        }
        &mut self.units[usize::from(unit)]
    }

    fn order(&mut self) -> &[Step] {
        self.steps.clear();
        if self.moves.len() <= 1 {
            self.steps.extend(self.moves.iter().copied().map(Step::Move));
            return &self.steps;
        }
        for index in 0..self.moves.len() {
            let Move { to, from } = self.moves[index];
            // Values that share a unit are equal, so one move serves them all.
            if self.unit(to).writer == NONE {
                self.unit(to).writer = index as u32;
                if let Source::Unit(from) = from {
                    self.unit(from).readers += 1;
                }
            }
        }
        // The second round follows each chain that the first had to leave.
        for follow in [false, true] {
            for index in 0..self.moves.len() {
                let mut to = self.moves[index].to;
                while let Unit { readers: 0, writer } = *self.unit(to)
                    && writer != NONE
                {
                    let step = self.moves[writer as usize];
                    self.steps.push(Step::Move(step));
                    self.unit(to).writer = NONE;
                    let Source::Unit(from) = step.from else { break };
                    self.unit(from).readers -= 1;
                    if !follow {
                        break;
                    }
                    to = from;
                }
            }
        }
        // Only cycles are left. Each swap settles one unit and passes the first one's contents along.
        for index in 0..self.moves.len() {
            let first = self.moves[index].to;
            let mut to = first;
            while let Unit { writer, .. } = std::mem::replace(self.unit(to), Unit { readers: 0, writer: NONE })
                && let Some(Move { from: Source::Unit(from), .. }) = self.moves.get(writer as usize).copied()
                && from != first
            {
                self.steps.push(Step::Swap(to, from));
                to = from;
            }
        }
        &self.steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every way for five units to take their values from six, or a constant.
    #[test]
    fn every_small_copy_is_sequenced_right() {
        let mut copy = ParallelCopy::default();
        for code in 0..7u32.pow(5) {
            let source = |to: u32| code / 7u32.pow(to) % 7;
            let from = |to| if source(to) == 6 { Source::Constant(6) } else { Source::Unit(source(to) as u16) };
            copy.moves =
                (0..5).filter(|&to| source(to) != to).map(|to| Move { to: to as u16, from: from(to) }).collect();
            let mut units = [0, 1, 2, 3, 4, 5];
            for step in copy.order() {
                match *step {
                    Step::Move(Move { to, from: Source::Unit(from) }) => {
                        units[usize::from(to)] = units[usize::from(from)]
                    }
                    Step::Move(Move { to, .. }) => units[usize::from(to)] = 6,
                    Step::Swap(a, b) => units.swap(a.into(), b.into()),
                }
            }
            assert_eq!(units, [source(0), source(1), source(2), source(3), source(4), 5]);
        }
    }
}
