//! Substitution: replacing variables in a value, and folding what that makes known.

use smallvec::SmallVec;

use super::fold::Context;
use super::{Evaluator, Result};
use crate::limits;
use crate::store::{
    NEEDS_COMPLETION, NEEDS_PLAIN_VARIABLE, NEEDS_VARIABLE, NEEDS_VISIT, Name, Needs, Op, RecordId, Ty, Val,
};
use crate::syntax::Span;

/// A variable and its value, which may itself name the other variables of the same substitution.
#[derive(Clone, Copy)]
pub struct Binding {
    name: Name,
    value: Val,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Pending,
    InProgress,
    Done,
}

/// A substitution.
#[derive(Clone, Copy)]
pub struct Env<'p> {
    /// Results are remembered in the nodes under this number.
    stamp: u32,
    /// A value that needs none of this is left alone.
    provides: Needs,
    pub context: Context,
    variables: Variables<'p>,
}

#[derive(Clone, Copy)]
enum Variables<'p> {
    /// A range of `Evaluator::bindings`.
    Bound { start: usize, end: usize },
    /// The fields of a def that is being completed. Bindings from `start` on hold those already looked up.
    Fields { record: RecordId, start: usize, renamed: Option<(Name, Val)> },
    /// Those of `outer`, less the variables of a `!foreach` or the like. Unused names are `?`.
    Hiding { names: [Name; 2], outer: &'p Env<'p> },
}

impl Env<'_> {
    pub fn affects(&self, needs: Needs) -> bool {
        needs & self.provides != 0
    }

    /// Makes lookups by name final: what is not defined by now is missing.
    pub fn finally(mut self, stamp: u32) -> Self {
        self.context.is_final = true;
        Env { stamp, provides: self.provides | NEEDS_COMPLETION, ..self }
    }

    /// The same variables, for another record or after new defs have appeared.
    pub fn renewed(self, stamp: u32, record: Option<RecordId>) -> Self {
        Env { stamp, context: Context { record, ..self.context }, ..self }
    }
}

impl Evaluator<'_> {
    pub(super) fn new_stamp(&mut self) -> u32 {
        self.stamps = self.stamps.wrapping_add(1);
        self.stamps
    }

    /// Runs `work` with a substitution of `variables`. A later one hides an earlier one of the same name.
    pub(super) fn with_bindings<T>(
        &mut self,
        variables: &[(Name, Val)],
        record: Option<RecordId>,
        work: impl FnOnce(&mut Self, &Env) -> Result<T>,
    ) -> Result<T> {
        self.spend(1 + variables.len() / limits::ELEMENTS_PER_STEP, 0)?;
        let start = self.bindings.len();
        let state = if variables.len() > 1 { State::Pending } else { State::Done };
        self.bindings.extend(variables.iter().map(|&(name, value)| Binding { name, value, state }));
        let env = Env {
            stamp: self.new_stamp(),
            provides: variables.iter().fold(NEEDS_VISIT, |all, &(name, _)| all | self.store.variable_bit(name)),
            context: Context { record, is_final: false },
            variables: Variables::Bound { start, end: self.bindings.len() },
        };
        let result = work(self, &env);
        self.bindings.truncate(start);
        result
    }

    /// Runs `work` with the substitution that completes a def: its own fields, and perhaps a new anonymous name.
    pub(super) fn with_fields<T>(
        &mut self,
        record: RecordId,
        renamed: Option<(Name, Val)>,
        work: impl FnOnce(&mut Self, &Env) -> Result<T>,
    ) -> Result<T> {
        let start = self.bindings.len();
        let pending = Binding { name: Val::UNSET, value: Val::UNSET, state: State::Pending };
        self.bindings.resize(start + self.store.records[record].values.len(), pending);
        let env = Env {
            stamp: self.new_stamp(),
            provides: NEEDS_VISIT | NEEDS_COMPLETION | NEEDS_PLAIN_VARIABLE,
            context: Context { record: Some(record), is_final: true },
            variables: Variables::Fields { record, start, renamed },
        };
        let result = work(self, &env);
        self.bindings.truncate(start);
        result
    }

    pub(super) fn substitute(
        &mut self,
        value: Val,
        variables: &[(Name, Val)],
        record: Option<RecordId>,
    ) -> Result<Val> {
        self.with_bindings(variables, record, |this, env| this.rewrite(value, env))
    }

    #[inline(always)]
    pub(super) fn rewrite(&mut self, value: Val, env: &Env) -> Result<Val> {
        if !value.is_open() {
            return Ok(value);
        }
        let node = self.store.node(value);
        if !env.affects(node.needs) {
            return Ok(value);
        }
        if node.stamp == env.stamp {
            return Ok(node.result);
        }
        self.rewrite_and_remember(value, env)
    }

    #[inline(never)]
    fn rewrite_and_remember(&mut self, value: Val, env: &Env) -> Result<Val> {
        if self.rewrite_depth >= limits::REWRITE_DEPTH {
            return Err(self.too_much_recursion(self.store.node(value).written_at));
        }
        let cycles = self.cycles;
        self.rewrite_depth += 1;
        self.store.steps += 1;
        let result = self.rewrite_node(value, env);
        self.rewrite_depth -= 1;
        // Within a cycle, a result depends on where the cycle was entered.
        let result = result?;
        if cycles == self.cycles {
            let node = self.store.node_mut(value);
            (node.stamp, node.result) = (env.stamp, result);
        } else {
            self.spend(0, 0)?;
        }
        Ok(result)
    }

    #[cold]
    fn too_much_recursion(&mut self, at: u32) -> super::Stop {
        let stop = self.fail(Span::at(at), format!("evaluation is nested more than {} deep", limits::REWRITE_DEPTH));
        self.help(stop, "a class that uses itself needs an `!if` that ends the recursion")
    }

    #[inline(always)]
    fn rewrite_node(&mut self, value: Val, env: &Env) -> Result<Val> {
        let node = self.store.node(value);
        let (op, ty, at, operands @ [a, b, c]) = (node.op, node.ty, node.written_at, node.operands);
        let rewritten = match op {
            Op::Variable => return Ok(self.look_up(a, env)?.unwrap_or(value)),
            Op::AnonymousName => return Ok(self.rewrite_anonymous_name(value, env)),
            Op::Bits => return self.rewrite_bits(value, env),
            Op::List | Op::Dag | Op::Cond => return self.rewrite_sequence(value, env),
            Op::Instance if env.context.is_final => return self.rewrite_final_instance(value, env),
            Op::Instance => return self.rewrite_sequence(value, env),
            Op::Foldl => return self.rewrite_foldl(value, env),
            Op::Foreach | Op::Filter => [a, self.rewrite(b, env)?, self.rewrite_hiding(c, [a, Val::UNSET], env)?],
            _ => {
                let first = self.rewrite(a, env)?;
                if op == Op::If
                    && let Some(condition) = self.store.to_int(first)
                {
                    return self.rewrite(if condition != 0 { b } else { c }, env);
                }
                if matches!(op, Op::And | Op::Or)
                    && let Some(result) = self.store.decides(op, first)
                {
                    return Ok(self.store.int(result));
                }
                [first, self.rewrite(b, env)?, self.rewrite(c, env)?]
            }
        };
        if rewritten == operands && !(env.context.is_final && matches!(op, Op::Cast | Op::Exists | Op::Instances)) {
            return Ok(value);
        }
        self.apply(op, ty, rewritten, at, env.context)
    }

    fn look_up(&mut self, name: Name, env: &Env) -> Result<Option<Val>> {
        let (index, value) = match env.variables {
            Variables::Hiding { names, .. } if names.contains(&name) => return Ok(None),
            Variables::Hiding { outer, .. } => return self.look_up(name, outer),
            Variables::Bound { start, end } => {
                match self.bindings[start..end].iter().rposition(|bound| bound.name == name) {
                    Some(offset) => (start + offset, self.bindings[start + offset].value),
                    None => return Ok(None),
                }
            }
            Variables::Fields { record, start, .. } => match self.store.slot(record, name) {
                Some(slot) => match self.store.records[record].values[slot] {
                    Val::UNSET if self.bindings[start + slot].state == State::Pending => return Ok(None),
                    value => (start + slot, value),
                },
                None => return Ok(None),
            },
        };
        match self.bindings[index].state {
            State::Done => Ok(Some(self.bindings[index].value)),
            State::InProgress => {
                self.cycles = self.cycles.wrapping_add(1);
                Ok(None)
            }
            State::Pending => {
                self.bindings[index].state = State::InProgress;
                let value = self.rewrite(value, env)?;
                self.bindings[index] = Binding { name, value, state: State::Done };
                Ok(Some(value))
            }
        }
    }

    #[inline(never)]
    fn rewrite_anonymous_name(&mut self, value: Val, env: &Env) -> Val {
        let (name, mut source) = (self.store.node(value).operands[0], env);
        while let Variables::Hiding { outer, .. } = source.variables {
            source = outer;
        }
        match source.variables {
            Variables::Fields { renamed: Some((old, new)), .. } if old == name => new,
            _ if env.context.is_final => name,
            _ => value,
        }
    }

    #[inline(never)]
    fn rewrite_hiding(&mut self, body: Val, names: [Name; 2], env: &Env) -> Result<Val> {
        let hidden =
            names.iter().filter(|&&name| name != Val::UNSET).fold(0, |all, &name| all | self.store.variable_bit(name));
        if !env.affects(hidden) && !env.context.is_final {
            return self.rewrite(body, env);
        }
        self.spend(1, 0)?;
        let inner = Env { stamp: self.new_stamp(), variables: Variables::Hiding { names, outer: env }, ..*env };
        self.rewrite(body, &inner)
    }

    /// The arguments of an instance see the def's fields, but the instance has a completion of its own.
    #[inline(never)]
    fn rewrite_final_instance(&mut self, value: Val, env: &Env) -> Result<Val> {
        let inner = Env {
            stamp: self.new_stamp(),
            provides: env.provides & !NEEDS_COMPLETION,
            context: Context { is_final: false, ..env.context },
            variables: Variables::Hiding { names: [Val::UNSET; 2], outer: env },
        };
        self.rewrite_sequence(value, &inner)
    }

    #[inline(never)]
    fn rewrite_sequence(&mut self, value: Val, env: &Env) -> Result<Val> {
        let node = self.store.node(value);
        let (op, ty, at, positions) = (node.op, node.ty, node.written_at, node.range());
        let (start, mut has_changed) = (self.operands.len(), false);
        self.spend(positions.len() / limits::ELEMENTS_PER_STEP, at)?;
        for position in positions {
            let old = self.store.operand_at(position);
            let new = self.rewrite(old, env)?;
            has_changed |= new != old;
            self.operands.push(new);
        }
        if !has_changed {
            self.operands.truncate(start);
            return Ok(value);
        }
        match op {
            Op::Cond => self.finish_cond(ty, start, at),
            Op::Instance => self.finish_instance(ty, start, at),
            _ => self.finish_sequence(op, ty, start, at),
        }
    }

    #[inline(never)]
    fn rewrite_bits(&mut self, value: Val, env: &Env) -> Result<Val> {
        // An encoding keeps saying which field a bit comes from, when that field is unset.
        let keeps_references = matches!(env.variables, Variables::Fields { .. });
        let (ty, start, mut has_changed) = (self.store.ty(value), self.operands.len(), false);
        self.store.steps += self.store.items(value).len() / limits::ELEMENTS_PER_STEP;
        for position in self.store.node(value).range() {
            let old = self.store.operand_at(position);
            let mut new = self.rewrite(old, env)?;
            if new != old && !matches!(new, Val::FALSE | Val::TRUE) {
                new = if self.store.op(old) == Op::BitOf { new } else { self.bit_of(new, 0) };
                new = if new == Val::UNSET && keeps_references { old } else { new };
            }
            has_changed |= new != old;
            self.operands.push(new);
        }
        if !has_changed {
            self.operands.truncate(start);
            return Ok(value);
        }
        self.finish_sequence(Op::Bits, ty, start, 0)
    }

    #[inline(never)]
    fn rewrite_foldl(&mut self, value: Val, env: &Env) -> Result<Val> {
        let old: [Val; 5] = std::array::from_fn(|index| self.store.items(value)[index]);
        let [start, list, total, item, body] = old;
        let new = [
            self.rewrite(start, env)?,
            self.rewrite(list, env)?,
            total,
            item,
            self.rewrite_hiding(body, [total, item], env)?,
        ];
        if new == old {
            return Ok(value);
        }
        self.foldl(self.store.ty(value), new, self.store.node(value).written_at, env.context)
    }

    /// Makes a sequence of the operands from `start` on.
    pub(super) fn finish_sequence(&mut self, op: Op, ty: Ty, start: usize, at: u32) -> Result<Val> {
        let per_element = if op == Op::Dag { 2 } else { 1 };
        self.check_length((self.operands.len() - start) / per_element, at)?;
        let value = self.store.sequence(op, ty, &self.operands[start..], at);
        self.operands.truncate(start);
        self.check_size(value, at)
    }

    /// Makes `Class<...>` of the operands from `start` on, which is a def as soon as they name no variable.
    pub(super) fn finish_instance(&mut self, ty: Ty, start: usize, at: u32) -> Result<Val> {
        let instance = self.finish_sequence(Op::Instance, ty, start, at)?;
        if self.store.node(instance).needs & NEEDS_VARIABLE != 0 {
            return Ok(instance);
        }
        match self.instances.get(&instance) {
            Some(&def) => Ok(def),
            None => self.instantiate(instance),
        }
    }
}

/// The variables of a substitution, before it starts.
pub type Arguments = SmallVec<[(Name, Val); 16]>;
