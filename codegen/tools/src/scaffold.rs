//! The crate that a new target starts from.

use std::path::PathBuf;

use opsmith_tablegen::Error;

/// Where a new crate finds opsmith.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Dependency {
    /// The root of a checkout.
    Path(PathBuf),
    /// The URL of a repository.
    Git(String),
    /// The published crates of this release.
    Registry,
}

/// The checkout that this program was built from, or else the published crates.
impl Default for Dependency {
    fn default() -> Self {
        let root = opsmith_defs::folder().parent().filter(|root| root.join("defs/core/core.td").is_file());
        root.map_or(Dependency::Registry, |root| Dependency::Path(root.into()))
    }
}

const FILES: [(&str, &str); 9] = [
    (".gitignore", include_str!("../template/gitignore")),
    ("Cargo.toml", include_str!("../template/Cargo.toml.in")),
    ("README.md", include_str!("../template/README.md")),
    ("build.rs", include_str!("../template/build.rs")),
    ("defs/CRATE.td", include_str!("../template/defs/target.td")),
    ("rustfmt.toml", include_str!("../template/rustfmt.toml.in")),
    ("src/lib.rs", include_str!("../template/src/lib.rs")),
    ("src/machine.rs", include_str!("../template/src/machine.rs")),
    ("tests/isa.rs", include_str!("../template/tests/isa.rs")),
];

/// Names that Rust, Cargo or the crate's own dependencies have taken.
const RESERVED: &str = "abstract alloc as async await become box break build const continue core crate deps do dyn \
    else enum examples extern false final fn for gen if impl in incremental let loop macro match mod move mut \
    opsmith_defs opsmith_generator opsmith_mc opsmith_semantics opsmith_tablegen override pest priv proc_macro pub ref \
    return self static std struct super test trait true try type typeof unsafe unsized use virtual where while yield";

/// The path and the text of each file of a crate called `name`, which has a small instruction set and its tests.
pub fn scaffold(name: &str, opsmith: &Dependency) -> Result<Vec<(PathBuf, String)>, Error> {
    let identifier = name.replace('-', "_");
    let is_word = identifier.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_word || !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        let error = Error::new(format!("`{name}` cannot be the name of a crate"));
        return Err(error.with_help("a name starts with a letter, and has only letters, digits, `-` and `_`"));
    }
    if RESERVED.split_whitespace().any(|word| word == identifier) {
        return Err(Error::new(format!("`{name}` cannot be the name of a crate, as Rust or opsmith uses it")));
    }
    let fill = |text: &str| {
        let named = |text: &str| text.split("PACKAGE").map(|it| it.replace("CRATE", &identifier)).collect::<Vec<_>>();
        let mut pieces = text.split("SOURCE(");
        let start = named(pieces.next().unwrap_or_default()).join(name);
        let rest = pieces.filter_map(|piece| piece.split_once(')'));
        rest.fold(start, |text, (folder, after)| text + &opsmith.of(folder) + &named(after).join(name))
    };
    Ok(FILES.iter().map(|(path, text)| (fill(path).into(), fill(text))).collect())
}

impl Dependency {
    /// How Cargo.toml names the crate that is in this folder of the project.
    fn of(&self, folder: &str) -> String {
        let (key, value) = match self {
            Dependency::Path(root) => ("path", root.join(folder).display().to_string()),
            Dependency::Git(url) => ("git", url.clone()),
            Dependency::Registry => ("version", concat!("=", env!("CARGO_PKG_VERSION")).into()),
        };
        let escape =
            |it: char| if it.is_control() || "\\\"".contains(it) { format!("\\u{:04x}", it as u32) } else { it.into() };
        format!("{key} = \"{}\"", value.chars().map(escape).collect::<String>())
    }
}
