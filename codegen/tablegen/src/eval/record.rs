//! The life of a record: inheriting, setting fields, and being completed as a def.

use annotate_snippets::Level;

use super::rewrite::{Arguments, Env};
use super::{Evaluator, Result, Stop};
use crate::error::Diagnostic;
use crate::limits;
use crate::store::{Check, Field, Name, Op, Parameter, RecordId, Ty, Val};
use crate::syntax::Span;

/// A class, and a value for each of its parameters.
pub struct Base {
    pub class: RecordId,
    pub arguments: Arguments,
    pub span: Span,
}

/// Pairs each parameter with its argument or its default. `given` holds pairs of a value and a position or a name.
pub fn bind_arguments(store: &crate::store::Store, parameters: &[Parameter], given: &[Val]) -> Arguments {
    let mut arguments: Arguments =
        parameters.iter().map(|parameter| (parameter.qualified, parameter.default)).collect();
    for &[value, key] in given.as_chunks::<2>().0 {
        let named = || parameters.iter().position(|parameter| parameter.qualified == key);
        if let Some(position) = store.as_int(key).map(|position| position as usize).or_else(named) {
            arguments[position].1 = value;
        }
    }
    arguments
}

impl Evaluator<'_> {
    /// A name for a record that has none. It stays symbolic, because copies of the record need their own.
    pub(super) fn anonymous_name(&mut self) -> Val {
        let name = self.fresh_name();
        self.store.operation(Op::AnonymousName, Ty::STRING, [name, Val::UNSET, Val::UNSET], 0)
    }

    fn fresh_name(&mut self) -> Name {
        self.anonymous_names += 1;
        self.store.string(&format!("anonymous_{}", self.anonymous_names - 1))
    }

    pub(super) fn inherit(&mut self, record: RecordId, base: &mut Base) -> Result<()> {
        self.check_base(record, base)?;
        self.copy_members(record, base.class, base.span)?;
        let name = match self.store.records.is_class(record) {
            true => self.store.variable(self.store.class(record).signature.name_variable, Ty::STRING),
            false => self.store.records[record].name,
        };
        base.arguments.push((self.store.class(base.class).signature.name_variable, name));
        let result = self.with_bindings(&base.arguments, Some(record), |this, env| this.rewrite_record(record, env));
        base.arguments.pop();
        result.map_err(|stop| {
            self.label(stop, base.span, format!("while inheriting from `{}`", self.show_record(base.class)))
        })?;
        self.store.add_base(record, base.class);
        Ok(())
    }

    fn check_base(&mut self, record: RecordId, base: &Base) -> Result<()> {
        let store = &self.store;
        let is_class = store.records.is_class(record);
        let ancestors = &store.class(base.class).ancestors;
        let fault = if store.derives_from(store.record_type(record), base.class) {
            format!("already derives from `{}`", self.show_record(base.class))
        } else if is_class && (record == base.class || ancestors.contains(&record)) {
            "cannot derive from itself".to_string()
        } else if is_class && store.class(record).ancestors.len() + ancestors.len() >= limits::SUPERCLASSES {
            format!("has more than {} superclasses", limits::SUPERCLASSES)
        } else {
            return Ok(());
        };
        Err(self.fail(base.span, format!("`{}` {fault}", self.show_record(record))))
    }

    fn copy_members(&mut self, record: RecordId, class: RecordId, span: Span) -> Result<()> {
        self.spend_on_copy(class, span.start)?;
        let (source, target) = self.store.records.pair_mut(class, record);
        target.checks.extend_from_slice(&source.checks);
        if target.values.is_empty() {
            (target.layout, target.values) = (source.layout, source.values.clone());
            return Ok(());
        }
        for slot in 0..source.values.len() {
            let (field, value) = (self.store.fields(class)[slot], self.store.records[class].values[slot]);
            self.declare(record, field, value, span)?;
        }
        Ok(())
    }

    /// Adds a field, or gives a new value to the one of that name.
    pub(super) fn declare(&mut self, record: RecordId, field: Field, value: Val, span: Span) -> Result<usize> {
        let Some(slot) = self.store.slot(record, field.name) else {
            return Ok(self.store.add_field(record, field, value));
        };
        let ty = self.store.fields(record)[slot].ty;
        let Some(value) = self.coerce_for_field(value, ty, span.start) else {
            let (name, old, new) = (self.store.text(field.name), self.show_type(ty), self.show_type(field.ty));
            return Err(
                self.fail(span, format!("the field `{name}` has the type `{old}`, and is declared again as `{new}`"))
            );
        };
        self.store.records[record].values[slot] = value;
        Ok(slot)
    }

    /// Sets a field, or some of its `bits`, which are listed from the least significant of `value`.
    pub(super) fn assign(
        &mut self,
        record: RecordId,
        slot: usize,
        bits: &[usize],
        mut value: Val,
        span: Span,
    ) -> Result<()> {
        let (name, node) = (self.store.fields(record)[slot].name, self.store.node(value));
        if !bits.is_empty() {
            value = self.splice_bits(record, slot, bits, value, span)?;
        } else if node.op == Op::Variable && node.operands[0] == name {
            return Err(self.fail(span, format!("the field `{}` cannot be set to itself", self.store.text(name))));
        }
        self.store_field(record, slot, value, span)
    }

    fn splice_bits(&mut self, record: RecordId, slot: usize, bits: &[usize], value: Val, span: Span) -> Result<Val> {
        let (field, old) = (self.store.fields(record)[slot], self.store.records[record].values[slot]);
        let fault = |this: &mut Self, fault: String| {
            this.fail(
                span,
                format!("the field `{}` of type `{}` {fault}", this.store.text(field.name), this.show_type(field.ty)),
            )
        };
        if self.store.op(old) != Op::Bits {
            return Err(fault(self, "has no bits to set".to_string()));
        }
        let ty = self.store.types.bits(bits.len());
        let source = self.coerce(value, ty, span.start).ok_or_else(|| self.wrong_type(span, ty, value))?;
        let mut spliced = smallvec::SmallVec::<[Val; 128]>::from_slice(self.store.items(old));
        let mut is_set = smallvec::SmallVec::<[bool; 128]>::from_elem(false, spliced.len());
        for (index, &bit) in bits.iter().enumerate() {
            match is_set.get(bit) {
                None => return Err(fault(self, format!("has no bit {bit}"))),
                Some(true) => return Err(fault(self, format!("has bit {bit} set twice"))),
                Some(false) => (is_set[bit], spliced[bit]) = (true, self.bit_of(source, index)),
            }
        }
        Ok(self.store.bits(&spliced))
    }

    #[inline]
    fn store_field(&mut self, record: RecordId, slot: usize, value: Val, span: Span) -> Result<()> {
        let field = self.store.fields(record)[slot];
        let value = self
            .coerce_for_field(value, field.ty, span.start)
            .ok_or_else(|| self.wrong_for_field(field, value, span))?;
        self.store.records[record].values[slot] = value;
        Ok(())
    }

    #[cold]
    fn wrong_for_field(&mut self, field: Field, value: Val, span: Span) -> Stop {
        let expected =
            format!("a value of type `{}` for the field `{}`", self.show_type(field.ty), self.store.text(field.name));
        self.mismatch(span, &expected, value)
    }

    pub(super) fn rewrite_record(&mut self, record: RecordId, env: &Env) -> Result<()> {
        self.store.records[record].name = self.rewrite(self.store.records[record].name, env)?;
        let mut slot = 0;
        while let Some(skipped) = self.store.records[record].values[slot..].iter().position(|value| value.is_open()) {
            slot += skipped;
            let old = self.store.records[record].values[slot];
            let new = self.rewrite(old, env)?;
            if new != old {
                self.store_field(record, slot, new, Span::at(self.store.node(old).written_at))?;
            }
            slot += 1;
        }
        for index in 0..self.store.records[record].checks.len() {
            self.store.records[record].checks[index] =
                self.rewrite_check(self.store.records[record].checks[index], env)?;
        }
        Ok(())
    }

    pub(super) fn rewrite_check(&mut self, check: Check, env: &Env) -> Result<Check> {
        let condition = check.condition.map(|condition| self.rewrite(condition, env)).transpose()?;
        Ok(Check { condition, message: self.rewrite(check.message, env)?, ..check })
    }

    /// Makes the def that `Class<...>` stands for.
    pub(super) fn instantiate(&mut self, instance: Val) -> Result<Val> {
        let span = Span::at(self.store.node(instance).written_at);
        if self.instance_depth >= limits::INSTANCE_DEPTH {
            let stop = self.fail(span, format!("class instances are nested more than {} deep", limits::INSTANCE_DEPTH));
            return Err(self.help(stop, "a class that uses itself needs an `!if` that ends the recursion"));
        }
        self.instance_depth += 1;
        let result = self.build_instance(instance, span);
        self.instance_depth -= 1;
        let def = result.map_err(|stop| self.label(stop, span, format!("in `{}`", self.show_instance(instance))))?;
        self.instances.insert(instance, def);
        Ok(def)
    }

    fn show_instance(&self, instance: Val) -> String {
        let arguments: Vec<String> =
            self.store.items(instance).iter().step_by(2).take(8).map(|&value| self.show(value)).collect();
        format!("{}<{}>", self.show_type(self.store.ty(instance)), arguments.join(", "))
    }

    fn build_instance(&mut self, instance: Val, span: Span) -> Result<Val> {
        self.check_record_count(span.start)?;
        let class = self.store.types.classes(self.store.ty(instance))[0];
        let name = self.fresh_name();
        let record = self.store.records.create(name, true, span);
        let arguments =
            bind_arguments(&self.store, &self.store.class(class).signature.parameters, self.store.items(instance));
        self.copy_members(record, class, span)?;
        self.with_bindings(&arguments, Some(record), |this, env| this.rewrite_record(record, env))?;
        self.store.add_base(record, class);
        self.resolve_fields(record, None)?;
        self.store.register(record);
        self.run_checks(record)?;
        Ok(self.store.def(record))
    }

    fn resolve_fields(&mut self, record: RecordId, renamed: Option<(Name, Val)>) -> Result<()> {
        self.with_fields(record, renamed, |this, env| this.rewrite_record(record, env))?;
        self.spend_on_def(record)
    }

    /// Turns a record into a def.
    pub(super) fn complete(&mut self, record: RecordId) -> Result<()> {
        let written = self.store.records[record].name;
        let is_symbolic = self.store.op(written) == Op::AnonymousName;
        let early_name = if is_symbolic { Some(self.store.node(written).operands[0]) } else { self.as_name(written) };
        let mut renamed = None;
        if let Some((name, previous)) = early_name.and_then(|name| Some((name, self.store.find_def(name)?))) {
            if !self.store.records[record].is_anonymous {
                let error = self.redefinition(record, previous);
                return Err(self.report.add(error));
            }
            renamed = Some((name, self.fresh_name()));
        }
        self.resolve_fields(record, renamed).map_err(|stop| self.within(stop, record))?;
        let name = self.store.records[record].name;
        let name = self.as_name(name).ok_or_else(|| self.unresolved(record, "the name of this def", name))?;
        self.store.records[record].name = name;
        let outcome = self
            .check_resolved(record)
            .and_then(|()| self.run_checks(record).map_err(|stop| self.within(stop, record)));
        self.add_to_defsets(record)?;
        match self.store.find_def(name) {
            // LLVM keeps the first def when a name turns out to be taken this late.
            Some(previous) => {
                let warning = self.redefinition(record, previous);
                self.note(Level::WARNING, warning)?;
            }
            None => self.store.register(record),
        }
        outcome
    }

    fn redefinition(&self, record: RecordId, previous: RecordId) -> Diagnostic {
        let message = format!("`{}` is already defined", self.show_record(previous));
        let mut error = Diagnostic::new(message).at_record(self.sources, &self.store, record);
        let first = self.store.records.origin(self.store.records[previous].origin).span;
        if self.store.records.spans(record).next() == Some(first) {
            error.help("this statement makes the same name more than once");
        } else {
            error.label(self.sources, first, "first defined here");
        }
        error
    }

    fn add_to_defsets(&mut self, record: RecordId) -> Result<()> {
        for index in 0..self.defsets.len() {
            let (def, element, span) = (self.store.def(record), self.defsets[index].element, self.defsets[index].span);
            if !self.store.is_subtype(self.store.ty(def), element) {
                let message =
                    format!("`{}` is in a defset of `{}`, and is not one", self.show(def), self.show_type(element));
                let stop = self.report.add(Diagnostic::new(message).at_record(self.sources, &self.store, record));
                return Err(self.label(stop, span, "the defset"));
            }
            self.defsets[index].defs.push(def);
        }
        Ok(())
    }

    /// Whether `bit` is a field of the record or a bit of one, which an encoding may keep.
    pub(super) fn is_field_reference(&self, record: RecordId, bit: Val) -> bool {
        let node = self.store.node(bit);
        let is_field = |whole| {
            self.store.op(whole) == Op::Variable
                && self.store.find_slot(record, self.store.node(whole).operands[0]).is_some()
        };
        node.op == Op::Variable || node.op == Op::BitOf && is_field(node.operands[0])
    }

    fn check_resolved(&mut self, record: RecordId) -> Result<()> {
        let is_concrete = |value: Val| self.store.node(value).is_concrete;
        let is_encoding = |value: Val| {
            self.store.op(value) == Op::Bits
                && self.store.items(value).iter().all(|&bit| is_concrete(bit) || self.is_field_reference(record, bit))
        };
        let mut fields = self.store.fields(record).iter().zip(&self.store.records[record].values);
        match fields.find(|&(field, &value)| !(is_concrete(value) || field.is_lax || is_encoding(value))) {
            Some((field, &value)) => {
                Err(self.unresolved(record, &format!("the field `{}`", self.store.text(field.name)), value))
            }
            None => Ok(()),
        }
    }

    fn run_checks(&mut self, record: RecordId) -> Result<()> {
        let mut failure: Option<Stop> = None;
        for mut check in std::mem::take(&mut self.store.records[record].checks) {
            if check.condition.is_some_and(Val::is_open) || check.message.is_open() {
                check = self.with_fields(record, None, |this, env| this.rewrite_check(check, env))?;
            }
            failure = failure.or(self.run_check(check).err());
        }
        failure.map_or(Ok(()), Err)
    }

    pub(super) fn run_check(&mut self, check: Check) -> Result<()> {
        let message =
            |this: &Self| this.store.as_text(check.message).map_or_else(|| this.show(check.message), str::to_string);
        match check.condition.map(|condition| (condition, self.store.to_int(condition))) {
            Some((_, Some(0))) => {
                self.spend(message(self).len(), check.span.start)?;
                Err(self.fail(check.span, format!("assertion failed: {}", message(self))))
            }
            Some((_, Some(_))) => Ok(()),
            Some((condition, None)) => Err(self.mismatch(check.span, "a known bit, bits or int to assert", condition)),
            None if self.store.as_text(check.message).is_none() => {
                Err(self.mismatch(check.span, "a known string to dump", check.message))
            }
            None => {
                let note = self.diagnostic(check.span, message(self));
                self.note(Level::NOTE, note)
            }
        }
    }
}
