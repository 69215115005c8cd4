//! The body of a function: its blocks, and the names of its values.

use rustc_hash::FxHashMap;

use super::Reader;
use super::cursor::Name;
use super::globals::Parameter;
use super::switch::Switch;
use super::types::Ty;
use crate::edges::resolve;
use crate::function::MOST_GROWTH;
use crate::{Argument, Block, Error, Flags, Function, Op, Result, Symbol, Type, Value};

/// Numbers beyond this many more than the last are looked up as names are.
const NUMBER_GAP: usize = 1 << 16;
const MANY_NAMES: usize = 1024;

/// What a name stands for. Its `id` is a block if its type is opaque, and otherwise a value.
#[derive(Clone, Copy)]
struct Local {
    ty: Ty,
    id: u32,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unseen,
    Used,
    Defined,
}

const UNSEEN: Local = Local { ty: Ty::Opaque, id: 0, state: State::Unseen };

/// An aggregate is only a list of its members, so no instruction is there to have its place checked.
pub(super) struct AggregateUse<'a> {
    pub name: Name<'a>,
    /// Where it must be ready: a block, and a place in the text. For a phi that is the end of a predecessor.
    pub block: Block,
    pub at: u32,
    pub source: u32,
}

/// The state of the function being read. Its tables are reused for the next.
pub(super) struct Body<'a> {
    pub function: Function,
    pub symbol: Symbol,
    pub result: Ty,
    pub block: Block,
    /// The current block's instructions.
    pub insts: Vec<Value>,
    /// The members of aggregate values.
    pub members: Vec<Value>,
    /// What the stand-in for each value that was used before its definition turned out to be.
    pub forward: Vec<Value>,
    /// For each phi in turn, the blocks that its operands come from.
    pub incoming: Vec<Block>,
    /// The instructions that phis need for their constant operands, which go into the entry block.
    pub hoisted: Vec<Value>,
    pub switches: Vec<Switch>,
    /// The allocas outside the entry block.
    pub late_allocas: Vec<(Value, Block)>,
    /// The blocks in the order of the text.
    pub order: Vec<Block>,
    /// The block and the place in the text of each instruction that gives an aggregate.
    pub aggregates: FxHashMap<Name<'a>, (Block, u32)>,
    pub aggregate_uses: Vec<AggregateUse<'a>>,
    /// The destination of each edge that repeats an earlier one. The graph has it once, but a phi lists it again.
    pub repeated_edges: Vec<Block>,
    numbered: Vec<Local>,
    named: FxHashMap<Name<'a>, Local>,
    /// The names that were used before their definition, and where.
    early: Vec<(Name<'a>, u32)>,
    next_number: u32,
    open: bool,
}

impl Default for Body<'_> {
    fn default() -> Self {
        Body {
            function: Function::default(),
            symbol: Symbol::NONE,
            result: Ty::Opaque,
            block: Block::NONE,
            insts: Vec::new(),
            members: Vec::new(),
            forward: Vec::new(),
            incoming: Vec::new(),
            hoisted: Vec::new(),
            switches: Vec::new(),
            late_allocas: Vec::new(),
            order: Vec::new(),
            aggregates: FxHashMap::default(),
            aggregate_uses: Vec::new(),
            repeated_edges: Vec::new(),
            numbered: Vec::new(),
            named: FxHashMap::default(),
            early: Vec::new(),
            next_number: 0,
            open: false,
        }
    }
}

impl<'a> Body<'a> {
    #[inline]
    fn entry(&mut self, name: &Name<'a>) -> &mut Local {
        match *name {
            Name::Number(number) if (number as usize) < self.numbered.len() => &mut self.numbered[number as usize],
            _ => self.new_entry(name),
        }
    }

    fn new_entry(&mut self, name: &Name<'a>) -> &mut Local {
        match *name {
            Name::Number(number) if (number as usize) < self.function.value_count() + NUMBER_GAP => {
                let from = self.numbered.len() as u32;
                self.numbered.resize(number as usize + 1, UNSEEN);
                if !self.named.is_empty() {
                    for moved in from..=number {
                        self.numbered[moved as usize] = self.named.remove(&Name::Number(moved)).unwrap_or(UNSEEN);
                    }
                }
                &mut self.numbered[number as usize]
            }
            _ => {
                // Growing a large table reads every name again, so it grows just once, to the function's likely size.
                if self.named.len() == MANY_NAMES {
                    self.named.reserve(self.function.insts.capacity().saturating_sub(MANY_NAMES));
                }
                self.named.entry(name.clone()).or_insert(UNSEEN)
            }
        }
    }

    /// The name of a definition: the one given, or the next number.
    #[inline]
    fn name_or_next(&mut self, name: Option<Name<'a>>) -> Name<'a> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        name
    }

    fn clear(&mut self) {
        for list in [&mut self.insts, &mut self.members, &mut self.forward, &mut self.hoisted] {
            list.clear();
        }
        self.incoming.clear();
        self.late_allocas.clear();
        self.order.clear();
        self.aggregates = FxHashMap::default();
        self.aggregate_uses.clear();
        self.repeated_edges.clear();
        self.numbered.clear();
        self.named.clear();
        self.named.shrink_to(MANY_NAMES);
        self.next_number = 0;
    }
}

impl<'a> Reader<'a> {
    /// Adds an instruction to the current block.
    #[inline]
    pub(super) fn emit_with(&mut self, op: Op, ty: Type, args: &[Value], flags: Flags, payload: u64) -> Value {
        let value = self.body.function.create(op, ty, args, flags, payload, self.source);
        self.body.insts.push(value);
        value
    }

    pub(super) fn emit(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        self.emit_with(op, ty, args, Flags::empty(), 0)
    }

    /// An instruction that only repeats a value, so that each name has one whose place can be checked.
    pub(super) fn copy(&mut self, value: Value) -> Value {
        self.emit(Op::BITCAST, self.body.function.ty(value), &[value])
    }

    /// Makes an integer of another width: by `trunc`, or by `extend`.
    pub(super) fn resize(&mut self, value: Value, ty: Type, extend: Op) -> Value {
        match self.body.function.ty(value).bits().cmp(&ty.bits()) {
            std::cmp::Ordering::Less => self.emit(extend, ty, &[value]),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.emit(Op::TRUNC, ty, &[value]),
        }
    }

    /// Reads the use of `%name` as a value of type `ty`, or as a block if that is opaque.
    #[inline]
    pub(super) fn local(&mut self, ty: Ty) -> Result<Value> {
        if let Some((number, length)) = self.cursor.digits(1)
            && let Some(local) = self.body.numbered.get(number as usize)
            && local.ty == ty
            && local.state != State::Unseen
            && self.depth == 0
        {
            self.cursor.advance(length + 1);
            return Ok(Value(local.id));
        }
        self.other_local(ty)
    }

    fn other_local(&mut self, ty: Ty) -> Result<Value> {
        let at = self.cursor.offset();
        let name = self.cursor.name(1)?;
        if !self.body.open || self.depth > 0 {
            return Err(Error::new(at, format!("expected a constant, found %{name}")));
        }
        let local = *self.body.entry(&name);
        if local.state != State::Unseen {
            return if local.ty == ty { Ok(Value(local.id)) } else { Err(self.mismatch(at, &name, local.ty, ty)) };
        }
        let id = match ty {
            Ty::Opaque => self.body.function.add_block().0,
            _ => {
                self.by_members(ty, |this, ty, _| this.body.function.create(Op::UNDEF, ty, &[], Flags::empty(), 0, at))?
                    .0
            }
        };
        *self.body.entry(&name) = Local { ty, id, state: State::Used };
        self.body.early.push((name, at));
        Ok(Value(id))
    }

    /// Reads the use of `%name` as an aggregate.
    pub(super) fn aggregate_local(&mut self, ty: Ty) -> Result<Value> {
        let name = { self.cursor }.name(1)?;
        self.body.aggregate_uses.push(AggregateUse {
            name,
            block: self.body.block,
            at: self.source,
            source: self.source,
        });
        self.local(ty)
    }

    #[cold]
    fn mismatch(&self, at: u32, name: &Name, defined: Ty, used: Ty) -> Error {
        let describe = |ty| if ty == Ty::Opaque { "a label".to_owned() } else { self.type_name(ty) };
        Error::new(at, format!("%{name} is {}, but is used as {}", describe(defined), describe(used)))
    }

    /// Reads `%name` as a block.
    #[inline]
    pub(super) fn block_name(&mut self) -> Result<Block> {
        if self.cursor.peek() != b'%' {
            return Err(self.cursor.expected("the name of a block"));
        }
        Ok(Block(self.local(Ty::Opaque)?.0))
    }

    /// Gives a name its meaning, and returns what it had been taken for if it was used before.
    #[inline]
    fn define(&mut self, name: &Name<'a>, ty: Ty, id: u32) -> Result<Option<u32>> {
        let earlier = std::mem::replace(self.body.entry(name), Local { ty, id, state: State::Defined });
        match earlier.state {
            State::Unseen => Ok(None),
            State::Defined => Err(self.error_here(format!("%{name} is defined twice"))),
            State::Used if earlier.ty == ty => Ok(Some(earlier.id)),
            State::Used => {
                let used_at =
                    self.body.early.iter().find(|(early, _)| early == name).map_or(self.source, |early| early.1);
                Err(self.mismatch(used_at, name, ty, earlier.ty))
            }
        }
    }

    #[inline]
    fn define_value(&mut self, name: Option<Name<'a>>, ty: Ty, value: Value) -> Result<()> {
        if matches!(name, Some(Name::Number(number)) if number as usize == self.body.numbered.len())
            && self.body.named.is_empty()
        {
            self.body.numbered.push(Local { ty, id: value.0, state: State::Defined });
            self.body.next_number = self.body.numbered.len() as u32;
            return Ok(());
        }
        let name = self.body.name_or_next(name);
        if let Some(stand_in) = self.define(&name, ty, value.0)? {
            self.body.forward.resize(self.body.function.value_count(), Value::NONE);
            for (stand_in, member) in self.members_of(ty, Value(stand_in)).into_iter().zip(self.members_of(ty, value)) {
                // An aggregate that is made of itself leaves that member undefined.
                let member = resolve(&mut self.body.forward, member);
                self.body.forward[stand_in.index()] = if member == stand_in { Value::NONE } else { member };
            }
        }
        Ok(())
    }

    /// Reads from `{` to `}`.
    pub(super) fn function_body(&mut self, symbol: Symbol, params: Vec<Parameter<'a>>, result: Ty) -> Result<Function> {
        self.cursor.expect(b'{')?;
        self.body.clear();
        self.body.function = Function::new(self.target.operations);
        // A line makes little more than one value, and seldom has under 32 bytes.
        let ahead = self.cursor.rest();
        let length = memchr::memmem::find(ahead, b"define").or_else(|| memchr::memmem::find(ahead, b"\n}"));
        self.body.function.reserve(length.unwrap_or(0) / 32 + 16);
        (self.body.symbol, self.body.result, self.body.open) = (symbol, result, true);
        for (parameter, index) in params.into_iter().zip(0..) {
            self.argument(parameter, index)?;
        }
        loop {
            self.block()?;
            while self.cursor.eat_word("uselistorder") {
                self.skip_use_list_order()?;
            }
            if self.cursor.eat(b'}') {
                break;
            }
        }
        for (name, at) in std::mem::take(&mut self.body.early) {
            if self.body.entry(&name).state != State::Defined {
                return Err(Error::new(at, format!("%{name} is not defined")));
            }
        }
        self.room = self.room.saturating_sub(self.body.function.weight());
        self.finish_function()?;
        self.body.clear();
        self.body.open = false;
        Ok(std::mem::take(&mut self.body.function))
    }

    fn argument(&mut self, Parameter { ty, attributes, name }: Parameter<'a>, param: u32) -> Result<()> {
        let value = self.by_members(ty, |this, ty, offset| {
            let function = &mut this.body.function;
            let index = function.arguments.len() as u64;
            let value = function.create(Op::ARGUMENT, ty, &[], Flags::empty(), index, this.source);
            function.assume(value, attributes.known(ty));
            function.arguments.push(Argument {
                value,
                param,
                offset,
                bits: ty.bits(),
                extension: attributes.extension,
            });
            value
        })?;
        self.define_value(name, ty, value)
    }

    fn block(&mut self) -> Result<()> {
        self.source = self.cursor.offset();
        let mut label = None;
        if self.cursor.at_label() {
            label = Some(self.cursor.name(0)?);
            self.cursor.expect(b':')?;
        }
        let name = self.body.name_or_next(label);
        let earlier = *self.body.entry(&name);
        let block = if earlier.state == State::Used { Block(earlier.id) } else { self.body.function.add_block() };
        self.define(&name, Ty::Opaque, block.0)?;
        self.body.block = block;
        self.body.order.push(block);
        loop {
            let ended = self.line()?;
            self.check_room()?;
            if ended {
                break;
            }
        }
        self.body.function[block].insts = self.body.insts.clone();
        self.body.insts.clear();
        Ok(())
    }

    #[inline]
    pub(super) fn check_room(&self) -> Result<()> {
        if self.body.function.weight() + self.body.members.len() / 16 > self.room {
            return Err(self.out_of_room());
        }
        Ok(())
    }

    #[cold]
    pub(super) fn out_of_room(&self) -> Error {
        self.error_here(format!("splitting aggregates adds over {MOST_GROWTH} instructions"))
    }

    /// Reads an instruction with its name and its metadata, and says whether it ends the block.
    #[inline]
    fn line(&mut self) -> Result<bool> {
        while self.cursor.eat(b'#') {
            if !self.cursor.peek_word().starts_with(b"dbg_") {
                return Err(self.cursor.expected("a debug record"));
            }
            self.cursor.word();
            self.cursor.skip_brackets()?;
        }
        self.source = self.cursor.offset();
        let mut name = None;
        if self.cursor.peek() == b'%' {
            name = Some(self.cursor.name(1)?);
            self.cursor.expect(b'=')?;
        }
        let first = self.body.insts.len();
        let (ty, value) = self.instruction()?;
        while self.cursor.eat(b',') {
            self.attachment(first)?;
        }
        match (ty, name) {
            (Ty::Plain(Type::VOID), None) => {
                let last = self.body.insts.last().map(|&last| self.body.function[last].op);
                Ok(matches!(last, Some(Op::BR | Op::BR_IF | Op::RET | Op::UNREACHABLE)))
            }
            (Ty::Plain(Type::VOID), Some(name)) => Err(self.error_here(format!("there is no result to call %{name}"))),
            (Ty::Aggregate(_), name) => {
                let name = self.body.name_or_next(name);
                self.body.aggregates.insert(name.clone(), (self.body.block, self.source));
                self.define_value(Some(name), ty, value).map(|()| false)
            }
            (_, name) => self.define_value(name, ty, value).map(|()| false),
        }
    }
}
