//! Follows pointers back to where they come from, through offsets, selects and phis.

use crate::{Function, Op, Value};

/// What all the sources of a pointer have in common.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Origin<T> {
    /// It is a leaf that points nowhere, or no pointer.
    Nothing,
    /// They all give this answer.
    One(T),
    /// They differ, or one is not understood.
    Unknown,
}

/// The operands that a pointer is made from, if it only moves or chooses among them.
pub(crate) fn pointer_operands(function: &Function, value: Value) -> Option<std::ops::Range<usize>> {
    match function[value].op {
        Op::PTRADD | Op::ADDRSPACECAST | Op::FREEZE => Some(0..1),
        Op::BITCAST if function.ty(function.arg(value, 0)).is_pointer() => Some(0..1),
        Op::SELECT => Some(1..3),
        Op::PHI => Some(0..function.args(value).len()),
        _ => None,
    }
}

/// The origin of each scalar pointer. `source` answers for those that it takes as sources.
pub(crate) fn origins<T: Copy + PartialEq>(
    function: &Function,
    source: impl Fn(Value) -> Option<Origin<T>>,
) -> Vec<Origin<T>> {
    let mut origins = vec![Origin::Nothing; function.value_count()];
    // Pairs of a pointer and one that is made from it.
    let (mut flows, mut work) = (Vec::new(), Vec::new());
    let mut classify = |value: Value, derived: bool| {
        let origin = source(value).or((!derived).then(|| match function[value].op {
            Op::UNDEF => Origin::Nothing,
            _ => Origin::Unknown,
        }));
        origins[value.index()] = origin.unwrap_or(Origin::Nothing);
        work.extend(origin.map(|_| value));
        origin.is_none()
    };
    let is_pointer = |value: &Value| function.ty(*value).is_pointer();
    let leaves = (0..function.value_count() as u32).map(Value).filter(|&value| function.is_leaf(value));
    for value in leaves.chain(function.placed()).filter(is_pointer) {
        let operands = pointer_operands(function, value).filter(|_| !function.ty(value).is_vector());
        if classify(value, operands.is_some()) {
            flows.extend(function.args(value)[operands.unwrap_or_default()].iter().map(|&from| (from, value)));
        }
    }
    flows.sort_unstable();
    spread(&flows, work, &mut origins);
    // What is computed from null alone is just a number.
    let numbers: Vec<Value> =
        flows.iter().map(|flow| flow.1).filter(|to| origins[to.index()] == Origin::Nothing).collect();
    numbers.iter().for_each(|number| origins[number.index()] = Origin::Unknown);
    spread(&flows, numbers, &mut origins);
    origins
}

fn spread<T: Copy + PartialEq>(flows: &[(Value, Value)], mut work: Vec<Value>, origins: &mut [Origin<T>]) {
    while let Some(from) = work.pop() {
        let first = flows.partition_point(|&(other, _)| other < from);
        for &(_, to) in flows[first..].iter().take_while(|&&(other, _)| other == from) {
            origins[to.index()] = match (origins[from.index()], origins[to.index()]) {
                (new, old) if new == old || new == Origin::Nothing || old == Origin::Unknown => continue,
                (new, Origin::Nothing) => new,
                _ => Origin::Unknown,
            };
            work.push(to);
        }
    }
}
