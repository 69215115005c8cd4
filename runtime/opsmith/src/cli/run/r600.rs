//! `opsmith run` for an R600 object.

use opsmith_amdgpu_emulator::{Argument, Program};
use opsmith_r600::{self as r600, Event, Launch, RunError};

use super::{Options, Progress, gpu_stats, trace, write_results};
use crate::cli::Failure;

pub fn run(options: &Options, object: &[u8]) -> Result<(), Failure> {
    let mut room = Program::MAX_MEMORY as u64;
    let mut arguments = options.arguments.iter().map(|spec| spec.load(&mut room)).collect::<Result<Vec<_>, _>>()?;
    let mut passed = arguments.iter_mut().map(pass).collect::<Result<Vec<_>, _>>()?;

    let mut launch = Launch::new(options.grid, options.block);
    (launch.kernel, launch.max_steps) = (options.kernel.as_deref(), options.max_steps);
    launch.trace = options.trace;
    let mut progress = Progress::new(options.trace);
    let outcome = r600::run(object, &launch, &mut passed, &mut |event| match event {
        Event::Step(line) => trace(line),
        Event::Progress { steps, workgroups } => progress.show_workgroups(workgroups, options.grid, steps),
        _ => {}
    });
    progress.clear();
    let taken = outcome.map_err(|error| match error {
        RunError::Fault(_) => Failure { status: 4, ..Failure::input(error) },
        _ => Failure::input(format_args!("cannot run `{}`: {error}", options.file.display())),
    })?;
    write_results(options, &arguments, &gpu_stats(taken.instructions, taken.cycles, taken.instructions))
}

fn pass(argument: &mut Argument) -> Result<r600::Argument<'_>, Failure> {
    Ok(match argument {
        Argument::Integer { value, bytes } => r600::Argument::Value(value.to_le_bytes()[..usize::from(*bytes)].into()),
        Argument::Value(bytes) => r600::Argument::Value(bytes.clone()),
        Argument::Buffer(bytes) => r600::Argument::Buffer(bytes),
        _ => return Err(Failure::input("an R600 kernel takes only numbers and buffers")),
    })
}
