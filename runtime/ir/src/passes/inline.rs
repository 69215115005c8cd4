//! Replaces every call by the code of its callee.

use rustc_hash::FxHashMap;

use super::Context;
use super::splice::{Writer, splice};
use crate::edges::Values;
use crate::function::MOST_GROWTH;
use crate::{
    Access, Block, BlockData, Error, Function, Header, Inst, Module, Op, Result, Slot, Symbol, Type, Value,
    reverse_postorder,
};

/// Inlines every call, whatever its attributes.
///
/// # Errors
/// If a call is recursive or indirect, has no body to inline or does not match it, or if the result is too large.
pub fn inline(context: &Context, function: &mut Function) -> Result<()> {
    if !function.may_contain(Op::CALL) {
        return Ok(());
    }
    check_calls(context.module, function)?;
    let mut results = Values::new();
    let wanted = |function: &Function, value: Value| matches!(function[value].op, Op::CALL | Op::CALL_RESULT);
    splice(function, wanted, |w, value| {
        if w[value].op == Op::CALL {
            let (symbol, header, body) = callee(context.module, w, value)?;
            let mut args = Values::from_slice(&w.args(value)[1..]);
            // It cannot read the others, since `llvm.va_start` is refused.
            if header.variadic {
                args.truncate(body.arguments.len());
            }
            if !args.iter().map(|&arg| w.ty(arg)).eq(body.arguments.iter().map(|it| body.ty(it.value))) {
                return Err(mismatch(context.module, symbol, w.source));
            }
            results = copy_body(context, w, header, body, &args);
            return Ok(());
        }
        match results.get(w[value].payload as usize) {
            Some(&result) if w.ty(result) == w.ty(value) => w.replace(value, result),
            _ => return Err(mismatch(context.module, callee(context.module, w, w.arg(value, 0))?.0, w.source)),
        }
        Ok(())
    })?;
    // What follows a call that never returns is cut off.
    function.reorder_blocks(&reverse_postorder(function));
    Ok(())
}

fn mismatch(module: &Module, symbol: Symbol, source: u32) -> Error {
    Error::new(source, format!("the types of this call are not those of @{}", module[symbol].name))
}

fn callee<'a>(module: &'a Module, caller: &Function, call: Value) -> Result<(Symbol, &'a Header, &'a Function)> {
    let (mut address, source) = (caller.arg(call, 0), caller[call].source);
    while matches!(caller[address].op, Op::BITCAST | Op::ADDRSPACECAST) {
        address = caller.arg(address, 0);
    }
    if caller[address].op != Op::GLOBAL_ADDRESS {
        let owner = module.defined.iter().map(|&symbol| &module[symbol]).rfind(|global| global.source <= source);
        let name = owner.map_or("", |global| &global.name);
        return Err(Error::new(source, format!("@{name} makes an indirect call, which is not supported")));
    }
    let symbol = caller[address].symbol();
    let missing = || Error::new(source, format!("@{} has no body, and every call is inlined", module[symbol].name));
    module.header(symbol).zip(module.body(symbol)).map(|(header, body)| (symbol, header, body)).ok_or_else(missing)
}

/// Walks the call graph before anything is copied, so that a refusal is quick.
fn check_calls(module: &Module, root: &Function) -> Result<()> {
    let calls = |function: &Function| -> Vec<Value> {
        function.placed().filter(|&value| function[value].op == Op::CALL).collect()
    };
    // The size of each function with all its calls inlined, or `None` while it is on the stack.
    let mut sizes: FxHashMap<Symbol, Option<usize>> = FxHashMap::default();
    let mut stack = vec![(Symbol::NONE, root, calls(root), 0)];
    while let Some((symbol, function, left, size)) = stack.last_mut() {
        let Some(&call) = left.last() else {
            sizes.insert(*symbol, Some(*size));
            stack.pop();
            continue;
        };
        let (next, _, body) = callee(module, function, call)?;
        let refuse =
            |problem: &str| Err(Error::new(function[call].source, format!("@{} {problem}", module[next].name)));
        match sizes.get(&next) {
            Some(None) => return refuse("is recursive, and every call is inlined"),
            Some(Some(inlined)) if *size + inlined > MOST_GROWTH => {
                return refuse(&format!("cannot be inlined here: that would add over {MOST_GROWTH} instructions"));
            }
            Some(Some(inlined)) => {
                *size += inlined;
                left.pop();
            }
            None => {
                sizes.insert(next, None);
                stack.push((next, body, calls(body), body.weight()));
            }
        }
    }
    Ok(())
}

/// Writes a copy of a function, and gives its results.
fn copy_body(context: &Context, w: &mut Writer, header: &Header, body: &Function, args: &[Value]) -> Values {
    let mut copies = vec![Value::NONE; body.value_count()];
    for (argument, &arg) in body.arguments.iter().zip(args) {
        let param = &header.params[argument.param as usize];
        let slot = Slot { bytes: param.bytes, align: param.align };
        copies[argument.value.index()] = if param.by_value { own_copy(context, w, arg, slot) } else { arg };
    }
    for value in body.placed() {
        let inst = &body[value];
        copies[value.index()] = w.create(inst.op, inst.ty, body.args(value), inst.flags, inst.payload, inst.source);
        w.assume(copies[value.index()], body.known(value));
    }
    for value in body.placed() {
        for (index, &arg) in body.args(value).iter().enumerate() {
            if copies[arg.index()] == Value::NONE {
                let Inst { op, ty, payload, source, .. } = body[arg];
                copies[arg.index()] = match op {
                    Op::ALLOCA => w.alloca(ty, body.slots[payload as usize], source),
                    _ => w.leaf(op, ty, payload),
                };
            }
            w.args_mut(copies[value.index()])[index] = copies[arg.index()];
        }
    }
    let (before, entry) = (w.block, Block(w.blocks.len() as u32));
    let moved = |block: &Block| Block(entry.0 + block.0);
    w.blocks.extend(body.blocks.iter().map(|block| BlockData {
        insts: block.insts.iter().map(|value| copies[value.index()]).collect(),
        preds: block.preds.iter().map(moved).collect(),
        succs: block.succs.iter().map(moved).collect(),
    }));
    w.jump(before, entry);
    let after = w.add_block();
    w.block = after;
    let returning = body.block_ids().filter(|&block| body[body.terminator(block)].op == Op::RET);
    let returning: Vec<Block> = returning.map(|block| moved(&block)).collect();
    let mut results = Values::new();
    for (index, &ty) in header.results.iter().enumerate() {
        let args: Values = returning.iter().map(|&block| w.arg(w.terminator(block), index)).collect();
        results.push(w.op(Op::PHI, ty, &args));
    }
    for block in returning {
        w.set_jump(block, after);
        w[after].preds.push(block);
    }
    results
}

/// The copy that a `byval` parameter points to.
fn own_copy(context: &Context, w: &mut Writer, original: Value, slot: Slot) -> Value {
    let (ty, source) = (w.ty(original), w.source);
    let stack = context.target.pointer(context.target.stack_space).unwrap_or(ty);
    let (copy, length) = (w.alloca(stack, slot, source), w.constant(Type::I32, slot.bytes.into()));
    w.access(Op::MEMCPY, Type::VOID, &[copy, original, length], Access::new(stack.space(), 0, slot.align));
    let spaces = Inst::cast_payload(stack.space(), ty.space());
    if ty == stack { copy } else { w.build(Op::ADDRSPACECAST, ty, &[copy], Default::default(), spaces) }
}
