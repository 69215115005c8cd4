//! Checks what every pass may rely on. The reader's output passes, so a failure is a fault of some pass.

use crate::{Block, DomTree, Error, Function, Op, Result, Signature, Traits, Type, Value};

/// Checks a function's edges, phis, dominance and types.
///
/// # Errors
/// At the first instruction that breaks a rule.
pub fn verify(function: &Function) -> Result<()> {
    let dominators = DomTree::new(function);
    let placement = function.placement();
    let mut seen = vec![false; function.value_count()];
    for block in function.block_ids() {
        let source = function[block].insts.last().map_or(0, |&last| function[last].source);
        if let Some(problem) = block_problem(function, &dominators, block) {
            return Err(Error::new(source, format!("b{} {problem}", block.0)));
        }
        for &value in &function[block].insts {
            let is_phi = function[value].op == Op::PHI;
            let available = |(index, &arg): (usize, &Value)| match placement[arg.index()].some() {
                None => function.is_leaf(arg),
                Some(home) if is_phi => dominators.dominates(home, function[block].preds[index]),
                Some(home) => dominators.dominates(home, block) && (home != block || seen[arg.index()]),
            };
            let problem = match () {
                _ if seen[value.index()] || function.is_leaf(value) => "may not be placed here",
                _ if is_phi && function.args(value).len() != function[block].preds.len() => "does not match the edges",
                _ if !function.args(value).iter().enumerate().all(available) => "uses a value that is not there",
                _ if !is_well_typed(function, value) => "has the wrong types",
                _ => {
                    seen[value.index()] = true;
                    continue;
                }
            };
            let name = function.info(value).name;
            return Err(Error::new(function[value].source, format!("`{name}` in b{} {problem}", block.0)));
        }
    }
    Ok(())
}

fn block_problem(function: &Function, dominators: &DomTree, block: Block) -> Option<&'static str> {
    let data = &function[block];
    let Some((&last, body)) = data.insts.split_last() else { return Some("is empty") };
    let ends = |&value: &Value| function.info(value).traits.contains(Traits::TERMINATOR);
    let once = |list: &[Block]| list.iter().filter(|&&other| other == block).count() == 1;
    let succs = [Op::BR, Op::BR_IF].iter().position(|&op| op == function[last].op).map_or(0, |index| index + 1);
    Some(match () {
        _ if !dominators.is_reachable(block) => "cannot be reached",
        _ if !ends(&last) || body.iter().any(ends) => "must have one terminator, at its end",
        _ if body[function.phis(block).len()..].iter().any(|&it| function[it].op == Op::PHI) => "has a late phi",
        _ if data.succs.len() != succs => "has the wrong number of successors",
        _ if !data.succs.iter().all(|&succ| once(&function[succ].preds)) => "is not a predecessor of its successor",
        _ if !data.preds.iter().all(|&pred| once(&function[pred].succs)) => "is not a successor of its predecessor",
        _ => return None,
    })
}

fn is_well_typed(function: &Function, value: Value) -> bool {
    let (inst, info) = (&function[value], function.info(value));
    let types: smallvec::SmallVec<[Type; 4]> = function.args(value).iter().map(|&arg| function.ty(arg)).collect();
    match inst.op {
        Op::PHI => types.iter().all(|&ty| ty == inst.ty),
        Op::BUILD_VECTOR => types.len() == inst.ty.lanes() as usize && types.iter().all(|&ty| ty == inst.ty.element()),
        Op::BITCAST => types[0].bits() == inst.ty.bits(),
        Op::TRUNC => types[0].is_int() && types[0].bits() > inst.ty.bits(),
        Op::ZEXT | Op::SEXT => types[0].is_int() && types[0].bits() < inst.ty.bits(),
        Op::PTRADD => types[..] == [inst.ty, inst.ty.as_int()],
        _ if info.traits.contains(Traits::ACCESS)
            && types[0].is_pointer()
            && types[0].space() != inst.access().space =>
        {
            false
        }
        _ => {
            // Lowering changes the types that a signature names, but not which of them are the same.
            let all = || info.operands.iter().zip(&types).chain([(&info.result, &inst.ty)]);
            let agrees = |(signature, ty): (&Signature, &Type)| {
                matches!(signature, Signature::Exactly(_)) || all().all(|(other, its)| other != signature || its == ty)
            };
            (types.len() == info.operands.len() || info.traits.contains(Traits::VARIADIC)) && all().all(agrees)
        }
    }
}
