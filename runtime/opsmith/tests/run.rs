//! `opsmith run` as a user sees it.

use std::fs;
use std::path::Path;
use std::process::Command;

const SCALE: &str = "
define amdgpu_kernel void @scale(ptr addrspace(1) %data, float %factor, i32 %limit) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %allowed = icmp ult i32 %id, %limit
  br i1 %allowed, label %work, label %stop
stop:
  call void @llvm.trap()
  unreachable
work:
  %at = getelementptr float, ptr addrspace(1) %data, i32 %id
  %old = load float, ptr addrspace(1) %at
  %new = fmul float %old, %factor
  store float %new, ptr addrspace(1) %at
  ret void
}";

/// Checks the exit status, and that the output and the errors together contain `expected`.
#[track_caller]
fn check(folder: &Path, arguments: &str, status: i32, expected: &str) {
    fs::write(folder.join("scale.ll"), SCALE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command.args(["run", "scale.ll", "-mcpu=gfx900"]).args(arguments.split_whitespace());
    let output = command.current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    assert!(text.contains(expected), "{text}");
}

#[test]
fn typed_buffers_are_printed_and_all_are_saved() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let outputs = "--save out/first --stats out/first/stats.json";
    check(
        folder,
        &format!("--block 3 --arg f32[]:1,-2,0.1 --arg f32:2.5 --arg u32:3 {outputs}"),
        0,
        "arg0 = f32[]:2.5,-5,0.25\n",
    );
    let stats = fs::read_to_string(folder.join("out/first/stats.json")).unwrap();
    assert!(stats.starts_with(r#"{"instructions": "#) && stats.contains(r#", "cycles": "#), "{stats}");
    check(folder, "--block 2 --arg file:out/first/arg0.bin --arg f32:2 --arg i32:-1 --save out", 0, "");
    assert_eq!(fs::read(folder.join("out/arg0.bin")).unwrap(), [5f32, -10.0, 0.25].map(f32::to_le_bytes).concat());
    check(folder, "--arg i16[]:-1,0x3f80 --arg f32:1 --arg u32:1 --trace", 0, "s_endpgm\n");
}

#[test]
fn the_status_says_what_went_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let check = |arguments: &str, status, expected: &str| {
        check(folder.path(), &format!("{arguments} --save out"), status, expected)
    };
    check("--arg zeros:4", 1, "`scale` takes 3 arguments, not 1");
    check("--arg file:absent --arg f32:1 --arg u32:1", 1, "cannot read `absent`");
    check("--arg zeros:99999999999 --arg f32:1 --arg u32:1", 1, "bytes that the emulator takes");
    check("--grid 65536,65536 --arg zeros:4 --arg f32:1 --arg u32:1", 1, "the emulator runs at most");
    check("--arg u8:256", 2, "`256` is no u8");
    check("--arg float:1", 2, "`float` is none of");
    check("--block 1,0", 2, "a size is a number from 1");
    check("--block 2 --arg zeros:8 --arg f32:1 --arg u32:1", 3, "llvm.trap");
    check("--block 2 --arg zeros:4 --arg f32:1 --arg u32:2", 4, "in workgroup 0,0,0, wave 0, lane 1");
    check("--arg u64:0 --arg f32:1 --arg u32:1", 4, "at 0x0 is outside every buffer");
    check("--max-steps 2 --arg zeros:4 --arg f32:1 --arg u32:1", 4, "the limit of 2 steps");
    assert!(!folder.path().join("out").exists());
}
