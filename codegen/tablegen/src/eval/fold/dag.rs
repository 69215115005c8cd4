//! The operators on dags. A dag's items are pairs of a value and a name, the operator first.

use super::{Call, Folded, known};
use crate::eval::{Evaluator, Result};
use crate::store::{Op, Ty, Val};
use crate::syntax::Span;

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn fold_dag(&mut self, call: Call) -> Folded {
        let [dag, b, c] = call.operands;
        if call.op == Op::MakeDag {
            return self.make_dag(call);
        }
        let items = known!(self.store.as_dag(dag));
        let (operator, operator_name) = (items[0], items[1]);
        match call.op {
            Op::Con => self.concatenate_dags(call),
            Op::GetDagOp if self.store.is_subtype(self.store.ty(operator), call.ty) => Ok(Some(operator)),
            Op::GetDagOp => Err(self.wrong_type(Span::at(call.at), call.ty, operator)),
            Op::GetDagOpName => Ok(Some(operator_name)),
            Op::GetDagArg => {
                let position = known!(self.argument_position(call)?);
                let argument = self.store.items(dag)[position];
                Ok(Some(if self.store.is_convertible(self.store.ty(argument), call.ty) {
                    argument
                } else {
                    Val::UNSET
                }))
            }
            Op::GetDagName => Ok(self.argument_position(call)?.map(|position| self.store.items(dag)[position + 1])),
            Op::SetDagOp => {
                known!(self.store.as_def(b));
                self.edit_dag(call, 0, &[b, Val::UNSET])
            }
            Op::SetDagOpName => {
                known!(self.store.as_text(b));
                self.edit_dag(call, 1, &[b])
            }
            Op::SetDagArg => {
                let position = known!(self.argument_position(call)?);
                self.edit_dag(call, position, &[c])
            }
            _ => {
                let position = known!(self.argument_position(call)?);
                self.edit_dag(call, position + 1, &[self.store.as_text(c).map_or(Val::UNSET, |_| c)])
            }
        }
    }

    fn edit_dag(&mut self, call: Call, position: usize, items: &[Val]) -> Folded {
        let start = self.operands.len();
        self.operands.extend_from_slice(self.store.items(call.operands[0]));
        self.operands[start + position..][..items.len()].copy_from_slice(items);
        self.finish_sequence(Op::Dag, Ty::DAG, start, call.at).map(Some)
    }

    /// Where among the dag's items the argument is that the second operand numbers or names.
    fn argument_position(&mut self, call: Call) -> Result<Option<usize>> {
        let [dag, key, _] = call.operands;
        let arguments = &self.store.items(dag).as_chunks::<2>().0[1..];
        let index = match self.store.as_int(key) {
            Some(index) => usize::try_from(index).ok().filter(|&index| index < arguments.len()),
            None => {
                let name = known!(self.store.as_text(key));
                arguments.iter().position(|&[_, label]| self.store.as_text(label) == Some(name))
            }
        };
        match index {
            Some(index) => Ok(Some(2 + 2 * index)),
            None => {
                Err(self.fail(Span::at(call.at), format!("`{}` has no argument {}", self.show(dag), self.show(key))))
            }
        }
    }

    fn concatenate_dags(&mut self, call: Call) -> Folded {
        let [a, b, _] = call.operands;
        let (left, right) = known!(self.store.as_dag(a), self.store.as_dag(b));
        known!(
            [left[0], right[0]]
                .iter()
                .all(|&operator| matches!(self.store.op(operator), Op::Def | Op::Unset))
                .then_some(())
        );
        let either = |index: usize| if left[index] == Val::UNSET { right[index] } else { left[index] };
        if right[0] != Val::UNSET && right[0] != either(0) {
            let message =
                format!("`!con` needs dags of one operator, and got `{}` and `{}`", self.show(a), self.show(b));
            return self.refuse(call, message);
        }
        let start = self.operands.len();
        self.operands.extend([either(0), either(1)]);
        self.operands.extend_from_slice(&left[2..]);
        self.operands.extend_from_slice(&right[2..]);
        self.finish_sequence(Op::Dag, Ty::DAG, start, call.at).map(Some)
    }

    fn make_dag(&mut self, call: Call) -> Folded {
        let [operator, arguments, names] = call.operands;
        let length = known!(self.store.as_list(arguments).or(self.store.as_list(names))).len();
        let unset = vec![Val::UNSET; length];
        let items = |list| {
            if list == Val::UNSET {
                Some(&unset[..])
            } else {
                self.store.as_list(list).filter(|items| items.len() == length)
            }
        };
        let (arguments, names) = known!(items(arguments), items(names));
        known!(names.iter().all(|&name| name == Val::UNSET || self.store.as_text(name).is_some()).then_some(()));
        let start = self.operands.len();
        self.operands.extend([operator, Val::UNSET]);
        self.operands.extend(arguments.iter().zip(names).flat_map(|(&argument, &name)| [argument, name]));
        self.finish_sequence(Op::Dag, Ty::DAG, start, call.at).map(Some)
    }
}
