//! Expansions that lead back to where they began.

use opsmith_generator::model::expr::{Expr, NodeId, NodeKind};
use opsmith_generator::model::rules::{Check, Goal, Key, Path, Rule, Written};
use opsmith_generator::model::view::Processor;
use opsmith_tablegen::{Error, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Model;

/// Whether a rule matches a step of another's result, whatever that one's variables stand for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Matches {
    Never,
    Sometimes,
    Always,
}

/// A step of a result, with the rules that may match it, the preferred one first.
type Rivals<'r, 'a> = Vec<(&'r Rule<'a>, Matches)>;

/// Refuses an expansion that gives its own source, and expansions that are sure to apply to each other without end.
pub fn refuse(model: &Model) -> Result<(), Error> {
    let (copies, expansions): (Vec<_>, Vec<_>) = (model.written.iter())
        .filter(|rule| rule.record.is_a("Expand"))
        .partition(|rule| rule.outcome > rule.root && are_equal(&rule.expr, rule.root, rule.outcome));
    let mut errors: Vec<_> = (copies.iter().map(|rule| rule.record.error("this expansion gives its own source")))
        .map(|error| error.with_help("to keep later rules from expanding it, write `(same $root)`"))
        .collect();
    let steps: FxHashMap<_, _> = expansions.iter().map(|rule| (rule.record, steps_of(model, rule))).collect();
    let mut reported = FxHashSet::default();
    for processor in model.target.processors() {
        let mut search = Search { processor, steps: &steps, path: Vec::new(), done: FxHashSet::default() };
        for rule in &expansions {
            let Some(cycle) = search.cycle_from(rule.record) else { continue };
            search.done.extend(search.path.drain(..));
            if cycle.iter().all(|record| !reported.contains(record)) {
                errors.push(describe(&cycle));
            }
            reported.extend(cycle);
        }
    }
    Error::join_all(errors)
}

fn describe(cycle: &[Record]) -> Error {
    let error = match cycle {
        [only] => only.error("this expansion never ends: it always applies to its own result"),
        _ => cycle[0].error("this expansion never ends: others turn its result back into its source"),
    };
    (cycle[1..].iter().fold(error, |error, &next| error.with_label(next, "this one applies next")))
        .with_help("give one a guard or a `where`, or select the operation with a `Pat`")
}

fn are_equal(expr: &Expr, a: NodeId, b: NodeId) -> bool {
    let operands = || expr[a].operands.iter().zip(&expr[b].operands);
    a == b
        || expr[a].ty == expr[b].ty
            && match (expr[a].kind, expr[b].kind) {
                (NodeKind::Constant(x), NodeKind::Constant(y)) => x == y,
                (NodeKind::Operation(x), NodeKind::Operation(y)) => {
                    x == y && operands().all(|(&a, &b)| are_equal(expr, a, b))
                }
                _ => false,
            }
}

fn steps_of<'r, 'a>(model: &'r Model<'a>, written: &Written<'a>) -> Vec<Rivals<'r, 'a>> {
    let expr = &written.expr;
    let is_constant = |&id: &NodeId| matches!(expr[id].kind, NodeKind::Constant(_));
    let step = |id: NodeId| {
        let NodeKind::Operation(operation) = expr[id].kind else { return None };
        // The builder folds the first, and finds that the second is the value that is being expanded.
        let comes_to_rest = !expr[id].operands.is_empty() && expr[id].operands.iter().all(is_constant)
            || model.operation_name(expr, id) == model.operation_name(expr, written.root)
                && expr[id].operands.iter().any(is_constant);
        let own = model.rules.iter().filter(|it| it.goal == Goal::Expansion && it.tests[0].1 == Key::Op(operation));
        let rivals = own.map(|rule| (rule, matches(model, rule, expr, id)));
        (!comes_to_rest).then(|| rivals.filter(|rival| rival.1 != Matches::Never).collect())
    };
    expr.iter().skip(written.root.index() + 1).filter_map(|(id, _)| step(id)).collect()
}

/// Only a step's own operands are looked at, since those that are operations may have been expanded or folded.
fn matches(model: &Model, rule: &Rule, expr: &Expr, step: NodeId) -> Matches {
    let at = |Path(path): Path| match path {
        0 => Some(&expr[step]),
        1..16 => expr[step].operands.get(path as usize - 1).map(|&operand| &expr[operand]),
        _ => None,
    };
    let known = |holds: bool| if holds { Matches::Always } else { Matches::Never };
    let tests = rule.tests[1..].iter().map(|&(path, key)| match (at(path).map(|node| (node.kind, node.ty)), key) {
        (Some((_, ty)), Key::Type(wanted)) => known(ty == wanted),
        (Some((NodeKind::Constant(_), _)), Key::Op(wanted)) => known(model.operations[wanted].name == "constant"),
        _ => Matches::Sometimes,
    });
    let checks = rule.checks.iter().map(|check| match *check {
        Check::Bits(path, wanted) => match at(path).map(|node| node.kind) {
            Some(NodeKind::Constant(bits)) => known(bits == wanted),
            _ => Matches::Sometimes,
        },
        _ => Matches::Sometimes,
    });
    tests.chain(checks).min().unwrap_or(Matches::Always)
}

/// A depth-first search along the rules that are sure to come next on one processor.
struct Search<'s, 'r, 'a> {
    processor: Processor<'a, 's>,
    steps: &'s FxHashMap<Record<'a>, Vec<Rivals<'r, 'a>>>,
    path: Vec<Record<'a>>,
    done: FxHashSet<Record<'a>>,
}

impl<'a> Search<'_, '_, 'a> {
    fn cycle_from(&mut self, record: Record<'a>) -> Option<Vec<Record<'a>>> {
        if let Some(start) = self.path.iter().position(|&earlier| earlier == record) {
            return Some(self.path[start..].to_vec());
        }
        let steps = self.steps.get(&record).filter(|_| !self.done.contains(&record))?;
        self.path.push(record);
        for rivals in steps {
            let holds = |rule: &Rule<'a>| rule.needs.iter().all(|&(it, wanted)| self.processor.has(it) == wanted);
            if let Some(&(next, Matches::Always)) = rivals.iter().find(|rival| holds(rival.0))
                && let Some(cycle) = self.cycle_from(next.record)
            {
                return Some(cycle);
            }
        }
        self.done.extend(self.path.pop());
        None
    }
}
