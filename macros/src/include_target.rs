//! `include_target!`.

use std::path::Path;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Ident};

pub fn expand(part: &Ident) -> syn::Result<TokenStream> {
    let Ok(folder) = std::env::var("OPSMITH_GENERATED") else {
        let message = "nothing was generated for this crate: its build.rs must call `opsmith_generator::build`, \
                       or set OPSMITH_GENERATED to the folder of a dependency that does";
        return Err(Error::new(part.span(), message));
    };
    let file = format!("/{part}.rs");
    if !Path::new(&format!("{folder}{file}")).is_file() {
        let files = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let mut parts: Vec<String> =
            files.filter_map(|file| Some(format!("`{}`", file.file_name().to_str()?.strip_suffix(".rs")?))).collect();
        parts.sort();
        return Err(Error::new(part.span(), format!("the target has no part `{part}`; it has {}", parts.join(", "))));
    }
    // Through `env!`, so that Cargo rebuilds the crate if the folder changes.
    Ok(quote!(::core::include!(::core::concat!(::core::env!("OPSMITH_GENERATED"), #file));))
}
