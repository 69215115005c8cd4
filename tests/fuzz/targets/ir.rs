//! LLVM IR: read and compiled, with every verifier on. The first byte chooses the target, and the second the options.

#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use opsmith::{FileType, Options};
use opsmith_fuzz::{TARGETS, split_target};

fuzz_target!(|input: &[u8]| {
    let Some((target, [flags, text @ ..])) = split_target(input) else { return };
    let mut options = Options::default();
    [options.triple, options.cpu, options.features] = TARGETS[target].map(String::from);
    options.file_type = [FileType::Assembly, FileType::Relocatable, FileType::Loadable][usize::from(flags & 3) % 3];
    (options.unoptimized, options.trap_unreachable) = (flags & 4 != 0, flags & 8 != 0);
    (options.verify, options.threads) = (true, 1);
    if let Err(error) = opsmith::compile(text, &options)
        && error.to_string().contains("in function")
    {
        options.verify = false;
        // The encoder refuses an instruction for the same cause, in other words.
        let cause = |error: &opsmith::Error| error.to_string().lines().next()?.rsplit(": ").next().map(String::from);
        let unverified = opsmith::compile(text, &options).err();
        // Encoding comes last, so a second fault in the input may be reported before it.
        if unverified.as_ref().is_none_or(|other| other.to_string().contains("in function")) {
            assert_eq!(unverified.as_ref().and_then(cause), cause(&error), "only a verifier objects: {error}");
        }
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max: usize, seed: u32| {
    opsmith_fuzz::mutate::text(data, size, max, seed, 2)
});
