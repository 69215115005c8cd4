//! Machine instructions.

use opsmith_mc::{Form, Isa, Modifiers, Opcode, Origin, Reg};
use smallvec::SmallVec;

use super::{Operand, Virtual};

/// The operands of an instruction.
pub type Operands = SmallVec<[Operand; 5]>;

/// A machine instruction: the opcode's logical operands, results first, then any extra uses and results.
///
/// The generic pseudos have these shapes:
///
/// | Opcode | Operands |
/// |---|---|
/// | `COPY` | n results, then n sources (registers, constants, slots), all read before any is written |
/// | `PHI` | a result, then a source for each predecessor in the graph that the result lives on |
/// | `UNDEF` | a result |
/// | `PACK` | a tuple, then its pieces from the lowest up; a constant or an undef is one unit |
/// | `SPLIT` | pieces from the lowest up, then the tuple |
/// | `ENTRY` | the function's inputs, as the first instruction of the first block |
/// | `SPILL`, `RELOAD` | a result and a source, one of them of a spilled class |
#[derive(Clone, Debug, PartialEq)]
pub struct Inst {
    /// What it does.
    pub opcode: Opcode,
    /// The encoding that it takes.
    pub form: Form,
    /// Its modifiers.
    pub modifiers: Modifiers,
    /// Its operands.
    pub operands: Operands,
    /// The rule that selected it.
    pub origin: Origin,
}

impl Inst {
    /// An instruction in its default form, with no modifiers.
    #[inline]
    pub fn new(isa: &Isa, opcode: Opcode, operands: impl IntoIterator<Item = Operand>) -> Self {
        Self { form: isa.default_form(opcode), ..Self::pseudo(opcode, operands) }
    }

    /// A generic pseudo-instruction.
    #[inline]
    pub fn pseudo(opcode: Opcode, operands: impl IntoIterator<Item = Operand>) -> Self {
        // Pushing them takes half the time of collecting them.
        let mut list = Operands::new();
        operands.into_iter().for_each(|operand| list.push(operand));
        Self::from_parts(opcode, Form::default(), Modifiers::NONE, list)
    }

    /// An instruction that no rule selected.
    #[inline]
    pub fn from_parts(opcode: Opcode, form: Form, modifiers: Modifiers, operands: Operands) -> Self {
        Self { opcode, form, modifiers, operands, origin: Origin::default() }
    }

    /// `dst = COPY src`.
    #[inline]
    pub fn copy(dst: impl Into<Operand>, src: impl Into<Operand>) -> Self {
        Self::pseudo(Opcode::COPY, [dst.into().written(), src.into()])
    }

    /// The virtual registers that it reads.
    #[inline]
    pub fn uses(&self) -> impl Iterator<Item = Virtual> + Clone + '_ {
        self.operands.iter().filter_map(|operand| if let Operand::Use(v) = operand { Some(*v) } else { None })
    }

    /// The virtual registers that it writes.
    #[inline]
    pub fn defs(&self) -> impl Iterator<Item = Virtual> + Clone + '_ {
        self.operands.iter().filter_map(|operand| if let Operand::Def(v) = operand { Some(*v) } else { None })
    }

    /// The physical registers that it reads, named or not.
    #[inline]
    pub fn physical_uses(&self, isa: &Isa) -> impl Iterator<Item = Reg> + '_ {
        let named =
            self.operands.iter().filter_map(|operand| if let Operand::Read(reg) = operand { Some(*reg) } else { None });
        named.chain(isa.implicit_uses(self.opcode).iter().copied())
    }

    /// The physical registers that it writes or clobbers, named or not.
    #[inline]
    pub fn physical_defs(&self, isa: &Isa) -> impl Iterator<Item = Reg> + '_ {
        let named = self
            .operands
            .iter()
            .filter_map(|operand| if let Operand::Write(reg) = operand { Some(*reg) } else { None });
        named.chain(isa.implicit_defs(self.opcode).iter().copied())
    }

    /// Whether it is a generic pseudo that only moves values.
    #[inline]
    pub fn is_move(&self) -> bool {
        matches!(self.opcode, Opcode::COPY | Opcode::PACK | Opcode::SPLIT | Opcode::SPILL | Opcode::RELOAD)
    }

    /// The results of a `COPY`, a `SPILL` or a `RELOAD`, each with its source.
    #[inline]
    pub fn copied(&self) -> impl Iterator<Item = (Operand, Operand)> + '_ {
        let (results, sources) = self.operands.split_at(self.operands.len() / 2);
        results.iter().copied().zip(sources.iter().copied())
    }

    /// The block that it branches to.
    #[inline]
    pub fn target(&self) -> Option<super::BlockId> {
        self.operands.iter().find_map(|operand| if let Operand::Block(block) = operand { Some(*block) } else { None })
    }
}

/// Puts each new instruction before the one that has its index, or at the end. The indices must not descend.
pub fn insert_all(insts: &mut Vec<Inst>, new: impl ExactSizeIterator<Item = (usize, Inst)>) {
    /// Up to so many are cheaper to make room for one by one.
    const FEW: usize = 8;
    let count = insts.len();
    if new.len() <= FEW {
        insts.reserve_exact(new.len());
        return new.enumerate().for_each(|(done, (index, inst))| insts.insert(index.min(count) + done, inst));
    }
    let mut old = std::mem::replace(insts, Vec::with_capacity(count + count / 8 + new.len())).into_iter();
    for (index, inst) in new {
        let passed = count - old.len();
        insts.extend(old.by_ref().take(index.min(count) - passed));
        insts.push(inst);
    }
    insts.extend(old);
}
