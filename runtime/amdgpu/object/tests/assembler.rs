//! Whole files through the assembler and the disassembler.

use opsmith_amdgpu_object::assembly::{self, Assembled, Options};
use opsmith_amdgpu_object::{CodeObject, Environment, TargetOptions};

fn on(cpu: &str) -> Environment {
    Environment::new(&TargetOptions { triple: "amdgcn-amd-amdhsa", cpu, ..TargetOptions::default() }).unwrap()
}

fn assemble(source: &str) -> Assembled {
    let include = |name: &str| match name {
        "two.s" => Ok(b".byte 2".to_vec()),
        "latin1.s" => Ok(b".ascii \"caf\xe9\"".to_vec()),
        "itself.s" => Ok(b".include \"itself.s\"".to_vec()),
        _ => Err(std::io::ErrorKind::NotFound.into()),
    };
    assembly::assemble(
        &on("gfx900"),
        source,
        &Options { list: true, show_encoding: true, include: &include, ..Options::default() },
    )
}

fn text(source: &str) -> Vec<u8> {
    let mut assembled = assemble(source);
    assert_eq!(assembled.diagnostics, [], "{source}");
    assembled.object.sections.swap_remove(0).data
}

/// The first must give the bytes that the plainer second gives.
#[track_caller]
fn same(source: &str, plain: &str) {
    assert_eq!(text(source), text(plain), "{source}");
}

/// The first diagnostic must be `expected`, as `line:column: message`.
#[track_caller]
fn refused(source: &str, expected: &str) {
    let found = assemble(source).diagnostics.first().map(|it| format!("{}:{}: {}", it.line, it.column, it.message));
    assert_eq!(found.as_deref(), Some(expected), "{source}");
}

#[test]
fn data_and_expressions() {
    assert_eq!(text(".byte 1 + 2 * 3, 'a', -1\n.short 0x102\n.asciz \"a;\\n\""), [7, 97, 255, 2, 1, 97, 59, 10, 0]);
    assert_eq!(text(".uleb128 624485\n.sleb128 -65\n.float 1.0"), [0xe5, 0x8e, 0x26, 0xbf, 0x7f, 0, 0, 0x80, 0x3f]);
    same(".byte 1 + 2 | 4, 2 < 3, max(1, 5), alignto(5, 4)", ".byte 7, -1, 5, 8");
    same("a: .byte b - a, later\nb: .set later, 9", ".byte 2, 9");
    same("x = 1\n.byte x\nx = x + 1\n.byte x", ".byte 1, 2");
    same(".byte 1\n.p2align 2, 7\n.fill 2, 2, 3\n.org 10", ".byte 1, 7, 7, 7, 3, 0, 3, 0, 0, 0");
    same("s_endpgm\n.p2align 4", "s_endpgm\ns_nop 0\ns_nop 0\ns_nop 0");
}

#[test]
fn instructions_take_labels_and_expressions() {
    same("top: s_cbranch_scc0 end\ns_branch top\nend:", "s_cbranch_scc0 1\ns_branch -2");
    same("1: s_branch 1f\n1: s_branch 1b", "s_branch 0\ns_branch -1");
    same("n = 2\nv_add_f32 v[n + 1], |n|, v[n]", "v_add_f32 v3, |2|, v2");
    same("s_mov_b32 s0, b - a\na: .zero 100\nb:", "s_mov_b32 s0, 100\n.zero 100");
    same("v_mov_b32 v7, s2\n.byte .amdgcn.next_free_vgpr, .amdgcn.next_free_sgpr", "v_mov_b32 v7, s2\n.byte 8, 3");
}

#[test]
fn macros_repeats_and_conditions() {
    same(".macro m a, b=5\n.byte \\a, \\b\n.endm\nm 1\nm b=2, a=3\nm 1 + 1 4", ".byte 1, 5, 3, 2, 2, 4");
    same(".macro down n\n.if \\n == 0\n.exitm\n.endif\n.byte \\n\ndown (\\n - 1)\n.endm\ndown 3", ".byte 3, 2, 1");
    same(".rept 2\n.irp x, 7, 8\n.byte \\x\n.endr\n.endr", ".byte 7, 8, 7, 8");
    same(".if 0\nnonsense\n.elseif 1\n.byte 1\n.else\n.byte 2\n.endif\n.ifndef x\n.byte 3\n.endif", ".byte 1, 3");
    same(".byte 1\n.include \"two.s\"\n.end\n.byte 3", ".byte 1, 2");
}

#[test]
fn wide_numbers_and_hex_floats() {
    same(".octa 0x102030405060708090a0b0c0d0e0f10, 1U", ".quad 0x90a0b0c0d0e0f10, 0x102030405060708, 1, 0");
    same(".float 0x1.8p1\n.double -0x1p-2\nv_mov_b32 v0, -0x.8p0", ".float 3\n.double -0.25\nv_mov_b32 v0, -0.5");
}

#[test]
fn the_alternate_macros_and_the_counters() {
    same(".altmacro\n.macro m a, b\nl\\a: .byte a, b\n.endm\nm %1+2, <4, 5>\n.byte . - l3", ".byte 3, 4, 5, 3");
    same(
        ".macro m\n.byte \\+, \\@\n.endm\n.macro n\n.endm\nm\nn\nm\n.rept 2\n.byte \\+\n.endr",
        ".byte 0, 0, 1, 2, 0, 1",
    );
    assert_eq!(assemble(".rept 2\n.print \"a\\+\"\n.endr").printed, "a0\na1\n");
}

#[test]
fn subsections_follow_each_other_by_number() {
    same(".subsection 2\n.byte 3\n.text 1\n.byte 2\n.previous\n.byte 4\n.text\n.byte 1", ".byte 1, 2, 3, 4");
    same(
        "s_branch a\n.subsection 1\n.p2align 4\na: s_branch b\n.text\nb: s_nop 1",
        "s_branch 3\ns_nop 1\ns_nop 0\ns_nop 0\ns_branch -4",
    );
    refused(".subsection -1", "1:13: no subsection has this number");
}

#[test]
fn weak_references_and_lds_variables() {
    let source =
        ".weakref a, weak\n.weakref b, strong\n.weakref c, unused\n.long a, b, strong\n.amdgpu_lds tile, 64, 16";
    let object = assemble(source).object;
    let symbols: Vec<_> = object.symbols.iter().map(|it| (it.name.as_str(), it.binding, it.size, it.value)).collect();
    assert_eq!(symbols, [("weak", 2, 0, 0), ("strong", 1, 0, 0), ("tile", 1, 64, 16)]);
    let text = assembly::disassemble(&object.to_relocatable().unwrap(), "", false).unwrap();
    assert!(text.contains("\t.amdgpu_lds\ttile, 64, 16\n") && text.contains("\t.weak\tweak\n"), "{text}");
    assert!(assembly::link(assemble(".amdgpu_lds a, 4\ns_mov_b32 s0, a@abs32@lo").object).is_err());
    refused(".amdgpu_lds a, 65537", "1:16: the size must be from 0 to 65536");
    refused(".amdgpu_lds a, 4, 3", "1:19: the alignment must be a power of two below 2 GiB");
    refused(".amdgpu_lds a, 4\na:", "2:1: `a` is already defined");
}

#[test]
fn a_disassembly_says_which_wave_size_each_kernel_has() {
    let kernel = |name: &str, lanes: u32, mask: &str| {
        format!(
            ".text\n.amdgcn.wavefront_size = {lanes}\n{name}: v_cmp_eq_u32_e64 {mask}, v0, v1\n.rodata\n.amdhsa_kernel {name}
            .amdhsa_next_free_vgpr 2\n.amdhsa_next_free_sgpr 2\n.end_amdhsa_kernel\n"
        )
    };
    let (wide, narrow) = (kernel("wide", 64, "s[0:1]"), kernel("narrow", 32, "s1"));
    for source in [wide.clone(), narrow.clone() + &wide, wide + &narrow] {
        let first = assembly::assemble(&on("gfx1030"), &source, &Options::default());
        let text = assembly::disassemble(&first.object.to_relocatable().unwrap(), "", false).unwrap();
        let second = assembly::assemble(&on("gfx1030"), &text, &Options::default());
        assert_eq!((first.diagnostics, second.diagnostics), (vec![], vec![]), "{text}");
        assert!(text.contains("v_cmp_eq_u32_e64 s[0:1]") && !text.contains(".long\t0xd4"), "{text}");
        assert_eq!(first.object.sections[0].data, second.object.sections[0].data);
    }
    refused(".amdgcn.wavefront_size = 32", "1:1: gfx900 has no waves of 32 lanes");
}

#[test]
fn bits_that_gfx1200_has_no_use_for_are_refused() {
    let source = "s_load_b32 s0, s[0:1], 0 nv\nglobal_load_b32 v0, v0, s[0:1] scale_offset";
    let diagnostics = assembly::assemble(&on("gfx1200"), source, &Options::default()).diagnostics;
    let found: Vec<_> = diagnostics.iter().map(|it| (it.message.as_str(), it.is_warning)).collect();
    assert_eq!(found, [("the processor has no 'nv'", false), ("the processor has no 'scale_offset'", false)]);
}

#[test]
fn files_as_people_save_them() {
    same("\u{feff}# one\r\n\tS_NOP 1 ; twö\r\n/* three\r\n*/ s_nop /**/ 2 // four", "s_nop 1\ns_nop 2\n");
    same("# one\rs_nop 1 ; two\rs_nop 2\r", "s_nop 1\ns_nop 2\n");
    refused("\r\n\r\n.bogus", "3:1: unknown directive .bogus");
    refused("s_nop 1\n/* two\ns_nop 2", "2:1: this comment has no end");
    let mut text = Vec::new();
    assembly::disassemble_hex(&on("gfx900"), &mut &b"# one\r0 0 0x81 0xbf"[..], &Options::default(), &mut text)
        .unwrap();
    assert_eq!(text, b"\ts_endpgm\n");
}

#[test]
fn errors_have_their_place_and_cause() {
    refused("s_nop 0\n  .bogus 1", "2:3: unknown directive .bogus");
    refused(".byte 1, 256", "1:10: 256 does not fit in 8 bits");
    refused(".long 1 / 0", "1:9: division by zero");
    refused("a:\na:", "2:1: `a` is already defined");
    refused("s_nop 0\ns_branch nowhere", "2:1: nowhere is not a label of this file");
    refused("s_branch far\n.zero 1 << 17\nfar:", "1:1: operand 0: the branch's target is out of reach");
    refused(".rept n\n.endr", "1:7: `n` has no value here");
    refused(".if 1", "1:1: this .if has no .endif");
    refused(".bss\n.byte 1", "2:7: .bss can only hold zeros");
    refused(
        ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906\"",
        "1:16: the file is for amdgcn-amd-amdhsa--gfx906, but is assembled for amdgcn-amd-amdhsa--gfx900",
    );
    refused(
        ".amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n.end_amdhsa_kernel",
        "1:1: the kernel needs .amdhsa_next_free_sgpr",
    );
    refused(".amdhsa_kernel k\n.amdhsa_wavefront_size32 1", "2:1: gfx900 has no .amdhsa_wavefront_size32");
    refused(".amdhsa_kernel k\n.amdhsa_ieee_mode 2\n.end_amdhsa_kernel", "2:1: .amdhsa_ieee_mode is at most 1, not 2");
}

#[test]
fn runaway_input_ends_with_an_error() {
    let too_much = "macros, repeats or includes nest too deeply, or expand to too much";
    refused(".macro m\nm\nm\n.endm\nm", &format!("5:2: {too_much}"));
    refused(".rept 1 << 40\ns_nop 0\n.endr", &format!("1:7: {too_much}"));
    refused(".include \"itself.s\"", &format!("1:1: {too_much}"));
    refused(".zero 1 << 40", "1:7: .text would be larger than 268435456 bytes");
    refused(&format!(".long {}1", "(".repeat(10_000)), "1:108: the expression is nested too deeply");
    refused(".long a\n.set a, b\n.set b, a", "1:1: the expression depends on itself, or is too large");
    let metadata = |yaml: &str| format!(".amdgpu_metadata\n{yaml}\n.end_amdgpu_metadata");
    refused(&metadata(&"- ".repeat(10_000)), "3:1: the metadata is not YAML: it nests too deeply");
    refused(&metadata("[&a [1], *a]"), "3:1: the metadata is not YAML: aliases are not supported");
}

#[test]
fn a_small_file_cannot_ask_for_much_memory() {
    let too_much = "macros, repeats or includes nest too deeply, or expand to too much";
    let (body, argument) = ("\\a".repeat(10_000), "x".repeat(1 << 20));
    refused(&format!(".macro m a\n{body}\n.endm\nm {argument}"), &format!("4:3: {too_much}"));
    refused(&format!(".irp a, {argument}\n{body}\n.endr"), &format!("1:6: {too_much}"));
    refused(".rept 99\n.byte 1\n.p2align 24, 1\n.endr", "2:7: .text would be larger than 268435456 bytes");
    refused(".rept 99\n.section s\\+\n.fill 1 << 27, 1, 1\n.endr", "3:7: the sections would take more than 512 MiB");
}

#[test]
fn errors_come_to_an_end() {
    let repeated = assemble(".rept 99\n.bogus\n.endr").diagnostics;
    assert!(repeated.len() == 21 && repeated[20].message.starts_with("too many errors"));
    let unknown = assemble(&"s_npo\n".repeat(21)).diagnostics;
    assert_eq!(unknown[19].message, "unknown instruction 's_npo'; the nearest is 's_nop'");
    assert_eq!(unknown[20].message, "unknown instruction 's_npo'");
    let (source, mut text) = ("x ".repeat(600_000), Vec::new());
    let found =
        assembly::disassemble_hex(&on("gfx900"), &mut source.as_bytes(), &Options::default(), &mut text).unwrap();
    assert!(found.len() == 500_001 && found[500_000].message.contains("too many errors"));
}

#[test]
fn zeros_are_not_loaded_as_code() {
    let object = assemble(".section .bss.code, \"ax\", @nobits\n.zero 1 << 28").object.to_relocatable().unwrap();
    assert!(CodeObject::load(&object, 0).unwrap().functions().is_empty());
}

#[test]
fn a_bad_line_is_passed_over() {
    let assembled = assemble("start: v_add_f32 v0, v1, v2\nv_add_f32 v0, v1\ns_branch start");
    let lines = [
        "start:",
        "\tv_add_f32_e32 v0, v1, v2 ; encoding: [0x01,0x05,0x00,0x02]",
        "\ts_branch start ; encoding: [0x00,0x00,0x82,0xbf]",
    ];
    assert_eq!(assembled.listing.lines().collect::<Vec<_>>(), lines);
    assert_eq!(assembled.diagnostics.iter().map(|it| it.line).collect::<Vec<_>>(), [2]);
}

#[test]
fn bytes_as_numbers() {
    let source =
        "0x00,0x00 0x81 191 # the end\n0xff,0xff,0xff,0xff\n[0xff 0xff 0xff 0xff 0 0 0x81 0xbf] [1 0 0x80 0xbf] zz";
    let mut text = Vec::new();
    let diagnostics =
        assembly::disassemble_hex(&on("gfx900"), &mut source.as_bytes(), &Options::default(), &mut text).unwrap();
    assert_eq!(text, b"\ts_endpgm\n\ts_nop 1\n");
    let places: Vec<_> = diagnostics.iter().map(|it| (it.line, it.column, it.is_warning)).collect();
    assert_eq!(places, [(2, 1, true), (3, 2, false), (3, 53, false)]);
}

#[test]
fn a_long_dump_keeps_its_instructions_and_its_line_numbers() {
    for word in ["[0x00,0x00,0x81,0xbf]\n", "[0x00,0x00,\n0x81,0xbf]\n", "0x00,0x00,0x81\n0xbf\n"] {
        let (source, mut text) = (word.repeat(9000) + " zz", Vec::new());
        let diagnostics =
            assembly::disassemble_hex(&on("gfx900"), &mut source.as_bytes(), &Options::default(), &mut text);
        assert!(text == b"\ts_endpgm\n".repeat(9000));
        let places: Vec<_> = diagnostics.unwrap().iter().map(|it| (it.line as usize, it.column)).collect();
        assert_eq!(places, [(source.lines().count(), 2)]);
    }
}

#[test]
fn a_written_kernel_links_loads_and_disassembles() {
    let source = ".globl k\n.type k,@function\nk: s_cbranch_execz 1f\n.long -1\n1: s_endpgm\n.rodata
        .amdhsa_kernel k\n.amdhsa_next_free_vgpr 5\n.amdhsa_next_free_sgpr 1\n.amdhsa_kernarg_size size\n.end_amdhsa_kernel\nsize = 8";
    let object = assemble(source).object;
    let text = assembly::disassemble(&object.to_relocatable().unwrap(), "", false).unwrap();
    assert!(text.contains("k:\n\ts_cbranch_execz .L0_8\n\t.long\t0xffffffff\n.L0_8:\n\ts_endpgm\n"), "{text}");
    let loaded = CodeObject::load(&assembly::link(object).unwrap(), 0).unwrap();
    let kernel = &loaded.kernels[0];
    assert_eq!((kernel.name.as_str(), kernel.vgprs, kernel.kernarg_bytes), ("k", 8, 8));
    assert_eq!(loaded.functions()[0].2.len(), 12);
}

#[test]
fn what_would_change_on_the_way_is_refused() {
    refused(".include \"latin1.s\"", "1:1: latin1.s is not UTF-8");
    let linked = assembly::link(assemble("s_endpgm").object).unwrap();
    let again = assemble(&assembly::disassemble(&linked, "", false).unwrap());
    assert!(again.diagnostics.iter().any(|it| it.message.contains("a linked file")), "{:?}", again.diagnostics);

    let scaled = assembly::assemble(&on("gfx1200"), ".long 0xee068000, 0x00010000, 0", &Options::default()).object;
    let text = assembly::disassemble(&scaled.to_relocatable().unwrap(), "", false).unwrap();
    assert!(text.contains(".long\t0xee068000"), "{text}");
}
