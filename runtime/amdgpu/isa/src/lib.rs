//! The AMD GPU instruction set, generated from its definitions.
//!
//! This crate is a part of `opsmith`. Its interface may change in any release.
//!
//! ```
//! use opsmith_amdgpu_isa::{ISA, form, op, reg};
//! use opsmith_mc::{Inst, Operand, Subtarget};
//!
//! let gfx900 = Subtarget::new(&ISA, "gfx900", "")?;
//! let operands = [reg::vgpr(0, 1).into(), Operand::Imm(1.0f32.to_bits().into()), reg::vgpr(2, 1).into()];
//! let add = Inst::new(op::V_ADD_F32, form::E32, &operands);
//! let mut bytes = Vec::new();
//! gfx900.encode(&add, &mut bytes)?;
//! assert_eq!(bytes, [0xf2, 0x04, 0x00, 0x02]);
//! assert_eq!(gfx900.display(&gfx900.decode(&bytes)?.inst), "v_add_f32_e32 v0, 1.0, v2");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffer_format;
mod rules;
mod swizzle;
mod symbolic;

use opsmith_mc::{Cursor, Dialect, Error, Inst, Mismatch, Parts, Subtarget};

opsmith_macros::include_target!(isa);

/// The operand of a matrix product that holds the sums which it is added to.
pub const SUMS: usize = 3;

struct Gcn;

static DIALECT: Gcn = Gcn;

impl Dialect for Gcn {
    fn check(&self, subtarget: &Subtarget, inst: &Inst, partner: Option<&Inst>) -> Result<(), Error> {
        rules::check(subtarget, inst, partner)
    }

    fn print(&self, routine: usize, parts: Parts<'_>, value: u32, out: &mut String) {
        symbolic::print(Routine::ALL[routine], parts, value, out);
    }

    fn parse(&self, routine: usize, parts: Parts<'_>, cursor: &mut Cursor<'_>) -> Result<i64, Mismatch> {
        symbolic::parse(Routine::ALL[routine], parts, cursor)
    }
}
