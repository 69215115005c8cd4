//! The emulator on programs that are put together here, bit by bit, from the manual's layouts.

use opsmith_object::{Header, Object, Place, Symbol, elf};
use opsmith_r600::{Argument, Launch, RunError};

use crate::{bytes, kernel, object, one_item, try_run};

/// A selector and a channel.
type Selector = (u64, u64);
const OUT: Selector = (130, 1);
const ONE: Selector = (250, 0);
const PS: Selector = (255, 0);
const LAST: u64 = 1 << 31;
const LSHR: u64 = 0x16;
const ADD_INT: u64 = 0x34;
const MULLO_INT: u64 = 0x8f;

const fn literal(channel: u64) -> Selector {
    (253, channel)
}

const fn pv(channel: u64) -> Selector {
    (254, channel)
}

fn alu(opcode: u64, to: Selector, a: Selector, b: Selector) -> u64 {
    a.0 | a.1 << 10 | b.0 << 13 | b.1 << 23 | 1 << 36 | opcode << 39 | to.0 << 53 | to.1 << 61
}

/// An object that runs `clause`, and stores T2.X at the start of its first argument.
fn assemble(clause: &[u64]) -> Vec<u8> {
    let start_alu = |at: u64, words: usize| at | 2 << 30 | (words as u64 - 1) << 50 | 8 << 58 | 1 << 63;
    let store = 2 << 4 | 1 << 13 | 2 << 15 | 3 << 23 | 1 << 44 | 1 << 53 | 0x57 << 54 | 1 << 63;
    let head = [start_alu(3, 2), start_alu(5, clause.len()), store, alu(LSHR, (3, 0), OUT, literal(0)) | LAST, 2];
    let mut file = Object { header: Header { machine: 224, flags: 11, ..Header::default() }, ..Object::default() };
    let (text, config) = (file.section_named(".text"), file.section_named(".AMDGPU.config"));
    file.sections[text].data = head.iter().chain(clause).flat_map(|word| word.to_le_bytes()).collect();
    file.sections[config].data = bytes(&[0x288d4, 4]);
    let (place, size) = (Place::Section(text as u32), file.sections[text].size());
    file.symbols.push(Symbol { name: "k".into(), place, size, kind: elf::STT_FUNC, ..Symbol::default() });
    file.to_relocatable_32().unwrap()
}

#[track_caller]
fn faults(outcome: Result<Vec<u32>, RunError>, expected: &str) {
    assert!(matches!(&outcome, Err(RunError::Fault(text)) if text.contains(expected)), "{outcome:?}");
}

#[track_caller]
fn clause_faults(clause: &[u64], expected: &str) {
    faults(try_run(&assemble(clause), &one_item(), 1, vec![]), expected);
}

#[test]
fn a_bundle_reads_before_it_writes_and_forwards_by_slot() {
    let clause = [
        alu(ADD_INT, (2, 0), literal(0), ONE),
        // The slot of X is taken, so this one is forwarded in PS.
        alu(ADD_INT, (1, 0), literal(2), ONE) | LAST,
        20 << 32 | 10,
        30,
        alu(ADD_INT, (2, 0), pv(0), PS),
        alu(MULLO_INT, (2, 1), (2, 0), PS) | LAST,
        alu(ADD_INT, (2, 0), pv(0), (2, 1)) | LAST,
    ];
    assert_eq!(try_run(&assemble(&clause), &one_item(), 1, vec![]).unwrap(), [11 + 31 + 11 * 31]);
}

#[test]
fn what_hardware_would_get_wrong_is_a_fault() {
    let add = |to, a, b| alu(ADD_INT, to, a, b);
    clause_faults(&[add((2, 0), pv(0), ONE) | LAST], "left nothing in PV.X\n  at k+0x28");
    clause_faults(&[add((2, 0), ONE, ONE) | LAST, add((2, 0), PS, ONE) | LAST], "left nothing in PS");
    clause_faults(&[add((2, 1), ONE, ONE), add((2, 0), ONE, ONE) | LAST], "in the order X, Y, Z, W, trans");
    clause_faults(&[add((2, 0), ONE, ONE), add((2, 0), ONE, ONE) | LAST], "writes T2.X twice");
    clause_faults(&[add((4, 0), ONE, ONE) | LAST], "T4.X is beyond the kernel's count of registers, which is 4");
    clause_faults(&[add((2, 0), (160, 0), ONE) | LAST], "no window that shows parameters in KC1[0].X");
    clause_faults(&[add((2, 0), (130, 2), ONE) | LAST], "an argument is missing");
    clause_faults(&[add((2, 0), (128, 0), (128, 2)), add((2, 1), (129, 0), ONE) | LAST], "two half rows");
    clause_faults(&[add((2, 0), literal(0), ONE) | LAST], "past the end");
    clause_faults(&[alu(0xff, (2, 0), ONE, ONE) | LAST], "is no ALU instruction");

    let (first, second) = (add((2, 0), (0, 0), ONE), add((2, 1), (1, 0), ONE) | LAST);
    clause_faults(&[first, second], "read port");
    assert_eq!(try_run(&assemble(&[first, second | 2 << 50]), &one_item(), 1, vec![]).unwrap(), [1]);
}

#[test]
fn an_access_must_be_within_its_buffer() {
    let body = "%id = call i32 @llvm.r600.read.tidig.x()\n%p = getelementptr i32, ptr addrspace(1) %out, i32 %id
        %q = getelementptr i8, ptr addrspace(1) %out, i32 %skew\n%v = load i32, ptr addrspace(1) %q
        store i32 %v, ptr addrspace(1) %p";
    let (code, mut launch) = (object(&kernel(", i32 %skew", body)), Launch::new([1; 3], [70, 1, 1]));
    let skewed = |launch: &Launch, words, skew| try_run(&code, launch, words, vec![Argument::Value(bytes(&[skew]))]);
    faults(skewed(&launch, 66, 0), "a write of bytes 264 to 267 is outside argument 0, which has 264 bytes");
    faults(skewed(&launch, 66, 0), "in workgroup 0,0,0, wave 1, lane 2");
    faults(skewed(&launch, 70, !3), "a read of bytes -4 to -1");
    faults(skewed(&launch, 70, 2), "misaligned");
    launch.max_steps = 5;
    faults(skewed(&launch, 70, 0), "more than 5 instructions");
    launch.block = [257, 1, 1];
    assert_eq!(skewed(&launch, 70, 0), Err(RunError::Input("a block may have at most 256 work-items".into())));
}

#[test]
fn a_damaged_object_never_panics() {
    let code = object(&crate::memory::reversal(6));
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..5000 {
        let mut damaged = code.clone();
        (0..random.usize(1..4)).for_each(|_| damaged[random.usize(..code.len())] ^= 1 << random.u8(..8));
        refused += usize::from(try_run(&damaged, &one_item(), 6, vec![Argument::Buffer(&mut [0; 24])]).is_err());
    }
    assert!(refused > 1000, "only {refused} were refused");
}
