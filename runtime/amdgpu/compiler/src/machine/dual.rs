//! Pairs vector instructions that a wave of 32 lanes can issue together (VOPD).

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::table::DualIssue;
use opsmith_amdgpu_isa::{ISA, flag, form, op};
use opsmith_mc::{Flag, Inst, Listing, Modifiers, Operand, Reg, Subtarget};

use super::shrink::commute;

/// How many instructions ahead a partner is looked for.
const WINDOW: usize = 12;
const BANKS: &DualIssue = &DualIssue::ALL[0];

/// A set of register units, hashed: it may seem to hold more than it does, but never two VGPRs for one.
#[derive(Clone, Copy, Default)]
struct Units([u128; 4]);

impl Units {
    fn insert(&mut self, reg: Reg) {
        reg.units().for_each(|unit| self.0[usize::from(unit / 128) % 4] |= 1 << (unit % 128));
    }

    fn meets(&self, reg: Reg) -> bool {
        reg.units().any(|unit| self.0[usize::from(unit / 128) % 4] >> (unit % 128) & 1 != 0)
    }
}

/// What a stretch of instructions reads and writes.
#[derive(Clone, Copy, Default)]
struct Footprint {
    reads: Units,
    writes: Units,
}

/// Whether `test` holds for some register of an instruction, given whether it is written.
#[inline]
fn any_register(inst: &Inst, mut test: impl FnMut(Reg, bool) -> bool) -> bool {
    let mut named = inst.operands.iter().zip(ISA.operands(inst.opcode));
    named.any(|(operand, info)| operand.reg().is_some_and(|reg| test(reg, info.is_def)))
        || ISA.implicit_uses(inst.opcode).iter().any(|&reg| test(reg, false))
        || ISA.implicit_defs(inst.opcode).iter().any(|&reg| test(reg, true))
}

impl Footprint {
    fn add(&mut self, inst: &Inst) {
        any_register(inst, |reg, writes| {
            if writes { &mut self.writes } else { &mut self.reads }.insert(reg);
            false
        });
    }

    /// Whether `inst` may not change places with the stretch.
    fn holds_back(&self, inst: &Inst) -> bool {
        any_register(inst, |reg, writes| self.writes.meets(reg) || writes && self.reads.meets(reg))
    }
}

/// Turns pairs of instructions into neighbours in the forms `DUAL_X` and `DUAL_Y`.
pub(super) fn pair(listing: &mut Listing, subtarget: &Subtarget) {
    if subtarget.lane_mask_size() != 1 || !subtarget.supports_form(op::V_MOV_B32, form::DUAL_X) {
        return;
    }
    let can_pair = |inst: &Inst| {
        inst.form == form::E32
            && inst.modifiers == Modifiers::NONE
            && subtarget.supports_form(inst.opcode, form::DUAL_Y)
    };
    let mut pairer = Pairer { subtarget, free: listing.insts.iter().map(can_pair).collect(), bytes: Vec::new() };
    for block in 0..listing.blocks.len() {
        let range = listing.range(block);
        for first in range.clone() {
            while pairer.free[first] && pairer.find_partner(&mut listing.insts[..range.end], first) {}
        }
    }
}

struct Pairer<'a> {
    subtarget: &'a Subtarget,
    /// Which instructions could be half of a pair, and are not yet.
    free: Vec<bool>,
    bytes: Vec<u8>,
}

impl Pairer<'_> {
    /// Brings a later instruction up to the one at `first`, or that one down to it. Says whether it did.
    fn find_partner(&mut self, insts: &mut [Inst], first: usize) -> bool {
        let end = insts.len().min(first + 1 + WINDOW);
        let Some(last) = self.free[first + 1..end].iter().rposition(|&free| free) else { return false };
        let (mut between, mut passes_load) = (Footprint::default(), false);
        for second in first + 1..=first + 1 + last {
            if self.free[second] && are_independent(&insts[first], &insts[second]) {
                // Going up past a load could bring a wait with it, and so delay the load.
                let rises = !passes_load && !between.holds_back(&insts[second]);
                if (rises || !between.holds_back(&insts[first]))
                    && let Some(halves) = self.halves(&insts[first], &insts[second])
                {
                    (self.free[first], self.free[second]) = (false, false);
                    if rises {
                        insts[first + 1..=second].rotate_right(1);
                        self.free[first + 1..=second].rotate_right(1);
                    } else {
                        insts[first..second].rotate_left(1);
                        self.free[first..second].rotate_left(1);
                    }
                    insts[if rises { first } else { second - 1 }..][..2].copy_from_slice(&halves);
                    return true;
                }
            }
            let opcode = insts[second].opcode;
            if ISA.is(opcode, Flag::HAS_SIDE_EFFECTS) || ISA.is(opcode, Flag::BRANCH) || ISA.is(opcode, flag::WMMA) {
                break;
            }
            passes_load |= ISA.is(opcode, Flag::MAY_LOAD);
            between.add(&insts[second]);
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
        let choices = || Some((*a, *b)).into_iter().chain(turned(b).map(|b| (*a, b))).chain(turned(a).map(|a| (a, *b)));
        for (a, b) in choices().filter(|(a, b)| !share_a_bank(a, b)) {
            let (x, y) = if self.subtarget.supports_form(a.opcode, form::DUAL_X) { (a, b) } else { (b, a) };
            let halves = [Inst { form: form::DUAL_X, ..x }, Inst { form: form::DUAL_Y, ..y }];
            self.bytes.clear();
            if self.subtarget.encode_pair(&halves[0], &halves[1], &mut self.bytes).is_ok() {
                return Some(halves);
            }
        }
        None
    }
}

fn vgpr(operand: Operand) -> Option<u16> {
    operand.reg().filter(|&reg| ISA.file(VGPR).contains(reg)).map(|reg| reg.unit)
}

/// Whether the results are in different banks, and the later instruction does not need the earlier one's. The reverse is
/// harmless, since both read before either writes.
fn are_independent(first: &Inst, second: &Inst) -> bool {
    let bank = |inst: &Inst| vgpr(inst.operands[0]).map(|unit| unit % BANKS.result_banks);
    bank(first) != bank(second) && !second.operands.contains(&first.operands[0])
}

fn share_a_bank(a: &Inst, b: &Inst) -> bool {
    let bank = |operand: &Operand| vgpr(*operand).map(|unit| unit % BANKS.source_banks);
    a.operands.iter().zip(b.operands.iter()).skip(1).any(|(a, b)| bank(a).is_some() && bank(a) == bank(b))
}
