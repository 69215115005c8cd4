//! The patterns that follow from the first step of an instruction's meaning.

use opsmith_tablegen::{Error, Record};

use super::source::Source;
use super::{Arg, Context, Emission, Goal, Rule, Step};
use crate::model::expr::{Expr, NodeId, NodeKind};
use crate::model::instruction::{Instruction, Operand};
use crate::model::meaning::{Meaning, Place};
use crate::model::operation::Type;

/// A meaning with more values than this does not occur in programs.
const LARGEST: usize = 9;

pub fn read<'a>(cx: Context<'a, '_>, instruction: &Instruction<'a>) -> Result<Vec<Rule<'a>>, Error> {
    let record = instruction.record;
    if !record.get::<bool>("selectable")? {
        return Ok(Vec::new());
    }
    let Some(meaning) = Meaning::of(cx.operations, instruction)? else { return Ok(Vec::new()) };
    let is_flag = |place: Place| cx.flag.is_some_and(|flag| place == Place::Register(flag));
    let is_plain = |&(place, _): &(Place, NodeId)| matches!(place, Place::Operand(_)) || is_flag(place);
    let Some(&(first, root)) = meaning.outputs.first() else { return Ok(Vec::new()) };
    let goal = goal_of(instruction)?;
    let inputs: Vec<_> = instruction.operands.iter().enumerate().filter(|(_, operand)| !operand.is_def).collect();
    let takes_registers = inputs.iter().map(|(_, input)| files(input)).collect::<Result<Vec<_>, _>>()?;
    if !meaning.outputs.iter().chain(&meaning.inputs).all(is_plain)
        || (first != Place::Operand(0) && goal != Goal::Flag)
        || takes_registers.iter().any(Vec::is_empty)
        || !matches!(meaning.expr[root].kind, NodeKind::Operation(_))
        || size(&meaning.expr, root) > LARGEST
    {
        return Ok(Vec::new());
    }

    let mut rules = Vec::new();
    for expr in [meaning.expr.clone(), generalised(cx, &meaning.expr)] {
        let source = Source { operations: cx.operations, expr: &expr, owner: record, absorbs_only_private: true };
        for shape in source.shapes(root)? {
            let at = |wanted: Place| {
                meaning.inputs.iter().filter(|(place, _)| *place == wanted).find_map(|&(_, node)| shape.path(node))
            };
            let Some(paths) = inputs.iter().map(|&(index, _)| at(Place::Operand(index))).collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let implicit = cx.flag.and_then(|flag| Some((flag, Arg::At(at(Place::Register(flag))?))));
            let tied = inputs.iter().filter(|(_, input)| input.tied_to.is_some()).count();
            let emission = Emission {
                opcode: instruction.opcode,
                form: None,
                args: paths.iter().copied().map(Arg::At).collect(),
                modifiers: Vec::new(),
                implicit: implicit.into_iter().collect(),
            };
            rules.push(Rule {
                record,
                goal,
                tests: shape.tests,
                checks: shape.checks,
                needs: Vec::new(),
                steps: vec![Step::Inst(emission)],
                result: Arg::Result(0, 0),
                priority: 0,
                waste: Some(2 * (meaning.outputs.len() + tied) + usize::from(!paths.is_sorted())),
            });
        }
    }
    Ok(super::order::distinct(rules))
}

/// The bank of an instruction's first result. A lane mask is per-lane if its inputs can be.
pub fn goal_of(instruction: &Instruction<'_>) -> Result<Goal, Error> {
    let Some(first) = instruction.operands.first().filter(|operand| operand.is_def) else { return Ok(Goal::Flag) };
    let deciding =
        if Type::from_record(first.ty)? == Type::I1 { &instruction.operands[..] } else { std::slice::from_ref(first) };
    for operand in deciding {
        for file in files(operand)? {
            if file.get("perLane")? {
                return Ok(Goal::Vector);
            }
        }
    }
    Ok(Goal::Scalar)
}

fn files<'a>(operand: &Operand<'a>) -> Result<Vec<Record<'a>>, Error> {
    operand.class.get("files")
}

fn size(expr: &Expr, id: NodeId) -> usize {
    1 + expr[id].operands.iter().map(|&operand| size(expr, operand)).sum::<usize>()
}

/// The expression with each operation replaced by the one that it refines.
fn generalised<'a>(cx: Context<'a, '_>, expr: &Expr<'a>) -> Expr<'a> {
    let mut expr = expr.clone();
    for node in &mut expr.nodes {
        if let NodeKind::Operation(operation) = &mut node.kind {
            *operation = cx.operations[*operation].refines.first().copied().unwrap_or(*operation);
        }
    }
    expr
}
