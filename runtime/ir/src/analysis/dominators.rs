//! The dominator tree.

use crate::{Block, Function};

/// The blocks that the entry reaches, in reverse postorder. A block's first successor comes before its second.
pub fn reverse_postorder(function: &Function) -> Vec<Block> {
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut seen = vec![false; function.blocks.len()];
    let mut stack = vec![(Function::ENTRY, function[Function::ENTRY].succs.len())];
    seen[0] = true;
    while let Some((block, left)) = stack.last_mut() {
        if *left == 0 {
            order.push(*block);
            stack.pop();
            continue;
        }
        *left -= 1;
        let next = function[*block].succs[*left];
        if !std::mem::replace(&mut seen[next.index()], true) {
            stack.push((next, function[next].succs.len()));
        }
    }
    order.reverse();
    order
}

#[derive(Clone, Copy)]
struct Node {
    parent: Block,
    /// Its place in the preorder, and the size of its subtree.
    first: u32,
    size: u32,
    depth: u32,
}

/// Which blocks lie on every path from the entry to which. An unreachable block is in no such relation.
#[derive(Clone)]
pub struct DomTree {
    nodes: Vec<Node>,
    preorder: Vec<Block>,
}

impl DomTree {
    /// Computes the tree by the iteration of Cooper, Harvey and Kennedy.
    pub fn new(function: &Function) -> DomTree {
        const UNSET: u32 = u32::MAX;
        let order = reverse_postorder(function);
        let mut rank = vec![UNSET; function.blocks.len()];
        for (index, block) in order.iter().enumerate() {
            rank[block.index()] = index as u32;
        }
        // By rank. `visit` marks the chain already walked for this block, so that a wide join costs one walk.
        let mut parents = vec![UNSET; order.len()];
        let mut visit = vec![0; order.len()];
        let mut stamp = 0u32;
        parents[0] = 0;
        let mut retreats = false;
        for round in 0.. {
            let mut changed = false;
            for (index, &block) in order.iter().enumerate().skip(1) {
                let mut common = UNSET;
                stamp += 1;
                for pred in &function[block].preds {
                    let mut other = rank[pred.index()];
                    retreats |= other != UNSET && other as usize >= index;
                    if other == UNSET || parents[other as usize] == UNSET {
                        continue;
                    }
                    common = if common == UNSET { other } else { common };
                    while other != common && visit[other as usize] != stamp {
                        let later = if other > common { &mut other } else { &mut common };
                        visit[*later as usize] = stamp;
                        *later = parents[*later as usize];
                    }
                }
                changed |= std::mem::replace(&mut parents[index], common) != common;
            }
            if !changed || (round == 0 && !retreats) {
                break;
            }
        }
        DomTree::from_parents(function.blocks.len(), &order, |block| {
            order[parents[rank[block.index()] as usize] as usize]
        })
    }

    /// The tree with the given parents. In `order` the root is first, and each block follows its parent.
    pub(crate) fn from_parents(count: usize, order: &[Block], parent: impl Fn(Block) -> Block) -> DomTree {
        let mut nodes = vec![Node { parent: Block::NONE, first: u32::MAX, size: 0, depth: 0 }; count];
        for &block in order[1..].iter().rev() {
            let parent = parent(block);
            nodes[block.index()].parent = parent;
            nodes[block.index()].size += 1;
            nodes[parent.index()].size += nodes[block.index()].size;
        }
        nodes[order[0].index()].size += 1;
        nodes[order[0].index()].first = 0;
        let mut taken = vec![1; count];
        let mut preorder = vec![order[0]; order.len()];
        for &block in &order[1..] {
            let Node { parent, size, .. } = nodes[block.index()];
            let first = nodes[parent.index()].first + taken[parent.index()];
            taken[parent.index()] += size;
            nodes[block.index()] = Node { parent, first, size, depth: nodes[parent.index()].depth + 1 };
            preorder[first as usize] = block;
        }
        DomTree { nodes, preorder }
    }

    /// The immediate dominator, which the entry does not have.
    #[inline]
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].parent.some()
    }

    /// Whether `a` dominates `b`, as it does itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let a = self.nodes[a.index()];
        self.nodes[b.index()].first.wrapping_sub(a.first) < a.size
    }

    /// The reachable blocks, each directly before those that it dominates.
    ///
    /// Only an edge that closes a cycle leads backward in this order.
    pub fn preorder(&self) -> &[Block] {
        &self.preorder
    }

    /// A reachable block's place in [`DomTree::preorder`].
    #[inline]
    pub fn position(&self, block: Block) -> u32 {
        self.nodes[block.index()].first
    }

    /// The number of blocks that dominate this one, less itself.
    pub fn depth(&self, block: Block) -> u32 {
        self.nodes[block.index()].depth
    }

    /// Whether the entry reaches a block.
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block.index()].size != 0
    }

    /// The nearest block that dominates two reachable ones.
    pub fn common(&self, mut a: Block, b: Block) -> Block {
        while !self.dominates(a, b) {
            a = self.nodes[a.index()].parent;
        }
        a
    }
}
