//! Instruction selection: from legal IR to machine IR, by a target's patterns.
//!
//! Blocks are selected last to first, and so are their instructions. A value gets instructions only if one selected
//! before reads its register, so what a pattern absorbs simply disappears.

mod banks;
mod operands;
mod patterns;

use opsmith_ir::{Block, Error, Function, Op, Result, Type, Value};
use opsmith_mc::{Modifiers, OperandInfo, Reg};

use crate::mir::{self, BlockId, Class, Operand, Section};
use crate::rules::{Guards, Matcher, Subject};
use crate::structure::Uniformity;

/// What selection needs of a target, beside its patterns. The implementer is its state for one function.
pub trait Target: Guards + Sized {
    /// The width of a register unit.
    const UNIT_BITS: u32;
    /// Whether an integer narrower than a unit is kept with its sign extended, and a condition as 0 or 1.
    /// If not, the rest of its register may hold anything.
    const EXTENDS_NARROW: bool = false;
    /// The register that the patterns of [`Goal::Flag`](crate::rules::Goal::Flag) leave a condition in.
    const FLAG: Option<Reg> = None;

    /// The registers that hold a value.
    fn class(&self, ty: Type, per_lane: bool) -> Class;

    /// Selects one value. A target overrides this to handle what patterns cannot say.
    fn select(selector: &mut Selector<Self>, value: Value) -> Result<()> {
        selector.apply_pattern(value)
    }

    /// Sets the flag to a condition that is in a register.
    fn test(_selector: &mut Selector<Self>, _condition: Operand) {}

    /// Gives a register the condition in the flag.
    fn read_flag(_selector: &mut Selector<Self>, _result: Operand) {}

    /// Moves into `modifiers` what an operand can do to its input, such as negate it, and gives the input that is left.
    fn fold_source(_function: &Function, _operand: &OperandInfo, value: Value, _modifiers: &mut Modifiers) -> Value {
        value
    }
}

/// Selects the instructions of one function.
pub struct Selector<'a, T> {
    /// The function, in legal IR.
    pub ir: &'a Function,
    /// Where instructions go.
    pub b: mir::Builder<'a>,
    /// The target's state.
    pub target: T,
    matcher: &'a Matcher,
    uniformity: &'a Uniformity,
    per_lane: Vec<bool>,
    private: Vec<bool>,
    uses: &'a [u32],
    /// The register of each value that has been asked for, or [`Operand::None`].
    registers: Vec<Operand>,
    /// The values that [`Selector::bind`] gave their registers.
    bound: Vec<bool>,
}

impl<'a, T: Target> Selector<'a, T> {
    /// Decides which values are computed for each lane. `uses` counts the readers of each value.
    pub fn new(
        ir: &'a Function,
        uses: &'a [u32],
        uniformity: &'a Uniformity,
        matcher: &'a Matcher,
        target: T,
        b: mir::Builder<'a>,
    ) -> Self {
        let count = ir.value_count();
        let mut selector = Selector {
            ir,
            b,
            target,
            matcher,
            uniformity,
            per_lane: Vec::new(),
            private: private_values(ir, uses),
            uses,
            registers: vec![Operand::None; count],
            bound: vec![false; count],
        };
        selector.assign_banks();
        selector
    }

    /// The function as guards see it.
    #[inline]
    pub fn subject(&self) -> Subject<'_> {
        Subject {
            function: self.ir,
            uniformity: self.uniformity,
            per_lane: &self.per_lane,
            private: &self.private,
            uses: self.uses,
            depth: 0,
        }
    }

    /// The registers that hold a value.
    #[inline]
    pub fn class(&self, value: Value) -> Class {
        self.target.class(self.ir.ty(value), self.per_lane[value.index()])
    }

    /// Says that a value is in a register that something else defines.
    pub fn bind(&mut self, value: Value, register: Operand) {
        (self.registers[value.index()], self.bound[value.index()]) = (register, true);
    }

    /// Whether an instruction selected so far reads a value's own register.
    #[inline]
    pub fn is_used(&self, value: Value) -> bool {
        !matches!(self.registers[value.index()], Operand::None)
    }

    /// Puts the instructions of a block, less its phis and terminator, before those in the body of `into`.
    pub fn select_block(&mut self, block: Block, into: BlockId) -> Result<()> {
        let ir = self.ir;
        let insts = &ir[block].insts;
        self.b.move_to(into, Section::Body);
        self.b.insts().reserve(insts.len() + insts.len() / 4);
        self.b.insts().reverse();
        for &value in insts[ir.phis(block).len()..insts.len() - 1].iter().rev() {
            if (self.is_used(value) && !self.bound[value.index()]) || ir.has_effects(value) {
                let start = self.b.insts().len();
                T::select(self, value)?;
                if let made @ [_, _, ..] = &mut self.b.insts()[start..] {
                    made.reverse();
                }
            }
        }
        self.b.insts().reverse();
        Ok(())
    }

    /// The error for a value that no pattern selects.
    #[cold]
    pub fn unsupported(&self, value: Value) -> Error {
        let (inst, info) = (self.ir[value], self.ir.info(value));
        let name = if info.intrinsic.is_empty() { info.name } else { info.intrinsic };
        let types: Vec<String> = self.ir.args(value).iter().map(|&arg| self.ir.ty(arg).to_string()).collect();
        let place = match info.traits.contains(opsmith_ir::Traits::ACCESS) {
            true => format!(" in address space {}", inst.access().space),
            false => String::new(),
        };
        let processor = self.b.subtarget.name();
        Error::new(
            inst.source,
            format!("`{} {name}({})`{place} is not supported on {processor}", inst.ty, types.join(", ")),
        )
    }
}

/// The values that one instruction of their own block reads, and nothing else.
fn private_values(ir: &Function, uses: &[u32]) -> Vec<bool> {
    let mut private = vec![false; uses.len()];
    // The block of the last reader seen, going backward.
    let mut readers = vec![Block::NONE; uses.len() + 1];
    for block in ir.block_ids() {
        for &value in ir[block].insts.iter().rev() {
            private[value.index()] = (uses[value.index()] == 1) & (readers[value.index()] == block);
            if ir[value].op != Op::PHI {
                ir.for_each_padded_arg(value, |arg| readers[arg] = block);
            }
        }
    }
    private
}
