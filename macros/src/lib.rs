//! The procedural macros of opsmith.
//!
//! ```
//! #[derive(opsmith_macros::FromRecord)]
//! struct Cache {
//!     line_bytes: u32,
//! }
//!
//! let text = "class Cache { int lineBytes = 64; } def L1 : Cache;";
//! let records = opsmith_tablegen::Loader::new().file("caches.td", text).load("caches.td")?;
//! assert_eq!(records.all::<Cache>("Cache")?[0].line_bytes, 64);
//! # Ok::<(), opsmith_tablegen::Error>(())
//! ```

mod from_record;
mod include_target;
mod mir;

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

/// Appends a machine instruction to a `mir::Builder`. A wrong name or number of operands is a compile error.
///
/// | Written | Does |
/// |---|---|
/// | `mir!(b, masked = S_AND_B64 EXEC, cond)` | Writes an existing register. |
/// | `mir!(b, sum, carry = V_ADD_CO_U32 x, 1)` | Writes two. |
/// | `mir!(b, S_AND_B64 EXEC, cond)` | Makes a fresh virtual register for each result, and returns it or the pair. |
/// | `mir!(b, DS_READ_B32 address; OFFSET = 4)` | Sets modifiers too. |
///
/// An operand is any expression that converts to an operand. The calling crate must have a module `builders` that
/// includes the generated part of that name and has the target's `op` and `modifier` modules in scope.
#[proc_macro]
pub fn mir(input: TokenStream) -> TokenStream {
    mir::expand(syn::parse_macro_input!(input)).into()
}

/// Includes one part of the code that was generated for a target, as in `include_target!(isa)`.
///
/// The parts are in the folder `OPSMITH_GENERATED`, which `opsmith_generator::build` sets for the crate that calls it.
/// The build script of a crate that depends on that one passes it on:
///
/// ```text
/// println!("cargo::rustc-env=OPSMITH_GENERATED={}", std::env::var("DEP_OPSMITH_AMDGPU_GENERATED")?);
/// ```
#[proc_macro]
pub fn include_target(input: TokenStream) -> TokenStream {
    include_target::expand(&syn::parse_macro_input!(input)).unwrap_or_else(syn::Error::into_compile_error).into()
}
