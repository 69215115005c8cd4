//! Random kernels under tight budgets. `SEEDS=first..end` tries others than the usual few.

use std::ops::Range;

use opsmith_amdgpu_isa::file::{SGPR, VGPR};
use opsmith_amdgpu_object::Budget;
use opsmith_engine::mir::{self, Operand};
use opsmith_engine::regalloc::{self, Allocator};

use super::super::Finisher;
use super::program::generate;
use super::{environment, finish, kernel, run};

const PROCESSORS: [&str; 8] =
    ["gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx1030", "gfx1100", "gfx1200:+wavefrontsize64"];

const BUDGETS: [Budget; 3] = [
    Budget { sgprs: 96, vgprs: 256, agprs: 0 },
    Budget { sgprs: 48, vgprs: 36, agprs: 16 },
    Budget { sgprs: 36, vgprs: 26, agprs: 0 },
];

fn seeds() -> Range<u64> {
    let Ok(seeds) = std::env::var("SEEDS") else { return 0..PROCESSORS.len() as u64 };
    let (first, end) = seeds.split_once("..").expect("SEEDS is first..end");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn every_allocation_is_proved_and_computes_the_same() {
    let mut spills = [0; 2];
    for seed in seeds() {
        let env = environment(PROCESSORS[seed as usize % PROCESSORS.len()]);
        let (function, inputs) = generate(seed, env.subtarget());
        let mut finisher = Finisher::new(&env);
        let mut expected = None;
        for budget in BUDGETS {
            let budget = Budget { agprs: budget.agprs.min(env.budget(64, None).agprs), ..budget };
            let finished = finish(&mut finisher, &function, &kernel(&inputs, budget));
            let finished = finished.unwrap_or_else(|error| panic!("seed {seed}, {budget:?}: {error}"));
            let words = run(&env, &finished).unwrap_or_else(|error| panic!("seed {seed}, {budget:?}: {error}"));
            assert!(*expected.get_or_insert(words.clone()) == words, "seed {seed} computes otherwise with {budget:?}");
            let used = finished.resources;
            assert!(
                used.sgprs <= budget.sgprs && used.vgprs <= budget.vgprs && used.agprs <= budget.agprs,
                "seed {seed}"
            );
            spills = [spills[0] + used.sgpr_spills, spills[1] + used.vgpr_spills];
        }
    }
    assert!(!spills.contains(&0), "the budgets are not tight");
}

#[test]
fn the_text_form_reads_back() {
    let env = environment("gfx900");
    let (function, _) = generate(1, env.subtarget());
    let text = mir::display(&function, env.subtarget()).to_string();
    assert_eq!(mir::parse(&text, env.subtarget()), Ok(function));
}

#[test]
fn the_checker_notices_a_source_in_the_wrong_register() {
    let env = environment("gfx900");
    let subtarget = env.subtarget();
    let (mut function, _) = generate(2, subtarget);
    let (mut allocator, mut budget) = (Allocator::default(), regalloc::Budget::new(subtarget));
    budget.allow(SGPR, 0..100);
    budget.allow(VGPR, 0..250);
    budget.allow_on_request(opsmith_amdgpu_isa::reg::VCC);
    allocator.prepare(&mut function, subtarget);
    let before = function.clone();
    allocator.allocate(&mut function, &budget).unwrap();
    regalloc::check(&before, &function, &budget).unwrap();

    let mut tried = 0;
    for id in function.block_ids() {
        let mut broken = function.clone();
        let mut operands =
            broken[id].body.iter_mut().filter(|inst| !inst.is_move()).flat_map(|inst| &mut inst.operands);
        let Some(Operand::Use(source)) = operands.find(|operand| matches!(operand, Operand::Use(_))) else { continue };
        source.unit = subtarget.isa().file(function.class(source.reg).file).first + 96;
        assert!(matches!(regalloc::check(&before, &broken, &budget), Err(regalloc::Error::Wrong { .. })), "bb{}", id.0);
        tried += 1;
    }
    assert!(tried > 0);
}
