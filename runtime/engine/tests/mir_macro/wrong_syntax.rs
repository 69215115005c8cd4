mod builders;

use opsmith_engine::mir::{Builder, VReg};
use opsmith_macros::mir;

pub fn build(b: &mut Builder, x: VReg) {
    mir!(b, x = 1, x);
    mir!(b, ADD x x);
}

fn main() {}
