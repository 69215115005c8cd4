//! `opsmith tblgen`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use opsmith::tablegen::{Loader, Records};

use super::{Failure, files, tell};

#[derive(clap::Args)]
#[command(args_override_self = true)]
pub struct Options {
    /// The .td file [default: standard input]
    input: Option<PathBuf>,
    /// Look for included files in DIR
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
    /// Define a macro for #ifdef
    #[arg(short = 'D', value_name = "NAME")]
    macros: Vec<String>,
    /// Write to FILE [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write a make rule to FILE that names the included files
    #[arg(short = 'd', value_name = "FILE")]
    dependencies: Option<PathBuf>,
    /// Leave the output file untouched if it would not change
    #[arg(long)]
    write_if_changed: bool,
    /// Print every class and def (the default)
    #[arg(long, group = "action")]
    print_records: bool,
    /// Print every def as JSON
    #[arg(long, group = "action")]
    dump_json: bool,
    /// Only build the records
    #[arg(long, group = "action")]
    null_backend: bool,
}

pub fn run(options: Options) -> Result<(), Failure> {
    let output = files::named(options.output.as_deref());
    if options.dependencies.is_some() && output.is_none() {
        return Err(Failure::usage("`-d` needs `-o` to name the target of its rule"));
    }
    let records = load(&options)?;
    records.notes().for_each(tell);
    if let (Some(path), Some(target)) = (&options.dependencies, output) {
        let included = records.files().filter(|&file| Some(file) != options.input.as_deref());
        files::write(Some(path), |out| write_rule(target, included.collect(), out))?;
    }
    let print = |out: &mut dyn Write| match options {
        Options { dump_json: true, .. } => records.write_json(out),
        Options { null_backend: true, .. } => Ok(()),
        _ => write!(out, "{records}"),
    };
    let outcome = match output.filter(|_| options.write_if_changed) {
        Some(path) => write_if_changed(path, print),
        None => files::write(output, print),
    };
    // The process is about to end, and freeing a large target takes a noticeable time.
    std::mem::forget(records);
    outcome
}

fn load(options: &Options) -> Result<Records, Failure> {
    let loader = options.include_dirs.iter().fold(Loader::new(), Loader::include_dir);
    let loader = options.macros.iter().fold(loader, Loader::define);
    let loaded = match files::named(options.input.as_deref()) {
        Some(path) => loader.load(path),
        None => loader.file(files::STDIN, files::read(None)?).load(files::STDIN),
    };
    loaded.map_err(Failure::diagnostic)
}

fn write_if_changed(path: &Path, print: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut content = Vec::new();
    print(&mut content).map_err(Failure::input)?;
    if std::fs::read(path).is_ok_and(|old| old == content) {
        return Ok(());
    }
    files::write(Some(path), |out| out.write_all(&content))
}

fn write_rule(target: &Path, mut prerequisites: Vec<&Path>, out: &mut dyn Write) -> io::Result<()> {
    let escaped = |path: &Path| path.to_string_lossy().replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$");
    prerequisites.sort_by_key(|path| path.as_os_str());
    write!(out, "{}:", escaped(target))?;
    prerequisites.into_iter().try_for_each(|path| write!(out, " {}", escaped(path)))?;
    writeln!(out)
}
