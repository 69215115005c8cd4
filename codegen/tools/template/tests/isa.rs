use CRATE::{assemble, disassemble, form, op, processor, reg};
use opsmith_mc::Inst;

#[test]
fn an_instruction_has_the_bits_of_its_format() {
    let sub = Inst::new(op::SUB, form::PLAIN, &[reg::r(1, 1).into(), reg::r(2, 1).into(), reg::r(3, 1).into()]);
    let mut code = Vec::new();
    processor().encode(&sub, &mut code).unwrap();
    assert_eq!(code, (1u16 << 9 | 1 << 6 | 2 << 3 | 3).to_le_bytes());
}

#[test]
fn whatever_decodes_assembles_to_the_same_word() {
    let words = (0..=u16::MAX).map(u16::to_le_bytes);
    let (code, program): (Vec<_>, String) = words.filter_map(|word| Some((word, disassemble(&word).ok()?))).unzip();
    assert!(program.contains("addi r7, r0, -32\n"));
    assert_eq!(assemble(&program).unwrap(), code.concat());
}

#[test]
fn a_wrong_operand_is_refused() {
    assert!(assemble("addi r1, r1, 32").is_err());
    assert!(assemble("add r1, r2, r8").is_err());
}

#[cfg(feature = "machine")]
#[test]
fn a_loop_computes_a_factorial() {
    let program = "
        li r0, 1
        li r1, 10
        mul r0, r0, r1
        addi r1, r1, -1
        bnz r1, -2";
    let mut registers = [0; 8];
    CRATE::machine::run(&assemble(program).unwrap(), &mut registers).unwrap();
    assert_eq!(registers[0], 3_628_800);
}
