//! Which virtual registers are live where, each on the graph that its file lives on.

use std::ops::{Index, IndexMut};

use opsmith_mc::{RegisterFile, Subtarget};

use super::{Block, BlockId, Class, Function, Graph, Inst, Operand, VReg, VRegInfo};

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
    weight: u32,
    /// The block or the walk that it was last seen in.
    seen: u32,
    /// The block of its first definition.
    home: u32,
    /// Its latest entry among the events.
    events: u32,
}

impl Life {
    /// The units that it takes when the padding to its alignment is lost.
    #[inline]
    pub fn weight(&self) -> u32 {
        self.weight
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
    LiveIn,
    LiveOut,
    Defined,
}

const NONE: u32 = u32::MAX;

/// The liveness of a function. A register may have several definitions. The buffers serve one function after another.
#[derive(Debug, Default)]
pub struct Liveness {
    lives: Vec<Life>,
    blocks: Vec<BlockLiveness>,
    /// How many of `blocks` are the function's.
    block_count: usize,
    /// A number that no [`Life`] has been seen under.
    walks: u32,
    /// For each register, a linked list of the blocks that write it or want it.
    events: Vec<(Event, BlockId, u32)>,
    /// For each block, the last register whose walk has reached its start, and its end.
    marks: Vec<[u32; 2]>,
    work: Vec<BlockId>,
}

impl Liveness {
    /// Analyses `function`, and sets [`Virtual::last`](super::Virtual::last) on its operands: on a dead result, and on
    /// one of the uses in the instruction that reads a value last.
    pub fn compute(&mut self, function: &mut Function, subtarget: &Subtarget) {
        self.compute_within(function, subtarget, usize::MAX);
    }

    /// The same, unless the blocks' lists of what is live in them would have over `most` entries in all.
    pub(crate) fn compute_within(&mut self, function: &mut Function, subtarget: &Subtarget, most: usize) -> bool {
        let graphs: [Graph; MAX_FILES] = std::array::from_fn(|index| match subtarget.isa().files().nth(index) {
            Some(file) => Graph::of(Class::new(file, 1), subtarget),
            None => Graph::Wave,
        });
        self.lives.clear();
        self.lives.extend(function.vregs.iter().map(|&VRegInfo { class, .. }| {
            let (size, bank, graph) = (class.size, Bank::of(class), graphs[usize::from(class.file.0)]);
            let align = if class.spilled || size == 1 { 1 } else { subtarget.alignment(class.file, size) };
            let weight = (u32::from(size) + u32::from(align) - 1) & !(u32::from(align) - 1);
            Life { start: NONE, end: 0, bank, size, align, graph, weight, seen: NONE, home: NONE, events: NONE }
        }));
        if self.blocks.len() < function.blocks.len() {
            self.blocks.resize_with(function.blocks.len(), BlockLiveness::default);
        }
        self.block_count = function.blocks.len();
        self.find_events(function);
        if !self.propagate(function, most) {
            return false;
        }
        self.walks = self.block_count as u32;
        function.block_ids().for_each(|id| self.mark_last_uses(&mut function[id], id, subtarget));
        true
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
        self.events.clear();
        let mut walk = Forward { lives: &mut self.lives, events: &mut self.events, block: BlockId::ENTRY, position: 1 };
        for (id, live) in function.block_ids().zip(&mut self.blocks) {
            let block = &function[id];
            live.live_in.clear();
            live.live_out.clear();
            (live.start, walk.block) = (walk.position, id);
            for phi in &block.phis {
                let [Operand::Def(result), sources @ ..] = &phi.operands[..] else { continue };
                walk.write(result.reg, walk.position);
                for (operand, &pred) in sources.iter().zip(block.preds_in(walk.lives[result.reg.index()].graph)) {
                    if let Operand::Use(source) = operand {
                        walk.note(source.reg, Event::LiveOut, pred);
                    }
                }
            }
            walk.position += 1;
            walk.pass(&block.body);
            block.lane_condition().into_iter().for_each(|cond| walk.read(cond.reg));
            walk.pass(&block.tail);
            live.end = walk.position;
            walk.position += 1;
        }
    }

    /// Walks up from each register's uses to its definitions, so the time is that of the sets' total size.
    fn propagate(&mut self, function: &Function, most: usize) -> bool {
        refill(&mut self.marks, function.blocks.len(), [NONE; 2]);
        let (marks, work) = (&mut self.marks[..], &mut self.work);
        let (blocks, mut entries) = (&mut self.blocks[..marks.len()], 0);
        for (life, reg) in self.lives.iter_mut().zip((0..).map(VReg)).filter(|(life, _)| life.events != NONE) {
            let events = || {
                std::iter::successors(self.events.get(life.events as usize), |event| self.events.get(event.2 as usize))
            };
            let mut is_new = |event: Event, block: BlockId| {
                std::mem::replace(&mut marks[block.index()][event as usize], reg.0) != reg.0
            };
            let mut end = life.end;
            for &(event, block, _) in events() {
                if event == Event::LiveIn && is_new(Event::LiveIn, block) {
                    work.push(block);
                }
            }
            // The walk stops at a block that defines it, as if it had been there.
            for block in events().filter(|event| event.0 == Event::Defined).map(|event| event.1.0).chain([life.home]) {
                if block != NONE {
                    is_new(Event::LiveIn, BlockId(block));
                }
            }
            let mut leave = |block: BlockId, blocks: &mut [BlockLiveness], work: &mut Vec<BlockId>| {
                if is_new(Event::LiveOut, block) {
                    let live = &mut blocks[block.index()];
                    live.live_out.push(reg);
                    end = end.max(live.end);
                    if is_new(Event::LiveIn, block) {
                        work.push(block);
                    }
                }
            };
            events().filter(|event| event.0 == Event::LiveOut).for_each(|event| leave(event.1, blocks, work));
            while let Some(block) = work.pop() {
                blocks[block.index()].live_in.push(reg);
                entries += 1;
                function[block].preds_in(life.graph).iter().for_each(|&pred| leave(pred, blocks, work));
            }
            life.end = end;
            if entries > most {
                return false;
            }
        }
        true
    }

    fn mark_last_uses(&mut self, block: &mut Block, id: BlockId, subtarget: &Subtarget) {
        let (now, most) = Default::default();
        let mut walk = Backward { lives: &mut self.lives, walk: self.walks, now, most };
        self.walks += 1;
        for &reg in &self.blocks[id.index()].live_out {
            walk.revive(reg);
        }
        walk.pass(&mut block.tail, subtarget);
        if let super::LaneBranch::Divergent { cond: Operand::Use(cond) } = &mut block.lane_branch {
            cond.last = walk.revive(cond.reg);
        }
        walk.pass(&mut block.body, subtarget);
        for phi in &mut block.phis {
            if let Some(Operand::Def(result)) = phi.operands.first_mut() {
                result.last = walk.revive(result.reg);
            }
        }
        walk.most.raise(&walk.now);
        self.blocks[id.index()].pressure = walk.most;
    }
}

/// The state of the walk down through the function.
struct Forward<'a> {
    lives: &'a mut [Life],
    events: &'a mut Vec<(Event, BlockId, u32)>,
    block: BlockId,
    position: u32,
}

impl Forward<'_> {
    #[inline(always)]
    fn pass(&mut self, insts: &[Inst]) {
        for inst in insts {
            // Results come first, and are written last.
            for operand in inst.operands.iter().rev() {
                match operand {
                    Operand::Use(source) => self.read(source.reg),
                    Operand::Def(result) => self.write(result.reg, self.position + 1),
                    _ => {}
                }
            }
            self.position += 2;
        }
    }

    #[inline(always)]
    fn note(&mut self, reg: VReg, event: Event, block: BlockId) {
        let next = std::mem::replace(&mut self.lives[reg.index()].events, self.events.len() as u32);
        self.events.push((event, block, next));
    }

    #[inline(always)]
    fn read(&mut self, reg: VReg) {
        let life = &mut self.lives[reg.index()];
        life.end = self.position;
        if std::mem::replace(&mut life.seen, self.block.0) != self.block.0 {
            self.note(reg, Event::LiveIn, self.block);
        }
    }

    #[inline(always)]
    fn write(&mut self, reg: VReg, position: u32) {
        let life = &mut self.lives[reg.index()];
        (life.end, life.seen) = (position, self.block.0);
        if life.start == NONE {
            (life.start, life.home) = (position, self.block.0);
        } else {
            self.note(reg, Event::Defined, self.block);
        }
    }
}

/// The state of a walk up through a block.
struct Backward<'a> {
    lives: &'a mut [Life],
    /// A register is live if it has been seen under this.
    walk: u32,
    now: Pressure,
    /// The most that any bank has held before it last shrank.
    most: Pressure,
}

impl Backward<'_> {
    /// Makes `reg` live, and says whether it was dead.
    #[inline(always)]
    fn revive(&mut self, reg: VReg) -> bool {
        let life = &mut self.lives[reg.index()];
        let dead = std::mem::replace(&mut life.seen, self.walk) != self.walk;
        self.now[life.bank] += u32::from(dead) * life.weight;
        dead
    }

    #[inline(always)]
    fn kill(&mut self, reg: VReg) {
        let life = &mut self.lives[reg.index()];
        self.most[life.bank] = self.most[life.bank].max(self.now[life.bank]);
        self.now[life.bank] -= life.weight;
        life.seen = NONE;
    }

    /// Counts results and sources as all live at once, which covers tied and early-clobber results.
    #[inline(always)]
    fn pass(&mut self, insts: &mut [Inst], subtarget: &Subtarget) {
        for inst in insts.iter_mut().rev() {
            let (mut constrained, mut results, mut result) = (false, 0, VReg(0));
            for operand in &mut inst.operands {
                match operand {
                    Operand::Use(v) => (v.last, constrained) = (self.revive(v.reg), constrained | v.is_fixed()),
                    Operand::Def(v) => (v.last, results, result) = (self.revive(v.reg), results + 1, v.reg),
                    other => constrained |= matches!(other, Operand::Write(_)),
                }
            }
            if constrained {
                self.most.raise(&self.with_constraints(inst, subtarget));
            }
            match results {
                0 => {}
                1 => self.kill(result),
                _ => inst.defs().for_each(|result| self.kill(result.reg)),
            }
        }
    }

    #[inline(never)]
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
