//! Each case under `tests/errors` is refused at the line that says `; error:`, with that message.

use opsmith_ir::{Diagnostic, read, triple_of};

use crate::files::inputs;
use crate::support::{PIPELINE, compile, target};

fn refusal(text: &[u8]) -> Option<Diagnostic> {
    let target = target();
    let compiled = read(text, &target).and_then(|module| {
        module.defined.iter().try_for_each(|&symbol| compile(&module, &target, symbol, &PIPELINE, |_, _| {}).map(drop))
    });
    compiled.err().map(|error| error.locate("input", text))
}

fn message(text: impl AsRef<[u8]>) -> String {
    refusal(text.as_ref()).expect("this is refused").message
}

#[test]
fn bad_input_is_refused_at_its_line() {
    let mut wrong = Vec::new();
    for path in inputs("errors") {
        for case in std::fs::read_to_string(&path).unwrap().split("\n\n") {
            let expected =
                (1..).zip(case.lines()).find_map(|(line, text)| Some((line, text.split_once("; error: ")?.1)));
            let found = refusal(case.as_bytes());
            if expected.is_none() || found.as_ref().map(|found| (found.line, &*found.message)) != expected {
                wrong.push(format!("{case}\ngives {:?}\n", found.map(|found| found.to_string())));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn other_kinds_of_file_are_named() {
    assert!(message(b"BC\xc0\xde\x35\x14").contains("convert it with llvm-dis"));
    assert!(message(b"\xff\xfe;\0").contains("UTF-16"));
    let latin = refusal(b"; one\n; caf\xe9\n").unwrap();
    assert_eq!((latin.line, latin.column, &*latin.message), (2, 6, "this text is not UTF-8"));
}

#[test]
fn nesting_and_expansion_have_limits() {
    let deep = |open: &str, inside: &str, close: &str| open.repeat(100_000) + inside + &close.repeat(100_000);
    let too_deep = "types and constants may nest at most 64 deep";
    assert_eq!(message(format!("@a = global {} undef", deep("[1 x ", "i8", "]"))), too_deep);
    assert_eq!(message(format!("@a = global i32 {}", deep("add (i32 1, i32 ", "1", ")"))), too_deep);
    let repeated = |line: &str| format!("define void @f(ptr %p) {{ {} ret void }}", line.repeat(5000));
    assert!(message(repeated("load [4096 x i8], ptr %p\n")).starts_with("splitting aggregates adds over"));
    let doubling =
        |level| format!("define void @f{level}() {{ call void @f{0}() call void @f{0}() ret void }}\n", level + 1);
    let calls: String = (0..60).map(doubling).collect();
    assert!(message(calls + "define void @f60() { ret void }").contains("would add over 4194304 instructions"));
}

#[test]
fn the_triple_is_found_only_where_it_is_declared() {
    assert_eq!(triple_of(b"; target triple = \"a\"\r\n  target triple = \"b-c\"\r\n").as_deref(), Some("b-c"));
    assert_eq!(triple_of(b"@triple = global i8 0"), None);
}

/// Whatever is left when a word is dropped, replaced or cut off is either refused or compiled to well-formed code.
#[test]
fn damaged_files_never_panic() {
    let rounds = std::env::var("OPSMITH_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap());
    for path in inputs("files/read").into_iter().chain(inputs("files/passes")) {
        let text = std::fs::read_to_string(&path).unwrap();
        let words: Vec<&str> = text.split_inclusive([' ', '\n', ',', '(', ')']).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..rounds {
            let (mut damaged, at) = (words.clone(), random.usize(..words.len()));
            // A word that starts like the one it replaces gets further into the compiler.
            let alike: Vec<&str> = words.iter().copied().filter(|word| word.get(..1) == words[at].get(..1)).collect();
            match random.u8(..12) {
                0 => damaged.truncate(at),
                1 => damaged[at] = "",
                2 => damaged[at] = words[random.usize(..words.len())],
                _ => damaged[at] = alike[random.usize(..alike.len())],
            }
            let damaged = damaged.concat();
            assert!(std::panic::catch_unwind(|| refusal(damaged.as_bytes())).is_ok(), "{damaged}");
        }
    }
}

#[test]
fn a_promise_that_the_target_cannot_use_is_ignored_with_a_warning() {
    let text = b"define float @f(float %x) \"nofptrap\" {\n  %y = fmul float %x, %x, !notrap !{}\n  ret float %y\n}";
    let module = read(text, &opsmith_ir::Target::default()).unwrap();
    let warnings: Vec<_> = module.warnings.iter().map(|warning| warning.locate("f", text).to_string()).collect();
    let ignored = "this target cannot use the promise \"nofptrap\", so it is ignored";
    assert_eq!(warnings, [format!("f:2:3: {ignored}"), format!("f:1:1: {ignored}")]);
    assert!(!module.body(module.defined[0]).unwrap().to_string().contains("notrap"));
}
