//! A kernel's code: control-flow instructions and the clauses that they start, to bytes and back.

use opsmith_mc::{Form, Inst, Operand, Subtarget};

use crate::bundle::{Bundle, SLOTS, locate};
use crate::isa::table::Fact;
use crate::isa::{WORD, file, form, modifier, op};

/// The bytes of an ALU or control-flow instruction, which is the unit of addresses. A fetch takes two.
pub const STEP: usize = 8;

/// A control-flow instruction, and the clause that it starts, which is empty for most.
#[derive(Clone, Debug)]
pub struct Control {
    pub inst: Inst,
    pub bundles: Vec<Bundle>,
    pub fetches: Vec<Inst>,
}

impl Control {
    pub fn new(inst: Inst) -> Self {
        Control { inst, bundles: Vec::new(), fetches: Vec::new() }
    }

    /// One less than its clause's length, and the word at which that starts.
    pub fn clause(&self) -> Option<(usize, usize)> {
        match *self.inst.operands {
            [Operand::Imm(last), Operand::Imm(start)] => Some((last as usize, start as usize)),
            _ => None,
        }
    }

    fn words(&self) -> usize {
        2 * self.fetches.len() + self.bundles.iter().map(Bundle::words).sum::<usize>()
    }
}

/// The rows of a constant buffer that an ALU clause can read.
pub struct Window {
    pub buffer: usize,
    pub rows: std::ops::Range<usize>,
}

impl Window {
    pub fn both(clause: &Inst) -> [Window; 2] {
        let fields = [
            [modifier::KC0_BANK, modifier::KC0_START, modifier::KC0_LINES],
            [modifier::KC1_BANK, modifier::KC1_START, modifier::KC1_LINES],
        ];
        fields.map(|fields| {
            let [buffer, start, lines] = fields.map(|field| clause.modifiers.get(field) as usize);
            let line = Fact::LineRows.value as usize;
            Window { buffer, rows: start * line..(start + lines) * line }
        })
    }
}

/// What is wrong with a program, and at which of its bytes.
pub type Flaw = (usize, String);

#[derive(Clone, Debug)]
pub struct Program {
    pub controls: Vec<Control>,
}

impl Program {
    /// Ends the list, and tells each instruction where its clause is.
    pub fn lay_out(mut controls: Vec<Control>) -> Self {
        if let Some(store) = controls.last_mut().filter(|last| last.words() == 0) {
            store.inst.modifiers.set(modifier::END_OF_PROGRAM, 1);
        }
        controls.push(Control::new(Inst::new(op::CF_END, Form::PLAIN, &[])));
        if controls.len() % 2 == 1 {
            controls.push(Control::new(Inst::new(op::PAD, Form::PLAIN, &[])));
        }
        let mut start = controls.len();
        for kind in [op::TEX, op::ALU] {
            for control in controls.iter_mut().filter(|control| control.inst.opcode == kind) {
                let length = if kind == op::TEX { control.fetches.len() } else { control.words() };
                control.inst.operands = [length - 1, start].into_iter().map(|it| Operand::Imm(it as i64)).collect();
                start += control.words();
            }
        }
        Program { controls }
    }

    /// The instructions that have clauses, in the order of those.
    pub fn clauses(&self) -> impl Iterator<Item = &Control> {
        let of_kind = |kind| self.controls.iter().filter(move |control| control.inst.opcode == kind);
        of_kind(op::TEX).chain(of_kind(op::ALU))
    }

    /// Every instruction, in the order of their addresses.
    pub fn insts(&self) -> impl Iterator<Item = &Inst> {
        let inner = self.clauses().flat_map(|it| it.fetches.iter().chain(it.bundles.iter().flat_map(|it| &it.insts)));
        self.controls.iter().map(|control| &control.inst).chain(inner)
    }

    /// Appends a program that [`lay_out`](Self::lay_out) made.
    pub fn encode(&self, subtarget: &Subtarget, out: &mut Vec<u8>) -> Result<(), opsmith_mc::Error> {
        for control in &self.controls {
            subtarget.encode(&control.inst, out)?;
        }
        for control in self.clauses() {
            for fetch in &control.fetches {
                subtarget.encode(fetch, out)?;
            }
            for bundle in &control.bundles {
                for inst in &bundle.insts {
                    subtarget.encode(inst, out)?;
                }
                out.extend(bundle.literals.iter().flat_map(|literal| literal.to_le_bytes()));
                out.resize(out.len() + bundle.literals.len() % 2 * WORD, 0);
            }
        }
        Ok(())
    }

    /// Reads up to the instruction that ends the program.
    pub fn decode(subtarget: &Subtarget, code: &[u8]) -> Result<Self, Flaw> {
        let reader = Reader { subtarget, code };
        let (mut controls, mut words) = (Vec::new(), 0);
        loop {
            let at = controls.len() * STEP;
            let mut control = Control::new(reader.inst(Form::PLAIN, at, "control-flow")?);
            match control.clause() {
                Some((last, start)) if control.inst.opcode == op::ALU => {
                    control.bundles = reader.bundles(start * STEP, (start + last + 1) * STEP)?;
                }
                Some((_, start)) if start % 2 == 1 => return Err((at, "a fetch clause starts at an odd word".into())),
                Some((last, start)) => {
                    let fetch = |index| reader.inst(form::FETCH, (start + 2 * index) * STEP, "fetch");
                    control.fetches = (0..=last).map(fetch).collect::<Result<_, _>>()?;
                }
                None => {}
            }
            words += control.words();
            if words * STEP > code.len() {
                return Err((at, "the clauses overlap".into()));
            }
            let ends = control.inst.opcode == op::CF_END || control.inst.modifiers.has(modifier::END_OF_PROGRAM);
            controls.push(control);
            if ends {
                return Ok(Program { controls });
            }
        }
    }
}

struct Reader<'a> {
    subtarget: &'a Subtarget,
    code: &'a [u8],
}

impl Reader<'_> {
    fn bytes(&self, at: usize, count: usize) -> Result<&[u8], Flaw> {
        self.code.get(at..at + count).ok_or_else(|| (at, "the program runs past the end of its code".into()))
    }

    fn inst(&self, form: Form, at: usize, kind: &str) -> Result<Inst, Flaw> {
        let bytes = self.bytes(at, if form == form::FETCH { 2 * STEP } else { STEP })?;
        self.subtarget.decode_as(form, bytes).map(|decoded| decoded.inst).map_err(|_| {
            let words: Vec<_> = bytes.chunks(WORD).map(|bytes| format!("{:08x}", word(bytes))).collect();
            (at, format!("{} is no {kind} instruction of a straight-line kernel", words.join(" ")))
        })
    }

    fn bundles(&self, mut at: usize, end: usize) -> Result<Vec<Bundle>, Flaw> {
        let mut bundles = Vec::new();
        while at < end {
            let mut bundle = Bundle::default();
            while bundle.insts.last().is_none_or(|inst| !inst.modifiers.has(modifier::LAST)) {
                if bundle.insts.len() == SLOTS {
                    return Err((at, format!("the bundle has more than {SLOTS} instructions")));
                }
                bundle.insts.push(self.inst(form::ALU, at + bundle.insts.len() * STEP, "ALU")?);
            }
            let literals = bundle.sources().filter_map(locate).filter(|&(file, _)| file == file::LITERAL);
            let count = literals.map(|(_, channel)| channel + 1).max().unwrap_or(0);
            bundle.literals =
                self.bytes(at + bundle.insts.len() * STEP, count * WORD)?.chunks(WORD).map(word).collect();
            if at + bundle.words() * STEP > end {
                return Err((at, "the bundle runs past the end of its clause".into()));
            }
            at += bundle.words() * STEP;
            bundles.push(bundle);
        }
        Ok(bundles)
    }
}

/// The number in up to four little-endian bytes.
pub fn word(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
}
