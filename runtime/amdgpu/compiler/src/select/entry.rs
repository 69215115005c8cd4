//! The start and the end of a function: its inputs, its arguments, its constant addresses, and its return.

use opsmith_amdgpu_isa::file::{SGPR, VGPR};
use opsmith_amdgpu_isa::table::{CallerInput, RegisterConvention};
use opsmith_amdgpu_isa::{feature, flag, reg, relocation};
use opsmith_amdgpu_object::{FunctionKind, Input};
use opsmith_amdgpu_timing::Waits;
use opsmith_engine::mir::{BlockId, Builder, Class, Inst, Operand, Section, VReg};
use opsmith_engine::select::Selector;
use opsmith_ir::{Error, Initializer, Op, Result, Value};
use opsmith_macros::mir;
use opsmith_mc::{Opcode, Reg, Symbol};

use super::{Gcn, memory_model};
use crate::abi::Interface;

/// The registers that hold something when a function starts.
pub struct Entry {
    kind: FunctionKind,
    /// A kernel's, which are placed once it is known which it reads.
    pub inputs: Vec<(VReg, Input)>,
    /// Another function's.
    fixed: Vec<(VReg, Reg)>,
}

pub fn no_inputs(source: u32) -> Error {
    Error::new(source, "a shader is not given a kernel's inputs")
}

impl Entry {
    pub fn new(kind: FunctionKind) -> Self {
        Entry { kind, inputs: Vec::new(), fixed: Vec::new() }
    }

    /// The register with an input, unless a function of this kind is not given it.
    pub fn read(&mut self, b: &mut Builder, input: Input) -> Option<VReg> {
        match (self.kind, input.dimension) {
            (FunctionKind::Kernel, dimension) => {
                let known = self.inputs.iter().find(|(_, known)| *known == input).map(|&(register, _)| register);
                Some(known.unwrap_or_else(|| {
                    let register = b.new_vreg(Class::new(if dimension.is_some() { VGPR } else { SGPR }, input.size));
                    self.inputs.push((register, input));
                    register
                }))
            }
            (FunctionKind::Shader(_), _) => None,
            (FunctionKind::Callable, None) => self.passed_on(b, input),
            (FunctionKind::Callable, Some(_)) => {
                let ids = self.passed_on(b, Input::WorkitemIdX)?;
                Some(mir!(b, V_BFE_U32 ids, input.packed_low, input.packed_width))
            }
        }
    }

    fn passed_on(&mut self, b: &mut Builder, input: Input) -> Option<VReg> {
        let row = CallerInput::ALL.iter().find(|row| row.input == input)?;
        Some(self.register(b, b.subtarget.isa().file(row.file).reg(row.index, input.size)))
    }

    fn register(&mut self, b: &mut Builder, place: Reg) -> VReg {
        self.fixed.iter().find(|(_, known)| *known == place).map(|&(register, _)| register).unwrap_or_else(|| {
            let register = b.new_vreg(class_of(b, place));
            self.fixed.push((register, place));
            register
        })
    }

    /// Puts `ENTRY` at the top of the function, and sets up M0 if the LDS needs it.
    pub fn finish(&self, b: &mut Builder) {
        let uses_lds =
            |inst: &Inst| b.subtarget.isa().is(inst.opcode, flag::LDS) || b.subtarget.isa().is(inst.opcode, flag::FLAT);
        let needs_m0 = b.subtarget.has(feature::LDS_REQUIRES_M0)
            && b.function.blocks.iter().any(|block| block.body.iter().any(uses_lds));
        let inputs = self.inputs.iter().map(|&(register, _)| Operand::from(register));
        let results = inputs.chain(self.fixed.iter().map(|&(register, place)| register.fixed(place)));
        before_body(b, |b| {
            b.push(Inst::pseudo(Opcode::ENTRY, results.map(Operand::written)));
            if needs_m0 {
                mir!(b, reg::M0 = S_MOV_B32 - 1);
            }
        });
    }
}

fn class_of(b: &Builder, place: Reg) -> Class {
    Class::new(b.subtarget.isa().file_of(place).unwrap_or(SGPR), place.size)
}

/// Puts what `build` appends at the top of the function.
fn before_body(b: &mut Builder, build: impl FnOnce(&mut Builder)) {
    b.move_to(BlockId::ENTRY, Section::Body);
    let count = b.insts().len();
    build(b);
    b.insts().rotate_left(count);
}

/// Defines the arguments, and the addresses of globals and slots, that selected code reads.
pub fn define_leaves(selector: &mut Selector<Gcn>, interface: &mut Interface) -> Result<()> {
    let ir = selector.ir;
    if ![Op::ARGUMENT, Op::GLOBAL_ADDRESS, Op::ALLOCA].into_iter().any(|op| ir.may_contain(op)) {
        return Ok(());
    }
    selector.b.move_to(BlockId::ENTRY, Section::Body);
    let count = selector.b.insts().len();
    for value in (0..ir.value_count() as u32).map(Value) {
        if !ir.is_leaf(value) || !selector.is_used(value) {
            continue;
        }
        let (result, b) = (selector.register(value), &mut selector.b);
        let source = match ir[value].op {
            Op::ARGUMENT => {
                selector.target.entry.register(b, interface.argument_registers[ir[value].payload as usize]).into()
            }
            Op::ALLOCA => Operand::Slot(interface.allocate(ir, value)?),
            _ => {
                let symbol = ir[value].symbol();
                let is_external =
                    interface.module.variable(symbol).is_none_or(|it| it.initializer == Initializer::External);
                interface.globals.push(symbol);
                Operand::from(global_address(b, symbol.0, is_external)).part(0, (ir.ty(value).bits() / u32::BITS) as u8)
            }
        };
        b.push(Inst::copy(result, source));
    }
    selector.b.insts().rotate_left(count);
    Ok(())
}

/// A global of this module is at a known distance from the code. Another's address is in the GOT.
fn global_address(b: &mut Builder, id: u32, is_external: bool) -> VReg {
    let part = |relocation| Symbol { id, relocation, addend: 0 };
    if !is_external {
        return mir!(b, SI_PC_RELATIVE part(relocation::REL32_LO), part(relocation::REL32_HI));
    }
    let slot = mir!(b, SI_PC_RELATIVE part(relocation::GOTPCREL32_LO), part(relocation::GOTPCREL32_HI));
    mir!(b, S_LOAD_DWORDX2 slot, 0)
}

/// Ends the last block, with the results in their registers.
pub fn lower_return(selector: &mut Selector<Gcn>, interface: &Interface, ret: Value) {
    let mut results = Vec::new();
    for (&value, &place) in selector.ir.args(ret).iter().zip(&interface.result_registers) {
        let (source, class) = (selector.operand(value), class_of(&selector.b, place));
        results.push(selector.b.copy(class, source).fixed(place));
    }
    let block = selector.b.block;
    selector.b.move_to(block, Section::Tail);
    match interface.kind {
        FunctionKind::Callable => mir!(selector.b, S_SETPC_B64 reg::sgpr(RegisterConvention::Callable.sgpr_end, 2)),
        // The driver appends the code that takes a shader's results.
        FunctionKind::Shader(_) if !results.is_empty() => memory_model::wait(selector, Waits::ALL),
        _ => mir!(selector.b, S_ENDPGM 0),
    }
    selector.b.insts().last_mut().into_iter().for_each(|last| last.operands.extend_from_slice(&results));
}
