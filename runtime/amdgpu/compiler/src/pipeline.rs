//! The passes that compile one function, in order.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_amdgpu_object::{self as object, Environment, FunctionKind, Resources};
use opsmith_engine::rules::Matcher;
use opsmith_engine::structure::Structure;
use opsmith_engine::{FileType, Options, Trace, Watch, legalize, pass};
use opsmith_ir::passes::{self, Context};
use opsmith_ir::{Access, DomTree, Error, Function, Header, LoopForest, Module, Op, Result, Symbol, Target, Value};

use crate::abi::{Interface, buffer_atomic};
use crate::lowering::rules::RULES;
use crate::machine::{self, Abi, Driver, Finisher};
use crate::pseudos::{self, Traps};
use crate::select::{Facts, select};
use crate::{module, operands};

/// The names that `-print-after` takes, between those of [`passes::OPTIMIZATIONS`] and of [`machine::PASSES`].
pub const PASSES: &[&str] = &[
    "shorten-divisions",
    "lower-abi",
    "lower-types",
    "merge-accesses",
    "structurize",
    "legalize",
    "select",
    "expand-pseudos",
    "legalize-operands",
];

/// A compiled function.
pub struct Output {
    pub function: object::Function,
    /// The variables that it refers to.
    pub globals: Vec<Symbol>,
    pub warnings: Vec<String>,
    pub trace: String,
}

/// Compiles the functions of one module, one after another.
pub struct Pipeline<'a> {
    module: &'a Module,
    env: &'a Environment,
    target: &'a Target,
    options: &'a Options,
    matcher: Matcher,
    finisher: Finisher<'a>,
    pub trace: Trace<'a>,
}

impl<'a> Pipeline<'a> {
    pub fn new(module: &'a Module, env: &'a Environment, target: &'a Target, options: &'a Options) -> Self {
        let matcher = Matcher::new(&RULES, env.subtarget());
        Pipeline { module, env, target, options, matcher, finisher: Finisher::new(env), trace: Trace::new(options) }
    }

    pub fn compile(&mut self, symbol: Symbol, header: &Header, body: &Function) -> Result<Output> {
        let Pipeline { module, env, target, options, matcher, finisher, trace } = self;
        let (global, subtarget, mut ir) = (&module[symbol], env.subtarget(), body.working_copy());
        let name = &*global.name;
        let mut interface = Interface::new(env, module, header, global.source)?;
        let context = &Context { module, header, target, is_kernel: interface.kind == FunctionKind::Kernel };
        let facts = Facts { env, mode: interface.mode };
        let has_atomic = |op, ty, access: Access| {
            // Selection has the better words for a generic pointer that cannot be followed.
            let is_refused =
                access.space == AddressSpace::Generic.number && !subtarget.has(feature::FLAT_ADDRESS_SPACE);
            let in_buffer = access.space == AddressSpace::Buffer.number && buffer_atomic(op, ty).is_some();
            is_refused || in_buffer || matcher.has_access(op, ty, access)
        };
        let failed = |error: &dyn std::fmt::Display| Error::new(global.source, format!("in function {name}: {error}"));
        let mut watch = Watch { trace, name, module, subtarget };

        watch.ir("read", &ir);
        passes::optimize(context, &mut ir, &has_atomic, &mut |pass, ir| watch.ir(pass, ir))?;
        pass!(watch, "shorten-divisions", ir, passes::shorten_divisions(&mut ir)?);
        let check_encodings = options.verify || gives_fields(&ir);
        if options.trap_unreachable {
            passes::trap_before_unreachable(&mut ir);
        }
        pass!(watch, "lower-abi", ir, interface.lower(context, &mut ir)?);
        pass!(watch, "lower-types", ir, passes::lower_types(context, &mut ir)?);
        pass!(watch, "lower-abi", ir, interface.lower_casts(context, &mut ir)?);
        pass!(watch, "merge-accesses", ir, passes::merge_accesses(context, &mut ir));
        let (dominators, mut structure) = pass!(watch, "structurize", ir, structurize(&mut ir, &interface));
        pass!(watch, "legalize", ir, legalize(&mut ir, &dominators, &mut structure, matcher, &facts)?);
        let uses = ir.use_counts();
        structure.orient_branches(&mut ir, &uses);
        let traps = Traps::find(context, &ir, &mut interface)?;
        let (mut code, mut entry) = select(&ir, &uses, &structure, &mut interface, matcher, finisher.rules())?;
        let warn = |&trap: &Value| ignored_debug_trap(module, name, header, ir[trap].source);
        let warnings = traps.ignored.iter().map(warn).collect();
        drop((ir, uses, structure));
        watch.code("select", &code);
        pseudos::expand(&mut code, &mut entry, &traps);
        watch.code("expand-pseudos", &code);
        operands::legalize(&mut code, subtarget);
        watch.code("legalize-operands", &code);

        let [argument_sgprs, argument_vgprs] = interface.argument_counts();
        let abi = Abi {
            kind: interface.kind,
            inputs: &entry.inputs,
            budget: interface.budget,
            traps: traps.any,
            flat_scratch: interface.flat_reaches_scratch,
            flat_reaches_lds: interface.flat_reaches_lds,
            driver: Driver {
                argument_sgprs,
                first_symbol: module.globals.len() as u32,
                table_high: interface.table_high,
            },
        };
        let effort = machine::Options { verify: options.verify, check_encodings, optimize: !options.unoptimized };
        let finished = finisher.finish(code, &abi, &effort, &mut |pass, code| trace.after(pass, name, &code));
        let mut finished = finished.map_err(|error| failed(&error))?;
        if options.explain {
            RULES.explain(&mut finished.listing);
        }

        let mut function = object::Function {
            name: name.into(),
            linkage: module::linkage(global.linkage),
            kind: interface.kind,
            listing: finished.listing,
            mode: interface.mode,
            inputs: finished.inputs,
            resources: Resources {
                lds_bytes: interface.lds_bytes,
                argument_sgprs,
                argument_vgprs,
                ..finished.resources
            },
            arguments: interface.arguments,
            launch: interface.launch,
            encoded: None,
        };
        if options.file_type != FileType::Assembly {
            function.encode(env);
            trace.lap("encode");
        }
        Ok(Output { function, globals: interface.globals, warnings, trace: std::mem::take(&mut trace.text) })
    }
}

/// Whether an intrinsic has a constant, which may go into a field of an instruction that is too narrow for it.
fn gives_fields(ir: &Function) -> bool {
    let mut intrinsics = ir.placed().filter(|&value| !ir[value].op.is_generic());
    intrinsics.any(|value| ir.args(value).iter().any(|&arg| ir.as_constant(arg).is_some()))
}

/// Brings the control flow into canonical form, and finds where the lanes part and meet.
fn structurize(ir: &mut Function, interface: &Interface) -> (DomTree, Structure) {
    passes::canonicalize_control_flow(ir);
    let dominators = DomTree::new(ir);
    // Each lane has its own private memory, at the same addresses.
    let own_memory = |space| space == AddressSpace::Private.number || space == AddressSpace::Generic.number;
    let differs = |value: Value| match ir[value].op {
        Op::ARGUMENT => interface.is_in_vgpr(ir[value].payload as usize),
        Op::LOAD => own_memory(ir[value].access().space),
        _ => false,
    };
    let structure = Structure::new(ir, &dominators, &LoopForest::new(ir, &dominators), differs);
    (dominators, structure)
}

fn ignored_debug_trap(module: &Module, name: &str, header: &Header, source: u32) -> String {
    let place = module
        .debug_position(source)
        .map_or("<unknown>:0:0".into(), |at| format!("{}:{}:{}", at.file, at.line, at.column));
    format!("{place}: in function {name} {}: debugtrap handler not supported", header.type_text())
}
