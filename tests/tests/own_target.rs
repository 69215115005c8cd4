//! The target in `toy/`, built by Cargo as a crate outside the workspace, and edited between builds.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

struct Project(PathBuf);

impl Project {
    fn new() -> Self {
        let tests = Path::new(env!("CARGO_MANIFEST_DIR"));
        let root = tests.parent().unwrap();
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("toy");
        fs::create_dir_all(folder.join("src")).unwrap();
        for file in ["toy.td", "build.rs", "src/main.rs"] {
            fs::write(folder.join(file), fs::read(tests.join("toy").join(file)).unwrap()).unwrap();
        }
        fs::copy(root.join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
        let [mc, macros, defs, generator] =
            ["runtime/mc", "macros", "defs", "codegen/generator"].map(|it| root.join(it));
        let manifest = format!(
            "[package]\nname = \"toy\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = false\n\
             [dependencies]\nopsmith-mc.path = {mc:?}\nopsmith-macros.path = {macros:?}\n\
             [build-dependencies]\nopsmith-defs.path = {defs:?}\nopsmith-generator.path = {generator:?}\n"
        );
        fs::write(folder.join("Cargo.toml"), manifest).unwrap();
        Self(folder)
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.0.join(file)).unwrap();
        assert!(text.contains(old), "{file} has no `{old}`");
        fs::write(self.0.join(file), text.replace(old, new)).unwrap();
    }

    /// What the program printed, and what Cargo did.
    fn run(&self, arguments: &[&str]) -> (String, String) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--offline", "--color=never", "--target-dir=target", "--"]);
        let output = cargo.args(arguments).current_dir(&self.0).output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
    }
}

#[test]
fn a_target_follows_its_definitions() {
    let project = Project::new();
    let (printed, log) =
        project.run(&["toy1", "add r1, r2, r3", "load r7, -2(r1)", "load r7, 32(r1)", "mul r0, r0, r0"]);
    let expected = "[98, 12] add r1, r2, r3\n[7e, 8e] load r7, -2(r1)\nerror: the value must be from -32 to 31\n\
                    error: toy1 has no 'mul', which is on toy2\n";
    assert_eq!(printed, expected, "{log}");

    // A file that the definitions do not include is no reason to generate again.
    fs::write(project.0.join("unrelated.td"), "def X;").unwrap();
    let (printed, log) = project.run(&["toy2", "sub r1, r2, r3"]);
    assert_eq!(printed, "[98, 32] minus r1, r2, r3\n");
    assert!(!log.contains("Compiling"), "{log}");

    project.edit("toy.td", "def LOAD", "def XOR : Binary<xor, [From<TOY1, 5>]>;\ndef LOAD");
    assert_eq!(project.run(&["toy1", "xor r1, r2, r3"]).0, "[98, 52] xor r1, r2, r3\n");

    project.edit("toy.td", "From<TOY1, 5>", "From<TOY1, 1>");
    let (_, log) = project.run(&[]);
    assert!(log.contains("error: ADD and XOR have the same encoding on toy1"), "{log}");

    project.edit("toy.td", "xor, [From<TOY1, 1>", "xor, [From<TOY1, 5>");
    project.edit("src/main.rs", "include_target!(isa)", "include_target!(iza)");
    let (_, log) = project.run(&[]);
    assert!(log.contains("error: the target has no part `iza`; it has `") && log.contains("`isa`"), "{log}");
}
