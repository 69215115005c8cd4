//! The operators on strings.

use std::fmt::Write;

use super::{Call, Folded, known};
use crate::eval::{Evaluator, Result};
use crate::limits;
use crate::output::text::{self, Bounded};
use crate::store::{Name, Op, Ty, Val};
use crate::syntax::Span;

const BYTES_PER_STEP: usize = 64;
const STEPS_PER_PATTERN: usize = 1000;

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn fold_string(&mut self, call: Call) -> Folded {
        let [a, b, c] = call.operands;
        if call.op != Op::Substr {
            self.spend_on(&call.operands, call.at)?;
        }
        let store = &self.store;
        let is_code = |value| store.op(value) == Op::Code;
        self.buffer.clear();
        let mut is_result_code = false;
        match call.op {
            Op::Interleave => {
                let (items, separator) = known!(store.as_list(a), store.as_text(b));
                let holds_strings = store.types.element(store.ty(a)) == Some(Ty::STRING);
                for (index, &item) in items.iter().enumerate() {
                    self.buffer.push_str(if index == 0 { "" } else { separator });
                    if holds_strings {
                        self.buffer.push_str(known!(store.as_text(item)));
                    } else {
                        let _ = write!(self.buffer, "{}", known!(store.to_int(item)));
                    }
                    // LLVM does not look at the first.
                    is_result_code |= index > 0 && is_code(item);
                    if self.buffer.len() > limits::STRING_BYTES {
                        break;
                    }
                }
            }
            Op::Subst => return self.fold_subst(call),
            Op::Substr => {
                let (_, start, length) = known!(store.as_text(a), store.as_int(b), store.as_int(c));
                if length < 0 {
                    return self.refuse(call, format!("the length of a `!substr` cannot be {length}"));
                }
                let start = self.position_in(a, start, call)?;
                let whole = self.store.text(a);
                let Some(part) = whole.get(start..start + (length as usize).min(whole.len() - start)) else {
                    return self.refuse(call, "this `!substr` splits a character of several bytes");
                };
                self.buffer.push_str(part);
                is_result_code = self.store.op(a) == Op::Code;
            }
            Op::Find => {
                let (_, _, start) = known!(store.as_text(a), store.as_text(b), store.as_int(c));
                let start = self.position_in(a, start, call)?;
                let found =
                    memchr::memmem::find(&self.store.text(a).as_bytes()[start..], self.store.text(b).as_bytes());
                return Ok(Some(self.store.int(found.map_or(-1, |offset| (start + offset) as i64))));
            }
            Op::Match => {
                known!(store.as_text(a), store.as_text(b));
                self.compile_regex(b, call.at)?;
                self.spend(self.store.text(a).len(), call.at)?;
                return Ok(Some(Val::bit(self.regexes[&b].is_match(self.store.text(a)))));
            }
            Op::Repr => {
                known!(store.node(a).is_concrete.then_some(()));
                let mut out = Bounded { text: String::new(), limit: limits::STRING_BYTES + 1 };
                // Stopping at the limit is reported below.
                let _ = match store.as_def(a) {
                    Some(record) => text::write_record(store, record, &mut out),
                    None => text::write_value(store, a, &mut out),
                };
                self.buffer = out.text;
            }
            op => {
                self.buffer.push_str(known!(store.as_text(a)));
                if op == Op::ToLower { self.buffer.make_ascii_lowercase() } else { self.buffer.make_ascii_uppercase() }
            }
        }
        self.finish_string(call, if is_result_code { Op::Code } else { Op::String })
    }

    pub(super) fn fold_strconcat(&mut self, call: Call) -> Folded {
        let [a, b, _] = call.operands;
        let (left, right) = known!(self.store.as_text(a), self.store.as_text(b));
        let op = if self.store.op(a) == Op::Code { Op::Code } else { self.store.op(b) };
        let length = left.len() + right.len();
        self.buffer.clear();
        if self.store.can_extend(a) && length <= limits::STRING_BYTES {
            self.buffer.push_str(right);
            self.spend(self.buffer.len() / BYTES_PER_STEP, call.at)?;
            return Ok(Some(self.store.extend_text(op, a, &self.buffer)));
        }
        self.buffer.push_str(left);
        self.buffer.push_str(right);
        self.finish_string(call, op)
    }

    fn finish_string(&mut self, call: Call, op: Op) -> Folded {
        self.spend(self.buffer.len() / BYTES_PER_STEP, call.at)?;
        if self.buffer.len() > limits::STRING_BYTES {
            return self
                .refuse(call, format!("this string is longer than the limit of {} bytes", limits::STRING_BYTES));
        }
        Ok(Some(self.store.text_value(op, &self.buffer)))
    }

    fn position_in(&mut self, string: Val, position: i64, call: Call) -> Result<usize> {
        let length = self.store.text(string).len();
        usize::try_from(position).ok().filter(|&position| position <= length).ok_or_else(|| {
            self.fail(Span::at(call.at), format!("position {position} is outside a string of length {length}"))
        })
    }

    fn fold_subst(&mut self, call: Call) -> Folded {
        let [target, replacement, value] = call.operands;
        let all_are = |op| call.operands.iter().all(|&operand| self.store.op(operand) == op);
        if all_are(Op::Def) {
            return Ok(Some(if value == target { replacement } else { value }));
        }
        if all_are(Op::Variable) {
            let [target, replacement, name] = call.operands.map(|variable| self.store.node(variable).operands[0]);
            return Ok(Some(self.store.variable(if name == target { replacement } else { name }, call.ty)));
        }
        let (target, replacement, value) =
            known!(self.store.as_text(target), self.store.as_text(replacement), self.store.as_text(value));
        if target.is_empty() {
            return self.refuse(call, "`!subst` cannot replace an empty string");
        }
        for (index, part) in value.split(target).enumerate() {
            self.buffer.extend([if index == 0 { "" } else { replacement }, part]);
            if self.buffer.len() > limits::STRING_BYTES {
                break;
            }
        }
        self.finish_string(call, Op::String)
    }

    /// Makes sure that `regexes` holds `pattern`.
    pub(super) fn compile_regex(&mut self, pattern: Val, at: u32) -> Result<()> {
        if !self.regexes.contains_key(&pattern) {
            self.spend(STEPS_PER_PATTERN, at)?;
            let regex = super::Pattern::new(self.store.text(pattern)).map_err(|cause| {
                self.fail(Span::at(at), format!("{} is not a valid regular expression: {cause}", self.show(pattern)))
            })?;
            self.regexes.insert(pattern, regex);
        }
        Ok(())
    }

    /// A string or a code block as the name of a record.
    pub(in crate::eval) fn as_name(&mut self, value: Val) -> Option<Name> {
        if self.store.op(value) == Op::String {
            return Some(value);
        }
        let text = self.store.as_text(value)?.to_string();
        Some(self.store.string(&text))
    }
}
