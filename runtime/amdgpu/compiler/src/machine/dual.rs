//! Pairs vector instructions that a wave of 32 lanes can issue together (VOPD).

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::table::DualIssue;
use opsmith_amdgpu_isa::{ISA, flag, form, op};
use opsmith_mc::{Flag, Inst, Listing, Modifiers, Operand, Reg, Subtarget};

use super::shrink::commute;

/// How many instructions ahead a partner is looked for.
const WINDOW: usize = 12;
const BANKS: &DualIssue = &DualIssue::ALL[0];

/// Whether `test` holds for some register of an instruction, given whether it is written.
#[inline]
fn any_register(inst: &Inst, mut test: impl FnMut(Reg, bool) -> bool) -> bool {
    let mut named = inst.operands.iter().zip(ISA.operands(inst.opcode));
    named.any(|(operand, info)| operand.reg().is_some_and(|reg| test(reg, info.is_def)))
        || ISA.implicit_uses(inst.opcode).iter().any(|&reg| test(reg, false))
        || ISA.implicit_defs(inst.opcode).iter().any(|&reg| test(reg, true))
}

/// Whether two instructions may not change places.
fn depend(a: &Inst, b: &Inst) -> bool {
    let is_needed = |result: Reg, other: &Inst| any_register(other, |reg, _| reg.overlaps(result));
    [(a, b), (b, a)].iter().any(|(one, other)| any_register(one, |reg, writes| writes && is_needed(reg, other)))
}

/// Turns pairs of instructions into neighbours in the forms `DUAL_X` and `DUAL_Y`.
#[derive(Debug)]
pub(super) struct Pairer<'a> {
    subtarget: &'a Subtarget,
    /// For each opcode that has been seen, whether it can be half of a pair.
    halves: Vec<Option<bool>>,
    /// Which instructions could be half of a pair, and are not yet.
    free: Vec<bool>,
    bytes: Vec<u8>,
}

impl<'a> Pairer<'a> {
    pub(super) fn new(subtarget: &'a Subtarget) -> Self {
        Self { subtarget, halves: Vec::new(), free: Vec::new(), bytes: Vec::new() }
    }

    pub(super) fn pair(&mut self, listing: &mut Listing) {
        let subtarget = self.subtarget;
        if subtarget.lane_mask_size() != 1 || !subtarget.supports_form(op::V_MOV_B32, form::DUAL_X) {
            return;
        }
        self.halves.resize(ISA.opcodes().len(), None);
        self.free.clear();
        self.free.extend(listing.insts.iter().map(|inst| {
            let is_half = || subtarget.supports_form(inst.opcode, form::DUAL_Y);
            *self.halves[inst.opcode.index()].get_or_insert_with(is_half)
                & (inst.form == form::E32)
                & (inst.modifiers == Modifiers::NONE)
        }));
        for block in 0..listing.blocks.len() {
            let range = listing.range(block);
            for first in range.clone() {
                while self.free[first] && self.find_partner(&mut listing.insts[..range.end], first) {}
            }
        }
    }

    /// Brings a later instruction up to the one at `first`, or that one down to it. Says whether it did.
    fn find_partner(&mut self, insts: &mut [Inst], first: usize) -> bool {
        let end = insts.len().min(first + 1 + WINDOW);
        let Some(last) = self.free[first + 1..end].iter().rposition(|&free| free) else { return false };
        // How far down the first is known to be able to go, until something is found in its way.
        let (mut reach, mut passes_load) = (Some(first + 1), false);
        for second in first + 1..first + 2 + last {
            if self.free[second] && are_independent(&insts[first], &insts[second]) {
                let passes = |index: usize, others: &[Inst]| !others.iter().any(|other| depend(&insts[index], other));
                // Going up past a load could bring a wait with it, and so delay the load.
                let rises = !passes_load && passes(second, &insts[first + 1..second]);
                if !rises {
                    reach = reach.filter(|&reach| passes(first, &insts[reach..second])).map(|_| second);
                }
                if (rises || reach.is_some())
                    && let Some(halves) = self.halves(&insts[first], &insts[second])
                {
                    let (to, at) = if rises { (first + 2, first) } else { (first, second - 1) };
                    insts.copy_within(first + 1..second, to);
                    self.free.copy_within(first + 1..second, to);
                    insts[at..at + 2].copy_from_slice(&halves);
                    self.free[at..at + 2].fill(false);
                    return true;
                }
            }
            let opcode = insts[second].opcode;
            if ISA.is(opcode, Flag::HAS_SIDE_EFFECTS) | ISA.is(opcode, Flag::BRANCH) | ISA.is(opcode, flag::WMMA) {
                break;
            }
            passes_load |= ISA.is(opcode, Flag::MAY_LOAD);
        }
        false
    }

    /// The two as halves of one word, commuted if that avoids a conflict of banks.
    fn halves(&mut self, a: &Inst, b: &Inst) -> Option<[Inst; 2]> {
        let turned = |inst: &Inst| {
            let mut turned = *inst;
            let both_vgprs =
                inst.operands.len() > 2 && inst.operands[1..3].iter().all(|&source| vgpr(source).is_some());
            both_vgprs.then(|| commute(&mut turned, 1)).flatten().map(|()| turned)
        };
        self.word(a, b).or_else(|| self.word(a, &turned(b)?)).or_else(|| self.word(&turned(a)?, b))
    }

    fn word(&mut self, a: &Inst, b: &Inst) -> Option<[Inst; 2]> {
        if share_a_bank(a, b) {
            return None;
        }
        let (x, y) = if self.subtarget.supports_form(a.opcode, form::DUAL_X) { (a, b) } else { (b, a) };
        let halves = [Inst { form: form::DUAL_X, ..*x }, Inst { form: form::DUAL_Y, ..*y }];
        self.bytes.clear();
        self.subtarget.encode_pair(&halves[0], &halves[1], &mut self.bytes).is_ok().then_some(halves)
    }
}

fn vgpr(operand: Operand) -> Option<u16> {
    operand.reg().filter(|&reg| ISA.file(VGPR).contains(reg)).map(|reg| reg.unit)
}

/// Whether the results are in different banks, and the later instruction does not need the earlier one's. The reverse is
/// harmless, since both read before either writes.
fn are_independent(first: &Inst, second: &Inst) -> bool {
    let bank = |inst: &Inst| vgpr(inst.operands[0]).map(|unit| unit % BANKS.result_banks);
    bank(first) != bank(second) && second.operands.iter().all(|operand| operand.reg() != first.operands[0].reg())
}

fn share_a_bank(a: &Inst, b: &Inst) -> bool {
    let bank = |operand: &Operand| vgpr(*operand).map(|unit| unit % BANKS.source_banks);
    a.operands.iter().zip(b.operands.iter()).skip(1).any(|(a, b)| bank(a).is_some() && bank(a) == bank(b))
}
