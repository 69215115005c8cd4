//! The TableGen language of LLVM 22, in pure Rust.
//!
//! A [`Loader`] evaluates a `.td` file to [`Records`]. Fields are read as Rust types, one at a time
//! or through a struct that derives [`FromRecord`](derive@FromRecord), and every [`Error`] points into the source.
//!
//! ```
//! use opsmith_tablegen::{FromRecord, Loader};
//!
//! #[derive(FromRecord)]
//! struct Register<'a> {
//!     #[record(name)]
//!     name: &'a str,
//!     hardware_index: u8,
//! }
//!
//! let text = "class Register<int n> { int hardwareIndex = n; }
//!             foreach n = 0...3 in def R#n : Register<n>;";
//! let records = Loader::new().file("registers.td", text).load("registers.td")?;
//! let registers: Vec<Register> = records.all("Register")?;
//! assert_eq!((registers[2].name, registers[2].hardware_index), ("R2", 2));
//! # Ok::<(), opsmith_tablegen::Error>(())
//! ```

mod error;
mod eval;
mod from_value;
mod limits;
mod loader;
mod output;
mod records;
mod store;
mod syntax;
mod value;

pub use error::Error;
pub use from_value::{FromRecord, FromValue};
pub use loader::Loader;
pub use opsmith_macros::FromRecord;
pub use records::{Location, Record, Records};
pub use value::{Bit, Bits, Dag, Kind, List, Value};
