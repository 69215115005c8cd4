//! Metadata. Nodes are only stepped over as they come; the few that matter are read at the end.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Reader;
use super::attributes::ignored_promise;
use super::cursor::Cursor;
use super::types::Ty;
use crate::inst::Unroll;
use crate::{
    Datum, DebugPosition, Definition, Error, Flags, Known, Op, Result, Symbol, Traits, TrapClass, Type, Value,
};

/// What a node is wanted for.
enum Purpose<'a> {
    Range(Value),
    Accuracy(Value),
    Position(Value),
    Loop(Value),
    Attached(Cow<'a, [u8]>),
}

#[derive(Default)]
pub(super) struct Metadata<'a> {
    /// Where the body of each numbered node is.
    nodes: FxHashMap<u32, u32>,
    /// The function, the purpose, and where the node is mentioned.
    wanted: Vec<(Symbol, Purpose<'a>, u32)>,
    /// Where the list of each piece of named metadata is.
    named: Vec<(Cow<'a, [u8]>, u32)>,
}

impl<'a> Reader<'a> {
    /// Reads `!0 = ...` or `!name = ...`.
    pub(super) fn metadata_definition(&mut self) -> Result<()> {
        if self.cursor.peek_at(1).is_ascii_digit() {
            self.cursor.advance(1);
            let number = self.cursor.number()?;
            self.cursor.expect(b'=')?;
            self.cursor.eat_word("distinct");
            if self.metadata.nodes.insert(number, self.cursor.offset()).is_some() {
                return Err(self.error_here(format!("the node !{number} is defined twice")));
            }
        } else {
            let name = self.cursor.spelt_name(1)?;
            self.cursor.expect(b'=')?;
            self.metadata.named.push((name, self.cursor.offset()));
        }
        self.skip_node()
    }

    /// Steps over `!0`, `!"text"`, `!{...}` or `!Kind(...)`.
    #[inline]
    pub(super) fn skip_node(&mut self) -> Result<()> {
        self.cursor.expect(b'!')?;
        match self.cursor.peek() {
            b'0'..=b'9' => self.cursor.number::<u32>().map(drop),
            b'"' => self.cursor.string().map(drop),
            _ => {
                self.cursor.word();
                self.cursor.skip_brackets()
            }
        }
    }

    /// Reads the `!name !node` pairs of a function.
    pub(super) fn function_metadata(&mut self, symbol: Symbol) -> Result<()> {
        while self.cursor.peek() == b'!' {
            let name = self.cursor.spelt_name(1)?;
            if *name != *b"dbg" {
                self.metadata.wanted.push((symbol, Purpose::Attached(name), self.cursor.offset()));
            }
            self.skip_node()?;
        }
        Ok(())
    }

    /// Reads `!name !node`, which applies to what was made of one line: the block's instructions from `first` on.
    pub(super) fn attachment(&mut self, first: usize) -> Result<()> {
        if self.cursor.peek() != b'!' {
            return Err(self.cursor.expected("metadata"));
        }
        let name = self.cursor.spelt_name(1)?;
        let node = self.cursor.offset();
        self.skip_node()?;
        if *name == *b"tbaa" {
            return Ok(());
        }
        let (function, symbol) = (&mut self.body.function, self.body.symbol);
        let made = &self.body.insts[first..];
        for &value in made {
            let (info, inst) = (function.info(value), &mut function[value]);
            let mut access = inst.access();
            let mut want = |purpose| self.metadata.wanted.push((symbol, purpose, node));
            match &*name {
                b"range" if made.len() == 1 => want(Purpose::Range(value)),
                b"llvm.loop" if matches!(inst.op, Op::BR | Op::BR_IF) => want(Purpose::Loop(value)),
                b"fpmath" if info.trap == TrapClass::Float => want(Purpose::Accuracy(value)),
                b"dbg" if matches!(inst.op, Op::TRAP | Op::DEBUGTRAP) => want(Purpose::Position(value)),
                b"notrap" if self.target.promises.contains(info.trap) => inst.flags |= Flags::NOTRAP,
                b"notrap" if info.trap != TrapClass::Never => {
                    self.module.warnings.push(ignored_promise(self.source, info.trap));
                }
                b"nontemporal" => access.nontemporal = true,
                b"invariant.load" => access.invariant = inst.op == Op::LOAD,
                other if other == self.target.unclobbered_metadata.as_bytes() => {
                    access.unclobbered = inst.op == Op::LOAD
                }
                _ => {}
            }
            if info.traits.contains(Traits::ACCESS) {
                inst.payload = access.pack();
            }
        }
        Ok(())
    }

    /// Moves from the mention of a node to its body.
    fn enter_node(&mut self, mention: u32) -> Result<()> {
        self.cursor = self.cursor.moved_to(mention);
        if let Some((number, _)) = self.cursor.digits(1) {
            let body = u32::try_from(number).ok().and_then(|number| self.metadata.nodes.get(&number));
            let body = body.ok_or_else(|| Error::new(mention, format!("the node !{number} is not defined")))?;
            self.cursor = self.cursor.moved_to(*body);
        }
        self.cursor.expect(b'!')
    }

    fn node(&mut self, mention: u32) -> Result<Vec<Datum>> {
        self.enter_node(mention)?;
        let (mut data, start) = (Vec::new(), self.cursor.offset());
        if self.cursor.eat(b'{') {
            self.list(b'}', |this| this.datum().map(|datum| data.push(datum)))?;
        }
        self.count_copy(mention, (self.cursor.offset() - start) as usize + data.capacity() * size_of::<Datum>())?;
        Ok(data)
    }

    fn datum(&mut self) -> Result<Datum> {
        self.source = self.cursor.offset();
        if self.cursor.peek() == b'!' && self.cursor.peek_at(1) == b'"' {
            self.cursor.advance(1);
            return Ok(Datum::Text(self.cursor.text()?.into()));
        }
        if self.cursor.peek() == b'!' {
            self.skip_node()?;
        } else if !self.cursor.eat_word("null") {
            let ty = self.ty()?;
            if let Ty::Plain(ty) = ty
                && let Some(bits) = self.literal(ty)?
            {
                return Ok(match ty {
                    Type::F32 => Datum::Float(f32::from_bits(bits as u32).into()),
                    Type::F64 => Datum::Float(f64::from_bits(bits)),
                    _ if ty.is_int() => Datum::Int(ty.signed(bits)),
                    _ => Datum::Other,
                });
            }
            self.value(ty)?;
        }
        Ok(Datum::Other)
    }

    /// The place of a field's value in a node such as `!DILocation(line: 3)`.
    fn field(&mut self, mention: u32, name: &str) -> Option<Cursor<'a>> {
        self.enter_node(mention).ok()?;
        self.cursor.word();
        let mut inside = self.cursor;
        self.cursor.skip_brackets().ok()?;
        while inside.offset() < self.cursor.offset() {
            match inside.peek() {
                b'"' => drop(inside.string().ok()?),
                _ if inside.eat_word(name) && inside.eat(b':') => return Some(inside),
                _ => inside.advance(inside.peek_word().len().max(1).min(inside.rest().len())),
            }
        }
        None
    }

    fn debug_position(&mut self, mention: u32) -> Option<DebugPosition> {
        let mut number = |name| self.field(mention, name).and_then(|mut value| value.number().ok());
        let (line, column) = (number("line")?, number("column").unwrap_or(0));
        let scope = self.field(mention, "scope")?.offset();
        let file = self.field(scope, "file")?.offset();
        Some(DebugPosition { file: self.field(file, "filename")?.text().ok()?.into(), line, column })
    }

    /// Where each operand of a node is, if they are all nodes.
    fn mentions(&mut self) -> Result<Vec<u32>> {
        self.cursor.expect(b'{')?;
        let mut mentions = Vec::new();
        self.list(b'}', |this| {
            mentions.push(this.cursor.offset());
            this.skip_node()
        })?;
        Ok(mentions)
    }

    fn unroll_wish(&mut self, mention: u32) -> Result<Option<Unroll>> {
        self.enter_node(mention)?;
        // The first operand is the node itself.
        for property in self.mentions().unwrap_or_default().into_iter().skip(1) {
            if let [Datum::Text(name), ..] = &self.node(property)?[..] {
                match &**name {
                    "llvm.loop.unroll.disable" => return Ok(Some(Unroll::Never)),
                    "llvm.loop.unroll.enable" | "llvm.loop.unroll.full" => return Ok(Some(Unroll::Fully)),
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    pub(super) fn apply_metadata(&mut self) -> Result<()> {
        for (symbol, purpose, mention) in std::mem::take(&mut self.metadata.wanted) {
            let position = if let Purpose::Position(_) = purpose { self.debug_position(mention) } else { None };
            let wish = if let Purpose::Loop(_) = purpose { self.unroll_wish(mention)? } else { None };
            let data = self.node(mention)?;
            let Definition::Function(header, Some(function)) = &mut self.module.globals[symbol.index()].definition
            else {
                continue;
            };
            match (purpose, &data[..]) {
                (Purpose::Attached(name), _) => header.metadata.push((String::from_utf8_lossy(&name).into(), data)),
                (Purpose::Range(value), _) if function.ty(value).is_int() && function.ty(value).fits_u64() => {
                    let ranges = data.chunks(2).map(|pair| match *pair {
                        [Datum::Int(start), Datum::Int(end)] => {
                            Known::range(function.ty(value), start as u64, end as u64)
                        }
                        _ => Known::NOTHING,
                    });
                    let known = ranges.reduce(Known::either).unwrap_or(Known::NOTHING);
                    function.assume(value, known);
                }
                (Purpose::Accuracy(value), &[Datum::Float(ulps)]) => {
                    function[value].flags.set(Flags::ULP_1, ulps >= 1.0);
                    function[value].flags.set(Flags::ULP_2_5, ulps >= 2.5);
                }
                (Purpose::Loop(branch), _) => function[branch].payload = wish.map_or(0, |wish| wish as u64),
                (Purpose::Position(value), _) => {
                    self.module.debug_positions.extend(position.map(|position| (function[value].source, position)));
                }
                _ => {}
            }
        }
        for (name, list) in std::mem::take(&mut self.metadata.named) {
            self.cursor = self.cursor.moved_to(list);
            self.cursor.expect(b'!')?;
            let nodes = self.mentions()?.into_iter().map(|mention| self.node(mention)).collect::<Result<_>>()?;
            self.module.metadata.push((String::from_utf8_lossy(&name).into(), nodes));
        }
        Ok(())
    }
}
