//! Sets of the blocks for which lanes wait, as sorted lists that share their tails, so that deep nesting stays cheap.

use opsmith_ir::Block;

/// One set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Waiting(u32);

impl Waiting {
    pub const NONE: Waiting = Waiting(u32::MAX);
}

#[derive(Default)]
pub struct WaitingSets {
    cells: Vec<(Block, Waiting)>,
    front: Vec<Block>,
}

impl WaitingSets {
    pub fn clear(&mut self) {
        self.cells.clear();
    }

    fn split(&self, set: Waiting) -> Option<(Block, Waiting)> {
        self.cells.get(set.0 as usize).copied()
    }

    fn prepend(&mut self, block: Block, rest: Waiting) -> Waiting {
        self.cells.push((block, rest));
        Waiting(self.cells.len() as u32 - 1)
    }

    pub fn nearest(&self, set: Waiting) -> Option<Block> {
        self.split(set).map(|(block, _)| block)
    }

    /// The set once the wave has reached `block`, which can only be its nearest.
    pub fn without(&self, set: Waiting, block: Block) -> Waiting {
        self.split(set).filter(|&(nearest, _)| nearest == block).map_or(set, |(_, rest)| rest)
    }

    pub fn with(&mut self, set: Waiting, block: Block) -> Waiting {
        let alone = self.prepend(block, Waiting::NONE);
        self.union(set, alone)
    }

    pub fn union(&mut self, left: Waiting, right: Waiting) -> Waiting {
        let (mut a, mut b) = (left, right);
        let (mut only_left, mut only_right) = (false, false);
        self.front.clear();
        while let (true, Some((x, after_x)), Some((y, after_y))) = (a != b, self.split(a), self.split(b)) {
            self.front.push(x.min(y));
            only_left |= x < y;
            only_right |= y < x;
            a = if x <= y { after_x } else { a };
            b = if y <= x { after_y } else { b };
        }
        if !only_right && (a == b || b == Waiting::NONE) {
            return left;
        }
        if !only_left && (a == b || a == Waiting::NONE) {
            return right;
        }
        let mut set = if a == Waiting::NONE { b } else { a };
        while let Some(block) = self.front.pop() {
            set = self.prepend(block, set);
        }
        set
    }
}
