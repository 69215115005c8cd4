//! `opsmith run`: runs a kernel in the emulator.

mod argument;
mod progress;
mod r600;
mod riscv;

use std::path::PathBuf;

use opsmith::FileType;
use opsmith_amdgpu_emulator::{Argument, Error, Event, Launch, Program, Site};

use self::argument::Spec;
use self::progress::Progress;
use super::architecture::Architecture;
use super::compile::TargetFlags;
use super::{Failure, files, tell};

const EXAMPLES: &str = "\
Examples:
  opsmith run saxpy.hsaco --grid 1 --block 4 --arg f32[]:1,2,3,4 --arg f32[]:1,1,1,1 --arg f32:2.5 --arg u32:4
  opsmith run blur.o --kernel blur --grid 8,8 --block 16,16 --arg zeros:65536 --arg file:image.bin --save out
  opsmith run sort.ll -mtriple=riscv64 --function sort --arg i32[]:3,1,2 --arg i32:3

Exit status: 0 done, 1 bad input, 2 bad usage, 3 the kernel trapped, 4 the kernel faulted.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Options {
    /// A code object, relocatable or shared; or LLVM IR, which is compiled first
    file: PathBuf,
    /// The kernel to run, if there are several; on a CPU, the function [default: _start, or else main]
    #[arg(long, visible_alias = "function", value_name = "NAME")]
    kernel: Option<String>,
    /// The number of workgroups
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extent, default_value = "1")]
    grid: [u32; 3],
    /// The number of work-items in each
    #[arg(long, value_name = "X[,Y,Z]", value_parser = extent, default_value = "1")]
    block: [u32; 3],
    /// The next argument: a scalar (i8:-3 to u64:0, f16:, bf16:, f32:2.5, f64:) or a buffer (file:PATH, zeros:BYTES,
    /// or typed values such as f32[]:1,2,3, which are printed after the run)
    #[arg(long = "arg", value_name = "A")]
    arguments: Vec<Spec>,
    /// Write each buffer to DIR/argN.bin after the run
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
    /// Write the counts of instructions and cycles, as JSON
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Print each instruction with the registers that it changed, to standard error
    #[arg(long)]
    trace: bool,
    /// Fault after this many instructions, over all waves
    #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_MAX_STEPS)]
    max_steps: u64,
    #[command(flatten, next_help_heading = "For LLVM IR")]
    target: TargetFlags,
}

fn extent(text: &str) -> Result<[u32; 3], &'static str> {
    let mut sizes = [1; 3];
    for (axis, part) in text.split(',').enumerate() {
        let size =
            part.trim().parse().ok().filter(|&size| size > 0).ok_or("a size is a number from 1 to 4294967295")?;
        *sizes.get_mut(axis).ok_or("there are only three axes")? = size;
    }
    Ok(sizes)
}

pub fn run(options: Options) -> Result<(), Failure> {
    let mut code = files::read(Some(&options.file))?;
    if !code.starts_with(files::ELF_MAGIC) {
        let compiled = options.target.compile(&code, Some(&options.file), |it| it.file_type = FileType::Relocatable)?;
        compiled.warnings.iter().for_each(|warning| tell(format_args!("warning: {warning}")));
        code = compiled.bytes;
    }
    match Architecture::of_elf(&code) {
        Architecture::Amdgpu => run_kernel(&options, &code),
        Architecture::R600 => r600::run(&options, &code),
        Architecture::Riscv => riscv::run(&options, &code),
    }
}

fn run_kernel(options: &Options, code: &[u8]) -> Result<(), Failure> {
    let program = Program::load(code)
        .map_err(|error| Failure::input(format_args!("cannot load `{}`: {error}", options.file.display())))?;
    let mut room = Program::MAX_MEMORY as u64;
    let mut arguments = options.arguments.iter().map(|spec| spec.load(&mut room)).collect::<Result<Vec<_>, _>>()?;

    let mut launch = Launch::new(options.grid, options.block);
    (launch.kernel, launch.max_steps, launch.trace) = (options.kernel.as_deref(), options.max_steps, options.trace);
    let mut progress = Progress::new(options.trace);
    let outcome =
        program.run_observed(&launch, &mut arguments, &mut |event| report(event, options.grid, &mut progress));
    progress.clear();
    let stats = outcome.map_err(|error| match error {
        Error::Trap { .. } => Failure { status: 3, ..Failure::input(error) },
        Error::Fault { .. } => Failure { status: 4, ..Failure::input(error) },
        _ => Failure::input(error),
    })?;
    write_results(options, &arguments, &gpu_stats(stats.instructions, stats.cycles, stats.steps))
}

fn gpu_stats(instructions: u64, cycles: u64, steps: u64) -> String {
    format!(r#"{{"instructions": {instructions}, "cycles": {cycles}, "steps": {steps}}}"#)
}

fn write_results(options: &Options, arguments: &[Argument], stats: &str) -> Result<(), Failure> {
    if let Some(folder) = &options.save {
        std::fs::create_dir_all(folder)
            .map_err(|error| Failure::input(format_args!("cannot create `{}`: {error}", folder.display())))?;
        for (index, bytes) in
            arguments.iter().enumerate().filter_map(|(index, argument)| Some((index, argument.buffer()?)))
        {
            files::write(Some(&folder.join(format!("arg{index}.bin"))), |out| out.write_all(bytes))?;
        }
    }
    if let Some(path) = &options.stats {
        files::write(Some(path), |out| writeln!(out, "{stats}"))?;
    }
    let mut shown = options
        .arguments
        .iter()
        .zip(arguments)
        .enumerate()
        .filter_map(|(index, (spec, argument))| Some((index, spec.show(argument)?)));
    files::write(None, |out| shown.try_for_each(|(index, values)| writeln!(out, "arg{index} = {values}")))
}

fn report(event: Event<'_>, grid: [u32; 3], progress: &mut Progress) {
    match event {
        Event::Step { site: Site { workgroup: [x, y, z], wave, place, instruction, .. }, changes } => {
            trace(format!("{x},{y},{z} wave {wave}  {place:<20} {instruction:<56} {changes}").trim_end());
        }
        Event::DebugTrap(site) => {
            progress.clear();
            tell(format_args!("note: the kernel reached llvm.debugtrap, and goes on\n{site}"));
        }
        Event::Progress { steps, workgroups } => progress.show_workgroups(workgroups, grid, steps),
        _ => {}
    }
}

/// Writes a line of `--trace`.
fn trace(line: &str) {
    files::write_or_quit(std::io::stderr(), format!("{line}\n").as_bytes());
}
