//! Each file in `tests/files` gives the results that its `; CALL name arguments = result` lines state, and compiles
//! to the assembly in the `.snap` file beside it. `INSTA_UPDATE=always` rewrites those.

use std::fs;
use std::path::Path;

use opsmith_engine::FileType;

use crate::{FEATURE_SETS, call, compile, load_ir};

#[test]
fn files_compute_and_compile_as_stated() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "ll")) {
        let (ir, name) = (fs::read_to_string(&path).unwrap(), path.file_stem().unwrap().to_str().unwrap());
        let calls: Vec<_> = ir.lines().filter_map(|line| line.strip_prefix("; CALL ")?.split_once(" = ")).collect();
        assert!(!calls.is_empty(), "{name} calls nothing");
        for features in FEATURE_SETS {
            let mut emulator = load_ir(&ir, features);
            for &(line, result) in &calls {
                let number = |word: &str| word.parse::<i64>().unwrap() as u64;
                let (function, arguments) = line.split_once(' ').unwrap_or((line, ""));
                let arguments: Vec<_> = arguments.split_whitespace().map(number).collect();
                assert_eq!(call(&mut emulator, function, &arguments), number(result), "{name}: {line}");
            }
        }
        let assembly = String::from_utf8(compile(&ir, "", FileType::Assembly).unwrap()).unwrap();
        insta::with_settings!({snapshot_path => &folder, prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, assembly);
        });
    }
}
