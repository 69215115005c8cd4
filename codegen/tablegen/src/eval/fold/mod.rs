//! What operators compute. An operation whose operands are not known well enough stays as it is.

mod dag;
mod list;
mod regex;
mod string;

use std::cmp::Ordering;

pub use self::regex::Pattern;
use super::{Evaluator, Result, Stop};
use crate::store::{Op, RecordId, Ty, Val};
use crate::syntax::Span;

/// Where an operation is evaluated.
#[derive(Clone, Copy)]
pub struct Context {
    pub record: Option<RecordId>,
    /// The record is being completed, so a name that is not defined by now is missing.
    pub is_final: bool,
}

/// The result of an operation, if it can be known yet.
type Folded = Result<Option<Val>>;

/// An operation whose operands have been evaluated as far as they can be.
#[derive(Clone, Copy)]
struct Call {
    op: Op,
    ty: Ty,
    operands: [Val; 3],
    at: u32,
    context: Context,
}

/// Gives up on an operation for now, unless all the `Option`s are `Some`.
macro_rules! known {
    ($($option:expr),+) => {
        ($(match $option {
            Some(content) => content,
            None => return Ok(None),
        }),+)
    };
}
use known;

impl Evaluator<'_> {
    pub(super) fn apply(&mut self, op: Op, ty: Ty, operands: [Val; 3], at: u32, context: Context) -> Result<Val> {
        match self.fold(Call { op, ty, operands, at, context })? {
            Some(result) => Ok(result),
            None => {
                let value = self.store.operation(op, ty, operands, at);
                self.check_size(value, at)
            }
        }
    }

    #[inline(always)]
    fn fold(&mut self, call: Call) -> Folded {
        let [a, b, c] = call.operands;
        let truth = |this: &mut Self, holds: bool| this.store.int(holds.into());
        Ok(match call.op {
            Op::If => self.store.to_int(a).map(|condition| if condition != 0 { b } else { c }),
            Op::Field => return self.fold_field(call),
            Op::BitOf => self.store.as_int(b).map(|index| self.bit_of(a, index as usize)),
            Op::Cast => return self.fold_cast(call),
            Op::Not => self.store.to_int(a).map(|n| truth(self, n == 0)),
            Op::Eq | Op::Ne => self.equals(a, b).map(|is_equal| Val::bit(is_equal == (call.op == Op::Eq))),
            Op::Lt => self.compare(a, b).map(|order| Val::bit(order.is_lt())),
            Op::Le => self.compare(a, b).map(|order| Val::bit(order.is_le())),
            Op::Gt => self.compare(a, b).map(|order| Val::bit(order.is_gt())),
            Op::Ge => self.compare(a, b).map(|order| Val::bit(order.is_ge())),
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::Div
            | Op::And
            | Op::Or
            | Op::Xor
            | Op::Shl
            | Op::Sra
            | Op::Srl
            | Op::LogTwo => {
                return self.fold_arithmetic(call);
            }
            Op::Size => self.size(a).map(|size| self.store.int(size as i64)),
            Op::Empty => self.size(a).map(|size| truth(self, size == 0)),
            Op::Initialized => self.store.node(a).is_concrete.then(|| truth(self, a != Val::UNSET)),
            Op::Isa => self.isa(a, self.store.ty(b)).map(|holds| truth(self, holds)),
            Op::Exists => self.exists(call).map(|holds| truth(self, holds)),
            Op::StrConcat => return self.fold_strconcat(call),
            Op::Interleave | Op::Subst | Op::Substr | Op::Find | Op::Match | Op::Repr | Op::ToLower | Op::ToUpper => {
                return self.fold_string(call);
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
            | Op::SetDagOpName => return self.fold_dag(call),
            _ => return self.fold_list(call),
        })
    }

    #[cold]
    fn refuse(&mut self, call: Call, message: impl Into<String>) -> Folded {
        Err(self.fail(Span::at(call.at), message))
    }

    #[inline(never)]
    fn fold_arithmetic(&mut self, call: Call) -> Folded {
        let [a, b, _] = call.operands;
        let (a, b) = known!(self.store.to_int(a), if call.op == Op::LogTwo { Some(0) } else { self.store.to_int(b) });
        let result = match call.op {
            Op::Add => a.wrapping_add(b),
            Op::Sub => a.wrapping_sub(b),
            Op::Mul => a.wrapping_mul(b),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Div if b == 0 => return self.refuse(call, format!("cannot divide {a} by zero")),
            Op::Div if (a, b) == (i64::MIN, -1) => return self.refuse(call, format!("dividing {a} by -1 overflows")),
            Op::Div => a / b,
            Op::LogTwo if a <= 0 => {
                return self.refuse(call, format!("`!logtwo` needs a positive number, and got {a}"));
            }
            Op::LogTwo => a.ilog2().into(),
            _ if !(0..64).contains(&b) => {
                return self.refuse(call, format!("cannot shift by {b}: the amount must be from 0 to 63"));
            }
            Op::Shl => a << b,
            Op::Sra => a >> b,
            _ => (a as u64 >> b) as i64,
        };
        Ok(Some(self.store.int(result)))
    }

    fn compare(&self, a: Val, b: Val) -> Option<Ordering> {
        match self.store.to_int(a) {
            Some(a) => Some(a.cmp(&self.store.to_int(b)?)),
            None => Some(self.store.as_text(a)?.cmp(self.store.as_text(b)?)),
        }
    }

    fn equals(&self, a: Val, b: Val) -> Option<bool> {
        match (self.store.op(a), self.store.op(b)) {
            (Op::Int, Op::Int) | (Op::String, Op::String) | (Op::Def, Op::Def) => Some(a == b),
            _ => self.compare(a, b).map(Ordering::is_eq),
        }
    }

    fn size(&self, value: Val) -> Option<usize> {
        match self.store.op(value) {
            Op::List => Some(self.store.items(value).len()),
            Op::Dag => Some(self.store.items(value).len() / 2 - 1),
            _ => self.store.as_text(value).map(str::len),
        }
    }

    fn isa(&self, value: Val, ty: Ty) -> Option<bool> {
        let node = self.store.node(value);
        if value == Val::UNSET {
            None
        } else if self.store.is_convertible(node.ty, ty) {
            Some(true)
        } else {
            // An unknown record may yet turn out to be of a subclass.
            let is_settled = node.op == Op::Def || node.is_concrete && !self.store.is_convertible(ty, node.ty);
            (is_settled || !self.store.types.is_record(ty)).then_some(false)
        }
    }

    fn fold_field(&mut self, call: Call) -> Folded {
        let [record, name, _] = call.operands;
        let record = known!(self.store.as_def(record));
        if call.context.record == Some(record) {
            return Err(self.reads_own_field(record, name, call.at));
        }
        let Some(slot) = self.store.slot(record, name) else {
            return Err(self.no_such_field(Span::at(call.at), record, name));
        };
        let value = self.store.records[record].values[slot];
        Ok(self.store.node(value).is_concrete.then_some(value))
    }

    #[cold]
    fn reads_own_field(&mut self, record: RecordId, field: Val, at: u32) -> Stop {
        let (record, field) = (self.show_record(record), self.store.text(field).to_string());
        let stop = self.fail(Span::at(at), format!("`{record}` cannot read its own field `{field}` through its name"));
        self.help(stop, format!("write `{field}` alone"))
    }

    /// The def that a string names. A def can name itself only as it is completed.
    fn def_called(&mut self, string: Val, context: Context) -> Option<RecordId> {
        let name = self.as_name(string)?;
        let is_own = |&record: &RecordId| context.is_final && self.store.records[record].name == name;
        self.store.find_def(name).or(context.record.filter(is_own))
    }

    #[inline(never)]
    fn fold_cast(&mut self, call: Call) -> Folded {
        let value = call.operands[0];
        if call.ty == Ty::STRING {
            if let Some(record) = self.store.as_def(value) {
                return Ok(Some(self.store.records[record].name));
            } else if let Some(n) = self.store.to_int(value) {
                return Ok(Some(self.store.string(&n.to_string())));
            }
        } else if self.store.as_text(value).is_some() && self.store.types.is_record(call.ty) {
            return match self.def_called(value, call.context) {
                Some(record) if self.store.is_subtype(self.store.record_type(record), call.ty) => {
                    Ok(Some(self.store.def(record)))
                }
                Some(record) => {
                    let message = format!("`{}` is not a `{}`", self.show_record(record), self.show_type(call.ty));
                    let stop = self.fail(Span::at(call.at), message);
                    let defined_at = self.store.records.origin(self.store.records[record].origin).span;
                    Err(self.label(stop, defined_at, "defined here"))
                }
                None if call.context.is_final => {
                    let candidates = self.store.def_names().collect();
                    Err(self.unknown(Span::at(call.at), "def", value, candidates))
                }
                None => Ok(None),
            };
        }
        Ok(self.convert(value, call.ty))
    }

    fn exists(&mut self, call: Call) -> Option<bool> {
        let [name, ty, _] = call.operands;
        self.store.as_text(name)?;
        match self.def_called(name, call.context) {
            Some(record) => Some(self.store.is_subtype(self.store.record_type(record), self.store.ty(ty))),
            None => call.context.is_final.then_some(false),
        }
    }

    /// Makes `!cond` of the operands from `start` on.
    pub(super) fn finish_cond(&mut self, ty: Ty, start: usize, at: u32) -> Result<Val> {
        for position in (start..self.operands.len()).step_by(2) {
            let (condition, value) = (self.operands[position], self.operands[position + 1]);
            match self.store.to_int(condition) {
                Some(0) => {}
                Some(_) => {
                    self.operands.truncate(start);
                    let converted = self.convert(value, ty).or_else(|| self.coerce(value, ty, at));
                    return converted.ok_or_else(|| self.wrong_type(Span::at(at), ty, value));
                }
                None => return self.finish_sequence(Op::Cond, ty, start, at),
            }
        }
        let stop = self.fail(Span::at(at), "no condition of this `!cond` holds");
        Err(self.help(stop, "a last arm of `true: ...` covers the other cases"))
    }
}
