//! Runs a program that has been checked, on the lanes of one wave after another.

use std::fmt::Write;

use opsmith_mc::{Inst, Operand, Subtarget};
pub use opsmith_semantics::lanes::LANES;
use opsmith_semantics::lanes::{INPUT_ROWS, OUTPUT_ROWS, Row};
use opsmith_semantics::{Denormals, Mode};

use super::Stats;
use super::memory::Memory;
use super::semantics::{BEHAVIOURS, Behaviour, Hooks, Place, hook};
use crate::bundle::{Bundle, SLOTS, TRANS, locate};
use crate::elf::Loaded;
use crate::isa::table::Input;
use crate::isa::{CHANNELS, WORD, file, modifier};
use crate::print::{Plain, Text};
use crate::program::{Program, STEP, Window, word};

const MODE: Mode = Mode { f32: Denormals::FLUSH, others: Denormals::FLUSH, ieee: false, dx10_clamp: true };
const SIGN: u32 = 1 << 31;
/// What registers start as.
const JUNK: u32 = 0xdead_beef;

pub type Trace<'a> = Option<&'a mut dyn FnMut(&str)>;
/// What went wrong, and in which lane.
type Stop = (String, usize);

pub struct Wave<'a> {
    subtarget: &'a Subtarget,
    name: &'a str,
    memory: Memory<'a>,
    workgroup: [u32; 3],
    number: u32,
    lanes: usize,
    gprs: Vec<Row>,
    /// The results of the bundle before, by slot.
    previous: [Row; SLOTS],
    inputs: [Row; INPUT_ROWS],
    outputs: [Row; OUTPUT_ROWS],
    pub stats: Stats,
}

impl<'a> Wave<'a> {
    pub fn new(subtarget: &'a Subtarget, kernel: &'a Loaded, memory: Memory<'a>) -> Self {
        let inputs = usize::from(Input::WorkgroupId.index + CHANNELS);
        Wave {
            subtarget,
            name: &kernel.name,
            memory,
            workgroup: [0; 3],
            number: 0,
            lanes: 0,
            gprs: vec![[0; LANES]; inputs.max(kernel.rows as usize * usize::from(CHANNELS))],
            previous: [[0; LANES]; SLOTS],
            inputs: [[0; LANES]; INPUT_ROWS],
            outputs: [[0; LANES]; OUTPUT_ROWS],
            stats: Stats::default(),
        }
    }

    /// Becomes wave `number` of a workgroup, with a lane for each of these work-items.
    pub fn start(&mut self, workgroup: [u32; 3], number: u32, ids: impl Iterator<Item = [u32; 3]>) {
        (self.workgroup, self.number) = (workgroup, number);
        self.gprs.fill([JUNK; LANES]);
        for (lane, id) in ids.enumerate() {
            for axis in 0..3 {
                self.gprs[usize::from(Input::WorkitemId.index) + axis][lane] = id[axis];
                self.gprs[usize::from(Input::WorkgroupId.index) + axis][lane] = workgroup[axis];
            }
            self.lanes = lane + 1;
        }
    }

    pub fn run(&mut self, program: &Program, max_steps: u64, trace: &mut Trace) -> Result<(), String> {
        for (index, control) in program.controls.iter().enumerate() {
            self.access(&control.inst, index * STEP, trace)?;
            let mut at = control.clause().map_or(0, |(_, start)| start * STEP);
            for fetch in &control.fetches {
                self.access(fetch, at, trace)?;
                at += 2 * STEP;
            }
            let windows = Window::both(&control.inst);
            for bundle in &control.bundles {
                self.bundle(bundle, &windows, at, trace)?;
                at += bundle.words() * STEP;
            }
            if self.stats.instructions > max_steps {
                return Err(self.fault(
                    (format!("it has run more than {max_steps} instructions"), 0),
                    &control.inst,
                    index * STEP,
                ));
            }
        }
        Ok(())
    }

    /// Runs a fetch or a control-flow instruction.
    fn access(&mut self, inst: &Inst, at: usize, trace: &mut Trace) -> Result<(), String> {
        if let Behaviour::Hook(hook) = BEHAVIOURS[inst.opcode.index()] {
            hook.call(&mut Access { wave: self, inst }).map_err(|stop| self.fault(stop, inst, at))?;
        }
        self.stats.cycles += 1;
        self.retire(inst, at, trace);
        Ok(())
    }

    /// All of a bundle's sources are read before any result is written.
    fn bundle(&mut self, bundle: &Bundle, windows: &[Window; 2], at: usize, trace: &mut Trace) -> Result<(), String> {
        let mut results = [[0; LANES]; SLOTS];
        let slots = bundle.slots()?;
        for (index, (inst, &slot)) in bundle.insts.iter().zip(&slots).enumerate() {
            self.compute(inst, bundle, windows).map_err(|why| self.fault((why, 0), inst, at + index * STEP))?;
            results[slot] = self.outputs[0];
        }
        for (index, (inst, &slot)) in bundle.insts.iter().zip(&slots).enumerate() {
            self.gprs[unit(inst.operands[0])] = results[slot];
            self.retire(inst, at + index * STEP, trace);
        }
        self.previous = results;
        self.stats.cycles += 1;
        Ok(())
    }

    /// Leaves an instruction's result in the first of the outputs.
    fn compute(&mut self, inst: &Inst, bundle: &Bundle, windows: &[Window; 2]) -> Result<(), String> {
        let Behaviour::Meaning(meaning) = BEHAVIOURS[inst.opcode.index()] else {
            return Err("the definitions give the instruction no meaning".into());
        };
        for (row, port) in meaning.inputs.iter().enumerate() {
            let Place::Operand(index) = port.place else { continue };
            let source = inst.operands[index];
            let values = match locate(source) {
                Some((file::GPR, unit)) => self.gprs[unit],
                Some((file::PV, channel)) => self.previous[channel],
                Some((file::PS, _)) => self.previous[TRANS],
                Some((file::LITERAL, channel)) => [bundle.literals[channel]; LANES],
                Some((cache, unit)) => {
                    let start = windows[usize::from(cache == file::KC1)].rows.start * usize::from(CHANNELS);
                    [word(self.memory.parameter_bytes((start + unit) * WORD, WORD)?); LANES]
                }
                None => [source.imm().unwrap_or(0) as u32; LANES],
            };
            let sign_if = |modifier| if inst.modifiers.bit(modifier, index - 1) { SIGN } else { 0 };
            let (cleared, flipped) = (sign_if(modifier::ABS), sign_if(modifier::NEG));
            self.inputs[row] = values.map(|value| value & !cleared ^ flipped);
        }
        (meaning.core)(&self.inputs.each_ref(), &mut self.outputs, self.lanes, MODE);
        Ok(())
    }

    /// Counts an instruction, and traces it with what it wrote in the first lane.
    fn retire(&mut self, inst: &Inst, at: usize, trace: &mut Trace) {
        self.stats.instructions += 1;
        let Some(trace) = trace else { return };
        let ([x, y, z], place) = (self.workgroup, format!("{}+{at:#x}", self.name));
        let text = Text(self.subtarget, inst).to_string();
        let mut line = format!("{x},{y},{z} wave {}  {place:<20} {text:<56}", self.number);
        let results = &inst.operands[..self.subtarget.isa().def_count(inst.opcode)];
        for reg in results.iter().filter_map(|result| result.reg()) {
            for unit in reg.unit..reg.end() {
                let name = Plain(opsmith_mc::Reg::new(unit, 1).into());
                let _ = write!(line, " {name}={:#x}", self.gprs[usize::from(unit)][0]);
            }
        }
        trace(line.trim_end());
    }

    #[cold]
    fn fault(&self, (why, lane): Stop, inst: &Inst, at: usize) -> String {
        let ([x, y, z], text) = (self.workgroup, Text(self.subtarget, inst));
        format!(
            "{why}\n  at {}+{at:#x}: {text}\n  in workgroup {x},{y},{z}, wave {}, lane {lane}",
            self.name, self.number
        )
    }
}

fn unit(operand: Operand) -> usize {
    locate(operand).map_or(0, |(_, unit)| unit)
}

/// A fetch or a store that is under way.
struct Access<'w, 'a> {
    wave: &'w mut Wave<'a>,
    inst: &'w Inst,
}

impl Access<'_, '_> {
    fn operand(&self, index: Option<u8>) -> Operand {
        index.map_or(Operand::None, |index| self.inst.operands[usize::from(index)])
    }
}

impl Hooks for Access<'_, '_> {
    type Output = Result<(), Stop>;

    /// The program was read with its clauses, and [`Wave::run`] runs them.
    fn sequence(&mut self, _: &hook::Sequence) -> Self::Output {
        Ok(())
    }

    fn load(&mut self, hook: &hook::Load) -> Self::Output {
        let [result, base] = [hook.dst, hook.address].map(|index| unit(self.operand(index)));
        let [offset, buffer] = [hook.offset, hook.buffer].map(|index| self.operand(index).imm().unwrap_or(0));
        let Wave { gprs, memory, lanes, .. } = self.wave;
        for lane in 0..*lanes {
            let address = gprs[base][lane].wrapping_add(offset as u32);
            let bytes = memory.fetch(buffer, address.into(), hook.bytes as usize).map_err(|why| (why, lane))?;
            gprs[result..].iter_mut().zip(bytes.chunks(WORD)).for_each(|(row, bytes)| row[lane] = word(bytes));
        }
        Ok(())
    }

    fn store(&mut self, hook: &hook::Store) -> Self::Output {
        let (data, index) = (self.operand(hook.data), unit(self.operand(hook.index)));
        let Wave { gprs, memory, lanes, .. } = self.wave;
        let rows = &gprs[unit(data)..][..data.reg().map_or(0, |reg| reg.size.into())];
        for (lane, &index) in gprs[index][..*lanes].iter().enumerate() {
            let mut write = |byte: usize, count, change: &dyn Fn(&mut [u8])| {
                let address = u64::from(index) * WORD as u64 + byte as u64;
                memory.global(address, count, "write").map(change).map_err(|why| (why, lane))
            };
            if let (true, [bits, .., mask]) = (hook.masked, rows) {
                // A buffer may end within the word.
                for (byte, (bits, mask)) in
                    bits[lane].to_le_bytes().into_iter().zip(mask[lane].to_le_bytes()).enumerate()
                {
                    if bits | mask != 0 {
                        write(byte, 1, &|old| old[0] = old[0] & !mask | bits)?;
                    }
                }
            } else {
                write(0, rows.len() * WORD, &|old| {
                    old.chunks_mut(WORD).zip(rows).for_each(|(old, row)| old.copy_from_slice(&row[lane].to_le_bytes()));
                })?;
            }
        }
        Ok(())
    }
}
