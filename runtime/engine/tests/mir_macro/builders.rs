#![allow(dead_code)]

use opsmith_engine::mir::Shape;
use opsmith_mc::Opcode;

pub const ADD: Shape<1, 2> = Shape(Opcode(8));
pub const ADD_CARRY: Shape<2, 2> = Shape(Opcode(9));
pub const HALT: Shape<0, 0> = Shape(Opcode(10));

pub mod modifier {
    pub const CLAMP: opsmith_mc::Modifier = opsmith_mc::Modifier { id: 0, shift: 0, width: 1, signed: false, default: 0 };
}
