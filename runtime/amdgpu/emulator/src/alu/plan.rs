//! Turning an instruction's form and modifiers into a [`Plan`].

use opsmith_amdgpu_isa::bits::ModeRegister;
use opsmith_amdgpu_isa::table::KeepsOtherHalf;
use opsmith_amdgpu_isa::{ISA, flag, form, modifier};
use opsmith_mc::{Inst, Modifier, Operand, OperandInfo, Scalar, Subtarget, ValueType};
use opsmith_semantics::Type;
use smallvec::SmallVec;

use super::{Adjustment, Destination, Field, Finish, Gather, Plan, Rest};
use crate::semantics::{Meaning, Place, Port};
use crate::wave::{Word, row_of};

/// Which operand something is, in the order of the bits of the modifiers that have one for each.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    First,
    Second,
    Third,
    Result,
}

impl Role {
    /// An input that is tied to a result has the result's role.
    pub fn of(inst: &Inst, index: usize) -> Option<Role> {
        let operands = ISA.operands(inst.opcode);
        match operands[operands[index].tied_to.map_or(index, usize::from)].name {
            "src0" => Some(Role::First),
            "src1" => Some(Role::Second),
            "src2" => Some(Role::Third),
            "vdst" => Some(Role::Result),
            _ => None,
        }
    }
}

impl Plan {
    pub fn new(subtarget: &Subtarget, inst: &Inst, meaning: &Meaning) -> Plan {
        let core = meaning.saturated.filter(|_| inst.modifiers.has(modifier::CLAMP)).unwrap_or(meaning.core);
        let plan = Plan {
            core,
            inputs: SmallVec::new(),
            staged: 0,
            gather: None,
            adjustments: Vec::new(),
            finish: None,
            outputs: SmallVec::new(),
        };
        let mut planner = Planner { subtarget, inst, per_lane: !ISA.is(inst.opcode, flag::IGNORES_EXEC), plan };
        meaning.inputs.iter().for_each(|&port| planner.input(port));
        meaning.outputs.iter().fold(0, |row, &port| planner.output(port, row));
        planner.plan.finish = meaning.outputs.first().and_then(|port| planner.finish(port.ty)).map(Box::new);
        let mut plan = planner.plan;
        let others = (0..plan.inputs.len()).filter(|&row| !matches!(plan.inputs[row], Word::Vector(_)));
        let moved = plan.gather.iter().flat_map(|gather| gather.0.clone());
        let adjusted = plan.adjustments.iter().map(|&(row, _)| row);
        plan.staged = others.chain(moved).chain(adjusted).fold(0, |bits, row| bits | 1 << row);
        plan
    }
}

struct Planner<'a> {
    subtarget: &'a Subtarget,
    inst: &'a Inst,
    per_lane: bool,
    plan: Plan,
}

const LOW_HALF: Field = Field { shift: 0, bits: 16 };
const HIGH_HALF: Field = Field { shift: 16, bits: 16 };

impl Planner<'_> {
    fn locate(&self, place: Place) -> (Operand, Option<Role>) {
        match place {
            Place::Operand(index) => (self.inst.operands[index], Role::of(self.inst, index)),
            Place::Register(register) => (register.into(), None),
        }
    }

    fn has(&self, modifier: Modifier, role: Option<Role>) -> bool {
        role.is_some_and(|role| self.inst.modifiers.bit(modifier, role as usize))
    }

    fn takes(&self, modifier: Modifier) -> bool {
        self.subtarget.takes(self.inst.opcode, self.inst.form, modifier)
    }

    fn input(&mut self, Port { place, ty }: Port) {
        let (operand, role) = self.locate(place);
        let first = self.plan.inputs.len();
        match operand {
            Operand::Reg(mask)
                if self.per_lane && ty == ValueType::I1 && matches!(Word::of(operand, 0), Word::Scalar(_)) =>
            {
                return self.plan.inputs.push(Word::LaneBit(mask.unit as u8));
            }
            _ => self.plan.inputs.extend((0..words(ty)).map(|index| Word::of(operand, index as u8))),
        }
        if role == Some(Role::First) {
            self.plan.gather = Gather::of(self.inst).map(|gather| Box::new((first..first + words(ty), gather)));
        }
        let is_packed = ty.count == 2 && self.takes(modifier::OP_SEL_HI);
        match place {
            _ if is_packed => self.select_elements(first, ty, role),
            Place::Operand(index) if ISA.is(self.inst.opcode, flag::MIXED_SOURCES) && role != Some(Role::Result) => {
                self.select_precision(first, index, role);
            }
            _ => self.select_field(first, ty, role),
        }
        for element in 0..u32::from(ty.count) {
            let negation = if is_packed && element == 1 { modifier::NEG_HI } else { modifier::NEG };
            let top = (element + 1) * u32::from(ty.bits) - 1;
            let sign = |on: bool| u32::from(on) << (top % 32);
            // A packed instruction has the bit of ABS as NEG_HI.
            let absolute = self.has(modifier::ABS, role) || (ty.count == 1 && self.has(modifier::NEG_HI, role));
            let (clear, flip) = (sign(absolute), sign(self.has(negation, role)));
            if clear | flip != 0 {
                self.plan.adjustments.push((first + top as usize / 32, Adjustment::Sign { clear, flip }));
            }
        }
    }

    fn select_elements(&mut self, first: usize, ty: ValueType, role: Option<Role>) {
        let picks = [modifier::OP_SEL, modifier::OP_SEL_HI].map(|modifier| usize::from(self.has(modifier, role)));
        if words(ty) == 2 {
            let picked = picks.map(|pick| self.plan.inputs[first + pick]);
            self.plan.inputs[first..].copy_from_slice(&picked);
        } else if picks != [0, 1] {
            self.plan.adjustments.push((first, Adjustment::Halves(picks.map(|pick| 16 * pick as u32))));
        }
    }

    fn select_precision(&mut self, row: usize, index: usize, role: Option<Role>) {
        if self.has(modifier::OP_SEL_HI, role) {
            let half = if self.has(modifier::OP_SEL, role) { HIGH_HALF } else { LOW_HALF };
            self.plan.adjustments.extend([(row, Adjustment::Extract(half, false)), (row, Adjustment::Widen)]);
        } else if let Operand::Imm(bits) = self.inst.operands[index] {
            let info = self.subtarget.operand(self.inst.opcode, self.inst.form, index);
            self.plan.inputs[row] = Word::Constant(self.as_single(&info, bits));
        }
    }

    /// The decoder reads the inline floats of a mixed instruction as `f16`s, whichever the instruction wants.
    fn as_single(&self, info: &OperandInfo, bits: i64) -> u32 {
        let is_single = |bits: i64| self.subtarget.is_inline_constant(ValueType::F32, bits);
        if is_single(bits) || !self.subtarget.is_inline_for(info, bits) {
            return bits as u32;
        }
        let widened = (Type::F16.to_f64(bits as u64) as f32).to_bits();
        if is_single(widened.into()) { widened } else { std::f32::consts::TAU.recip().to_bits() }
    }

    fn select_field(&mut self, row: usize, ty: ValueType, role: Option<Role>) {
        let field = match role {
            Some(Role::First) if self.inst.form == form::SDWA => self.sub_word(modifier::SRC0_SEL),
            Some(Role::Second) if self.inst.form == form::SDWA => self.sub_word(modifier::SRC1_SEL),
            _ => (ty.count == 1 && ty.bits == 16 && self.has(modifier::OP_SEL, role)).then_some(HIGH_HALF),
        };
        self.plan
            .adjustments
            .extend(field.map(|field| (row, Adjustment::Extract(field, self.has(modifier::SEXT, role)))));
    }

    /// The four bytes, then the two halves, and then the whole word.
    fn sub_word(&self, selector: Modifier) -> Option<Field> {
        match self.inst.modifiers.get(selector) as u32 {
            byte @ 0..4 => Some(Field { shift: 8 * byte, bits: 8 }),
            4 => Some(LOW_HALF),
            5 => Some(HIGH_HALF),
            _ => None,
        }
    }

    /// Returns the row of the next output.
    fn output(&mut self, Port { place, ty }: Port, first: usize) -> usize {
        let (operand, role) = self.locate(place);
        if let Operand::Reg(register) = operand {
            match (row_of(register), self.part(ty, role)) {
                (None, _) if self.per_lane => self.plan.outputs.push((first, Destination::Mask(register.unit as u8))),
                (None, _) => self.plan.outputs.push((first, Destination::Scalar(register.part(0, words(ty) as u8)))),
                (Some(row), Some((field, rest))) => {
                    self.plan.outputs.push((first, Destination::Part(row, field, rest)))
                }
                (Some(row), None) => {
                    self.plan.outputs.extend((0..words(ty)).map(|word| (first + word, Destination::Vector(row + word))))
                }
            }
        }
        first + words(ty)
    }

    /// The part of its VGPR that a result goes to, unless that is all of it.
    fn part(&self, ty: ValueType, role: Option<Role>) -> Option<(Field, Rest)> {
        if self.inst.form == form::SDWA {
            let rests = [Rest::Cleared, Rest::SignExtended, Rest::Kept];
            let rest = rests.get(self.inst.modifiers.get(modifier::DST_UNUSED) as usize).copied();
            return self.sub_word(modifier::DST_SEL).zip(rest);
        }
        let is_listed = |row: &KeepsOtherHalf| row.only.is_empty() || row.only.contains(&self.inst.opcode);
        let keeps = || self.takes(modifier::OP_SEL) || KeepsOtherHalf::on(self.subtarget).any(is_listed);
        let half = if self.has(modifier::OP_SEL, role) { HIGH_HALF } else { LOW_HALF };
        (ty.count == 1 && ty.bits == 16 && keeps()).then_some((half, Rest::Kept))
    }

    fn finish(&self, ty: ValueType) -> Option<Finish> {
        let scale = [None, Some(2.0), Some(4.0), Some(0.5)][self.inst.modifiers.get(modifier::OMOD) as usize];
        let (scale, clamps) = (scale.filter(|_| ty.count == 1), self.inst.modifiers.has(modifier::CLAMP));
        // The low element of a mixed instruction's pair is the old value, which it only keeps.
        let kept = u32::from(ty.count == 2 && ISA.is(self.inst.opcode, flag::MIXED_SOURCES));
        let (elements, heeds_mode) = (kept..ty.count.into(), ModeRegister::has_ieee(self.subtarget));
        let is_needed = ty.scalar != Scalar::Int && (scale.is_some() || clamps);
        is_needed.then(|| Finish { element: element_of(ty), elements, scale, heeds_mode, clamps })
    }
}

fn words(ty: ValueType) -> usize {
    (usize::from(ty.bits) * usize::from(ty.count)).div_ceil(32)
}

/// The type of a value's elements.
fn element_of(ty: ValueType) -> Type {
    match (ty.scalar, ty.bits) {
        (Scalar::Int, bits) => Type::Int(bits),
        (Scalar::BFloat, _) => Type::BF16,
        (Scalar::Float, 16) => Type::F16,
        (Scalar::Float, 32) => Type::F32,
        (Scalar::Float, _) => Type::F64,
    }
}
