//! A function's final code.

use std::ops::Range;

use crate::Inst;

/// A basic block of a [`Listing`]. It ends where the next begins.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// The index of its first instruction.
    pub first: u32,
    /// The blocks that may run next, the one that it falls into included.
    pub successors: Vec<u32>,
}

/// Real instructions on physical registers, in the order of their addresses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    /// The instructions of all blocks.
    pub insts: Vec<Inst>,
    /// The blocks, entry first. [`Operand::Label`](crate::Operand::Label) indexes this.
    pub blocks: Vec<Block>,
    /// A comment for each instruction, or none at all.
    pub comments: Vec<String>,
}

impl Listing {
    /// Begins a block: the instructions pushed from now on are its.
    pub fn start_block(&mut self, successors: Vec<u32>) {
        self.blocks.push(Block { first: self.insts.len() as u32, successors });
    }

    /// The indices of a block's instructions.
    pub fn range(&self, block: usize) -> Range<usize> {
        let end = self.blocks.get(block + 1).map_or(self.insts.len(), |next| next.first as usize);
        self.blocks[block].first as usize..end
    }

    /// A block's instructions.
    pub fn block(&self, block: usize) -> &[Inst] {
        &self.insts[self.range(block)]
    }
}
