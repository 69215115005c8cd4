//! Statements, and the blocks that some of them open.
//!
//! An error in one statement is recorded, and evaluation goes on with the next. A syntax error
//! leaves the nesting of blocks in doubt, so after one the rest is only parsed.

use super::expand::{Entry, Loop};
use super::expression::Indices;
use super::scope::Owner;
use super::{Evaluator, Result};
use crate::limits;
use crate::store::{Check, Name, Op, Ty, Val};
use crate::syntax::{Item, Rule, Siblings, Span, Syntax};

/// One binding of an enclosing `let ... in`.
pub struct Let {
    pub name: Name,
    pub name_span: Span,
    pub bits: Indices,
    pub value: Val,
    pub value_span: Span,
}

/// A `defset` that is open.
pub struct Defset {
    pub element: Ty,
    pub span: Span,
    pub defs: Vec<Val>,
}

/// Whether statements are evaluated. The body of a faulty head is only parsed.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    Evaluate,
    Skip,
}

impl Run {
    fn when(is_sound: bool) -> Run {
        if is_sound { Run::Evaluate } else { Run::Skip }
    }
}

/// The structure of the file is lost, or there are enough errors.
struct Abort;

type Flow<T = ()> = std::result::Result<T, Abort>;

impl Evaluator<'_> {
    pub(super) fn file(&mut self) {
        let mut is_intact = true;
        while !self.parser.is_at_end() && !self.report.is_full() {
            is_intact = self.item().is_ok_and(|item| is_intact && self.statement(item.root(), Run::Evaluate).is_ok());
        }
    }

    fn item(&mut self) -> Flow<Item> {
        if self.report.is_full() {
            return Err(Abort);
        }
        self.parser.item().map_err(|error| {
            self.report.add(*error);
            Abort
        })
    }

    fn abort(&mut self, span: Span, message: impl Into<String>) -> Abort {
        self.statement = span;
        self.fail(span, message);
        Abort
    }

    /// Evaluates part of a statement, unless `run` says not to. If that fails, what it defines is lost.
    fn attempt<T>(&mut self, syntax: Syntax, run: Run, work: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        self.statement = Span::at(syntax.span.start);
        let result =
            if run == Run::Evaluate { self.check_placement(syntax).and_then(|()| work(self)).ok() } else { None };
        if result.is_none() {
            self.operands.clear();
            self.lose_names(syntax);
        }
        result
    }

    fn lose_names(&mut self, syntax: Syntax) {
        let mut parts = syntax.children;
        parts.take_if(Rule::type_name);
        let name = match syntax.rule {
            Rule::def | Rule::defm if self.multiclass.is_none() => {
                parts.take_if(Rule::object_name).map(|name| self.source(name.span))
            }
            Rule::class | Rule::multiclass | Rule::defvar | Rule::deftype | Rule::defset => {
                Some(self.source(parts.take().span))
            }
            _ => None,
        };
        // A computed name could be anything.
        let is_plain = |name: &str| self.loop_bodies.is_empty() && !name.contains(['#', '"', '!']);
        if let Some(name) = name {
            self.report.lose(if is_plain(name) || syntax.rule == Rule::defvar { name } else { "" });
        }
        if let Some(multiclass) = self.multiclass {
            let name = self.multiclasses[multiclass].signature.name;
            self.multiclass_names.remove(&name);
            self.report.lose(self.store.text(name));
        }
    }

    fn check_placement(&mut self, syntax: Syntax) -> Result<()> {
        let in_loop = !self.loop_bodies.is_empty();
        let place = match syntax.rule {
            Rule::class | Rule::multiclass | Rule::defset if self.multiclass.is_some() => "a multiclass",
            Rule::deftype if self.multiclass.is_some() && !in_loop => "a multiclass",
            Rule::class | Rule::multiclass if in_loop => "a `foreach` or an `if`",
            _ => return Ok(()),
        };
        let keyword = self.source(syntax.span).split(' ').next().unwrap_or_default();
        Err(self.fail(self.statement, format!("a `{keyword}` cannot be inside {place}")))
    }

    fn statement(&mut self, syntax: Syntax, run: Run) -> Flow {
        let keyword = Span::at(syntax.span.start);
        let simple: fn(&mut Self, Syntax) -> Result<()> = match syntax.rule {
            Rule::def => Self::def,
            Rule::defm => Self::defm,
            Rule::class => Self::class,
            Rule::defvar => Self::defvar,
            Rule::deftype => Self::deftype,
            Rule::assert | Rule::dump => {
                |this, syntax| this.check(syntax).and_then(|check| this.emit(Entry::Check(check)))
            }
            Rule::open => return Err(self.abort(keyword, "expected a statement, found `{`")),
            Rule::close => return Err(self.abort(keyword, "expected a statement, found `}`")),
            Rule::otherwise => return Err(self.abort(keyword, "this `else` follows no `if`")),
            _ => return self.compound_statement(syntax, run),
        };
        self.attempt(syntax, run, |this| simple(this, syntax));
        Ok(())
    }

    fn compound_statement(&mut self, syntax: Syntax, run: Run) -> Flow {
        if self.nesting >= limits::NESTING {
            return Err(self.abort(
                Span::at(syntax.span.start),
                format!("statements are nested more than {} deep", limits::NESTING),
            ));
        }
        self.nesting += 1;
        let flow = match syntax.rule {
            Rule::let_in => self.let_in(syntax, run),
            Rule::foreach => self.foreach(syntax, run),
            Rule::if_then => self.if_then(syntax, run),
            Rule::defset => self.defset(syntax, run),
            _ => self.multiclass(syntax, run),
        };
        self.nesting -= 1;
        flow
    }

    /// The statements up to the `}` that matches the last character of `opener`. Says whether there were any.
    fn block(&mut self, opener: Span, run: Run) -> Flow<bool> {
        let mut has_statements = false;
        loop {
            if self.parser.is_at_end() {
                return Err(self.abort(Span::at(opener.end - 1), "this `{` is never closed"));
            }
            let item = self.item()?;
            if item.root().rule == Rule::close {
                return Ok(has_statements);
            }
            self.statement(item.root(), run)?;
            has_statements = true;
        }
    }

    /// One statement, or a block. Only a block has a scope of its own, unless `owner` gives one.
    fn body_of(&mut self, head: Syntax, owner: Option<Owner>, run: Run) -> Flow {
        if self.parser.is_at_end() {
            return Err(self.abort(head.span, "expected a statement or a block after this, found the end of the file"));
        }
        let item = self.item()?;
        match (item.root(), owner) {
            (open, _) if open.rule == Rule::open => {
                self.in_scope(owner.unwrap_or(Owner::Block), |this| this.block(open.span, run).map(drop))
            }
            (statement, Some(owner)) => self.in_scope(owner, |this| this.statement(statement, run)),
            (statement, None) => self.statement(statement, run),
        }
    }

    fn let_in(&mut self, syntax: Syntax, run: Run) -> Flow {
        let (outer, mut bindings) = (self.lets.len(), syntax.children);
        let bound = self.attempt(syntax, run, |this| {
            while !bindings.is_empty() {
                let mut parts = bindings.take().children;
                let word = parts.take();
                let name = this.name(word)?;
                let bits =
                    parts.take_if(Rule::angle_range).map_or(Ok(Indices::new()), |range| this.bit_indices(range))?;
                let (value, value_span) = this.value(&mut parts, None)?;
                this.lets.push(Let { name, name_span: word.span, bits, value, value_span });
            }
            Ok(())
        });
        self.body_of(syntax, None, Run::when(bound.is_some()))?;
        self.lets.truncate(outer);
        Ok(())
    }

    fn foreach(&mut self, syntax: Syntax, run: Run) -> Flow {
        let mut parts = syntax.children;
        let word = parts.take();
        let Some((name, list)) = self.attempt(syntax, run, |this| Ok((this.name(word)?, this.loop_values(parts)?)))
        else {
            return self.body_of(syntax, Some(Owner::Block), Run::Skip);
        };
        let variable = self.store.variable(name, self.store.types.element(self.store.ty(list)).unwrap_or(Ty::INT));
        self.loop_body(
            syntax,
            Owner::Loop(name, variable),
            Loop { span: word.span, variable: Some(name), list, body: Vec::new() },
        )
    }

    fn loop_values(&mut self, mut parts: Siblings) -> Result<Val> {
        let mut numbers = Indices::new();
        if let Some(ranges) = parts.take_if(Rule::bit_range) {
            numbers = self.ranges(ranges.children)?;
        } else {
            let (first, span) = self.value(&mut parts, None)?;
            match self.store.ty(first) {
                ty if self.store.types.element(ty).is_some() && parts.is_empty() => return Ok(first),
                Ty::INT => self.range((first, span), &mut parts, &mut numbers)?,
                _ => return Err(self.mismatch(span, "a list or a range", first)),
            }
        }
        let (start, ints) = (self.operands.len(), self.store.types.list(Ty::INT));
        self.operands.extend(numbers.into_iter().map(|n| self.store.int(n as i64)));
        self.finish_sequence(Op::List, ints, start, 0)
    }

    fn loop_body(&mut self, head: Syntax, owner: Owner, mut statement: Loop) -> Flow {
        self.loop_bodies.push(Vec::new());
        self.body_of(head, Some(owner), Run::Evaluate)?;
        statement.body = self.loop_bodies.pop().unwrap_or_default();
        if self.attempt(head, Run::Evaluate, |this| this.emit(Entry::Loop(statement))).is_none() {
            self.report.lose("");
        }
        Ok(())
    }

    fn if_then(&mut self, syntax: Syntax, run: Run) -> Flow {
        let condition = self.attempt(syntax, run, |this| this.value(&mut { syntax.children }, None));
        self.branch(syntax, condition, true)?;
        if self.parser.is_at_else() {
            let item = self.item()?;
            self.branch(item.root(), condition, false)?;
        }
        Ok(())
    }

    fn branch(&mut self, head: Syntax, condition: Option<(Val, Span)>, runs_if: bool) -> Flow {
        let ty = self.store.types.list(Ty::BIT);
        let [once, never] = [&[Val::TRUE][..], &[]].map(|items| self.store.sequence(Op::List, ty, items, 0));
        let [then, otherwise] = if runs_if { [once, never] } else { [never, once] };
        let statement = condition.and_then(|(condition, span)| {
            let list = self
                .attempt(head, Run::Evaluate, |this| this.operate(Op::If, ty, &[condition, then, otherwise], span))?;
            Some(Loop { span, variable: None, list, body: Vec::new() })
        });
        match statement {
            Some(statement) => self.loop_body(head, Owner::Block, statement),
            None => self.body_of(head, Some(Owner::Block), Run::Skip),
        }
    }

    fn defset(&mut self, syntax: Syntax, run: Run) -> Flow {
        let mut parts = syntax.children;
        let (type_name, word) = (parts.take(), parts.take());
        let head = self.attempt(syntax, run, |this| {
            let ty = this.ty(type_name)?;
            let element = this
                .store
                .types
                .element(ty)
                .ok_or_else(|| this.fail(type_name.span, "the type of a defset must be a list"))?;
            let name = this.new_global(word)?;
            this.defsets.push(Defset { element, span: word.span, defs: Vec::new() });
            Ok((name, ty))
        });
        self.block(syntax.span, Run::when(head.is_some()))?;
        if let Some((name, ty)) = head
            && let Some(defset) = self.defsets.pop()
        {
            self.globals.insert(name, self.store.sequence(Op::List, ty, &defset.defs, word.span.start));
        }
        Ok(())
    }

    fn multiclass(&mut self, syntax: Syntax, run: Run) -> Flow {
        let mut parts = syntax.children;
        let word = parts.take();
        let has_body = self.source(syntax.span).ends_with('{');
        let Some(multiclass) = self.attempt(syntax, run, |this| this.declare_multiclass(word)) else {
            return if has_body { self.block(syntax.span, Run::Skip).map(drop) } else { Ok(()) };
        };
        self.in_scope(Owner::Multiclass(multiclass), |this| {
            let is_sound = this.attempt(syntax, run, |this| this.multiclass_head(multiclass, parts)).is_some();
            if !is_sound {
                this.multiclass_names.remove(&this.multiclasses[multiclass].signature.name);
            }
            this.multiclass = Some(multiclass);
            if has_body && !this.block(syntax.span, Run::when(is_sound))? {
                this.fail(word.span, "the body of a multiclass cannot be empty");
            }
            this.multiclass = None;
            Ok(())
        })
    }

    fn new_global(&mut self, word: Syntax) -> Result<Name> {
        let name = self.name(word)?;
        if self.global(name).is_none() {
            return Ok(name);
        }
        let stop = self
            .fail(word.span, format!("`{}` is already the name of a def or a global variable", self.source(word.span)));
        let def = self.store.find_def(name).and_then(|def| self.store.records.spans(def).next());
        Err(def.map_or(stop, |span| self.label(stop, span, "first defined here")))
    }

    pub(super) fn defvar(&mut self, syntax: Syntax) -> Result<()> {
        let mut parts = syntax.children;
        let word = parts.take();
        if self.scopes.is_top_level() {
            let (name, value) = (self.new_global(word)?, self.value(&mut parts, None)?.0);
            self.globals.insert(name, value);
            return Ok(());
        }
        let name = self.name(word)?;
        if self.scopes.innermost_defines(name)
            || self.record.is_some_and(|record| self.store.slot(record, name).is_some())
        {
            return Err(self.fail(
                word.span,
                format!("`{}` is already the name of a field or a variable here", self.source(word.span)),
            ));
        }
        let value = self.value(&mut parts, None)?.0;
        self.scopes.define(name, value);
        Ok(())
    }

    fn deftype(&mut self, syntax: Syntax) -> Result<()> {
        let mut parts = syntax.children;
        let (word, type_name) = (parts.take(), parts.take());
        let name = self.name(word)?;
        if self.type_aliases.contains_key(&name) || self.store.find_class(name).is_some() {
            return Err(self.fail(word.span, format!("`{}` is already the name of a type", self.source(word.span))));
        }
        let ty = self.ty(type_name)?;
        if self.store.types.is_record(ty) {
            return Err(self.fail(type_name.span, "`deftype` cannot give another name to a class"));
        }
        self.type_aliases.insert(name, ty);
        Ok(())
    }

    /// An `assert` or a `dump`.
    pub(super) fn check(&mut self, syntax: Syntax) -> Result<Check> {
        let mut parts = syntax.children;
        let (mut first, span) = self.value(&mut parts, None)?;
        if syntax.rule == Rule::assert {
            return Ok(Check { span, condition: Some(first), message: self.value(&mut parts, None)?.0 });
        }
        if self.store.op(first) == Op::Def {
            first = self.operate(Op::Repr, Ty::STRING, &[first], span)?;
        }
        if self.record.is_none() {
            first = self.with_bindings(&[], None, |this, env| {
                let env = env.finally(this.new_stamp());
                this.rewrite(first, &env)
            })?;
        }
        Ok(Check { span: Span::at(syntax.span.start), condition: None, message: first })
    }
}
