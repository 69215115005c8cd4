//! What names and types mean where they are written.

use super::{Evaluator, Result, Stop};
use crate::limits;
use crate::store::{Name, Op, RecordId, Signature, Ty, Val};
use crate::syntax::{Rule, Span, Syntax};

/// The local scopes, outermost first. At the top level there are none.
#[derive(Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    locals: Vec<(Name, Val)>,
}

#[derive(Clone, Copy)]
struct Scope {
    owner: Owner,
    first_local: usize,
}

/// What a scope gives names to, besides its `defvar`s.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Block,
    Loop(Name, Val),
    Record(RecordId),
    Multiclass(usize),
    /// A `!foreach`, `!filter` or `!foldl`, whose variables are its locals.
    Operator,
}

impl Scopes {
    pub fn is_top_level(&self) -> bool {
        self.scopes.is_empty()
    }

    pub fn define(&mut self, name: Name, value: Val) {
        self.locals.push((name, value));
    }

    fn defines_from(&self, scope: Option<&Scope>, name: Name) -> bool {
        scope.is_some_and(|scope| self.locals[scope.first_local..].iter().any(|local| local.0 == name))
    }

    pub fn innermost_defines(&self, name: Name) -> bool {
        self.defines_from(self.scopes.last(), name)
    }

    pub fn an_operator_binds(&self, name: Name) -> bool {
        self.defines_from(self.scopes.iter().find(|scope| scope.owner == Owner::Operator), name)
    }
}

impl Evaluator<'_> {
    pub(super) fn in_scope<T>(&mut self, owner: Owner, work: impl FnOnce(&mut Self) -> T) -> T {
        let first_local = self.scopes.locals.len();
        self.scopes.scopes.push(Scope { owner, first_local });
        let result = work(self);
        self.scopes.scopes.pop();
        self.scopes.locals.truncate(first_local);
        result
    }

    /// Interns an identifier.
    pub(super) fn name(&mut self, syntax: Syntax) -> Result<Name> {
        let name = self.store.string(self.source(syntax.span));
        if self.is_keyword(name) {
            return Err(self.fail(
                syntax.span,
                format!("expected a name, found the reserved word `{}`", self.source(syntax.span)),
            ));
        }
        Ok(name)
    }

    pub(super) fn is_keyword(&self, name: Name) -> bool {
        name <= self.keywords[self.keywords.len() - 1]
    }

    fn signature_of(&self, owner: Owner) -> Option<&Signature> {
        match owner {
            Owner::Record(record) if self.store.records.is_class(record) => Some(&self.store.class(record).signature),
            Owner::Multiclass(multiclass) => Some(&self.multiclasses[multiclass].signature),
            _ => None,
        }
    }

    /// A `defvar`, loop variable, field or parameter in scope.
    pub(super) fn local(&mut self, name: Name) -> Option<Val> {
        let mut end = self.scopes.locals.len();
        for depth in (0..self.scopes.scopes.len()).rev() {
            let Scope { owner, first_local } = self.scopes.scopes[depth];
            if let Some(local) = self.scopes.locals[first_local..end].iter().find(|local| local.0 == name) {
                return Some(local.1);
            }
            end = first_local;
            match owner {
                Owner::Loop(variable, value) if variable == name => return Some(value),
                Owner::Record(record) => {
                    if let Some(slot) = self.store.slot(record, name) {
                        return Some(self.store.variable(name, self.store.fields(record)[slot].ty));
                    }
                }
                _ => {}
            }
            let Some(signature) = self.signature_of(owner) else { continue };
            if let Some(parameter) = signature.parameters.iter().find(|parameter| parameter.name == name) {
                return Some(self.store.variable(parameter.qualified, parameter.ty));
            } else if name == self.name_word {
                return Some(self.store.variable(signature.name_variable, Ty::STRING));
            }
        }
        None
    }

    pub(super) fn global(&self, name: Name) -> Option<Val> {
        self.store.def_named(name).or_else(|| self.globals.get(&name).copied())
    }

    /// A name that is neither local nor global. It can still be that of the def being written.
    pub(super) fn own_name(&mut self, name: Name, span: Span) -> Result<Val> {
        let is_own =
            |&record: &RecordId| self.store.records[record].name == name && !self.store.records.is_class(record);
        match self.record.filter(is_own) {
            Some(record) => Ok(self.store.operation(
                Op::Cast,
                self.store.record_type(record),
                [name, Val::UNSET, Val::UNSET],
                span.start,
            )),
            None => Err(self.unknown_value(name, span)),
        }
    }

    #[cold]
    fn unknown_value(&mut self, name: Name, span: Span) -> Stop {
        let mut candidates: Vec<Name> = self.store.def_names().chain(self.globals.keys().copied()).collect();
        candidates.extend(self.scopes.locals.iter().map(|local| local.0).chain(self.keywords[..2].iter().copied()));
        for scope in &self.scopes.scopes {
            match scope.owner {
                Owner::Loop(variable, _) => candidates.push(variable),
                Owner::Record(record) => candidates.extend(self.store.fields(record).iter().map(|field| field.name)),
                _ => {}
            }
            let parameters = self.signature_of(scope.owner).into_iter().flat_map(|signature| &signature.parameters);
            candidates.extend(parameters.map(|parameter| parameter.name));
        }
        if self.store.find_class(name).is_some() {
            candidates.clear();
        }
        let stop = self.unknown(span, "def, field or variable", name, candidates);
        match self.store.find_class(name) {
            Some(_) => {
                self.help(stop, format!("`{0}` is a class, and `{0}<>` is an instance of it", self.store.text(name)))
            }
            None if name == self.name_word => self.help(stop, "`NAME` has a value only in a class or a multiclass"),
            None => stop,
        }
    }

    pub(super) fn class_called(&mut self, syntax: Syntax) -> Result<RecordId> {
        let name = self.name(syntax)?;
        self.store.find_class(name).ok_or_else(|| {
            let stop =
                self.unknown(syntax.span, "class", name, self.store.records.class_names.keys().copied().collect());
            if self.multiclass_names.contains_key(&name) {
                self.help(stop, "it is a multiclass, which takes `defm`, ahead of any class");
            } else if self.store.find_def(name).is_some() {
                self.help(stop, "it is a def, and only a class can be inherited from or be a type");
            }
            stop
        })
    }

    pub(super) fn multiclass_called(&mut self, syntax: Syntax) -> Result<usize> {
        let name = self.name(syntax)?;
        self.multiclass_names.get(&name).copied().ok_or_else(|| {
            let stop = self.unknown(syntax.span, "multiclass", name, self.multiclass_names.keys().copied().collect());
            self.store.find_class(name).map_or(stop, |_| self.help(stop, "it is a class, which takes `def`"))
        })
    }

    pub(super) fn ty(&mut self, syntax: Syntax) -> Result<Ty> {
        let mut parts = syntax.children;
        let head = parts.take();
        let argument = (!parts.is_empty()).then(|| parts.take());
        match (self.source(head.span), argument) {
            ("bit", None) => Ok(Ty::BIT),
            ("int", None) => Ok(Ty::INT),
            ("string" | "code", None) => Ok(Ty::STRING),
            ("dag", None) => Ok(Ty::DAG),
            ("bits", Some(width)) if width.rule == Rule::integer && !self.source(width.span).starts_with("0b") => {
                match usize::try_from(self.number(width)?) {
                    Ok(width) if width <= limits::BITS_WIDTH => Ok(self.store.types.bits(width)),
                    _ => {
                        Err(self
                            .fail(width.span, format!("the width of `bits` must be from 0 to {}", limits::BITS_WIDTH)))
                    }
                }
            }
            ("bits", _) => Err(self.fail(syntax.span, "`bits` takes a number as its width, as in `bits<8>`")),
            ("list", Some(element)) if element.rule == Rule::type_name => {
                let element = self.ty(element)?;
                Ok(self.store.types.list(element))
            }
            ("list", _) => Err(self.fail(syntax.span, "`list` takes the type of its elements, as in `list<int>`")),
            (word, Some(_)) => Err(self.fail(syntax.span, format!("`{word}` takes no `<...>` as a type"))),
            (_, None) => self.named_type(head),
        }
    }

    fn named_type(&mut self, syntax: Syntax) -> Result<Ty> {
        let name = self.name(syntax)?;
        let class = self.store.find_class(name).map(|class| self.store.class(class).ty);
        class.or_else(|| self.type_aliases.get(&name).copied()).ok_or_else(|| {
            let names =
                self.store.records.class_names.keys().chain(self.type_aliases.keys()).chain(&self.keywords[2..9]);
            self.unknown(syntax.span, "type", name, names.copied().collect())
        })
    }
}
