//! The passes that compile a function, in order.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::AddressSpace;
use opsmith_amdgpu_object::{self as object, Environment, FunctionKind, Input, Resources};
use opsmith_engine::rules::Matcher;
use opsmith_engine::structure::Structure;
use opsmith_engine::{FileType, Options, Trace, Watch, legalize, mir, pass};
use opsmith_ir::passes::{self, Context};
use opsmith_ir::{
    Access, DomTree, Error, Function, Global, Header, LoopForest, Module, Op, Result, Symbol, Target, Value,
};

use crate::abi::{Interface, buffer_atomic};
use crate::lowering::rules::RULES;
use crate::machine::{self, Abi, Allocated, Driver, Finished, Finisher, Stage};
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

/// What goes with a function from one stage to the next.
struct Job<'a> {
    global: &'a Global,
    header: &'a Header,
    interface: Interface<'a>,
    warnings: Vec<String>,
    trace: String,
}

impl Job<'_> {
    fn failed(&self, error: &machine::Error) -> Error {
        Error::new(self.global.source, format!("in function {}: {error}", self.global.name))
    }
}

type Jobs<'a, T> = Vec<Result<(Job<'a>, T)>>;

struct Selected {
    code: mir::Function,
    inputs: Vec<(mir::VReg, Input)>,
    traps: bool,
}

/// Compiles the functions of one module, a few at a time.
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

    /// Takes all the functions through one stage before the next, so that its code stays in the host's cache.
    pub fn compile(&mut self, functions: Vec<(Symbol, Box<Function>)>) -> Vec<Result<Output>> {
        let start = |(symbol, body)| {
            let global: &Global = &self.module[symbol];
            let header = self.module.header(symbol).ok_or_else(|| Error::new(global.source, "this is no function"))?;
            let interface = Interface::new(self.env, self.module, header, global.source)?;
            Ok((Job { global, header, interface, warnings: Vec::new(), trace: String::new() }, body))
        };
        let jobs = functions.into_iter().map(start).collect();
        let jobs = self.each(jobs, Self::optimize);
        let jobs = self.each(jobs, Self::lower);
        let jobs = self.each(jobs, Self::legalize);
        let jobs = self.each(jobs, Self::select);
        let jobs = self.each(jobs, Self::allocate);
        let jobs = self.each(jobs, Self::finish);
        jobs.into_iter().map(|job| job.map(|(job, finished)| self.output(job, finished))).collect()
    }

    fn each<T, U>(&mut self, jobs: Jobs<'a, T>, stage: fn(&mut Self, &mut Job<'a>, T) -> Result<U>) -> Jobs<'a, U> {
        let mut run = |(mut job, before): (Job<'a>, T)| {
            self.trace.text = std::mem::take(&mut job.trace);
            let after = stage(self, &mut job, before)?;
            job.trace = std::mem::take(&mut self.trace.text);
            Ok((job, after))
        };
        jobs.into_iter().map(|job| job.and_then(&mut run)).collect()
    }

    fn context(&self, job: &Job<'a>) -> Context<'a> {
        let is_kernel = job.interface.kind == FunctionKind::Kernel;
        Context { module: self.module, header: job.header, target: self.target, is_kernel }
    }

    fn watch(&mut self, job: &Job<'a>) -> Watch<'_, 'a> {
        Watch { trace: &mut self.trace, name: &job.global.name, module: self.module, subtarget: self.env.subtarget() }
    }

    fn effort(&self) -> machine::Options {
        let Options { verify, file_type, unoptimized, .. } = *self.options;
        // An intrinsic's constant may be too wide for its field. For an object, encoding finds that.
        machine::Options { verify, check_encodings: verify || file_type == FileType::Assembly, optimize: !unoptimized }
    }

    fn optimize(&mut self, job: &mut Job<'a>, body: Box<Function>) -> Result<Function> {
        let (context, subtarget, mut ir) = (&self.context(job), self.env.subtarget(), *body);
        let has_atomic = |op, ty, access: Access| {
            // Selection has the better words for a generic pointer that cannot be followed.
            let is_refused =
                access.space == AddressSpace::Generic.number && !subtarget.has(feature::FLAT_ADDRESS_SPACE);
            let in_buffer = access.space == AddressSpace::Buffer.number && buffer_atomic(op, ty).is_some();
            is_refused || in_buffer || self.matcher.has_access(op, ty, access)
        };
        let mut watch = Watch { trace: &mut self.trace, name: &job.global.name, module: self.module, subtarget };
        watch.ir("read", &ir);
        passes::optimize(context, &mut ir, &has_atomic, &mut |pass, ir| watch.ir(pass, ir))?;
        Ok(ir)
    }

    fn lower(&mut self, job: &mut Job<'a>, mut ir: Function) -> Result<Function> {
        let (context, trap_unreachable) = (&self.context(job), self.options.trap_unreachable);
        let mut watch = self.watch(job);
        pass!(watch, "shorten-divisions", ir, passes::shorten_divisions(&mut ir)?);
        if trap_unreachable {
            passes::trap_before_unreachable(&mut ir);
        }
        pass!(watch, "lower-abi", ir, job.interface.lower(context, &mut ir)?);
        pass!(watch, "lower-types", ir, passes::lower_types(context, &mut ir)?);
        pass!(watch, "lower-abi", ir, job.interface.lower_casts(context, &mut ir)?);
        pass!(watch, "merge-accesses", ir, passes::merge_accesses(context, &mut ir));
        Ok(ir)
    }

    fn legalize(&mut self, job: &mut Job<'a>, mut ir: Function) -> Result<(Function, Structure)> {
        let (dominators, mut structure) = structurize(&mut ir, &job.interface);
        self.watch(job).ir("structurize", &ir);
        let facts = Facts { env: self.env, mode: job.interface.mode };
        legalize(&mut ir, &dominators, &mut structure, &self.matcher, &facts)?;
        self.watch(job).ir("legalize", &ir);
        Ok((ir, structure))
    }

    fn select(&mut self, job: &mut Job<'a>, (mut ir, structure): (Function, Structure)) -> Result<Selected> {
        let (uses, subtarget) = (ir.use_counts(), self.env.subtarget());
        structure.orient_branches(&mut ir, &uses);
        let traps = Traps::find(&self.context(job), &ir, &mut job.interface)?;
        let (mut code, mut entry) =
            select(&ir, &uses, &structure, &mut job.interface, &self.matcher, self.finisher.rules())?;
        let warn = |&trap: &Value| ignored_debug_trap(self.module, &job.global.name, job.header, ir[trap].source);
        job.warnings = traps.ignored.iter().map(warn).collect();
        drop((ir, uses, structure));
        let mut watch = self.watch(job);
        watch.code("select", &code);
        pseudos::expand(&mut code, &mut entry, &traps);
        watch.code("expand-pseudos", &code);
        operands::legalize(&mut code, subtarget);
        watch.code("legalize-operands", &code);
        Ok(Selected { code, inputs: entry.inputs, traps: traps.any })
    }

    fn allocate(&mut self, job: &mut Job<'a>, Selected { code, inputs, traps }: Selected) -> Result<Allocated> {
        let (interface, effort) = (&job.interface, self.effort());
        let abi = Abi {
            kind: interface.kind,
            inputs: &inputs,
            budget: interface.budget,
            traps,
            flat_scratch: interface.flat_reaches_scratch,
            flat_reaches_lds: interface.flat_reaches_lds,
            driver: Driver {
                argument_sgprs: interface.argument_counts()[0],
                first_symbol: self.module.globals.len() as u32,
                table_high: interface.table_high,
            },
        };
        let observer = &mut |pass, code: Stage| self.trace.after(pass, &job.global.name, &code);
        self.finisher.allocate(code, &abi, &effort, observer).map_err(|error| job.failed(&error))
    }

    fn finish(&mut self, job: &mut Job<'a>, allocated: Allocated) -> Result<Finished> {
        let effort = self.effort();
        let observer = &mut |pass, code: Stage| self.trace.after(pass, &job.global.name, &code);
        self.finisher.finish(allocated, &effort, observer).map_err(|error| job.failed(&error))
    }

    fn output(&mut self, job: Job, mut finished: Finished) -> Output {
        let Job { global, interface, warnings, trace, .. } = job;
        if self.options.explain {
            RULES.explain(&mut finished.listing);
        }
        let [argument_sgprs, argument_vgprs] = interface.argument_counts();
        let mut function = object::Function {
            name: (*global.name).into(),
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
        if self.options.file_type != FileType::Assembly {
            function.encode(self.env);
            self.trace.lap("encode");
        }
        Output { function, globals: interface.globals, warnings, trace }
    }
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
