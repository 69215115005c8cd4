//! Lines of assembly, with the bytes and the text that they give or the error.
//!
//! In `assembly/*.txt`, `@ gfx900 gfx1030,+wavefrontsize64` names the subtargets for the lines below it, and an
//! indented line is one's answer. `UPDATE_EXPECT=1` rewrites the answers.

use std::fmt::Write;
use std::path::Path;

use opsmith_amdgpu_isa::ISA;
use opsmith_mc::Subtarget;

fn answer(subtarget: &Subtarget, line: &str) -> String {
    let parsed = match subtarget.parse(line, &mut ()) {
        Ok(parsed) => parsed,
        Err(error) => return format!("error at `{}`: {error}", &line[error.span.clone()]),
    };
    let (mut bytes, mut text) = (Vec::new(), String::new());
    parsed.encode(&mut bytes);
    let word = subtarget.decode(&bytes).unwrap_or_else(|error| panic!("{line}: {error}"));
    match word.partner {
        Some(second) => subtarget.print_pair(&word.inst, &second, &(), &mut text),
        None => subtarget.print(&word.inst, &(), &mut text),
    }
    format!("{} {text}", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>())
}

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/assembly").join(name);
    let expected = std::fs::read_to_string(&path).unwrap();
    let (mut actual, mut subtargets) = (String::new(), "");
    for line in expected.lines().filter(|line| !line.starts_with(' ')) {
        writeln!(actual, "{line}").unwrap();
        if let Some(names) = line.strip_prefix("@ ") {
            subtargets = names;
        } else if !line.is_empty() && !line.starts_with('#') {
            for name in subtargets.split(' ') {
                let (cpu, features) = name.split_once(',').unwrap_or((name, ""));
                writeln!(actual, "  {name}: {}", answer(&Subtarget::new(&ISA, cpu, features).unwrap(), line)).unwrap();
            }
        }
    }
    if std::env::var_os("UPDATE_EXPECT").is_some() {
        std::fs::write(&path, &actual).unwrap();
    } else {
        actual.lines().zip(expected.lines()).for_each(|(actual, expected)| assert_eq!(actual, expected));
        assert_eq!(actual.len(), expected.len());
    }
}

#[test]
fn instructions_that_change_between_generations() {
    check("generations.txt");
}

#[test]
fn one_of_each_format() {
    check("formats.txt");
}

#[test]
fn assembly_as_people_type_it() {
    check("spellings.txt");
}

#[test]
fn what_the_hardware_cannot_do() {
    check("refusals.txt");
}
