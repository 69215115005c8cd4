//! The natural loops of a function, and how they nest.

use crate::{Block, DomTree, Function, Loop};

#[derive(Clone, Copy)]
struct Node {
    header: Block,
    parent: Loop,
    depth: u32,
    /// Its blocks are these of the layout.
    start: u32,
    size: u32,
}

/// The natural loops. An outer loop has a lower number than those in it.
#[derive(Clone)]
pub struct LoopForest {
    loops: Vec<Node>,
    innermost: Vec<Loop>,
    layout: Vec<Block>,
    positions: Vec<u32>,
    reducible: bool,
}

impl LoopForest {
    /// Finds the loops.
    pub fn new(function: &Function, dominators: &DomTree) -> LoopForest {
        let mut forest = LoopForest {
            loops: Vec::new(),
            innermost: vec![Loop::NONE; function.blocks.len()],
            layout: dominators.preorder().to_vec(),
            positions: vec![u32::MAX; function.blocks.len()],
            reducible: true,
        };
        for &header in dominators.preorder() {
            let mut closes = false;
            for &pred in function[header].preds.iter().filter(|&&pred| dominators.is_reachable(pred)) {
                let back = dominators.dominates(header, pred);
                forest.reducible &= back || dominators.position(pred) < dominators.position(header);
                closes |= back;
            }
            if closes {
                forest.loops.push(Node { header, parent: Loop::NONE, depth: 1, start: 0, size: 0 });
            }
        }
        forest.find_bodies(function, dominators);
        forest.lay_out(dominators);
        forest
    }

    /// Walks back from the latches of each loop, inner ones first, and steps over the loops already found.
    fn find_bodies(&mut self, function: &Function, dominators: &DomTree) {
        let mut outermost: Vec<Loop> = self.iter().collect();
        let mut work = Vec::new();
        for this in self.iter().rev() {
            let header = self.header(this);
            self.innermost[header.index()] = this;
            self.loops[this.index()].size = 1;
            work.extend(function[header].preds.iter().filter(|&&pred| dominators.dominates(header, pred)));
            while let Some(mut block) = work.pop() {
                if let Some(mut inner) = self.of(block) {
                    while outermost[inner.index()] != inner {
                        outermost[inner.index()] = outermost[outermost[inner.index()].index()];
                        inner = outermost[inner.index()];
                    }
                    if inner == this {
                        continue;
                    }
                    outermost[inner.index()] = this;
                    self.loops[inner.index()].parent = this;
                    self.loops[this.index()].size += self.loops[inner.index()].size;
                    block = self.header(inner);
                } else {
                    self.innermost[block.index()] = this;
                    self.loops[this.index()].size += 1;
                }
                work.extend(function[block].preds.iter().filter(|&&pred| dominators.is_reachable(pred)));
            }
        }
    }

    /// Gives each loop a run of the layout when its header is met, and fills the runs in dominator order.
    fn lay_out(&mut self, dominators: &DomTree) {
        // The next free place of the function itself, and then of each loop.
        let mut free = vec![0; self.loops.len() + 1];
        let cursor = |of: Loop| of.0.wrapping_add(1) as usize;
        for &block in dominators.preorder() {
            let of = self.innermost[block.index()];
            if of != Loop::NONE && self.header(of) == block {
                let Node { parent, size, .. } = self.loops[of.index()];
                self.loops[of.index()].depth = parent.some().map_or(1, |parent| self.depth(parent) + 1);
                self.loops[of.index()].start = free[cursor(parent)];
                free[cursor(of)] = free[cursor(parent)];
                free[cursor(parent)] += size;
            }
            self.layout[free[cursor(of)] as usize] = block;
            self.positions[block.index()] = free[cursor(of)];
            free[cursor(of)] += 1;
        }
    }

    /// Every loop, each before those in it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Loop> + ExactSizeIterator + use<> {
        (0..self.loops.len() as u32).map(Loop)
    }

    /// Whether there is no loop.
    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Whether every cycle is entered through one block, and so is a loop of this forest.
    pub fn is_reducible(&self) -> bool {
        self.reducible
    }

    /// The innermost loop that holds a block.
    #[inline]
    pub fn of(&self, block: Block) -> Option<Loop> {
        self.innermost[block.index()].some()
    }

    /// The block through which a loop is entered.
    pub fn header(&self, of: Loop) -> Block {
        self.loops[of.index()].header
    }

    /// The loop around a loop.
    pub fn parent(&self, of: Loop) -> Option<Loop> {
        self.loops[of.index()].parent.some()
    }

    /// 1 for an outermost loop.
    pub fn depth(&self, of: Loop) -> u32 {
        self.loops[of.index()].depth
    }

    /// Whether a block is in a loop, or in a loop within it.
    #[inline]
    pub fn contains(&self, of: Loop, block: Block) -> bool {
        let node = self.loops[of.index()];
        self.positions.get(block.index()).is_some_and(|position| position.wrapping_sub(node.start) < node.size)
    }

    /// The blocks of a loop and of those in it, as a run of [`LoopForest::layout`]. The header is first.
    pub fn blocks(&self, of: Loop) -> &[Block] {
        let node = self.loops[of.index()];
        &self.layout[node.start as usize..][..node.size as usize]
    }

    /// The reachable blocks, with those of each loop together. In a reducible graph only back edges lead backward.
    pub fn layout(&self) -> &[Block] {
        &self.layout
    }

    /// A reachable block's place in [`LoopForest::layout`].
    pub(crate) fn position(&self, block: Block) -> u32 {
        self.positions[block.index()]
    }

    /// The block that leads into a loop in canonical form.
    pub fn preheader(&self, function: &Function, of: Loop) -> Block {
        let preds = &function[self.header(of)].preds;
        preds.iter().copied().find(|&pred| !self.contains(of, pred)).unwrap_or(Block::NONE)
    }

    /// The block that leads back to the header of a loop in canonical form.
    pub fn latch(&self, function: &Function, of: Loop) -> Block {
        let preds = &function[self.header(of)].preds;
        preds.iter().copied().find(|&pred| self.contains(of, pred)).unwrap_or(Block::NONE)
    }
}
