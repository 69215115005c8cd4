//! The commands, on RISC-V.

use std::fs;
use std::process::Command;

const IR: &str = r#"target triple = "riscv64-unknown-linux-gnu"
define signext i32 @main() {
  %status = call i32 @putchar(i32 signext 33)
  ret i32 0
}
define signext i32 @add(ptr %to, i32 signext %amount) {
  %old = load i32, ptr %to
  %new = add i32 %old, %amount
  store i32 %new, ptr %to
  ret i32 %amount
}
define void @stop() {
  call void @llvm.trap()
  unreachable
}
declare i32 @putchar(i32)"#;

#[test]
fn each_command_finds_the_target() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("p.ll"), IR).unwrap();
    fs::write(folder.path().join("fails.s"), "main: li a0, 7\nret").unwrap();
    fs::write(folder.path().join("bytes"), "0x13 0x95 0x05 0x60").unwrap();
    for (line, status, printed) in [
        ("compile p.ll", 0, ""),
        ("compile --explain p.ll -o -", 0, "# selected by base.td:"),
        ("compile -march=riscv64 -mattr=help", 0, "zbb"),
        ("compile -filetype=hsaco p.ll", 1, "needs a linker"),
        ("mc -triple=riscv64 -filetype=obj p.s -o p.o", 0, ""),
        ("mc -disassemble p.o", 0, "\t.reloc\t., R_RISCV_CALL_PLT, putchar+0\n\tauipc ra, 0\n"),
        ("mc -triple=riscv64 -mattr=+zbb -disassemble bytes", 0, "\tclz a0, a1\n"),
        ("mc -triple=riscv64 -check-timing p.s", 2, "only for amdgcn"),
        ("run p.o", 0, "!"),
        ("run p.ll --function add --arg i32[]:5,6 --arg u32:4294967295", 0, "arg0 = i32[]:4,6\na0 = -1\n"),
        ("run p.o --function add --arg zeros:2 --arg i32:1", 4, "fault at add+0x0: cannot read 4 bytes"),
        ("run p.o --function stop", 3, "llvm.trap at stop+0x0"),
        ("run p.o --arg f32:1", 2, "only integers and buffers"),
        ("run p.o --grid 2", 2, "only for GPUs"),
        ("mc -triple=riscv64 -filetype=obj fails.s -o fails.o", 0, ""),
        ("run fails.o", 3, "exited with status 7"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
        let output = command.args(line.split(' ')).current_dir(&folder).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(output.status.code() == Some(status) && text.contains(printed), "{line}: {}\n{text}", output.status);
    }
}
