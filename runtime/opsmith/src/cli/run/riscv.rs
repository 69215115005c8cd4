//! `opsmith run` for RISC-V: a whole program, or one function with arguments.

use std::io;

use opsmith_amdgpu_emulator::{Argument, Program};
use opsmith_riscv::emulator::{Emulator, Error, Event, Outcome};

use super::{Options, Progress, trace, write_results};
use crate::cli::{Failure, files, tell};

pub fn run(options: &Options, code: &[u8]) -> Result<(), Failure> {
    if options.grid != [1; 3] || options.block != [1; 3] {
        return Err(Failure::usage("--grid and --block are only for GPUs"));
    }
    let mut emulator = Emulator::load(code)
        .map_err(|error| Failure::input(format_args!("cannot load `{}`: {error}", options.file.display())))?;
    emulator.max_steps = options.max_steps;
    let mut room = Program::MAX_MEMORY as u64;
    let mut arguments = options.arguments.iter().map(|spec| spec.load(&mut room)).collect::<Result<Vec<_>, _>>()?;
    let words = arguments.iter().map(|argument| match *argument {
        // The ABI extends the sign of any 32-bit integer, signed or not.
        Argument::Integer { value, bytes: 4 } => Ok(value as i32 as u64),
        Argument::Integer { value, .. } => Ok(value),
        Argument::Buffer(ref bytes) => Ok(emulator.add_buffer(bytes.clone())),
        _ => Err(Failure::usage("a RISC-V function takes only integers and buffers")),
    });
    let words = words.collect::<Result<Vec<_>, _>>()?;

    let default = if emulator.address_of("_start").is_some() { "_start" } else { "main" };
    let (subtarget, mut steps) = (opsmith_riscv::isa::everything(), 0u64);
    let mut progress = Progress::new(options.trace);
    let outcome = emulator.call(options.kernel.as_deref().unwrap_or(default), &words, &mut |event| match event {
        Event::Step(address, inst) => {
            steps += 1;
            if options.trace {
                trace(&format!("{address:#x}  {}", subtarget.display(inst)));
            } else if steps.is_multiple_of(1 << 20) {
                progress.show("", steps);
            }
        }
        Event::Write(stream, bytes) => {
            progress.clear();
            if stream == 1 {
                files::write_or_quit(io::stdout(), bytes)
            } else {
                files::write_or_quit(io::stderr(), bytes)
            }
        }
        Event::Breakpoint(address) => {
            progress.clear();
            tell(format_args!("note: llvm.debugtrap at {address:#x}; the program goes on"));
        }
        _ => {}
    });
    progress.clear();
    let outcome = outcome.map_err(|error| match error {
        Error::Trap(_) => Failure { status: 3, ..Failure::input(error) },
        Error::Fault(..) => Failure { status: 4, ..Failure::input(error) },
        _ => Failure::input(error),
    })?;

    for (argument, &address) in arguments.iter_mut().zip(&words) {
        if let Argument::Buffer(bytes) = argument {
            *bytes = emulator.read(address, bytes.len()).unwrap_or_default().to_vec();
        }
    }
    write_results(options, &arguments, &format!(r#"{{"instructions": {steps}}}"#))?;
    let status = match outcome {
        Outcome::Returned(value) if options.kernel.is_some() => {
            return files::write(None, |out| writeln!(out, "a0 = {}", value as i64));
        }
        Outcome::Returned(value) => value as u8,
        Outcome::Exited(status) => status,
    };
    let failed = || Failure { status: 3, ..Failure::input(format_args!("the program exited with status {status}")) };
    if status == 0 { Ok(()) } else { Err(failed()) }
}
