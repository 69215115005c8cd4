//! Appends instructions to a function.

use opsmith_mc::{Modifier, Modifiers, Opcode, OperandInfo, Subtarget};

use super::{BlockId, Class, Function, Inst, Operand, Operands, VReg};

/// An opcode with the number of its results and inputs, so that `mir!` is checked by the Rust compiler.
#[derive(Clone, Copy, Debug)]
pub struct Shape<const OUTS: usize, const INS: usize>(pub Opcode);

/// How the fresh results of an instruction are returned: nothing, a register, or a pair.
pub trait Results {
    /// The registers.
    type Regs;

    /// The registers, given that they are numbered from `first`.
    fn regs(first: u32) -> Self::Regs;
}

impl<const INS: usize> Results for Shape<0, INS> {
    type Regs = ();

    fn regs(_: u32) {}
}

impl<const INS: usize> Results for Shape<1, INS> {
    type Regs = VReg;

    fn regs(first: u32) -> VReg {
        VReg(first)
    }
}

impl<const INS: usize> Results for Shape<2, INS> {
    type Regs = (VReg, VReg);

    fn regs(first: u32) -> (VReg, VReg) {
        (VReg(first), VReg(first + 1))
    }
}

/// A part of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// [`Block::phis`](super::Block::phis).
    Phis,
    /// [`Block::body`](super::Block::body).
    Body,
    /// [`Block::tail`](super::Block::tail).
    Tail,
}

/// A place in a function at which instructions are appended.
#[derive(Debug)]
pub struct Builder<'a> {
    /// The function being built.
    pub function: &'a mut Function,
    /// The processor that it is for.
    pub subtarget: &'a Subtarget,
    /// The block that gets the next instruction.
    pub block: BlockId,
    /// The part of that block.
    pub section: Section,
}

impl<'a> Builder<'a> {
    /// A builder at the end of the entry block's body.
    pub fn new(function: &'a mut Function, subtarget: &'a Subtarget) -> Self {
        Self { function, subtarget, block: BlockId::ENTRY, section: Section::Body }
    }

    /// Moves to the end of a part of a block.
    #[inline]
    pub fn move_to(&mut self, block: BlockId, section: Section) {
        (self.block, self.section) = (block, section);
    }

    /// Makes a virtual register.
    #[inline]
    pub fn new_vreg(&mut self, class: Class) -> VReg {
        self.function.new_vreg(class)
    }

    /// The instructions at the builder's place.
    #[inline]
    pub fn insts(&mut self) -> &mut Vec<Inst> {
        self.function[self.block].section_mut(self.section)
    }

    /// Appends an instruction.
    #[inline(always)]
    pub fn push(&mut self, inst: Inst) -> &mut Inst {
        let insts = self.insts();
        let index = insts.len();
        insts.push(inst);
        &mut insts[index]
    }

    /// Appends an instruction in its default form, writing `outs`.
    #[inline]
    pub fn emit(&mut self, opcode: Opcode, outs: &[Operand], ins: &[Operand]) -> &mut Inst {
        let mut operands = Operands::new();
        outs.iter().for_each(|out| operands.push(out.written()));
        ins.iter().for_each(|&source| operands.push(source));
        let form = self.subtarget.isa().default_form(opcode);
        self.push(Inst::from_parts(opcode, form, Modifiers::NONE, operands))
    }

    /// Appends an instruction whose results are fresh virtual registers, numbered one after the other.
    pub fn emit_fresh(&mut self, opcode: Opcode, ins: &[Operand]) -> &mut Inst {
        let isa = self.subtarget.isa();
        let mut operands = Operands::new();
        for index in 0..isa.def_count(opcode) {
            let class = self.operand_class(opcode, index);
            operands.push(Operand::from(self.new_vreg(class)).written());
        }
        ins.iter().for_each(|&source| operands.push(source));
        self.push(Inst::from_parts(opcode, isa.default_form(opcode), Modifiers::NONE, operands))
    }

    /// The class of a register for an instruction's operand: in the first file that the operand takes.
    #[inline]
    pub fn operand_class(&self, opcode: Opcode, index: usize) -> Class {
        self.class_for(&self.subtarget.isa().operands(opcode)[index])
    }

    #[inline]
    pub(crate) fn class_for(&self, info: &OperandInfo) -> Class {
        let file = opsmith_mc::RegisterFile(info.files.0.trailing_zeros() as u8);
        Class::new(file, if info.size == 0 { self.subtarget.lane_mask_size() } else { info.size })
    }

    /// What `mir!(b, outs = OPCODE ins)` calls.
    #[inline]
    pub fn write<const OUTS: usize, const INS: usize>(
        &mut self,
        shape: Shape<OUTS, INS>,
        outs: [Operand; OUTS],
        ins: [Operand; INS],
    ) {
        self.emit(shape.0, &outs, &ins);
    }

    /// What `mir!(b, OPCODE ins)` calls.
    #[inline]
    pub fn make<const OUTS: usize, const INS: usize>(
        &mut self,
        shape: Shape<OUTS, INS>,
        ins: [Operand; INS],
    ) -> <Shape<OUTS, INS> as Results>::Regs
    where
        Shape<OUTS, INS>: Results,
    {
        let first = self.function.vregs.len() as u32;
        self.emit_fresh(shape.0, &ins);
        Shape::<OUTS, INS>::regs(first)
    }

    /// Sets a modifier of the instruction appended last.
    #[inline]
    pub fn modify(&mut self, modifier: Modifier, value: i64) {
        if let Some(inst) = self.insts().last_mut() {
            inst.modifiers.set(modifier, value);
        }
    }

    /// Copies a register, a constant or a slot's address to a fresh register.
    pub fn copy(&mut self, class: Class, source: impl Into<Operand>) -> VReg {
        let result = self.new_vreg(class);
        self.push(Inst::copy(result, source));
        result
    }

    /// Builds a tuple. A constant or an undef among the pieces is one unit.
    pub fn pack(&mut self, class: Class, pieces: &[Operand]) -> VReg {
        let result = self.new_vreg(class);
        self.emit(Opcode::PACK, &[result.into()], pieces);
        result
    }

    /// A register with no particular value.
    pub fn undef(&mut self, class: Class) -> VReg {
        let result = self.new_vreg(class);
        self.emit(Opcode::UNDEF, &[result.into()], &[]);
        result
    }
}
