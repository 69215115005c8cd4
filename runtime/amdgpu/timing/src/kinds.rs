//! Sorting instructions into the kinds that the rules name, and their registers into the places.

use std::sync::OnceLock;

use opsmith_amdgpu_isa::table::{Kind, Peculiarity, Places};
use opsmith_amdgpu_isa::{ISA, form, modifier, reg};
use opsmith_mc::{Flag, Inst, Opcode, OperandInfo, Reg, Subtarget};
use smallvec::SmallVec;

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

/// Its registers, named or implied.
pub(crate) type Accesses = SmallVec<[Access; 6]>;

/// What the opcode alone decides.
#[derive(Debug)]
struct OpcodeFacts {
    kinds: u64,
    /// For each operand, the places that it is among if its register is in the right file.
    operands: [PlaceSet; opsmith_mc::MAX_OPERANDS],
    implied: Accesses,
}

/// Sorts instructions into the kinds that one subtarget's rules name.
#[derive(Debug)]
pub(crate) struct Classifier {
    /// Each with the places that it must touch.
    kinds: Vec<(Kind, PlaceSet)>,
    /// The kinds that depend on more than the opcode.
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
        Self {
            kinds: Vec::new(),
            peculiar: 0,
            places: Vec::new(),
            by_unit: vec![WRITES | READS; ISA.unit_count()].into(),
            by_opcode: ISA.opcodes().map(|_| OnceLock::new()).collect(),
            lane_mask_size: subtarget.lane_mask_size(),
        }
    }

    /// The bits of some kinds. All must be asked for before any instruction is classified, as must all places.
    pub fn kinds(&mut self, kinds: impl IntoIterator<Item = Kind>) -> Kinds {
        let mut bits = 0;
        for kind in kinds {
            let index = self.kinds.iter().position(|&(known, _)| known == kind).unwrap_or(self.kinds.len());
            if index == self.kinds.len() {
                assert!(index < u64::BITS as usize, "the definitions use too many kinds on one subtarget");
                let by_operands = kind.modifier.is_some() || kind.touching.is_some() || kind.peculiarity.is_some();
                self.peculiar |= u64::from(by_operands || kind.clear_bits != 0 || !kind.forms.is_empty()) << index;
                let touching = self.places(kind.touching);
                self.kinds.push((kind, touching));
            }
            bits |= 1 << index;
        }
        Kinds(bits)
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

    /// An instruction's kinds, its registers, and all the places that they are among.
    #[inline]
    pub fn classify(&self, inst: &Inst) -> (Kinds, Accesses, PlaceSet) {
        let facts = self.by_opcode[inst.opcode.index()].get_or_init(|| Box::new(self.facts(inst.opcode)));
        let mut accesses = Accesses::new();
        for (operand, places) in inst.operands.iter().zip(facts.operands) {
            if let Some(reg) = operand.reg().filter(|reg| reg.unit != reg::NULL.unit) {
                accesses.push(Access { reg, places: places & self.by_unit[usize::from(reg.unit)] });
            }
        }
        facts.implied.iter().for_each(|&access| accesses.push(access));
        let places = accesses.iter().fold(0, |all, access| all | access.places);
        let mut kinds = facts.kinds;
        for index in set_bits(kinds & self.peculiar) {
            let (kind, touching) = self.kinds[index];
            kinds &= !(u64::from(places & touching != touching || !admits_operands(kind, inst)) << index);
        }
        (Kinds(kinds), accesses, places)
    }

    fn facts(&self, opcode: Opcode) -> OpcodeFacts {
        let admitted = self.kinds.iter().enumerate().filter(|(_, (kind, _))| admits_opcode(*kind, opcode));
        let is_load = ISA.is(opcode, Flag::MAY_LOAD) && !ISA.is(opcode, Flag::MAY_STORE);
        let mut operands = [0; opsmith_mc::MAX_OPERANDS];
        for (places, info) in operands.iter_mut().zip(ISA.operands(opcode)) {
            if !(is_load && info.tied_to.is_some()) {
                *places = self.places_of(info.is_def, Some(info.name), info.is_lane_mask());
            }
        }
        let implied = |writes| {
            move |&reg: &Reg| Access {
                // The tables give VCC and EXEC their full size, but a wave of 32 lanes has the high halves for itself.
                reg: if reg == reg::VCC || reg == reg::EXEC { reg.part(0, self.lane_mask_size) } else { reg },
                places: self.places_of(writes, None, reg == reg::VCC) & self.by_unit[usize::from(reg.unit)],
            }
        };
        let (uses, defs) = (ISA.implicit_uses(opcode).iter(), ISA.implicit_defs(opcode).iter());
        OpcodeFacts {
            kinds: admitted.fold(0, |bits, (index, _)| bits | 1 << index),
            operands,
            implied: uses.map(implied(false)).chain(defs.map(implied(true))).collect(),
        }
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
    (kind.forms.is_empty() || kind.forms.contains(&inst.form))
        && kind.modifier.is_none_or(|modifier| inst.modifiers.has(modifier))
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
