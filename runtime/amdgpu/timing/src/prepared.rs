//! An instruction as the rules see it.

use opsmith_amdgpu_isa::{form, op, reg};
use opsmith_mc::{Inst, Opcode, Reg};

use crate::kinds::{Accesses, Kinds, PlaceSet, immediate, set_bits};
use crate::{Rules, Waits};

/// What the rules need to know of an instruction, from [`Rules::prepare`].
#[derive(Clone, Debug)]
pub struct Prepared {
    pub(crate) opcode: Opcode,
    pub(crate) kinds: Kinds,
    pub(crate) accesses: Accesses,
    /// All the places that its registers are among.
    pub(crate) places: PlaceSet,
    pub(crate) footprint: Footprint,
    /// What it waits for, if it is a wait.
    pub(crate) waits: Option<Waits>,
    /// How many wait states it is. The second half of a pair is none.
    pub(crate) states: u8,
    /// The hazards that it begins, as bits in the order of the rules' own list.
    pub(crate) begins: u64,
    pub(crate) immediate: u16,
}

impl Prepared {
    /// Its registers that are among `places`.
    #[inline]
    pub(crate) fn among(&self, places: PlaceSet) -> impl Iterator<Item = Reg> + '_ {
        self.accesses.iter().filter(move |access| access.places & places != 0).map(|access| access.reg)
    }

    pub(crate) fn is_second_half(&self) -> bool {
        self.states == 0
    }
}

/// A hash of a set of registers. If two do not meet, neither do their registers.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Footprint([u64; 3]);

impl Footprint {
    #[inline]
    #[must_use]
    pub fn with(self, reg: Reg) -> Self {
        // The scalars have the first word, and the vector registers the other two.
        let (Self([scalars, low, high]), units) = (self, u64::MAX >> (64 - reg.size.clamp(1, 64)));
        if reg.unit < reg::vgpr(0, 1).unit {
            return Self([scalars | units.rotate_left(reg.unit.into()), low, high]);
        }
        let bits = u128::from(units).rotate_left(reg.unit.into());
        Self([scalars, low | bits as u64, high | (bits >> 64) as u64])
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0.iter().zip(other.0).fold(0, |common, (own, other)| common | own & other) != 0
    }
}

impl Rules {
    /// Does once for each instruction what a [`Monitor`](crate::Monitor) would otherwise do each time that it runs.
    ///
    /// `insts` must be all the code that a wave can reach, with both halves of each pair: a hazard is not tracked
    /// unless its second instruction is among them.
    pub fn prepare<'a>(&self, insts: impl IntoIterator<Item = &'a Inst>) -> Vec<Prepared> {
        self.prepare_for(insts, true)
    }

    pub(crate) fn prepare_for<'a>(
        &self,
        insts: impl IntoIterator<Item = &'a Inst>,
        only_checked: bool,
    ) -> Vec<Prepared> {
        let mut code: Vec<_> = insts.into_iter().map(|inst| self.describe(inst)).collect();
        let present = code.iter().fold(Kinds::default(), |all, inst| all | inst.kinds);
        // For each kind, the hazards that it begins and that something here can meet.
        let mut begun_by = [0u64; u64::BITS as usize];
        for (index, rule) in self.hazards.iter().enumerate() {
            if present.meets(rule.second) && (rule.hazard.checked || !only_checked) {
                rule.first.indices().for_each(|kind| begun_by[kind] |= 1 << index);
            }
        }
        for inst in &mut code {
            let has_places =
                |&index: &usize| inst.places & self.hazards[index].first_places == self.hazards[index].first_places;
            let candidates = inst.kinds.indices().fold(0, |all, kind| all | begun_by[kind]);
            inst.begins = set_bits(candidates).filter(has_places).fold(0, |all, index| all | 1 << index);
        }
        code
    }

    /// All but the hazards that it begins.
    #[inline]
    pub(crate) fn describe(&self, inst: &Inst) -> Prepared {
        let (kinds, accesses, places) = self.classifier.classify(inst);
        let immediate = if kinds.meets(self.kinds.with_immediate) { immediate(inst) as u16 } else { 0 };
        let waits = match kinds {
            _ if !kinds.meets(self.kinds.idle) => None,
            _ if kinds.meets(self.kinds.wait_for_all) => Some(Waits::ALL),
            _ => self.counters.decode(inst),
        };
        let states = match inst.opcode {
            op::S_NOP => (immediate as u8 & (self.longest_nop - 1)) + 1,
            _ => (inst.form != form::DUAL_Y).into(),
        };
        let footprint = accesses.iter().fold(Footprint::default(), |all, access| all.with(access.reg));
        Prepared { opcode: inst.opcode, kinds, accesses, places, footprint, waits, states, begins: 0, immediate }
    }
}
