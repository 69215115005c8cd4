//! Gives a generic pointer the address space that it must point into.

use super::Context;
use crate::analysis::{Origin, origins, pointer_operands};
use crate::{Access, Flags, Function, Inst, Op, Traits, Type, Value};

/// Computes addresses in their own space wherever all their sources agree on one. Returns whether any does.
///
/// The generic pointers that a kernel is given, or that constant memory holds, point into
/// [`Target::kernel_pointer_space`](crate::Target::kernel_pointer_space).
pub fn infer_address_spaces(context: &Context, function: &mut Function) -> bool {
    let target = context.target;
    let Some(generic) = target.generic_space.and_then(|space| target.pointer(space)) else { return false };
    if !function.insts.iter().any(|inst| inst.ty == generic) {
        return false;
    }
    let from_host = target.kernel_pointer_space.and_then(|space| target.pointer(space)).map(Origin::One);
    let spaces = origins(function, |value| match function[value].op {
        _ if function.ty(value) != generic => Some(Origin::Unknown),
        // Null would not come back from a cast to such a space.
        Op::ADDRSPACECAST
            if target
                .space(function[value].cast_spaces().0)
                .is_some_and(|it| it.null_is_zero && !it.flat_addresses) =>
        {
            Some(Origin::Unknown)
        }
        Op::ADDRSPACECAST => Some(Origin::One(function.ty(function.arg(value, 0)))),
        Op::CONSTANT if function[value].payload == 0 => Some(Origin::Nothing),
        Op::ARGUMENT if context.is_kernel && !is_indirect(context, function, value) => from_host,
        Op::GLOBAL_ADDRESS => from_host,
        Op::LOAD if target.space(function[value].access().space).is_some_and(|space| space.constant) => from_host,
        _ => None,
    });
    let space_of = |value: Value| if let Some(&Origin::One(ty)) = spaces.get(value.index()) { Some(ty) } else { None };
    // For each such pointer: the value in its own space, and the generic one. One of the two is a new cast.
    let mut forms = vec![(Value::NONE, Value::NONE); spaces.len()];
    let mut entry = Vec::new();
    for value in (0..spaces.len() as u32).map(Value) {
        let Some(ty) = space_of(value) else { continue };
        forms[value.index()] = if pointer_operands(function, value).is_some() {
            function[value].ty = ty;
            function.known[value.index()] = crate::Known::NOTHING;
            (value, cast(function, value, generic))
        } else {
            (cast(function, value, ty), value)
        };
        entry.extend(function.is_leaf(value).then_some(forms[value.index()].0));
    }
    if forms.iter().all(|&(own, _)| own == Value::NONE) {
        return false;
    }
    for block in function.block_ids() {
        let (mut insts, mut casts) = (Vec::new(), Vec::new());
        for value in std::mem::take(&mut function[block].insts) {
            if function[value].op != Op::PHI {
                insts.append(&mut casts);
            }
            let (own, moved) = (forms[value.index()].0, forms[value.index()].0 == value);
            let [x, y, _] = function[value].inline;
            let wanted = match function[value].op {
                Op::ADDRSPACECAST if moved => {
                    function.set_op(value, Op::BITCAST);
                    function[value].payload = 0;
                    0..0
                }
                _ if moved => pointer_operands(function, value).unwrap_or_default(),
                Op::MEMCPY | Op::MEMMOVE => 0..2,
                _ if function.info(value).traits.contains(Traits::ACCESS) => 0..1,
                // Not the ordered comparisons: null is the least generic pointer, but need not be in another space.
                Op::ICMP_EQ | Op::ICMP_NE if space_of(x) == space_of(y) => 0..2,
                _ => 0..0,
            };
            for index in 0..function.args(value).len() {
                let arg = function.arg(value, index);
                function.args_mut(value)[index] = match (space_of(arg), wanted.contains(&index)) {
                    (Some(_), true) => forms[arg.index()].0,
                    (Some(_), false) => forms[arg.index()].1,
                    // It is null or undefined, and a leaf.
                    (None, true) if moved => {
                        entry.push(cast(function, arg, function.ty(value)));
                        entry[entry.len() - 1]
                    }
                    (None, _) => arg,
                };
            }
            let ty = function.ty(value);
            if moved && function[value].op == Op::PTRADD && ty.bits() < generic.bits() {
                let offset = function.create(Op::TRUNC, ty.as_int(), &[y], Flags::empty(), 0, function[value].source);
                function.args_mut(value)[1] = offset;
                insts.push(offset);
            }
            if function.info(value).traits.contains(Traits::ACCESS) {
                let (access, space) = (function[value].access(), function.ty(function.arg(value, 0)).space());
                let constant = function[value].op == Op::LOAD && target.space(space).is_some_and(|it| it.constant);
                function[value].payload = Access { space, invariant: access.invariant || constant, ..access }.pack();
            }
            insts.push(value);
            casts.extend(if moved { forms[value.index()].1 } else { own }.some());
        }
        function[block].insts = insts;
    }
    function[Function::ENTRY].insts.splice(0..0, entry);
    true
}

/// Whether an argument points to the parameter, and so to wherever the target keeps those.
fn is_indirect(context: &Context, function: &Function, argument: Value) -> bool {
    let param = context.header.param_of(function, argument);
    param.by_reference || param.by_value
}

fn cast(function: &mut Function, value: Value, ty: Type) -> Value {
    let spaces = Inst::cast_payload(function.ty(value).space(), ty.space());
    function.create(Op::ADDRSPACECAST, ty, &[value], Flags::empty(), spaces, function[value].source)
}
