//! What the pipeline for CPUs asks of RISC-V, beyond its definitions.

use opsmith_cpu::{Code, Description, Machine};
use opsmith_engine::rules::{Bound, Guards, Match, Subject};
use opsmith_engine::{Compiled, Error, Options};
use opsmith_ir::{Datum, Module};
use opsmith_mc::{Inst, Opcode, Operand, Reg, Subtarget};

use crate::constant::{self, low};
use crate::isa::table::Abi;
use crate::isa::{self, op, reg};
use crate::{assembler, builders, lowering};

/// Holds an offset that is too large for an immediate.
const SCRATCH: Reg = Riscv::DESCRIPTION.scratch[2];
const INSTRUCTION_BYTES: u32 = 4;

/// Compiles a module of LLVM IR text to assembly or to a relocatable object.
///
/// # Errors
/// If the options are wrong, or the IR is invalid or uses what is not supported.
pub fn compile(text: &[u8], options: &Options) -> Result<Compiled, Error> {
    opsmith_cpu::compile::<Riscv>(text, options)
}

#[derive(Default)]
struct Riscv;

/// A `Guard` record in the definitions asks for a method here.
impl lowering::Guard for Riscv {}

impl Guards for Riscv {
    fn ask(&self, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool {
        lowering::ask(self, guard, subject, args, found)
    }
}

impl Machine for Riscv {
    const DESCRIPTION: Description = opsmith_cpu::description!(isa, lowering);
    const COMMENT: char = assembler::COMMENT as char;

    fn opposite_branch(branch: Opcode) -> Option<Opcode> {
        builders::opposite_branch(branch)
    }

    fn expanded_size(pseudo: &Inst) -> u32 {
        let count = match (pseudo.opcode, &pseudo.operands[..]) {
            (op::LI, &[Operand::Reg(result), Operand::Imm(value)]) => constant::load(result, value).len() as u32,
            (op::CALL | op::LLA, _) => 2,
            _ => 1,
        };
        count * INSTRUCTION_BYTES
    }

    fn add(code: &mut Code, result: Reg, source: Reg, amount: i64) {
        if amount == low(amount) {
            return code.push(op::ADDI, &[result.into(), source.into(), amount.into()]);
        }
        code.push(op::LI, &[SCRATCH.into(), amount.into()]);
        code.push(op::ADD, &[result.into(), source.into(), SCRATCH.into()]);
    }

    fn access(code: &mut Code, opcode: Opcode, data: Reg, mut base: Reg, offset: i64) {
        if offset != low(offset) {
            Self::add(code, SCRATCH, base, offset - low(offset));
            base = SCRATCH;
        }
        code.push(opcode, &[data.into(), base.into(), low(offset).into()]);
    }

    fn call_register(code: &mut Code, callee: Reg) {
        code.push(op::JALR, &[reg::RA.into(), callee.into(), 0.into()]);
    }

    fn feature_directives(subtarget: &Subtarget) -> String {
        let is_on = |name: &&str| subtarget.feature_named(name).is_some_and(|feature| subtarget.has(feature));
        let names = isa::ISA.feature_names().map(|(name, _)| name);
        names.filter(is_on).map(|name| format!("\t.option\tarch, +{name}\n")).collect()
    }

    fn assemble(module: &Module, subtarget: &Subtarget, assembly: &str) -> Result<Vec<u8>, String> {
        let options = opsmith_assembler::Options { file_name: "<assembly>", ..Default::default() };
        let mut assembled = assembler::assemble(subtarget, assembly, &options);
        if let Some(first) = assembled.diagnostics.first() {
            return Err(first.to_string());
        }
        if let Some(Datum::Text(name)) = module.flag("target-abi") {
            let abi = Abi::ALL.iter().find(|abi| abi.name == &**name);
            assembled.object.header.flags = abi.ok_or_else(|| format!("the ABI '{name}' is not supported"))?.elf_flags;
        }
        assembled.object.to_relocatable().map_err(|error| error.to_string())
    }
}
