//! Machine code: decoded, printed, encoded again and checked for timing. The first byte chooses the target.

#![no_main]

use libfuzzer_sys::fuzz_target;
use opsmith_amdgpu_object::assembly::{self, Options};
use opsmith_amdgpu_timing::{Rules, check_code};
use opsmith_fuzz::{GPUS, split_target};

fuzz_target!(|input: &[u8]| {
    let Some((target, code)) = split_target(input) else { return };
    let subtarget = GPUS.get(target).map_or_else(opsmith_riscv::isa::everything, |gpu| *gpu.subtarget());
    let mut rest = code;
    while let Ok(word) = subtarget.decode(rest) {
        let (mut text, mut bytes) = (String::new(), Vec::new());
        match &word.partner {
            Some(second) => subtarget.print_pair(&word.inst, second, &(), &mut text),
            None => subtarget.print(&word.inst, &(), &mut text),
        }
        let _ = subtarget.parse(&text, &mut ()).map(|parsed| parsed.encode(&mut bytes));
        let _ = subtarget.encode(&word.inst, &mut bytes);
        rest = &rest[word.size..];
    }
    let Some(gpu) = GPUS.get(target) else { return };
    check_code(&Rules::new(&subtarget), code, 0).iter().for_each(|(_, violation)| drop(violation.to_string()));
    // As `-disassemble` reads it: the bytes as numbers, and the bytes as they are.
    let numbers: String = code.iter().map(|byte| format!("{byte:#x},")).collect();
    for mut text in [numbers.as_bytes(), code] {
        let options = Options { show_encoding: true, ..Options::default() };
        let _ = assembly::disassemble_hex(gpu, &mut text, &options, &mut std::io::sink());
    }
});
