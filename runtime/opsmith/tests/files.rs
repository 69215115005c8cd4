//! What every command does with its input and output: files as people save them, links, and closed pipes.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

const IR: &str = "; café\ndefine amdgpu_kernel void @k(ptr addrspace(1) %p) {\n  store i32 7, ptr addrspace(1) %p ; é\n  \
                  ret void\n}\n";
const ASSEMBLY: &str = "; café\n.macro set r\n  v_mov_b32 \\r, 1 // é\n.endm\nset v0\n.amdgpu_metadata\n---\n\
                        amdhsa.kernels: []\namdhsa.version:\n- 1\n- 2\n...\n.end_amdgpu_metadata\ns_endpgm\n";

/// A command for each reader of text, and some text for it.
const READERS: [(&str, &str); 5] = [
    ("compile -mcpu=gfx900 -o -", IR),
    ("mc -mcpu=gfx900 -filetype=obj -o -", ASSEMBLY),
    ("mc -triple=riscv64 -show-encoding", "# café\nloop:\n  addi a0, a0, 1\n  j loop\n"),
    ("mc -mcpu=gfx900 -disassemble", "# café\n0x01 0x05 0x00 0x02\n0x00,0x00,0x81,0xbf\n"),
    ("tblgen", "// café\ndef A {\n  code c = [{one\ntwo}];\n}\n"),
];

fn opsmith(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command
}

fn run_on(arguments: &str, name: &str, bytes: impl AsRef<[u8]>) -> Output {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), bytes).unwrap();
    opsmith(folder.path(), arguments).arg(name).output().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    for (command, text) in READERS {
        let clean = run_on(command, "input", text);
        assert!(clean.status.success() && clean.stderr.is_empty() && !clean.stdout.is_empty(), "{command}: {clean:?}");
        let crlf = text.replace('\n', "\r\n");
        let tabs = text.replace("  ", "\t").replace(", ", ",\t");
        for saved in [format!("\u{feff}{text}"), format!("\u{feff}{}", crlf.trim_end()), crlf, tabs] {
            assert_eq!(run_on(command, "données été", &saved), clean, "{command}: {saved:?}");
        }
    }
}

#[test]
fn text_in_another_encoding_is_named() {
    for (command, text) in READERS {
        let latin: Vec<u8> = text.chars().map(|character| character as u8).collect();
        let wide: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        // The disassembler streams its input, and passes over a comment unread.
        for bytes in [wide].into_iter().chain((!command.contains("-disassemble")).then_some(latin)) {
            let output = run_on(command, "input", bytes);
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.code() == Some(1) && said.contains("UTF-8"), "{command}: {said}");
        }
    }
}

#[test]
fn a_command_that_fails_leaves_its_output_alone() {
    for (command, text) in READERS {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("input"), format!("{text}nonsense\n")).unwrap();
        fs::write(folder.path().join("output"), "kept").unwrap();
        let output = opsmith(folder.path(), &format!("{command} input -o output")).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{command}");
        assert_eq!(fs::read_to_string(folder.path().join("output")).unwrap(), "kept", "{command}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2, "{command} leaves a draft behind");
    }
}

#[cfg(unix)]
#[test]
fn an_output_is_replaced_behind_its_link_and_never_written_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("k.ll"), IR).unwrap();
    fs::write(path("output"), "old").unwrap();
    fs::hard_link(path("output"), path("reader")).unwrap();
    std::os::unix::fs::symlink("output", path("link")).unwrap();
    assert!(opsmith(folder.path(), "compile -mcpu=gfx900 k.ll -o link").status().unwrap().success());
    assert!(path("link").is_symlink() && fs::read_to_string(path("output")).unwrap().contains("s_endpgm"));
    assert_eq!(fs::read_to_string(path("reader")).unwrap(), "old");
}

#[test]
fn a_closed_pipe_ends_every_command_quietly() {
    let others = [("run -mcpu=gfx900 --arg i32[]:0", IR), ("--help", "")];
    for (command, text) in READERS.into_iter().chain(others) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("input"), text).unwrap();
        let (_, closed) = std::io::pipe().unwrap();
        let output = opsmith(folder.path(), command).arg("input").stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "{command}");
    }
}

#[test]
fn a_trace_that_no_one_reads_ends_the_run() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("k.ll"), "define amdgpu_kernel void @k() { br label %1\n1: br label %1 }").unwrap();
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = opsmith(folder.path(), "run k.ll -mcpu=gfx900 --trace --max-steps 100000");
    assert_eq!(command.stdout(Stdio::null()).stderr(closed).status().unwrap().code(), Some(0));
}

/// Both the object that the compiler writes and that of its assembly must run, with the kernel found by its name.
#[test]
fn any_name_survives_assembly_and_metadata() {
    let names =
        ["it's \"odd\"; // #x", "back\\slash", "two\nlines\r\t", "é: - [1]", "v0", "a0", "123", "/*", "a@b", "true"];
    for name in names {
        let spelt: String = name.bytes().map(|byte| format!("\\{byte:02x}")).collect();
        for (flags, convention, space) in [("-mcpu=gfx900", "amdgpu_kernel", 1), ("-mtriple=riscv64", "", 0)] {
            let pointer = format!("ptr addrspace({space})");
            let ir = |variable: &str, function: &str| {
                format!(
                    "@\"{variable}\" = addrspace({space}) global i32 41\n\
                     @table = addrspace({space}) global {pointer} @\"{variable}\"\n\
                     define {convention} void @\"{function}\"({pointer} %\"p{spelt}\") {{\n\
                     %x = load i32, {pointer} @\"{variable}\"\n store i32 %x, {pointer} %\"p{spelt}\"\n ret void }}"
                )
            };
            for (ir, function) in [(ir(&spelt, "k"), "k"), (ir("variable", &spelt), name)] {
                let assembly = run_on(&format!("compile {flags} -o -"), "k.ll", &ir).stdout;
                let direct = run_on(&format!("compile {flags} -filetype=obj -o -"), "k.ll", &ir);
                let assembled =
                    run_on(&format!("mc {} -filetype=obj -o -", flags.replace("-mt", "-t")), "k.s", assembly);
                for object in [direct, assembled] {
                    assert!(object.status.success(), "{name:?} {flags}: {}", String::from_utf8_lossy(&object.stderr));
                    let folder = tempfile::tempdir().unwrap();
                    fs::write(folder.path().join("k.o"), object.stdout).unwrap();
                    let ran = opsmith(folder.path(), "run k.o --arg i32[]:0 --kernel").arg(function).output().unwrap();
                    assert!(
                        String::from_utf8_lossy(&ran.stdout).contains("arg0 = i32[]:41"),
                        "{name:?} {flags}: {ran:?}"
                    );
                }
            }
        }
    }
}
