//! `opsmith new`, `check`, `explain` and `doc`, as a newcomer meets them. `accept new` also builds the crate.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Checks the exit status, and that the output and the errors together contain `expected`.
#[track_caller]
fn check(folder: &Path, arguments: &str, status: i32, expected: &str) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opsmith"));
    let output = command.args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    assert!(text.contains(expected), "{text}");
}

#[test]
fn a_new_target_is_checked_explained_and_documented() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, file) = (folder.path(), "my-vm/defs/my_vm.td");
    check(folder, "new my-vm", 0, "Made the crate `my-vm`");
    check(folder, &format!("check {file}"), 0, "my_vm is sound");
    check(folder, &format!("explain bnz {file}"), 0, "in Rust: branch_unless_zero()");
    check(folder, &format!("explain nothing {file}"), 1, "my_vm has no instruction `nothing`");
    check(folder, &format!("doc {file} -o page.html"), 0, "");
    assert!(fs::read_to_string(folder.join("page.html")).unwrap().contains("<details id=\"BNZ\""));

    let wrong = fs::read_to_string(folder.join(file)).unwrap().replace("(AND $a, $b)", "(MUL $a, $b)");
    fs::write(folder.join(file), &wrong).unwrap();
    check(folder, &format!("check {file}"), 1, "the two sides of this rule differ");
    check(folder, "new my-vm", 1, "`my-vm` is not empty");
    assert_eq!(fs::read_to_string(folder.join(file)).unwrap(), wrong);
}

#[test]
fn bad_input_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("plain.td"), "def A;").unwrap();
    check(folder, "check plain.td", 1, "`plain.td` does not define a target");
    check(folder, "doc missing.td", 1, "cannot read `missing.td`");
    check(folder, "new 2fast", 1, "`2fast` cannot be the name of a crate");
    check(folder, "new vm --path .", 1, "is not a checkout of opsmith");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn explained_code_names_the_lines_that_selected_it() {
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p) {
                %id = call i32 @llvm.amdgcn.workitem.id.x()
                %bits = call i32 @llvm.ctpop.i32(i32 %id)
                %x = xor i32 %bits, %id
                store i32 %x, ptr addrspace(1) %p
                ret void
              }";
    let compile = |explain| {
        let mut options = opsmith::Options::default();
        (options.triple, options.cpu, options.explain) = ("amdgcn-amd-amdhsa".into(), "gfx900".into(), explain);
        String::from_utf8(opsmith::compile(ir.as_bytes(), &options).unwrap().bytes).unwrap()
    };
    let (plain, explained) = (compile(false), compile(true));
    assert_eq!(plain.lines().count(), explained.lines().count());
    assert!(plain.lines().zip(explained.lines()).all(|(plain, explained)| explained.starts_with(plain)));

    let source = |mnemonic: &str, words: &str, folder: &str| {
        let line = explained.lines().find(|line| line.trim_start().starts_with(mnemonic)).unwrap();
        let (file, number) = line.split_once(words).unwrap().1.split_once(':').unwrap();
        let text = fs::read_to_string(format!("{}/../../defs/amdgpu/{folder}/{file}", env!("CARGO_MANIFEST_DIR")));
        text.unwrap().lines().nth(number.parse::<usize>().unwrap() - 1).unwrap().to_string()
    };
    assert!(source("v_bcnt_u32_b32", "; selected by ", "lowering").contains("Pat<(ctpop i32:$a)"));
    assert!(source("v_xor_b32", "; selected by ", "instructions").contains("def V_XOR_B32"));
    assert!(source("s_endpgm", "; no rule; defined at ", "instructions").contains("def S_ENDPGM"));
}
