use opsmith_mc::Flag;
use opsmith_object::Object;
use opsmith_riscv::assembler::{assemble, disassemble};
use opsmith_riscv::emulator::Emulator;
use opsmith_riscv::isa::{self, ISA};

use crate::{call, object_of};

fn code_of(assembly: &str) -> Vec<u8> {
    Object::read(&object_of(assembly)).unwrap().sections.remove(0).data
}

/// The words are llvm-mc's.
#[test]
fn each_format_has_its_bits() {
    for (text, word) in [
        ("sub a0, s1, t6", 0x41f4_8533_u32),
        ("addi sp, x2, -16", 0xff01_0113),
        ("srai a0, a1, 63", 0x43f5_d513),
        ("ld ra, 8(sp)", 0x0081_3083),
        ("sw a1, -4(fp)", 0xfeb4_2e23),
        ("bltu a0, a1, -2050", 0xfeb5_6f63),
        ("jal ra, 1046530", 0x003f_f0ef),
        ("lui a0, 0xfffff", 0xffff_f537),
        ("rev8 a0, a1", 0x6b85_d513),
        ("fence rw, w", 0x0310_000f),
        ("ret", 0x0000_8067),
    ] {
        assert_eq!(code_of(text), word.to_le_bytes(), "{text}");
    }
}

#[test]
fn every_instruction_is_read_as_it_is_printed() {
    let (subtarget, mut random) = (isa::everything(), fastrand::Rng::with_seed(1));
    let mut missing: Vec<_> = ISA.opcodes().filter(|&opcode| !ISA.is(opcode, Flag::PSEUDO)).collect();
    let (mut text, mut bytes) = (String::new(), Vec::new());
    // Some instructions fix the top twelve bits, and some their registers too.
    for top in 0..4096 {
        for major in [0x03, 0x0f, 0x13, 0x17, 0x1b, 0x23, 0x33, 0x37, 0x3b, 0x63, 0x67, 0x6f, 0x73] {
            let registers = if matches!(major, 0x0f | 0x73) { 0 } else { random.u32(..) & 0xf8f80 };
            for word in (0..8).map(|funct3| (top << 20 | funct3 << 12 | registers | major).to_le_bytes()) {
                let Ok(decoded) = subtarget.decode(&word) else { continue };
                if missing.contains(&decoded.inst.opcode) || random.u32(..100) == 0 {
                    missing.retain(|&opcode| opcode != decoded.inst.opcode);
                    text += &(subtarget.display(&decoded.inst) + "\n");
                    bytes.extend(word);
                }
            }
        }
    }
    assert_eq!(missing, []);
    assert!(code_of(&text) == bytes);
}

#[test]
fn li_loads_any_value() {
    let mut random = fastrand::Rng::with_seed(1);
    let near_powers =
        (0..64).flat_map(|bit| [-2049, -2048, -1, 0, 2047, 2048].map(|by| (1i64 << bit).wrapping_add(by)));
    let values: Vec<i64> = near_powers.flat_map(|value| [value, !value, random.i64(..) >> random.u32(..64)]).collect();
    let text: String = values.iter().enumerate().map(|(at, value)| format!("f{at}: li a0, {value}\nret\n")).collect();
    let mut emulator = Emulator::load(&object_of(&text)).unwrap();
    for (at, &value) in values.iter().enumerate() {
        assert_eq!(call(&mut emulator, &format!("f{at}"), &[]) as i64, value);
    }
}

const RELOCATED: &str = "
    f:  lui t0, %hi(cell)
        sd a0, %lo(cell)(t0)
    1:  auipc t0, %pcrel_hi(cell)
        ld a0, %pcrel_lo(1b)(t0)
        lla a1, address
        ld a1, (a1)
        tail g
    .section .text.other
    g:  lw a1, -8(a1)
        add a0, a0, a1
        ret
    .data
    .zero 2040
    .word 40
    .align 3
    cell: .dword 0
    address: .dword cell";

#[test]
fn relocations_survive_a_listing_and_a_disassembly() {
    let options = opsmith_riscv::assembler::Options { list: true, ..Default::default() };
    let listing = assemble(&isa::everything(), RELOCATED, &options).listing;
    for text in [RELOCATED, &listing, &disassemble(&object_of(RELOCATED), false).unwrap()] {
        assert_eq!(call(&mut Emulator::load(&object_of(text)).unwrap(), "f", &[2]), 42, "{text}");
    }
}

#[test]
fn a_bad_line_says_what_is_wrong() {
    for (text, cause) in [
        ("addi a0, a0, 2048", "-2048 to 2047"),
        ("slliw a0, a0, 32", "0 to 31"),
        ("beq a0, a1, 3", "multiple of 2"),
        ("beqz a0, 1f\n.zero 4096\n1:", "out of reach"),
        ("add a0, a1, pc", "a register"),
        ("clz a0, a1", "'clz' needs -mattr=+zbb"),
        (".option push\n.option arch, +zbb\nclz a0, a1\n.option pop\nctz a0, a1", "'ctz'"),
        (".option rvc", "the option `rvc` is not supported"),
        ("li a0, somewhere", "`somewhere` has no value here"),
        ("addi a0, a0, %hi(x)", "`addi` does not take %hi"),
        ("call .Lmissing", "the label .Lmissing is never defined"),
        (".reloc ., R_RISCV_JAL, x", "outside its section"),
    ] {
        let diagnostics = assemble(&isa::subtarget("", "").unwrap(), text, &Default::default()).diagnostics;
        assert!(matches!(&diagnostics[..], [only] if only.message.contains(cause)), "{text}: {diagnostics:?}");
    }
}
