//! Sorting instructions into the kinds that the rules name, and their registers into the places.

use std::sync::OnceLock;

use opsmith_amdgpu_isa::table::{Kind, Peculiarity, Places};
use opsmith_amdgpu_isa::{ISA, form, modifier, reg};
use opsmith_mc::{Flag, Inst, Opcode, Operand, OperandInfo, Reg, Subtarget};

use crate::Prepared;

/// The kinds that an instruction is of, or any of which a rule asks for. Only a [`Classifier`] knows which bit is which.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u64);

impl Kinds {
    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn indices(self) -> impl Iterator<Item = usize> {
        set_bits(self.0)
    }
}

impl std::ops::BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The same for the [`Places`] that a register is among.
pub(crate) type PlaceSet = u32;

/// Two sets that every classifier has.
pub(crate) const WRITES: PlaceSet = 1;
/// A load into half a register has the register as an input, but only to keep the other half. That is not among these.
pub(crate) const READS: PlaceSet = 2;
const FIXED_PLACES: usize = 2;

/// One register that an instruction reads or writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub reg: Reg,
    pub places: PlaceSet,
}

/// Its registers, named or implied. It dereferences to a slice.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Accesses {
    items: [Access; 8],
    len: u8,
}

impl Accesses {
    const NONE: Self = Self { items: [Access { reg: Reg::new(0, 0), places: 0 }; 8], len: 0 };

    #[inline]
    fn push(&mut self, access: Access) {
        self.items[usize::from(self.len)] = access;
        self.len += 1;
    }
}

impl std::ops::Deref for Accesses {
    type Target = [Access];

    #[inline]
    fn deref(&self) -> &[Access] {
        &self.items[..self.len.into()]
    }
}

/// What the opcode alone decides.
#[derive(Debug)]
pub(crate) struct OpcodeFacts {
    /// The instruction with none of its named registers, and with all the kinds that it may be of.
    pub template: Prepared,
    /// For each operand, the places that it is among if its register is in the right file.
    operands: [PlaceSet; opsmith_mc::MAX_OPERANDS],
    /// The places that some of those kinds must touch.
    touched: PlaceSet,
    has_result: bool,
}

/// Sorts instructions into the kinds that one subtarget's rules name.
#[derive(Debug)]
pub(crate) struct Classifier {
    kinds: Vec<Kind>,
    /// The kinds that a form admits, and those that must touch each place.
    by_form: [u64; u8::MAX as usize + 1],
    by_place: [u64; PlaceSet::BITS as usize],
    /// The kinds that must have no result, and those that must have one.
    by_result: [u64; 2],
    /// The kinds that depend on the operands in other ways.
    peculiar: u64,
    places: Vec<Places>,
    /// For each register unit, the places that have its file.
    by_unit: Box<[PlaceSet]>,
    /// Worked out when an opcode is first seen, since most never are.
    by_opcode: Box<[OnceLock<Box<OpcodeFacts>>]>,
    lane_mask_size: u8,
}

impl Classifier {
    pub fn new(subtarget: &Subtarget) -> Self {
        let by_unit = (0..ISA.unit_count()).map(|unit| if unit == reg::NULL.unit.into() { 0 } else { WRITES | READS });
        Self {
            kinds: Vec::new(),
            by_form: [0; u8::MAX as usize + 1],
            by_place: [0; PlaceSet::BITS as usize],
            by_result: [0; 2],
            peculiar: 0,
            places: Vec::new(),
            by_unit: by_unit.collect(),
            by_opcode: ISA.opcodes().map(|_| OnceLock::new()).collect(),
            lane_mask_size: subtarget.lane_mask_size(),
        }
    }

    /// The bits of some kinds. All must be asked for before any instruction is classified, as must all places.
    pub fn kinds(&mut self, kinds: impl IntoIterator<Item = Kind>) -> Kinds {
        let mut bits = 0;
        for kind in kinds {
            let index = self.kinds.iter().position(|&known| known == kind).unwrap_or(self.kinds.len());
            let bit = 1u64.checked_shl(index as u32).expect("the definitions use too many kinds on one subtarget");
            if index == self.kinds.len() {
                self.add(kind, bit);
            }
            bits |= bit;
        }
        Kinds(bits)
    }

    fn add(&mut self, kind: Kind, bit: u64) {
        self.kinds.push(kind);
        if kind.forms.is_empty() {
            self.by_form.iter_mut().for_each(|kinds| *kinds |= bit);
        }
        kind.forms.iter().for_each(|form| self.by_form[usize::from(form.0)] |= bit);
        if kind.touching.is_some() {
            self.by_place[self.places(kind.touching).ilog2() as usize] |= bit;
        }
        match kind.peculiarity {
            Some(Peculiarity::HasNoResult) => self.by_result[0] |= bit,
            Some(Peculiarity::HasResult) => self.by_result[1] |= bit,
            Some(_) => self.peculiar |= bit,
            None => {}
        }
        if kind.modifier.is_some() || kind.clear_bits != 0 {
            self.peculiar |= bit;
        }
    }

    /// The bit of some places, or none if they are unset.
    pub fn places(&mut self, places: Option<Places>) -> PlaceSet {
        let Some(places) = places else { return 0 };
        let index = self.places.iter().position(|known| *known == places).unwrap_or(self.places.len());
        let bit = PlaceSet::checked_shl(1, (index + FIXED_PLACES) as u32);
        let bit = bit.expect("the definitions use too many places on one subtarget");
        if index == self.places.len() {
            self.places.push(places);
            for file in places.files.iter().map(|&file| ISA.file(file)) {
                self.by_unit[file.first.into()..][..file.count.into()].iter_mut().for_each(|set| *set |= bit);
            }
        }
        bit
    }

    #[inline]
    pub fn facts_of(&self, opcode: Opcode) -> &OpcodeFacts {
        self.by_opcode[opcode.index()].get_or_init(|| Box::new(self.facts(opcode)))
    }

    /// Gives a copy of the opcode's template the kinds and the registers of an instruction.
    #[inline(always)]
    pub fn classify(&self, inst: &Inst, facts: &OpcodeFacts, prepared: &mut Prepared) {
        for (operand, places) in inst.operands.iter().zip(&facts.operands) {
            if let Operand::Reg(reg) = *operand {
                add_access(prepared, Access { reg, places: places & self.by_unit[usize::from(reg.unit)] });
            }
        }
        let has_result = facts.has_result && matches!(inst.operands.first(), Some(Operand::Reg(_)));
        let mut kinds =
            prepared.kinds.0 & self.by_form[usize::from(inst.form.0)] & !self.by_result[usize::from(!has_result)];
        for place in set_bits((facts.touched & !prepared.places).into()) {
            kinds &= !self.by_place[place];
        }
        for index in set_bits(kinds & self.peculiar) {
            kinds &= !(u64::from(!admits_operands(self.kinds[index], inst)) << index);
        }
        prepared.kinds = Kinds(kinds);
    }

    fn facts(&self, opcode: Opcode) -> OpcodeFacts {
        let admitted = self.kinds.iter().enumerate().filter(|(_, kind)| admits_opcode(**kind, opcode));
        let kinds = admitted.fold(0, |bits, (index, _)| bits | 1 << index);
        let is_load = ISA.is(opcode, Flag::MAY_LOAD) && !ISA.is(opcode, Flag::MAY_STORE);
        let mut operands = [0; opsmith_mc::MAX_OPERANDS];
        for (places, info) in operands.iter_mut().zip(ISA.operands(opcode)) {
            if !(is_load && info.tied_to.is_some()) {
                *places = self.places_of(info.is_def, Some(info.name), info.is_lane_mask());
            }
        }
        let mut template = Prepared::new(opcode, Kinds(kinds), Accesses::NONE);
        for (writes, regs) in [(false, ISA.implicit_uses(opcode)), (true, ISA.implicit_defs(opcode))] {
            for &reg in regs {
                let places = self.places_of(writes, None, reg == reg::VCC) & self.by_unit[usize::from(reg.unit)];
                // Nothing loads these two, so they only matter where a rule names them.
                if places >> FIXED_PLACES != 0 || !(reg == reg::EXEC || reg == reg::SCC) {
                    // The tables give VCC and EXEC their full size, but a wave of 32 lanes has the high halves for itself.
                    let reg = if reg == reg::VCC || reg == reg::EXEC { reg.part(0, self.lane_mask_size) } else { reg };
                    add_access(&mut template, Access { reg, places });
                }
            }
        }
        let touched = self
            .by_place
            .iter()
            .enumerate()
            .fold(0, |all, (place, own)| all | PlaceSet::from(own & kinds != 0) << place);
        OpcodeFacts { template, operands, touched, has_result: ISA.def_count(opcode) > 0 }
    }

    fn places_of(&self, writes: bool, operand: Option<&str>, is_lane_mask: bool) -> PlaceSet {
        let admits = |places: &Places| {
            (if writes { places.writes } else { places.reads })
                && (places.operands.is_empty() || operand.is_some_and(|name| places.operands.contains(&name)))
                && (is_lane_mask || !places.lane_masks_only)
        };
        let bits = self
            .places
            .iter()
            .enumerate()
            .map(|(index, places)| PlaceSet::from(admits(places)) << (index + FIXED_PLACES));
        bits.fold(if writes { WRITES } else { READS }, |all, bit| all | bit)
    }
}

#[inline]
fn add_access(prepared: &mut Prepared, access: Access) {
    prepared.accesses.push(access);
    prepared.places |= access.places;
    prepared.footprint.add(access.reg);
}

fn admits_opcode(kind: Kind, opcode: Opcode) -> bool {
    let has_any = |flags: &[Flag]| flags.iter().any(|&flag| ISA.is(opcode, flag));
    (kind.from_all || has_any(kind.any_of) || kind.instructions.contains(&opcode))
        && !has_any(kind.none_of)
        && !kind.except.contains(&opcode)
        && (!kind.only_stores || ISA.is(opcode, Flag::MAY_STORE))
        && (!kind.only_branches || ISA.is(opcode, Flag::BRANCH))
}

#[inline]
fn admits_operands(kind: Kind, inst: &Inst) -> bool {
    kind.modifier.is_none_or(|modifier| inst.modifiers.has(modifier))
        && (kind.clear_bits == 0 || immediate(inst) & kind.clear_bits == 0)
        && kind.peculiarity.is_none_or(|peculiarity| has_peculiarity(inst, peculiarity))
}

fn has_peculiarity(inst: &Inst, peculiarity: Peculiarity) -> bool {
    let named = || {
        inst.operands.iter().zip(ISA.operands(inst.opcode)).filter_map(|(operand, info)| Some((operand.reg()?, info)))
    };
    let register = |name: &str| named().find(|(_, info)| info.name == name);
    let results = || named().take_while(|(_, info)| info.is_def);
    let writes_high_half = |info: &OperandInfo| {
        info.takes(modifier::OP_SEL) && inst.modifiers.bit(modifier::OP_SEL, info.modifier_bit.into())
    };
    match peculiarity {
        Peculiarity::HasResult => results().next().is_some(),
        Peculiarity::HasNoResult => results().next().is_none(),
        Peculiarity::OverwritesInput => {
            results().any(|(result, _)| named().any(|(input, info)| !info.is_def && input.overlaps(result)))
        }
        Peculiarity::WideStore => {
            register("vdata").is_some_and(|(data, _)| data.size > 2) && register("soffset").is_none()
        }
        Peculiarity::PartialResult if inst.form == form::SDWA => {
            inst.modifiers.get(modifier::DST_SEL) != modifier::DST_SEL.default.into()
        }
        Peculiarity::PartialResult => results().next().is_some_and(|(_, info)| writes_high_half(info)),
    }
}

/// The first constant operand, which is all that a wait or a hardware register access has.
pub(crate) fn immediate(inst: &Inst) -> u32 {
    inst.operands.iter().find_map(|operand| operand.imm()).unwrap_or(0) as u32
}

/// The positions of a mask's bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        index
    })
}
