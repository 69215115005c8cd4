//! Lays out the machine's blocks, and sends the lanes through them by the plans of a [`Structure`].
//!
//! A block of the IR becomes up to three kinds of block, in this order:
//!
//! - if it gathers lanes, a flow block that switches them on;
//! - its body;
//! - for each side of a uniform branch that leads to a gathering block, a block that parks the lanes.

use opsmith_amdgpu_isa::op;
use opsmith_amdgpu_object::FunctionKind;
use opsmith_engine::mir::{BlockId, Class, Graph, Inst, LaneBranch, Operand, Section};
use opsmith_engine::select::{Selector, Target};
use opsmith_engine::structure::{Entry, Structure};
use opsmith_ir::{Block, Op, Result, Traits, Type, Value};
use opsmith_macros::mir;
use opsmith_mc::Opcode;
use smallvec::SmallVec;

use super::masks::{EMPTY, Mask, Masks};
use super::{Gcn, entry};
use crate::abi::Interface;

/// Running this many operations with no lanes costs no more than the branch that would skip them.
const LONGEST_UNSKIPPED: usize = 4;

/// Makes every block with its phis and its tail, and gives the one that each block's body goes into.
pub fn lower(selector: &mut Selector<Gcn>, structure: &Structure, interface: &Interface) -> Result<Vec<BlockId>> {
    let ir = selector.ir;
    let mask_class = selector.target.class(Type::I1, false);
    let mut flow =
        Flow { s: selector, structure, mask_class, places: Vec::new(), arriving: Vec::new(), carried: Vec::new() };
    flow.make_blocks();
    for block in ir.block_ids() {
        let ends_wave =
            ir[block].succs.is_empty() && ir[block].insts.len() == 1 && interface.kind != FunctionKind::Callable;
        let masks = flow.enter(block, ends_wave && interface.result_registers.is_empty());
        flow.s.b.move_to(flow.places[block.index()].body, Section::Tail);
        match ir[block].succs[..] {
            [] => {
                flow.s.b.section = Section::Body;
                entry::lower_return(flow.s, interface, ir.terminator(block));
            }
            [succ] => {
                flow.save_exec(block);
                flow.follow(block, succ, masks);
            }
            _ if structure[block].diverges => flow.divergent_branch(block, masks),
            _ => flow.uniform_branch(block, masks)?,
        }
    }
    flow.fill_phis();
    Ok(flow.places.iter().map(|place| place.body).collect())
}

/// What the machine has for one block of the IR.
struct Place {
    /// Where the wave enters it.
    head: BlockId,
    body: BlockId,
    /// Its lanes, if a later block needs them.
    saved: Operand,
    /// Its branch's condition, if that is divergent.
    condition: Operand,
}

struct Flow<'a, 'b, 'c> {
    s: &'a mut Selector<'b, Gcn<'c>>,
    structure: &'a Structure,
    mask_class: Class,
    places: Vec<Place>,
    /// For each machine block, the masks on the edges into it that have been made so far.
    arriving: Vec<SmallVec<[Masks; 2]>>,
    /// The masks that go round the open loops, innermost last: the header, and which of its phis each is.
    carried: Vec<(BlockId, Mask, usize)>,
}

impl Flow<'_, '_, '_> {
    fn gathers(&self, block: Block) -> bool {
        self.structure[block].entry != Entry::Direct
    }

    /// The successors of a block that are reached through blocks of their own, which follow its body.
    fn split_succs(&self, block: Block) -> impl Iterator<Item = Block> {
        let succs = &self.s.ir[block].succs;
        let is_uniform_branch = succs.len() == 2 && !self.structure[block].diverges;
        succs.iter().copied().filter(move |&succ| is_uniform_branch && self.gathers(succ))
    }

    /// The machine block that the lanes leave on an edge.
    fn source_of(&self, from: Block, to: Block) -> BlockId {
        let split = self.split_succs(from).position(|succ| succ == to);
        BlockId(self.places[from.index()].body.0 + split.map_or(0, |index| index as u32 + 1))
    }

    /// Makes the blocks, and the lanes' graph.
    fn make_blocks(&mut self) {
        let ir = self.s.ir;
        self.s.b.function.blocks.reserve(ir.blocks.len() * 3 / 2);
        self.places.reserve(ir.blocks.len());
        for block in ir.block_ids() {
            let head = self.s.b.function.new_block();
            let body = if self.gathers(block) { self.s.b.function.new_block() } else { head };
            (0..self.split_succs(block).count()).for_each(|_| _ = self.s.b.function.new_block());
            self.places.push(Place { head, body, saved: Operand::None, condition: Operand::None });
        }
        self.arriving.resize(self.s.b.function.blocks.len(), SmallVec::new());
        for block in ir.block_ids() {
            let body = self.places[block.index()].body;
            for &succ in &ir[block].succs {
                let (source, target) = (self.source_of(block, succ), self.places[succ.index()].body);
                if source != body {
                    self.s.b.function.add_edge(Graph::Lane, body, source);
                }
                self.s.b.function.add_edge(Graph::Lane, source, target);
            }
        }
    }

    fn condition_phis(&self, block: Block) -> SmallVec<[Value; 4]> {
        let mut conditions = SmallVec::new();
        self.s
            .ir
            .phis(block)
            .iter()
            .filter(|&&phi| self.s.ir.ty(phi) == Type::I1)
            .for_each(|&phi| conditions.push(phi));
        conditions
    }

    /// Switches on a block's lanes, and gives the masks at the start of its body.
    fn enter(&mut self, block: Block, needs_no_lanes: bool) -> Masks {
        let (plan, Place { head, body, .. }) = (&self.structure[block], &self.places[block.index()]);
        let (head, body) = (*head, *body);
        let mut arriving = std::mem::take(&mut self.arriving[head.index()]);
        let mut masks = Masks::merge(&mut self.s.b, head, self.mask_class, &mut arriving);
        if self.gathers(block) {
            for phi in self.condition_phis(block) {
                self.s.bind(phi, masks.take(Mask::phi(block, phi)));
            }
            let lanes = masks.take(Mask::lanes(block));
            self.s.b.move_to(head, Section::Tail);
            let skip =
                plan.skip.filter(|&skip| !self.is_cheap_way_to(block, skip)).map(|skip| self.places[skip.index()].head);
            let Place { saved, condition, .. } = self.places[plan.anchor.index()];
            let label = skip.map_or(Operand::None, Operand::Block);
            match plan.entry {
                _ if needs_no_lanes => {}
                Entry::Rejoin => mir!(self.s.b, SI_END_CF saved, label),
                Entry::Else if self.s.ir[plan.anchor].succs[1] == block => {
                    mir!(self.s.b, SI_ELSE saved, condition, label)
                }
                Entry::Else => {
                    let lanes = self.logic(self.s.target.masks.both, saved, condition);
                    mir!(self.s.b, SI_END_CF lanes, label);
                }
                _ => mir!(self.s.b, SI_END_CF lanes, label),
            }
            skip.into_iter().for_each(|skip| self.link(skip, masks.clone()));
            self.jump(body, Masks::default());
        }
        self.s.b.move_to(body, Section::Phis);
        for &exit in &plan.exits {
            for mask in self.condition_phis(exit).into_iter().map(|phi| Mask::phi(exit, phi)).chain([Mask::lanes(exit)])
            {
                let result = self.s.b.new_vreg(self.mask_class).into();
                self.carried.push((body, mask, self.s.b.insts().len()));
                self.s.b.emit(Opcode::PHI, &[result], &[masks.get(mask)]);
                masks.set(mask, result);
            }
        }
        masks
    }

    /// Whether a block leads the wave to `next` anyway, and does so little that it may as well run with no lanes.
    fn is_cheap_way_to(&self, block: Block, next: Block) -> bool {
        let (ir, [succ]) = (self.s.ir, &self.s.ir[block].succs[..]) else { return false };
        let work = &ir[block].insts[ir.phis(block).len()..ir[block].insts.len() - 1];
        let costly = Traits::READS_MEMORY | Traits::WRITES_MEMORY | Traits::SIDE_EFFECTS | Traits::CONVERGENT;
        self.next_stop(block, *succ) == next
            && work.len() <= LONGEST_UNSKIPPED
            && work.iter().all(|&value| !ir.info(value).traits.intersects(costly) && ir[value].op != Op::FDIV)
    }

    /// Where the wave goes when all its lanes take an edge.
    fn next_stop(&self, from: Block, to: Block) -> Block {
        self.structure[from].resume.map_or(to, |resume| resume.min(to))
    }

    /// Adds an edge to the wave's graph from the block being built.
    fn link(&mut self, to: BlockId, masks: Masks) {
        let from = self.s.b.block;
        self.s.b.function.add_edge(Graph::Wave, from, to);
        if to > from {
            return self.arriving[to.index()].push(masks);
        }
        while let Some((_, mask, index)) = self.carried.pop_if(|(header, ..)| *header == to) {
            self.s.b.function[to].phis[index].operands.push(masks.get(mask));
        }
    }

    fn jump(&mut self, to: BlockId, masks: Masks) {
        mir!(self.s.b, S_BRANCH to);
        self.link(to, masks);
    }

    fn logic(&mut self, opcode: Opcode, a: Operand, b: Operand) -> Operand {
        self.s.b.emit_fresh(opcode, &[a, b]).operands[0].vreg().map_or(Operand::None, Operand::from)
    }

    fn save_exec(&mut self, block: Block) {
        if self.structure[block].is_anchor || self.has_else(block) {
            let (saved, masks) = (self.s.b.new_vreg(self.mask_class).into(), self.s.target.masks);
            self.s.b.emit(masks.copy, &[saved], &[masks.exec.into()]);
            self.places[block.index()].saved = saved;
        }
    }

    fn has_else(&self, block: Block) -> bool {
        self.s.ir[block].succs.iter().any(|&succ| self.structure[succ].entry == Entry::Else)
    }

    /// Sends all active lanes along an edge.
    fn follow(&mut self, from: Block, to: Block, mut masks: Masks) {
        self.park(from, to, Operand::Imm(-1), &mut masks);
        self.jump(self.places[self.next_stop(from, to).index()].head, masks);
    }

    /// Adds the active lanes for which `taken` holds to the masks of the block that they go to.
    fn park(&mut self, from: Block, to: Block, taken: Operand, masks: &mut Masks) {
        if !self.gathers(to) {
            return;
        }
        let (ir, edge) = (self.s.ir, self.s.ir.pred_index(from, to));
        for phi in self.condition_phis(to) {
            let lanes = match (self.s.operand(ir.arg(phi, edge)), taken) {
                (EMPTY | Operand::Undef, _) => continue,
                (Operand::Imm(_), lanes) | (lanes, Operand::Imm(-1)) => lanes,
                (value, _) => self.logic(self.s.target.masks.both, value, taken),
            };
            self.add(Mask::phi(to, phi), lanes, masks);
        }
        if self.structure[to].entry == Entry::Collect {
            self.add(Mask::lanes(to), taken, masks);
        }
    }

    fn add(&mut self, mask: Mask, lanes: Operand, masks: &mut Masks) {
        masks.set(mask, mir!(self.s.b, SI_IF_BREAK lanes, masks.get(mask)).into());
    }

    fn uniform_branch(&mut self, block: Block, masks: Masks) -> Result<()> {
        let (ir, body) = (self.s.ir, self.s.b.block);
        self.save_exec(block);
        self.s.select_into_flag(ir.arg(ir.terminator(block), 0))?;
        for (&succ, opcode) in ir[block].succs.iter().zip([op::S_CBRANCH_SCC1, op::S_BRANCH]) {
            let source = self.source_of(block, succ);
            let target = if source == body { self.places[succ.index()].head } else { source };
            self.s.b.emit(opcode, &[], &[target.into()]);
            self.link(target, masks.clone());
        }
        for succ in self.split_succs(block).collect::<SmallVec<[_; 2]>>() {
            self.s.b.move_to(self.source_of(block, succ), Section::Tail);
            self.follow(block, succ, masks.clone());
        }
        Ok(())
    }

    fn divergent_branch(&mut self, block: Block, mut masks: Masks) {
        let (ir, plan, body) = (self.s.ir, &self.structure[block], self.s.b.block);
        let condition = match self.s.operand(ir.arg(ir.terminator(block), 0)) {
            Operand::Undef => EMPTY,
            defined => defined,
        };
        self.places[block.index()].condition = condition;
        self.s.b.function[body].lane_branch = LaneBranch::Divergent { cond: condition };
        let (if_true, if_false) = (ir[block].succs[0], ir[block].succs[1]);
        self.park(block, if_true, condition, &mut masks);
        if self.structure[if_false].entry == Entry::Collect || self.passes_conditions(block, if_false) {
            let inverse = self.logic(self.s.target.masks.differ, condition, Operand::Imm(-1));
            self.park(block, if_false, inverse, &mut masks);
        }
        let resume = plan.resume.unwrap_or(if_true.max(if_false));
        let Some(first) = plan.first else {
            self.save_exec(block);
            return self.jump(self.places[resume.index()].head, masks);
        };
        let (parked, target) = (if first == if_true { if_false } else { if_true }, self.places[first.index()].head);
        let left =
            if self.structure[parked].entry == Entry::Collect { masks.get(Mask::lanes(parked)) } else { condition };
        let resume_head = self.places[resume.index()].head;
        if first <= block {
            mir!(self.s.b, SI_LOOP left, target);
            self.link(target, masks.clone());
            return self.jump(resume_head, masks);
        }
        let skips = !self.is_cheap_way_to(first, resume);
        let skip = if skips { resume_head.into() } else { Operand::None };
        if first == if_true && (plan.is_anchor || self.structure[parked].entry != Entry::Collect) {
            self.places[block.index()].saved = mir!(self.s.b, SI_IF condition, skip).into();
        } else {
            self.save_exec(block);
            mir!(self.s.b, SI_LEAVE left, skip);
        }
        if skips {
            self.link(resume_head, masks.clone());
        }
        self.jump(target, masks);
    }

    /// Whether an edge may make an `i1` phi of a gathering block true.
    fn passes_conditions(&self, from: Block, to: Block) -> bool {
        let (ir, edge) = (self.s.ir, self.s.ir.pred_index(from, to));
        self.gathers(to) && self.condition_phis(to).iter().any(|&phi| ir.as_constant(ir.arg(phi, edge)) != Some(0))
    }

    /// Makes the IR's own phis. Both graphs list a block's predecessors in layout order.
    fn fill_phis(&mut self) {
        let ir = self.s.ir;
        for block in ir.block_ids().filter(|&block| !ir.phis(block).is_empty()) {
            let mut edges: SmallVec<[usize; 4]> = (0..ir[block].preds.len()).collect();
            edges.sort_unstable_by_key(|&edge| ir[block].preds[edge]);
            self.s.b.move_to(self.places[block.index()].body, Section::Phis);
            self.s.b.insts().reserve_exact(ir.phis(block).len());
            let gathers = self.gathers(block);
            for &phi in ir.phis(block).iter().filter(|&&phi| !gathers || ir.ty(phi) != Type::I1) {
                let result = self.s.register(phi).written();
                let sources = edges.iter().map(|&edge| self.s.operand(ir.arg(phi, edge)));
                let phi = Inst::pseudo(Opcode::PHI, [result].into_iter().chain(sources));
                self.s.b.push(phi);
            }
        }
    }
}
