//! The rules that span an instruction's operands.

use opsmith_mc::{Accepts, Error, Inst, Operand, Reg, Subtarget};

use crate::table::DualIssue;
use crate::{ISA, SUMS, feature, file, flag, form, op, reg};

pub fn check(subtarget: &Subtarget, inst: &Inst, partner: Option<&Inst>) -> Result<(), Error> {
    if !ISA.is(inst.opcode, flag::VALU) {
        return check_even_data(subtarget, inst);
    }
    if partner.is_none() && is_plain(inst) { Ok(()) } else { check_vector(subtarget, inst, partner) }
}

fn check_even_data(subtarget: &Subtarget, inst: &Inst) -> Result<(), Error> {
    let is_bound = ISA.is(inst.opcode, flag::EVEN_DATA) && subtarget.has(feature::ALIGNED_VGPRS);
    match inst.operands.first() {
        Some(Operand::Reg(data)) if is_bound && data.unit % 2 != 0 => {
            Err(Error::rule(Some(0), "this register's number must be even"))
        }
        _ => Ok(()),
    }
}

/// Whether no rule can be broken, as with most instructions: it is no matrix product, and at most one thing that it
/// reads is not a vector register, which is not `lds_direct`.
#[inline]
fn is_plain(inst: &Inst) -> bool {
    let mut scalars = match ISA.implicit_uses(inst.opcode) {
        [reg::EXEC] => 0,
        others => others.len(),
    };
    for (operand, info) in inst.operands.iter().zip(ISA.operands(inst.opcode)) {
        match *operand {
            Operand::Reg(reg) if is_vector(reg) => {}
            Operand::Reg(reg::LDS_DIRECT) => return false,
            _ => scalars += usize::from(!info.is_def),
        }
    }
    scalars <= 1 && !ISA.is(inst.opcode, flag::MFMA)
}

fn is_vector(reg: Reg) -> bool {
    ISA.file(file::VGPR).contains(reg) || ISA.file(file::AGPR).contains(reg)
}

#[inline(never)]
fn check_vector(subtarget: &Subtarget, inst: &Inst, partner: Option<&Inst>) -> Result<(), Error> {
    let mut bus = ConstantBus::new(subtarget, inst);
    for half in [inst].into_iter().chain(partner) {
        bus.carry(subtarget, half)?;
        check_lds_direct(half)?;
    }
    if ISA.is(inst.opcode, flag::MFMA) {
        check_sums(inst)?;
    }
    partner.map_or(Ok(()), |second| check_pair(subtarget, inst, second))
}

/// What an instruction reads from the scalar unit.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scalar {
    Register(Reg),
    /// The literal word, widened to so many units.
    Literal(u8),
}

/// The path from the scalar unit to the vector ALU, which carries one or two values for each instruction.
struct ConstantBus {
    values: [Option<Scalar>; 2],
    width: usize,
}

impl ConstantBus {
    fn new(subtarget: &Subtarget, inst: &Inst) -> Self {
        let is_wide = subtarget.has(feature::TWO_CONSTANT_BUS) && !ISA.is(inst.opcode, flag::ONE_SCALAR_SOURCE);
        Self { values: [None; 2], width: 1 + usize::from(is_wide) }
    }

    fn carry(&mut self, subtarget: &Subtarget, inst: &Inst) -> Result<(), Error> {
        for &implicit in ISA.implicit_uses(inst.opcode).iter().filter(|&&implicit| implicit != reg::EXEC) {
            let size = if implicit == reg::VCC { subtarget.lane_mask_size() } else { implicit.size };
            self.add(Scalar::Register(implicit.part(0, size)), None)?;
        }
        let operands = ISA.operands(inst.opcode).iter().zip(inst.operands.iter()).enumerate();
        for (index, (info, &operand)) in operands.filter(|(_, (info, _))| !info.is_def) {
            let value = match operand {
                Operand::Reg(reg::NULL | reg::LDS_DIRECT) | Operand::None | Operand::Label(_) => continue,
                Operand::Reg(reg::M0) if index == 2 && ISA.is(inst.opcode, flag::FREE_LANE_SELECT) => continue,
                Operand::Reg(reg) if is_vector(reg) => continue,
                Operand::Reg(reg) => Scalar::Register(reg),
                Operand::Imm(_) if info.accepts.has(Accepts::IMMEDIATE) => continue,
                Operand::Imm(bits) if info.accepts.has(Accepts::INLINE) && subtarget.is_inline_for(info, bits) => {
                    continue;
                }
                Operand::Imm(_) | Operand::Literal(_) | Operand::Symbol(_) => Scalar::Literal(info.size),
            };
            self.add(value, Some(index))?;
        }
        Ok(())
    }

    fn add(&mut self, value: Scalar, operand: Option<usize>) -> Result<(), Error> {
        match self.values[..self.width].iter_mut().find(|held| held.is_none_or(|held| held == value)) {
            Some(place) => *place = Some(value),
            None if self.width == 1 => {
                return Err(Error::rule(operand, "the constant bus carries only one scalar register or literal"));
            }
            None => return Err(Error::rule(operand, "the constant bus carries only two scalar registers or literals")),
        }
        Ok(())
    }
}

fn check_lds_direct(inst: &Inst) -> Result<(), Error> {
    let Some(index) = inst.operands.iter().rposition(|&operand| operand == reg::LDS_DIRECT.into()) else {
        return Ok(());
    };
    if inst.form == form::SDWA || ISA.is(inst.opcode, flag::REVERSED_SOURCES) {
        return Err(Error::rule(Some(index), "this instruction cannot read lds_direct"));
    }
    match index == ISA.def_count(inst.opcode) {
        true => Ok(()),
        false => Err(Error::rule(Some(index), "only the first source can be lds_direct")),
    }
}

/// A product of several passes writes the start of its result before it has read the end of its sums.
fn check_sums(inst: &Inst) -> Result<(), Error> {
    match (inst.operands[0].reg(), inst.operands.get(SUMS).and_then(|sums| sums.reg())) {
        (Some(result), Some(sums)) if sums.size > 4 && sums != result && sums.overlaps(result) => {
            Err(Error::rule(Some(SUMS), "the sums must be the result's registers, or none of them"))
        }
        _ => Ok(()),
    }
}

/// The two halves of a VOPD read their sources at once, so those in the same place must be in different banks.
fn check_pair(subtarget: &Subtarget, first: &Inst, second: &Inst) -> Result<(), Error> {
    if subtarget.lane_mask_size() != 1 {
        return Err(Error::rule(None, "two instructions can share a word only in wave32"));
    }
    if subtarget.has(feature::DUAL_MOVE_ANY_BANK) && [first.opcode, second.opcode] == [op::V_MOV_B32; 2] {
        return Ok(());
    }
    let vgpr =
        |inst: &Inst, index: usize| inst.operands.get(index)?.reg().filter(|&it| ISA.file(file::VGPR).contains(it));
    // A third source is read where the results are written.
    let (sources, results) = (DualIssue::ALL[0].source_banks, DualIssue::ALL[0].result_banks);
    for (index, banks) in [(1, sources), (2, sources), (3, results)] {
        if vgpr(first, index).zip(vgpr(second, index)).is_some_and(|(x, y)| x.unit % banks == y.unit % banks) {
            return Err(Error::rule(
                Some(index),
                "this source must be in another VGPR bank than the first instruction's",
            ));
        }
    }
    Ok(())
}
