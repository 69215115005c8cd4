//! An interpreter. Only the hooks are written here: the rest comes from the meanings.

use opsmith_mc::{DecodeError, Inst, Operand, Subtarget};
use opsmith_semantics::Mode;
use opsmith_semantics::lanes::{INPUT_ROWS, LANES, OUTPUT_ROWS};

use self::semantics::{BEHAVIOURS, Behaviour, Hooks, Meaning, Place, hook};

#[allow(dead_code)]
mod semantics {
    include!(concat!(env!("OUT_DIR"), "/semantics.rs"));
}

/// Runs code from its start until control leaves it.
pub fn run(code: &[u8], registers: &mut [u32; 8]) -> Result<(), DecodeError> {
    let (processor, mut address) = (crate::processor(), 0usize);
    while address < code.len() {
        let decoded = processor.decode(&code[address..])?;
        let mut step = Step { processor: &processor, inst: decoded.inst, registers, advance: decoded.size as isize };
        match BEHAVIOURS[decoded.inst.opcode.index()] {
            Behaviour::Meaning(meaning) => step.compute(meaning),
            Behaviour::Hook(hook) => hook.call(&mut step),
            Behaviour::Unknown => return Err(DecodeError::Invalid),
        }
        address = address.wrapping_add_signed(step.advance);
    }
    Ok(())
}

/// One instruction, as it runs.
struct Step<'a> {
    processor: &'a Subtarget,
    inst: Inst,
    registers: &'a mut [u32; 8],
    /// The bytes from this instruction to the next that runs.
    advance: isize,
}

impl Step<'_> {
    fn operand(&self, place: Place) -> Operand {
        match place {
            Place::Operand(index) => self.inst.operands[index],
            Place::Register(register) => register.into(),
        }
    }

    fn read(&self, place: Place) -> u32 {
        match self.operand(place) {
            Operand::Reg(register) => self.registers[usize::from(register.unit)],
            constant => constant.imm().unwrap_or(0) as u32,
        }
    }

    /// A core can compute many lanes at once. This machine has one.
    fn compute(&mut self, meaning: &Meaning) {
        let (mut inputs, mut outputs) = ([[0; LANES]; INPUT_ROWS], [[0; LANES]; OUTPUT_ROWS]);
        for (row, input) in inputs.iter_mut().zip(meaning.inputs) {
            row[0] = self.read(input.place);
        }
        (meaning.core)(&inputs.each_ref(), &mut outputs, 1, Mode::IEEE);
        for (row, output) in outputs.iter().zip(meaning.outputs) {
            if let Operand::Reg(register) = self.operand(output.place) {
                self.registers[usize::from(register.unit)] = row[0];
            }
        }
    }
}

impl Hooks for Step<'_> {
    type Output = ();

    fn branch_unless_zero(&mut self, hook: &hook::BranchUnlessZero) {
        let is_taken = hook.a.is_some_and(|a| self.read(Place::Operand(a.into())) != 0);
        if let (true, Some(distance)) = (is_taken, self.processor.branch_distance(&self.inst)) {
            self.advance = distance as isize;
        }
    }
}
