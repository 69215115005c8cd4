//! Literals, names and suffixes. `expected` is the type that the context wants, which types an empty list.

use smallvec::SmallVec;

use super::fold::Context;
use super::{Evaluator, Result};
use crate::limits;
use crate::store::{Op, Shape, Ty, Val};
use crate::syntax::{Rule, Siblings, Span, Syntax, unescape};

/// What an identifier means when it is not a local.
#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// A def or a global variable.
    Value,
    /// Its own spelling, as in the name of a def or after `#`.
    Name,
}

pub type Indices = SmallVec<[usize; 16]>;

impl Evaluator<'_> {
    pub(super) fn context(&self) -> Context {
        Context { record: self.record, is_final: false }
    }

    /// Applies an operator of one, two or three operands where it is written.
    pub(super) fn operate(&mut self, op: Op, ty: Ty, operands: &[Val], span: Span) -> Result<Val> {
        let operands = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(Val::UNSET));
        self.apply(op, ty, operands, span.start, self.context())
    }

    /// Reads the next value with its suffixes.
    pub(super) fn value(&mut self, syntax: &mut Siblings, expected: Option<Ty>) -> Result<(Val, Span)> {
        self.value_in(Mode::Value, syntax, expected)
    }

    pub(super) fn value_in(&mut self, mode: Mode, syntax: &mut Siblings, expected: Option<Ty>) -> Result<(Val, Span)> {
        let first = syntax.take();
        let mut span = first.span;
        let mut value = match (first.rule, syntax.take_if(Rule::arguments)) {
            (_, Some(arguments)) => {
                span.end = arguments.span.end;
                self.instance(first, arguments)?
            }
            (Rule::name, _) => self.identifier(first, mode)?,
            (Rule::string | Rule::code, _) => self.string_literal(first),
            (Rule::integer, _) => self.integer_literal(first)?,
            (Rule::operation, _) => self.operation(first, expected)?,
            (Rule::cond, _) => self.cond(first, expected)?,
            (Rule::dag, _) => self.dag(first)?,
            (Rule::list, _) => self.list(first, expected)?,
            (Rule::bits, _) => self.bits(first)?,
            _ => Val::UNSET,
        };
        while let Some(rule @ (Rule::member | Rule::slice | Rule::bit_range | Rule::hash | Rule::trailing_hash)) =
            syntax.peek()
        {
            if rule == Rule::bit_range && mode == Mode::Name {
                break;
            }
            let suffix = syntax.take();
            let mut end = suffix.span.end;
            value = match rule {
                Rule::member => self.member(value, suffix)?,
                Rule::slice => self.slice(value, span, suffix)?,
                Rule::bit_range => self.bit_slice(value, span, suffix)?,
                Rule::trailing_hash if self.store.types.element(self.store.ty(value)).is_some() => value,
                Rule::trailing_hash => {
                    let operands = [self.stringify(value, span)?, self.store.string("")];
                    self.operate(Op::StrConcat, Ty::STRING, &operands, suffix.span)?
                }
                _ => self.paste((value, span), suffix.span, syntax, expected, &mut end)?,
            };
            span.end = end;
        }
        Ok((value, span))
    }

    fn identifier(&mut self, syntax: Syntax, mode: Mode) -> Result<Val> {
        let name = self.store.string(self.source(syntax.span));
        if self.is_keyword(name) {
            return match self.source(syntax.span) {
                "true" => Ok(self.store.int(1)),
                "false" => Ok(self.store.int(0)),
                word => Err(self.fail(syntax.span, format!("expected a value, found the reserved word `{word}`"))),
            };
        }
        match self.local(name) {
            Some(value) => Ok(value),
            None if mode == Mode::Name => Ok(name),
            None => self.global(name).map_or_else(|| self.own_name(name, syntax.span), Ok),
        }
    }

    fn string_literal(&mut self, syntax: Syntax) -> Val {
        let text = self.source(syntax.span);
        if syntax.rule == Rule::code {
            return self.store.text_value(Op::Code, &text[2..text.len() - 2]);
        }
        let content = &text[1..text.len() - 1];
        if memchr::memchr2(b'\\', b'"', content.as_bytes()).is_none() {
            return self.store.string(content);
        }
        self.buffer.clear();
        unescape(text, &mut self.buffer);
        self.store.string(&self.buffer)
    }

    /// An integer literal. One that needs all 64 bits counts as negative.
    pub(super) fn number(&mut self, syntax: Syntax) -> Result<i64> {
        let text = self.source(syntax.span);
        let parsed = match text.as_bytes() {
            [b'0', b'x', ..] => u64::from_str_radix(&text[2..], 16).map(|n| n as i64),
            [b'0', b'b', ..] => u64::from_str_radix(&text[2..], 2).map(|n| n as i64),
            [b'-', ..] => text.parse(),
            _ => text.parse().map(|n: u64| n as i64),
        };
        parsed.map_err(|_| self.fail(syntax.span, "this number does not fit in 64 bits"))
    }

    fn integer_literal(&mut self, syntax: Syntax) -> Result<Val> {
        let n = self.number(syntax)?;
        let Some(digits) = self.source(syntax.span).strip_prefix("0b") else { return Ok(self.store.int(n)) };
        let start = self.operands.len();
        self.operands.extend(digits.bytes().rev().map(|digit| Val::bit(digit == b'1')));
        self.finish_bits(start, syntax.span)
    }

    fn finish_bits(&mut self, start: usize, span: Span) -> Result<Val> {
        let width = self.check_width(self.operands.len() - start, span)?;
        let ty = self.store.types.bits(width);
        self.finish_sequence(Op::Bits, ty, start, 0)
    }

    fn check_width(&mut self, width: usize, span: Span) -> Result<usize> {
        if width > limits::BITS_WIDTH {
            return Err(self.fail(span, format!("{width} bits are more than the limit of {}", limits::BITS_WIDTH)));
        }
        Ok(width)
    }

    fn instance(&mut self, class: Syntax, arguments: Syntax) -> Result<Val> {
        let (span, class) = (class.span, self.class_called(class)?);
        let start = self.push_arguments(super::definition::Template::Class(class), span, Some(arguments))?;
        self.finish_instance(self.store.class(class).ty, start, span.start)
    }

    fn dag(&mut self, syntax: Syntax) -> Result<Val> {
        let (mut parts, start) = (syntax.children, self.operands.len());
        let operator = { parts }.take();
        let operator_name = (operator.rule == Rule::operation).then(|| self.source({ operator.children }.take().span));
        let is_word = operator.rule == Rule::name && !matches!(self.source(operator.span), "true" | "false");
        if !(is_word
            || matches!(operator.rule, Rule::unset | Rule::list)
            || matches!(operator_name, Some("!cast" | "!getdagop" | "!getop")))
        {
            return Err(
                self.fail(operator.span, "the operator of a dag must be a name, a list, `?`, `!cast` or `!getdagop`")
            );
        }
        while !parts.is_empty() {
            let pair = match parts.take_if(Rule::variable) {
                Some(name) => [Val::UNSET, self.store.string(&self.source(name.span)[1..])],
                None => {
                    let value = self.value(&mut parts, None)?.0;
                    [
                        value,
                        parts
                            .take_if(Rule::label)
                            .map_or(Val::UNSET, |name| self.store.string(&self.source(name.span)[2..])),
                    ]
                }
            };
            self.operands.extend(pair);
        }
        self.finish_sequence(Op::Dag, Ty::DAG, start, syntax.span.start)
    }

    fn list(&mut self, syntax: Syntax, expected: Option<Ty>) -> Result<Val> {
        let wanted = expected.map(|ty| {
            let element = self.store.types.element(ty);
            element.ok_or_else(|| {
                self.fail(syntax.span, format!("expected a value of type `{}`, found a list", self.show_type(ty)))
            })
        });
        let wanted = wanted.transpose()?;
        let (mut parts, start, mut element) = (syntax.children, self.operands.len(), None);
        while parts.peek().is_some_and(|rule| rule != Rule::type_name) {
            let (item, span) = self.value(&mut parts, wanted)?;
            element = self.widen(element, item, span)?;
            self.operands.push(item);
        }
        let stated = parts.take_if(Rule::type_name).map(|ty| self.ty(ty)).transpose()?;
        for (actual, required) in [(element, stated), (stated.or(element), wanted)] {
            if let (Some(actual), Some(required)) = (actual, required)
                && !self.store.is_convertible(actual, required)
            {
                return Err(self.wrong_elements(syntax, start, actual, required));
            }
        }
        let Some(element) = stated.or(element).or(wanted) else {
            let stop = self.fail(syntax.span, "the type of this list is unknown");
            return Err(self.help(stop, "state the type of its elements, as in `[]<int>`"));
        };
        let ty = self.store.types.list(element);
        self.finish_sequence(Op::List, ty, start, syntax.span.start)
    }

    /// Blames one element of a list if it can, and the whole list if not.
    #[cold]
    fn wrong_elements(&mut self, list: Syntax, start: usize, actual: Ty, required: Ty) -> super::Stop {
        let mut parts = list.children;
        for position in start..self.operands.len() {
            let (item, span) = (self.operands[position], parts.skip_value());
            if item != Val::UNSET && !self.store.is_convertible(self.store.ty(item), required) {
                return self.wrong_type(span, required, item);
            }
        }
        self.fail(
            list.span,
            format!("expected a list of `{}`, found a list of `{}`", self.show_type(required), self.show_type(actual)),
        )
    }

    /// The type that holds both `value` and the values before it, whose type is `so_far`.
    pub(super) fn widen(&mut self, so_far: Option<Ty>, value: Val, span: Span) -> Result<Option<Ty>> {
        match (so_far, self.store.ty(value)) {
            (_, Ty::NONE) => Ok(so_far),
            (None, ty) => Ok(Some(ty)),
            (Some(so_far), ty) => {
                self.store.common_type(so_far, ty).map(Some).ok_or_else(|| self.wrong_type(span, so_far, value))
            }
        }
    }

    fn bits(&mut self, syntax: Syntax) -> Result<Val> {
        let (mut parts, start) = (syntax.children, self.operands.len());
        while !parts.is_empty() {
            let (item, span) = self.value(&mut parts, None)?;
            match (self.store.op(item), self.store.types.shape(self.store.ty(item))) {
                (Op::Bits | Op::Variable, Shape::Bits(width)) => {
                    for index in (0..width as usize).rev() {
                        let bit = self.bit_of(item, index);
                        self.operands.push(bit);
                    }
                }
                _ => {
                    let bit =
                        self.coerce(item, Ty::BIT, span.start).ok_or_else(|| self.wrong_type(span, Ty::BIT, item))?;
                    self.operands.push(bit);
                }
            }
        }
        self.operands[start..].reverse();
        self.finish_bits(start, syntax.span)
    }

    fn member(&mut self, value: Val, syntax: Syntax) -> Result<Val> {
        let (name, def) = (self.name(syntax)?, self.store.as_def(value));
        let owners: SmallVec<[_; 4]> = match def {
            Some(def) => SmallVec::from_slice(&[def]),
            None => SmallVec::from_slice(self.store.types.classes(self.store.ty(value))),
        };
        let field =
            owners.iter().find_map(|&owner| self.store.slot(owner, name).map(|slot| self.store.fields(owner)[slot]));
        match (field, owners.first()) {
            (Some(field), _) => self.operate(Op::Field, field.ty, &[value, name], syntax.span),
            (None, Some(&owner)) => Err(self.no_such_field(syntax.span, owner, name)),
            (None, None) => Err(self.fail(syntax.span, format!("{} has no fields", self.show_typed(value)))),
        }
    }

    fn slice(&mut self, list: Val, list_span: Span, syntax: Syntax) -> Result<Val> {
        let list_ty = self.store.ty(list);
        let element =
            self.store.types.element(list_ty).ok_or_else(|| self.mismatch(list_span, "a list to index", list))?;
        let (mut parts, start, ints) = (syntax.children, self.operands.len(), self.store.types.list(Ty::INT));
        let mut pieces = SmallVec::<[Val; 4]>::new();
        while parts.peek().is_some_and(|rule| rule != Rule::trailing_comma) {
            let (mut index, span) = self.value(&mut parts, None)?;
            if let Some(mut end) = parts.take_if(Rule::range_end) {
                let last = self.value(&mut end.children, None)?;
                let bounds = [self.exactly((index, span), Ty::INT)?, self.exactly(last, Ty::INT)?];
                index = self.operate(Op::ClosedRange, ints, &bounds, span)?;
            }
            if self.store.ty(index) == ints {
                if self.operands.len() > start {
                    pieces.push(self.finish_sequence(Op::List, ints, start, span.start)?);
                }
                pieces.push(index);
            } else if self.store.ty(index) != Ty::INT {
                return Err(self.mismatch(span, "an int, a range or a list of ints as an index", index));
            } else if parts.is_empty() && pieces.is_empty() && self.operands.len() == start {
                return self.operate(Op::Element, element, &[list, index], syntax.span);
            } else {
                self.operands.push(index);
            }
        }
        if self.operands.len() > start {
            pieces.push(self.finish_sequence(Op::List, ints, start, syntax.span.start)?);
        }
        let indices = pieces[1..]
            .iter()
            .try_fold(pieces[0], |all, &piece| self.operate(Op::ListConcat, ints, &[all, piece], syntax.span))?;
        self.operate(Op::Slice, list_ty, &[list, indices], syntax.span)
    }

    pub(super) fn exactly(&mut self, (value, span): (Val, Span), ty: Ty) -> Result<Val> {
        if self.store.ty(value) == ty { Ok(value) } else { Err(self.wrong_type(span, ty, value)) }
    }

    fn bit_slice(&mut self, value: Val, value_span: Span, syntax: Syntax) -> Result<Val> {
        let width = match self.store.types.shape(self.store.ty(value)) {
            Shape::Bits(width) => width as usize,
            _ if self.store.op(value) == Op::Int => 64,
            _ => return Err(self.mismatch(value_span, "bits or a known int to take bits from", value)),
        };
        let (indices, start) = (self.bit_indices(syntax)?, self.operands.len());
        for index in indices {
            if index >= width {
                return Err(self.fail(syntax.span, format!("{} has no bit {index}", self.show_typed(value))));
            }
            let bit = self.bit_of(value, index);
            self.operands.push(bit);
        }
        self.finish_bits(start, syntax.span)
    }

    /// The positions in `{15-8, 3}`, from the last written, which is the least significant.
    pub(super) fn bit_indices(&mut self, syntax: Syntax) -> Result<Indices> {
        let mut indices = self.ranges(syntax.children)?;
        self.check_width(indices.len(), syntax.span)?;
        indices.reverse();
        Ok(indices)
    }

    pub(super) fn ranges(&mut self, mut parts: Siblings) -> Result<Indices> {
        let mut indices = Indices::new();
        while !parts.is_empty() {
            let first = self.value(&mut parts, None)?;
            self.range(first, &mut parts, &mut indices)?;
        }
        Ok(indices)
    }

    /// Appends the numbers from `first` to the end of the range, if one follows.
    pub(super) fn range(&mut self, first: (Val, Span), parts: &mut Siblings, indices: &mut Indices) -> Result<()> {
        let last = parts.take_if(Rule::range_end).map_or(Ok(first), |mut end| self.value(&mut end.children, None))?;
        let at = first.1.start;
        let mut bound = |(value, span): (Val, Span)| {
            let bound = self.store.as_int(value).and_then(|n| usize::try_from(n).ok());
            bound.ok_or_else(|| self.mismatch(span, "a known int that is not negative", value))
        };
        let (first, last) = (bound(first)?, bound(last)?);
        self.check_length(indices.len() + first.abs_diff(last) + 1, at)?;
        if first <= last {
            indices.extend(first..=last)
        } else {
            indices.extend((last..=first).rev())
        }
        Ok(())
    }

    /// Pastes `left` to all that follows the `#`, and moves `end` past it.
    fn paste(
        &mut self,
        left: (Val, Span),
        hash: Span,
        rest: &mut Siblings,
        expected: Option<Ty>,
        end: &mut u32,
    ) -> Result<Val> {
        if self.nesting >= limits::NESTING {
            return Err(self.fail(hash, format!("there are more than {} pastes in a row", limits::NESTING)));
        }
        let ty = self.store.ty(left.0);
        let is_list = self.store.types.element(ty).is_some();
        let first = if is_list { left.0 } else { self.stringify(left.0, left.1)? };
        self.nesting += 1;
        let right = if is_list { self.value(rest, expected) } else { self.value_in(Mode::Name, rest, None) };
        self.nesting -= 1;
        let (right, span) = right?;
        *end = span.end;
        if is_list {
            return self.operate(Op::ListConcat, ty, &[first, right], hash);
        }
        let second = self.stringify(right, span)?;
        self.operate(Op::StrConcat, Ty::STRING, &[first, second], hash)
    }

    fn stringify(&mut self, value: Val, span: Span) -> Result<Val> {
        match self.store.ty(value) {
            Ty::NONE => Err(self.fail(span, "`?` cannot be pasted")),
            Ty::STRING => Ok(value),
            _ => self.operate(Op::Cast, Ty::STRING, &[value], span),
        }
    }
}
