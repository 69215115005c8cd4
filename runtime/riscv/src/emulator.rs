//! Runs RISC-V code. Only memory accesses and system instructions are written here: the rest is their meanings.

use opsmith_mc::{Inst, Operand, Reg, Subtarget};
use opsmith_object::{Object, Place, Section, elf};
use opsmith_semantics::lanes::{INPUT_ROWS, LANES, OUTPUT_ROWS, Outputs, Row};
use opsmith_semantics::{Mode, Type};

use crate::isa::table::CallingConvention;
use crate::isa::{self, ISA, SystemCall, reg};
use crate::loader;
use crate::semantics::{self, BEHAVIOURS, Behaviour, Hooks, Meaning, hook};

const ABI: &CallingConvention = &CallingConvention::ALL[0];
const STACK_BYTES: usize = 8 << 20;
/// Where the stack and the buffers start, each a page after the last.
const HEAP: u64 = 1 << 40;
const PAGE: u64 = 4096;
/// No code is at these: where the called function returns to, and where an undefined `putchar` is.
const RETURN: u64 = 0x1000;
const PUTCHAR: u64 = 0x2000;
/// What a register holds that the caller does not set, plus its number.
const JUNK: u64 = 0xdead_beef_8bad_f000;

/// Why a program was not loaded, or did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is no RISC-V object, or needs another.
    #[error("{0}")]
    Load(String),
    /// The object has no function of this name.
    #[error("there is no function `{0}`")]
    NoSuchFunction(String),
    /// It reached `llvm.trap`, at this place.
    #[error("the program reached llvm.trap at {0}")]
    Trap(String),
    /// It did what no program may: the place, and the cause.
    #[error("fault at {0}: {1}")]
    Fault(String, String),
}

/// How a call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The function returned, with this in `a0`.
    Returned(u64),
    /// The program asked to exit, with this status.
    Exited(u8),
}

/// What happens during a call.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// The instruction at this address is about to run.
    Step(u64, &'a Inst),
    /// The program writes these bytes to this file descriptor, which is 1 or 2.
    Write(u64, &'a [u8]),
    /// It reached `llvm.debugtrap` at this address, and goes on.
    Breakpoint(u64),
}

/// A program in memory, and one hart.
#[derive(Debug)]
pub struct Emulator {
    /// A call faults after this many instructions.
    pub max_steps: u64,
    /// The program, with the stack and the buffers as further sections.
    memory: Object,
    subtarget: Subtarget,
    /// By unit.
    registers: Vec<u64>,
    stack_top: u64,
    heap_end: u64,
}

/// A meaning's inputs and outputs: rows of 32-bit words, with a column for each lane. A CPU has one lane.
type Frame = ([Row; INPUT_ROWS], Outputs);

/// Why the hart stops.
enum Stop {
    Done(Outcome),
    Trap,
    Fault(String),
}

impl Emulator {
    /// Loads a relocatable object or a static executable. If it leaves `putchar` undefined, that is provided.
    pub fn load(elf: &[u8]) -> Result<Self, Error> {
        Self::try_load(elf).map_err(|error| Error::Load(error.to_string()))
    }

    fn try_load(elf: &[u8]) -> Result<Self, opsmith_object::Error> {
        let mut memory = Object::read(elf)?;
        if memory.header.machine != elf::EM_RISCV {
            return Err(opsmith_object::Error::Malformed("it is for another machine".into()));
        }
        for symbol in memory.symbols.iter_mut().filter(|it| it.place == Place::Undefined && it.name == "putchar") {
            (symbol.place, symbol.value) = (Place::Absolute, PUTCHAR);
        }
        loader::load(&mut memory)?;
        let (subtarget, registers) = (isa::everything(), vec![0; ISA.unit_count()]);
        let mut this = Self { max_steps: 1 << 30, memory, subtarget, registers, stack_top: 0, heap_end: HEAP };
        this.stack_top = this.add_buffer(vec![0; STACK_BYTES]) + STACK_BYTES as u64;
        Ok(this)
    }

    /// Puts bytes in memory, and returns their address.
    pub fn add_buffer(&mut self, data: Vec<u8>) -> u64 {
        let address = self.heap_end;
        self.heap_end += (data.len() as u64).next_multiple_of(PAGE) + PAGE;
        self.memory.sections.push(Section { address, data, ..Section::new(".data") });
        address
    }

    /// The bytes at an address, if they are all in one section or buffer.
    pub fn read(&self, address: u64, size: usize) -> Option<&[u8]> {
        self.memory.bytes_at(address, size)
    }

    /// The address of a symbol that the program defines.
    pub fn address_of(&self, name: &str) -> Option<u64> {
        self.memory.symbols.iter().filter(|it| it.name == name).find_map(|symbol| self.memory.address_of(symbol))
    }

    /// Calls a function. It is a fault to return with a callee-saved register changed.
    pub fn call(&mut self, name: &str, arguments: &[u64], observe: &mut dyn FnMut(Event)) -> Result<Outcome, Error> {
        let entry = self.address_of(name).ok_or_else(|| Error::NoSuchFunction(name.into()))?;
        self.registers = (JUNK..).take(ISA.unit_count()).collect();
        (self[reg::PC], self[ABI.link], self[ABI.zero]) = (entry, RETURN, 0);
        let Err(stop) = self.run(arguments, observe);
        match stop {
            Stop::Done(outcome) => Ok(outcome),
            Stop::Trap => Err(Error::Trap(self.place())),
            Stop::Fault(cause) => Err(Error::Fault(self.place(), cause)),
        }
    }

    fn run(&mut self, arguments: &[u64], observe: &mut dyn FnMut(Event)) -> Result<std::convert::Infallible, Stop> {
        let on_stack: Vec<u8> = arguments.iter().skip(ABI.arguments.len()).flat_map(|it| it.to_le_bytes()).collect();
        let stack = self.stack_top - (on_stack.len() as u64).next_multiple_of(ABI.stack_alignment.into());
        self.write(stack, &on_stack)?;
        self[ABI.stack_pointer] = stack;
        ABI.arguments.iter().zip(arguments).for_each(|(&register, &value)| self[register] = value);
        let kept: Vec<_> = ABI.callee_saved.iter().chain([&ABI.stack_pointer]).map(|&it| (it, self[it])).collect();

        let mut frame = ([[0; LANES]; INPUT_ROWS], [[0; LANES]; OUTPUT_ROWS]);
        for _ in 0..self.max_steps {
            match self[reg::PC] {
                RETURN => match kept.iter().find(|&&(register, value)| self[register] != value) {
                    Some(&(register, _)) => return fault(format!("{} was not restored", ISA.register_name(register))),
                    None => return Err(Stop::Done(Outcome::Returned(self[ABI.results[0]]))),
                },
                PUTCHAR => {
                    observe(Event::Write(1, &[self[ABI.arguments[0]] as u8]));
                    self[reg::PC] = self[ABI.link];
                }
                _ => self.step(&mut frame, observe)?,
            }
        }
        fault(format!("it has not finished after {} instructions", self.max_steps))
    }

    fn step(&mut self, frame: &mut Frame, observe: &mut dyn FnMut(Event)) -> Result<(), Stop> {
        let address = self[reg::PC];
        let mut code = self.memory.sections.iter().filter(|section| section.is_executable());
        let bytes = code.find_map(|section| section.data.get(address.checked_sub(section.address)? as usize..));
        let decoded = self.subtarget.decode(bytes.ok_or_else(|| Stop::Fault("there is no code here".into()))?);
        let decoded = decoded.map_err(|error| Stop::Fault(error.to_string()))?;
        observe(Event::Step(address, &decoded.inst));
        let mut step = Step { hart: self, inst: &decoded.inst, next: address + decoded.size as u64, observe };
        match BEHAVIOURS[decoded.inst.opcode.index()] {
            Behaviour::Meaning(meaning) => step.compute(meaning, frame),
            Behaviour::Hook(hook) => hook.call(&mut step)?,
            Behaviour::Unknown => return fault("the definitions give this instruction no meaning".into()),
        }
        self[reg::PC] = step.next;
        Ok(())
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Result<(), Stop> {
        let mut sections = self.memory.sections.iter_mut().filter(|section| section.is_writable());
        let place = sections.find_map(|section| {
            section.data.get_mut(address.checked_sub(section.address)? as usize..)?.get_mut(..bytes.len())
        });
        let refused = || Stop::Fault(format!("cannot write {} bytes at {address:#x}", bytes.len()));
        place.map(|place| place.copy_from_slice(bytes)).ok_or_else(refused)
    }

    fn readable(&self, address: u64, size: usize) -> Result<&[u8], Stop> {
        self.read(address, size).ok_or_else(|| Stop::Fault(format!("cannot read {size} bytes at {address:#x}")))
    }

    /// The program counter, from the start of its function if it is in one.
    fn place(&self) -> String {
        let mut functions = self.memory.symbols.iter().filter(|symbol| symbol.kind == elf::STT_FUNC);
        let within = functions.find_map(|symbol| {
            let offset = self[reg::PC].checked_sub(self.memory.address_of(symbol)?)?;
            (offset < symbol.size).then(|| format!("{}+{offset:#x}", symbol.name))
        });
        within.unwrap_or_else(|| format!("{:#x}", self[reg::PC]))
    }
}

fn fault<T>(cause: String) -> Result<T, Stop> {
    Err(Stop::Fault(cause))
}

impl std::ops::Index<Reg> for Emulator {
    type Output = u64;

    fn index(&self, register: Reg) -> &u64 {
        &self.registers[usize::from(register.unit)]
    }
}

impl std::ops::IndexMut<Reg> for Emulator {
    fn index_mut(&mut self, register: Reg) -> &mut u64 {
        &mut self.registers[usize::from(register.unit)]
    }
}

/// One instruction on its way.
struct Step<'a> {
    hart: &'a mut Emulator,
    inst: &'a Inst,
    /// The address of the one after it.
    next: u64,
    observe: &'a mut dyn FnMut(Event),
}

impl Step<'_> {
    fn operand(&self, index: Option<u8>) -> Operand {
        index.map_or(Operand::None, |index| self.inst.operands[usize::from(index)])
    }

    fn at(&self, place: semantics::Place) -> Operand {
        match place {
            semantics::Place::Operand(index) => self.inst.operands[index],
            semantics::Place::Register(register) => register.into(),
        }
    }

    fn get(&self, operand: Operand) -> u64 {
        operand.reg().map_or(operand.imm().unwrap_or(0) as u64, |register| self.hart[register])
    }

    fn set(&mut self, operand: Operand, value: u64) {
        match operand.reg() {
            Some(reg::PC) => self.next = value,
            Some(register) if register != ABI.zero => self.hart[register] = value,
            _ => {}
        }
    }

    fn address(&self, base: Option<u8>, offset: Option<u8>) -> u64 {
        self.get(self.operand(base)).wrapping_add(self.get(self.operand(offset)))
    }

    fn compute(&mut self, meaning: &Meaning, (inputs, outputs): &mut Frame) {
        let mut rows = inputs.iter_mut();
        for port in meaning.inputs {
            let value = self.get(self.at(port.place));
            (0..port.ty.bits).step_by(32).zip(&mut rows).for_each(|(shift, row)| row[0] = (value >> shift) as u32);
        }
        (meaning.core)(&inputs.each_ref(), outputs, 1, Mode::IEEE);
        let mut rows = outputs.iter();
        for port in meaning.outputs {
            let value =
                (0..port.ty.bits).step_by(32).zip(&mut rows).map(|(shift, row)| u64::from(row[0]) << shift).sum();
            self.set(self.at(port.place), Type::Int(port.ty.bits).signed(value) as u64);
        }
    }
}

impl Hooks for Step<'_> {
    type Output = Result<(), Stop>;

    fn load(&mut self, hook: &hook::Load) -> Self::Output {
        let bytes = self.hart.readable(self.address(hook.rs1, hook.imm), hook.bytes as usize)?;
        let value = bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
        let extended = if hook.extends_sign { Type::Int(hook.bytes as u8 * 8).signed(value) as u64 } else { value };
        self.set(self.operand(hook.rd), extended);
        Ok(())
    }

    fn store(&mut self, hook: &hook::Store) -> Self::Output {
        let (address, value) = (self.address(hook.rs1, hook.imm), self.get(self.operand(hook.rs2)));
        self.hart.write(address, &value.to_le_bytes()[..hook.bytes as usize])
    }

    fn system_call(&mut self, _: &hook::SystemCall) -> Self::Output {
        let [number, first, address, size] = [reg::A7, reg::A0, reg::A1, reg::A2].map(|register| self.hart[register]);
        match SystemCall::from_value(number as i64) {
            Some(SystemCall::Write) if matches!(first, 1 | 2) => {
                (self.observe)(Event::Write(first, self.hart.readable(address, size as usize)?));
                self.hart[reg::A0] = size;
                Ok(())
            }
            Some(SystemCall::Write) => fault(format!("file descriptor {first} is not open")),
            Some(SystemCall::Exit | SystemCall::ExitGroup) => Err(Stop::Done(Outcome::Exited(first as u8))),
            None => fault(format!("system call {number} is not supported")),
        }
    }

    fn breakpoint(&mut self, _: &hook::Breakpoint) -> Self::Output {
        (self.observe)(Event::Breakpoint(self.hart[reg::PC]));
        Ok(())
    }

    fn trap(&mut self, _: &hook::Trap) -> Self::Output {
        Err(Stop::Trap)
    }

    /// One hart sees its own accesses in order.
    fn fence(&mut self, _: &hook::Fence) -> Self::Output {
        Ok(())
    }
}
