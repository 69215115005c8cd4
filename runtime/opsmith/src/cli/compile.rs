//! `opsmith compile`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use opsmith::{Compiled, Error, FileType};
use opsmith_mc::Subtarget;

use super::architecture::Architecture;
use super::{Failure, files, tell};

const EXAMPLES: &str = "Examples:
  opsmith compile -mcpu=gfx1100 kernel.ll -o -
  opsmith compile -mcpu=gfx900 -filetype=hsaco kernel.ll -o kernel.hsaco
  opsmith compile -mtriple=riscv64 -mattr=+zbb -filetype=obj program.ll
  opsmith compile -mcpu=gfx900 -print-after=legalize < kernel.ll";

/// An error does not quote a longer line than this, in bytes.
const LONGEST_SHOWN: usize = 1 << 16;

#[derive(clap::Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct Options {
    /// LLVM IR, as text [default: standard input]
    input: Option<PathBuf>,
    /// Write to FILE, or with `-` to standard output [default: beside the input, or else standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Kind::Asm)]
    filetype: Kind,
    #[command(flatten)]
    target: TargetFlags,
    /// In assembly, mark each instruction with the .td line that selected it
    #[arg(long)]
    explain: bool,
    /// Print each function to standard error after these passes, or after `all`
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Show the time in each pass
    #[arg(long)]
    time_passes: bool,
    /// The most threads to use [default: as many as there are cores and work for]
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    threads: usize,
}

/// The flags that say what IR is compiled for, which `run` takes too.
#[derive(clap::Args)]
pub struct TargetFlags {
    /// The target [default: the module's, or else amdgcn-amd-amdhsa]
    #[arg(long)]
    mtriple: Option<String>,
    /// The target's architecture, with no system
    #[arg(long)]
    march: Option<String>,
    /// The processor; `help` lists them [default: the module's]
    #[arg(long)]
    mcpu: Option<String>,
    /// Features to turn on or off, such as +wavefrontsize64,-xnack; `help` lists them
    #[arg(long, allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// 0 leaves out the passes that only improve the code; 1 to 3 are the same
    #[arg(short = 'O', value_name = "LEVEL", default_value_t = 2, value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// Verify the code between passes, and prove the register allocation
    #[arg(long)]
    verify_machineinstrs: bool,
    /// Trap at `unreachable`
    #[arg(long)]
    trap_unreachable: bool,
    /// The code object version: 2, 5 or 6 [default: the module's]
    #[arg(long, value_name = "N")]
    amdhsa_code_object_version: Option<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// Assembly text
    Asm,
    /// A relocatable object
    Obj,
    /// A code object that a runtime can load
    Hsaco,
}

impl TargetFlags {
    /// Compiles IR that was read from `input`. `adjust` sets the options that these flags do not.
    pub fn compile(
        &self,
        text: &[u8],
        input: Option<&Path>,
        adjust: impl FnOnce(&mut opsmith::Options),
    ) -> Result<Compiled, Failure> {
        let mut options = opsmith::Options::default();
        options.file_name = files::named(input).map_or(files::STDIN.into(), |path| path.display().to_string());
        options.triple = self.triple(text);
        options.cpu = self.mcpu.clone().unwrap_or_default();
        options.features = self.mattr.join(",");
        options.unoptimized = self.level == 0;
        options.verify = self.verify_machineinstrs;
        options.trap_unreachable = self.trap_unreachable;
        options.abi_version = self.amdhsa_code_object_version;
        adjust(&mut options);
        opsmith::compile(text, &options).map_err(report)
    }

    /// `-march` replaces the first part of the triple.
    fn triple(&self, text: &[u8]) -> String {
        let Some(architecture) = &self.march else { return self.mtriple.clone().unwrap_or_default() };
        let triple = self.mtriple.clone().or_else(|| opsmith_ir::triple_of(text)).unwrap_or_default();
        format!("{architecture}-{}", triple.split_once('-').map_or("", |(_, rest)| rest))
    }

    fn help(&self) -> Option<String> {
        let (cpu, features) = (self.mcpu.as_deref().unwrap_or_default(), &self.mattr.join(","));
        let triple = self.march.as_deref().or(self.mtriple.as_deref()).unwrap_or_default();
        Subtarget::help(Architecture::of_triple(triple).isa(), cpu, features)
    }
}

pub fn run(options: Options) -> Result<(), Failure> {
    keep_freed_memory();
    if let Some(help) = options.target.help() {
        return files::write(None, |out| out.write_all(help.as_bytes()));
    }
    if options.explain && !matches!(options.filetype, Kind::Asm) {
        return Err(Failure::usage("`--explain` writes comments, so it needs `-filetype=asm`"));
    }
    let (file_type, extension) = match options.filetype {
        Kind::Asm => (FileType::Assembly, "s"),
        Kind::Obj => (FileType::Relocatable, "o"),
        Kind::Hsaco => (FileType::Loadable, "hsaco"),
    };
    let input = files::named(options.input.as_deref());
    let compiled = options.target.compile(&files::read(input)?, input, |it| {
        (it.file_type, it.print_after) = (file_type, options.print_after);
        (it.explain, it.time_passes, it.threads) = (options.explain, options.time_passes, options.threads);
    })?;
    if !compiled.trace.is_empty() {
        tell(compiled.trace.trim_end());
    }
    files::write(options.output.or(input.map(|input| beside(input, extension))).as_deref(), |out| {
        write_with_warnings(&compiled, out)
    })?;
    show_times(&compiled.times);
    Ok(())
}

/// The input's name with another extension. Only `.ll` is dropped, so that the input is never overwritten.
fn beside(input: &Path, extension: &str) -> PathBuf {
    let is_ir = input.extension().is_some_and(|own| own == "ll");
    let mut name = if is_ir { input.with_extension("") } else { input.to_owned() }.into_os_string();
    name.extend([".".as_ref(), std::ffi::OsStr::new(extension)]);
    name.into()
}

/// Where both go to one place, a function's warnings come just before its text.
fn write_with_warnings(compiled: &Compiled, out: &mut dyn Write) -> std::io::Result<()> {
    let mut written = 0;
    for warning in &compiled.warnings {
        out.write_all(&compiled.bytes[written..warning.output_offset])?;
        out.flush()?;
        written = warning.output_offset;
        tell(format_args!("warning: {warning}"));
    }
    out.write_all(&compiled.bytes[written..])
}

fn show_times(times: &[(&str, Duration)]) {
    let total: Duration = times.iter().map(|&(_, time)| time).sum();
    for &(pass, time) in times.iter().chain((!times.is_empty()).then_some(&("total", total))) {
        tell(format_args!(
            "{:10.3} ms {:5.1}%  {pass}",
            time.as_secs_f64() * 1e3,
            time.div_duration_f64(total) * 100.0
        ));
    }
}

fn report(error: Error) -> Failure {
    let Error::Input(at) = &error else { return Failure::input(error) };
    if at.line_text.len() > LONGEST_SHOWN {
        return Failure::input(error);
    }
    let start = at.line_text.char_indices().nth(at.column as usize - 1).map_or(at.line_text.len(), |(start, _)| start);
    let line = Snippet::source(&at.line_text)
        .line_start(at.line as usize)
        .annotation(AnnotationKind::Primary.span(start..start));
    Failure::diagnostic(Renderer::plain().render(&[Level::ERROR.primary_title(error.to_string()).element(line)]))
}

/// glibc maps each buffer afresh that is larger than any it has seen freed, and new pages cost more than their use.
fn keep_freed_memory() {
    const LARGEST_REUSED: usize = 30 << 20;
    drop(std::hint::black_box(Vec::<u8>::with_capacity(LARGEST_REUSED)));
}
