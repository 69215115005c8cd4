//! Reads `Expand` and `Pat` records.

use opsmith_tablegen::{Dag, Error, Record};

use super::result::{self, Steps};
use super::source::Source;
use super::{Arg, Check, Context, Goal, Key, Path, Rule, Step};
use crate::model::Target;
use crate::model::expr::{Builder, Expr, NodeId, NodeKind};
use crate::model::operation::{Operations, Type, TypeTerm};

type Asked<'a> = (Record<'a>, Vec<NodeId>, bool);

/// An `Expand` or a `Pat`, with its types.
pub struct Written<'a> {
    /// Its record.
    pub record: Record<'a>,
    /// The values of its source, then those of its guards, and then those of its result.
    pub expr: Expr<'a>,
    /// The whole source.
    pub root: NodeId,
    /// The whole result.
    pub outcome: NodeId,
    /// Each guard, what it is given, and the answer that the rule needs.
    pub guards: Vec<Asked<'a>>,
    /// What the guards find, in order, and whether each is a number.
    pub found: Vec<(NodeId, bool)>,
}

impl<'a> Written<'a> {
    /// Reads a record of the class `Rule`, and infers its types.
    pub fn read(target: &Target<'a>, operations: &Operations<'a>, record: Record<'a>) -> Result<Self, Error> {
        let selects = record.is_a("Pat");
        let others = |operator| result::signature(target, operator);
        let mut builder = Builder::new(operations, record);
        let root = builder.dag(record.get("source")?)?;
        builder.bind("root", root);
        builder.close();
        let mut found = Vec::new();
        let guards = record.get::<Vec<Dag>>("guards")?.into_iter();
        let guards =
            guards.map(|guard| read_guard(&mut builder, record, guard, &mut found)).collect::<Result<Vec<_>, _>>()?;
        builder.allow(&others);
        let outcome = builder.dag(record.get("result")?)?;
        if !selects {
            builder.unify(root, outcome)?;
        }
        for (id, kind) in builder.untyped().collect::<Vec<_>>() {
            if matches!(kind, NodeKind::Record(_)) {
                builder.require(id, Type::I32)?;
            }
        }
        let expr = builder.finish()?;
        check_root(target, operations, record, &expr, root, outcome)?;
        Ok(Written { record, expr, root, outcome, guards, found })
    }
}

pub(super) fn read<'a>(cx: Context<'a, '_>, record: Record<'a>) -> Result<Vec<Rule<'a>>, Error> {
    let Written { expr, root, outcome, guards, found, .. } = Written::read(cx.target, cx.operations, record)?;
    let selects = record.is_a("Pat");
    let absorbs_only_private = selects && !record.get::<bool>("absorbsShared")?;
    let shapes = Source { operations: cx.operations, expr: &expr, owner: record, absorbs_only_private }.shapes(root)?;
    let (needs, accesses, priority) = (read_needs(record)?, read_accesses(record)?, record.get("priority")?);
    // An access moves bits, whatever their type, unless it computes on floats.
    let is_float_access = expr[root].ty.is_float();
    let mut rules = Vec::new();
    for shape in &shapes {
        let mut steps = Steps { cx, owner: record, expr: &expr, shape, found: &found, steps: vec![], done: vec![] };
        let mut checks = shape.checks.clone();
        for (guard, given, wanted) in &guards {
            checks.push(Check::Guard(
                *guard,
                given.iter().map(|&id| steps.arg(id)).collect::<Result<_, _>>()?,
                *wanted,
            ));
        }
        if !steps.steps.is_empty() {
            return Err(record.error("a guard takes only names and numbers"));
        }
        let result = steps.arg(outcome)?;
        let goals = if selects { goals(cx, &expr, root, &steps.steps, result)? } else { vec![Goal::Expansion] };
        for (goal, access) in goals.iter().flat_map(|&goal| accesses.iter().map(move |&access| (goal, access))) {
            let mut tests = shape.tests.clone();
            if access.is_some() {
                tests.retain(|&(path, key)| !matches!(key, Key::Type(_)) || (path == Path::ROOT && is_float_access));
            }
            tests.splice(1..1, access.map(|key| (Path::ROOT, key)));
            let (checks, needs, steps) = (checks.clone(), needs.clone(), steps.steps.clone());
            rules.push(Rule { record, goal, tests, checks, needs, steps, result, priority, waste: None });
        }
    }
    Ok(super::order::distinct(rules))
}

fn read_guard<'a>(
    builder: &mut Builder<'a, '_>,
    rule: Record<'a>,
    dag: Dag<'a>,
    found: &mut Vec<(NodeId, bool)>,
) -> Result<Asked<'a>, Error> {
    let guard: Record = dag.operator().to()?;
    if let ("unless", Some((_, inner))) = (guard.name(), dag.args().next()) {
        let before = found.len();
        let (guard, given, wanted) = read_guard(builder, rule, inner.to()?, found)?;
        if found.len() > before {
            return Err(rule.error(format!("{} finds nothing where it does not hold", guard.name())));
        }
        return Ok((guard, given, !wanted));
    }
    if !guard.is_a("Guard") {
        return Err(rule.error(format!("{} is not a Guard", guard.name())));
    }
    let (takes, finds): (Vec<Record>, Vec<Record>) = (guard.get("takes")?, guard.get("finds")?);
    if dag.args().len() != takes.len() + finds.len() {
        return Err(rule.error(format!("{} takes {} and finds {}", guard.name(), takes.len(), finds.len())));
    }
    let mut given = Vec::new();
    for ((name, value), ty) in dag.args().zip(&takes) {
        let id = builder.value(name, value)?;
        match (ty.name(), name) {
            ("Number", None) => builder.require(id, Type::scalar(crate::model::operation::Element::Int(64)))?,
            ("Number", Some(_)) => {}
            (_, None) => return Err(rule.error(format!("{} takes a value of the match, not {value}", guard.name()))),
            _ => {
                if let TypeTerm::Exact(exact) = TypeTerm::from_record(*ty)? {
                    builder.require(id, exact)?;
                }
            }
        }
        given.push(id);
    }
    for ((name, _), ty) in dag.args().skip(takes.len()).zip(finds) {
        let name = name.filter(|name| builder.lookup(name).is_none());
        let name = name.ok_or_else(|| rule.error(format!("what {} finds needs new names", guard.name())))?;
        let is_number = ty.name() == "Number";
        found.push((builder.declare(name, if is_number { Type::I32 } else { Type::from_record(ty)? }), is_number));
    }
    Ok((guard, given, true))
}

fn check_root<'a>(
    target: &Target<'a>,
    operations: &Operations<'a>,
    rule: Record<'a>,
    expr: &Expr,
    root: NodeId,
    outcome: NodeId,
) -> Result<(), Error> {
    let NodeKind::Operation(operation) = expr[root].kind else { return Ok(()) };
    let operation = operations[operation].record;
    let (from, to) = (expr[root].ty, expr[outcome].ty);
    if rule.is_a("Pat") {
        let fits = match to {
            Type::VOID => from == Type::VOID || from == Type::I1 || operation.get("writesMemory")?,
            _ => from == Type::VOID || target.same_registers(from, to) || follows_wave(target, expr, outcome)?,
        };
        return if fits { Ok(()) } else { Err(rule.error(format!("the source is an {from}, but the result an {to}"))) };
    }
    for effect in ["readsMemory", "writesMemory", "hasSideEffects"] {
        if operation.get(effect)? {
            return Err(rule.error(format!("`{}` has effects, so it cannot be expanded", operation.name())));
        }
    }
    Ok(())
}

/// Whether a value is the result of an instruction, and its size depends on the wave's.
fn follows_wave(target: &Target, expr: &Expr, id: NodeId) -> Result<bool, Error> {
    let NodeKind::Other(operator) = expr[id].kind else { return Ok(false) };
    let result = target.instruction(operator.name()).and_then(|instruction| instruction.operands.first());
    result.map_or(Ok(false), |result| Ok(result.class.get::<u8>("wideWaveSize")? != 0))
}

fn read_needs(rule: Record<'_>) -> Result<Vec<(Record<'_>, bool)>, Error> {
    let mut needs = Vec::new();
    for when in rule.get::<Vec<Record>>("where")? {
        if when.get::<Vec<Record>>("from")?.len() > 1 {
            return Err(rule.error("a rule holds from one generation; write a rule for each"));
        }
        for (field, wanted) in [("from", true), ("until", false), ("with", true), ("without", false)] {
            needs.extend(when.get::<Vec<Record>>(field)?.into_iter().map(|record| (record, wanted)));
        }
    }
    Ok(needs)
}

fn read_accesses(rule: Record<'_>) -> Result<Vec<Option<Key>>, Error> {
    let spaces: Vec<u8> = if rule.is_a("Pat") { rule.get("spaces")? } else { Vec::new() };
    if spaces.is_empty() {
        return Ok(vec![None]);
    }
    let (bytes, extends_sign) = (rule.get("bytes")?, rule.get("extendsSign")?);
    Ok(spaces.into_iter().map(|space| Some(Key::Access { space, bytes, extends_sign })).collect())
}

/// Which banks a pattern serves.
fn goals<'a>(cx: Context<'a, '_>, expr: &Expr, root: NodeId, steps: &[Step], result: Arg) -> Result<Vec<Goal>, Error> {
    let goal_of = |step: &Step| match step {
        Step::Inst(emission) => {
            super::derived::goal_of(&cx.target.instructions[usize::from(emission.opcode)]).map(Some)
        }
        Step::Op(..) => Ok(None),
    };
    let last = if let Arg::Result(step, _) = result { goal_of(&steps[usize::from(step)])? } else { None };
    let all = steps.iter().map(goal_of).collect::<Result<Vec<_>, _>>()?;
    let any_vector = all.contains(&Some(Goal::Vector));
    let is_mask = |&id: &NodeId| expr[id].ty == Type::I1;
    Ok(match last {
        _ if expr[root].ty == Type::VOID => vec![Goal::Scalar],
        Some(Goal::Flag) if is_mask(&root) => vec![Goal::Flag],
        // An atomic that gives no result.
        Some(Goal::Flag) => vec![Goal::Vector],
        _ if all.iter().all(Option::is_none) => vec![Goal::Scalar, Goal::Vector],
        _ if is_mask(&root) && any_vector => vec![Goal::Vector],
        // Scalar logic on lane masks works lane by lane.
        _ if is_mask(&root) && expr[root].operands.iter().all(is_mask) => vec![Goal::Scalar, Goal::Vector],
        Some(goal) => vec![goal],
        None => vec![if any_vector { Goal::Vector } else { Goal::Scalar }],
    })
}
