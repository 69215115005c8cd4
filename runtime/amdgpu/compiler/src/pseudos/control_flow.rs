//! The scalar code that changes which lanes are active.

use opsmith_engine::mir::{Inst, Operand};
use opsmith_macros::mir;

use super::Expander;

const NO_LANES: Operand = Operand::Imm(0);
const ALL_LANES: Operand = Operand::Imm(-1);

impl Expander<'_> {
    /// Adds the lanes that break now to those that have already left.
    pub(super) fn add_breaking_lanes(&mut self, result: Operand, condition: Operand, left: Operand) {
        let exec = Operand::from(self.masks.exec);
        // Inactive lanes hold junk, unless a compare in this block has just cleared them. Without the AND, lanes that
        // never entered a loop would come out of it switched on.
        let is_clean = self.is_masked_by_exec(condition);
        match (condition, left) {
            (ALL_LANES, NO_LANES) => self.emit(self.masks.copy, result, &[exec]),
            (ALL_LANES, _) => self.emit(self.masks.either, result, &[exec, left]),
            (_, NO_LANES) if is_clean => _ = self.b.push(Inst::copy(result, condition)),
            (_, NO_LANES) => self.emit(self.masks.both, result, &[exec, condition]),
            _ if is_clean => self.emit(self.masks.either, result, &[condition, left]),
            _ => {
                let breaking = self.b.new_vreg(self.b.operand_class(self.masks.both, 0));
                self.emit(self.masks.both, breaking, &[exec, condition]);
                self.emit(self.masks.either, result, &[breaking.into(), left]);
            }
        }
    }

    pub(super) fn switch_off(&mut self, lanes: Operand) {
        self.emit(self.masks.without, self.masks.exec, &[self.masks.exec.into(), lanes]);
    }

    /// Scalar instructions ignore `exec`, so a block with a trap, a barrier or a scalar load must be jumped over.
    pub(super) fn skip_if_no_lanes(&mut self, skip: Operand) {
        if skip != Operand::None {
            mir!(self.b, S_CBRANCH_EXECZ skip);
        }
    }

    pub(super) fn repeat_if_any_lane(&mut self, header: Operand) {
        mir!(self.b, S_CBRANCH_EXECNZ header);
    }
}
