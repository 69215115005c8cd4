//! The tests of the reader and the passes. `INSTA_UPDATE=always cargo test` refreshes the expected outputs.

mod errors;
mod files;
mod random;
mod support;
