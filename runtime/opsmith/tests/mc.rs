//! `opsmith mc` as a user runs it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const KERNEL: &str = ".globl k
k: s_load_dwordx2 s[0:1], s[0:1], 0
.include \"wait.s\"
v_mov_b32 v0, s0
s_endpgm
.rodata
.amdhsa_kernel k
.amdhsa_next_free_vgpr 1
.amdhsa_next_free_sgpr 2
.end_amdhsa_kernel";

/// The exit status, the standard output and the standard error.
fn mc(folder: &Path, flags: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command.arg("mc").args(flags.split(' ')).current_dir(folder);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn a_bad_line_is_reported_and_the_others_are_listed() {
    let (status, out, errors) = mc(Path::new("."), "-mcpu=gfx900 -show-encoding", "s_nop 1\n.bogus\ns_endpgm\n");
    assert_eq!(out, "\ts_nop 1 ; encoding: [0x01,0x00,0x80,0xbf]\n\ts_endpgm ; encoding: [0x00,0x00,0x81,0xbf]\n");
    assert_eq!((status, errors.as_str()), (1, "<stdin>:2:1: error: unknown directive .bogus\n.bogus\n^\n"));
}

#[test]
fn a_bad_file_leaves_the_old_output() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("out"), "old").unwrap();
    for kind in ["asm", "obj", "hsaco"] {
        assert_eq!(mc(folder.path(), &format!("-mcpu=gfx900 -filetype={kind} -o out"), "s_nop 0\nnonsense").0, 1);
        assert_eq!(std::fs::read(folder.path().join("out")).unwrap(), b"old");
    }
}

#[test]
fn a_kernel_is_linked_disassembled_and_checked() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, nothing) = (folder.path(), (0, String::new(), String::new()));
    std::fs::write(folder.join("wait.s"), "s_waitcnt lgkmcnt(0)").unwrap();
    assert_eq!(mc(folder, "-mcpu=gfx900 -filetype=hsaco -o k.hsaco", KERNEL), nothing);
    assert_eq!(mc(folder, "-check-timing k.hsaco", ""), nothing);
    let (status, text, _) = mc(folder, "-disassemble k.hsaco", "");
    assert!(
        status == 0 && text.contains("k:\n\ts_load_dwordx2 s[0:1], s[0:1], 0x0\n\ts_waitcnt lgkmcnt(0)\n"),
        "{text}"
    );

    std::fs::write(folder.join("wait.s"), "").unwrap();
    let (status, _, errors) = mc(folder, "-mcpu=gfx900 -check-timing", KERNEL);
    assert!(
        status == 1 && errors.starts_with("<stdin>: error: at k+0x8, v_mov_b32_e32 v0, s0: s[0:1] is still"),
        "{errors}"
    );
}

#[test]
fn help_lists_the_processors() {
    let (status, text, _) = mc(Path::new("."), "-mcpu=help", "");
    assert!(status == 0 && text.contains("gfx1201") && text.contains("wavefrontsize64"), "{text}");
}
