//! From allocated machine IR to instructions: the prologue, the epilogue, copies and spills.
//!
//! From the stack pointer up, a frame has what selection put there, the spill slots, the saved registers, and the
//! argument registers that a variadic function stores.

use std::marker::PhantomData;
use std::ops::Range;

use opsmith_engine::mir::{self, Operand};
use opsmith_engine::regalloc::{Move, ParallelCopy, Source, Step};
use opsmith_mc::{self as mc, Flag, Opcode, Reg};

use crate::{Code, Machine, WORD};

/// A basic block, with its branches set apart.
#[derive(Default)]
pub struct Block {
    pub code: Code,
    /// A conditional branch, and where it leads.
    pub branch: Option<(mc::Inst, u32)>,
    /// Where it goes otherwise, unless it returns.
    pub next: Option<u32>,
}

struct Emitter<M> {
    code: Code,
    /// The size of what selection put in the frame.
    variables: u32,
    /// The units that stand for spill slots.
    slots: Range<u16>,
    saved: Vec<Reg>,
    size: i64,
    /// Where the arguments in memory start.
    arguments: i64,
    machine: PhantomData<M>,
}

pub fn blocks<M: Machine>(function: &mir::Function, slots: Range<u16>, stored_registers: u32) -> Vec<Block> {
    let d = &M::DESCRIPTION;
    let mut written = vec![false; d.isa.unit_count().max(slots.end.into())];
    for inst in function.blocks.iter().flat_map(mir::Block::insts) {
        inst.defs().for_each(|result| written[usize::from(result.unit)] = true);
        written[usize::from(d.link.unit)] |= inst.opcode == d.call;
    }
    let saved = [d.link].into_iter().chain(d.callee_saved.iter().copied());
    let saved: Vec<Reg> = saved.filter(|reg| written[usize::from(reg.unit)]).collect();
    let variables = function.frame.size;
    let words = (slots.len() + saved.len()) as u32 + stored_registers;
    let size = i64::from((variables + words * WORD).next_multiple_of(d.stack_alignment));
    let (code, arguments) = (Code::default(), size - i64::from(stored_registers * WORD));
    let mut emitter = Emitter::<M> { code, variables, slots, saved, size, arguments, machine: PhantomData };

    let mut copies = ParallelCopy::default();
    emitter.prologue();
    let emit_block = |block: &mir::Block| {
        let mut branch = None;
        for inst in block.body.iter().chain(&block.tail) {
            match inst.target() {
                _ if inst.is_move() => copies.sequence(function, inst).iter().for_each(|&step| emitter.step(step)),
                None => emitter.instruction(inst),
                Some(target) if inst.opcode != d.jump => branch = Some((physical(inst), target.0)),
                Some(_) => {}
            }
        }
        let mut others = block.succs.iter().map(|succ| succ.0).filter(|&succ| branch.is_none_or(|it| it.1 != succ));
        Block { code: std::mem::take(&mut emitter.code), branch, next: others.next() }
    };
    function.blocks.iter().map(emit_block).collect()
}

fn physical_operand(operand: &Operand) -> mc::Operand {
    match *operand {
        Operand::Use(it) | Operand::Def(it) => Reg::new(it.unit, 1).into(),
        Operand::Read(reg) | Operand::Write(reg) => reg.into(),
        Operand::Imm(bits) => bits.into(),
        Operand::Symbol(symbol) => mc::Operand::Symbol(symbol),
        _ => mc::Operand::None,
    }
}

fn physical(inst: &mir::Inst) -> mc::Inst {
    let operands = inst.operands.iter().map(physical_operand).collect();
    mc::Inst { opcode: inst.opcode, form: inst.form, operands, modifiers: inst.modifiers, origin: inst.origin }
}

impl<M: Machine> Emitter<M> {
    const SP: Reg = M::DESCRIPTION.stack_pointer;

    fn prologue(&mut self) {
        if self.size != 0 {
            M::add(&mut self.code, Self::SP, Self::SP, -self.size);
            self.access_saved(M::DESCRIPTION.store);
        }
        for (&register, offset) in
            M::DESCRIPTION.arguments.iter().zip((self.arguments..self.size).step_by(WORD as usize))
        {
            M::access(&mut self.code, M::DESCRIPTION.store, register, Self::SP, offset);
        }
    }

    fn epilogue(&mut self) {
        if self.size != 0 {
            self.access_saved(M::DESCRIPTION.load);
            M::add(&mut self.code, Self::SP, Self::SP, self.size);
        }
        self.code.push(M::DESCRIPTION.leave, &[]);
    }

    fn access_saved(&mut self, opcode: Opcode) {
        for (&register, count) in self.saved.iter().zip(1..) {
            M::access(&mut self.code, opcode, register, Self::SP, self.arguments - i64::from(count * WORD));
        }
    }

    fn instruction(&mut self, inst: &mir::Inst) {
        let d = &M::DESCRIPTION;
        let is_access = d.isa.is(inst.opcode, Flag::MAY_LOAD) || d.isa.is(inst.opcode, Flag::MAY_STORE);
        let first = inst.operands.first().map_or(mc::Operand::None, physical_operand);
        match (first, &inst.operands[..]) {
            _ if inst.opcode == Opcode::ENTRY || inst.opcode == Opcode::UNDEF => {}
            _ if inst.opcode == d.leave => self.epilogue(),
            (mc::Operand::Reg(callee), _) if inst.opcode == d.call => M::call_register(&mut self.code, callee),
            (callee, _) if inst.opcode == d.call => self.code.push(d.call, &[callee]),
            (mc::Operand::Reg(data), &[_, Operand::Read(base), Operand::Imm(offset)]) if is_access => {
                M::access(&mut self.code, inst.opcode, data, base, offset);
                self.code.0.last_mut().into_iter().for_each(|access| access.origin = inst.origin);
            }
            _ => self.code.0.push(physical(inst)),
        }
    }

    fn step(&mut self, step: Step) {
        let (one, other) = (M::DESCRIPTION.scratch[0].unit, M::DESCRIPTION.scratch[1].unit);
        let unit = |to, from| Move { to, from: Source::Unit(from) };
        match step {
            Step::Move(Move { to, from }) if self.slots.contains(&to) => {
                let data = match from {
                    Source::Unit(from) if !self.slots.contains(&from) => from,
                    _ => self.set(other, from),
                };
                self.access_slot(M::DESCRIPTION.store, data, to);
            }
            Step::Move(Move { to, from }) => drop(self.set(to, from)),
            Step::Swap(a, b) => {
                [unit(one, a), unit(a, b), unit(b, one)].into_iter().for_each(|it| self.step(Step::Move(it)))
            }
        }
    }

    /// Gives a register a value, and returns it.
    fn set(&mut self, unit: u16, source: Source) -> u16 {
        let (d, to) = (&M::DESCRIPTION, Reg::new(unit, 1));
        match source {
            Source::Unit(slot) if self.slots.contains(&slot) => self.access_slot(d.load, unit, slot),
            Source::Unit(from) => self.code.push(d.copy, &[to.into(), Reg::new(from, 1).into()]),
            Source::Constant(bits) => self.code.push(d.constant, &[to.into(), i64::from(bits as i32).into()]),
            Source::Symbol(symbol) => self.code.push(d.address, &[to.into(), mc::Operand::Symbol(symbol)]),
            Source::Slot(offset) => {
                let argument = offset.checked_sub(self.variables).map(|beyond| self.arguments + i64::from(beyond));
                M::add(&mut self.code, to, Self::SP, argument.unwrap_or(offset.into()));
            }
        }
        unit
    }

    fn access_slot(&mut self, opcode: Opcode, data: u16, slot: u16) {
        let offset = self.variables + u32::from(slot - self.slots.start) * WORD;
        M::access(&mut self.code, opcode, Reg::new(data, 1), Self::SP, offset.into());
    }
}
