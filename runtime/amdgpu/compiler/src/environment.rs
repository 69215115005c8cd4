//! Chooses the processor and the system, from the options and from the module.

use opsmith_amdgpu_isa::ISA;
use opsmith_amdgpu_object::{Environment, TargetOptions};
use opsmith_engine::{Error, Options};
use opsmith_ir::{Datum, Module};

use crate::select::mask_set;

/// The options override the module. A module's features count only with the processor that they were chosen for.
pub fn choose(module: &Module, triple: &str, options: &Options) -> Result<Environment, Error> {
    let attribute =
        |key| module.defined.iter().filter_map(move |&function| module.header(function)?.attributes.get(key));
    let own_cpu = attribute("target-cpu").next().unwrap_or_default();
    if let Some(other) = attribute("target-cpu").find(|&cpu| cpu != own_cpu && options.cpu.is_empty()) {
        return Err(Error::Options(format!(
            "the module has functions for {own_cpu} and for {other}; choose with -mcpu"
        )));
    }
    let cpu = if options.cpu.is_empty() { own_cpu } else { &options.cpu };
    let is_own = own_cpu.is_empty()
        || ISA
            .processor_names()
            .any(|(name, aliases)| [cpu, own_cpu].iter().all(|&it| it == name || aliases.contains(&it)));
    let mut features: Vec<&str> = Vec::new();
    let mut last = "";
    for list in attribute("target-features").filter(|&list| is_own && std::mem::replace(&mut last, list) != list) {
        // Front ends list groups of instructions that we know by processor.
        let is_known = |switch: &&str| ISA.feature_names().any(|(name, _)| Some(name) == switch.get(1..));
        let switches: Vec<&str> = list.split(',').filter(is_known).collect();
        let is_opposed =
            |switch: &&&str| features.iter().any(|other| other != *switch && subject(other) == subject(switch));
        if let Some(switch) = switches.iter().find(is_opposed) {
            return Err(Error::Options(format!("the module's functions disagree on {switch}; compile them apart")));
        }
        features.extend(switches.into_iter().filter(|switch| !features.contains(switch)).collect::<Vec<_>>());
    }
    features.push(&options.features);
    let module_version = match module.flag("amdhsa_code_object_version").or(module.flag("amdgpu_code_object_version")) {
        Some(&Datum::Int(version)) => Some(u32::try_from(version).unwrap_or(u32::MAX)),
        _ => None,
    };
    let (features, version) = (&features.join(","), options.abi_version);
    let env = Environment::new(&TargetOptions { triple, cpu, features, version, module_version })
        .map_err(|error| Error::Options(error.to_string()))?;
    if !env.subtarget().supports(mask_set(env.subtarget()).narrow_exec) {
        return Err(Error::Options(format!("{} has no waves of {} lanes", env.subtarget().name(), env.wave_size())));
    }
    Ok(env)
}

/// What a switch is about: `+wavefrontsize32` and `+wavefrontsize64` are two answers to one question.
fn subject(switch: &str) -> (&str, bool) {
    let stem = switch[1..].trim_end_matches(|it: char| it.is_ascii_digit());
    (stem, stem.len() + 1 < switch.len() && switch.starts_with('-'))
}
