//! Multiclasses and loops: lists of prototypes that are copied with a substitution.

use super::rewrite::{Arguments, Env};
use super::{Evaluator, Result};
use crate::store::{Check, Name, Op, Origin, RecordId, Signature, Val};
use crate::syntax::Span;

/// What a statement in a multiclass or a loop leaves behind.
pub enum Entry {
    Record(RecordId),
    Check(Check),
    Loop(Loop),
}

/// A `foreach`. A branch of an `if` is a loop over one element or none, with no variable.
pub struct Loop {
    pub span: Span,
    pub variable: Option<Name>,
    pub list: Val,
    pub body: Vec<Entry>,
}

pub struct Multiclass {
    pub signature: Signature,
    pub entries: Vec<Entry>,
}

/// One copying of entries.
pub struct Expansion {
    pub variables: Arguments,
    /// Nothing will be substituted after this, so every loop must run now.
    pub is_last: bool,
    /// The `defm` that asked for it.
    pub defm: Option<Span>,
}

/// Where copies go: to a list, or if there is none, straight into effect.
type Sink<'e> = Option<&'e mut Vec<Entry>>;

impl Evaluator<'_> {
    /// Hands the result of a statement to the enclosing loop or multiclass, or puts it into effect.
    pub(super) fn emit(&mut self, entry: Entry) -> Result<()> {
        if let Entry::Record(record) = entry {
            self.store.records[record].values.shrink_to_fit();
        }
        if let Some(body) = self.loop_bodies.last_mut() {
            body.push(entry);
            return Ok(());
        }
        match (entry, self.multiclass) {
            (Entry::Loop(statement), multiclass) => {
                let mut expansion =
                    Expansion { variables: Arguments::new(), is_last: multiclass.is_none(), defm: None };
                let mut copies = Vec::new();
                self.with_bindings(&[], None, |this, env| {
                    this.expand_loop(&statement, env, &mut expansion, multiclass.map(|_| &mut copies))
                })?;
                if let Some(multiclass) = multiclass {
                    self.multiclasses[multiclass].entries.append(&mut copies);
                }
                for_each_record(&statement.body, &mut |record| {
                    self.store.records.release(record);
                    Ok(())
                })
            }
            (entry, Some(multiclass)) => {
                self.multiclasses[multiclass].entries.push(entry);
                Ok(())
            }
            (Entry::Record(record), None) => self.complete(record),
            (Entry::Check(check), None) => self.run_check(check),
        }
    }

    pub(super) fn expand_multiclass(
        &mut self,
        multiclass: usize,
        mut expansion: Expansion,
        copies: &mut Vec<Entry>,
    ) -> Result<()> {
        let entries = std::mem::take(&mut self.multiclasses[multiclass].entries);
        let result = self.expand(&entries, &mut expansion, Some(copies));
        self.multiclasses[multiclass].entries = entries;
        result
    }

    fn expand(&mut self, entries: &[Entry], expansion: &mut Expansion, mut sink: Sink) -> Result<()> {
        self.with_bindings(&expansion.variables.clone(), None, |this, env| {
            // The prototypes share most of their values, so they share one stamp too, until a new def might change a result.
            let mut stamp = this.new_stamp();
            this.spend(entries.len(), 0)?;
            for entry in entries {
                match (entry, sink.as_deref_mut()) {
                    (Entry::Loop(statement), sink) => this.expand_loop(statement, env, expansion, sink)?,
                    (&Entry::Check(check), sink) => {
                        let env = env.renewed(this.new_stamp(), None);
                        let check = this.rewrite_check(check, &env)?;
                        match sink {
                            Some(copies) => copies.push(Entry::Check(check)),
                            None => this.run_check(check)?,
                        }
                    }
                    (&Entry::Record(prototype), sink) => {
                        this.check_record_count(0)?;
                        this.spend_on_copy(prototype, 0)?;
                        let record = this.copy_prototype(prototype, expansion.defm);
                        this.rewrite_record(record, &env.renewed(stamp, Some(record)))
                            .map_err(|stop| this.within(stop, record))?;
                        match sink {
                            Some(copies) => copies.push(Entry::Record(record)),
                            None => this.complete(record)?,
                        }
                    }
                }
                if sink.is_none() {
                    stamp = this.new_stamp();
                }
            }
            Ok(())
        })
    }

    fn copy_prototype(&mut self, prototype: RecordId, defm: Option<Span>) -> RecordId {
        let mut copy = self.store.records[prototype].clone();
        if let Some(span) = defm {
            copy.origin = self.store.records.add_origin(Origin { span, inner: Some(copy.origin) });
        }
        self.store.records.add(copy)
    }

    fn expand_loop(&mut self, statement: &Loop, env: &Env, expansion: &mut Expansion, mut sink: Sink) -> Result<()> {
        let list = self.loop_list(statement, env, expansion.is_last)?;
        if self.store.op(list) != Op::List {
            let Some(copies) = sink.filter(|_| !expansion.is_last) else {
                let (expected, found) = match statement.variable {
                    Some(_) => ("a known list", list),
                    None => (
                        "a known bit, bits or int as the condition",
                        self.store.children(list).first().copied().unwrap_or(list),
                    ),
                };
                return Err(self.mismatch(statement.span, expected, found));
            };
            let mut body = Vec::new();
            self.expand(&statement.body, expansion, Some(&mut body))?;
            copies.push(Entry::Loop(Loop { list, body, ..*statement }));
            return Ok(());
        }
        for position in self.store.node(list).range() {
            let (item, outer) = (self.store.operand_at(position), expansion.variables.len());
            expansion.variables.extend(statement.variable.map(|variable| (variable, item)));
            self.expand(&statement.body, expansion, sink.as_deref_mut()).map_err(|stop| match statement.variable {
                Some(variable) => self.label(
                    stop,
                    statement.span,
                    format!("when `{}` is `{}`", self.store.text(variable), self.show(item)),
                ),
                None => stop,
            })?;
            expansion.variables.truncate(outer);
        }
        Ok(())
    }

    fn loop_list(&mut self, statement: &Loop, env: &Env, is_last: bool) -> Result<Val> {
        let env = env.renewed(self.new_stamp(), None);
        let list = self.rewrite(statement.list, &env)?;
        if !is_last || self.store.op(list) != Op::If {
            return Ok(list);
        }
        // This is the last chance for a condition such as `!exists<T>("name")`.
        let node = self.store.node(list);
        let (ty, at, [condition, then, otherwise]) = (node.ty, node.written_at, node.operands);
        let env = env.finally(self.new_stamp());
        let condition = self.rewrite(condition, &env)?;
        self.apply(Op::If, ty, [condition, then, otherwise], at, env.context)
    }
}

pub fn for_each_record(entries: &[Entry], visit: &mut impl FnMut(RecordId) -> Result<()>) -> Result<()> {
    entries.iter().try_for_each(|entry| match entry {
        Entry::Record(record) => visit(*record),
        Entry::Loop(statement) => for_each_record(&statement.body, visit),
        Entry::Check(_) => Ok(()),
    })
}
