mod cases;
mod program;
mod random;

use opsmith_amdgpu_object::{Budget, Environment, FunctionKind, Input, TargetOptions};
use opsmith_engine::mir::{Function, VReg};

use super::{Abi, Error, Finished, Finisher, Options};

fn environment(cpu: &str) -> Environment {
    let (cpu, features) = cpu.split_once(':').unwrap_or((cpu, ""));
    Environment::new(&TargetOptions { triple: "amdgcn-amd-amdhsa", cpu, features, ..TargetOptions::default() }).unwrap()
}

fn kernel<'a>(inputs: &'a [(VReg, Input)], budget: Budget) -> Abi<'a> {
    Abi { kind: FunctionKind::Kernel, inputs, budget, traps: false, flat_scratch: false, flat_reaches_lds: false }
}

/// Runs all passes, with the verifier and the checker on.
fn finish(finisher: &mut Finisher, function: &Function, abi: &Abi) -> Result<Finished, Error> {
    finisher.finish(&mut function.clone(), abi, &Options { verify: true, optimize: true }, &mut |_, _| {})
}
