//! Which virtual registers are live where, each on the graph that its file lives on.

use std::ops::{Index, IndexMut};

use opsmith_mc::{RegisterFile, Subtarget};

use super::{Block, BlockId, Class, Function, Graph, Inst, Operand, VReg};

/// The most register files that may be allocatable.
pub const MAX_FILES: usize = 4;

/// A register file, or the spill slots that back it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bank(u8);

impl Bank {
    /// How many banks there are.
    pub const COUNT: usize = 2 * MAX_FILES;

    /// The registers of `file`.
    pub const fn registers(file: RegisterFile) -> Self {
        Self(file.0)
    }

    /// The spill slots of `file`.
    pub const fn slots(file: RegisterFile) -> Self {
        Self(file.0 + MAX_FILES as u8)
    }

    /// Where values of `class` live.
    pub const fn of(class: Class) -> Self {
        if class.spilled { Self::slots(class.file) } else { Self::registers(class.file) }
    }

    /// The file that it is or backs.
    pub const fn file(self) -> RegisterFile {
        RegisterFile(self.0 % MAX_FILES as u8)
    }

    /// A number below [`Bank::COUNT`].
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }
}

/// A number of units for each bank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure([u32; Bank::COUNT]);

impl Pressure {
    /// Raises each count to at least `other`'s.
    #[inline]
    pub fn raise(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own = (*own).max(other));
    }
}

impl Index<Bank> for Pressure {
    type Output = u32;

    #[inline]
    fn index(&self, bank: Bank) -> &u32 {
        &self.0[bank.index()]
    }
}

impl IndexMut<Bank> for Pressure {
    #[inline]
    fn index_mut(&mut self, bank: Bank) -> &mut u32 {
        &mut self.0[bank.index()]
    }
}

/// A virtual register's shape, and the stretch of the layout outside which it is dead.
///
/// Positions count two for each instruction: it reads at an even one and writes at the next.
#[derive(Clone, Copy, Debug)]
pub struct Life {
    /// Where it is first written.
    pub start: u32,
    /// Where it is last live.
    pub end: u32,
    /// Where it is kept.
    pub bank: Bank,
    /// Its units.
    pub size: u8,
    /// What its first unit's number must be a multiple of.
    pub align: u8,
    /// The graph that it lives on.
    pub graph: Graph,
}

impl Life {
    /// The units that it takes when the padding to its alignment is lost.
    #[inline]
    pub fn weight(&self) -> u32 {
        (u32::from(self.size) + u32::from(self.align) - 1) & !(u32::from(self.align) - 1)
    }
}

/// What is live in one block.
#[derive(Clone, Debug, Default)]
pub struct BlockLiveness {
    /// The registers that are live before its phis, not counting their operands.
    pub live_in: Vec<VReg>,
    /// The registers that are live after its tail, with the operands that it gives to phis.
    pub live_out: Vec<VReg>,
    /// An upper bound on the units needed at any point in it.
    pub pressure: Pressure,
    /// The position at which its phis write. Its first other instruction reads at the next.
    pub start: u32,
    /// The position after its last instruction.
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Event {
    Defined,
    LiveIn,
    LiveOut,
}

const NONE: u32 = u32::MAX;

/// For each register, a linked list of the blocks that write it or want it.
#[derive(Debug, Default)]
struct Events {
    heads: Vec<u32>,
    links: Vec<(Event, BlockId, u32)>,
}

impl Events {
    #[inline]
    fn push(&mut self, reg: VReg, event: Event, block: BlockId) {
        let next = std::mem::replace(&mut self.heads[reg.index()], self.links.len() as u32);
        self.links.push((event, block, next));
    }

    fn of(&self, reg: VReg) -> impl Iterator<Item = (Event, BlockId)> + '_ {
        let first = self.links.get(self.heads[reg.index()] as usize);
        std::iter::successors(first, |link| self.links.get(link.2 as usize)).map(|link| (link.0, link.1))
    }
}

/// The liveness of a function. A register may have several definitions. The buffers serve one function after another.
#[derive(Debug, Default)]
pub struct Liveness {
    lives: Vec<Life>,
    blocks: Vec<BlockLiveness>,
    /// How many of `blocks` are the function's.
    block_count: usize,
    /// How many walks up through a block there have been.
    walks: u32,
    events: Events,
    /// For each register, the block or the walk that it was last seen in.
    seen: Vec<u32>,
    /// For each register, the block of its first definition.
    homes: Vec<u32>,
    /// For each block, the last register that was found to be defined in it.
    defines: Vec<u32>,
    work: Vec<(Event, BlockId)>,
}

impl Liveness {
    /// Analyses `function`, and sets [`Virtual::last`](super::Virtual::last) on its operands: on a dead result, and on
    /// one of the uses in the instruction that reads a value last.
    pub fn compute(&mut self, function: &mut Function, subtarget: &Subtarget) {
        self.lives.clear();
        self.lives.extend(function.vregs.iter().map(|info| {
            let class = info.class;
            let align = if class.spilled || class.size == 1 { 1 } else { subtarget.alignment(class.file, class.size) };
            let graph = if subtarget.isa().file(class.file).per_lane { Graph::Lane } else { Graph::Wave };
            Life { start: NONE, end: 0, bank: Bank::of(class), size: class.size, align, graph }
        }));
        if self.blocks.len() < function.blocks.len() {
            self.blocks.resize_with(function.blocks.len(), BlockLiveness::default);
        }
        self.block_count = function.blocks.len();
        self.find_events(function);
        self.propagate(function);
        self.seen.fill(NONE);
        self.walks = 0;
        function.block_ids().for_each(|id| self.mark_last_uses(&mut function[id], id, subtarget));
    }

    /// Catches up with a new order of the body of one block, which leaves what is live between blocks as it was.
    pub(crate) fn reorder(&mut self, block: &mut Block, id: BlockId, subtarget: &Subtarget) {
        let BlockLiveness { start, .. } = self.blocks[id.index()];
        let end = start + 1 + 2 * block.body.len() as u32;
        for (inst, position) in block.body.iter().zip((start + 1..).step_by(2)) {
            for operand in &inst.operands {
                let (Operand::Use(v) | Operand::Def(v)) = operand else { continue };
                let (life, position) = (&mut self.lives[v.reg.index()], position + u32::from(operand.is_def()));
                life.start = if operand.is_def() { position } else { life.start };
                life.end = if life.end < end { position } else { life.end };
            }
        }
        self.mark_last_uses(block, id, subtarget);
    }

    /// The most units of each bank that the function needs at once, or a few more.
    pub fn pressure(&self) -> Pressure {
        let mut most = Pressure::default();
        self.blocks[..self.block_count].iter().for_each(|block| most.raise(&block.pressure));
        most
    }

    fn find_events(&mut self, function: &Function) {
        let count = function.vregs.len();
        refill(&mut self.events.heads, count, NONE);
        self.events.links.clear();
        refill(&mut self.seen, count, NONE);
        refill(&mut self.homes, count, NONE);
        let mut position = 1;
        for id in function.block_ids() {
            let block = &function[id];
            let live = &mut self.blocks[id.index()];
            live.live_in.clear();
            live.live_out.clear();
            live.start = position;
            for phi in &block.phis {
                let Some(result) = phi.defs().next() else { continue };
                self.note_def(result.reg, id, position);
                for (operand, &pred) in phi.operands[1..].iter().zip(block.preds_in(self[result.reg].graph)) {
                    if let Operand::Use(source) = operand {
                        self.events.push(source.reg, Event::LiveOut, pred);
                    }
                }
            }
            position += 1;
            self.note_insts(&block.body, id, &mut position);
            if let Some(cond) = block.lane_condition() {
                self.note_use(cond.reg, id, position);
            }
            self.note_insts(&block.tail, id, &mut position);
            self.blocks[id.index()].end = position;
            position += 1;
        }
    }

    fn note_insts(&mut self, insts: &[Inst], block: BlockId, position: &mut u32) {
        for inst in insts {
            // Results come first, and are written last.
            for operand in inst.operands.iter().rev() {
                match operand {
                    Operand::Use(source) => self.note_use(source.reg, block, *position),
                    Operand::Def(result) => self.note_def(result.reg, block, *position + 1),
                    _ => {}
                }
            }
            *position += 2;
        }
    }

    #[inline]
    fn note_use(&mut self, reg: VReg, block: BlockId, position: u32) {
        self.lives[reg.index()].end = position;
        if std::mem::replace(&mut self.seen[reg.index()], block.0) != block.0 {
            self.events.push(reg, Event::LiveIn, block);
        }
    }

    #[inline]
    fn note_def(&mut self, reg: VReg, block: BlockId, position: u32) {
        let life = &mut self.lives[reg.index()];
        life.end = position;
        self.seen[reg.index()] = block.0;
        if life.start == NONE {
            life.start = position;
            self.homes[reg.index()] = block.0;
        } else {
            self.events.push(reg, Event::Defined, block);
        }
    }

    /// Walks up from each register's uses to its definitions, so the time is that of the sets' total size.
    fn propagate(&mut self, function: &Function) {
        refill(&mut self.defines, function.blocks.len(), NONE);
        for reg in (0..self.lives.len() as u32).map(VReg) {
            for (event, block) in self.events.of(reg) {
                match event {
                    Event::Defined => self.defines[block.index()] = reg.0,
                    _ => self.work.push((event, block)),
                }
            }
            let (life, home) = (&mut self.lives[reg.index()], self.homes[reg.index()]);
            while let Some((event, block)) = self.work.pop() {
                let live = &mut self.blocks[block.index()];
                if event == Event::LiveOut {
                    if live.live_out.last() == Some(&reg) {
                        continue;
                    }
                    live.live_out.push(reg);
                    life.end = life.end.max(live.end);
                    if block.0 == home || self.defines[block.index()] == reg.0 {
                        continue;
                    }
                }
                if live.live_in.last() != Some(&reg) {
                    live.live_in.push(reg);
                    self.work.extend(function[block].preds_in(life.graph).iter().map(|&pred| (Event::LiveOut, pred)));
                }
            }
        }
    }

    fn mark_last_uses(&mut self, block: &mut Block, id: BlockId, subtarget: &Subtarget) {
        let (now, most) = Default::default();
        let mut walk = Backward { lives: &self.lives, live: &mut self.seen, walk: self.walks, now, most };
        self.walks += 1;
        for &reg in &self.blocks[id.index()].live_out {
            walk.revive(reg);
        }
        block.tail.iter_mut().rev().for_each(|inst| walk.step(inst, subtarget));
        if let super::LaneBranch::Divergent { cond: Operand::Use(cond) } = &mut block.lane_branch {
            cond.last = walk.revive(cond.reg);
        }
        block.body.iter_mut().rev().for_each(|inst| walk.step(inst, subtarget));
        for phi in &mut block.phis {
            if let Some(Operand::Def(result)) = phi.operands.first_mut() {
                result.last = walk.revive(result.reg);
            }
        }
        self.blocks[id.index()].pressure = walk.most;
    }
}

/// The state of a walk up through a block.
struct Backward<'a> {
    lives: &'a [Life],
    /// A register is live if its entry is `walk`.
    live: &'a mut [u32],
    walk: u32,
    now: Pressure,
    most: Pressure,
}

impl Backward<'_> {
    /// Makes `reg` live, and says whether it was dead.
    #[inline]
    fn revive(&mut self, reg: VReg) -> bool {
        let dead = std::mem::replace(&mut self.live[reg.index()], self.walk) != self.walk;
        let life = &self.lives[reg.index()];
        self.now[life.bank] += u32::from(dead) * life.weight();
        self.most[life.bank] = self.most[life.bank].max(self.now[life.bank]);
        dead
    }

    #[inline]
    fn kill(&mut self, reg: VReg) {
        let life = &self.lives[reg.index()];
        self.now[life.bank] -= life.weight();
        self.live[reg.index()] = NONE;
    }

    /// Counts results and sources as all live at once, which covers tied and early-clobber results.
    #[inline]
    fn step(&mut self, inst: &mut Inst, subtarget: &Subtarget) {
        let (mut constrained, mut results, mut result) = (false, 0, VReg(0));
        for operand in &mut inst.operands {
            match operand {
                Operand::Def(v) => (v.last, results, result) = (self.revive(v.reg), results + 1, v.reg),
                Operand::Use(v) => {
                    v.last = self.revive(v.reg);
                    constrained |= v.is_fixed();
                }
                Operand::Write(_) => constrained = true,
                _ => {}
            }
        }
        if constrained {
            self.most.raise(&self.with_constraints(inst, subtarget));
        }
        match results {
            1 => self.kill(result),
            _ => inst.defs().for_each(|result| self.kill(result.reg)),
        }
    }

    fn with_constraints(&self, inst: &Inst, subtarget: &Subtarget) -> Pressure {
        let mut pressure = self.now;
        for operand in &inst.operands {
            match *operand {
                Operand::Use(v) if v.is_fixed() => {
                    let life = &self.lives[v.reg.index()];
                    pressure[life.bank] += life.weight();
                }
                Operand::Write(reg) => {
                    let isa = subtarget.isa();
                    if let Some(file) = isa.file_of(reg).filter(|&file| isa.file(file).allocatable) {
                        pressure[Bank::registers(file)] += u32::from(reg.size);
                    }
                }
                _ => {}
            }
        }
        pressure
    }
}

impl Index<VReg> for Liveness {
    type Output = Life;

    #[inline]
    fn index(&self, reg: VReg) -> &Life {
        &self.lives[reg.index()]
    }
}

impl Index<BlockId> for Liveness {
    type Output = BlockLiveness;

    #[inline]
    fn index(&self, block: BlockId) -> &BlockLiveness {
        &self.blocks[block.index()]
    }
}

/// Makes `buffer` hold `len` copies of `value`, in the memory that it has.
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    buffer.clear();
    buffer.resize(len, value);
}
