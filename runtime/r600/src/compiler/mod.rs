//! From LLVM IR to programs.

mod graph;
mod registers;
mod schedule;
mod scope;
mod select;

use opsmith_engine::rules::Matcher;
use opsmith_engine::structure::Structure;
use opsmith_engine::{Compiled, Error, FileType, Options, Trace, Warning, Watch, legalize, pass};
use opsmith_ir::passes::{self, Context};
use opsmith_ir::{
    self as ir, Denormals, DomTree, Function, Linkage, LoopForest, Module, Space, Symbol, Target, TrapClass, Traps,
};
use opsmith_mc::{Listing, Subtarget};
use opsmith_object::elf::{STB_GLOBAL, STB_LOCAL, STB_WEAK};

use self::lowering::operation::{OPERATIONS, PARAMETERS};
use self::select::Vliw;
use crate::elf::{self, Kernel};
use crate::isa::table::{AddressSpace, Fact};
use crate::isa::{ISA, default_processor};
use crate::print::Commented;

#[allow(dead_code, unused_imports)]
mod lowering {
    use crate::isa::{feature, form, generation, modifier, reg};

    opsmith_macros::include_target!(lowering);
}

/// The names that `-print-after` takes.
const PASSES: &[&str] = &[
    "read",
    "inline",
    "promote-allocas",
    "simplify",
    "unroll-loops",
    "infer-address-spaces",
    "speculate",
    "lower-abi",
    "lower-types",
    "merge-accesses",
    "legalize",
    "select",
    "schedule",
];

/// A branch that stays is an error, so any side that may be run in vain is.
const BRANCH_COST: u32 = 1 << 12;

/// Compiles the kernels of a module of LLVM IR text.
///
/// # Errors
/// If the options are wrong, or the IR is invalid or is beyond the scope that `docs/r600.md` states.
pub fn compile(text: &[u8], options: &Options) -> Result<Compiled, Error> {
    if let Some(unknown) = options.print_after.iter().find(|&name| name != "all" && !PASSES.contains(&name.as_str())) {
        return Err(Error::Options(format!("there is no pass '{unknown}'; the passes are {}", PASSES.join(", "))));
    }
    if options.file_type == FileType::Loadable {
        return Err(Error::Options("R600 drivers load relocatable objects; use -filetype=obj".into()));
    }
    let located = |error: ir::Error| Error::Input(Box::new(error.locate(&options.file_name, text)));
    let (target, mut trace) = (&description(), Trace::new(options));
    let module = &ir::read(text, target).map_err(located)?;
    trace.lap("read");
    let subtarget = &choose_processor(module, options)?;

    let matcher = Matcher::new(&lowering::rules::RULES, subtarget);
    let pipeline = Pipeline { module, target, subtarget, matcher, options };
    let kernels = scope::kernels(module).map_err(located)?.into_iter();
    let kernels = kernels.map(|(symbol, header, body)| pipeline.compile(symbol, header, body.clone(), &mut trace));
    let kernels: Vec<Kernel> = kernels.collect::<Result<_, _>>().map_err(located)?;

    let mut compiled = Compiled::default();
    compiled.bytes = match options.file_type {
        FileType::Assembly => elf::write_assembly(subtarget, &kernels).map_err(Into::into),
        _ => elf::write_object(subtarget, &kernels),
    }
    .map_err(|error| Error::Output(error.to_string()))?;
    trace.lap("write");
    let warn = |warning: &ir::Error| Warning::new(warning.locate(&options.file_name, text).to_string(), 0);
    compiled.warnings = module.warnings.iter().map(warn).collect();
    (compiled.trace, compiled.times) = (trace.text, trace.times);
    Ok(compiled)
}

fn description() -> Target {
    let space = |row: &AddressSpace| Space {
        number: row.number,
        pointer_bits: 32,
        memories: row.memories,
        constant: matches!(row, AddressSpace::Constant | AddressSpace::Parameters),
        flat_addresses: false,
        null_is_zero: false,
        widest_access: row.widest_access,
        widest_uniform_access: row.widest_access,
        three_words: false,
        enough_alignment: 4,
    };
    Target {
        operations: OPERATIONS,
        spaces: AddressSpace::ALL.iter().map(space).collect(),
        stack_space: AddressSpace::Private.number,
        generic_space: Some(AddressSpace::Generic.number),
        wide_int_align: 8,
        traps: Traps::of(&[TrapClass::Memory]),
        promises: Traps::of(&[TrapClass::Division, TrapClass::Memory, TrapClass::Float]),
        wide_scalar_access: false,
        branch_cost: BRANCH_COST,
        ..Target::default()
    }
}

fn choose_processor(module: &Module, options: &Options) -> Result<Subtarget, Error> {
    let own = module.defined.iter().find_map(|&function| module.header(function)?.attributes.get("target-cpu"));
    let cpu = if options.cpu.is_empty() { own.unwrap_or(default_processor()) } else { &options.cpu };
    if !options.features.is_empty() {
        return Err(Error::Options(format!("R600 has no features for '{}' to switch", options.features)));
    }
    Subtarget::new(&ISA, cpu, "").map_err(|error| Error::Options(error.to_string()))
}

struct Pipeline<'a> {
    module: &'a Module,
    target: &'a Target,
    subtarget: &'a Subtarget,
    matcher: Matcher,
    options: &'a Options,
}

impl<'a> Pipeline<'a> {
    fn compile(
        &self,
        symbol: Symbol,
        header: &ir::Header,
        mut ir: Function,
        trace: &mut Trace,
    ) -> ir::Result<Kernel<'a>> {
        let Pipeline { module, target, subtarget, ref matcher, options } = *self;
        let (global, context) = (&module[symbol], &Context { module, header, target, is_kernel: true });
        let name = &*global.name;
        let failed = |why: String| ir::Error::new(global.source, format!("in function {name}: {why}"));
        let mut watch = Watch { trace, name, module, subtarget };

        // There is no mode to set, whatever the attributes ask.
        ir.denormals = Denormals { flush_f32: true, flush_others: true };
        watch.ir("read", &ir);
        // An atomic is refused by its own name if nothing expands it first.
        passes::optimize(context, &mut ir, &|_, _, _| true, &mut |pass, ir| watch.ir(pass, ir))?;
        if options.trap_unreachable {
            passes::trap_before_unreachable(&mut ir);
        }
        pass!(watch, "simplify", ir, passes::simplify(context, &mut ir));
        scope::check(&ir)?;
        pass!(watch, "lower-abi", ir, load_arguments(context, &mut ir).map_err(failed)?);
        pass!(watch, "lower-types", ir, passes::lower_types(context, &mut ir)?);
        pass!(watch, "merge-accesses", ir, passes::merge_accesses(context, &mut ir));
        let dominators = DomTree::new(&ir);
        let mut structure = Structure::new(&ir, &dominators, &LoopForest::new(&ir, &dominators), |_| false);
        pass!(watch, "legalize", ir, legalize(&mut ir, &dominators, &mut structure, matcher, &Vliw)?);
        let code = select::select(&ir, &structure, matcher, subtarget)?;
        watch.code("select", &code);
        let (program, rows) = schedule::schedule(&code).ok_or_else(|| {
            failed(format!(
                "its values do not fit in {} rows of registers, and R600 cannot spill",
                Fact::AllocatableRows.value
            ))
        })?;
        trace.after("schedule", name, &Commented(subtarget, &program, &[]));
        if options.verify {
            crate::emulator::check(&program, rows).map_err(|(at, flaw)| failed(format!("at byte {at}, {flaw}")))?;
        }

        let binding = match global.linkage {
            Linkage::External => STB_GLOBAL,
            Linkage::Weak => STB_WEAK,
            Linkage::Internal | Linkage::Private => STB_LOCAL,
        };
        let mut listing = Listing::default();
        if options.explain {
            listing.insts.extend(program.insts());
            lowering::rules::RULES.explain(&mut listing);
        }
        Ok(Kernel { name, binding, program, rows, comments: listing.comments })
    }
}

/// Turns the arguments into loads from constant addresses.
fn load_arguments(context: &Context, ir: &mut Function) -> Result<(), String> {
    let (first, most) = (Fact::FirstArgument.value, Fact::ParameterBytes.value);
    let (mut offsets, mut end) = (Vec::new(), 0u64);
    for param in &context.header.params {
        if param.by_reference || param.by_value {
            return Err("an argument that is passed in memory is not supported on R600".into());
        }
        let start = end.next_multiple_of(param.align.max(1).into());
        end = start + u64::from(param.bytes);
        if end > u64::from(most - first) {
            return Err(format!("its arguments take more than {} bytes", most - first));
        }
        offsets.push(first + start as u32);
    }
    passes::load_arguments(context, ir, PARAMETERS, &offsets);
    let base = ir[Function::ENTRY].insts.remove(0);
    let zero = ir.constant(ir.ty(base), 0);
    for value in ir[Function::ENTRY].insts.clone() {
        ir.args_mut(value).iter_mut().filter(|arg| **arg == base).for_each(|arg| *arg = zero);
    }
    Ok(())
}
