//! Recording errors, and keeping quiet about those that only follow from an earlier one.

use annotate_snippets::Level;

use super::Evaluator;
use crate::error::Diagnostic;
use crate::output::text;
use crate::store::{Op, RecordId, Shape, Ty, Val};
use crate::syntax::Span;
use crate::{Error, limits};

/// Ends the evaluation of a statement. Its errors are those of the report from this index on, and may be none.
#[derive(Clone, Copy)]
pub struct Stop(u32);

#[derive(Default)]
pub struct Report {
    errors: Vec<Diagnostic>,
    notes: Vec<String>,
    /// Parts of the names that failed statements would have defined.
    lost: Vec<String>,
    /// A limit on the whole description has been reported.
    pub is_exhausted: bool,
}

impl Report {
    pub fn add(&mut self, error: Diagnostic) -> Stop {
        let stop = self.silent();
        self.errors.push(error);
        stop
    }

    pub fn silent(&self) -> Stop {
        Stop(self.errors.len() as u32)
    }

    pub fn is_full(&self) -> bool {
        self.is_exhausted || self.errors.len() >= limits::ERRORS
    }

    /// Notes that names which contain `part` may be missing through an error that is already reported.
    pub fn lose(&mut self, part: &str) {
        self.lost.push(part.to_string());
    }

    pub fn errors_of(&mut self, stop: Stop) -> &mut [Diagnostic] {
        &mut self.errors[stop.0 as usize..]
    }

    pub fn finish(mut self) -> Result<Vec<String>, Error> {
        if self.errors.len() >= limits::ERRORS {
            self.errors.truncate(limits::ERRORS);
            self.errors[limits::ERRORS - 1].note(format!("stopped after {} errors", limits::ERRORS));
        }
        if self.errors.is_empty() { Ok(self.notes) } else { Err(Error { diagnostics: self.errors, notes: self.notes }) }
    }
}

impl Evaluator<'_> {
    /// Keeps a note or a warning. Laying one out takes about a step for each byte.
    pub(super) fn note(&mut self, level: Level<'_>, note: Diagnostic) -> Result<(), Stop> {
        let text = note.render(level);
        self.spend(text.len(), 0).map(|()| self.report.notes.push(text))
    }

    pub(super) fn show(&self, value: Val) -> String {
        text::brief(&self.store, value)
    }

    pub(super) fn show_type(&self, ty: Ty) -> String {
        text::brief_type(&self.store, ty)
    }

    pub(super) fn show_record(&self, record: RecordId) -> String {
        text::brief_name(&self.store, record)
    }

    /// "`1` of type `int`"
    pub(super) fn show_typed(&self, value: Val) -> String {
        match self.store.ty(value) {
            Ty::NONE => "`?`".to_string(),
            ty => format!("`{}` of type `{}`", self.show(value), self.show_type(ty)),
        }
    }

    /// A span that starts at 0 is unknown, since no value can stand there.
    pub(super) fn diagnostic(&self, span: Span, message: String) -> Diagnostic {
        Diagnostic::new(message).at(self.sources, if span.start == 0 { self.statement } else { span })
    }

    #[cold]
    pub(super) fn fail(&mut self, span: Span, message: impl Into<String>) -> Stop {
        let error = self.diagnostic(span, message.into());
        self.report.add(error)
    }

    /// Adds a second place to the errors of `stop`.
    #[cold]
    pub(super) fn label(&mut self, stop: Stop, span: Span, text: impl Into<String>) -> Stop {
        let text = text.into();
        self.report.errors_of(stop).iter_mut().for_each(|error| error.label(self.sources, span, text.clone()));
        stop
    }

    #[cold]
    pub(super) fn help(&mut self, stop: Stop, text: impl Into<String>) -> Stop {
        let text = text.into();
        self.report.errors_of(stop).iter_mut().for_each(|error| error.help(text.clone()));
        stop
    }

    /// Says which record the errors of `stop` arose in, and which `defm`s led to it.
    #[cold]
    pub(super) fn within(&mut self, stop: Stop, record: RecordId) -> Stop {
        let mut spans: Vec<Span> = self.store.records.spans(record).collect();
        let name = self.store.as_text(self.store.records[record].name);
        let text = name.map_or("in this def".to_string(), |_| format!("in `{}`", self.show_record(record)));
        self.label(stop, spans.pop().unwrap_or(self.statement), text);
        spans.into_iter().rev().fold(stop, |stop, span| self.label(stop, span, "expanded from here"))
    }

    #[cold]
    pub(super) fn mismatch(&mut self, span: Span, expected: &str, found: Val) -> Stop {
        self.fail(span, format!("expected {expected}, found {}", self.show_typed(found)))
    }

    #[cold]
    pub(super) fn wrong_type(&mut self, span: Span, expected: Ty, found: Val) -> Stop {
        self.mismatch(span, &format!("a value of type `{}`", self.show_type(expected)), found)
    }

    /// Reports that there is no `what` called `name`, unless a failed statement might have defined it.
    #[cold]
    pub(super) fn unknown(&mut self, span: Span, what: &str, name: Val, candidates: Vec<Val>) -> Stop {
        if self.is_lost(name) {
            return self.report.silent();
        }
        self.misspelt(span, format!("there is no {what} called `{}`", self.store.text(name)), name, candidates)
    }

    pub(super) fn is_lost(&self, name: Val) -> bool {
        self.report.lost.iter().any(|part| self.store.text(name).contains(part))
    }

    #[cold]
    pub(super) fn misspelt(&mut self, span: Span, message: String, name: Val, candidates: Vec<Val>) -> Stop {
        let mut error = self.diagnostic(span, message);
        error.suggest(self.store.text(name), candidates.into_iter().map(|candidate| self.store.text(candidate)));
        self.report.add(error)
    }

    #[cold]
    pub(super) fn no_such_field(&mut self, span: Span, record: RecordId, name: Val) -> Stop {
        let candidates = self.store.fields(record).iter().map(|field| field.name).collect();
        let is_named = self.store.as_text(self.store.records[record].name).is_some();
        let owner = if is_named { format!("`{}`", self.show_record(record)) } else { "the record".to_string() };
        self.misspelt(span, format!("{owner} has no field `{}`", self.store.text(name)), name, candidates)
    }

    /// Reports a field of a complete def that still holds an expression, and finds what holds it up.
    #[cold]
    pub(super) fn unresolved(&mut self, record: RecordId, what: &str, value: Val) -> Stop {
        let (mut blocked, mut written_at) = (value, 0);
        loop {
            let node = self.store.node(blocked);
            written_at = if node.written_at == 0 { written_at } else { node.written_at };
            let children = self.store.children(blocked).iter().copied();
            let mut unknown = children.filter(|&child| !self.store.node(child).is_concrete);
            let is_reference = |bit| node.op == Op::Bits && self.is_field_reference(record, bit);
            match unknown.clone().find(|&child| !is_reference(child)).or(unknown.next()) {
                Some(child) if !matches!(node.op, Op::Foreach | Op::Filter | Op::Foldl) || child.is_open() => {
                    blocked = child
                }
                _ => break,
            }
        }
        let cause = self.why_blocked(record, blocked);
        let span = if written_at == 0 {
            self.store.records.spans(record).last().unwrap_or(self.statement)
        } else {
            Span::at(written_at)
        };
        let stop = self.fail(span, format!("cannot evaluate {what}: {cause}"));
        self.within(stop, record)
    }

    fn why_blocked(&self, record: RecordId, value: Val) -> String {
        let node = self.store.node(value);
        let [a, b, _] = node.operands;
        match (node.op, self.store.types.shape(node.ty)) {
            (Op::Variable, _) => {
                match self.store.find_slot(record, a).map(|slot| self.store.records[record].values[slot]) {
                    Some(Val::UNSET) => format!("the field `{}` is unset", self.store.text(a)),
                    Some(_) => format!("the field `{}` depends on itself", self.store.text(a)),
                    None => format!("`{}` has no value here", self.store.text(a)),
                }
            }
            (Op::Cast, Shape::Bit | Shape::Bits(_)) if self.store.as_int(a).is_some() => {
                format!("{} does not fit in `{}`", self.show(a), self.show_type(node.ty))
            }
            (Op::Cast, _) => format!("`{}` cannot become a `{}`", self.show(a), self.show_type(node.ty)),
            (Op::Element | Op::Slice, _) if self.store.op(a) == Op::List => {
                format!("index {} is outside a list of length {}", self.show(b), self.store.items(a).len())
            }
            (Op::MakeDag, _) if self.store.op(b) == Op::List => "the lists of `!dag` differ in length".to_string(),
            (Op::Field, _) if a != Val::UNSET => format!("`{}` is not fully known", self.show(value)),
            _ => format!("`{}` has no value", self.show(value)),
        }
    }
}
