//! Applies a target's expansion rules until none is left to apply.

use opsmith_ir::{Builder, DomTree, Error, Flags, Function, Op, Result, Rewrite, Value, passes, rewrite};
use smallvec::SmallVec;

use crate::rules::{Arg, Bound, Goal, Guards, Match, Matcher, Rule, Step, Subject};
use crate::structure::{Structure, Uniformity, is_plain_copy};

/// Rules that nest deeper than this undo one another.
const DEEPEST_EXPANSION: u32 = 48;

/// Expands every operation that has a rule, and folds and numbers the result. The control flow stays as it is.
pub fn legalize(
    function: &mut Function,
    dominators: &DomTree,
    structure: &mut Structure,
    matcher: &Matcher,
    guards: &impl Guards,
) -> Result<()> {
    let anchors = structure.anchors();
    let options = Rewrite {
        dominators: Some(dominators),
        numbering_parents: Some(&anchors),
        keep_phis: true,
        only_changes: true,
        ..Rewrite::default()
    };
    let mut legalizer = Legalizer {
        matcher,
        guards,
        uniformity: std::mem::take(&mut structure.uniformity),
        legal: vec![Value::NONE; function.value_count() * 2],
        depth: 0,
        error: None,
    };
    rewrite(function, options, |b, value| match b[value].op {
        Op::PHI => is_plain_copy(b, structure, b.block(), value).then(|| b.arg(value, 0)),
        _ => {
            let is_untouched = b.is_unchanged(value);
            let kept = b.keep(value);
            Some(if is_untouched { legalizer.settle_untouched(b, kept) } else { legalizer.settle(b, kept) })
        }
    });
    passes::remove_dead_code(function);
    legalizer.uniformity.catch_up(function);
    structure.uniformity = legalizer.uniformity;
    legalizer.error.map_or(Ok(()), Err)
}

struct Legalizer<'a, G> {
    matcher: &'a Matcher,
    guards: &'a G,
    uniformity: Uniformity,
    /// What stands for each value that has been looked at. An expanded one stays in its block, unused.
    legal: Vec<Value>,
    depth: u32,
    error: Option<Error>,
}

impl<G: Guards> Legalizer<'_, G> {
    /// The legal value that stands for one that the builder gave.
    fn settle(&mut self, b: &mut Builder, value: Value) -> Value {
        if let Some(known) = self.legal.get(value.index()).and_then(|known| known.some()) {
            return known;
        }
        if is_final(b, value) {
            return value;
        }
        let result = self.with_legal_operands(b, value).unwrap_or_else(|| self.expand(b, value));
        if self.legal.len() <= value.index() {
            self.legal.resize(b.value_count() * 2, Value::NONE);
        }
        self.legal[value.index()] = result;
        result
    }

    /// The same for a value of the source that has kept its operands, so that they are legal.
    #[inline(always)]
    fn settle_untouched(&mut self, b: &mut Builder, value: Value) -> Value {
        let result = self.expand(b, value);
        self.legal[value.index()] = result;
        result
    }

    /// A fold may have made operands of its own, which no rule has seen yet.
    fn with_legal_operands(&mut self, b: &mut Builder, value: Value) -> Option<Value> {
        let is_settled = |&arg: &Value| self.legal.get(arg.index()) == Some(&arg) || is_final(b, arg);
        if b.args(value).iter().all(is_settled) {
            return None;
        }
        let old: SmallVec<[Value; 4]> = b.args(value).into();
        let new: SmallVec<[Value; 4]> = old.iter().map(|&arg| self.settle(b, arg)).collect();
        let inst = b[value];
        (new != old).then(|| {
            let rebuilt = b.build(inst.op, inst.ty, &new, inst.flags, inst.payload);
            if rebuilt == value { value } else { self.settle(b, rebuilt) }
        })
    }

    #[inline(always)]
    fn expand(&mut self, b: &mut Builder, root: Value) -> Value {
        if self.matcher.may_find(Goal::Expansion, b[root].op, b[root].ty) { self.try_rules(b, root) } else { root }
    }

    fn try_rules(&mut self, b: &mut Builder, root: Value) -> Value {
        self.uniformity.catch_up(b);
        let mut found = Match::new();
        let Some(rule) = self.matcher.find(Goal::Expansion, &self.subject(b), self.guards, root, &mut found) else {
            return root;
        };
        if self.depth == DEEPEST_EXPANSION || self.error.is_some() {
            let message = format!("the expansion of `{}` never ends: see {}", b.info(root).name, rule.source);
            self.error.get_or_insert(Error::new(b[root].source, message));
            return root;
        }
        self.depth += 1;
        let result = self.build(b, rule, root, &found);
        self.depth -= 1;
        // What was known of the whole is often more than its steps show.
        if !b.is_leaf(result) && b.home(result) == Some(b.block()) && result > root {
            let known = b.known(root);
            b.assume(result, known);
        }
        result
    }

    fn build(&mut self, b: &mut Builder, rule: &Rule, root: Value, found: &[Bound]) -> Value {
        let mut results: SmallVec<[Value; 32]> = SmallVec::new();
        // Promises about the whole, such as that it sees no infinity, do not hold for its steps.
        let flags = b[root].flags & Flags::NOTRAP;
        for step in rule.steps {
            let Step::Op(op, ty, args) = *step else { continue };
            let mut values = SmallVec::<[Value; 4]>::new();
            args.iter().for_each(|&arg| values.push(self.value(b, arg, root, found, &results)));
            let made = b.flagged(op, ty, &values, flags);
            results.push(if made == root { root } else { self.settle(b, made) });
        }
        self.value(b, rule.result, root, found, &results)
    }

    #[inline(always)]
    fn value(&self, b: &mut Builder, arg: Arg, root: Value, found: &[Bound], results: &[Value]) -> Value {
        match arg {
            Arg::Result(step, _) => results[usize::from(step)],
            Arg::Constant(ty, bits) => b.constant(ty, bits),
            _ => match arg.bound(&self.subject(b), root, found) {
                Bound::Value(value) => value,
                Bound::Int(number) => b.constant(arg.number_type(), number as u64),
            },
        }
    }

    fn subject<'a>(&'a self, function: &'a Function) -> Subject<'a> {
        Subject { function, uniformity: &self.uniformity, per_lane: &[], private: &[], uses: &[], depth: self.depth }
    }
}

fn is_final(function: &Function, value: Value) -> bool {
    function[value].op == Op::PHI || function.is_leaf(value)
}
