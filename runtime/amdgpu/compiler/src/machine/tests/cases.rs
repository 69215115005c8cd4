//! Each file in `tests/machine` is machine IR, followed by the code that it becomes. `UPDATE_EXPECT=1` rewrites that.
//!
//! The first line names the processors, and may have these words too: `callable`, `flat-scratch`, `sgprs=N`, `vgprs=N`,
//! `agprs=N`, and for each result of a kernel's `ENTRY` the name of an input.

use std::fmt::Write;
use std::path::Path;

use opsmith_amdgpu_object::{FunctionKind, Input};
use opsmith_engine::mir::{self, VReg};

use super::super::{Finisher, Stage};
use super::{environment, finish, kernel};

const SEPARATOR: &str = "\n// ---- ";

fn output(source: &str, words: &[&str], cpu: &str) -> String {
    let env = environment(cpu);
    let subtarget = env.subtarget();
    let function = match mir::parse(source, subtarget) {
        Ok(function) => function,
        Err(error) => return format!("error: {error}\n"),
    };
    assert_eq!(mir::parse(&mir::display(&function, subtarget).to_string(), subtarget).as_ref(), Ok(&function));

    let named = |word: &&str| Input::ALL.iter().copied().find(|input| format!("{input:?}") == *word);
    let inputs: Vec<_> = (0..).map(VReg).zip(words.iter().filter_map(named)).collect();
    let mut abi = kernel(&inputs, env.budget(256, None));
    for word in words {
        match word.split_once('=').unwrap_or((word, "")) {
            ("callable", _) => abi.kind = FunctionKind::Callable,
            ("flat-scratch", _) => abi.flat_scratch = true,
            ("sgprs", count) => abi.budget.sgprs = count.parse().unwrap(),
            ("vgprs", count) => abi.budget.vgprs = count.parse().unwrap(),
            ("agprs", count) => abi.budget.agprs = count.parse().unwrap(),
            _ => assert!(word.starts_with("gfx") || named(word).is_some(), "unknown word {word}"),
        }
    }
    match finish(&mut Finisher::new(&env), &function, &abi) {
        Ok(finished) => {
            let (code, used) = (Stage::Listing(&finished.listing, subtarget), finished.resources);
            format!("{code}{} SGPRs, {} VGPRs, {} bytes of scratch\n", used.sgprs, used.vgprs, used.scratch_bytes)
        }
        Err(error) => format!("error: {error}\n"),
    }
}

#[test]
fn files_become_the_expected_code() {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/machine")).unwrap();
    let mut wrong = String::new();
    for path in files.map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let source = text.split(SEPARATOR).next().unwrap();
        let words: Vec<_> = source.lines().next().unwrap().split_whitespace().skip(1).collect();
        let mut actual = source.to_owned();
        for cpu in words.iter().filter(|word| word.starts_with("gfx")) {
            writeln!(actual, "{SEPARATOR}{cpu}").unwrap();
            output(source, &words, cpu).lines().for_each(|line| writeln!(actual, "// {line}").unwrap());
        }
        if std::env::var_os("UPDATE_EXPECT").is_some() {
            std::fs::write(&path, actual).unwrap();
        } else if actual != text {
            writeln!(wrong, "{} gives:{}", path.display(), &actual[source.len()..]).unwrap();
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}
