//! The commands that the README and the manual show must print what they show.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

fn run(command: &str, folder: &Path) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_opsmith")).parent().unwrap();
    let script = format!("PATH=\"$0:$PATH\"; {} 2>&1", command.replace("cargo run -q --", "opsmith"));
    let output = Command::new("sh").args(["-c", &script]).arg(binaries).current_dir(folder).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn console_blocks_are_true() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), tempfile::tempdir().unwrap());
    fs::create_dir_all(folder.path().join("docs/examples")).unwrap();
    for example in fs::read_dir(root.join("docs/examples")).unwrap().map(Result::unwrap) {
        fs::copy(example.path(), folder.path().join("docs/examples").join(example.file_name())).unwrap();
    }
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_file());
    let mut count = 0;
    for page in pages.chain([root.join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("\n```").next());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            assert_eq!(run(command, folder.path()).trim_end(), shown, "{}: {command}", page.display());
            count += 1;
        }
    }
    assert!(count >= 3);
}

#[test]
fn the_command_line_describes_itself() {
    let here = Path::new(".");
    assert!(run("opsmith --version", here).starts_with("opsmith 0."));
    assert!(run("opsmith compile -mcpu=help", here).contains("tahiti"));
    assert!(run("opsmith completions bash", here).contains("--trap-unreachable"));
    assert!(run("CLICOLOR_FORCE=1 NO_COLOR= opsmith compile missing.ll", here).starts_with("\x1b["));
    assert!(run("echo s_what | CLICOLOR_FORCE=1 NO_COLOR= opsmith mc", here).contains(":1:1: \x1b["));
    assert!(run("NO_COLOR=1 opsmith compile missing.ll", here).starts_with("error: cannot read"));
}

#[test]
fn bad_ir_is_shown_at_its_place_and_leaves_the_output_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.ll"), "define void @f() {\n  %x = add i32 1, %y\n  ret void\n}\n").unwrap();
    fs::write(folder.path().join("k.s"), "kept").unwrap();
    let said = run("{ opsmith compile k.ll; echo status $?; cat k.s; }", folder.path());
    assert!(said.starts_with("error: k.ll:2:19: ") && said.contains("2 |   %x = add i32 1, %y"), "{said}");
    assert!(said.ends_with("status 1\nkept"), "{said}");
}
