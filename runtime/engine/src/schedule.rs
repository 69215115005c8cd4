//! Moves loads up in their blocks, so that their latencies overlap.
//!
//! Instructions keep their order, which is good for register pressure, until one would wait for a load. Then later
//! loads that need not wait go first, each with the instructions that make its address, as far as registers allow.

use opsmith_mc::{Flag, Opcode, Reg, RegisterFile, Subtarget};

use crate::mir::{Bank, BlockId, Function, Inst, Liveness, MAX_FILES, Operand, VReg, refill};

/// What an instruction is to the scheduler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It depends on its operands alone.
    Pure,
    /// It reads memory, and its result comes after so many cycles.
    Load(u32),
    /// It stays where it is, and a load passes it only if they cannot alias. Any result comes after so many cycles.
    Store(u32),
    /// Nothing passes it.
    Barrier,
}

/// What the scheduler asks a target.
pub trait Model {
    /// Classifies an instruction. One that writes a physical register other than the flag is a barrier anyway.
    fn kind(&self, inst: &Inst) -> Kind;

    /// Whether `load` might read what `store` writes.
    fn may_alias(&self, load: &Inst, store: &Inst) -> bool;

    /// The condition code, which many instructions clobber and a few neighbours pass on.
    fn flag(&self) -> Option<Reg>;

    /// The pressure that is worth spending on `file`, in a function that needs `pressure` as it stands.
    fn limit(&self, file: RegisterFile, pressure: u32) -> u32;
}

/// How far down a load is looked for, in instructions.
const WINDOW: usize = 400;
/// The most instructions that move with one load.
const LONGEST_SLICE: usize = 48;
/// How many loads in a row may prove unmovable before the search ends.
const PATIENCE: usize = 6;

/// After this many cycles every load has its result.
const LONG_AGO: u32 = 1000;

type Demand = [i32; MAX_FILES];

#[derive(Clone, Copy, Debug)]
struct Node {
    kind: Kind,
    /// The flag is live into it, so it stays right after the instruction before it.
    glued: bool,
    done: bool,
    /// The pressure after it.
    pressure: Demand,
    /// The last search that took it into a slice.
    slice: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Value {
    /// The block that defines it, plus one, and the index there.
    home: (u32, u32),
    /// The cycle from which it can be read.
    ready: u32,
    /// The uses that it has left in the present block, and one more if it outlives the block.
    uses: u32,
}

#[derive(Debug, Default)]
pub(crate) struct Scheduler {
    nodes: Vec<Node>,
    values: Vec<Value>,
    /// The indices of the block's loads, stores and barriers.
    accesses: Vec<u32>,
    order: Vec<u32>,
    slice: Vec<u32>,
    stores: Vec<u32>,
    search: u32,
    clock: u32,
}

/// The block being scheduled.
struct Region<'a, M> {
    id: BlockId,
    insts: &'a [Inst],
    liveness: &'a Liveness,
    model: &'a M,
    limits: Demand,
}

impl Scheduler {
    /// Schedules every block, and keeps `liveness` true.
    pub(crate) fn run(
        &mut self,
        function: &mut Function,
        subtarget: &Subtarget,
        liveness: &mut Liveness,
        model: &impl Model,
    ) {
        refill(&mut self.values, function.vregs.len(), Value::default());
        (self.clock, self.search) = (0, 0);
        let pressure = liveness.pressure();
        let limits = std::array::from_fn(|index| {
            let file = RegisterFile(index as u8);
            model.limit(file, pressure[Bank::registers(file)]) as i32
        });
        for id in function.block_ids() {
            let block = &function[id];
            let is_load = |inst: &Inst| {
                subtarget.isa().is(inst.opcode, Flag::MAY_LOAD) && matches!(model.kind(inst), Kind::Load(_))
            };
            if !block.body.iter().any(is_load) {
                continue;
            }
            let region = Region { id, insts: &block.body, liveness, model, limits };
            let later = block.tail.iter().flat_map(Inst::uses).chain(block.lane_condition()).map(|source| source.reg);
            self.measure(&region, liveness[id].live_out.iter().copied().chain(later));
            self.classify(&region, &block.tail, subtarget);
            self.choose_order(&region);
            if !self.order.is_sorted() {
                permute(&mut function[id].body, &mut self.order);
                liveness.reorder(&mut function[id], id, subtarget);
            }
        }
    }

    /// Counts uses, and finds the pressure after each instruction.
    fn measure<M>(&mut self, region: &Region<M>, live_out: impl Iterator<Item = VReg> + Clone) {
        let blank = Node { kind: Kind::Pure, glued: false, done: false, pressure: [0; MAX_FILES], slice: 0 };
        refill(&mut self.nodes, region.insts.len(), blank);
        for reg in live_out.clone().chain(region.liveness[region.id].live_in.iter().copied()) {
            self.values[reg.index()].uses = 0;
        }
        let mut pressure = [0; MAX_FILES];
        for reg in live_out {
            if std::mem::replace(&mut self.values[reg.index()].uses, 1) == 0 {
                region.add(&mut pressure, reg, 1);
            }
        }
        for (index, inst) in region.insts.iter().enumerate().rev() {
            self.nodes[index].pressure = pressure;
            for operand in &inst.operands {
                match operand {
                    Operand::Def(result) => {
                        self.values[result.reg.index()].home = (region.id.0 + 1, index as u32);
                        region.add(&mut pressure, result.reg, -i32::from(!result.last));
                    }
                    Operand::Use(source) => {
                        self.values[source.reg.index()].uses += 1;
                        region.add(&mut pressure, source.reg, i32::from(source.last));
                    }
                    _ => {}
                }
            }
        }
    }

    fn classify<M: Model>(&mut self, region: &Region<M>, tail: &[Inst], subtarget: &Subtarget) {
        let (isa, flag) = (subtarget.isa(), region.model.flag());
        let is_flag = |reg: Reg| Some(reg) == flag;
        let step = |live: bool, inst: &Inst| {
            inst.physical_uses(isa).any(is_flag) || live && !inst.physical_defs(isa).any(is_flag)
        };
        let mut flag_is_live = tail.iter().rev().fold(false, step);
        // The instruction that sets the flag for the tail must stay last.
        let mut pinned = flag_is_live;
        self.accesses.clear();
        for (index, inst) in region.insts.iter().enumerate().rev() {
            let (mut reads, mut writes, mut writes_other) = (false, false, false);
            let mut note = |reg: Reg, is_def: bool| {
                reads |= !is_def & is_flag(reg);
                writes |= is_def & is_flag(reg);
                writes_other |= is_def & !is_flag(reg);
            };
            isa.implicit_uses(inst.opcode).iter().for_each(|&reg| note(reg, false));
            isa.implicit_defs(inst.opcode).iter().for_each(|&reg| note(reg, true));
            for operand in &inst.operands {
                if let Operand::Read(reg) | Operand::Write(reg) = *operand {
                    note(reg, operand.is_def());
                }
            }
            flag_is_live = reads || flag_is_live && !writes;
            let fixed = pinned || inst.opcode == Opcode::ENTRY || writes_other;
            pinned &= flag_is_live;
            let node = &mut self.nodes[index];
            (node.kind, node.glued) = (if fixed { Kind::Barrier } else { region.model.kind(inst) }, flag_is_live);
            if node.kind != Kind::Pure {
                self.accesses.push(index as u32);
            }
        }
        self.accesses.reverse();
    }

    fn choose_order<M: Model>(&mut self, region: &Region<M>) {
        self.order.clear();
        // Whether something has happened that may have set loads free.
        let mut news = true;
        let last_load =
            self.accesses.iter().rfind(|&&index| matches!(self.nodes[index as usize].kind, Kind::Load(_))).copied();
        for index in 0..region.insts.len() {
            if index as u32 > last_load.unwrap_or(0) {
                // Nothing is left to move up.
                self.order
                    .extend((index..region.insts.len()).filter(|&rest| !self.nodes[rest].done).map(|rest| rest as u32));
                self.clock = self.clock.saturating_add(LONG_AGO);
                break;
            }
            if self.nodes[index].done {
                continue;
            }
            let stalls = self.ready(&region.insts[index]) > self.clock;
            if (news || stalls) && !self.nodes[index].glued {
                self.hoist_loads(region, index);
                news = false;
            }
            if !self.nodes[index].done {
                self.issue(region, index);
            }
            news |= stalls || matches!(self.nodes[index].kind, Kind::Store(_) | Kind::Barrier);
        }
    }

    fn ready(&self, inst: &Inst) -> u32 {
        inst.uses().map(|source| self.values[source.reg.index()].ready).max().unwrap_or(0)
    }

    fn issue<M>(&mut self, region: &Region<M>, index: usize) {
        let inst = &region.insts[index];
        let mut ready = self.ready(inst);
        // The parts of a loaded tuple are named without waiting for it.
        if !(inst.opcode == Opcode::COPY && inst.uses().all(|source| source.size != 0)) {
            self.clock = self.clock.max(ready).saturating_add(1);
            ready = match self.nodes[index].kind {
                Kind::Load(latency) | Kind::Store(latency) => self.clock.saturating_add(latency),
                Kind::Pure | Kind::Barrier => 0,
            };
        }
        inst.defs().for_each(|result| self.values[result.reg.index()].ready = ready);
        inst.uses().for_each(|source| self.values[source.reg.index()].uses -= 1);
        self.nodes[index].done = true;
        self.order.push(index as u32);
    }

    /// Issues, ahead of the instruction at `cursor`, the later loads that can go now.
    fn hoist_loads<M: Model>(&mut self, region: &Region<M>, cursor: usize) {
        self.stores.clear();
        let mut failures = 0;
        for position in self.accesses.partition_point(|&index| (index as usize) < cursor)..self.accesses.len() {
            let index = self.accesses[position] as usize;
            if index > cursor + WINDOW || failures == PATIENCE {
                return;
            }
            match self.nodes[index].kind {
                Kind::Barrier => return,
                Kind::Load(_) if !self.nodes[index].done => {
                    let aliases =
                        |&store: &u32| region.model.may_alias(&region.insts[index], &region.insts[store as usize]);
                    if !self.stores.iter().any(aliases)
                        && self.find_slice(region, index)
                        && self.afford_slice(region, cursor)
                    {
                        (0..self.slice.len()).for_each(|member| self.issue(region, self.slice[member] as usize));
                        failures = 0;
                    } else {
                        failures += 1;
                    }
                }
                Kind::Store(_) => self.stores.push(index as u32),
                _ => {}
            }
        }
    }

    /// Collects a load and all that it still needs, in order. Fails if any of that would wait or may not move.
    fn find_slice<M>(&mut self, region: &Region<M>, load: usize) -> bool {
        self.search += 1;
        self.slice.clear();
        self.include(load);
        let mut next = 0;
        while let Some(index) = self.slice.get(next).map(|&index| index as usize) {
            next += 1;
            if index != load && self.nodes[index].kind != Kind::Pure || next > LONGEST_SLICE {
                return false;
            }
            for source in region.insts[index].uses() {
                let Value { home: (block, at), ready, .. } = self.values[source.reg.index()];
                if block == region.id.0 + 1 && !self.nodes[at as usize].done {
                    self.include(at as usize);
                } else if ready > self.clock {
                    return false;
                }
            }
            if self.nodes[index].glued && index > 0 {
                self.include(index - 1);
            }
            if self.nodes.get(index + 1).is_some_and(|node| node.glued) {
                self.include(index + 1);
            }
        }
        self.slice.sort_unstable();
        true
    }

    fn include(&mut self, index: usize) {
        if std::mem::replace(&mut self.nodes[index].slice, self.search) != self.search {
            self.slice.push(index as u32);
        }
    }

    /// Charges the registers that the slice holds to the instructions that it passes, if they can all bear it.
    fn afford_slice<M>(&mut self, region: &Region<M>, cursor: usize) -> bool {
        // What each member adds, from the cursor down to its old place.
        let mut changes = smallvec::SmallVec::<[Demand; 16]>::new();
        let mut total = [0; MAX_FILES];
        for &index in &self.slice {
            let (inst, mut change) = (&region.insts[index as usize], [0; MAX_FILES]);
            inst.defs().for_each(|result| region.add(&mut change, result.reg, i32::from(!result.last)));
            for source in inst.uses() {
                self.values[source.reg.index()].uses -= 1;
                region.add(&mut change, source.reg, -i32::from(self.values[source.reg.index()].uses == 0));
            }
            (0..MAX_FILES).for_each(|file| total[file] += change[file]);
            changes.push(change);
        }
        for &index in &self.slice {
            region.insts[index as usize].uses().for_each(|source| self.values[source.reg.index()].uses += 1);
        }
        for commit in [false, true] {
            let (mut extra, mut from) = (total, cursor);
            for (&index, change) in self.slice.iter().zip(&changes) {
                for node in &mut self.nodes[from..index as usize] {
                    if commit {
                        (0..MAX_FILES).for_each(|file| node.pressure[file] += extra[file]);
                    } else if (0..MAX_FILES)
                        .any(|file| extra[file] > 0 && node.pressure[file] + extra[file] > region.limits[file])
                    {
                        return false;
                    }
                }
                (0..MAX_FILES).for_each(|file| extra[file] -= change[file]);
                from = index as usize;
            }
        }
        true
    }
}

/// Puts at each index the instruction that `order` names for it, by following the cycles. It uses `order` up.
fn permute(insts: &mut [Inst], order: &mut [u32]) {
    for first in 0..order.len() {
        let mut index = first;
        loop {
            let from = std::mem::replace(&mut order[index], index as u32) as usize;
            if from == first {
                break;
            }
            insts.swap(index, from);
            index = from;
        }
    }
}

impl<M> Region<'_, M> {
    #[inline]
    fn add(&self, demand: &mut Demand, reg: VReg, times: i32) {
        let life = &self.liveness[reg];
        demand[usize::from(life.bank.file().0)] += times * life.weight() as i32;
    }
}
