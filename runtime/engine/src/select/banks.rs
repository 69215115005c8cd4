//! Decides which values are computed once for the wave, and which for each lane.

use opsmith_ir::{Op, Type, Uniformity, Value};

use super::{Selector, Target};
use crate::rules::{Goal, Match};

/// A uniform phi that is still wrong after so many rounds stays scalar, and its operands are read from a lane.
const MOST_ROUNDS: u32 = 3;

impl<T: Target> Selector<'_, T> {
    /// A uniform value is per-lane too if an operand is, or if only a vector instruction computes it.
    pub(super) fn assign_banks(&mut self) {
        let ir = self.ir;
        self.per_lane = (0..ir.value_count() as u32).map(|value| self.uniformity.is_divergent(Value(value))).collect();
        for round in 1..=MOST_ROUNDS {
            for value in ir.placed() {
                if !self.per_lane[value.index()] && ir.ty(value) != Type::VOID {
                    self.per_lane[value.index()] = self.reads_lanes(value) || (round == 1 && self.needs_lanes(value));
                }
            }
            let mut phis = ir.block_ids().flat_map(|block| ir.phis(block));
            if !phis.any(|&phi| !self.per_lane[phi.index()] && self.reads_lanes(phi)) {
                break;
            }
        }
    }

    /// A condition is a mask in either bank, and a uniform one can be tested as a whole.
    fn reads_lanes(&self, value: Value) -> bool {
        let ir = self.ir;
        ir.args(value).iter().any(|&arg| self.per_lane[arg.index()] && ir.ty(arg) != Type::I1)
            && ir.info(value).uniformity != Uniformity::AlwaysUniform
    }

    fn needs_lanes(&self, value: Value) -> bool {
        let has = |goal| self.matcher.find(goal, &self.subject(), &self.target, value, &mut Match::new()).is_some();
        self.ir[value].op != Op::PHI && !has(Goal::Scalar) && !has(Goal::Flag) && has(Goal::Vector)
    }
}
