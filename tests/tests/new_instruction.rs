//! The README's new instruction, added to a copy of the definitions and followed through a rebuilt back end.

use std::fs;
use std::path::Path;
use std::process::Command;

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

#[test]
fn an_instruction_needs_no_rust() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("new-instruction");
    let refusal = opsmith::compile(KERNEL, &Default::default()).unwrap_err().to_string();
    assert!(refusal.contains("llvm.amdgcn.average"), "{refusal}");

    let readme = fs::read_to_string(root.join("README.md")).unwrap();
    let records = readme.split("```tablegen").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    copy_folder(&root.join("defs"), &folder.join("defs"));
    let edited = folder.join("defs/amdgpu/instructions/vop3.td");
    fs::write(&edited, fs::read_to_string(&edited).unwrap() + records).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--offline", "-p", "opsmith", "--target-dir"]).arg(folder.join("target"));
    output_of(cargo.env("OPSMITH_DEFS", folder.join("defs")).env("CARGO_INCREMENTAL", "0").current_dir(root));

    fs::write(folder.join("k.ll"), KERNEL).unwrap();
    fs::write(folder.join("one.s"), "v_avg_u32 v1, v2, 7").unwrap();
    let opsmith = |line: &str| {
        output_of(Command::new(folder.join("target/debug/opsmith")).args(line.split(' ')).current_dir(&folder))
    };
    assert!(opsmith("compile -mcpu=gfx900 k.ll -o -").contains("\tv_avg_u32 v"));
    assert!(opsmith("mc -mcpu=gfx900 -show-encoding one.s").contains("[0x01,0x00,0xf0,0xd2,0x02,0x0f,0x01,0x00]"));
    opsmith("compile -mcpu=gfx900 -filetype=hsaco k.ll");
    assert!(opsmith("mc -disassemble k.hsaco").contains("v_avg_u32 v"));
    let printed = opsmith("run k.hsaco --block 2 --arg u32[]:1,4294967295 --arg u32:4000000001");
    assert_eq!(printed, "arg0 = u32[]:2000000001,4147483648\n");
}
