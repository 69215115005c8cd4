//! Compiles a module: chooses its functions, shares them among threads, and gathers the data that they need.

use opsmith_amdgpu_isa::table::{AddressSpace, ScratchSymbol};
use opsmith_amdgpu_object::{self as object, Address, Contents, Environment, FunctionKind};
use opsmith_engine::{Compiled, Error, FileType, Options, Trace, Warning, parallel};
use opsmith_ir::{self as ir, Datum, Initializer, Linkage, Module, Symbol, Variable};

use crate::abi::{is_in_global_memory, kind_of};
use crate::pipeline::{self, Pipeline};
use crate::{description, environment, machine};

/// Compiles LLVM IR text for the AMD GPU that the options and the module name. `triple` is for `amdgcn`.
///
/// # Errors
/// If the options are wrong, or the IR is invalid or uses what is not supported.
pub fn compile(text: &[u8], triple: &str, options: &Options) -> Result<Compiled, Error> {
    let passes =
        || [&["read"], ir::passes::OPTIMIZATIONS, pipeline::PASSES, machine::PASSES].into_iter().flatten().copied();
    if let Some(unknown) = options.print_after.iter().find(|&name| name != "all" && passes().all(|pass| pass != name)) {
        let known = passes().collect::<Vec<_>>().join(", ");
        return Err(Error::Options(format!("there is no pass '{unknown}'; the passes are {known}")));
    }
    let located = |error: ir::Error| Error::Input(Box::new(error.locate(&options.file_name, text)));
    let mut trace = Trace::new(options);
    let mut module = ir::read(text, &description::common()).map_err(located)?;
    trace.lap("read");
    let env = environment::choose(&module, triple, options)?;
    let target = description::of(&env);

    let functions = module.take_bodies(&functions_to_emit(&module, &env));
    let size = |(_, body): &(_, Box<ir::Function>)| body.value_count();
    let values = functions.iter().map(size).sum();
    let threads = parallel::thread_count(options.threads, functions.len(), values);
    let mut pipelines: Vec<_> = (0..threads).map(|_| Pipeline::new(&module, &env, &target, options)).collect();
    trace.lap("set-up");
    let outputs = parallel::map(&mut pipelines, functions, size, Pipeline::compile);
    pipelines.iter().for_each(|pipeline| trace.absorb(&pipeline.trace));

    let (mut compiled, mut code) = (Compiled::default(), object::Module::default());
    let (mut warnings, mut used) = (Vec::new(), Vec::new());
    for (index, output) in outputs.into_iter().enumerate() {
        let output = output.map_err(located)?;
        code.functions.push(output.function);
        used.extend(output.globals);
        warnings.extend(output.warnings.into_iter().map(|message| (index, message)));
        compiled.trace.push_str(&output.trace);
    }
    code.globals = globals(&module, used).map_err(located)?;
    // They follow the module's own, and are only written if some code refers to them.
    code.globals.extend(ScratchSymbol::ALL.iter().map(|symbol| object::Global {
        name: symbol.name.into(),
        contents: Contents::External,
        ..Default::default()
    }));
    code.opencl_version = match module.named_metadata("opencl.ocl.version").first().map(Vec::as_slice) {
        Some(&[Datum::Int(major), Datum::Int(minor)]) => Some([major as u32, minor as u32]),
        _ => None,
    };

    let (bytes, starts) = write(&env, &code, options.file_type).map_err(|error| Error::Output(error.to_string()))?;
    let of_reader =
        module.warnings.iter().map(|warning| Warning::new(warning.locate(&options.file_name, text).to_string(), 0));
    let of_functions =
        warnings.into_iter().map(|(index, message)| Warning::new(message, starts.get(index).copied().unwrap_or(0)));
    (compiled.bytes, compiled.warnings) = (bytes, of_reader.chain(of_functions).collect());
    trace.lap("write");
    compiled.times = trace.times;
    Ok(compiled)
}

/// The file, and in assembly where each function starts.
fn write(
    env: &Environment,
    code: &object::Module,
    file_type: FileType,
) -> Result<(Vec<u8>, Vec<usize>), object::Error> {
    Ok(match file_type {
        FileType::Relocatable => (object::write_relocatable(env, code)?, Vec::new()),
        FileType::Loadable => (object::write_shared(env, code)?, Vec::new()),
        _ => {
            object::write_assembly(env, code).map(|assembly| (assembly.text.into_bytes(), assembly.function_starts))?
        }
    })
}

/// Every call is inlined, so a module that has kernels or shaders needs nothing else.
fn functions_to_emit(module: &Module, env: &Environment) -> Vec<Symbol> {
    let is_entry =
        |&symbol: &Symbol| module.header(symbol).and_then(|it| kind_of(it, env)) != Some(FunctionKind::Callable);
    let entries: Vec<Symbol> = module.defined.iter().copied().filter(is_entry).collect();
    if entries.is_empty() { module.defined.clone() } else { entries }
}

pub fn linkage(linkage: Linkage) -> object::Linkage {
    match linkage {
        Linkage::External => object::Linkage::Global,
        Linkage::Weak => object::Linkage::Weak,
        Linkage::Internal | Linkage::Private => object::Linkage::Local,
    }
}

/// The variables that the code or the loader may refer to, each at its symbol's index.
fn globals(module: &Module, mut wanted: Vec<Symbol>) -> ir::Result<Vec<object::Global>> {
    let is_in_memory = |variable: &&Variable| is_in_global_memory(variable);
    let is_exported = |symbol: &Symbol| {
        let is_defined =
            module.variable(*symbol).filter(is_in_memory).is_some_and(|it| it.initializer != Initializer::External);
        is_defined && linkage(module[*symbol].linkage) != object::Linkage::Local
    };
    wanted.extend((0..module.globals.len() as u32).map(Symbol).filter(is_exported));
    let mut globals = vec![object::Global::default(); module.globals.len()];
    while let Some(symbol) = wanted.pop() {
        let global = &module[symbol];
        let refused = |why| ir::Error::new(global.source, format!("`@{}` {why}", global.name));
        if !matches!(globals[symbol.index()].contents, Contents::Omitted) {
            continue;
        }
        let variable = module.variable(symbol);
        let variable =
            variable.ok_or_else(|| refused("is a function, and every call is inlined, so it has no address"))?;
        let variable = Some(variable).filter(is_in_memory);
        let variable =
            variable.ok_or_else(|| refused("is not in global memory, so an initialiser cannot hold its address"))?;
        let contents = match &variable.initializer {
            Initializer::External => Contents::External,
            Initializer::Undefined | Initializer::Zero => Contents::Zeros(variable.bytes),
            Initializer::Data(_, relocations)
                if relocations.iter().any(|it| it.bytes * 8 != AddressSpace::Global.pointer_bits) =>
            {
                return Err(refused("holds an address of fewer than 64 bits, which is not supported"));
            }
            Initializer::Data(bytes, relocations) => {
                wanted.extend(relocations.iter().map(|it| it.symbol));
                let addresses =
                    relocations.iter().map(|it| Address { offset: it.offset, global: it.symbol.0, addend: it.addend });
                Contents::Bytes(bytes.clone(), addresses.collect())
            }
        };
        let (name, linkage) = (global.name.to_string(), linkage(global.linkage));
        let section = global.section.as_deref().filter(|name| !name.is_empty()).map(str::to_owned);
        globals[symbol.index()] =
            object::Global { name, linkage, align: variable.align, constant: variable.constant, section, contents };
    }
    Ok(globals)
}
