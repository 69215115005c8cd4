//! Turns the arguments of a kernel into loads from the memory that holds them.

use super::Context;
use crate::{Access, Flags, Function, Inst, Known, Op, Signature, Slot, Type, Value};

/// The alignment of the start of that memory.
const BASE_ALIGN: u32 = 16;

/// Gives each thread its own copy of a kernel's `byval` arguments, which then point into constant memory.
pub(super) fn copy_arguments(context: &Context, function: &mut Function) {
    let target = context.target;
    let constant = target.spaces.iter().find(|space| space.constant).and_then(|space| target.pointer(space.number));
    let (Some(constant), Some(stack), true) = (constant, target.pointer(target.stack_space), context.is_kernel) else {
        return;
    };
    for index in 0..function.arguments.len() {
        let argument = function.arguments[index].value;
        let (param, Inst { ty, source, .. }) = (context.header.param_of(function, argument), function[argument]);
        if !param.by_value {
            continue;
        }
        let slot = function.alloca(stack, Slot { bytes: param.bytes, align: param.align }, source);
        let spaces = Inst::cast_payload(stack.space(), ty.space());
        let cast =
            (ty != stack).then(|| function.create(Op::ADDRSPACECAST, ty, &[slot], Flags::empty(), spaces, source));
        let mut forward = vec![Value::NONE; function.value_count()];
        forward[argument.index()] = cast.unwrap_or(slot);
        function.forward_operands(&mut forward);
        (function[argument].ty, function.arguments[index].bits) = (constant, constant.bits());
        let (length, access) =
            (function.constant(Type::I32, param.bytes.into()), Access::new(stack.space(), 0, param.align));
        let copy =
            function.create(Op::MEMCPY, Type::VOID, &[slot, argument, length], Flags::empty(), access.pack(), source);
        function[Function::ENTRY].insts.splice(0..0, [copy].into_iter().chain(cast));
    }
}

/// `base` is the target's operation that gives a pointer to the arguments, and `offsets` the place of each parameter.
///
/// Passes that reason about the arguments' attributes must come before this. Unused loads are left as dead code.
pub fn load_arguments(context: &Context, function: &mut Function, base: Op, offsets: &[u32]) {
    let Signature::Exactly(pointer) = function.operations.info(base).result else { return };
    let source = function[function.terminator(Function::ENTRY)].source;
    let mut forward = vec![Value::NONE; function.value_count()];
    let mut made = Vec::new();
    let mut make = |function: &mut Function, op, ty, args: &[Value], flags, payload| {
        made.push(function.create(op, ty, args, flags, payload, source));
        made[made.len() - 1]
    };
    let base = make(function, base, pointer, &[], Flags::empty(), 0);
    function.assume(base, Known::multiple_of(BASE_ALIGN.into()));
    for argument in std::mem::take(&mut function.arguments) {
        let (ty, offset) = (function.ty(argument.value), offsets[argument.param as usize] + argument.offset);
        let distance = function.constant(Type::int(pointer.bits()), offset.into());
        let address = make(function, Op::PTRADD, pointer, &[base, distance], Flags::INBOUNDS | Flags::NUW, 0);
        let param = &context.header.params[argument.param as usize];
        forward[argument.value.index()] = if !param.by_reference && !param.by_value {
            let whole = Access { invariant: true, ..Access::new(pointer.space(), 0, BASE_ALIGN) };
            let load = make(function, Op::LOAD, ty, &[address], Flags::NOTRAP, whole.part(offset, ty.bytes()).pack());
            function.assume(load, function.known(argument.value));
            load
        } else if ty == pointer {
            address
        } else {
            let spaces = Inst::cast_payload(pointer.space(), ty.space());
            make(function, Op::ADDRSPACECAST, ty, &[address], Flags::empty(), spaces)
        };
    }
    function.forward_operands(&mut forward);
    function[Function::ENTRY].insts.splice(0..0, made);
}
