//! Functions, blocks and their two graphs.

use std::ops::{Index, IndexMut};

use opsmith_mc::{Flag, Isa, Subtarget};
use smallvec::SmallVec;

use super::{Class, Inst, Operand, Section, VReg, VRegInfo, Virtual};

/// A block's position in the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub u32);

impl BlockId {
    /// The first block.
    pub const ENTRY: Self = Self(0);

    /// The block's position in [`Function::blocks`].
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The neighbours of a block in one graph.
pub type Edges = SmallVec<[BlockId; 4]>;

/// One of a function's two control-flow graphs. They are equal on a machine without lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Graph {
    /// The blocks that the wave walks through. Scalar registers live on it.
    Wave,
    /// The source's control flow, which each lane follows. Per-lane registers live on it.
    Lane,
}

impl Graph {
    /// The graph that values of `class` live on.
    #[inline]
    pub fn of(class: Class, subtarget: &Subtarget) -> Self {
        if subtarget.isa().file(class.file).per_lane { Self::Lane } else { Self::Wave }
    }
}

/// How the lanes of a block choose between two lane successors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LaneBranch {
    /// They all go the same way: the lane edges are wave edges.
    #[default]
    Uniform,
    /// The active lanes go to `lane_succs[0]` where the lane mask `cond` is set, and to `lane_succs[1]` elsewhere.
    /// It is defined by the end of the body.
    Divergent {
        /// The lane mask. Its inactive bits are junk.
        cond: Operand,
    },
}

/// A basic block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    /// Its phis.
    pub phis: Vec<Inst>,
    /// The instructions that run with the block's own lanes active.
    pub body: Vec<Inst>,
    /// Scalar instructions that choose the next lanes, and last a branch to each successor.
    pub tail: Vec<Inst>,
    /// Predecessors in the wave's graph.
    pub preds: Edges,
    /// Successors in the wave's graph.
    pub succs: Edges,
    /// Predecessors in the lanes' graph.
    pub lane_preds: Edges,
    /// Successors in the lanes' graph.
    pub lane_succs: Edges,
    /// How lanes choose between two lane successors.
    pub lane_branch: LaneBranch,
    /// After allocation: for each successor of a divergent branch, a `COPY` that only the lanes bound for it make,
    /// between the body and the tail.
    pub lane_copies: Vec<(BlockId, Inst)>,
}

impl Block {
    /// The predecessors in `graph`.
    #[inline]
    pub fn preds_in(&self, graph: Graph) -> &[BlockId] {
        match graph {
            Graph::Wave => &self.preds,
            Graph::Lane => &self.lane_preds,
        }
    }

    /// The successors in `graph`.
    #[inline]
    pub fn succs_in(&self, graph: Graph) -> &[BlockId] {
        match graph {
            Graph::Wave => &self.succs,
            Graph::Lane => &self.lane_succs,
        }
    }

    /// One of its three parts.
    #[inline]
    pub fn section_mut(&mut self, section: Section) -> &mut Vec<Inst> {
        match section {
            Section::Phis => &mut self.phis,
            Section::Body => &mut self.body,
            Section::Tail => &mut self.tail,
        }
    }

    /// The phis, the body and the tail.
    pub fn insts(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        self.phis.iter().chain(&self.body).chain(&self.tail)
    }

    /// The phis, the body and the tail.
    pub fn insts_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut Inst> {
        self.phis.iter_mut().chain(&mut self.body).chain(&mut self.tail)
    }

    /// The index in the tail of the first instruction that may leave the block.
    pub fn first_branch(&self, isa: &Isa) -> usize {
        let leaves = |inst: &Inst| isa.is(inst.opcode, Flag::BRANCH) || isa.is(inst.opcode, Flag::TERMINATOR);
        self.tail.iter().rposition(|inst| !leaves(inst)).map_or(0, |last| last + 1)
    }

    /// The virtual register that decides a divergent branch.
    #[inline]
    pub fn lane_condition(&self) -> Option<Virtual> {
        match self.lane_branch {
            LaneBranch::Divergent { cond: Operand::Use(cond) } => Some(cond),
            _ => None,
        }
    }
}

/// A function's private memory, in bytes for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    /// The bytes in use.
    pub size: u32,
    /// The largest alignment of an object.
    pub align: u32,
}

impl Default for Frame {
    fn default() -> Self {
        Self { size: 0, align: 1 }
    }
}

impl Frame {
    /// Makes room for an object and returns its offset, for [`Operand::Slot`], or `None` past 4 GB.
    pub fn allocate(&mut self, size: u32, align: u32) -> Option<u32> {
        let offset = self.size.checked_next_multiple_of(align.max(1))?;
        self.size = offset.checked_add(size)?;
        self.align = self.align.max(align);
        Some(offset)
    }
}

/// A function in machine instructions, in SSA form until it is spilled.
///
/// Blocks are in layout order: in both graphs every edge goes forward, but for those to the header of a loop, and a
/// loop's blocks are contiguous.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Function {
    /// The blocks, entry first.
    pub blocks: Vec<Block>,
    /// The virtual registers.
    pub vregs: Vec<VRegInfo>,
    /// Private memory.
    pub frame: Frame,
}

impl Function {
    /// Appends an empty block.
    pub fn new_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// Makes a virtual register.
    #[inline]
    pub fn new_vreg(&mut self, class: Class) -> VReg {
        self.vregs.push(VRegInfo { class, hint: None });
        VReg(self.vregs.len() as u32 - 1)
    }

    /// The class of a virtual register.
    #[inline]
    pub fn class(&self, reg: VReg) -> Class {
        self.vregs[reg.index()].class
    }

    /// The number of units that an operand names.
    #[inline]
    pub fn size_of(&self, operand: Virtual) -> u8 {
        if operand.size == 0 { self.class(operand.reg).size } else { operand.size }
    }

    /// Adds an edge to one graph.
    pub fn add_edge(&mut self, graph: Graph, from: BlockId, to: BlockId) {
        match graph {
            Graph::Wave => {
                self[from].succs.push(to);
                self[to].preds.push(from);
            }
            Graph::Lane => {
                self[from].lane_succs.push(to);
                self[to].lane_preds.push(from);
            }
        }
    }

    /// How many loops each block is in.
    pub fn loop_depths(&self, depths: &mut Vec<u32>) {
        super::refill(depths, self.blocks.len() + 1, 0);
        for (index, block) in self.blocks.iter().enumerate() {
            if let Some(latch) = block.preds.iter().max().filter(|latch| latch.index() >= index) {
                depths[index] = depths[index].wrapping_add(1);
                depths[latch.index() + 1] = depths[latch.index() + 1].wrapping_sub(1);
            }
        }
        for index in 1..depths.len() {
            depths[index] = depths[index].wrapping_add(depths[index - 1]);
        }
    }

    /// The blocks, in layout order.
    pub fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + Clone + use<> {
        (0..self.blocks.len() as u32).map(BlockId)
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    #[inline]
    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.index()]
    }
}

impl IndexMut<BlockId> for Function {
    #[inline]
    fn index_mut(&mut self, id: BlockId) -> &mut Block {
        &mut self.blocks[id.index()]
    }
}
