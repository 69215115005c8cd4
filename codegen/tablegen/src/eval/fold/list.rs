//! The operators on lists.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;

use super::{Call, Context, Folded, known};
use crate::eval::{Evaluator, Result};
use crate::limits::ELEMENTS_PER_STEP;
use crate::store::{Op, RecordId, Store, Ty, Val};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn fold_list(&mut self, call: Call) -> Folded {
        let start = self.operands.len();
        let [a, b, c] = call.operands;
        let element = |list: &[Val], index: i64| list.get(usize::try_from(index).ok()?).copied();
        let ty = match call.op {
            Op::Element => return Ok(element(known!(self.store.as_list(a)), known!(self.store.as_int(b)))),
            Op::Head | Op::Tail => match known!(self.store.as_list(a)) {
                [] => {
                    return self.refuse(
                        call,
                        format!("an empty list has no {}", if call.op == Op::Head { "head" } else { "tail" }),
                    );
                }
                [head, ..] if call.op == Op::Head => return Ok(Some(*head)),
                [_, tail @ ..] => {
                    self.operands.extend_from_slice(tail);
                    self.store.ty(a)
                }
            },
            Op::Slice => {
                let (list, indices) = known!(self.store.as_list(a), self.store.as_list(b));
                let items: Option<Vec<Val>> =
                    indices.iter().map(|&index| element(list, self.store.as_int(index)?)).collect();
                self.operands.extend(known!(items));
                self.store.ty(a)
            }
            Op::ListConcat => {
                let (left, right) = known!(self.store.as_list(a), self.store.as_list(b));
                if right.is_empty() {
                    return Ok(Some(a));
                }
                self.operands.extend_from_slice(left);
                self.operands.extend_from_slice(right);
                self.store.ty(a)
            }
            Op::ListRemove => {
                self.spend_on(&[a, b], call.at)?;
                let (list, unwanted) = known!(self.store.as_list(a), self.store.as_list(b));
                let unwanted: FxHashSet<_> =
                    unwanted.iter().filter_map(|&item| comparable(&self.store, item)).collect();
                let is_wanted = |&item: &Val| !comparable(&self.store, item).is_some_and(|key| unwanted.contains(&key));
                self.operands.extend(list.iter().copied().filter(is_wanted));
                self.store.ty(a)
            }
            Op::ListFlatten => {
                let lists = known!(self.store.as_list(a));
                let inner = known!(self.store.types.element(self.store.ty(a)));
                if self.store.types.element(inner).is_none() {
                    return Ok(Some(a));
                }
                let length = known!(lists.iter().map(|&list| self.store.as_list(list).map(<[_]>::len)).sum());
                self.check_length(length, call.at)?;
                self.operands.extend(self.store.items(a).iter().flat_map(|&list| self.store.items(list)));
                inner
            }
            Op::ListSplat => {
                let count = known!(self.store.as_int(b).filter(|_| a != Val::UNSET));
                let Ok(count) = usize::try_from(count) else {
                    return self.refuse(call, format!("`!listsplat` cannot make {count} copies"));
                };
                self.check_length(count, call.at)?;
                self.operands.resize(start + count, a);
                self.store.types.list(self.store.ty(a))
            }
            Op::ClosedRange => {
                let (first, last) = known!(self.store.as_int(a), self.store.as_int(b));
                self.push_range(
                    first,
                    if first <= last { 1 } else { -1 },
                    last.abs_diff(first).saturating_add(1),
                    call,
                )?
            }
            Op::Range => {
                let (first, end, step) = known!(self.store.as_int(a), self.store.as_int(b), self.store.as_int(c));
                if step == 0 {
                    return self.refuse(call, "the step of a `!range` cannot be 0");
                }
                let distance = if (first < end) == (step > 0) { end.abs_diff(first) } else { 0 };
                self.push_range(first, step, distance.div_ceil(step.unsigned_abs()), call)?
            }
            Op::Foreach if self.store.op(b) == Op::Dag => return self.map_dag(call, b).map(Some),
            Op::Foreach | Op::Filter => known!(self.push_mapped(call)?),
            Op::Instances => known!(self.push_instances(call)?),
            _ => return Ok(None),
        };
        self.finish_sequence(Op::List, ty, start, call.at).map(Some)
    }

    fn push_range(&mut self, first: i64, step: i64, count: u64, call: Call) -> Result<Ty> {
        self.check_length(count.try_into().unwrap_or(usize::MAX), call.at)?;
        self.spend(count as usize, call.at)?;
        for index in 0..count as i64 {
            self.operands.push(self.store.int(first.wrapping_add(index.wrapping_mul(step))));
        }
        Ok(self.store.types.list(Ty::INT))
    }

    fn push_mapped(&mut self, call: Call) -> Result<Option<Ty>> {
        let ([variable, list, body], start) = (call.operands, self.operands.len());
        known!(self.store.as_list(list));
        for position in self.store.node(list).range() {
            let item = self.store.operand_at(position);
            let result = self.substitute(body, &[(variable, item)], call.context.record)?;
            match (call.op, self.store.to_int(result)) {
                (Op::Foreach, _) => self.operands.push(result),
                (_, Some(0)) => {}
                (_, Some(_)) => self.operands.push(item),
                (_, None) => {
                    self.operands.truncate(start);
                    return Ok(None);
                }
            }
        }
        Ok(self.store.types.element(call.ty).map(|_| call.ty))
    }

    /// `!foreach` over a dag maps its operator and its arguments, and goes into those that are dags.
    fn map_dag(&mut self, call: Call, dag: Val) -> Result<Val> {
        let ([variable, _, body], start) = (call.operands, self.operands.len());
        for (index, position) in self.store.node(dag).range().step_by(2).enumerate() {
            let item = self.store.operand_at(position);
            let result = match self.store.op(item) {
                Op::Dag if index > 0 => {
                    self.rewrite_depth += 1;
                    let inner = self.map_dag(call, item);
                    self.rewrite_depth -= 1;
                    inner?
                }
                _ => self.substitute(body, &[(variable, item)], call.context.record)?,
            };
            self.operands.extend([result, self.store.operand_at(position + 1)]);
        }
        self.finish_sequence(Op::Dag, Ty::DAG, start, call.at)
    }

    fn push_instances(&mut self, call: Call) -> Result<Option<Ty>> {
        let ([pattern, ty, _], Context { record, is_final }) = (call.operands, call.context);
        known!(self.store.as_text(pattern).filter(|_| is_final || record.is_none()));
        self.compile_regex(pattern, call.at)?;
        self.spend(self.store.records.defs.len() / ELEMENTS_PER_STEP, call.at)?;
        let (ty, store) = (self.store.ty(ty), &self.store);
        let name = |def| store.text(store.records[def].name);
        let pattern = &self.regexes[&pattern];
        let is_wanted = |&def: &_| store.is_subtype(store.record_type(def), ty) && pattern.is_match(name(def));
        let mut defs: Vec<_> = store.records.defs.iter().copied().filter(is_wanted).collect();
        defs.sort_by(|&a, &b| natural_order(name(a), name(b)));
        self.operands.extend(defs.into_iter().map(|def| self.store.def(def)));
        Ok(Some(self.store.types.list(ty)))
    }

    pub(in crate::eval) fn foldl(&mut self, ty: Ty, operands: [Val; 5], at: u32, context: Context) -> Result<Val> {
        let [mut total, list, total_name, item_name, body] = operands;
        if self.store.op(list) != Op::List {
            let value = self.store.sequence(Op::Foldl, ty, &operands, at);
            return self.check_size(value, at);
        }
        for position in self.store.node(list).range() {
            total = self.substitute(
                body,
                &[(total_name, total), (item_name, self.store.operand_at(position))],
                context.record,
            )?;
        }
        Ok(total)
    }
}

/// What `!eq` compares a value by.
#[derive(PartialEq, Eq, Hash)]
enum Comparable<'s> {
    Def(RecordId),
    Number(i64),
    Text(&'s str),
}

fn comparable(store: &Store, value: Val) -> Option<Comparable<'_>> {
    let number_or_text = || store.to_int(value).map(Comparable::Number).or(store.as_text(value).map(Comparable::Text));
    store.as_def(value).map(Comparable::Def).or_else(number_or_text)
}

/// Orders names bytewise, except that a longer run of digits comes after a shorter one: `R9` before `R10`.
fn natural_order(a: &str, b: &str) -> Ordering {
    let digits = |name: &str, from: usize| name.bytes().skip(from).take_while(u8::is_ascii_digit).count();
    let differences = a.bytes().zip(b.bytes()).enumerate().map(|(at, (x, y))| {
        let by_length =
            if x.is_ascii_digit() && y.is_ascii_digit() { digits(a, at).cmp(&digits(b, at)) } else { Ordering::Equal };
        by_length.then(x.cmp(&y))
    });
    differences.into_iter().find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
}
