//! Finds the loads that read what memory held when the kernel began.

use super::Context;
use crate::analysis::{Aliasing, Regions, SYNCHRONISES};
use crate::{Function, Op, Value, reverse_postorder};

/// Sets [`Access::invariant`](crate::Access::invariant) and [`Access::unclobbered`](crate::Access::unclobbered) on the
/// loads of a kernel from the memory that its arguments point into.
pub fn mark_invariant_loads(context: &Context, function: &mut Function) {
    let target = context.target;
    let Some(outside) = target.kernel_pointer_space.filter(|_| context.is_kernel && function.may_contain(Op::LOAD))
    else {
        return;
    };
    let aliasing = Aliasing::new(context, function);
    // What each block changes, and then what may have been changed on some path to its end.
    let mut changed: Vec<Regions> = vec![0; function.blocks.len()];
    // Each load with its block, and what that block changes before it.
    let mut loads = Vec::new();
    for block in function.block_ids() {
        for &value in &function[block].insts {
            let access = function[value].access();
            if function[value].op == Op::LOAD && access.space == outside && access.is_simple() {
                loads.push((value, block, changed[block.index()]));
            }
            changed[block.index()] |= aliasing.changed(function, target, value);
        }
    }
    let ever = changed.iter().fold(0, |all, more| all | more);
    let mut on_entry: Vec<Regions> = vec![0; function.blocks.len()];
    let mut work = reverse_postorder(function);
    work.reverse();
    while let Some(block) = work.pop() {
        let on_exit = on_entry[block.index()] | changed[block.index()];
        for &succ in &function[block].succs {
            if on_exit & !on_entry[succ.index()] != 0 {
                on_entry[succ.index()] |= on_exit;
                work.push(succ);
            }
        }
    }
    for (load, block, earlier) in loads {
        let (read, mut access) = (aliasing.touched(function, target, load), function[load].access());
        let before = on_entry[block.index()] | earlier;
        let promised = aliasing.object(function.arg(load, 0)).is_some_and(|it| is_read_only(context, function, it));
        access.invariant |= promised || read & ever == 0;
        access.unclobbered |= before & (read | SYNCHRONISES) == 0;
        function[load].payload = access.pack();
    }
}

fn is_read_only(context: &Context, function: &Function, object: Value) -> bool {
    let inst = &function[object];
    match inst.op {
        Op::ARGUMENT => {
            let param = context.header.param_of(function, object);
            param.no_alias && param.read_only
        }
        Op::GLOBAL_ADDRESS => context.module.variable(inst.symbol()).is_some_and(|variable| variable.constant),
        _ => false,
    }
}
