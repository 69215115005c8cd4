//! Turns TableGen definitions of an instruction set into Rust.
