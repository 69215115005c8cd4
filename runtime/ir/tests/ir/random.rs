//! Random kernels compute the same after each pass. `OPSMITH_SEEDS=FIRST:COUNT` tries others.

use crate::support::{PIPELINE, compile_and_execute, generator, target};

#[test]
fn passes_keep_the_meaning_of_random_kernels() {
    let seeds = std::env::var("OPSMITH_SEEDS").unwrap_or("0:25".into());
    let (first, count) = seeds.split_once(':').expect("FIRST:COUNT");
    let target = target();
    for seed in (first.parse::<u64>().unwrap()..).take(count.parse().unwrap()) {
        let text = generator::module(seed);
        let check = || {
            let module = opsmith_ir::read(text.as_bytes(), &target)
                .unwrap_or_else(|error| panic!("{}", error.locate("kernel", text.as_bytes())));
            compile_and_execute(&module, &target, module.defined[0], &PIPELINE, &[seed, !seed]);
        };
        if std::panic::catch_unwind(check).is_err() {
            let path = format!("{}/random-{seed}.ll", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(&path, text).unwrap();
            panic!("seed {seed} fails: see {path}");
        }
    }
}
