//! Each file under `tests/files` goes through the passes that its `; passes:` line names, and gives the listing beside it.
//!
//! With an `; execute` line, its kernels must also compute the same after each of those and of the whole pipeline.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use opsmith_ir::{Definition, read};

use crate::support::{PIPELINE, compile, compile_and_execute, target};

pub fn inputs(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    assert!(!paths.is_empty());
    paths
}

fn listing(text: &str, execute: bool) -> String {
    let target = target();
    let module = read(text.as_bytes(), &target).unwrap_or_else(|error| panic!("{}", error.locate("", text.as_bytes())));
    let passes = text.lines().find_map(|line| line.strip_prefix("; passes:"));
    let passes: Vec<&str> = passes.unwrap_or_default().split_whitespace().collect();
    let mut out = String::new();
    for global in module.globals.iter().filter(|_| passes.is_empty()) {
        if let Definition::Variable(variable) = &global.definition {
            writeln!(out, "@{}: {:?} {variable:?}", global.name, global.linkage).unwrap();
        }
    }
    for &symbol in &module.defined {
        if execute && module.header(symbol).unwrap().convention.ends_with("kernel") {
            compile_and_execute(&module, &target, symbol, &passes, &[1, 2, 3, 4, 5, 6, 7, 8]);
            compile_and_execute(&module, &target, symbol, &PIPELINE, &[1, 2, 3, 4]);
        }
        let function = compile(&module, &target, symbol, &passes, |_, _| {}).unwrap();
        writeln!(out, "\n@{}\n{}", module[symbol].name, function.display(&module).to_string().trim_end()).unwrap();
    }
    out
}

fn check(folder: &str) {
    for path in inputs(folder) {
        let text = std::fs::read_to_string(&path).unwrap();
        println!("{}", path.display());
        let listing = listing(&text, text.contains("\n; execute\n"));
        insta::with_settings!(
            { snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true },
            { insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), listing) }
        );
    }
}

#[test]
fn the_reader_gives_the_expected_code() {
    check("files/read");
}

#[test]
fn the_passes_give_the_expected_code() {
    check("files/passes");
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    for path in inputs("files/read") {
        let text = std::fs::read_to_string(&path).unwrap();
        let variants = [
            text.replace('\n', "\r\n"),
            format!("\u{feff}{text}"),
            text.replace("\n  ", "\n\t"),
            text.trim_end().to_owned(),
            format!("; déjà vu, 日本語\n{text}; no final newline"),
        ];
        variants.iter().for_each(|variant| assert_eq!(listing(variant, false), listing(&text, false), "{path:?}"));
    }
}

#[test]
fn an_atomic_stays_one_where_the_stack_is_ordinary_memory() {
    let text = b"define void @f(ptr %p) { atomicrmw add ptr %p, i32 1 monotonic  ret void }";
    let target = opsmith_ir::Target::default();
    let module = read(text, &target).unwrap();
    let function = compile(&module, &target, module.defined[0], &["expand"], |_, _| {}).unwrap();
    assert!(function.to_string().contains("atomic_add"));
}
