//! Any instruction at all runs or faults, and never panics. `CASES=20000` tries more of them.

use opsmith_amdgpu_emulator::{Argument, Error, Launch, Program};
use opsmith_amdgpu_isa::ISA;
use opsmith_mc::Subtarget;

use crate::on;

const ROOM: usize = 16;
const PLACEHOLDER: [u8; ROOM] = [0x5a; ROOM];

/// Bits of which most are zero, as the unused fields of an instruction are.
fn sparse_word(state: &mut u64) -> u32 {
    let mut next = || {
        *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (*state >> 32) as u32
    };
    (0..next() % 4).fold(next(), |word, _| word & next())
}

#[test]
fn no_instruction_makes_the_emulator_panic() {
    let cases: usize = std::env::var("CASES").map_or(60, |count| count.parse().unwrap());
    for cpu in ["gfx600", "gfx803", "gfx908", "gfx950", "gfx1030", "gfx1100", "gfx1200"] {
        let descriptor =
            "next_free_vgpr 128; next_free_sgpr 96; group_segment_fixed_size 64; private_segment_fixed_size 64";
        let file = on(cpu, &format!(".fill {ROOM}, 1, {}", PLACEHOLDER[0])).with(descriptor).file();
        let at = file.windows(ROOM).position(|bytes| bytes == PLACEHOLDER).unwrap();
        let (subtarget, mut state) = (Subtarget::new(&ISA, cpu, "").unwrap(), 1);
        let (mut tries, mut finished) = (vec![0; ISA.opcodes().len()], 0);
        while tries.iter().sum::<usize>() < cases {
            // The top bits name the format, and must not lean toward zero.
            let first = sparse_word(&mut state) ^ !sparse_word(&mut state) << 26;
            let bytes = [first, sparse_word(&mut state), sparse_word(&mut state), 0].map(u32::to_le_bytes).concat();
            let Ok(decoded) = subtarget.decode(&bytes) else { continue };
            if tries[decoded.inst.opcode.index()] > cases / 200 || subtarget.check(&decoded.inst).is_err() {
                continue;
            }
            tries[decoded.inst.opcode.index()] += 1;
            // The four bytes of `s_nop 7` come just before.
            let mut file = file.clone();
            (decoded.size..ROOM).step_by(4).for_each(|offset| file.copy_within(at - 4..at, at + offset));
            file[at..][..decoded.size].copy_from_slice(&bytes[..decoded.size]);
            let mut launch = Launch::new([1; 3], [24, 1, 1]);
            launch.max_steps = 100;
            match Program::load(&file).unwrap().run(&launch, &mut [Argument::Buffer(vec![0; 256])]) {
                Ok(_) => finished += 1,
                Err(error) => assert!(matches!(error, Error::Fault { .. } | Error::Trap { .. }), "{error}"),
            }
        }
        assert!(finished > cases / 10, "only {finished} of {cases} finished on {cpu}");
    }
}
