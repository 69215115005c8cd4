//! Groups of values that save copies by lying at fixed distances from each other.
//!
//! A group is a union-find set whose members have offsets. One member spans the whole group, so a group is never wider
//! than a tuple. Groups are only wishes: the allocator places a member elsewhere when it must.

use opsmith_mc::{Isa, Opcode};

use super::constraints::Constraints;
use crate::mir::{BlockId, Function, Inst, Life, Liveness, Operand, VReg, Virtual, refill};

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The parent in the set, or `NONE` for a root.
    parent: u32,
    /// The stretch of `ordered` with the members that are defined after it.
    later: [u32; 2],
    /// A phi that the value is an operand of.
    phi: u32,
    /// The last block whose phis may not take the value, for it outlives them or another of them has it.
    barred: u32,
    /// For a root, a hashed set of the blocks that its phis are in.
    phi_blocks: u64,
    /// The distance from the parent's first unit.
    offset: u8,
    grouped: bool,
    packed: bool,
}

/// A value's place in its group.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    /// The member that spans the group.
    pub root: VReg,
    pub offset: u8,
}

/// A member of a group, with the units and the positions that it needs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    root: VReg,
    reg: VReg,
    pub offset: u8,
    pub size: u8,
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Default)]
pub(super) struct Affinities {
    nodes: Vec<Node>,
    members: Vec<VReg>,
    /// The members by group and then in the order of their definitions.
    ordered: Vec<Placed>,
    depths: Vec<u32>,
    merges: Vec<BlockId>,
    /// Wishes that yield to those of phis: a piece, the tuple that it goes into or comes from, and its offset.
    pieces: Vec<(VReg, VReg, u8)>,
}

impl Affinities {
    pub(super) fn compute(&mut self, function: &Function, liveness: &Liveness, constraints: &Constraints, isa: &Isa) {
        let alone = Node {
            parent: NONE,
            later: [0; 2],
            phi: NONE,
            barred: NONE,
            phi_blocks: 0,
            offset: 0,
            grouped: false,
            packed: false,
        };
        refill(&mut self.nodes, function.vregs.len(), alone);
        self.members.clear();
        self.merges.clear();
        self.merges.extend(function.block_ids().filter(|&id| !function[id].phis.is_empty()));
        for (index, &id) in self.merges.iter().enumerate() {
            for result in function[id].phis.iter().flat_map(Inst::defs) {
                self.nodes[result.reg.index()].phi_blocks = 1 << (index % 64);
            }
        }
        function.loop_depths(&mut self.depths);
        self.merges.sort_by_key(|id| std::cmp::Reverse(self.depths[id.index()]));
        for index in 0..self.merges.len() {
            self.join_phis(function, liveness, self.merges[index]);
        }
        constraints.sites.iter().for_each(|site| self.join_operands(site.inst(function), liveness, isa));
        for index in 0..self.pieces.len() {
            let (piece, tuple, offset) = self.pieces[index];
            self.join(piece, tuple, offset, liveness);
        }
        self.pieces.clear();
        self.link_members(liveness);
    }

    fn join_phis(&mut self, function: &Function, liveness: &Liveness, id: BlockId) {
        let phis = &function[id].phis;
        let results = phis.iter().flat_map(Inst::defs).map(|result| result.reg);
        for reg in liveness[id].live_in.iter().copied().chain(results) {
            self.nodes[reg.index()].barred = id.0;
        }
        for phi in phis {
            let Some(result) = phi.defs().next() else { continue };
            for source in phi.uses().filter(|source| source.size == 0) {
                let node = &mut self.nodes[source.reg.index()];
                if std::mem::replace(&mut node.barred, id.0) != id.0 {
                    if node.phi == NONE {
                        node.phi = result.reg.0;
                    }
                    self.join_equals(source.reg, result.reg, liveness);
                }
            }
        }
    }

    fn join_operands(&mut self, inst: &Inst, liveness: &Liveness, isa: &Isa) {
        match inst.opcode {
            Opcode::COPY => {
                for (result, source) in inst.copied() {
                    let (Operand::Def(result), Operand::Use(source)) = (result, source) else { continue };
                    if !inst.uses().any(|other| other.last && other.reg == source.reg) {
                        continue;
                    }
                    if source.size == 0 {
                        self.join_equals(source.reg, result.reg, liveness);
                    } else {
                        self.pieces.push((result.reg, source.reg, source.offset));
                    }
                }
            }
            Opcode::PACK => {
                let Some(tuple) = inst.defs().next() else { return };
                for (offset, _, piece) in pieces(inst, liveness) {
                    // A value in two tuples would pull both to one place.
                    if let Operand::Use(piece @ Virtual { size: 0, .. }) = piece
                        && !std::mem::replace(&mut self.nodes[piece.reg.index()].packed, true)
                    {
                        self.pieces.push((piece.reg, tuple.reg, offset));
                    }
                }
            }
            opcode => {
                for (info, operand) in isa.operands(opcode).iter().zip(&inst.operands) {
                    if let Operand::Use(source @ Virtual { size: 0, .. }) = *operand
                        && let Some(tied) = info.tied_to.or(source.accumulates.then_some(0))
                        && let Operand::Def(result) = inst.operands[usize::from(tied)]
                        && inst.uses().any(|other| other.last && other.reg == source.reg)
                    {
                        self.join_equals(source.reg, result.reg, liveness);
                    }
                }
            }
        }
    }

    /// Joins two values of one size, unless that would bring two phis of one block to one place.
    fn join_equals(&mut self, a: VReg, b: VReg, liveness: &Liveness) {
        let (first, second) = (self.find(a).root, self.find(b).root);
        if self.nodes[first.index()].phi_blocks & self.nodes[second.index()].phi_blocks == 0 {
            self.join(a, b, 0, liveness);
        }
    }

    /// Asks that `piece` start `offset` units into `tuple`.
    fn join(&mut self, piece: VReg, tuple: VReg, offset: u8, liveness: &Liveness) {
        let (a, b) = (self.find(piece), self.find(tuple));
        if a.root == b.root || liveness[piece].bank != liveness[tuple].bank {
            return;
        }
        let distance = i32::from(b.offset) + i32::from(offset) - i32::from(a.offset);
        let fits = |inner: VReg, outer: VReg, at: i32| {
            let (inner, outer) = (&liveness[inner], &liveness[outer]);
            at >= 0 && at + i32::from(inner.size) <= i32::from(outer.size) && at % i32::from(inner.align) == 0
        };
        let (inner, outer, at) = match () {
            () if fits(a.root, b.root, distance) => (a.root, b.root, distance),
            () if fits(b.root, a.root, -distance) => (b.root, a.root, -distance),
            () => return,
        };
        for reg in [inner, outer] {
            if !std::mem::replace(&mut self.nodes[reg.index()].grouped, true) {
                self.members.push(reg);
            }
        }
        self.nodes[outer.index()].phi_blocks |= self.nodes[inner.index()].phi_blocks;
        self.nodes[inner.index()].parent = outer.0;
        self.nodes[inner.index()].offset = at as u8;
    }

    #[inline(always)]
    fn find(&mut self, reg: VReg) -> Member {
        let Node { parent, offset, .. } = self.nodes[reg.index()];
        match self.nodes.get(parent as usize) {
            None => Member { root: reg, offset: 0 },
            Some(Node { parent: NONE, .. }) => Member { root: VReg(parent), offset },
            Some(_) => self.find_and_shorten(reg),
        }
    }

    fn find_and_shorten(&mut self, reg: VReg) -> Member {
        let (mut root, mut offset) = (reg.0, 0);
        while self.nodes[root as usize].parent != NONE {
            offset += self.nodes[root as usize].offset;
            root = self.nodes[root as usize].parent;
        }
        let (mut at, mut rest) = (reg.0, offset);
        while at != root {
            let node = &mut self.nodes[at as usize];
            let step = std::mem::replace(&mut node.offset, rest);
            rest -= step;
            at = std::mem::replace(&mut node.parent, root);
        }
        Member { root: VReg(root), offset }
    }

    /// Lists each group's members in the order of their definitions, and points them straight at their root.
    fn link_members(&mut self, liveness: &Liveness) {
        // A counting sort, in which a root's `later` is where its group's next member goes, and how many there are.
        for index in 0..self.members.len() {
            let root = self.find(self.members[index]).root;
            self.nodes[root.index()].later[1] += 1;
        }
        let mut total = 0;
        for reg in &self.members {
            let [first, count] = &mut self.nodes[reg.index()].later;
            (*first, total) = (total, total + *count);
        }
        let blank = Placed { root: VReg(0), reg: VReg(0), offset: 0, size: 0, start: 0, end: 0 };
        refill(&mut self.ordered, self.members.len(), blank);
        for &reg in &self.members {
            let (Some(Member { root, offset }), Life { size, start, end, .. }) = (self.member(reg), liveness[reg])
            else {
                continue;
            };
            let [next, _] = &mut self.nodes[root.index()].later;
            self.ordered[*next as usize] = Placed { root, reg, offset, size, start, end };
            *next += 1;
        }
        let mut next = 0;
        for group in self.ordered.chunk_by_mut(|a, b| a.root == b.root) {
            group.sort_unstable_by_key(|member| member.start);
            let end = next + group.len() as u32;
            for member in group {
                next += 1;
                self.nodes[member.reg.index()].later = [next, end];
            }
        }
    }

    /// The value's group, if it is in one.
    #[inline]
    pub(super) fn member(&self, reg: VReg) -> Option<Member> {
        let node = &self.nodes[reg.index()];
        let root = if node.parent == NONE { reg } else { VReg(node.parent) };
        node.grouped.then_some(Member { root, offset: node.offset })
    }

    /// The first `most` members of its group that are defined after `reg`.
    #[inline]
    pub(super) fn later(&self, reg: VReg, most: usize) -> &[Placed] {
        let [first, end] = self.nodes[reg.index()].later.map(|index| index as usize);
        &self.ordered[first..end.min(first + most)]
    }

    /// Whether the value has neither a group nor a phi.
    #[inline]
    pub(super) fn is_alone(&self, reg: VReg) -> bool {
        let node = &self.nodes[reg.index()];
        !node.grouped & (node.phi == NONE)
    }

    /// A phi whose register the value should take.
    #[inline]
    pub(super) fn phi_of(&self, reg: VReg) -> Option<VReg> {
        Some(self.nodes[reg.index()].phi).filter(|&phi| phi != NONE).map(VReg)
    }
}

/// The pieces of a `PACK`, with their offsets and sizes.
pub(super) fn pieces<'a>(pack: &'a Inst, liveness: &'a Liveness) -> impl Iterator<Item = (u8, u8, Operand)> + 'a {
    pack.operands[1..].iter().scan(0, |offset, &piece| {
        let size = match piece {
            Operand::Use(v) if v.size == 0 => liveness[v.reg].size,
            Operand::Use(v) => v.size,
            Operand::Read(reg) => reg.size,
            _ => 1,
        };
        *offset += size;
        Some((*offset - size, size, piece))
    })
}
