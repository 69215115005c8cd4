//! How a function meets its surroundings: its calling convention, its inputs, and where its memory is.

mod attributes;
mod buffers;
mod casts;
mod convention;
mod inputs;
mod kernel_arguments;
mod spaces;
mod variables;

use opsmith_amdgpu_object::{Arguments, Budget, Environment, FunctionKind, Launch, Mode};
use opsmith_engine::mir::Frame;
use opsmith_ir::passes::Context;
use opsmith_ir::{Function, Module, Result, Symbol};
use opsmith_mc::Reg;

pub use self::attributes::kind_of;
pub use self::buffers::{buffer_access, buffer_atomic};
pub use self::casts::no_flat_instructions;
pub use self::inputs::input_of;
pub use self::variables::is_in_global_memory;

/// What is settled about a function before its instructions are selected.
pub struct Interface<'a> {
    pub env: &'a Environment,
    pub module: &'a Module,
    pub kind: FunctionKind,
    pub mode: Mode,
    pub launch: Launch,
    pub budget: Budget,
    /// A kernel's arguments.
    pub arguments: Arguments,
    /// Otherwise the register of each word of the arguments, and of the results.
    pub argument_registers: Vec<Reg>,
    pub result_registers: Vec<Reg>,
    first_argument_sgpr: u16,
    /// The variables in global memory whose addresses it takes.
    pub globals: Vec<Symbol>,
    pub frame: Frame,
    pub lds_bytes: u32,
    /// Whether the launch adds to the LDS.
    dynamic_lds: bool,
    /// The high half of the addresses in the 32-bit constant space.
    constant_high: u32,
    /// The high half of the address of PAL's table, unless it is that of the code.
    pub table_high: Option<u32>,
    /// Whether a generic pointer may point into private memory, and into the LDS.
    pub flat_reaches_scratch: bool,
    pub flat_reaches_lds: bool,
}

impl Interface<'_> {
    /// Replaces what depends on the ABI, other than casts of pointers, by plain operations on the inputs.
    pub fn lower(&mut self, context: &Context, function: &mut Function) -> Result<()> {
        self.bound_inputs(function);
        match self.kind {
            FunctionKind::Kernel => self.load_kernel_arguments(context, function),
            _ => self.pass_in_registers(context, function)?,
        }
        spaces::lower(context, function)?;
        self.place_variables(context, function)?;
        self.place_slots(function)?;
        self.lower_hidden_pointer(context, function);
        Ok(())
    }
}
