//! The dominator tree.

use crate::{Block, Function};

/// The blocks that the entry reaches, in reverse postorder. A block's first successor comes before its second.
pub fn reverse_postorder(function: &Function) -> Vec<Block> {
    Search::new(function).1
}

const UNSEEN: u32 = u32::MAX;

/// A block in a depth-first search. It names others by their places in the search's preorder.
#[derive(Clone, Copy)]
struct Vertex {
    block: Block,
    /// At first its parent in the search.
    dominator: u32,
    /// Its semidominator. During the search, how many of its successors are left.
    semi: u32,
    /// An ancestor, and the least semidominator on the path up to that.
    ancestor: u32,
    least: u32,
}

struct Search {
    vertices: Vec<Vertex>,
    /// The place of each block.
    numbers: Vec<u32>,
}

impl Search {
    /// Also gives the reverse postorder.
    fn new(function: &Function) -> (Search, Vec<Block>) {
        let count = function.blocks.len();
        let (mut vertices, mut order) = (Vec::with_capacity(count), Vec::with_capacity(count));
        let mut numbers = vec![UNSEEN; count];
        let (mut next, mut at) = (Some(Function::ENTRY), UNSEEN);
        loop {
            if let Some(block) = next.filter(|block| numbers[block.index()] == UNSEEN) {
                let semi = function[block].succs.len() as u32;
                numbers[block.index()] = vertices.len() as u32;
                vertices.push(Vertex { block, dominator: at, semi, ancestor: at, least: UNSEEN });
                at = numbers[block.index()];
            }
            let Some(vertex) = vertices.get_mut(at as usize) else { break };
            if vertex.semi == 0 {
                order.push(vertex.block);
                (next, at) = (None, vertex.dominator);
            } else {
                vertex.semi -= 1;
                next = Some(function[vertex.block].succs[vertex.semi as usize]);
            }
        }
        order.reverse();
        (Search { vertices, numbers }, order)
    }

    fn find_dominators(&mut self, function: &Function) {
        let (vertices, mut path) = (&mut self.vertices[..], Vec::new());
        for this in (1..vertices.len() as u32).rev() {
            let mut semi = UNSEEN;
            for pred in function[vertices[this as usize].block].preds.iter().map(|pred| self.numbers[pred.index()]) {
                if pred <= this || pred == UNSEEN {
                    semi = semi.min(pred);
                    continue;
                }
                let mut top = pred as usize;
                while vertices[top].ancestor > this {
                    path.push(top);
                    top = vertices[top].ancestor as usize;
                }
                while let Some(below) = path.pop() {
                    vertices[below].least = vertices[below].least.min(vertices[top].least);
                    vertices[below].ancestor = vertices[top].ancestor;
                    top = below;
                }
                semi = semi.min(vertices[top].least);
            }
            (vertices[this as usize].semi, vertices[this as usize].least) = (semi, semi);
        }
        for this in 1..vertices.len() {
            while vertices[this].dominator > vertices[this].semi {
                vertices[this].dominator = vertices[vertices[this].dominator as usize].dominator;
            }
        }
    }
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
    /// Computes the tree by the Semi-NCA algorithm (Georgiadis, 2005).
    pub fn new(function: &Function) -> DomTree {
        let (mut search, order) = Search::new(function);
        search.find_dominators(function);
        DomTree::from_parents(function.blocks.len(), &order, |block| {
            search.vertices[search.vertices[search.numbers[block.index()] as usize].dominator as usize].block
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
