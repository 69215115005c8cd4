//! The procedural macros of opsmith.

mod from_record;

use proc_macro::TokenStream;

/// Reads a struct from a TableGen def. The struct can then be the type of a field that holds a def.
///
/// A field `hardware_index` reads the def's `hardwareIndex`, as any type that is `FromValue`.
///
/// | On a field | Meaning |
/// |---|---|
/// | `#[record(rename = "Inst")]` | Reads the field of this name. |
/// | `#[record(name)]` | Takes the def's name, as a `&str` or a `String`. |
/// | `#[record(itself)]` | Takes the def itself, as a `Record` or as another `FromRecord` struct. |
/// | `#[record(default)]` | Takes the type's default if the def has no such field, or it is `?`. |
///
/// | On the struct | Meaning |
/// |---|---|
/// | `#[record(class = "Register")]` | Refuses a def that is not of this class. |
/// | `#[record(rename_all = "PascalCase")]` | Reads `HardwareIndex`, as LLVM's targets spell fields. |
/// | `#[record(crate = "opsmith::tablegen")]` | Says where the library is, if it is not `opsmith_tablegen`. |
#[proc_macro_derive(FromRecord, attributes(record))]
pub fn derive_from_record(input: TokenStream) -> TokenStream {
    from_record::derive(syn::parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
