//! The TableGen language in pure Rust.
