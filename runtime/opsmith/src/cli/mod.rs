//! The command line. Each subcommand has a file, with its `Options` and a `run`.

mod architecture;
mod compile;
mod definitions;
mod files;
mod mc;
mod new;
mod run;
mod tblgen;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::Write;
use std::process::ExitCode;

use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

const EXAMPLES: &str = "Examples:
  opsmith compile -mcpu=gfx1100 kernel.ll -o -
  opsmith run kernel.ll -mcpu=gfx1100 --block 4 --arg i32[]:1,2,3,4
  opsmith explain v_add_f32

Long flags take one dash or two, as in LLVM's tools.";

#[derive(Parser)]
#[command(name = "opsmith", version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Compile LLVM IR, as llc does
    Compile(compile::Options),
    /// Assemble or disassemble, as llvm-mc does
    Mc(mc::Options),
    /// Run a kernel in the strict emulator
    Run(run::Options),
    /// Evaluate a TableGen file, as llvm-tblgen does
    #[command(
        after_help = "Examples:\n  opsmith tblgen -I include Target.td\n  opsmith tblgen --dump-json ops.td -o ops.json"
    )]
    Tblgen(tblgen::Options),
    /// Check a target's definitions, and test its rules
    #[command(after_help = "Examples:\n  opsmith check riscv\n  opsmith check -I defs defs/amdgpu/amdgpu.td")]
    Check(definitions::Source),
    /// Show an instruction: its syntax, its bits, its meaning and what it is selected for
    #[command(after_help = "Examples:\n  opsmith explain v_add_f32\n  opsmith explain addi riscv")]
    Explain(definitions::Explain),
    /// Write a target's reference as an HTML page
    #[command(after_help = "Example:\n  opsmith doc riscv -o riscv.html")]
    Doc(definitions::Doc),
    /// Start a crate for a new instruction set
    #[command(after_help = "Example:\n  opsmith new my-isa")]
    New(new::Options),
    /// Write a script that completes opsmith's flags in a shell
    #[command(after_help = "Example:\n  opsmith completions bash > ~/.local/share/bash-completion/completions/opsmith")]
    Completions {
        /// Which shell
        shell: clap_complete::Shell,
    },
}

pub fn main() -> ExitCode {
    let root = Cli::command();
    let arguments = with_two_dashes(&root, std::env::args_os());
    let cli = Cli::from_arg_matches_mut(&mut root.get_matches_from(arguments)).unwrap_or_else(|error| error.exit());
    let outcome = match cli.command {
        Command::Compile(options) => compile::run(options),
        Command::Completions { shell } => completions(shell),
        Command::Mc(options) => mc::run(options),
        Command::Run(options) => run::run(options),
        Command::Tblgen(options) => tblgen::run(options),
        Command::Check(options) => definitions::check(options),
        Command::Explain(options) => definitions::explain(options),
        Command::Doc(options) => definitions::doc(options),
        Command::New(options) => new::run(options),
    };
    let Err(Failure { status, report }) = outcome else { return ExitCode::SUCCESS };
    if !report.is_empty() {
        tell(report);
    }
    ExitCode::from(status)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "opsmith", &mut script);
    files::write(None, |out| out.write_all(&script))
}

/// Why a command ends early.
pub struct Failure {
    /// The exit status.
    pub status: u8,
    /// The text for standard error, if any.
    pub report: String,
}

impl Failure {
    /// Bad input, told in one line.
    pub fn input(message: impl Display) -> Failure {
        Failure::diagnostic(format_args!("error: {message}"))
    }

    /// Bad input, for an error that displays with its own heading.
    pub fn diagnostic(report: impl Display) -> Failure {
        Failure { status: 1, report: report.to_string() }
    }

    /// Flags that make no sense.
    pub fn usage(message: impl Display) -> Failure {
        Failure { status: 2, ..Failure::input(message) }
    }
}

/// Writes a line to standard error, with its heading in colour on a terminal.
///
/// Unlike `eprintln!`, it does not panic if that is closed.
pub fn tell(line: impl Display) {
    let (text, mut out) = (format!("{line}\n"), std::io::stderr());
    // The assembler gives the place before the heading, as others do.
    let heading = text.split(": ").take(2).find_map(|field| match field {
        "error" => Some(("error: ", AnsiColor::Red)),
        "warning" => Some(("warning: ", AnsiColor::Yellow)),
        _ => None,
    });
    let text = match heading.filter(|_| AutoStream::choice(&out) != ColorChoice::Never) {
        Some((heading, colour)) => {
            let style: Style = colour.on_default().bold();
            text.replacen(heading, &format!("{style}{}{style:#}: ", heading.trim_end_matches(": ")), 1)
        }
        None => text,
    };
    let _ = out.write_all(text.as_bytes());
}

/// Respells `-mcpu=x` as `--mcpu=x` wherever the subcommand has such a long flag.
fn with_two_dashes(root: &clap::Command, arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut arguments: Vec<OsString> = arguments.collect();
    let command = arguments.get(1).and_then(|name| root.find_subcommand(name)).unwrap_or(root);
    let is_long_flag = |name: &str| {
        let mut flags = command.get_arguments();
        matches!(name, "help" | "version")
            || flags
                .any(|flag| flag.get_long() == Some(name) || flag.get_all_aliases().unwrap_or_default().contains(&name))
    };
    for argument in arguments.iter_mut().skip(1).take_while(|argument| *argument != "--") {
        let text = argument.to_string_lossy();
        if text.strip_prefix('-').and_then(|flag| flag.split('=').next()).is_some_and(is_long_flag) {
            *argument = ["-".as_ref(), argument.as_os_str()].into_iter().collect();
        }
    }
    arguments
}
