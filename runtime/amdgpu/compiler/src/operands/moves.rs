//! The copies that operands need. One serves several neighbours, and one of a loop's invariant goes before the loop.

use opsmith_amdgpu_isa::file::SGPR;
use opsmith_amdgpu_isa::op;
use opsmith_engine::mir::{BlockId, Class, Function, Graph, Inst, Operand, Operands, Section, VReg, insert_all};
use opsmith_mc::{Opcode, RegisterFile, Subtarget};
use rustc_hash::FxHashMap;

/// How many of a block's latest copies are kept for reuse. More would only lengthen lives.
const RECENT: usize = 6;
/// How many units of each kind a loop nest may keep for its invariants.
const HOISTED_VECTOR_UNITS: u8 = 6;
const HOISTED_SCALAR_UNITS: u8 = 24;

/// Before the instruction with this index, or at the end.
type Position = (BlockId, Section, usize);

#[derive(Clone, Copy)]
struct Copy {
    source: Operand,
    class: Class,
    result: VReg,
}

struct OpenLoop {
    preheader: BlockId,
    latch: BlockId,
}

pub struct Moves<'a> {
    function: &'a mut Function,
    subtarget: &'a Subtarget,
    position: Position,
    /// The block that defines each register.
    homes: Vec<BlockId>,
    /// The pieces of scalar tuples, which are better packed afresh than copied.
    pieces: FxHashMap<VReg, Operands>,
    recent: Vec<Copy>,
    loops: Vec<OpenLoop>,
    /// The copies before the open loops, each with its loop's index.
    hoisted: Vec<(usize, Copy)>,
    inserted: Vec<(Position, Inst)>,
}

impl<'a> Moves<'a> {
    pub fn new(function: &'a mut Function, subtarget: &'a Subtarget) -> Self {
        Moves {
            homes: vec![BlockId::ENTRY; function.vregs.len()],
            function,
            subtarget,
            position: (BlockId::ENTRY, Section::Body, 0),
            pieces: FxHashMap::default(),
            recent: Vec::new(),
            loops: Vec::new(),
            hoisted: Vec::new(),
            inserted: Vec::new(),
        }
    }

    #[inline]
    pub fn file(&self, reg: VReg) -> RegisterFile {
        self.function.class(reg).file
    }

    /// The graph that a virtual register lives on.
    pub fn graph(&self, operand: Operand) -> Option<Graph> {
        operand.vreg().map(|reg| Graph::of(self.function.class(reg), self.subtarget))
    }

    pub fn enter(&mut self, block: BlockId) {
        self.position.0 = block;
        self.recent.clear();
        while self.loops.pop_if(|open| open.latch < block).is_some() {
            self.hoisted.retain(|&(open, _)| open < self.loops.len());
        }
        if let [preheader, latch] = self.function[block].preds[..]
            && latch >= block
        {
            self.loops.push(OpenLoop { preheader, latch });
        }
        self.function[block].phis.iter().flat_map(Inst::defs).for_each(|result| self.homes[result.reg.index()] = block);
    }

    pub fn take(&mut self, section: Section) -> Vec<Inst> {
        std::mem::take(self.function[self.position.0].section_mut(section))
    }

    pub fn put_back(&mut self, section: Section, insts: Vec<Inst>) {
        *self.function[self.position.0].section_mut(section) = insts;
    }

    #[inline]
    pub fn stand_before(&mut self, section: Section, index: usize) {
        self.position = (self.position.0, section, index);
    }

    /// Takes in the results of the instruction at the position.
    #[inline]
    pub fn note(&mut self, inst: &Inst) {
        for operand in &inst.operands {
            let Operand::Def(result) = operand else { break };
            self.homes[result.reg.index()] = self.position.0;
        }
        if inst.opcode == Opcode::PACK
            && let [Operand::Def(result), pieces @ ..] = &inst.operands[..]
            && self.file(result.reg) == SGPR
        {
            self.pieces.insert(result.reg, Operands::from_slice(pieces));
        }
    }

    /// Adds an instruction before the one that is so many after the position.
    pub fn insert(&mut self, inst: Inst, later: usize) {
        self.inserted.push(((self.position.0, self.position.1, self.position.2 + later), inst));
    }

    /// A register of `file` with the value of `source`. `size` is that of a constant.
    pub fn copy(&mut self, source: Operand, file: RegisterFile, size: u8) -> Operand {
        let class = Class::new(file, if let Operand::Use(v) = source { self.function.size_of(v) } else { size });
        let mut known = self.recent.iter().chain(self.hoisted.iter().map(|(_, copy)| copy));
        if let Some(copy) = known.find(|copy| copy.source == source && copy.class == class) {
            return copy.result.into();
        }
        let copy = Copy { source, class, result: self.function.new_vreg(class) };
        if let Some(open) = self.loop_to_leave(copy) {
            self.hoisted.push((open, copy));
            self.make(copy, (self.loops[open].preheader, Section::Body, usize::MAX));
        } else {
            self.recent.truncate(RECENT - 1);
            self.recent.insert(0, copy);
            self.make(copy, self.position);
        }
        copy.result.into()
    }

    /// The outermost loop that does not change the source, if the nest can spare the registers.
    fn loop_to_leave(&self, copy: Copy) -> Option<usize> {
        // Which lane is first changes as lanes leave the loop.
        if copy.class.file == SGPR && self.graph(copy.source) == Some(Graph::Lane) {
            return None;
        }
        let home = copy.source.vreg().map_or(Some(BlockId::ENTRY), |reg| self.homes.get(reg.index()).copied())?;
        let outermost =
            Some(self.loops.partition_point(|open| open.preheader < home)).filter(|&at| at < self.loops.len())?;
        let hoisted = self.hoisted.iter().map(|(_, other)| other).filter(|other| other.class.file == copy.class.file);
        let limit = if copy.class.file == SGPR { HOISTED_SCALAR_UNITS } else { HOISTED_VECTOR_UNITS };
        (hoisted.map(|other| other.class.size).sum::<u8>() + copy.class.size <= limit).then_some(outermost)
    }

    fn make(&mut self, Copy { source, class, result }: Copy, position: Position) {
        let (result, isa) = (Operand::from(result).written(), self.subtarget.isa());
        let read_lane = |to: Operand, from| Inst::new(isa, op::V_READFIRSTLANE_B32, [to.written(), from]);
        let pieces = match source {
            Operand::Use(v) if class.file != SGPR && v.size == 0 => self.pieces.get(&v.reg),
            _ => None,
        };
        let inst = match (pieces, self.graph(source)) {
            (Some(pieces), _) => Inst::pseudo(Opcode::PACK, [result].into_iter().chain(pieces.iter().copied())),
            (_, Some(Graph::Lane)) if class == Class::new(SGPR, 1) => read_lane(result, source),
            (_, Some(Graph::Lane)) if class.file == SGPR => {
                let mut pack = Inst::pseudo(Opcode::PACK, [result]);
                for unit in 0..class.size {
                    let word = self.function.new_vreg(Class::new(SGPR, 1)).into();
                    self.inserted.push((position, read_lane(word, source.part(unit, 1))));
                    pack.operands.push(word);
                }
                pack
            }
            _ => Inst::copy(result, source),
        };
        self.inserted.push((position, inst));
    }

    /// Brings the sources of a block's phis into the files of their results, at the ends of its predecessors.
    pub fn match_phis(&mut self, block: BlockId) {
        let mut phis = std::mem::take(&mut self.function[block].phis);
        for phi in &mut phis {
            let Some(class) = phi.operands[0].vreg().map(|result| self.function.class(result)) else { continue };
            for (edge, source) in phi.operands[1..].iter_mut().enumerate() {
                if source.vreg().is_some_and(|reg| self.file(reg) != class.file) {
                    let pred = self.function[block].preds_in(Graph::of(class, self.subtarget))[edge];
                    let copy = Copy { source: *source, class, result: self.function.new_vreg(class) };
                    self.make(copy, (pred, Section::Body, usize::MAX));
                    *source = copy.result.into();
                }
            }
        }
        self.function[block].phis = phis;
    }

    pub fn finish(mut self) {
        self.inserted.sort_by_cached_key(|&((block, section, index), _)| (block, section == Section::Tail, index));
        let mut inserted = self.inserted.into_iter();
        while let Some(&((block, section, _), _)) = inserted.as_slice().first() {
            let count =
                inserted.as_slice().iter().take_while(|((at, of, _), _)| (*at, *of) == (block, section)).count();
            let new = inserted.by_ref().take(count).map(|((.., index), inst)| (index, inst));
            insert_all(self.function[block].section_mut(section), new);
        }
    }
}
