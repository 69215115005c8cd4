//! How a wave walks a function whose lanes may part ways.
//!
//! Blocks keep their layout order. Where a branch is uniform the wave takes it. Where it is not, the lanes bound for a
//! later block are *parked*, and that block *gathers* them when the wave gets there. The wave never jumps over a block
//! for which lanes wait: it parks its own lanes and goes to that block first.
//!
//! A phi of a gathering block is divergent, which may make further branches so. Hence uniformity and structure are
//! found together.

mod uniformity;
mod waiting;

use opsmith_ir::{Block, DomTree, Function, Loop, LoopForest, Op, Value};
use smallvec::SmallVec;

use self::uniformity::Spread;
pub use self::uniformity::Uniformity;
use self::waiting::{Waiting, WaitingSets};

/// Which lanes are active when a block starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry {
    /// Those that were active when the wave came from a predecessor.
    Direct,
    /// All that were active at the end of the block's anchor.
    Rejoin,
    /// Those that the divergent branch of its only predecessor did not take.
    Else,
    /// Those that its predecessors have added to a mask.
    Collect,
}

/// What the wave does around one block.
#[derive(Clone, Debug)]
pub struct Plan {
    /// Which lanes it starts with.
    pub entry: Entry,
    /// The nearest dominator outside the loops that this block is not in.
    pub anchor: Block,
    /// Where the wave goes if no lane has come here, if that can happen.
    pub skip: Option<Block>,
    /// Its lanes may take different successors.
    pub diverges: bool,
    /// The successor that the wave runs at once after a divergent branch.
    pub first: Option<Block>,
    /// The nearest block for which lanes may wait after this one.
    pub resume: Option<Block>,
    /// A later block rejoins the lanes that are active at the end of this one.
    pub is_anchor: bool,
    /// For the header of a loop that lanes leave at different times: the blocks that they leave it for.
    pub exits: SmallVec<[Block; 2]>,
}

/// The plan of each block, and the uniformity of each value.
#[derive(Clone, Debug)]
pub struct Structure {
    plans: Vec<Plan>,
    /// Which values the lanes agree on.
    pub uniformity: Uniformity,
}

impl std::ops::Index<Block> for Structure {
    type Output = Plan;

    fn index(&self, block: Block) -> &Plan {
        &self.plans[block.index()]
    }
}

impl Structure {
    /// Analyses a function in canonical control flow. `differs` names the values that are divergent for a reason that
    /// their operation does not show, such as an argument in a vector register.
    pub fn new(function: &Function, dominators: &DomTree, loops: &LoopForest, differs: impl Fn(Value) -> bool) -> Self {
        let plan = |block| Plan {
            entry: Entry::Direct,
            anchor: anchor(function, dominators, loops, block),
            skip: None,
            diverges: false,
            first: None,
            resume: None,
            is_anchor: false,
            exits: SmallVec::new(),
        };
        let mut walk = Walk {
            function,
            loops,
            plans: function.block_ids().map(plan).collect(),
            spread: Spread::new(function, differs),
            parting: vec![false; loops.iter().len()],
            exits: exits_of_loops(function, loops),
            sets: WaitingSets::default(),
        };
        while !walk.settles() {}
        walk.choose_entries();
        Structure { plans: walk.plans, uniformity: walk.spread.finish() }
    }

    /// For each block, the nearest dominator whose values it may reuse.
    ///
    /// A value made in a loop is its last round's, which a lane that left earlier never saw.
    pub fn anchors(&self) -> Vec<Block> {
        self.plans.iter().map(|plan| plan.anchor).collect()
    }

    /// Inverts the comparisons that only a divergent branch reads, where that saves inverting their masks: a true
    /// condition should park the lanes for a block that collects them, and should otherwise keep them running.
    pub fn orient_branches(&self, function: &mut Function, uses: &[u32]) {
        for block in function.block_ids() {
            let (Some(condition), Some(first)) = (function.condition(block), self[block].first) else { continue };
            let Some((_, inverse)) = function.info(condition).comparison else { continue };
            let true_runs = function[block].succs[0] == first;
            let parked = function[block].succs[usize::from(true_runs)];
            let is_near = || function[block].insts.iter().rev().any(|&value| value == condition);
            if true_runs == (self[parked].entry == Entry::Collect) && uses[condition.index()] == 1 && is_near() {
                function.set_op(condition, inverse);
                function[block].succs.swap(0, 1);
            }
        }
    }
}

fn anchor(function: &Function, dominators: &DomTree, loops: &LoopForest, block: Block) -> Block {
    let Some(mut anchor) = dominators.parent(block) else { return Block::NONE };
    while let Some(around) = loops.of(anchor).filter(|&around| !loops.contains(around, block)) {
        anchor = loops.preheader(function, around);
    }
    anchor
}

fn exits_of_loops(function: &Function, loops: &LoopForest) -> Vec<SmallVec<[Block; 2]>> {
    let mut exits = vec![SmallVec::new(); loops.iter().len()];
    for (block, innermost) in function.block_ids().filter_map(|block| Some((block, loops.of(block)?))) {
        for &succ in &function[block].succs {
            let around = std::iter::successors(Some(innermost), |&inner| loops.parent(inner));
            around.take_while(|&this| !loops.contains(this, succ)).for_each(|left| exits[left.index()].push(succ));
        }
    }
    exits
}

struct Walk<'a> {
    function: &'a Function,
    loops: &'a LoopForest,
    plans: Vec<Plan>,
    spread: Spread<'a>,
    /// For each loop, whether lanes leave it at different times.
    parting: Vec<bool>,
    /// For each of the other loops, the blocks that it is left for.
    exits: Vec<SmallVec<[Block; 2]>>,
    sets: WaitingSets,
}

impl Walk<'_> {
    /// Follows the wave through the layout. False if it learnt something that changes blocks already passed.
    fn settles(&mut self) -> bool {
        let function = self.function;
        let mut settled = true;
        let mut arriving = vec![Waiting::NONE; function.blocks.len()];
        self.sets.clear();
        for block in function.block_ids() {
            let mut waiting = self.sets.without(arriving[block.index()], block);
            self.plans[block.index()].skip = self.sets.nearest(waiting).filter(|_| self.gathers(block));
            if let Some(skip) = self.plans[block.index()].skip {
                arriving[skip.index()] = self.sets.union(arriving[skip.index()], waiting);
            }
            for index in 0..self.plans[block.index()].exits.len() {
                waiting = self.park(waiting, self.plans[block.index()].exits[index]);
            }
            let diverges = self.diverges(block);
            let succs = &function[block].succs;
            let nearest = self.sets.nearest(waiting);
            for &succ in succs {
                settled &= !self.finds_parting_loop(block, succ, diverges, nearest);
            }
            let runs_at_once =
                |succ: Block| succ <= block || (succ.0 == block.0 + 1 && function[succ].preds.len() == 1);
            let first =
                succs.iter().copied().filter(|&succ| diverges && runs_at_once(succ) && !self.gathers(succ)).min();
            let mut parked = waiting;
            for &succ in succs.iter().filter(|&&succ| succ > block && Some(succ) != first) {
                if diverges || self.gathers(succ) || nearest.is_some_and(|nearest| nearest < succ) {
                    let now = self.park(if diverges { parked } else { waiting }, succ);
                    if diverges {
                        parked = now;
                    } else if let Some(resume) = self.sets.nearest(now) {
                        arriving[resume.index()] = self.sets.union(arriving[resume.index()], now);
                    }
                } else {
                    arriving[succ.index()] = self.sets.union(arriving[succ.index()], waiting);
                }
            }
            let resume = self.sets.nearest(parked);
            for next in [first, resume].into_iter().flatten().filter(|&next| diverges && next > block) {
                arriving[next.index()] = self.sets.union(arriving[next.index()], parked);
            }
            let plan = &mut self.plans[block.index()];
            (plan.diverges, plan.first, plan.resume) = (diverges, first, resume);
        }
        settled && function.block_ids().all(|block| self.plans[block.index()].diverges == self.diverges(block))
    }

    fn diverges(&self, block: Block) -> bool {
        self.function.condition(block).is_some_and(|condition| self.spread.is_divergent(condition))
    }

    fn gathers(&self, block: Block) -> bool {
        self.plans[block.index()].entry != Entry::Direct
    }

    fn park(&mut self, waiting: Waiting, block: Block) -> Waiting {
        if !self.gathers(block) {
            self.plans[block.index()].entry = Entry::Collect;
            self.function.phis(block).iter().for_each(|&phi| self.spread.mark(phi));
        }
        self.sets.with(waiting, block)
    }

    /// Whether an edge shows, for the first time, that some lanes leave a loop while others stay.
    fn finds_parting_loop(&mut self, from: Block, to: Block, diverges: bool, waiting_for: Option<Block>) -> bool {
        let loops = self.loops;
        let mut found = false;
        for left in std::iter::successors(loops.of(from), |&inner| loops.parent(inner)) {
            if loops.contains(left, to) {
                break;
            }
            let parts = diverges || waiting_for.is_some_and(|block| loops.contains(left, block));
            if parts && !std::mem::replace(&mut self.parting[left.index()], true) {
                self.list_exits(left);
                found = true;
            }
        }
        found
    }

    fn list_exits(&mut self, of: Loop) {
        let mut exits = std::mem::take(&mut self.exits[of.index()]);
        exits.sort_unstable();
        exits.dedup();
        self.plans[self.loops.header(of).index()].exits = exits;
    }

    /// Finds the gathering blocks whose lanes are known without collecting them.
    fn choose_entries(&mut self) {
        let function = self.function;
        let mut is_exit = vec![false; self.plans.len()];
        self.plans.iter().flat_map(|plan| &plan.exits).for_each(|exit| is_exit[exit.index()] = true);
        // The edges on which lanes were parked, less some that have arrived.
        let mut parked: Vec<(Block, Block)> = Vec::new();
        for block in function.block_ids() {
            while parked.last().is_some_and(|&(_, to)| to <= block) {
                parked.pop();
            }
            if self.gathers(block) {
                let anchor = self.plans[block.index()].anchor;
                let has_all_lanes = parked.last().is_none_or(|&(from, _)| from < anchor);
                let is_else = function[block].preds[..] == [anchor] && self.plans[anchor.index()].first.is_some();
                let plan = &mut self.plans[block.index()];
                plan.skip = plan.skip.filter(|_| !has_all_lanes);
                plan.entry = match () {
                    () if is_exit[block.index()] => Entry::Collect,
                    () if has_all_lanes => Entry::Rejoin,
                    () if is_else => Entry::Else,
                    () => Entry::Collect,
                };
                self.plans[anchor.index()].is_anchor |= plan.entry == Entry::Rejoin;
            }
            let mut succs: SmallVec<[Block; 2]> = SmallVec::from_slice(&function[block].succs);
            succs.sort_unstable_by(|a, b| b.cmp(a));
            parked.extend(succs.into_iter().filter(|&succ| succ > block && self.gathers(succ)).map(|to| (block, to)));
        }
    }
}

/// Whether a phi only passes on the value of a block's one predecessor, with the same lanes.
pub(crate) fn is_plain_copy(function: &Function, structure: &Structure, block: Block, value: Value) -> bool {
    function[value].op == Op::PHI && function[block].preds.len() == 1 && structure[block].entry == Entry::Direct
}
