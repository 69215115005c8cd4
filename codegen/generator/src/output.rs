//! The generated files.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fmt, fs, io};

use proc_macro2::TokenStream;

/// One generated file, which one crate includes.
#[derive(Debug, Default)]
pub struct Part {
    text: String,
}

impl Part {
    /// Appends items, formatted.
    ///
    /// Formatting is slow in an unoptimised build script, so write long tables as text, with `write!`.
    ///
    /// # Panics
    /// If the tokens are not items, which is a bug in the emitter.
    pub fn push(&mut self, items: TokenStream) {
        let file = syn::parse2(items).expect("an emitter wrote something that is not Rust");
        self.text.push_str(&prettyplease::unparse(&file));
    }

    /// Appends text. This is what `write!` and `writeln!` call, and it cannot fail.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        fmt::Write::write_fmt(&mut self.text, text).expect("writing to a string cannot fail");
    }

    /// The Rust source so far.
    pub fn text(&self) -> &str {
        &self.text
    }
}

/// All that is generated for one target.
#[derive(Debug, Default)]
pub struct Output {
    parts: BTreeMap<&'static str, Part>,
}

impl Output {
    /// The part that `include_target!(name)` includes.
    pub fn part(&mut self, name: &'static str) -> &mut Part {
        self.parts.entry(name).or_default()
    }

    /// Writes each part to `NAME.rs` in `folder`. A file that is right already is left alone, so as not to rebuild
    /// the crate that includes it.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        for (name, part) in &self.parts {
            let path = folder.join(name).with_extension("rs");
            if fs::read(&path).ok().is_none_or(|old| old != part.text.as_bytes()) {
                fs::write(path, &part.text)?;
            }
        }
        Ok(())
    }
}
