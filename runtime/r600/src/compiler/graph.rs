//! Selected instructions as a graph over single words, with no copies but those that the hardware needs.

use opsmith_engine::mir::{self, BlockId};
use opsmith_mc::{Accepts, Inst, Opcode, Operand};
use smallvec::{SmallVec, smallvec};

use crate::bundle::{constants_fit, locate};
use crate::isa::{ISA, WORD, file, form, op};

/// An index into [`Graph::words`].
pub type WordId = usize;
/// The words of one operand. There are none if it is a constant.
pub type Words = SmallVec<[WordId; 4]>;

/// A value of 32 bits in a general register.
#[derive(Clone, Copy, Default)]
pub struct Word {
    /// The node that computes it, unless the kernel starts with it.
    pub producer: Option<usize>,
    pub readers: u32,
    pub home: Home,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Home {
    #[default]
    Anywhere,
    /// The kernel starts with it in this unit.
    Input(u16),
    /// In this channel of a tuple, which starts at the X of some row. Fetches and stores take tuples.
    Tuple { tuple: usize, channel: u16 },
}

/// An instruction, whose register operands are still to be filled in from its words.
pub struct Node {
    pub inst: Inst,
    pub results: Words,
    /// For each input.
    pub inputs: SmallVec<[Words; 3]>,
}

impl Node {
    pub fn reads(&self) -> impl Iterator<Item = WordId> {
        self.inputs.iter().flatten().copied()
    }

    pub fn is_alu(&self) -> bool {
        self.inst.form == form::ALU
    }
}

#[derive(Default)]
pub struct Graph {
    /// In the program's order.
    pub nodes: Vec<Node>,
    pub words: Vec<Word>,
    /// The size of each tuple.
    pub tuples: Vec<u16>,
    /// Values stay in tuples only for the moment of their fetch or store. That takes more moves and fewer registers.
    frugal: bool,
}

/// One unit of a virtual register.
#[derive(Clone, Copy)]
enum Source {
    Word(WordId),
    /// A number, or a register of the constant cache.
    Constant(Operand),
}
type Sources = SmallVec<[Source; 4]>;

impl Graph {
    pub fn new(code: &mir::Function, frugal: bool) -> Self {
        let mut graph = Graph { frugal, ..Graph::default() };
        let mut vregs = vec![Sources::new(); code.vregs.len()];
        for inst in &code[BlockId::ENTRY].body {
            let result = inst.defs().next().map(|def| def.reg);
            let inputs = &inst.operands[usize::from(result.is_some())..];
            let size = result.map_or(0, |reg| code.class(reg).size);
            let sources = match (inst.opcode, inputs) {
                (Opcode::COPY, &[source]) => graph.sources(&vregs, source, size),
                (Opcode::PACK, _) => inputs.iter().flat_map(|&piece| graph.sources(&vregs, piece, 1)).collect(),
                (op::PARAMETER, &[mir::Operand::Imm(byte)]) => {
                    smallvec![Source::Constant(ISA.file(file::KC0).reg(byte as u16 / WORD as u16, 1).into())]
                }
                _ => graph.instruction(&vregs, inst, inputs, size),
            };
            if let Some(result) = result {
                vregs[result.index()] = sources;
            }
        }
        graph.count_readers();
        graph
    }

    /// The units of an operand. A constant is given `size` of them.
    fn sources(&mut self, vregs: &[Sources], operand: mir::Operand, size: u8) -> Sources {
        let number = |unit| match operand.part(unit, 1) {
            mir::Operand::Imm(bits) => Source::Constant(Operand::Imm((bits as u32).into())),
            _ => Source::Constant(Operand::Imm(0)),
        };
        match operand {
            mir::Operand::Use(it) if it.size == 0 => vregs[it.reg.index()].clone(),
            mir::Operand::Use(it) => vregs[it.reg.index()][it.offset.into()..][..it.size.into()].into(),
            mir::Operand::Read(reg) if matches!(locate(reg.into()), Some((file::GPR, _))) => {
                self.words.push(Word { home: Home::Input(reg.unit), ..Word::default() });
                smallvec![Source::Word(self.words.len() - 1)]
            }
            mir::Operand::Read(reg) => smallvec![Source::Constant(reg.into())],
            _ => (0..size).map(number).collect(),
        }
    }

    fn instruction(&mut self, vregs: &[Sources], selected: &mir::Inst, operands: &[mir::Operand], size: u8) -> Sources {
        let mut inst = Inst::new(selected.opcode, selected.form, &[]);
        (inst.modifiers, inst.origin) = (selected.modifiers, selected.origin);
        let infos = &ISA.operands(inst.opcode)[usize::from(size > 0)..];
        let mut inputs = SmallVec::new();
        if size > 0 {
            inst.operands.push(Operand::None);
        }
        for (&operand, info) in operands.iter().zip(infos) {
            let sources = self.sources(vregs, operand, info.size);
            let fits = |constant| constants_fit(inst.operands.iter().copied().chain([constant]));
            let (constant, words) = match sources[0] {
                Source::Constant(number) if info.accepts.has(Accepts::IMMEDIATE) => (number, Words::new()),
                _ if inst.form != form::ALU => (Operand::None, self.tuple(&sources)),
                Source::Constant(constant) if fits(constant) => (constant, Words::new()),
                Source::Constant(_) => (Operand::None, smallvec![self.copy(sources[0])]),
                Source::Word(word) => (Operand::None, smallvec![word]),
            };
            inst.operands.push(constant);
            inputs.push(words);
        }
        let results = self.push(inst, inputs, size);
        if inst.form != form::ALU && size > 0 {
            self.pin(&results);
            if self.frugal {
                return results.iter().map(|&word| Source::Word(self.copy(Source::Word(word)))).collect();
            }
        }
        results.into_iter().map(Source::Word).collect()
    }

    fn push(&mut self, inst: Inst, inputs: SmallVec<[Words; 3]>, size: u8) -> Words {
        let results: Words = (self.words.len()..).take(size.into()).collect();
        self.words.extend(results.iter().map(|_| Word { producer: Some(self.nodes.len()), ..Word::default() }));
        self.nodes.push(Node { inst, results: results.clone(), inputs });
        results
    }

    fn copy(&mut self, source: Source) -> WordId {
        let (constant, words) = match source {
            Source::Word(word) => (Operand::None, smallvec![word]),
            Source::Constant(constant) => (constant, Words::new()),
        };
        self.push(Inst::new(op::MOV, form::ALU, &[Operand::None, constant]), smallvec![words], 1)[0]
    }

    /// Words that hold these values in one tuple. Where it can be, a value is computed right into its channel.
    fn tuple(&mut self, sources: &[Source]) -> Words {
        let own: Words =
            sources.iter().map_while(|&it| if let Source::Word(word) = it { Some(word) } else { None }).collect();
        if own.len() == sources.len()
            && let Home::Tuple { tuple, .. } = self.words[own[0]].home
            && (0..).zip(&own).all(|(channel, &word)| self.words[word].home == Home::Tuple { tuple, channel })
        {
            return own;
        }
        let mut words = Words::new();
        for &source in sources {
            let is_free = |word: WordId| self.words[word].home == Home::Anywhere && !words.contains(&word);
            words.push(match source {
                Source::Word(word) if !self.frugal && is_free(word) => word,
                _ => self.copy(source),
            });
        }
        self.pin(&words);
        words
    }

    fn pin(&mut self, words: &[WordId]) {
        for (channel, &word) in (0..).zip(words) {
            self.words[word].home = Home::Tuple { tuple: self.tuples.len(), channel };
        }
        self.tuples.push(words.len() as u16);
    }

    /// Whether an ALU instruction's result is never read.
    pub fn is_dead(&self, node: &Node) -> bool {
        node.is_alu() && self.words[node.results[0]].readers == 0
    }

    fn count_readers(&mut self) {
        for node in self.nodes.iter().rev() {
            if !self.is_dead(node) {
                node.reads().for_each(|word| self.words[word].readers += 1);
            }
        }
    }
}
