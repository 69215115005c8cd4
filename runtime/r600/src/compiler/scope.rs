//! Refuses what this back end does not compile. An operation that it lacks is refused by selection.

use opsmith_ir::{Error, Function, Header, Module, Op, Ordering, Result, Symbol, Traits, Value};

/// Every call is inlined, so the other functions need no code of their own.
pub fn kernels(module: &Module) -> Result<Vec<(Symbol, &Header, &Function)>> {
    let defined =
        module.defined.iter().filter_map(|&symbol| Some((symbol, module.header(symbol)?, module.body(symbol)?)));
    let is_kernel = |header: &Header| matches!(&*header.convention, "amdgpu_kernel" | "spir_kernel");
    let (kernels, others): (Vec<_>, Vec<_>) = defined.partition(|(_, header, _)| is_kernel(header));
    let is_shader = |header: &Header| header.convention.starts_with("amdgpu_");
    let refuse =
        |symbol: Symbol, why| Err(Error::new(module[symbol].source, format!("`@{}` {why}", module[symbol].name)));
    if let Some(&(symbol, ..)) = others.iter().find(|(_, header, _)| kernels.is_empty() || is_shader(header)) {
        return refuse(symbol, "is not an `amdgpu_kernel`, and only kernels are supported on R600");
    }
    match kernels.iter().find(|(_, header, _)| header.variadic || !header.results.is_empty()) {
        Some(&(symbol, ..)) => refuse(symbol, "is a kernel, so it can neither return a value nor be variadic"),
        None => Ok(kernels),
    }
}

/// Checks an optimised kernel.
pub fn check(ir: &Function) -> Result<()> {
    let refuse = |value: Value, what| Err(Error::new(ir[value].source, format!("{what} is not supported on R600")));
    if ir.blocks.len() > 1 {
        let branch = ir.block_ids().find(|&block| ir[block].succs.len() > 1).unwrap_or(Function::ENTRY);
        return refuse(ir.terminator(branch), "a branch or a loop");
    }
    for value in ir.placed() {
        let reads = |op| ir.args(value).iter().any(|&arg| ir[arg].op == op);
        if reads(Op::ALLOCA) {
            return refuse(value, "private memory");
        } else if reads(Op::GLOBAL_ADDRESS) {
            return refuse(value, "the address of a variable or a function");
        } else if ir.info(value).traits.contains(Traits::ACCESS) && ir[value].access().ordering != Ordering::NotAtomic {
            return refuse(value, "an atomic operation");
        }
    }
    Ok(())
}
