//! Finds the few instructions that need more than any free register for one result.

use opsmith_mc::Opcode;

use super::Budget;
use crate::mir::{BlockId, Function, Inst, Liveness, Operand, refill};

/// An instruction of a body or a tail.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    block: BlockId,
    /// Its index in the body followed by the tail.
    index: u32,
    /// Where it reads.
    pub position: u32,
}

impl Site {
    #[inline]
    pub(super) fn inst(self, function: &Function) -> &Inst {
        let (block, index) = (&function[self.block], self.index as usize);
        block.body.get(index).unwrap_or_else(|| &block.tail[index - block.body.len()])
    }
}

#[derive(Debug, Default)]
pub(super) struct Constraints {
    /// In order: the moves, and the instructions with several results, clobbers, or fixed, tied or early operands.
    pub sites: Vec<Site>,
    /// How many of them have been taken.
    taken: usize,
    /// For each opcode that has been seen, whether its definition alone puts it among them.
    by_opcode: Vec<Option<bool>>,
}

impl Constraints {
    pub(super) fn find(&mut self, function: &Function, liveness: &Liveness, budget: &Budget) {
        let isa = budget.subtarget().isa();
        let is_handed_out = |unit| budget.allows(unit) || budget.allows_on_request(unit);
        let is_special = |opcode: Opcode| {
            let (infos, clobbers) = (isa.operands(opcode), isa.implicit_defs(opcode));
            opcode <= Opcode::RELOAD
                || infos.iter().any(|info| info.early_clobber || info.tied_to.is_some())
                || clobbers.iter().any(|reg| reg.units().any(is_handed_out))
        };
        refill(&mut self.by_opcode, isa.opcodes().len(), None);
        self.sites.clear();
        self.taken = 0;
        for id in function.block_ids() {
            let mut index = 0;
            for insts in [&function[id].body, &function[id].tail] {
                for inst in insts {
                    let mut special =
                        *self.by_opcode[inst.opcode.index()].get_or_insert_with(|| is_special(inst.opcode));
                    for (place, operand) in inst.operands.iter().enumerate() {
                        special |= match operand {
                            Operand::Use(v) => v.is_fixed(),
                            Operand::Def(v) => v.is_fixed() | v.early_clobber | (place != 0),
                            Operand::Write(reg) => reg.units().any(is_handed_out),
                            _ => false,
                        };
                    }
                    if special {
                        self.sites.push(Site { block: id, index, position: liveness[id].start + 1 + 2 * index });
                    }
                    index += 1;
                }
            }
        }
    }

    /// Whether the instruction that reads at `position` is one of them. Each position is asked once, in order.
    #[inline]
    pub(super) fn take(&mut self, position: u32) -> bool {
        let found = self.sites.get(self.taken).is_some_and(|site| site.position == position);
        self.taken += usize::from(found);
        found
    }
}
