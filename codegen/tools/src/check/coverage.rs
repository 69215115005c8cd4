//! The operations of the IR that some processor cannot select.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::RangeInclusive;

use opsmith_generator::model::expr::{Expr, NodeId, NodeKind};
use opsmith_generator::model::meaning::Meaning;
use opsmith_generator::model::operation::{OperationId, Type, TypeTerm};
use opsmith_generator::model::rules::{Arg, Check, Goal, Key, Path, RENAMING, Rule, Step};
use opsmith_generator::model::view::Processor;
use opsmith_tablegen::{Error, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::Model;

/// Operations that the same processors lack.
#[derive(Debug)]
pub struct Gap {
    processors: String,
    operations: BTreeSet<String>,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let operations = self.operations.iter().map(String::as_str);
        write!(f, "on {}:\n{}", self.processors, crate::wrap(operations, "    "))
    }
}

/// An operation with the types of its result and of its operands.
type Typed = (OperationId, Vec<Type>);

fn typed(expr: &Expr, id: NodeId) -> Option<Typed> {
    let NodeKind::Operation(operation) = expr[id].kind else { return None };
    Some((operation, [&id].into_iter().chain(&expr[id].operands).map(|&id| expr[id].ty).collect()))
}

/// The operands that a rule takes only as constants, each with its range.
type Limits = Vec<(usize, RangeInclusive<i64>)>;

/// A rule for one operation by itself, and the operations that it leaves to other rules.
struct Way<'r, 'a> {
    rule: &'r Rule<'a>,
    operation: Typed,
    limits: Limits,
    /// Each with what is known of its operands.
    needs: Vec<(Typed, Limits)>,
}

fn signed(ty: Type, bits: u64) -> i64 {
    let spare = u64::BITS.saturating_sub(ty.bits());
    (bits << spare) as i64 >> spare
}

/// There are none if the rule asks more of its source than that some operands are small constants.
fn limits(model: &Model, rule: &Rule) -> Option<Limits> {
    let operand = |Path(path): Path| (1..16).contains(&path).then(|| path as usize - 1);
    let tests = rule.tests[1..].iter().filter_map(|&(path, key)| match key {
        Key::Op(it) => {
            Some(operand(path).filter(|_| model.operations[it].name == "constant").zip(Some(i64::MIN..=i64::MAX)))
        }
        _ => None,
    });
    let checks = rule.checks.iter().map(|check| {
        let Check::Guard(guard, args, true) = check else { return None };
        match (guard.name(), &args[..]) {
            ("within", &[Arg::At(path), Arg::Constant(ty, low), Arg::Constant(_, high)]) => {
                Some((operand(path)?, signed(ty, low)..=signed(ty, high)))
            }
            ("fitsSigned", &[Arg::At(path), Arg::Constant(_, width @ 1..64)]) => {
                Some((operand(path)?, -1 << (width - 1)..=!(-1 << (width - 1))))
            }
            _ => None,
        }
    });
    tests.chain(checks).collect()
}

pub fn gaps(model: &Model) -> Result<Vec<Gap>, Error> {
    let (ways, processors) = (ways(model)?, model.target.processors().collect::<Vec<_>>());
    let selectable: Vec<_> = processors.iter().map(|&processor| selectable(model, processor, &ways)).collect();
    let sums: Vec<_> =
        ["add", "sub", "fadd", "fsub"].into_iter().filter_map(|name| model.operations.id(name)).collect();
    let is_everywhere = |sum: &&Typed| sums.contains(&sum.0) && selectable.iter().all(|has| has.contains(sum));
    let native = ways.iter().map(|way| &way.operation).filter(is_everywhere).map(|(_, types)| types[0]);

    let mut gaps: BTreeMap<Vec<bool>, BTreeSet<String>> = BTreeMap::new();
    for (text, operation) in wanted(model, &ways, &native.filter(|ty| ty.count == 1).collect()) {
        let lacks = |has: &FxHashSet<_>| operation.as_ref().is_none_or(|operation| !has.contains(operation));
        gaps.entry(selectable.iter().map(lacks).collect()).or_default().insert(text);
    }
    let gaps = gaps.into_iter().rev().filter(|(lacking, _)| lacking.contains(&true));
    gaps.map(|(lacking, operations)| Ok(Gap { processors: describe(&processors, &lacking)?, operations })).collect()
}

/// The processors that are `chosen`. A generation stands for its processors if all of them are.
fn describe(processors: &[Processor], chosen: &[bool]) -> Result<String, Error> {
    if !chosen.contains(&false) {
        return Ok("any processor".into());
    }
    let generations = processors.iter().map(|it| it.record.get("generation")).collect::<Result<Vec<Record>, _>>()?;
    let mut names: Vec<&str> = Vec::new();
    for (index, processor) in processors.iter().enumerate().filter(|&(index, _)| chosen[index]) {
        let is_whole =
            generations.iter().zip(chosen).all(|(&other, &is_chosen)| is_chosen || other != generations[index]);
        let name = if is_whole { generations[index] } else { processor.record }.get("name")?;
        names.extend(Some(name).filter(|name| !names.contains(name)));
    }
    Ok(names.join(", "))
}

fn ways<'r, 'a>(model: &'r Model<'a>) -> Result<Vec<Way<'r, 'a>>, Error> {
    let written: FxHashMap<_, _> = model.written.iter().map(|rule| (rule.record, rule)).collect();
    // On a machine with lanes, an operation that only its scalar unit has is not enough.
    let has_lanes = model.target.records.defs_of("RegisterFile").any(|file| matches!(file.get("perLane"), Ok(true)));
    let mut ways = Vec::new();
    for rule in &model.rules {
        let (Key::Op(root), Some(limits)) = (rule.tests[0].1, limits(model, rule)) else { continue };
        if has_lanes && matches!(rule.goal, Goal::Scalar | Goal::Flag) {
            continue;
        }
        let (operation, needs) = match (written.get(&rule.record), model.target.instruction(rule.record.name())) {
            (Some(it), _) => {
                let steps = it.expr.iter().skip(it.root.index() + 1).filter(|_| rule.goal == Goal::Expansion);
                let ranges = |(at, &id): (usize, &NodeId)| match it.expr[id].kind {
                    NodeKind::Constant(bits) => vec![(at, signed(it.expr[id].ty, bits)..=signed(it.expr[id].ty, bits))],
                    _ => {
                        let own = limits.iter().filter(|limit| it.expr[it.root].operands[limit.0] == id);
                        own.map(|limit| (at, limit.1.clone())).collect()
                    }
                };
                let need = |id| {
                    Some((typed(&it.expr, id)?, it.expr[id].operands.iter().enumerate().flat_map(ranges).collect()))
                };
                (typed(&it.expr, it.root), steps.filter_map(|(id, _)| need(id)).collect())
            }
            (None, Some(instruction)) => {
                let meaning = Meaning::of(&model.operations, instruction)?;
                (meaning.and_then(|it| typed(&it.expr, it.outputs.first()?.1)), Vec::new())
            }
            (None, None) => continue,
        };
        ways.extend(operation.map(|(_, types)| Way { rule, operation: (root, types), limits, needs }));
    }
    Ok(ways)
}

/// The operations that a processor has for any operands.
fn selectable<'w, 'a>(
    model: &Model<'a>,
    processor: Processor<'a, '_>,
    ways: &'w [Way<'_, 'a>],
) -> FxHashSet<&'w Typed> {
    let is_there = |step: &Step| match step {
        Step::Inst(emission) => processor.supports(&model.target.instructions[usize::from(emission.opcode)]),
        Step::Op(..) => true,
    };
    let holds = |way: &&Way<'_, 'a>| {
        way.rule.needs.iter().all(|&(record, wanted)| processor.has(record) == wanted)
            && way.rule.steps.iter().all(is_there)
    };
    let is_free = |(operation, types): &Typed| match model.operations[*operation].name {
        "sext" => model.target.extends_narrow() && types[1] != Type::I1,
        name => RENAMING.contains(&name),
    };
    let mut waiting: Vec<_> = ways.iter().filter(holds).collect();
    let mut known: FxHashMap<&Typed, Vec<&Limits>> = FxHashMap::default();
    loop {
        let before = waiting.len();
        waiting.retain(|way| {
            let is_ready = way.needs.iter().all(|(need, given)| {
                let allows = |(at, range): &(usize, RangeInclusive<_>)| {
                    given.iter().any(|it| it.0 == *at && range.contains(it.1.start()) && range.contains(it.1.end()))
                };
                is_free(need) || known.get(need).into_iter().flatten().any(|limits| limits.iter().all(allows))
            });
            if is_ready {
                known.entry(&way.operation).or_default().push(&way.limits);
            }
            !is_ready
        });
        if waiting.len() == before {
            return known.into_iter().filter(|(_, ways)| ways.iter().any(|it| it.is_empty())).map(|it| it.0).collect();
        }
    }
}

/// What a processor should be able to select, with its text. `None` stands for an operation that has no rule at all.
///
/// The IR's operations are those in the file that has `add`. One that has a single type, or that keeps its first
/// operand's as a shift does, is wanted at every `native` type, which all processors can add or subtract. Any other is
/// wanted at those of them at which some processor has it.
fn wanted(model: &Model, ways: &[Way], native: &FxHashSet<Type>) -> Vec<(String, Option<Typed>)> {
    let at = |operation| ways.iter().filter(move |way| way.operation.0 == operation).map(|way| &way.operation.1);
    let file = model.operations.id("add").map(|add| model.operations[add].record.location().file());
    let mut wanted = Vec::new();
    for (id, operation) in model.operations.iter() {
        let terms: Vec<_> =
            [operation.signature.result].into_iter().chain(operation.signature.operands.clone()).collect();
        let variables: FxHashSet<_> = terms.iter().filter(|term| matches!(term, TypeTerm::Variable { .. })).collect();
        let fits = |ty: &Type, term: &TypeTerm| match *term {
            TypeTerm::Variable { integers, floats, .. } => [integers, floats][usize::from(ty.is_float())],
            TypeTerm::Exact(_) => true,
        };
        if Some(operation.record.location().file()) != file
            || RENAMING.contains(&operation.name)
            || operation.name == "freeze"
            || variables.is_empty()
            || !variables.iter().all(|term| native.iter().any(|ty| fits(ty, term)))
        {
            continue;
        }
        let all: FxHashSet<Vec<Type>> = if at(id).next().is_none() {
            wanted.push((operation.name.to_string(), None));
            continue;
        } else if variables.len() == 1 {
            let fill =
                |ty: Type| terms.iter().map(|term| if let TypeTerm::Exact(it) = term { *it } else { ty }).collect();
            native.iter().filter(|ty| terms.iter().all(|term| fits(ty, term))).map(|&ty| fill(ty)).collect()
        } else {
            let found = at(id).filter(|types| types.iter().all(|ty| native.contains(ty) || *ty == Type::I1));
            if terms[0] == terms[1] {
                let subjects = || native.iter().filter(|ty| fits(ty, &terms[0]));
                found.flat_map(|types| subjects().map(|&ty| [&[ty, ty], &types[2..]].concat())).collect()
            } else {
                found.cloned().collect()
            }
        };
        for types in all {
            let open = types.iter().zip(&terms).filter(|(_, term)| variables.contains(term));
            let mut names: Vec<_> = open.map(|(ty, term)| (term, ty.to_string())).collect();
            names.dedup_by_key(|(term, _)| *term);
            let suffix: String = names.iter().map(|(_, name)| format!(".{name}")).collect();
            wanted.push((format!("{}{suffix}", operation.name), Some((id, types))));
        }
    }
    wanted
}
