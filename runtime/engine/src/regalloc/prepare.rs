//! Puts selected code in the shape that the allocator colours best.
//!
//! A copy costs nothing where its result can share its source's register, so this pass adds them freely.

use opsmith_mc::{Flag, Opcode, Subtarget};
use smallvec::SmallVec;

use crate::mir::{
    BlockId, Class, Function, Graph, Inst, LaneBranch, Operand, VReg, VRegInfo, Virtual, insert_all, refill,
};

const NONE: u32 = u32::MAX;

/// A place between two instructions: before this index into a block's body followed by its tail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    block: u32,
    index: u32,
}

#[derive(Clone, Copy, Debug)]
struct Usage {
    count: u32,
    /// The last block that reads it. A phi reads at the end of a predecessor.
    last_block: u32,
    /// The place after its definition.
    defined: Place,
    /// The place after the last instruction that reads all of it, or else the function's start.
    whole: Place,
    /// Its latest entry in `splits`.
    split: u32,
}

const START: Place = Place { block: 0, index: 0 };
const UNUSED: Usage = Usage { count: 0, last_block: 0, defined: START, whole: START, split: NONE };

impl Usage {
    #[inline]
    fn note_use(&mut self, block: u32) {
        (self.count, self.last_block) = (self.count + 1, self.last_block.max(block));
    }
}

/// A `COPY` of parts of one tuple.
#[derive(Debug)]
struct Split {
    place: Place,
    parts: SmallVec<[(Operand, VReg); 4]>,
}

#[derive(Debug, Default)]
pub(super) struct Buffers {
    usage: Vec<Usage>,
    splits: Vec<Split>,
    /// The instructions that read a part of a tuple. Here a block's phis count too.
    readers: Vec<Place>,
    /// For each block, the header of the innermost loop that it is in, or the entry.
    headers: Vec<u32>,
    insts: Vec<Inst>,
}

impl Buffers {
    pub(super) fn run(&mut self, function: &mut Function, subtarget: &Subtarget) {
        self.count_uses(function, subtarget);
        self.delete_dead_code(function, subtarget);
        self.isolate_phis(function, subtarget);
        self.survey_tuples(function);
        if !self.readers.is_empty() {
            self.split_tuples(function, subtarget);
            self.insert_splits(function);
        }
    }

    fn count_uses(&mut self, function: &Function, subtarget: &Subtarget) {
        refill(&mut self.usage, function.vregs.len(), UNUSED);
        self.headers.clear();
        let mut open_loops = SmallVec::<[(u32, BlockId); 8]>::new();
        for (block, id) in function.blocks.iter().zip(0..) {
            while open_loops.last().is_some_and(|open| open.1.0 < id) {
                open_loops.pop();
            }
            open_loops.extend(block.preds.iter().max().filter(|latch| latch.0 >= id).map(|&latch| (id, latch)));
            self.headers.push(open_loops.last().map_or(0, |open| open.0));
            for phi in &block.phis {
                let Some(result) = phi.defs().next() else { continue };
                self.usage[result.reg.index()].defined.block = id;
                let preds = block.preds_in(Graph::of(function.class(result.reg), subtarget));
                for (source, pred) in phi.operands[1..].iter().zip(preds) {
                    source.vreg().into_iter().for_each(|reg| self.usage[reg.index()].note_use(pred.0));
                }
            }
            for insts in [&block.body, &block.tail] {
                let usage = &mut self.usage[..];
                for inst in insts {
                    for operand in &inst.operands {
                        match operand {
                            Operand::Use(source) => usage[source.reg.index()].note_use(id),
                            Operand::Def(result) => usage[result.reg.index()].defined.block = id,
                            _ => {}
                        }
                    }
                }
            }
            block.lane_condition().into_iter().for_each(|cond| self.usage[cond.reg.index()].note_use(id));
        }
    }

    /// One walk up, which finds all but dead cycles through phis.
    fn delete_dead_code(&mut self, function: &mut Function, subtarget: &Subtarget) {
        let isa = subtarget.isa();
        for block in function.blocks.iter_mut().rev() {
            for insts in [&mut block.body, &mut block.phis] {
                let mut any = false;
                for index in (0..insts.len()).rev() {
                    let inst = &insts[index];
                    let is_used = |operand: &Operand| match operand {
                        Operand::Def(result) => self.usage[result.reg.index()].count != 0,
                        other => other.is_def(),
                    };
                    if inst.operands.iter().any(is_used) || inst.defs().next().is_none() {
                        continue;
                    }
                    // A load stays, for it may be volatile.
                    let acts = [Flag::HAS_SIDE_EFFECTS, Flag::MAY_STORE, Flag::MAY_LOAD];
                    let is_pure = inst.is_move() || inst.opcode == Opcode::PHI || inst.opcode == Opcode::UNDEF;
                    if !is_pure
                        && (inst.opcode == Opcode::ENTRY
                            || acts.iter().any(|&flag| isa.is(inst.opcode, flag))
                            || implicit_result_is_read(&insts[index..], &block.tail, subtarget))
                    {
                        continue;
                    }
                    inst.uses().for_each(|source| self.usage[source.reg.index()].count -= 1);
                    insts[index] = Inst::pseudo(Opcode::UNDEF, []);
                    any = true;
                }
                if any {
                    insts.retain(|inst| inst.opcode != Opcode::UNDEF || !inst.operands.is_empty());
                }
            }
        }
    }

    /// Turns phis of one operand into copies. Where an operand that may outlive its phi comes over a critical edge,
    /// copies it before the branch, so that the phi's register is set aside on both ways out and the edge needs nothing.
    fn isolate_phis(&mut self, function: &mut Function, subtarget: &Subtarget) {
        for id in function.block_ids() {
            let mut phis = std::mem::take(&mut function[id].phis);
            self.insts.clear();
            phis.retain_mut(|phi| {
                let Some(result) = phi.defs().next() else { return true };
                if phi.operands.len() == 2 {
                    self.insts.push(Inst::copy(result.reg, phi.operands[1]));
                    return false;
                }
                let class = function.class(result.reg);
                let graph = Graph::of(class, subtarget);
                for (index, operand) in phi.operands[1..].iter_mut().enumerate() {
                    let pred = function[id].preds_in(graph)[index];
                    if pred < id
                        && function[pred].succs_in(graph).len() > 1
                        && self.may_outlive(function, pred, id, operand)
                    {
                        let copy = function.new_vreg(class);
                        function[pred].body.push(Inst::copy(copy, std::mem::replace(operand, copy.into())));
                    }
                }
                true
            });
            function[id].phis = phis;
            if !self.insts.is_empty() {
                function[id].body.splice(0..0, self.insts.drain(..));
            }
        }
    }

    fn may_outlive(&self, function: &Function, pred: BlockId, id: BlockId, operand: &Operand) -> bool {
        match operand {
            Operand::Imm(_) => true,
            Operand::Use(source) => {
                let in_tail = || function[pred].tail.iter().flat_map(Inst::defs).any(|result| result.reg == source.reg);
                let usage = &self.usage[source.reg.index()];
                (usage.last_block >= id.0 || usage.defined.block < self.headers[id.index()]) && !in_tail()
            }
            _ => false,
        }
    }

    /// Finds where tuples are written, read whole and read in part, and rewrites `SPLIT` as a `COPY` of parts.
    fn survey_tuples(&mut self, function: &mut Function) {
        self.usage.resize(function.vregs.len(), UNUSED);
        let (usage, vregs) = (&mut self.usage[..], &function.vregs[..]);
        for (block, id) in function.blocks.iter_mut().zip(0..) {
            let (phis, mut index) = (block.phis.len() as u32, 0u32);
            for insts in [&mut block.phis, &mut block.body, &mut block.tail] {
                for inst in insts {
                    if inst.opcode == Opcode::SPLIT {
                        split_as_copy(inst, vregs);
                    }
                    let (after, mut reads_part) = (Place { block: id, index: (index + 1).saturating_sub(phis) }, false);
                    for operand in &mut inst.operands {
                        match operand {
                            Operand::Def(result) => usage[result.reg.index()].defined = after,
                            Operand::Use(source)
                                if source.size == 0 || source.size == vregs[source.reg.index()].class.size =>
                            {
                                (source.size, usage[source.reg.index()].whole) = (0, after);
                            }
                            Operand::Use(_) => reads_part = true,
                            _ => {}
                        }
                    }
                    if reads_part {
                        self.readers.push(Place { block: id, index });
                    }
                    index += 1;
                }
            }
        }
    }

    /// Gives parts of a tuple registers of their own once it is no longer read whole, so that each dies by itself.
    /// A part that is not aligned as a register of its size gets one too.
    fn split_tuples(&mut self, function: &mut Function, subtarget: &Subtarget) {
        let Function { blocks, vregs, .. } = function;
        let mut readers = self.readers.drain(..).peekable();
        for (id, block) in blocks.iter_mut().enumerate() {
            let (phis, body) = (block.phis.len() as u32, block.body.len() as u32);
            let mut rewrite = |operand: &mut Operand, here: Option<Place>| {
                let Operand::Use(source) = *operand else { return };
                if source.size == 0 {
                    return;
                }
                let usage = &mut self.usage[source.reg.index()];
                let class = Class { size: source.size, ..vregs[source.reg.index()].class };
                let latest = self.splits.get(usage.split as usize).map(|split| split.place);
                let place = match (usage.whole, here) {
                    (START, _) => usage.defined,
                    (whole, Some(here)) if whole <= here => {
                        latest.filter(|place| place.block == here.block).unwrap_or(here)
                    }
                    _ if source.offset % subtarget.alignment(class.file, class.size) != 0 => usage.defined,
                    _ => return,
                };
                if latest != Some(place) {
                    usage.split = self.splits.len() as u32;
                    self.splits.push(Split { place, parts: SmallVec::new() });
                }
                let parts = &mut self.splits[usage.split as usize].parts;
                let part = source.reg.part(source.offset, source.size);
                let reg = parts.iter().find(|known| known.0 == part).map(|known| known.1).unwrap_or_else(|| {
                    vregs.push(VRegInfo { class, hint: None });
                    parts.push((part, VReg(vregs.len() as u32 - 1)));
                    VReg(vregs.len() as u32 - 1)
                });
                *operand = Operand::Use(Virtual { reg, offset: 0, size: 0, ..source });
            };
            while let Some(reader) = readers.next_if(|reader| reader.block == id as u32) {
                let (inst, here) = match reader.index.checked_sub(phis) {
                    None => (&mut block.phis[reader.index as usize], None),
                    Some(index) if index < body => (&mut block.body[index as usize], Some(Place { index, ..reader })),
                    Some(index) => (&mut block.tail[(index - body) as usize], None),
                };
                inst.operands.iter_mut().for_each(|operand| rewrite(operand, here));
            }
            if let LaneBranch::Divergent { cond } = &mut block.lane_branch {
                rewrite(cond, None);
            }
        }
    }

    fn insert_splits(&mut self, function: &mut Function) {
        self.splits.sort_by_cached_key(|split| split.place);
        for splits in self.splits.chunk_by(|a, b| a.place.block == b.place.block) {
            let block = &mut function[BlockId(splits[0].place.block)];
            let body = block.body.len();
            let (in_body, in_tail) =
                splits.split_at(splits.partition_point(|split| split.place.index as usize <= body));
            for (insts, splits, first) in [(&mut block.body, in_body, 0), (&mut block.tail, in_tail, body)] {
                insert_all(insts, splits.iter().map(|split| (split.place.index as usize - first, split.to_copy())));
            }
        }
        self.splits.clear();
    }
}

impl Split {
    fn to_copy(&self) -> Inst {
        let results = self.parts.iter().map(|part| Operand::from(part.1).written());
        Inst::pseudo(Opcode::COPY, results.chain(self.parts.iter().map(|part| part.0)))
    }
}

#[cold]
fn split_as_copy(inst: &mut Inst, vregs: &[VRegInfo]) {
    let tuple = inst.operands.pop().unwrap_or(Operand::Undef);
    let mut offset = 0;
    for piece in inst.defs().collect::<SmallVec<[_; 8]>>() {
        let size = vregs[piece.reg.index()].class.size;
        inst.operands.push(tuple.part(offset, size));
        offset += size;
    }
    inst.opcode = Opcode::COPY;
}

/// Whether a register that `insts[0]` writes without naming it is read before it is written again.
fn implicit_result_is_read(insts: &[Inst], tail: &[Inst], subtarget: &Subtarget) -> bool {
    const REACH: usize = 16;
    let isa = subtarget.isa();
    isa.implicit_defs(insts[0].opcode).iter().any(|&reg| {
        for inst in insts[1..].iter().chain(tail).take(REACH) {
            if inst.physical_uses(isa).any(|read| read.overlaps(reg)) {
                return true;
            }
            if inst.physical_defs(isa).any(|written| written.contains(reg)) {
                return false;
            }
        }
        true
    })
}
