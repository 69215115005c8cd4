//! A small target, its pipeline, and a check of each pass by execution.

pub mod generator;
mod interpreter;

use opsmith_ir::passes::{self, Context};
use opsmith_ir::{
    Access, Function, Module, Op, OpInfo, Operations, Result, Signature, Space, Symbol, Target, Traits, TrapClass,
    Traps, Type, Uniformity, verify,
};

const fn operation(intrinsic: &'static str, result: Type, traits: Traits, uniformity: Uniformity) -> OpInfo {
    let (trap, result) = (TrapClass::Never, Signature::Exactly(result));
    let name = intrinsic.split_at("llvm.test.".len()).1;
    OpInfo { name, intrinsic, traits, trap, uniformity, cost: 1, result, operands: &[], comparison: None, fold: None }
}

const BARRIER: Traits = Traits::CONVERGENT.union(Traits::WRITES_MEMORY).union(Traits::SIDE_EFFECTS);

static OPERATIONS: [OpInfo; 4] = [
    operation("llvm.test.arguments", Type::pointer(4, 64), Traits::empty(), Uniformity::LikeOperands),
    operation("llvm.test.lane", Type::I32, Traits::empty(), Uniformity::AlwaysDivergent),
    operation("llvm.test.vote", Type::I32, Traits::CONVERGENT, Uniformity::AlwaysUniform),
    operation("llvm.test.barrier", Type::VOID, BARRIER, Uniformity::LikeOperands),
];

/// A GPU with generic (0), global (1), local (3), constant (4) and private (5) memory.
pub fn target() -> Target {
    let space = |number, pointer_bits, memories| Space {
        number,
        pointer_bits,
        memories,
        constant: number == 4,
        flat_addresses: pointer_bits == 64,
        null_is_zero: pointer_bits == 64,
        widest_access: if number == 5 { 4 } else { 16 },
        widest_uniform_access: if memories == 1 { 64 } else { 4 },
        three_words: number != 3,
        enough_alignment: if number == 3 { 8 } else { 4 },
    };
    let all = [TrapClass::Division, TrapClass::Memory, TrapClass::Float];
    Target {
        operations: Operations(&OPERATIONS),
        spaces: vec![space(0, 64, 7), space(1, 64, 1), space(3, 32, 2), space(4, 64, 1), space(5, 32, 4)],
        stack_space: 5,
        generic_space: Some(0),
        kernel_pointer_space: Some(1),
        private_test: None,
        wide_int_align: 8,
        unclobbered_metadata: "test.noclobber",
        traps: Traps::of(&all),
        promises: Traps::of(&all),
        wide_scalar_access: true,
        branch_cost: 8,
    }
}

fn has_atomic(op: Op, _: Type, access: Access) -> bool {
    matches!(op, Op::ATOMIC_ADD | Op::ATOMIC_XCHG | Op::ATOMIC_CMPXCHG) && access.space != 4
}

/// Every pass, in a compiler's order.
pub const PIPELINE: [&str; 6] =
    ["optimize", "shorten-divisions", "load-arguments", "lower-types", "merge-accesses", "canonicalize"];

/// Runs passes by name on a copy of a function. `observe` sees it, verified, after each.
pub fn compile(
    module: &Module,
    target: &Target,
    symbol: Symbol,
    names: &[&str],
    mut observe: impl FnMut(&str, &Function),
) -> Result<Function> {
    let (header, mut copy) = (module.header(symbol).unwrap(), module.body(symbol).unwrap().clone());
    let context = &Context { module, header, target, is_kernel: header.convention.ends_with("kernel") };
    let mut observe = |name: &str, function: &Function| {
        verify(function).unwrap_or_else(|error| panic!("after {name}: {error}\n{function}"));
        observe(name, function);
    };
    let function = &mut copy;
    observe("read", function);
    for &name in names {
        match name {
            "optimize" => passes::optimize(context, function, &has_atomic, &mut |name, it| observe(name, it))?,
            "inline" => passes::inline(context, function)?,
            "promote-allocas" => _ = passes::promote_allocas(context, function),
            "infer-address-spaces" => _ = passes::infer_address_spaces(context, function),
            "expand" => _ = passes::expand_memory_operations(context, function, &has_atomic)?,
            "unroll-loops" => _ = passes::unroll_loops(context, function),
            "rotate-loops" => _ = passes::rotate_loops(context, function),
            "forward-loads" => _ = passes::forward_loads(context, function),
            "spread-indexed-accesses" => _ = passes::spread_indexed_accesses(context, function),
            "thread-branches" => _ = passes::thread_branches(context, function),
            "shorten-divisions" => passes::shorten_divisions(function)?,
            "trap-unreachable" => passes::trap_before_unreachable(function),
            "simplify" => passes::simplify(context, function),
            "mark-invariant-loads" => passes::mark_invariant_loads(context, function),
            "speculate" => passes::speculate(context, function),
            "load-arguments" if !context.is_kernel => {}
            "load-arguments" => {
                let (base, _) = target.operations.iter().find(|(_, info)| info.name == "arguments").unwrap();
                passes::load_arguments(context, function, base, &interpreter::argument_offsets(header));
            }
            "lower-types" => passes::lower_types(context, function)?,
            "merge-accesses" => passes::merge_accesses(context, function),
            "canonicalize" => passes::canonicalize_control_flow(function),
            _ => panic!("there is no pass {name}"),
        }
        observe(name, function);
    }
    Ok(copy)
}

/// The same, and checks that a kernel leaves the same in memory after each pass, for inputs made from each seed.
pub fn compile_and_execute(
    module: &Module,
    target: &Target,
    symbol: Symbol,
    names: &[&str],
    seeds: &[u64],
) -> Function {
    let mut earlier: Option<(Vec<Vec<u8>>, Function)> = None;
    let compiled = compile(module, target, symbol, names, |name, function| {
        let run = |&seed: &u64| {
            let memory = interpreter::run(module, symbol, function, seed);
            memory.unwrap_or_else(|fault| panic!("after {name}, seed {seed}: {fault}\n{function}"))
        };
        let results: Vec<_> = seeds.iter().map(run).collect();
        if let Some((expected, before)) = &earlier {
            for ((result, expected), seed) in results.iter().zip(expected).zip(seeds) {
                if let Some(at) = result.iter().zip(expected).position(|(new, old)| new != old) {
                    panic!("{name} changed byte {at} for seed {seed}\nbefore:\n{before}\nafter:\n{function}");
                }
            }
        }
        earlier = Some((results, function.clone()));
    });
    compiled.unwrap_or_else(|error| panic!("{error}"))
}
