mod builders;

use opsmith_engine::mir::{Builder, VReg};
use opsmith_macros::mir;

pub fn build(b: &mut Builder, x: VReg) {
    let sum: VReg = mir!(b, ADD x, i32::from(x == x); CLAMP = true);
    let (low, carry) = mir!(b, ADD_CARRY sum.part(0, 1), mir!(b, ADD x, -1));
    mir!(b, low, carry = ADD_CARRY x, x);
    mir!(b, HALT);
}

fn main() {}
