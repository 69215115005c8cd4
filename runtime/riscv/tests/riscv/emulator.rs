use opsmith_riscv::emulator::{Emulator, Event, Outcome};

use crate::{call, load_ir, object_of};

fn function(body: &str) -> Emulator {
    Emulator::load(&object_of(&format!(".type f, @function\nf: {body}\nret\n.size f, .-f"))).unwrap()
}

/// The compiler never asks for these, so the values are the manual's.
#[test]
fn results_that_the_ir_leaves_open() {
    const LEAST_WORD: i64 = i32::MIN as i64;
    for (text, a, b, result) in [
        ("div a0, a0, a1", -7, 0_i64, -1),
        ("divu a0, a0, a1", 7, 0, -1),
        ("rem a0, a0, a1", -7, 0, -7),
        ("remuw a0, a0, a1", 0xffff_fff0, 1 << 32, -16),
        ("div a0, a0, a1", i64::MIN, -1, i64::MIN),
        ("rem a0, a0, a1", i64::MIN, -1, 0),
        ("divw a0, a0, a1", LEAST_WORD, -1, LEAST_WORD),
        ("mulhsu a0, a0, a1", -2, -1, -2),
        ("sll a0, a0, a1", 1, 65, 2),
        ("sraw a0, a0, a1", 1 << 31, 33, LEAST_WORD / 2),
        ("ctzw a0, a0", i64::MIN, 0, 32),
        ("orc.b a0, a0", 0x0001_0080_0000_7f00, 0, 0x00ff_00ff_0000_ff00),
        ("add zero, a0, a1\nmv a0, zero", 1, 2, 0),
    ] {
        assert_eq!(call(&mut function(text), "f", &[a as u64, b as u64]) as i64, result, "{text}");
    }
}

#[test]
fn a_program_writes_and_exits() {
    let mut emulator = function(
        "li a0, 'o'\ncall putchar
        li a0, 1\nlla a1, text\nli a2, 2\nli a7, 64\necall
        ebreak\nli a7, 93\necall
        text: .ascii \"k\\n  \"",
    );
    let mut output = Vec::new();
    let outcome = emulator.call("f", &[], &mut |event| match event {
        Event::Write(1, bytes) => output.extend(bytes),
        Event::Breakpoint(_) => output.push(b'!'),
        _ => {}
    });
    assert_eq!((outcome.unwrap(), &output[..]), (Outcome::Exited(2), &b"ok\n!"[..]));
}

#[test]
fn a_fault_names_its_place_and_cause() {
    for (text, message) in [
        ("nop\nld a0, 8(zero)", "fault at f+0x4: cannot read 8 bytes at 0x8"),
        ("auipc a0, 0\nsw a0, 0(a0)", "fault at f+0x4: cannot write 4 bytes at 0x10000"),
        ("jr zero", "fault at 0x0: there is no code here"),
        (".word 0", "fault at f+0x0: invalid instruction encoding"),
        ("li s3, 1", "fault at 0x1000: s3 was not restored"),
        ("li a7, 1\necall", "fault at f+0x4: system call 1 is not supported"),
        ("j f", "fault at f+0x0: it has not finished after 100 instructions"),
        ("unimp", "the program reached llvm.trap at f+0x0"),
    ] {
        let mut emulator = function(text);
        emulator.max_steps = 100;
        assert_eq!(emulator.call("f", &[], &mut |_| ()).unwrap_err().to_string(), message);
    }
}

#[test]
fn what_is_missing_is_named() {
    assert_eq!(Emulator::load(&object_of("call puts")).unwrap_err().to_string(), "undefined symbol `puts`");
    let mut emulator = load_ir("define void @f() { call void @llvm.trap()  unreachable }", "");
    assert_eq!(emulator.call("g", &[], &mut |_| ()).unwrap_err().to_string(), "there is no function `g`");
    assert_eq!(emulator.call("f", &[], &mut |_| ()).unwrap_err().to_string(), "the program reached llvm.trap at f+0x0");
}
