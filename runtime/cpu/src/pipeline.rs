//! The passes that compile a module, in order.

use std::ops::Range;

use opsmith_engine::mir::{self, Bank};
use opsmith_engine::regalloc::{self, Allocator, Budget};
use opsmith_engine::rules::Matcher;
use opsmith_engine::structure::Structure;
use opsmith_engine::{Compiled, Error, FileType, Options, Trace, Warning, Watch, legalize, pass};
use opsmith_ir::passes::{self, Context};
use opsmith_ir::{self as ir, DomTree, Function, Header, LoopForest, Symbol, Target};
use opsmith_mc::{Listing, Subtarget, SubtargetError};

use crate::layout::{self, Line};
use crate::text::Writer;
use crate::{Machine, abi, emit, operands, select};

/// The names that `-print-after` takes.
const PASSES: &[&str] = &[
    "read",
    "promote-allocas",
    "simplify",
    "expand-memory-operations",
    "speculate",
    "lower-abi",
    "lower-types",
    "widen",
    "canonicalize",
    "legalize",
    "select",
    "legalize-operands",
    "prepare",
    "spill",
    "allocate",
];

/// A select takes about four instructions, so only the shortest branches are worth removing.
const BRANCH_COST: u32 = 1;

/// Compiles LLVM IR text to assembly or to a relocatable object.
///
/// # Errors
/// If the options are wrong, or the IR is invalid or uses what is not supported.
pub fn compile<M: Machine>(text: &[u8], options: &Options) -> Result<Compiled, Error> {
    if let Some(unknown) = options.print_after.iter().find(|&name| name != "all" && !PASSES.contains(&name.as_str())) {
        return Err(Error::Options(format!("there is no pass '{unknown}'; the passes are {}", PASSES.join(", "))));
    }
    if options.file_type == FileType::Loadable {
        return Err(Error::Options("a CPU's code needs a linker: ask for assembly or a relocatable object".into()));
    }
    let subtarget = |header| subtarget::<M>(header, options).map_err(|error| Error::Options(error.to_string()));
    let located = |error: ir::Error| Error::Input(Box::new(error.locate(&options.file_name, text)));
    let (common, mut trace) = (subtarget(None)?, Trace::new(options));
    let target = &Target { operations: M::DESCRIPTION.operations, branch_cost: BRANCH_COST, ..Target::default() };
    let module = &ir::read(text, target).map_err(located)?;
    trace.lap("read");

    let (mut writer, mut allocator) = (Writer::<M>::new(module), Allocator::default());
    for &symbol in &module.defined {
        let (Some(header), Some(body)) = (module.header(symbol), module.body(symbol)) else { continue };
        let (context, subtarget) = (&Context { module, header, target, is_kernel: false }, &subtarget(Some(header))?);
        let job = Job { context, symbol, subtarget, options, allocator: &mut allocator, trace: &mut trace };
        let (lines, mut explained) = (job.run::<M>(body.clone()).map_err(located)?, Listing::default());
        if options.explain {
            explained.insts = lines.iter().filter_map(Line::inst).collect();
            M::DESCRIPTION.rules.explain(&mut explained);
        }
        writer.function(symbol, subtarget, &lines, &explained.comments);
        trace.lap("emit");
    }
    let assembly = writer.finish().map_err(located)?;

    let mut compiled = Compiled::default();
    compiled.bytes = match options.file_type {
        FileType::Assembly => assembly.into_bytes(),
        _ => M::assemble(module, &common, &assembly).map_err(Error::Output)?,
    };
    trace.lap("write");
    let warn = |warning: &ir::Error| Warning::new(warning.locate(&options.file_name, text).to_string(), 0);
    compiled.warnings = module.warnings.iter().map(warn).collect();
    (compiled.trace, compiled.times) = (trace.text, trace.times);
    Ok(compiled)
}

/// The processor of the options, with a function's features and then those of the options.
fn subtarget<M: Machine>(header: Option<&Header>, options: &Options) -> Result<Subtarget, SubtargetError> {
    let isa = M::DESCRIPTION.isa;
    let default = isa.processor_names().next().map_or("", |(name, _)| name);
    let mut subtarget = Subtarget::new(isa, if options.cpu.is_empty() { default } else { &options.cpu }, "")?;
    // A front end lists every feature that it knows. Code that uses none of the others runs where they are on too.
    for listed in header.and_then(|header| header.attributes.get("target-features")).unwrap_or("").split(',') {
        if let Some(feature) = subtarget.feature_named(listed.trim_start_matches(['+', '-'])) {
            subtarget.set(feature, !listed.starts_with('-'));
        }
    }
    subtarget.apply(&options.features).map(|()| subtarget)
}

/// The compilation of one function.
struct Job<'a, 'options> {
    context: &'a Context<'a>,
    symbol: Symbol,
    subtarget: &'a Subtarget,
    options: &'options Options,
    allocator: &'a mut Allocator,
    trace: &'a mut Trace<'options>,
}

impl Job<'_, '_> {
    fn run<M: Machine>(self, mut ir: Function) -> ir::Result<Vec<Line>> {
        let Job { context, symbol, subtarget, options, allocator, trace } = self;
        let module = context.module;
        let (name, source) = (&*module[symbol].name, module[symbol].source);
        let failed = |error: &dyn std::fmt::Display| ir::Error::new(source, format!("in function {name}: {error}"));
        let matcher = &Matcher::new(M::DESCRIPTION.rules, subtarget);
        let mut watch = Watch { trace, name, module, subtarget };

        watch.ir("read", &ir);
        pass!(watch, "promote-allocas", ir, passes::promote_allocas(context, &mut ir));
        pass!(watch, "simplify", ir, passes::simplify(context, &mut ir));
        pass!(
            watch,
            "expand-memory-operations",
            ir,
            passes::expand_memory_operations(context, &mut ir, &|_, _, _| false)?
        );
        if !options.unoptimized {
            pass!(watch, "speculate", ir, passes::speculate(context, &mut ir));
        }
        if options.trap_unreachable {
            passes::trap_before_unreachable(&mut ir);
        }
        let places = pass!(watch, "lower-abi", ir, abi::lower::<M>(context, &mut ir, source)?);
        pass!(watch, "lower-types", ir, passes::lower_types(context, &mut ir)?);
        pass!(watch, "widen", ir, abi::widen(module, &mut ir));
        let (dominators, mut structure) = pass!(watch, "canonicalize", ir, canonicalize(&mut ir));
        pass!(watch, "legalize", ir, legalize(&mut ir, &dominators, &mut structure, matcher, &M::default())?);

        let mut code = select::select::<M>(&ir, &places, &structure.uniformity, matcher, subtarget)?;
        let mut after = |pass, code: &mir::Function| watch.code(pass, code);
        after("select", &code);
        operands::legalize::<M>(&mut code, subtarget);
        after("legalize-operands", &code);
        let slots = allocate::<M>(&mut code, subtarget, allocator, options.verify, after).map_err(|it| failed(&it))?;
        Ok(layout::lay_out::<M>(emit::blocks::<M>(&code, slots, abi::stored_registers::<M>(&ir)), subtarget))
    }
}

/// Gives every value a register or a spill slot, and returns the units that stand for the slots.
fn allocate<M: Machine>(
    code: &mut mir::Function,
    subtarget: &Subtarget,
    allocator: &mut Allocator,
    verify: bool,
    mut after: impl FnMut(&'static str, &mir::Function),
) -> Result<Range<u16>, Box<dyn std::error::Error>> {
    let (d, mut budget) = (&M::DESCRIPTION, Budget::new(subtarget));
    let slots = Bank::slots(d.file);
    budget.allow(d.file, 0..(d.caller_saved.len() + d.callee_saved.len()) as u16);
    allocator.prepare(code, subtarget);
    after("prepare", code);
    let unspilled = verify.then(|| code.clone());
    unspilled.iter().try_for_each(|code| mir::verify(code, subtarget))?;
    allocator.spill(code, &budget, d.file)?;
    after("spill", code);
    if !budget.allow_slots(d.file, allocator.pressure()[slots]) {
        return Err("it has too many values to spill".into());
    }
    let used = allocator.allocate(code, &budget)?;
    after("allocate", code);
    unspilled.iter().try_for_each(|unspilled| regalloc::check(unspilled, code, &budget))?;
    Ok(budget.range(slots).start..budget.range(slots).start + used[slots] as u16)
}

/// Brings the control flow into the order that the allocator needs. With no lanes, every value is uniform.
fn canonicalize(ir: &mut Function) -> (DomTree, Structure) {
    passes::canonicalize_control_flow(ir);
    let dominators = DomTree::new(ir);
    let structure = Structure::new(ir, &dominators, &LoopForest::new(ir, &dominators), |_| false);
    (dominators, structure)
}
