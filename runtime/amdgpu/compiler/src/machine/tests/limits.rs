//! Kernels too large for a branch's reach, and for the lanes that hold spilled SGPRs.

use opsmith_amdgpu_isa::op;
use opsmith_amdgpu_object::{Budget, Input};
use opsmith_engine::mir::{self, VReg};

use super::super::{Finished, Finisher};
use super::{LANES, environment, finish, kernel, run};

const INPUTS: [(VReg, Input); 2] = [(VReg(0), Input::KernargSegmentPtr), (VReg(1), Input::WorkitemIdX)];

/// Compiles blocks that leave a word in `%2` for each lane to store, and runs them.
fn compile_and_run(cpu: &str, budget: Budget, blocks: &str) -> (Finished, Vec<u32>) {
    let env = environment(cpu);
    let text = format!(
        "bb0:\n %0:s2, %1:v1 = ENTRY\n{blocks}
         %3:s2 = S_LOAD_DWORDX2 %0, 0
         %4:v1 = V_LSHLREV_B32 2, %1
         GLOBAL_STORE_DWORD.SADDR %4, %2, %3
         tail:\n S_ENDPGM 0"
    );
    let function = mir::parse(&text, env.subtarget()).unwrap();
    let finished = finish(&mut Finisher::new(&env), &function, &kernel(&INPUTS, budget)).unwrap();
    let words = run(&env, &finished).unwrap_or_else(|error| panic!("{cpu}: {error}"));
    (finished, words)
}

#[test]
fn far_branches_become_jumps_both_ways() {
    // Each takes twelve bytes. The loop goes round three times, and skips them in its second turn.
    const ADDITIONS: u32 = 11_000;
    let additions: String =
        (100..100 + ADDITIONS).map(|reg| format!("%{}:v1 = V_ADD3_U32 %{reg}, 1000, 1\n", reg + 1)).collect();
    let blocks = format!(
        "tail:\n S_BRANCH bb1
         bb1 from bb0, bb3:\n %100:v1 = PHI %1, %2\n %5:s1 = PHI 0, %6
         tail:\n S_CMP_EQ_U32 %5, 1\n S_CBRANCH_SCC1 bb3\n S_BRANCH bb2
         bb2 from bb1:\n{additions} tail:\n S_BRANCH bb3
         bb3 from bb1, bb2:\n %2:v1 = PHI %100, %{}\n %6:s1 = S_ADD_I32 %5, 1
         tail:\n S_CMP_LT_U32 %6, 3\n S_CBRANCH_SCC1 bb1\n S_BRANCH bb4
         bb4 from bb3:",
        100 + ADDITIONS
    );
    for cpu in ["gfx1010", "gfx1200"] {
        let (finished, words) = compile_and_run(cpu, Budget { sgprs: 96, vgprs: 64, agprs: 0 }, &blocks);
        assert_eq!(finished.listing.insts.iter().filter(|inst| inst.opcode == op::S_SETPC_B64).count(), 2);
        assert_eq!(words, (0..LANES).map(|lane| lane + 2 * ADDITIONS * 1001).collect::<Vec<_>>());
    }
}

#[test]
fn scalars_beyond_the_lanes_go_to_memory() {
    const VALUES: u32 = 450;
    let mut blocks = "%999:s1 = COPY 1\n%2000:s1 = COPY 0\n".to_owned();
    blocks.extend((1000..1000 + VALUES).map(|reg| format!("%{reg}:s1 = S_MUL_I32 %{}, 5\n", reg - 1)));
    blocks.extend((2000..2000 + VALUES).map(|reg| format!("%{}:s1 = S_SUB_I32 %{}, %{reg}\n", reg + 1, reg - 1000)));
    blocks += &format!("%2:v1 = COPY %{}", 2000 + VALUES);
    let expected = (1..=VALUES).fold(0, |sum, power| 5u32.wrapping_pow(power).wrapping_sub(sum));
    for cpu in ["gfx900", "gfx1100"] {
        let (finished, words) = compile_and_run(cpu, Budget { sgprs: 40, vgprs: 12, agprs: 0 }, &blocks);
        assert_ne!(finished.resources.scratch_bytes, 0);
        assert_eq!(words, [expected; LANES as usize]);
    }
}
