//! Input and output, the same for every subcommand. No path, or `-`, stands for the standard stream.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use super::Failure;

/// What diagnostics call the standard input.
pub const STDIN: &str = "<stdin>";

/// What an ELF file starts with.
pub const ELF_MAGIC: &[u8] = b"\x7fELF";

/// The most that is read into memory from one input.
const LARGEST_INPUT: u64 = 256 << 20;

/// The path, unless it stands for a standard stream.
pub fn named(path: Option<&Path>) -> Option<&Path> {
    path.filter(|&path| path.as_os_str() != "-")
}

fn unreadable(path: Option<&Path>, error: io::Error) -> Failure {
    Failure::input(format_args!("cannot read `{}`: {error}", named(path).unwrap_or(Path::new(STDIN)).display()))
}

/// Opens an input, and says whether it starts as an ELF file does.
pub fn open(path: Option<&Path>) -> Result<(impl BufRead + use<>, bool), Failure> {
    let mut input: Box<dyn Read> = match named(path) {
        Some(file) => Box::new(File::open(file).map_err(|error| unreadable(path, error))?),
        None => Box::new(io::stdin()),
    };
    let mut start = Vec::new();
    input.by_ref().take(ELF_MAGIC.len() as u64).read_to_end(&mut start).map_err(|error| unreadable(path, error))?;
    let is_elf = start == ELF_MAGIC;
    Ok((BufReader::new(io::Cursor::new(start).chain(input)), is_elf))
}

/// Reads what is left of the input that was opened by `path`.
pub fn read_rest(path: Option<&Path>, input: impl Read) -> Result<Vec<u8>, Failure> {
    read_within_limit(input, 0).map_err(|error| unreadable(path, error))
}

/// Reads a whole input.
pub fn read(path: Option<&Path>) -> Result<Vec<u8>, Failure> {
    named(path).map_or_else(|| read_within_limit(io::stdin(), 0), read_file).map_err(|error| unreadable(path, error))
}

/// As [`fs::read`], but a file that is too large, or a device that has no end, is an error.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    read_within_limit(&file, file.metadata()?.len())
}

fn read_within_limit(input: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(LARGEST_INPUT) as usize);
    if expected > LARGEST_INPUT || input.take(LARGEST_INPUT + 1).read_to_end(&mut bytes)? as u64 > LARGEST_INPUT {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST_INPUT >> 20)));
    }
    Ok(bytes)
}

/// Writes a whole output. A file is replaced whole or not at all, and a closed pipe ends the command quietly.
pub fn write(path: Option<&Path>, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let outcome = match named(path) {
        Some(path) => replace(path, content),
        None => buffered(io::stdout().lock(), content),
    };
    outcome.map_err(|error| match (error.kind(), named(path)) {
        (ErrorKind::BrokenPipe, _) => Failure { status: 0, report: String::new() },
        (_, Some(path)) => Failure::input(format_args!("cannot write `{}`: {error}", path.display())),
        (_, None) => Failure::input(format_args!("cannot write to standard output: {error}")),
    })
}

/// Writes part of what an emulated run prints. With no one left to read it, the run has no reason to go on.
pub fn write_or_quit(mut stream: impl Write, bytes: &[u8]) {
    if stream.write_all(bytes).is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        std::process::exit(0);
    }
}

fn buffered(output: impl Write, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(1 << 16, output);
    content(&mut output)?;
    output.flush()
}

fn replace(path: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A link stays, and the file that it leads to is replaced. Those under /dev lead to files that are already open.
    let linked = (path.is_symlink() && !path.starts_with("/dev")).then(|| fs::canonicalize(path).ok()).flatten();
    let path = linked.as_deref().unwrap_or(path);
    // A device or a pipe must be written through, and not renamed over.
    let existing = fs::symlink_metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return buffered(File::create(path)?, content);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    buffered(draft.as_file(), content)?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
