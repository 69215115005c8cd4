//! `opsmith tblgen` as a build system sees it.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::SystemTime;

fn start(folder: &Path, arguments: &str, input: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command.arg("tblgen").args(arguments.split_whitespace()).current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

/// Checks the exit status, and that the output and the errors together contain `expected`.
#[track_caller]
fn check(folder: &Path, arguments: &str, input: &str, status: i32, expected: &str) {
    let output = start(folder, arguments, input).wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    assert!(text.contains(expected), "{text}");
}

#[test]
fn flags_and_statuses() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    check(folder, "", "def A;", 0, "def A {\n}\n");
    check(folder, "-dump-json -DX -", "#ifdef X\ndef A;\n#endif", 0, "\"!locs\":[\"<stdin>:2\"]");
    check(folder, "--null-backend", "dump \"hello\";", 0, "note: hello");
    check(folder, "", "def A : B;", 1, "--> <stdin>:1:9");
    check(folder, "missing.td", "", 1, "cannot read `missing.td`");
    check(folder, "-o missing/out", "", 1, "cannot write `missing/out`");
    check(folder, "-print-records -dump-json", "", 2, "cannot be used with");
    check(folder, "-d deps", "", 2, "`-d` needs `-o`");
}

#[test]
fn output_files() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, out) = (folder.path(), folder.path().join("out"));
    fs::create_dir(folder.join("lib")).unwrap();
    fs::write(folder.join("lib/a b.td"), "def A;").unwrap();
    fs::write(folder.join("main.td"), "include \"a b.td\"").unwrap();
    check(folder, "-Ilib main.td -o out -d deps", "", 0, "");
    assert_eq!(fs::read_to_string(folder.join("deps")).unwrap(), "out: lib/a\\ b.td\n");

    fs::File::options().write(true).open(&out).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    check(folder, "-I lib main.td -o=out -write-if-changed", "", 0, "");
    check(folder, "main.td -o out", "", 1, "cannot find `a b.td`");
    assert_eq!(fs::metadata(&out).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);

    check(folder, "-o out --write-if-changed", "def B;", 0, "");
    assert!(fs::read_to_string(&out).unwrap().ends_with("def B {\n}\n"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = start(Path::new("."), "", "foreach i = 0...50000 in def A#i;");
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]));
}
