//! From legal IR to machine IR: what the patterns leave to Rust, which is the frame, calls and control flow.

use opsmith_engine::mir::{self, BlockId, Builder, Class, Graph, Inst, Operand, Section};
use opsmith_engine::rules::{Bound, Guards, Match, Matcher, Subject};
use opsmith_engine::select::{Selector, Target};
use opsmith_engine::structure::Uniformity;
use opsmith_ir::{Block, Error, Function, Op, Result, Type, Value};
use opsmith_mc::{Opcode, Reg, Relocation, Subtarget, Symbol};

use crate::operands::{class, is_copyable, to_virtual};
use crate::{Machine, WORD, abi};

/// The most bytes of stack variables, which keeps every offset in the frame within 32 bits.
const LARGEST_FRAME: u32 = 1 << 30;

/// The state of selection for one function.
struct Cpu<M> {
    machine: M,
    /// The results that something reads, of calls that are still to be selected.
    results: Vec<Value>,
    /// The first place that is in memory, and the first that no named argument has.
    first_in_memory: u32,
    first_unnamed: u32,
}

/// Selects a function. `places` has the place of each of its arguments.
///
/// Its frame starts with the arguments that it passes on the stack, and goes on with its variables. A slot past the end
/// of that stands for an argument that it was passed.
pub fn select<M: Machine>(
    ir: &Function,
    places: &[u32],
    uniformity: &Uniformity,
    matcher: &Matcher,
    subtarget: &Subtarget,
) -> Result<mir::Function> {
    let (uses, mut function) = (ir.use_counts(), mir::Function::default());
    let edges = |blocks: &[Block]| blocks.iter().map(|block| BlockId(block.0)).collect::<mir::Edges>();
    for block in &ir.blocks {
        let (preds, succs) = (edges(&block.preds), edges(&block.succs));
        let (lane_preds, lane_succs) = (preds.clone(), succs.clone());
        function.blocks.push(mir::Block { preds, succs, lane_preds, lane_succs, ..Default::default() });
    }
    let first_in_memory = M::DESCRIPTION.arguments.len() as u32 - abi::stored_registers::<M>(ir);
    let first_unnamed = places.last().map_or(0, |last| last + 1);
    let target = Cpu { machine: M::default(), results: Vec::new(), first_in_memory, first_unnamed };
    let s = &mut Selector::new(ir, &uses, uniformity, matcher, target, Builder::new(&mut function, subtarget));
    bind_addresses(s, &uses)?;
    for block in ir.block_ids() {
        phis(s, block);
        terminator(s, block)?;
    }
    for block in ir.block_ids().rev() {
        s.select_block(block, BlockId(block.0))?;
    }
    enter(s, places);
    Ok(function)
}

impl<M: Machine> Guards for Cpu<M> {
    fn ask(&self, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool {
        self.machine.ask(guard, subject, args, found)
    }
}

impl<M: Machine> Target for Cpu<M> {
    const UNIT_BITS: u32 = WORD * 8;
    const EXTENDS_NARROW: bool = true;

    fn class(&self, _: Type, _: bool) -> Class {
        class::<M>()
    }

    fn select(s: &mut Selector<Self>, value: Value) -> Result<()> {
        let (ir, d) = (s.ir, &M::DESCRIPTION);
        match ir[value].op {
            Op::CALL => return call(s, value),
            Op::CALL_RESULT => s.target.results.push(value),
            op if op == d.va_start => {
                let (first, list) = (address_of_place(s, s.target.first_unnamed), s.operand(ir.arg(value, 0)));
                s.b.emit(d.store, &[], &[first, list, Operand::Imm(0)]);
            }
            op if op == d.va_copy => {
                let [copy, original] = [0, 1].map(|index| s.operand(ir.arg(value, index)));
                let next = s.b.new_vreg(class::<M>()).into();
                s.b.emit(d.load, &[next], &[original, Operand::Imm(0)]);
                s.b.emit(d.store, &[], &[next, copy, Operand::Imm(0)]);
            }
            op if op == d.va_end => {}
            _ => return s.apply_pattern(value),
        }
        Ok(())
    }
}

/// The address of an argument that the function was passed.
fn address_of_place<M: Machine>(s: &mut Selector<Cpu<M>>, place: u32) -> Operand {
    let offset = s.b.function.frame.size + (place - s.target.first_in_memory) * WORD;
    s.b.copy(class::<M>(), Operand::Slot(offset)).into()
}

/// Lays out the frame, and gives each variable its address as an operand.
fn bind_addresses<M: Machine>(s: &mut Selector<Cpu<M>>, uses: &[u32]) -> Result<()> {
    let ir = s.ir;
    let counts = ir.placed().filter(|&value| ir[value].op == Op::CALL).map(|call| ir.args(call).len() - 1);
    s.b.function.frame.size = counts.max().unwrap_or(0).saturating_sub(M::DESCRIPTION.arguments.len()) as u32 * WORD;
    for value in (0..ir.value_count() as u32).map(Value).filter(|value| uses[value.index()] > 0) {
        let inst = ir[value];
        if inst.op == Op::GLOBAL_ADDRESS {
            s.bind(value, Symbol { id: inst.symbol().0, relocation: Relocation::PLAIN, addend: 0 }.into());
        } else if inst.op == Op::ALLOCA {
            let (slot, most) = (ir.slots[inst.payload as usize], M::DESCRIPTION.stack_alignment);
            if slot.align > most {
                let message = format!("an alloca aligned to more than {most} bytes is not supported");
                return Err(Error::new(inst.source, message));
            }
            let frame = &mut s.b.function.frame;
            let offset = frame.allocate(slot.bytes.max(1), slot.align).filter(|_| frame.size <= LARGEST_FRAME);
            let offset = offset.ok_or_else(|| Error::new(inst.source, "a frame must be at most 1 GiB"))?;
            s.bind(value, Operand::Slot(offset));
        }
    }
    s.b.function.frame.size = s.b.function.frame.size.next_multiple_of(WORD);
    Ok(())
}

fn phis<M: Machine>(s: &mut Selector<Cpu<M>>, block: Block) {
    let ir = s.ir;
    for &phi in ir.phis(block) {
        let mut operands = vec![s.register(phi).written()];
        for (&arg, pred) in ir.args(phi).iter().zip(&ir[block].preds) {
            s.b.move_to(BlockId(pred.0), Section::Body);
            operands.push(match s.operand(arg) {
                Operand::Undef => Operand::Imm(0),
                source @ (Operand::Imm(_) | Operand::Slot(_)) if is_copyable(source) => source,
                source => to_virtual::<M>(&mut s.b, source).into(),
            });
        }
        s.b.function[BlockId(block.0)].phis.push(Inst::pseudo(Opcode::PHI, operands));
    }
}

fn terminator<M: Machine>(s: &mut Selector<Cpu<M>>, block: Block) -> Result<()> {
    let (ir, id) = (s.ir, BlockId(block.0));
    let (last, succs) = (ir.terminator(block), s.b.function[id].succs_in(Graph::Wave).to_vec());
    s.b.move_to(id, Section::Body);
    let results = match ir[last].op {
        Op::RET => in_registers(s, ir.args(last), M::DESCRIPTION.results),
        _ => Vec::new(),
    };
    s.b.move_to(id, Section::Tail);
    if ir[last].op == Op::BR_IF {
        s.apply_pattern(last)?;
        let target = s.b.insts().last_mut().and_then(|branch| branch.operands.last_mut());
        target.into_iter().for_each(|target| *target = succs[0].into());
    }
    match succs.last() {
        Some(&succ) => s.b.emit(M::DESCRIPTION.jump, &[], &[succ.into()]),
        None => s.b.emit(M::DESCRIPTION.leave, &[], &results),
    };
    Ok(())
}

/// Operands that require values to be in registers, as far as there are some.
fn in_registers<M: Machine>(s: &mut Selector<Cpu<M>>, values: &[Value], registers: &[Reg]) -> Vec<Operand> {
    let fix = |(&value, &register)| {
        let source = s.operand(value);
        to_virtual::<M>(&mut s.b, source).fixed(register)
    };
    values.iter().zip(registers).map(fix).collect()
}

fn call<M: Machine>(s: &mut Selector<Cpu<M>>, call: Value) -> Result<()> {
    let (ir, d) = (s.ir, &M::DESCRIPTION);
    let (callee, args) = (s.operand(ir.arg(call, 0)), &ir.args(call)[1..]);
    for (&arg, index) in args.iter().skip(d.arguments.len()).zip(0..) {
        let data = s.operand(arg);
        s.b.emit(d.store, &[], &[data, Operand::Slot(index * WORD), Operand::Imm(0)]);
    }
    let mut operands = vec![match callee {
        Operand::Symbol(_) => callee,
        _ => to_virtual::<M>(&mut s.b, callee).into(),
    }];
    operands.extend(in_registers(s, args, d.arguments));

    let mut clobbered = d.caller_saved.to_vec();
    let results: Vec<Value> = s.target.results.extract_if(.., |result| ir.arg(*result, 0) == call).collect();
    for result in results {
        let too_many = || Error::new(ir[call].source, "a result of so many registers is not supported");
        let &register = d.results.get(ir[result].payload as usize).ok_or_else(too_many)?;
        operands.extend(s.register(result).vreg().map(|own| own.fixed(register).written()));
        clobbered.retain(|&other| other != register);
    }
    operands.extend(clobbered.into_iter().map(Operand::Write));
    s.b.emit(d.call, &[], &operands);
    Ok(())
}

/// Defines the arguments that something reads, ahead of all else.
fn enter<M: Machine>(s: &mut Selector<Cpu<M>>, places: &[u32]) {
    let (ir, d) = (s.ir, &M::DESCRIPTION);
    s.b.move_to(BlockId::ENTRY, Section::Body);
    let mut rest = std::mem::take(s.b.insts());
    s.b.emit(Opcode::ENTRY, &[], &[]);
    for (argument, &place) in ir.arguments.iter().zip(places) {
        let Some(own) = s.is_used(argument.value).then(|| s.register(argument.value).vreg()).flatten() else {
            continue;
        };
        if let Some(&register) = d.arguments.get(place as usize) {
            s.b.insts()[0].operands.push(own.fixed(register).written());
        } else {
            let address = address_of_place(s, place);
            s.b.emit(d.load, &[own.into()], &[address, Operand::Imm(0)]);
        }
    }
    s.b.insts().append(&mut rest);
}
