//! Chooses a shorter encoding for an instruction, now that its registers are known.

use opsmith_amdgpu_isa::file::VGPR;
use opsmith_amdgpu_isa::{ISA, flag, form, reg};
use opsmith_mc::{Flag, Form, Inst, Modifiers, Opcode, Operand, Subtarget, ValueType};
use rustc_hash::FxHashMap;

use crate::builders::{
    accumulating, commuted, with_literal_factor, with_literal_term, with_signed_immediate, with_unsigned_immediate,
};

/// What an instruction becomes: an opcode, its form, and the first of two operands that change places.
type Change = (Opcode, Form, Option<u8>);

/// Shortens instructions, and remembers what vector ones became, since few differ in any way that matters.
#[derive(Debug, Default)]
pub(super) struct Shrinker {
    known: FxHashMap<u64, Change>,
}

impl Shrinker {
    /// `inst` must be one that the processor has, and the processor always the same.
    #[inline(always)]
    pub(super) fn shrink(&mut self, inst: &mut Inst, subtarget: &Subtarget) {
        if inst.form == form::E64 && inst.modifiers == Modifiers::NONE {
            let likeness = likeness(inst, subtarget);
            let swapped;
            (inst.opcode, inst.form, swapped) = match self.known.get(&likeness) {
                Some(&change) => change,
                None => self.learn(likeness, inst, subtarget),
            };
            if let Some(first) = swapped.map(usize::from) {
                inst.operands.swap(first, first + 1);
            }
        } else if ISA.is(inst.opcode, flag::SALU)
            && let Some(shorter) = short_scalar(inst, subtarget).filter(|shorter| subtarget.check(shorter).is_ok())
        {
            *inst = shorter;
        }
    }

    #[cold]
    fn learn(&mut self, likeness: u64, inst: &Inst, subtarget: &Subtarget) -> Change {
        let shorter = short_vector(inst, subtarget).or_else(|| short_multiply_add(inst, subtarget));
        let shorter = shorter.filter(|shorter| subtarget.check(shorter).is_ok()).unwrap_or(*inst);
        let swapped = inst.operands.iter().zip(shorter.operands.iter()).position(|(a, b)| a != b);
        *self.known.entry(likeness).or_insert((shorter.opcode, shorter.form, swapped.map(|first| first as u8)))
    }
}

/// All that decides the short form of a vector instruction: its opcode, what kind each operand is, and whether the last
/// is also the first.
#[inline]
fn likeness(inst: &Inst, subtarget: &Subtarget) -> u64 {
    /// A short form with 16-bit operands reaches only this many VGPRs. VCC aside, no other boundary matters.
    const STRETCH: u16 = 128;
    let kind = |operand: &Operand| match *operand {
        Operand::Reg(reg) => 3 + 2 * u64::from(reg.unit / STRETCH) + u64::from(reg.unit == reg::VCC.unit),
        Operand::Imm(_) => u64::from(is_literal(operand, subtarget)),
        _ => 2,
    };
    let start = u64::from(inst.opcode.0) << 1 | u64::from(inst.operands.last() == inst.operands.first());
    inst.operands.iter().fold(0, |kinds, operand| kinds << 5 | kind(operand)) << 17 | start
}

/// Swaps the first two sources, if some instruction of the processor does the same with them that way round.
pub(super) fn commute(inst: &mut Inst, first: usize) -> Option<()> {
    let is_commutative = ISA.is(inst.opcode, Flag::COMMUTATIVE);
    inst.opcode = if is_commutative { inst.opcode } else { commuted(inst.opcode)? };
    inst.operands.swap(first, first + 1);
    Some(())
}

fn short_vector(inst: &Inst, subtarget: &Subtarget) -> Option<Inst> {
    let isa = subtarget.isa();
    let accumulates = |opcode: &Opcode| inst.operands.last() == inst.operands.first() && subtarget.supports(*opcode);
    let opcode = accumulating(inst.opcode).filter(accumulates).unwrap_or(inst.opcode);
    if !subtarget.supports_form(opcode, form::E32) {
        return None;
    }
    let mut short = Inst { opcode, form: form::E32, ..*inst };
    let first = isa.def_count(opcode);
    if short.operands.get(first + 1).is_some_and(|second| !is_vgpr(second)) {
        if !is_vgpr(&short.operands[first]) {
            return None;
        }
        // The factors of a multiply-add commute, whatever is said of the instruction as a whole.
        match opcode == inst.opcode {
            true => commute(&mut short, first)?,
            false => short.operands.swap(first, first + 1),
        }
    }
    Some(short)
}

/// A multiply-add whose literal is part of a short form.
fn short_multiply_add(inst: &Inst, subtarget: &Subtarget) -> Option<Inst> {
    let index = inst.operands.iter().position(|operand| is_literal(operand, subtarget))?;
    let mut short = Inst { form: form::E32, ..*inst };
    short.opcode = if index == 3 { with_literal_term(inst.opcode)? } else { with_literal_factor(inst.opcode)? };
    if index == 1 || index == 3 && !is_vgpr(&short.operands[2]) {
        short.operands.swap(1, 2);
    }
    Some(short)
}

fn is_vgpr(operand: &Operand) -> bool {
    operand.reg().is_some_and(|reg| ISA.file(VGPR).contains(reg))
}

fn is_literal(operand: &Operand, subtarget: &Subtarget) -> bool {
    // The first test is only a short cut.
    matches!(*operand, Operand::Imm(bits) if !(0..=16).contains(&bits) && !subtarget.is_inline_constant(ValueType::I32, bits))
}

/// A form that has room for sixteen bits of what would be a literal.
fn short_scalar(inst: &Inst, subtarget: &Subtarget) -> Option<Inst> {
    let index = inst.operands.iter().position(|operand| is_literal(operand, subtarget))?;
    let mut short = *inst;
    if index + 2 == inst.operands.len() {
        commute(&mut short, index)?;
    }
    let bits = short.operands.last()?.imm()? as i32;
    let signed = with_signed_immediate(short.opcode).filter(|_| i16::try_from(bits).is_ok());
    short.opcode = signed.or(with_unsigned_immediate(short.opcode).filter(|_| u16::try_from(bits).is_ok()))?;
    short.form = subtarget.isa().default_form(short.opcode);
    *short.operands.last_mut()? = Operand::Imm(bits.into());
    Some(short)
}
