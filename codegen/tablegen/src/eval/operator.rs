//! The types of bang operators: what each takes and gives.

use smallvec::SmallVec;

use super::scope::Owner;
use super::{Evaluator, Result};
use crate::store::{BANGS, Bang, MANY, Name, Op, Ty, Val};
use crate::syntax::{Rule, Siblings, Span, Syntax};

/// An operator as it is written, and its operands that have not been read yet.
struct Site<'t> {
    bang: &'static Bang,
    span: Span,
    /// The `T` of `!op<T>`.
    stated: Option<Ty>,
    expected: Option<Ty>,
    operands: Siblings<'t>,
}

type Operands = SmallVec<[Val; 4]>;

impl Evaluator<'_> {
    pub(super) fn operation(&mut self, syntax: Syntax, expected: Option<Ty>) -> Result<Val> {
        let mut site = self.site(syntax, expected)?;
        let op = site.bang.op;
        let (ty, mut operands) = match op {
            Op::Foldl => return self.foldl_operation(&mut site),
            Op::Foreach | Op::Filter => self.iteration(&mut site)?,
            Op::If | Op::Subst => self.choice(&mut site)?,
            Op::Head | Op::Tail | Op::ListFlatten | Op::ListConcat | Op::ListRemove | Op::ListSplat | Op::Range => {
                self.list_operands(&mut site)?
            }
            Op::Con
            | Op::MakeDag
            | Op::GetDagArg
            | Op::GetDagName
            | Op::GetDagOp
            | Op::GetDagOpName
            | Op::SetDagArg
            | Op::SetDagName
            | Op::SetDagOp
            | Op::SetDagOpName => self.dag_operands(&mut site)?,
            _ => self.scalar_operands(&mut site)?,
        };
        // An operator of many operands groups to the right.
        while site.bang.operands.1 == MANY && operands.len() > 2 {
            let last = operands.len() - 2;
            operands[last] = self.operate(op, ty, &operands[last..], site.span)?;
            operands.pop();
        }
        self.operate(op, ty, &operands, site.span)
    }

    /// Finds the operator, and checks its `<T>` and the number of its operands.
    fn site<'t>(&mut self, syntax: Syntax<'t>, expected: Option<Ty>) -> Result<Site<'t>> {
        let mut operands = syntax.children;
        let span = operands.take().span;
        let name = &self.source(span)[1..];
        let Some(bang) = BANGS.iter().find(|bang| bang.name == name) else {
            let spellings: Vec<String> = BANGS.iter().map(|bang| format!("!{}", bang.name)).collect();
            let mut error = self.diagnostic(span, format!("there is no operator `!{name}`"));
            error.suggest(self.source(span), spellings.iter().map(String::as_str));
            return Err(self.report.add(error));
        };
        let needs_type = matches!(bang.op, Op::Cast | Op::Isa | Op::Exists | Op::Instances | Op::GetDagArg);
        let stated = match operands.take_if(Rule::type_name) {
            _ if bang.op == Op::Cond => return Err(self.fail(span, "`!cond` takes no type")),
            None if needs_type => {
                return Err(self.fail(span, format!("`!{name}` needs a type, as in `!{name}<T>(...)`")));
            }
            None => None,
            Some(ty) if !needs_type && bang.op != Op::GetDagOp => {
                return Err(self.fail(ty.span, format!("`!{name}` takes no type")));
            }
            Some(ty) if self.source(ty.span) == "code" => {
                return Err(self.fail(ty.span, "an operator takes `string` in place of `code`"));
            }
            Some(ty) => Some(self.ty(ty)?),
        };
        let (count, (fewest, most)) = (operands.count_values(), bang.operands);
        if !(fewest..=most).contains(&count) {
            let wanted = match (fewest, most) {
                (1, 1) => "1 operand".to_string(),
                (_, MANY) => format!("at least {fewest} operands"),
                _ if fewest == most => format!("{most} operands"),
                _ => format!("{fewest} to {most} operands"),
            };
            return Err(self.fail(syntax.span, format!("`!{name}` takes {wanted}, and is given {count}")));
        }
        Ok(Site { bang, span, stated, expected, operands })
    }

    /// Checks the operator's result against what the context wants.
    fn gives(&mut self, site: &Site, ty: Ty) -> Result<Ty> {
        match site.expected {
            Some(expected) if !self.store.is_convertible(ty, expected) => {
                let (expected, name, ty) = (self.show_type(expected), site.bang.name, self.show_type(ty));
                Err(self.fail(site.span, format!("expected a value of type `{expected}`, but `!{name}` gives `{ty}`")))
            }
            _ => Ok(ty),
        }
    }

    fn any_operand(&mut self, site: &mut Site) -> Result<Val> {
        Ok(self.value(&mut site.operands, None)?.0)
    }

    /// An operand whose type passes `test`, which `wanted` describes.
    fn operand_that(&mut self, site: &mut Site, wanted: &str, test: impl FnOnce(&Self, Ty) -> bool) -> Result<Val> {
        let (value, span) = self.value(&mut site.operands, None)?;
        if test(self, self.store.ty(value)) { Ok(value) } else { Err(self.mismatch(span, wanted, value)) }
    }

    fn typed_operand(&mut self, site: &mut Site, expected: Option<Ty>) -> Result<(Val, Ty)> {
        let (value, span) = self.value(&mut site.operands, expected)?;
        if value == Val::UNSET {
            Err(self.mismatch(span, "a value with a type", value))
        } else {
            Ok((value, self.store.ty(value)))
        }
    }

    fn list_operand(&mut self, site: &mut Site) -> Result<(Val, Ty)> {
        let list = self.operand_that(site, "a list", |this, ty| this.store.types.element(ty).is_some())?;
        Ok((list, self.store.types.element(self.store.ty(list)).unwrap_or(Ty::NONE)))
    }

    /// An operand that has a type in common with `ty`, and that common type.
    fn operand_like(&mut self, site: &mut Site, ty: Ty) -> Result<(Val, Ty)> {
        let (value, span) = self.value(&mut site.operands, Some(ty))?;
        let common =
            self.store.common_type(ty, self.store.ty(value)).ok_or_else(|| self.wrong_type(span, ty, value))?;
        Ok((value, common))
    }

    fn operands_like(&mut self, site: &mut Site, ty: Ty) -> Result<Operands> {
        let mut operands = Operands::new();
        while !site.operands.is_empty() {
            operands.push(self.operand_like(site, ty)?.0);
        }
        Ok(operands)
    }

    /// An operand of just the type `ty`, or `?`.
    fn operand_of(&mut self, site: &mut Site, ty: Ty) -> Result<Val> {
        let operand = self.value(&mut site.operands, None)?;
        if operand.0 == Val::UNSET { Ok(operand.0) } else { self.exactly(operand, ty) }
    }

    fn scalar_operands(&mut self, site: &mut Site) -> Result<(Ty, Operands)> {
        let (op, stated) = (site.bang.op, site.stated.unwrap_or(Ty::NONE));
        let is_ordered = |this: &Self, ty| ty == Ty::STRING || this.store.is_convertible(ty, Ty::INT);
        Ok(match op {
            Op::Cast => (stated, all([self.any_operand(site)?])),
            Op::Not | Op::LogTwo | Op::Initialized => (Ty::INT, all([self.any_operand(site)?])),
            Op::Repr | Op::ToLower | Op::ToUpper => (Ty::STRING, all([self.any_operand(site)?])),
            Op::Size | Op::Empty => {
                let has_size =
                    |this: &Self, ty| matches!(ty, Ty::STRING | Ty::DAG) || this.store.types.element(ty).is_some();
                (Ty::INT, all([self.operand_that(site, "a string, a list or a dag", has_size)?]))
            }
            Op::Isa => (Ty::INT, all([self.any_operand(site)?, self.store.type_operand(stated)])),
            Op::Exists => {
                let name = self.operand_that(site, "the name of a def, as a string", |_, ty| ty == Ty::STRING)?;
                (Ty::INT, all([name, self.store.type_operand(stated)]))
            }
            Op::Instances => {
                let pattern = match site.operands.is_empty() {
                    true => self.store.string(".*"),
                    false => self.operand_that(site, "a regular expression, as a string", |_, ty| ty == Ty::STRING)?,
                };
                (self.store.types.list(stated), all([pattern, self.store.type_operand(stated)]))
            }
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => {
                self.gives(site, Ty::BIT)?;
                let left = match op {
                    Op::Eq | Op::Ne => self.operand_that(site, "a number, a string or a record", |this, ty| {
                        is_ordered(this, ty) || this.store.types.is_record(ty)
                    })?,
                    _ => self.operand_that(site, "a number or a string", is_ordered)?,
                };
                (Ty::BIT, all([left, self.operand_like(site, self.store.ty(left))?.0]))
            }
            Op::StrConcat => (self.gives(site, Ty::STRING)?, self.operands_like(site, Ty::STRING)?),
            Op::Match => (self.gives(site, Ty::BIT)?, self.operands_like(site, Ty::STRING)?),
            Op::Interleave => {
                self.gives(site, Ty::STRING)?;
                let is_printable =
                    |this: &Self, ty| this.store.types.element(ty).is_some_and(|element| is_ordered(this, element));
                let list = self.operand_that(site, "a list of strings or numbers", is_printable)?;
                (Ty::STRING, all([list, self.operand_that(site, "a string", |_, ty| ty == Ty::STRING)?]))
            }
            Op::Substr | Op::Find => {
                let (ty, second, default) =
                    if op == Op::Find { (Ty::INT, Ty::STRING, 0) } else { (Ty::STRING, Ty::INT, i64::MAX) };
                let (first, second) = (self.operand_of(site, Ty::STRING)?, self.operand_of(site, second)?);
                let third =
                    if site.operands.is_empty() { self.store.int(default) } else { self.operand_of(site, Ty::INT)? };
                (self.gives(site, ty)?, all([first, second, third]))
            }
            _ => (self.gives(site, Ty::INT)?, self.operands_like(site, Ty::INT)?),
        })
    }

    fn list_operands(&mut self, site: &mut Site) -> Result<(Ty, Operands)> {
        Ok(match site.bang.op {
            op @ (Op::Head | Op::Tail | Op::ListFlatten) => {
                let (list, mut element) = self.list_operand(site)?;
                match self.store.as_list(list) {
                    Some([]) => {
                        return Err(self.fail(site.span, format!("`!{}` cannot take an empty list", site.bang.name)));
                    }
                    Some([Val::UNSET, ..]) => {
                        return Err(self.fail(
                            site.span,
                            format!("`!{}` cannot take a list that starts with `?`", site.bang.name),
                        ));
                    }
                    Some(&[first, ..]) => element = self.store.ty(first),
                    None => {}
                }
                let is_result = op == Op::Head || op == Op::ListFlatten && self.store.types.element(element).is_some();
                (if is_result { element } else { self.store.types.list(element) }, all([list]))
            }
            Op::ListSplat => {
                let (item, element) = self.typed_operand(site, None)?;
                let ty = self.store.types.list(element);
                (self.gives(site, ty)?, all([item, self.operand_that(site, "an int", |_, ty| ty == Ty::INT)?]))
            }
            Op::Range => {
                let (first, span) = self.value(&mut site.operands, None)?;
                let mut bounds = match self.store.types.element(self.store.ty(first)) {
                    Some(_) if site.operands.is_empty() => all([self.operate(Op::Size, Ty::INT, &[first], span)?]),
                    _ => all([self.exactly((first, span), Ty::INT)?]),
                };
                while !site.operands.is_empty() {
                    bounds.push(self.operand_that(site, "an int", |_, ty| ty == Ty::INT)?);
                }
                if bounds.len() == 1 {
                    bounds.insert(0, self.store.int(0));
                }
                bounds.resize(3, self.store.int(1));
                (self.store.types.list(Ty::INT), bounds)
            }
            _ => {
                let (mut ty, mut lists) = match site.expected {
                    Some(expected) if self.store.types.element(expected).is_some() => (expected, Operands::new()),
                    Some(expected) => {
                        let message = format!(
                            "expected a value of type `{}`, but `!{}` gives a list",
                            self.show_type(expected),
                            site.bang.name
                        );
                        return Err(self.fail(site.span, message));
                    }
                    None => self.list_operand(site).map(|(list, _)| (self.store.ty(list), all([list])))?,
                };
                while !site.operands.is_empty() {
                    let (list, common) = self.operand_like(site, ty)?;
                    lists.push(list);
                    ty = common;
                }
                (ty, lists)
            }
        })
    }

    fn dag_operands(&mut self, site: &mut Site) -> Result<(Ty, Operands)> {
        Ok(match site.bang.op {
            Op::Con => (self.gives(site, Ty::DAG)?, self.operands_like(site, Ty::DAG)?),
            Op::GetDagOp => match site.stated.unwrap_or(Ty::ANY_RECORD) {
                ty if self.store.types.is_record(ty) => (ty, all([self.any_operand(site)?])),
                _ => return Err(self.fail(site.span, "the type of `!getdagop` must be a class")),
            },
            Op::GetDagOpName => (Ty::STRING, all([self.any_operand(site)?])),
            Op::GetDagArg => {
                let ty = self.gives(site, site.stated.unwrap_or(Ty::NONE))?;
                let dag = self.operand_like(site, Ty::DAG)?.0;
                let is_key = |this: &Self, ty| ty == Ty::STRING || this.store.is_convertible(ty, Ty::INT);
                (ty, all([dag, self.operand_that(site, "a position or a name", is_key)?]))
            }
            op @ (Op::GetDagName | Op::SetDagOp | Op::SetDagOpName) => {
                let (ty, second) = match op {
                    Op::GetDagName => (Ty::STRING, Ty::INT),
                    Op::SetDagOp => (Ty::DAG, Ty::ANY_RECORD),
                    _ => (Ty::DAG, Ty::STRING),
                };
                (self.gives(site, ty)?, all([self.operand_like(site, Ty::DAG)?.0, self.operand_like(site, second)?.0]))
            }
            Op::MakeDag => {
                let operator = self.any_operand(site)?;
                let arguments = self.operand_that(site, "a list or `?`", |this, ty| {
                    ty == Ty::NONE || this.store.types.element(ty).is_some()
                })?;
                let strings = self.store.types.list(Ty::STRING);
                let names = self.operand_of(site, strings)?;
                if [arguments, names] == [Val::UNSET; 2] {
                    return Err(self.fail(site.span, "`!dag` needs arguments or names, and both are `?`"));
                }
                (Ty::DAG, all([operator, arguments, names]))
            }
            op => {
                let dag = self.any_operand(site)?;
                let key =
                    self.operand_that(site, "a position or a name", |_, ty| matches!(ty, Ty::INT | Ty::STRING))?;
                (
                    Ty::DAG,
                    all([
                        dag,
                        key,
                        if op == Op::SetDagName { self.operand_of(site, Ty::STRING)? } else { self.any_operand(site)? },
                    ]),
                )
            }
        })
    }

    /// `!if` and `!subst`, whose last two operands are what the context wants.
    fn choice(&mut self, site: &mut Site) -> Result<(Ty, Operands)> {
        let (first, second) = (self.any_operand(site)?, self.value(&mut site.operands, site.expected)?.0);
        let (third, span) = self.value(&mut site.operands, site.expected)?;
        let so_far = Some(self.store.ty(second)).filter(|&ty| ty != Ty::NONE && site.bang.op == Op::If);
        let ty = self.widen(so_far, third, span)?.ok_or_else(|| self.mismatch(span, "a value with a type", third))?;
        Ok((ty, all([first, second, third])))
    }

    pub(super) fn cond(&mut self, syntax: Syntax, expected: Option<Ty>) -> Result<Val> {
        let (mut arms, start, mut ty) = (syntax.children, self.operands.len(), None);
        while !arms.is_empty() {
            let (condition, (value, span)) = (self.value(&mut arms, None)?.0, self.value(&mut arms, expected)?);
            ty = self.widen(ty, value, span)?;
            self.operands.extend([condition, value]);
        }
        let ty = ty.ok_or_else(|| self.fail(syntax.span, "this `!cond` has no type, since every arm is `?`"))?;
        self.finish_cond(ty, start, syntax.span.start)
    }

    /// The name of a variable that an operator binds.
    fn bound_name(&mut self, site: &mut Site) -> Result<Name> {
        let syntax = { site.operands }.take();
        let span = site.operands.skip_value();
        if syntax.rule != Rule::name || span != syntax.span {
            return Err(self.fail(span, format!("expected the name of a new variable for `!{}`", site.bang.name)));
        }
        let name = self.name(syntax)?;
        if self.scopes.an_operator_binds(name)
            || self.record.is_some_and(|record| self.store.slot(record, name).is_some())
        {
            return Err(self.fail(
                span,
                format!(
                    "`{}` is already the name of a field or of an enclosing operator's variable",
                    self.source(span)
                ),
            ));
        }
        Ok(name)
    }

    fn body(&mut self, site: &mut Site, variables: &[(Name, Ty)], expected: Option<Ty>) -> Result<(Val, Span)> {
        self.in_scope(Owner::Operator, |this| {
            for &(name, ty) in variables {
                let variable = this.store.variable(name, ty);
                this.scopes.define(name, variable);
            }
            this.value(&mut site.operands, expected)
        })
    }

    fn iteration(&mut self, site: &mut Site) -> Result<(Ty, Operands)> {
        let (name, maps) = (self.bound_name(site)?, site.bang.op == Op::Foreach);
        let is_sequence = |this: &Self, ty| this.store.types.element(ty).is_some() || maps && ty == Ty::DAG;
        let sequence = self.operand_that(site, if maps { "a list or a dag" } else { "a list" }, is_sequence)?;
        let ty = self.store.ty(sequence);
        let Some(element) = self.store.types.element(ty) else {
            return Ok((self.gives(site, ty)?, all([name, sequence, self.body(site, &[(name, ty)], None)?.0])));
        };
        let wanted = site.expected.and_then(|expected| self.store.types.element(expected));
        if wanted.is_none() {
            self.gives(site, ty)?;
        }
        let (body, span) = self.body(site, &[(name, element)], if maps { wanted } else { wanted.map(|_| Ty::INT) })?;
        if maps && body == Val::UNSET {
            return Err(self.mismatch(span, "a value with a type", body));
        }
        Ok((if maps { self.store.types.list(self.store.ty(body)) } else { ty }, all([name, sequence, body])))
    }

    fn foldl_operation(&mut self, site: &mut Site) -> Result<Val> {
        let ((start, ty), (list, element)) = (self.typed_operand(site, None)?, self.list_operand(site)?);
        let (total, item) = (self.bound_name(site)?, self.bound_name(site)?);
        let body = self.body(site, &[(total, ty), (item, element)], None)?;
        let body = self
            .exactly(body, ty)
            .map_err(|stop| self.help(stop, "the body of a `!foldl` must have just the type of its start"))?;
        self.foldl(ty, [start, list, total, item, body], site.span.start, self.context())
    }
}

fn all<const N: usize>(operands: [Val; N]) -> Operands {
    Operands::from_slice(&operands)
}
