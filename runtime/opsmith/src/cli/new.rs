//! `opsmith new`

use std::fs;
use std::path::PathBuf;

use opsmith_tools::{Dependency, scaffold};

use super::{Failure, files, tell};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to make, or an empty one
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The crate's name [default: the folder's]
    #[arg(long)]
    name: Option<String>,
    /// Depend on opsmith at this git URL
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Depend on this checkout of opsmith [default: the one that this program was built from, or else the
    /// published crates]
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

pub fn run(Options { folder, name, git, path }: Options) -> Result<(), Failure> {
    let failed = |error| Failure::input(format_args!("cannot make `{}`: {error}", folder.display()));
    let opsmith = match (git, path) {
        (Some(url), _) => Dependency::Git(url),
        (_, Some(path)) => Dependency::Path(std::path::absolute(path).map_err(failed)?),
        _ => Dependency::default(),
    };
    if let Dependency::Path(root) = &opsmith
        && !root.join("defs/core/core.td").is_file()
    {
        return Err(Failure::input(format_args!(
            "`{}` is not a checkout of opsmith: give --path or --git",
            root.display()
        )));
    }
    let whole = std::path::absolute(&folder).map_err(failed)?;
    let name = name.unwrap_or_else(|| whole.file_name().unwrap_or_default().to_string_lossy().into_owned());
    let crate_files =
        scaffold(&name, &opsmith).map_err(|error| Failure::diagnostic(error.with_help("choose one with --name")))?;
    fs::create_dir_all(&folder).map_err(failed)?;
    if fs::read_dir(&folder).map_err(failed)?.next().is_some() {
        return Err(Failure::input(format_args!("`{}` is not empty", folder.display())));
    }
    for (path, text) in crate_files {
        let path = folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        files::write(Some(&path), |out| out.write_all(text.as_bytes()))?;
    }
    tell(format_args!("Made the crate `{name}`. Run `cargo test --all-features` in {}.", folder.display()));
    Ok(())
}
