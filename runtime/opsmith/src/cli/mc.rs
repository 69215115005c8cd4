//! `opsmith mc`

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};

use opsmith_amdgpu_object::assembly::{self, Diagnostic};
use opsmith_amdgpu_object::{CodeObject, Environment, TargetOptions};
use opsmith_amdgpu_timing::{Rules, check_code};
use opsmith_mc::Subtarget;
use opsmith_riscv as riscv;

use super::architecture::Architecture;
use super::{Failure, files, tell};

const NO_R600: &str =
    "R600 has no assembler or disassembler; `opsmith run --trace` shows the instructions of an object";

const EXAMPLES: &str = "Examples:
  opsmith mc -triple=amdgcn-amd-amdhsa -mcpu=gfx1100 -filetype=hsaco kernel.s -o kernel.hsaco
  echo 'v_add_f32 v0, v1, v2' | opsmith mc -mcpu=gfx900 -show-encoding
  echo '0x01,0x05,0x00,0x02' | opsmith mc -mcpu=gfx900 -disassemble
  echo 'li a0, 100000' | opsmith mc -triple=riscv64 -show-encoding
  opsmith mc -disassemble kernel.hsaco";

#[derive(clap::Args)]
#[command(args_override_self = true, after_help = EXAMPLES)]
pub struct Options {
    /// Assembly; or, to disassemble, bytes as numbers or an ELF file [default: standard input]
    input: Option<PathBuf>,
    /// The target
    #[arg(long, alias = "arch", default_value = "amdgcn-amd-amdhsa")]
    triple: String,
    /// The processor; `help` lists them. An ELF file names its own
    #[arg(long, default_value = "", hide_default_value = true)]
    mcpu: String,
    /// Features to turn on or off, such as +wavefrontsize64,-xnack; `help` lists them
    #[arg(long, allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// The code object version, unless the file gives one
    #[arg(long, value_name = "N")]
    amdhsa_code_object_version: Option<u32>,
    /// Write to FILE [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Look for included files in DIR too
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Give a symbol a value before the first line
    #[arg(long, value_name = "NAME=NUMBER", value_parser = symbol_value)]
    defsym: Vec<(String, i64)>,
    /// What to write
    #[arg(long, value_enum, default_value_t = FileType::Asm)]
    filetype: FileType,
    /// Show each instruction's bytes
    #[arg(long)]
    show_encoding: bool,
    /// Turn text into machine code, as is the default
    #[arg(long, conflicts_with = "disassemble")]
    assemble: bool,
    /// Turn machine code into text
    #[arg(long, conflicts_with = "filetype")]
    disassemble: bool,
    /// Report each wait or wait state that any path through a function lacks, and write nothing
    #[arg(long, conflicts_with_all = ["filetype", "disassemble"])]
    check_timing: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum FileType {
    /// The text, with macros expanded and instructions respelled
    Asm,
    /// A relocatable object
    Obj,
    /// A code object that a runtime can load
    Hsaco,
}

fn symbol_value(text: &str) -> Result<(String, i64), String> {
    let (name, number) = text.split_once('=').filter(|(name, _)| !name.is_empty()).ok_or("expected NAME=NUMBER")?;
    let value = match number.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).map(|bits| bits as i64),
        None => number.parse(),
    };
    value.map(|value| (name.to_owned(), value)).map_err(|error| error.to_string())
}

/// What text is read for.
enum Target {
    Amdgpu(Environment),
    Riscv(Subtarget),
}

impl Target {
    fn new(architecture: Architecture, options: &Options, features: &str) -> Result<Target, Failure> {
        let (triple, cpu, version) = (&*options.triple, &*options.mcpu, options.amdhsa_code_object_version);
        match architecture {
            Architecture::Amdgpu => {
                let target = TargetOptions { triple, cpu, features, version, ..TargetOptions::default() };
                Environment::new(&target).map(Target::Amdgpu).map_err(Failure::input)
            }
            Architecture::R600 => Err(Failure::input(NO_R600)),
            _ if options.check_timing || options.filetype == FileType::Hsaco => {
                Err(Failure::usage("-check-timing and -filetype=hsaco are only for amdgcn"))
            }
            Architecture::Riscv => riscv::isa::subtarget(cpu, features).map(Target::Riscv).map_err(Failure::input),
        }
    }

    fn assemble(&self, source: &str, settings: &assembly::Options) -> assembly::Assembled {
        match self {
            Target::Amdgpu(environment) => assembly::assemble(environment, source, settings),
            Target::Riscv(subtarget) => riscv::assembler::assemble(subtarget, source, settings),
        }
    }

    fn disassemble_hex(
        &self,
        source: &mut dyn BufRead,
        settings: &assembly::Options,
        out: &mut dyn Write,
    ) -> std::io::Result<Vec<Diagnostic>> {
        match self {
            Target::Amdgpu(environment) => assembly::disassemble_hex(environment, source, settings, out),
            Target::Riscv(subtarget) => riscv::assembler::disassemble_hex(subtarget, source, settings, out),
        }
    }
}

pub fn run(options: Options) -> Result<(), Failure> {
    let features = options.mattr.join(",");
    let architecture = Architecture::of_triple(&options.triple);
    let write = |bytes: &[u8]| files::write(options.output.as_deref(), |out| out.write_all(bytes));
    if let Some(help) = Subtarget::help(architecture.isa(), &options.mcpu, &features) {
        return write(help.as_bytes());
    }
    let target = Target::new(architecture, &options, &features)?;
    let (mut input, is_elf) = files::open(options.input.as_deref())?;
    let file_name = files::named(options.input.as_deref()).map_or(files::STDIN.into(), Path::to_string_lossy);
    let refuse = |cause: &dyn std::fmt::Display| Failure::input(format_args!("{file_name}: {cause}"));
    if is_elf {
        let bytes = files::read_rest(options.input.as_deref(), input)?;
        if options.check_timing {
            return check_timing(&bytes, &file_name);
        } else if !options.disassemble {
            return Err(refuse(&"this is an ELF file; pass -disassemble to read it"));
        }
        let text = match Architecture::of_elf(&bytes) {
            Architecture::Amdgpu => {
                assembly::disassemble(&bytes, &features, options.show_encoding).map_err(|it| refuse(&it))
            }
            Architecture::R600 => Err(refuse(&NO_R600)),
            Architecture::Riscv => {
                riscv::assembler::disassemble(&bytes, options.show_encoding).map_err(|it| refuse(&it))
            }
        };
        return write(text?.as_bytes());
    }

    let include = |name: &str| {
        let beside = options.input.iter().filter_map(|input| input.parent());
        let mut paths = options.include_dirs.iter().map(PathBuf::as_path).chain(beside).map(|folder| folder.join(name));
        files::read_file(&paths.find(|path| path.exists()).unwrap_or_else(|| name.into()))
    };
    let list = options.filetype == FileType::Asm && !options.check_timing;
    let settings = assembly::Options {
        file_name: &file_name,
        list,
        show_encoding: options.show_encoding,
        symbols: &options.defsym,
        include: &include,
    };
    if options.disassemble {
        let (mut outcome, is_file) = (Ok(()), files::named(options.output.as_deref()).is_some());
        let written = files::write(options.output.as_deref(), |out| {
            outcome = report(&target.disassemble_hex(&mut input, &settings, out)?);
            // A failure here discards the file.
            if is_file && outcome.is_err() { Err(std::io::ErrorKind::InvalidData.into()) } else { Ok(()) }
        });
        return outcome.and(written);
    }
    let bytes = files::read_rest(options.input.as_deref(), input)?;
    let source = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        Failure::input(format_args!("{file_name}:{line}: this text is not UTF-8; save it as UTF-8"))
    })?;
    let assembled = target.assemble(source, &settings);
    // What the source prints must not land in the midst of the output.
    match files::named(options.output.as_deref()) {
        Some(_) => files::write(None, |out| out.write_all(assembled.printed.as_bytes()))?,
        None => drop(std::io::stderr().write_all(assembled.printed.as_bytes())),
    }
    let (text, diagnostics, object) = (assembled.listing, assembled.diagnostics, assembled.object);
    let outcome = report(&diagnostics);
    match options.filetype {
        // The good lines go to a pipe whatever the others are, but a file is written whole or not at all.
        FileType::Asm if list && files::named(options.output.as_deref()).is_none() => {
            write(text.as_bytes()).and(outcome)
        }
        _ if outcome.is_err() => outcome,
        _ if options.check_timing => {
            check_timing(&object.to_relocatable().map_err(|error| refuse(&error))?, &file_name)
        }
        FileType::Asm => write(text.as_bytes()),
        FileType::Obj => write(&object.to_relocatable().map_err(|error| refuse(&error))?),
        FileType::Hsaco => write(&assembly::link(object).map_err(|error| refuse(&error))?),
    }
}

fn check_timing(bytes: &[u8], file_name: &str) -> Result<(), Failure> {
    let object = CodeObject::load(bytes, 0).map_err(|error| Failure::input(format_args!("{file_name}: {error}")))?;
    let mut lines = Vec::new();
    for (name, subtarget, code) in object.functions() {
        for (offset, violation) in check_code(&Rules::new(subtarget), code, 0) {
            let inst = subtarget
                .decode(&code[offset as usize..])
                .map(|word| subtarget.display(&word.inst))
                .unwrap_or_default();
            lines.push(format!("{file_name}: error: at {name}+{offset:#x}, {inst}: {violation}"));
        }
    }
    if lines.is_empty() { Ok(()) } else { Err(Failure::diagnostic(lines.join("\n"))) }
}

fn report(diagnostics: &[Diagnostic]) -> Result<(), Failure> {
    diagnostics.iter().for_each(tell);
    if diagnostics.iter().all(|diagnostic| diagnostic.is_warning) { Ok(()) } else { Err(Failure::diagnostic("")) }
}
