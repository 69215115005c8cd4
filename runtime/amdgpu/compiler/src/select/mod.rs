//! From legal IR to machine IR: what the patterns leave to Rust.

mod buffers;
mod control_flow;
mod entry;
mod guards;
mod masks;
mod memory_model;

use opsmith_amdgpu_isa::file::{SGPR, VGPR};
use opsmith_amdgpu_isa::table::{AddressSpace, MaskSet};
use opsmith_amdgpu_isa::{feature, modifier, reg};
use opsmith_amdgpu_timing::Rules;
use opsmith_engine::mir::{self, Builder, Class, Operand};
use opsmith_engine::rules::{Bound, Guards, Match, Matcher, Subject};
use opsmith_engine::select::{self, Selector};
use opsmith_engine::structure::Structure;
use opsmith_ir::{Function, Op, Result, Traits, Type, Value};
use opsmith_mc::{Modifiers, OperandInfo, Reg, Subtarget};

pub use self::entry::Entry;
pub use self::guards::{Facts, fits_scalar_load};
use crate::abi::{Interface, buffer_access, input_of, no_flat_instructions};

/// The state of selection for one function.
pub struct Gcn<'a> {
    facts: Facts<'a>,
    masks: MaskSet,
    timing: &'a Rules,
    entry: Entry,
}

/// The scalar instructions for the lane masks of a processor's waves.
pub fn mask_set(subtarget: &Subtarget) -> MaskSet {
    if subtarget.lane_mask_size() == 1 { MaskSet::Narrow } else { MaskSet::Wide }
}

/// Selects a function. Its inputs are defined by [`Entry::finish`], once nothing more asks for one.
pub fn select(
    ir: &Function,
    uses: &[u32],
    structure: &Structure,
    interface: &mut Interface,
    matcher: &Matcher,
    timing: &Rules,
) -> Result<(mir::Function, Entry)> {
    let (subtarget, mut function) = (interface.env.subtarget(), mir::Function::default());
    function.vregs.reserve(ir.value_count() * 3 / 2);
    let facts = Facts { env: interface.env, mode: interface.mode };
    let target = Gcn { facts, masks: mask_set(subtarget), timing, entry: Entry::new(interface.kind) };
    let b = Builder::new(&mut function, subtarget);
    let mut selector = Selector::new(ir, uses, &structure.uniformity, matcher, target, b);
    let bodies = control_flow::lower(&mut selector, structure, interface)?;
    for block in ir.block_ids().rev() {
        selector.select_block(block, bodies[block.index()])?;
    }
    entry::define_leaves(&mut selector, interface)?;
    let entry = selector.target.entry;
    function.frame = interface.frame;
    Ok((function, entry))
}

impl Guards for Gcn<'_> {
    #[inline]
    fn ask(&self, guard: u8, subject: &Subject, args: &[Bound], found: &mut Match) -> bool {
        self.facts.ask(guard, subject, args, found)
    }
}

impl select::Target for Gcn<'_> {
    const UNIT_BITS: u32 = 32;
    const FLAG: Option<Reg> = Some(reg::SCC);

    #[inline]
    fn class(&self, ty: Type, per_lane: bool) -> Class {
        match ty {
            Type::I1 => Class::new(SGPR, self.masks.exec.size),
            _ => Class::new(if per_lane { VGPR } else { SGPR }, ty.bits().div_ceil(Self::UNIT_BITS) as u8),
        }
    }

    #[inline]
    fn select(selector: &mut Selector<Self>, value: Value) -> Result<()> {
        let (inst, subtarget) = (&selector.ir[value], selector.b.subtarget);
        if inst.op == Op::FENCE {
            memory_model::fence(selector, inst.access());
            Ok(())
        } else if selector.ir.info(value).traits.contains(Traits::ACCESS) {
            if inst.access().space == AddressSpace::Generic.number && !subtarget.has(feature::FLAT_ADDRESS_SPACE) {
                return Err(no_flat_instructions(subtarget.name(), inst.source));
            }
            memory_model::access(selector, value, inst.op)
        } else if let Some(like) = buffer_access(inst.op) {
            buffers::access(selector, value, like)
        } else if let Some(input) = input_of(inst.op) {
            let source =
                selector.target.entry.read(&mut selector.b, input).ok_or_else(|| entry::no_inputs(inst.source))?;
            let result = selector.register(value);
            selector.b.push(mir::Inst::copy(result, source));
            Ok(())
        } else {
            selector.apply_pattern(value)
        }
    }

    fn test(selector: &mut Selector<Self>, condition: Operand) {
        let masks = selector.target.masks;
        selector.b.emit_fresh(masks.both, &[masks.exec.into(), condition]);
    }

    fn read_flag(selector: &mut Selector<Self>, result: Operand) {
        selector.b.emit(selector.target.masks.choose, &[result], &[Operand::Imm(-1), Operand::Imm(0)]);
    }

    /// The hardware takes the absolute value first, and then negates.
    #[inline]
    fn fold_source(function: &Function, operand: &OperandInfo, mut value: Value, modifiers: &mut Modifiers) -> Value {
        let (bit, ty) = (usize::from(operand.modifier_bit), function.ty(value));
        let fits = ty.is_float() && ty.bits() == u32::from(operand.ty.bits) && operand.ty.count == 1;
        if !fits {
            return value;
        }
        loop {
            match function[value].op {
                Op::FNEG if modifiers.bit(modifier::ABS, bit) => {}
                Op::FNEG if operand.takes(modifier::NEG) => {
                    modifiers.set_bit(modifier::NEG, bit, !modifiers.bit(modifier::NEG, bit));
                }
                Op::FABS if operand.takes(modifier::ABS) => modifiers.set_bit(modifier::ABS, bit, true),
                _ => break,
            }
            value = function.arg(value, 0);
        }
        value
    }
}
