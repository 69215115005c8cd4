//! TableGen: read, evaluated and printed both ways.

#![no_main]

use std::io::{Write, sink};

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use opsmith::tablegen::Loader;

fuzz_target!(|text: &str| {
    match Loader::new().file("main.td", text).load("main.td") {
        Ok(records) => {
            records.notes().for_each(|note| drop(note.to_string()));
            let _ = records.write_json(&mut sink());
            let _ = sink().write_all(records.to_string().as_bytes());
        }
        Err(error) => drop(error.to_string()),
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    opsmith_fuzz::mutate::text(data, size, max, seed, 0)
});
