//! The new instructions of the README and of the RISC-V tutorial, added to a copy of the definitions and followed through a rebuilt back end.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const TUTORIAL: &str = "docs/tutorial-riscv.md";

const KERNEL: &str = "define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %n) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %address = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %x = load i32, ptr addrspace(1) %address
  %mean = call i32 @llvm.amdgcn.average(i32 %x, i32 %n)
  store i32 %mean, ptr addrspace(1) %address
  ret void
}";

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
        }
    }
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The fenced blocks of one language in a page of the documentation.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(root().join(page)).unwrap();
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// A folder with the edited `defs`, and a `target` built from them. One build serves both tests.
static REBUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-instruction");
    copy_folder(&root().join("defs"), &folder.join("defs"));
    for (page, file) in [("README.md", "defs/amdgpu/instructions/vop3.td"), (TUTORIAL, "defs/riscv/multiply.td")] {
        let edited = folder.join(file);
        fs::write(&edited, fs::read_to_string(&edited).unwrap() + &blocks(page, "tablegen")[0]).unwrap();
    }
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "-p", "opsmith", "--target-dir"]).arg(folder.join("target"));
    output_of(cargo.env("OPSMITH_DEFS", folder.join("defs")).env("CARGO_INCREMENTAL", "0").current_dir(root()));
    folder
});

#[test]
fn the_riscv_tutorial_prints_what_it_says() {
    let mut options = opsmith::Options::default();
    (options.triple, options.features) = ("riscv64".into(), "+xfold".into());
    let ir = &blocks(TUTORIAL, "llvm")[0];
    assert!(opsmith::compile(ir, &options).unwrap_err().to_string().contains("unknown feature 'xfold'"));

    let folder = &*REBUILT;
    fs::write(folder.join("mix.ll"), ir).unwrap();
    let sessions = blocks(TUTORIAL, "shell-session").concat();
    let steps: Vec<_> = sessions.split("$ ").filter_map(|step| step.split_once('\n')).collect();
    assert!(steps.len() > 5);
    for (command, shown) in steps.into_iter().filter(|&(command, _)| command != "cargo build") {
        let script = format!("PATH=\"$PWD/target/debug:$PATH\"; {command}");
        let printed = output_of(Command::new("sh").args(["-c", &script]).current_dir(folder));
        assert!(printed.contains(shown), "{command}\n{printed}");
    }
}

#[test]
fn an_instruction_needs_no_rust() {
    let refusal = opsmith::compile(KERNEL, &Default::default()).unwrap_err().to_string();
    assert!(refusal.contains("llvm.amdgcn.average"), "{refusal}");

    let folder = &*REBUILT;
    fs::write(folder.join("k.ll"), KERNEL).unwrap();
    fs::write(folder.join("one.s"), "v_avg_u32 v1, v2, 7").unwrap();
    let opsmith = |line: &str| {
        output_of(Command::new(folder.join("target/debug/opsmith")).args(line.split(' ')).current_dir(folder))
    };
    assert!(opsmith("compile -mcpu=gfx900 k.ll -o -").contains("\tv_avg_u32 v"));
    assert!(opsmith("mc -mcpu=gfx900 -show-encoding one.s").contains("[0x01,0x00,0xf0,0xd2,0x02,0x0f,0x01,0x00]"));
    opsmith("compile -mcpu=gfx900 -filetype=hsaco k.ll");
    assert!(opsmith("mc -disassemble k.hsaco").contains("v_avg_u32 v"));
    let printed = opsmith("run k.hsaco --block 2 --arg u32[]:1,4294967295 --arg u32:4000000001");
    assert_eq!(printed, "arg0 = u32[]:2000000001,4147483648\n");
}
