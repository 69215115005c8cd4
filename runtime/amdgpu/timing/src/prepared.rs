//! An instruction as the rules see it.

use opsmith_amdgpu_isa::{form, op, reg};
use opsmith_mc::{Inst, Opcode, Reg};

use crate::kinds::{Accesses, Kinds, OpcodeFacts, PlaceSet, immediate, set_bits};
use crate::{Rules, Waits};

/// What the rules need to know of an instruction, from [`Rules::prepare`].
#[derive(Clone, Copy, Debug)]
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
    pub(crate) fn new(opcode: Opcode, kinds: Kinds, accesses: Accesses) -> Self {
        let footprint = Footprint::default();
        Self { opcode, kinds, accesses, places: 0, footprint, waits: None, states: 1, begins: 0, immediate: 0 }
    }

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
    pub fn of(regs: impl IntoIterator<Item = Reg>) -> Self {
        let mut footprint = Self::default();
        regs.into_iter().for_each(|reg| footprint.add(reg));
        footprint
    }

    /// The scalars have the first word, and the vector registers the other two.
    #[inline]
    pub fn add(&mut self, reg: Reg) {
        let is_scalar = reg.unit < reg::vgpr(0, 1).unit;
        let units = !(u64::MAX.wrapping_shl(reg.size.into()));
        if reg.unit % 64 + u16::from(reg.size) <= 64 {
            self.0[usize::from(!is_scalar) << (reg.unit / 64 % 2)] |= units << (reg.unit % 64);
        } else if is_scalar {
            self.0[0] |= units.rotate_left(reg.unit.into());
        } else {
            let bits = u128::from(units).rotate_left(reg.unit.into());
            self.0[1] |= bits as u64;
            self.0[2] |= (bits >> 64) as u64;
        }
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
        let mut code = self.describe_all(insts);
        self.find_beginnings(&mut code, true);
        code
    }

    /// All but the hazards that they begin.
    pub(crate) fn describe_all<'a>(&self, insts: impl IntoIterator<Item = &'a Inst>) -> Vec<Prepared> {
        let insts = insts.into_iter();
        // The compiler's passes add to it.
        let mut code = Vec::with_capacity(insts.size_hint().0 * 3 / 2);
        insts.for_each(|inst| {
            let index = code.len();
            let facts = self.classifier.facts_of(inst.opcode);
            code.push(facts.template);
            self.complete(inst, facts, &mut code[index]);
        });
        code
    }

    pub(crate) fn describe(&self, inst: &Inst) -> Prepared {
        let facts = self.classifier.facts_of(inst.opcode);
        let mut prepared = facts.template;
        self.complete(inst, facts, &mut prepared);
        prepared
    }

    #[inline(always)]
    fn complete(&self, inst: &Inst, facts: &OpcodeFacts, prepared: &mut Prepared) {
        self.classifier.classify(inst, facts, prepared);
        prepared.states = (inst.form != form::DUAL_Y).into();
        if !prepared.kinds.meets(self.kinds.with_immediate) {
            return;
        }
        prepared.immediate = immediate(inst) as u16;
        if inst.opcode == op::S_NOP {
            prepared.states += prepared.immediate as u8 & (self.longest_nop - 1);
        } else {
            prepared.waits = if prepared.kinds.meets(self.kinds.wait_for_all) {
                Some(Waits::ALL)
            } else {
                self.counters.decode(inst)
            };
        }
    }

    /// Marks the hazards that each instruction begins and that another can meet. It returns all the kinds in the code.
    pub(crate) fn find_beginnings(&self, code: &mut [Prepared], only_checked: bool) -> Kinds {
        let (present, places) =
            code.iter().fold((Kinds::default(), 0), |all, inst| (all.0 | inst.kinds, all.1 | inst.places));
        let (mut firsts, mut by_kind) = (Kinds::default(), [0u64; u64::BITS as usize]);
        let (mut placeless, mut first_places, mut by_place) = (0, 0, [0u64; PlaceSet::BITS as usize]);
        for (index, rule) in self.hazards.iter().enumerate() {
            let needed = rule.first_places | rule.second_places;
            if present.meets(rule.second) && places & needed == needed && (rule.hazard.checked || !only_checked) {
                (firsts, first_places) = (firsts | rule.first, first_places | rule.first_places);
                rule.first.indices().for_each(|kind| by_kind[kind] |= 1 << index);
                *rule.first_places.checked_ilog2().map_or(&mut placeless, |place| &mut by_place[place as usize]) |=
                    1 << index;
            }
        }
        for inst in code {
            let placed =
                set_bits((inst.places & first_places).into()).fold(placeless, |all, place| all | by_place[place]);
            inst.begins = placed & (inst.kinds & firsts).indices().fold(0, |all, kind| all | by_kind[kind]);
        }
        present
    }
}
