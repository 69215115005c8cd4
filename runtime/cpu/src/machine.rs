//! What a target tells the pipeline.

use opsmith_engine::rules::{Guards, Rules};
use opsmith_ir::{Module, Op, Operations};
use opsmith_mc::{Form, Inst, Isa, Opcode, Operand, Reg, RegisterFile, Subtarget};

/// A 64-bit CPU. The implementer answers the guards of its rules.
///
/// An integer narrower than a register is kept with its sign extended, and a condition as 0 or 1. A pattern for `br_if`
/// ends in a branch whose last operand is the target. An access takes its data, a base and an offset, in that order.
pub trait Machine: Guards + Default {
    /// What its definitions say. [`description!`](crate::description) gathers it.
    const DESCRIPTION: Description;
    /// What starts a comment in its assembly.
    const COMMENT: char;

    /// The branch that is taken where this one is not.
    fn opposite_branch(branch: Opcode) -> Option<Opcode>;

    /// The most bytes that a pseudo-instruction may be assembled to.
    fn expanded_size(pseudo: &Inst) -> u32;

    /// Appends `result = source + amount`. It may change the last scratch register.
    fn add(code: &mut Code, result: Reg, source: Reg, amount: i64);

    /// Appends a load or a store at any offset from `base`. It may change the last scratch register.
    fn access(code: &mut Code, opcode: Opcode, data: Reg, base: Reg, offset: i64);

    /// Appends a call of the address in a register.
    fn call_register(code: &mut Code, callee: Reg);

    /// The lines that make an assembler take just the instructions of a subtarget.
    fn feature_directives(subtarget: &Subtarget) -> String;

    /// Turns the assembly that was written for a module into a relocatable object.
    fn assemble(module: &Module, subtarget: &Subtarget, assembly: &str) -> Result<Vec<u8>, String>;
}

/// A target's tables, and its records of the classes in `defs/core/cpu.td`, which explains the fields.
#[allow(missing_docs)]
pub struct Description {
    pub isa: &'static Isa,
    pub rules: &'static Rules,
    pub operations: Operations,
    pub va_start: Op,
    pub va_end: Op,
    pub va_copy: Op,

    pub file: RegisterFile,
    pub arguments: &'static [Reg],
    pub results: &'static [Reg],
    pub caller_saved: &'static [Reg],
    pub callee_saved: &'static [Reg],
    pub scratch: &'static [Reg],
    pub stack_pointer: Reg,
    pub link: Reg,
    pub zero: Reg,
    pub stack_alignment: u32,
    pub function_alignment: u32,

    pub copy: Opcode,
    pub constant: Opcode,
    pub address: Opcode,
    pub load: Opcode,
    pub store: Opcode,
    pub call: Opcode,
    pub jump: Opcode,
    pub leave: Opcode,
}

/// The [`Description`] of a target, from the modules that include its generated parts `isa` and `lowering`.
#[macro_export]
macro_rules! description {
    ($isa:ident, $lowering:ident) => {
        $crate::description!(@ $isa, $lowering,
            file arguments results caller_saved callee_saved scratch stack_pointer link zero
            stack_alignment function_alignment;
            copy constant address load store call jump leave)
    };
    (@ $isa:ident, $lowering:ident, $($role:ident)*; $($opcode:ident)*) => {
        $crate::Description {
            isa: &$isa::ISA,
            rules: &$lowering::rules::RULES,
            operations: $lowering::operation::OPERATIONS,
            va_start: $lowering::operation::VA_START,
            va_end: $lowering::operation::VA_END,
            va_copy: $lowering::operation::VA_COPY,
            $($role: $isa::table::CallingConvention::ALL[0].$role,)*
            $($opcode: $isa::table::CommonInstructions::ALL[0].$opcode,)*
        }
    };
}

/// Instructions on physical registers.
#[derive(Debug, Default)]
pub struct Code(pub(crate) Vec<Inst>);

impl Code {
    /// Appends an instruction.
    pub fn push(&mut self, opcode: Opcode, operands: &[Operand]) {
        self.0.push(Inst::new(opcode, Form::PLAIN, operands));
    }
}
