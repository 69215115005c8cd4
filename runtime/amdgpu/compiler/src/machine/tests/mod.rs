mod cases;
mod limits;
mod program;
mod random;

use opsmith_amdgpu_emulator::{self as emulator, Launch, Program};
use opsmith_amdgpu_object::{self as object, Budget, Environment, FunctionKind, Input, TargetOptions};
use opsmith_engine::mir::{Function, VReg};

use super::{Abi, Error, Finished, Finisher, Options};

/// More than one wave, and the last one not full.
const LANES: u32 = 80;

fn environment(cpu: &str) -> Environment {
    let (cpu, features) = cpu.split_once(':').unwrap_or((cpu, ""));
    Environment::new(&TargetOptions { triple: "amdgcn-amd-amdhsa", cpu, features, ..TargetOptions::default() }).unwrap()
}

fn kernel<'a>(inputs: &'a [(VReg, Input)], budget: Budget) -> Abi<'a> {
    let (kind, driver) = (FunctionKind::Kernel, Default::default());
    Abi { kind, inputs, budget, traps: false, flat_scratch: false, flat_reaches_lds: false, driver }
}

/// Runs all passes, with the verifier and the checker on.
fn finish(finisher: &mut Finisher, function: &Function, abi: &Abi) -> Result<Finished, Error> {
    let options = &Options { verify: true, check_encodings: true, optimize: true };
    let allocated = finisher.allocate(function.clone(), abi, options, &mut |_, _| {})?;
    finisher.finish(allocated, options, &mut |_, _| {})
}

/// Runs a kernel whose one argument is a buffer with a word for each lane, and returns the words.
fn run(env: &Environment, finished: &Finished) -> Result<Vec<u32>, emulator::Error> {
    let Finished { listing, inputs, resources } = finished.clone();
    let mut arguments = env.arguments();
    arguments.push(object::Argument { size: 8, align: 8, kind: object::ArgumentKind::Buffer(1), ..Default::default() });
    let kernel = object::Function { name: "test".into(), listing, inputs, resources, arguments, ..Default::default() };
    let code = object::write_shared(env, &object::Module { functions: vec![kernel], ..Default::default() }).unwrap();
    let mut buffers = [emulator::Argument::Buffer(vec![0; 4 * LANES as usize])];
    Program::load(&code)?.run(&Launch::new([1; 3], [LANES, 1, 1]), &mut buffers)?;
    Ok(buffers[0].buffer().unwrap().as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}
