//! `class`, `def`, `defm` and the head of a `multiclass`.

use super::expand::{Entry, Expansion, Multiclass, for_each_record};
use super::expression::{Indices, Mode};
use super::record::{Base, bind_arguments};
use super::rewrite::Arguments;
use super::scope::Owner;
use super::{Evaluator, Result};
use crate::store::{Field, Name, Op, Origin, Parameter, RecordId, Shape, Signature, Ty, Val};
use crate::syntax::{Rule, Siblings, Span, Syntax};

/// Something that takes template arguments.
#[derive(Clone, Copy)]
pub enum Template {
    Class(RecordId),
    Multiclass(usize),
    /// A multiclass that another inherits from. LLVM neither checks nor converts these arguments.
    BaseMulticlass(usize),
}

impl Evaluator<'_> {
    fn signature(&self, template: Template) -> &Signature {
        match template {
            Template::Class(class) => &self.store.class(class).signature,
            Template::Multiclass(multiclass) | Template::BaseMulticlass(multiclass) => {
                &self.multiclasses[multiclass].signature
            }
        }
    }

    fn parameters_mut(&mut self, template: Template) -> &mut Vec<Parameter> {
        match template {
            Template::Class(class) => &mut self.store.class_mut(class).signature.parameters,
            Template::Multiclass(multiclass) | Template::BaseMulticlass(multiclass) => {
                &mut self.multiclasses[multiclass].signature.parameters
            }
        }
    }

    fn qualify(&mut self, owner: Name, is_multiclass: bool, name: Name) -> Name {
        self.buffer.clear();
        self.buffer.extend([self.store.text(owner), if is_multiclass { "::" } else { ":" }, self.store.text(name)]);
        self.store.string(&self.buffer)
    }

    fn new_signature(&mut self, name: Name, span: Span, is_multiclass: bool) -> Signature {
        Signature {
            name,
            span,
            parameters: Vec::new(),
            name_variable: self.qualify(name, is_multiclass, self.name_word),
        }
    }

    pub(super) fn class(&mut self, syntax: Syntax) -> Result<()> {
        let mut parts = syntax.children;
        let word = parts.take();
        let name = self.name(word)?;
        if self.type_aliases.contains_key(&name) {
            return Err(self.fail(word.span, format!("`{}` is already the name of a type", self.source(word.span))));
        }
        let declared = self.store.find_class(name);
        let class = match declared {
            Some(class) => self.reopen(class, word.span)?,
            None => {
                let signature = self.new_signature(name, word.span, false);
                self.store.create_class(signature)
            }
        };
        let result = self.in_record(class, |this| {
            parts
                .take_if(Rule::parameters)
                .map_or(Ok(()), |parameters| this.parameters(Template::Class(class), parameters))?;
            this.record_body(class, parts)
        });
        if declared.is_some() {
            self.store.update_heirs(class);
        }
        if result.is_err() {
            self.store.records.class_names.remove(&name);
        }
        result
    }

    /// A class with nothing in it is a forward declaration, and can be defined again.
    fn reopen(&mut self, class: RecordId, span: Span) -> Result<RecordId> {
        let signature = &self.store.class(class).signature;
        if !(signature.parameters.is_empty()
            && self.store.fields(class).is_empty()
            && self.store.bases(class).is_empty())
        {
            let first = signature.span;
            let stop = self.fail(span, format!("the class `{}` is already defined", self.source(span)));
            return Err(self.label(stop, first, "first defined here"));
        }
        self.store.class_mut(class).signature.span = span;
        self.store.records[class].origin = self.store.records.add_origin(Origin { span, inner: None });
        Ok(class)
    }

    fn in_record(&mut self, record: RecordId, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.record = Some(record);
        let result = self.in_scope(Owner::Record(record), work);
        self.record = None;
        result
    }

    /// The type and the name of a field or a parameter.
    fn declared(&mut self, parts: &mut Siblings) -> Result<(Field, Span)> {
        let is_lax = parts.take_if(Rule::lax).is_some();
        let (ty, word) = (self.ty(parts.take())?, parts.take());
        let name = self.name(word)?;
        if name == self.name_word {
            return Err(self.fail(word.span, "`NAME` is reserved for the name of the record"));
        }
        Ok((Field { name, ty, is_lax }, word.span))
    }

    fn unset(&mut self, ty: Ty) -> Val {
        self.coerce_for_field(Val::UNSET, ty, 0).unwrap_or(Val::UNSET)
    }

    fn parameters(&mut self, template: Template, mut syntax: Syntax) -> Result<()> {
        while !syntax.children.is_empty() {
            let mut parts = syntax.children.take().children;
            let (Field { name, ty, .. }, span) = self.declared(&mut parts)?;
            if let Some(&first) = self.signature(template).parameters.iter().find(|parameter| parameter.name == name) {
                let stop = self.fail(span, format!("there is already a parameter called `{}`", self.source(span)));
                return Err(self.label(stop, first.span, "first declared here"));
            }
            let (value, value_span) =
                if parts.is_empty() { (Val::UNSET, span) } else { self.value(&mut parts, Some(ty))? };
            let default = self
                .coerce_for_field(value, ty, value_span.start)
                .ok_or_else(|| self.wrong_type(value_span, ty, value))?;
            let qualified =
                self.qualify(self.signature(template).name, matches!(template, Template::Multiclass(_)), name);
            self.parameters_mut(template).push(Parameter { name, qualified, ty, default, span });
        }
        Ok(())
    }

    /// Pushes pairs of an argument and its position or name on `operands`, and says where they start.
    pub(super) fn push_arguments(&mut self, template: Template, span: Span, syntax: Option<Syntax>) -> Result<usize> {
        let (start, count) = (self.operands.len(), self.signature(template).parameters.len());
        let mut is_given = smallvec::SmallVec::<[bool; 32]>::from_elem(false, count);
        let (mut parts, mut position, mut has_named) =
            (syntax.map_or_else(Siblings::none, |syntax| syntax.children), 0, false);
        while !parts.is_empty() {
            let (mut after, first) = (parts, { parts }.take());
            let whole = after.skip_value();
            let (index, mut source) = match after.take_if(Rule::named) {
                Some(named) => (self.named_parameter(template, first, whole)?, named.children),
                None if has_named => {
                    return Err(self.fail(whole, "an argument with no name cannot follow one with a name"));
                }
                None if position < count => (position, parts),
                None => {
                    let message = format!(
                        "`{}` takes {count} argument{}, and this is one more",
                        self.source(span),
                        if count == 1 { "" } else { "s" }
                    );
                    let stop = self.fail(whole, message);
                    return Err(self.label(stop, self.signature(template).span, "declared here"));
                }
            };
            has_named |= source.peek_span() != Some(first.span);
            let parameter = self.signature(template).parameters[index];
            if std::mem::replace(&mut is_given[index], true) {
                return Err(
                    self.fail(whole, format!("the argument `{}` is given twice", self.store.text(parameter.name)))
                );
            }
            let value = self.argument(&mut source, template, parameter, has_named)?;
            let key = if has_named { parameter.qualified } else { self.store.int(index as i64) };
            self.operands.extend([value, key]);
            (parts, position) = (after, position + 1);
        }
        let mut parameters = self.signature(template).parameters.iter().zip(is_given);
        if let Some((&missing, _)) =
            parameters.find(|(parameter, is_given)| !is_given && !self.is_fully_set(parameter.default))
        {
            let whole = Span { end: syntax.map_or(span.end, |syntax| syntax.span.end), ..span };
            let stop = self
                .fail(whole, format!("`{}` needs the argument `{}`", self.source(span), self.store.text(missing.name)));
            return Err(self.label(stop, missing.span, "declared here, with no default"));
        }
        Ok(start)
    }

    fn named_parameter(&mut self, template: Template, word: Syntax, whole: Span) -> Result<usize> {
        let name = match word.rule {
            Rule::name if word.span == whole => self.name(word)?,
            Rule::string if word.span == whole => self.store.string(self.source(whole).trim_matches('"')),
            _ => return Err(self.fail(whole, "expected the name of a parameter before `=`")),
        };
        self.signature(template).parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
            let signature = self.signature(template);
            let message = format!("`{}` has no parameter `{}`", self.store.text(signature.name), self.store.text(name));
            self.misspelt(whole, message, name, signature.parameters.iter().map(|parameter| parameter.name).collect())
        })
    }

    fn argument(
        &mut self,
        syntax: &mut Siblings,
        template: Template,
        parameter: Parameter,
        is_named: bool,
    ) -> Result<Val> {
        let (value, span) = self.value(syntax, Some(parameter.ty))?;
        if is_named && value == Val::UNSET {
            return Err(self.fail(span, "an argument with a name cannot be `?`"));
        }
        if let Template::BaseMulticlass(_) = template {
            return Ok(value);
        }
        self.coerce(value, parameter.ty, span.start).ok_or_else(|| {
            let stop = self.wrong_type(span, parameter.ty, value);
            self.label(stop, parameter.span, "for this parameter")
        })
    }

    /// Reads the arguments that follow the name at `span`, and widens `span` over them.
    fn arguments(&mut self, template: Template, span: &mut Span, parts: &mut Siblings) -> Result<Arguments> {
        let syntax = parts.take_if(Rule::arguments);
        let start = self.push_arguments(template, *span, syntax)?;
        span.end = syntax.map_or(span.end, |syntax| syntax.span.end);
        let arguments = bind_arguments(&self.store, &self.signature(template).parameters, &self.operands[start..]);
        self.operands.truncate(start);
        Ok(arguments)
    }

    fn base(&mut self, parts: &mut Siblings) -> Result<Base> {
        let mut word = parts.take();
        let class = self.class_called(word)?;
        Ok(Base { class, arguments: self.arguments(Template::Class(class), &mut word.span, parts)?, span: word.span })
    }

    fn record_body(&mut self, record: RecordId, mut parts: Siblings) -> Result<()> {
        let mut bases = parts.take_if(Rule::bases).map_or_else(Siblings::none, |bases| bases.children);
        while !bases.is_empty() {
            let mut base = self.base(&mut bases)?;
            self.inherit(record, &mut base)?;
        }
        self.apply_lets(record)?;
        let mut outcome = Ok(());
        while !parts.is_empty() {
            let item = parts.take();
            match item.rule {
                // Nothing depends on a `let` by name, so the items after a bad one are still worth checking.
                Rule::binding => outcome = outcome.and(self.binding(record, item)),
                Rule::declaration => self.field(record, item)?,
                Rule::defvar => self.defvar(item)?,
                _ => {
                    let check = self.check(item)?;
                    self.store.records[record].checks.push(check);
                }
            }
        }
        outcome
    }

    fn field(&mut self, record: RecordId, mut syntax: Syntax) -> Result<()> {
        let (field, span) = self.declared(&mut syntax.children)?;
        if self.scopes.innermost_defines(field.name) {
            return Err(self.fail(span, format!("`{}` is already the name of a variable here", self.source(span))));
        }
        let unset = self.unset(field.ty);
        let slot = self.declare(record, field, unset, span)?;
        if syntax.children.is_empty() {
            return Ok(());
        }
        let (value, span) = self.value(&mut syntax.children, Some(field.ty))?;
        self.assign(record, slot, &[], value, span)
    }

    fn binding(&mut self, record: RecordId, syntax: Syntax) -> Result<()> {
        let mut parts = syntax.children;
        let word = parts.take();
        let name = self.name(word)?;
        let slot = self.store.slot(record, name).ok_or_else(|| self.no_such_field(word.span, record, name))?;
        let bits = parts.take_if(Rule::bit_range).map_or(Ok(Indices::new()), |range| self.bit_indices(range))?;
        let mut ty = self.store.fields(record)[slot].ty;
        if !bits.is_empty() && matches!(self.store.types.shape(ty), Shape::Bits(_)) {
            ty = self.store.types.bits(bits.len());
        }
        let (value, span) = self.value(&mut parts, Some(ty))?;
        self.assign(record, slot, &bits, value, span)
    }

    fn apply_lets(&mut self, record: RecordId) -> Result<()> {
        let lets = std::mem::take(&mut self.lets);
        let result = lets.iter().try_for_each(|binding| {
            let slot = self
                .store
                .slot(record, binding.name)
                .ok_or_else(|| self.no_such_field(binding.name_span, record, binding.name))?;
            self.assign(record, slot, &binding.bits, binding.value, binding.value_span)
        });
        self.lets = lets;
        result.map_err(|stop| self.within(stop, record))
    }

    /// The name of a `def` or a `defm` if it has one, and the place that stands for the statement.
    fn object_name(&mut self, statement: Syntax, parts: &mut Siblings) -> Result<(Option<Val>, Span)> {
        let Some(mut syntax) = parts.take_if(Rule::object_name) else {
            return Ok((None, Span::at(statement.span.start)));
        };
        let name = self.value_in(Mode::Name, &mut syntax.children, Some(Ty::STRING))?;
        if name.0 == Val::UNSET && self.multiclass.is_none() {
            return Ok((None, syntax.span));
        }
        let name = self.exactly(name, Ty::STRING)?;
        let mentions_name =
            |multiclass: usize| self.mentions(name, self.multiclasses[multiclass].signature.name_variable);
        Ok((
            Some(if self.multiclass.is_some_and(mentions_name) { name } else { self.prefix_name(name, syntax.span)? }),
            syntax.span,
        ))
    }

    fn mentions(&self, value: Val, variable: Name) -> bool {
        value.is_open()
            && match self.store.op(value) {
                Op::Variable => self.store.node(value).operands[0] == variable,
                _ => self.store.children(value).iter().any(|&child| self.mentions(child, variable)),
            }
    }

    /// In a multiclass, a name starts with that of the `defm`.
    fn prefix_name(&mut self, name: Val, span: Span) -> Result<Val> {
        let Some(multiclass) = self.multiclass else { return Ok(name) };
        let prefix = self.store.variable(self.multiclasses[multiclass].signature.name_variable, Ty::STRING);
        self.operate(Op::StrConcat, Ty::STRING, &[prefix, name], span)
    }

    pub(super) fn def(&mut self, syntax: Syntax) -> Result<()> {
        let mut parts = syntax.children;
        let (name, span) = self.object_name(syntax, &mut parts)?;
        let own_name = name.unwrap_or_else(|| self.anonymous_name());
        let record = self.store.records.create(own_name, name.is_none(), span);
        self.in_record(record, |this| this.record_body(record, parts))?;
        self.emit(Entry::Record(record))
    }

    pub(super) fn defm(&mut self, syntax: Syntax) -> Result<()> {
        let mut parts = syntax.children;
        let (name, span) = match self.object_name(syntax, &mut parts)? {
            (Some(name), span) => (name, span),
            (None, span) => {
                let name = self.anonymous_name();
                (self.prefix_name(name, span)?, span)
            }
        };
        let is_last = self.multiclass.is_none() && self.loop_bodies.is_empty();
        let (mut bases, mut entries) = (parts.take().children, Vec::new());
        self.use_multiclass(&mut bases, name, is_last, Some(span), &mut entries)?;
        while bases.peek_span().is_some_and(|word| !self.is_class_name(word)) {
            self.use_multiclass(&mut bases, name, is_last, Some(span), &mut entries)?;
        }
        while !bases.is_empty() {
            let mut base = self.base(&mut bases)?;
            for_each_record(&entries, &mut |record| {
                self.inherit(record, &mut base).map_err(|stop| self.within(stop, record))
            })?;
        }
        for entry in entries {
            for_each_record(std::slice::from_ref(&entry), &mut |record| self.apply_lets(record))?;
            self.emit(entry).map_err(|stop| self.label(stop, span, "expanded from here"))?;
        }
        Ok(())
    }

    fn is_class_name(&self, word: Span) -> bool {
        self.store.find_name(self.source(word)).is_some_and(|name| self.store.find_class(name).is_some())
    }

    /// Reads the next multiclass of `bases` with its arguments, and copies its entries.
    fn use_multiclass(
        &mut self,
        bases: &mut Siblings,
        name: Val,
        is_last: bool,
        defm: Option<Span>,
        entries: &mut Vec<Entry>,
    ) -> Result<()> {
        let mut word = bases.take();
        let multiclass = self.multiclass_called(word)?;
        let template = defm.map_or(Template::BaseMulticlass(multiclass), |_| Template::Multiclass(multiclass));
        let mut variables = self.arguments(template, &mut word.span, bases)?;
        variables.push((self.multiclasses[multiclass].signature.name_variable, name));
        self.expand_multiclass(multiclass, Expansion { variables, is_last, defm }, entries)
            .map_err(|stop| self.label(stop, defm.unwrap_or(word.span), "expanded from here"))
    }

    pub(super) fn declare_multiclass(&mut self, word: Syntax) -> Result<usize> {
        let name = self.name(word)?;
        if let Some(&first) = self.multiclass_names.get(&name) {
            let stop = self.fail(word.span, format!("the multiclass `{}` is already defined", self.source(word.span)));
            return Err(self.label(stop, self.multiclasses[first].signature.span, "first defined here"));
        }
        let signature = self.new_signature(name, word.span, true);
        self.multiclass_names.insert(name, self.multiclasses.len());
        self.multiclasses.push(Multiclass { signature, entries: Vec::new() });
        Ok(self.multiclasses.len() - 1)
    }

    /// The parameters and the bases of a multiclass.
    pub(super) fn multiclass_head(&mut self, multiclass: usize, mut parts: Siblings) -> Result<()> {
        parts
            .take_if(Rule::parameters)
            .map_or(Ok(()), |parameters| self.parameters(Template::Multiclass(multiclass), parameters))?;
        let mut bases = parts.take_if(Rule::bases).map_or_else(Siblings::none, |bases| bases.children);
        let name = self.store.variable(self.multiclasses[multiclass].signature.name_variable, Ty::STRING);
        let mut entries = Vec::new();
        while !bases.is_empty() {
            self.use_multiclass(&mut bases, name, false, None, &mut entries)?;
        }
        self.multiclasses[multiclass].entries = entries;
        Ok(())
    }
}
