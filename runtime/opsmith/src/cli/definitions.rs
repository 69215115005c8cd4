//! `opsmith check`, `opsmith explain` and `opsmith doc`

use std::path::PathBuf;

use opsmith_tools::Definitions;

use super::{Failure, files, tell};

#[derive(clap::Args)]
pub struct Source {
    /// A target's top .td file, or the name of one of opsmith's own [default: opsmith's own]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// Look for included files in DIR first
    #[arg(short = 'I', value_name = "DIR")]
    include_dirs: Vec<PathBuf>,
}

impl Source {
    /// The target that is named, or else each that is built in.
    fn load(&self) -> impl Iterator<Item = Result<Definitions, Failure>> {
        let is_named = |name: &str| self.file.as_ref().is_none_or(|file| file.as_os_str() == name && !file.is_file());
        let built_in = Definitions::built_in().into_iter().filter(|(name, _)| is_named(name));
        let mut files: Vec<_> = built_in.map(|(_, file)| file).collect();
        files.extend(self.file.clone().filter(|_| files.is_empty()));
        let missing =
            files.is_empty().then(|| Err(Failure::input("opsmith's own definitions are gone: name a .td file")));
        missing.into_iter().chain(files.into_iter().map(|file| {
            let definitions = Definitions::load(&file, &self.include_dirs).map_err(Failure::diagnostic)?;
            definitions.notes().for_each(tell);
            Ok(definitions)
        }))
    }
}

pub fn check(source: Source) -> Result<(), Failure> {
    source.load().try_for_each(|definitions| {
        let report = definitions?.check().map_err(Failure::diagnostic)?;
        files::write(None, |out| write!(out, "{report}"))
    })
}

#[derive(clap::Args)]
pub struct Explain {
    /// The instruction's name, or a mnemonic of it
    name: String,
    #[command(flatten)]
    source: Source,
}

pub fn explain(Explain { name, source }: Explain) -> Result<(), Failure> {
    let (mut texts, mut errors) = (Vec::new(), Vec::new());
    for definitions in source.load() {
        definitions?.explain(&name).map_or_else(|error| errors.push(error.to_string()), |text| texts.push(text));
    }
    if texts.is_empty() {
        return Err(Failure::diagnostic(errors.join("\n")));
    }
    files::write(None, |out| write!(out, "{}", texts.join("\n")))
}

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help("A target's top .td file, or the name of one of opsmith's own [default: amdgpu]")))]
pub struct Doc {
    #[command(flatten)]
    source: Source,
    /// Write to FILE [default: standard output]
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn doc(Doc { source, output }: Doc) -> Result<(), Failure> {
    source.load().take(1).try_for_each(|definitions| {
        let page = definitions?.document().map_err(Failure::diagnostic)?;
        files::write(output.as_deref(), |out| out.write_all(page.as_bytes()))
    })
}
