//! What the fuzz targets share.

pub mod mutate;

use std::sync::LazyLock;

use opsmith_amdgpu_object::{Environment, TargetOptions};

/// The triples, processors and features that an input's first byte chooses among. `run` reads the same file.
pub static TARGETS: LazyLock<Vec<[&str; 3]>> = LazyLock::new(|| {
    let lines = include_str!("../targets.txt").lines().map(str::split_whitespace);
    lines.map(|mut words| std::array::from_fn(|_| words.next().unwrap_or_default())).collect()
});

/// The AMDGPU ones of [`TARGETS`], which come first.
pub static GPUS: LazyLock<Vec<Environment>> = LazyLock::new(|| {
    let gpus = TARGETS.iter().filter(|[triple, ..]| triple.starts_with("amdgcn"));
    gpus.map(|&[triple, cpu, features]| TargetOptions { triple, cpu, features, ..TargetOptions::default() })
        .map(|options| Environment::new(&options).unwrap())
        .collect()
});

/// Splits an input into an index into [`TARGETS`], and the rest.
pub fn split_target(input: &[u8]) -> Option<(usize, &[u8])> {
    input.split_first().map(|(&first, rest)| (usize::from(first) % TARGETS.len(), rest))
}
